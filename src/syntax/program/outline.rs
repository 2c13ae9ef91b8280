//! Reading the classes and functions of one file.

use tree_sitter::Node;

use super::model::{CONSTRUCTOR, File, Function, Program, Scope};
use super::sites::calls_at;
use super::types::{head, is_this};
use super::variables::is_required;
use crate::syntax::bindings::{Binding, Bindings};
use crate::syntax::dialect::Dialect;
use crate::syntax::file::ParsedFile;
use crate::syntax::imports::imports;
use crate::syntax::nodes::{
    LAMBDAS, children, declared, field, is_name, is_one_of, member, without_type_arguments,
};

const CLASSES: &str = "class class_declaration class_definition class_specifier struct_specifier \
    interface_declaration enum_declaration record_declaration trait_declaration struct_item \
    enum_item impl_item trait_item anonymous_class object";
const FUNCTIONS: &str = "function_definition function_declaration generator_function_declaration \
    function_item method_declaration method_definition constructor_declaration";
const BRANCHES: [&str; 9] = [
    "if_",
    "for_",
    "foreach_",
    "while_",
    "conditional_",
    "ternary_",
    "switch_",
    "match_",
    "enhanced_for",
];
const OTHER_BRANCHES: &str = "&& || and or ?? ?. ?-> optional_chain closure_expression";
const BASES: &str = "argument_list base_class_clause base_clause class_heritage \
    class_interface_clause extends_interfaces super_interfaces superclass";

impl<'t> Program<'t> {
    /// Whether the file has a tree, in a language that is known here.
    pub fn read(&mut self, path: &'t str, parsed: &'t ParsedFile) -> bool {
        let Some(dialect) = parsed.nodes().next().and(parsed.dialect()) else { return false };
        let top = Scope { file: self.files.len(), ..Scope::default() };
        let imports = imports(parsed).into_iter().map(|import| import.path).collect();
        let (scopes, calls) = ([(0, top.clone())].into(), Default::default());
        self.files.push(File { path, text: parsed.text(), dialect, imports, scopes, calls });
        self.by_path.insert(path, top.file);
        let mut bindings = Bindings::of(parsed).all.into_iter().peekable();
        // Each open scope with where it ends, and each open node.
        let (mut scopes, mut parents): (Vec<(usize, Scope)>, Vec<Node>) = Default::default();
        for node in parsed.nodes() {
            while let Some((end, _)) = scopes.pop_if(|(end, _)| *end <= node.start_byte()) {
                let outer = scopes.last().map_or(&top, |(_, scope)| scope);
                self.files[top.file].scopes.insert(end, outer.clone());
            }
            while parents.pop_if(|parent| parent.end_byte() <= node.start_byte()).is_some() {}
            let scope = scopes.last().map_or(&top, |(_, scope)| scope).clone();
            let is_branch = BRANCHES.iter().any(|start| node.kind().starts_with(start))
                || is_one_of(OTHER_BRANCHES, node)
                || is_one_of(LAMBDAS, node);
            if let Some(index) = scope.function.filter(|_| is_branch) {
                self.functions[index].has_branch = true;
            }
            if node.is_named() {
                if let Some(alias) = module_alias(node) {
                    let alias = self.name(&scope, alias);
                    self.files[top.file].imports.push(alias);
                }
                let is_reached = |binding: &Binding| binding.name.end_byte() <= node.end_byte();
                while let Some(binding) = bindings.next_if(|b| is_name(node) && is_reached(b)) {
                    self.note(&binding, &scope);
                }
                for call in calls_at(self, node, &scope) {
                    self.files[top.file].calls.insert(call.name_end, self.calls.len());
                    self.calls.push(call);
                }
                if let Some(inner) = self.enter(node, &parents, &scope) {
                    self.files[top.file].scopes.insert(node.start_byte(), inner.clone());
                    scopes.push((node.end_byte(), inner));
                }
                parents.push(node);
            }
        }
        true
    }

