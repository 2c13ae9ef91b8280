//! C and C++.

use super::table::NameKind::*;
use super::table::{CHILDREN, ImportForm, ScopeKind, Table, declare};

pub const TABLE: Table = Table {
    imports: &[("preproc_include", ImportForm::Header), ("using_declaration", ImportForm::List)],
    import_words: &[("include", ImportForm::Header), ("using", ImportForm::List)],
    loaders: &[],
    scopes: &[
        (ScopeKind::Namespace, &["namespace_definition"]),
        (ScopeKind::Class, &["field_declaration_list"]),
        (
            ScopeKind::Function,
            &["function_definition", "lambda_expression", "preproc_function_def", "catch_clause"],
        ),
        (ScopeKind::Block, &["compound_statement", "for_statement", "for_range_loop"]),
    ],
    declarations: &[
        declare(Variable, "declaration", "declarator").value("value"),
        declare(Variable, "field_declaration", "declarator").value("default_value"),
        declare(Variable, "for_range_loop", "declarator").each_of("right"),
        declare(Variable, "enumerator", "name"),
        declare(Variable, "lambda_capture_initializer", "left").value("right"),
        declare(Parameter, "parameter_declaration", "declarator"),
        declare(Parameter, "optional_parameter_declaration", "declarator"),
        declare(Parameter, "variadic_parameter_declaration", "declarator"),
        declare(Parameter, "preproc_params", CHILDREN),
        declare(Function, "function_definition", "declarator"),
        declare(Class, "class_specifier", "name").needs("body"),
        declare(Class, "struct_specifier", "name").needs("body"),
        declare(Class, "union_specifier", "name").needs("body"),
        declare(Class, "enum_specifier", "name").needs("body"),
        declare(Class, "type_definition", "declarator").value("type"),
        declare(Class, "alias_declaration", "name").value("type"),
        declare(Class, "type_parameter_declaration", CHILDREN),
        declare(Module, "namespace_definition", "name"),
        declare(Module, "namespace_alias_definition", "name"),
        declare(Macro, "preproc_def", "name").value("value"),
        declare(Macro, "preproc_function_def", "name").value("value"),
        declare(Label, "labeled_statement", "label"),
        declare(Label, "goto_statement", "label"),
        declare(Label, "field_designator", CHILDREN),
    ],
    patterns: &[
        ("init_declarator", "declarator"),
        ("array_declarator", "declarator"),
        ("pointer_declarator", "declarator"),
        ("function_declarator", "declarator"),
        ("reference_declarator", CHILDREN),
        ("parenthesized_declarator", CHILDREN),
        ("variadic_declarator", CHILDREN),
        ("structured_binding_declarator", CHILDREN),
    ],
    predeclared: "",
    standard_modules: "",
    test_libraries: &["assert", "gtest", "catch2", "catch.hpp", "doctest.h", "unity.h", "CUnit"],
};
