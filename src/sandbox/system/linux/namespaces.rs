//! Namespaces: a private process table, and a root folder that holds only the toolchain.

use std::collections::BTreeMap;
use std::ffi::CStr;
use std::os::unix::fs::symlink;
use std::path::{Component, Path, PathBuf};
use std::{env, fs, io};

use rustix::fs::{StatVfsMountFlags, statvfs};
use rustix::mount::{self, MountFlags, MountPropagationFlags, UnmountFlags};
use rustix::process::{self, Pid, Signal, WaitOptions};
use rustix::thread::{UnshareFlags, unshare_unsafe};

use super::host::{DEVICES, TERMINALS};
use crate::sandbox::protocol::Config;
use crate::sandbox::system::environment::create_folders;
use crate::sandbox::system::error::{check, context};
use crate::sandbox::{Layer, Place};

const NO_SUID_OR_DEVICES: MountFlags = MountFlags::NOSUID.union(MountFlags::NODEV);
/// Where the machine's own root is mounted while the new one is built.
const OLD_ROOT: &str = "/.old";
const PAGE_BYTES: u64 = 4096;
/// The size of the scratch file system while only the helper writes to it.
const UNLIMITED_BYTES: u64 = 1 << 40;
const MAX_LINKS: usize = 40;

enum Entry {
    Visible,
    Hidden,
    Link(PathBuf),
}

/// Returns in a new process, which is the first of its namespace: when it ends, the kernel ends
/// all the others. The calling process only waits for it.
pub fn enter(config: &Config, spare_uid: Option<u32>) -> io::Result<()> {
    let mut namespaces = UnshareFlags::NEWNS | UnshareFlags::NEWPID | UnshareFlags::NEWIPC;
    // A network namespace is slow to make, and seccomp usually leaves no socket to use in it.
    if !config.layers.contains(&Layer::Seccomp) || config.access.unix_sockets {
        namespaces |= UnshareFlags::NEWNET;
    }
    // SAFETY: these flags leave the table of descriptors alone.
    let unshare = |flags| unsafe { unshare_unsafe(flags) };
    let (uid, gid) = (process::geteuid(), process::getegid());
    if !(uid.is_root() && unshare(namespaces).is_ok()) {
        unshare(namespaces | UnshareFlags::NEWUSER)?;
        fs::write("/proc/self/setgroups", "deny")?;
        fs::write("/proc/self/uid_map", format!("{uid} {uid} 1"))?;
        fs::write("/proc/self/gid_map", format!("{gid} {gid} 1"))?;
    }
    // SAFETY: the helper has one thread.
    if let Some(child) = Pid::from_raw(check(unsafe { libc::fork() })?) {
        std::process::exit(process::waitpid(Some(child), WaitOptions::empty()).is_err().into());
    }
    process::set_parent_process_death_signal(Some(Signal::KILL))?;
    build_root(config, spare_uid.unwrap_or(uid.as_raw()))
}

fn build_root(config: &Config, uid: u32) -> io::Result<()> {
    let mut entries = BTreeMap::new();
    config.access.readable.iter().for_each(|path| resolve_links(path, &mut entries));
    entries.extend(config.hidden.iter().map(|path| (path.clone(), Entry::Hidden)));
    let shared_files: Vec<PathBuf> =
        config.access.shared_files.iter().filter_map(|p| p.canonicalize().ok()).collect();

    mount::mount_change("/", MountPropagationFlags::REC | MountPropagationFlags::PRIVATE)?;
    // Any folder will do to start from: the move uncovers it again.
    mount_tmpfs(Path::new("/dev"), MountFlags::NOSUID, c"mode=755")?;
    let old_root = format!("/dev{OLD_ROOT}");
    fs::create_dir(&old_root)?;
    process::pivot_root("/dev", old_root)?;
    env::set_current_dir("/")?;

    // In order of path, so that each entry comes after those above it.
    for (path, entry) in &entries {
        create_entry(path, entry).map_err(context(format!("mount {}", path.display())))?;
    }
    DEVICES.iter().try_for_each(|device| bind(Path::new(device), Path::new(device)))?;
    if config.access.terminals {
        // A new instance has none of the machine's terminals.
        fs::create_dir(TERMINALS)?;
        let flags = MountFlags::NOSUID | MountFlags::NOEXEC;
        mount::mount("devpts", TERMINALS, "devpts", flags, c"newinstance,ptmxmode=0666,max=64")?;
        symlink("pts/ptmx", "/dev/ptmx")?;
    }
    fs::create_dir("/proc")?;
    let flags = NO_SUID_OR_DEVICES | MountFlags::RDONLY | MountFlags::NOEXEC;
    mount::mount("proc", "/proc", "proc", flags, c"")?;
    fs::create_dir(&config.base)?;
    mount_tmpfs(&config.base, NO_SUID_OR_DEVICES, c"mode=700")?;
    create_folders(&config.base)?;
    for file in &shared_files {
        let name = file.file_name().unwrap_or_default();
        bind_read_only(file, &config.base.join(Place::Shared.name()).join(name))?;
    }
    let temp = config.base.join(Place::Temp.name());
    // Programs that ask for the user's name or home folder fail without an account.
    if fs::symlink_metadata("/etc/passwd").is_err() {
        fs::create_dir_all("/etc")?;
        fs::write("/etc/passwd", format!("student:x:{uid}:{uid}::{}:/bin/sh\n", temp.display()))?;
    }
    symlink(&temp, "/dev/shm")?;
    // A toolchain beneath /tmp has taken the name, and then TMPDIR must do.
    let _ = symlink(&temp, "/tmp");
    for (name, target) in [("fd", ""), ("stdin", "/0"), ("stdout", "/1"), ("stderr", "/2")] {
        symlink(format!("/proc/self/fd{target}"), format!("/dev/{name}"))?;
    }

    mount::unmount(OLD_ROOT, UnmountFlags::DETACH)?;
    fs::remove_dir(OLD_ROOT)?;
    make_read_only(Path::new("/"))
}

