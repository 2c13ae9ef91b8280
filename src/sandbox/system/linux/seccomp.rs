//! The system calls that a graded program is refused.
//!
//! The filter is assembled here because it needs several different actions and a guard against
//! x32 calls in one program, and each further program would be paid for at every start.

use std::io;

use libc::{BPF_ABS, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_JSET, BPF_LD, BPF_RET, BPF_W, c_long};

use crate::sandbox::system::error::check;

/// The kernel's name for this processor's calling convention.
pub const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xC000_003E)
} else if cfg!(target_arch = "aarch64") {
    Some(0xC000_00B7)
} else if cfg!(target_arch = "riscv64") {
    Some(0xC000_00F3)
} else {
    None
};

const ALLOW: u32 = libc::SECCOMP_RET_ALLOW;
const REFUSE: u32 = libc::SECCOMP_RET_ERRNO | libc::EPERM as u32;
/// "No such call" makes a library fall back on an older one.
const NOT_IMPLEMENTED: u32 = libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32;
/// Reports success and does nothing.
const FAKE_SUCCESS: u32 = libc::SECCOMP_RET_ERRNO;

/// Calls from this number up are newer than this list, or belong to x32. `fchmodat2` is the first.
const FIRST_UNKNOWN_CALL: u32 = 452;

const REFUSED: &[c_long] = &[
    libc::SYS_ptrace,
    libc::SYS_process_vm_readv,
    libc::SYS_process_vm_writev,
    libc::SYS_pidfd_getfd,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_keyctl,
    libc::SYS_mount,
    libc::SYS_umount2,
    libc::SYS_pivot_root,
    libc::SYS_chroot,
    libc::SYS_fsopen,
    libc::SYS_open_tree,
    libc::SYS_move_mount,
    libc::SYS_unshare,
    libc::SYS_setns,
    libc::SYS_open_by_handle_at,
    libc::SYS_bpf,
    libc::SYS_perf_event_open,
    libc::SYS_userfaultfd,
    libc::SYS_syslog,
];

/// `clone3` and `openat2` hide their flags from a filter; the others make sockets, or memory and
/// disk space that cannot be measured.
const UNIMPLEMENTED: &[c_long] = &[
    libc::SYS_clone3,
    libc::SYS_openat2,
    libc::SYS_io_uring_setup,
    libc::SYS_memfd_create,
    libc::SYS_memfd_secret,
];

const ATTRIBUTES: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
];

