//! Telling a student why nothing in their submission can be built.

use super::group::Group;
use crate::languages::{self, BuildOptions};
use crate::model::{Files, Finding};
use crate::text;

pub fn missing_class(name: &str) -> Finding {
    let languages = || languages::definitions().filter(|language| language.find_class.is_some());
    let title = text::list(languages().map(|language| language.title), "or");
    let extensions = languages().flat_map(|language| language.extensions);
    let extension = text::list(extensions.map(|extension| format!(".{extension}")), "or");
    Finding::new(format!(
        "No {title} file declares the class {name}. Check its spelling, and submit the {extension} file."
    ))
}

pub fn nothing_to_run(
    submitted: &Files,
    options: &BuildOptions,
    allowed: &[Group],
    forbidden: &[Group],
) -> Finding {
    fn first_source(groups: &[Group]) -> Option<(&Group, &String)> {
        groups.iter().find_map(|group| Some((group, &group.sources.iter().next()?.path)))
    }
    let wanted = text::list(allowed.iter().map(Group::title), "or");
    Finding::new(match (&options.entry, first_source(allowed), first_source(forbidden)) {
        (Some(entry), ..) if !submitted.is_empty() => {
            format!(
                "The program must start in a file named {entry}, and there is none. Check the name."
            )
        }
        (_, Some((_, path)), _) => {
            format!("{path} has no main, and no other file has one. Add a main.")
        }
        (_, None, Some((group, path))) => {
            let title = group.title();
            format!(
                "{path} is written in {title}, but this assignment must be written in {wanted}."
            )
        }
        _ if submitted.is_empty() => {
            format!("The submission is empty. Submit a program in {wanted}.")
        }
        _ => {
            let mut names: Vec<String> =
                submitted.keys().take(5).map(|name| text::excerpt(name, 60)).collect();
            names.extend((submitted.len() > 5).then(|| format!("{} more", submitted.len() - 5)));
            let names = text::list(names, "and");
            format!(
                "No source code was found, only {names}. Submit the source of a program in {wanted}."
            )
        }
    })
}
