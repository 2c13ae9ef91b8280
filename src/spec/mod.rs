//! From a TOML file to an assignment that is known to be well formed.

mod cases;
mod criteria;
pub mod document;
pub mod forms;
mod home;
pub mod io;
mod limits;
mod names;
mod registry;
#[cfg(test)]
mod schema;
mod starter;
mod written;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use cases::{Draw, Source};
pub use criteria::{Check, Criterion, Requirement};
pub use home::{bundled, is_litter};
pub use written::SpecSource;

use crate::digest::Digest;
use crate::languages::{self, BuildOptions};
use crate::model::{AuthorError, Bytes, Case, Contract, Files, Limits, Points};
use crate::rules::Rules;
use crate::{disk, text};
use document::{Document, Seed};
use home::Home;

pub const SPEC_FILE: &str = "whymark.toml";

/// Where a student kit keeps everything but its spec file.
pub const KIT_FOLDER: &str = ".whymark";

pub struct Spec {
    pub name: String,
    /// Changes whenever anything that could change a grade does.
    pub digest: String,
    /// The spec file. `None` for a bundled spec.
    pub path: Option<PathBuf>,
    pub written: SpecSource,
    pub document: Document,
    /// Every file that the spec names, by its path as the spec gives it.
    pub files: BTreeMap<String, Bytes>,
    pub rules: Box<dyn Rules>,
    /// `None` under any other rules than `io`.
    pub io: Option<io::Setup>,
    pub limits: Limits,
    pub build: BuildOptions,
    /// The contracts that a submission may come under.
    pub contracts: Vec<Contract>,
    /// Under `io` rules, some may lack their input or their answer: `Pipeline::cases` has them whole.
    pub cases: Vec<Case>,
    /// One for each case.
    pub sources: Vec<Source>,
    pub criteria: Vec<Criterion>,
    pub handout: Option<String>,
    pub starter: Files,
    /// The files of each of the document's examples.
    pub examples: Vec<Files>,
}

