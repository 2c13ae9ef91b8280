//! `whymark mark`: serve the marking page until the marker stops it.

use std::path::PathBuf;
use std::sync::{Arc, mpsc};

use parking_lot::Mutex;

use super::results::next_steps;
use super::{Exit, console};
use crate::marking::{Server, Session};
use crate::model::{Error, Fault};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  whymark mark results")]
pub struct Args {
    /// The folder that `grade` wrote
    results: PathBuf,
    /// The port to listen on, at 127.0.0.1 [default: any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the page's address, and open no browser
    #[arg(long)]
    no_open: bool,
}

pub fn run(args: Args) -> Result<Exit, Error> {
    let server = Server::bind(args.port.unwrap_or(0))?;
    let session = Session::open(&args.results)?;
    session.problems().iter().for_each(|problem| console::warn(problem));
    let session = Arc::new(Mutex::new(session));

    let (interrupted, stopped) = mpsc::channel();
    let failed = interrupted.clone();
    ctrlc::set_handler(move || drop(interrupted.send(Ok(()))))
        .map_err(|error| Fault::could_not("wait for Ctrl-C", error))?;
    let (url, served) = (server.url(), Arc::clone(&session));
    std::thread::spawn(move || failed.send(server.run(served).map(drop)));

    console::print(&format!("{url}\n"))?;
    console::say("Mark at this address. Every change is saved as you go. Press Ctrl-C to stop.");
    if !args.no_open && open::that_detached(&url).is_err() {
        console::warn("no browser could be started, so open the address yourself");
    }
    let outcome = stopped.recv().unwrap_or(Ok(()));

    // The lock is never released, so that no mark is saved after the files are brought up to date.
    let session = parking_lot::MutexGuard::leak(session.lock());
    let class = session.finish().map_err(|error| {
        Fault(format!(
            "your marks are saved, but the reports and tables do not show them yet: {error}"
        ))
    })?;
    outcome.map_err(|error| Fault::could_not("serve the page", error))?;
    console::print(&format!("\n{}", next_steps(&class, &session.reader)))?;
    Ok(Exit::Success)
}
