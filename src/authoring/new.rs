//! Starting an assignment from the template, or from a copy of another spec.

use std::ops::Range;
use std::path::Path;

use include_dir::{Dir, include_dir};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::draft::Draft;
use crate::digest::Digest;
use crate::model::{AuthorError, Error, Fault, Files};
use crate::spec::{SPEC_FILE, Spec, is_junk};

static TEMPLATE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/authoring/template");

/// What a criterion gets when the spec has no generated cases.
const ADDED_CASES: &str = "generate = { count = 5, hidden = true }";

/// Every bundled handout holds its rubric.
const FIXED_HANDOUT: &str =
    "does not follow the spec: if you change points, limits or options, change them there too.";

/// Bytes of a text, and what takes their place.
type Edit = (Range<usize>, String);

pub fn template(name: &str) -> Result<Draft, Fault> {
    let (mut files, mut folders) = (Files::new(), vec![&TEMPLATE]);
    while let Some(folder) = folders.pop() {
        folders.extend(
            folder
                .dirs()
                .filter(|inner| !inner.path().iter().any(|part| is_junk(&part.to_string_lossy()))),
        );
        files.extend(folder.files().map(|file| {
            (file.path().to_string_lossy().replace('\\', "/"), file.contents().into())
        }));
    }
    let spec =
        TEMPLATE.get_file(SPEC_FILE).and_then(|file| file.contents_utf8()).unwrap_or_default();
    let spec = spec.replace("\"SEED\"", &quoted(&fresh_seed()?)).replace("\"NAME\"", &quoted(name));
    files.insert(SPEC_FILE.to_owned(), spec.into());
    Ok(Draft { files, notes: Vec::new() })
}

/// The spec's own text, comments and all, with its files beside it and its generated cases secret.
pub fn editable_copy(spec: &Spec) -> Result<Draft, Error> {
    let text = spec.text();
    let root =
        DeTable::parse(text).map_err(|error| Fault::could_not("read the spec again", error))?;
    let root = root.get_ref();
    let mut edits: Vec<Edit> = Vec::new();
    root.values().for_each(|value| make_paths_local(value, &mut edits));
    if spec.inputs.generator.is_some() {
        hide_generated_cases(spec, root, &mut edits)?;
    }
    let bundled_handout = spec.document.handout.as_deref().filter(|_| spec.path.is_none());
    let mut notes = Vec::new();
    if let Some((path, value)) = bundled_handout.zip(root.get("handout")) {
        let line = text[..value.span().start].rfind('\n').map_or(0, |end| end + 1);
        edits.push((line..line, format!("# The handout {FIXED_HANDOUT}\n")));
        notes.push(format!("the handout, {path}, holds the rubric and {FIXED_HANDOUT}"));
    }
    edits.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
    let mut copy = text.to_owned();
    edits.into_iter().for_each(|(span, new)| copy.replace_range(span, &new));

    let mut files = Files::from([(SPEC_FILE.to_owned(), copy.into())]);
    // An absolute path is as good from the new folder.
    for (path, contents) in spec.files.iter().filter(|(path, _)| !Path::new(path).has_root()) {
        let contents = match std::str::from_utf8(contents) {
            Ok(text) if spec.path.is_none() => with_commands_for_a_kit(text, &spec.name).into(),
            _ => contents.clone(),
        };
        if files.insert(local_path(path).to_owned(), contents).is_some() {
            let error = AuthorError::new(format!(
                "two of the spec's files would both be copied to {}",
                local_path(path)
            ));
            return Err(error.help("rename one of them").into());
        }
    }
    let secret = "keep this folder from students: its seed gives away the hidden cases. `whymark publish` writes their copy.";
    notes.extend(spec.inputs.generator.is_some().then(|| secret.to_owned()));
    Ok(Draft { files, notes })
}

