//! `whymark man` and `whymark completions`: both are drawn from the command line's definition.

use clap::Command;
use clap_mangen::Man;

use super::{Exit, console};
use crate::model::{Error, Fault};

pub fn completions(shell: clap_complete::Shell, mut command: Command) -> Result<Exit, Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "whymark", &mut script);
    console::print_exactly(&script)?;
    Ok(Exit::Success)
}

pub fn man_page(command: Command) -> Result<Exit, Error> {
    let page = page(command).map_err(|error| Fault::could_not("write the man page", error))?;
    console::print_exactly(page.as_bytes())?;
    Ok(Exit::Success)
}

/// One page, with a section for each command.
fn page(command: Command) -> std::io::Result<String> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let mut top = Vec::new();
    let man = Man::new(command.clone());
    for section in [Man::render_title, Man::render_name_section, Man::render_synopsis_section] {
        section(&man, &mut top)?;
    }
    let mut page =
        String::from_utf8_lossy(&top).into_owned() + &verbatim(".SH DESCRIPTION", &command);
    for subcommand in command.get_subcommands() {
        let (man, mut body) = (Man::new(subcommand.clone()), Vec::new());
        for section in [
            Man::render_description_section,
            Man::render_synopsis_section,
            Man::render_options_section,
        ] {
            section(&man, &mut body)?;
        }
        page += &format!(".SH \"WHYMARK {}\"\n", subcommand.get_name().to_uppercase());
        for line in String::from_utf8_lossy(&body).lines() {
            page += if line.starts_with(".SH") { ".PP" } else { line };
            page.push('\n');
        }
        page += &verbatim(".PP", subcommand);
    }
    Ok(page)
}

/// A command's examples, with their layout kept.
fn verbatim(opening: &str, command: &Command) -> String {
    let examples = command
        .get_after_help()
        .map(|text| text.to_string().replace('\\', "\\e").replace('-', "\\-"));
    examples.map_or_else(String::new, |examples| format!("{opening}\n.nf\n{examples}\n.fi\n"))
}
