//! Carrying a fix for equal values over to the other tests of the same values.

use std::collections::HashSet;

use itertools::Itertools;

use super::patch::Sources;
use crate::model::Location;
use crate::syntax::edits::{Change, apply};
use crate::syntax::{Dialect, NodeRef, SourceTree};

/// `fixed` with every `<` or `>` of an `if` widened that compares values whose comparison the fix has
/// widened, and the places of those. `None` if there is none.
pub fn widen_alike(original: &Sources, fixed: &Sources) -> Option<(Sources, Vec<Location>)> {
    let (path, code) = fixed.iter().find(|(path, code)| original.get(*path) != Some(code))?;
    let (old, new) =
        (SourceTree::parse(path, original.get(path)?)?, SourceTree::parse(path, code)?);
    let [before, after] = [&old, &new].map(comparisons);
    let pairs = (before.len() == after.len()).then(|| before.iter().zip(&after))?;
    let widened = pairs.clone().filter(|(was, is)| is[1].text() == format!("{}=", was[1].text()));
    let values: HashSet<&str> =
        widened.clone().flat_map(|(_, [a, _, b])| [a.text(), b.text()]).collect();
    let (was, is) = widened.clone().next()?;
    let alike = pairs.filter(|(_, [a, sign, b])| {
        sign.text() == was[1].text()
            && sign.function() == is[1].function()
            && [a, b].iter().all(|side| values.contains(side.text()) && !side.is_number())
    });
    let (changes, places): (Vec<Change>, Vec<Location>) = alike
        .map(|(was, [_, sign, _])| {
            (Change::new(sign.end()..sign.end(), "="), Location::new(path.clone(), was[1].line()))
        })
        .sorted_by_key(|(change, _)| change.range.start)
        .unzip();
    let mut sources = fixed.clone();
    sources.insert(path.clone(), apply(code, &changes));
    (!changes.is_empty()).then(|| (sources, places.into_iter().dedup().collect()))
}

/// `widened` with each `if` on these lines joined to the `if` before it, since equal values may now
/// pass several of them.
pub fn as_one_chain(widened: &Sources, places: &[Location]) -> Option<Sources> {
    let path = &places.first()?.file;
    let tree = SourceTree::parse(path, widened.get(path)?)?;
    let is_plain_if =
        |node: &NodeRef<'_>| node.kind() == "if_statement" && node.field("alternative").is_none();
    let pairs = tree
        .nodes()
        .filter(|node| node.is_block())
        .flat_map(|block| block.statements().into_iter().tuple_windows());
    let later = pairs.filter(|(before, own)| {
        is_plain_if(before) && is_plain_if(own) && places.iter().any(|at| at.line == own.line())
    });
    let joint = if tree.dialect == Dialect::Python { "el" } else { "else " };
    let starts = later.map(|(_, own)| own.start()).sorted();
    let changes = starts.map(|start| Change::new(start..start, joint)).collect_vec();
    let mut sources = widened.clone();
    sources.insert(path.clone(), apply(&tree.text, &changes));
    (!changes.is_empty()).then_some(sources)
}

fn comparisons(tree: &SourceTree) -> Vec<[NodeRef<'_>; 3]> {
    let conditions = tree.nodes().filter(|node| !node.is_loop()).filter_map(NodeRef::condition);
    let all = conditions.flat_map(NodeRef::descendants).filter_map(NodeRef::operands);
    all.filter(|[_, sign, _]| ["<", ">", "<=", ">="].contains(&sign.text())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn widened_tests_in_a_row_become_one_chain() {
        let code = |word| {
            Sources::from([(
                "a.py".to_owned(),
                format!("if a <= b: f()\n{word} b <= a: g()\nif c: h()\n"),
            )])
        };
        assert_eq!(
            as_one_chain(&code("if"), &[Location::new("a.py".into(), 2)]),
            Some(code("elif"))
        );
    }

    #[test]
    fn only_the_tests_of_the_same_values_are_widened() {
        let code = |signs: [&str; 2]| {
            let [first, second] = signs;
            let text = format!(
                "if a {first} b:\n  f()\nelif b {second} a and a < n:\n  f()\nwhile a < b:\n  f()\n"
            );
            Sources::from([("a.py".to_owned(), text)])
        };
        let all = widen_alike(&code(["<", "<"]), &code(["<=", "<"]));
        assert_eq!(all, Some((code(["<=", "<="]), vec![Location::new("a.py".into(), 3)])));
        assert_eq!(widen_alike(&code(["<", "<"]), &code([">", "<"])), None);
    }
}
