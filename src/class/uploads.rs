//! Telling the instructor what to upload, and where.

use std::path::PathBuf;

use crate::model::{Class, GradebookSummary};
use crate::results::ResultsReader;
use crate::submission::platform;
use crate::text::count;

pub struct Upload {
    /// `None` when there is nothing to upload, and `advice` says why.
    pub file: Option<PathBuf>,
    /// What the file holds, and what to mind.
    pub advice: String,
}

/// In the order in which to upload them.
pub fn uploads(class: &Class, results: &ResultsReader) -> Vec<Upload> {
    let gradebook =
        class.gradebook.as_ref().map(|gradebook| gradebook_upload(class, gradebook, results));
    let upload = &platform::by_id(&class.info.platform).feedback;
    let feedback = class.feedback.as_ref().map(|feedback| match feedback.files {
        _ if upload.file.is_none() => Upload { file: None, advice: upload.advice.to_owned() },
        0 => Upload { file: None, advice: "No report could be packed as feedback.".to_owned() },
        files => Upload {
            file: Some(results.feedback_path()),
            advice: format!("it has {}. {}", count(files, "report"), upload.advice),
        },
    });
    gradebook.into_iter().chain(feedback).collect()
}

fn gradebook_upload(
    class: &Class,
    gradebook: &GradebookSummary,
    results: &ResultsReader,
) -> Upload {
    let place = gradebook.advice.as_ref().map(|advice| format!(" {advice}")).unwrap_or_default();
    if gradebook.filled == 0 && class.unassessed() > 0 {
        let file = &gradebook.file;
        let advice = format!("{file} gets each score once it is marked; upload it then.{place}");
        return Upload { file: None, advice };
    }
    if gradebook.filled == 0 {
        let advice = match class.feedback {
            Some(_) => "The gradebook has no score to upload yet.",
            None => "No score could be entered in the gradebook, so there is nothing to upload.",
        };
        return Upload { file: None, advice: advice.to_owned() };
    }
    let scale =
        gradebook.out_of.map_or("not scaled".to_owned(), |maximum| format!("out of {maximum}"));
    let (scores, column) = (count(gradebook.filled, "score"), &gradebook.column);
    let comments =
        gradebook.comments.map(|comments| format!(", and {}", count(comments, "comment")));
    let comments = comments.unwrap_or_default();
    Upload {
        file: Some(results.gradebook_path(gradebook)),
        advice: format!("it has {scores} under \"{column}\", {scale}{comments}.{place}"),
    }
}
