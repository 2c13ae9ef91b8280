//! The type of an expression, as far as declarations and assignments show it.
//!
//! A type is its text. `None` is one that is not known.

use tree_sitter::Node;

use super::model::{Holder, Program, Receiver, Scope, Variable};
use super::sites::calls_at;
use crate::syntax::dialect::Dialect;
use crate::syntax::nodes::{bare, children, field, is_name, member};
use crate::syntax::tables;

/// Some type that the program does not define.
pub const FOREIGN: &str = "a library's";
/// A list or a table whose elements may be anything.
const COLLECTION: &str = "a collection";
/// From the narrowest.
pub const NUMBERS: [&str; 7] = ["byte", "char", "short", "int", "long", "float", "double"];
/// Their methods are those of what they hold.
const POINTERS: &str = "Box Rc Arc RefCell Option Optional unique_ptr shared_ptr";
const UNWRAPPERS: &str =
    "unwrap expect as_ref as_mut as_deref as_deref_mut borrow borrow_mut clone";
const GETTERS: &str = "get at front back top peek pop poll remove getFirst getLast getValue";
const MAX_DEPTH: usize = 6;
const MAX_BINDINGS: usize = 4;

pub fn is_this(name: &str) -> bool {
    ["this", "self", "$this", "cls", "Self", "static"].contains(&name)
}

/// The name of a type without its qualifiers and arguments.
pub fn head(written: &str) -> &str {
    let name = written.split(['<', '[', '|']).next().unwrap_or(written);
    let is_gap = |c: char| !c.is_alphanumeric() && c != '_' && c != '$';
    name.rsplit(is_gap).find(|word| !word.is_empty()).unwrap_or(name)
}

fn last_argument(written: &str) -> Option<&str> {
    let arguments = written.split_once(['<', '['])?.1.strip_suffix(['>', ']'])?;
    let last = arguments.split_once(',').filter(|(first, _)| !first.contains(['<', '[']));
    Some(last.map_or(arguments, |(_, last)| last).trim()).filter(|last| !last.is_empty())
}

/// The class whose methods a value of this type has.
pub fn class_of(mut written: &str) -> &str {
    while POINTERS.split(' ').any(|pointer| pointer == head(written))
        && let Some(inner) = last_argument(written)
    {
        written = inner;
    }
    if written.starts_with("a ") || written.contains(':') && !written.contains("::") {
        return written;
    }
    head(written)
}

fn element_of(written: &str) -> Option<String> {
    written.strip_suffix("[]").or_else(|| last_argument(written)).map(String::from)
}

impl<'t> Program<'t> {
    pub fn type_of(&self, node: Node<'t>, scope: &Scope) -> Option<String> {
        self.infer(node, scope, MAX_DEPTH)
    }

    fn infer(&self, node: Node<'t>, scope: &Scope, depth: usize) -> Option<String> {
        let (node, depth) = (bare(node), depth.checked_sub(1)?);
        let (kind, text) = (node.kind(), self.text(scope, node));
        let of = |names: &[&str]| self.infer(field(node, names)?, scope, depth);
        if is_name(node) {
            return self.of_name(node, scope, depth);
        }
        if let Some((object, name)) = member(node) {
            return self.of_field(object?, self.text(scope, name), scope, depth);
        }
        Some(match kind {
            "cast_expression" => self.name(scope, field(node, &["type"])?),
            "array_creation_expression" if field(node, &["type"]).is_some() => {
                self.name(scope, field(node, &["type"])?) + "[]"
            }
            "new_expression" | "object_creation_expression" | "struct_expression" => {
                let class = field(node, &["type", "constructor", "name"]).or(node.named_child(0))?;
                let class = self.name(scope, class);
                let class = if is_this(&class) { scope.class.clone()? } else { class };
                if self.dialect(scope) == Dialect::C { class + "[]" } else { class }
            }
            "array_access" | "subscript" | "subscript_expression" | "index_expression" => {
                let whole = self.infer(node.named_child(0)?, scope, depth)?;
                if head(&whole) == "string" { "char".into() } else { element_of(&whole)? }
            }
            "pointer_expression" if text.starts_with('&') => of(&["argument"])? + "[]",
            "pointer_expression" => element_of(&of(&["argument"])?)?,
            "unary_expression" | "update_expression" if !text.starts_with('!') => {
                self.infer(children(node).pop()?, scope, depth)?
            }
            "true" | "false" | "unary_expression" => "boolean".into(),
            "binary_expression" => {
                let operator = self.text(scope, field(node, &["operator"])?);
                if ["==", "!=", "<", ">", "<=", ">=", "&&", "||"].contains(&operator) {
                    return self.dialect(scope).has_overloads().then(|| "boolean".into());
                }
                arithmetic(of(&["left"]), of(&["right"]))?
            }
            "character_literal" | "char_literal" => "char".into(),
            _ if kind.contains("string") => "String".into(),
            _ if kind.contains("integer") || kind.contains("float") || kind.contains("number") => {
                number_type(text).into()
            }
            "list" | "dictionary" | "set" | "tuple" | "array" | "array_creation_expression" => {
                COLLECTION.into()
            }
            _ if kind.ends_with("comprehension") => COLLECTION.into(),
            _ => self.of_call(node, scope, depth)?,
        })
    }

