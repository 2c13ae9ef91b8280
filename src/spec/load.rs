//! Loading a spec: its file, the files that it names, its cases and its rubrics.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::checked::Spec;
use super::criteria::RubricReader;
use super::dir::{SPEC_FILE, SpecDir, bundled};
use super::document::Document;
use super::entry_points::entry_points;
use super::kind::CollectedCases;
use super::limits::SpecLimits;
use super::source::{SpecSource, unknown};
use super::suites::{self, Suites};
use super::{built_in, cases, criterion_kinds, io};
use crate::digest::Digest;
use crate::graders::{AssignmentParts, SpecFacts};
use crate::languages::{self, BuildOptions};
use crate::model::{AuthorError, CaseKind, Contract};
use crate::project::{self, Selection};
use crate::syntax::notebook;
use crate::{disk, text};

impl Spec {
    /// A bundled name, or the path of a spec file or of a folder that holds one.
    pub fn load(name_or_path: &str) -> Result<Spec, AuthorError> {
        if let Some(text) = bundled().get(name_or_path) {
            let name = format!("specs/{name_or_path}.toml");
            return read(SpecSource { name, text: (*text).to_owned() }, None);
        }
        let given = Path::new(name_or_path);
        let path = if given.is_dir() { given.join(SPEC_FILE) } else { given.to_owned() };
        if !path.exists() {
            let names: Vec<&str> = bundled().into_keys().collect();
            let help = match text::nearest(name_or_path, names.clone()) {
                Some(nearest) if !given.is_dir() => {
                    format!("did you mean the bundled spec `{nearest}`?")
                }
                _ => format!(
                    "name a spec file, a folder that holds {SPEC_FILE}, or a bundled spec: {}",
                    text::list(names, "or")
                ),
            };
            return Err(
                AuthorError::new(format!("there is no spec at {}", path.display())).help(help)
            );
        }
        let text = text::decode(&disk::read(&path)?);
        read(SpecSource { name: path.display().to_string(), text }, Some(path))
    }
}

fn read(source: SpecSource, path: Option<PathBuf>) -> Result<Spec, AuthorError> {
    let mut document = source.parse()?;
    if document.name.trim().is_empty() {
        return Err(source.error("name", "the name is empty", "give a short one, such as \"sum\""));
    }
    let mut dir = SpecDir::new(path.as_deref().and_then(Path::parent));
    criterion_kinds::read(&mut document, &source, &mut dir)?;
    let spec = assemble(source, path, document, dir.clone())?;
    match criterion_kinds::complete(&spec)? {
        Some(document) => assemble(spec.source, spec.path, document, dir),
        None => Ok(spec),
    }
}

