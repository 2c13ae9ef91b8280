//! Building in each language, from each kind of layout and with each kind of toolchain.

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::runner::{report_of, spec, verdict};
use crate::support::{check, check_command, folder, run, score};

const PRINTS_OK: &str = "#include <stdio.h>\nint main(void) { puts(\"ok\"); return 0; }\n";

fn graded<C: AsRef<[u8]>>(settings: &str, files: &[(&str, C)]) -> Value {
    check(spec(settings, ["one"]).path(), folder(files).path())
}

#[track_caller]
fn assert_passes<C: AsRef<[u8]>>(settings: &str, files: &[(&str, C)]) -> Value {
    let report = graded(settings, files);
    assert_eq!(score(&report), 100.0, "{report:#}");
    report
}

/// Runs a shell script in a folder.
fn shell(folder: &std::path::Path, script: &str) {
    run(Command::new("sh").args(["-ec", script]).current_dir(folder)).exits(0);
}

#[test]
fn a_compile_error_is_reported_once_with_its_file_and_line() {
    for (name, source) in [
        ("src/A b.java", "class A {\n public static void main(String[] a) { oops(); }\n}"),
        #[cfg(unix)]
        ("src/a.c", "int main(void) {\n return oops;\n}"),
        #[cfg(unix)]
        ("a.cpp", "int main() {\n return oops;\n}"),
        #[cfg(unix)]
        ("a.rs", "fn main() {\n oops();\n}"),
        ("a.py", "print(1)\noops oops\n"),
        ("a.js", "f();\noops oops\n"),
        #[cfg(unix)]
        ("a.php", "<?php f();\n$a oops;\n"),
    ] {
        let report = graded("", &[(name, source)]);
        let error = &report["build_error"];
        assert_eq!((verdict(&report, "one"), score(&report)), ("build-failed", 0.0));
        assert_eq!(
            (&error["location"]["file"], &error["location"]["line"]),
            (&name.into(), &2.into()),
            "{error:#}"
        );
        assert!(
            error.to_string().contains("oops") && !error.to_string().contains("whymark"),
            "{error:#}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_link_error_reads_the_same_every_time() {
    let files = [("a.c", "int absent(void);\nint main(void) { return absent(); }")];
    let error = graded("", &files)["build_error"].clone();
    assert!(error["message"].as_str().unwrap().contains("undefined reference to"), "{error:#}");
    assert_eq!(graded("", &files)["build_error"], error);
}

#[cfg(unix)]
#[test]
fn programs_of_several_files_build_beside_broken_drafts() {
    let greet = "#include <stdio.h>\nvoid greet(void) { puts(\"ok\"); }";
    let main = "#include \"greet.h\"\nint main(void) { greet(); }";
    assert_passes(
        "",
        &[("hw/__main__.py", "from .word import WORD\nprint(WORD)"), ("hw/word.py", "WORD = 'ok'")],
    );
    assert_passes(
        "",
        &[
            ("src/main.c", main),
            ("src/hello.c", greet),
            ("include/greet.h", "void greet(void);"),
            ("src/idea.c", "oops"),
        ],
    );
    assert_passes(
        "",
        &[
            ("main.py", "from lib.greet import greet\ngreet()"),
            ("lib/greet.py", "def greet():\n    print('ok')"),
            ("idea.py", "oops oops()"),
        ],
    );
    assert_passes(
        "",
        &[
            ("main.js", "import { word } from './word.js';\nconsole.log(word);"),
            ("word.js", "export const word = 'ok';"),
        ],
    );
    assert_passes(
        "",
        &[
            ("src/main.php", "<?php require 'word.php'; echo word();"),
            ("src/word.php", "<?php function word() { return 'ok'; }"),
        ],
    );
    assert_passes(
        "",
        &[
            ("Cargo.toml", "[package]\nname = \"my-work\"\nedition = \"2024\""),
            ("src/main.rs", "fn main() { println!(\"{}\", my_work::word::WORD); }"),
            ("src/lib.rs", "pub mod word;"),
            ("src/word.rs", "pub const WORD: &str = \"ok\";"),
        ],
    );
}

#[cfg(unix)]
#[test]
fn an_equally_likely_program_is_graded_if_the_first_does_not_compile() {
    let report =
        assert_passes("", &[("main.c", "int main(void) { oops }"), ("second.c", PRINTS_OK)]);
    assert_eq!(report["decisions"][0]["chosen"], "second.c", "{report:#}");
}

#[test]
fn byte_order_marks_and_stray_bytes_build_in_every_language() {
    for (name, source) in [
        #[cfg(unix)]
        ("a.c", &b"\xEF\xBB\xBF#include <stdio.h>\r\nint main(void) { puts(\"ok\"); }"[..]),
        ("a.py", &b"# it\x92s\r\nprint('ok')"[..]),
        #[cfg(unix)]
        ("a.rs", b"// it\x92s\nfn main() { println!(\"ok\"); }"),
        #[cfg(unix)]
        ("a.php", b"\xEF\xBB\xBF<?php echo 'ok';"),
        ("a.js", b"\xFF\xFEc\0o\0n\0s\0o\0l\0e\0.\0l\0o\0g\0(\0'\0o\0k\0'\0)\0"),
    ] {
        assert_passes("", &[(name, source)]);
    }
}

#[test]
fn a_java_program_can_use_its_real_streams() {
    let source = "import java.io.*; class Fast { public static void main(String[] a) throws IOException { \
                  if (new FileInputStream(FileDescriptor.in).read() == 'o') \
                  new FileOutputStream(FileDescriptor.out).write(\"ok\".getBytes()); } }";
    assert_passes("", &[("Fast.java", source)]);
}

#[cfg(unix)]
#[test]
fn a_spec_can_add_a_language_or_fix_the_commands() {
    let shell =
        "[language.shell]\nextensions = [\"sh\"]\nbuild = \"sh -n {entry}\"\nrun = \"sh {entry}\"";
    assert_eq!(
        assert_passes(shell, &[("my work.sh", "cat word"), ("word", "ok")])["language"],
        "shell"
    );
    let flags = "[language.c]\nbuild = \"gcc -DWORD='\\\"ok\\\"' {sources} -o {output}\"";
    assert_passes(flags, &[("a.c", PRINTS_OK.replace("\"ok\"", "WORD"))]);
    let java =
        "[language.java]\nbuild = \"javac -d out {sources}\"\nrun = \"java -ea -cp out {class}\"";
    let asserts = "package p; class A { public static void main(String[] a) {\n assert false; } }";
    let report = graded(java, &[("A.java", asserts)]);
    assert_eq!(verdict(&report, "one"), "crashed");
    assert_eq!(report["cases"][0]["findings"][0]["location"]["line"], 2);
}

#[cfg(target_os = "linux")]
#[test]
fn a_missing_or_broken_toolchain_is_a_fault_and_never_a_zero() {
    let tools = folder(&[(
        "bin/gcc",
        "#!/bin/sh\n[ \"$1\" = -dumpversion ] && echo 12 || { echo 'a.c:1: error: no cc1'; exit 1; }",
    )]);
    shell(tools.path(), "chmod -R a+rx .");
    let spec = spec("", ["one"]);
    let java = "class A { public static void main(String[] a) { } }";
    for (file, advice) in
        [(("A.java", java), "install a JDK"), (("a.c", PRINTS_OK), "repair a C compiler")]
    {
        let submission = folder(&[file]);
        let mut command = check_command(spec.path(), submission.path());
        command
            .env("PATH", tools.path().join("bin"))
            .env_remove("JAVA_HOME")
            .args(["--format", "json"]);
        let report = run(&mut command).exits(3).json();
        assert_eq!((&report["status"], &report["score"]), (&"ungraded".into(), &Value::Null));
        assert!(report["fault"].as_str().unwrap().contains(advice), "{}", report["fault"]);
    }
}

/// The shim needs a file in a private home folder, as pyenv's does.
#[cfg(target_os = "linux")]
#[test]
fn python_is_found_behind_a_shim_with_its_installed_packages() {
    let home = folder(&[("shims/python3", "#!/bin/sh\nexec \"$(cat \"$HOME/chosen\")\" \"$@\"")]);
    shell(
        home.path(),
        "python3 -m venv --without-pip course; echo $PWD/course/bin/python3 > chosen; chmod +x shims/*; chmod 700 .
         echo 'WORD = \"ok\"' > \"$(echo course/lib/*/site-packages)/course_words.py\"",
    );
    let submission = folder(&[("a.py", "import course_words\nprint(course_words.WORD)")]);
    let spec = spec("", ["one"]);
    for off in ["", "namespaces"] {
        let mut command = check_command(spec.path(), submission.path());
        command
            .env("PATH", format!("{}/shims:/usr/bin:/bin", home.path().display()))
            .env("HOME", home.path());
        let report = report_of(command.env(crate::runner::SWITCH, off));
        assert_eq!(score(&report), 100.0, "{report:#}");
    }
    assert_eq!(
        fs::read_dir(submission.path()).unwrap().count(),
        1,
        "the student's folder was touched"
    );
}

#[test]
fn only_a_declaration_names_a_python_files_encoding() {
    let remark = b"# Intro to coding, caf\xE9 lab\nprint('ok' if '\xE9' == '\\xe9' else 0)\n";
    assert_passes("", &[("a.py", &remark[..])]);
    let declared = b"# -*- coding: cp1251 -*-\nprint('ok' if '\xE9' == '\\u0439' else 0)\n";
    assert_passes("", &[("a.py", &declared[..])]);
}

#[test]
fn a_javascript_module_is_known_however_its_imports_are_laid_out() {
    assert_passes("", &[("a.js", "  import{EOL}from'os';console.log(EOL&&'ok')")]);
    assert_passes("", &[("a.js", "import ('os'); require('fs').writeSync(1, 'ok')")]);
}

#[cfg(unix)]
#[test]
fn a_jar_is_used_whatever_its_name() {
    let work = folder(&[
        ("Words.java", "public class Words { public static String ok = \"ok\"; }"),
        ("gradle/wrapper/gradle-wrapper.jar", "a pointer to a file that was not fetched"),
        (
            "A.java",
            "class A { public static void main(String[] a) { System.out.println(Words.ok); } }",
        ),
    ]);
    shell(work.path(), "javac Words.java; jar cf text-wrapper.jar Words.class; rm Words.*");
    let report = check(spec("", ["one"]).path(), work.path());
    assert_eq!(score(&report), 100.0, "{report:#}");
}

#[cfg(unix)]
#[test]
fn a_programs_own_last_words_do_not_name_its_crash() {
    let code = "#include <stdio.h>\n#include <stdlib.h>\n\
                int main(void) { fputs(\"corrupted input\", stderr); abort(); }";
    let report = graded("", &[("a.c", code)]);
    assert!(report["cases"].to_string().contains("The program aborted"), "{report:#}");
}
