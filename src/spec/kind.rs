//! The interface between loading a spec and the kind of assignment that its `rules` key names.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::dir::SpecDir;
use super::io::tables::CaseTable;
use crate::graders::{CaseSource, Draw, Generator, Oracle, Shrinker};
use crate::model::{AuthorError, Case};

/// Makes cases from what a spec says of them. The caller gives each its name.
pub trait CaseReader {
    /// The input files that match a glob.
    fn fixtures(&self, pattern: &str, dir: &SpecDir) -> Result<Vec<String>, AuthorError>;

    /// The case of a table, and of the input file at `path` if there is one.
    fn read(
        &self,
        table: &CaseTable,
        path: Option<&str>,
        dir: &mut SpecDir,
    ) -> Result<Case, AuthorError>;

    /// The kind of input for a `generate` table that asks for this one.
    fn input_kind(&self, wanted: Option<&str>) -> Result<Option<&'static str>, AuthorError>;

    /// Its input is empty if a program has to be run for it.
    fn generated(&self, draw: &Draw) -> Result<Case, AuthorError>;
}

/// The cases that the criteria name.
pub struct CollectedCases {
    pub cases: Vec<Case>,
    /// For each generated case, by its index.
    pub draws: BTreeMap<usize, Draw>,
    /// For each case of a `cases` key, by its index, where it is first written.
    pub tables: BTreeMap<usize, String>,
    /// For each criterion, the indexes of its cases.
    pub by_criterion: Vec<Vec<usize>>,
    /// For each criterion of tests, by its index: each case's share of its points.
    pub shares: BTreeMap<usize, BTreeMap<usize, u64>>,
}

/// Where an assignment's inputs and answers come from.
pub struct Inputs {
    pub source: Arc<dyn CaseSource>,
    pub oracle: Arc<dyn Oracle>,
    pub generator: Option<Arc<dyn Generator>>,
    /// The generator's kinds of input, if it has any.
    pub kinds: Vec<&'static str>,
    pub shrinker: Option<Arc<dyn Shrinker>>,
}
