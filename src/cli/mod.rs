//! The command line, one file for each command.

mod check;
mod common;
mod console;
mod doctor;
mod grade;
mod hunt;
mod limit_submissions;
mod list;
mod manual;
mod mark;
mod merge;
mod new;
mod publish;
mod regrade;
mod results;
mod settings;
mod setup;
mod show;
mod solve;
mod status_line;
mod verify;
mod watch;
mod work;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::model::Error;
use crate::sandbox;
use common::{Exit, RunFlags};

/// An autograder that says why
#[derive(Parser)]
#[command(name = "whymark", version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  whymark show cave                                  read an assignment
  whymark check cave .                               check your own work
  whymark grade cave submissions.zip --out results   grade a class
  whymark mark results                               mark it by hand
  whymark new my-assignment                          write an assignment

Exit codes:
  0  all is well
  1  points were lost, or a failure or a problem was found
  2  the command line, the spec or a fixture is wrong
  3  whymark could not do its job; the work is ungraded, not zero";

#[derive(Subcommand)]
enum Command {
    /// Grade one submission
    Check(check::Args),
    /// Print the reference's answer for one input
    Solve(solve::Args),
    /// Search generated inputs for a failure, and make it small
    Hunt(hunt::Args),
    /// Grade a class
    Grade(Box<grade::Args>),
    /// Mark a graded class by hand, in your browser
    Mark(mark::Args),
    /// Grade a class again, as its results folder remembers
    Regrade(Box<regrade::Args>),
    /// Join the results of `grade --shard` runs, or markers' copies
    Merge(merge::Args),
    /// Write a student kit, or a bundle for a course platform
    Publish(publish::Args),
    /// Apply --submission-limit to a result; a Gradescope bundle runs this
    #[command(hide = true)]
    LimitSubmissions(limit_submissions::Args),
    /// Start an assignment of your own
    New(new::Args),
    /// Check that an assignment is sound, fair and strong
    Verify(verify::Args),
    /// Install the packages that an assignment depends on
    Setup(setup::Args),
    /// List the bundled assignments
    List,
    /// Print an assignment's handout, or the input of one of its cases
    Show(show::Args),
    /// Show the toolchains and the confinement found on this machine
    Doctor,
    /// Print a completion script for your shell
    #[command(
        after_help = "Example:\n  whymark completions bash > ~/.local/share/bash-completion/completions/whymark"
    )]
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
    /// Print the man page
    #[command(after_help = "Example:\n  whymark man > ~/.local/share/man/man1/whymark.1")]
    Man,
}

#[cfg(test)]
pub fn definition() -> clap::Command {
    Cli::command()
}

/// Runs the `whymark` command with this process's arguments.
pub fn run() -> ExitCode {
    if let Some(code) = sandbox::run_helper_if_asked() {
        return code;
    }
    let command = Cli::parse().command;
    // A bug of ours must read as a grader's fault to the scripts that call us.
    let exit = match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| dispatch(command))) {
        Ok(Ok(exit)) => exit,
        Ok(Err(error)) => {
            console::error(&error);
            if matches!(error, Error::Author(_)) { Exit::Misuse } else { Exit::Fault }
        }
        Err(_) => Exit::Fault,
    };
    ExitCode::from(exit as u8)
}

fn dispatch(command: Command) -> Result<Exit, Error> {
    match command {
        Command::Check(args) => check::run(args),
        Command::Solve(args) => solve::run(args),
        Command::Hunt(args) => hunt::run(args),
        Command::Grade(args) => grade::run(*args),
        Command::Mark(args) => mark::run(args),
        Command::Regrade(args) => regrade::run(*args),
        Command::Merge(args) => merge::run(args),
        Command::Publish(args) => publish::run(args),
        Command::LimitSubmissions(args) => limit_submissions::run(args),
        Command::New(args) => new::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Setup(args) => setup::run(args),
        Command::List => list::run(),
        Command::Show(args) => show::run(args),
        Command::Doctor => doctor::run(),
        Command::Completions { shell } => manual::completions(shell, Cli::command()),
        Command::Man => manual::man_page(Cli::command()),
    }
}
