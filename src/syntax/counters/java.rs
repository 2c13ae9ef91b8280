//! Counters in Java. The syntax shows where the library may be called, and the runtime charges by the
//! class of the object that it meets there.

use super::braces;
use super::writer::Writer;
use crate::syntax::{NodeRef, SourceTree};

/// Methods whose work depends on their receiver and their first argument, each with its number of arguments.
const BY_ARGUMENT: &str = "add2 addAll1 contains1 containsAll1 containsValue1 deleteCharAt1 get1 indexOf1 \
    insert2 lastIndexOf1 putAll1 remove1 removeAll1 retainAll1 set2";
/// Methods that make all that they return.
const BY_RESULT: &str = "clone0 concat1 copyOf1 copyOf2 copyOfRange3 join2 repeat1 replaceAll2 split1 substring1 \
    substring2 toArray0 toArray1 toCharArray0 toLowerCase0 toString0 toString1 toUpperCase0";
const BY_RECEIVER: &str = "reverse0 sort1";
/// Static methods of `Arrays` and `Collections` that go through all of their first argument.
const STATIC: &str = "fill2 frequency2 max1 max2 min1 min2 reverse1 shuffle1 shuffle2 sort1 sort2";
/// Their constructors copy their one argument.
const COPYING: &str = "ArrayDeque ArrayList HashMap HashSet LinkedHashMap LinkedHashSet LinkedList PriorityQueue \
    String StringBuilder TreeMap TreeSet";

pub fn add(writer: &mut Writer<'_>, tree: &SourceTree, class: &str, own_methods: &[String]) {
    braces::add_steps(writer, tree.nodes(), |mark| format!("{class}.countStep({mark});"));
    let variables = tree.variables().map(|variable| variable.name.text()).collect();
    let mut rewriter = Rewriter { writer, class, own_methods, variables };
    let is_run = |node: &NodeRef<'_>| {
        node.ancestors().any(NodeRef::is_block)
            && node.ancestors().all(|it| it.kind() != "switch_label")
    };
    tree.nodes().filter(is_run).for_each(|node| _ = rewriter.visit(node));
    let runtime = include_str!("WhymarkCounter.java").replace("WhymarkCounter", class);
    writer.insertions.insert(tree.text.len(), format!("\n{runtime}"));
}

struct Rewriter<'r, 'w> {
    writer: &'r mut Writer<'w>,
    class: &'r str,
    own_methods: &'r [String],
    variables: Vec<&'r str>,
}

impl Rewriter<'_, '_> {
    fn visit(&mut self, node: NodeRef<'_>) -> Option<()> {
        let operator = node.field("operator").map(NodeRef::text);
        let is_short_body =
            node.field_name() == "body" && node.parent_kind() == "lambda_expression";
        match node.kind() {
            "method_invocation" => {
                if is_short_body && node.field("name")?.text() == "equals" {
                    self.count(node, "made");
                }
                self.invocation(node)?;
            }
            "object_creation_expression" if let [only] = node.arguments()[..] => {
                let name = node.field("type")?.text().split('<').next()?.rsplit('.').next()?;
                is_listed(COPYING, name).then(|| self.count(only, "made"))?;
            }
            "array_creation_expression" => self.count(node, "made"),
            "assignment_expression" if operator == Some("+=") => self.count(node, "made"),
            "binary_expression" | "unary_expression" if is_short_body => self.count(node, "made"),
            "binary_expression"
                if operator == Some("+")
                    && node.parent_kind() != "binary_expression"
                    && !is_constant(node) =>
            {
                self.count(node, "made");
            }
            _ => {}
        }
        Some(())
    }

    fn invocation(&mut self, node: NodeRef<'_>) -> Option<()> {
        let (receiver, name, arguments) =
            (node.field("object")?, node.field("name")?.text(), node.arguments());
        let method = format!("{name}{}", arguments.len());
        let last = receiver.text().rsplit('.').next()?;
        let is_class = ["identifier", "field_access"].contains(&receiver.kind())
            && last.starts_with(char::is_uppercase)
            && !self.variables.contains(&last);
        let is_object = !is_class && receiver.kind() != "super";
        if is_listed(BY_RESULT, &method) && !self.own_methods.iter().any(|own| own == name) {
            self.count(node, "made");
        } else if last == "System" && method == "arraycopy5" {
            self.count(arguments[4], "amount");
        } else if ["Arrays", "Collections"].contains(&last) && is_listed(STATIC, &method) {
            self.count(arguments[0], "made");
        } else if is_object && is_listed(BY_RECEIVER, &method) {
            self.count(receiver, "made");
        } else if is_object && is_listed(BY_ARGUMENT, &method) && has_own_type(arguments[0]) {
            self.count(receiver, "receiver");
            self.count(arguments[0], &method);
        }
        Some(())
    }

    fn count(&mut self, node: NodeRef<'_>, how: &str) {
        if has_own_type(node) {
            self.writer.wrap(node, &format!("{}.countValue", self.class), &format!("\"{how}\", "));
        }
    }
}

fn is_listed(names: &str, name: &str) -> bool {
    names.split_whitespace().any(|listed| listed == name)
}

/// The others take their type from where they stand, so they cannot be passed through a method.
fn has_own_type(node: NodeRef<'_>) -> bool {
    !["lambda_expression", "method_reference", "null_literal"].contains(&node.kind())
}

/// A constant may be assigned to a narrower type, and a method's result may not.
fn is_constant(node: NodeRef<'_>) -> bool {
    node.descendants()
        .all(|part| part.kind() != "identifier" || !part.text().contains(char::is_lowercase))
}
