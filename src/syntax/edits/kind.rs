//! The kinds of slip, and their names.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum EditKind {
    Comparison,
    Condition,
    Operator,
    Bound,
    Constant,
    Variable,
    SecondDeclaration,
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
    Direction,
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
}

impl EditKind {
    pub fn wording(self) -> Wording {
        use EditKind::*;
        let (code, subject) = match self {
            Comparison => ("comparison", "the comparison on"),
            Condition => ("condition", "the condition on"),
            Operator => ("operator", "the calculation on"),
            Bound => ("bound", "the bound or position on"),
            Constant => ("constant", "the constant on"),
            Variable => ("variable", "the names on"),
            SecondDeclaration => ("declared-twice", "the declaration on"),
            Call => ("call", "the call on"),
            Type => ("type", "the types on"),
            Size => ("array-size", "the size on"),
            InitialValue => ("initial-value", "the starting value on"),
            Expression => ("expression", "the expression on"),
            OutputText => ("output-text", "what is printed on"),
            OutputFormat => ("output-format", "how values are printed on"),
            ExtraOutput => ("extra-output", "what is printed on"),
            InputFormat => ("input-format", "how input is read on"),
            Nesting => ("nesting", "the nesting of"),
            Order => ("statement-order", "the place of"),
            Branch => ("branch", "the if, else or loop on"),
            Direction => ("loop-order", "the order of the loop on"),
            Return => ("return", "what is returned near"),
            SpecialCase => ("special-case", "the code near"),
            ExtraStatement => ("extra-statement", "the statement on"),
            MissingStatement => ("missing-statement", "the code near"),
            Statement => ("statement", "the statement on"),
        };
        Wording { code, subject }
    }

    pub fn is_move(self) -> bool {
        matches!(self, EditKind::Nesting | EditKind::Order)
    }

    /// It changes only what is printed, so output that comes closer to the answer is progress.
    pub fn is_about_output(self) -> bool {
        matches!(self, EditKind::OutputText | EditKind::OutputFormat | EditKind::ExtraOutput)
    }
}
