//! A world of the sandbox's own: its processes, and a root that holds only the toolchain.

use std::collections::BTreeMap;
use std::ffi::CString;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Component, Path, PathBuf};
use std::{env, fs, io};

use libc::{MS_BIND, MS_NODEV, MS_NOEXEC, MS_NOSUID, MS_RDONLY, MS_REC, MS_REMOUNT};

use super::{DEVICES, is_root, prctl};
use crate::sandbox::helper::because;
use crate::sandbox::protocol::Layout;
use crate::sandbox::system::make_places;
use crate::sandbox::system::unix::check;
use crate::sandbox::{Layer, Place};

/// Where the machine's own root hangs while the new one is put together.
const OLD_ROOT: &str = "/.old";
const PAGE_BYTES: u64 = 4096;
/// The size of the scratch file system while only the helper writes to it.
const UNCAPPED_BYTES: u64 = 1 << 40;
const MAX_LINKS: usize = 40;

enum Entry {
    Shown,
    Hidden,
    Link(PathBuf),
}

/// Returns in a new process, which is the first of its namespace: when it ends, the kernel ends
/// all the others. The calling process only waits for it.
pub fn enter(layout: &Layout) -> io::Result<()> {
    let mut kinds = libc::CLONE_NEWNS | libc::CLONE_NEWPID | libc::CLONE_NEWIPC;
    // A network namespace is slow to make, and seccomp leaves no socket to use in it.
    if !layout.layers.contains(&Layer::Seccomp) {
        kinds |= libc::CLONE_NEWNET;
    }
    if !(is_root() && unshare(kinds).is_ok()) {
        // SAFETY: the calls take nothing and cannot fail.
        let (uid, gid) = unsafe { (libc::geteuid(), libc::getegid()) };
        unshare(kinds | libc::CLONE_NEWUSER)?;
        fs::write("/proc/self/setgroups", "deny")?;
        fs::write("/proc/self/uid_map", format!("{uid} {uid} 1"))?;
        fs::write("/proc/self/gid_map", format!("{gid} {gid} 1"))?;
    }
    // SAFETY: the helper has one thread, and the parent does nothing more than wait and leave.
    unsafe {
        let child = check(libc::fork())?;
        if child != 0 {
            libc::waitpid(child, std::ptr::null_mut(), 0);
            libc::_exit(0);
        }
    }
    prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as _)?;
    build_root(layout)
}

fn unshare(kinds: i32) -> io::Result<()> {
    // SAFETY: the call touches no memory.
    check(unsafe { libc::unshare(kinds) }).map(drop)
}

fn build_root(layout: &Layout) -> io::Result<()> {
    let mut entries = BTreeMap::new();
    layout.readable.iter().for_each(|path| trace(path, &mut entries));
    entries.extend(layout.hidden.iter().map(|path| (path.clone(), Entry::Hidden)));
    let lent: Vec<PathBuf> = layout.lent.iter().filter_map(|p| p.canonicalize().ok()).collect();

    mount("none", "/", "", MS_REC | libc::MS_PRIVATE, "")?;
    // Any folder will do to start from: the move uncovers it again.
    mount("tmpfs", "/dev", "tmpfs", MS_NOSUID, "mode=755")?;
    let old_root = format!("/dev{OLD_ROOT}");
    fs::create_dir(&old_root)?;
    let old_root = c_path(old_root)?;
    // SAFETY: both are live strings that end in a zero.
    check(unsafe { libc::syscall(libc::SYS_pivot_root, c"/dev".as_ptr(), old_root.as_ptr()) })?;
    env::set_current_dir("/")?;

    // In order of path, so that each entry comes after those above it.
    for (path, entry) in &entries {
        place(path, entry).map_err(because(format!("mount {}", path.display())))?;
    }
    DEVICES.iter().try_for_each(|device| bind(Path::new(device), Path::new(device)))?;
    fs::create_dir("/proc")?;
    mount("proc", "/proc", "proc", MS_RDONLY | MS_NOSUID | MS_NODEV | MS_NOEXEC, "")?;
    fs::create_dir(&layout.base)?;
    mount("tmpfs", &layout.base, "tmpfs", MS_NOSUID | MS_NODEV, "mode=700")?;
    make_places(&layout.base)?;
    for file in &lent {
        let name = file.file_name().unwrap_or_default();
        show(file, &layout.base.join(Place::Lent.name()).join(name))?;
    }
    let temp = layout.base.join(Place::Temp.name());
    symlink(&temp, "/dev/shm")?;
    // A toolchain beneath /tmp has taken the name, and then TMPDIR must do.
    let _ = symlink(&temp, "/tmp");
    for (name, target) in [("fd", ""), ("stdin", "/0"), ("stdout", "/1"), ("stderr", "/2")] {
        symlink(format!("/proc/self/fd{target}"), format!("/dev/{name}"))?;
    }

    let old_root = c_path(OLD_ROOT)?;
    // SAFETY: it is a live string that ends in a zero.
    check(unsafe { libc::umount2(old_root.as_ptr(), libc::MNT_DETACH) })?;
    fs::remove_dir(OLD_ROOT)?;
    make_read_only(Path::new("/"))
}

