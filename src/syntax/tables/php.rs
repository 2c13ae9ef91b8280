//! PHP.

use super::table::NameKind::*;
use super::table::{CHILDREN, ImportForm, ScopeKind, Table, declare};

pub const TABLE: Table = Table {
    imports: &[
        ("namespace_use_declaration", ImportForm::List),
        ("include_expression", ImportForm::Expression),
        ("include_once_expression", ImportForm::Expression),
        ("require_expression", ImportForm::Expression),
        ("require_once_expression", ImportForm::Expression),
    ],
    import_words: &[
        ("use", ImportForm::List),
        ("include", ImportForm::Expression),
        ("include_once", ImportForm::Expression),
        ("require", ImportForm::Expression),
        ("require_once", ImportForm::Expression),
    ],
    loaders: &[],
    scopes: &[
        (ScopeKind::Class, &["declaration_list", "enum_declaration_list"]),
        (
            ScopeKind::Function,
            &["function_definition", "method_declaration", "anonymous_function", "arrow_function"],
        ),
    ],
    declarations: &[
        declare(Variable, "assignment_expression", "left").value("right"),
        declare(Variable, "property_declaration", CHILDREN),
        declare(Variable, "const_element", CHILDREN),
        declare(Variable, "enum_case", "name"),
        declare(Variable, "static_variable_declaration", "name").value("value"),
        declare(Variable, "catch_clause", "name"),
        declare(Parameter, "simple_parameter", "name"),
        declare(Parameter, "variadic_parameter", "name"),
        declare(Parameter, "property_promotion_parameter", "name"),
        declare(Function, "function_definition", "name").listed(),
        declare(Function, "method_declaration", "name").listed(),
        declare(Class, "class_declaration", "name").listed(),
        declare(Class, "interface_declaration", "name").listed(),
        declare(Class, "enum_declaration", "name").listed(),
        declare(Class, "trait_declaration", "name"),
        declare(Label, "argument", "name"),
    ],
    patterns: &[("property_element", "name"), ("list_literal", CHILDREN), ("by_ref", CHILDREN)],
    predeclared: "",
    standard_modules: "",
    test_libraries: &["assert", "phpunit"],
};
