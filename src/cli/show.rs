//! `whymark show`: a handout, or the exact input of a case.

use super::{Exit, RunFlags, console};
use crate::model::{AuthorError, Error, Evidence};
use crate::spec::{Criterion, Spec};
use crate::text;

const EXAMPLES: &str = "\
Examples:
  whymark show cave                               read the handout
  whymark show cave --case example > cave.txt     get a case's input";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A bundled assignment, a spec file, or a folder with a whymark.toml
    #[arg(default_value = ".")]
    spec: String,
    /// Print the exact input of this visible case instead
    #[arg(long, value_name = "NAME")]
    case: Option<String>,
}

pub fn run(args: Args) -> Result<Exit, Error> {
    let spec = console::load_spec(&args.spec)?;
    match (&args.case, &spec.handout) {
        (Some(name), _) => show_case(name, &spec)?,
        (None, Some(handout)) => console::print(handout)?,
        (None, None) => {
            console::print(&format!(
                "# {}\n\n",
                spec.document.title.as_ref().unwrap_or(&spec.name)
            ))?;
            for Criterion { name, points, .. } in &spec.rubric.criteria {
                console::print(&format!("- {name}: {points} points\n"))?;
            }
            console::warn("this spec has no handout; to give it one, add `handout = \"FILE\"`");
        }
    }
    Ok(Exit::Success)
}

/// Only the input goes to standard output, so that it can be saved.
fn show_case(name: &str, spec: &Spec) -> Result<(), Error> {
    let index = spec.cases.iter().position(|case| case.name == name && !case.hidden);
    let index = index.ok_or_else(|| no_such_case(name, spec))?;
    let case = match spec.draws.contains_key(&index) {
        true => {
            let runner = spec.runner(RunFlags::default().options(Vec::new()));
            spec.inputs.source.cases(&runner)?.swap_remove(index)
        }
        false => spec.cases[index].clone(),
    };
    if !case.args.is_empty() {
        let args: Vec<String> = case.args.iter().map(|arg| text::quoted(arg)).collect();
        console::say(&format!("Arguments: {}", args.join(" ")));
    }
    if let Some(line) = case.command() {
        console::say(&format!("The command: {line}"));
    }
    for (name, contents) in &case.files {
        console::say(&format!("The data file {name}:\n{}", text::output(contents)));
    }
    let mut graders = spec
        .rubric
        .criteria
        .iter()
        .filter(|row| case.test().is_some() && row.cases.contains(&index));
    if let Some(Evidence::Log { text, .. }) =
        graders.find_map(|row| Some(row.grader.executor.as_ref()?.describe(&case)))
    {
        console::print(&format!("{text}\n"))?;
    }
    let call = case.call().into_iter().map(ToString::to_string).collect::<String>();
    Ok(console::print_exactly(&[call.as_bytes(), &case.input].concat())?)
}

pub fn no_such_case(name: &str, spec: &Spec) -> AuthorError {
    let visible: Vec<&str> =
        spec.cases.iter().filter(|case| !case.hidden).map(|case| case.name.as_str()).collect();
    AuthorError::new(format!("no case is called `{name}`")).help(
        match text::nearest(name, visible.iter().copied()) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None if visible.is_empty() => "this spec has no visible case".to_owned(),
            None => format!("the cases are {}", text::some_of(&visible, 60)),
        },
    )
}
