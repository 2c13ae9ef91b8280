//! A system that has limits and none of the layers: macOS and Windows.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::Process;
use super::environment::create_shared_folders;
#[cfg(unix)]
use super::unix::{Setup, Terminal};
use crate::sandbox::protocol::Config;
use crate::sandbox::{Budget, Launch, Layer};

pub fn readable() -> &'static [PathBuf] {
    &[]
}

pub fn own_binary() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn why_unavailable(_: Layer) -> Option<&'static str> {
    Some("only on Linux")
}

pub fn is_open_to_all(_: &Path, _with_ancestors: bool) -> bool {
    true
}

pub struct Isolation {
    #[cfg(unix)]
    terminal: Option<Terminal>,
    #[cfg(windows)]
    base: PathBuf,
}

impl Isolation {
    pub fn enter(config: &Config) -> io::Result<Isolation> {
        create_shared_folders(config)?;
        #[cfg(unix)]
        super::unix::install_sigchld_handler()?;
        Ok(Isolation {
            #[cfg(unix)]
            terminal: config.access.terminal.then(Terminal::open).and_then(Result::ok),
            #[cfg(windows)]
            base: config.base.clone(),
        })
    }

    pub fn spawn(&self, command: Command, launch: &Launch, budget: &Budget) -> io::Result<Process> {
        #[cfg(unix)]
        {
            let (console, terminal) = (launch.console, self.terminal.as_ref());
            let setup = Setup { budget, owner: None, console, terminal };
            Process::spawn(command, setup, || Ok(()))
        }
        #[cfg(windows)]
        {
            let program = Path::new(command.get_program());
            if program.starts_with(&self.base) {
                super::stack_size::set_stack_size(program, budget.stack)?;
            }
            Process::spawn(command, launch.console.is_some())
        }
    }

    pub fn has_own_disk(&self) -> bool {
        false
    }

    pub fn disk_used(&self) -> Option<u64> {
        None
    }

    pub fn limit_disk(&self, _: u64) -> io::Result<()> {
        Ok(())
    }

    pub fn lift_disk_limit(&self) -> io::Result<()> {
        Ok(())
    }
}
