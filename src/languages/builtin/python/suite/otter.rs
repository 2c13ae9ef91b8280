//! otter's tests, OK's, and doctests. `whymark_questions.py` reads what is extracted here.

use serde_json::{Value, json};

use super::docstrings;
use super::harness::imports_any;
use super::steps::{self, extracted_path};
use crate::languages::suite::{self, EXTRACTED_FOLDER, EmbeddedTests, Framework};
use crate::model::{Files, Test};
use crate::syntax::notebook::otter::{Master, Question};
use crate::syntax::notebook::{self, Notebook};
use crate::syntax::{ParsedFile, declarations};
use crate::text;

const CONFIG_FILE: &str = "otter_config.json";
const EMBEDDED: Option<EmbeddedTests> = Some(EmbeddedTests { extract, without_hidden });

pub static OTTER: Framework = Framework {
    name: "otter",
    recognizes: |path, text| match notebook::stem(path) {
        Some(_) => in_notebook(text.as_bytes()).is_ok_and(|(tests, _)| !tests.is_empty()),
        None => is_question(path, text),
    },
    companions: &[CONFIG_FILE],
    embedded: EMBEDDED,
    ..steps::FRAMEWORK
};

/// It is told only by its name: its files are otter's or doctest's, and it runs them in its own way.
pub static OK: Framework = Framework { name: "ok", embedded: EMBEDDED, ..steps::FRAMEWORK };

pub static DOCTEST: Framework = Framework {
    name: "doctest",
    recognizes: docstrings::has_examples,
    embedded: EMBEDDED,
    ..steps::FRAMEWORK
};

/// Whether it is the file of one question, in either of otter's formats.
fn is_question(path: &str, text: &str) -> bool {
    if !path.ends_with(".py") || !["suites", "test_case"].iter().any(|it| text.contains(it)) {
        return false;
    }
    let parsed = ParsedFile::new(path, text);
    let has_test =
        declarations(&parsed).iter().any(|it| it.name == "test" && it.classes.is_empty());
    let has_suites = parsed.words().any(|(_, word)| word.trim_matches(['"', '\'']) == "suites");
    has_test && has_suites || imports_any(&parsed, &["otter"])
}

fn extract(path: &str, saved: &[u8]) -> Result<Option<Files>, String> {
    let code = text::decode(saved);
    let one = |code: String| Ok(Some(Files::from([(extracted_path(path), code.into())])));
    if let Some(stem) = notebook::stem(path) {
        let (tests, config) = in_notebook(saved)?;
        let file = |(name, code): (String, String)| {
            let name = name.replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
            (extracted_path(&format!("{stem}/{name}.py")), code.into())
        };
        let config = config.map(|it| ([EXTRACTED_FOLDER, CONFIG_FILE].concat(), it.into()));
        Ok(Some(tests.into_iter().map(file).chain(config).collect()))
    } else if is_question(path, &code) {
        one(code)
    } else if docstrings::has_examples(path, &code) {
        one(docstrings::extract(path, &code))
    } else {
        Ok(None)
    }
}

/// Each question's name and file, and any settings.
type NotebookTests = (Vec<(String, String)>, Option<String>);

fn in_notebook(saved: &[u8]) -> Result<NotebookTests, String> {
    let notebook = Notebook::read(saved)?;
    let Some(Master { config, questions, .. }) = Master::read(&notebook)? else {
        let tests = notebook.metadata["otter"]["tests"].as_object().into_iter().flatten();
        let code = |test: &Value| test.as_str().map_or_else(|| ok_format(test), String::from);
        return Ok((tests.map(|(name, test)| (name.clone(), code(test))).collect(), None));
    };
    let file = |question: &Question| {
        let mut points = question.config["points"].clone();
        if let Some(each) = points["each"].as_f64() {
            points = (each * question.cases.len() as f64).into();
        }
        let test = json!({
            "name": question.name,
            "points": points,
            "all_or_nothing": question.config["all_or_nothing"],
            "suites": [{"cases": question.cases}],
        });
        let is_ok = config["tests"]["ok_format"] != false;
        (question.name.clone(), if is_ok { ok_format(&test) } else { exception_format(&test) })
    };
    let tested = questions.iter().filter(|question| !question.cases.is_empty());
    let (seed, generated) = (&config["seed"], &config["generate"]);
    let settings = match &seed["autograder_value"] {
        Value::Null => {
            json!({"seed": generated["seed"], "seed_variable": generated["seed_variable"]})
        }
        value => json!({"seed": value, "seed_variable": seed["variable"]}),
    };
    Ok((tested.map(file).collect(), (!settings["seed"].is_null()).then(|| settings.to_string())))
}

/// A Python expression.
fn python(value: &Value) -> String {
    format!("__import__('json').loads({})", json!(value.to_string()))
}

fn ok_format(test: &Value) -> String {
    format!("OK_FORMAT = True\ntest = {}\n", python(test))
}

/// In a master notebook, each such case defines a function and then calls it.
fn exception_format(test: &Value) -> String {
    let mut code = "from otter.test_files import test_case\nOK_FORMAT = False\n".to_owned();
    for key in ["name", "points", "all_or_nothing"] {
        code += &format!("{key} = {}\n", python(&test[key]));
    }
    for case in test["suites"][0]["cases"].as_array().into_iter().flatten() {
        let parsed = ParsedFile::new("a.py", case["source"].as_str().unwrap_or_default());
        let function = parsed.nodes().find(|node| node.kind() == "function_definition");
        let function = function.map_or(parsed.text(), |node| &parsed.text()[node.byte_range()]);
        let settings = ["points", "hidden", "failure_message"]
            .map(|key| format!("{key}={}", python(&case[key])));
        code += &format!("\n@test_case({})\n{function}\n", settings.join(", "));
    }
    code
}

/// Functions are cut out. Other tests are written anew, since their file may compute them.
fn without_hidden(path: &str, code: &str, tests: &[&Test]) -> Option<String> {
    if tests.iter().any(|test| test.function.is_some()) {
        let hidden = tests.iter().filter(|test| test.hidden).flat_map(|test| &test.function);
        return suite::without_functions(path, code, &Vec::from_iter(hidden), &|_| false);
    }
    let visible = tests.iter().filter(|test| !test.hidden && !test.definition.is_empty());
    let lines: String = visible.map(|test| format!("{},\n", json!(test.definition))).collect();
    Some(format!("VISIBLE_TESTS = [\n{lines}]\n"))
}
