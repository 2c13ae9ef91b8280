//! Reading the variables, fields and parameters of one file.

use tree_sitter::Node;

use super::nodes::{LAMBDAS, children, declared, field, is_name, is_one_of, member};
use super::program::{Binding, Holder, Program, Scope};
use super::types::is_this;

impl<'t> Program<'t> {
    /// Gives its type.
    pub fn bind_parameter(&mut self, parameter: Node<'t>, scope: &Scope) -> Option<String> {
        let name = field(parameter, &["declarator", "name", "pattern", "left"])
            .or_else(|| children(parameter).into_iter().find(|child| is_name(*child)))
            .filter(|_| !is_name(parameter));
        let (name, depth) = declared(name.unwrap_or(parameter));
        // A pointer to a function has its name one level further in.
        let name = field(name, &["declarator"]).map_or(name, |inner| declared(inner).0);
        let depth = depth + usize::from(field(parameter, &["dimensions"]).is_some());
        let type_name =
            field(parameter, &["type"]).map(|t| self.name(scope, t) + &"[]".repeat(depth));
        let binding =
            |declared| Binding { declared, value: None, is_element: false, scope: scope.clone() };
        let name = self.text(scope, name);
        if let (Some(class), "property_promotion_parameter") = (&scope.class, parameter.kind()) {
            let key = (Holder::Class(class.clone()), name.trim_start_matches('$').to_owned());
            self.variables.entry(key).or_default().push(binding(type_name.clone()));
        }
        let key = (Holder::Function(scope.function?), name.to_owned());
        self.variables.entry(key).or_default().push(binding(type_name.clone()));
        type_name
    }

    /// Notes the variables that the node declares or sets.
    pub fn bind(&mut self, node: Node<'t>, scope: &Scope) {
        let (targets, is_element): (Vec<Node>, bool) = match node.kind() {
            "declaration" | "field_declaration" | "local_variable_declaration"
                if field(node, &["declarator"]).is_some() =>
            {
                (node.children_by_field_name("declarator", &mut node.walk()).collect(), false)
            }
            "property_declaration" => (children(node), false),
            "variable_declarator" | "assignment_expression"
                if self.dialect(scope).has_overloads() =>
            {
                return;
            }
            "assignment"
            | "assignment_expression"
            | "variable_declarator"
            | "let_declaration"
            | "field_declaration"
            | "field_definition" => {
                (field(node, &["left", "name", "pattern", "property"]).into_iter().collect(), false)
            }
            "enhanced_for_statement"
            | "for_range_loop"
            | "for_statement"
            | "for_in_clause"
            | "for_in_statement"
            | "for_expression" => (
                field(node, &["name", "declarator", "left", "pattern"]).into_iter().collect(),
                true,
            ),
            "formal_parameter" if scope.function.is_none() => {
                (field(node, &["name"]).into_iter().collect(), false)
            }
            _ => return,
        };
        for target in targets {
            let value =
                field(target, &["value", "default_value"]).filter(|_| member(target).is_none());
            let value = value.or_else(|| field(node, &["right", "value"]));
            let element = field(target, &["name"]).filter(|_| target.kind() == "property_element");
            let (target, depth) = declared(element.unwrap_or(target));
            if target.kind() == "function_declarator" {
                self.note_prototype(target, scope);
                continue;
            }
            let is_function =
                value.is_some_and(|value| is_one_of(LAMBDAS, value) || value.kind() == "object");
            let Some(key) = self.holder(target, scope).filter(|_| !is_function) else { continue };
            let written = field(node, &["type"]).map(|written| self.name(scope, written));
            let written = written.filter(|written| !["auto", "var"].contains(&written.as_str()));
            let declared = written.map(|written| written + &"[]".repeat(depth));
            let binding = Binding { declared, value, is_element, scope: scope.clone() };
            self.variables.entry(key).or_default().push(binding);
        }
    }

    fn holder(&self, target: Node, scope: &Scope) -> Option<(Holder, String)> {
        if let Some((object, name)) = member(target) {
            let is_own = object.is_some_and(|object| is_this(self.text(scope, object)));
            let class = scope.class.clone().filter(|_| is_own);
            return Some((
                class.map_or(Holder::AnyObject, Holder::Class),
                self.text(scope, name).into(),
            ));
        }
        let name = is_name(target).then(|| self.text(scope, target))?;
        Some(match (scope.function, &scope.class) {
            (Some(index), _) => (Holder::Function(index), name.into()),
            (None, Some(class)) => {
                (Holder::Class(class.clone()), name.trim_start_matches('$').into())
            }
            (None, None) => (Holder::File(scope.file), name.into()),
        })
    }

    fn note_prototype(&mut self, signature: Node, scope: &Scope) {
        let list = field(signature, &["parameters"]).map(children).unwrap_or_default();
        let required = list.iter().filter(|parameter| is_required(**parameter)).count();
        if let Some(name) = field(signature, &["declarator"]).filter(|_| required < list.len()) {
            self.prototypes.insert((self.name(scope, name), list.len()), required);
        }
    }
}

pub fn is_required(parameter: Node) -> bool {
    !["optional", "spread", "variadic"].iter().any(|word| parameter.kind().starts_with(word))
}
