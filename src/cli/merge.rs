//! `whymark merge`: one class from the results of its shards, or from markers' copies.

use std::path::{Path, PathBuf};

use super::Exit;
use super::results::{ExportFlags, print_summary};
use super::settings::{self, Typed};
use crate::class::{Copies, GradebookExport, Shards};
use crate::model::{Class, Error};
use crate::results::{GradeSettings, ResultsReader};

const EXAMPLES: &str = "\
Examples:
  whymark merge copy-of-ann copy-of-bo --out results             add two markers' marks
  whymark merge shards/* --out results --gradebook export.csv    join the shards of one grading";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Markers' copies of a results folder, or the results of every `grade --shard K/N` run
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// The folder for the results. Copies only add to what it has
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    export: Typed<ExportFlags>,
}

pub fn run(Args { folders, out, export }: Args) -> Result<Exit, Error> {
    let has_shards = folders.iter().any(|folder| Shards::is_shard(folder));
    let join = if has_shards { join_shards } else { join_copies };
    print_summary(&join(&folders, &out, export.settings)?, &ResultsReader::new(&out))
}

fn join_shards(folders: &[PathBuf], out: &Path, given: GradeSettings) -> Result<Class, Error> {
    let shards = Shards::read(folders)?;
    let export = settings::parse::<ExportFlags>(&given)?.export(&shards.info.assignment)?;
    shards.merge(out, &export, given)
}

fn join_copies(folders: &[PathBuf], out: &Path, given: GradeSettings) -> Result<Class, Error> {
    let copies = Copies::read(folders, out)?;
    let mut remembered = copies.base.settings().unwrap_or_default();
    // The folder has its own copy of the export, for when it was moved without that.
    let is_moved = remembered.paths.get("gradebook").is_some_and(|path| !path.exists());
    if is_moved && !given.has("gradebook") {
        ["gradebook", "column"].into_iter().for_each(|flag| remembered.remove(flag));
    }
    let flags = settings::parse::<ExportFlags>(&remembered.overridden_by(given.clone()))?;
    let named = flags.export(&copies.class.info.assignment)?;
    let stored = GradebookExport::stored(&copies.base, &copies.class)?;
    let export = GradebookExport {
        gradebook: named.gradebook.or(stored.gradebook),
        out_of: named.out_of.or(copies.class.out_of),
        feedback: named.feedback || stored.feedback,
    };
    copies.merge(&export, given)
}
