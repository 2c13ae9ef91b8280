//! Writing the spec for a course's tests, with the points that the tests themselves declare.

use std::collections::BTreeMap;
use std::time::Duration;

use itertools::Itertools;
use tempfile::TempDir;

use super::layout::{Layout, is_hidden};
use crate::authoring::draft::Draft;
use crate::graders::Execution;
use crate::languages::paths::{file_name, folder, stem};
use crate::model::{
    AuthorError, Credit, Error, Fault, Files, Limits, Points, Test, Visibility, WEIGHT_UNIT,
};
use crate::pipeline::Pipeline;
use crate::runner::{Options, Reuse};
use crate::spec::{SPEC_FILE, Spec};
use crate::submission::Submission;
use crate::syntax::ParsedFile;
use crate::{disk, text};

const HEADING: &str = "# Each test is a case. docs/suites.md describes the keys.";
const SKIPPED_NOTE: &str = "some tests are marked as skipped, so `skipped = \"run\"` was added.";
/// More files of support than this are named by their folders.
const MAX_LISTED: usize = 2;
const TRIAL_TIME: Duration = Duration::from_secs(30);
/// A time limit is at least this many times what the solution takes.
const TIME_FACTOR: u32 = 4;
const TOTAL: Points = Points::whole(100);

/// A criterion's test files, and its points.
type Row = (Vec<String>, Points);

pub fn from_tests(mut layout: Layout, name: &str, options: Options) -> Result<Draft, Error> {
    let mut notes = vec![format!("the reference was taken from {}.", layout.solution_source)];
    notes.extend((!layout.given.is_empty()).then(|| {
        format!(
            "the starter has {} as the solution does, so students are given it.",
            text::list(&layout.given, "and")
        )
    }));
    let mut has_tried_skipped = false;
    let (mut _trial, mut spec) = loop {
        let (trial, loaded) = try_layout(&layout, name)?;
        let mut error = match loaded {
            Ok(spec) => break (trial, spec),
            Err(error) => error,
        };
        if !layout.uses_flags && !layout.build_files.flags.is_empty() {
            layout.uses_flags = true;
            continue;
        }
        if !has_tried_skipped && has_skip_marks(&layout) {
            // Every test of a file may be skipped.
            (layout.runs_skipped, has_tried_skipped) = (true, true);
            if let (trial, Ok(spec)) = try_layout(&layout, name)? {
                notes.push(SKIPPED_NOTE.to_owned());
                break (trial, spec);
            }
            layout.runs_skipped = false;
        }
        let file = error.0.file.take().map(|file| file.replace('\\', "/"));
        let top = format!("{}/", trial.path().to_string_lossy().replace('\\', "/"));
        error.0.file = file.map(|file| file.trim_start_matches(&top).to_owned());
        // One file that cannot be used must not keep the others from being set up.
        match error
            .0
            .file
            .clone()
            .filter(|file| layout.tests.len() > 1 && layout.tests.remove(file).is_some())
        {
            Some(file) => notes.push(format!("{file} was left out: {}", error.0.message)),
            None => return Err(error.into()),
        }
    };
    let count_skipped =
        |spec: &Spec| spec.suites.groups.iter().map(|it| it.skipped.len()).sum::<usize>();
    if spec.suites.fault.is_some() && has_skip_marks(&layout) {
        layout.runs_skipped = true;
        notes.push(SKIPPED_NOTE.to_owned());
    } else if count_skipped(&spec) > 0 && !layout.runs_skipped {
        layout.runs_skipped = true;
        let mut enabled = try_layout(&layout, name)?;
        if enabled.1.is_err() && !layout.uses_flags && !layout.build_files.flags.is_empty() {
            layout.uses_flags = true;
            enabled = try_layout(&layout, name)?;
            layout.uses_flags = enabled.1.is_ok();
        }
        match enabled {
            (trial, Ok(enabled)) if count_skipped(&enabled) < count_skipped(&spec) => {
                let count =
                    text::count(count_skipped(&spec) - count_skipped(&enabled), "skipped test");
                notes.push(format!(
                    "the solution passes {count}, so `skipped = \"run\"` was added."
                ));
                (_trial, spec) = (trial, enabled);
            }
            _ => {
                layout.runs_skipped = false;
                notes.push(
                    "the tests that are skipped were left out; `whymark verify` names them."
                        .to_owned(),
                );
            }
        }
    }
    if Visibility::hides(layout.visibility) {
        notes.push(
            "the runner hides the tests that declare no visibility, and so does the spec."
                .to_owned(),
        );
    }
    let rows = match &spec.suites.fault {
        None => criteria(&spec),
        Some(fault) => {
            let why = fault.0.split("; run `whymark setup").next().unwrap_or_default();
            notes.push(format!("the tests have not been tried, because {why}. Run `whymark setup` on the new folder first."));
            one_criterion(&layout)
        }
    };
    let unpaid = rows.iter().filter(|(_, points)| *points == Points::ZERO).flat_map(|row| &row.0);
    notes.extend(unpaid.map(|file| {
        format!("the tests of {file} have no weight, though others do, so it has 0 points.")
    }));
    let by_file =
        spec.cases.iter().flat_map(|case| case.test()).into_group_map_by(|test| &test.file);
    let secret = by_file.into_iter().filter(|(_, tests)| tests.iter().all(|test| test.hidden));
    layout.secret_tests = secret.map(|(path, _)| path.clone()).collect();
    let pipeline = Pipeline::new(&spec, options)?;
    let time = spec.suites.fault.is_none().then(|| time_limit(&pipeline)).transpose()?.flatten();
    if !layout.starter.is_empty() && !layout.has_named_starter && spec.suites.fault.is_none() {
        let starter = Submission {
            name: "starter".into(),
            files: layout.starter.clone(),
            wrapper: String::new(),
            notes: Vec::new(),
        };
        let score = pipeline.grade(&starter).staff.score;
        if let Some(score) = score.filter(|score| *score > TOTAL.share(&Credit::ratio(1, 10))) {
            let names = text::list(std::mem::take(&mut layout.starter).keys(), "and");
            notes.push(format!(
                "another version of {names} was not made the starter, since it earns {score}%."
            ));
        }
    }
    Ok(Draft { files: files(&layout, name, time, &rows), notes })
}