/// A command that names the bundled spec would grade by it. In the students' kit, one that names
/// no spec finds the copy.
fn with_commands_for_a_kit(text: &str, name: &str) -> String {
    let both_ways = format!("Run `whymark check {name} .` in your folder. Inside a starter");
    text.replace(&both_ways, "Inside your starter")
        .replace("In your program's folder, run", "Inside your starter repository, run")
        .replace(&format!("whymark check {name} ."), "whymark check")
        .replace(&format!("whymark hunt {name} ."), "whymark hunt")
        .replace(&format!("whymark show {name}"), "whymark show .")
}

fn local_path(path: &str) -> &str {
    path.trim_start_matches("../")
}

/// A case's own texts may look like paths too.
fn make_paths_local(value: &Spanned<DeValue<'_>>, edits: &mut Vec<Edit>) {
    const NOT_PATHS: [&str; 10] = [
        "call", "setup", "returns", "args", "input", "output", "written", "command", "source",
        "language",
    ];
    match value.get_ref() {
        DeValue::String(path) if local_path(path) != path => {
            edits.push((value.span(), quoted(local_path(path))))
        }
        DeValue::Array(items) => items.iter().for_each(|item| make_paths_local(item, edits)),
        DeValue::Table(table) => {
            let paths =
                table.iter().filter(|(key, _)| !NOT_PATHS.contains(&key.get_ref().as_ref()));
            paths.for_each(|(_, inner)| make_paths_local(inner, edits));
        }
        _ => {}
    }
}

fn hide_generated_cases(
    spec: &Spec,
    root: &DeTable<'_>,
    edits: &mut Vec<Edit>,
) -> Result<(), Fault> {
    let text = spec.text();
    let line_after = |value: &Spanned<DeValue<'_>>, line: String| {
        let end = text[value.span().end..]
            .find('\n')
            .map_or(text.len(), |length| value.span().end + length);
        (end..end, format!("\n{line}"))
    };
    let seed = quoted(&fresh_seed()?);
    match root.get("seed") {
        Some(old) => edits.push((old.span(), seed)),
        None => edits.extend(
            root.get("rules")
                .or(root.get("name"))
                .map(|key| line_after(key, format!("seed = {seed}"))),
        ),
    }

    let written = root.get("criteria").and_then(|criteria| criteria.get_ref().as_array());
    let criteria = || spec.document.criteria.iter().zip(written.into_iter().flatten());
    for (_, value) in criteria().filter(|(table, _)| !table.hidden) {
        let Some(generate) = value.get_ref().get("generate") else { continue };
        let (hidden, count) = (generate.get_ref().get("hidden"), generate.get_ref().get("count"));
        edits.extend(match (hidden, count) {
            (Some(hidden), _) => Some((hidden.span(), "true".to_owned())),
            (None, Some(_)) if text[generate.span()].starts_with('{') => {
                let inner =
                    text[generate.span()].trim_end_matches('}').trim_end().trim_end_matches(',');
                Some((generate.span(), format!("{inner}, hidden = true }}")))
            }
            (None, count) => count.map(|count| {
                let is_dotted = text[..count.span().start]
                    .rsplit('\n')
                    .next()
                    .is_some_and(|key| key.contains("generate"));
                line_after(
                    count,
                    format!("{}hidden = true", if is_dotted { "generate." } else { "" }),
                )
            }),
        });
    }
    if criteria().all(|(table, _)| table.generate.is_none()) {
        let with_cases = criteria().filter(|(table, _)| table.cases.is_some());
        let most_points =
            with_cases.max_by_key(|(table, _)| table.points.under(spec.rubric.contract));
        let points = most_points.and_then(|(_, value)| value.get_ref().get("points"));
        edits.extend(points.map(|points| line_after(points, ADDED_CASES.to_owned())));
    }
    Ok(())
}

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

fn fresh_seed() -> Result<String, Fault> {
    let mut random = [0; 32];
    getrandom::fill(&mut random).map_err(|error| Fault::could_not("draw a random seed", error))?;
    Ok(Digest::default().add(random).hex().chars().take(32).collect())
}
