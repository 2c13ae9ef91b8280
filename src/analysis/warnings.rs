//! The few compiler warnings that predict wrong answers. Most others fire on right programs too.

use itertools::Itertools;

use crate::model::{Explanation, ExplanationKind, Warning};

const MAX_SHOWN: usize = 3;

struct Rule {
    flags: &'static [&'static str],
    /// The compiler's message holds one of these, if there are any.
    words: &'static [&'static str],
    code: &'static str,
    hint: &'static str,
    /// The program's behaviour is undefined, so it is told even when every case passes.
    is_undefined: bool,
}

#[rustfmt::skip]
const RULES: [Rule; 9] = [
    Rule { flags: &["format"], words: &[" *', but argument", " *' but the argument"], code: "format-argument", is_undefined: true,
        hint: "The format and its argument do not fit. scanf needs the address of a variable, as in &n, and %lf for a double; %s needs a string." },
    Rule { flags: &["format"], words: &["'double'", "expects a matching", "more '%' conversions"], code: "format-argument", is_undefined: true,
        hint: "Give each % one argument of its own type: %d for an int, %f for a float or a double." },
    Rule { flags: &["uninitialized", "maybe-uninitialized", "sometimes-uninitialized"], words: &[], code: "uninitialized", is_undefined: true,
        hint: "Until a variable is given a value it holds whatever was in memory, so a case may pass by luck. Give it one on every path." },
    Rule { flags: &["return-type"], words: &["non-void"], code: "missing-return", is_undefined: false,
        hint: "A function that does not return a value on every path may give rubbish or crash. Add the return statement, or declare it void." },
    Rule { flags: &["array-bounds", "aggressive-loop-optimizations", "stringop-overflow", "format-overflow"], words: &[], code: "array-bounds", is_undefined: true,
        hint: "An array of n items has the indexes 0 to n - 1, and a string needs one more place for its end." },
    Rule { flags: &["parentheses", "bool-compare"], words: &["assignment", "mathematical meaning", "always"], code: "condition", is_undefined: false,
        hint: "Compare with ==, since = assigns. Write a < b && b < c, since a < b < c means something else." },
    Rule { flags: &["empty-body", "misleading-indentation"], words: &[], code: "misleading-body", is_undefined: false,
        hint: "Without braces, an if or a loop has only one statement as its body, and a lone ; counts as one." },
    Rule { flags: &["address", "string-compare", ""], words: &["string literal", "between pointer and integer"], code: "string-comparison", is_undefined: false,
        hint: "== compares where two strings are, not what they hold. Use strcmp, or single quotes for one character." },
    Rule { flags: &["unused-value", "unused-comparison", "div-by-zero"], words: &["no effect", "unused", "not used", "by zero"], code: "no-effect", is_undefined: false,
        hint: "This works out a value that is then lost. Check the operator, and store the result." },
];

/// `cases` are the failed ones that nothing else accounts for.
pub fn explain_warnings(
    warnings: &[Warning],
    cases: &[String],
    is_relevant: impl Fn(&Warning) -> bool,
) -> Vec<Explanation> {
    let matches = RULES.iter().cartesian_product(warnings).filter(|(rule, warning)| {
        rule.flags.contains(&warning.flag.as_str())
            && (rule.words.is_empty() || rule.words.iter().any(|w| warning.message.contains(w)))
            && (rule.is_undefined || !cases.is_empty())
            && is_relevant(warning)
    });
    let explain = |(rule, warning): (&Rule, &Warning)| Explanation {
        location: Some(warning.location.clone()),
        cases: cases.to_vec(),
        ..Explanation::new(
            ExplanationKind::Warning,
            rule.code,
            format!("The compiler warns: {}", warning.message),
            rule.hint,
        )
    };
    // Of two on one line, the later rule's follows from the earlier's, as when scanf lacks its &.
    let matches = matches.unique_by(|(_, warning)| warning.location.to_string());
    matches.unique_by(|(rule, _)| rule.code).take(MAX_SHOWN).map(explain).collect()
}
