//! Finding the declarations that a bare name means, by the scope rules of its language.

use std::iter::successors;

use tree_sitter::Node;

use super::file::IndexedFile;
use super::index::{BindingId, Index, MAX_NAMESAKES};
use super::meaning::is_predeclared;
use crate::syntax::bindings::Binding;
use crate::syntax::dialect::Dialect;
use crate::syntax::nodes::{LAMBDAS, is_name, is_one_of, member};
use crate::syntax::tables::{NameKind, ScopeKind};

/// Bounds the search for a loop round an assignment.
const MAX_ANCESTORS: usize = 16;

impl Index<'_> {
    /// Those of the nearest scope, or class, that has any.
    pub fn in_scope(&self, user: usize, at: usize) -> Vec<BindingId> {
        let file = &self.files[user];
        let (name, offset) = (file.folded(file.word(at)), file.tokens[at].span.start);
        let has_bare_members = file.dialect.is_some_and(Dialect::has_overloads);
        let mut has_left_function = false;
        for scope in file.bindings.outwards(file.bindings.scope_at(offset)) {
            let kind = file.bindings.scopes[scope].kind;
            if kind == ScopeKind::File && has_bare_members {
                let inherited = self.in_classes(user, at);
                if !inherited.is_empty() {
                    return inherited;
                }
            }
            let is_hidden = kind == ScopeKind::Class
                && !has_bare_members
                && (has_left_function || !file.is(Dialect::Python));
            let all = file.declared.get(&(scope, name.clone())).filter(|_| !is_hidden);
            let all = all.into_iter().flatten().take(MAX_NAMESAKES).map(|&index| (user, index));
            let is_in_force = |&id: &BindingId| {
                self.can_mean(user, at, id)
                    && has_begun(file, self.binding(id), at, has_left_function)
            };
            let found: Vec<BindingId> = all.filter(is_in_force).collect();
            if !found.is_empty() && !self.leaves_predeclared(user, at, &found) {
                return found;
            }
            has_left_function |= kind == ScopeKind::Function;
            // A module of Rust's does not see the names round it.
            if kind == ScopeKind::Namespace && file.is(Dialect::Rust) {
                break;
            }
        }
        Vec::new()
    }

    /// The members of the classes round the token, and of those that they inherit from.
    fn in_classes(&self, user: usize, at: usize) -> Vec<BindingId> {
        let file = &self.files[user];
        let members = self.members(user, file.word(at));
        let scope = self.scope_at(user, file.tokens[at].span.start).filter(|_| !members.is_empty());
        let around = scope.into_iter().flat_map(|scope| self.program.classes_around(scope));
        let classes: Vec<String> = around.flat_map(|class| self.program.lineage(&class)).collect();
        let is_held = |class: Option<&str>| classes.iter().any(|one| Some(one.as_str()) == class);
        let held = members.into_iter().filter(|(class, _)| is_held(*class)).map(|(_, id)| id);
        held.filter(|&id| self.can_mean(user, at, id)).collect()
    }

    /// What other files declare, in the languages where that needs no import by name.
    pub fn in_packages(&self, user: usize, at: usize) -> Vec<BindingId> {
        let file = &self.files[user];
        let (name, offset) = (file.folded(file.word(at)), file.tokens[at].span.start);
        let own = file.package_of(file.bindings.scope_at(offset));
        let mut packages = match file.dialect {
            Some(Dialect::C | Dialect::Php) => vec![own, ""],
            Some(Dialect::Java) => vec![own],
            _ => return Vec::new(),
        };
        let wildcards = file.wildcards.iter().take(MAX_NAMESAKES);
        packages.extend(wildcards.map(|&at| file.imports[at].path.trim_end_matches(".*")));
        let all = packages.into_iter().flat_map(|package| self.globals(user, package, &name));
        let is_in_force = |&id: &BindingId| {
            self.can_mean(user, at, id)
                && (id.0 != user || has_begun(file, self.binding(id), at, true))
        };
        all.filter(is_in_force).collect()
    }

    /// Whether the token stands where such a thing can. Java's variable `max` hides no method.
    pub fn can_mean(&self, user: usize, at: usize, id: BindingId) -> bool {
        let (file, binding) = (&self.files[user], self.binding(id));
        let is_type = file.leaf(at).is_some_and(|leaf| leaf.kind() == "type_identifier");
        let is_class = matches!(binding.kind, NameKind::Class | NameKind::Module);
        match (file.dialect, binding.kind) {
            (Some(Dialect::Java | Dialect::Rust), _) if is_type => is_class,
            // A record's component is a field and a method.
            (Some(Dialect::Java), NameKind::Variable)
                if binding.declaration.kind() == "formal_parameter" =>
            {
                true
            }
            (Some(Dialect::Java), kind) => (kind == NameKind::Function) == file.is_called(at),
            (Some(Dialect::Rust), kind) => {
                let is_macro = file.word(at + 1) == "!" && file.word(at + 2) != "=";
                let is_path = file.word(at + 1) == ":" && file.word(at + 2) == ":";
                (kind == NameKind::Macro) == is_macro
                    && (is_class || !is_path || file.word(at + 3) == "<")
            }
            (Some(Dialect::C), NameKind::Variable | NameKind::Parameter) => {
                !(is_type && file.word(at + 1) == "<")
            }
            (Some(Dialect::C), NameKind::Prototype) => {
                self.declares(file.word(at), &[NameKind::Function])
                    && self.takes_arguments(user, at)
            }
            (Some(Dialect::C), NameKind::Function) => self.takes_arguments(user, at),
            // `struct stat` hides no function `stat`.
            (Some(Dialect::C), NameKind::Class) if file.path.ends_with(".c") => {
                !file.is_called(at) || is_type
            }
            (Some(Dialect::Php), NameKind::Class) => {
                !file.is_called(at) || file.word(at.wrapping_sub(1)) == "new"
            }
            (Some(Dialect::Php), NameKind::Variable) => {
                !file.is_called(at) || file.word(at).starts_with('$')
            }
            _ => true,
        }
    }

    /// In C++ the program's `sort(v)` and the library's `sort(a, b)` are overloads of one name.
    fn takes_arguments(&self, user: usize, at: usize) -> bool {
        let file = &self.files[user];
        let call = self.program.call_at(file.path, file.tokens[at].span.end);
        call.is_none_or(|call| file.path.ends_with(".c") || self.program.takes_arguments_of(call))
    }

    /// Whether Python comes to its own `sum` although the file has one too. That is so after
    /// `del sum`, and where `sum` is called but is only ever given data.
    fn leaves_predeclared(&self, user: usize, at: usize, found: &[BindingId]) -> bool {
        let file = &self.files[user];
        let bindings = || found.iter().map(|&id| self.binding(id));
        let is_data = |binding: &Binding| {
            file.bindings.scopes[binding.scope].kind == ScopeKind::File
                && !may_hold_function(binding)
        };
        is_predeclared(file.dialect, file.word(at))
            && file.is_called(at)
            && (bindings().all(is_data)
                || bindings().next_back().is_some_and(|last| last.kind == NameKind::Deleted))
    }
}

