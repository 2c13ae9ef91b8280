//! A function whose name is nearly the one that a call needs.

use itertools::Itertools;

use crate::languages::Project;
use crate::model::{Finding, Location};
use crate::syntax::{DeclarationKind, ParsedFile, declarations};
use crate::text;

const MAX_EDITS: usize = 2;

pub fn point_out_near_name(finding: &mut Finding, expression: &str, project: &Project) {
    let own = project.own_sources().filter_map(|path| Some((path, project.files().get(path)?)));
    let functions = own.flat_map(|(path, saved)| {
        let all = declarations(&ParsedFile::new(path, text::decode(saved))).into_iter();
        all.filter(|one| one.kind == DeclarationKind::Function).map(move |one| (path, one))
    });
    let functions = functions.collect_vec();
    let name_before =
        |(at, _)| expression[..at].rsplit(|c: char| !c.is_alphanumeric() && c != '_').next();
    let called = expression.match_indices('(').filter_map(name_before).collect_vec();
    let missing = called.iter().filter(|name| functions.iter().all(|(_, own)| own.name != **name));
    let unused = functions.iter().filter(|(_, own)| !called.contains(&&*own.name));
    let plain = |name: &str| name.to_lowercase().replace('_', "");
    let near = missing.cartesian_product(unused).find(|(wanted, (_, own))| {
        strsim::damerau_levenshtein(&plain(wanted), &plain(&own.name))
            <= (wanted.len() / 4).min(MAX_EDITS)
    });
    if let Some((wanted, (path, own))) = near {
        finding.message += &format!(" You have {}, which must be spelt {wanted}.", own.name);
        finding.location = Some(Location::new((*path).clone(), own.line));
    }
}
