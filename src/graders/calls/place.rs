//! Telling where an array, a Series or a DataFrame first differs from its answer.

use itertools::Itertools;

use super::value::{Kind, Value, is_equal, key_and_value};
use crate::model::Matching;
use crate::text;

const MAX_SHOWN_CHARACTERS: usize = 60;
/// Each is looked for among all the other value's keys.
const MAX_SEARCHED_KEYS: usize = 1000;

/// A sentence for two values that differ. `None` unless they do so within an array or a table.
pub fn first_difference(expected: &Value, given: &Value, how: &Matching) -> Option<String> {
    Comparison { how }.within(expected, given, "")
}

struct Comparison<'a> {
    how: &'a Matching,
}

impl Comparison<'_> {
    /// `path` leads to the two from the whole value, as `[0]['a']` does.
    fn within(&self, expected: &Value, given: &Value, path: &str) -> Option<String> {
        use Kind::{Braces, Frame, List, Map, NumPy, Series, Tuple};
        let (Value::Collection(wanted, a), Value::Collection(kind, b)) = (expected, given) else {
            return None;
        };
        let difference = match (wanted, kind) {
            (NumPy, NumPy | List) | (List, NumPy) => self.in_arrays(expected, given),
            (Series | List | NumPy | Map, Series) => self.in_rows(expected, b),
            (Frame | Map | Braces, Frame) => self.in_columns(a, b),
            (List, List) | (Tuple, Tuple) if a.len() == b.len() => {
                let at = self.first_unequal(a, b)?;
                return self.within(&a[at], &b[at], &format!("{path}[{at}]"));
            }
            (Map, Map) => {
                let (key, wanted, found) = self.first_changed(a, b)?;
                return self.within(wanted, found, &format!("{path}[{}]", show(key)));
            }
            _ => None,
        }?;
        let subject = if path.is_empty() { "It".to_owned() } else { format!("Its item {path}") };
        Some(format!("{subject} {difference}."))
    }

    fn in_arrays(&self, mut expected: &Value, mut given: &Value) -> Option<String> {
        let [wanted, found] = [expected, given].map(shape);
        if wanted != found {
            let [wanted, found] = [wanted, found].map(|sizes| {
                let sizes = sizes.iter().map(|size| Value::Integer(size.to_string()));
                show(&Value::Collection(Kind::Tuple, sizes.collect()))
            });
            return Some(format!("has the shape {found}, but should have {wanted}"));
        }
        let mut index = Vec::new();
        while let Some((a, b)) = items(expected).zip(items(given))
            && let Some(at) = self.first_unequal(a, b)
        {
            index.push(at);
            (expected, given) = (&a[at], &b[at]);
        }
        Some(cell(expected, given, &format!("at [{}]", index.iter().join(", "))))
    }

    /// `rows` are a Series's.
    fn in_rows(&self, expected: &Value, rows: &[Value]) -> Option<String> {
        self.in_labels(expected, rows).or_else(|| self.in_cells(expected, rows, ""))
    }

    fn in_columns(&self, expected: &[Value], given: &[Value]) -> Option<String> {
        if let Some(name) = self.first_absent(expected, given) {
            return Some(format!("has no column {}", show(name)));
        }
        if let Some(name) = self.first_absent(given, expected) {
            return Some(format!("should not have the column {}", show(name)));
        }
        match self.first_changed(expected, given)? {
            (name, wanted, Value::Collection(Kind::Series, rows)) => self
                .in_labels(wanted, rows)
                .or_else(|| self.in_cells(wanted, rows, &format!(" of column {}", show(name)))),
            _ => None,
        }
    }

    fn in_labels(&self, expected: &Value, rows: &[Value]) -> Option<String> {
        let Value::Collection(kind, wanted) = expected else { return None };
        if wanted.len() != rows.len() {
            let found = text::count(rows.len(), "row");
            return Some(format!("has {found}, but should have {}", wanted.len()));
        }
        if *kind == Kind::Map {
            return Some(format!("has no row {}", show(self.first_absent(wanted, rows)?)));
        }
        let labels = |rows: &[Value]| keys(rows).cloned().collect_vec();
        let (a, b) = (labels(wanted), labels(rows));
        let at = self.first_unequal(&a, &b).filter(|_| *kind == Kind::Series)?;
        let difference = cell(&a[at], &b[at], &format!("at position {at} of its index"));
        let [a, b] = [a, b].map(|labels| Value::Collection(Kind::Set, labels));
        let remark =
            if is_equal(&a, &b, self.how) { ": its rows are in another order" } else { "" };
        Some(difference + remark)
    }

    fn in_cells(&self, expected: &Value, rows: &[Value], column: &str) -> Option<String> {
        let Value::Collection(kind, wanted) = expected else { return None };
        let (label, wanted, found) = if *kind == Kind::Map {
            self.first_changed(wanted, rows)?
        } else {
            let pairs = wanted.iter().zip(rows.iter().filter_map(key_and_value));
            let mut cells = pairs.map(|(wanted, (label, found))| {
                let labelled = key_and_value(wanted).filter(|_| *kind == Kind::Series);
                (label, labelled.map_or(wanted, |(_, value)| value), found)
            });
            cells.find(|(_, wanted, found)| !is_equal(wanted, found, self.how))?
        };
        Some(cell(wanted, found, &format!("in row {}{column}", show(label))))
    }

    fn first_unequal(&self, expected: &[Value], given: &[Value]) -> Option<usize> {
        expected.iter().zip(given).position(|(a, b)| !is_equal(a, b, self.how))
    }

    fn find<'v>(&self, key: &Value, entries: &'v [Value]) -> Option<&'v Value> {
        let mut entries = entries.iter().filter_map(key_and_value);
        entries.find(|(other, _)| is_equal(key, other, self.how)).map(|(_, value)| value)
    }

    /// The first key of `entries` that `others` lack.
    fn first_absent<'v>(&self, entries: &'v [Value], others: &[Value]) -> Option<&'v Value> {
        keys(entries).take(MAX_SEARCHED_KEYS).find(|key| self.find(key, others).is_none())
    }

    /// The first key under which the two have different values, with those.
    fn first_changed<'v>(
        &self,
        expected: &'v [Value],
        given: &'v [Value],
    ) -> Option<(&'v Value, &'v Value, &'v Value)> {
        let entries = expected.iter().take(MAX_SEARCHED_KEYS).filter_map(key_and_value);
        let mut both =
            entries.filter_map(|(key, wanted)| Some((key, wanted, self.find(key, given)?)));
        both.find(|(_, wanted, found)| !is_equal(wanted, found, self.how))
    }
}