    /// The scope that the node opens.
    fn enter(&mut self, node: Node<'t>, parents: &[Node<'t>], scope: &Scope) -> Option<Scope> {
        let parent = *parents.last()?;
        let is_anonymous = node.kind() == "class_body"
            && matches!(parent.kind(), "object_creation_expression" | "enum_constant");
        if matches!(node.kind(), "namespace_definition" | "mod_item") {
            let module = field(node, &["name"]).map(|name| self.name(scope, name));
            Some(Scope { module, ..scope.clone() })
        } else if is_anonymous || is_one_of(CLASSES, node) {
            Some(self.enter_class(node, parent, scope))
        } else if is_one_of(FUNCTIONS, node) {
            // An abstract method of Java has no body, but is an overload like any other.
            let signature = field(node, &["declarator"]).map_or(node, |d| declared(d).0);
            let name = field(signature, &["name", "declarator"])?;
            Some(self.enter_function(node, signature, name, scope))
        } else if is_one_of(LAMBDAS, node) {
            // One without a name is part of the function that it stands in.
            let is_value = field(parent, &["value", "right"]) == Some(node);
            let target = field(parent, &["name", "left", "declarator", "key", "property"]);
            let target = target.filter(|_| is_value && self.dialect(scope) != Dialect::Java);
            let name = field(node, &["name"]).or(target.map(|target| declared(target).0))?;
            let signature = field(node, &["declarator"]).unwrap_or(node);
            let inner = self.enter_function(node, signature, name, scope);
            // `const f = function g() {}` has both names.
            if let Some(alias) = target.filter(|&target| target != name && is_name(target)) {
                self.by_name.entry(self.name(scope, alias)).or_default().extend(inner.function);
            }
            Some(inner)
        } else {
            None
        }
    }

    fn enter_class(&mut self, node: Node<'t>, parent: Node<'t>, scope: &Scope) -> Scope {
        let variable = field(parent, &["name"]).filter(|_| parent.kind() == "variable_declarator");
        let name = match field(node, &["name", "type"]).or(variable) {
            Some(name) => head(&self.name(scope, name)).to_owned(),
            None => format!("{}:{}", scope.file, node.start_byte()),
        };
        let lists = children(node).into_iter().filter(|child| is_one_of(BASES, *child));
        let mut bases: Vec<Node> = lists.flat_map(children).collect();
        bases.extend(
            bases.clone().into_iter().filter(|b| b.kind() == "type_list").flat_map(children),
        );
        bases.extend(field(node, &["trait"]));
        let bases: Vec<String> = bases.iter().map(|&b| head(&self.name(scope, b)).into()).collect();
        let class = self.classes.entry(name.clone()).or_default();
        if field(node, &["body"]).is_some() || class.outer.is_none() {
            class.outer = scope.class.clone().filter(|outer| *outer != name);
        }
        class.bases.extend(bases);
        // A JavaScript object is a class only to the functions that are written in it.
        match node.kind() {
            "object" if !children(node).into_iter().any(is_object_method) => scope.clone(),
            _ => Scope { class: Some(name), ..scope.clone() },
        }
    }

    fn enter_function(
        &mut self,
        node: Node<'t>,
        signature: Node<'t>,
        name: Node<'t>,
        scope: &Scope,
    ) -> Scope {
        let mut outer = scope.clone();
        // It is a method if its class is the nearest thing around it.
        let around = scope.function.and_then(|index| self.functions[index].owner.as_ref());
        let is_in_class = scope.function.is_none() || !self.is_class_of(scope, around);
        let mut owner = scope.class.clone().filter(|_| is_in_class);
        let (qualifier, name) = member(name).unwrap_or((None, without_type_arguments(name)));
        if let Some(qualifier) = qualifier {
            let written = self.name(scope, qualifier);
            let written = head(written.trim_end_matches(".prototype")).to_owned();
            match written.as_str() {
                _ if is_this(&written) => owner.clone_from(&scope.class),
                "exports" => {}
                _ if self.dialect(scope) == Dialect::C => {
                    // Its class may be in a file that is yet to be read.
                    outer.module = Some(written.clone());
                    owner = Some(written);
                }
                _ => owner = Some(written),
            }
        }
        let mut name = self.name(scope, name);
        let is_constructor = ["__init__", "__construct", "constructor"].contains(&name.as_str())
            || owner.as_ref() == Some(&name);
        if is_constructor && owner.is_some() {
            name = CONSTRUCTOR.to_owned();
        }
        let list = field(signature, &["parameters"]).map(children).unwrap_or_default();
        let is_variadic = |text: &str| text.contains("...");
        let mut function = Function {
            name: name.clone(),
            required: 0,
            is_variadic: field(signature, &["parameters"])
                .is_some_and(|list| is_variadic(self.text(scope, list))),
            parameters: Vec::new(),
            returns: field(node, &["return_type", "type"]).map(|t| self.name(scope, t)),
            has_branch: false,
            owner: owner.clone(),
            outer,
        };
        let index = self.functions.len();
        let inner =
            Scope { class: owner.or(scope.class.clone()), function: Some(index), ..scope.clone() };
        for parameter in list.into_iter().chain(field(signature, &["parameter"])) {
            if self.text(scope, parameter) != "void" {
                function.required += usize::from(is_required(parameter));
                function.parameters.push(self.parameter_type(parameter, &inner));
            }
        }
        self.functions.push(function);
        self.by_name.entry(name).or_default().push(index);
        inner
    }

    /// Whether the scope's class is the one that its function already stands in.
    fn is_class_of(&self, scope: &Scope, owner: Option<&String>) -> bool {
        let outer = scope.function.and_then(|index| self.functions[index].outer.class.as_ref());
        scope.class.as_ref() == owner.or(outer)
    }
}

fn is_object_method(entry: Node) -> bool {
    entry.kind() == "method_definition"
        || field(entry, &["value"]).is_some_and(|value| is_one_of(LAMBDAS, value))
}

/// The name that an import gives to a module.
fn module_alias(node: Node) -> Option<Node> {
    match node.kind() {
        "aliased_import" | "use_as_clause" => field(node, &["alias"]),
        "import_clause" | "namespace_import" => node.named_child(0).filter(|name| is_name(*name)),
        _ => None,
    }
}
