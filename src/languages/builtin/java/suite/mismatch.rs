//! Saying what a test needs that a submission does not have.

use itertools::Itertools;

use super::super::compiler::Diagnostic;
use super::repair::Removed;
use crate::languages::build::BuildContext;
use crate::languages::paths::stem;
use crate::syntax::{DeclarationKind, ParsedFile, declarations};
use crate::text;

/// Whole sentences on an error in `code`, which is one of the instructor's files.
pub fn explain(
    context: &BuildContext,
    code: &str,
    error: &Diagnostic,
    removed: &Removed,
) -> String {
    let name = error.unresolved_name(code).unwrap_or_default();
    if let Some(why) = removed.get(name) {
        return why.clone();
    }
    let subjects = &context.suite.subjects;
    if subjects.iter().any(|subject| subject.names.contains(name)) {
        let submitted =
            context.files.keys().find(|path| path.ends_with(".java") && stem(path) == name);
        return match submitted.filter(|path| !context.plan.sources.contains(path)) {
            Some(path) => format!("The test needs the class {name}, but {path} does not compile."),
            None => format!("The test needs the class {name}, and no file of yours declares it."),
        };
    }
    let signatures = |name: &str| {
        let own = subjects.iter().filter_map(|s| Some((stem(&s.path), s.signatures.get(name)?)));
        own.map(|(class, all)| format!("`{}` in {class}", all.iter().take(3).join("` or `"))).next()
    };
    if let Some(wanted) = signatures(name).filter(|_| error.is_about_a_call()) {
        let similar = similar_method(context, name).map(|own| format!(" Did you name it {own}?"));
        return format!(
            "The test needs {wanted}, and you have no such method.{}",
            similar.unwrap_or_default()
        );
    }
    let headline = error.headline();
    let headline = headline.trim_end_matches(';');
    match called_near(code, error).find_map(signatures) {
        Some(wanted) => format!("The test needs {wanted}, and yours does not fit: {headline}."),
        None => format!("The test does not compile with your code: {headline}."),
    }
}

/// The names that are called on the error's line, the nearest to the error first.
fn called_near<'c>(code: &'c str, error: &Diagnostic) -> impl Iterator<Item = &'c str> {
    let at = error.offset_in(code);
    let start = code[..at].rfind('\n').map_or(0, |end| end + 1);
    let line = code[start..].lines().next().unwrap_or_default();
    let name = |(bracket, _): (usize, &str)| {
        let before = line[..bracket].trim_end().trim_end_matches("<>");
        let name = before.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next()?;
        let distance =
            (start + bracket).abs_diff(at).min((start + before.len() - name.len()).abs_diff(at));
        Some((distance, name))
    };
    line.match_indices('(').filter_map(name).sorted().map(|(_, name)| name)
}

fn similar_method(context: &BuildContext, wanted: &str) -> Option<String> {
    let sources = context.plan.sources.iter().filter_map(|path| context.files.get_key_value(path));
    let declared =
        sources.flat_map(|(path, saved)| declarations(&ParsedFile::new(path, text::decode(saved))));
    let is_expected =
        |name: &String| context.suite.subjects.iter().any(|s| s.signatures.contains_key(name));
    let methods =
        declared.filter(|one| one.kind == DeclarationKind::Function && !is_expected(&one.name));
    let names = methods.map(|method| method.name).collect_vec();
    text::nearest(wanted, names.iter().map(String::as_str)).map(String::from)
}
