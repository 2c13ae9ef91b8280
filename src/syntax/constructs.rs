//! The same names for the same constructs in every grammar.

use super::source_tree::NodeRef;

const BLOCKS: [&str; 8] = [
    "block",
    "compound_statement",
    "statement_block",
    "constructor_body",
    "case_statement",
    "switch_block_statement_group",
    "module",
    "program",
];
const FUNCTIONS: [&str; 6] = [
    "function_definition",
    "function_declaration",
    "function_item",
    "method_declaration",
    "method_definition",
    "constructor_declaration",
];
const DECLARATIONS: [&str; 5] = [
    "declaration",
    "local_variable_declaration",
    "lexical_declaration",
    "variable_declaration",
    "let_declaration",
];
/// What a statement that prints begins with.
const PRINTS: [&str; 10] = [
    "print",
    "puts",
    "putchar",
    "System.out.",
    "console.log",
    "process.stdout.",
    "sys.stdout.",
    "cout",
    "std::cout",
    "echo",
];

impl<'t> NodeRef<'t> {
    pub fn is_block(self) -> bool {
        BLOCKS.contains(&self.kind())
    }

    pub fn is_function(self) -> bool {
        FUNCTIONS.contains(&self.kind())
    }

    pub fn is_declaration(self) -> bool {
        DECLARATIONS.contains(&self.kind())
    }

    /// Neither a block nor an import.
    pub fn is_statement(self) -> bool {
        let kind = self.kind();
        (kind.ends_with("_statement") || kind == "for_range_loop" || self.is_declaration())
            && !self.is_block()
            && !kind.contains("import")
    }

    pub fn is_loop(self) -> bool {
        let starts = ["for_", "while_", "do_statement", "enhanced_for", "foreach_"];
        starts.iter().any(|start| self.kind().starts_with(start)) && self.field("body").is_some()
    }

    pub fn is_name(self) -> bool {
        matches!(self.kind(), "identifier" | "variable_name")
    }

    pub fn is_number(self) -> bool {
        self.is_leaf()
            && self.is_named()
            && self.text().trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit())
            && !self.parent_kind().contains("string")
            && !self.parent_kind().contains("char")
    }

    pub fn is_string(self) -> bool {
        let kinds = ["string", "string_literal", "template_string", "encapsed_string"];
        kinds.contains(&self.kind()) && self.is_named() && self.parent_kind() != "preproc_include"
    }

    pub fn is_character(self) -> bool {
        ["char_literal", "character_literal"].contains(&self.kind())
    }

    pub fn is_call(self) -> bool {
        self.field("arguments").is_some()
    }

    /// The last name of what a call calls.
    pub fn callee(self) -> Option<NodeRef<'t>> {
        let function = self.field("function").or(self.field("name")).filter(|_| self.is_call())?;
        function.descendants().last()
    }

    pub fn arguments(self) -> Vec<NodeRef<'t>> {
        self.field("arguments").into_iter().flat_map(NodeRef::named_children).collect()
    }

    /// What a method is called on.
    pub fn receiver(self) -> Option<NodeRef<'t>> {
        let object = self.field("object").or_else(|| self.field("function")?.field("object"));
        object.filter(|_| self.is_call())
    }

    /// The two parts of `whole[index]`.
    pub fn item(self) -> Option<(NodeRef<'t>, NodeRef<'t>)> {
        let is_item = ["subscript", "subscript_expression", "array_access"].contains(&self.kind());
        let mut parts = self.named_children().filter(|_| is_item);
        let (whole, index) = (parts.next()?, parts.last()?);
        let is_list = index.kind() == "subscript_argument_list";
        Some((whole, if is_list { index.named_children().next()? } else { index }))
    }

    /// It is the value in an assignment or a declaration.
    pub fn is_stored(self) -> bool {
        let parent = self.parent_kind();
        (parent.contains("assignment") && self.field_name() == "right")
            || (parent.ends_with("declarator") && self.field_name() == "value")
    }

    /// It is an expression whose value is not used.
    pub fn stands_alone(self) -> bool {
        self.parent_kind() == "expression_statement"
    }

    pub fn is_print(self) -> bool {
        self.is_statement() && PRINTS.iter().any(|start| self.text().starts_with(start))
    }

    /// The two operands and the operator of a binary operation or an assignment.
    pub fn operands(self) -> Option<[NodeRef<'t>; 3]> {
        let kind = self.kind();
        (kind.ends_with("_operator") || kind.starts_with("binary_") || kind.contains("assignment"))
            .then(|| self.children().collect::<Vec<_>>().try_into().ok())?
    }

    /// The condition of an `if`, a loop or a `?:`, without its parentheses.
    pub fn condition(self) -> Option<NodeRef<'t>> {
        self.field("condition").map(NodeRef::unwrapped)
    }

    /// Without parentheses round it.
    pub fn unwrapped(self) -> NodeRef<'t> {
        let is_wrapper = matches!(self.kind(), "parenthesized_expression" | "condition_clause");
        self.named_children().next().filter(|_| is_wrapper).map_or(self, NodeRef::unwrapped)
    }

    /// The statement that it is, or is part of.
    pub fn statement(self) -> Option<NodeRef<'t>> {
        self.ancestors().find(|node| node.is_statement())
    }

    /// The function that it is in, or else the whole file.
    pub fn function(self) -> NodeRef<'t> {
        self.ancestors().find(|node| node.is_function()).unwrap_or(self.root())
    }

    /// The name that a function is defined with, without its class or namespace.
    pub fn function_name(self) -> Option<&'t str> {
        let header = self.text().split('(').next().filter(|_| self.is_function())?;
        header.rsplit(|c: char| !c.is_alphanumeric() && c != '_').find(|word| !word.is_empty())
    }

    /// The statements of a block.
    pub fn statements(self) -> Vec<NodeRef<'t>> {
        self.children().filter(|child| child.is_statement()).collect()
    }
}