fn has_skip_marks(layout: &Layout) -> bool {
    let mut sources =
        layout.tests.iter().map(|(path, saved)| ParsedFile::new(path, text::decode(saved)));
    let enable = layout.framework().and_then(|framework| framework.marks.enable_skipped);
    enable.is_some_and(|enable| sources.any(|source| enable(&source) != source.text()))
}

fn try_layout(layout: &Layout, name: &str) -> Result<(TempDir, Result<Spec, AuthorError>), Error> {
    let trial = TempDir::new().map_err(|e| Fault::could_not("make a temporary folder", e))?;
    disk::write_all(trial.path(), &files(layout, name, Some(TRIAL_TIME), &one_criterion(layout)))?;
    let loaded = Spec::load(&trial.path().to_string_lossy());
    Ok((trial, loaded))
}

/// `None` where the default is enough.
fn time_limit(Pipeline { spec, runner, .. }: &Pipeline<'_>) -> Result<Option<Duration>, Error> {
    let mut slowest = Duration::ZERO;
    for (row, reference) in
        spec.rubric.criteria.iter().cartesian_product(&spec.rubric.grader.reference)
    {
        let cases = row.cases.iter().map(|at| &spec.cases[*at]).sorted_by_key(|case| case.hidden);
        let outcomes = Execution::of_solution(runner, reference).run(
            &row.grader,
            &cases.collect_vec(),
            &spec.limits,
            Reuse::Yes,
        )?;
        slowest = outcomes.iter().map(|outcome| outcome.run.cpu_time).fold(slowest, Duration::max);
    }
    Ok(Some(slowest * TIME_FACTOR).filter(|time| *time > Limits::default().time))
}

fn one_criterion(layout: &Layout) -> Vec<Row> {
    let (hidden, visible): (Vec<String>, Vec<String>) =
        layout.tests.keys().cloned().partition(|path| is_hidden(path));
    let share = |files: Vec<String>| {
        let points = TOTAL.share(&Credit::ratio(files.len() as u64, layout.tests.len() as u64));
        (!files.is_empty()).then_some((files, points))
    };
    [visible, hidden].into_iter().filter_map(share).collect()
}

/// One for each file that has tests. Without declared weights, the tests share 100 points equally.
fn criteria(spec: &Spec) -> Vec<Row> {
    let tests: Vec<&Test> = spec.cases.iter().flat_map(|case| case.test()).collect();
    let default = tests.iter().filter_map(|test| Some(test.weight?.default)).min();
    let mut sums: BTreeMap<&String, u64> = BTreeMap::new();
    for test in &tests {
        *sums.entry(&test.file).or_default() +=
            test.weight.map_or(default.unwrap_or(1), |weight| weight.own);
    }
    let (whole, unit) = match default.filter(|_| sums.values().any(|sum| *sum > 0)) {
        Some(_) => (Points::whole(1), WEIGHT_UNIT),
        None => (TOTAL, sums.values().sum()),
    };
    // Rounding the running sum keeps the total exact.
    let mut so_far = 0;
    let row = |(file, sum): (&String, u64)| {
        let before = whole.share(&Credit::ratio(so_far, unit));
        so_far += sum;
        (vec![file.clone()], whole.share(&Credit::ratio(so_far, unit)) - before)
    };
    sums.into_iter().map(row).collect()
}

