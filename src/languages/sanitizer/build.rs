//! Adding the sanitizers to a project's build, whether the commands are ours or the spec's.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::bytes::Regex;

use super::runtime;
use crate::languages::build::{BuildContext, Recipe};
use crate::languages::options::BuildOptions;
use crate::languages::paths::file_name;
use crate::languages::project::Project;
use crate::model::Bytes;

pub const INSTALL_HINT: &str = "it needs Linux, with AddressSanitizer and UndefinedBehaviorSanitizer \
    (on Debian or Ubuntu: apt install build-essential; on Fedora: dnf install libasan libubsan)";

const LANGUAGES: [&str; 2] = ["c", "cpp"];
const SCRIPT: &str = ".whymark/sanitize.sh";
const HEADER: &str = include_str!("always_checked.h");
const OBJECT: &str = ".whymark/runtime.o";
/// An instrumented function's frame is several times as large as an optimised one's.
const STACK_BYTES: u64 = 1 << 30;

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

pub fn instrument(mut recipe: Recipe, context: &BuildContext) -> Recipe {
    let tool = context.toolchain.tools.get("{tool}").and_then(|tool| tool.program.file_name());
    let tool = tool.map_or("cc".into(), |name| name.to_string_lossy());
    for step in &mut recipe.steps {
        // By its bare name, a compiler is found through the script's wrapper.
        match step.first_mut() {
            Some(first) if first == "{tool}" => *first = tool.to_string(),
            Some(first) if first.starts_with('/') => *first = file_name(first).to_owned(),
            _ => {}
        }
        step.splice(0..0, ["/bin/sh", SCRIPT, &tool].map(String::from));
    }
    recipe.files.extend([
        (SCRIPT.to_owned(), include_str!("sanitize.sh").into()),
        (".whymark/always_checked.h".to_owned(), HEADER.into()),
        (runtime::SOURCE_PATH.to_owned(), runtime::SOURCE.into()),
    ]);
    recipe.files.extend(runtime::object(context).map(|object| (OBJECT.to_owned(), object)));
    Recipe {
        fallback: recipe.fallback.map(|other| Box::new(instrument(*other, context))),
        warning_steps: Vec::new(),
        debug_steps: Vec::new(),
        stack: Some(STACK_BYTES),
        ..recipe
    }
}
