//! What came of the steps of a suite, such as a notebook's cells, over all its processes.

use std::collections::{BTreeSet, HashMap};

use super::protocol::Reader;
use crate::languages::records::{self, Record};
use crate::model::Failure;

#[derive(Default)]
pub struct StepLog {
    has_steps: bool,
    failures: HashMap<String, Failure>,
    /// The ids of those that ended a process.
    fatal: BTreeSet<String>,
    /// Of the notebooks that tests imported.
    imported_cells: Vec<Failure>,
}

impl StepLog {
    /// Says whether the next process will get further.
    pub fn add(&mut self, id: String, failure: Option<&Failure>, is_fatal: bool) -> bool {
        self.has_steps = true;
        self.failures.extend(failure.map(|failure| (id.clone(), failure.clone())));
        is_fatal && self.fatal.insert(id)
    }

    /// The next process would run it as a step.
    pub fn add_fatal_test(&mut self, id: &str) {
        self.fatal.extend(self.has_steps.then(|| id.to_owned()));
    }

    pub fn write_fatal(&self, request: &mut Vec<u8>) {
        if !self.fatal.is_empty() {
            records::write(request, &self.fatal);
        }
    }

    /// Those that bear on the turn with these records.
    pub fn failed_cells(&mut self, records: &[Record], reader: &Reader) -> Vec<Failure> {
        for failure in reader.failed_cells(records) {
            if !self.imported_cells.contains(&failure) {
                self.imported_cells.push(failure);
            }
        }
        let named = records.iter().filter(|record| record.kind() == "after");
        let ids = named.flat_map(|record| (1..record.len()).map(|at| record.text(at)));
        ids.filter_map(|id| self.failures.get(&*id)).chain(&self.imported_cells).cloned().collect()
    }
}