fn assemble(
    source: SpecSource,
    path: Option<PathBuf>,
    document: Document,
    mut dir: SpecDir,
) -> Result<Spec, AuthorError> {
    let assignment = built_in::find(&document, &source)?;
    let class = assignment.as_ref().and_then(|assignment| assignment.class_grader.clone());
    let built_in_cases = assignment.as_ref().map_or(&[][..], |a| &a.built_in_cases);
    let limits = SpecLimits::read(&document, &source)?;
    let mut build = build_options(&document, &source, class.is_some())?;
    let selection = Selection::new(&document.submission.clone().unwrap_or_default())
        .map_err(|(key, error)| source.point(error, &format!("submission.{key}")))?;
    let io =
        assignment.is_none().then(|| io::Setup::read(&document, &source, &mut dir)).transpose()?;
    build.overlay = io.as_ref().map(|io| io.overlay.clone()).unwrap_or_default();
    let starter = document.starter.as_ref().map(|path| dir.tree(path)).transpose();
    let starter = starter.map_err(|e| source.point(e, "starter"))?;
    let reference = io.as_ref().and_then(|io| io.reference.as_ref());
    let own = reference.map(|source| source.files.clone()).unwrap_or_default();
    let for_students = notebook::starter(starter.clone().unwrap_or_default(), &own)
        .map_err(|(path, why)| AuthorError::about_file(&path, &why))?;
    let starter = (starter.is_some() || !for_students.is_empty()).then_some(for_students);
    let tests = suites::read_tests(&document, reference, &source, &mut dir)?;
    build.dependencies = Arc::new(suites::read_dependencies(&document, &tests, &source, &mut dir)?);
    let (collected, suites, grader, harnessed, inputs) = match &assignment {
        Some(assignment) => {
            if document.submission.as_ref().is_some_and(|table| table.build.is_some()) {
                return Err(source.error(
                    "submission.build",
                    "`build` is for `io` rules",
                    "remove it",
                ));
            }
            let mut found =
                cases::collect(&document, &source, &mut dir, assignment, built_in_cases)?;
            limits.apply(&mut found, &source)?;
            let inputs = built_in::inputs(assignment, &found.cases);
            (found, Suites::default(), Arc::clone(&assignment.grader), Default::default(), inputs)
        }
        None => {
            let setup = io.clone().unwrap_or_default();
            let mut found = cases::collect(&document, &source, &mut dir, &setup, &[])?;
            build.case_files = Arc::new(io::case_files(&document, &found.cases));
            build.shell = Arc::new(io::shell_commands(&document, &found.cases, &source)?);
            let (starter, options) = (&starter.clone().unwrap_or_default(), &build);
            let widest = &limits.widest();
            let reference = reference.map(|source| suites::Reference {
                source,
                starter,
                options,
                limits: widest,
            });
            let suites = suites::assemble(tests, reference, &source, &mut found)?;
            limits.apply(&mut found, &source)?;
            let (grader, harnessed, inputs) =
                io::parts(&setup, &document, (&found, &suites), &limits, &build);
            (found, suites, Arc::new(grader), harnessed, inputs)
        }
    };

    let handout = document.handout.as_ref().map(|path| dir.read(path)).transpose();
    let handout =
        handout.map_err(|e| source.point(e, "handout"))?.map(|saved| text::decode(&saved));
    let parts = Arc::new(AssignmentParts {
        program: Arc::clone(&grader),
        class: class.clone().filter(|_| document.contract != Some(Contract::Program)),
        oracle: Arc::clone(&inputs.oracle),
        template: io.as_ref().map(|io| io.template.clone()),
        options: build.clone(),
        limits: limits.usual,
        starter: starter.clone().unwrap_or_default(),
        visible_tests: suites
            .groups
            .iter()
            .flat_map(|group| group.suites.visible.files.clone())
            .collect(),
        visible_inputs: collected
            .cases
            .iter()
            .filter(|case| !case.hidden && case.kind == CaseKind::Input)
            .map(|case| case.input.clone())
            .collect(),
    });
    let facts = SpecFacts {
        assignment: &parts,
        kit_readmes: &document.kit_readmes(handout.as_deref()),
        entry_points: &|| entry_points(&document, &collected, &suites, &build, class.is_some()),
    };
    let reader = RubricReader::new(&document, &source, &collected, &facts, &harnessed)?;
    check_calls(&collected, &source, &build)?;
    let (rubric, preferred_rubric) = reader.rubrics(grader, class)?;

    let mut tree = |path: &str, at: &str| dir.tree(path).map_err(|e| source.point(e, at));
    let examples = document.examples.iter().enumerate();
    let examples = examples.map(|(n, example)| tree(&example.path, &format!("examples.{n}.path")));
    let examples = examples.collect::<Result<_, _>>()?;

    let mut digest = Digest::default();
    digest.add_json(&document).add_json(&collected.cases).add_json(&io);
    let of_suites = suites.groups.iter().map(|group| group.suites.hidden.digest());
    if document.uses_starter() {
        digest.add_json(&starter);
    }
    document
        .criteria
        .iter()
        .filter_map(|table| table.kind())
        .for_each(|(_, kind)| kind.add_to(&mut digest));
    of_suites.chain(build.dependencies.jars.keys().cloned()).for_each(|part| _ = digest.add(part));
    Ok(Spec {
        name: document.name.clone(),
        digest: digest.hex(),
        path,
        source,
        document,
        files: dir.into_files(),
        io,
        limits: limits.usual,
        build,
        selection,
        cases: collected.cases,
        draws: collected.draws,
        built_in_names: built_in_cases.iter().filter_map(|case| case.built_in()).collect(),
        inputs,
        assignment: parts,
        suites,
        rubric,
        preferred_rubric,
        nondeterminism: assignment.as_ref().and_then(|assignment| assignment.nondeterminism),
        handout,
        starter: starter.unwrap_or_default(),
        examples,
    })
}

