//! Java.

use super::table::NameKind::*;
use super::table::{CHILDREN, ImportForm, ScopeKind, Table, declare};

pub const TABLE: Table = Table {
    imports: &[("import_declaration", ImportForm::List)],
    import_words: &[("import", ImportForm::List)],
    loaders: &[],
    scopes: &[
        (
            ScopeKind::Class,
            &[
                "class_body",
                "interface_body",
                "enum_body",
                "annotation_type_body",
                "record_declaration",
            ],
        ),
        (
            ScopeKind::Function,
            &["method_declaration", "constructor_declaration", "lambda_expression"],
        ),
        (
            ScopeKind::Block,
            &[
                "block",
                "constructor_body",
                "switch_block",
                "for_statement",
                "enhanced_for_statement",
                "catch_clause",
                "try_with_resources_statement",
            ],
        ),
    ],
    declarations: &[
        declare(Variable, "local_variable_declaration", "declarator"),
        declare(Variable, "field_declaration", "declarator").listed(),
        declare(Variable, "constant_declaration", "declarator"),
        declare(Variable, "enum_constant", "name"),
        declare(Variable, "enhanced_for_statement", "name").each_of("value"),
        declare(Variable, "resource", "name").value("value"),
        declare(Variable, "catch_formal_parameter", "name"),
        declare(Variable, "instanceof_expression", "name"),
        declare(Variable, "type_pattern", CHILDREN),
        declare(Variable, "record_pattern_component", CHILDREN),
        declare(Parameter, "formal_parameter", "name"),
        declare(Parameter, "spread_parameter", CHILDREN),
        declare(Parameter, "lambda_expression", "parameters"),
        declare(Function, "method_declaration", "name").listed(),
        declare(Function, "constructor_declaration", "name").listed(),
        declare(Class, "class_declaration", "name").listed(),
        declare(Class, "interface_declaration", "name").listed(),
        declare(Class, "enum_declaration", "name").listed(),
        declare(Class, "record_declaration", "name").listed(),
        declare(Class, "annotation_type_declaration", "name").listed(),
        declare(Class, "type_parameter", CHILDREN),
        declare(Label, "labeled_statement", CHILDREN),
        declare(Label, "break_statement", CHILDREN),
        declare(Label, "continue_statement", CHILDREN),
        declare(Label, "element_value_pair", "key"),
    ],
    patterns: &[("variable_declarator", "name"), ("inferred_parameters", CHILDREN)],
    predeclared: "",
    standard_modules: "",
    test_libraries: &["assert", "org.junit", "junit", "org.testng"],
};
