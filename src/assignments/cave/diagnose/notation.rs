//! Mistakes in writing down a path that was found.

use super::reach::{Reach, Seen, undone};
use super::collector::Casebook;
use crate::assignments::cave::checks::PATH_CHECKS;
use crate::assignments::cave::engine::End;
use crate::assignments::cave::judge::path_finding;
use crate::assignments::cave::mistakes::Mistake;
use crate::assignments::cave::path::Slip;
use crate::assignments::cave::searches;

/// A walk from the pool to the start has all of these at once.
const FROM_THE_POOL: [Slip; 3] = [Slip::Reversed, Slip::NorthSouth, Slip::EastWest];

/// The fewest slips that, made on every cave, account for the paths. None when two sets do alike.
pub fn slips(seen: &[Seen<'_>]) -> Vec<Slip> {
    let given = seen.iter().filter(|seen| seen.known().path.is_some());
    let given: Vec<_> =
        given.filter_map(|seen| Some((&seen.known().cave, &seen.answer.given()?.moves))).collect();
    let mended = |slips: &[Slip]| -> Vec<bool> {
        given
            .iter()
            .map(|(cave, moves)| undone(moves, slips).iter().any(|path| cave.is_path(path)))
            .collect()
    };
    let as_given = mended(&[]);
    if !as_given.contains(&false) {
        return Vec::new();
    }
    let count = |right: &[bool]| right.iter().filter(|right| **right).count();

    let mut fitting: Vec<(usize, Vec<Slip>)> = Vec::new();
    for set in 1..1 << Slip::OF_MOVES.len() {
        let slips: Vec<Slip> = Slip::OF_MOVES
            .into_iter()
            .enumerate()
            .filter(|(bit, _)| set >> bit & 1 == 1)
            .map(|(_, slip)| slip)
            .collect();
        let right = mended(&slips);
        let is_contradicted = as_given.iter().zip(&right).any(|(before, after)| *before && !after);
        if is_contradicted || count(&right) <= count(&as_given) {
            continue;
        }
        // Paths that stay wrong must be few, or wrong because the search stopped or kept dead ends.
        let has_other_cause = |(cave, moves): &(&_, &Vec<_>)| {
            let paths = undone(moves, &slips);
            paths.len() == 1
                && (searches::has_dead_ends(cave, &paths[0])
                    || cave.walk(&paths[0]).end == End::Elsewhere)
        };
        let stray = given
            .iter()
            .zip(&right)
            .filter(|(one, right)| !**right && !has_other_cause(one))
            .count();
        let gained = count(&right) - count(&as_given);
        if stray * 3 <= gained
            && (gained > 2 || count(&right) == given.len())
            && (slips.len() == 1 || gained > 2)
        {
            fitting.push((count(&right), slips));
        }
    }
    fitting.sort_by_key(|(right, slips)| (std::cmp::Reverse(*right), slips.len()));
    match &fitting[..] {
        [(best, first), (next, second), ..] if best == next && first.len() == second.len() => {
            Vec::new()
        }
        [(_, slips), ..] => slips.clone(),
        [] => Vec::new(),
    }
}

pub fn name(book: &mut Casebook<'_>, seen: &[Seen<'_>], slips: &[Slip]) {
    let found: Vec<&Seen<'_>> = seen.iter().filter(|seen| seen.reach.found()).collect();
    let is_from_pool = FROM_THE_POOL.iter().all(|slip| slips.contains(slip));
    let both_ends = slips.contains(&Slip::FirstMissing) && slips.contains(&Slip::LastMissing);
    for &slip in slips {
        if (is_from_pool && FROM_THE_POOL[1..].contains(&slip))
            || (both_ends && slip == Slip::LastMissing)
        {
            continue;
        }
        let shows_it = |seen: &&&Seen<'_>| {
            seen.answer.given().is_none_or(|given| slip.make(&given.moves) != given.moves)
        };
        let cases: Vec<&Seen<'_>> = found.iter().filter(shows_it).copied().collect();
        let Some(diagnosis) = book.name(Mistake::of_slip(slip), &cases, PATH_CHECKS) else {
            continue;
        };
        let message = match slip {
            Slip::Reversed if is_from_pool => "Your path leads from the pool back to the start",
            Slip::FirstMissing if both_ends => "Your path leaves out its first and its last move",
            Slip::FirstMissing => "Your path leaves out its first move",
            Slip::LastMissing => "Your path leaves out its last move",
            _ => &diagnosis.message,
        };
        diagnosis.message = message.to_owned();
        // On one cave another slip may fit as well, and the picture must name this one.
        if let Some(example) = cases.iter().find(|seen| seen.index == diagnosis.example) {
            let is_alone = slips.len() == 1 && example.reach == Reach::Found;
            let but = if is_alone { "" } else { " but for your other mistakes" };
            diagnosis.finding = path_finding(example.answer, &format!("{}{but}", slip.remark()));
        }
    }

    let in_other_letters =
        |seen: &&&Seen<'_>| seen.answer.given().is_some_and(|given| given.other_letters);
    book.name(
        Mistake::OtherLetters,
        &found.iter().filter(in_other_letters).copied().collect::<Vec<_>>(),
        PATH_CHECKS,
    );

    let with_dead_ends: Vec<&Seen<'_>> =
        seen.iter().filter(|seen| seen.reach == Reach::DeadEnds).collect();
    let strayed = seen
        .iter()
        .filter(|seen| seen.reach == Reach::Strayed && seen.known().path.is_some())
        .count();
    if strayed <= with_dead_ends.len() {
        book.name(Mistake::HasDeadEnds, &with_dead_ends, PATH_CHECKS);
    }
}
