//! The standard input of a program that gets it piece by piece.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::OwnedFd;
use std::process::Command;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::ioctl_fionbio;

use super::terminal::{END_OF_FILE, Terminal, keystrokes};
use crate::sandbox::Console;

pub struct LiveInput {
    /// The program's end. The helper never reads it, but asks whether it is empty.
    pub reader: File,
    writer: Option<File>,
    pub is_terminal: bool,
    unsent: VecDeque<u8>,
    has_ended: bool,
}

impl LiveInput {
    /// Makes it the command's standard input. `owner` is the user that the program will run as.
    pub fn attach(
        command: &mut Command,
        console: Console,
        terminal: Option<&Terminal>,
        owner: Option<u32>,
    ) -> io::Result<LiveInput> {
        let (reader, writer): (OwnedFd, OwnedFd) = match (console, terminal) {
            (Console::Pipes, _) => io::pipe().map(|(out, into)| (out.into(), into.into()))?,
            (Console::Terminal, Some(terminal)) => {
                terminal.reset()?;
                (terminal.slave.try_clone()?, terminal.master.try_clone()?)
            }
            (Console::Terminal, None) => {
                return Err(io::Error::other("no pseudo-terminal could be opened in /dev/pts"));
            }
        };
        ioctl_fionbio(&writer, true)?;
        // Only its owner can open it again as /dev/stdin. Older gVisor refuses the change.
        let _ = std::os::unix::fs::fchown(&reader, owner, None);
        command.stdin(reader.try_clone()?);
        Ok(LiveInput {
            reader: reader.into(),
            writer: Some(writer.into()),
            is_terminal: console == Console::Terminal,
            unsent: VecDeque::new(),
            has_ended: false,
        })
    }

    /// For a terminal, the helper's and the program's ends of standard output.
    pub fn output_ends(&self) -> io::Result<Option<(OwnedFd, OwnedFd)>> {
        let Some(master) = self.writer.as_ref().filter(|_| self.is_terminal) else {
            return Ok(None);
        };
        Ok(Some((master.try_clone()?.into(), self.reader.try_clone()?.into())))
    }

    pub fn give(&mut self, input: &[u8], is_last: bool) {
        self.unsent.extend(if self.is_terminal { keystrokes(input) } else { input.to_vec() });
        self.has_ended = is_last;
    }

    /// Writes as much as there is room for, and says whether that was anything.
    pub fn send(&mut self) -> bool {
        // A terminal's end of file lasts for one read, so it is typed again and again.
        if self.has_ended && self.is_terminal && self.is_all_read() {
            self.unsent.extend([END_OF_FILE; 256]);
        }
        let written = match (&mut self.writer, self.unsent.as_slices().0) {
            (Some(writer), next @ [_, ..]) => writer.write(next).unwrap_or(0),
            _ => 0,
        };
        self.unsent.drain(..written);
        if self.has_ended && !self.is_terminal && self.unsent.is_empty() {
            self.writer = None;
        }
        written > 0
    }

    /// Polling a terminal first delivers what is still on its way.
    pub fn is_all_read(&self) -> bool {
        let mut watched = [PollFd::new(&self.reader, PollFlags::IN)];
        self.unsent.is_empty()
            && poll(&mut watched, Some(&Timespec::default())).is_ok()
            && !watched[0].revents().contains(PollFlags::IN)
    }
}
