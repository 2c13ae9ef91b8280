//! What a built-in kind of assignment consists of. Its parts never print, spawn or read a file.

use std::sync::Arc;

use crate::graders::{Grader, Shrinker};
use crate::model::{AuthorError, Bytes, Case};
use crate::rng::SeededRng;

pub struct Assignment {
    /// Grades a submission that is a whole program.
    pub grader: Arc<Grader>,
    /// Grades a submission for which its harness can be built, by calling the methods of a class.
    pub class_grader: Option<Arc<Grader>>,
    pub engine: Arc<dyn Engine>,
    pub generator: Option<Arc<dyn InputGenerator>>,
    pub shrinker: Option<Arc<dyn Shrinker>>,
    /// The cases that need no fixture. A criterion names them by `@` and their `built_in` field.
    pub built_in_cases: Vec<Case>,
    /// Set when scores are not repeatable, and says why. Such runs are never cached.
    pub nondeterminism: Option<&'static str>,
}

impl Assignment {
    pub fn new(grader: Grader, engine: Arc<dyn Engine>) -> Assignment {
        Assignment {
            grader: Arc::new(grader),
            class_grader: None,
            engine,
            generator: None,
            shrinker: None,
            built_in_cases: Vec::new(),
            nondeterminism: None,
        }
    }
}

/// The reference implementation.
pub trait Engine: Send + Sync {
    /// A fixture in its clean form, if it obeys the spec's options.
    fn clean_input(&self, saved: &[u8]) -> Result<Bytes, AuthorError>;

    /// What a right program prints. The options' limits on fixtures do not apply.
    fn solve(&self, saved: &[u8]) -> Result<String, AuthorError>;
}

pub trait InputGenerator: Send + Sync {
    /// The kinds of input that it makes, the default first.
    fn kinds(&self) -> Vec<&'static str>;

    /// A valid input in its clean form, for a size from 1 to 100. `None` when the options allow none.
    ///
    /// Stored seeds depend on this: the same `rng` must give the same input in every release.
    fn generate(&self, kind: &str, size: usize, rng: &mut SeededRng) -> Option<String>;
}
