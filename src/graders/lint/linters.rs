//! The linters that a spec can name, and how each is kept from obeying the student.

use quick_xml::events::Event;
use quick_xml::{Reader, Writer};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::formats::{LintFormat, attribute};
use crate::languages::Packages;

/// Checkstyle's modules that let comments and annotations in the code silence it.
const CHECKSTYLE_FILTERS: [&str; 5] = [
    "SuppressionCommentFilter",
    "SuppressWarningsFilter",
    "SuppressWithNearbyCommentFilter",
    "SuppressWithNearbyTextFilter",
    "SuppressWithPlainTextCommentFilter",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum LintTool {
    Ruff,
    Pylint,
    Checkstyle,
    ClangTidy,
    Eslint,
}

#[derive(Clone, Copy)]
pub struct Linter {
    pub name: &'static str,
    /// Those that it reads. It gets the runtime and the packages of the first.
    pub languages: &'static [&'static str],
    pub packages: fn() -> Packages,
    /// Its words are separated by spaces.
    pub command: &'static str,
    /// What `{server}` stands for, in the command and the environment, when it is to serve a class.
    pub server: Option<&'static str>,
    /// The start of its jar's name, and the words that replace the command's first if the spec has that jar.
    pub jar: Option<(&'static str, &'static str)>,
    pub environment: &'static [(&'static str, &'static str)],
    /// By name, the files of ours that the command needs.
    pub support: &'static [(&'static str, &'static str)],
    /// The name and the text of the rules for beginners.
    pub default_config: (&'static str, &'static str),
    /// Takes out of a configuration what gives the student a say.
    pub adapt_config: fn(&str) -> Option<String>,
    pub format: LintFormat,
    pub report: Option<&'static str>,
    /// Comments with one of these would silence it, so they are changed in the copy that it reads.
    pub markers: &'static [(&'static str, &'static str)],
    /// A finding of these rules means that a file was not checked.
    pub failure_rules: &'static [&'static str],
    /// Rules that begin so are the compiler's, and are not about style.
    pub ignored_rules: &'static [&'static str],
}

/// For a spec's own `command`.
pub const ANY: Linter = Linter {
    name: "",
    languages: &[],
    packages: Packages::default,
    command: "",
    server: None,
    jar: None,
    environment: &[],
    support: &[],
    default_config: ("config", ""),
    adapt_config: |text| Some(text.to_owned()),
    format: LintFormat::Lines,
    report: None,
    markers: &[],
    failure_rules: &[],
    ignored_rules: &[],
};

/// The optimising compiler does not repay so short a run. Of two rules with the same finding, the
/// first by identity hash gets it, so that is made constant.
macro_rules! checkstyle_jvm_options {
    () => {
        "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+UnlockExperimentalVMOptions -XX:hashCode=2 {server}"
    };
}

impl LintTool {
    pub fn linter(self) -> Linter {
        match self {
            LintTool::Ruff => Linter {
                name: "ruff",
                languages: &["python"],
                packages: || Packages { pip: vec!["ruff"], ..Packages::default() },
                command: "ruff check --config {config} --no-cache --ignore-noqa --no-fix --no-fix-only --output-format sarif {files}",
                default_config: ("ruff.toml", include_str!("defaults/ruff.toml")),
                format: LintFormat::Sarif,
                markers: &[("ruff:", "ruff;"), ("isort:", "isort;")],
                failure_rules: &["invalid-syntax", "E902", "E999"],
                ..ANY
            },
            LintTool::Pylint => Linter {
                name: "pylint",
                languages: &["python"],
                packages: || Packages { pip: vec!["pylint"], ..Packages::default() },
                command: "{tool} -s -B -Xutf8 {program}whymark_pylint.py {server} {config} {files}",
                server: Some("--serve"),
                support: &[("whymark_pylint.py", include_str!("whymark_pylint.py"))],
                default_config: ("pylintrc", include_str!("defaults/pylintrc")),
                markers: &[("pylint:", "pylint;")],
                failure_rules: &["syntax-error", "fatal", "astroid-error", "parse-error"],
                ..ANY
            },
            LintTool::Checkstyle => Linter {
                name: "checkstyle",
                languages: &["java"],
                packages: || Packages { apt: vec!["checkstyle"], ..Packages::default() },
                command: "checkstyle -c {config} -p {program}whymark.properties -f xml -o whymark-report.xml {files}",
                server: Some("-Djava.security.manager=allow ../program/WhymarkCheckstyle.java"),
                jar: Some((
                    "checkstyle",
                    concat!(
                        "{tool} -cp {program}lib/* ",
                        checkstyle_jvm_options!(),
                        " com.puppycrawl.tools.checkstyle.Main"
                    ),
                )),
                // Debian's script passes these to Java.
                environment: &[("JAVA_ARGS", checkstyle_jvm_options!())],
                // Maven and Gradle define this as the folder of the rules, which lies beside the current one.
                support: &[
                    ("whymark.properties", "config_loc=../program\n"),
                    ("WhymarkCheckstyle.java", include_str!("WhymarkCheckstyle.java")),
                ],
                default_config: ("checkstyle.xml", include_str!("defaults/checkstyle.xml")),
                adapt_config: without_filters,
                format: LintFormat::Checkstyle,
                report: Some("whymark-report.xml"),
                failure_rules: &["Checker", "TreeWalker"],
                ..ANY
            },
            LintTool::ClangTidy => Linter {
                name: "clang-tidy",
                languages: &["c", "cpp"],
                packages: || Packages { apt: vec!["clang-tidy"], ..Packages::default() },
                command: "clang-tidy --quiet --config-file={config} --header-filter=.* --warnings-as-errors=-* {files} -- -I. -w",
                default_config: ("clang-tidy.yml", include_str!("defaults/clang-tidy.yml")),
                markers: &[("NOLINT", "NO_LNT")],
                ignored_rules: &["clang-diagnostic-"],
                ..ANY
            },
            LintTool::Eslint => Linter {
                name: "eslint",
                languages: &["javascript"],
                packages: || Packages { npm: vec!["eslint"], ..Packages::default() },
                command: "{tool} {program}whymark_eslint.cjs {config} {files}",
                support: &[("whymark_eslint.cjs", include_str!("whymark_eslint.cjs"))],
                default_config: ("eslint.config.cjs", include_str!("defaults/eslint.config.cjs")),
                failure_rules: &["syntax-error"],
                ..ANY
            },
        }
    }
}

fn without_filters(config: &str) -> Option<String> {
    let (mut reader, mut writer) = (Reader::from_str(config), Writer::new(Vec::new()));
    let is_filter = |tag: &_| {
        let name = attribute(tag, "name").unwrap_or_default();
        CHECKSTYLE_FILTERS.contains(&name.rsplit('.').next().unwrap_or_default())
    };
    loop {
        match reader.read_event().ok()? {
            Event::Eof => return String::from_utf8(writer.into_inner()).ok(),
            Event::Start(tag) if is_filter(&tag) => {
                reader.read_to_end(tag.name()).ok()?;
            }
            Event::Empty(tag) if is_filter(&tag) => {}
            other => writer.write_event(other).ok()?,
        }
    }
}
