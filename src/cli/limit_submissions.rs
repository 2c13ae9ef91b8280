//! `whymark limit-submissions`: the last step of a Gradescope bundle that has a limit.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::{Exit, console};
use crate::disk;
use crate::model::{AuthorError, Error};
use crate::publish::SubmissionLimit;
use crate::report::json;

#[derive(clap::Args)]
pub struct Args {
    /// Such as 4/24h
    limit: SubmissionLimit,
    /// Gradescope's submission_metadata.json
    metadata: PathBuf,
    /// The results.json to rewrite
    results: PathBuf,
}

pub fn run(args: Args) -> Result<Exit, Error> {
    match read(&args.metadata) {
        Ok(metadata) => {
            let results = args.limit.apply(&metadata, read(&args.results)?);
            disk::replace(&args.results, json::render(&results).as_bytes())?;
        }
        // Gradescope may change that file, which must not cost a student their grade.
        Err(error) => console::warn(&format!("submissions are not limited: {error}")),
    }
    Ok(Exit::Success)
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<T, AuthorError> {
    serde_json::from_slice(&disk::read(path)?)
        .map_err(|error| AuthorError::new(error.to_string()).in_file(path.display()))
}
