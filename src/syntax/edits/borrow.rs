//! Edits that take an expression or a few statements from a right program.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;

use super::edit::{Change, Edit, apply};
use super::editor::{Clues, Editor, Gap, is_bare_body, is_jump};
use super::kind::EditKind;
use super::matching::{Bag, bag, match_variables, overlap};
use super::variables::Variables;
use crate::syntax::dialect::Dialect;
use crate::syntax::source_tree::{NodeRef, SourceTree};
use crate::text;

const MAX_LINES: usize = 3;
const MAX_FRAGMENTS: usize = 400;
/// Each fragment is tried in the places where it fits best.
const PLACES_PER_FRAGMENT: usize = 5;

/// What a fragment can stand in for.
#[derive(Clone, Copy, PartialEq)]
enum Slot {
    Condition,
    /// All of a `for` before its body.
    LoopHeader,
    Value,
    Statements,
}

struct Fragment<'t> {
    slot: Slot,
    first: NodeRef<'t>,
    range: Range<usize>,
    nodes: Vec<NodeRef<'t>>,
    /// The functions of the same file that it calls, other than the one that it is in.
    own_calls: Vec<&'t str>,
    /// The kinds of the statements round it.
    context: Bag,
}

pub fn borrowed_edits(tree: &SourceTree, donors: &[&SourceTree]) -> Vec<Edit> {
    let (variables, clues) = (Variables::of(tree), Clues::default());
    let mut editor = Editor::new(tree, &variables, &clues);
    let ours =
        fragments(tree).into_iter().map(|f| (words(&tree.text[f.range.clone()]), f)).collect_vec();
    let gaps = editor.gaps(tree.root()).into_iter().map(|gap| (context(gap), gap)).collect_vec();
    for donor in donors {
        let theirs = Variables::of(donor);
        let matches = match_variables(&theirs, &variables, tree.dialect.is_typed());
        for fragment in fragments(donor).into_iter().filter(|it| !is_whole_solution(it, tree)) {
            for (text, weight) in translations(&fragment, donor, &theirs, &matches, tree) {
                replace(&mut editor, &ours, &fragment, &text, weight);
                // A whole loop is a new solution, and not a missing step.
                let is_step = !fragment.nodes.iter().any(|node| node.is_loop());
                if fragment.slot == Slot::Statements && is_step && !tree.text.contains(&text) {
                    let fits = gaps
                        .iter()
                        .map(|(context, gap)| (overlap(context, &fragment.context), *gap));
                    for (fit, gap) in
                        best(fits.filter(|(_, gap)| {
                            can_stand_at(&fragment, gap.neighbour, !gap.is_before)
                        }))
                    {
                        editor.insert(
                            gap,
                            &text,
                            EditKind::MissingStatement,
                            0.4 * weight * fit * fit,
                        );
                    }
                }
            }
        }
    }
    editor.finish().into_iter().map(|edit| Edit { is_borrowed: true, ..edit }).collect()
}

/// `items.sort(key=age)` would make the student's own sorting needless, and so hide the slip in it.
fn is_whole_solution(fragment: &Fragment<'_>, ours: &SourceTree) -> bool {
    let size = |function: NodeRef<'_>| function.descendants().filter(|n| n.is_statement()).count();
    let theirs = fragment.first.function();
    let is_namesake =
        |n: &NodeRef<'_>| n.is_function() && function_name(*n) == function_name(theirs);
    size(theirs) <= MAX_LINES
        && ours.nodes().find(is_namesake).is_some_and(|it| size(it) > 2 * size(theirs))
}

fn best<T>(scored: impl Iterator<Item = (f32, T)>) -> impl Iterator<Item = (f32, T)> {
    scored.sorted_by(|a, b| b.0.total_cmp(&a.0)).take(PLACES_PER_FRAGMENT)
}

fn words(code: &str) -> Bag {
    bag(text::pieces(code).into_iter().filter(|piece| !piece.trim().is_empty()).map(String::from))
}

fn context(gap: Gap<'_>) -> Bag {
    let name = |node: NodeRef<'_>| {
        if node.is_loop() {
            "loop"
        } else if node.is_print() {
            "print"
        } else {
            node.kind()
        }
        .to_owned()
    };
    let outer = gap.neighbour.ancestors().skip(1).filter(|node| node.is_statement()).map(name);
    let previous =
        gap.previous().map_or("start".to_owned(), |previous| format!("after {}", name(previous)));
    let depth = gap.neighbour.ancestors().skip(1).filter(|node| node.is_loop()).count();
    bag(outer.chain([previous, format!("depth {depth}")]))
}

