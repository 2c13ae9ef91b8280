//! A metamutant for Java: each version is a copy of the sources in a package of its own.
//!
//! For a whole program, `WhymarkMetamutant.java` calls each copy's `main`. A class that is called, a
//! harness and tests are copied with the work, and `WhymarkSteps.java` ends their loops.

use std::collections::BTreeSet;

use crate::languages::metamutant_support::{
    CopySupport, MetamutantSupport, VERSION_PREFIX, Version, step_calls,
};
use crate::languages::paths::is_harness;
use crate::languages::plan::BuildPlan;
use crate::languages::suite::Suite;
use crate::model::Files;
use crate::syntax::edits::{Change, apply};
use crate::syntax::{NodeRef, SourceTree};
use crate::text;

pub const SUPPORT: MetamutantSupport = MetamutantSupport {
    write,
    // Each copy is compiled with its tests, and loaded anew for each case.
    copies: Some(CopySupport { write: write_copies, test_id, cost: 10, batch_factor: 1 }),
    cost: 5,
    max_steps: 5_000_000,
};

const CLASS: &str = "whymark_metamutant.WhymarkMetamutant";
const ENTRY: &str = "whymark_metamutant/WhymarkMetamutant.java";
const STEPS_CLASS: &str = "WhymarkSteps";

fn write(files: &mut Files, plan: &mut BuildPlan, versions: &[Version<'_>]) -> Option<Vec<usize>> {
    let main_class =
        plan.main_class.clone().filter(|_| plan.class.is_none() && !is_harness(&plan.entry))?;
    let (mut copies, built) = copy(files, &plan.sources, versions, |_| CLASS.to_owned())?;
    let server = include_str!("WhymarkMetamutant.java").replace("@MAIN@", &main_class);
    copies.insert(ENTRY.to_owned(), server.into());
    *plan = BuildPlan {
        main_class: Some(CLASS.to_owned()),
        instructors: vec![ENTRY.to_owned()],
        ..BuildPlan::with_parts(ENTRY, copies.keys())
    };
    files.extend(copies);
    Some(built)
}

fn write_copies(
    files: &mut Files,
    plan: &mut BuildPlan,
    suite: &mut Suite,
    versions: &[Version<'_>],
) -> Option<Vec<usize>> {
    let mut all = files.clone();
    let tests: Files = suite.files.extract_if(.., |path, _| path.ends_with(".java")).collect();
    let paths = Vec::from_iter(plan.sources.iter().chain(tests.keys()).cloned());
    all.extend(tests.clone());
    let (copies, built) = copy(&all, &paths, versions, |prefix| format!("{prefix}.{STEPS_CLASS}"))?;
    let in_each = |paths: &[String]| {
        let of_version = |number: &usize| {
            Vec::from_iter(paths.iter().map(|path| format!("{VERSION_PREFIX}{number}/{path}")))
        };
        Vec::from_iter(built.iter().flat_map(of_version))
    };
    let (of_tests, own): (Files, Files) = copies
        .into_iter()
        .partition(|(path, _)| path.split_once('/').is_some_and(|it| tests.contains_key(it.1)));
    (suite.test_files, suite.private) = (in_each(&suite.test_files), BTreeSet::new());
    suite.files.extend(of_tests);
    (plan.sources, plan.instructors) = (own.keys().cloned().collect(), in_each(&plan.instructors));
    files.extend(own);
    for number in &built {
        let prefix = format!("{VERSION_PREFIX}{number}");
        let code = format!("package {prefix};\n{}", include_str!("WhymarkSteps.java"));
        plan.sources.push(format!("{prefix}/{STEPS_CLASS}.java"));
        files.insert(format!("{prefix}/{STEPS_CLASS}.java"), code.into());
    }
    Some(built)
}

/// An id of JUnit 4 begins with its class, and one of JUnit 5 has it after `class:`.
fn test_id(id: &str, number: usize) -> String {
    match id.split_once("/[class:") {
        Some((engine, rest)) => format!("{engine}/[class:{VERSION_PREFIX}{number}.{rest}"),
        None => format!("{VERSION_PREFIX}{number}.{id}"),
    }
}

/// The files of each version that keeps its syntax, and the numbers of those. `counter` gives the
/// class that counts the steps in a version's package.
fn copy(
    files: &Files,
    paths: &[String],
    versions: &[Version<'_>],
    counter: impl Fn(&str) -> String,
) -> Option<(Files, Vec<usize>)> {
    let parse = |path: &String| SourceTree::parse(path, &text::decode(files.get(path)?));
    let trees: Vec<SourceTree> = paths.iter().map(parse).collect::<Option<_>>()?;
    let packages: BTreeSet<&str> = trees.iter().filter_map(package).map(NodeRef::text).collect();
    let (mut copies, mut built) = (Files::new(), Vec::new());
    for version in std::iter::once(&Version::ORIGINAL).chain(versions) {
        let prefix = format!("{VERSION_PREFIX}{}", version.number);
        let counter = counter(&prefix);
        let copy = |(index, (path, tree)): (usize, (&String, &SourceTree))| {
            let names = (prefix.as_str(), counter.as_str());
            let text =
                version.rewrite((path, tree), |it| instrument(it, names, &packages, index))?;
            Some((format!("{prefix}/{path}"), text.into()))
        };
        if let Some(own) = paths.iter().zip(&trees).enumerate().map(copy).collect::<Option<Files>>()
        {
            copies.extend(own);
            built.push(version.number);
        }
    }
    Some((copies, built))
}

fn package(tree: &SourceTree) -> Option<NodeRef<'_>> {
    tree.root()
        .children()
        .find(|node| node.kind() == "package_declaration")?
        .named_children()
        .last()
}

/// Moves the file under `prefix`, counts its steps, and keeps it from ending the JVM.
fn instrument(
    tree: &SourceTree,
    (prefix, counter): (&str, &str),
    packages: &BTreeSet<&str>,
    index: usize,
) -> String {
    let insert = |at: usize, text: String| Change::new(at..at, text);
    let mut changes = vec![match package(tree) {
        Some(name) => insert(name.start(), format!("{prefix}.")),
        None => insert(0, format!("package {prefix}; ")),
    }];
    for node in tree.nodes() {
        let name = node.named_children().next().filter(|_| node.kind() == "import_declaration");
        let is_own = |name: &NodeRef<'_>| {
            packages.iter().any(|own| format!("{}.", name.text()).starts_with(&format!("{own}.")))
        };
        changes.extend(name.filter(is_own).map(|name| insert(name.start(), format!("{prefix}."))));
        let object = node.field("object").filter(|_| node.text().starts_with("System.exit("));
        changes.extend(object.map(|system| Change::new(system.range(), counter)));
    }
    changes.extend(step_calls(tree, &format!("{counter}.step"), index));
    changes.sort_by_key(|change| (change.range.start, change.range.end));
    apply(&tree.text, &changes)
}
