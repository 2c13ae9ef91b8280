//! The Java class contract: what real submissions look like, and failures that cost only their own case.

use serde_json::Value;

use super::{assert_verdicts, line_of, report_of};
use crate::support::{
    NEEDS_OWN_JVM, check, check_command, folder, named, project, read, run, score, whymark, write,
};

const SOLVE: &str = "public boolean solve() {";

fn reference() -> String {
    read(project("examples/cave/right/java-class/CaveExplorer.java"))
}

#[track_caller]
fn changed(source: &str, from: &str, to: &str) -> String {
    assert!(source.contains(from), "the example no longer has {from}");
    source.replacen(from, to, 1)
}

fn submission(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let cave = read(project("examples/cave/right/java-class/my-cave.txt"));
    folder(&[files, &[("my-cave.txt", cave.as_bytes())]].concat())
}

fn graded(files: &[(&str, &[u8])]) -> Value {
    check("cave", submission(files).path())
}

#[track_caller]
fn assert_full_marks(report: &Value) {
    assert_eq!((score(report), &report["contract"]), (100.0, &"class".into()), "{report:#}");
}

/// Code for the start of `solve()` that runs only in the cave of one case.
fn only_in(case: &str, code: &str) -> String {
    let cave = read(project(&format!("fixtures/cave/path/{case}.txt")));
    let layout: String = cave.lines().skip(1).map(|row| format!("{row}\\n")).collect();
    format!("\nif (toString().equals(\"{layout}\")) {{ {code} }} // {case}\n")
}

fn assert_failures_are_isolated(more: &str, only: &str) {
    let failures = [
        ("wide", "crashed", "System.exit(0);", "System.exit(0)"),
        (
            "tall",
            "timeout",
            "for (long n = 0; n < 1L << 36; n++) path.setLength(path.indexOf(\"\"));",
            "still running",
        ),
        (
            "long",
            "memory",
            "for (Object[] all = null; path != null;) all = new Object[] {all, new byte[1 << 16]};",
            "memory",
        ),
        ("spiral", "crashed", "solve();", "recursion"),
        (
            "staircase",
            "output",
            "for (int n = 0; n < 1 << 26; n++) System.out.println(\"debugging\");",
            "printed more",
        ),
    ];
    let code: String = failures.iter().map(|failure| only_in(failure.0, failure.2)).collect();
    let source = changed(&reference(), SOLVE, &format!("{SOLVE}{code}")) + more;
    let submission = submission(&[("CaveExplorer.java", source.as_bytes())]);
    let report = report_of(check_command("cave", submission.path()).args(["--only", only]));
    for (name, verdict, _, words) in failures {
        assert_verdicts(&report, &[(name, verdict)]);
        let findings = named(&report, "cases", name)["findings"].as_array().unwrap();
        let finding = findings.iter().find(|finding| finding.to_string().contains(words));
        let finding = finding.unwrap_or_else(|| panic!("{name}: {findings:#?}"));
        // A shared JVM also knows where the printing was.
        let is_known = verdict != "output" || more.is_empty();
        // Windows has no signal that asks a program where it is.
        if is_known && (cfg!(unix) || verdict != "timeout") {
            assert_eq!(
                finding["location"]["line"],
                line_of(&format!("// {name}"), &source),
                "{finding:#}"
            );
        }
    }
    let cases = report["cases"].as_array().unwrap();
    let failed = cases
        .iter()
        .filter(|case| !["passed", "skipped"].contains(&case["verdict"].as_str().unwrap()));
    assert_eq!(failed.count(), failures.len(), "{report:#}");
    // The calls before the failure still count.
    assert_eq!(
        named(&report, "criteria", "Starting layout")["failed_cases"]
            .as_array()
            .map_or(0, Vec::len),
        0
    );
}

#[test]
fn an_exit_an_overflow_or_a_passed_limit_costs_one_case() {
    assert_failures_are_isolated("", "*");
}

#[test]
fn the_same_holds_for_code_that_gets_a_jvm_for_each_case() {
    assert_failures_are_isolated(NEEDS_OWN_JVM, "{wide,tall,long,spiral,staircase,example}");
}

#[test]
fn printing_and_redirecting_the_streams_costs_nothing() {
    let redirection = "if (!started) { System.out.print(\"4:done\\n\"); System.err.print(\"\\1\\0\\n8:finished\"); \
                    System.out.close(); System.setErr(System.out); System.setIn(null); }";
    let source =
        changed(&reference(), SOLVE, &format!("static boolean started; {SOLVE} {redirection}"));
    let source =
        changed(&source, "CaveExplorer[] explorers", "started = true; CaveExplorer[] explorers");
    assert_full_marks(&graded(&[("CaveExplorer.java", source.as_bytes())]));
}

