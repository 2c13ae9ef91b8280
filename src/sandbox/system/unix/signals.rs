//! The signals that the grader and a helper handle.

use std::io::{self, PipeReader};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::OnceLock;

use crate::sandbox::system::error::check;

/// Readable after a `SIGCHLD`, so that one `poll` waits for output and for children.
pub static SIGCHLD_PIPE: OnceLock<PipeReader> = OnceLock::new();

pub fn install_sigchld_handler() -> io::Result<()> {
    let (reader, writer) = io::pipe()?;
    signal_hook::low_level::pipe::register(libc::SIGCHLD, writer)?;
    SIGCHLD_PIPE.get_or_init(|| reader);
    Ok(())
}

/// While `SIGCHLD` is ignored, as a caller may leave it, no child's exit status can be read.
pub fn restore_sigchld() {
    // SAFETY: the default action runs no code. The call cannot fail for this signal.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
}

/// Ignored and blocked signals are inherited through `exec`. `SIGPIPE` stays ignored in the helper,
/// and `Command` restores it for each program.
pub fn reset_all() -> io::Result<()> {
    let kept = [libc::SIGKILL, libc::SIGSTOP, libc::SIGPIPE];
    // SAFETY: default actions run no code, and the pointers are to a live set.
    unsafe {
        for signal in (1..32).filter(|signal| !kept.contains(signal)) {
            check(libc::signal(signal, libc::SIG_DFL) as i64)?;
        }
        let mut none = std::mem::zeroed();
        check(libc::sigemptyset(&mut none))?;
        check(libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut())).map(drop)
    }
}

/// Keeps the terminal's Ctrl-C from a helper, which must live to clean up.
pub fn detach(command: &mut Command) {
    command.process_group(0);
}

/// Handles Ctrl-C, `kill` and a closed terminal. Under `nohup` the last stays ignored.
pub fn on_interrupt(handler: fn()) -> io::Result<()> {
    // SAFETY: ignoring a signal runs no code.
    let ignore_hangup = || check(unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) } as i64);
    let was_ignored = ignore_hangup()? == libc::SIG_IGN as i64;
    ctrlc::set_handler(handler).map_err(io::Error::other)?;
    if was_ignored {
        ignore_hangup()?;
    }
    Ok(())
}
