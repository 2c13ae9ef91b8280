//! The author's check: is the assignment sound, fair and strong?

mod criteria;
mod edits;
mod fixtures;
mod frameworks;
mod mistakes;
mod reference;
mod remark;
mod submissions;
mod trial;

pub use remark::{Remark, Severity};

use crate::model::{Error, Fault};
use crate::pipeline::Pipeline;
use crate::runner::RunError;
use crate::spec::Spec;

pub struct Section {
    pub title: &'static str,
    pub remarks: Vec<Remark>,
}

const REFERENCE: &str = "Reference";

type Check = fn(&Spec, &Pipeline<'_>) -> Result<Vec<Remark>, RunError>;

/// Hands over each section as soon as it is done.
pub fn verify(
    spec: &Spec,
    pipeline: &Pipeline<'_>,
    on_section: &mut dyn FnMut(Section) -> Result<(), Fault>,
) -> Result<(), Error> {
    let checks: [(&str, Check); 8] = [
        ("Cases", fixtures::check),
        (REFERENCE, reference::check),
        ("Test frameworks", frameworks::check),
        ("Criteria", criteria::check),
        ("Starter", submissions::starters),
        ("Examples", submissions::examples),
        ("Mistakes", mistakes::check),
        ("Edits to the reference", edits::check),
    ];
    for (title, check) in checks {
        let remarks = check(spec, pipeline)
            .or_else(|error| remark::from_error("program", error).map(|remark| vec![remark]))?;
        if !remarks.is_empty() {
            on_section(Section { title, remarks })?;
        }
        // The later sections grade submissions, which needs a driver that works.
        if pipeline.cases().is_err() || (title == REFERENCE && pipeline.check_driver().is_err()) {
            break;
        }
    }
    Ok(())
}
