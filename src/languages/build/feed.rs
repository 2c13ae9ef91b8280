//! Giving a running program its input: as a file, as typed lines, or from another program.

use super::recipe::Flushing;
use crate::model::{Bytes, Fault, Stdin};
use crate::sandbox::{Budget, Collect, Console, Launch, Outcome, Pause, Peer, Resume, Sandbox};

/// A program that has printed nothing before so many lines in a row is reading data. It gets the
/// rest at once, but for as many lines at the end, where it may ask something again.
const SILENT_LINES: usize = 100;

pub enum Feed<'a> {
    /// The stage's input.
    File,
    Typed(&'a [u8]),
    /// An interactor's output, which the program must flush its own to get.
    Interactor(Peer<'a>),
    /// A student's output, for an interactor. If that forgets to flush, the student is not blamed.
    Student(Peer<'a>),
}

impl<'a> Feed<'a> {
    /// `peer` is the other side of an interaction, if the task is part of one.
    pub fn new(stdin: &'a Stdin, peer: Option<Peer<'a>>) -> Result<Feed<'a>, Fault> {
        Ok(match (stdin, peer) {
            (Stdin::Interactor(_), Some(peer)) => Feed::Interactor(peer),
            (Stdin::Interactor(_), None) => {
                return Err(Fault("a case lacks its interactor; this is a bug in whymark".into()));
            }
            (_, Some(peer)) => Feed::Student(peer),
            (Stdin::Typed(input), None) => Feed::Typed(input),
            (Stdin::File(_), None) => Feed::File,
        })
    }

    /// An interaction can take place only once.
    pub fn is_repeatable(&self) -> bool {
        matches!(self, Feed::File | Feed::Typed(_))
    }

    pub fn run(
        &mut self,
        sandbox: &mut Sandbox,
        mut launch: Launch,
        flushing: Flushing,
        budget: &Budget,
        collect: Collect,
    ) -> Result<Outcome, Fault> {
        launch.console = match (&self, flushing) {
            (Feed::File, _) => None,
            (Feed::Interactor(_), _) => Some(Console::Pipes),
            (_, Flushing::AtTerminal) => Some(Console::Terminal),
            (_, Flushing::With(variables)) => {
                let variables = variables.iter().map(|&(name, value)| (name.into(), value.into()));
                launch.environment.extend(variables);
                Some(Console::Pipes)
            }
        };
        match self {
            Feed::File => sandbox.run(launch, budget, collect),
            Feed::Typed(input) => sandbox.converse(launch, budget, collect, &mut typist(input)),
            Feed::Interactor(peer) | Feed::Student(peer) => {
                sandbox.converse(launch, budget, collect, peer)
            }
        }
    }
}

/// Answers each wait with the next line, and then with the end of the input.
fn typist(input: &[u8]) -> impl FnMut(&Pause) -> Resume {
    let lines: Vec<&[u8]> = input.split_inclusive(|&byte| byte == b'\n').collect();
    let (mut next, mut silent) = (0, 0);
    move |pause| {
        if next == lines.len() {
            return Resume::LastInput(Bytes::default());
        }
        silent = if pause.printed.is_empty() { silent + 1 } else { 0 };
        let data_end = if silent > SILENT_LINES { lines.len() - SILENT_LINES } else { 0 };
        let typed = &lines[next..data_end.max(next + 1)];
        next += typed.len();
        Resume::Input(typed.concat().into())
    }
}
