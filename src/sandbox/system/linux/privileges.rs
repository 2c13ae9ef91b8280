//! Giving up root.

use std::ops::Range;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram};
use std::{fs, io};

use rustix::process::{self, DumpableBehavior, Gid, Uid, geteuid};
use rustix::thread::{self, CapabilitySet, CapabilitySets};

/// A uid that no account has and no other sandbox is using.
pub struct SpareUid {
    pub id: u32,
    /// An abstract socket is a lock that needs no file, and that ends with its process.
    _lock: UnixDatagram,
}

impl SpareUid {
    pub fn reserve() -> io::Result<SpareUid> {
        let map = fs::read_to_string("/proc/self/uid_map").unwrap_or_default();
        let has_all_ids = map.split_whitespace().nth(2).is_none_or(|count| count == "4294967295");
        // A container often has only 65,536 ids.
        SpareUid::reserve_in(if has_all_ids {
            2_000_000_000..2_100_000_000
        } else {
            61_000..65_000
        })
    }

    fn reserve_in(ids: Range<u32>) -> io::Result<SpareUid> {
        // Random, since graders in other network namespaces do not see these locks.
        let first = ids.start + getrandom::u32().map_err(io::Error::other)? % (ids.end - ids.start);
        for id in (first..ids.end).chain(ids.start..first) {
            let name = SocketAddr::from_abstract_name(format!("whymark-uid-{id}"))?;
            match UnixDatagram::bind_addr(&name) {
                Err(error) if error.kind() == io::ErrorKind::AddrInUse => {}
                lock => return Ok(SpareUid { id, _lock: lock? }),
            }
        }
        Err(io::Error::other("all are in use"))
    }
}

/// The calls change one thread, which is all that a child has before `exec`.
pub fn drop_all(spare_uid: Option<u32>) -> io::Result<()> {
    if let Some(id) = spare_uid {
        let (uid, gid) = (Uid::from_raw(id), Gid::from_raw(id));
        thread::set_thread_groups(&[])?;
        thread::set_thread_res_gid(gid, gid, gid)?;
        thread::set_thread_res_uid(uid, uid, uid)?;
    } else if geteuid().is_root() {
        // Otherwise root could get its capabilities back by starting a program. This fails past the
        // kernel's last capability, or without `CAP_SETPCAP`, where `no_new_privs` must do.
        let mut all = (0..u64::BITS).map(|bit| CapabilitySet::from_bits_retain(1 << bit));
        let _ = all.try_for_each(thread::remove_capability_from_bounding_set);
    }
    let none = CapabilitySet::empty();
    let sets = CapabilitySets { effective: none, permitted: none, inheritable: none };
    Ok(thread::set_capabilities(None, sets)?)
}

/// Root in a container may not look into another user's process, but that user may.
pub fn with_file_rights_of<T>(user: Option<u32>, look: impl FnOnce() -> T) -> T {
    let Some(id) = user else { return look() };
    let death_signal = process::parent_process_death_signal().ok().flatten();
    // rustix has neither call.
    // SAFETY: they take plain numbers, and the helper has one thread.
    let switch = |uid, gid| unsafe { (libc::setfsuid(uid) as u32, libc::setfsgid(gid) as u32) };
    let (uid, gid) = switch(id, id);
    let seen = look();
    switch(uid, gid);
    // A change of identity resets these two, and setting them again cannot fail.
    let _ = process::set_parent_process_death_signal(death_signal);
    let _ = process::set_dumpable_behavior(DumpableBehavior::NotDumpable);
    seen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_uid_is_never_given_out_twice_at_once() {
        let first = 1_000_000_000 + 8 * std::process::id();
        let reserve = || SpareUid::reserve_in(first..first + 8);
        let mut held: Vec<SpareUid> = (0..8).map(|_| reserve().unwrap()).collect();
        held.sort_by_key(|uid| uid.id);
        assert!(held.iter().map(|uid| uid.id).eq(first..first + 8));
        assert!(reserve().is_err());
    }
}
