//! Choosing the class to call or to start, and the files to compile with it.

use std::cmp::Reverse;

use super::units::{TypeIndex, Unit};
use crate::languages::paths::{folder, is_draft, stem};
use crate::languages::plan::{BuildPlan, Selection, choice_note};
use crate::languages::source::{Source, SourceSet};
use crate::model::Note;

pub fn program_plan(entry: &Source, all: &SourceSet) -> BuildPlan {
    let (unit, units) = (Unit::read(entry), all.iter().map(Unit::read).collect::<Vec<_>>());
    // Where the braces do not match, the compiler will say so.
    let main_class =
        unit.main_class("").or_else(|| Some(format!("{}{}", unit.package, stem(&entry.path))));
    BuildPlan {
        main_class,
        ..BuildPlan::new(&entry.path, TypeIndex::new(&units).reachable(&[&unit]))
    }
}

/// The plans for the class contract, if some file declares the class.
pub fn select_class(name: &str, all: &SourceSet) -> Option<Selection> {
    let units: Vec<Unit> = all.iter().map(Unit::read).collect();
    let declaration =
        |unit: &Unit| unit.types.iter().find(|t| t.rsplit('$').next() == Some(name)).cloned();
    let rank = |unit: &Unit| (stem(unit.path()) == name, !is_draft(unit.path()));
    let mut declaring: Vec<&Unit> =
        units.iter().filter(|unit| declaration(unit).is_some()).collect();
    declaring.sort_by_cached_key(|unit| (Reverse(rank(unit)), Reverse(unit.source.tokens.len())));
    let (&best, others) = declaring.split_first()?;
    let is_tied = |unit: &&Unit| rank(unit) == rank(best);
    let differs = |unit: &Unit| unit.source.text != best.source.text;
    let paths: Vec<&str> = others.iter().map(|unit| unit.path()).collect();
    let is_tie = others.iter().any(|unit| is_tied(unit) && differs(unit));
    let mut notes =
        Vec::from_iter(choice_note(&format!("declare {name}"), best.path(), &paths, is_tie));

    let (index, mut plans) = (TypeIndex::new(&units), Vec::new());
    for unit in declaring.iter().copied().filter(is_tied).take(3) {
        let class = declaration(unit)?;
        let plan = |main: Option<&Unit>| {
            let other = main.filter(|main| main.path() != unit.path());
            let roots: Vec<&Unit> = std::iter::once(unit).chain(other).collect();
            BuildPlan {
                main_class: main.and_then(|main| main.main_class(&class)),
                main_file: main.map(|main| main.path().to_owned()),
                class: Some(format!("{}{class}", unit.package)),
                ..BuildPlan::new(unit.path(), index.reachable(&roots))
            }
        };
        if !unit.mains.is_empty() {
            plans.push(plan(Some(unit)));
            continue;
        }
        let (mains, is_tie) = mains_using(unit, &units);
        if let (true, Some((first, rest))) = (plans.is_empty(), mains.split_first()) {
            let rest: Vec<&str> = rest.iter().map(|main| main.path()).collect();
            let alone = || Note::new("entry", format!("The main in {} was used.", first.path()));
            notes.push(
                choice_note("have a main", first.path(), &rest, is_tie).unwrap_or_else(alone),
            );
        }
        plans.extend(mains.into_iter().take(2).map(Some).chain([None]).map(plan));
    }
    Some(Selection { plans, notes })
}

/// The other files whose `main` reaches the class, best first, and whether the first two tie.
fn mains_using<'u>(class: &'u Unit, units: &'u [Unit<'u>]) -> (Vec<&'u Unit<'u>>, bool) {
    let target = TypeIndex::new([class]);
    let uses_class = |unit: &Unit| !target.used_by(unit).is_empty();
    let users = TypeIndex::new(units.iter().filter(|unit| uses_class(unit)));
    let reaches = |main: &Unit| uses_class(main) || !users.used_by(main).is_empty();
    let fits = |main: &&Unit| !main.mains.is_empty() && !main.clashes_with(class) && reaches(main);
    let rank = |main: &Unit| {
        let is_near = folder(main.path()) == folder(class.path());
        (uses_class(main), !is_draft(main.path()), is_near, stem(main.path()) == "Main")
    };
    let mut mains: Vec<&Unit> = units.iter().filter(fits).collect();
    mains.sort_by_cached_key(|main| (Reverse(rank(main)), Reverse(main.source.tokens.len())));
    let is_tie = matches!(mains[..], [first, second, ..] if rank(first) == rank(second));
    (mains, is_tie)
}
