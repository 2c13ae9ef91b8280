//! Finding Java's classes and `main`s, and the files that each of them needs.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::rank::{choice_note, is_aside};
use super::{Choice, Plan, Source, folder, stem};
use crate::model::Note;

/// What one file declares.
pub struct Unit<'a> {
    source: &'a Source,
    words: BTreeSet<&'a str>,
    /// With its final dot, or empty.
    package: String,
    imports: Vec<String>,
    /// The name of each type as the JVM has it, without the package: `Outer$Inner`.
    types: Vec<String>,
    /// The types that have a `main`.
    mains: Vec<String>,
}

impl<'a> Unit<'a> {
    fn read(source: &'a Source) -> Unit<'a> {
        let words = source.words();
        let (package, imports, types, mains) = Default::default();
        let mut unit =
            Unit { source, words: words.iter().copied().collect(), package, imports, types, mains };
        // For each open brace, the type that it opens.
        let mut open: Vec<Option<String>> = Vec::new();
        let mut declared = None;
        for at in 0..words.len() {
            let dotted = || {
                words[at + 1..]
                    .iter()
                    .take_while(|w| **w != ";")
                    .filter(|w| **w != "static")
                    .take(64)
                    .copied()
                    .collect::<String>()
            };
            let is_member = at > 0 && words[at - 1] == ".";
            match words[at..] {
                ["package", ..] if open.is_empty() => unit.package = dotted() + ".",
                ["import", ..] if open.is_empty() => unit.imports.push(dotted()),
                ["class" | "interface" | "enum", name, ..] | ["record", name, "(" | "<", ..]
                    if !is_member =>
                {
                    declared = match open.last() {
                        None => Some(name.to_owned()),
                        Some(outer) => outer
                            .as_ref()
                            .filter(|outer| outer.len() < 200)
                            .map(|outer| format!("{outer}${name}")),
                    };
                    unit.types.extend(declared.clone());
                }
                ["void", "main", "(", ..] => match open.last() {
                    // Since Java 25 a file may leave the class out.
                    None => unit.mains.push(stem(&source.path).to_owned()),
                    Some(owner) => unit.mains.extend(owner.clone()),
                },
                ["{", ..] => open.push(declared.take()),
                ["}", ..] => drop(open.pop()),
                _ => {}
            }
        }
        unit
    }

    fn path(&self) -> &'a str {
        &self.source.path
    }

    fn top_types(&self) -> impl Iterator<Item = &String> {
        self.types.iter().filter(|name| !name.contains('$'))
    }

    /// The full name of its main class, preferring `class`, then the one that the file is named for.
    fn main_class(&self, class: &str) -> Option<String> {
        let best =
            self.mains.iter().min_by_key(|name| (*name != class, *name != stem(self.path())))?;
        Some(format!("{}{best}", self.package))
    }

    fn clashes_with(&self, other: &Unit) -> bool {
        self.package == other.package && self.top_types().any(|name| other.types.contains(name))
    }

    fn uses(&self, other: &Unit) -> bool {
        let by_reflection = self.words.contains("forName");
        other.top_types().any(|name| {
            let (full, suffix) = (format!("{}{name}", other.package), format!(".{name}"));
            let is_named = self.words.contains(name.as_str())
                || by_reflection && self.source.text.contains(name);
            let is_shadowed =
                self.imports.iter().any(|import| import.ends_with(&suffix) && *import != full);
            let is_visible = self.package == other.package
                || !other.package.is_empty() && self.source.text.contains(&other.package);
            is_named && is_visible && !is_shadowed
        })
    }
}

/// The package of a Java file, with its final dot.
pub fn package_of(path: &str, bytes: &[u8]) -> String {
    Unit::read(&Source::new(path, bytes)).package
}

pub fn starts(source: &Source) -> bool {
    source.words().windows(3).any(|three| three == ["void", "main", "("])
}

/// The roots and every file that they reach. Of two files that declare one type, the better is taken.
fn needed(roots: &[&Unit], all: &[Unit]) -> Vec<String> {
    let mut found = roots.to_vec();
    let mut next = 0;
    while let Some(&user) = found.get(next) {
        let mut used: Vec<&Unit> = all.iter().filter(|other| user.uses(other)).collect();
        used.sort_by_key(|other| {
            let is_exact = other.types.iter().any(|name| name == stem(other.path()));
            (folder(other.path()) != folder(user.path()), !is_exact, is_aside(other.path()))
        });
        for other in used {
            if !found.iter().any(|known| known.path() == other.path() || known.clashes_with(other))
            {
                found.push(other);
            }
        }
        next += 1;
    }
    found.into_iter().map(|unit| unit.path().to_owned()).collect()
}

