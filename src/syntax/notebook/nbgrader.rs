//! nbgrader's marks on cells, and in their text.

use itertools::Itertools;
use serde_json::{Value, json};

use super::document::{Cell, CellKind, Notebook};
use super::layout::read_marker;
use super::script::write_script;

const SOLUTION: &str = "SOLUTION";
const HIDDEN_TESTS: &str = "HIDDEN TESTS";
const CODE_STUB: [&str; 2] = ["# YOUR CODE HERE", "raise NotImplementedError()"];
const TEXT_STUB: [&str; 1] = ["YOUR ANSWER HERE"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Test,
    /// Staff mark it: an answer with points, or a task.
    Manual,
    Solution,
    Locked,
    Free,
}

fn is_set(cell: &Cell, key: &str) -> bool {
    cell.metadata["nbgrader"][key] == true
}

pub fn role(cell: &Cell) -> Role {
    let [grade, solution, locked, task] =
        ["grade", "solution", "locked", "task"].map(|key| is_set(cell, key));
    if task || grade && (solution || cell.kind != CellKind::Code) {
        Role::Manual
    } else if grade {
        Role::Test
    } else if solution {
        Role::Solution
    } else if locked {
        Role::Locked
    } else {
        Role::Free
    }
}

pub fn id(cell: &Cell) -> &str {
    cell.metadata["nbgrader"]["grade_id"].as_str().unwrap_or_default()
}

/// Old notebooks have it as text.
pub fn points(cell: &Cell) -> f64 {
    let points = &cell.metadata["nbgrader"]["points"];
    points.as_f64().or_else(|| points.as_str()?.trim().parse().ok()).unwrap_or_default()
}

pub fn has_hidden_tests(cell: &Cell) -> bool {
    cell.source.contains(&format!("BEGIN {HIDDEN_TESTS}"))
}

pub fn is_source(notebook: &Notebook) -> bool {
    notebook.cells.iter().any(|cell| role(cell) != Role::Free)
}

/// The text with `stub` in place of each region from `BEGIN NAME` to `END NAME`. `None` if it has none.
fn without_regions(text: &str, name: &str, stub: &[&str]) -> Result<Option<String>, String> {
    let (begin, end) = (format!("BEGIN {name}"), format!("END {name}"));
    let (mut kept, mut is_inside) = (Vec::new(), false);
    for line in text.lines() {
        if line.contains(&begin) && !is_inside {
            let indent = &line[..line.len() - line.trim_start().len()];
            kept.extend(stub.iter().map(|stub| [indent, stub].concat()));
            is_inside = true;
        } else if line.contains(&end) && is_inside {
            is_inside = false;
        } else if line.contains(&begin) || line.contains(&end) {
            return Err(format!("has a `{begin}` or an `{end}` too many"));
        } else if !is_inside {
            kept.push(line.to_owned());
        }
    }
    if is_inside {
        return Err(format!("has a `{begin}` without its `{end}`"));
    }
    Ok(text.contains(&begin).then(|| kept.join("\n")))
}

fn released(cell: &Cell) -> Result<Cell, String> {
    let stub: &[&str] = if cell.kind == CellKind::Code { &CODE_STUB } else { &TEXT_STUB };
    // A checksum shows that nbgrader has taken the solution out already.
    let is_answer = is_set(cell, "solution") && cell.metadata["nbgrader"]["checksum"].is_null();
    let source = without_regions(&cell.source, SOLUTION, stub)?;
    let mut source =
        source.unwrap_or_else(|| if is_answer { stub.join("\n") } else { cell.source.clone() });
    for (name, stub) in [(HIDDEN_TESTS, &[][..]), ("MARK SCHEME", &[])] {
        source = without_regions(&source, name, stub)?.unwrap_or(source);
    }
    let mut cell = Cell { source, ..cell.clone() };
    if role(&cell) != Role::Free {
        cell.metadata["nbgrader"]["checksum"] = "".into();
        cell.metadata["deletable"] = false.into();
        cell.metadata["editable"] = is_set(&cell, "solution").into();
    }
    Ok(cell)
}

/// What students get. An error continues a sentence that begins with the notebook's name.
pub fn release(notebook: &Notebook) -> Result<Notebook, String> {
    let cell = |(number, cell)| released(cell).map_err(|why| format!("{why} in cell {number}"));
    let mut cells: Vec<Cell> = (1..).zip(&notebook.cells).map(cell).try_collect()?;
    cells.push(super::otter::check_cell("!whymark setup\n!whymark check"));
    Ok(Notebook { cells, metadata: notebook.metadata.clone() })
}

/// A script that has the code of the tests and the locked cells, and of the others only their ids.
pub fn tests_script(name: &str, notebook: &Notebook) -> Result<String, String> {
    release(notebook)?;
    let marked = || notebook.cells.iter().filter(|cell| role(cell) != Role::Free);
    if let Some(twice) = marked().map(id).duplicates().next() {
        return Err(format!("has two cells with the id `{twice}`"));
    }
    let is_generated = |line: &str| {
        let words = line.trim_start().strip_prefix("###").unwrap_or_default().split_whitespace();
        words.take(2).any(|word| word == "AUTOTEST")
    };
    let tests = marked().filter(|cell| role(cell) == Role::Test);
    if let Some(cell) = tests.into_iter().find(|cell| cell.source.lines().any(is_generated)) {
        return Err(format!(
            "has AUTOTEST lines in the cell `{}`, of which `nbgrader generate_assignment --source_with_tests` makes tests; use the notebook that it writes",
            id(cell)
        ));
    }
    let kept = |cell: &Cell| {
        let is_run =
            cell.kind == CellKind::Code && [Role::Test, Role::Locked].contains(&role(cell));
        Cell { source: if is_run { cell.source.clone() } else { String::new() }, ..cell.clone() }
    };
    Ok(write_script(name, &notebook.cells.iter().map(kept).collect_vec(), settings))
}

fn settings(cell: &Cell) -> Value {
    match role(cell) {
        Role::Free => json!({}),
        Role::Test => json!({"id": id(cell), "points": points(cell)}),
        Role::Locked => json!({"id": id(cell), "locked": true}),
        Role::Manual | Role::Solution => json!({"id": id(cell)}),
    }
}

/// A [`tests_script`] in which hidden regions are empty lines, and so are the cells whose ids are `gone`.
pub fn without_hidden_code(script: &str, is_gone: &dyn Fn(&str) -> bool) -> String {
    let (begin, end) = (format!("BEGIN {HIDDEN_TESTS}"), format!("END {HIDDEN_TESTS}"));
    let (mut kept, mut in_region, mut in_gone) = (String::new(), false, false);
    for line in script.lines() {
        if read_marker(line).is_some() {
            let settings = &line[line.find('{').unwrap_or(0)..];
            let settings: Value = serde_json::from_str(settings).unwrap_or_default();
            in_gone = settings["id"].as_str().is_some_and(is_gone);
            kept += line;
        } else if line.contains(&begin) || line.contains(&end) {
            // The harness must still know that the cell's points go by hidden tests.
            in_region = line.contains(&begin);
            kept.extend(["# ", if in_region { &begin } else { &end }]);
        } else if !in_region && !in_gone {
            kept += line;
        }
        kept.push('\n');
    }
    kept
}
