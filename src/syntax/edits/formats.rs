//! Edits to the formats of `printf` and `scanf`, and to how many decimals are printed.

use std::ops::Range;
use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::edit::Change;
use super::editor::Editor;
use super::kind::EditKind::{InputFormat, OutputFormat};
use crate::syntax::dialect::Dialect;
use crate::syntax::source_tree::NodeRef;
use crate::text;

/// The place of a value in a string: `%5.2f`, `{x:.2f}` or `${x}`.
static HOLE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"%%|%[-+0#]*[0-9]*(?:\.[0-9]*)?[hlLz]*[diufFeEgGxXocs]|\$?\{[^{}]*\}").ok()
});

/// The places of values in the text of a string.
pub fn holes(text: &str) -> Vec<Range<usize>> {
    let found = HOLE.iter().flat_map(|hole| hole.find_iter(text));
    found.filter(|hole| hole.as_str() != "%%").map(|hole| hole.range()).collect()
}

/// The hole that would print a number in the form of `wanted`.
pub fn hole_like(hole: &str, wanted: &str) -> String {
    let (decimals, digits) = (text::decimals(wanted), wanted.trim_start_matches('-'));
    let is_padded = decimals == 0 && digits.len() > 1 && digits.starts_with('0');
    if let Some(inside) = hole.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
        let value = inside.split(':').next().unwrap_or_default();
        return match (decimals, is_padded) {
            (0, false) => hole.to_owned(),
            (0, true) => format!("{{{value}:0{}}}", digits.len()),
            _ => format!("{{{value}:.{decimals}f}}"),
        };
    }
    let conversion = hole.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
    match hole.chars().next_back() {
        Some('f' | 'g' | 'e') if decimals == 6 && hole == format!("%{conversion}") => {
            hole.to_owned()
        }
        Some('f' | 'g' | 'e') => format!("%.{decimals}{}f", &conversion[..conversion.len() - 1]),
        Some('d' | 'i' | 'u') if is_padded => format!("%0{}{conversion}", digits.len()),
        _ => hole.to_owned(),
    }
}

/// A call with a format, and each hole with its place in the file and its argument.
struct Formatted<'t> {
    format: NodeRef<'t>,
    reads: bool,
    holes: Vec<(Range<usize>, &'t str, NodeRef<'t>)>,
}

fn formatted(within: NodeRef<'_>) -> impl Iterator<Item = Formatted<'_>> {
    within.descendants().filter_map(|call| {
        let name = call.callee()?.text();
        (name.ends_with("printf") || name.ends_with("scanf") || name == "format").then_some(())?;
        let mut arguments = call.arguments().into_iter().skip_while(|a| !a.is_string());
        let format = arguments.next()?;
        let hole = |(at, argument): (Range<usize>, _)| {
            (format.start() + at.start..format.start() + at.end, &format.text()[at], argument)
        };
        let holes = holes(format.text()).into_iter().zip(arguments).map(hole).collect();
        Some(Formatted { format, reads: name.ends_with("scanf"), holes })
    })
}

fn hole_for_type(hole: &str, type_name: &str, reads: bool) -> Option<String> {
    let conversion = match type_name {
        "int" => "d",
        "long" | "long int" => "ld",
        "long long" | "long long int" => "lld",
        "double" if reads => "lf",
        "double" | "float" => "f",
        "char" => "c",
        _ => return None,
    };
    let flags = hole.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let flags =
        if conversion.ends_with('f') && !reads { flags } else { flags.split('.').next()? };
    Some(format!("{flags}{conversion}"))
}

/// The changes to formats that go with giving these variables another type.
pub fn for_type(scope: NodeRef<'_>, names: &[&str], type_name: &str) -> Vec<Change> {
    let mut changes = Vec::new();
    for Formatted { reads, holes, .. } in formatted(scope) {
        for (range, hole, argument) in holes {
            if argument
                .descendants()
                .find(|n| n.is_name())
                .is_some_and(|n| names.contains(&n.text()))
            {
                changes.extend(
                    hole_for_type(hole, type_name, reads).map(|new| Change::new(range, new)),
                );
            }
        }
    }
    changes
}

pub fn add(editor: &mut Editor<'_>) {
    let tree = editor.tree;
    let answers = editor.clues.examples.iter().flat_map(|example| text::pieces(&example.expected));
    let form =
        |number: &&str| (text::decimals(number), number.len() > 1 && number.starts_with('0'));
    let numbers =
        answers.filter(|piece| text::is_number(piece)).unique_by(form).take(4).collect_vec();
    let (reading, printing): (Vec<_>, Vec<_>) = formatted(tree.root()).partition(|call| call.reads);
    for wanted in &numbers {
        let restyle = |call: &Formatted<'_>| {
            let like = |(range, hole, _): &(Range<usize>, &str, _)| {
                Change::new(range.clone(), hole_like(hole, wanted))
            };
            call.holes.iter().map(like).collect_vec()
        };
        editor.add(printing.iter().flat_map(restyle), OutputFormat, 0.9);
        for call in &printing {
            editor.add(restyle(call), OutputFormat, 0.8);
            restyle(call).into_iter().for_each(|one| editor.add([one], OutputFormat, 0.3));
        }
        round_printed_values(editor, text::decimals(wanted));
    }
    for call in reading.iter().chain(&printing).filter(|_| tree.dialect == Dialect::C) {
        fit_arguments(editor, call);
    }
    reading.iter().for_each(|call| scanning(editor, call));
}