/// `is_last` says that no statement of the place's block would follow it.
fn can_stand_at(fragment: &Fragment<'_>, place: NodeRef<'_>, is_last: bool) -> bool {
    let is_outermost = |node: &NodeRef<'_>| node.parent() == fragment.first.parent();
    if !is_last && fragment.nodes.iter().any(|node| is_jump(*node) && is_outermost(node)) {
        // Skipping the student's code does not mend it.
        return false;
    }
    let leaves_loop = |node: &NodeRef<'_>| {
        is_jump(*node)
            && node.kind() != "return_statement"
            && !node
                .ancestors()
                .any(|outer| outer.is_loop() && fragment.range.contains(&outer.start()))
    };
    !fragment.nodes.iter().any(leaves_loop) || place.ancestors().skip(1).any(NodeRef::is_loop)
}

fn replace<'t>(
    editor: &mut Editor<'t>,
    ours: &[(Bag, Fragment<'t>)],
    fragment: &Fragment<'_>,
    text: &str,
    weight: f32,
) {
    let new = words(text);
    let fit = |(old, our): &(Bag, Fragment<'t>)| {
        0.7 * overlap(old, &new) + 0.3 * overlap(&our.context, &fragment.context)
    };
    let places = ours.iter().filter(|(old, our)| {
        let siblings = our.first.parent().filter(|p| p.is_block()).map(NodeRef::statements);
        let is_last = siblings.iter().flatten().all(|other| other.start() < our.range.end);
        our.slot == fragment.slot
            && *old != new
            && can_stand_at(fragment, our.first, is_last)
            // Going round a function of the student's would hide a slip in it.
            && our.own_calls.iter().all(|name| text.contains(name))
    });
    for (fit, (_, our)) in best(places.map(|place| (fit(place), place))) {
        let mut text = text.replace('\n', &format!("\n{}", our.first.indent()));
        let replaced = &editor.tree.text[our.range.clone()];
        let kind = match our.slot {
            Slot::Condition => EditKind::Condition,
            Slot::LoopHeader => EditKind::Branch,
            Slot::Value => EditKind::Expression,
            // The student's statements stay, so it is not they that are wrong.
            Slot::Statements if replaced.lines().all(|line| text.contains(line.trim())) => {
                EditKind::MissingStatement
            }
            Slot::Statements => EditKind::Statement,
        };
        if our.slot == Slot::Statements && is_bare_body(our.first) {
            text = format!("{{ {text} }}");
        }
        let lines = text.lines().count().max(replaced.lines().count());
        editor.add(
            [Change::new(our.range.clone(), text)],
            kind,
            weight * fit * fit / (lines as f32).sqrt(),
        );
    }
}

/// In C it stands inside a declarator.
fn function_name(function: NodeRef<'_>) -> Option<&str> {
    let named = function.field("name").or(function.field("declarator"))?;
    named.descendants().find(|node| node.is_name()).map(NodeRef::text)
}

fn fragments(tree: &SourceTree) -> Vec<Fragment<'_>> {
    let functions = tree.nodes().filter(|node| node.is_function());
    let functions = functions.filter_map(|node| Some((node, function_name(node)?))).collect_vec();
    let mut found = Vec::new();
    for node in tree.nodes() {
        let mut add = |slot, first, range: Range<usize>| {
            let Some(statement) = NodeRef::statement(first) else { return };
            let within = statement.parent().unwrap_or(statement).descendants();
            let nodes =
                within.filter(|n| range.start <= n.start() && n.end() <= range.end).collect_vec();
            let is_called = |name: &str| nodes.iter().any(|n| n.is_name() && n.text() == name);
            let called =
                functions.iter().filter(|(own, name)| !own.contains(first) && is_called(name));
            let own_calls = called.map(|(_, name)| *name).collect();
            found.push(Fragment {
                slot,
                first,
                range,
                nodes,
                own_calls,
                context: context(Gap::before(statement)),
            });
        };
        if let Some(condition) = node.condition().filter(|c| !c.is_statement()) {
            add(Slot::Condition, condition, condition.range());
        }
        if node.is_loop() && node.kind() != "do_statement" {
            let header = node.children().take_while(|child| child.field_name() != "body").last();
            add(Slot::LoopHeader, node, node.start()..header.map_or(node.start(), NodeRef::end));
        }
        let is_argument =
            node.parent().is_some_and(|list| list.field_name() == "arguments") && !node.is_string();
        let is_returned = node.parent_kind() == "return_statement";
        if (node.is_stored() || is_argument || is_returned)
            && node.text().contains(char::is_alphanumeric)
            && node.kind() != "return"
            && node.kind() != "initializer_list"
        {
            add(Slot::Value, node, node.range());
        }
        let statements = if is_bare_body(node) {
            vec![node]
        } else if node.is_block() {
            node.statements()
        } else {
            Vec::new()
        };
        for (at, first) in statements.iter().enumerate() {
            let is_code =
                |s: &&NodeRef<'_>| !s.is_declaration() && !s.text().starts_with(['"', '\'']);
            for last in statements[at..].iter().take_while(is_code).take(MAX_LINES) {
                let lines = tree.text[first.start()..last.end()].lines();
                // Braces can be put on the line before.
                if lines.filter(|line| line.contains(char::is_alphanumeric)).count() <= MAX_LINES {
                    add(Slot::Statements, *first, first.start()..last.end());
                }
            }
        }
        if found.len() >= MAX_FRAGMENTS {
            break;
        }
    }
    found
}

