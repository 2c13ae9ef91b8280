//! Telling somebody who waits how far a check has come, and the first case that fails.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use super::grader::Grader;
use super::judgement::Context;
use crate::model::{Case, Run, Task, Verdict};

/// Runs that are all over by then are judged only once.
const QUIET_TIME: Duration = Duration::from_millis(300);

#[derive(Debug, PartialEq, Eq)]
pub enum Progress {
    /// One more case has been run.
    Ran,
    /// By the name of a visible case. Another choice of the work's files may still pass it.
    Failed(String, Verdict),
    Explaining,
}

pub type OnProgress = Arc<dyn Fn(Progress) + Send + Sync>;

/// Calls `run`, which sends each run as it ends. `tasks` are those of `cases`.
pub fn watch_runs<T>(
    on_progress: &OnProgress,
    (context, grader): (Context<'_>, &Grader),
    (cases, tasks): (&[&Case], &[Task]),
    run: impl FnOnce(Sender<(Task, Run)>) -> T,
) -> T {
    let failure = |task: &Task, run: Run| {
        let case = *cases.get(tasks.iter().position(|own| own == task)?)?;
        // Prompts are told from answers only once all cases have been run.
        if case.hidden || run.dialogue.is_some() && run.failure.is_none() {
            return None;
        }
        let outcome = grader.judge(context, &[case], vec![run]).ok()?.0.pop()?;
        let verdict = outcome.verdict(&grader.checks);
        verdict.is_failure().then(|| Progress::Failed(case.name.clone(), verdict))
    };
    let follow = |runs: Receiver<(Task, Run)>| {
        let (started, mut unjudged) = (Instant::now(), Vec::new());
        loop {
            match runs.recv_timeout(QUIET_TIME) {
                Err(mpsc::RecvTimeoutError::Disconnected) => return,
                run => unjudged.extend(run.inspect(|_| on_progress(Progress::Ran))),
            }
            if started.elapsed() >= QUIET_TIME
                && let Some(failed) = unjudged.drain(..).find_map(|(task, run)| failure(&task, run))
            {
                on_progress(failed);
                return runs.iter().for_each(|_| on_progress(Progress::Ran));
            }
        }
    };
    std::thread::scope(|scope| {
        let (sender, runs) = mpsc::channel();
        scope.spawn(move || follow(runs));
        run(sender)
    })
}
