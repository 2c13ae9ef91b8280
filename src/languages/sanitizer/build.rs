//! Which projects can be built with the sanitizers, and preparing their sources for that.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::bytes::Regex;

use super::instrument::HEADER;
use crate::languages::options::BuildOptions;
use crate::languages::project::Project;
use crate::model::Bytes;

pub const INSTALL_HINT: &str = "it needs Linux, with AddressSanitizer and UndefinedBehaviorSanitizer \
    (on Debian or Ubuntu: apt install build-essential; on Fedora: dnf install libasan libubsan)";

const LANGUAGES: [&str; 2] = ["c", "cpp"];

/// Whether a submission may be in a language that has the sanitizers.
pub fn is_possible(options: &BuildOptions) -> bool {
    LANGUAGES.iter().any(|language| options.allows(language))
}

pub fn has_sanitizers(language: &str) -> bool {
    LANGUAGES.contains(&language)
}

/// The same project with the sanitizers, if its language has them.
pub fn sanitized(project: &Project) -> Option<Project> {
    let mut project = has_sanitizers(&project.language)
        .then(|| Project { is_sanitized: true, ..project.clone() })?;
    project.files.values_mut().for_each(|saved| *saved = without_undefs(saved));
    Some(project)
}

/// Each `#undef` of one of the header's macros is given another name.
fn without_undefs(saved: &Bytes) -> Bytes {
    static UNDEF: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let mut names = HEADER
            .lines()
            .filter_map(|line| line.strip_prefix("#define ")?.split([' ', '(']).next());
        Regex::new(&format!(r"(?s-u)(undef(?:\s|\\|/\*.*?\*/)+)({})\b", names.join("|"))).ok()
    });
    UNDEF.as_ref().map_or(saved.clone(), |it| {
        it.replace_all(saved, &b"${1}whymark_$2"[..]).into_owned().into()
    })
}
