//! A suite whose test files are built and run apart, so that one cannot cost another's tests.

use std::collections::BTreeSet;
use std::time::Duration;

use super::declared::complete_listing;
use crate::languages::build::{BuildContext, BuildResult, CompileError, Executable, Session};
use crate::model::{Fault, Limits, Run, Task, Test, TestResult, TestStatus};
use crate::sandbox::Peer;

pub struct Part {
    /// What the ids of its tests begin with.
    pub prefix: String,
    pub built: Result<Box<dyn Executable>, CompileError>,
}

pub struct Parts {
    parts: Vec<Part>,
    /// The instructor's files that the submission's code uses.
    reached: Vec<String>,
}

impl Part {
    pub fn of_file(path: &str, built: Result<Box<dyn Executable>, CompileError>) -> Part {
        Part { prefix: format!("{path}::"), built }
    }
}

impl Parts {
    /// The reference must build with every part. Other work does not compile if no part does, unless
    /// the error lies in the instructor's files, which may be hidden.
    pub fn join(context: &BuildContext, mut parts: Vec<Part>, reached: Vec<String>) -> BuildResult {
        let (suite, has_none) = (&context.suite, parts.iter().all(|part| part.built.is_err()));
        let is_fatal = |error: &CompileError| {
            let is_in_tests = error.location.iter().any(|at| suite.files.contains_key(&at.file));
            suite.ids.is_none() || has_none && !is_in_tests
        };
        if let Some(at) = parts.iter().position(|part| part.built.as_ref().is_err_and(is_fatal)) {
            return Ok(parts.swap_remove(at).built);
        }
        Ok(Ok(Box::new(Parts { parts, reached })))
    }
}

impl Executable for Parts {
    fn open<'a>(
        &'a self,
        context: &'a BuildContext,
        limits: &Limits,
    ) -> Result<Box<dyn Session + 'a>, Fault> {
        let sessions = self.parts.iter().map(|_| None).collect();
        Ok(Box::new(PartsSession { suite: self, context, limits: *limits, sessions }))
    }

    fn startup_time(&self) -> Duration {
        let built = self.parts.iter().flat_map(|part| &part.built);
        built.map(|part| part.startup_time()).max().unwrap_or(Duration::MAX)
    }
}

struct PartsSession<'a> {
    suite: &'a Parts,
    context: &'a BuildContext,
    limits: Limits,
    /// Each is opened for its first test.
    sessions: Vec<Option<Box<dyn Session + 'a>>>,
}

impl PartsSession<'_> {
    fn run_part(&mut self, index: usize, task: &Task) -> Result<Run, Fault> {
        let executable = match &self.suite.parts[index].built {
            Ok(executable) => executable,
            Err(error) => {
                let why = format!("The tests do not compile with your code: {}", error.summary());
                let tests = vec![TestResult::new(Test::default(), TestStatus::Unfit(why))];
                return Ok(Run { tests, ..Run::default() });
            }
        };
        let session = self.sessions[index].take();
        let session = session.map_or_else(|| executable.open(self.context, &self.limits), Ok)?;
        self.sessions[index].insert(session).run(task, None)
    }

    fn run_all(&mut self) -> Result<Run, Fault> {
        let mut all = Run { read: Some(BTreeSet::new()), ..Run::default() };
        for index in 0..self.sessions.len() {
            let run = self.run_part(index, &Task::AllTests)?;
            self.sessions[index] = None;
            all.tests.extend(run.tests);
            all.read = all.read.zip(run.read).map(|(known, read)| &known | &read);
        }
        let suite = &self.context.suite;
        if suite.ids.is_none() {
            complete_listing(&mut all.tests, &suite.files, &suite.test_files);
        }
        all.tests.iter_mut().take(1).for_each(|it| it.reached.extend(self.suite.reached.clone()));
        Ok(all)
    }
}

impl Session for PartsSession<'_> {
    fn run(&mut self, task: &Task, _: Option<Peer>) -> Result<Run, Fault> {
        let (Task::Test { id } | Task::TestAlone { id }) = task else { return self.run_all() };
        match self.suite.parts.iter().position(|part| id.starts_with(&part.prefix)) {
            Some(index) => self.run_part(index, task),
            None => Ok(Run::default()),
        }
    }
}
