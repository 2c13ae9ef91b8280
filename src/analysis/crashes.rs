//! Explaining crashes: the exceptions that beginners meet, and what the sanitizers see.

use itertools::Itertools;

use super::judged::{JudgedCase, names};
use crate::languages::{Project, sanitizer};
use crate::model::{Cause, Evidence, Explanation, ExplanationKind, Failure, Limits, Verdict};
use crate::runner::{Runner, check_memory};
use crate::text;

/// The sanitizers take several times as long as the graded run.
const MAX_RERUNS: usize = 4;

const ABOUT_A_NAME: [&str; 3] = ["undefined-name", "unset-variable", "no-such-member"];

/// Texts that the exception all holds, then a code, a message and a hint. The first match counts.
type Rule = (&'static [&'static str], &'static str, &'static str, &'static str);

#[rustfmt::skip]
const EXCEPTIONS: &[Rule] = &[
    (&["NameError", "'raw_input'"], "python-2", "This is Python 2, and the program is run with Python 3", "Use input in place of raw_input."),
    (&["NameError", "'xrange'"], "python-2", "This is Python 2, and the program is run with Python 3", "Use range in place of xrange."),
    (&["ReferenceError", "prompt is"], "needs-browser", "prompt exists only in a browser", "Read standard input, as with require(\"fs\").readFileSync(0, \"utf8\")."),
    (&["ReferenceError", "alert is"], "needs-browser", "alert exists only in a browser", "Print with console.log."),
    (&["ReferenceError", "document is"], "needs-browser", "There is no web page here", "Read standard input, and print with console.log."),
    (&["HeadlessException"], "needs-window", "The program opens a window, and there is no screen", "Read with a Scanner on System.in, and print with System.out."),
    (&["TclError"], "needs-window", "The program opens a window, and there is no screen", "Read with input, and print with print."),
    (&["NullPointerException", "Console"], "needs-keyboard", "System.console() is null when the input is prepared", "Read with a Scanner on System.in."),
    (&["FileNotFound", ":\\"], "own-path", "The program opens a path on your own computer", "Use only the file's name, with no drive or folder before it."),
    (&["FileNotFound", "/Users/"], "own-path", "The program opens a path on your own computer", "Use only the file's name, with no folder before it."),
    (&["FileNotFound"], "missing-file", "A file that the program opens is not there", "Check the name, in which capitals count, and whether the input should come from standard input."),
    (&["ModuleNotFoundError"], "missing-module", "A module that the program imports is not here", "Remove an import that your editor added, and submit every file of your own."),
    (&["NotImplementedError"], "not-implemented", "A part is not written yet", "Replace the line that raises the error with your answer."),
    (&["UnboundLocalError"], "unset-variable", "A variable is used before it has a value", "It may be set only in a loop or an if that did not run. Assigning to a name in a function also hides the global one."),
    (&["NameError"], "undefined-name", "A name is used that is not defined", "Check its spelling and capitals, and that it is defined before this line runs."),
    (&["ReferenceError"], "undefined-name", "A name is used that is not defined", "Check its spelling and capitals, and that it is declared before this line runs."),
    (&["ValueError", "invalid literal"], "not-a-number", "Text that is not a whole number is read as one", "Look at the input's form. A line with several numbers must be split first, and 2.5 needs float."),
    (&["ValueError", "could not convert"], "not-a-number", "Text that is not a number is read as one", "Look at the input's form. A line with several numbers must be split first."),
    (&["NumberFormatException"], "not-a-number", "Text that is not a number of this type is read as one", "Look at the input's form. Split a line that holds several, and check that the type is large enough."),
    (&["InputMismatchException"], "not-a-number", "The next input is not a number of this type", "Read the values in the order of the input, and check that the type is large enough."),
    (&["ValueError", "values to unpack"], "unpacking", "The number of values is not the number of names", "Count what is on each side of the = or the in, for the input that failed."),
    (&["ValueError", "not in list"], "missing-item", "An item is looked for that is not in the list", "It must be a whole item of the list: not a part of one, its position, or an item that has been taken out already. Find where it got its value."),
    (&["ValueError", "empty"], "empty-sequence", "Something is taken from an empty sequence", "Find why it is empty by now: it may start so, never be filled, or be used up by a loop."),
    (&["NoneType"], "null-value", "A value is None where an object is needed", "A function with no return gives None, and so do append, remove and sort."),
    (&["TypeError", "'str'", "'int'"], "mixed-types", "A string and a number are mixed", "input gives a string. Convert with int or str first."),
    (&["TypeError", "concatenate"], "mixed-types", "Values of different types are joined with +", "Both sides must be strings, or both lists. Convert with str, or put a single item in [ ]."),
    (&["TypeError", "unsupported operand"], "mixed-types", "An operator is used on types that it does not fit", "Print the type of each side for the case that failed."),
    (&["TypeError", "not iterable"], "not-iterable", "A single value is used where a sequence is needed", "To count, use range. To add one item to a list, use append."),
    (&["TypeError", "not callable"], "not-callable", "Something that is not a function is called", "Index with [ ], and check that no variable has taken a function's name."),
    (&["TypeError", "is not a function"], "not-callable", "Something that is not a function is called", "Check the spelling of the name, and the type of the value before the dot."),
    (&["TypeError", "not subscriptable"], "not-subscriptable", "Something that has no items is indexed", "Check what stands before each [ ] here: it is a single value or a function, and no list."),
    (&["TypeError", "indices must be"], "index-type", "An index is not a whole number", "Divide with // to get one, and check whether the variable is a position or an item."),
    (&["TypeError", "as an integer"], "index-type", "A whole number is needed here", "Divide with //, convert input with int, and use len for a list's length."),
    (&["TypeError", "item assignment"], "immutable", "A string or a tuple is changed in place", "Build a new one, or use a list."),
    (&["TypeError", "argument"], "arguments", "A function gets other arguments than it takes", "Compare the call with the function's parameters."),
    (&["AttributeError", "'builtin_function_or_method'"], "no-such-member", "A method is named and not called, so the next one is looked for on the method itself", "A call needs parentheses, even with nothing in them. sort and reverse return None, so call each on a line of its own."),
    (&["AttributeError"], "no-such-member", "A value has no method or attribute of this name", "Check the spelling, and the value's type: a tuple or a string has no append."),
    (&["KeyError"], "missing-key", "A key is looked up that is not in the dictionary", "Test with `in` first, or use get with a default."),
    (&["changed size during"], "changed-while-iterating", "A collection changes while a loop goes over it", "Loop over a copy, or build a new one."),
    (&["ConcurrentModificationException"], "changed-while-iterating", "A collection changes while a loop goes over it", "Use an Iterator's remove, or build a new one."),
    (&["by zero"], "division-by-zero", "A number is divided by zero", "Find the input that makes the divisor 0, such as an empty list, and handle it first."),
    (&["ClassCastException"], "bad-cast", "A value is cast to a type that it does not have", "Check it with instanceof first."),
];

