//! Edits to the letters in literals, and those that a named mistake suggests.

use itertools::Itertools;

use super::edit::{Change, Replacements};
use super::editor::Editor;
use super::kind::EditKind::Constant;
use crate::syntax::source_tree::NodeRef;

const MAX_LETTERS: usize = 6;

pub fn add(editor: &mut Editor<'_>) {
    let (tree, clues) = (editor.tree, editor.clues);
    let literals = tree.nodes().filter(|it| it.is_number() || content(*it).is_some()).collect_vec();
    let letters = literals.iter().filter_map(|it| content(*it)).filter(|it| is_letter(it));
    let letters = [" ", "#"].into_iter().chain(letters).unique().take(MAX_LETTERS).collect_vec();
    for node in literals.iter().filter(|it| content(**it).is_some_and(is_letter)) {
        for letter in &letters {
            editor.add(
                [with_content(*node, letter)],
                Constant,
                if node.is_stored() { 0.15 } else { 0.06 },
            );
        }
    }
    for replacements in &clues.replacements {
        let changes = literals.iter().filter_map(|it| Some((*it, replaced(*it, replacements)?)));
        let changes = changes.collect_vec();
        for (_, own) in &changes.iter().chunk_by(|(it, _)| (it.statement(), it.function())) {
            editor.add(own.map(|(_, change)| change.clone()), Constant, 2.0);
        }
        editor.add(changes.iter().map(|(_, change)| change.clone()), Constant, 1.5);
        changes.into_iter().for_each(|(_, change)| editor.add([change], Constant, 1.0));
    }
}

/// What stands between the quotes of a string or a character.
fn content(node: NodeRef<'_>) -> Option<&str> {
    let is_quoted = node.is_string() || node.is_character();
    let text = Some(node.text()).filter(|_| is_quoted)?;
    text.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])
}

fn is_letter(content: &str) -> bool {
    content.chars().count() == 1 && !["\"", "'"].contains(&content) || content == "\\n"
}

fn with_content(node: NodeRef<'_>, content: &str) -> Change {
    Change::new(node.start() + 1..node.end() - 1, content)
}

/// As a whole, or else letter by letter if each of its letters is listed and none comes twice.
fn replaced(node: NodeRef<'_>, replacements: &Replacements) -> Option<Change> {
    let Some(old) = content(node) else {
        return Some(Change::new(node.range(), replacements.get(node.text())?));
    };
    let by_letter = || {
        let letters = old.chars().map(|letter| replacements.get(&letter.to_string()).cloned());
        letters.collect::<Option<String>>().filter(|_| old.chars().all_unique())
    };
    Some(with_content(node, &replacements.get(old).cloned().or_else(by_letter)?))
}
