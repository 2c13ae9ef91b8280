//! The exit codes and the flags that several commands share.

use std::path::PathBuf;

use crate::parallel;
use crate::runner::Options;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Success = 0,
    /// Also: `hunt` found a failure, or `verify` a problem.
    PointsLost = 1,
    Misuse = 2,
    Fault = 3,
}

/// The flags of every command that runs programs.
#[derive(clap::Args, Default)]
pub struct RunFlags {
    /// How many programs to run at once [default: the number of cores]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Run everything afresh, without stored results
    #[arg(long)]
    no_cache: bool,
}

impl RunFlags {
    pub fn jobs(&self) -> usize {
        self.jobs.map_or_else(parallel::cores, usize::from)
    }

    pub fn options(&self, secrets: Vec<PathBuf>) -> Options {
        Options { jobs: self.jobs(), use_cache: !self.no_cache, secrets }
    }
}
