//! Matching the variables of two programs by how they are used.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::variables::{Variable, Variables};
use crate::syntax::source_tree::{NodeRef, SourceTree};

/// Counts of some features.
pub type Bag = BTreeMap<String, u32>;

/// From 0 for nothing in common to 1 for the same.
pub fn overlap(a: &Bag, b: &Bag) -> f32 {
    let shared: u32 = a.iter().filter_map(|(key, count)| Some(*count.min(b.get(key)?))).sum();
    2.0 * shared as f32 / (a.values().chain(b.values()).sum::<u32>().max(1)) as f32
}

pub fn bag(features: impl IntoIterator<Item = String>) -> Bag {
    let mut bag = Bag::new();
    features.into_iter().for_each(|feature| *bag.entry(feature).or_default() += 1);
    bag
}

/// How alike two programs are in shape, from 0 to 1. Names do not count.
pub fn similarity(a: &SourceTree, b: &SourceTree) -> f32 {
    let shape =
        |tree: &SourceTree| bag(tree.nodes().map(|n| format!("{} {}", n.parent_kind(), n.kind())));
    overlap(&shape(a), &shape(b))
}

/// One feature for each use, from the nodes round it.
fn uses<'t>(variable: &Variable<'t>, all: &Variables<'t>) -> Bag {
    let is_use = |node: &NodeRef<'t>| {
        node.text() == variable.name && all.resolve(*node).is_some_and(|v| v.node == variable.node)
    };
    let features = variable.scope.descendants().filter(is_use).flat_map(|node| {
        let parent = node.parent().unwrap_or(node);
        let operator = parent.operands().map_or("", |parts| parts[1].kind()).trim_end_matches('=');
        let place = parent.named_children().position(|child| child == node).unwrap_or_default();
        let call = node.ancestors().take(4).find_map(|outer| {
            let argument = outer.arguments().iter().position(|argument| argument.contains(node));
            Some(format!("{} {argument:?}", outer.callee()?.text()))
        });
        let role = format!("{} {place} {operator}", parent.kind());
        let statement = node.statement().map_or("", NodeRef::kind);
        [format!("{statement} {role}"), role].into_iter().chain(call)
    });
    bag(features.chain([variable.type_name().to_owned()]))
}

/// For each of `theirs`, by the index of its declaration, the names of `ours` that it may stand
/// for, each with a weight. The first choices are all different.
pub fn match_variables<'a, 'b>(
    theirs: &Variables<'b>,
    ours: &Variables<'a>,
    is_typed: bool,
) -> BTreeMap<usize, Vec<(&'a str, f32)>> {
    let our_uses = ours.iter().map(|variable| uses(variable, ours)).collect_vec();
    let mut pairs = Vec::new();
    for (place, their) in theirs.iter().enumerate() {
        let their_uses = uses(their, theirs);
        for (our_place, (our, our_uses)) in ours.iter().zip(&our_uses).enumerate() {
            let is_alike = our.is_sequence == their.is_sequence;
            let same = [
                (our.is_parameter && their.is_parameter && place == our_place, 0.6),
                (our.is_parameter == their.is_parameter, 0.1),
                (our.name == their.name, 0.15),
                (place == our_place, 0.05),
                (is_alike, 0.2),
            ];
            let bonus: f32 = same.iter().filter(|(holds, _)| *holds).map(|(_, bonus)| bonus).sum();
            let score = overlap(&their_uses, our_uses) + bonus;
            pairs.extend((is_alike || !is_typed).then_some((score, their, our)));
        }
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut matches, mut taken) = (BTreeMap::<usize, Vec<_>>::new(), BTreeSet::new());
    for (_, their, our) in &pairs {
        if !matches.contains_key(&their.node.index) && taken.insert(our.node.index) {
            matches.insert(their.node.index, vec![(our.name, 1.0)]);
        }
    }
    for (_, their, our) in &pairs {
        let names = matches.entry(their.node.index).or_default();
        if names.len() < 3 && names.iter().all(|(name, _)| *name != our.name) {
            names.push((our.name, 0.25));
        }
    }
    matches
}