fn rule(failure: &Failure) -> Option<(&'static str, &'static str, &'static str)> {
    let exception = failure.exception.as_deref().unwrap_or_default();
    let known =
        EXCEPTIONS.iter().find(|(texts, ..)| texts.iter().all(|text| exception.contains(text)));
    Some(match (known, failure.cause) {
        (Some(&(_, code, message, hint)), _) => (code, message, hint),
        (_, Cause::OutOfBounds) => (
            "index-out-of-range",
            "An index is outside its array, list or string",
            "With n items the indexes go from 0 to n - 1, and an empty one has none. Check the first and the last step.",
        ),
        (_, Cause::NullValue) => (
            "null-value",
            "A value is used that is not there",
            "Find where it should have been made or returned, and whether that line ran.",
        ),
        (_, Cause::EndOfInput) => (
            "end-of-input",
            "More is read than there is",
            "Read only what the input holds. Take out any \"press Enter\" or \"again?\" at the end.",
        ),
        (_, Cause::StackOverflow) => (
            "endless-recursion",
            "A function calls itself without end",
            "Check that there is a base case, and that every call comes closer to it.",
        ),
        (_, Cause::BadMemoryAccess) => (
            "bad-memory-access",
            "Memory is used that is not the program's",
            "Check each index and pointer on this line, and that scanf gets addresses.",
        ),
        (_, Cause::CpuTime | Cause::Output) => (
            "endless-loop",
            "The program was still running here when it was stopped",
            "Check that the loop's condition can become false, and that each round comes closer to that.",
        ),
        _ => return None,
    })
}

