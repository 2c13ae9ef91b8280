//! Running the binary as an ordinary user, whoever runs the tests.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::program;
use crate::support::{read, run, write};

pub fn is_root() -> bool {
    fs::metadata("/proc/self").unwrap().uid() == 0
}

/// A copy of the binary, in a home folder of its own.
pub struct OrdinaryUser(pub TempDir);

impl OrdinaryUser {
    pub const NOBODY: u32 = 65534;

    pub fn new() -> OrdinaryUser {
        let home = TempDir::new().unwrap();
        // A child does the copying: a file that this process had open for writing could be
        // inherited by another test's child for a moment, and would then refuse to run.
        let binary = env!("CARGO_BIN_EXE_whymark");
        run(Command::new("install").arg(binary).arg(home.path())).exits(0);
        // A fresh copy is cached in huge pages, which would make the helper larger than the tests'
        // memory limit. A peak below the helper's own size is seen only by sampling.
        let evict = "sync whymark && dd if=whymark iflag=nocache count=0";
        run(Command::new("sh").args(["-c", evict]).current_dir(home.path())).exits(0);
        OrdinaryUser::give(home.path());
        OrdinaryUser(home)
    }

    /// Makes a tree the user's own.
    pub fn give(top: &Path) {
        if is_root() {
            run(Command::new("chown").args(["-R", "65534:65534"]).arg(top)).exits(0);
        }
    }

    pub fn binary(&self) -> PathBuf {
        self.0.path().join("whymark")
    }

    pub fn check(&self, spec: &Path, source: &str) -> Command {
        let submission = self.0.path().join(source);
        write(&submission, read(program(source)));
        fs::set_permissions(&submission, Permissions::from_mode(0o644)).unwrap();
        OrdinaryUser::give(spec);
        let mut command = Command::new(self.binary());
        command.arg("check").arg(spec).arg(submission).arg("--no-cache").current_dir(self.0.path());
        command.env_clear().env("PATH", "/usr/local/bin:/usr/bin:/bin").env("HOME", self.0.path());
        if is_root() {
            command.uid(OrdinaryUser::NOBODY).gid(OrdinaryUser::NOBODY);
        }
        command
    }
}
