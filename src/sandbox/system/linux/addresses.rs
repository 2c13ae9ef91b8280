//! Giving a program the same addresses on every run.

/// Asks for the current personality without changing it.
const QUERY_PERSONALITY: libc::c_ulong = 0xffff_ffff;

/// Turns address randomisation off for the programs that this process starts, so that memory which
/// one never set holds the same on every run. A container may refuse, and programs then run as usual.
pub fn turn_off_randomisation() {
    // SAFETY: the call takes a plain number, and changes nothing until the next `exec`.
    let personality = |flags| unsafe { libc::personality(flags) };
    if let Ok(current) = libc::c_ulong::try_from(personality(QUERY_PERSONALITY)) {
        personality(current | libc::ADDR_NO_RANDOMIZE as libc::c_ulong);
    }
}
