//! otter's master notebook, of which `otter assign` makes a solution, a starter and tests.

use serde_json::{Value, json};

use super::document::{Cell, CellKind, Notebook};
use crate::syntax::ParsedFile;
use crate::text;

const DROPPED_ENDS: [&str; 4] =
    ["# SOLUTION NO PROMPT", "# BEGIN PROMPT", "# END PROMPT", "# SEED"];
const WRITTEN_PROMPT: &str = "_Type your answer here, replacing this text._";

#[derive(Default)]
pub struct Master {
    /// What `# ASSIGNMENT CONFIG` says.
    pub config: Value,
    pub questions: Vec<Question>,
    pub solution: Notebook,
    pub starter: Notebook,
}

pub struct Question {
    pub name: String,
    /// What `# BEGIN QUESTION` says.
    pub config: Value,
    /// As the OK format has them, but with `source` and `output` in place of `code`.
    pub cases: Vec<Value>,
}

/// A cell that students run to check their work.
pub(super) fn check_cell(command: &str) -> Cell {
    let source = format!("# Save the notebook first, and then run this cell.\n{command}");
    Cell::new(CellKind::Code, source)
}

/// The first line of a cell that begins or ends a block, in capitals, and the rest.
fn boundary(cell: &Cell) -> Option<(String, &str)> {
    let source = cell.source.trim();
    let fenced = source.strip_prefix("```otter").and_then(|rest| rest.strip_suffix("```"));
    let source = fenced.or(Some(source).filter(|_| cell.kind == CellKind::Raw))?.trim_start();
    let (first, rest) = source.split_once('\n').unwrap_or((source, ""));
    let words = Vec::from_iter(first.strip_prefix('#')?.split_whitespace());
    Some((words.join(" ").to_uppercase(), rest))
}

fn config(yaml: &str) -> Result<Value, String> {
    text::yaml_as_json(yaml)
        .map_err(|error| format!("has YAML that cannot be read ({})", error.why))
}

impl Master {
    /// `None` for any other notebook. An error continues a sentence that begins with its name.
    pub fn read(notebook: &Notebook) -> Result<Option<Master>, String> {
        if !notebook.cells.iter().filter_map(boundary).any(|(it, _)| it == "BEGIN QUESTION") {
            return Ok(None);
        }
        let (mut master, mut blocks) = (Master::default(), Vec::new());
        for (number, cell) in (1..).zip(&notebook.cells) {
            master.add(cell, &mut blocks).map_err(|why| format!("{why} in cell {number}"))?;
        }
        if let Some(open) = blocks.last() {
            return Err(format!("has a `# BEGIN {open}` without its `# END {open}`"));
        }
        master.solution.metadata = notebook.metadata.clone();
        master.starter.metadata = notebook.metadata.clone();
        Ok(Some(master))
    }

    /// `blocks` are those that are open, the innermost last.
    fn add(&mut self, cell: &Cell, blocks: &mut Vec<String>) -> Result<(), String> {
        let (line, rest) = boundary(cell).unwrap_or_default();
        match line.split_once(' ') {
            Some(("ASSIGNMENT", "CONFIG")) => self.config = config(rest)?,
            Some(("BEGIN", block)) => {
                if block == "QUESTION" {
                    let config = config(rest)?;
                    let name = config["name"].as_str().map(String::from);
                    let name = name.or(config["name"].as_number().map(ToString::to_string));
                    let name = name.ok_or("has a question without a name")?;
                    self.questions.push(Question { name, config, cases: Vec::new() });
                }
                blocks.push(block.to_owned());
            }
            Some(("END", block)) => {
                blocks
                    .pop_if(|open| open == block)
                    .ok_or(format!("has a stray `# END {block}`"))?;
                if block == "QUESTION" {
                    self.add_check();
                }
            }
            _ => self.add_content(cell, blocks.last().map_or("", String::as_str))?,
        }
        Ok(())
    }

    fn add_content(&mut self, cell: &Cell, block: &str) -> Result<(), String> {
        let first = cell.source.trim_start().lines().next().unwrap_or_default();
        if first.starts_with('#') && first.trim_matches(['#', ' ']).eq_ignore_ascii_case("ignore") {
            return Ok(());
        }
        let cell = Cell { source: without_ignored_lines(&cell.source), ..cell.clone() };
        if block == "TESTS" {
            let question = self.questions.last_mut().ok_or("has tests outside a question")?;
            if cell.kind == CellKind::Code && !first.is_empty() {
                question.cases.push(test_case(&cell)?);
            }
            return Ok(());
        }
        let is_prompt = |cell: &Cell| cell.metadata["prompt"] == true;
        let source = match cell.kind {
            CellKind::Code => Some(without_solutions(&cell.source)),
            _ if block != "SOLUTION" || cell.has_tag("otter_include") => Some(cell.source.clone()),
            _ if self.starter.cells.last().is_some_and(is_prompt) => None,
            _ => Some(WRITTEN_PROMPT.to_owned()),
        };
        if let Some(source) = source {
            let mut own = Cell { source, ..cell.clone() };
            if block == "PROMPT" || own.source == WRITTEN_PROMPT {
                (own.metadata, own.attachments) = (json!({"prompt": true}), Value::Null);
            }
            self.starter.cells.push(own);
        }
        self.solution.cells.push(cell);
        Ok(())
    }