/// In a notebook, a name is undefined when the cell that imports it failed.
fn first_cause<'j>(judged: &JudgedCase<'j>) -> Option<&'j Failure> {
    let has_code = |failure: &Failure, code| rule(failure).is_some_and(|rule| rule.0 == code);
    let failure = judged.failure()?;
    let mut cells = judged.outcome.run.failed_cells.iter();
    let import = cells.find(|cell| has_code(cell, "missing-module"));
    import.filter(|_| has_code(failure, "undefined-name")).or(Some(failure))
}

/// One explanation for each kind of crash at each line.
pub fn explain_crashes(failed: &[JudgedCase<'_>]) -> Vec<Explanation> {
    let mut found: Vec<Explanation> = Vec::new();
    for (judged, failure) in failed.iter().filter_map(|it| Some((it, first_cause(it)?))) {
        let Some((code, message, hint)) = rule(failure).filter(|_| failure.location.is_some())
        else {
            continue;
        };
        // Where a loop happens to be stopped is chance.
        let is_same = |e: &&mut Explanation| {
            e.code == code && (e.location == failure.location || code == "endless-loop")
        };
        match found.iter_mut().find(is_same) {
            Some(known) => known.cases.push(judged.case.name.clone()),
            None => found.push(Explanation {
                location: failure.location.clone(),
                cases: names([judged]),
                example: Some(judged.case.name.clone()),
                ..Explanation::new(
                    ExplanationKind::Runtime,
                    code,
                    with_name(message, code, failure),
                    hint,
                )
            }),
        }
    }
    found
}

/// Adds the name that the exception is about, which is the last that it quotes.
fn with_name(message: &str, code: &str, failure: &Failure) -> String {
    let said = failure.exception.as_deref().filter(|_| ABOUT_A_NAME.contains(&code));
    let said = said.and_then(|it| it.split(". Did you mean").next()).unwrap_or_default();
    match said.split('\'').skip(1).step_by(2).last() {
        Some(name) => format!("{message}: `{}`", text::excerpt(name, 40)),
        None => message.to_owned(),
    }
}

/// Runs a few failed cases again under the sanitizers. They are all hidden or all visible.
pub fn explain_memory_errors(
    runner: &Runner,
    project: &Project,
    failed: &[JudgedCase<'_>],
    limits: &Limits,
) -> Vec<Explanation> {
    let is_quick = |judged: &&JudgedCase<'_>| {
        matches!(judged.verdict(), Verdict::Wrong | Verdict::Crashed)
            && judged.grader.harness.is_none()
            && judged.failure().is_none_or(|failure| failure.cause != Cause::StackOverflow)
    };
    let order = |judged: &&JudgedCase<'_>| (judged.failure().is_none(), judged.case.input.len());
    let mut chosen = failed.iter().filter(is_quick).sorted_by_key(order).collect_vec();
    // A buffer overflows on the longest input.
    let longest = chosen.pop();
    // Crashes may have several causes. Wrong answers seldom show more than the shortest does.
    let crashes = chosen.iter().filter(|judged| judged.failure().is_some()).count();
    chosen.truncate((crashes + 1).min(MAX_RERUNS - 1));
    chosen.extend(longest);
    let tasks = chosen.iter().flat_map(|judged| judged.grader.tasks(&[judged.case])).collect_vec();
    let hidden = failed.iter().any(|judged| judged.case.hidden);
    let reports = check_memory(runner, project, &tasks, limits, hidden).unwrap_or_default();
    let mut found: Vec<Explanation> = Vec::new();
    for (judged, report) in chosen.into_iter().zip(reports) {
        let Some(error) = report.errors.into_iter().find(|e| e.code != sanitizer::LEAK) else {
            continue;
        };
        let location = error.finding.location;
        let is_alike = |other: &&JudgedCase<'_>| {
            judged.failure().is_some() && other.failure() == judged.failure()
        };
        let cases = names([judged].into_iter().chain(failed.iter().filter(is_alike)));
        match found.iter_mut().find(|e| e.code == error.code && e.location == location) {
            Some(known) => known.cases.extend(cases),
            None => found.push(Explanation {
                location,
                cases,
                example: Some(judged.case.name.clone()),
                evidence: vec![Evidence::log(
                    format!("On {}", judged.case.name),
                    &error.finding.message,
                )],
                ..Explanation::new(ExplanationKind::Runtime, error.code, error.headline, error.hint)
            }),
        }
    }
    // A value that is wrong for another reason may overflow on the largest input.
    found.retain(|one| one.code != "integer-overflow" || 2 * one.cases.len() > tasks.len());
    found
}
