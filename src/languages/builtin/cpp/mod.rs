//! C++.

use super::native::{self, CFamily};
use crate::languages::prelude::*;

pub static CPP: CFamily =
    CFamily { definition: &DEFINITION, flags: "", standards: ["gnu++2a", "gnu++17"] };

static DEFINITION: Definition = Definition {
    name: "cpp",
    title: "C++",
    extensions: native::CPP_EXTENSIONS,
    headers: &["h", "hh", "hpp", "hxx", "tpp"],
    package_file: None,
    is_compiled: true,
    needs_utf8: false,
    input_names: &["argv", "cin", "scanf", "fgets", "getchar"],
    location_names: &[],
    probe: Probe {
        commands: &["g++", "c++", "clang++"],
        arguments: &["-dumpversion"],
        parse: native::parse_version,
        install_hint: for_system(
            "a C++ compiler (on Debian or Ubuntu: apt install g++)",
            "a C++ compiler (xcode-select --install)",
            "a C++ compiler (MinGW-w64's g++, from msys2.org or winlibs.com), and put its folder on PATH",
        ),
        ..Probe::DEFAULT
    },
    apt: ("g++", "build-essential"),
    sample: ("ok.cpp", "#include <cstdio>\nint main() { std::puts(\"ok\"); }\n"),
    crash_rules: CrashRules {
        exceptions: &[
            ("bad_alloc", "", CrashKind::OutOfMemory),
            ("out_of_range", "", CrashKind::OutOfBounds),
            ("filesystem_error", "No such file", CrashKind::MissingFile),
            ("invalid_argument", "sto", CrashKind::NotANumber),
        ],
        from_stderr: Some(read_uncaught_exception),
    },
    calls: None,
    metamutant: if cfg!(unix) { Some(native::METAMUTANT) } else { None },
    find_class: None,
    fit_driver: Some(native::fit_driver),
};

fn read_uncaught_exception(reader: &CrashReader, end: &End, stderr: &str) -> Option<Failure> {
    let End::Signalled(_) = end else { return None };
    let thrown = reader.after("after throwing an instance of '", stderr)?;
    let message = thrown.split_once("what():").and_then(|(_, what)| what.lines().next());
    Some(reader.exception(thrown.split('\'').next()?, message.unwrap_or_default()))
}