/// Notes where a path really is, and each link on the way there.
fn resolve_links(path: &Path, entries: &mut BTreeMap<PathBuf, Entry>) {
    let (mut here, mut links) = (PathBuf::new(), 0);
    let mut ahead: Vec<PathBuf> = path.iter().rev().map(PathBuf::from).collect();
    while let Some(part) = ahead.pop() {
        match part.components().next() {
            Some(Component::ParentDir) => drop(here.pop()),
            Some(Component::CurDir) => {}
            _ => here.push(part),
        }
        if let Ok(target) = fs::read_link(&here) {
            links += 1;
            if links > MAX_LINKS {
                return;
            }
            ahead.extend(target.iter().rev().map(PathBuf::from));
            entries.insert(here.clone(), Entry::Link(target));
            here.pop();
        }
    }
    if here.exists() {
        entries.insert(here, Entry::Visible);
    }
}

fn create_entry(path: &Path, entry: &Entry) -> io::Result<()> {
    match (entry, fs::symlink_metadata(path)) {
        (Entry::Visible, Err(_)) => bind_read_only(path, path),
        (Entry::Link(target), Err(_)) => make_parent(path).and_then(|()| symlink(target, path)),
        (Entry::Hidden, Ok(secret)) if secret.is_dir() => {
            mount_tmpfs(path, NO_SUID_OR_DEVICES, c"mode=755,size=4k,nr_inodes=64")
        }
        (Entry::Hidden, Ok(_)) => Ok(mount::mount_bind(in_old_root(Path::new("/dev/null")), path)?),
        // A tree above it has already brought it in, or hidden it.
        _ => Ok(()),
    }
}

fn in_old_root(path: &Path) -> PathBuf {
    Path::new(OLD_ROOT).join(path.strip_prefix("/").unwrap_or(path))
}

fn make_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

fn bind(source: &Path, target: &Path) -> io::Result<()> {
    let source = in_old_root(source);
    make_parent(target)?;
    if source.is_dir() { fs::create_dir(target) } else { fs::write(target, "") }?;
    Ok(mount::mount_bind_recursive(source, target)?)
}

fn bind_read_only(source: &Path, target: &Path) -> io::Result<()> {
    bind(source, target)?;
    make_read_only(target)
}

fn make_read_only(path: &Path) -> io::Result<()> {
    // A user namespace may not clear what the machine's own mount has set.
    let current = statvfs(path)?.f_flag;
    let mut flags = MountFlags::BIND | MountFlags::RDONLY | MountFlags::NOSUID;
    flags.set(MountFlags::NODEV, current.contains(StatVfsMountFlags::NODEV));
    flags.set(MountFlags::NOEXEC, current.contains(StatVfsMountFlags::NOEXEC));
    Ok(mount::mount_remount(path, flags, "")?)
}

pub fn resize(base: &Path, bytes: Option<u64>) -> io::Result<()> {
    let bytes = bytes.unwrap_or(UNLIMITED_BYTES).min(UNLIMITED_BYTES);
    let options = format!("size={bytes},nr_inodes={}", bytes / PAGE_BYTES);
    Ok(mount::mount_remount(base, NO_SUID_OR_DEVICES, options)?)
}

/// Each file counts as a page at least, as it does where folders are measured by walking them.
pub fn disk_used(base: &Path) -> Option<u64> {
    let stats = statvfs(base).ok()?;
    let bytes = stats.f_blocks.saturating_sub(stats.f_bfree) * stats.f_frsize;
    Some(bytes.max(stats.f_files.saturating_sub(stats.f_ffree) * PAGE_BYTES))
}

fn mount_tmpfs(target: &Path, flags: MountFlags, options: &CStr) -> io::Result<()> {
    Ok(mount::mount("tmpfs", target, "tmpfs", flags, options)?)
}
