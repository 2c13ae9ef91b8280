//! Choosing by trial which place in a program's last lines holds its path.
//!
//! A place is a label, or a position among the things that could be paths. One place holds for all
//! the cases, so a program that prints several guesses earns what one of them would.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use itertools::Itertools;

use super::mentions::Mention;
use crate::assignments::cave::info::CaveInfo;
use crate::assignments::cave::path::{PathAnswer, PathVerdict, path_verdict};

/// These bound the trials. The places that occur in the most outputs are the ones tried.
const MAX_PLACES: usize = 64;
const MAX_FROM_EACH_END: usize = 8;

/// Paths on one line with no label between them. They have one place.
type Run<'m> = &'m [&'m Mention];

/// Each begins with the heading.
#[derive(PartialEq, Eq, Hash)]
enum Sign<'m> {
    Wording(&'m str, &'m str),
    Nearest(&'m str, &'m str),
}

/// In the order of preference among places that do equally well.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place<'m> {
    FromEnd(usize),
    FromStart(usize),
    /// The last, or the first, with these words round it on its line.
    Beside {
        label: &'m str,
        is_first: bool,
    },
    /// The last that stands alone under a line with these words.
    Under(&'m str),
}

/// The path that each output gives, from what it mentions after its final layout.
pub fn paths(outputs: &[(&CaveInfo, Vec<Mention>)]) -> Vec<PathAnswer> {
    let labels = label_slots(outputs);
    let meant = outputs.iter().map(|(_, mentions)| {
        mentions.iter().filter(|mention| !labels.contains(mention.slot.as_str())).collect_vec()
    });
    let meant = meant.collect_vec();
    let places = meant.iter().map(|mentions| places(mentions)).collect_vec();
    let fixed = fixed_slots(&meant);
    let read = |place: &Place<'_>| read(*place, &places, &meant, &fixed);
    let all = places.iter().flat_map(BTreeMap::keys).sorted().dedup_with_count();
    let commonest = all.sorted_by_key(|(count, _)| Reverse(*count)).take(MAX_PLACES);
    let readings = commonest.map(|(_, place)| place).sorted().map(read);
    let best = readings.min_by_key(|said| Reverse(merit(outputs, said)));
    best.unwrap_or_else(|| vec![PathAnswer::NoPath; outputs.len()])
}

/// An output that lacks the place may give its path in other words, as in `Solved: no, path: ws`.
/// So there the last run is taken that is not known to be a remark.
fn read<'m>(
    place: Place<'m>,
    places: &[BTreeMap<Place<'m>, Run<'m>>],
    mentions: &'m [Vec<&'m Mention>],
    fixed: &HashSet<&str>,
) -> Vec<PathAnswer> {
    let chosen = places.iter().map(|of_output| of_output.get(&place).copied()).collect_vec();
    let of_paths: HashSet<Sign<'_>> = chosen.iter().flatten().flat_map(|run| signs(run)).collect();
    let beside = mentions.iter().zip(&chosen).filter(|(_, chosen)| chosen.is_some());
    let of_remarks: HashSet<Sign<'_>> = (beside.flat_map(|(all, _)| runs(all)).flat_map(signs))
        .filter(|sign| !of_paths.contains(sign))
        .collect();
    let is_remark = |run: Run<'_>| {
        let [wording, word] = signs(run);
        let is_fixed = fixed.contains(run[0].slot.as_str()) && !of_paths.contains(&word);
        is_fixed || of_remarks.contains(&wording) || of_remarks.contains(&word)
    };
    let said = |(all, chosen): (&'m Vec<&'m Mention>, &Option<Run<'m>>)| {
        let run = chosen.or_else(|| runs(all).rfind(|run| !is_remark(run)));
        run.map_or(PathAnswer::NoPath, path)
    };
    mentions.iter().zip(&chosen).map(said).collect()
}

