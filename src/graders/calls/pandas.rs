//! The literals of NumPy and pandas, such as `np.array([1])` and `Series([1], index=['a'])`.

use itertools::Itertools;

use super::value::{Kind, Value, entry, key_and_value};

/// The scalars of pandas that are compared by their text.
const WRITTEN_CLASSES: [&str; 4] = ["Timestamp", "Timedelta", "Period", "Interval"];

/// Without `np.` or `pd.`, in either spelling.
pub fn unqualified(name: &str) -> &str {
    let mut modules = ["np.", "numpy.", "pd.", "pandas."].into_iter();
    modules.find_map(|module| name.strip_prefix(module)).unwrap_or(name)
}

/// `index` is the argument of that name.
pub fn constructed(name: &str, data: Value, index: Option<Value>) -> Option<Value> {
    let index = index.map(items).map_or(Some(None), |labels| labels.map(Some))?;
    match (name, data) {
        ("array", data) if index.is_none() => Some(Value::Collection(Kind::NumPy, items(data)?)),
        ("Series", data) => series(data, index.as_deref()),
        ("DataFrame", Value::Collection(Kind::Map | Kind::Braces, columns)) => {
            let column = |column: &Value| {
                let (name, data) = key_and_value(column)?;
                Some(entry(name.clone(), series(data.clone(), index.as_deref())?))
            };
            Some(Value::Collection(Kind::Frame, columns.iter().map(column).collect::<Option<_>>()?))
        }
        (_, Value::Text(text)) => {
            let class = WRITTEN_CLASSES.into_iter().find(|class| *class == name)?;
            let text = if class == "Timestamp" { shortest_time(&text) } else { text };
            Some(Value::Written { class, text })
        }
        _ => None,
    }
}

fn items(list: Value) -> Option<Vec<Value>> {
    match list {
        Value::Collection(Kind::List | Kind::NumPy, items) => Some(items),
        _ => None,
    }
}

/// Without an index, the rows are numbered from 0.
fn series(data: Value, index: Option<&[Value]>) -> Option<Value> {
    let rows = match (data, index) {
        (Value::Collection(Kind::Map, rows), None) => rows,
        (data, None) => {
            let labels = (0u64..).map(|number| Value::Integer(number.to_string()));
            labels.zip(items(data)?).map(|(label, value)| entry(label, value)).collect()
        }
        (data, Some(labels)) => {
            let values = items(data).filter(|values| values.len() == labels.len())?;
            labels
                .iter()
                .zip(values)
                .map(|(label, value)| entry(label.clone(), value))
                .collect_vec()
        }
    };
    Some(Value::Collection(Kind::Series, rows))
}

/// NumPy writes midnight as `2024-05-01T00:00:00.000`, and pandas as `2024-05-01 00:00:00`.
fn shortest_time(written: &str) -> String {
    let written = written.replace('T', " ");
    let has_fraction = written.rsplit_once('.').is_some_and(|(_, end)| end.parse::<u64>().is_ok());
    let time = if has_fraction { written.trim_end_matches('0') } else { &written };
    let (day, clock) = time.trim_end_matches('.').split_once(' ').unwrap_or((time, "00"));
    match clock.trim_end_matches(":00") {
        "00" => day.to_owned(),
        hour if hour.len() == 2 => format!("{day} {hour}:00"),
        clock => format!("{day} {clock}"),
    }
}
