//! The kinds of slip, and what a student is told of each. None of it gives the fix away.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum EditKind {
    Comparison,
    Condition,
    Operator,
    Bound,
    Constant,
    Variable,
    Call,
    Type,
    Size,
    InitialValue,
    Expression,
    OutputText,
    OutputFormat,
    ExtraOutput,
    InputFormat,
    Nesting,
    Order,
    Branch,
    Return,
    SpecialCase,
    ExtraStatement,
    MissingStatement,
    Statement,
}

pub struct Wording {
    /// Stable across releases.
    pub code: &'static str,
    /// Completes "Look at ... line 4".
    pub subject: &'static str,
    pub hint: &'static str,
}

impl EditKind {
    #[rustfmt::skip]
    pub fn wording(self) -> Wording {
        use EditKind::*;
        let (code, subject, hint) = match self {
            Comparison => ("comparison", "the comparison on", "Try it by hand with a smaller, an equal and a larger value."),
            Condition => ("condition", "the condition on", "Work out by hand when it is true, and when it should be."),
            Operator => ("operator", "the calculation on", "Check each operator, and the order in which they are applied."),
            Bound => ("bound", "the bound or position on", "Something there is off by one. Check the first and the last step."),
            Constant => ("constant", "the constant on", "Check where that value comes from, and whether it fits every input."),
            Variable => ("variable", "the names on", "Check that each is spelt right, and is the variable that you mean."),
            Call => ("call", "the call on", "Check what that function does, what it takes and what it gives back."),
            Type => ("type", "the types on", "Check what kind of value each part is, and what it needs to hold."),
            Size => ("array-size", "the size on", "Check that there is room for the longest input, and for a string's end."),
            InitialValue => ("initial-value", "the starting value on", "Check what each variable holds when it is first used."),
            Expression => ("expression", "the expression on", "Work out its value by hand for a failed case."),
            OutputText => ("output-text", "what is printed on", "Compare it with the expected output, character by character."),
            OutputFormat => ("output-format", "how values are printed on", "Check each value's type, width and decimals against the expected output."),
            ExtraOutput => ("extra-output", "what is printed on", "Print only what is asked for: no prompts, labels or debugging lines."),
            InputFormat => ("input-format", "how input is read on", "Check that it reads all of what the input holds, into the right place."),
            Nesting => ("nesting", "the nesting of", "Check which statements are inside each loop or if, and which come after it."),
            Order => ("statement-order", "the place of", "Check when it runs, and what the variables hold at that moment."),
            Branch => ("branch", "the if, else or loop on", "Check how often it runs, and which branches can run for one input."),
            Return => ("return", "what is returned near", "Check that every path through the function gives back the right value."),
            SpecialCase => ("special-case", "the code near", "It needs to handle a special input, such as an empty one or zero."),
            ExtraStatement => ("extra-statement", "the statement on", "Check whether it is needed at all."),
            MissingStatement => ("missing-statement", "the code near", "A step is missing there. Follow a failed case by hand."),
            Statement => ("statement", "the statement on", "Follow a failed case by hand, and check what it does there."),
        };
        Wording { code, subject, hint }
    }

    pub fn is_move(self) -> bool {
        matches!(self, EditKind::Nesting | EditKind::Order)
    }

    /// It changes only what is printed, so output that comes closer to the answer is progress.
    pub fn is_about_output(self) -> bool {
        matches!(self, EditKind::OutputText | EditKind::OutputFormat | EditKind::ExtraOutput)
    }
}
