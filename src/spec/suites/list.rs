//! The file that lists a criterion's tests, in a copy of a spec that has no reference to run.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::languages::Subject;
use crate::model::{AuthorError, Test};
use crate::text;

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TestList {
    pub format: u32,
    /// The framework's name, which the files that are left may no longer tell.
    pub framework: String,
    pub subjects: Vec<Subject>,
    pub tests: Vec<ListedTest>,
    /// See [`Suite::others`](crate::languages::Suite::others).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub others: Option<Vec<String>>,
    /// The files that the student's code may not use.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub private: BTreeSet<String>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ListedTest {
    /// The name of its case.
    pub case: String,
    /// Its part of the criterion's points, in the units of `withheld`.
    pub share: u64,
    /// Its place in the run of all the framework's tests.
    pub position: usize,
    pub test: Test,
}

impl TestList {
    pub const FORMAT: u32 = 1;

    pub fn read(saved: &[u8]) -> Result<TestList, AuthorError> {
        let help = "`whymark publish` writes this file; get a new copy of the kit";
        let list = serde_json::from_str::<TestList>(&text::decode(saved));
        match list.map_err(|error| error.to_string()) {
            Ok(list) if list.format == TestList::FORMAT => Ok(list),
            Ok(list) => Err(AuthorError::new(format!(
                "this whymark cannot read a list of format {}",
                list.format
            ))
            .help("use a newer whymark")),
            Err(why) => {
                Err(AuthorError::new(format!("this is not a list of tests: {why}")).help(help))
            }
        }
    }
}
