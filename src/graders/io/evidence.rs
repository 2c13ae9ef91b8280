//! A case's input and data files as evidence.

use crate::model::{Case, Evidence};
use crate::text;

/// Short enough that a terminal report shows the mark of the cut too.
const SHORT: Extent = Extent { lines: 9, characters: 90 };
const LONG: Extent = Extent { lines: 100, characters: 400 };
const MAX_DATA_FILES: usize = 5;

struct Extent {
    lines: usize,
    characters: usize,
}

/// `None` when there is no input, or the reader supplied it.
pub fn short_input(case: &Case) -> Option<Evidence> {
    let is_bare = case.input.is_empty() && case.args.is_empty() && case.command().is_none();
    (!is_bare && !case.is_ad_hoc).then(|| input(case, &SHORT))
}

pub fn long_input(case: &Case) -> Evidence {
    input(case, &LONG)
}

pub fn data_files(case: &Case) -> impl Iterator<Item = Evidence> {
    case.files.iter().take(MAX_DATA_FILES).map(|(name, contents)| {
        Evidence::log(format!("The data file {name}"), &start(contents, &LONG).0)
    })
}

fn input(case: &Case, extent: &Extent) -> Evidence {
    let (mut shown, is_cut) = start(&case.input, extent);
    if is_cut && !case.is_ad_hoc && !case.hidden {
        shown += &format!(
            "[to see all of it, run whymark show on this assignment with --case {}]\n",
            text::quoted(&case.name)
        );
    }
    if let Some(line) = case.command() {
        let title = if shown.is_empty() { "The command" } else { "The command, and its input" };
        return Evidence::Log { title: title.to_owned(), text: format!("$ {line}\n{shown}") };
    }
    let args: Vec<String> = case.args.iter().map(|arg| text::quoted(arg)).collect();
    let title = match (case.input.is_empty(), args.is_empty()) {
        (false, true) => "Input".to_owned(),
        (false, false) => format!("Input, with the arguments: {}", args.join(" ")),
        (true, true) => "No input".to_owned(),
        (true, false) => format!("Arguments: {}", args.join(" ")),
    };
    Evidence::Log { title, text: shown }
}

/// The first lines with every cut marked, and whether there is one.
fn start(contents: &[u8], extent: &Extent) -> (String, bool) {
    let text = text::output(contents);
    let (mut shown, mut is_cut) = (String::new(), false);
    for line in text.lines().take(extent.lines) {
        let end = line.char_indices().nth(extent.characters).map(|(at, _)| at);
        is_cut |= end.is_some();
        shown.extend([&line[..end.unwrap_or(line.len())], end.map_or("\n", |_| " [...]\n")]);
    }
    let more = text.lines().count().saturating_sub(extent.lines);
    if more > 0 {
        shown += &format!("[... {} ...]\n", text::count(more, "more line"));
    }
    (shown, is_cut || more > 0)
}
