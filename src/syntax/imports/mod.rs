//! What a source file imports, includes or requires.
//!
//! The tree says where each import stands, and `forms` reads its words.

mod forms;
mod import;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use tree_sitter::Node;

pub use import::{Import, ImportKind};

use super::file::ParsedFile;
use super::tables::{self, ImportForm, Table};
use forms::Word;

/// One statement is never longer, so a file of nothing but keywords is still read quickly.
const MAX_WORDS: usize = 400;

/// An import that the tree shows.
struct Site {
    form: ImportForm,
    end: usize,
    /// The inline modules round it, each followed by a dot.
    modules: String,
}

/// In the order of the text. Where the file has errors or no tree, keywords are looked for too.
pub fn imports(file: &ParsedFile) -> Vec<Import> {
    let table = tables::of(file.dialect());
    let (sites, has_errors) = (sites(file, table), !file.is_well_formed());
    let words: Vec<Word<'_>> = file.words().collect();
    let (mut imports, mut read_to) = (Vec::new(), 0);
    for (at, (token, _)) in words.iter().enumerate() {
        if token.span.start < read_to {
            continue;
        }
        let rest = &words[at..words.len().min(at + MAX_WORDS)];
        let site = sites.get(&token.span.start);
        let found = match site {
            Some(site) => {
                Some((site.form, rest.partition_point(|(next, _)| next.span.end <= site.end)))
            }
            None if has_errors => unparsed(rest, table),
            None => None,
        };
        let Some((form, length @ 1..)) = found else { continue };
        let span = token.span.start..rest[length - 1].0.span.end;
        let modules = site.map_or("", |site| &site.modules);
        for import in forms::read(form, &rest[..length], file.dialect()) {
            read_to = span.end;
            let path = format!("{modules}{}", import.path);
            imports.push(Import { path, line: token.line, span: span.clone(), ..import });
        }
    }
    imports
}

/// By where each starts.
fn sites(file: &ParsedFile, table: &Table) -> BTreeMap<usize, Site> {
    let mut sites = BTreeMap::new();
    let mut modules: Vec<(usize, &str)> = Vec::new();
    let text = |node: Node| file.text().get(node.byte_range()).unwrap_or_default();
    for node in file.nodes() {
        let Some(&(_, form)) = table.imports.iter().find(|(kind, _)| *kind == node.kind()) else {
            continue;
        };
        while modules.pop_if(|(end, _)| *end <= node.start_byte()).is_some() {}
        let field = |name| node.child_by_field_name(name);
        let first = match form {
            ImportForm::Call => (field("function"))
                .map(|callee| callee.child_by_field_name("attribute").unwrap_or(callee))
                .filter(|callee| table.loaders.contains(&text(*callee))),
            ImportForm::Clause => field("source").and(Some(node)),
            ImportForm::ModuleFile if field("body").is_some() => {
                modules.extend(field("name").map(|name| (node.end_byte(), text(name))));
                None
            }
            // A modifier such as `pub` is passed over.
            _ => node.children(&mut node.walk()).find(|child| !child.is_named()),
        };
        if let Some(first) = first.filter(|_| !node.has_error()) {
            let around = modules.iter().take(MAX_WORDS).filter(|_| form == ImportForm::ModuleFile);
            let modules = around.map(|(_, name)| format!("{name}.")).collect();
            sites.insert(first.start_byte(), Site { form, end: node.end_byte(), modules });
        }
    }
    sites
}

/// The form and the length of an import that these words begin with. It ends with its line, unless
/// a bracket is open.
fn unparsed(words: &[Word<'_>], table: &Table) -> Option<(ImportForm, usize)> {
    let (first, keyword) = *words.first()?;
    let is_call = table.loaders.contains(&keyword) && words.get(1)?.1 == "(";
    let form = if is_call {
        ImportForm::Call
    } else {
        table.import_words.iter().find(|(word, _)| *word == keyword)?.1
    };
    let mut open = 0_usize;
    for (at, (token, text)) in words.iter().enumerate() {
        if *text == ";" || (token.line > first.line && open == 0) {
            return Some((form, at));
        }
        match *text {
            "(" | "{" => open += 1,
            ")" if is_call && open == 1 => return Some((form, at + 1)),
            ")" | "}" => open = open.saturating_sub(1),
            _ => {}
        }
    }
    Some((form, words.len()))
}
