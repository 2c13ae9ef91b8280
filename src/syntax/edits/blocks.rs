//! Edits to the shape of the code: what is inside what, and which branches exclude each other.

use itertools::Itertools;

use super::edit::Change;
use super::editor::{Editor, Gap, dedented, is_bare_body, is_jump, lines_of_code};
use super::kind::EditKind::{Branch, Nesting, Order};
use crate::syntax::dialect::Dialect;
use crate::syntax::source_tree::NodeRef;

/// A longer statement is not moved, since that would be no small edit.
const MAX_MOVED_LINES: usize = 3;

pub fn add(editor: &mut Editor<'_>) {
    let tree = editor.tree;
    for node in tree.nodes() {
        if node.is_statement() && node.parent().is_some_and(NodeRef::is_block) {
            moves(editor, node);
        }
        if node.is_statement() || node.kind().ends_with("_clause") {
            branches(editor, node);
        }
        if node.kind() == "if_statement" && node.parent().is_some_and(NodeRef::is_block) {
            separate_tests(editor, node);
        }
        if node.kind() == "if_statement" {
            return_after_loop(editor, node);
        }
        if node.is_loop() && editor.dialect == Dialect::Python {
            indent_several(editor, node);
        }
    }
}

/// The loop or the `if` whose body this is directly in.
fn owner(statement: NodeRef<'_>) -> Option<NodeRef<'_>> {
    let outer = statement.ancestors().skip(1).take_while(|node| !node.is_function());
    outer.filter(|node| node.is_statement()).find(|s| s.parent().is_some_and(NodeRef::is_block))
}

fn moves<'t>(editor: &mut Editor<'t>, statement: NodeRef<'t>) {
    if statement.is_declaration() || lines_of_code(statement) > MAX_MOVED_LINES {
        return;
    }
    let siblings = statement.parent().map(NodeRef::statements).unwrap_or_default();
    let at = siblings.iter().position(|sibling| *sibling == statement).unwrap_or_default();
    let (previous, next) = (siblings[..at].last().copied(), siblings.get(at + 1).copied());
    let mut places: Vec<(Gap<'t>, _, f32)> = Vec::new();
    let outer = std::iter::successors(owner(statement), |inner| owner(*inner)).take(2);
    for (outer, share) in outer.zip([1.0, 0.4]) {
        let after = if next.is_none() { 0.7 } else { 0.1 };
        places.push((Gap::after(outer), Nesting, after * share));
        places.push((
            Gap::before(outer),
            Nesting,
            if previous.is_none() { 0.4 } else { 0.08 } * share,
        ));
    }
    let bodies = |compound: Option<NodeRef<'t>>| {
        let blocks = compound.into_iter().flat_map(NodeRef::descendants).filter(|n| n.is_block());
        blocks.map(NodeRef::statements).collect_vec()
    };
    for body in bodies(previous) {
        places.extend(body.last().map(|last| (Gap::after(*last), Nesting, 0.3)));
    }
    // A value that should be set anew in each round of a loop.
    for body in siblings[at + 1..]
        .iter()
        .filter(|s| s.is_loop())
        .take(1)
        .flat_map(|s| bodies(Some(*s)))
        .take(2)
    {
        places.extend(body.first().map(|first| (Gap::before(*first), Nesting, 0.3)));
        places.extend(body.last().map(|last| (Gap::after(*last), Nesting, 0.1)));
    }
    for (other, sibling) in siblings.iter().enumerate().filter(|(other, _)| other.abs_diff(at) <= 4)
    {
        let gap = if other < at { Gap::before(*sibling) } else { Gap::after(*sibling) };
        places.extend((other != at).then(|| (gap, Order, 0.25 / other.abs_diff(at) as f32)));
    }
    let breaks_out = is_jump(statement) && statement.kind() != "return_statement";
    // A jump before other statements would only skip them, and one that ends a loop's body would
    // only keep the loop from repeating.
    let is_needless =
        |gap: &Gap<'_>| gap.is_before || owner(gap.neighbour).is_some_and(NodeRef::is_loop);
    places.retain(|(gap, ..)| !(is_jump(statement) && is_needless(gap)));
    for (gap, kind, weight) in places {
        let is_in_loop = gap.neighbour.ancestors().skip(1).any(NodeRef::is_loop);
        if let Some(insertion) =
            editor.insertion(gap, &dedented(statement)).filter(|_| is_in_loop || !breaks_out)
        {
            editor.add([editor.removal(statement), insertion], kind, weight);
        }
    }
    // Indented as if it were in the body, which has no braces.
    let body =
        previous.and_then(|previous| previous.named_children().last()).filter(|b| is_bare_body(*b));
    if let Some(body) = body.filter(|_| editor.dialect != Dialect::Python) {
        let weight = if statement.indent() == body.indent() { 1.2 } else { 0.15 };
        let insertion =
            editor.insertion(Gap { neighbour: body, is_before: false }, &dedented(statement));
        editor.add([editor.removal(statement)].into_iter().chain(insertion), Nesting, weight);
    }
}

