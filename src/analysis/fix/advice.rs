//! What a fix's diff shows to be wrong, in words that quote only the student's own code.

use std::collections::BTreeSet;

use itertools::Itertools;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::patch::{Sources, bare, located};
use super::slips::LineChange;
use crate::syntax::{Kind, SourceTree, tokens_without_parsing};
use crate::text;

const MAX_SENTENCES: usize = 3;
const ONE_WAY: &str = "One way to pass is to";
const MAX_QUOTED_CHARACTERS: usize = 40;
/// In percent. Among several changed lines, one that is less like any new line has been replaced.
const MIN_LIKENESS: usize = 30;
/// The tokens are single symbols, and these pairs are one operator.
const PAIRS: [&str; 14] =
    ["<=", ">=", "==", "!=", "&&", "||", "++", "--", "+=", "-=", "*=", "/=", "%=", "//"];

/// What the edits were, which their diff alone does not show.
#[derive(Clone, Copy)]
pub struct Made {
    /// A line that turns up elsewhere was moved, and not written anew.
    pub has_moves: bool,
    /// New text in a string comes from a case's answer, and so may be told.
    pub has_answers_text: bool,
    /// They are common slips. A rare edit may only work round the slip, so it is told as one way to pass.
    pub is_common: bool,
    /// Lines in a row gave way to borrowed ones, so only a well-known slip is told.
    pub is_rewrite: bool,
}

/// Sentences. `{lines}` in one stands for the lines that it is true of.
pub fn what_is_wrong(old: &Sources, new: &Sources, made: Made) -> String {
    let files = old.iter().zip(new.values()).filter(|((_, old), new)| old != new);
    let told = files.flat_map(|((path, before), after)| {
        let words = |line: usize| located(old, path, line as u32 + 1).line_in_words();
        of_file(path, [before, after], made, &words)
            .into_iter()
            .map(move |(at, it)| (it, words(at)))
    });
    let told = told.collect_vec();
    let with_lines = |sentence: &String| {
        let own = told.iter().filter(|it| it.0 == *sentence).map(|it| &it.1).unique().collect_vec();
        let numbers = text::list(own.iter().map(|it| it.trim_start_matches("line ")), "and");
        let noun = if own.len() > 1 { "lines" } else { "line" };
        sentence.replace("{lines}", &format!("{noun} {numbers}"))
    };
    // Beside a slip that is known, a mere way to pass would draw the eye to a line that may be right.
    let (ways, slips): (Vec<&String>, _) =
        told.iter().map(|it| &it.0).unique().partition(|it| it.starts_with(ONE_WAY));
    let sentences = if slips.is_empty() { ways } else { slips };
    sentences.into_iter().take(MAX_SENTENCES).map(with_lines).join(" ")
}