/// Notes where a path really is, and each link on the way there.
fn trace(path: &Path, entries: &mut BTreeMap<PathBuf, Entry>) {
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
        entries.insert(here, Entry::Shown);
    }
}

fn place(path: &Path, entry: &Entry) -> io::Result<()> {
    match (entry, fs::symlink_metadata(path)) {
        (Entry::Shown, Err(_)) => show(path, path),
        (Entry::Link(target), Err(_)) => make_parent(path).and_then(|()| symlink(target, path)),
        (Entry::Hidden, Ok(secret)) if secret.is_dir() => {
            mount("tmpfs", path, "tmpfs", MS_NOSUID | MS_NODEV, "mode=755,size=4k,nr_inodes=64")
        }
        (Entry::Hidden, Ok(_)) => mount(old(Path::new("/dev/null")), path, "", MS_BIND, ""),
        // A tree above it has already brought it in, or hidden it.
        _ => Ok(()),
    }
}

fn old(path: &Path) -> PathBuf {
    Path::new(OLD_ROOT).join(path.strip_prefix("/").unwrap_or(path))
}

fn make_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

fn bind(source: &Path, target: &Path) -> io::Result<()> {
    let source = old(source);
    make_parent(target)?;
    if source.is_dir() { fs::create_dir(target) } else { fs::write(target, "") }?;
    mount(source, target, "", MS_BIND | MS_REC, "")
}

fn show(source: &Path, target: &Path) -> io::Result<()> {
    bind(source, target)?;
    make_read_only(target)
}

fn make_read_only(path: &Path) -> io::Result<()> {
    // A user namespace may not clear what the machine's own mount has set.
    let flags = statistics(path)?.f_flag;
    let kept = [(libc::ST_NODEV, MS_NODEV), (libc::ST_NOEXEC, MS_NOEXEC)];
    let kept = kept.iter().filter(|(set, _)| flags & set != 0).fold(0, |all, (_, one)| all | one);
    mount("none", path, "", MS_REMOUNT | MS_BIND | MS_RDONLY | MS_NOSUID | kept, "")
}

pub fn resize(base: &Path, bytes: Option<u64>) -> io::Result<()> {
    let bytes = bytes.unwrap_or(UNCAPPED_BYTES).min(UNCAPPED_BYTES);
    let options = format!("size={bytes},nr_inodes={}", bytes / PAGE_BYTES);
    mount("none", base, "", MS_REMOUNT | MS_NOSUID | MS_NODEV, &options)
}

/// Each file counts as a page at least, as it does where folders are measured by walking them.
pub fn disk_used(base: &Path) -> Option<u64> {
    let about = statistics(base).ok()?;
    let bytes = about.f_blocks.saturating_sub(about.f_bfree) * about.f_frsize;
    Some(bytes.max(about.f_files.saturating_sub(about.f_ffree) * PAGE_BYTES))
}

fn statistics(path: &Path) -> io::Result<libc::statvfs> {
    let path = c_path(path)?;
    // SAFETY: `statvfs` is plain numbers, and both pointers are to live values.
    unsafe {
        let mut about = std::mem::zeroed();
        check(libc::statvfs(path.as_ptr(), &mut about)).map(|_| about)
    }
}

fn c_path(path: impl AsRef<Path>) -> io::Result<CString> {
    Ok(CString::new(path.as_ref().as_os_str().as_bytes())?)
}

fn mount(
    source: impl AsRef<Path>,
    target: impl AsRef<Path>,
    kind: &str,
    flags: libc::c_ulong,
    options: &str,
) -> io::Result<()> {
    let (source, target) = (c_path(source)?, c_path(target)?);
    let (kind, options) = (CString::new(kind)?, CString::new(options)?);
    // SAFETY: all four are live strings that end in a zero.
    let result = unsafe {
        libc::mount(source.as_ptr(), target.as_ptr(), kind.as_ptr(), flags, options.as_ptr().cast())
    };
    check(result).map(drop)
}