    /// otter runs a question's tests after the cell that names them in this way.
    fn add_check(&mut self) {
        let Some(question) = self.questions.last().filter(|it| !it.cases.is_empty()) else {
            return;
        };
        let is_shown = question.cases.iter().any(|case| case["hidden"] == false);
        if is_shown && question.config["check_cell"] != false {
            let cell = Cell {
                metadata: json!({"otter": {"tests": [question.name]}, "deletable": false}),
                ..check_cell(&format!("!whymark check --only \"{} - *\"", question.name))
            };
            self.solution.cells.push(cell.clone());
            self.starter.cells.push(cell);
        }
    }
}

fn test_case(cell: &Cell) -> Result<Value, String> {
    let (first, rest) = cell.source.split_once('\n').unwrap_or((&cell.source, ""));
    let (mut case, mut source) = (json!({}), cell.source.as_str());
    if first.to_uppercase().contains("BEGIN TEST CONFIG") {
        let end = rest.lines().find(|line| line.to_uppercase().contains("END TEST CONFIG"));
        let parts = end.and_then(|end| rest.split_once(end));
        let (yaml, code) = parts.ok_or("has a `# BEGIN TEST CONFIG` without its end")?;
        (case, source) = (Some(config(yaml)?).filter(Value::is_object).unwrap_or(case), code);
    }
    let mut words = first.split(|c: char| !c.is_alphanumeric());
    let is_hidden =
        first.trim_start().starts_with('#') && words.any(|it| it.eq_ignore_ascii_case("hidden"));
    case["hidden"] = case["hidden"].as_bool().unwrap_or(is_hidden).into();
    (case["source"], case["output"]) = (source.into(), cell.output.clone().into());
    Ok(case)
}

fn without_ignored_lines(source: &str) -> String {
    let mut is_inside = false;
    let is_kept = |line: &&str| {
        let was_inside = is_inside;
        is_inside = line.trim() == "# BEGIN IGNORE" || is_inside && line.trim() != "# END IGNORE";
        !was_inside && !is_inside && !line.trim_end().ends_with("# IGNORE")
    };
    Vec::from_iter(source.lines().filter(is_kept)).join("\n")
}

fn without_solutions(source: &str) -> String {
    let (mut kept, mut is_inside) = (Vec::new(), false);
    for line in source.lines() {
        let (indent, code) = (&line[..line.len() - line.trim_start().len()], line.trim());
        if is_inside || code.ends_with("# END SOLUTION") {
            is_inside = !code.ends_with("# END SOLUTION");
        } else if let Some(rest) = code.strip_prefix("# BEGIN SOLUTION") {
            kept.extend((!rest.contains("NO PROMPT")).then(|| format!("{indent}...")));
            is_inside = true;
        } else if DROPPED_ENDS.iter().any(|end| code.ends_with(end)) {
        } else if code.contains("# SOLUTION") || code.contains("#SOLUTION") {
            kept.push(format!("{indent}{}...", assigned(code).unwrap_or_default()));
        } else {
            kept.push(line.to_owned());
        }
    }
    kept.join("\n")
}

/// Such as `x = `, for a statement that assigns.
fn assigned(statement: &str) -> Option<String> {
    let parsed = ParsedFile::new("a.py", statement);
    let assignment = parsed.nodes().take(3).find(|node| node.kind() == "assignment")?;
    Some(format!("{} = ", &statement[assignment.child_by_field_name("left")?.byte_range()]))
}

/// For a notebook that has hidden tests in its metadata, as the autograder's copy does.
pub(super) fn without_hidden_tests(mut notebook: Notebook) -> Option<Notebook> {
    let mut has_changed = false;
    for test in notebook.metadata.pointer_mut("/otter/tests")?.as_object_mut()?.values_mut() {
        if let Some(Value::Array(cases)) = test.pointer_mut("/suites/0/cases") {
            has_changed |= cases.extract_if(.., |case| case["hidden"] != false).count() > 0;
        } else if test.as_str().is_some_and(|code| code.replace(' ', "").contains("hidden=True")) {
            (*test, has_changed) = (Value::Null, true);
        }
    }
    let code = notebook.cells.iter_mut().filter(|cell| cell.kind == CellKind::Code);
    code.for_each(|cell| cell.source = without_solutions(&cell.source));
    has_changed.then_some(notebook)
}
