//! A metamutant for Python: `metamutant.py` writes each version's file in turn, and runs the entry on it.

use serde_json::json;

use crate::languages::metamutant_support::{LINES_PER_FILE, MetamutantSupport, Version};
use crate::languages::plan::BuildPlan;
use crate::model::Files;

pub const SUPPORT: MetamutantSupport =
    MetamutantSupport { write, copies: None, cost: 1, max_steps: 200_000 };

const ENTRY: &str = "whymark-metamutant.py";

fn write(files: &mut Files, plan: &mut BuildPlan, versions: &[Version<'_>]) -> Option<Vec<usize>> {
    // Its cells are run apart, with a timer of their own.
    if super::notebook::is_among(files) {
        return None;
    }
    let edits = versions.iter().map(|Version { number, path, changes }| {
        let changes = changes.iter().map(|c| json!([c.range.start, c.range.end, c.text]));
        json!([number, path, changes.collect::<Vec<_>>()])
    });
    let own = plan.sources.iter().enumerate().filter(|(_, path)| !plan.instructors.contains(path));
    let marks = own.map(|(index, path)| json!([path, index * LINES_PER_FILE]));
    // JSON without `true`, `false` or `null` is also Python.
    let text = format!(
        "{}\n\nmain({}, {}, {}, {})\n",
        include_str!("metamutant.py"),
        json!(plan.entry),
        json!(plan.sources),
        json!(marks.collect::<Vec<_>>()),
        json!(edits.collect::<Vec<_>>())
    );
    files.insert(ENTRY.to_owned(), text.into());
    plan.sources.push(ENTRY.to_owned());
    plan.entry = ENTRY.to_owned();
    Some(versions.iter().map(|version| version.number).collect())
}
