//! The helper's errors.

use std::{fmt, io};

/// Adds what was being attempted to an error.
pub fn context<E: fmt::Display>(attempt: impl fmt::Display) -> impl FnOnce(E) -> io::Error {
    move |error| io::Error::other(format!("could not {attempt}: {error}"))
}

/// The end of the grader's pipe, which makes the helper exit in silence.
pub fn grader_exited() -> io::Error {
    io::ErrorKind::UnexpectedEof.into()
}

/// The result of a libc call that returns a negative number on failure.
#[cfg(unix)]
pub fn check<T: Into<i64> + Copy>(result: T) -> io::Result<T> {
    if result.into() < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

/// The result of a Windows call that returns zero on failure.
#[cfg(windows)]
pub fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
