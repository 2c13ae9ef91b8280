//! The pseudo-terminal of a sandbox. It passes every byte unchanged, and echoes nothing.

use std::io;
use std::os::fd::OwnedFd;

use rustix::fs::{Mode, OFlags, fcntl_setfl, open};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{
    Action, LocalModes, OptionalActions, QueueSelector, SpecialCodeIndex, Termios, tcflow, tcflush,
    tcgetattr, tcsetattr,
};

/// Ctrl-D. It hands over the line so far, which is the end of the input if that is empty.
pub const END_OF_FILE: u8 = 0x04;
/// Ctrl-V. The next byte is taken as it is.
const QUOTE: u8 = 0x16;
/// Some systems' terminals hold no more than 1,024 bytes of a line.
const MAX_PIECE_BYTES: usize = 1000;

pub struct Terminal {
    /// The helper's side.
    pub master: OwnedFd,
    /// The program's side.
    pub slave: OwnedFd,
    settings: Termios,
}

impl Terminal {
    /// It must be opened before the helper leaves the machine's file system.
    pub fn open() -> io::Result<Terminal> {
        let master = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
        fcntl_setfd(&master, FdFlags::CLOEXEC)?;
        fcntl_setfl(&master, OFlags::NONBLOCK)?;
        grantpt(&master)?;
        unlockpt(&master)?;
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let slave = open(ptsname(&master, Vec::new())?, flags, Mode::empty())?;
        let mut settings = tcgetattr(&slave)?;
        settings.make_raw();
        // Only a terminal that reads by lines can give an end of file.
        settings.local_modes = LocalModes::ICANON | LocalModes::IEXTEN;
        for key in [
            SpecialCodeIndex::VERASE,
            SpecialCodeIndex::VWERASE,
            SpecialCodeIndex::VKILL,
            SpecialCodeIndex::VREPRINT,
            SpecialCodeIndex::VDISCARD,
        ] {
            settings.special_codes[key] = libc::_POSIX_VDISABLE;
        }
        settings.special_codes[SpecialCodeIndex::VEOF] = END_OF_FILE;
        settings.special_codes[SpecialCodeIndex::VLNEXT] = QUOTE;
        Ok(Terminal { master, slave, settings })
    }

    /// Undoes what the last program did to it.
    pub fn reset(&self) -> io::Result<()> {
        fcntl_setfl(&self.slave, OFlags::empty())?;
        tcflush(&self.slave, QueueSelector::IOFlush)?;
        tcflush(&self.master, QueueSelector::IFlush)?;
        tcflow(&self.slave, Action::OOn)?;
        Ok(tcsetattr(&self.slave, OptionalActions::Now, &self.settings)?)
    }
}

/// The keys that make a program read exactly these bytes.
pub fn keystrokes(input: &[u8]) -> Vec<u8> {
    let mut keys = Vec::with_capacity(input.len() + 1);
    let lines = input.split_inclusive(|&byte| byte == b'\n');
    for piece in lines.flat_map(|line| line.chunks(MAX_PIECE_BYTES)) {
        for &byte in piece {
            keys.extend([END_OF_FILE, QUOTE].contains(&byte).then_some(QUOTE));
            keys.push(byte);
        }
        keys.extend((!piece.ends_with(b"\n")).then_some(END_OF_FILE));
    }
    keys
}