/// An `else` gives up at the first item that does not fit, where that is known only after the last.
fn return_after_loop<'t>(editor: &mut Editor<'t>, test: NodeRef<'t>) {
    let Some(otherwise) = test.children().last().filter(|it| it.field_name() == "alternative")
    else {
        return;
    };
    let only = otherwise.descendants().filter(|it| it.is_statement()).exactly_one().ok();
    let Some(giving_up) =
        only.filter(|it| it.kind() == "return_statement" && otherwise.condition().is_none())
    else {
        return;
    };
    let Some(kept) =
        test.children().take_while(|it| *it != otherwise && it.kind() != "else").last()
    else {
        return;
    };
    let loops = test.ancestors().take_while(|it| !it.is_function()).filter(|it| it.is_loop());
    for (outer, weight) in loops.zip([0.9, 0.6]) {
        let insertion = editor.insertion(Gap::after(outer), giving_up.text());
        let removal = Change::new(kept.end()..test.end(), "");
        editor.add(insertion.into_iter().flat_map(|it| [removal.clone(), it]), Nesting, weight);
    }
}

/// The last statements of a loop's body belong after it, or those after it belong in it.
fn indent_several<'t>(editor: &mut Editor<'t>, node: NodeRef<'t>) {
    let inside = node.field("body").map(NodeRef::statements).unwrap_or_default();
    let siblings = node.parent().map(NodeRef::statements).unwrap_or_default();
    let after =
        siblings.into_iter().filter(|it| it.start() >= node.end() && !is_jump(*it)).collect_vec();
    let Some(first) = inside.first().filter(|it| it.line() > node.line()) else { return };
    let indented = |statements: &[NodeRef<'t>], indent: &str| {
        let change = |it: &NodeRef<'t>| {
            let text = format!("{indent}{}", dedented(*it).replace('\n', &format!("\n{indent}")));
            Change::new(it.start() - it.indent().len()..it.end(), text)
        };
        let stands_first =
            |it: &NodeRef<'t>| editor.tree.line_start(it.start()) + it.indent().len() == it.start();
        statements.iter().map(|it| stands_first(it).then(|| change(it))).collect::<Option<Vec<_>>>()
    };
    let counts = 2..=MAX_MOVED_LINES;
    let moved_in = counts.clone().filter_map(|count| indented(after.get(..count)?, first.indent()));
    let starts = counts.filter_map(|count| inside.len().checked_sub(count).filter(|at| *at > 0));
    let moved_out = starts.filter_map(|start| indented(&inside[start..], node.indent()));
    for changes in moved_in.chain(moved_out).collect_vec() {
        editor.add(changes, Nesting, 0.3);
    }
}

/// Each test of a chain is meant to be made, whatever the ones before it gave.
fn separate_tests<'t>(editor: &mut Editor<'t>, chain: NodeRef<'t>) {
    let is_own = |word: &NodeRef<'t>| {
        word.ancestors().take_while(|it| *it != chain).all(|it| !it.is_block())
    };
    let words =
        chain.descendants().filter(|it| ["else", "elif"].contains(&it.kind())).filter(is_own);
    let separate = |word: NodeRef<'t>| {
        let rest = &editor.tree.text[word.end()..];
        let next = word.end() + rest.len() - rest.trim_start().len();
        match word.kind() {
            "elif" => Some(Change::new(word.range(), "if")),
            _ => rest.trim_start().starts_with("if").then(|| Change::new(word.start()..next, "")),
        }
    };
    let changes = words.map(separate).collect::<Option<Vec<_>>>();
    editor.add(changes.unwrap_or_default(), Branch, 0.45);
}

