//! Turning the addresses in reports into lines of the submission.

use std::collections::{BTreeMap, BTreeSet};

use super::report::SanitizerReport;
use super::tasks::{LINES_FILE, symbol_task};
use crate::languages::crash::Frame;
use crate::languages::paths::within_work_folder;
use crate::languages::project::Project;
use crate::model::{Run, Task};
use crate::text;

#[derive(Default)]
pub struct Symbols {
    /// Only the addresses that lie in the project's files.
    frames: BTreeMap<u64, Frame>,
    instructors: BTreeSet<String>,
}

impl Symbols {
    /// The task whose run [`Symbols::read`] takes. `None` if the reports have no address.
    pub fn task<'a>(reports: impl Iterator<Item = &'a SanitizerReport>) -> Option<Task> {
        let addresses: BTreeSet<u64> = reports.flat_map(SanitizerReport::addresses).collect();
        (!addresses.is_empty()).then(|| symbol_task(&addresses))
    }

    /// `None` if no address has a line, so that the lookup itself must have failed.
    pub fn read(run: &Run, project: &Project) -> Option<Symbols> {
        let listing = text::output(&run.stdout);
        Some(Symbols::parse(&listing, project))
            .filter(|it| !it.frames.is_empty() || listing.contains("\t/"))
    }

    /// The run of a test brings its own.
    pub fn of_test(run: &Run, project: &Project) -> Option<Symbols> {
        Some(Symbols::parse(&text::output(run.files.get(LINES_FILE)?), project))
    }

    fn parse(listing: &str, project: &Project) -> Symbols {
        let is_tests = |file: &String| project.suite.iter().any(|it| it.files.contains_key(file));
        let entry = |line: &str| {
            let [address, number, path, function] = line.split('\t').collect::<Vec<_>>()[..] else {
                return None;
            };
            let (address, number) = (address.strip_prefix("0x")?, number.parse().ok()?);
            let function = function.split('(').next().unwrap_or_default();
            // The path is within the folder of the build, or else in full.
            let inner = within_work_folder(path);
            let relative = Some(path).filter(|path| !path.starts_with('/'));
            let mut frames = inner.chain(relative).map(|file| Frame::new(file, number, function));
            let frame =
                frames.find(|frame| frame.is_in(project.files()) || is_tests(&frame.file))?;
            Some((u64::from_str_radix(address, 16).ok()?, frame))
        };
        let frames: BTreeMap<u64, Frame> = listing.lines().filter_map(entry).collect();
        let files = frames.values().map(|frame| &frame.file);
        let instructors = files.filter(|file| project.is_instructors(file) || is_tests(file));
        Symbols { instructors: instructors.cloned().collect(), frames }
    }

    /// Whether the allocator was called from a line of the student's, and not from a library's header.
    pub(super) fn is_own_call(&self, stack: &[u64]) -> bool {
        let caller = stack.get(1).and_then(|at| self.frames.get(at));
        caller.is_some_and(|frame| !self.instructors.contains(&frame.file))
    }

    /// From the student's innermost frame outwards, or the instructor's if the student has none.
    pub(super) fn frames(&self, stack: &[u64]) -> Vec<Frame> {
        let all: Vec<Frame> = stack.iter().filter_map(|at| self.frames.get(at)).cloned().collect();
        let first = all.iter().position(|frame| !self.instructors.contains(&frame.file));
        all[first.unwrap_or(0)..].to_vec()
    }
}
