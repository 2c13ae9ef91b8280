//! The families of edits.

use super::edit::Edit;
use super::editor::{Clues, Editor};
use super::kind::EditKind;
use super::{
    blocks, conditions, formats, operators, output, special_cases, statements, types, values,
};
use crate::syntax::source_tree::SourceTree;
use crate::syntax::variables::Variables;

type Family = fn(&mut Editor<'_>);

/// Those that give the most edits come last, since a long file reaches a limit.
const FAMILIES: [Family; 9] = [
    output::add,
    formats::add,
    operators::add,
    types::add,
    blocks::add,
    special_cases::add,
    conditions::add,
    values::add,
    statements::add,
];

/// The edits that need nothing but the program and the cases.
pub fn own_edits(tree: &SourceTree, clues: &Clues) -> Vec<Edit> {
    let variables = Variables::of(tree);
    let mut editor = Editor::new(tree, &variables, clues);
    FAMILIES.iter().for_each(|add| add(&mut editor));
    editor.finish()
}

/// The edits that put a common slip into a right program, and that seldom leave it right.
pub fn mutations(tree: &SourceTree) -> Vec<Edit> {
    use EditKind::{Bound, Comparison, Condition, Constant, ExtraStatement, Nesting, Operator};
    let mut edits = own_edits(tree, &Clues::default());
    edits.retain(|edit| {
        let is_common = match edit.kind {
            Comparison | Condition | Operator | Bound | Constant | Nesting => edit.weight >= 0.25,
            kind => kind == ExtraStatement,
        };
        is_common && edit.lines.len() == 1
    });
    edits
}
