//! Making a call through a harness that is a script, with a process for each call.
//!
//! The harness takes the setup and the expression as arguments, and writes [`RESULT_FILE`]. Its first
//! line is `returned`, `raised`, `unfit` or `unsupported`. The rest is the text of that [`Reply`].

use std::borrow::Cow;

use crate::model::{CallStep, Reply, Run, Task};
use crate::text;

const RESULT_FILE: &str = "whymark-result";

/// The task that runs the harness. Any other than a call of an expression stays as it is.
pub fn as_program(task: &Task) -> Cow<'_, Task> {
    match task {
        Task::Calls { calls, stdin, files, collect }
            if let [CallStep::Evaluate { setup, expression }] = &calls[..] =>
        {
            Cow::Owned(Task::Program {
                args: vec![setup.clone(), expression.clone()],
                stdin: stdin.clone().into(),
                files: files.clone(),
                collect: collect.iter().cloned().chain([RESULT_FILE.into()]).collect(),
            })
        }
        other => Cow::Borrowed(other),
    }
}

/// With the harness's file, if the run has it, as a reply.
pub fn with_reply(mut run: Run) -> Run {
    let written = run.files.remove(RESULT_FILE).map(|bytes| text::output(&bytes));
    run.replies.extend(written.as_deref().and_then(|written| {
        let (kind, rest) = written.split_once('\n')?;
        reply(kind, rest)
    }));
    run
}

/// The same kinds come from Java's driver.
pub fn reply(kind: &str, text: &str) -> Option<Reply> {
    Some(match kind {
        "returned" => Reply::Literal(text.to_owned()),
        "raised" => Reply::Raised(text.split_whitespace().map(String::from).collect()),
        "unfit" => Reply::Missing(text::excerpt(text, 200)),
        "unsupported" => Reply::Unsupported(text::excerpt(text, 80)),
        _ => return None,
    })
}
