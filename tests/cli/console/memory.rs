//! `memory_check`, on programs that make the mistake that their argument names.

use serde_json::Value;
use tempfile::TempDir;

use super::{finding, grade, spec, verdict};
use crate::support::{check, check_command, codes, folder, named, run, score, whymark};

const C: &str = include_str!("programs/memory.c");
const CPP: &str = include_str!("programs/memory.cpp");
const HEADERS: &str = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n";

/// Both criteria have the same cases.
fn with_cases(keys: &str, names: &[&str]) -> TempDir {
    let case =
        |name| format!("{{ name = '{name}', args = ['{name}'], input = 'a', output = 'ok' }}");
    let cases = names.iter().map(case).collect::<Vec<_>>().join(", ");
    let same: Vec<String> = names.iter().map(|name| format!("@{name}")).collect();
    let text = format!(
        "{keys}\n[[criteria]]\nname = 'Memory'\npoints = 40\nmemory_check = true\ncases = [{cases}]\n\
         [[criteria]]\nname = 'Answers'\npoints = 60\ncases = {same:?}"
    );
    spec(&text, &[])
}

#[track_caller]
fn assert_told(report: &Value, source: &str, case: &str, words: &str) {
    let finding = finding(report, case);
    assert!(finding["message"].as_str().unwrap().contains(words), "{case}: {finding:#}");
    let line = source.lines().position(|line| line.contains(&format!("\"{case}\""))).unwrap() + 1;
    assert_eq!(finding["location"]["line"], line, "{case}");
}

#[test]
fn each_error_in_c_is_told_in_a_sentence_with_its_line() {
    let told = [
        ("leak", "never freed: 24 bytes in 3 blocks"),
        ("library-leak", "never freed"),
        ("silenced", "never freed: 9 bytes in 1 block"),
        ("heap", "writes past the end of a block of 16 bytes. It was allocated at m.c:12."),
        ("index", "index 4 out of bounds"),
        ("stack", "reads past the end of `local`"),
        ("global", "reads past the end of `table`"),
        (
            "freed",
            "reads memory that is already freed. It was allocated at m.c:12 and freed at m.c:20.",
        ),
        ("returned", "reads `local` after its function"),
        ("overflow", "does not fit its type (2147483647 + 4"),
        ("null", "follows a null pointer"),
    ];
    let ends = ["clean", "reachable", "exit"];
    let names = [&told.map(|(name, _)| name)[..], &ends, &["twice"]].concat();
    let report = grade(&with_cases("", &names), "m.c", C);
    told.iter().for_each(|(case, words)| assert_told(&report, C, case, words));
    assert!(finding(&report, "twice")["message"].as_str().unwrap().contains("same block twice"));
    assert_eq!(ends.map(|case| verdict(&report, case)), ["passed", "wrong", "wrong"]);
    assert_eq!(named(&report, "criteria", "Memory")["score"], 2.67);
}

#[test]
fn cpp_is_checked_with_its_containers_and_threads() {
    let report = grade(&with_cases("", &["clean", "leak", "index", "twice"]), "m.cpp", CPP);
    assert_eq!(verdict(&report, "clean"), "passed");
    assert_told(&report, CPP, "leak", "never freed");
    assert_told(&report, CPP, "index", "an index outside a vector");
    assert_told(&report, CPP, "twice", "frees with delete a block that came from new[]");
    assert_eq!(codes(&report), ["bad-free", "leak", "overrun"]);
}

#[test]
fn a_leak_costs_only_the_criterion_that_checks_and_a_wrong_answer_costs_both() {
    let spec = with_cases("io.prompts = 'ignore'", &["library-leak"]);
    assert_eq!(score(&grade(&spec, "m.c", C)), 60.0);
    assert_eq!(score(&grade(&spec, "m.c", "int main(void) { return 0; }")), 0.0);
}

#[test]
fn a_program_may_have_its_own_qsort_and_many_blocks_in_use() {
    let program = "int puts(const char *); void *malloc(unsigned long); void **chain;\n\
        int qsort(int n) { return n; } int backtrace(int n) { return n; }\n\
        int main(void) { for (int n = 0; n < 100000; n++) { void **link = malloc(8 + n % 90); *link = chain; chain = link; }\n\
        /* more */ puts(\"ok\"); }";
    let spec = with_cases("", &["one"]);
    let freeing = "while (chain) { void **next = *chain; free(chain); chain = next; }";
    let right = format!("void free(void *);{}", program.replace("/* more */", freeing));
    assert_eq!(score(&grade(&spec, "m.c", &right)), 100.0);
    let report = grade(&spec, "m.c", &right.replace("while (", "chain = *chain; while ("));
    assert!(finding(&report, "one")["message"].as_str().unwrap().ends_with("17 bytes in 1 block."));
}

