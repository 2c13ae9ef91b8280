//! Giving up root.

use std::{fs, io};

use rustix::process::{Gid, Uid, geteuid};
use rustix::thread::{self, CapabilitySet, CapabilitySets};

/// A uid that no account has. The helper's process id keeps it apart from other sandboxes'.
pub fn choose_spare_uid() -> u32 {
    let map = fs::read_to_string("/proc/self/uid_map").unwrap_or_default();
    let whole_range = map.split_whitespace().nth(2).is_none_or(|count| count == "4294967295");
    // A container often has only 65,536 ids.
    if whole_range {
        2_000_000_000 + std::process::id()
    } else {
        61_000 + std::process::id() % 4000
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
