//! What goes back to the platform: the filled-in gradebook, and the feedback.

use super::feedback::{self, FeedbackComments};
use super::gradebook::Gradebook;
use crate::model::{AuthorError, Class, Fault, FeedbackSummary, Points, Question};
use crate::results::{ResultsReader, ResultsWriter};
use crate::submission::platform;

pub struct GradebookExport {
    pub gradebook: Option<Gradebook>,
    /// The maximum to scale scores to.
    pub out_of: Option<Points>,
    pub feedback: bool,
}

impl GradebookExport {
    /// That of the last run, from what the folder keeps.
    pub fn stored(reader: &ResultsReader, class: &Class) -> Result<GradebookExport, AuthorError> {
        let gradebook = class.gradebook.as_ref().and_then(|filled| {
            let (path, column) = (reader.gradebook_path(filled), Some(filled.column.as_str()));
            let bytes = reader.gradebook_export(filled)?;
            Some(Gradebook::parse(&path, bytes, column, &class.info.assignment))
        });
        Ok(GradebookExport {
            gradebook: gradebook.transpose()?,
            out_of: class.gradebook.as_ref().and_then(|filled| filled.out_of).or(class.out_of),
            feedback: class.feedback.is_some(),
        })
    }

    /// `comments` is a cache, which this completes.
    pub(super) fn write_gradebook(
        &self,
        class: &mut Class,
        writer: &ResultsWriter,
        comments: &mut FeedbackComments,
    ) -> Result<(), Fault> {
        let Some(gradebook) = &self.gradebook else { return Ok(()) };
        if self.feedback && gradebook.export.layout.comments.is_some() {
            feedback::add_comments(class, &writer.reader, comments);
        }
        let (contents, mut summary) = gradebook.fill(class, self.out_of, comments);
        summary.file =
            writer.write_gradebook(&gradebook.extension, &contents, &gradebook.original)?;
        class.gradebook = Some(summary);
        Ok(())
    }

    pub(super) fn write_feedback(
        &self,
        class: &mut Class,
        writer: &ResultsWriter,
    ) -> Result<(), Fault> {
        let packed = self.feedback.then(|| feedback::pack(class, self.gradebook.as_ref(), writer));
        class.feedback = packed.transpose()?;
        match &class.feedback {
            Some(FeedbackSummary { files: 1.., .. }) => Ok(()),
            _ => writer.remove_feedback(),
        }
    }

    /// What keeps scores or comments from reaching the platform as they are meant.
    pub(super) fn warnings(&self, class: &Class) -> Vec<Question> {
        let is_unscaled = class.gradebook.as_ref().is_some_and(|filled| filled.out_of.is_none());
        let unscaled = "the gradebook gives no maximum, so scores are not scaled; see --out-of";
        let has_comments = class.gradebook.as_ref().is_some_and(|filled| filled.comments.is_some());
        let help = platform::by_id(&class.info.platform).feedback.comment_column_help;
        let no_comments = help.filter(|_| self.feedback && !has_comments);
        let of_column = self.gradebook.as_ref().and_then(Gradebook::warning);
        let no_comments =
            no_comments.map(|help| format!("no comment column was filled in; {help}"));
        let maxima = self.out_of.zip(self.gradebook.as_ref().and_then(Gradebook::maximum));
        let other_maximum = maxima.filter(|(given, own)| given != own).map(|(given, own)| {
            format!("scores are out of {given}, but the gradebook's column is out of {own}; change the column, or regrade with --forget out-of")
        });
        let warnings = [
            other_maximum.map(|text| Question::warning("gradebook-maximum", "", text)),
            is_unscaled.then(|| Question::warning("gradebook-unscaled", "", unscaled)),
            of_column.map(|text| Question::warning("gradebook-display", "", text)),
            no_comments.map(|text| Question::warning("no-comment-column", "", text)),
        ];
        let of_table = self.gradebook.iter().flat_map(|book| book.export.table.warnings.clone());
        warnings.into_iter().flatten().chain(of_table).collect()
    }
}