fn files(layout: &Layout, name: &str, time: Option<Duration>, rows: &[Row]) -> Files {
    let mut files: Files = layout.tests.clone().into_iter().chain(layout.support.clone()).collect();
    let mut add = |folder: &str, own: &Files| {
        files.extend(own.iter().map(|(path, saved)| (format!("{folder}/{path}"), saved.clone())));
    };
    add("solution", &layout.solution);
    add("starter", &layout.starter);
    add("lib", &layout.jars);
    files.extend(layout.build_files.files.clone());

    let value = |items: &[String]| match items {
        [one] => toml::Value::from(one.as_str()).to_string(),
        all => toml::Value::from(all.to_vec()).to_string(),
    };
    let mut spec = format!(
        "{HEADING}\nformat = 1\nname = {}\nreference = \"solution\"\n",
        value(&[name.into()])
    );
    spec.extend((!layout.starter.is_empty()).then_some("starter = \"starter\"\n"));
    spec.extend(time.map(|time| format!("limits.time = \"{}s\"\n", time.as_secs_f64().ceil())));
    spec.extend(
        layout.build.clone().map(|line| format!("submission.build = {}\n", value(&[line]))),
    );
    let jars = (!layout.jars.is_empty()).then(|| "jars = \"lib/*.jar\"\n".to_owned());
    let pip = (!layout.requirements.is_empty())
        .then(|| format!("pip = {}\n", value(&layout.requirements)));
    let others =
        layout.build_files.keys.iter().map(|(key, items)| format!("{key} = {}\n", value(items)));
    let dependencies: String = jars.into_iter().chain(pip).chain(others).collect();
    spec.extend((!dependencies.is_empty()).then(|| format!("\n[dependencies]\n{dependencies}")));

    let used: Vec<&String> = rows.iter().flat_map(|(tests, _)| tests).collect();
    let is_implied = |path: &&String| {
        let companions = layout.framework().map_or(&[][..], |framework| framework.companions);
        (["__init__.py", "conftest.py"].contains(&file_name(path))
            || companions.contains(&file_name(path)))
            && used.iter().any(|test| test.starts_with(folder(path)))
    };
    // A file without tests of its own may be the base class of others.
    let bases =
        layout.tests.keys().filter(|path| !used.contains(path) && is_named_by(path, &used, layout));
    let support: Vec<String> =
        layout.support.keys().filter(|path| !is_implied(path)).chain(bases).cloned().collect();
    let mut secret_rows = 0;
    for (tests, points) in rows {
        let is_hidden = tests.iter().all(|path| is_hidden(path));
        // Students see a criterion's name, so it is not taken from a file that they may not see.
        let is_secret = is_hidden || tests.iter().all(|path| layout.secret_tests.contains(path));
        secret_rows += usize::from(is_secret);
        let title = match &tests[..] {
            _ if is_secret && secret_rows > 1 => &format!("Hidden tests {secret_rows}"),
            _ if is_secret => "Hidden tests",
            [one] if used.iter().filter(|other| stem(other) == stem(one)).count() == 1 => stem(one),
            [one] => one,
            _ => "Tests",
        };
        let mut support = support.clone();
        support.retain(|path| is_hidden || !layout.hidden_support.contains(path));
        if support.len() > MAX_LISTED && layout.hidden_support.is_empty() {
            let top = |path: &String| path.split('/').next().unwrap_or(path).to_owned();
            support = support.iter().map(top).unique().collect();
        }
        let mut keys =
            Vec::from_iter((!support.is_empty()).then(|| format!("support = {}", value(&support))));
        keys.extend(layout.runs_skipped.then(|| "skipped = \"run\"".to_owned()));
        let flags = layout.uses_flags.then(|| layout.build_files.flags.join(" "));
        keys.extend(flags.map(|flags| format!("flags = {}", value(&[flags]))));
        let visibility = layout.visibility.filter(|it| *it != Visibility::Visible);
        keys.extend(visibility.map(|it| format!("visibility = {}", serde_json::json!(it))));
        let tests = if keys.is_empty() {
            value(tests)
        } else {
            format!("{{ files = {}, {} }}", value(tests), keys.join(", "))
        };
        let hidden = if is_hidden { "hidden = true\n" } else { "" };
        spec += &format!(
            "\n[[criteria]]\nname = {}\npoints = {points}\n{hidden}tests = {tests}\n",
            value(&[title.into()])
        );
    }
    files.insert(SPEC_FILE.to_owned(), spec.into());
    files
}

fn is_named_by(path: &str, users: &[&String], layout: &Layout) -> bool {
    users.iter().any(|user| String::from_utf8_lossy(&layout.tests[*user]).contains(stem(path)))
}
