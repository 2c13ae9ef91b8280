//! Rust.

use super::table::NameKind::*;
use super::table::{CHILDREN, ImportForm, ScopeKind, Table, declare};

pub const TABLE: Table = Table {
    imports: &[
        ("use_declaration", ImportForm::List),
        ("extern_crate_declaration", ImportForm::List),
        ("mod_item", ImportForm::ModuleFile),
    ],
    import_words: &[("use", ImportForm::List), ("mod", ImportForm::ModuleFile)],
    loaders: &[],
    scopes: &[
        (ScopeKind::Namespace, &["mod_item"]),
        (
            ScopeKind::Class,
            &["impl_item", "trait_item", "field_declaration_list", "enum_variant_list"],
        ),
        (ScopeKind::Function, &["function_item", "function_signature_item", "closure_expression"]),
        (
            ScopeKind::Block,
            &["block", "for_expression", "if_expression", "while_expression", "match_arm"],
        ),
    ],
    declarations: &[
        declare(Variable, "let_declaration", "pattern").value("value"),
        declare(Variable, "let_condition", "pattern").value("value"),
        declare(Variable, "for_expression", "pattern").each_of("value"),
        declare(Variable, "match_arm", "pattern"),
        declare(Variable, "const_item", "name").listed(),
        declare(Variable, "static_item", "name").listed(),
        declare(Variable, "field_declaration", "name"),
        declare(Variable, "enum_variant", "name"),
        declare(Parameter, "parameter", "pattern"),
        declare(Parameter, "closure_parameters", CHILDREN),
        declare(Function, "function_item", "name").listed(),
        declare(Function, "function_signature_item", "name"),
        declare(Class, "struct_item", "name").listed(),
        declare(Class, "enum_item", "name").listed(),
        declare(Class, "union_item", "name"),
        declare(Class, "trait_item", "name").listed(),
        declare(Class, "type_item", "name").value("type"),
        declare(Class, "type_parameter", "name"),
        declare(Module, "mod_item", "name").listed(),
        declare(Macro, "macro_definition", "name"),
        declare(Label, "field_initializer", "field"),
        declare(Label, "field_pattern", "name").needs("pattern"),
        declare(Label, "label", CHILDREN),
    ],
    patterns: &[
        ("match_pattern", CHILDREN),
        ("tuple_pattern", CHILDREN),
        ("tuple_struct_pattern", CHILDREN),
        ("struct_pattern", CHILDREN),
        ("field_pattern", CHILDREN),
        ("slice_pattern", CHILDREN),
        ("or_pattern", CHILDREN),
        ("mut_pattern", CHILDREN),
        ("ref_pattern", CHILDREN),
        ("reference_pattern", CHILDREN),
        ("captured_pattern", CHILDREN),
    ],
    predeclared: "",
    standard_modules: "",
    test_libraries: &["assert", "assert_eq", "assert_ne", "test"],
};
