//! The environment that every graded program gets.

const LOCALE: &str = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };
/// Set for every graded program.
const CONFINED_VARIABLE: &str = "WHYMARK_CONFINED";

pub const FIXED_ENVIRONMENT: [(&str, &str); 5] = [
    ("LANG", LOCALE),
    ("LC_ALL", LOCALE),
    ("TZ", "UTC"),
    ("TERM", "dumb"),
    (CONFINED_VARIABLE, "1"),
];

/// Whether this process was started by a graded program.
pub fn is_confined() -> bool {
    #[cfg(unix)]
    if super::unix::has_fixed_limits() {
        return true;
    }
    std::env::var_os(CONFINED_VARIABLE).is_some()
}
