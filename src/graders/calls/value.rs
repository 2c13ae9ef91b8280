//! A value that a call returns, in one form for every language, and when two are equal.

use std::cmp::Ordering;

use itertools::Itertools;

use crate::model::Matching;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Also `None` and `undefined`.
    Null,
    Bool(bool),
    /// In decimal, with no leading zeros, since it may be of any size.
    Integer(String),
    Float(f64),
    /// Also a single character.
    Text(String),
    /// A date or the like from pandas, as that writes it.
    Written {
        class: &'static str,
        text: String,
    },
    Collection(Kind, Vec<Value>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    List,
    /// Java's. It equals a list too.
    Array,
    Tuple,
    Set,
    /// Its items are tuples of a key and a value.
    Map,
    /// `{1, 2}` or `{}`, whose meaning depends on the language.
    Braces,
    /// An array of NumPy's, whose rows are lists. It equals a list too.
    NumPy,
    /// Its items are tuples of a label and a value, in order.
    Series,
    /// A DataFrame. Its items are tuples of a column's name and a Series.
    Frame,
}

/// An item of a map, a Series or a DataFrame.
pub fn entry(key: Value, value: Value) -> Value {
    Value::Collection(Kind::Tuple, vec![key, value])
}

pub fn key_and_value(entry: &Value) -> Option<(&Value, &Value)> {
    let Value::Collection(Kind::Tuple, items) = entry else { return None };
    items.iter().collect_tuple()
}

impl Value {
    pub fn kind_name(&self) -> &'static str {
        match self {
            Value::Null => "nothing",
            Value::Bool(_) => "a truth value",
            Value::Integer(_) | Value::Float(_) => "a number",
            Value::Text(_) => "a string",
            Value::Written { .. } => "a time or an interval",
            Value::Collection(Kind::List | Kind::Array, _) => "a list",
            Value::Collection(Kind::NumPy, _) => "an array",
            Value::Collection(Kind::Series, _) => "a Series",
            Value::Collection(Kind::Frame, _) => "a DataFrame",
            Value::Collection(Kind::Tuple, _) => "a tuple",
            Value::Collection(Kind::Braces, items) if items.is_empty() => "a map",
            Value::Collection(Kind::Set | Kind::Braces, _) => "a set",
            Value::Collection(Kind::Map, _) => "a map",
        }
    }

    fn number(&self) -> Option<f64> {
        match self {
            Value::Integer(digits) => digits.parse().ok(),
            Value::Float(number) => Some(*number),
            _ => None,
        }
    }

    /// An order in which equal values stand together.
    fn order(&self, other: &Value) -> Ordering {
        let within_kind = || match (self, other) {
            (Value::Bool(a), Value::Bool(b)) => a.cmp(b),
            (Value::Text(a), Value::Text(b))
            | (Value::Written { text: a, .. }, Value::Written { text: b, .. }) => a.cmp(b),
            (Value::Collection(_, a), Value::Collection(_, b)) => {
                let items = a.iter().zip(b).map(|(a, b)| a.order(b));
                items
                    .chain([a.len().cmp(&b.len())])
                    .find_or_last(|o| o.is_ne())
                    .unwrap_or(Ordering::Equal)
            }
            _ => {
                let [a, b] = [self, other].map(|value| value.number().unwrap_or_default() + 0.0);
                a.total_cmp(&b).then_with(|| self.digits().cmp(other.digits()))
            }
        };
        self.kind_name().cmp(other.kind_name()).then_with(within_kind)
    }

    fn digits(&self) -> &str {
        if let Value::Integer(digits) = self { digits } else { "" }
    }

    /// With the items of every set and map in order.
    fn sorted(&self) -> Value {
        let Value::Collection(kind, items) = self else { return self.clone() };
        let items = items.iter().map(Value::sorted);
        Value::Collection(
            *kind,
            match kind {
                Kind::Set | Kind::Map | Kind::Braces | Kind::Frame => {
                    items.sorted_by(Value::order).collect()
                }
                Kind::List | Kind::Array | Kind::Tuple | Kind::NumPy | Kind::Series => {
                    items.collect()
                }
            },
        )
    }
}

pub fn is_equal(expected: &Value, given: &Value, how: &Matching) -> bool {
    match (expected, given) {
        (Value::Integer(a), Value::Integer(b)) => a == b,
        (Value::Text(a), Value::Text(b)) if how.ignore_case => a.to_lowercase() == b.to_lowercase(),
        (Value::Collection(wanted, a), Value::Collection(kind, b)) => {
            let in_order = |a: &[Value], b: &[Value]| {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_equal(a, b, how))
            };
            let in_any_order = || {
                let sorted = |items: &[Value]| {
                    items.iter().map(Value::sorted).sorted_by(Value::order).collect_vec()
                };
                in_order(a, b) || in_order(&sorted(a), &sorted(b))
            };
            match (wanted, kind) {
                (Kind::Braces, Kind::Array)
                | (Kind::List, Kind::NumPy)
                | (Kind::NumPy, Kind::List) => in_order(a, b),
                // A plain answer leaves a table's labels, or its order, unjudged.
                (Kind::List | Kind::NumPy, Kind::Series) => {
                    let values = b.iter().filter_map(key_and_value).map(|(_, value)| value.clone());
                    in_order(a, &values.collect_vec())
                }
                (Kind::Map, Kind::Series | Kind::Frame) => in_any_order(),
                (Kind::Braces, Kind::Series | Kind::Frame) => a.is_empty() && b.is_empty(),
                _ if expected.kind_name() != given.kind_name() => false,
                (Kind::List | Kind::Array | Kind::Tuple | Kind::NumPy | Kind::Series, _) => {
                    in_order(a, b)
                }
                _ => in_any_order(),
            }
        }
        _ => match expected.number().zip(given.number()) {
            Some((a, b)) if a.is_finite() && b.is_finite() => {
                a == b || how.is_within_tolerance(a, b)
            }
            Some((a, b)) => a == b || (a.is_nan() && b.is_nan()),
            None => expected == given,
        },
    }
}