impl Spec {
    /// A bundled name, or the path of a spec file or of a folder that holds one.
    pub fn load(name_or_path: &str) -> Result<Spec, AuthorError> {
        if let Some(text) = bundled().get(name_or_path) {
            let name = format!("specs/{name_or_path}.toml");
            return Spec::read(SpecSource { name, text: (*text).to_owned() }, None);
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
        Spec::read(SpecSource { name: path.display().to_string(), text }, Some(path))
    }

    fn read(written: SpecSource, path: Option<PathBuf>) -> Result<Spec, AuthorError> {
        let document = written.parse()?;
        if document.name.trim().is_empty() {
            return Err(written.error(
                "name",
                "the name is empty",
                "give a short one, such as \"sum\"",
            ));
        }
        let mut home = Home::new(path.as_deref().and_then(Path::parent));
        let rules = registry::rules(&document, &written)?;
        let io = io::Setup::read(&document, &written, &mut home)?;
        let rules = registry::with_source_rules(
            rules,
            &document,
            &written,
            io.as_ref().map(|io| &io.overlay),
        )?;
        let limits = limits::read(&document.limits, &written)?;
        let build = build_options(&document, &written, rules.as_ref())?;
        let contracts = match (document.contract, rules.class_name()) {
            (Some(contract), _) => vec![contract],
            (None, Some(_)) => vec![Contract::Class, Contract::Program],
            (None, None) => vec![Contract::Program],
        };

        let seed = document.seed.as_ref().map(Seed::text);
        let mut gathering =
            cases::Gathering::new(&written, &mut home, rules.as_ref(), io.as_ref(), seed);
        let tables = document.criteria.iter();
        let gathered = tables
            .clone()
            .enumerate()
            .map(|(n, table)| gathering.of(table, &format!("criteria.{n}")));
        let gathered: Vec<Vec<usize>> = gathered.collect::<Result<_, _>>()?;
        let (cases, sources) = gathering.finish();
        let rubric = criteria::Rubric {
            written: &written,
            rules: rules.as_ref(),
            cases: &cases,
            contracts: &contracts,
        };
        let criteria = rubric.read(tables.zip(gathered))?;

        let mut digest = Digest::default();
        digest.add_json(&document).add_json(&cases).add_json(&io);

        let handout = document.handout.as_ref().map(|path| home.read(path)).transpose();
        let handout =
            handout.map_err(|e| written.point(e, "handout"))?.map(|saved| text::decode(&saved));
        let mut tree = |path: &str, at: &str| home.tree(path).map_err(|e| written.point(e, at));
        let starter = document.starter.as_ref().map(|path| tree(path, "starter")).transpose()?;
        let examples = document.examples.iter().enumerate();
        let examples =
            examples.map(|(n, example)| tree(&example.path, &format!("examples.{n}.path")));
        let examples = examples.collect::<Result<_, _>>()?;

        Ok(Spec {
            name: document.name.clone(),
            digest: digest.hex(),
            path,
            written,
            document,
            files: home.into_files(),
            rules,
            io,
            limits,
            build,
            contracts,
            cases,
            sources,
            criteria,
            handout,
            starter: starter.unwrap_or_default(),
            examples,
        })
    }

    /// The same under every contract.
    pub fn max_score(&self) -> Points {
        criteria::total(&self.criteria, self.usual_contract())
    }

    /// The points that need no marking by staff.
    pub fn automatic_points(&self) -> Points {
        let automatic = self.criteria.iter().filter(|criterion| !criterion.manual);
        automatic.filter_map(|criterion| criterion.points.under(self.usual_contract())).sum()
    }

    pub fn text(&self) -> &str {
        &self.written.text
    }

    /// The contract whose rubric is shown when a submission has no program.
    pub fn usual_contract(&self) -> Contract {
        self.document.contract.unwrap_or(Contract::Program)
    }

    /// Whether there is an endless supply of inputs to search.
    pub fn can_generate(&self) -> bool {
        match &self.io {
            Some(io) => io.generator.is_some(),
            None => self.rules.luck().is_none() && !self.rules.kinds().is_empty(),
        }
    }

    /// The options with the instructor's files that belong over these ones.
    pub fn laid_over(&self, files: &Files, options: BuildOptions) -> BuildOptions {
        match &self.io {
            Some(io) => BuildOptions {
                overlay: languages::overlay_for(&io.overlay, files, &options),
                ..options
            },
            None => options,
        }
    }

    /// The folder that holds the spec file.
    pub fn folder(&self) -> Option<&Path> {
        let folder = self.path.as_deref()?.parent()?;
        Some(if folder.as_os_str().is_empty() { Path::new(".") } else { folder })
    }
}

fn build_options(
    document: &Document,
    written: &SpecSource,
    rules: &dyn Rules,
) -> Result<BuildOptions, AuthorError> {
    for (name, language) in &document.language {
        language.validate(name).map_err(|message| {
            written.error(
                &format!("language.{name}"),
                message,
                "docs/languages.md shows such a table",
            )
        })?;
    }
    let mut known: Vec<&str> = languages::language_names();
    known.extend(document.language.keys().map(String::as_str));
    if let Some(n) = document.languages.iter().position(|name| !known.contains(&name.as_str())) {
        let error = written::unknown("language", &document.languages[n], known);
        return Err(written.point(error, &format!("languages.{n}")));
    }
    if document.contract == Some(Contract::Class) && rules.class_name().is_none() {
        let message = format!("the rules `{}` have no class contract", document.rules);
        return Err(written.error("contract", message, "remove this line"));
    }
    Ok(BuildOptions {
        class: (rules.class_name().filter(|_| document.contract != Some(Contract::Program)))
            .map(|name| languages::EntryClass { name, is_required: document.contract.is_some() }),
        assignment: document.name.clone(),
        languages: document.languages.clone(),
        custom: document.language.clone(),
        entry: document.io.as_ref().and_then(|io| io.entry.clone()),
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
        Spec::read(SpecSource { name: SPEC_FILE.to_owned(), text }, None)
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