pub fn program_plans(entry: &Source, all: &[Source]) -> Vec<Plan> {
    let (unit, units) = (Unit::read(entry), all.iter().map(Unit::read).collect::<Vec<_>>());
    // Where the braces do not add up, the compiler will say so.
    let main_class =
        unit.main_class("").or_else(|| Some(format!("{}{}", unit.package, stem(&entry.path))));
    vec![Plan { main_class, ..Plan::new(&entry.path, needed(&[&unit], &units)) }]
}

/// The plans for the class contract, if some file declares the class.
pub fn class_plans(name: &str, all: &[Source]) -> Option<Choice> {
    let units: Vec<Unit> = all.iter().map(Unit::read).collect();
    let declaration =
        |unit: &Unit| unit.types.iter().find(|t| t.rsplit('$').next() == Some(name)).cloned();
    let merit = |unit: &Unit| (stem(unit.path()) == name, !is_aside(unit.path()));
    let mut declaring: Vec<&Unit> =
        units.iter().filter(|unit| declaration(unit).is_some()).collect();
    declaring.sort_by_key(|unit| (Reverse(merit(unit)), Reverse(unit.source.tokens.len())));
    let (&best, others) = declaring.split_first()?;
    let is_tied = |unit: &&Unit| merit(unit) == merit(best);
    let differs = |unit: &Unit| unit.source.text != best.source.text;
    let paths: Vec<&str> = others.iter().map(|unit| unit.path()).collect();
    let is_tie = others.iter().any(|unit| is_tied(unit) && differs(unit));
    let mut notes =
        Vec::from_iter(choice_note(&format!("declare {name}"), best.path(), &paths, is_tie));

    let mut plans = Vec::new();
    for unit in declaring.iter().copied().filter(is_tied).take(3) {
        let class = declaration(unit)?;
        let plan = |main: Option<&Unit>| {
            let roots: Vec<&Unit> =
                std::iter::once(unit).chain(main.filter(|m| m.path() != unit.path())).collect();
            Plan {
                main_class: main.and_then(|main| main.main_class(&class)),
                main_file: main.map(|main| main.path().to_owned()),
                class: Some(format!("{}{class}", unit.package)),
                ..Plan::new(unit.path(), needed(&roots, &units))
            }
        };
        if !unit.mains.is_empty() {
            plans.push(plan(Some(unit)));
            continue;
        }
        let (mains, is_tie) = mains_using(unit, &units);
        if let (true, Some((first, rest))) = (plans.is_empty(), mains.split_first()) {
            let rest: Vec<&str> = rest.iter().map(|main| main.path()).collect();
            let alone = || Note::new(format!("The main in {} was used.", first.path()));
            notes.push(
                choice_note("have a main", first.path(), &rest, is_tie).unwrap_or_else(alone),
            );
        }
        plans.extend(mains.into_iter().take(2).map(Some).chain([None]).map(plan));
    }
    Some(Choice { plans, notes })
}

/// The other files whose `main` reaches the class, best first, and whether the first two tie.
fn mains_using<'u, 'a>(class: &Unit, units: &'u [Unit<'a>]) -> (Vec<&'u Unit<'a>>, bool) {
    let reaches = |main: &Unit| {
        main.uses(class) || units.iter().any(|between| main.uses(between) && between.uses(class))
    };
    let fits = |main: &&Unit| !main.mains.is_empty() && !main.clashes_with(class) && reaches(main);
    let merit = |main: &Unit| {
        let is_near = folder(main.path()) == folder(class.path());
        (main.uses(class), !is_aside(main.path()), is_near, stem(main.path()) == "Main")
    };
    let mut mains: Vec<&Unit> = units.iter().filter(fits).collect();
    mains.sort_by_key(|main| (Reverse(merit(main)), Reverse(main.source.tokens.len())));
    let is_tie = matches!(mains[..], [first, second, ..] if merit(first) == merit(second));
    (mains, is_tie)
}