#[cfg(target_arch = "x86_64")]
const OLD_ATTRIBUTES: &[c_long] = &[
    libc::SYS_chmod,
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_utime,
    libc::SYS_utimes,
    libc::SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const OLD_ATTRIBUTES: &[c_long] = &[];

const NEW_NAMESPACES: i32 = libc::CLONE_NEWUSER
    | libc::CLONE_NEWNS
    | libc::CLONE_NEWPID
    | libc::CLONE_NEWNET
    | libc::CLONE_NEWIPC
    | libc::CLONE_NEWUTS
    | libc::CLONE_NEWCGROUP;

/// What no other layer in force protects. Refusing these has a cost, such as a program
/// that cannot signal its own children, so it is done only where needed.
#[derive(Clone, Copy)]
pub struct ExtraRestrictions {
    pub signals: bool,
    pub truncation: bool,
    /// The modes, owners and times of files outside.
    pub attributes: bool,
    /// The limits and scheduling of other processes.
    pub priorities: bool,
    /// System V and POSIX objects, which outlive the process that made them.
    pub shared_memory: bool,
    /// Sockets of every other family are always refused.
    pub unix_sockets: bool,
}

pub fn apply(extra: ExtraRestrictions) -> io::Result<()> {
    let mut filter = Filter::new(ARCHITECTURE.ok_or(io::ErrorKind::Unsupported)?);
    filter.on_calls(REFUSED, REFUSE);
    filter.on_calls(UNIMPLEMENTED, NOT_IMPLEMENTED);
    filter.by_argument(libc::SYS_clone, 0, &[(BPF_JSET, NEW_NAMESPACES, REFUSE)], ALLOW);
    let unix = if extra.unix_sockets { REFUSE } else { ALLOW };
    filter.by_argument(libc::SYS_socket, 0, &[(BPF_JEQ, libc::AF_UNIX, unix)], REFUSE);
    // A pair of datagram sockets could be pointed at a named one.
    filter.by_argument(libc::SYS_socketpair, 1, &[(BPF_JSET, libc::SOCK_DGRAM, REFUSE)], ALLOW);
    // Another line discipline would load more of the kernel's code for the sandbox's terminal.
    let mut requests = vec![libc::TIOCSETD as i32, libc::TIOCSTI as i32];
    // A socket's owner is sent SIGIO.
    requests.extend([0x8901, 0x8902].into_iter().filter(|_| extra.signals));
    let requests: Vec<_> = requests.into_iter().map(|request| (BPF_JEQ, request, REFUSE)).collect();
    filter.by_argument(libc::SYS_ioctl, 1, &requests, ALLOW);
    if extra.signals {
        let pid = std::process::id() as i32;
        let own = [0, pid, -pid].map(|target| (BPF_JEQ, target, ALLOW));
        for call in [libc::SYS_kill, libc::SYS_tkill, libc::SYS_tgkill] {
            filter.by_argument(call, 0, &own, REFUSE);
        }
        let queued = [libc::SYS_rt_sigqueueinfo, libc::SYS_rt_tgsigqueueinfo];
        filter.on_calls(&[&queued[..], &[libc::SYS_pidfd_send_signal]].concat(), REFUSE);
        // A descriptor's owner is sent SIGIO.
        const F_SETOWN_EX: i32 = 15;
        let owners = [libc::F_SETOWN, F_SETOWN_EX].map(|command| (BPF_JEQ, command, REFUSE));
        filter.by_argument(libc::SYS_fcntl, 1, &owners, ALLOW);
    }
    if extra.truncation {
        filter.on_calls(&[libc::SYS_truncate], REFUSE);
        let flags = [(BPF_JSET, libc::O_ACCMODE, ALLOW), (BPF_JSET, libc::O_TRUNC, REFUSE)];
        filter.by_argument(libc::SYS_openat, 2, &flags, ALLOW);
        #[cfg(target_arch = "x86_64")]
        filter.by_argument(libc::SYS_open, 1, &flags, ALLOW);
    }
    if extra.attributes {
        filter.on_calls(&[ATTRIBUTES, OLD_ATTRIBUTES].concat(), FAKE_SUCCESS);
    }
    if extra.priorities {
        filter.on_calls(&[libc::SYS_setpriority, libc::SYS_ioprio_set], FAKE_SUCCESS);
        for call in [
            libc::SYS_prlimit64,
            libc::SYS_sched_setaffinity,
            libc::SYS_sched_setscheduler,
            libc::SYS_sched_setparam,
            libc::SYS_sched_setattr,
        ] {
            filter.by_argument(call, 0, &[(BPF_JEQ, 0, ALLOW)], REFUSE);
        }
    }
    if extra.shared_memory {
        filter.on_calls(&[libc::SYS_shmget, libc::SYS_shmat, libc::SYS_shmctl], REFUSE);
        filter.on_calls(&[libc::SYS_semget, libc::SYS_semop, libc::SYS_semctl], REFUSE);
        filter.on_calls(&[libc::SYS_msgget, libc::SYS_msgsnd, libc::SYS_msgrcv], REFUSE);
        filter.on_calls(&[libc::SYS_msgctl, libc::SYS_mq_open, libc::SYS_mq_unlink], REFUSE);
    }
    filter.install()
}

struct Filter(Vec<libc::sock_filter>);

impl Filter {
    // Offsets in `seccomp_data`. An argument's low half comes first on these processors.
    const CALL: u32 = 0;
    const CONVENTION: u32 = 4;
    const ARGUMENTS: u32 = 16;

    fn new(architecture: u32) -> Filter {
        let mut filter = Filter(Vec::new());
        filter.load(Filter::CONVENTION);
        filter.push(BPF_JMP | BPF_JEQ, architecture, 1, 0);
        filter.push(BPF_RET, NOT_IMPLEMENTED, 0, 0);
        filter.load(Filter::CALL);
        filter.return_if(BPF_JGE, FIRST_UNKNOWN_CALL, NOT_IMPLEMENTED);
        filter
    }

    fn push(&mut self, code: u32, k: u32, skip_if_true: u8, skip_if_false: u8) {
        self.0.push(libc::sock_filter {
            code: code as u16,
            jt: skip_if_true,
            jf: skip_if_false,
            k,
        });
    }

    fn load(&mut self, offset: u32) {
        self.push(BPF_LD | BPF_W | BPF_ABS, offset, 0, 0);
    }

    fn return_if(&mut self, test: u32, value: u32, action: u32) {
        self.push(BPF_JMP | test, value, 0, 1);
        self.push(BPF_RET, action, 0, 0);
    }

    fn on_calls(&mut self, calls: &[c_long], action: u32) {
        calls.iter().for_each(|&call| self.return_if(BPF_JEQ, call as u32, action));
    }

    /// Takes the action of the first `(test, value, action)` that the call's argument passes.
    fn by_argument(&mut self, call: c_long, index: u32, tests: &[(u32, i32, u32)], otherwise: u32) {
        self.push(BPF_JMP | BPF_JEQ, call as u32, 0, 2 * tests.len() as u8 + 2);
        self.load(Filter::ARGUMENTS + 8 * index);
        tests.iter().for_each(|&(test, value, action)| self.return_if(test, value as u32, action));
        self.push(BPF_RET, otherwise, 0, 0);
    }

    fn install(mut self) -> io::Result<()> {
        self.push(BPF_RET, ALLOW, 0, 0);
        let program = libc::sock_fprog { len: self.0.len() as u16, filter: self.0.as_mut_ptr() };
        let mode = libc::c_ulong::from(libc::SECCOMP_MODE_FILTER);
        // SAFETY: the kernel copies the program, which lives until the call returns.
        check(unsafe { libc::prctl(libc::PR_SET_SECCOMP, mode, &raw const program) }).map(drop)
    }
}
