//! The warm JVMs that all Java submissions of one command share.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::case_server;
use super::classes::Classes;
use super::compiler::{self, Compiled, Library};
use super::jvm::{Jvm, JvmConfig};
use super::support::Support;
use crate::languages::build::{BuildContext, BuildResult};
use crate::languages::slots::Slots;
use crate::model::{Fault, Files, Limits};
use crate::parallel;

/// One warm compiler keeps up with about this many running programs.
const JOBS_PER_COMPILER: usize = 4;

pub struct Services {
    support: OnceLock<Result<Support, Fault>>,
    compiler_slots: Slots,
    idle_compilers: Mutex<Vec<Jvm>>,
    /// A server that was started early, and has seen no student's code yet.
    spare_server: Mutex<Option<Jvm>>,
    /// Starting a server early only pays when there is a core to do it on.
    starts_spares: bool,
}

impl Services {
    pub fn of(context: &BuildContext) -> Arc<Services> {
        context.resources.service(|| {
            let cores = parallel::cores();
            let jobs = context.resources.jobs.min(cores);
            Services {
                support: OnceLock::new(),
                compiler_slots: Slots::new(jobs.div_ceil(JOBS_PER_COMPILER)),
                idle_compilers: Mutex::default(),
                spare_server: Mutex::default(),
                starts_spares: jobs > 1,
            }
        })
    }

    pub fn compile(&self, context: &BuildContext) -> BuildResult<Classes> {
        self.with_compiler(context, |server, is_cold| {
            if is_cold {
                // The limits are not known yet, so guess the default ones.
                let config = case_server::config(&Limits::default(), context.plan.class.is_some());
                self.start_spare(context, config);
            }
            compiler::compile(server, &context.files, &context.plan, &context.dependencies.jars)
        })
    }

    pub fn compile_tests(
        &self,
        context: &BuildContext,
        sources: &Files,
        library: &Library,
    ) -> BuildResult<Compiled> {
        self.with_compiler(context, |server, _| {
            compiler::request(server, sources.iter(), &Files::new(), library)
        })
    }

    /// `work` is also told whether the compiler has only just been started.
    fn with_compiler<T>(
        &self,
        context: &BuildContext,
        work: impl FnOnce(&mut Jvm, bool) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let support = self.support(context)?;
        let _compiler_slot = self.compiler_slots.acquire();
        let _slot = context.resources.slots.acquire();
        let idle = self.idle_compilers.lock().pop();
        let is_cold = idle.is_none();
        let mut server = idle.map_or_else(|| support.open(context, compiler::config()), Ok)?;
        server.start();
        let compiled = work(&mut server, is_cold)?;
        self.idle_compilers.lock().push(server);
        Ok(compiled)
    }

    /// A server that has run nothing.
    pub fn take_server(&self, context: &BuildContext, config: &JvmConfig) -> Result<Jvm, Fault> {
        let spare = self.spare_server.lock().take_if(|spare| spare.config == *config);
        spare.map_or_else(|| self.support(context)?.open(context, config.clone()), Ok)
    }

    /// Starts the server that the next session will need, so that it is ready by then.
    pub fn start_spare(&self, context: &BuildContext, config: JvmConfig) {
        let mut spare = self.spare_server.lock();
        if self.starts_spares && spare.as_ref().is_none_or(|spare| spare.config != config) {
            *spare = self.support(context).and_then(|support| support.open(context, config)).ok();
            spare.iter_mut().for_each(Jvm::start);
        }
    }

    fn support(&self, context: &BuildContext) -> Result<&Support, Fault> {
        self.support.get_or_init(|| Support::load_or_create(context)).as_ref().map_err(Fault::clone)
    }
}
