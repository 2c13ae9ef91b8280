//! A copy of a spec that gives the same grades without its secrets: every case is spelt out, and
//! the seed, the reference, the generator, the wrong solutions and the examples are gone.

use std::collections::{BTreeMap, HashSet};

use super::test_copy::copy_tests;
use crate::graders::io::{ANSWER, clean_answer, clean_input};
use crate::graders::memory::MEMORY;
use crate::languages::paths::file_name;
use crate::languages::{Dependencies, LOCK_FILE};
use crate::model::{Bytes, Case, CaseKind, Error, Files};
use crate::pipeline::Pipeline;
use crate::spec::document::{CaseEntry, Document};
use crate::spec::forms::OneOrMore;
use crate::spec::io::Setup;
use crate::spec::io::tables::{CaseTable, IoTable};
use crate::spec::suites::DependenciesTable;
use crate::spec::{Spec, is_junk};
use crate::text;

/// The document, without a handout, and the files that it names beneath `folder`.
/// Unless they are kept, hidden cases are only counted, in `withheld`.
pub fn explicit_copy(
    spec: &Spec,
    pipeline: &Pipeline<'_>,
    folder: &str,
    keep_hidden: bool,
) -> Result<(Document, Files), Error> {
    let cases = pipeline.cases()?;
    // A copy has no reference, so it could not tell that its driver is broken.
    pipeline.check_driver()?;
    let mut copy = SpecCopier {
        spec,
        folder,
        files: Files::new(),
        stems: HashSet::new(),
        tables: BTreeMap::new(),
    };
    let mut document = Document {
        handout: None,
        starter: None,
        seed: None,
        reference: None,
        mistakes: Vec::new(),
        examples: Vec::new(),
        io: spec
            .io
            .as_ref()
            .zip(spec.document.io.as_ref())
            .map(|(setup, table)| copy.options(setup, table)),
        ..spec.document.clone()
    };
    if document.uses_starter() && !spec.starter.is_empty() {
        let path = format!("{folder}/starter");
        copy.add_folder(&path, &spec.starter);
        document.starter = Some(path);
    }
    if let Some(table) = &mut document.dependencies {
        copy.files.extend(copy_dependencies(table, &spec.build.dependencies, folder));
    }
    for (index, table) in document.criteria.iter_mut().enumerate() {
        let name = table.name.clone();
        let versions = || spec.rubrics().flat_map(|r| &r.criteria).filter(|c| c.name == name);
        if let Some(criterion) = versions().next().filter(|_| table.tests.is_some()) {
            let (tests, withheld) =
                copy_tests(spec, (index, criterion), folder, keep_hidden, &mut copy.files)?;
            // A criterion whose tests weigh nothing must still have something to be earned.
            let withheld = withheld.max(tests.is_none().into());
            if withheld > 0 {
                let check = if table.memory_check { MEMORY } else { ANSWER };
                *table.withheld.entry(check.to_owned()).or_default() += withheld;
            }
            table.tests = tests;
            continue;
        }
        let all = versions().take(1).flat_map(|criterion| &criterion.cases).map(|&at| &cases[at]);
        let (kept, withheld): (Vec<&Case>, Vec<&Case>) =
            all.partition(|case| keep_hidden || !case.hidden);
        let mut entries: Vec<CaseEntry> = kept.iter().filter_map(|case| copy.entry(case)).collect();
        entries.dedup();
        table.cases = (!entries.is_empty()).then_some(OneOrMore::More(entries));
        table.generate = None;
        if !withheld.is_empty() {
            table.remove_kind();
        }
        let mut counts: BTreeMap<&str, u64> = BTreeMap::new();
        if let Some((key, kind)) = table.kind_mut() {
            let copied = kind.copy(&format!("{folder}/{key}-{}", index + 1), keep_hidden)?;
            copy.files.extend(copied.files);
            counts.insert(key, copied.withheld);
        }
        for check in versions().flat_map(|criterion| &criterion.checks).filter(|_| !keep_hidden) {
            let hidden = check.cases.iter().filter(|&&index| cases[index].hidden).count() as u64;
            let count = counts.entry(check.name).or_default();
            *count = hidden.max(*count);
        }
        for (check, count) in counts.into_iter().filter(|(_, count)| *count > 0) {
            *table.withheld.entry(check.to_owned()).or_default() += count;
        }
    }
    Ok((document, copy.files))
}

struct SpecCopier<'a> {
    spec: &'a Spec,
    folder: &'a str,
    files: Files,
    /// The file names in use, in lower case.
    stems: HashSet<String>,
    /// The cases written so far, by name.
    tables: BTreeMap<String, CaseTable>,
}

