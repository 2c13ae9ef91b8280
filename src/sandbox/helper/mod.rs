//! The helper process: it enters the sandbox, then carries out the grader's requests.

mod capture;
mod conversation;
mod folders;
mod machine;
mod monitor;
mod running;

use std::io::{self, BufWriter, Read, Write};
use std::process::ExitCode;

use super::protocol::{
    self, Config, End, Event, HELPER_ARGUMENT, HelperRequest, INPUT_FILE, Place, Response,
};
use super::system::{self, Isolation, context};
use crate::model::Files;
use folders::Folders;
use running::RunningProgram;

/// Does the helper's work if this process was started as one. `main` calls this first.
pub fn run_helper_if_asked() -> Option<ExitCode> {
    if system::is_confined() {
        eprintln!("whymark does not run inside a program that it is grading.");
        return Some(ExitCode::from(3));
    }
    #[cfg(unix)]
    system::restore_sigchld();
    (std::env::args_os().nth(1)? == HELPER_ARGUMENT).then(serve)
}

fn serve() -> ExitCode {
    let mut responses = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let Err(error) = handle_requests(&mut io::stdin().lock(), &mut responses);
    if error.kind() == io::ErrorKind::UnexpectedEof {
        return ExitCode::SUCCESS;
    }
    let advice = match error.kind() {
        io::ErrorKind::Interrupted => "grade again",
        _ => "`whymark doctor` shows what works on this machine",
    };
    let reason = Response::Err(format!("{error}; {advice}"));
    let _ = protocol::send(&mut responses, &reason).and_then(|()| responses.flush());
    ExitCode::FAILURE
}

fn handle_requests(
    requests: &mut impl Read,
    responses: &mut impl Write,
) -> io::Result<std::convert::Infallible> {
    let config: Config = protocol::receive(requests)?;
    #[cfg(unix)]
    system::reset_inherited_state()?;
    let isolation = Isolation::enter(&config)?;
    let folders = Folders::new(&config.base);
    let put = |place, files: &Files| {
        if !folders::fit_in_slack(files) {
            isolation.lift_disk_limit()?;
        }
        folders.put(place, files).map_err(context("fill the scratch folder"))
    };
    let mut running: Option<RunningProgram> = None;
    loop {
        match protocol::receive(requests)? {
            HelperRequest::Stage(stage) => {
                let cleared = folders.reset(&stage.folders).or_else(|_| {
                    // Windows cannot delete a file that the last resident still has open.
                    running = None;
                    folders.reset(&stage.folders)
                });
                cleared.map_err(context("clear the scratch folder"))?;
                put(Place::Work, &stage.files)?;
                put(Place::Input, &Files::from([(INPUT_FILE.to_owned(), stage.input)]))?;
            }
            HelperRequest::Put(place, files) => put(place, &files)?,
            HelperRequest::Start(launch, budget) => {
                let last = running.take().filter(|_| launch.takes_over);
                let start = || RunningProgram::start(&isolation, &folders, &launch, &budget);
                running = Some(last.and_then(RunningProgram::into_standby).map_or_else(start, Ok)?);
            }
            HelperRequest::Watch(budget, collect) => {
                let mut program = running.take().ok_or(io::Error::other("nothing is running"))?;
                let outcome = program.watch(&budget, &collect, (requests, responses))?;
                let is_alive = outcome.end == End::Answered { alive: true };
                running = (is_alive || budget.standby.is_some()).then_some(program);
                protocol::send(responses, &Response::Ok(Event::Ended(outcome)))?;
                responses.flush()?;
            }
        }
    }
}
