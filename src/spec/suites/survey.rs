//! Listing embedded tests on empty work, which needs none of the course's packages.

use std::sync::Arc;

use crate::languages::{self, BuildOptions, Built, Subject, Suite};
use crate::model::{AuthorError, Error, Files, Limits, Task, Test, TestStatus};
use crate::runner::{Options, Runner};
use crate::{project, syntax};

const EMPTY_WORK: &str = "empty.py";

/// The tests of staff's file at `path`. `None` if they cannot be listed so.
pub fn survey(framework: &str, path: &str, saved: &[u8]) -> Result<Option<Vec<Test>>, Error> {
    let framework = languages::framework_named(framework);
    let extracted = framework.embedded.as_ref().map(|embedded| (embedded.extract)(path, saved));
    let refuse = |why: String| AuthorError::about_file(path, &why);
    let Some(files) = extracted.transpose().map_err(refuse)?.flatten() else {
        return Ok(Some(Vec::new()));
    };
    let suite = Suite {
        framework: framework.name,
        test_files: files.keys().filter(|path| syntax::is_source(path)).cloned().collect(),
        files,
        subjects: vec![Subject { path: EMPTY_WORK.to_owned(), ..Subject::default() }],
        ..Suite::default()
    };
    let options = BuildOptions { suite: Some(Arc::new(suite)), ..BuildOptions::default() };
    let work = Files::from([(EMPTY_WORK.to_owned(), "pass\n".into())]);
    let Ok(project) = project::inspect(&work, &options) else { return Ok(None) };
    let runner = Runner::new(Options { jobs: 1, ..Options::default() });
    let Built::Ready(program) = runner.pool()?.build(&project)? else { return Ok(None) };
    let results = program.run(&[Task::AllTests], &Limits::default()).remove(0)?.tests;
    // A result without a test is a file that could not be read.
    let is_whole = results.iter().all(|result| !result.test.id.is_empty());
    let kept = results.into_iter().filter(|result| result.status != TestStatus::Skipped);
    Ok(is_whole.then(|| kept.map(|result| result.test).collect()))
}
