//! Choosing the column of a gradebook that takes the scores.

use crate::class::identity::IdentityColumns;
use crate::model::AuthorError;
use crate::submission::platform::{Export, ScoreColumn, plain_score_columns};
use crate::text;

pub fn choose(
    Export { table, layout, .. }: &Export,
    wanted: Option<&str>,
    assignment: &str,
) -> Result<ScoreColumn, AuthorError> {
    let (identity, mut columns) =
        (IdentityColumns::new(&table.header), layout.score_columns.clone());
    // A column that the instructor added has no id from the platform yet.
    let is_added = |added: &ScoreColumn| {
        columns.is_empty()
            || (Some(&*added.title) == wanted && columns.iter().all(|c| c.index != added.index))
    };
    let added: Vec<_> = plain_score_columns(table).into_iter().filter(is_added).collect();
    columns.extend(added);
    columns.retain(|column| !identity.contains(column.index));
    let header = |column: &ScoreColumn| table.header.get(column.index);
    let name = wanted.unwrap_or(assignment);
    let words = |text: &str| {
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        format!(" {} ", words.collect::<Vec<_>>().join(" ").to_lowercase())
    };
    let tests: [&dyn Fn(&ScoreColumn) -> bool; 4] = [
        &|column| header(column) == name || column.title == name,
        &|column| [header(column), &column.title].map(words).contains(&words(name)),
        &|column| wanted.is_some() && words(header(column)).contains(&words(name)),
        &|_| wanted.is_none() && columns.len() == 1,
    ];
    let passing = |test: &dyn Fn(&ScoreColumn) -> bool| {
        columns.iter().filter(|c| test(c)).collect::<Vec<_>>()
    };
    let found = tests.into_iter().map(passing).find(|found| !found.is_empty()).unwrap_or_default();
    let (message, choices) = match (found.as_slice(), wanted) {
        ([column], _) => return Ok((*column).clone()),
        ([], Some(wanted)) => {
            (format!("no column for scores is called `{wanted}`"), columns.iter().collect())
        }
        ([], None) => ("it is not clear which column to fill".to_owned(), columns.iter().collect()),
        _ => (format!("several columns are called `{name}`"), found),
    };
    let help = if choices.is_empty() {
        "create the assignment on the platform, and export the gradebook again".to_owned()
    } else {
        let titles = choices.iter().map(|column| format!("\"{}\"", header(column)));
        format!("give --column with {}", text::list(titles, "or"))
    };
    Err(AuthorError::new(message).in_file(&table.file).help(help))
}
