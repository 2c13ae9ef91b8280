//! `whymark merge`: one class from the results of its shards, or from markers' copies.

use std::path::PathBuf;

use super::Exit;
use super::results::{ExportFlags, print_summary};
use super::settings::{self, Typed};
use crate::class::Shards;
use crate::model::Error;
use crate::results::ResultsReader;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  whymark merge shards/* --out results --gradebook export.csv")]
pub struct Args {
    /// The results folder of every `grade --shard K/N` run, or every marker's copy of one folder
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    /// The folder for the results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    export: Typed<ExportFlags>,
}

pub fn run(args: Args) -> Result<Exit, Error> {
    let shards = Shards::read(&args.shards)?;
    let given = args.export.settings;
    let remembered = shards.settings().map(|mut of_shard| {
        of_shard.remove("shard");
        of_shard.overridden_by(given.clone())
    });
    let flags = remembered.as_ref().filter(|_| shards.are_copies()).unwrap_or(&given);
    let export = settings::parse::<ExportFlags>(flags)?.export(&shards.info.assignment)?;
    let class = shards.merge(&args.out, &export, remembered.as_ref())?;
    print_summary(&class, &ResultsReader::new(&args.out))
}