#[test]
fn any_way_of_saving_compiles_in_any_locale() {
    let source = reference();
    let utf16: Vec<u8> =
        format!("\u{FEFF}{source}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [
        format!("// café\n{source}").into_bytes(),
        [b"// it\x92s mine\r\n", source.as_bytes()].concat(),
        format!("\u{FEFF}{source}").into_bytes(),
        utf16,
    ] {
        let submission = submission(&[("CaveExplorer.java", &saved)]);
        let mut command = check_command("cave", submission.path());
        assert_full_marks(&report_of(
            command.env("LC_ALL", "C").env("JAVA_TOOL_OPTIONS", "-Xmx1k"),
        ));
    }
}

#[test]
fn a_package_a_download_name_private_members_drafts_and_junk_are_all_accepted() {
    let source = changed(&reference(), SOLVE, "private Boolean solve() {");
    let source = changed(&source, "public CaveExplorer(String", "CaveExplorer(String");
    let report = graded(&[
        ("CaveExplorer (1).java", format!("package hw3;\n{source}").as_bytes()),
        ("Draft.java", b"package hw3; public class Draft { oops"),
        ("hw2/Main.java", b"public class Main { public static void main(String[] a) { oops } }"),
        ("CaveExplorer.class", b"stale"),
        ("__MACOSX/._CaveExplorer.java", b"\0\x05\x16\x07"),
        ("report.docx", b"PK\x03\x04"),
    ]);
    assert_full_marks(&report);
}

#[test]
fn a_main_elsewhere_that_does_not_compile_costs_only_main() {
    let source = changed(&reference(), "void main(", "void demonstrate(");
    let main =
        b"class Main {\n public static void main(String[] a) { new CaveExplorer().oops(); } }";
    let report = graded(&[("CaveExplorer.java", source.as_bytes()), ("Main.java", main)]);
    assert_eq!(score(&report), 95.0);
    assert!(
        report["notes"].to_string().contains("Main.java:2: cannot find symbol"),
        "{}",
        report["notes"]
    );
}

#[test]
fn a_constructor_finds_the_students_own_file() {
    let source = changed(
        &reference(),
        "public CaveExplorer() {",
        "public CaveExplorer() throws FileNotFoundException { this(\"./src/first.txt\"); }\n private CaveExplorer(int unused) {",
    );
    let first = read(project("fixtures/cave/path/example.txt"));
    assert_full_marks(&graded(&[
        ("src/CaveExplorer.java", source.as_bytes()),
        ("src/first.txt", first.as_bytes()),
    ]));
}

#[test]
fn main_finds_its_file_in_a_project_that_was_flattened_or_wrapped() {
    let names = ["CaveExplorer.java", "Main.java", "cave_layout.txt"];
    let texts =
        names.map(|name| read(project(&format!("examples/cave/right/java-walk/src/{name}"))));
    for place in ["", "Project/src/"] {
        let submission = folder(&[("README.md", "Mine.")]);
        for (name, text) in names.iter().zip(&texts) {
            write(submission.path().join(place).join(name), text);
        }
        assert_full_marks(&check("cave", submission.path()));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn nothing_of_one_students_build_is_there_for_the_next() {
    let library =
        "package lent; public class Words { public static String ok() { return \"ok\"; } }";
    let main = "public class Main { public static void main(String[] a) { System.out.print(lent.Words.ok()); } }";
    let mut files = vec![("all/a/lent/Words.java", library), ("all/a/Main.java", main)];
    files
        .extend(["all/b/Main.java", "all/c/Main.java", "all/d/Main.java"].map(|name| (name, main)));
    let (class, spec) = (folder(&files), super::spec("", ["one"]));
    let mut grade = whymark();
    grade.arg("grade").arg(spec.path()).args(["all", "--no-cache", "--jobs", "1", "--out", "out"]);
    run(grade.current_dir(class.path())).exits(0);
    let scores = ["a", "b", "c", "d"].map(|id| {
        let report = read(class.path().join(format!("out/students/{id}/report.json")));
        score(&serde_json::from_str(&report).unwrap())
    });
    assert_eq!(scores, [100.0, 0.0, 0.0, 0.0]);
}

#[cfg(target_os = "linux")]
#[test]
fn twenty_copies_get_full_marks_with_one_job_and_with_sixteen() {
    let class = tempfile::TempDir::new().unwrap();
    let cave = read(project("examples/cave/right/java-class/my-cave.txt"));
    for number in 0..20 {
        let student = class.path().join(format!("all/student{number}"));
        write(student.join("CaveExplorer.java"), format!("{}// {number}", reference()));
        write(student.join("my-cave.txt"), &cave);
    }
    for jobs in ["1", "16"] {
        let arguments = ["grade", "cave", "all", "--no-cache", "--jobs", jobs, "--out", jobs];
        run(whymark().args(arguments).current_dir(class.path())).exits(0);
        for number in 0..20 {
            let report =
                read(class.path().join(format!("{jobs}/students/student{number}/report.json")));
            assert_full_marks(&serde_json::from_str(&report).unwrap());
        }
    }
}
