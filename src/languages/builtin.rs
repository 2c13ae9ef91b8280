//! The table of built-in languages. A new language is one more entry.

use super::native;
use super::project::{Plan, Source, java, related};
use super::recipe::{self, Recipe};
use super::tools::{self, Probe};
use crate::model::Files;

pub struct Language {
    /// As a spec writes it.
    pub name: &'static str,
    pub title: &'static str,
    pub extensions: &'static [&'static str],
    /// Source files that are not compiled on their own.
    pub headers: &'static [&'static str],
    /// The compiler takes only UTF-8. Otherwise the bytes of a string are left as they were saved.
    pub needs_utf8: bool,
    pub probe: Probe,
    /// Whether a file is where a program could start.
    pub starts: fn(&Source) -> bool,
    /// Whether the first file draws on the second.
    pub uses: fn(&Source, &Source) -> bool,
    /// The ways to build an entry from the language's files, best first.
    pub plans: fn(&Source, &[Source]) -> Vec<Plan>,
    /// `None` for Java, which has a compile server and a driver in place of commands.
    pub recipe: Option<fn(&Plan, &Files) -> Recipe>,
    /// The name and text of a program that prints `ok`, to tell whether the toolchain works.
    pub sample: (&'static str, &'static str),
}

pub static LANGUAGES: [Language; 7] = [
    Language {
        name: "java",
        title: "Java",
        extensions: &["java"],
        headers: &[],
        needs_utf8: true,
        probe: Probe {
            commands: &["javac"],
            home_variable: Some("JAVA_HOME"),
            arguments: &["-J-XshowSettings:properties", "-version"],
            read: tools::read_java,
            settings: &["java"],
            install: "a JDK (on Debian or Ubuntu: apt install default-jdk-headless)",
        },
        starts: java::starts,
        uses: related::by_mention,
        plans: java::program_plans,
        recipe: None,
        sample: (
            "Ok.java",
            "class Ok { public static void main(String[] a) { System.out.println(\"ok\"); } }",
        ),
    },
    Language {
        name: "python",
        title: "Python",
        extensions: &["py", "py3"],
        headers: &[],
        needs_utf8: true,
        probe: Probe {
            commands: if cfg!(windows) { &["py -3", "python"] } else { &["python3", "python"] },
            home_variable: None,
            arguments: &[
                "-E",
                "-c",
                "import sys; print('%d.%d' % sys.version_info[:2], sys.executable, sys.prefix, \
                 sys.base_prefix, sep='\\n')",
            ],
            read: tools::read_lines,
            settings: &["python"],
            install: "Python 3 (on Debian or Ubuntu: apt install python3)",
        },
        starts: related::python_starts,
        uses: related::by_import,
        plans: related::python_plans,
        recipe: Some(recipe::python),
        sample: ("ok.py", "print('ok')"),
    },
    Language {
        name: "c",
        title: "C",
        extensions: &["c"],
        headers: &["h"],
        needs_utf8: false,
        probe: Probe {
            commands: &["gcc", "cc", "clang"],
            home_variable: None,
            arguments: &["-dumpversion"],
            read: tools::read_c_compiler,
            settings: &[],
            install: "a C compiler (on Debian or Ubuntu: apt install gcc libc6-dev)",
        },
        starts: related::defines_main,
        uses: related::by_file_name,
        plans: related::c_plans,
        recipe: Some(native::c),
        sample: ("ok.c", "#include <stdio.h>\nint main(void) { puts(\"ok\"); return 0; }\n"),
    },
    Language {
        name: "cpp",
        title: "C++",
        extensions: &["cpp", "cc", "cxx", "c++"],
        headers: &["h", "hh", "hpp", "hxx", "tpp"],
        needs_utf8: false,
        probe: Probe {
            commands: &["g++", "c++", "clang++"],
            home_variable: None,
            arguments: &["-dumpversion"],
            read: tools::read_c_compiler,
            settings: &[],
            install: "a C++ compiler (on Debian or Ubuntu: apt install g++)",
        },
        starts: related::defines_main,
        uses: related::by_file_name,
        plans: related::c_plans,
        recipe: Some(native::cpp),
        sample: ("ok.cpp", "#include <cstdio>\nint main() { std::puts(\"ok\"); }\n"),
    },
    Language {
        name: "rust",
        title: "Rust",
        extensions: &["rs"],
        headers: &[],
        needs_utf8: true,
        probe: Probe {
            commands: &["rustc"],
            home_variable: None,
            arguments: &["--print", "sysroot"],
            read: tools::read_rust,
            settings: &[],
            install: "Rust (with rustup, or on Debian or Ubuntu: apt install rustc)",
        },
        starts: related::rust_starts,
        uses: related::by_import,
        plans: related::entry_alone,
        recipe: Some(native::rust),
        sample: ("ok.rs", "fn main() { println!(\"ok\"); }"),
    },
    Language {
        name: "php",
        title: "PHP",
        extensions: &["php"],
        headers: &[],
        needs_utf8: false,
        probe: Probe {
            commands: &["php"],
            home_variable: None,
            arguments: &[
                "-r",
                "echo PHP_MAJOR_VERSION, '.', PHP_MINOR_VERSION, PHP_EOL, PHP_BINARY, PHP_EOL;",
            ],
            read: tools::read_lines,
            settings: &["php"],
            install: "PHP (on Debian or Ubuntu: apt install php-cli)",
        },
        starts: related::script_starts,
        uses: related::by_file_name,
        plans: related::script_plans,
        recipe: Some(recipe::php),
        sample: ("ok.php", "<?php echo \"ok\\n\";"),
    },
    Language {
        name: "javascript",
        title: "JavaScript",
        extensions: &["js", "mjs", "cjs"],
        headers: &[],
        needs_utf8: true,
        probe: Probe {
            commands: &["node", "nodejs"],
            home_variable: None,
            arguments: &[
                "-p",
                "'Node ' + parseInt(process.versions.node) + '\\n' + process.execPath",
            ],
            read: tools::read_lines,
            settings: &[],
            install: "Node.js (on Debian or Ubuntu: apt install nodejs)",
        },
        starts: related::script_starts,
        uses: related::by_file_name,
        plans: related::script_plans,
        recipe: Some(recipe::javascript),
        sample: ("ok.js", "console.log('ok');"),
    },
];

pub fn language_names() -> Vec<&'static str> {
    LANGUAGES.iter().map(|language| language.name).collect()
}

/// The extensions of a built-in language's source files.
pub fn extensions(name: &str) -> &'static [&'static str] {
    named(name).map_or(&[], |language| language.extensions)
}

pub fn named(name: &str) -> Option<&'static Language> {
    LANGUAGES.iter().find(|language| language.name == name)
}

impl Language {
    /// "Java 17", or "C, gcc 12" where the version is a tool's and not the language's.
    pub fn label(&self, version: &str) -> String {
        let is_own = version.starts_with(|c: char| c.is_ascii_digit());
        format!("{}{} {version}", self.title, if is_own { "" } else { "," })
    }
}
