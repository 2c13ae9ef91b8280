//! JavaScript.

use super::table::NameKind::*;
use super::table::{CHILDREN, ImportForm, ScopeKind, Table, declare};

pub const TABLE: Table = Table {
    imports: &[
        ("import_statement", ImportForm::Clause),
        ("export_statement", ImportForm::Clause),
        ("call_expression", ImportForm::Call),
    ],
    import_words: &[("import", ImportForm::Clause), ("export", ImportForm::Clause)],
    loaders: &["require", "import"],
    scopes: &[
        (ScopeKind::Class, &["class_body", "object"]),
        (
            ScopeKind::Function,
            &[
                "function_declaration",
                "function_expression",
                "generator_function_declaration",
                "generator_function",
                "arrow_function",
                "method_definition",
            ],
        ),
        (
            ScopeKind::Block,
            &[
                "statement_block",
                "switch_body",
                "for_statement",
                "for_in_statement",
                "catch_clause",
            ],
        ),
    ],
    declarations: &[
        declare(Variable, "lexical_declaration", CHILDREN),
        declare(Variable, "variable_declaration", CHILDREN).hoisted(),
        declare(Variable, "for_in_statement", "left").each_of("right"),
        declare(Variable, "catch_clause", "parameter"),
        declare(Variable, "field_definition", "property").value("value"),
        declare(Variable, "pair", "key").value("value"),
        declare(Assigned, "assignment_expression", "left").value("right"),
        declare(Parameter, "formal_parameters", CHILDREN),
        declare(Parameter, "arrow_function", "parameter"),
        declare(Function, "function_declaration", "name").listed(),
        declare(Function, "method_definition", "name").listed(),
        declare(Function, "generator_function_declaration", "name"),
        declare(Function, "function_expression", "name"),
        declare(Class, "class_declaration", "name").listed(),
        declare(Class, "class", "name"),
        declare(Label, "object", CHILDREN),
        declare(Label, "labeled_statement", "label"),
        declare(Label, "break_statement", "label"),
        declare(Label, "continue_statement", "label"),
    ],
    patterns: &[
        ("variable_declarator", "name"),
        ("assignment_pattern", "left"),
        ("object_assignment_pattern", "left"),
        ("pair_pattern", "value"),
        ("object_pattern", CHILDREN),
        ("array_pattern", CHILDREN),
        ("rest_pattern", CHILDREN),
    ],
    predeclared: "",
    standard_modules: "",
    test_libraries: &["assert", "test", "expect", "@jest/globals", "mocha", "chai", "vitest"],
};
