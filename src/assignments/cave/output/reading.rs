//! Choosing one way to parse a program's last lines, for all of its cases.

use std::collections::{HashMap, HashSet};

use super::mentions::Mention;
use crate::assignments::cave::info::CaveInfo;
use crate::assignments::cave::path::{PathAnswer, PathVerdict, path_verdict};

/// The path that each output gives, from what it mentions after its final layout.
pub fn paths(outputs: &[(&CaveInfo, Vec<Mention>)]) -> Vec<PathAnswer> {
    let labels = label_slots(outputs);
    let read = |take_first: bool| -> Vec<PathAnswer> {
        outputs.iter().map(|(_, mentions)| path(mentions, &labels, take_first)).collect()
    };
    let found = |all: &Vec<PathAnswer>| {
        all.iter().zip(outputs).filter(|(said, (info, _))| finds_pool(info, said)).count()
    };
    let (first, last) = (read(true), read(false));
    if found(&last) > found(&first) { last } else { first }
}

fn finds_pool(info: &CaveInfo, said: &PathAnswer) -> bool {
    matches!(said, PathAnswer::Path(given) if path_verdict(info, given) != PathVerdict::Wrong)
}

/// A path changes with the cave, and a word of a label does not.
fn label_slots<'m>(outputs: &'m [(&CaveInfo, Vec<Mention>)]) -> HashSet<&'m str> {
    let mut slots: HashMap<&str, Vec<(usize, &Mention)>> = HashMap::new();
    for (index, (_, mentions)) in outputs.iter().enumerate() {
        for mention in mentions {
            slots.entry(&mention.slot).or_default().push((index, mention));
        }
    }
    let is_constant =
        |uses: &[(usize, &Mention)]| uses.iter().all(|(_, mention)| mention.said == uses[0].1.said);
    let is_right = |uses: &[(usize, &Mention)]| {
        uses.iter().all(|(index, mention)| finds_pool(outputs[*index].0, &mention.said))
    };
    let answering = slots.values().filter(|uses| !is_constant(uses) || is_right(uses));
    let answered: HashSet<usize> = answering.flatten().map(|(index, _)| *index).collect();
    let is_label = |uses: &[(usize, &Mention)]| {
        let wordlike = uses.iter().all(|(_, mention)| mention.wordlike);
        // A legend such as `Moves: n, e, s, w` comes with real answers, whatever the cave.
        let lists_moves = matches!(&uses[0].1.said, PathAnswer::Path(given) if given.moves.iter().collect::<HashSet<_>>().len() == given.moves.len());
        let is_legend =
            lists_moves && uses.len() > 1 && uses.iter().any(|(index, _)| answered.contains(index));
        is_constant(uses) && !is_right(uses) && (wordlike || is_legend)
    };
    slots.iter().filter(|(_, uses)| is_label(uses)).map(|(slot, _)| *slot).collect()
}

fn path(mentions: &[Mention], labels: &HashSet<&str>, take_first: bool) -> PathAnswer {
    let meant = || mentions.iter().filter(|mention| !labels.contains(mention.slot.as_str()));
    let Some(last) = meant().next_back() else { return PathAnswer::NoPath };
    let on_line: Vec<&Mention> = meant().filter(|mention| mention.line == last.line).collect();
    let moves = |mention: &Mention| match &mention.said {
        PathAnswer::Path(given) => Some(given.moves.clone()),
        _ => None,
    };
    if on_line.iter().all(|mention| moves(mention) == moves(last)) {
        let irregularity = |mention: &&&Mention| match &mention.said {
            PathAnswer::Path(given) => (given.other_letters, given.has_capitals()),
            _ => (true, true),
        };
        return on_line.iter().min_by_key(irregularity).unwrap_or(&last).said.clone();
    }
    match on_line[..] {
        // `Path: wwsse, and back: wnnee` gives one answer, and something else.
        [first, second] if second.labelled => if take_first { first } else { second }.said.clone(),
        _ => {
            let texts = on_line.iter().filter_map(|mention| match &mention.said {
                PathAnswer::Path(given) => Some(given.text.as_str()),
                _ => None,
            });
            PathAnswer::Guesses(texts.collect::<Vec<_>>().join(" "))
        }
    }
}
