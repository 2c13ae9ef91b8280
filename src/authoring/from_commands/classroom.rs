//! A GitHub Classroom repository: `autograding.json`, or a workflow with Classroom's graders.

use itertools::Itertools;

use super::course::{CommandTest, Course};
use crate::authoring::yaml::YamlFile;
use crate::languages::paths::{extension, file_name, words};
use crate::model::{AuthorError, Files, Mode, Points};
use crate::text;

const JSON_FILE: &str = ".github/classroom/autograding.json";
const WORKFLOWS: &str = ".github/workflows/";
const GRADERS: &str = "classroom-resources/autograding-";
/// They need a network, which no program has.
const INSTALLERS: [&str; 6] = ["sudo", "apt", "apt-get", "pip", "pip3", "npm"];
const TEST_WORDS: [&str; 4] = ["test", "tests", "spec", "makefile"];

/// What the two forms call the name, the setup, the command, the input, the output, the comparison and the points.
type Keys = [&'static str; 7];
const JSON_KEYS: Keys = ["name", "setup", "run", "input", "output", "comparison", "points"];
const STEP_KEYS: Keys = [
    "with.test-name",
    "with.setup-command",
    "with.command",
    "with.input",
    "with.expected-output",
    "with.comparison-method",
    "with.max-score",
];

/// `None` for a folder that has neither.
pub fn read(files: &Files) -> Result<Option<Course>, AuthorError> {
    let mut course = Course { needs_room: true, ..Course::default() };
    let (mut entries, mut keys) = (Vec::new(), STEP_KEYS);
    let is_workflow =
        |path: &str| path.starts_with(WORKFLOWS) && ["yml", "yaml"].contains(&&*extension(path));
    for (path, saved) in files
        .iter()
        .filter(|(path, saved)| is_workflow(path) && text::decode(saved).contains(GRADERS))
    {
        let jobs = YamlFile::parse(path, saved)?.items("jobs");
        for step in jobs.iter().flat_map(|job| job.items("steps")) {
            let action = step.text("uses").unwrap_or_default();
            match action.strip_prefix(GRADERS).and_then(|rest| rest.split('@').next()) {
                Some("io-grader" | "command-grader") => entries.push(step),
                // Its tests are pytest's, which have a better home than a command.
                Some("python-grader") => course.notes.push(format!(
                    "a step with {action} was left out; give its files as `tests` (docs/suites.md)."
                )),
                _ => {}
            }
        }
    }
    if let Some(saved) = files.get(JSON_FILE).filter(|_| entries.is_empty()) {
        (entries, keys) = (YamlFile::parse(JSON_FILE, saved)?.items("tests"), JSON_KEYS);
    }
    if entries.is_empty() {
        return Ok(None);
    }

    let setups =
        entries.iter().map(|entry| setup(entry.text(keys[1]), &mut course.notes)).collect_vec();
    let distinct = setups.iter().flatten().unique().collect_vec();
    if let ([only], Some(_)) = (&distinct[..], &setups[0]) {
        course.build = Some((*only).clone());
    }
    for (index, entry) in entries.iter().enumerate() {
        let mut test = test(entry, keys)?;
        if course.build.is_none() {
            // Classroom's tests share one folder, so an earlier setup serves the later tests too.
            let earlier = setups[..index].iter().flatten().unique();
            let earlier = earlier.filter(|line| Some(*line) != setups[index].as_ref());
            let earlier = earlier.map(|line| format!("({line}\n) </dev/null >/dev/null 2>&1\n"));
            let own =
                setups[index].iter().map(|line| format!("({line}\n) </dev/null >&2 || exit\n"));
            test.run = earlier.chain(own).chain([test.run]).collect();
        }
        course.tests.push(test);
    }
    if course.tests.iter().all(|test| test.points == Some(Points::ZERO)) {
        course.tests.iter_mut().for_each(|test| test.points = None);
    }

    let is_staffs = |path: &str| words(path).iter().any(|word| TEST_WORDS.contains(&word.as_str()));
    let kept = files
        .iter()
        .filter(|(path, _)| !path.starts_with(".github/") && !file_name(path).starts_with(".git"));
    (course.overlay, course.work) = kept
        .map(|(path, saved)| (path.clone(), saved.clone()))
        .partition(|(path, _)| is_staffs(path));
    course.notes.push("each test starts from a fresh copy of the work. If one needs what an earlier command made, make that with `build` in `[submission]`.".into());
    Ok(Some(course))
}

fn setup(line: Option<String>, notes: &mut Vec<String>) -> Option<String> {
    let line = line.filter(|line| !line.trim().is_empty())?;
    let installs =
        |part: &&str| part.split_whitespace().next().is_some_and(|word| INSTALLERS.contains(&word));
    let (left_out, kept): (Vec<&str>, Vec<&str>) =
        line.split("&&").map(str::trim).partition(installs);
    for part in left_out {
        let note = format!(
            "`{part}` was left out, since programs have no network. Name what it installs in `[dependencies]`."
        );
        notes.extend((!notes.contains(&note)).then_some(note));
    }
    (!kept.is_empty()).then(|| kept.join(" && "))
}

fn test(entry: &YamlFile, keys: Keys) -> Result<CommandTest, AuthorError> {
    let [name, _, run, input, output, comparison, points] =
        keys.map(|key| entry.text(key).filter(|text| !text.trim().is_empty()));
    let name = name.unwrap_or_else(|| "Test".to_owned());
    let refuse = |what: String| {
        AuthorError::new(format!("the test `{name}` {what}")).help("mend it").in_file(&entry.file)
    };
    let run = run.ok_or_else(|| refuse("has no command".into()))?;
    let points = match points {
        None => Points::ZERO,
        Some(text) => {
            text.trim().parse().map_err(|_| refuse(format!("has `{text}` as its points")))?
        }
    };
    let output = output.map(|text| text.trim().to_owned());
    let (compare, output) = match comparison.as_deref() {
        _ if output.is_none() => (Mode::Lines, None),
        Some("exact") => (Mode::Lines, output),
        None | Some("included" | "contains") => (Mode::Contains, output),
        // Classroom's pattern may match anywhere, and its `^` is the start of the whole output.
        Some("regex") => (Mode::Regex, output.map(|own| format!("(?s:.*)(?-m:{own})(?s:.*)"))),
        Some(other) => return Err(refuse(format!("compares by `{other}`, which is unknown"))),
    };
    Ok(CommandTest {
        points: Some(points),
        run,
        compare,
        input: input.unwrap_or_default().into(),
        output: output.map(Into::into),
        name,
        ..CommandTest::default()
    })
}
