//! Which symptoms are still told when a fix accounts for their cases.
//!
//! A symptom's hint guesses at a cause. If the fix is of another kind, the guess was wrong, or the
//! symptom was only an effect.

use crate::syntax::edits::EditKind::{self, *};

/// Whether the symptom of this code says more of a slip that an edit of this kind mends.
pub fn agrees_with_edit(code: &str, kind: EditKind) -> bool {
    match code {
        "spacing" | "capitals" | "spelling" | "punctuation" | "wording" | "extra-output"
        | "decimals" | "leading-zeros" => kind.is_about_output(),
        "fraction-cut" | "rounding" | "overflow" | "large-input" => {
            matches!(kind, Type | Constant | InputFormat | OutputFormat)
        }
        "off-by-one" | "first-missing" | "last-missing" | "extra-item" => {
            matches!(kind, Bound | Comparison | InitialValue)
        }
        "sign" | "factor" => matches!(kind, Operator | Constant | Call),
        "opposite" | "equal-input" => kind == Comparison,
        "repeated" | "several-answers" => matches!(kind, Branch | Nesting),
        "returns-nothing" => matches!(kind, Return | Nesting | Call),
        "zero-input" | "negative-input" => matches!(kind, SpecialCase | InitialValue),
        "long-input" => kind == Size,
        "spaces-in-input" => kind == InputFormat,
        "no-output" | "stray-bytes" | "same-answer" | "not-a-number" | "capitals-in-input" => false,
        // The others name their cause, whatever mends it.
        _ => true,
    }
}
