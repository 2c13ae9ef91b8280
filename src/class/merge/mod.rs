//! `merge` has two jobs: joining the shards of one grading, and joining markers' copies of a class.

mod copies;
mod shards;
mod students;

pub use copies::Copies;
pub use shards::Shards;