/// Each sentence with the index of its line.
fn of_file(
    path: &str,
    [old, new]: [&str; 2],
    made: Made,
    words: &dyn Fn(usize) -> String,
) -> Vec<(usize, String)> {
    let names = assigned_names(path, old);
    let (old, new) = (old.lines().collect_vec(), new.lines().collect_vec());
    let operations = capture_diff_slices(Algorithm::Myers, &old, &new);
    let hunks = operations.iter().map(|it| it.as_tag_tuple()).filter(|it| it.0 != DiffTag::Equal);
    let hunks = hunks.map(|(_, from, to)| (from, to)).collect_vec();
    let depth = |line: &str| line.replace('\t', "    ").chars().take_while(|c| *c == ' ').count();
    let mut told = Vec::new();
    for (from, to) in &hunks {
        if from.is_empty() {
            let added = to.clone().filter(|at| {
                !old.iter().any(|line| made.has_moves && bare(line) == bare(new[*at]))
            });
            let before = old[..from.start].iter().rposition(|it| !it.trim().is_empty());
            // Of several new statements, the first need not be the one that matters.
            let added = added.exactly_one().ok().and_then(|at| of_added(path, new[at], &names));
            told.extend(before.zip(added));
        }
        for at in from.clone().filter(|at| !bare(old[*at]).is_empty()) {
            let moved = hunks.iter().find_map(|(place, lines)| {
                Some((place, lines.clone().find(|it| bare(new[*it]) == bare(old[at]))?))
            });
            let sentence = match moved {
                Some(_) if !made.has_moves => None,
                Some((place, line)) => {
                    let last = old[..place.start].iter().rposition(|it| !it.trim().is_empty());
                    let after =
                        last.filter(|_| place != from).map(|it| format!("after {}", words(it)));
                    let level = match depth(new[line]).cmp(&depth(old[at])) {
                        std::cmp::Ordering::Less => {
                            let is_head =
                                |it: &&str| !bare(it).is_empty() && depth(it) <= depth(new[line]);
                            let head = old[..at].iter().rposition(is_head);
                            head.map(|it| format!("outside the block that begins on {}", words(it)))
                        }
                        std::cmp::Ordering::Equal => None,
                        std::cmp::Ordering::Greater => Some("one level further in".to_owned()),
                    };
                    let place = after.into_iter().chain(level).join(", ");
                    (!place.is_empty())
                        .then(|| format!("The statement on {{lines}} belongs {place}."))
                }
                None if to.is_empty() && made.is_rewrite => None,
                None if to.is_empty() => Some("The program works without {lines}.".to_owned()),
                None => {
                    let is_alone = from.len() == 1;
                    let became = to.clone().map(|line| (likeness(path, old[at], new[line]), line));
                    let became = became
                        .max_by_key(|(alike, line)| (*alike, to.start + at - from.start == *line));
                    match became.filter(|(alike, _)| is_alone || *alike >= MIN_LIKENESS) {
                        // The same step is only spelt otherwise, as `++i` and `i++` are.
                        Some((100, _)) if !is_alone && tokens(path, old[at]).len() <= 3 => None,
                        Some(_) if is_alone && to.len() > 1 => {
                            of_line(path, old[at], &new[to.clone()].join(" "), made, &names)
                        }
                        Some((_, line)) => of_line(path, old[at], new[line], made, &names),
                        // `do {` is nothing like the `while` whose place it takes.
                        None if at == from.start
                            && tokens(path, new[to.start])
                                .first()
                                .is_some_and(|it| it.1 == "do") =>
                        {
                            of_line(path, old[at], new[to.start], made, &names)
                        }
                        None => None,
                    }
                }
            };
            told.extend(sentence.map(|it| (at, it)));
        }
    }
    told
}

/// How many of the two lines' tokens both have, in percent.
fn likeness(path: &str, one: &str, other: &str) -> usize {
    let [one, other] =
        [one, other].map(|line| BTreeSet::from_iter(tokens(path, line).into_iter().map(|it| it.1)));
    100 * one.intersection(&other).count() / one.union(&other).count().max(1)
}

/// The student's variables, as far as a sentence may name them.
fn assigned_names(path: &str, code: &str) -> Vec<String> {
    let tree = SourceTree::parse(path, code);
    tree.iter().flat_map(SourceTree::variables).map(|it| it.name.text().to_owned()).collect()
}

/// For statements that the fix adds after a line.
fn of_added(path: &str, code: &str, names: &[String]) -> Option<String> {
    let added = tokens(path, code).into_iter().map(|it| it.1).collect_vec();
    let is_own = |name: &str| names.iter().any(|own| own == name);
    Some(match added[..] {
        ["if", "len", "(", name, ")", "==", "0", ..] | ["if", "not", name, ":", ..]
            if is_own(name) =>
        {
            format!(
                "Nothing allows for an empty `{name}`. That needs a test of its own, after {{lines}}."
            )
        }
        ["break", ..] => "The loop goes on after {lines}, and needs to stop there.".to_owned(),
        [name, ".", "remove" | "pop", ..] | ["del", name, ..] if is_own(name) => {
            format!(
                "The item that has been used is never taken out of `{name}`, so it is used again. That belongs near {{lines}}."
            )
        }
        [name, "=", "0" | "[" | "\"\"", ..] if is_own(name) => {
            format!(
                "`{name}` keeps its old value after {{lines}}, and needs to start afresh there."
            )
        }
        [name, "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "++" | "--" | ".", ..] if is_own(name) => {
            format!("After {{lines}} `{name}` needs to be updated.")
        }
        _ => return None,
    })
}

/// Each token's kind, text and offset.
fn tokens<'l>(path: &str, line: &'l str) -> Vec<(Kind, &'l str, usize)> {
    let spans = tokens_without_parsing(path, line).into_iter().map(|it| (it.kind, it.span));
    let joined = spans.coalesce(|(kind, one), other| match line.get(one.start..other.1.end) {
        Some(pair) if PAIRS.contains(&pair) => Ok((kind, one.start..other.1.end)),
        _ => Err(((kind, one), other)),
    });
    joined.map(|(kind, span)| (kind, &line[span.clone()], span.start)).collect()
}

