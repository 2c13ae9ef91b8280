//! A folder of tests such as `1.run`, with `1.out`, `1.err` and `1.rc` beside it.

use itertools::Itertools;

use super::course::{AnswerScript, CommandTest, Course};
use crate::languages::ShellCommands;
use crate::languages::paths::{extension, file_name, folder, stem, without_extension};
use crate::model::{AuthorError, Files, Mode};
use crate::{languages, text};

/// The files that describe a test, and are not given to the program unless its command names them.
const OWN_EXTENSIONS: [&str; 8] = ["run", "out", "err", "rc", "desc", "pre", "post", "other"];
/// Where such tests expect to be able to write.
const OUTPUT_FOLDER: &str = "tests-out";

/// `None` for a folder that has none.
pub fn read(files: &Files) -> Result<Option<Course>, AuthorError> {
    let is_test = |path: &&String| {
        let has = |end| files.contains_key(&format!("{}.{end}", without_extension(path)));
        extension(path) == "run" && ["out", "err", "rc"].into_iter().any(has)
    };
    let runs = files.keys().filter(is_test);
    let runs = runs.sorted_by_key(|path| (stem(path).parse::<u64>().ok(), *path)).collect_vec();
    let folders = runs.iter().map(|path| folder(path)).unique().collect_vec();
    let top = match folders[..] {
        [] => return Ok(None),
        [top] => top,
        _ => {
            let message = format!("there are tests in {}", text::some_of(&folders, 3));
            return Err(AuthorError::new(message).help("name the folder of one assignment"));
        }
    };
    let tests = runs.iter().map(|path| test(files, without_extension(path)));
    let tests: Vec<CommandTest> = tests.collect::<Result<_, _>>()?;

    let is_makefile = |path: &str| file_name(path).eq_ignore_ascii_case("makefile");
    let is_code = |path: &str| languages::is_code(path) || is_makefile(path);
    let is_work = |path: &str| is_code(path) && (top.is_empty() || !path.starts_with(top));
    let is_given = |path: &str| {
        path.starts_with(top) && !is_work(path) && !OWN_EXTENSIONS.contains(&&*extension(path))
    };
    let part = |is_in: &dyn Fn(&str) -> bool| -> Files {
        files.clone().into_iter().filter(|(path, _)| is_in(path)).collect()
    };
    let started = tests.iter().flat_map(|test| test.run.split([' ', '\n', ';', '|', '&']));
    let started = started
        .filter(|word| word.strip_prefix("./").is_some_and(|path| !files.contains_key(path)));
    let program = started.counts().into_iter().max_by_key(|&(word, count)| (count, word));
    Ok(Some(Course {
        build: files
            .keys()
            .any(|path| is_makefile(path) && folder(path).is_empty())
            .then(|| "make".into()),
        program: program.map(|(word, _)| word.to_owned()),
        overlay: part(&is_given),
        work: part(&is_work),
        raw: true,
        tests,
        ..Course::default()
    }))
}

/// `base` is the path of its files, without an extension.
fn test(files: &Files, base: &str) -> Result<CommandTest, AuthorError> {
    let (name, path) = (file_name(base), |end: &str| format!("{base}.{end}"));
    let saved = |end| files.get(&path(end)).cloned();
    let line = |end| saved(end).map(|saved| text::decode(&saved).split_whitespace().join(" "));
    let exit_code = line("rc").map_or(Ok(0), |code| code.parse()).map_err(|_| {
        AuthorError::new("this is not an exit code")
            .help("write one number from 0 to 255")
            .in_file(path("rc"))
    })?;
    let paths = [path("out"), path("err")];
    let writes_answers =
        |line: &String| ShellCommands::words_of(line).any(|word| paths.iter().any(|p| p == word));
    let (script, before) = match line("pre") {
        Some(line) if writes_answers(&line) => (Some(line), None),
        other => (None, other),
    };
    let before = before.map(|line| format!("({line}) >/dev/null 2>&1; "));
    let mut run = before.unwrap_or_default() + &line("run").unwrap_or_default();
    let named =
        ShellCommands::words_of(&run).filter(|word| OWN_EXTENSIONS.contains(&&*extension(word)));
    let named =
        named.filter_map(|word| Some((word.to_owned(), files.get(word)?.clone()))).collect();
    if ShellCommands::words_of(&run).any(|word| word.split('/').next() == Some(OUTPUT_FOLDER)) {
        run = format!("mkdir -p {OUTPUT_FOLDER}; {run}");
    }
    let written = saved("other").map(|answer| (format!("{OUTPUT_FOLDER}/{name}.other"), answer));
    Ok(CommandTest {
        name: name.to_owned(),
        description: line("desc").unwrap_or_default(),
        run,
        compare: Mode::Exact,
        files: named,
        output: saved("out"),
        errors: saved("err"),
        exit_code,
        written: written.into_iter().collect(),
        answer_script: script.map(|run| AnswerScript { run, paths }),
        ..CommandTest::default()
    })
}