/// False for a variable that is given a literal, a sum or the result of a call.
pub fn may_hold_function(binding: &Binding) -> bool {
    let is_function =
        |value: Node| is_one_of(LAMBDAS, value) || is_name(value) || member(value).is_some();
    !matches!(binding.kind, NameKind::Variable | NameKind::Assigned)
        || binding.value.is_some_and(is_function)
}

/// Whether the declaration holds yet. A token `is_in_inner_function` may run after all of it.
fn has_begun(file: &IndexedFile, binding: &Binding, at: usize, is_in_inner_function: bool) -> bool {
    let offset = file.tokens[at].span.start;
    let scope = file.bindings.scopes[binding.scope].kind;
    let is_in_value = binding.value.is_some_and(|value| value.byte_range().contains(&offset));
    let follows = binding.name.start_byte() <= offset;
    let is_local = matches!(scope, ScopeKind::Function | ScopeKind::Block);
    match (file.dialect, binding.kind) {
        (Some(Dialect::C), NameKind::Macro) | (_, NameKind::Parameter) => follows && !is_in_value,
        (Some(Dialect::C), NameKind::Class) => !is_in_value,
        (Some(Dialect::C | Dialect::Java), NameKind::Variable) if is_local => follows,
        (Some(Dialect::Rust), NameKind::Variable) if is_local => follows && !is_in_value,
        (Some(Dialect::Python), _) if is_local => !(is_in_value && binding.is_element),
        (Some(Dialect::Python), _) | (_, NameKind::Assigned) => {
            is_in_inner_function
                || (follows && !is_in_value)
                || (scope == ScopeKind::File && !file.is_called(at) && is_in_one_loop(binding, offset))
                // A function that declares it `global` may have run already.
                || file.bindings.scope_at(binding.declaration.start_byte().saturating_sub(1)) != binding.scope
                    && !is_in_value && !file.is_called(at)
        }
        _ => true,
    }
}

fn is_in_one_loop(binding: &Binding, offset: usize) -> bool {
    let around = successors(binding.declaration.parent(), Node::parent).take(MAX_ANCESTORS);
    let mut loops = around.filter(|node| is_one_of("for_statement while_statement", *node));
    loops.any(|node| node.byte_range().contains(&offset))
}
