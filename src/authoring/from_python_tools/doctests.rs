//! A course whose tests are docstrings: with an `.ok` file that names them, or without.

use globset::Glob;
use itertools::Itertools;
use serde_json::Value;

use super::course::{Course, Criterion, beneath, literal, points_of};
use crate::languages::framework_named;
use crate::languages::paths::{extension, folder};
use crate::model::{AuthorError, Error, Files};
use crate::spec::suites::survey;
use crate::text;

const OK_SECONDS: u32 = 10;
const TOTAL: f64 = 100.0;

pub fn read_ok(files: &Files) -> Result<Option<Course>, Error> {
    let mut configs = files.iter().filter(|(path, _)| extension(path) == "ok");
    let read = |saved: &[u8]| serde_json::from_str::<Value>(&text::decode(saved)).ok();
    let Some((path, config)) = configs.find_map(|(path, saved)| Some((path, read(saved)?))) else {
        return Ok(None);
    };
    let names = |key: &str| {
        let items = config[key].as_array().into_iter().flatten();
        items.filter_map(Value::as_str).map(String::from).collect_vec()
    };
    let (mut own, sources, picked) =
        (beneath(files, folder(path)), names("src"), names("default_tests"));
    if sources.iter().all(|source| !source.ends_with(".py")) {
        return Ok(None);
    }
    let globs = config["tests"].as_object().into_iter().flat_map(|tests| tests.keys());
    let globs = globs.filter_map(|glob| Glob::new(glob.split(':').next()?).ok()).collect_vec();
    let is_test = |path: &&String| globs.iter().any(|glob| glob.compile_matcher().is_match(path));
    let tested = own.keys().filter(is_test).cloned().collect_vec();
    let mut course = Course { seconds: OK_SECONDS, ..Course::default() };
    course.take_work(&mut own, &sources);
    own.retain(|path, _| path != "ok" && extension(path) != "ok");
    course.files.extend(own.extract_if(.., |path, _| tested.contains(path)));
    let support = course.add_given(own);
    for file in tested {
        let file = if sources.contains(&file) { format!("solution/{file}") } else { file };
        let Some(tests) = survey("ok", &file, &course.files[&file])? else {
            course.notes.push(format!("{file} was left out: it is locked, or cannot be read."));
            course.files.remove(&file);
            continue;
        };
        let question = |name: &str| name.split(" - ").next().unwrap_or(name).to_owned();
        for (name, own) in &tests.iter().chunk_by(|test| question(&test.name)) {
            let is_picked = |it: &String| *it == name || file.ends_with(&format!("/{it}.py"));
            if picked.is_empty() || picked.iter().any(is_picked) {
                let only =
                    if file.starts_with("solution/") { vec![literal(&name)] } else { Vec::new() };
                let tests = vec![
                    ("files", vec![literal(&file)]),
                    ("framework", vec!["ok".to_owned()]),
                    ("only", only),
                    ("support", support.clone()),
                ];
                course.criteria.push(Criterion { name, points: points_of(own), tests });
            }
        }
    }
    if course.criteria.is_empty() {
        let error = AuthorError::new(format!("{path} names no unlocked tests of Python code"));
        return Err(error
            .help("whymark runs OK's docstrings, and its suites of type doctest")
            .into());
    }
    course.criteria.sort_by_key(|it| picked.iter().position(|name| *name == it.name));
    Ok(Some(course))
}

pub fn read_plain(files: &Files) -> Result<Option<Course>, Error> {
    let recognizes = framework_named("doctest").recognizes;
    let mut own = beneath(files, "");
    own.retain(|path, _| path.ends_with(".py"));
    let with_examples = own.iter().filter(|(path, saved)| recognizes(path, &text::decode(saved)));
    let in_work =
        |path: &str| path.trim_start_matches("solution/").trim_start_matches("starter/").to_owned();
    let sources = with_examples.map(|(path, _)| in_work(path)).unique().collect_vec();
    let mut course = Course { seconds: OK_SECONDS, ..Course::default() };
    course.take_work(&mut own, &sources);
    let support = course.add_given(own);
    let mut docstrings = Vec::new();
    for file in sources.iter().map(|source| format!("solution/{source}")) {
        let tests =
            course.files.get(&file).map(|saved| survey("doctest", &file, saved)).transpose()?;
        docstrings
            .extend(tests.flatten().into_iter().flatten().map(|test| (file.clone(), test.name)));
    }
    // Rounding the running sum keeps the total exact.
    let up_to =
        |count: usize| (TOTAL * 100.0 * count as f64 / docstrings.len() as f64).round() / 100.0;
    for (at, (file, name)) in docstrings.iter().enumerate() {
        let tests = vec![
            ("files", vec![literal(file)]),
            ("only", vec![literal(name)]),
            ("support", support.clone()),
        ];
        let is_repeated = docstrings.iter().filter(|(_, other)| other == name).count() > 1;
        let name = if is_repeated { format!("{}: {name}", in_work(file)) } else { name.clone() };
        course.criteria.push(Criterion { name, points: up_to(at + 1) - up_to(at), tests });
    }
    Ok((!docstrings.is_empty()).then_some(course))
}

impl Course {
    /// Takes the `sources` out of `files`. Beside a folder `solution`, those at the top are the starter.
    fn take_work(&mut self, files: &mut Files, sources: &[String]) {
        for source in sources {
            let [solved, given, top] =
                ["solution/", "starter/", ""].map(|at| files.remove(&[at, source].concat()));
            let (solved, given) =
                if solved.is_some() { (solved, given.or(top)) } else { (top, given) };
            self.files.extend(solved.map(|saved| (format!("solution/{source}"), saved)));
            self.files.extend(given.map(|saved| (format!("starter/{source}"), saved)));
        }
        files.retain(|path, _| !path.starts_with("solution/") && !path.starts_with("starter/"));
    }
}