fn branches<'t>(editor: &mut Editor<'t>, node: NodeRef<'t>) {
    let is_python = editor.dialect == Dialect::Python;
    let Some(keyword) = node.children().next() else { return };
    let body = node.field("consequence").or(node.field("body"));
    // `if (x);`
    if let Some(empty) = body.filter(|body| body.text() == ";" && node.kind() != "do_statement") {
        editor.add([Change::new(empty.range(), "")], Nesting, 1.5);
    }
    let previous = Gap::before(node).previous().filter(|p| p.kind() == "if_statement");
    let is_open = |chain: NodeRef<'t>| {
        let last = |n: &NodeRef<'t>| {
            n.children()
                .last()
                .filter(|l| l.field_name() == "alternative" || n.kind() == "else_clause")
        };
        std::iter::successors(Some(chain), last)
            .last()
            .is_some_and(|end| end.field("condition").is_some())
    };
    let follows_open_if =
        previous.is_some_and(is_open) && node.parent().is_some_and(NodeRef::is_block);
    let else_if = if is_python { "elif" } else { "else if" };
    match (keyword.kind(), node.field("condition")) {
        ("if" | "elif", Some(condition)) => {
            let is_last = node.field("alternative").is_none();
            let header = keyword.start()..condition.end();
            let before = editor.tree.text[..node.start()].trim_end();
            if follows_open_if {
                editor.replace(keyword, else_if, Branch, 0.5);
                editor.add(is_last.then(|| Change::new(header.clone(), "else")), Branch, 0.3);
                let chain = node.parent().map(NodeRef::statements).unwrap_or_default();
                let chain = chain
                    .into_iter()
                    .skip_while(|s| *s != node)
                    .take_while(|s| s.kind() == "if_statement");
                editor.add(
                    chain.map(|s| Change::new(s.start()..s.start() + 2, else_if)),
                    Branch,
                    0.45,
                );
            }
            if keyword.kind() == "elif" {
                editor.replace(keyword, "if", Branch, 0.3);
                editor.add([Change::new(header, "else")], Branch, 0.4);
            } else if is_bare_body(node) && before.ends_with("else") {
                editor.add([Change::new(before.len() - 4..node.start(), "")], Branch, 0.3);
                editor.add(is_last.then(|| Change::new(header, "")), Branch, 0.4);
            } else if is_last {
                editor.replace(keyword, "while", Branch, 0.3);
            }
        }
        ("while", Some(condition)) => {
            editor.replace(keyword, "if", Branch, 0.1);
            if let Some(body) = body.filter(|body| body.is_block() && !is_python) {
                let text = format!("do {} while {};", body.text(), condition.text());
                editor.replace(node, text, Branch, 0.5);
            }
        }
        ("else", _) if is_python => {
            // It belongs to the loop, or what it does comes after the loop.
            let whole = owner(node)
                .and_then(owner)
                .filter(|outer| outer.is_loop() && outer.end() == node.end());
            if let Some((outer, body)) = whole.zip(body) {
                let start = editor.tree.line_start(node.start());
                let text = format!(
                    "{}{}",
                    outer.indent(),
                    dedented(body).replace('\n', &format!("\n{}", outer.indent()))
                );
                editor.add([Change::new(start..node.end(), text)], Nesting, 0.9);
            }
        }
        ("break", _) => editor.replace(
            keyword,
            "continue",
            Branch,
            if node.ancestors().any(NodeRef::is_loop) { 0.3 } else { return },
        ),
        ("continue", _) => editor.replace(keyword, "break", Branch, 0.3),
        _ => {}
    }
    if let Some(alternative) =
        node.children().last().filter(|last| last.field_name() == "alternative")
    {
        let before = node
            .children()
            .take_while(|child| *child != alternative && child.kind() != "else")
            .last();
        let is_short = alternative.text().lines().count() <= MAX_MOVED_LINES;
        editor.add(
            before.filter(|_| is_short).map(|b| Change::new(b.end()..node.end(), "")),
            Branch,
            0.2,
        );
    }
}
