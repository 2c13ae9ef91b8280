//! Programs whose results could depend on the system.

use serde_json::Value;

use super::with_spec;
use crate::support::{NEEDS_OWN_JVM, check, check_command, folder, run, score};

fn java(body: &str) -> String {
    format!("class A {{ public static void main(String[] a) throws Exception {{ {body} }} }}")
}

fn first_finding(files: &[(&str, &str)]) -> Value {
    let report = check(with_spec(&[]).path().join("spec"), folder(files).path());
    report["cases"][0]["findings"][0].clone()
}

#[test]
fn a_crash_in_a_folder_names_its_file_as_it_was_submitted() {
    for (main, part) in [
        (
            ("main.py", "import lib.żółw"),
            ("lib/żółw.py", "import os\nopen(os.getcwd() + os.sep + 'x')"),
        ),
        (
            ("main.js", "require('./lib/żółw.js')"),
            ("lib/żółw.js", "\nrequire('fs').openSync(require('path').resolve('x'))"),
        ),
        (("main.mjs", "import './lib/żółw.mjs'; f()"), ("lib/żółw.mjs", "\nthrow Error('x')")),
    ] {
        let finding = first_finding(&[main, part]);
        assert_eq!(
            finding["location"],
            serde_json::json!({"file": part.0, "line": 2}),
            "{finding}"
        );
        assert!(!finding.to_string().contains("whymark"), "{finding}");
    }
}

#[test]
fn output_has_the_same_bytes_everywhere() {
    let spec = "format = 1\nname = 'a'\nio.checker = 'check.py'\n[[criteria]]\nname = 'All'\n\
                points = 100\ncases = [{ input = 'Łó王', output = '' }]";
    let checker =
        "import sys\nsys.exit(42 if sys.stdin.buffer.read() == 'Łó王\\n'.encode() else 43)";
    let spec = folder(&[("whymark.toml", spec), ("check.py", checker)]);
    let echo = java("System.out.println(new java.util.Scanner(System.in).nextLine());");
    for file in [
        ("a.py", "print(input())"),
        ("a.js", "console.log(require('fs').readFileSync('/dev/stdin', 'utf8').trim())"),
        ("A.java", &echo),
        ("A.java", &format!("{echo}{NEEDS_OWN_JVM}")),
    ] {
        let report = check(spec.path(), folder(&[file]).path());
        assert_eq!(score(&report), 100.0, "{report:#}");
    }
}

/// Windows cannot delete a file that is open.
#[test]
fn a_file_that_java_leaves_open_is_gone_in_the_next_case() {
    let case = |n| format!("{{ files = {{ '{n}.txt' = '{n}' }}, output = '{n}' }},");
    let spec = format!(
        "format = 1\nname = 'a'\n[[criteria]]\nname = 'All'\npoints = 100\ncases = [{}]",
        String::from_iter((1..=4).map(case))
    );
    let spec = folder(&[("whymark.toml", spec)]);
    // The second keeps the file where no collection frees it.
    for keep in ["", "System.getProperties().put(file, in);"] {
        let source = java(&format!(
            "for (java.io.File file : new java.io.File(\".\").listFiles()) {{ \
             java.util.Scanner in = new java.util.Scanner(file); {keep} System.out.print(in.next()); }}"
        ));
        let work = folder(&[("A.java", source)]);
        run(check_command(spec.path(), work.path()).args(["--jobs", "1"])).exits(0);
    }
}

/// A stand-in prints what each of Windows' C libraries does, and exits as they do.
#[cfg(unix)]
#[test]
fn an_abort_on_windows_is_a_crash_and_an_exit_with_its_code_is_not() {
    for (printed, words, line) in [
        ("Assertio\\156 failed: n > 0, file lib\\\\a.c, line 2", "failed an assertion", Some(2)),
        (
            "Assertio\\156 failed!\\r\\n\\r\\nFile: lib/a.c, Line 2\\r\\n\\r\\nExpression: n",
            "failed an assertion",
            Some(2),
        ),
        ("Assertion failed, says my own check", "exit code 3", None),
    ] {
        let source = format!(
            "#include <stdio.h>\nint main(void) {{ fputs(\"{printed}\", stderr); return 3; }}"
        );
        let work = folder(&[("lib/a.c", &*source), ("README", "")]);
        let report = check(with_spec(&[]).path().join("spec"), work.path());
        let findings = &report["cases"][0]["findings"];
        assert!(findings.to_string().contains(words), "{findings}");
        assert_eq!(findings[0]["location"]["line"].as_u64(), line, "{findings}");
    }
}

#[test]
fn the_line_to_mend_is_found() {
    let triples = java("System.out.println(3 * new java.util.Scanner(System.in).nextInt());");
    for file in [("a.py", "print(3 * int(input()))"), ("A.java", &triples)] {
        let place = with_spec(&[file]);
        let mut check = check_command(place.path().join("spec"), place.path().join(file.0));
        let report = run(check.arg("--explain")).exits(1).stdout;
        assert!(report.contains(&format!("{}:1", file.0)), "{report}");
    }
}
