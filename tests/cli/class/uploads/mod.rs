//! What whymark gives to upload, read by stand-ins that follow the platforms' own importers.

mod canvas;
mod moodle;

use super::feedback::unzip;
use super::{Course, SPEC};

/// Out of 100, and 10 more for the case `large`.
fn spec_with_extra_credit() -> String {
    let case = r#"{ name = "large", input = "-1000 1", output = "-999" }"#;
    format!(
        "{SPEC}[[criteria]]\nname = \"Large\"\npoints = 10\nextra_credit = true\ncases = [{case}]\n"
    )
}

/// The files of `feedback.zip`, each with its text.
fn feedback(course: &Course) -> Vec<(String, String)> {
    let files = unzip(&std::fs::read(course.path("results/feedback.zip")).unwrap());
    files.into_iter().map(|(name, bytes)| (name, String::from_utf8(bytes).unwrap())).collect()
}

/// `None` unless every row has as many cells as the first.
fn rows(table: &str, separator: u8) -> Option<Vec<Vec<String>>> {
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.has_headers(false).delimiter(separator).from_reader(table.as_bytes());
    reader.into_deserialize().collect::<Result<_, _>>().ok()
}