    fn of_name(&self, node: Node, scope: &Scope, depth: usize) -> Option<String> {
        let (text, name) = (self.text(scope, node), self.name(scope, node));
        if is_this(text) && scope.class.is_some() {
            let is_pointer = self.dialect(scope) == Dialect::C;
            return scope.class.clone().map(|class| if is_pointer { class + "[]" } else { class });
        }
        match self.variable(scope, text) {
            Some(bindings) => self.of_bindings(bindings, depth),
            None if self.classes.contains_key(&name) => Some(name),
            None => text.starts_with(char::is_uppercase).then(|| FOREIGN.into()),
        }
    }

    fn of_field(
        &self,
        object: Node<'t>,
        name: &str,
        scope: &Scope,
        depth: usize,
    ) -> Option<String> {
        let owner = self.infer(object, scope, depth);
        if owner.as_deref() == Some(FOREIGN) {
            return owner;
        }
        let is_length = name == "length" && owner.as_ref().is_some_and(|t| t.ends_with("[]"));
        let class = owner.as_deref().map(class_of).or(scope.class.as_deref());
        let own = class.and_then(|class| self.of_bindings(self.field(class, name)?, depth));
        let set_elsewhere =
            || self.of_bindings(self.variables.get(&(Holder::AnyObject, name.to_owned()))?, depth);
        is_length.then(|| "int".into()).or(own).or_else(set_elsewhere)
    }

    /// A declared type, or else that of the first value that has one.
    fn of_bindings(&self, bindings: &[Variable<'t>], depth: usize) -> Option<String> {
        let of_value = |binding: &Variable<'t>| {
            let value =
                binding.value.filter(|&value| self.text(&binding.scope, value) != "None")?;
            let found = self.infer(value, &binding.scope, depth)?;
            if binding.is_element { element_of(&found) } else { Some(found) }
        };
        let first = || bindings.iter().take(MAX_BINDINGS);
        let declared = first().find_map(|binding| match binding.declared.as_deref()? {
            "Self" | "self" | "?self" => binding.scope.class.clone(),
            written => Some(written.to_owned()),
        });
        declared.or_else(|| first().find_map(of_value))
    }

    fn of_call(&self, node: Node<'t>, scope: &Scope, depth: usize) -> Option<String> {
        let call = calls_at(self, node, scope).pop().filter(|_| node.kind() != "token_tree")?;
        let is_one_of = |names: &str| names.split(' ').any(|name| name == call.name);
        let returned = |index: usize| {
            let function = &self.functions[index];
            let written = function.returns.clone()?;
            if is_this(&written) { function.owner.clone() } else { Some(written) }
        };
        let Receiver::Written(object) = call.receiver else {
            return match self.named(scope, &call.name).next() {
                Some((index, _)) => returned(index),
                None if self.classes.contains_key(&call.name) => Some(call.name.clone()),
                None if is_one_of("type super next max min getattr Some") => None,
                None if self.variable(scope, &call.name).is_some() => None,
                None if tables::of(Some(self.dialect(scope))).predeclares(&call.name) => {
                    Some(COLLECTION.into())
                }
                None => Some(FOREIGN.into()),
            };
        };
        let owner = self.infer(object, scope, depth)?;
        match self.methods(scope, &self.lineage(class_of(&owner)), &call.name).first() {
            Some(&index) => returned(index),
            None if is_one_of(UNWRAPPERS) => Some(owner),
            None if is_one_of(GETTERS) => element_of(&owner),
            None if is_one_of("size length indexOf") => Some("int".into()),
            None if is_one_of("substring substr toString trim") => Some("String".into()),
            None if is_one_of("charAt") => Some("char".into()),
            None if is_one_of("getBytes") => Some("byte[]".into()),
            None if is_one_of("toArray") => Some("T[]".into()),
            None if is_one_of("toCharArray") => Some("char[]".into()),
            None if is_one_of("values iter iter_mut children") => Some(owner),
            None => Some(FOREIGN.into()),
        }
    }
}

fn number_type(literal: &str) -> &'static str {
    let is_decimal = !literal.starts_with("0x");
    match literal.to_lowercase() {
        text if text.ends_with('f') && is_decimal => "float",
        text if text.contains(['.', 'e']) && is_decimal => "double",
        text if text.ends_with('l') => "long",
        _ => "int",
    }
}

fn arithmetic(left: Option<String>, right: Option<String>) -> Option<String> {
    let sides = [left?, right?];
    let rank = |side: &String| NUMBERS.iter().position(|name| name == side);
    match sides.each_ref().map(rank) {
        [Some(left), Some(right)] => Some(NUMBERS[left.max(right).max(3)].into()),
        [Some(_), None] => Some(sides[1].clone()),
        _ => Some(sides[0].clone()),
    }
}
