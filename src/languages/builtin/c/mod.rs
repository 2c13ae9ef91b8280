//! C.

use super::native::{self, CFamily};
use crate::languages::prelude::*;

pub static C: CFamily =
    CFamily { definition: &DEFINITION, flags: native::C_FLAGS, standards: ["gnu17", "gnu2x"] };

static DEFINITION: Definition = Definition {
    name: "c",
    title: "C",
    extensions: native::C_EXTENSIONS,
    headers: &["h"],
    package_file: None,
    is_compiled: true,
    needs_utf8: false,
    input_names: &["argv", "scanf", "fgets", "getchar"],
    location_names: &[],
    probe: Probe {
        commands: &["gcc", "cc", "clang"],
        arguments: &["-dumpversion"],
        parse: native::parse_version,
        install_hint: for_system(
            "a C compiler (on Debian or Ubuntu: apt install gcc libc6-dev)",
            "a C compiler (xcode-select --install)",
            "a C compiler (MinGW-w64's gcc, from msys2.org or winlibs.com), and put its folder on PATH",
        ),
        ..Probe::DEFAULT
    },
    apt: ("gcc", "build-essential"),
    sample: ("ok.c", "#include <stdio.h>\nint main(void) { puts(\"ok\"); return 0; }\n"),
    crash_rules: CrashRules { exceptions: &[], from_stderr: None },
    calls: None,
    metamutant: if cfg!(unix) { Some(native::METAMUTANT) } else { None },
    find_class: None,
    fit_driver: Some(native::fit_driver),
};
