//! Edits that add the handling of an empty, zero or negative input, or a branch that is missing.

use itertools::Itertools;

use super::edit::Change;
use super::editor::{Editor, Example, Gap};
use super::kind::EditKind::{Branch, Expression, MissingStatement, SpecialCase};
use super::output::Alignment;
use crate::syntax::dialect::Dialect;
use crate::syntax::source_tree::NodeRef;
use crate::text;

const MAX_TEXT_BYTES: usize = 80;

pub fn add(editor: &mut Editor<'_>) {
    let (tree, clues) = (editor.tree, editor.clues);
    for example in clues.examples.iter().filter(|example| example.expected.len() < 1000).take(3) {
        match example.is_value {
            true => tree
                .nodes()
                .filter(|n| n.is_function())
                .for_each(|f| early_return(editor, f, example)),
            false => missing_output(editor, example),
        }
    }
    for call in tree.nodes().filter(|it| it.callee().is_some_and(|name| name.text() == "getchar")) {
        after_getchar(editor, call);
    }
    let has_negatives = clues.examples.iter().any(|example| tests_for(example).contains(&"< 0"));
    for gap in edges(editor).into_iter().filter(|_| has_negatives) {
        for variable in
            editor.variables_at(gap.offset()).into_iter().filter(|v| !v.is_sequence).take(5)
        {
            let negation = tree.dialect.statement(&format!("{0} = -{0}", variable.name));
            editor.insert(
                gap,
                &tree.dialect.guarded(&format!("{} < 0", variable.name), &negation),
                SpecialCase,
                0.08,
            );
        }
    }
    for chain in
        tree.nodes().filter(|n| n.kind() == "if_statement" && n.field("alternative").is_none())
    {
        missing_else(editor, chain);
    }
}

/// The tests of a number that are true of some number in the input.
fn tests_for(example: &Example) -> Vec<&'static str> {
    let numbers = text::pieces(&example.input).into_iter().filter_map(|p| p.parse::<f64>().ok());
    let test = |number| match number {
        0.0 => Some("== 0"),
        1.0 => Some("== 1"),
        _ => (number < 0.0).then_some("< 0"),
    };
    // Among many numbers, one of these is there by chance.
    let numbers = numbers.collect_vec();
    numbers.iter().copied().filter(|_| numbers.len() <= 4).filter_map(test).unique().collect()
}

/// The places before and after each loop and each print that is in no loop.
fn edges<'t>(editor: &Editor<'t>) -> Vec<Gap<'t>> {
    let is_edge = |gap: &Gap<'t>| {
        let is_outside = !gap.neighbour.ancestors().skip(1).any(NodeRef::is_loop);
        let is_mark = |node: NodeRef<'_>| node.is_loop() || node.is_print();
        is_outside
            && (gap.is_before && is_mark(gap.neighbour) || gap.previous().is_some_and(is_mark))
    };
    editor.gaps(editor.tree.root()).into_iter().filter(is_edge).take(16).collect()
}

fn early_return<'t>(editor: &mut Editor<'t>, function: NodeRef<'t>, example: &Example) {
    let statements = function.field("body").map(NodeRef::statements).unwrap_or_default();
    let is_text =
        |s: &NodeRef<'_>| s.kind() == "expression_statement" && s.text().starts_with(['"', '\'']);
    let Some(first) = statements.into_iter().find(|statement| !is_text(statement)) else { return };
    let dialect = editor.dialect;
    let action = dialect.statement(&format!("return {}", example.expected));
    let has_empty =
        ["[]", "()", "{}", "''", "\"\""].iter().any(|empty| example.input.contains(empty));
    for parameter in editor.variables_at(first.start()).into_iter().filter(|v| v.is_parameter) {
        let lengths = dialect.lengths(parameter.name).into_iter().filter(|_| has_empty);
        let empty = lengths.map(|length| (format!("{length} == 0"), 0.7));
        let tests = tests_for(example).into_iter().filter(|_| !parameter.is_sequence);
        for (condition, weight) in
            empty.chain(tests.map(|test| (format!("{} {test}", parameter.name), 0.1)))
        {
            editor.insert(
                Gap::before(first),
                &dialect.guarded(&condition, &action),
                SpecialCase,
                weight,
            );
        }
    }
}

