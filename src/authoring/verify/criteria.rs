//! What whymark chose for criteria that leave something open, such as the bugs of `student_tests`.

use super::remark::{Remark, Severity};
use crate::model::Evidence;
use crate::pipeline::Pipeline;
use crate::runner::RunError;
use crate::spec::Spec;

pub fn check(spec: &Spec, _: &Pipeline<'_>) -> Result<Vec<Remark>, RunError> {
    let remarks = spec.document.criteria.iter().filter_map(|criterion| {
        let (sentence, lines) = criterion.kind()?.1.generated()?;
        let evidence = vec![Evidence::log("They are", &lines.join("\n"))];
        Some(Remark { evidence, ..Remark::new(Severity::Ok, &criterion.name, sentence) })
    });
    Ok(remarks.collect())
}
