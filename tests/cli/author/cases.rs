//! What a case can give a program, and ask of it.

use super::*;
use crate::support::{check, project, read, score};

const TWO_CRITERIA: &str = r#"
[limits]
time = "2s"
memory = "256MiB"
output = "1MiB"

[[criteria]]
name = "Small numbers"
points = 40
cases = "fixtures/small/*.in"

[[criteria]]
name = "Large numbers"
points = 60
cases = "fixtures/large/*.in"
hidden = true
"#;

fn sums() -> TempDir {
    assignment(
        TWO_CRITERIA,
        &[
            ("fixtures/small/1.in", "1 2\n"),
            ("fixtures/small/1.out", "3\r\n"),
            ("fixtures/small/2.in", "-1 2\n"),
            ("fixtures/small/2.out", "1\n"),
            ("fixtures/large/1.in", "918273 645\n"),
            ("fixtures/large/1.ans", "918918\n"),
        ],
    )
}

#[test]
fn fixtures_and_answers_are_all_that_a_spec_needs() {
    let place = sums();
    submit(&place, ADDS, "").exits(0);
    let report = report(&place, DROPS_SIGNS);
    assert_eq!(score(&report), 80.0);
    assert_eq!([verdict(&report, "small/1"), verdict(&report, "2")], ["passed", "wrong"]);
    assert_says(&in_folder(&place, "verify spec").exits(0).stdout, "sum is sound");
    assert_says(
        &in_folder(&place, "solve spec spec/fixtures/small/1.in").exits(2).stderr,
        "no reference",
    );
    assert_says(
        &submit(&place, ADDS, "--input spec/fixtures/small/1.in").exits(2).stderr,
        "stored answers only",
    );
}

#[test]
fn a_missing_exit_code_does_not_hide_wrong_output() {
    let spec =
        "[[criteria]]\nname = 'A'\npoints = 1\ncases = { output = 'No marks', exit_code = 1 }";
    let shown = submit(&assignment(spec, &[]), "print(0)", "").exits(1).stdout;
    assert_says(&shown, "exit code 0 instead of 1");
    assert_says(&shown, "No marks");
}

#[test]
fn an_unexpected_exit_code_is_a_crash_with_standard_error_shown() {
    let program = format!("import sys\n{ADDS}print('no luck', file=sys.stderr)\nsys.exit(3)\n");
    let shown = submit(&sums(), &program, "").exits(1).stdout;
    for words in ["0 / 100", "crashed", "exit code 3 instead of 0", "| no luck"] {
        assert_says(&shown, words);
    }
    assert_says(&shown, "Only the exit code is wrong");
    let silent = submit(&sums(), "raise SystemExit(3)", "").exits(1).stdout;
    assert_says(
        &silent,
        "The program ended with exit code 3 instead of 0, which this case expects.",
    );
}

#[test]
fn odd_bytes_are_shown_escaped_and_a_hidden_input_is_not_shown_at_all() {
    let program =
        "import sys\nsys.stdout.buffer.write(b'\\xff\\0\\x0b\\x0c\\x1b[2J' + input().encode())\n";
    let place = sums();
    assert_says(&submit(&place, program, "").stdout, r"\xFF\x00\x0B\x0C\x1B[2J");
    assert!(report(&place, program).to_string().contains("xFF"));
    for format in ["text", "json", "html"] {
        let shown = submit(&place, program, &format!("--format {format}")).exits(1).stdout;
        assert!(!shown.contains(['\x1B', '\0']) && !shown.contains("918"), "{shown}");
    }
}

#[test]
fn a_large_case_is_cut_and_its_exact_input_can_be_had() {
    let rows: String = (0..40).map(|row| format!("{row:.>40}\n")).collect();
    let spec = "[[criteria]]\nname = 'Copy'\npoints = 1\ncases = 'big.in'";
    let place = assignment(spec, &[("big.in", &rows), ("big.out", &rows)]);
    let shown = submit(&place, "import sys\nprint(sys.stdin.read().replace('.22', '#22'))", "")
        .exits(1)
        .stdout;
    for words in [
        "Line 23 of your output",
        "[... 31 more lines ...]",
        "run whymark show on this assignment with --case big",
        "#22",
    ] {
        assert_says(&shown, words);
    }
    assert_eq!(in_folder(&place, "show spec --case big").exits(0).stdout, rows);
}

pub const SHOUTS: &str = "import sys\ntry:\n    text = open(sys.argv[1]).read()\nexcept OSError:\n    sys.exit(2)\n\
    open(sys.argv[2], 'w').write(text.upper())\n";

