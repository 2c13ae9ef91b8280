//! Which source file uses items of which other, with re-exports followed to the defining file.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::LazyLock;

use regex::Regex;

static NOT_CODE: LazyLock<Regex> = LazyLock::new(|| {
    let literals = r##"r#"(?s:.*?)"#|\br"[^"]*"|"(?s:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)'"##;
    Regex::new(&format!(r"//.*|{literals}|#\[cfg\(test\)\]\s*mod \w+ \{{(?s:.*)")).unwrap()
});
static USE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\buse ([^;]+);").unwrap());
static PATH: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w+(::\w+)+").unwrap());
static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^(?:pub\S* )?(?:const )?(?:fn|struct|enum|trait|type|const|static) (\w+)")
        .unwrap()
});

/// A file's text without comments, literals and its module of tests.
pub fn code(text: &str) -> String {
    NOT_CODE.replace_all(text, " ").into_owned()
}

struct Module {
    file: String,
    /// Each name that a `use` brings in, or `*`, with its path.
    imports: Vec<(String, String)>,
    paths: BTreeSet<String>,
    definitions: BTreeSet<String>,
}

#[derive(Clone)]
enum Target {
    Module(String),
    /// An item, by the module that defines it.
    Item(String),
}

/// The modules by their paths, such as `crate::text::decode`.
pub struct ModuleGraph(BTreeMap<String, Module>);

impl ModuleGraph {
    /// Takes each file's path beneath `src`, and its text.
    pub fn new<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> ModuleGraph {
        let module = |(file, text): (&str, &str)| {
            let code = code(text);
            let imports: Vec<_> =
                USE.captures_iter(&code).flat_map(|found| expand(&found[1])).collect();
            let rest = USE.replace_all(&code, "");
            let paths = PATH.find_iter(&rest).map(|path| path.as_str().to_owned());
            let paths = paths.chain(imports.iter().map(|(_, path)| path.clone())).collect();
            let definitions =
                DEFINITION.captures_iter(&code).map(|found| found[1].to_owned()).collect();
            let name =
                format!("crate/{file}").replace("/mod.rs", "").replace("crate/lib.rs", "crate");
            let name = name.trim_end_matches(".rs").replace('/', "::");
            (name, Module { file: file.to_owned(), imports, paths, definitions })
        };
        ModuleGraph(files.into_iter().map(module).collect())
    }

    /// Several targets where `cfg` chooses between imports, and none for another crate's path.
    fn resolve(&self, from: &str, path: &str) -> Vec<Target> {
        let mut targets = vec![Target::Module(from.to_owned())];
        for name in path.split("::") {
            let step = |target: Target| match target {
                Target::Module(module) => self.look_up(&module, name),
                item => vec![item],
            };
            targets = targets.into_iter().flat_map(step).collect();
        }
        targets
    }

    fn look_up(&self, path: &str, name: &str) -> Vec<Target> {
        let child = format!("{path}::{name}");
        match (name, self.0.get(path)) {
            ("crate", _) => vec![Target::Module("crate".into())],
            ("self", _) => vec![Target::Module(path.into())],
            ("super", _) => vec![Target::Module(path.rsplit_once("::").unwrap().0.into())],
            _ if self.0.contains_key(&child) => vec![Target::Module(child)],
            (_, None) => Vec::new(),
            (_, Some(module)) if name == "*" || module.definitions.contains(name) => {
                vec![Target::Item(path.into())]
            }
            (_, Some(module)) => {
                let follow = |(alias, import): &(String, String)| {
                    let globbed = format!("{path}::{}", import.trim_end_matches("::*"));
                    let defines = |other: &Module| other.definitions.contains(name);
                    // `use time::time` would otherwise be followed for ever.
                    if alias == name && import.split("::").next() != Some(name) {
                        self.resolve(path, import)
                    } else if alias == "*" && self.0.get(&globbed).is_some_and(defines) {
                        vec![Target::Item(globbed)]
                    } else {
                        Vec::new()
                    }
                };
                module.imports.iter().flat_map(follow).collect()
            }
        }
    }

    fn uses(&self, from: &str) -> BTreeSet<String> {
        let targets = self.0[from].paths.iter().flat_map(|path| self.resolve(from, path));
        let defining = |target| match target {
            Target::Item(module) if module != from => Some(module),
            _ => None,
        };
        targets.filter_map(defining).collect()
    }

    /// The shortest cycle through each file that is on one, as `a.rs -> b.rs -> a.rs`.
    pub fn cycles(&self) -> Vec<String> {
        let uses: BTreeMap<_, _> = self.0.keys().map(|name| (name, self.uses(name))).collect();
        let shortest = |start| {
            let (mut routes, mut seen) = (VecDeque::from([vec![start]]), BTreeSet::new());
            while let Some(mut route) = routes.pop_front() {
                let next = &uses[route.last().unwrap()];
                if next.contains::<String>(start) {
                    let first = (0..route.len()).min_by_key(|&at| route[at]).unwrap();
                    route.rotate_left(first);
                    route.push(route[0]);
                    let files: Vec<&str> = route.iter().map(|&name| &*self.0[name].file).collect();
                    return Some(files.join(" -> "));
                }
                let unseen = next.iter().filter(|&name| seen.insert(name));
                routes.extend(unseen.map(|name| [&route[..], &[name]].concat()));
            }
            None
        };
        Vec::from_iter(self.0.keys().filter_map(shortest).collect::<BTreeSet<_>>())
    }
}

/// `a::{self, b as c}` as `(a, a)` and `(c, a::b)`.
fn expand(tree: &str) -> Vec<(String, String)> {
    let (mut prefixes, mut imports) = (vec![String::new()], Vec::new());
    for piece in tree.split_inclusive(['{', '}', ',']) {
        let written = piece.trim_end_matches(['{', '}', ',']).trim();
        let full = format!("{}{written}", prefixes.last().unwrap()).replace("::self", "");
        if piece.ends_with('{') {
            prefixes.push(full);
        } else if !written.is_empty() {
            let (path, alias) =
                full.split_once(" as ").unwrap_or((&full, full.rsplit("::").next().unwrap()));
            imports.push((alias.to_owned(), path.to_owned()));
        }
        if piece.ends_with('}') {
            prefixes.pop();
        }
    }
    imports
}