fn missing_output(editor: &mut Editor<'_>, example: &Example) {
    let (dialect, answers) = (editor.dialect, &editor.clues.answers);
    let [missing] = &Alignment::new(example, true).missing()[..] else { return };
    let core = missing.trim();
    let is_in_all = answers.len() > 1 && answers.iter().all(|answer| answer.contains(core));
    let texts = [missing.clone(), format!("{core}\n"), format!("\n{core}")];
    for print in texts
        .iter()
        .unique()
        .filter(|text| text.len() <= MAX_TEXT_BYTES)
        .map(|text| dialect.print(text))
    {
        missing_branch(editor, &print, core);
        for gap in edges(editor) {
            if is_in_all {
                editor.insert(gap, &print, MissingStatement, 0.3);
            }
            let scalars = editor.variables_at(gap.offset()).into_iter().filter(|v| !v.is_sequence);
            // The input is most often in the first variables.
            let tests = scalars.rev().take(4).cartesian_product(tests_for(example));
            // Numbers that are printed for all inputs below 0 would be one case's answer.
            let has_numbers = core.contains(|c: char| c.is_ascii_digit());
            for (variable, test) in tests.filter(|it| !(is_in_all || has_numbers && it.1 == "< 0"))
            {
                let condition = format!("{} {test}", variable.name);
                let weight = if gap.is_before && gap.neighbour.is_loop() { 0.2 } else { 0.06 };
                editor.insert(gap, &dialect.guarded(&condition, &print), SpecialCase, weight);
            }
        }
    }
}

/// Words that several answers have, for the inputs on which the last `if` is false.
fn missing_branch(editor: &mut Editor<'_>, print: &str, words: &str) {
    let last = editor.tree.nodes().filter(|it| it.kind() == "if_statement").last();
    let Some((last, condition)) = last.and_then(|it| Some((it, it.condition()?))) else { return };
    if words.contains(|c: char| c.is_ascii_digit()) || last.field("alternative").is_some() {
        return;
    }
    let (dialect, colon) =
        (editor.dialect, if editor.dialect == Dialect::Python { ":" } else { "" });
    editor.replace(
        last,
        format!("{}\n{}else{colon} {print}", last.text(), last.indent()),
        Branch,
        0.5,
    );
    let parts = condition.operands().filter(|parts| parts[1].kind() == dialect.and());
    for part in parts.into_iter().flat_map(|[left, _, right]| [left, right]) {
        let guarded = dialect.guarded(&dialect.negated(part.unwrapped().text()), print);
        editor.insert(Gap::after(last), &guarded, MissingStatement, 0.4);
    }
}

/// A character is used although the input has ended, or as if it were the digit that it shows.
fn after_getchar<'t>(editor: &mut Editor<'t>, call: NodeRef<'t>) {
    let name = call.parent().and_then(NodeRef::operands).map(|[left, ..]| left.text());
    let statement = call.statement().filter(|it| it.ancestors().skip(1).any(NodeRef::is_loop));
    let Some((name, statement)) = name.zip(statement.filter(|it| !it.is_loop())) else { return };
    let ends = format!("if ({name} == EOF || {name} == '\\n') break;");
    editor.insert(Gap::after(statement), &ends, SpecialCase, 0.5);
    let is_added = |it: &NodeRef<'t>| {
        it.text() == name
            && it.parent().and_then(NodeRef::operands).is_some_and(|p| p[1].kind().starts_with('+'))
    };
    for used in call.function().descendants().filter(is_added) {
        let digit = Change::new(used.range(), format!("({name} - '0')"));
        editor.add([digit.clone()], Expression, 0.4);
        editor.add(
            editor.insertion(Gap::after(statement), &ends).into_iter().chain([digit]),
            SpecialCase,
            0.4,
        );
    }
}

/// Adds an `else` that does what the last branch does, with another variable.
fn missing_else<'t>(editor: &mut Editor<'t>, last: NodeRef<'t>) {
    let Some(body) = last.field("consequence") else { return };
    let statements = if body.is_block() { body.statements() } else { vec![body] };
    let [statement] = statements[..] else { return };
    let names = statement.descendants().filter_map(|n| Some((n, editor.variables.resolve(n)?)));
    let Some((name, old)) = names.last().filter(|_| !statement.text().contains('\n')) else {
        return;
    };
    let (before, after) = (statement.start()..name.start(), name.end()..statement.end());
    let (text, colon) =
        (&editor.tree.text, if editor.dialect == Dialect::Python { ":" } else { "" });
    for other in
        editor.variables_at(last.start()).into_iter().filter(|v| v.is_sequence == old.is_sequence)
    {
        let action = [&text[before.clone()], other.name, &text[after.clone()]].concat();
        editor.replace(
            last,
            format!("{}\n{}else{colon} {action}", last.text(), last.indent()),
            Branch,
            0.07,
        );
    }
}
