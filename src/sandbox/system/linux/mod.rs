//! Confinement on Linux: which layer is applied when, and giving up root.

mod files;
mod namespaces;
mod seccomp;
pub mod tree;

use std::cell::Cell;
use std::os::unix::fs::{MetadataExt, chown};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{fs, io};

use super::unix::{self, Process, check, limit};
use super::{furnish, set_mode};
use crate::sandbox::helper::because;
use crate::sandbox::protocol::Layout;
use crate::sandbox::{Budget, Launch, Layer};

/// Lets a program pass the process limit, so that passing it can be seen.
const PROCESS_SLACK: u64 = 16;
/// Room for the user's other programs to start threads, where the kernel counts them with ours.
const SHARED_PROCESS_SLACK: u64 = 512;

/// The system's programs and libraries, wherever a distribution or a package manager keeps them.
const SYSTEM_TREES: [&str; 14] = [
    "/usr",
    "/bin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/gnu/store",
    "/home/linuxbrew/.linuxbrew",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
    "/etc/crypto-policies",
    "/etc/ssl/openssl.cnf",
];
const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];

pub fn readable() -> &'static [PathBuf] {
    static PRESENT: LazyLock<Vec<PathBuf>> =
        LazyLock::new(|| SYSTEM_TREES.iter().map(PathBuf::from).filter(|p| p.exists()).collect());
    &PRESENT
}

/// This path stays right even if the binary is replaced while it runs.
pub fn own_binary() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

fn is_root() -> bool {
    // SAFETY: the call takes nothing and cannot fail.
    unsafe { libc::geteuid() == 0 }
}

/// Why a layer is not even worth a trial.
pub fn lacks(layer: Layer) -> Option<&'static str> {
    match layer {
        Layer::SpareUid if !is_root() => Some("only used when run as root"),
        Layer::Landlock if files::landlock_version() < 1 => Some("this kernel does not offer it"),
        Layer::Seccomp if seccomp::ARCHITECTURE.is_none() => Some("not written for this processor"),
        _ => None,
    }
}

/// Whether any user can read `path`, and if asked, get to it as well.
pub fn is_open_to_all(path: &Path, with_ancestors: bool) -> bool {
    let allows = |path: &Path, bit| fs::metadata(path).map_or(true, |m| m.mode() & bit != 0);
    allows(path, 0o004) && (!with_ancestors || path.ancestors().skip(1).all(|p| allows(p, 0o001)))
}

pub struct Jail {
    layers: Vec<Layer>,
    base: PathBuf,
    spare_uid: Option<u32>,
    rules: files::Rules,
    /// The size that the sandbox's own file system has now.
    disk_cap: Cell<Option<u64>>,
}