fn of_line(
    path: &str,
    old_line: &str,
    new_line: &str,
    made: Made,
    names: &[String],
) -> Option<String> {
    let (old, new) = (tokens(path, old_line), tokens(path, new_line));
    let [was, is] = [&old, &new].map(|all| all.iter().map(|it| it.1).collect_vec());
    let swapped = was.iter().zip(&is).filter(|(a, b)| a != b).map(|(a, b)| (*a, *b)).collect_vec();
    let swapped = Some(swapped).filter(|it| was.len() == is.len() && !it.is_empty());
    if let Some(sentence) = self_comparison(&was).or(swapped.as_deref().and_then(of_comparisons)) {
        return Some(sentence);
    }
    if let Some(sentence) = (LineChange { was: &was, is: &is, is_common: made.is_common }).slip() {
        return Some(sentence.to_owned());
    } else if made.is_rewrite {
        return None;
    }
    let (start, end) = shared_ends(&was, &is);
    let (gone, added) = (&was[start..was.len() - end], &is[start..is.len() - end]);
    let quote = |from: usize, to: usize| {
        let code = &old_line[old[from].2..old[to - 1].2 + old[to - 1].1.len()];
        format!("`{}`", text::excerpt(code, MAX_QUOTED_CHARACTERS))
    };
    let own = if gone.is_empty() { String::new() } else { quote(start, was.len() - end) };
    let before = if start == 0 { String::new() } else { quote(start - 1, start) };
    let number = |words: &[&str]| words.concat().parse::<f64>().ok();
    Some(match (gone, added) {
        (["else"], []) | (["elif"], ["if"]) => {
            "The test on {lines} is skipped whenever the one before it is true.".to_owned()
        }
        ([], ["else"]) | (["if"], ["elif"]) => {
            "The test on {lines} is made even when the one before it was true.".to_owned()
        }
        (["if"], ["while"]) => {
            "The `if` on {lines} runs once at most, and needs to repeat.".to_owned()
        }
        ([old], [new]) if made.has_answers_text && old.ends_with(['"', '\'']) => of_text(old, new),
        (_, ["!" | "not", "(", inner @ .., ")"]) if inner == gone => {
            "The condition on {lines} is the wrong way round.".to_owned()
        }
        ([], ["unsigned"]) => {
            "A `char` holds at most 127, and those of {lines} need to hold more.".to_owned()
        }
        (["static"], []) => "With `static`, all objects share the one field of {lines}.".to_owned(),
        ([], ["(", ")"]) => format!("Without parentheses, {before} on {{lines}} is not called."),
        ([], ["+", "1"]) => {
            format!("The value that ends with {before} on {{lines}} is one too small.")
        }
        ([], ["-", "1"]) => {
            format!("The value that ends with {before} on {{lines}} is one too large.")
        }
        ([], ["=", ..]) => format!("{before} on {{lines}} is given no starting value."),
        ([], _) if start == 0 => return None,
        ([], _) if !made.is_common => one_way(&format!("add something after {before}")),
        (_, []) if !made.is_common => one_way(&format!("leave out {own}")),
        ([], _) => format!("Something is missing after {before} on {{lines}}."),
        (_, []) => format!("{own} on {{lines}} should not be there."),
        _ if let Some((given, right)) = number(gone).zip(number(added)) => {
            match (made.is_common, given < right) {
                (true, true) => format!("{own} on {{lines}} is too small."),
                (true, false) => format!("{own} on {{lines}} is too large."),
                (false, true) => one_way(&format!("make {own} larger")),
                (false, false) => one_way(&format!("make {own} smaller")),
            }
        }
        _ if let Some([(a, b), other]) = swapped.as_deref()
            && (*b, *a) == *other =>
        {
            format!("`{a}` and `{b}` on {{lines}} are the wrong way round.")
        }
        _ if let Some(Ok((wrong, _))) = swapped.map(|it| it.into_iter().all_equal_value()) => {
            let noun = match old[start].0 {
                Kind::Word => "name",
                Kind::Symbol => "operator",
                Kind::Number | Kind::Literal => "value",
            };
            let wrong = text::excerpt(wrong, MAX_QUOTED_CHARACTERS);
            match made.is_common {
                true => format!("`{wrong}` is the wrong {noun} on {{lines}}."),
                false => one_way(&format!("use another {noun} in place of `{wrong}`")),
            }
        }
        // A quotation that cuts through brackets, or is most of the line, would not show what is wrong.
        _ if !has_whole_brackets(gone) || 3 * gone.len() > 2 * was.len() => return None,
        _ if let Some(name) =
            added.iter().find(|it| !was.contains(it) && names.iter().any(|own| own == *it)) =>
        {
            one_way(&format!("use `{name}` where you have {own}"))
        }
        _ => one_way(&format!("change {own}")),
    })
}

