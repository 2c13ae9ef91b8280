//! Filing each variable, field and parameter under the function, class or file that holds it.

use tree_sitter::Node;

use super::model::{Holder, Program, Scope, Variable};
use super::types::is_this;
use crate::syntax::bindings::Binding;
use crate::syntax::nodes::{LAMBDAS, children, declared, field, is_one_of};
use crate::syntax::tables::NameKind;

impl<'t> Program<'t> {
    /// `scope` is where the binding's name stands.
    pub fn note(&mut self, binding: &Binding<'t>, scope: &Scope) {
        let value = match binding.kind {
            NameKind::Prototype => return self.note_prototype(binding, scope),
            NameKind::Variable | NameKind::Assigned if binding.declaration.kind() != "pair" => {
                binding.value.filter(|_| binding.key.is_none())
            }
            NameKind::Parameter => None,
            _ => return,
        };
        if value.is_some_and(|value| is_one_of(LAMBDAS, value) || value.kind() == "object") {
            return;
        }
        let written = binding.type_node.map(|written| self.name(scope, written));
        let declared = (written.filter(|written| !["auto", "var"].contains(&written.as_str())))
            .map(|written| written + &"[]".repeat(binding.indirections));
        for key in self.holders(binding, scope) {
            let (declared, is_element) = (declared.clone(), binding.is_element);
            let variable = Variable { declared, value, is_element, scope: scope.clone() };
            self.variables.entry(key).or_default().push(variable);
        }
    }

    fn holders(&self, binding: &Binding, scope: &Scope) -> Vec<(Holder, String)> {
        let name = self.text(scope, binding.name);
        let of_class = scope.class.clone().map(Holder::Class);
        if let Some(object) = binding.object {
            let own = of_class.filter(|_| is_this(self.text(scope, object)));
            return vec![(own.unwrap_or(Holder::AnyObject), name.into())];
        }
        let as_field = of_class.map(|class| (class, name.trim_start_matches('$').to_owned()));
        let Some(function) = scope.function else {
            return vec![as_field.unwrap_or((Holder::File(scope.file), name.into()))];
        };
        let is_promoted = binding.declaration.kind() == "property_promotion_parameter";
        let as_local = (Holder::Function(function), name.into());
        as_field.filter(|_| is_promoted).into_iter().chain([as_local]).collect()
    }

    pub fn parameter_type(&self, parameter: Node<'t>, scope: &Scope) -> Option<String> {
        let declarator = field(parameter, &["declarator"]);
        let depth = declarator.map_or(0, |declarator| declared(declarator).1)
            + usize::from(field(parameter, &["dimensions"]).is_some());
        Some(self.name(scope, field(parameter, &["type"])?) + &"[]".repeat(depth))
    }

    fn note_prototype(&mut self, binding: &Binding, scope: &Scope) {
        let signature = declared(binding.declarator).0;
        let list = field(signature, &["parameters"]).map(children).unwrap_or_default();
        let required = list.iter().filter(|parameter| is_required(**parameter)).count();
        if required < list.len() {
            self.prototypes.insert((self.name(scope, binding.name), list.len()), required);
        }
    }
}

pub fn is_required(parameter: Node) -> bool {
    !["optional", "spread", "variadic"].iter().any(|word| parameter.kind().starts_with(word))
}