impl Jail {
    pub fn enter(layout: &Layout) -> io::Result<Jail> {
        let has = |layer| layout.layers.contains(&layer);
        // SAFETY: none of these touches memory, and nothing of ours is open above standard error.
        unsafe {
            libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0);
            libc::umask(0o022);
        }
        let spare_uid = has(Layer::SpareUid).then(choose_spare_uid);
        if has(Layer::Namespaces) {
            namespaces::enter(layout).map_err(because("enter namespaces"))?;
        } else {
            furnish(layout).map_err(because("make the scratch folder"))?;
        }
        if spare_uid.is_some() {
            chown(&layout.base, None, spare_uid).map_err(because("use a spare uid"))?;
            set_mode(&layout.base, 0o750)?;
        }
        let rules = files::Rules::new(layout);
        if has(Layer::Landlock) && !has(Layer::Namespaces) {
            rules.bind_helper().map_err(because("apply Landlock"))?;
        }
        // Orphans are to come to the helper. Older gVisor refuses, and then process groups must do.
        let _ = prctl(libc::PR_SET_CHILD_SUBREAPER, 1);
        // Programs of the same user cannot look into the helper.
        prctl(libc::PR_SET_DUMPABLE, 0)?;
        unix::hang_bell()?;
        let (layers, base) = (layout.layers.clone(), layout.base.clone());
        Ok(Jail { layers, base, spare_uid, rules, disk_cap: Cell::new(None) })
    }

    fn has(&self, layer: Layer) -> bool {
        self.layers.contains(&layer)
    }

    pub fn spawn(&self, command: Command, launch: &Launch, budget: &Budget) -> io::Result<Process> {
        let (spare_uid, own_world) = (self.spare_uid, self.has(Layer::Namespaces));
        let landlock = if self.has(Layer::Landlock) { files::landlock_version() } else { 0 };
        let rules = self.has(Layer::Landlock).then(|| self.rules.clone());
        let apart = own_world || spare_uid.is_some();
        let gaps = self.has(Layer::Seccomp).then_some(seccomp::Gaps {
            signals: !apart && landlock < files::VERSION_WITH_SIGNALS,
            truncation: !apart && landlock < files::VERSION_WITH_TRUNCATION,
            attributes: !apart && !launch.builds,
            priorities: !apart,
            shared_memory: !own_world,
        });
        let others = if apart { PROCESS_SLACK } else { tree::all_tasks() + SHARED_PROCESS_SLACK };
        let processes = u64::from(budget.processes) + others;
        Process::spawn(command, budget, spare_uid, move || {
            // If memory runs short before the helper notices, the kernel is to choose this process.
            let _ = fs::write("/proc/self/oom_score_adj", "1000");
            limit(libc::RLIMIT_NPROC as _, processes);
            prctl(libc::PR_SET_NO_NEW_PRIVS, 1)?;
            rules.as_ref().map_or(Ok(()), files::Rules::bind_program)?;
            give_up_privileges(spare_uid)?;
            prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as _)?;
            gaps.map_or(Ok(()), seccomp::apply)
        })
    }

    /// Bytes in use, where the sandbox has a file system of its own.
    pub fn disk_used(&self) -> Option<u64> {
        self.has(Layer::Namespaces).then(|| namespaces::disk_used(&self.base)).flatten()
    }

    pub fn cap_disk(&self, bytes: u64) -> io::Result<()> {
        // Rounded, so that it seldom has to change from one case to the next.
        self.resize(Some((bytes / unix::DISK_SLACK + 2).saturating_mul(unix::DISK_SLACK)))
    }

    pub fn lift_disk_cap(&self) -> io::Result<()> {
        self.resize(None)
    }

    fn resize(&self, cap: Option<u64>) -> io::Result<()> {
        if self.has(Layer::Namespaces) && self.disk_cap.replace(cap) != cap {
            namespaces::resize(&self.base, cap).map_err(because("limit the scratch folder"))?;
        }
        Ok(())
    }
}

fn prctl(option: i32, value: libc::c_ulong) -> io::Result<()> {
    const UNUSED: libc::c_ulong = 0;
    // SAFETY: every option used here takes a number, not a pointer.
    check(unsafe { libc::prctl(option, value, UNUSED, UNUSED, UNUSED) }).map(drop)
}

/// A uid that no account has. The helper's process id keeps it apart from other sandboxes'.
fn choose_spare_uid() -> u32 {
    let map = fs::read_to_string("/proc/self/uid_map").unwrap_or_default();
    let whole_range = map.split_whitespace().nth(2).is_none_or(|count| count == "4294967295");
    // A container often has only 65,536 ids.
    if whole_range {
        2_000_000_000 + std::process::id()
    } else {
        61_000 + std::process::id() % 4000
    }
}

fn give_up_privileges(spare_uid: Option<u32>) -> io::Result<()> {
    const CAPABILITIES_VERSION_3: u32 = 0x2008_0522;
    if let Some(uid) = spare_uid {
        // SAFETY: a null list is allowed with a length of 0; the other calls take numbers.
        unsafe {
            check(libc::setgroups(0, std::ptr::null()))?;
            check(libc::setresgid(uid, uid, uid))?;
            check(libc::setresuid(uid, uid, uid))?;
        }
    } else if is_root() {
        // Otherwise root could get its capabilities back by starting a program.
        (0..).find(|&capability| prctl(libc::PR_CAPBSET_DROP, capability).is_err());
    }
    let (header, none) = ([CAPABILITIES_VERSION_3, 0], [0u32; 6]);
    // SAFETY: the arrays have the layout and size that version 3 of the call reads.
    check(unsafe { libc::syscall(libc::SYS_capset, header.as_ptr(), none.as_ptr()) }).map(drop)
}
