//! Finding the function that a call means.

use itertools::Itertools;
use tree_sitter::Node;

use super::model::{CONSTRUCTOR, CallSite, Function, Holder, Program, Receiver, Scope};
use super::types::{class_of, head, is_this};
use crate::syntax::dialect::Dialect;
use crate::syntax::nodes::{bare, field, is_name, member};

/// The functions that a call may mean.
#[derive(Default)]
pub struct Callees {
    pub functions: Vec<usize>,
    /// It is a method of an object whose class is not known.
    pub is_guess: bool,
}

impl From<Vec<usize>> for Callees {
    fn from(functions: Vec<usize>) -> Callees {
        Callees { functions, is_guess: false }
    }
}

impl<'t> Program<'t> {
    pub fn resolve(&self, call: &CallSite<'t>) -> Callees {
        let CallSite { scope, name, .. } = call;
        if call.is_handed_over && !self.by_name.contains_key(name) {
            return Callees::default();
        }
        let found = match call.receiver {
            Receiver::None => self.of_bare_name(call).into(),
            Receiver::Global => self.free(scope, name, |f| f.outer.module.is_none()).into(),
            Receiver::Written(_) if !self.by_name.contains_key(name) => Callees::default(),
            Receiver::Written(receiver) => self.of_member(call, bare(receiver)),
        };
        Callees { functions: self.best_overloads(call, found.functions), ..found }
    }

    fn free(&self, scope: &Scope, name: &str, is_wanted: impl Fn(&Function) -> bool) -> Vec<usize> {
        // `A::f` is taken for a method until `A` turns out to be no class.
        let is_free = |f: &Function| {
            f.outer.function.is_none()
                && f.owner.as_ref().is_none_or(|owner| {
                    f.outer.module.as_ref() == Some(owner) && !self.classes.contains_key(owner)
                })
        };
        let found = self.named(scope, name).filter(|(_, f)| is_free(f) && is_wanted(f));
        found.map(|(index, _)| index).collect()
    }

    fn of_bare_name(&self, call: &CallSite<'t>) -> Vec<usize> {
        let (CallSite { scope, name, .. }, dialect) = (call, self.dialect(&call.scope));
        for index in self.enclosing(scope) {
            let is_local = |f: &Function| f.outer.function == Some(index) && f.owner.is_none();
            let local = self.named(scope, name).filter(|(_, f)| is_local(f)).map(|(at, _)| at);
            if let local @ [_, ..] = &local.collect::<Vec<_>>()[..] {
                return local.to_vec();
            }
            let is_variable = self.variables.contains_key(&(Holder::Function(index), name.clone()));
            if is_variable && dialect != Dialect::Java {
                // A lambda of C++ calls itself as `self(self, ...)`.
                let first = call.arguments.iter().flatten().next();
                let is_own = first.is_some_and(|first| self.text(scope, *first) == name);
                return if is_own { vec![index] } else { Vec::new() };
            }
        }
        for class in self.classes_around(scope).filter(|_| dialect.has_overloads()) {
            // In Java an overload may be inherited.
            let lineage = self.lineage(&class);
            let own = lineage.chunks(1).flat_map(|class| self.methods(scope, class, name));
            let overridden = |&index: &usize| {
                let function = &self.functions[index];
                (function.parameters.clone(), function.required)
            };
            let own: Vec<usize> = own.unique_by(overridden).collect();
            if !own.is_empty() {
                return own;
            }
        }
        if dialect == Dialect::Python && self.classes.contains_key(name) {
            return self.methods(scope, &self.lineage(name), CONSTRUCTOR);
        }
        let is_beside = |f: &Function| f.outer.file == scope.file && f.outer.module == scope.module;
        let is_reachable = |f: &Function| match dialect {
            Dialect::C | Dialect::Php => true,
            // Otherwise it would have to be imported.
            _ => f.outer.file == scope.file || self.is_imported(scope, f),
        };
        let beside = self.free(scope, name, is_beside);
        if beside.is_empty() || self.best_overloads(call, beside.clone()).is_empty() {
            return self.free(scope, name, is_reachable);
        }
        beside
    }

    fn stem(&self, function: &Function) -> &str {
        let path = self.files[function.outer.file].path;
        path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or(path)
    }

    fn is_imported(&self, scope: &Scope, function: &Function) -> bool {
        let imports = &self.files[scope.file].imports;
        imports
            .iter()
            .any(|path| path.split(['.', '/', ':']).any(|part| part == self.stem(function)))
    }

    fn of_member(&self, call: &CallSite<'t>, receiver: Node<'t>) -> Callees {
        let (CallSite { scope, name, .. }, dialect) = (call, self.dialect(&call.scope));
        let written = self.name(scope, receiver);
        let own = scope.class.as_deref().map(|class| self.lineage(class)).unwrap_or_default();
        let is_path = is_name(receiver)
            && self.variable(scope, self.text(scope, receiver)).is_none()
            || name == CONSTRUCTOR
            || receiver.kind().contains("type")
            || receiver.kind() == "scoped_identifier";
        if dialect == Dialect::Rust && ["crate", "super"].contains(&written.as_str())
            || scope.class.is_none()
                && ["self", "exports", "module.exports"].contains(&written.as_str())
        {
            return self.free(scope, name, |_| true).into();
        }
        if is_this(&written) && !own.is_empty() {
            return self.methods(scope, &own, name).into();
        }
        if ["super", "parent"].contains(&written.as_str()) && is_path
            || written.starts_with("super(")
        {
            return self.methods(scope, own.get(1..).unwrap_or_default(), name).into();
        }
        if is_path {
            let path = head(&written);
            let methods = self.methods(scope, &self.lineage(path), name);
            let is_in_module = |f: &Function| match &f.outer.module {
                Some(module) => module == path,
                None => self.stem(f) == path && f.outer.file != scope.file,
            };
            let found =
                if methods.is_empty() { self.free(scope, name, is_in_module) } else { methods };
            let is_module =
                self.files[scope.file].imports.iter().any(|import| head(import) == path);
            // A pattern or a lambda may have bound it.
            let may_be_variable = matches!(receiver.kind(), "identifier" | "variable_name");
            if !found.is_empty() || is_module || name == CONSTRUCTOR || !may_be_variable {
                return found.into();
            }
        }
        if let Some(found) = self.of_required_module(call, receiver) {
            return found.into();
        }
        let known = self.type_of(receiver, scope);
        let known = known.filter(|written| !(dialect == Dialect::Java && written.ends_with("[]")));
        let of_own_class =
            || Callees { functions: self.methods(scope, &own, name), is_guess: true };
        match known.as_deref().map(class_of) {
            // A value that is declared as a base class may be of this one.
            Some(class) if own.iter().skip(1).any(|base| base == class) => of_own_class(),
            Some(class) => self.methods(scope, &self.lineage(class), name).into(),
            None => of_own_class(),
        }
    }

    /// For `const util = require("./helpers")` and then `util.f()`.
    fn of_required_module(&self, call: &CallSite<'t>, receiver: Node<'t>) -> Option<Vec<usize>> {
        let name = self.text(&call.scope, Some(receiver).filter(|node| member(*node).is_none())?);
        let value = self.variable(&call.scope, name)?.first()?.value?;
        let is_required = self.text(&call.scope, field(value, &["function"])?) == "require";
        let path = is_required.then(|| self.text(&call.scope, value))?;
        Some(self.free(&call.scope, &call.name, |f| {
            path.split(['/', '.', '\'', '"']).any(|part| part == self.stem(f))
        }))
    }
}
