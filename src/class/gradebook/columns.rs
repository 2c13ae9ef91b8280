//! Detecting which platform exported a gradebook, and choosing the column that takes the scores.

use crate::class::identity::IdentityColumns;
use crate::model::AuthorError;
use crate::submission::platform::{
    GradebookLayout, PLAIN, Platform, ScoreColumn, gradebook_layouts, plain_score_columns,
};
use crate::submission::table::Table;
use crate::text;

/// The first platform that finds a column for scores, and its layout.
pub fn detect_layout(table: &Table) -> (&'static Platform, GradebookLayout) {
    let identity = IdentityColumns::new(&table.header);
    let found = gradebook_layouts(table).find_map(|(platform, mut layout)| {
        layout.score_columns.retain(|column| !identity.contains(column.index));
        (!layout.score_columns.is_empty()).then_some((platform, layout))
    });
    found.unwrap_or((&PLAIN, GradebookLayout::default()))
}

pub fn choose(
    table: &Table,
    layout: &GradebookLayout,
    wanted: Option<&str>,
    assignment: &str,
) -> Result<ScoreColumn, AuthorError> {
    let (identity, mut columns) =
        (IdentityColumns::new(&table.header), layout.score_columns.clone());
    // A column that the instructor added has no id from the platform yet.
    let is_added = |added: &ScoreColumn| {
        Some(&*added.title) == wanted
            && !identity.contains(added.index)
            && columns.iter().all(|column| column.index != added.index)
    };
    columns.extend(plain_score_columns(table).into_iter().find(is_added));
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