/// A call that is not valid code would fail for every student.
fn check_calls(
    collected: &CollectedCases,
    source: &SpecSource,
    build: &BuildOptions,
) -> Result<(), AuthorError> {
    for (index, at) in &collected.tables {
        let call = collected.cases[*index].call();
        if let Some(why) = call.and_then(|call| project::call_syntax_error(&call.into(), build)) {
            let help = "`call` is one expression, and `setup` holds any statements before it";
            return Err(source.error(&format!("{at}.call"), why, help));
        }
    }
    Ok(())
}

fn build_options(
    document: &Document,
    source: &SpecSource,
    has_class: bool,
) -> Result<BuildOptions, AuthorError> {
    for (name, language) in &document.language {
        let help = "docs/languages.md shows such a table";
        let error = |message| source.error(&format!("language.{name}"), message, help);
        language.validate(name).map_err(error)?;
    }
    let mut known: Vec<&str> = languages::language_names();
    known.extend(document.language.keys().map(String::as_str));
    if let Some(n) = document.languages.iter().position(|name| !known.contains(&name.as_str())) {
        let error = unknown("language", &document.languages[n], known);
        return Err(source.point(error, &format!("languages.{n}")));
    }
    if document.contract == Some(Contract::Class) && !has_class {
        let message = format!("the rules `{}` have no class contract", document.rules);
        return Err(source.error("contract", message, "remove this line"));
    }
    Ok(BuildOptions {
        assignment: document.name.clone(),
        languages: document.languages.clone(),
        custom: document.language.clone(),
        entry: document.io.as_ref().and_then(|io| io.entry.clone()),
        shows_prompts: document
            .io
            .as_ref()
            .is_some_and(|table| table.prompts == Some(io::Prompts::Ignore)),
        ..BuildOptions::default()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::sample::Index;
    use proptest::test_runner::RngSeed;

    const SOUND: &str = r#"format = 1
name = "é"
rules = "io"
limits = { time = "2s", memory = "64MiB", processes = 4 }
io = { compare = { by = "tokens", tolerance = 0.5 }, args = ["a"] }
[[criteria]]
name = "A"
points = 2.5
cases = [{ name = "a", input = "1", output = "(2)", compare = "regex", files = { "d" = "" } }, "@a"]
[[criteria]]
name = "B"
points = 1
requires = "A"
source.forbid = { names = ["a.b"], imports = ["c"], patterns = ["d+"], files = ["*.e"] }
"#;

    fn read(text: String) -> Result<Spec, AuthorError> {
        super::read(SpecSource { name: SPEC_FILE.to_owned(), text }, None)
    }

    #[test]
    fn a_written_document_reads_back_the_same() {
        let spec = read(SOUND.to_owned()).unwrap();
        assert_eq!(read(toml::to_string(&spec.document).unwrap()).unwrap().digest, spec.digest);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_damaged_spec_is_read_or_refused_with_a_place_and_a_remedy(
            at in any::<Index>(),
            length in 0..4usize,
            damage in r#"[-09.,é@*(\[\]{}="\n\\/ ]{0,2}"#,
        ) {
            let start = SOUND.floor_char_boundary(at.index(SOUND.len()));
            let mut text = SOUND.to_owned();
            text.replace_range(start..SOUND.ceil_char_boundary(start + length), &damage);
            if let Err(error) = read(text) {
                prop_assert!(error.position().is_some() && error.0.help.is_some(), "{error}");
            }
        }
    }
}
