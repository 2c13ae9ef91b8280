//! A function whose name is nearly the one that a call needs.

use itertools::Itertools;

use crate::graders::functions::called_names;
use crate::model::{Finding, Location};

const MAX_EDITS: usize = 2;

/// `functions` are the student's.
pub fn point_out_near_name(
    finding: &mut Finding,
    expression: &str,
    functions: &[(String, Location)],
) {
    let called = called_names(expression).collect_vec();
    let missing = called.iter().filter(|name| functions.iter().all(|(own, _)| own != **name));
    let unused = functions.iter().filter(|(own, _)| !called.contains(&own.as_str()));
    let plain = |name: &str| name.to_lowercase().replace('_', "");
    let near = missing.cartesian_product(unused).find(|(wanted, (own, _))| {
        strsim::damerau_levenshtein(&plain(wanted), &plain(own))
            <= (wanted.len() / 4).min(MAX_EDITS)
    });
    if let Some((wanted, (own, location))) = near {
        finding.message += &format!(" You have {own}, which must be spelt {wanted}.");
        finding.location = Some(location.clone());
    }
}
