//! Escaping and formatting that all pages share.

use std::fmt::{self, Write};

use askama::Template;

use crate::digest::Digest;
use crate::model::Location;
use crate::model::{Class, Points, Student};
use crate::text;

pub const STYLE: &str = include_str!("templates/page.css");
pub const STAFF_STYLE: &str = include_str!("templates/staff.css");

/// Every value in a template passes through this, so a student's text is always just text.
#[derive(Clone, Copy)]
pub struct Escaper;

impl askama::filters::Escaper for Escaper {
    fn write_escaped_str<W: Write>(&self, page: W, value: &str) -> fmt::Result {
        askama::filters::Html.write_escaped_str(page, &text::visible(value))
    }
}

/// Rendering fails only when a `Display` does, and none of ours can.
pub fn render(page: &impl Template) -> String {
    page.render().unwrap_or_default() + "\n"
}

/// Escaped, with what stands between backticks set as code.
pub fn with_code(text: &str) -> String {
    let piece = |(piece, is_code): (&str, bool)| {
        let Ok(escaped) = askama::filters::escape(piece, askama::filters::Html);
        if is_code { format!("<code>{escaped}</code>") } else { escaped.to_string() }
    };
    text.split('`').zip([false, true].into_iter().cycle()).map(piece).collect()
}

/// The length of a bar, from 0 to 100.
pub fn percent(part: Points, whole: Points) -> i64 {
    let share = part.hundredths().saturating_mul(100).checked_div(whole.hundredths());
    share.unwrap_or(0).clamp(0, 100)
}

/// "+2" or "−2".
pub fn signed(points: Points) -> String {
    if points < Points::ZERO {
        format!("−{}", Points::ZERO - points)
    } else {
        format!("+{points}")
    }
}

pub fn student_by_id<'a>(class: &'a Class, id: &str) -> Option<&'a Student> {
    let position = class.students.binary_search_by(|student| student.person.id.as_str().cmp(id));
    class.students.get(position.ok()?)
}

/// The ids in a submission's name, which joins those of a group with `+`. An id may have one too.
pub fn owner_ids<'a>(class: &Class, submission: &'a str) -> Vec<&'a str> {
    match student_by_id(class, submission) {
        Some(_) => vec![submission],
        None => submission.split('+').collect(),
    }
}

/// Such as "ann (Ann Example) + bo (Bo Sample)".
pub fn owners(class: &Class, submission: &str) -> String {
    let named = |id| student_by_id(class, id).map_or(id.to_owned(), |one| one.person.to_string());
    owner_ids(class, submission).into_iter().map(named).collect::<Vec<_>>().join(" + ")
}

/// Enough of a digest to tell two apart by eye.
pub fn short(digest: &str) -> &str {
    digest.get(..12).unwrap_or(digest)
}

/// The id of a line of the student's code.
pub fn line_anchor(location: &Location) -> String {
    format!("line-{:.6}-{}", Digest::default().add(&location.file).hex(), location.line)
}

pub fn case_anchor(name: &str) -> String {
    format!("case-{:.8}", Digest::default().add(name).hex())
}

/// A name that is only a number would not read as one in a heading.
pub fn case_title(name: &str) -> String {
    if name.contains(char::is_alphabetic) { name.to_owned() } else { format!("case {name}") }
}