impl SpecCopier<'_> {
    fn options(&mut self, setup: &Setup, table: &IoTable) -> IoTable {
        let checker =
            setup.checker.as_ref().map(|checker| checker.files.clone()).unwrap_or_default();
        let mut store = |name: &str, files: &Files| {
            let path = format!("{}/{name}", self.folder);
            self.add_folder(&path, files);
            (!files.is_empty()).then_some(path)
        };
        IoTable {
            reference: None,
            generator: None,
            writes: Vec::new(),
            checker: store("checker", &checker),
            interactor: setup.interactor.as_ref().and_then(|own| store("interactor", &own.files)),
            overlay: store("overlay", &setup.overlay),
            files: store("data", &setup.template.as_saved().files),
            ..table.clone()
        }
    }

    fn add_folder(&mut self, path: &str, files: &Files) {
        self.files.extend(
            files.iter().map(|(name, contents)| (format!("{path}/{name}"), contents.clone())),
        );
    }

    fn entry(&mut self, case: &Case) -> Option<CaseEntry> {
        if let Some(own) = case.built_in() {
            // The cases of a kind of criterion come from its own table.
            let is_named = self.spec.built_in_names.contains(&own);
            return is_named.then(|| CaseEntry::Text(format!("@{own}")));
        }
        let is_own_name = || self.spec.built_in_names.contains(&case.name.as_str());
        let table = match self.tables.get(&case.name) {
            Some(_) if !case.hidden && !is_own_name() => {
                return Some(CaseEntry::Text(format!("@{}", case.name)));
            }
            Some(table) => table.clone(),
            None => self.write(case),
        };
        self.tables.insert(case.name.clone(), table.clone());
        Some(CaseEntry::Table(Box::new(table)))
    }

    fn write(&mut self, case: &Case) -> CaseTable {
        let plain = case
            .name
            .chars()
            .take(100)
            .map(|c| if c.is_ascii_alphanumeric() || c == '_' { c } else { '-' });
        let mut stem = format!("{}/cases/{}", self.folder, plain.collect::<String>());
        while !self.stems.insert(stem.to_lowercase()) {
            stem += &format!("-{}", self.stems.len());
        }
        let from = format!("{stem}.{}", if self.spec.io.is_some() { "in" } else { "txt" });
        let saved = case.as_saved();
        self.files.insert(from.clone(), saved.input);
        let table = CaseTable {
            name: Some(case.name.clone()),
            from: Some(from),
            hidden: case.hidden,
            ..CaseTable::default()
        };
        let Some(Setup { template, .. }) = &self.spec.io else { return table };

        let call = case.call();
        let (expected, mut own_files) = (&case.expected, saved.files);
        own_files.retain(|name, _| template.files.get(name) != case.files.get(name));
        self.files.extend(expected.output.clone().map(|output| (format!("{stem}.out"), output)));
        self.files.extend(expected.errors.clone().map(|errors| (format!("{stem}.err"), errors)));
        // A reference may print what reading its answer back would mend, such as a stray byte.
        let would_change = |answer: &Bytes| {
            let same_ends = |bytes: &[u8]| text::unify_line_ends(text::output(bytes));
            same_ends(&clean_answer(answer)) != same_ends(answer)
        };
        let raw = case.raw
            || expected.texts().any(would_change)
            || clean_input(&case.input) != case.input;
        CaseTable {
            run: case.command().map(String::from),
            call: call.map(|call| call.expression.clone()),
            setup: call.map(|call| call.setup.clone()).filter(|setup| !setup.is_empty()),
            returns: call.and_then(|call| call.returns.clone()),
            raises: call.and_then(|call| call.raises.clone()),
            args: (case.kind == CaseKind::Input && case.args != template.args)
                .then(|| case.args.clone()),
            files: self.store_beside(&format!("{stem}.files"), own_files),
            written: self.store_beside(&format!("{stem}.written"), expected.files.clone()),
            exit_code: u8::try_from(expected.exit_code)
                .ok()
                .filter(|&code| code != 0 || (call.is_none() && expected.output.is_none())),
            compare: (expected.matching != template.expected.matching)
                .then(|| expected.matching.clone().into()),
            raw: (raw != template.raw).then_some(raw),
            ..table
        }
    }

    /// Gives back those that must be written in the spec, since listing a folder passes them over.
    fn store_beside(&mut self, path: &str, files: Files) -> BTreeMap<String, String> {
        let (unlisted, listed): (Files, Files) =
            files.into_iter().partition(|(name, _)| name.split('/').any(is_junk));
        self.add_folder(path, &listed);
        unlisted
            .into_iter()
            .map(|(name, contents)| (name, String::from_utf8_lossy(&contents).into_owned()))
            .collect()
    }
}

/// The files that the table names, at the paths that it is given. What `setup` installs is left out.
fn copy_dependencies(table: &mut DependenciesTable, read: &Dependencies, folder: &str) -> Files {
    let mut files = Files::new();
    if let Some(jars) = &mut table.jars {
        let fetched = read.maven.as_ref().and_then(|maven| maven.jars.as_ref());
        let own = read
            .jars
            .iter()
            .filter(|(path, _)| !fetched.is_some_and(|it| it.contains_key(file_name(path))));
        files.extend(
            own.map(|(path, jar)| (format!("{folder}/lib/{}", file_name(path)), jar.clone())),
        );
        *jars = OneOrMore::More(files.keys().cloned().collect());
    }
    if let Some(maven) = &read.maven {
        let path = format!("{folder}/lib/pom.xml");
        files.insert(path.clone(), maven.pom.clone().into());
        table.maven = Some(OneOrMore::One(path));
    }
    table.npm = read.npm.as_ref().filter(|npm| npm.is_named).map(|npm| {
        let path = format!("{folder}/lib/package.json");
        files.insert(path.clone(), format!("{:#}\n", npm.manifest).into());
        files.extend(npm.lock.clone().map(|lock| (format!("{folder}/lib/{LOCK_FILE}"), lock)));
        path
    });
    files
}
