//! An otter assignment: its master notebook, or the folders that `otter assign` made of that.

use std::cmp::Reverse;

use itertools::Itertools;

use super::course::{Course, Criterion, beneath, is_courses, literal, points_of};
use crate::languages::framework_named;
use crate::languages::paths::{extension, file_name, folder};
use crate::model::{AuthorError, Error, Files};
use crate::spec::suites::survey;
use crate::syntax::notebook::otter::Master;
use crate::syntax::notebook::{self, Notebook};
use crate::text;

/// otter has no limit for a cell, and this is nbgrader's.
const CELL_SECONDS: u32 = 30;
const FRAMEWORK: &str = "otter";
const CONFIG_FILE: &str = "otter_config.json";
/// What `otter assign` and Gradescope's autograder leave beside the notebook.
const PRODUCTS: [&str; 4] = ["zip", "pdf", "otter", "log"];

pub fn read(files: &Files) -> Result<Option<Course>, Error> {
    let recognizes = framework_named(FRAMEWORK).recognizes;
    let has_tests = |path: &str| recognizes(path, &text::decode(&files[path]));
    let is_candidate = |path: &&String| notebook::stem(path).is_some() && is_courses(path);
    let notebooks = files.keys().filter(is_candidate).collect_vec();
    let questions = |root: &str| {
        let beside = files.keys().filter(|path| folder(path) == format!("{root}tests/"));
        beside.filter(|path| has_tests(path)).collect_vec()
    };
    let master = |path: &str| Master::read(&Notebook::read(&files[path]).ok()?).ok()?;
    let tested =
        notebooks.iter().filter(|path| has_tests(path) || !questions(folder(path)).is_empty());
    // The students' folder has the visible tests too.
    let rank = |path: &&&String| {
        (master(path).is_some(), !folder(path).ends_with("student/"), Reverse(path.len()))
    };
    let Some(&path) = tested.max_by_key(rank) else { return Ok(None) };
    let (root, name, master) = (folder(path), file_name(path), master(path));

    let mut course = Course { seconds: CELL_SECONDS, ..Course::default() };
    let mut given = beneath(files, root);
    course.leave_out_copies(&mut given);
    let mut in_files = Files::from_iter(given.extract_if(.., |own, _| own.starts_with("tests/")));
    in_files.retain(|own, _| master.is_none() && has_tests(&[root, own].concat()));
    course.requirements = super::packages::requirements(&given);
    let config = given.remove(CONFIG_FILE).filter(|_| master.is_none());
    course.files.extend(config.map(|saved| (CONFIG_FILE.to_owned(), saved)));
    course.files.extend(in_files.clone());
    course.files.insert(format!("solution/{name}"), files[path].clone());
    given.retain(|own, _| match &master {
        Some(Master { config, .. }) => {
            let named =
                config["files"].as_array().into_iter().flatten().filter_map(|it| it.as_str());
            named
                .into_iter()
                .any(|it| own == it || own.starts_with(&format!("{}/", it.trim_end_matches('/'))))
        }
        None => !PRODUCTS.contains(&&*extension(own)) && own != "requirements.txt",
    });
    let starter =
        notebooks.iter().find(|own| folder(own).ends_with("student/") && master.is_none());
    // The autograder's folder may have data that students do not get.
    let secret = Files::from_iter(given.extract_if(.., |own, _| {
        starter.is_some_and(|starter| !files.contains_key(&[folder(starter), own].concat()))
    }));
    course.add("solution", &secret);
    let mut support = course.add_given(given);
    support.extend(secret.keys().map(|own| format!("solution/{}", literal(own))));
    support.retain(|own| !own.ends_with(".ipynb") && !own.contains("/."));
    course.files.extend(starter.map(|own| (format!("starter/{name}"), files[*own].clone())));

    if in_files.is_empty() {
        in_files.insert(format!("solution/{name}"), files[path].clone());
    }
    for (file, saved) in &in_files {
        let tests = survey(FRAMEWORK, file, saved)?.ok_or_else(|| {
            AuthorError::new(format!("the tests in {file} cannot be read without their packages"))
                .help("install what that file imports, or write the spec as docs/python-courses.md shows")
        })?;
        let question = |name: &str| name.split(" - ").next().unwrap_or(name).to_owned();
        for (name, own) in &tests.iter().chunk_by(|test| question(&test.name)) {
            let tests = vec![
                ("files", vec![literal(file)]),
                ("only", vec![literal(&name) + " - *"]),
                ("support", support.clone()),
            ];
            course.criteria.push(Criterion { name, points: points_of(own), tests });
        }
    }
    for question in master.iter().flat_map(|master| &master.questions) {
        if question.config["manual"] == true {
            let points = question.config["points"].as_f64().unwrap_or_default();
            course.criteria.push(Criterion {
                name: question.name.clone(),
                points,
                tests: Vec::new(),
            });
        }
    }
    Ok(Some(course))
}