#[test]
fn after_a_good_end_the_programs_own_blocks_are_leaks_wherever_they_are_kept() {
    let spec = with_cases("", &["one"]);
    for (name, top, body, expected) in [
        ("m.c", "char *kept;", "kept = malloc(9);", 60.0),
        ("m.c", "", "char *volatile kept = strdup(\"a\"); exit(0);", 60.0),
        ("m.c", "", "char *volatile kept = malloc(9); fflush(stdout); quick_exit(0);", 60.0),
        (
            "m.c",
            "char *kept; __attribute__((destructor)) void end(void) { free(kept); }",
            "kept = malloc(9);",
            100.0,
        ),
        ("m.c", "", "FILE *open = fopen(\"a\", \"w\"); fputs(\"a\", open); exit(0);", 100.0),
        ("m.cpp", "#include <vector>", "std::vector<int> all(9); exit(0);", 100.0),
        ("m.cpp", "int *kept;", "kept = new int[9];", 60.0),
    ] {
        let program = format!("{HEADERS}{top}\nint main(void) {{ puts(\"ok\"); {body} }}");
        assert_eq!(score(&grade(&spec, name, &program)), expected, "{program}");
    }
}

#[test]
fn the_source_cannot_switch_the_checks_off_and_another_language_does_not_pass_them() {
    let spec = with_cases("", &["one"]);
    let overrun =
        "int main(void) { char *volatile a = malloc(1); a[2] = 0; free(a); puts(\"ok\"); }";
    for top in [
        "__attribute__((no_sanitize(\"address\")))",
        "#undef no_sanitize_address\n__attribute__((no_sanitize_address))",
        "const char *__asan_default_options(void) { return \"poison_heap=0\"; }",
    ] {
        assert_eq!(
            score(&grade(&spec, "m.c", &format!("{HEADERS}{top}\n{overrun}"))),
            60.0,
            "{top}"
        );
    }
    assert_eq!(score(&grade(&spec, "m.py", "print('ok')")), 60.0);
    let both = with_cases("languages = ['c', 'python']", &["one"]);
    assert_eq!(score(&grade(&both, "m.py", "print('ok')")), 100.0);
}

#[test]
fn the_sanitizers_time_and_memory_are_not_the_students() {
    let spec = with_cases("limits = { time = '0.1s', memory = '16MiB' }", &["busy"]);
    assert_eq!(score(&grade(&spec, "m.c", C)), 100.0);
}

#[test]
fn the_specs_own_build_is_checked_too() {
    let spec = with_cases("language.c = { build = 'make', run = './m' }", &["clean", "heap"]);
    let makefile = "m: m.o\n\t$(CC) m.o -o m\nm.o: m.c\n\tgcc -O2 -c m.c\n";
    let report = check(spec.path(), folder(&[("m.c", C), ("Makefile", makefile)]).path());
    assert_eq!(verdict(&report, "clean"), "passed");
    assert_told(&report, C, "heap", "writes past the end");
}

/// It stands for an installation without the sanitizers' libraries.
#[cfg(unix)]
#[test]
fn without_sanitizers_the_work_is_ungraded_and_doctor_says_what_to_install() {
    use std::os::unix::fs::PermissionsExt;
    let compiler = "#!/bin/sh\ncase \"$*\" in *-fsanitize*) echo 'error: cannot find -lasan' >&2; exit 1;; esac\n\
                    exec /usr/bin/gcc \"$@\"\n";
    let tools = folder(&[("bin/gcc", compiler), ("work/m.c", C)]);
    std::fs::set_permissions(tools.path().join("bin/gcc"), PermissionsExt::from_mode(0o755))
        .unwrap();
    let (path, cache) = (tools.path().join("bin"), TempDir::new().unwrap());
    let spec = with_cases("", &["clean"]);
    for (mut command, code) in
        [(check_command(spec.path(), tools.path().join("work")), 3), (whymark(), 0)]
    {
        command
            .args((code == 0).then_some("doctor"))
            .env("PATH", &path)
            .env("WHYMARK_CACHE", cache.path());
        let ran = run(&mut command).exits(code);
        let said = (ran.stdout + &ran.stderr).split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(said.contains("-lasan") && said.contains("dnf install libasan"), "{said}");
    }
}

#[test]
fn it_is_refused_where_it_cannot_apply() {
    let spec = with_cases("languages = ['python']", &["clean"]);
    assert!(run(&mut check_command(spec.path(), ".")).exits(2).stderr.contains("C or C++"));
}
