//! Carrying a fix for equal values over to the other tests of the same values.

use std::collections::HashSet;

use itertools::Itertools;

use super::patch::Sources;
use crate::model::Location;
use crate::syntax::edits::{Change, apply};
use crate::syntax::{NodeRef, SourceTree};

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

fn comparisons(tree: &SourceTree) -> Vec<[NodeRef<'_>; 3]> {
    let conditions = tree.nodes().filter(|node| !node.is_loop()).filter_map(NodeRef::condition);
    let all = conditions.flat_map(NodeRef::descendants).filter_map(NodeRef::operands);
    all.filter(|[_, sign, _]| ["<", ">", "<=", ">="].contains(&sign.text())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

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
