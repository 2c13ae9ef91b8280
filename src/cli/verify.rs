//! `whymark verify`: the author's check of an assignment.

use anstyle::{AnsiColor, Style};

use super::{Exit, RunFlags, console};
use crate::authoring::{self, Remark, Section, Severity};
use crate::model::Error;
use crate::pipeline::Pipeline;
use crate::{report, text};

const WIDTH: usize = 100;
const WIDEST_SUBJECT: usize = 44;
const CASES_NAMED: usize = 3;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  whymark verify ./my-assignment")]
pub struct Args {
    /// A bundled assignment, a spec file, or a folder with a whymark.toml
    #[arg(default_value = ".")]
    spec: String,
    /// List every case that catches each mistake
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    flags: RunFlags,
}

pub fn run(args: Args) -> Result<Exit, Error> {
    let spec = console::load_spec(&args.spec)?;
    let pipeline = Pipeline::new(&spec, args.flags.options(Vec::new()))?;
    pipeline.weakness().iter().for_each(|weakness| console::warn(weakness));
    let (spinner, mut problems) = (console::spinner("Verifying"), 0);
    authoring::verify(&spec, &pipeline, &mut |section| {
        problems +=
            section.remarks.iter().filter(|remark| remark.severity == Severity::Problem).count();
        spinner.suspend(|| console::print(&render(&section, args.all)))
    })?;
    drop(spinner);
    let name = text::visible(&spec.name);
    if problems > 0 {
        console::print(&format!("{name} has {}.\n", text::count(problems, "problem")))?;
        return Ok(Exit::PointsLost);
    }
    console::print(&format!("{name} is sound.\n"))?;
    Ok(Exit::Success)
}

fn render(section: &Section, all: bool) -> String {
    let bold = Style::new().bold();
    let widths = section.remarks.iter().map(|remark| remark.subject.chars().count());
    let width = widths.filter(|&width| width <= WIDEST_SUBJECT).max().unwrap_or(0);
    let remarks: String = section.remarks.iter().map(|remark| line(remark, width, all)).collect();
    format!("{bold}{}{bold:#}\n{}\n\n", section.title, remarks.trim_end())
}

fn line(remark: &Remark, width: usize, all: bool) -> String {
    let (word, style) = match remark.severity {
        Severity::Ok => ("ok  ", AnsiColor::Green.on_default()),
        Severity::Note => ("note", AnsiColor::Yellow.on_default()),
        Severity::Problem => ("FAIL", AnsiColor::Red.on_default().bold()),
    };
    let cases: Vec<&str> = remark.cases.iter().map(String::as_str).collect();
    let message = format!(
        "{} {}",
        remark.text,
        text::some_of(&cases, if all { cases.len() } else { CASES_NAMED })
    );
    let first = format!("  {style}{word}{style:#}  {:width$}  ", text::visible(&remark.subject));
    let rest = " ".repeat(width + 10);
    // A case's name must stay whole, so that it can be searched for.
    let layout = textwrap::Options::new(WIDTH)
        .initial_indent(&first)
        .subsequent_indent(&rest)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    let evidence =
        remark.evidence.iter().map(|shown| format!("\n{}", report::text::render_evidence(shown)));
    let gap = if remark.evidence.is_empty() { "" } else { "\n" };
    format!(
        "{}\n{}{gap}",
        textwrap::fill(&text::visible(message.trim_end()), layout),
        evidence.collect::<String>()
    )
}
