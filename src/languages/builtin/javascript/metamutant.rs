//! A metamutant for JavaScript: `metamutant.cjs` loads each version's files in turn, in one process.

use serde_json::json;

use super::calls::is_module;
use crate::languages::metamutant_support::{MetamutantSupport, Version, step_calls};
use crate::languages::paths::is_harness;
use crate::languages::plan::BuildPlan;
use crate::model::Files;
use crate::syntax::SourceTree;
use crate::syntax::edits::apply;
use crate::text;

pub const SUPPORT: MetamutantSupport =
    MetamutantSupport { write, copies: None, cost: 2, max_steps: 2_000_000 };

const ENTRY: &str = "whymark-metamutant.cjs";

fn write(files: &mut Files, plan: &mut BuildPlan, versions: &[Version<'_>]) -> Option<Vec<usize>> {
    // A module cannot be loaded a second time.
    if is_harness(&plan.entry) || plan.sources.iter().any(|path| is_module(path, files)) {
        return None;
    }
    let parse = |path: &String| SourceTree::parse(path, &text::decode(files.get(path)?));
    let trees: Vec<SourceTree> = plan.sources.iter().map(parse).collect::<Option<_>>()?;
    let (mut texts, mut built) = (Vec::new(), Vec::new());
    for version in std::iter::once(&Version::ORIGINAL).chain(versions) {
        let sources = plan.sources.iter().zip(&trees).enumerate();
        for (index, (path, tree)) in
            sources.filter(|it| version.number == 0 || it.1.0 == version.path)
        {
            if let Some(text) = version.rewrite((path, tree), |it| instrument(it, index)) {
                texts.push(json!([version.number, path, text]));
                built.push(version.number);
            }
        }
    }
    let call = format!("main({}, {});", json!(plan.entry), json!(texts));
    files.insert(ENTRY.to_owned(), format!("{}\n{call}\n", include_str!("metamutant.cjs")).into());
    (plan.entry, plan.sources) = (ENTRY.to_owned(), Vec::new());
    Some(built)
}

fn instrument(tree: &SourceTree, index: usize) -> String {
    let mut changes = step_calls(tree, "whymarkStep", index);
    changes.sort_by_key(|change| change.range.start);
    apply(&tree.text, &changes)
}
