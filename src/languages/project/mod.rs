//! Reading a submission's files to decide what to build. Nothing here touches the disk.

mod clean;
mod group;
mod inspect;
mod overlay;
mod portability;
mod rank;
#[cfg(test)]
mod tests;

pub use inspect::{Project, inspect};
pub use overlay::overlay_for;
