//! The types that each Java file declares and uses.

use std::collections::{BTreeSet, HashMap, HashSet};

use std::ops::Range;

use crate::languages::paths::{folder, stem};
use crate::languages::ranking::{Ranking, Role};
use crate::languages::source::Source;
use crate::syntax::Kind;

const MAX_NAME_PARTS: usize = 64;

/// What one file declares. It is read from tokens, so that a file with errors has a place too.
pub struct Unit<'a> {
    pub source: &'a Source,
    pub words: BTreeSet<&'a str>,
    /// With its final dot, or empty.
    pub package: String,
    imports: Vec<String>,
    /// See [`qualified_names`].
    qualified: Vec<String>,
    /// The name of each type as the JVM has it, without the package: `Outer$Inner`.
    pub types: Vec<String>,
    /// The name and the whole text of each top-level type, in order.
    pub declarations: Vec<(String, Range<usize>)>,
    /// The types that have a `main`.
    pub mains: Vec<String>,
}

impl<'a> Unit<'a> {
    pub fn read(source: &'a Source) -> Unit<'a> {
        let words = source.words();
        let (package, imports, types, declarations, mains) = Default::default();
        let distinct = words.iter().copied().collect();
        let mut unit = Unit {
            source,
            words: distinct,
            package,
            imports,
            qualified: qualified_names(source),
            types,
            declarations,
            mains,
        };
        if unit.words.contains("forName") {
            let strings = source.strings().map(|(_, string)| string);
            unit.words
                .extend(strings.flat_map(|string| string.split(|c| !is_name_part(c) || c == '$')));
        }
        // For each open brace, the type that it opens.
        let mut open: Vec<Option<String>> = Vec::new();
        let (mut declared, mut start) = (None, 0);
        for at in 0..words.len() {
            let dotted = || {
                words[at + 1..]
                    .iter()
                    .take_while(|w| **w != ";")
                    .filter(|w| **w != "static")
                    .take(MAX_NAME_PARTS)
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
                ["}", ..] => {
                    if let (Some(Some(name)), true) = (open.pop(), open.is_empty()) {
                        let span = source.tokens[start].span.start..source.tokens[at].span.end;
                        unit.declarations.push((name, span));
                        start = at + 1;
                    }
                }
                [";", ..] if open.is_empty() => start = at + 1,
                _ => {}
            }
        }
        unit
    }

    pub fn path(&self) -> &'a str {
        &self.source.path
    }

    pub fn top_types(&self) -> impl Iterator<Item = &String> {
        self.types.iter().filter(|name| !name.contains('$'))
    }

    /// The full name of its main class, preferring `class`, then the one that the file is named for.
    pub fn main_class(&self, class: &str) -> Option<String> {
        let best =
            self.mains.iter().min_by_key(|name| (*name != class, *name != stem(self.path())))?;
        Some(format!("{}{best}", self.package))
    }

    pub fn clashes_with(&self, other: &Unit) -> bool {
        self.package == other.package && self.top_types().any(|name| other.types.contains(name))
    }

    /// Each package that it could be naming, with its final dot: its own, and `a.` and `a.b.` for
    /// an `a.b.C` in its code or strings.
    pub fn visible_packages(&self) -> BTreeSet<&str> {
        let prefixes = self.qualified.iter().flat_map(|name| {
            name.match_indices('.').take(MAX_NAME_PARTS).map(move |(at, _)| &name[..=at])
        });
        prefixes.chain([self.package.as_str()]).collect()
    }
}

/// Each name with a dot in it, such as `a.b.C`, in the code or in its strings.
pub fn qualified_names(source: &Source) -> Vec<String> {
    let (mut code, mut before) = (String::new(), Kind::Symbol);
    for (token, word) in source.tokens.iter().zip(source.words()) {
        if token.kind != Kind::Symbol && before != Kind::Symbol {
            code.push(' ');
        }
        code += word;
        before = token.kind;
    }
    let names = code.split(|c: char| !is_name_part(c) && c != '.');
    names.filter(|name| name.contains('.')).map(String::from).collect()
}

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

/// The files that declare each top-level type, by its package and then its name.
pub struct TypeIndex<'u>(HashMap<&'u str, HashMap<&'u str, Vec<&'u Unit<'u>>>>);

impl<'u> TypeIndex<'u> {
    pub fn new(units: impl IntoIterator<Item = &'u Unit<'u>>) -> TypeIndex<'u> {
        let mut index = TypeIndex(HashMap::new());
        for unit in units {
            let package = index.0.entry(&unit.package).or_default();
            unit.top_types().for_each(|name| package.entry(name).or_default().push(unit));
        }
        index
    }

    /// The package, the name and the declaring files of each type that `user` names.
    pub fn used_by<'s>(&'s self, user: &'s Unit) -> Vec<(&'s str, &'s str, &'s [&'u Unit<'u>])> {
        let imported: HashMap<&str, &str> = user
            .imports
            .iter()
            .filter_map(|name| name.rsplit_once('.'))
            .map(|(a, b)| (b, a))
            .collect();
        let mut used = Vec::new();
        for package in user.visible_packages() {
            let Some(types) = self.0.get(package) else { continue };
            // Going through the smaller of the two keeps the whole search linear.
            let names: Vec<&str> = if types.len() < user.words.len() {
                types.keys().copied().filter(|name| user.words.contains(name)).collect()
            } else {
                user.words.iter().copied().collect()
            };
            for name in names {
                let is_shadowed =
                    imported.get(name).is_some_and(|from| Some(*from) != package.strip_suffix('.'));
                let declaring = types.get(name).filter(|_| !is_shadowed);
                used.extend(declaring.map(|units| (package, name, units.as_slice())));
            }
        }
        used
    }

    /// The roots and every file that they reach.
    pub fn reachable(&self, roots: &[&'u Unit<'u>], ranking: &Ranking) -> Vec<String> {
        let types = |unit: &'u Unit| unit.top_types().map(|name| (&*unit.package, name.as_str()));
        let mut declared: HashSet<(&str, &str)> =
            roots.iter().flat_map(|root| types(root)).collect();
        let (mut found, mut next) = (roots.to_vec(), 0);
        while let Some(&user) = found.get(next) {
            let mut used = self.used_by(user);
            used.sort_by_key(|&(package, name, _)| (package, name));
            for (_, name, declaring) in used {
                let is_new =
                    |other: &&'u Unit<'u>| !types(other).any(|name| declared.contains(&name));
                let fit = |other: &&Unit| {
                    (folder(other.path()) == folder(user.path()), stem(other.path()) == name)
                };
                let declaring = declaring.iter().copied().filter(is_new).collect();
                if let Some(best) = ranking.choose(Role::Helper, declaring, |unit| unit.path(), fit)
                {
                    declared.extend(types(best));
                    found.push(best);
                }
            }
            next += 1;
        }
        found.into_iter().map(|unit| unit.path().to_owned()).collect()
    }
}
