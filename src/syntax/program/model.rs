//! A program's functions, classes, variables and calls.

use std::collections::{BTreeMap, HashMap};

use crate::syntax::dialect::Dialect;
use tree_sitter::Node;

/// The name that every constructor is given.
pub const CONSTRUCTOR: &str = "new ";

pub struct File<'t> {
    pub path: &'t str,
    pub text: &'t str,
    pub dialect: Dialect,
    pub imports: Vec<String>,
    /// The scope that holds from each of these bytes on.
    pub scopes: BTreeMap<usize, Scope>,
    /// The index of each call, by the byte where its name ends.
    pub calls: HashMap<usize, usize>,
}

/// Where a piece of code stands.
#[derive(Clone, Default)]
pub struct Scope {
    pub file: usize,
    /// The innermost namespace or module.
    pub module: Option<String>,
    pub class: Option<String>,
    pub function: Option<usize>,
}

pub struct Function {
    pub name: String,
    /// Its class, if it is a method.
    pub owner: Option<String>,
    /// What is around it.
    pub outer: Scope,
    pub parameters: Vec<Option<String>>,
    /// The fewest arguments that it takes, and whether it takes any number.
    pub required: usize,
    pub is_variadic: bool,
    pub returns: Option<String>,
    /// It has a condition or a loop, as a recursion needs in order to end.
    pub has_branch: bool,
}

#[derive(Default)]
pub struct Class {
    pub bases: Vec<String>,
    pub outer: Option<String>,
}

/// Whose variable it is.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Holder {
    Function(usize),
    Class(String),
    File(usize),
    /// A field that is set on an object whose class is not plain to see.
    AnyObject,
}

/// A declaration of a variable, or an assignment to it.
pub struct Variable<'t> {
    pub declared: Option<String>,
    pub value: Option<Node<'t>>,
    /// The variable takes each element of `value` in turn.
    pub is_element: bool,
    pub scope: Scope,
}

pub struct CallSite<'t> {
    pub scope: Scope,
    pub line: u32,
    /// The byte where its name ends.
    pub name_end: usize,
    pub name: String,
    pub receiver: Receiver<'t>,
    /// `None` where they are not known.
    pub arguments: Option<Vec<Node<'t>>>,
    /// The function is only handed to another, which may or may not call it.
    pub is_handed_over: bool,
}

#[derive(Clone)]
pub enum Receiver<'t> {
    None,
    /// `::f`
    Global,
    /// An object, a class or a module.
    Written(Node<'t>),
}

#[derive(Default)]
pub struct Program<'t> {
    pub files: Vec<File<'t>>,
    pub by_path: HashMap<&'t str, usize>,
    pub functions: Vec<Function>,
    pub by_name: HashMap<String, Vec<usize>>,
    pub classes: HashMap<String, Class>,
    pub variables: HashMap<(Holder, String), Vec<Variable<'t>>>,
    /// C++ gives default arguments in a prototype: the fewest needed, by name and most arguments.
    pub prototypes: HashMap<(String, usize), usize>,
    pub calls: Vec<CallSite<'t>>,
}

/// Bounds every walk up a hierarchy, which broken code can make endless.
const MAX_ANCESTORS: usize = 32;
/// Bounds the work for each call.
const MAX_NAMESAKES: usize = 256;

impl<'t> Program<'t> {
    pub fn text(&self, scope: &Scope, node: Node) -> &'t str {
        self.files[scope.file].text.get(node.byte_range()).unwrap_or_default()
    }

    pub fn dialect(&self, scope: &Scope) -> Dialect {
        self.files[scope.file].dialect
    }

    pub fn scope_at(&self, path: &str, offset: usize) -> Option<&Scope> {
        let scopes = &self.files[*self.by_path.get(path)?].scopes;
        scopes.range(..=offset).next_back().map(|(_, scope)| scope)
    }

    pub fn call_at(&self, path: &str, name_end: usize) -> Option<&CallSite<'t>> {
        Some(&self.calls[*self.files[*self.by_path.get(path)?].calls.get(&name_end)?])
    }

    /// The name of a function or a class, as the language compares it.
    pub fn name(&self, scope: &Scope, node: Node) -> String {
        let text = self.text(scope, node);
        match self.dialect(scope) {
            Dialect::Php => text.rsplit('\\').next().unwrap_or(text).to_lowercase(),
            _ => text.to_owned(),
        }
    }

    /// The functions of this name in the scope's language.
    pub fn named(&self, scope: &Scope, name: &str) -> impl Iterator<Item = (usize, &Function)> {
        let dialect = self.dialect(scope);
        let indexes = self.by_name.get(name).into_iter().flatten().take(MAX_NAMESAKES);
        let functions = indexes.map(|&index| (index, &self.functions[index]));
        functions.filter(move |(_, function)| self.dialect(&function.outer) == dialect)
    }

    /// The scope's function, then each one around that.
    pub fn enclosing(&self, scope: &Scope) -> impl Iterator<Item = usize> {
        let outer = |&index: &usize| self.functions[index].outer.function;
        std::iter::successors(scope.function, outer).take(MAX_ANCESTORS)
    }

    /// The class, then those that it inherits from, the nearest first.
    pub fn lineage(&self, class: &str) -> Vec<String> {
        let (mut found, mut next) = (vec![class.to_owned()], 0);
        while next < found.len().min(MAX_ANCESTORS) {
            found.extend(self.classes.get(&found[next]).into_iter().flat_map(|c| c.bases.clone()));
            next += 1;
        }
        found
    }

    /// The scope's class, then each one around that.
    pub fn classes_around(&self, scope: &Scope) -> impl Iterator<Item = String> {
        let outer = |class: &String| self.classes.get(class)?.outer.clone();
        std::iter::successors(scope.class.clone(), outer).take(MAX_ANCESTORS)
    }

    /// The methods of this name in the nearest of the classes that has any.
    pub fn methods(&self, scope: &Scope, classes: &[String], name: &str) -> Vec<usize> {
        let of_class = |class: &String| -> Vec<usize> {
            let own = self.named(scope, name).filter(|(_, f)| f.owner.as_ref() == Some(class));
            own.map(|(index, _)| index).collect()
        };
        classes.iter().map(of_class).find(|found| !found.is_empty()).unwrap_or_default()
    }

    pub fn field(&self, class: &str, name: &str) -> Option<&[Variable<'t>]> {
        let of_class = |class| self.variables.get(&(Holder::Class(class), name.to_owned()));
        self.lineage(class).into_iter().find_map(of_class).map(Vec::as_slice)
    }

    /// What a bare name means in a scope, if it is a variable.
    pub fn variable(&self, scope: &Scope, name: &str) -> Option<&[Variable<'t>]> {
        let of = |holder| self.variables.get(&(holder, name.to_owned())).map(Vec::as_slice);
        let has_bare_fields = self.dialect(scope).has_overloads();
        let mut classes = self.classes_around(scope).filter(|_| has_bare_fields);
        (self.enclosing(scope).find_map(|index| of(Holder::Function(index))))
            .or_else(|| classes.find_map(|class| self.field(&class, name)))
            .or_else(|| of(Holder::File(scope.file)))
    }
}