fn one_way(change: &str) -> String {
    format!("{ONE_WAY} {change} on {{lines}}.")
}

/// Whether a changed line now compares something with itself, which only switches that test off.
pub fn adds_self_comparison(old: &Sources, new: &Sources) -> bool {
    old.iter().zip(new.values()).any(|((path, old), new)| {
        let mut changed = new.lines().filter(|line| !old.lines().contains(line));
        changed.any(|line| {
            self_comparison(&tokens(path, line).iter().map(|it| it.1).collect_vec()).is_some()
        })
    })
}

fn has_whole_brackets(tokens: &[&str]) -> bool {
    let depth = tokens.iter().try_fold(0usize, |depth, token| match *token {
        "(" | "[" | "{" => Some(depth + 1),
        ")" | "]" | "}" => depth.checked_sub(1),
        _ => Some(depth),
    });
    depth == Some(0)
}

fn self_comparison(line: &[&str]) -> Option<String> {
    let tests =
        line.split(|token| ["&&", "||", "and", "or", "if", "elif", "(", ")", ":"].contains(token));
    tests.into_iter().find_map(|test| {
        let (left, right) = (&test[..test.len() / 2], test.get(test.len() / 2 + 1..)?);
        let is_comparison = ["<", ">", "<=", ">=", "==", "!="].contains(&test[test.len() / 2]);
        (is_comparison && !left.is_empty() && left == right).then(|| {
            format!(
                "On {{lines}} `{}` is compared with itself. One side needs another name.",
                left.concat()
            )
        })
    })
}

/// The words of a string that differ.
fn of_text(old: &str, new: &str) -> String {
    let (old, new) = (text::pieces(old), text::pieces(new));
    let (start, end) = shared_ends(&old, &new);
    let [gone, added] = [&old, &new]
        .map(|all| text::excerpt(&all[start..all.len() - end].concat(), MAX_QUOTED_CHARACTERS));
    let before = old[1.min(start)..start].concat();
    let place = match before.split_whitespace().last() {
        Some(word) => format!("after \"{}\"", text::excerpt(word, MAX_QUOTED_CHARACTERS)),
        None => "at its start".to_owned(),
    };
    match (gone.is_empty(), added.is_empty()) {
        (true, _) => format!("The text on {{lines}} lacks \"{added}\" {place}."),
        (_, true) => format!("The text on {{lines}} should not have \"{gone}\" {place}."),
        _ => format!("The text on {{lines}} has \"{gone}\" where \"{added}\" is wanted."),
    }
}

/// How many items are the same at the start, and how many more at the end.
fn shared_ends(old: &[&str], new: &[&str]) -> (usize, usize) {
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let ends = old[start..].iter().rev().zip(new[start..].iter().rev());
    (start, ends.take_while(|(a, b)| a == b).count())
}

