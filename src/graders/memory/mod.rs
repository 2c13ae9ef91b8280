//! `memory_check`: a case must also run with no memory error and no leak.

mod diagnoser;
mod judge;

pub use diagnoser::MemoryDiagnoser;
pub use judge::{MEMORY, MemoryJudge};
