//! Writing the spec for a course's commands, and trying the course's own code on it.

use std::borrow::Cow;
use std::collections::HashSet;

use itertools::Itertools;
use tempfile::TempDir;
use toml::Value;

use super::course::{CommandTest, Course};
use super::{classroom, numbered};
use crate::authoring::draft::Draft;
use crate::graders::Execution;
use crate::languages;
use crate::model::{Error, Fault, Files, Mode};
use crate::pipeline::Pipeline;
use crate::runner::{Options, Reuse};
use crate::spec::{SPEC_FILE, Spec};
use crate::submission::Submission;
use crate::{disk, text};

const HEADING: &str = "# Each case is a command. docs/commands.md describes the keys.";
const ROOMY_LIMITS: &str = "limits = { time = \"30s\", memory = \"1GiB\", processes = 256 }\n";

/// `None` for a folder that has no such tests.
pub fn from_commands(
    folder: &Files,
    name: &str,
    options: &Options,
) -> Result<Option<Draft>, Error> {
    let found =
        numbered::read(folder)?.map_or_else(|| classroom::read(folder), |own| Ok(Some(own)));
    let Some(mut course) = found? else { return Ok(None) };
    write_answers(&mut course, options)?;
    let (_trial, spec) = load(&files(&course, name, None))?;
    let mut notes = std::mem::take(&mut course.notes);
    if !course.overlay.is_empty() {
        let names = Vec::from_iter(course.overlay.keys().map(String::as_str));
        let names = text::some_of(&names, 3);
        notes.push(format!("overlay/ has {names}, which replace the student's copies. Move any other file there that students may not change."));
    }
    let role = (!course.work.is_empty()).then(|| -> Result<_, Error> {
        let (files, wrapper) = (course.work.clone(), String::new());
        let work = Submission { name: "work".into(), files, wrapper, notes: Vec::new() };
        let report = Pipeline::new(&spec, options.clone())?.grade(&work).staff;
        Ok(if report.score == Some(spec.rubric.total()) { "reference" } else { "starter" })
    });
    let role = role.transpose()?;
    notes.push(match role {
        Some("reference") => "the folder's own code passes every test, so it is the reference.",
        Some(_) => "the folder's own code does not pass every test, so it is the starter. Name a `reference` to prove the tests.",
        None => "the folder has no solution. Name a `reference` to prove the tests.",
    }.to_owned());
    Ok(Some(Draft { files: files(&course, name, role), notes }))
}

fn load(files: &Files) -> Result<(TempDir, Spec), Error> {
    let trial = TempDir::new().map_err(|e| Fault::could_not("make a temporary folder", e))?;
    disk::write_all(trial.path(), files)?;
    let spec = Spec::load(&trial.path().to_string_lossy())?;
    Ok((trial, spec))
}

/// Runs the scripts that write answers, confined like any other command.
fn write_answers(course: &mut Course, options: &Options) -> Result<(), Error> {
    for test in &mut course.tests {
        let Some(script) = test.answer_script.take() else { continue };
        let written = script.paths.iter().map(|path| (path.clone(), "".into())).collect();
        let case = CommandTest {
            name: "answers".into(),
            run: script.run,
            written,
            ..CommandTest::default()
        };
        let alone =
            Course { tests: vec![case], overlay: course.overlay.clone(), ..Course::default() };
        let (_trial, spec) = load(&files(&alone, "answers", None))?;
        let Pipeline { runner, .. } = &Pipeline::new(&spec, options.clone())?;
        let work = Cow::Owned(Files::from([("work".to_owned(), "".into())]));
        let (grader, cases) = (&spec.rubric.criteria[0].grader, spec.cases.iter().collect_vec());
        let outcomes = Execution::of_submission(runner, work, spec.build.clone()).run(
            grader,
            &cases,
            &spec.limits,
            Reuse::No,
        )?;
        for (answer, path) in [&mut test.output, &mut test.errors].into_iter().zip(&script.paths) {
            let new = outcomes.iter().find_map(|outcome| outcome.run.files.get(path));
            *answer = new.cloned().or(answer.take());
        }
        course.notes.push(format!(
            "the answers of test {} are those that its script gives on this machine.",
            test.name
        ));
    }
    Ok(())
}

/// `role` is the key under which the course's own code is named.
fn files(course: &Course, name: &str, role: Option<&str>) -> Files {
    let mut files = Files::new();
    let mut add = |folder: &str, own: &Files| {
        files.extend(own.iter().map(|(path, saved)| (format!("{folder}/{path}"), saved.clone())));
    };
    let mut spec = format!("{HEADING}\nformat = 1\nname = {}\n", Value::from(name));
    if let Some(role) = role {
        add(role, &course.work);
        spec += &format!("{role} = \"{role}\"\n");
    }
    if course.program.is_some() && course.build.is_none() {
        let all = languages::language_names().into_iter();
        let built =
            all.filter(|name| languages::named(name).is_some_and(languages::makes_executable));
        spec += &format!("languages = {}\n", Value::from(built.collect_vec()));
    }
    spec.extend(course.needs_room.then_some(ROOMY_LIMITS));
    spec.extend(
        course.build.as_deref().map(|line| format!("submission.build = {}\n", Value::from(line))),
    );
    spec.extend(
        course.program.as_deref().map(|name| format!("io.program = {}\n", Value::from(name))),
    );
    spec.extend(course.raw.then_some("io.raw = true\n"));
    spec.extend((!course.overlay.is_empty()).then_some("io.overlay = \"overlay\"\n"));
    add("overlay", &course.overlay);

    let mut names = HashSet::new();
    for (number, test) in (1..).zip(&course.tests) {
        let name = if names.insert(&test.name) {
            test.name.clone()
        } else {
            format!("{} ({number})", test.name)
        };
        let beside = |end: &str| format!("{number}.{end}");
        let texts = [
            ("in", Some(&test.input)),
            ("out", test.output.as_ref()),
            ("err", test.errors.as_ref()),
        ];
        add(
            "cases",
            &texts
                .into_iter()
                .filter_map(|(end, text)| Some((beside(end), text?.clone())))
                .collect(),
        );
        add(&format!("cases/{}", beside("files")), &test.files);
        add(&format!("cases/{}", beside("written")), &test.written);
        let criterion = |name: &str, points: String| {
            format!("\n[[criteria]]\nname = {}\npoints = {points}\n", Value::from(name))
        };
        spec.extend(match test.points {
            Some(points) => Some(criterion(&name, points.to_string())),
            None => (number == 1).then(|| criterion("Tests", course.tests.len().to_string())),
        });
        spec += "\n[[criteria.cases]]\n";
        spec.extend(
            (!test.description.is_empty())
                .then(|| format!("# {}\n", text::visible(&test.description))),
        );
        spec += &format!(
            "name = {}\nrun = {}\nfrom = \"cases/{}\"\n",
            Value::from(name),
            Value::from(test.run.as_str()),
            beside("in")
        );
        spec.extend((test.exit_code != 0).then(|| format!("exit_code = {}\n", test.exit_code)));
        spec.extend(
            (test.compare != Mode::Lines)
                .then(|| format!("compare = {}\n", serde_json::json!(test.compare))),
        );
    }
    files.insert(SPEC_FILE.to_owned(), spec.into());
    files
}
