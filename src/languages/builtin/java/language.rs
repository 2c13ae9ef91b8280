//! Java's definition, and how its JDK is found.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::services::Services;
use super::suite::JUNIT_VARIABLE;
use super::{calls, metamutant, overlay, plans, units};
use crate::languages::build::{BuildContext, BuildResult, Executable};
use crate::languages::paths::stem;
use crate::languages::prelude::*;
use crate::languages::toolchain::executable_in;

pub struct Java;

static DEFINITION: Definition = Definition {
    name: "java",
    title: "Java",
    extensions: &["java"],
    headers: &[],
    package_file: None,
    is_compiled: true,
    needs_utf8: true,
    input_names: &["Scanner", "BufferedReader"],
    location_names: &[],
    probe: Probe {
        commands: &["javac"],
        arguments: &[
            "-J-XshowSettings:properties",
            // The first is for Java 18 and older.
            "-J-Dsun.stderr.encoding=UTF-8",
            "-J-Dstderr.encoding=UTF-8",
            // The JVM answers this itself, in half the time that the compiler needs to load.
            "-J-version",
        ],
        parse: parse_properties,
        install_hint: for_system(
            "a JDK (on Debian or Ubuntu: apt install default-jdk-headless)",
            "a JDK (from adoptium.net, or: brew install --cask temurin)",
            "a JDK in a folder with a plain English name (from adoptium.net, or: winget install EclipseAdoptium.Temurin.21.JDK)",
        ),
        home_variable: Some("JAVA_HOME"),
        siblings: &["javac"],
        version_variables: &["JENV_VERSION", JUNIT_VARIABLE],
        unset_variables: &["JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS"],
        etc_name: Some("java"),
        ..Probe::DEFAULT
    },
    apt: ("javac", "default-jdk-headless"),
    sample: (
        "Ok.java",
        "class Ok { public static void main(String[] a) { System.out.println(\"ok\"); } }",
    ),
    crash_rules: CrashRules {
        exceptions: &[
            ("StackOverflowError", "", CrashKind::StackOverflow),
            ("OutOfMemoryError", "native thread", CrashKind::TooManyThreads),
            ("OutOfMemoryError", "", CrashKind::OutOfMemory),
            ("IndexOutOfBoundsException", "", CrashKind::OutOfBounds),
            ("ArrayIndexOutOfBoundsException", "", CrashKind::OutOfBounds),
            ("StringIndexOutOfBoundsException", "", CrashKind::OutOfBounds),
            ("NullPointerException", "", CrashKind::NullValue),
            ("ArithmeticException", "by zero", CrashKind::DivisionByZero),
            ("FileNotFoundException", "", CrashKind::MissingFile),
            ("NoSuchFileException", "", CrashKind::MissingFile),
            ("RuntimeException", "java.io.FileNotFoundException", CrashKind::MissingFile),
            ("InputMismatchException", "", CrashKind::NotANumber),
            ("NumberFormatException", "", CrashKind::NotANumber),
            ("NoSuchElementException", "", CrashKind::EndOfInput),
            ("EmptyStackException", "", CrashKind::EndOfInput),
        ],
        from_stderr: Some(read_stack_trace),
    },
    calls: Some(calls::SUPPORT),
    metamutant: Some(metamutant::SUPPORT),
    find_class: Some(plans::class_plans),
    fit_driver: Some(overlay::fit_driver),
};

impl Language for Java {
    fn definition(&self) -> &'static Definition {
        &DEFINITION
    }

    fn outline(&self, source: &Source, _: &ParsedFile) -> Outline {
        // From tokens, since the tree of a file that does not compile can lose its `main`.
        let words = source.words();
        let is_entry_point = words.windows(3).any(|three| three == ["void", "main", "("]);
        // A class of the same package needs no import, so any name may be one.
        let mut names: BTreeSet<&str> = words.into_iter().unique().collect();
        names.remove(stem(&source.path));
        // `lab.Num.twice` names the file lab/Num.
        let qualified = units::qualified_names(source).into_iter().filter_map(|name| {
            let (package, class) = name.split_at(name.find(char::is_uppercase)?);
            Some([&package.replace('.', "/"), class.split('.').next()?].concat())
                .filter(|_| package.ends_with('.'))
        });
        Outline {
            is_entry_point,
            imports: names.into_iter().map(String::from).chain(qualified).collect(),
        }
    }

    fn resolve<'a>(&self, name: &str, user: &Source, all: &'a SourceSet) -> Option<&'a Source> {
        all.with_stem(name, user)
    }

    fn plans(&self, entry: &Source, all: &SourceSet, ranking: &Ranking) -> Vec<BuildPlan> {
        vec![plans::program_plan(entry, all, ranking)]
    }

    fn builder(&self, _: &BuildPlan, _: &Files) -> Builder {
        Builder::Server(build)
    }
}

fn build(context: &BuildContext) -> BuildResult {
    let classes = Services::of(context).compile(context)?;
    Ok(classes.map(|classes| Box::new(classes) as Box<dyn Executable>))
}

fn parse_properties(_: &Path, output: &str) -> Option<Installation> {
    let property = |name: &str| {
        output.lines().find_map(|line| line.trim().strip_prefix(name)?.strip_prefix(" = "))
    };
    let home = Path::new(property("java.home")?);
    // Java 8 names the runtime inside the JDK.
    let home = home.parent().filter(|_| home.ends_with("jre")).unwrap_or(home);
    let version = property("java.specification.version")?.trim_start_matches("1.").to_owned();
    let program = executable_in(&home.join("bin"), "java")?;
    let package_folders = env::var_os(JUNIT_VARIABLE).map(PathBuf::from).into_iter().collect();
    Some(Installation { version, program, package_folders, ..Installation::default() })
}

/// For a program that a spec's own command started, without the server.
fn read_stack_trace(reader: &CrashReader, end: &End, stderr: &str) -> Option<Failure> {
    let trace = reader.after("Exception in thread ", stderr).filter(|_| *end == End::Exited(1))?;
    let trace = trace.strip_prefix("\"main\" ")?;
    let location = location_in(trace, reader.files);
    Some(Failure { location, ..reader.printed_exception(trace.lines().next()?) })
}
