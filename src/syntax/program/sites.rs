//! The calls that a node makes.

use tree_sitter::Node;

use super::model::{CONSTRUCTOR, CallSite, Program, Receiver, Scope};
use crate::syntax::dialect::Dialect;
use crate::syntax::nodes::{bare, children, field, is_name, member, without_type_arguments};

/// Library functions that are sure to call the function that they are given.
const CALLERS: &str = "map forEach flatMap filter reduce some every any all sorted for_each \
    flat_map map_or and_then fold transform mapToInt mapToLong mapToDouble mapToObj anyMatch \
    allMatch array_map array_filter array_reduce array_walk call_user_func";

pub fn calls_at<'t>(program: &Program<'t>, node: Node<'t>, scope: &Scope) -> Vec<CallSite<'t>> {
    let call = |receiver, name: Node<'t>, arguments| CallSite {
        scope: scope.clone(),
        line: name.start_position().row as u32 + 1,
        name_end: name.end_byte(),
        name: program.name(scope, name),
        receiver,
        arguments,
        is_handed_over: false,
    };
    let of_callee = |callee: Node<'t>, arguments| {
        let callee = without_type_arguments(bare(callee));
        match member(callee) {
            Some((owner, name)) => {
                Some(call(owner.map_or(Receiver::Global, Receiver::Written), name, arguments))
            }
            None if callee.kind() == "method_reference" => {
                let parts = children(callee);
                Some(call(Receiver::Written(*parts.first()?), *parts.get(1)?, None))
            }
            None => (is_name(callee) || callee.kind() == "qualified_name")
                .then(|| call(Receiver::None, callee, arguments)),
        }
    };
    let arguments = field(node, &["arguments"]).map(children);
    let direct = match node.kind() {
        "call" | "call_expression" | "function_call_expression" => {
            let callee = field(node, &["function"]);
            let applied = callee.and_then(member).filter(|(_, name)| {
                program.dialect(scope) == Dialect::JavaScript
                    && ["call", "apply"].contains(&program.text(scope, *name))
            });
            let callee = applied.and_then(|(function, _)| function).or(callee);
            callee.and_then(|callee| of_callee(callee, arguments.clone()))
        }
        "method_invocation"
        | "member_call_expression"
        | "nullsafe_member_call_expression"
        | "scoped_call_expression" => {
            let receiver =
                field(node, &["object", "scope"]).map_or(Receiver::None, Receiver::Written);
            field(node, &["name"]).map(|name| call(receiver, name, arguments.clone()))
        }
        "new_expression" | "object_creation_expression" => {
            let class = field(node, &["type", "constructor"]).or(node.named_child(0));
            let arguments = Some(arguments.unwrap_or_default());
            let new = |class| call(Receiver::Written(class), class, arguments);
            return class
                .map(|class| CallSite { name: CONSTRUCTOR.into(), ..new(class) })
                .into_iter()
                .collect();
        }
        // A function that is kept in a pointer may be called through it.
        "init_declarator" | "assignment_expression" if program.dialect(scope) == Dialect::C => {
            let value =
                field(node, &["value", "right"]).map(|it| field(it, &["argument"]).unwrap_or(it));
            let kept = value.filter(|it| is_name(*it)).and_then(|name| of_callee(name, None));
            return Vec::from_iter(kept.map(|call| CallSite { is_handed_over: true, ..call }));
        }
        // A Rust macro's arguments are not parsed.
        "token_tree" => {
            let tokens: Vec<Node> = node.children(&mut node.walk()).collect();
            let is_call = |&at: &usize| {
                tokens[at].kind() == "identifier"
                    && tokens
                        .get(at + 1)
                        .is_some_and(|next| program.text(scope, *next).starts_with('('))
            };
            let in_macro = |at: usize| {
                let before = |back: usize| at.checked_sub(back).map(|at| tokens[at]);
                let is_member = before(1).is_some_and(|token| [".", "::"].contains(&token.kind()));
                let is_chained = before(3).is_some_and(|token| token.kind() == ".");
                // Of a longer chain, only that it is an expression is known.
                let receiver = before(if is_chained { 1 } else { 2 }).filter(|_| is_member);
                call(receiver.map_or(Receiver::None, Receiver::Written), tokens[at], None)
            };
            return (0..tokens.len()).filter(is_call).map(in_macro).collect();
        }
        _ => None,
    };
    let Some(direct) = direct else { return Vec::new() };
    let is_handed_over = !CALLERS.split(' ').any(|name| name == direct.name);
    let is_function = |argument: &Node| {
        program.dialect(scope) != Dialect::Java || argument.kind() == "method_reference"
    };
    let handed = arguments.into_iter().flatten().filter(is_function);
    let handed = handed.filter_map(|argument| of_callee(argument, None));
    handed.map(|call| CallSite { is_handed_over, ..call }).chain([direct]).collect()
}
