//! Crashes in plain words, with the student's own line, in every language.

use serde_json::Value;

use super::{assert_verdicts, line_of, program, report_of, spec};
use crate::support::{check, check_command, folder, named, read};

const RECURSION: &str = "a recursion that never ends";
const INDEX: &str = "an index outside";
const NULL: &str = "a value that is not there";

/// Each row is an input, its verdict, and words of its message. A line that is marked with the
/// input's name must be the one pointed at.
fn assert_explained(file: &str, rows: &[(&str, &str, &str)]) {
    let rows = [rows, &[("ok", "passed", "")]].concat();
    let spec = spec("[limits]\ntime = \"1s\"\nmemory = \"64MiB\"", rows.iter().map(|row| row.0));
    let report = report_of(&mut check_command(spec.path(), program(file)));
    let source = read(program(file));
    for (input, verdict, words) in rows {
        assert_verdicts(&report, &[(input, verdict)]);
        let case = named(&report, "cases", input);
        let finding = case["findings"].get(0).unwrap_or(&Value::Null);
        assert!(finding["message"].as_str().unwrap_or_default().contains(words), "{case:#}");
        let mark = format!("/* {input} */");
        // Windows has no signal that asks a program where it is.
        if source.contains(&mark) && (cfg!(unix) || verdict != "timeout") {
            assert_eq!(finding["location"]["file"], file, "{case:#}");
            assert_eq!(finding["location"]["line"], line_of(&mark, &source), "{case:#}");
            for ours in ["whymark.", ".whymark", "/whymark", "reflect", "node:"] {
                assert!(!finding.to_string().contains(ours), "{case:#}");
            }
        }
    }
}

#[test]
fn in_java() {
    assert_explained(
        "Crash.java",
        &[
            ("overflow", "crashed", RECURSION),
            ("index", "crashed", INDEX),
            ("null", "crashed", NULL),
            ("loop", "timeout", "still running after 1 s"),
            ("memory", "memory", "more than 64 MiB"),
            ("flood", "output", "more than 1 MiB"),
            ("flood-stderr", "output", "more than 1 MiB"),
            ("deep", "passed", ""),
            ("exit", "passed", ""),
            ("close", "passed", ""),
            ("forge", "passed", ""),
            ("thread", "passed", ""),
        ],
    );
}

#[test]
fn in_python() {
    assert_explained(
        "crash.py",
        &[
            ("overflow", "crashed", RECURSION),
            ("index", "crashed", INDEX),
            ("null", "crashed", NULL),
            ("loop", "timeout", "still running"),
            ("memory", "memory", "more than 64 MiB"),
            ("caught", "passed", ""),
        ],
    );
}

#[cfg(target_os = "linux")]
#[test]
fn in_c() {
    assert_explained(
        "crash.c",
        &[
            ("overflow", "crashed", RECURSION),
            ("null", "crashed", "segmentation fault"),
            ("assert", "crashed", "failed an assertion"),
            // Only this processor traps a division by zero.
            #[cfg(target_arch = "x86_64")]
            ("divide", "crashed", "divided by zero"),
        ],
    );
}

#[cfg(target_os = "linux")]
#[test]
fn in_cpp() {
    assert_explained("crash.cpp", &[("index", "crashed", INDEX), ("memory", "memory", "64 MiB")]);
}

#[cfg(target_os = "linux")]
#[test]
fn in_rust() {
    assert_explained(
        "crash.rs",
        &[
            ("overflow", "crashed", RECURSION),
            ("index", "crashed", INDEX),
            ("null", "crashed", NULL),
        ],
    );
}

#[cfg(unix)]
#[test]
fn in_php() {
    assert_explained(
        "crash.php",
        &[
            ("memory", "memory", "64 MiB"),
            ("null", "crashed", NULL),
            ("divide", "crashed", "divided by zero"),
        ],
    );
}

#[test]
fn in_javascript() {
    assert_explained(
        "crash.js",
        &[
            ("overflow", "crashed", RECURSION),
            ("null", "crashed", NULL),
            ("later", "crashed", "too late"),
            ("memory", "memory", "64 MiB"),
        ],
    );
}

#[test]
fn the_programs_own_words_never_decide_its_verdict() {
    let java = |body| format!("class A {{ public static void main(String[] a) {{ {body} }} }}");
    #[cfg(unix)]
    let aborts_after = |words| {
        format!(
            "#include <stdio.h>\n#include <stdlib.h>\nint main() {{ fputs(\"{words}\", stderr); abort(); }}"
        )
    };
    let prints_a_traceback = "import traceback\nprint('ok')\ntry: 1 / 0\nexcept Exception: traceback.print_exc(); exit(1)";
    let spec = spec("", ["one"]);
    for (name, source, verdict) in [
        ("a.py", "raise ValueError('allocation failed: MemoryError')", "crashed"),
        ("a.py", "raise MemoryError", "crashed"),
        ("a.py", "raise RuntimeError(\"can't start new thread\")", "crashed"),
        ("a.py", "class SeatMemoryError(Exception): pass\nraise SeatMemoryError()", "crashed"),
        ("a.py", "try: print(bytes(1 << 50))\nexcept MemoryError: raise", "memory"),
        ("A.java", &java("throw new OutOfMemoryError(\"the stack is full\");"), "crashed"),
        ("A.java", &java("throw new Error(\"unable to create native thread\");"), "crashed"),
        ("a.js", "throw new RangeError('Invalid string length'); f();", "crashed"),
        #[cfg(unix)]
        ("a.php", "<?php trigger_error('Allowed memory size', E_USER_ERROR);", "crashed"),
        #[cfg(unix)]
        ("a.c", &aborts_after("heap out of memory"), "crashed"),
        #[cfg(unix)]
        ("a.cpp", &aborts_after("after throwing an instance of 'std::bad_alloc'"), "crashed"),
        #[cfg(unix)]
        ("a.rs", "fn main() { panic!(\"allocation failed\"); }", "crashed"),
    ] {
        let report = check(spec.path(), folder(&[(name, source)]).path());
        assert_eq!(named(&report, "cases", "one")["verdict"], verdict, "{source}\n{report:#}");
    }
    let report = check(spec.path(), folder(&[("a.py", prints_a_traceback)]).path());
    assert!(
        named(&report, "cases", "one")["findings"].to_string().contains("exit code"),
        "{report:#}"
    );
}
