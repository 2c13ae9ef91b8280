//! The match-3 assignment.

mod options;

pub use options::Options;

use super::Rules;
use crate::model::AuthorError;

pub fn rules(options: Options) -> Result<Box<dyn Rules>, AuthorError> {
    options.validate()?;
    Err(AuthorError::new("the match-3 rules are not built yet"))
}
