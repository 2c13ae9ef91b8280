//! Running JUnit as its users do: one compile of everything, and `java -ea`.

use itertools::Itertools;

use super::super::case_server::OVERHEAD;
use super::super::compiler;
use super::super::services::Services;
use super::{class_path, jars};
use crate::languages::build::{BuildContext, BuildResult, command};
use crate::languages::suite::{self, Framework, PlainSuite, Started};
use crate::model::{Files, Limits};
use crate::sandbox::Place;

pub static PLAIN_JUNIT: Framework = suite::plain("plain JUnit", "java", build);

fn build(context: &BuildContext) -> BuildResult {
    let suite = &context.suite;
    let versions = jars::versions(&suite.files);
    let library = jars::library(&versions, context.dependencies.jars.clone())?;
    let folder = suite::working_folder(&context.files, &context.plan.places, suite);
    let mut sources = folder.clone();
    sources
        .retain(|path, _| path.ends_with(".java") && !path.starts_with(suite::SUBMISSION_FOLDER));
    sources.extend(
        suite::relocated(&suite.files, ".").into_iter().filter(|(path, _)| path.ends_with(".java")),
    );
    let calls = versions.iter().map(|version| format!("{}.main(a);", version.plain.0)).join(" ");
    // A thread that a test left behind must not keep the JVM alive.
    let main = format!(
        "package whymark; class Plain {{ public static void main(String[] a) throws Exception {{ {calls} System.exit(0); }} }}"
    );
    let runners = versions.iter().map(|version| version.plain).chain([("Plain", main.as_str())]);
    sources.extend(runners.map(|(name, code)| (format!("whymark/{name}.java"), code.into())));
    let classes = match Services::of(context).compile_tests(context, &sources, &library)? {
        Ok(Ok(classes)) => classes,
        Ok(Err(errors)) => {
            return Ok(Err(compiler::compile_error(&errors.iter().collect_vec(), &sources)));
        }
        Err(limit) => return Ok(Err(limit)),
    };
    let tests = class_path::test_classes(&classes, suite).cloned().collect_vec();
    let roots = class_path::resource_roots(&folder, &classes);
    let mut installed: Files = library.own.clone();
    installed.extend(classes.iter().map(|class| (class_path::file_of(class), class.bytes.clone())));

    let start = move |context: &BuildContext, limits: &Limits| {
        let mut sandbox = context.open_sandbox()?;
        sandbox.put(Place::Program, &installed);
        let resolve = |entry: &String| {
            if library.own.contains_key(entry) {
                sandbox.path(Place::Program, entry)
            } else {
                entry.clone()
            }
        };
        let mut entries = vec![sandbox.path(Place::Program, class_path::COMPILED)];
        entries.extend(library.class_path().iter().chain(&roots).map(resolve));
        let options = format!(
            "{{tool}} -ea -Xmx{}k -XX:+UseSerialGC -XX:-UsePerfData -Dfile.encoding=UTF-8",
            limits.memory >> 10
        );
        let mut launch = context.launch(&command(&options), &sandbox, &[]);
        launch
            .command
            .extend(jars::agent(&library).map(|jar| format!("-javaagent:{}", resolve(jar))));
        launch.command.extend([
            format!("-Djava.io.tmpdir={}", sandbox.path(Place::Temp, "")),
            "-cp".into(),
            entries.join(if cfg!(windows) { ";" } else { ":" }),
            "whymark.Plain".into(),
            sandbox.path(Place::Work, suite::PLAIN_RESULTS),
        ]);
        launch.command.extend(tests.clone());
        Ok(Started { sandbox, launch, uncharged: Vec::new() })
    };
    let read = Box::new(suite::read_verdicts);
    Ok(Ok(Box::new(PlainSuite { read, start: Box::new(start), folder, overhead: OVERHEAD })))
}
