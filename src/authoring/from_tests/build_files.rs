//! What a course's own build files say that its tests need. None of them is run.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use crate::languages::paths::{file_name, folder};
use crate::languages::{LOCK_FILE, NpmProject};
use crate::model::Files;
use crate::text;

const MANIFESTS: [&str; 5] =
    ["pom.xml", "build.gradle", "build.gradle.kts", "Cargo.toml", "package.json"];
const MAKEFILES: [&str; 4] = ["Makefile", "makefile", "GNUmakefile", "CMakeLists.txt"];
/// whymark finds these by itself.
const JUNIT_GROUPS: [&str; 2] = ["junit", "org.junit"];

#[derive(Default)]
pub struct BuildFiles {
    /// The folder of the project's manifest, which its tests take for the top.
    pub top: Option<String>,
    /// Keys of `[dependencies]`, and the files that they name.
    pub keys: Vec<(&'static str, Vec<String>)>,
    pub files: Files,
    /// For the compiler of C or C++.
    pub flags: Vec<String>,
}

impl BuildFiles {
    pub fn read(all: &Files, language: &str, has_jars: bool) -> BuildFiles {
        let named = |names: &[&str]| {
            let found = all.iter().filter(|(path, _)| names.contains(&file_name(path)));
            found.min_by_key(|(path, _)| path.matches('/').count())
        };
        let text_of =
            |names: &[&str]| named(names).map(|(_, saved)| text::decode(saved)).unwrap_or_default();
        let mut read = BuildFiles {
            top: named(&MANIFESTS).map(|(path, _)| folder(path).to_owned()),
            ..BuildFiles::default()
        };
        match language {
            "java" if has_jars => {}
            "java"
                if !found(&POM_GROUP, &text_of(&MANIFESTS[..1]))
                    .iter()
                    .all(|group| is_junit(group)) =>
            {
                read.files.insert("pom.xml".into(), text_of(&MANIFESTS[..1]).into());
                read.keys.push(("maven", vec!["pom.xml".into()]));
            }
            "java" => {
                let mut coordinates = found(&GRADLE_LIBRARY, &text_of(&MANIFESTS[1..3]));
                coordinates.retain(|library| !is_junit(library));
                read.keys.extend((!coordinates.is_empty()).then_some(("maven", coordinates)));
            }
            "javascript" => {
                let has_packages =
                    |saved: &[u8]| matches!(NpmProject::new(Some(saved), None, &[]), Ok(Some(_)));
                if let Some((path, saved)) =
                    named(&["package.json"]).filter(|(_, saved)| has_packages(saved))
                {
                    let lock = all.get(&[folder(path), LOCK_FILE].concat());
                    read.files.extend(lock.map(|lock| (LOCK_FILE.to_owned(), lock.clone())));
                    read.files.insert("package.json".into(), saved.clone());
                    read.keys.push(("npm", vec!["package.json".into()]));
                }
            }
            "c" | "cpp" => read.flags = found(&COMPILER_FLAG, &text_of(&MAKEFILES)),
            _ => {}
        }
        read
    }
}

type Pattern = LazyLock<Result<Regex, regex::Error>>;

static POM_GROUP: Pattern =
    LazyLock::new(|| Regex::new(r"(?s)<dependency>.*?<groupId>\s*(.*?)\s*</groupId>"));
static GRADLE_LIBRARY: Pattern = LazyLock::new(|| {
    Regex::new(
        r#"(?m)^\s*(?:test)?(?i:implementation|api|compileOnly|runtimeOnly|compile)[ (]+["']([\w.-]+:[\w.-]+:[\w.+-]+)["']"#,
    )
});
static COMPILER_FLAG: Pattern = LazyLock::new(|| Regex::new(r"[\s=(](-D[\w=.]+|-l[\w+]+)\b"));

fn found(pattern: &Pattern, text: &str) -> Vec<String> {
    let code = text.lines().filter(|line| !line.trim_start().starts_with('#')).join("\n");
    let all = pattern.iter().flat_map(|pattern| pattern.captures_iter(&code));
    all.map(|one| one[1].to_owned()).unique().collect()
}

fn is_junit(library: &str) -> bool {
    JUNIT_GROUPS.iter().any(|group| {
        library.strip_prefix(group).is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
    })
}
