//! The names of the checks of the match-3 assignment.

pub const RUNS: &str = "runs";
pub const POINTS: &str = "points";
pub const FALL: &str = "fall";
pub const REFILL: &str = "refill";
pub const CASCADE: &str = "cascade";
pub const TOTAL: &str = "total";
pub const RESULT: &str = "result";
pub const VARIETY: &str = "variety";
