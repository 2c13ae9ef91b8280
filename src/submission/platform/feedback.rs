//! How a platform takes feedback in bulk.

use crate::submission::names;

/// The file for one student, or why the platform could not deliver it.
pub type FileChoice = Result<FeedbackFile, LeftOut>;
/// A stable code, and the reason in words.
pub type LeftOut = (&'static str, &'static str);

pub struct FeedbackUpload {
    /// `None` when the platform takes no files in bulk.
    pub file: Option<fn(&Recipient) -> FileChoice>,
    /// Where to upload the archive of those files.
    pub advice: &'static str,
    /// If the platform's gradebook takes comments: how to get an export that has their column.
    pub comment_column_help: Option<&'static str>,
}

pub struct Recipient<'a> {
    /// The id that the platform's downloads use for the student alone, if it is known.
    pub id: Option<&'a str>,
    pub name: Option<&'a str>,
    /// The group that shares their submission.
    pub group: Option<&'a str>,
    /// See [`SubmissionRef::download_entry`](crate::submission::SubmissionRef).
    pub download_entry: Option<&'a str>,
    /// The student's folder in the results.
    pub folder: &'a str,
}

pub struct FeedbackFile {
    /// Its name in the archive.
    pub path: String,
    pub form: FileForm,
}

/// The variants are in the order of how much of a report they can show.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileForm {
    Notebook,
    Text,
    /// An archive that holds the page.
    Zip,
    Html,
}

impl FileForm {
    /// The form that still opens when it is saved under this name.
    pub(super) fn for_name(name: &str) -> FileForm {
        match (names::archive_stem(name), crate::syntax::notebook::stem(name)) {
            (Some(_), _) => FileForm::Zip,
            (_, Some(_)) => FileForm::Notebook,
            _ => FileForm::Text,
        }
    }
}

/// A gradebook's columns for comments, which are HTML.
#[derive(Clone, Copy)]
pub struct CommentColumns {
    pub text: usize,
    /// A column that must name the format, and its value.
    pub format: Option<(usize, &'static str)>,
}

pub(super) const NOT_IN_DOWNLOAD: LeftOut =
    ("no-file", "the download has no file of theirs to attach it to");

/// For a platform that takes no feedback in bulk.
pub(super) const BY_FOLDER: FeedbackUpload = FeedbackUpload {
    file: Some(|to| Ok(page_in(to.folder))),
    advice: "It has a folder for each student, for any place from which you hand files out.",
    comment_column_help: None,
};

pub(super) fn page_in(folder: &str) -> FeedbackFile {
    let folder = folder.replace(['/', '\\'], " ");
    FeedbackFile { path: format!("{folder}/report.html"), form: FileForm::Html }
}
