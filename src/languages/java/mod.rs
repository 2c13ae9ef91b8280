//! Java: a warm compiler shared by all submissions, and a driver that serves many cases in one JVM.

mod compiler;
mod data;
mod jvm;
mod kit;
mod runner;

use std::sync::{Mutex, OnceLock};

pub use compiler::{Classes, compile};
pub use runner::Runner;

use super::build::Site;
use super::recipe::Overhead;
use super::slots::Slots;
use crate::model::Fault;

/// What a JVM needs besides the student's heap and threads.
pub const OVERHEAD: Overhead = Overhead::new(300, 160, 32);

/// One warm compiler keeps about this many running programs supplied.
const JOBS_PER_COMPILER: usize = 4;

/// What the Java submissions of one command share.
pub struct Shared {
    kit: OnceLock<Result<kit::Kit, Fault>>,
    compiler_slots: Slots,
    idle_compilers: Mutex<Vec<jvm::Jvm>>,
    /// A driver that was started early, and has seen no student's code yet.
    spare_driver: Mutex<Option<jvm::Jvm>>,
    /// Starting early only pays when there is a core to do it on.
    starts_early: bool,
}

impl Shared {
    pub fn new(jobs: usize) -> Shared {
        let jobs = jobs.min(std::thread::available_parallelism().map_or(1, usize::from));
        Shared {
            kit: OnceLock::new(),
            compiler_slots: Slots::new(jobs.div_ceil(JOBS_PER_COMPILER)),
            idle_compilers: Mutex::default(),
            spare_driver: Mutex::default(),
            starts_early: jobs > 1,
        }
    }
}

fn kit(site: &Site) -> Result<&kit::Kit, Fault> {
    site.pool.java.kit.get_or_init(|| kit::Kit::obtain(site)).as_ref().map_err(Fault::clone)
}
