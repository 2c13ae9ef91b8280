//! `whymark merge`: one class from the results of its shards.

use std::path::PathBuf;

use super::Exit;
use super::results::{ResultFlags, print_summary};
use crate::class::Shards;
use crate::model::Error;
use crate::results::ResultsReader;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  whymark merge shards/* --out results --gradebook export.csv")]
pub struct Args {
    /// The results folder of every `grade --shard K/N` run
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    results: ResultFlags,
}

pub fn run(args: Args) -> Result<Exit, Error> {
    let shards = Shards::read(&args.shards)?;
    let export = args.results.export(&shards.info.assignment)?;
    let class = shards.merge(&args.results.out, &export)?;
    print_summary(&class, &ResultsReader::new(&args.results.out))
}
