//! Edits that remove a statement, add one, or change what a function gives back.

use itertools::Itertools;

use super::edit::Change;
use super::editor::{Editor, Gap, is_bare_body, is_jump, is_twin, lines_of_code};
use super::kind::EditKind::{ExtraStatement, InitialValue, MissingStatement, Return};
use crate::syntax::dialect::Dialect;
use crate::syntax::source_tree::NodeRef;

const MAX_REMOVED_LINES: usize = 3;
const MAX_COPIES: usize = 12;

pub fn add(editor: &mut Editor<'_>) {
    let tree = editor.tree;
    let stands_alone =
        |s: &NodeRef<'_>| s.parent().is_some_and(NodeRef::is_block) || is_bare_body(*s);
    for statement in tree.nodes().filter(|node| node.is_statement() && stands_alone(node)) {
        let is_text = statement.named_children().next().is_some_and(NodeRef::is_string);
        let is_short = lines_of_code(statement) <= MAX_REMOVED_LINES;
        if is_short && !statement.is_declaration() && !is_text {
            editor.add([editor.removal(statement)], ExtraStatement, 0.2);
            // The same slip for rows and for columns.
            let twins = statement.function().descendants().filter(|it| is_twin(*it, statement));
            editor.add(twins.map(|it| editor.removal(it)).collect_vec(), ExtraStatement, 0.1);
        }
        giving_back(editor, statement);
    }
    let functions = tree.nodes().filter(|node| node.is_function());
    let top_level = Some(tree.root()).filter(|root| root.is_block());
    for function in functions.chain(top_level) {
        // What `main` returns is the exit code.
        let returns = function.descendants().filter(|it| it.kind() == "return_statement");
        let codes = returns.filter_map(|it| it.named_children().next());
        let codes = codes.filter(|_| is_main(editor, function));
        editor.add(codes.map(|code| Change::new(code.range(), "0")).collect_vec(), Return, 0.8);
        let gaps =
            editor.gaps(function).into_iter().filter(|gap| gap.neighbour.function() == function);
        for gap in gaps.collect_vec() {
            if !editor.is_full() {
                additions(editor, function, gap);
            }
        }
    }
}

/// What a function might return at this place, with weights.
fn results(editor: &Editor<'_>, offset: usize) -> Vec<(String, f32)> {
    // Java refuses another type, and each build tells of only some such errors.
    let function = editor.tree.enclosing(&(offset..offset)).function();
    let wanted = function.field("type").filter(|_| editor.dialect == Dialect::Java);
    let is_count = wanted.is_none_or(|it| it.kind() == "integral_type");
    let mut results = Vec::from_iter(is_count.then(|| ("0".to_owned(), 0.2)));
    for variable in editor.variables_at(offset) {
        let fits = wanted.is_none_or(|it| it.text().eq_ignore_ascii_case(variable.type_name()));
        let weight = if variable.is_parameter { 0.2 } else { 0.5 };
        results.extend(fits.then(|| (variable.name.to_owned(), weight)));
        let lengths = editor.dialect.lengths(variable.name).into_iter();
        results.extend(
            lengths.filter(|_| variable.is_sequence && is_count).map(|length| (length, 0.4)),
        );
    }
    let values = editor.clues.examples.iter().filter(|example| example.is_value);
    let is_plain = |value: &&String| {
        ["True", "False", "true", "false", "None", "-1", "[]"].contains(&value.as_str())
    };
    results.extend(values.map(|e| &e.expected).filter(is_plain).map(|value| (value.clone(), 0.3)));
    results
}

fn is_main(editor: &Editor<'_>, function: NodeRef<'_>) -> bool {
    editor.dialect == Dialect::C && function.function_name() == Some("main")
}

fn gives_values(editor: &Editor<'_>, function: NodeRef<'_>) -> bool {
    let is_void = function.field("type").is_some_and(|type_node| type_node.text() == "void");
    function.is_function() && !is_void && !is_main(editor, function)
}

