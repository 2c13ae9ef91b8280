//! Running other people's programs: limits, capture and confinement.
//!
//! The grader never starts such a program itself. It starts its own binary again as a small,
//! single-threaded *helper*, which enters a [`Sandbox`], reads requests from a pipe, and starts,
//! monitors and kills each program. A helper whose pipe closes kills everything that it started and
//! removes its folder, so even a grader that is killed leaves nothing running.

mod client;
mod confinement;
mod helper;
mod layer;
mod protocol;
mod registry;
mod system;
mod tools;

pub use client::{Peer, Sandbox};
pub use confinement::Confinement;
pub use helper::run_helper_if_asked;
pub use layer::Layer;
pub use protocol::{
    Access, Budget, Collect, Console, End, Launch, Outcome, Pause, Place, Resume, Stage,
};
pub use tools::{tool_path, tool_text};
