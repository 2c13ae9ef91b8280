//! Choosing the class to call or to start, and the files to compile with it.

use itertools::Itertools;

use super::units::{TypeIndex, Unit};
use crate::languages::paths::{folder, stem};
use crate::languages::plan::BuildPlan;
use crate::languages::ranking::{Ranking, Role};
use crate::languages::source::{Source, SourceSet};

pub fn program_plan(entry: &Source, all: &SourceSet, ranking: &Ranking) -> BuildPlan {
    let (unit, units) = (Unit::read(entry), all.iter().map(Unit::read).collect::<Vec<_>>());
    // Where the braces do not match, the compiler will say so.
    let main_class =
        unit.main_class("").or_else(|| Some(format!("{}{}", unit.package, stem(&entry.path))));
    let sources = TypeIndex::new(&units).reachable(&[&unit], ranking);
    BuildPlan { main_class, ..BuildPlan::new(&entry.path, sources) }
}

/// The class with a `main` that uses it, and then the class alone, in case that `main` does not compile.
pub fn class_plans(name: &str, all: &SourceSet, ranking: &Ranking) -> Vec<BuildPlan> {
    let units: Vec<Unit> = all.iter().map(Unit::read).collect();
    let classes = units.iter().flat_map(|unit| unit.types.iter().map(move |class| (unit, class)));
    let declaring = classes.filter(|(_, class)| class.rsplit('$').next() == Some(name));
    let declaring = declaring.unique_by(|(unit, _)| unit.path()).collect();
    let fit = |(unit, _): &(&Unit, _)| stem(unit.path()) == name;
    let Some((unit, class)) =
        ranking.choose(Role::Subject, declaring, |(unit, _)| unit.path(), fit)
    else {
        return Vec::new();
    };
    let index = TypeIndex::new(&units);
    let plan = |main: Option<&Unit>| {
        let other = main.filter(|main| main.path() != unit.path());
        let roots: Vec<&Unit> = std::iter::once(unit).chain(other).collect();
        BuildPlan {
            main_class: main.and_then(|main| main.main_class(class)),
            main_file: main.map(|main| main.path().to_owned()),
            class: Some(format!("{}{class}", unit.package)),
            ..BuildPlan::new(unit.path(), index.reachable(&roots, ranking))
        }
    };
    match main_using(unit, &units, ranking) {
        Some(main) if main.path() != unit.path() => vec![plan(Some(main)), plan(None)],
        own => vec![plan(own)],
    }
}

/// The file whose `main` reaches the class. The class's own is the likeliest.
fn main_using<'u>(
    class: &'u Unit,
    units: &'u [Unit<'u>],
    ranking: &Ranking,
) -> Option<&'u Unit<'u>> {
    let is_own = |unit: &Unit| unit.path() == class.path();
    let target = TypeIndex::new([class]);
    let uses_class = |unit: &Unit| !target.used_by(unit).is_empty();
    let users = TypeIndex::new(units.iter().filter(|unit| uses_class(unit)));
    let reaches = |main: &Unit| uses_class(main) || !users.used_by(main).is_empty();
    let fits = |main: &&Unit| is_own(main) || !main.clashes_with(class) && reaches(main);
    let mains = units.iter().filter(|unit| !unit.mains.is_empty()).filter(fits).collect();
    let fit = |main: &&Unit| {
        (is_own(main), uses_class(main), folder(main.path()) == folder(class.path()))
    };
    ranking.choose(Role::Entry, mains, |main| main.path(), fit)
}
