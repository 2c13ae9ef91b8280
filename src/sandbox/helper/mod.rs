//! The helper process: it enters the sandbox, then carries out the grader's requests.

mod capture;
mod folders;
mod monitor;
mod running;

use std::io::{self, BufWriter, Read, Write};
use std::process::ExitCode;

use super::protocol::{self, Config, End, HELPER_ARGUMENT, Request};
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
    (std::env::args_os().nth(1)? == HELPER_ARGUMENT).then(serve)
}

fn serve() -> ExitCode {
    let mut responses = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let Err(error) = handle_requests(&mut io::stdin().lock(), &mut responses);
    if error.kind() == io::ErrorKind::UnexpectedEof {
        return ExitCode::SUCCESS;
    }
    let reason = Err::<(), _>(error.to_string());
    let _ = protocol::send(&mut responses, &reason, &Files::new()).and_then(|()| responses.flush());
    ExitCode::FAILURE
}

fn handle_requests(
    requests: &mut impl Read,
    responses: &mut impl Write,
) -> io::Result<std::convert::Infallible> {
    let (config, _): (Config, _) = protocol::receive(requests)?;
    let isolation = Isolation::enter(&config)?;
    let folders = Folders::new(&config.base);
    let mut running: Option<RunningProgram> = None;
    loop {
        match protocol::receive(requests)? {
            (Request::Reset { copy_program, folders: empty }, _) => {
                if copy_program {
                    isolation.lift_disk_limit()?;
                }
                folders.reset(copy_program, &empty).map_err(context("clear the scratch folder"))?;
            }
            (Request::Put(place), files) => {
                if !folders::fit_in_slack(&files) {
                    isolation.lift_disk_limit()?;
                }
                folders.put(place, &files).map_err(context("fill the scratch folder"))?;
            }
            (Request::Start(launch, budget), _) => {
                drop(running.take());
                running = Some(RunningProgram::start(&isolation, &folders, &launch, &budget)?);
            }
            (Request::Watch(budget, collect), _) => {
                let mut program = running.take().ok_or(io::Error::other("nothing is running"))?;
                let outcome = program.watch(&budget, &collect)?;
                running = (outcome.end == End::Answered { alive: true }).then_some(program);
                outcome.send(responses)?;
                responses.flush()?;
            }
        }
    }
}
