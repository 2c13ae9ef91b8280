//! Escaping and formatting that all pages share.

use std::fmt::{self, Write};

use askama::Template;

use crate::model::Points;
use crate::text;

pub const STYLE: &str = include_str!("templates/page.css");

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

/// Enough of a digest to tell two apart by eye.
pub fn short(digest: &str) -> &str {
    digest.get(..12).unwrap_or(digest)
}
