//! Writing the side-by-side pages of the most similar pairs.

use std::collections::BTreeMap;

use super::fingerprints::StarterCode;
use super::groups::worth_showing;
use super::passages::side_by_side;
use crate::model::{Class, Fault, PairComparison};
use crate::report::html;
use crate::results::ResultsWriter;

const MAX_PAGES: usize = 25;

/// Also removes those that an earlier run left. `folders` has a student's for each submission.
pub fn write_pair_pages(
    class: &mut Class,
    folders: &BTreeMap<String, String>,
    starter: &StarterCode,
    writer: &ResultsWriter,
) -> Result<(), Fault> {
    let sources = |name: &String| Some(writer.reader.record(folders.get(name)?)?.sources);
    let mut positions = worth_showing(&class.similarity, &class.similar_groups).into_iter();
    for number in 1..=MAX_PAGES {
        let Some(position) = positions.next() else {
            writer.write_pair_page(number, None)?;
            continue;
        };
        let pair = &class.similarity[position];
        let [a, b] = [&pair.a, &pair.b].map(|name| sources(name).unwrap_or_default());
        let page =
            html::pair(&PairComparison { pair, class, sides: side_by_side(&a, &b, starter) });
        class.similarity[position].page = Some(writer.write_pair_page(number, Some(&page))?);
    }
    Ok(())
}
