//! Inputs with one item less, for a spec that has no shrinker of its own.

use std::ops::Range;

use itertools::Itertools;

use super::derived_inputs::InputForm;

/// A shorter list may be outside the task.
const MIN_ITEMS: usize = 2;
const MAX_INPUTS: usize = 8;

pub fn smaller_inputs(input: &str, form: InputForm) -> Vec<String> {
    let all = match form {
        InputForm::Call => without_a_list_item(input, MIN_ITEMS),
        InputForm::Stdin => without_a_counted_item(input).unwrap_or_default(),
    };
    all.into_iter().unique().take(MAX_INPUTS).collect()
}

/// The call with each shorter form of its first list, down to one item.
pub fn with_shorter_lists(call: &str) -> Vec<String> {
    let shorter = |call: &String| without_a_list_item(call, 1).into_iter().next();
    std::iter::successors(Some(call.to_owned()), shorter).skip(1).take(MAX_INPUTS).collect()
}

/// From a list between brackets. The arguments of a call all stay.
fn without_a_list_item(call: &str, min_items: usize) -> Vec<String> {
    // For each open bracket: whether it is a list, and where its items begin.
    let (mut open, mut lists, mut quote) = (Vec::<(bool, Vec<usize>)>::new(), Vec::new(), None);
    for (at, c) in call.char_indices() {
        match c {
            _ if quote.is_some() => _ = quote.take_if(|it| *it == c && !call[..at].ends_with('\\')),
            '"' | '\'' => quote = Some(c),
            '[' | '(' | '{' => {
                let is_call =
                    c == '(' && call[..at].ends_with(|it: char| it.is_alphanumeric() || it == '_');
                open.push((!is_call, vec![at + 1]));
            }
            ',' => open.last_mut().into_iter().for_each(|(_, starts)| starts.push(at + 1)),
            ']' | ')' | '}' => {
                // A list inside another is a record, whose fields belong together.
                let list = open.pop().filter(|it| it.0 && open.iter().all(|outer| !outer.0));
                lists.extend(list.map(|(_, starts)| (starts, at)));
            }
            _ => {}
        }
    }
    // `(1)` is no tuple.
    let least = |end: usize| if call[end..].starts_with(')') { MIN_ITEMS } else { min_items };
    let removals = lists.iter().filter(|(starts, end)| starts.len() > least(*end)).flat_map(
        |(starts, end)| {
            let last = starts[starts.len() - 1] - 1..*end;
            starts.iter().tuple_windows().map(|(from, to)| *from..*to).chain([last])
        },
    );
    let without = |cut: Range<usize>| {
        let (before, after) = (&call[..cut.start], &call[cut.end..]);
        [before, if before.ends_with(',') { after } else { after.trim_start() }].concat()
    };
    removals.map(without).collect()
}

/// Where the first number counts the words of the second line, or the lines after the first.
fn without_a_counted_item(input: &str) -> Option<Vec<String>> {
    let (first, rest) = input.split_once('\n')?;
    let written = first.split_whitespace().next()?;
    let count = written.parse::<usize>().ok().filter(|count| *count > MIN_ITEMS)?;
    let first = first.replacen(written, &(count - 1).to_string(), 1);
    let (second, later) = rest.split_once('\n').unwrap_or((rest, ""));
    let is_each_an_item = |lines: &Vec<&str>| lines.len() == count && !lines.contains(&"");
    let (items, gap, later) = match second.split_whitespace().collect_vec() {
        words if words.len() == count => (words, " ", later),
        _ => (Some(rest.lines().collect_vec()).filter(is_each_an_item)?, "\n", ""),
    };
    // Another number may be one that cannot exceed the count.
    let mut others = first.split_whitespace().skip(1).chain(later.split_whitespace());
    let is_bound = others.any(|word| word == written);
    let without = |at: usize| {
        format!("{first}\n{}\n{later}", [&items[..at], &items[at + 1..]].concat().join(gap))
    };
    (!is_bound).then(|| (0..count).map(without).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_loses_an_item_and_keeps_its_arguments_and_records() {
        assert_eq!(
            smaller_inputs("f([(1, 2, 3), 'a,]', 5], 7, 8)", InputForm::Call),
            ["f(['a,]', 5], 7, 8)", "f([(1, 2, 3), 5], 7, 8)", "f([(1, 2, 3), 'a,]'], 7, 8)"]
        );
    }

    #[test]
    fn a_count_goes_down_with_its_items() {
        let smaller = |input| smaller_inputs(input, InputForm::Stdin);
        assert_eq!(smaller("3\n4 5 6\n2\n"), ["2\n5 6\n2\n", "2\n4 6\n2\n", "2\n4 5\n2\n"]);
        assert_eq!(smaller("3\na b\nc d\ne f\n")[0], "2\nc d\ne f\n");
        assert_eq!(
            [smaller("3\n4 5 6\n3\n"), smaller("3 4 5\n"), smaller("3\n\n\n3")].concat(),
            [""; 0]
        );
    }

    proptest::proptest! {
        #![proptest_config(crate::model::properties::seeded(256))]

        #[test]
        fn any_text_only_gets_shorter(input in "[é3 ,()\\[\\]'\n]{0,14}", is_call: bool) {
            let form = if is_call { InputForm::Call } else { InputForm::Stdin };
            for smaller in smaller_inputs(&input, form) {
                proptest::prop_assert!(smaller.len() < input.len());
            }
        }
    }
}