/// The fragment with the best match for each variable, and with a second best for one at a time.
fn translations<'t>(
    fragment: &Fragment<'t>,
    donor: &'t SourceTree,
    theirs: &Variables<'t>,
    matches: &BTreeMap<usize, Vec<(&str, f32)>>,
    ours: &SourceTree,
) -> Vec<(String, f32)> {
    let mut fixed = Vec::new();
    let mut uses: BTreeMap<usize, Vec<Range<usize>>> = BTreeMap::new();
    for &node in fragment.nodes.iter().filter(|node| node.is_name()) {
        let range = node.start() - fragment.range.start..node.end() - fragment.range.start;
        let defines =
            |n: &NodeRef<'_>| n.is_name() && n.text() == node.text() && n.statement().is_none();
        match (theirs.resolve(node), donor.nodes().find(defines)) {
            (Some(variable), _)
                if fragment.range.contains(&variable.scope.start())
                    && fragment.range.end >= variable.scope.end() => {}
            (Some(variable), _) => uses.entry(variable.node.index).or_default().push(range),
            (None, Some(definition)) => match definition.parent().and_then(|d| d.field("value")) {
                Some(value) => fixed.push(Change::new(
                    range,
                    value.text().split('/').next().unwrap_or_default().trim(),
                )),
                // A function of the donor's own.
                None if !ours.text.contains(&format!(" {}(", node.text())) => return Vec::new(),
                None => {}
            },
            (None, None) => {}
        }
    }
    let choices = uses.keys().map(|index| matches.get(index).filter(|names| !names.is_empty()));
    let Some(choices) = choices.collect::<Option<Vec<_>>>() else { return Vec::new() };
    let picks =
        (0..choices.len()).flat_map(|at| (1..choices[at].len()).map(move |pick| (at, pick)));
    let translate = |(other, pick): (usize, usize)| {
        let (mut changes, mut weight) = (fixed.clone(), 1.0);
        for (at, ranges) in uses.values().enumerate() {
            let (name, share) = choices[at][if at == other { pick } else { 0 }];
            changes.extend(ranges.iter().map(|range| Change::new(range.clone(), name)));
            weight *= share;
        }
        changes.sort_by_key(|change| change.range.start);
        let text = apply(&donor.text[fragment.range.clone()], &changes);
        (compact(&text, fragment.first.indent(), donor.dialect), weight)
    };
    [(0, 0)].into_iter().chain(picks).map(translate).collect()
}

/// Without the donor's indentation and blank lines, and with no brace on a line of its own.
fn compact(code: &str, indent: &str, dialect: Dialect) -> String {
    let mut text = String::new();
    for line in code.lines().filter(|line| !line.trim().is_empty()) {
        let is_brace = !line.contains(char::is_alphanumeric) && dialect != Dialect::Python;
        match (text.is_empty(), is_brace && !text.contains("//")) {
            (true, _) => text += line,
            (_, true) => text.extend([" ", line.trim()]),
            _ => text.extend(["\n", line.strip_prefix(indent).unwrap_or(line)]),
        }
    }
    text
}
