//! What a test's source says of it, for frameworks that have no marks of their own.
//!
//! `[weight=2]` and `[visibility=hidden]` may stand in its title, its tags or a comment above it.

use std::collections::{BTreeMap, HashSet};

use crate::model::{
    Files, Test, TestFunction, TestResult, TestStatus, Visibility, WEIGHT_UNIT, Weight,
    parse_weight,
};
use crate::syntax::{Declaration, DeclarationKind, ParsedFile, declarations};
use crate::text;

const WEIGHT_KEYS: [&str; 3] = ["weight", "points", "score"];

struct TestFile {
    parsed: ParsedFile,
    functions: Vec<Declaration>,
}

/// Completes the listed tests, whose `function` has its name or else its line. Adds those that
/// `test_files` declare and that were not run, as skipped.
pub fn complete_listing(listed: &mut Vec<TestResult>, files: &Files, test_files: &[String]) {
    let written_in = listed.iter().filter_map(|result| Some(&result.test.function.as_ref()?.file));
    let mut sources: BTreeMap<String, TestFile> = BTreeMap::new();
    for path in written_in.chain(test_files) {
        if let Some(saved) = files.get(path).filter(|_| !sources.contains_key(path)) {
            let parsed = ParsedFile::new(path, text::decode(saved));
            let mut functions = declarations(&parsed);
            functions.retain(|one| one.kind == DeclarationKind::Function);
            sources.insert(path.clone(), TestFile { parsed, functions });
        }
    }
    let mut unrun: BTreeMap<(&String, usize), &Declaration> = BTreeMap::new();
    for (path, file) in sources.iter().filter(|(path, _)| test_files.contains(path)) {
        let tests = file.functions.iter().filter(|one| one.is_test);
        unrun.extend(tests.map(|one| ((path, one.span.start), one)));
    }
    for TestResult { test, .. } in listed.iter_mut() {
        let Some(function) = test.function.take() else { continue };
        let Some((path, file)) = sources.get_key_value(&function.file) else { continue };
        if let Some(declaration) = file.find(&function, &test.name) {
            unrun.remove(&(path, declaration.span.start));
            file.describe(test, path, declaration);
        }
    }
    for ((path, _), declaration) in unrun {
        let is_named = !declaration.name.contains(':');
        let name = if is_named { &declaration.name } else { &declaration.signature };
        let id = format!("{path}::{}", declaration.name);
        let mut test = Test { id, name: name.clone(), file: path.clone(), ..Test::default() };
        sources[path].describe(&mut test, path, declaration);
        listed.push(TestResult::new(test, TestStatus::Skipped));
    }
}

impl TestFile {
    fn find(&self, function: &TestFunction, title: &str) -> Option<&Declaration> {
        let Ok(line) = function.name.parse::<u32>() else {
            return self.functions.iter().find(|one| function.is(one));
        };
        let before = self.functions.partition_point(|one| one.line <= line);
        let last = self.functions.get(before.checked_sub(1)?)?;
        let on_line = self.functions[..before].iter().rev().take_while(|one| one.line == last.line);
        let title = HashSet::<&str>::from_iter(words(title));
        // The one whose head has the most words of the title, and the fewest others.
        let nearest = on_line.max_by_key(|one| {
            words(&one.signature).map(|word| if title.contains(word) { 1 } else { -1 }).sum::<i32>()
        })?;
        let lines = self.parsed.text()[nearest.span.clone()].matches('\n').count() as u32;
        (nearest.is_test && line <= nearest.line + lines).then_some(nearest)
    }

    fn describe(&self, test: &mut Test, path: &str, declaration: &Declaration) {
        let class = declaration.classes.last().cloned().unwrap_or_default();
        let (file, name) = (path.to_owned(), declaration.name.clone());
        test.function = Some(TestFunction { file, class, name });
        for (key, value, written) in tags(self.head(declaration)) {
            if WEIGHT_KEYS.contains(&key.as_str()) {
                test.weight = parse_weight(value).map(|own| Weight { own, default: WEIGHT_UNIT });
            } else if key == "visibility" {
                test.visibility = Visibility::parse(value);
                test.hidden = Visibility::hides(test.visibility);
            } else {
                continue;
            }
            test.name = test.name.replace(&format!("[{written}]"), "").trim().to_owned();
        }
    }

    /// From the line after the code before it, as far as its body.
    fn head(&self, declaration: &Declaration) -> &str {
        let (text, start) = (self.parsed.text(), declaration.span.start);
        let before = self.parsed.end_of_code_before(start);
        let from =
            text[before..start].find('\n').filter(|_| before > 0).map_or(before, |at| before + at);
        &text[from..declaration.body.as_ref().map_or(declaration.span.end, |body| body.start)]
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Each one's key, value and whole text.
fn tags(text: &str) -> impl Iterator<Item = (String, &str, &str)> {
    text.split('[').skip(1).filter_map(|rest| {
        let written = rest.split_once(']')?.0;
        let (key, value) = written.split_once(['=', ':'])?;
        Some((key.trim().to_lowercase(), value.trim(), written))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_belongs_to_the_test_below_it_or_around_it() {
        let code = "// [weight=2]\nTEST(A, a) { f(\"[weight=9]\"); } // [weight=8]\nTEST(A, b) {}\n\
                    TEST_CASE(\"c\", \"[x][Points: 0.5][visibility=hidden]\") {}\n";
        let (files, mut listed) = (Files::from([("t.cpp".to_owned(), code.into())]), Vec::new());
        complete_listing(&mut listed, &files, &["t.cpp".to_owned()]);
        let marks = |it: &TestResult| (it.test.weight.map(|weight| weight.own), it.test.hidden);
        let expected =
            [(Some(2 * WEIGHT_UNIT), false), (None, false), (Some(WEIGHT_UNIT / 2), true)];
        assert_eq!(Vec::from_iter(listed.iter().map(marks)), expected);
    }

    #[test]
    fn tests_on_one_line_keep_their_own_tags() {
        let titles = ["pops [weight=3]", "pops twice [visibility=hidden]", "is empty"];
        let code = titles.map(|title| format!("test('{title}', f); ")).concat();
        let result = |title: &str| {
            let (file, name) = ("t.js".to_owned(), "1".to_owned());
            let function = Some(TestFunction { file, class: String::new(), name });
            let test = Test { name: title.into(), function, ..Test::default() };
            TestResult::new(test, TestStatus::Passed)
        };
        let mut listed = titles.map(result).to_vec();
        complete_listing(
            &mut listed,
            &Files::from([("t.js".into(), code.into())]),
            &["t.js".into()],
        );
        let marks = listed.iter().map(|it| (it.test.weight.is_some(), it.test.hidden));
        assert_eq!(Vec::from_iter(marks), [(true, false), (false, true), (false, false)]);
        assert_ne!(listed[0].test.function, listed[1].test.function);
    }
}
