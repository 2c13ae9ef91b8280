//! The libraries that a spec names, and installing them in the cache.

mod declared;
mod install;
mod maven;
mod npm;
mod pip;
mod system;

pub use declared::Dependencies;
pub use maven::{MavenProject, jars_in};
pub use npm::{LOCK_FILE, NpmProject};
pub use system::{PREFIXES_VARIABLE, apt_command, library_prefixes, missing_apt};
