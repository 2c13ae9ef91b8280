//! Landlock: which files can be read and written.

use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};
use std::{fs, io};

use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetError, RulesetStatus, Scope, path_beneath_rules,
};

use super::host::{DEVICES, TERMINALS};
use crate::sandbox::protocol::Config;
use crate::sandbox::system::unix::Terminal;
use crate::sandbox::{Layer, Place};

/// The rights asked for. An older kernel grants those that it knows.
const REQUESTED_ABI: ABI = ABI::V9;
pub const VERSION_WITH_TRUNCATION: i64 = 3;
pub const VERSION_WITH_SIGNALS: i64 = 6;

pub fn landlock_version() -> i64 {
    const ASK_VERSION: u32 = 1;
    let nothing = std::ptr::null::<u8>();
    // SAFETY: with this flag the call reads no memory.
    unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, nothing, 0usize, ASK_VERSION) as _ }
}

#[derive(Clone)]
pub struct FileRules {
    base: PathBuf,
    readable: Vec<PathBuf>,
    /// The sandbox's own, which a program may open again as /dev/stdin, and those that it may make.
    terminals: Vec<PathBuf>,
}

impl FileRules {
    pub fn new(config: &Config, terminal: Option<&Terminal>) -> FileRules {
        let mut readable = Vec::new();
        if config.layers.contains(&Layer::Namespaces) {
            // Nothing else is in the sandbox's own file system.
            readable.push("/".into());
        } else {
            for tree in config.access.readable.iter().filter_map(|path| path.canonicalize().ok()) {
                split_around_secrets(tree, &config.hidden, &mut readable);
            }
            let machine = ["/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu"];
            readable.extend(machine.map(PathBuf::from));
        }
        let terminal =
            terminal.map(|own| format!("/proc/self/fd/{}", own.slave.as_raw_fd()).into());
        let has_own = config.access.terminals && config.layers.contains(&Layer::Namespaces);
        let terminals = terminal.into_iter().chain(has_own.then(|| TERMINALS.into())).collect();
        FileRules { base: config.base.clone(), readable, terminals }
    }

    /// Keeps a link that a program planted from leading the helper out of the sandbox.
    pub fn restrict_helper(&self) -> io::Result<()> {
        self.restrict(Ruleset::default(), &[], &[self.base.clone(), "/proc".into()])
    }

    pub fn restrict_program(&self) -> io::Result<()> {
        let ruleset = Ruleset::default()
            .handle_access(AccessNet::from_all(REQUESTED_ABI))
            .and_then(|ruleset| ruleset.scope(Scope::from_all(REQUESTED_ABI)))
            .map_err(io::Error::other)?;
        let writable = [Place::Work, Place::Temp].map(|place| self.base.join(place.name()));
        self.restrict(ruleset, &[&self.base, Path::new("/proc/self")], &writable)
    }

    fn restrict(
        &self,
        ruleset: Ruleset,
        readable: &[&Path],
        writable: &[PathBuf],
    ) -> io::Result<()> {
        let (read, all): (BitFlags<AccessFs>, _) =
            (AccessFs::from_read(REQUESTED_ABI), AccessFs::from_all(REQUESTED_ABI));
        let attempt = || -> Result<RulesetStatus, RulesetError> {
            let rules = ruleset.handle_access(all)?.create()?;
            let rules = rules
                .add_rules(path_beneath_rules(&self.readable, read))?
                .add_rules(path_beneath_rules(readable, read))?
                .add_rules(path_beneath_rules(DEVICES, all))?
                .add_rules(path_beneath_rules(&self.terminals, all))?
                .add_rules(path_beneath_rules(writable, all))?;
            Ok(rules.restrict_self()?.ruleset)
        };
        match attempt().map_err(io::Error::other)? {
            RulesetStatus::NotEnforced => Err(io::ErrorKind::Unsupported.into()),
            _ => Ok(()),
        }
    }
}

/// Landlock grants whole trees, so a tree that holds a secret is granted piece by piece around it.
fn split_around_secrets(tree: PathBuf, hidden: &[PathBuf], pieces: &mut Vec<PathBuf>) {
    if !hidden.iter().any(|secret| secret.starts_with(&tree)) {
        pieces.push(tree);
    } else if !hidden.contains(&tree) {
        for entry in fs::read_dir(tree).into_iter().flatten().flatten() {
            // A link is judged by where it leads.
            if entry.file_type().is_ok_and(|kind| !kind.is_symlink()) {
                split_around_secrets(entry.path(), hidden, pieces);
            }
        }
    }
}
