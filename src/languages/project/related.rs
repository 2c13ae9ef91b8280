//! Which files start a program, and which belong with it, in the languages other than Java.

use super::{Plan, Source, file_name, folder, rank, stem};
use crate::syntax::Token;

/// C and C++: `main(...) {`.
pub fn defines_main(source: &Source) -> bool {
    let words = source.words();
    words.windows(2).enumerate().any(|(at, pair)| {
        pair == ["main", "("]
            && words[at..].iter().take(64).find(|w| ["{", ";"].contains(w)) == Some(&"{")
    })
}

pub fn rust_starts(source: &Source) -> bool {
    source.path != "build.rs" && source.words().windows(3).any(|three| three == ["fn", "main", "("])
}

/// Some line at the margin does more than define or import.
pub fn python_starts(source: &Source) -> bool {
    let code = crate::syntax::code_only(&source.path, &source.text);
    let defining = ["def ", "class ", "import ", "from ", "async ", "@", ")", "]", "}"];
    let acts = |line: &str| {
        let is_constant = line.split_once('=').is_some_and(|(name, _)| name == name.to_uppercase());
        line.starts_with(|c: char| !c.is_whitespace())
            && !defining.iter().any(|start| line.starts_with(start))
            && !is_constant
            && line.contains(['(', ':'])
    };
    code.lines().any(acts)
}

/// Some statement outside every brace does more than define or export.
pub fn script_starts(source: &Source) -> bool {
    let defining = [
        "function",
        "class",
        "import",
        "export",
        "module",
        "exports",
        "use",
        "namespace",
        "declare",
    ];
    let (mut depth, mut first) = (0usize, None);
    for word in source.words().into_iter().skip_while(|word| ["<", "?", "php"].contains(word)) {
        let acts = !defining.contains(first.get_or_insert(word));
        match word {
            "(" | "echo" | "print" if depth == 0 && acts => return true,
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 && [";", "}"].contains(&word) {
            first = None;
        }
    }
    false
}

pub fn by_mention(user: &Source, used: &Source) -> bool {
    stem(&user.path) != stem(&used.path) && user.mentions(stem(&used.path))
}

/// The other file is named on a line that imports.
pub fn by_import(user: &Source, used: &Source) -> bool {
    let name = match stem(&used.path) {
        "__init__" | "mod" => file_name(folder(&used.path).trim_end_matches('/')),
        name => name,
    };
    let is_near = folder(&used.path).starts_with(folder(&user.path))
        || folder(&user.path).starts_with(folder(&used.path));
    let subfolder = folder(&used.path).strip_prefix(folder(&user.path)).unwrap_or_default();
    let imports = |line: &str| {
        let words: Vec<&str> = line
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .filter(|w| !w.is_empty())
            .collect();
        let named = |part: &str| words.contains(&part);
        // In `from a import b`, b is a file only if a is its folder.
        let is_member = words.first() == Some(&"from")
            && subfolder.is_empty()
            && words.get(1) != Some(&name)
            && words.get(1) != Some(&"import");
        words.first().is_some_and(|first| ["import", "from", "mod", "pub"].contains(first))
            && !line.trim_start().starts_with(['#', '/'])
            && named(name)
            && !is_member
            && subfolder.split_terminator('/').all(named)
    };
    is_near && user.text.lines().any(imports)
}

/// The other file is named in a string on a line that includes or requires.
pub fn by_file_name(user: &Source, used: &Source) -> bool {
    let names_it = |string: &str| {
        file_name(string) == file_name(&used.path)
            || string.starts_with('.') && file_name(string) == stem(&used.path)
    };
    let loads = |token: &Token| {
        let start = user.text.floor_char_boundary(token.span.start.saturating_sub(200));
        let line = user.text[start..token.span.start].rsplit('\n').next().unwrap_or_default();
        ["include", "require", "import", "from"].iter().any(|word| line.contains(word))
    };
    user.strings().any(|(token, string)| names_it(string) && loads(token))
}

/// The entry and all that it reaches.
fn reached(entry: &Source, all: &[Source], uses: impl Fn(&Source, &Source) -> bool) -> Vec<String> {
    let mut found = vec![entry];
    let mut next = 0;
    while let Some(&user) = found.get(next) {
        let mut used: Vec<&Source> = all.iter().filter(|other| uses(user, other)).collect();
        // Of files with one name, the nearest is meant.
        used.sort_by_key(|other| {
            (folder(&other.path) != folder(&user.path), rank::is_aside(&other.path))
        });
        for other in used {
            if found.iter().all(|known| file_name(&known.path) != file_name(&other.path)) {
                found.push(other);
            }
        }
        next += 1;
    }
    found.into_iter().map(|source| source.path.clone()).collect()
}

pub fn entry_alone(entry: &Source, _: &[Source]) -> Vec<Plan> {
    vec![Plan::new(&entry.path, vec![entry.path.clone()])]
}

pub fn everything(entry: &Source, all: &[Source]) -> Vec<Plan> {
    let others = all.iter().map(|source| source.path.clone()).filter(|path| *path != entry.path);
    vec![Plan::new(&entry.path, std::iter::once(entry.path.clone()).chain(others).collect())]
}

pub fn python_plans(entry: &Source, all: &[Source]) -> Vec<Plan> {
    vec![Plan::new(&entry.path, reached(entry, all, by_import))]
}

pub fn script_plans(entry: &Source, all: &[Source]) -> Vec<Plan> {
    vec![Plan::new(&entry.path, reached(entry, all, by_file_name))]
}

/// Every file that has no `main` of its own; failing that, fewer and fewer.
pub fn c_plans(entry: &Source, all: &[Source]) -> Vec<Plan> {
    let is_part = |part: &Source| {
        !defines_main(part)
            && !all.iter().any(|user| user.path != part.path && by_file_name(user, part))
    };
    let parts: Vec<&Source> =
        all.iter().filter(|part| part.path != entry.path && is_part(part)).collect();
    let with = |keep: &dyn Fn(&Source) -> bool| {
        let kept = parts.iter().filter(|part| keep(part)).map(|part| part.path.clone());
        Plan::new(&entry.path, std::iter::once(entry.path.clone()).chain(kept).collect())
    };
    let includes_header_of =
        |user: &Source, used: &Source| user.strings().any(|(_, s)| stem(s) == stem(&used.path));
    let by_header = reached(entry, all, includes_header_of);
    let choices = [
        with(&|part| !rank::is_aside(&part.path) || by_header.contains(&part.path)),
        with(&|part| by_header.contains(&part.path)),
        with(&|_| false),
        with(&|_| true),
    ];
    let mut plans: Vec<Plan> = Vec::new();
    for plan in choices {
        if !plans.contains(&plan) {
            plans.push(plan);
        }
    }
    plans
}
