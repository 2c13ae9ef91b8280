//! Feedback in the forms that platforms take in bulk. It is made from students' reports alone.

mod archive;
mod comment;

pub use archive::pack;
pub use comment::{FeedbackComments, add_comments, with_comment};