pub fn file_work() -> TempDir {
    let spec = r#"
[[criteria]]
name = "Files"
points = 3
cases = [
  "cases/*",
  { args = ["a.txt", "b.txt"], files = { "a.txt" = "hi" }, written = { "b.txt" = "HI\n" } },
  { name = "absent", args = ["none.txt", "b.txt"], exit_code = 2 },
]

[[criteria]]
name = "Errors"
points = 1
cases = "@absent"
"#;
    let files = [
        ("cases/beside.in", ""),
        ("cases/beside.args", "'my data.txt' out/loud.txt\r\n"),
        ("cases/beside.exit", "0\n"),
        ("cases/beside.files/my data.txt", "quiet\r\n"),
        ("cases/beside.written/out/loud.txt", "QUIET"),
    ];
    assignment(spec, &files)
}

#[test]
fn arguments_data_files_exit_codes_and_written_files_are_judged() {
    let place = file_work();
    assert_eq!(score(&report(&place, SHOUTS)), 4.0);
    let idle = report(&place, "pass");
    assert_eq!(score(&idle), 0.0);
    assert_says(&idle.to_string(), "should write the file out/loud.txt");
    assert_eq!(verdict(&idle, "absent"), "wrong");
    let quiet = report(&place, &SHOUTS.replace(".upper()", "").replace("exit(2)", "exit(1)"));
    assert_says(&named(&quiet, "cases", "files-2").to_string(), "Line 1 of b.txt");
    assert_eq!(verdict(&quiet, "absent"), "crashed");
}

#[test]
fn one_fixture_can_be_compared_in_two_ways() {
    let spec = "[io]\ncompare = 'tokens'\n[[criteria]]\nname = 'Value'\npoints = 8\ncases = 'a.in'\n\
        [[criteria]]\nname = 'Form'\npoints = 2\ncases = { from = '*.in', compare = 'exact' }";
    let place = assignment(spec, &[("a.in", "1 2"), ("a.out", "3\n")]);
    assert_eq!(score(&report(&place, "print(3, end='\\r\\n')")), 10.0);
    let shown = submit(&place, "print(3, end=' ')", "").exits(1).stdout;
    assert_says(&shown, "8 / 10");
    assert_says(&shown, "3· (no line end)");
}

#[test]
fn source_rules_work_with_other_rules_too() {
    let spec = "format = 1\nname = 'c'\nrules = 'cave'\ncontract = 'program'\n\
        [[criteria]]\nname = 'Tidy'\npoints = 1\nsource.forbid.imports = ['this']\nsource.require.files = ['*.py']\n\
        [[criteria]]\nname = 'Path'\npoints = 2\nchecks = 'path'\nrequires = 'Tidy'\n\
        cases = { input = \"5 6\\nRRRRRR\\nR..SRR\\nR.RRRR\\nR.MRRR\\nRRRRRR\" }";
    let place = folder(&[("spec/whymark.toml", spec)]);
    let program = "rows = open(0).read().split(None, 2)[2]\nprint(rows, rows, 'wwsse', sep='\\n')  # import this\n";
    write(place.path().join("work/old/draft.py"), "import this\n");
    assert_eq!(score(&report(&place, program)), 3.0);
    let shown =
        submit(&place, &format!("{program}if not rows:\n    import this\n"), "").exits(1).stdout;
    for words in ["0 / 3", "the import `this`", "main.py:4"] {
        assert_says(&shown, words);
    }
}

#[test]
fn a_driver_finds_the_functions_wherever_they_lie() {
    let spec = project("examples/assignments/sorting");
    let functions = read(spec.join("reference/sorting.py"));
    let work = folder(&[
        ("README.md", "Mine"),
        ("src/sorting.py", &functions),
        ("src/driver.py", "print(sorted([]))"),
    ]);
    assert_eq!(score(&check(&spec, work.path())), 100.0);
}

#[test]
fn a_java_driver_joins_the_students_package() {
    let spec = project("examples/assignments/sorting");
    let class =
        format!("// Mine\npackage edu.hw3;\n{}", read(spec.join("right/java/Sorting.java")));
    let work = folder(&[("src/edu/hw3/Sorting.java", class)]);
    assert_eq!(score(&check(&spec, work.path())), 100.0);
}

#[cfg(unix)]
#[test]
fn a_main_left_beside_c_functions_costs_nothing() {
    let spec =
        "[io]\noverlay = 'driver'\n[[criteria]]\nname = 'A'\npoints = 1\ncases = { output = '8' }";
    let driver =
        "#include <stdio.h>\n#include \"twice.h\"\nint main(void) { printf(\"%d\", twice(4)); }";
    let place =
        assignment(spec, &[("driver/test.c", driver), ("driver/twice.h", "int twice(int);")]);
    write(
        place.path().join("work/twice.c"),
        "int twice(int x) { return 2 * x; }\nint main() { return 1; }",
    );
    in_folder(&place, "check spec work").exits(0);
}

#[test]
fn a_new_input_may_end_with_an_exit_code_that_the_spec_knows() {
    let place = folder(&[("line.txt", "1\n0 0\n")]);
    let spec = project("examples/assignments/polygon");
    let ran = run(whymark().arg("solve").arg(spec).arg(place.path().join("line.txt")));
    assert_eq!(ran.exits(0).stdout, "Not a polygon\n");
}