/// By which a run is known again: all the words round it, and the nearest ones.
fn signs<'m>(run: Run<'m>) -> [Sign<'m>; 2] {
    let heading = run[0].heading.as_deref().unwrap_or_default();
    [Sign::Wording(heading, &run[0].slot), Sign::Nearest(heading, &run[0].word)]
}

/// The slots that hold the same moves on several caves, as the Dutch `Gevonden: nee` does.
fn fixed_slots<'m>(mentions: &[Vec<&'m Mention>]) -> HashSet<&'m str> {
    let slots = mentions.iter().flatten().map(|&mention| (mention.slot.as_str(), &mention.said));
    let is_fixed = |said: &[&PathAnswer]| {
        matches!(said, [PathAnswer::Path(_), _, ..]) && said.iter().all_equal()
    };
    slots
        .into_group_map()
        .into_iter()
        .filter(|(_, said)| is_fixed(said))
        .map(|(slot, _)| slot)
        .collect()
}

fn runs<'m>(mentions: &'m [&'m Mention]) -> impl DoubleEndedIterator<Item = Run<'m>> {
    mentions.chunk_by(|a, b| a.line == b.line && b.word.is_empty())
}

fn places<'m>(mentions: &'m [&'m Mention]) -> BTreeMap<Place<'m>, Run<'m>> {
    let runs = runs(mentions).collect_vec();
    let mut places = BTreeMap::new();
    for (index, &run) in runs.iter().enumerate() {
        let from_end = runs.len() - 1 - index;
        if index < MAX_FROM_EACH_END {
            places.insert(Place::FromStart(index), run);
        }
        if from_end < MAX_FROM_EACH_END {
            places.insert(Place::FromEnd(from_end), run);
        }
        let label = run[0].slot.as_str();
        places.insert(Place::Beside { label, is_first: false }, run);
        places.entry(Place::Beside { label, is_first: true }).or_insert(run);
        places.extend(run[0].heading.as_deref().map(|heading| (Place::Under(heading), run)));
    }
    places
}

/// Compared field by field.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    /// Two for each right answer, and one for a path with a slip.
    halves: usize,
    right_in_lower_case: usize,
    /// Of wrong readings, the one that gets furthest is most likely the path, and not a remark.
    cells_walked: usize,
}

fn merit(outputs: &[(&CaveInfo, Vec<Mention>)], said: &[PathAnswer]) -> Merit {
    let (mut merit, mut rightly_empty) = (Merit::default(), 0);
    for ((info, _), said) in outputs.iter().zip(said) {
        match said {
            PathAnswer::NoPath if info.path.is_none() => rightly_empty += 1,
            PathAnswer::Path(given) if info.path.is_some() => {
                let halves = match path_verdict(info, given) {
                    PathVerdict::Right => 2,
                    PathVerdict::Nearly(_) => 1,
                    PathVerdict::Wrong => 0,
                };
                merit.halves += halves;
                merit.right_in_lower_case += usize::from(halves > 0 && !given.has_capitals());
                merit.cells_walked += info.cave.walk(&given.moves).cells.len().saturating_sub(1);
            }
            _ => {}
        }
    }
    // Any place that is seldom filled would be right where there is no path.
    if merit.halves > 0 {
        merit.halves += 2 * rightly_empty;
    }
    merit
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

/// What one run says. The same moves may be given twice, as in `wws (W, W, S)`.
fn path(run: &[&Mention]) -> PathAnswer {
    let paths = run.iter().map(|mention| match &mention.said {
        PathAnswer::Path(given) => Some(given),
        _ => None,
    });
    if !paths.clone().map(|given| given.map(|given| &given.moves)).all_equal() {
        return PathAnswer::Guesses(paths.flatten().map(|given| &given.text).join(" "));
    }
    let plainest = paths.flatten().min_by_key(|given| (given.other_letters, given.has_capitals()));
    plainest.map_or_else(|| run[0].said.clone(), |given| PathAnswer::Path(given.clone()))
}
