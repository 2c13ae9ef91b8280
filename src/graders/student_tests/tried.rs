//! What came of running a student's tests.

/// More tests than this are left out.
pub const MAX_TESTS: usize = 500;
/// Why a test of the starter's is left out.
pub const GIVEN: &str = "it was given to you";

/// Nothing in it comes from a run on staff's code, except which tests passed.
#[derive(Clone, Default)]
pub struct Tried {
    /// How many tests count.
    pub valid: usize,
    /// The others' names, each with the reason.
    pub left_out: Vec<[String; 2]>,
    /// For each bug, the name of the first test that fails on it.
    pub catches: Vec<Option<String>>,
    /// Some test passed in one run and failed in another.
    pub has_varied: bool,
    /// How many of those that count are the same as the spec's visible ones.
    pub copied: usize,
}

impl Tried {
    pub fn leave_out(&mut self, name: impl Into<String>, why: impl Into<String>) {
        self.left_out.push([name.into(), why.into()]);
    }
}
