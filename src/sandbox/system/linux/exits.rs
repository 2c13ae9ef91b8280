//! How the children of other processes ended, which a pidfd tells from Linux 6.15.

use std::collections::BTreeMap;
use std::os::fd::{AsRawFd, OwnedFd};

use rustix::process::{Pid, PidfdFlags, pidfd_open};

#[derive(Default)]
pub struct ExitWatcher {
    running: BTreeMap<i32, OwnedFd>,
    has_seen_sigkill: bool,
}

impl ExitWatcher {
    pub fn watch(&mut self, pid: i32) {
        if !self.running.contains_key(&pid) {
            let pidfd =
                Pid::from_raw(pid).and_then(|pid| pidfd_open(pid, PidfdFlags::empty()).ok());
            self.running.extend(pidfd.map(|pidfd| (pid, pidfd)));
        }
    }

    pub fn forget(&mut self, pid: i32) {
        self.running.remove(&pid);
    }

    /// Forgets the processes that have ended, and says whether any so far died of `SIGKILL`.
    pub fn update(&mut self) -> bool {
        self.running.retain(|_, pidfd| {
            // SAFETY: `pidfd_info` is plain numbers, and is the type that this request fills.
            let (result, info) = unsafe {
                let mut info: libc::pidfd_info = std::mem::zeroed();
                info.mask = libc::PIDFD_INFO_EXIT.into();
                (libc::ioctl(pidfd.as_raw_fd(), libc::PIDFD_GET_INFO, &mut info), info)
            };
            let has_ended = info.mask & u64::from(libc::PIDFD_INFO_EXIT) != 0;
            self.has_seen_sigkill |= result == 0 && has_ended && info.exit_code == libc::SIGKILL;
            result == 0 && !has_ended
        });
        self.has_seen_sigkill
    }
}