fn keys(entries: &[Value]) -> impl Iterator<Item = &Value> {
    entries.iter().filter_map(key_and_value).map(|(key, _)| key)
}

fn items(value: &Value) -> Option<&[Value]> {
    match value {
        Value::Collection(Kind::List | Kind::NumPy, items) => Some(items),
        _ => None,
    }
}

/// By the first item at each depth.
fn shape(array: &Value) -> Vec<usize> {
    std::iter::successors(items(array), |outer| items(outer.first()?)).map(<[_]>::len).collect()
}

fn cell(expected: &Value, given: &Value, place: &str) -> String {
    format!("has {} {place}, but should have {}", show(given), show(expected))
}

/// As Python writes it.
fn show(value: &Value) -> String {
    let joined = |items: &[Value]| items.iter().take(MAX_SHOWN_CHARACTERS).map(show).join(", ");
    let whole = match value {
        Value::Null => "None".to_owned(),
        Value::Bool(is_true) => if *is_true { "True" } else { "False" }.to_owned(),
        Value::Integer(digits) => digits.clone(),
        Value::Float(number) => format!("{number:?}").to_lowercase(),
        Value::Text(text) => format!("'{}'", text::visible(text)),
        Value::Written { class, text } => format!("{class}('{}')", text::visible(text)),
        Value::Collection(Kind::Tuple, items) if items.len() == 1 => {
            format!("({},)", joined(items))
        }
        Value::Collection(Kind::Tuple, items) => format!("({})", joined(items)),
        Value::Collection(Kind::List | Kind::NumPy, items) => format!("[{}]", joined(items)),
        Value::Collection(..) => value.kind_name().to_owned(),
    };
    text::excerpt(&whole, MAX_SHOWN_CHARACTERS)
}

#[cfg(test)]
mod tests {
    use super::super::literal::parse;
    use super::*;

    #[test]
    fn a_difference_is_told_by_its_place() {
        let frame = "DataFrame({'a': [1, 2], 'b': ['x', nan]}, index=['p', 'q'])";
        let changed = |old, new| frame.replace(old, new);
        for (expected, given, sentence) in [
            ("[1, 2]", "array([[1], [2]])", "It has the shape (2, 1), but should have (2,)."),
            (
                "[[1, 2], [3, 4]]",
                "array([[1, 2], [3.5, 5]])",
                "It has 3.5 at [1, 0], but should have 3.",
            ),
            (
                "(0, {'w': array([nan])})",
                "(0, {'w': array([0])})",
                "Its item [1]['w'] has 0 at [0], but should have nan.",
            ),
            ("[1, 2]", "Series([1])", "It has 1 row, but should have 2."),
            ("{'a': 1}", "Series({'b': 1})", "It has no row 'a'."),
            (
                "{'a': 1, 'b': 2}",
                "Series({'b': 3, 'a': 1})",
                "It has 3 in row 'b', but should have 2.",
            ),
            (frame, &changed("'b'", "'c'"), "It has no column 'b'."),
            (frame, &changed("{", "{0: [0, 0], "), "It should not have the column 0."),
            (
                frame,
                &changed("nan", "''"),
                "It has '' in row 'q' of column 'b', but should have nan.",
            ),
            (
                frame,
                &changed("'q'", "1"),
                "It has 1 at position 1 of its index, but should have 'q'.",
            ),
            (
                frame,
                &changed("'p', 'q'", "'q', 'p'"),
                "It has 'q' at position 0 of its index, but should have 'p': its rows are in another order.",
            ),
            (
                "{'a': [1, 3], 'b': ['x', nan]}",
                frame,
                "It has 2 in row 'q' of column 'a', but should have 3.",
            ),
        ] {
            let [expected, given] = [expected, given].map(|text| parse(text).unwrap());
            assert!(!is_equal(&expected, &given, &Matching::default()), "{sentence}");
            assert_eq!(
                first_difference(&expected, &given, &Matching::default()).unwrap(),
                sentence
            );
        }
    }
}