fn giving_back<'t>(editor: &mut Editor<'t>, statement: NodeRef<'t>) {
    let Some(value) = statement.named_children().next() else { return };
    let dialect = editor.dialect;
    if !gives_values(editor, statement.function()) {
        return;
    }
    if statement.kind() == "return_statement" {
        for (result, weight) in results(editor, statement.start()) {
            editor.replace(value, result, Return, weight * 0.8);
        }
        if dialect == Dialect::Python {
            editor.replace(statement, format!("print({})", value.text()), Return, 0.2);
            editor.replace(statement, "continue", Return, 0.1);
            editor.replace(
                statement,
                value.text(),
                Return,
                if value.is_call() { 0.4 } else { 0.0 },
            );
        }
    } else if let ([printed], true) = (&value.arguments()[..], statement.is_print()) {
        let returning = |print: NodeRef<'_>, value: NodeRef<'_>| {
            Change::new(print.range(), dialect.statement(&format!("return {}", value.text())))
        };
        editor.add([returning(statement, *printed)], Return, 0.8);
        let all = statement.function().descendants().filter(|node| node.is_print());
        let all = all
            .filter_map(|s| Some(returning(s, *s.named_children().next()?.arguments().first()?)));
        editor.add(all, Return, 0.7);
    } else if let Some(callee) = value.callee().filter(|_| value.stands_alone()) {
        let is_recursive = statement.function().function_name() == Some(callee.text());
        if is_recursive || !dialect.is_typed() {
            let weight = if is_recursive { 1.2 } else { 0.3 };
            editor.replace(statement, format!("return {}", statement.text()), Return, weight);
        }
    }
}

fn additions<'t>(editor: &mut Editor<'t>, function: NodeRef<'t>, gap: Gap<'t>) {
    let (dialect, offset) = (editor.dialect, gap.offset());
    let block = gap.neighbour.parent();
    let is_outermost =
        block.is_some_and(|block| block.field_name() == "body" && block.parent() == Some(function));
    let is_in_loop = gap.neighbour.ancestors().skip(1).any(NodeRef::is_loop);
    let is_at_end = !gap.is_before;
    let mut added: Vec<(String, _, f32)> = Vec::new();
    if is_at_end && gives_values(editor, function) && (is_outermost || !dialect.is_typed()) {
        let share = if is_outermost { 1.5 } else { 0.15 };
        let returns = results(editor, offset).into_iter();
        added.extend(
            returns.map(|(result, weight)| (format!("return {result}"), Return, weight * share)),
        );
    }
    let is_in_case =
        block.is_some_and(|block| block.kind().contains("case") || block.kind().contains("switch"));
    if is_at_end && (is_in_loop || is_in_case) {
        added.push(("break".into(), MissingStatement, if is_in_case { 0.8 } else { 0.2 }));
        added.extend(is_in_loop.then(|| ("continue".into(), MissingStatement, 0.03)));
    }
    let is_before_loop = gap.is_before && gap.neighbour.is_loop();
    let is_after_loop = gap.previous().is_some_and(NodeRef::is_loop);
    let variables = editor.variables_at(offset);
    let scalars = variables.iter().filter(|v| !v.is_sequence).map(|v| v.name).collect_vec();
    for name in &scalars {
        if is_before_loop || is_at_end {
            added.push((
                format!("{name} = 0"),
                InitialValue,
                if is_before_loop { 0.12 } else { 0.04 },
            ));
            added.push((format!("{name} = 1"), InitialValue, 0.03));
        }
        if is_at_end && is_in_loop {
            added.push((format!("{name} += 1"), MissingStatement, 0.06));
            added.push((format!("{name} -= 1"), MissingStatement, 0.06));
        }
    }
    let strings = variables.iter().filter(|v| v.is_sequence && v.type_name() == "char");
    for (string, index) in strings.cartesian_product(&scalars).filter(|_| is_after_loop) {
        added.push((format!("{}[{index}] = '\\0'", string.name), MissingStatement, 0.25));
    }
    if dialect == Dialect::Java && gap.is_before && gap.neighbour.text().contains(".nextLine()") {
        let readers = variables.iter().filter(|variable| variable.type_name() == "Scanner");
        added.extend(readers.map(|v| (format!("{}.nextLine()", v.name), MissingStatement, 0.8)));
    }
    for (code, kind, weight) in added {
        editor.insert(gap, &dialect.statement(&code), kind, weight);
    }
    if is_after_loop || is_at_end {
        editor.insert(gap, &dialect.print("\n"), super::kind::EditKind::OutputText, 0.05);
    }
    // A step that the program has elsewhere, such as the last round of a loop.
    let is_simple = |s: &NodeRef<'t>| {
        s.is_statement() && !s.is_declaration() && !is_jump(*s) && !s.text().contains('\n')
    };
    let copies =
        function.descendants().filter(is_simple).sorted_by_key(|s| s.start().abs_diff(offset));
    for copy in copies
        .unique_by(|s| s.text())
        .take(MAX_COPIES)
        .filter(|_| is_after_loop || is_before_loop || is_at_end)
        .collect_vec()
    {
        let leaves_loop = !is_in_loop && copy.descendants().any(is_jump);
        if !leaves_loop {
            editor.insert(
                gap,
                copy.text(),
                MissingStatement,
                if is_after_loop { 0.05 } else { 0.02 },
            );
        }
    }
}
