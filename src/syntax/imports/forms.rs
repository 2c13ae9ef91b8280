//! Reading the words of one import.

use super::import::{Import, ImportKind, ImportedName};
use crate::syntax::dialect::Dialect;
use crate::syntax::tables::ImportForm;
use crate::syntax::token::{Kind, Token};

pub type Word<'a> = (&'a Token, &'a str);

/// `words` begin with the keyword.
pub fn read(form: ImportForm, words: &[Word<'_>], dialect: Option<Dialect>) -> Vec<Import> {
    let has_string = words.iter().any(|(token, _)| token.kind == Kind::Literal);
    match form {
        // Go, which has no grammar here, writes `import "fmt"`.
        ImportForm::List if has_string => clause(words).into_iter().collect(),
        ImportForm::List => list(words, dialect),
        ImportForm::Header => header(words).into_iter().collect(),
        ImportForm::Clause => clause(words).into_iter().collect(),
        ImportForm::Expression => expression(&words[1..]),
        ImportForm::Call => expression(first_argument(words)),
        ImportForm::ModuleFile => match words {
            [_, (_, name)] | [_, (_, name), (_, ";")] => {
                vec![Import::new((*name).to_owned(), ImportKind::ModuleFile)]
            }
            _ => Vec::new(),
        },
    }
}

fn unquoted(literal: &str) -> &str {
    literal.trim_matches(['"', '\'', '`']).trim_start_matches("node:")
}

fn header(words: &[Word<'_>]) -> Option<Import> {
    let at = words.iter().position(|(token, text)| *text == "<" || token.kind == Kind::Literal)?;
    if words[at].1 != "<" {
        return Some(Import::new(unquoted(words[at].1).to_owned(), ImportKind::Quoted));
    }
    let inside = words[at + 1..].iter().map(|(_, text)| *text).take_while(|text| *text != ">");
    Some(Import::new(inside.collect(), ImportKind::SystemHeader))
}

fn clause(words: &[Word<'_>]) -> Option<Import> {
    let at = words.iter().position(|(token, _)| token.kind == Kind::Literal)?;
    let mut import = Import::new(unquoted(words[at].1).to_owned(), ImportKind::Quoted);
    let texts: Vec<&str> = words[..at].iter().skip(1).map(|(_, text)| *text).collect();
    if words[0].1 == "export" && texts.last() != Some(&"from") {
        return None;
    }
    let items = texts.strip_suffix(&["from"]).unwrap_or_default();
    let mut is_in_braces = false;
    for item in items.split(|text| [",", "}"].contains(text)) {
        is_in_braces |= item.first() == Some(&"{");
        let item = item.strip_prefix(&["{"]).unwrap_or(item);
        if let (Some(&member), Some(&local)) = (item.first(), item.last()) {
            let meant = if is_in_braces && member != "default" { member } else { "" };
            import.names.push(ImportedName { local: local.to_owned(), meant: meant.to_owned() });
        }
    }
    Some(import)
}

fn first_argument<'w, 'a>(call: &'w [Word<'a>]) -> &'w [Word<'a>] {
    let mut open = 0;
    let ends = |(_, text): &Word<'_>| {
        open += i32::from(*text == "(") - i32::from(*text == ")");
        *text == "," && open == 1
    };
    &call[1..call.iter().position(ends).unwrap_or(call.len())]
}

/// The strings of an expression as one path, or as one for each branch of a `?:`. Whatever else
/// stands in it is taken for a folder or a separator.
fn expression(words: &[Word<'_>]) -> Vec<Import> {
    let path_of = |branch: &[Word<'_>]| {
        let (mut path, mut follows_code) = (String::new(), false);
        for (token, text) in branch {
            if token.kind != Kind::Literal {
                follows_code |= *text == "," || (token.kind == Kind::Word && text.len() > 1);
                continue;
            }
            let mut piece = unquoted(text);
            if piece.starts_with(['$', '{']) {
                (piece, follows_code) = (piece.split_once('/')?.1, true);
            }
            if std::mem::take(&mut follows_code) {
                path =
                    format!("{}/", if path.is_empty() { "." } else { path.trim_end_matches('/') });
                piece = piece.trim_start_matches('/');
            }
            path.push_str(piece);
        }
        (!path.is_empty()).then(|| Import::new(path, ImportKind::Quoted))
    };
    words.split(|(_, text)| ["?", ":"].contains(text)).filter_map(path_of).collect()
}

fn list(words: &[Word<'_>], dialect: Option<Dialect>) -> Vec<Import> {
    let position = |word| words.iter().position(|(_, text)| *text == word);
    match words[0].1 {
        "from" => {
            let Some(at) = position("import") else { return Vec::new() };
            let leading_dots = words[1..].iter().take_while(|(_, text)| *text == ".").count();
            let package = words[1..at].iter().filter(|(token, _)| token.kind == Kind::Word);
            let all = listed(package.map(|(_, text)| *text).collect(), &words[at + 1..], false);
            all.into_iter().map(|import| Import { leading_dots, ..import }).collect()
        }
        // `using a = b;` declares a type.
        _ if position("=").is_some() => Vec::new(),
        _ => {
            let is_modifier = |(_, text): &Word<'_>| match dialect {
                Some(Dialect::Python) => false,
                Some(Dialect::Rust) => words[0].1 == "extern" && *text == "crate",
                _ => ["static", "function", "const", "namespace"].contains(text),
            };
            let modifier = words.get(1).filter(|word| is_modifier(word));
            let rest = &words[1 + usize::from(modifier.is_some())..];
            let mut all = listed(Vec::new(), rest, dialect == Some(Dialect::Python));
            if modifier.is_some_and(|(_, text)| *text == "namespace") {
                for import in &mut all {
                    (import.is_wildcard, import.names) = (true, Vec::new());
                }
            }
            all
        }
    }
}

/// Each path in a list such as `a.b as c, d` or `a::{b, c::*}`, beneath `parts`. Python's
/// `import a.b` `names_first_part`, where other imports name their last.
fn listed<'a>(mut parts: Vec<&'a str>, words: &[Word<'a>], names_first_part: bool) -> Vec<Import> {
    let (mut starts, mut imports) = (vec![parts.len()], Vec::new());
    let (mut alias, mut follows_as) = (None, false);
    let words = words.iter().map(|(token, text)| (*text, token.kind));
    for (text, kind) in words.chain([(",", Kind::Symbol)]) {
        match text {
            "{" => starts.push(parts.len()),
            "," | "}" => {
                if parts.len() > starts.last().copied().unwrap_or(0) {
                    imports.push(named(&parts, alias, names_first_part));
                }
                if text == "}" && starts.len() > 1 {
                    starts.pop();
                }
                parts.truncate(starts.last().copied().unwrap_or(0));
                (alias, follows_as) = (None, false);
            }
            "as" => follows_as = true,
            _ if kind == Kind::Word && follows_as => alias = Some(text),
            _ if kind == Kind::Word || text == "*" => parts.push(text),
            _ => {}
        }
    }
    imports
}

fn named(parts: &[&str], alias: Option<&str>, names_first_part: bool) -> Import {
    let import = Import::new(parts.join("."), ImportKind::Named);
    let meant = match parts {
        [.., "*"] => return Import { is_wildcard: true, ..import },
        [_, ..] if names_first_part && alias.is_none() => &parts[..1],
        [module @ .., "self"] => module,
        _ => parts,
    };
    let local = alias.or(meant.last().copied()).unwrap_or_default().to_owned();
    Import { names: vec![ImportedName { local, meant: meant.join(".") }], ..import }
}
