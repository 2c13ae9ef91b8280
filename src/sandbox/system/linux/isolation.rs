//! Which layer of confinement is applied when.

use std::cell::Cell;
use std::os::unix::fs::chown;
use std::path::PathBuf;
use std::process::Command;
use std::{fs, io};

use rustix::process::{self, DumpableBehavior, Resource, Signal};

use super::privileges::SpareUid;
use super::{addresses, file_rules, namespaces, privileges, procfs, seccomp};
use crate::sandbox::protocol::Config;
use crate::sandbox::system::environment::create_shared_folders;
use crate::sandbox::system::error::context;
use crate::sandbox::system::unix::rlimits::{self, DISK_SLACK};
use crate::sandbox::system::unix::{Process, Setup, Terminal, install_sigchld_handler, set_mode};
use crate::sandbox::{Budget, Launch, Layer};

/// Lets a program pass the process limit, so that passing it can be seen.
const PROCESS_SLACK: u64 = 16;
/// Room for the user's other programs to start threads, where the kernel counts them with ours.
const SHARED_PROCESS_SLACK: u64 = 512;

/// Why a layer cannot work here, if that is known without a trial run.
pub fn why_unavailable(layer: Layer) -> Option<&'static str> {
    match layer {
        Layer::SpareUid if !process::geteuid().is_root() => Some("only used when run as root"),
        Layer::Landlock if file_rules::landlock_version() < 1 => {
            Some("this kernel does not offer it")
        }
        Layer::Seccomp if seccomp::ARCHITECTURE.is_none() => Some("not written for this processor"),
        _ => None,
    }
}

pub struct Isolation {
    layers: Vec<Layer>,
    base: PathBuf,
    spare_uid: Option<SpareUid>,
    unix_sockets: bool,
    terminal: Option<Terminal>,
    rules: file_rules::FileRules,
    /// The size that the sandbox's own file system has now.
    disk_limit: Cell<Option<u64>>,
}

impl Isolation {
    pub fn enter(config: &Config) -> io::Result<Isolation> {
        let has = |layer| config.layers.contains(&layer);
        // It fails before Linux 5.9, and then only what the caller left open is inherited.
        // SAFETY: nothing of ours is open above standard error.
        unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) };
        let spare_uid = has(Layer::SpareUid).then(SpareUid::reserve).transpose();
        let spare_uid = spare_uid.map_err(context("reserve a spare uid"))?;
        let id = spare_uid.as_ref().map(|uid| uid.id);
        // Most runs need none, so only one that does reports that there is none.
        let terminal = config.access.terminal.then(Terminal::open).and_then(Result::ok);
        addresses::turn_off_randomisation();
        if has(Layer::Namespaces) {
            namespaces::enter(config, id).map_err(context("enter namespaces"))?;
        } else {
            create_shared_folders(config).map_err(context("make the scratch folder"))?;
        }
        if spare_uid.is_some() {
            chown(&config.base, None, id).map_err(context("use a spare uid"))?;
            set_mode(&config.base, 0o750)?;
        }
        let rules = file_rules::FileRules::new(config, terminal.as_ref());
        if has(Layer::Landlock) && !has(Layer::Namespaces) {
            rules.restrict_helper().map_err(context("apply Landlock"))?;
        }
        // The helper adopts orphans. Older gVisor refuses, and then process groups must do.
        let _ = process::set_child_subreaper(Some(process::getpid()));
        // Programs of the same user cannot look into the helper.
        process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
        install_sigchld_handler()?;
        let (layers, base) = (config.layers.clone(), config.base.clone());
        let unix_sockets = config.access.unix_sockets && has(Layer::Namespaces);
        let disk_limit = Cell::new(None);
        Ok(Isolation { layers, base, spare_uid, unix_sockets, terminal, rules, disk_limit })
    }

    fn has(&self, layer: Layer) -> bool {
        self.layers.contains(&layer)
    }

    pub fn spawn(&self, command: Command, launch: &Launch, budget: &Budget) -> io::Result<Process> {
        let spare_uid = self.spare_uid.as_ref().map(|uid| uid.id);
        let has_namespaces = self.has(Layer::Namespaces);
        let landlock = if self.has(Layer::Landlock) { file_rules::landlock_version() } else { 0 };
        let rules = self.has(Layer::Landlock).then(|| self.rules.clone());
        let is_separate = has_namespaces || spare_uid.is_some();
        let extra = self.has(Layer::Seccomp).then_some(seccomp::ExtraRestrictions {
            signals: !is_separate && landlock < file_rules::VERSION_WITH_SIGNALS,
            truncation: !is_separate && landlock < file_rules::VERSION_WITH_TRUNCATION,
            attributes: !is_separate && !launch.builds,
            priorities: !is_separate,
            unix_sockets: !self.unix_sockets,
            shared_memory: !has_namespaces,
        });
        let others =
            if is_separate { PROCESS_SLACK } else { procfs::all_tasks() + SHARED_PROCESS_SLACK };
        let processes = u64::from(budget.processes) + others;
        let (console, terminal) = (launch.console, self.terminal.as_ref());
        Process::spawn(command, Setup { budget, owner: spare_uid, console, terminal }, move || {
            // If memory runs short before the helper notices, the kernel is to choose this process.
            let _ = fs::write("/proc/self/oom_score_adj", "1000");
            rlimits::lower(Resource::Nproc, processes)?;
            rustix::thread::set_no_new_privs(true)?;
            rules.as_ref().map_or(Ok(()), file_rules::FileRules::restrict_program)?;
            privileges::drop_all(spare_uid)?;
            process::set_parent_process_death_signal(Some(Signal::KILL))?;
            extra.map_or(Ok(()), seccomp::apply)
        })
    }

    pub fn has_own_disk(&self) -> bool {
        self.has(Layer::Namespaces)
    }

    /// Bytes in use, where the sandbox has a file system of its own.
    pub fn disk_used(&self) -> Option<u64> {
        self.has_own_disk().then(|| namespaces::disk_used(&self.base)).flatten()
    }

    pub fn limit_disk(&self, bytes: u64) -> io::Result<()> {
        // Rounded, so that it seldom has to change from one case to the next.
        self.resize(Some((bytes / DISK_SLACK + 2).saturating_mul(DISK_SLACK)))
    }

    pub fn lift_disk_limit(&self) -> io::Result<()> {
        self.resize(None)
    }

    fn resize(&self, cap: Option<u64>) -> io::Result<()> {
        if self.has(Layer::Namespaces) && self.disk_limit.replace(cap) != cap {
            namespaces::resize(&self.base, cap).map_err(context("limit the scratch folder"))?;
        }
        Ok(())
    }
}
