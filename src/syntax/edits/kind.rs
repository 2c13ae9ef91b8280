//! The kinds of slip, and their names.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum EditKind {
    /// Another comparison, such as `<=` for `<`.
    Comparison,
    /// A condition is negated, joined differently, or gains or loses a part.
    Condition,
    /// Another operator in a calculation.
    Operator,
    /// A loop's bound or an index moves.
    Bound,
    /// A constant has another value.
    Constant,
    /// One name takes the place of another.
    Variable,
    /// A second declaration of a variable becomes an assignment.
    SecondDeclaration,
    /// Another function is called, or with other arguments.
    Call,
    /// A variable or a value gets another type.
    Type,
    /// An array gets another size.
    Size,
    /// A variable starts from another value.
    InitialValue,
    /// An expression is replaced.
    Expression,
    /// Printed text changes to that of the answers.
    OutputText,
    /// Values are printed in another format.
    OutputFormat,
    /// Something is no longer printed.
    ExtraOutput,
    /// Input is read in another way.
    InputFormat,
    /// A statement moves into or out of a block.
    Nesting,
    /// Statements change places.
    Order,
    /// An `if`, an `else` or a loop becomes another of these.
    Branch,
    /// A loop runs in another order.
    Direction,
    /// Something else is returned, or at another place.
    Return,
    /// A test for a special input is added.
    SpecialCase,
    /// A statement is taken out.
    ExtraStatement,
    /// A statement is added.
    MissingStatement,
    /// A statement is replaced.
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