/// Makes each hole fit its variable's type, and gives `scanf` addresses and `printf` values.
fn fit_arguments<'t>(editor: &mut Editor<'t>, call: &Formatted<'t>) {
    let (kind, mut changes) = (if call.reads { InputFormat } else { OutputFormat }, Vec::new());
    for (range, hole, argument) in &call.holes {
        let name = argument.descendants().find(|node| node.is_name());
        let Some(variable) = name.and_then(|name| editor.variables.resolve(name)) else { continue };
        let is_whole_array = variable.is_sequence && !argument.text().contains('[');
        match (call.reads, argument.text().strip_prefix('&')) {
            _ if is_whole_array => continue,
            (true, None) => {
                changes.push(Change::new(argument.range(), format!("&{}", argument.text())))
            }
            (false, Some(value)) => changes.push(Change::new(argument.range(), value)),
            _ => {}
        }
        let fitting = hole_for_type(hole, variable.type_name(), call.reads);
        changes.extend(fitting.map(|new| Change::new(range.clone(), new)));
        if !call.reads && hole.ends_with(['d', 'c']) {
            let other = if hole.ends_with('d') { "%c" } else { "%d" };
            editor.add([Change::new(range.clone(), other)], kind, 0.1);
        }
    }
    editor.add(changes, kind, 1.2);
}

fn scanning<'t>(editor: &mut Editor<'t>, call: &Formatted<'t>) {
    let holes = call.holes.iter().map(|(_, hole, _)| *hole).collect_vec();
    editor.replace(call.format, format!("\"{}\"", holes.join(" ")), InputFormat, 0.6);
    for (range, hole, _) in &call.holes {
        let other = match hole.chars().next_back() {
            Some('c') => " %c".to_owned(),
            Some('s') => hole.replace('s', "[^\\n]"),
            Some('i') => hole.replace('i', "d"),
            _ => continue,
        };
        editor.add([Change::new(range.clone(), other)], InputFormat, 0.7);
    }
}

/// For a value that is printed with no format.
fn round_printed_values(editor: &mut Editor<'_>, decimals: usize) {
    let form = match editor.dialect {
        _ if decimals == 0 => return,
        Dialect::Python => format!("\"%.{decimals}f\" % (@)"),
        Dialect::Java => format!("String.format(\"%.{decimals}f\", @)"),
        Dialect::JavaScript => format!("(@).toFixed({decimals})"),
        _ => return,
    };
    let tree = editor.tree;
    let calls = tree.nodes().filter(|n| n.is_print()).filter_map(|s| s.named_children().next());
    for argument in calls.flat_map(NodeRef::arguments).filter(|argument| !argument.is_string()) {
        let value =
            argument.operands().filter(|p| p[0].text().contains('"')).map_or(argument, |p| p[2]);
        editor.replace(value, form.replace('@', value.text()), OutputFormat, 0.6);
    }
}