/// For a line in which only the treatment of equal values changes.
fn of_comparisons(swapped: &[(&str, &str)]) -> Option<String> {
    let is_widened =
        |(old, new): (&str, &str)| ["<", ">"].contains(&old) && new == format!("{old}=");
    let signs = text::list(swapped.iter().map(|it| format!("`{}`", it.0)).unique(), "or");
    if swapped.iter().all(|it| is_widened(*it)) {
        Some(format!(
            "A {signs} is false when its two sides are equal, and on {{lines}} that needs to count."
        ))
    } else {
        let is_narrowed = swapped.iter().all(|(old, new)| is_widened((new, old)));
        is_narrowed.then(|| format!("A {signs} is also true when its two sides are equal, and on {{lines}} it should not be."))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn told(path: &str, old: &str, new: &str) -> String {
        let [old, new] = [old, new].map(|text| Sources::from([(path.to_owned(), text.to_owned())]));
        what_is_wrong(
            &old,
            &new,
            Made { has_moves: true, has_answers_text: true, is_common: true, is_rewrite: false },
        )
    }

    #[test]
    fn a_changed_line_is_told_by_the_students_own_tokens() {
        for (old, new, words) in [
            ("if (a<b && a<c)", "if (a<=b && a<=c)", "A `<` is false when its two sides are equal"),
            ("while (n >= 0)", "while (n > 0)", "A `>=` is also true when"),
            (
                "puts(\"In perecnt:\");",
                "puts(\"In percent:\");",
                "has \"perecnt\" where \"percent\" is wanted",
            ),
            ("scanf(\"%s\", line);", "secret(line, 20, stdin);", "stops at the first space"),
            ("sum += n / 10;", "sum += n % 10;", "the remainder is what is needed"),
            ("if (a < b && c < c)", "if (a < b && c <= c)", "`c` is compared with itself"),
            (
                "int top;\nint big = x > a[0];",
                "int top;\nint big = x > top + 1;",
                "One way to pass is to use `top` where you have `a[0]` on line 2.",
            ),
            (
                "int n;\nf(n);\ng();",
                "int n;\nf(n);\nn /= secret;\ng();",
                "After line 2 `n` needs to be updated",
            ),
            ("if (c <= 9)", "if (c <= '9')", "a number stands where a character is meant"),
            ("return xs.sort()", "return sorted(xs)", "gives back `None`"),
            ("if a > b:", "if a[1] > b[1]:", "compares whole items"),
            ("if (a < b < c)", "if (a < b && b < c)", "needs two comparisons"),
            ("if (c == (1 || 2))", "if (c == 1 || c == 2)", "a comparison of its own"),
            ("x = xs.pop(big)", "x = xs.pop(xs.index(big))", "takes a position"),
            ("f(n - 1);", "return f(n - 1);", "is thrown away"),
            ("if (a > c || b < c)", "if (a < c || b > c)", "the wrong way round"),
            ("if (c == 'a')", "if (c == 'a' || c == 'e')", "lack one that the failed case has"),
            ("while (n)\n{\nf();\n}", "do {\nf();\n} while (n);", "needs to run at least once"),
            ("int n;", "long n;", "The type on line 1 is too small"),
            ("x = y - 25;", "x = y - 26;", "`25` on line 1 is too small."),
            ("d = n & 10;", "d = n * 10;", "`&` is the wrong operator on line 1."),
            ("low = second;", "low = secret;", "`second` is the wrong name on line 1."),
            ("f(w, 0, h);", "f(h, 0, w);", "`w` and `h` on line 1 are the wrong way round."),
            ("return s.trim();", "return s;", "`.trim()` on line 1 should not be there."),
            ("else if (a) b();", "if (a) b();", "is skipped whenever the one before it is true"),
            (
                "total = 3 * sum;",
                "total = 3 * secret(sum) / 2;",
                "One way to pass is to change `sum` on line 1.",
            ),
        ] {
            let all = told("a.c", old, new);
            assert!(all.contains(words) && !all.contains("secret"), "{old}: {all}");
        }
    }

    #[test]
    fn a_rare_edit_is_told_only_as_a_way_to_pass() {
        let [old, new, itself] = ["if (i > n)", "if (c > n)", "if (n > n)"]
            .map(|text| Sources::from([("a.c".to_owned(), text.to_owned())]));
        let made =
            Made { has_moves: false, has_answers_text: false, is_common: false, is_rewrite: false };
        assert_eq!(
            what_is_wrong(&old, &new, made),
            "One way to pass is to use another name in place of `i` on line 1."
        );
        assert!(adds_self_comparison(&old, &itself) && !adds_self_comparison(&old, &new));
    }

    #[test]
    fn a_moved_line_is_told_where_it_belongs_and_alike_lines_are_told_together() {
        let old = "for x in xs:\n    n = 0\n    n += x\nprint(n)\n";
        assert_eq!(
            told("a.py", old, "for x in xs:\n    n += x\nn = 0\nprint(n)\n"),
            "The statement on line 2 belongs after line 3, outside the block that begins on line 1."
        );
        assert_eq!(
            told("a.py", "a\nb\nc\nd\n", "a\nc\n"),
            "The program works without lines 2 and 4."
        );
    }
}
