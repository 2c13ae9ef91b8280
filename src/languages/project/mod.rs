//! Reading a submission's files to decide what to build. Nothing here touches the disk.

mod clean;
mod data_files;
mod group;
mod inspect;
mod overlay;

mod rank;
#[cfg(test)]
mod tests;

pub use clean::{clean, reencode};
pub use inspect::{Project, inspect};
pub use overlay::overlay_for;
