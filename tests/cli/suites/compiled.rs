//! What is particular to tests in C, C++ and Rust.

use super::*;
use crate::support::{codes, read, small_binary};

const STACK_TESTS: &str = r#"#include <gtest/gtest.h>
#include "stack.h"
// [weight=3]
TEST(Stack, pushes) { Stack s; s.push("a"); EXPECT_EQ("a", s.top()) << "after one push"; }
TEST(Stack, counts) { Stack s; s.push("a"); EXPECT_EQ(s.size(), 1u); }
TEST(Stack, starts_empty) { EXPECT_TRUE(Stack().is_empty()); }
// [visibility=hidden] [weight=7]
TEST(Stack, canary) { Stack s; s.push("canary"); EXPECT_EQ(s.size(), 1u); }
"#;
const STACK: &str = "#include <string>
#include <vector>
struct Stack {
    std::vector<std::string> items;
    void push(std::string item) { items.push_back(item); }
    std::string top() const { return items.at(items.size() - 1); }
    size_t size() const { return items.size(); }
    bool is_empty() const { return items.empty(); }
};
";

fn stack_course() -> Course {
    Course::of_tests(&[("tests/stack_test.cpp", STACK_TESTS), ("solution/stack.h", STACK)])
}

#[test]
fn a_missing_method_and_an_exception_cost_their_tests_by_weight() {
    let work = STACK.replace("size() - 1", "size()").replace("is_empty", "empty");
    let report = stack_course().report(&[("lab/stack.h", &work), ("notes.txt", "")]);
    assert_eq!(failures(&report), ["Stack.pushes: crashed", "Stack.starts_empty: wrong"]);
    assert_eq!(score(&report), 8.0);
    let thrown = finding(&report, "Stack.pushes");
    assert_has(&thrown["message"], "used an index outside");
    assert_eq!(thrown["location"], serde_json::json!({"file": "lab/stack.h", "line": 6}));
    assert_has(finding(&report, "Stack.starts_empty"), "no member named ‘is_empty’");
    assert!(!report.to_string().contains("canary"), "{report:#}");
}

#[test]
fn a_part_of_googletest_that_the_quick_try_leaves_out_is_still_there() {
    let tests = STACK_TESTS.replace("Stack().is_empty()", "!testing::ExitedWithCode(1)(0)");
    let course = Course::of_tests(&[("tests/stack_test.cpp", &tests), ("solution/stack.h", STACK)]);
    assert_eq!(score(&course.report(&[("stack.h", STACK)])), 12.0);
}

#[test]
fn precompiling_what_a_class_includes_changes_no_score() {
    let tests = "#include <gtest/gtest.h>\nint count();\nTEST(A, b) { EXPECT_EQ(count(), 2); }\n";
    let right = "#include <array>\nint count() { return std::array<int, 2>().size(); }\n";
    let course =
        Course::of_tests(&[("tests/count_test.cpp", tests), ("solution/count.cpp", right)]);
    let late = format!("#include <array>\nstd::bitset<1> early;\n#include <bitset>\n{right}");
    let programs = [right, right, right, right, right, &right.replace('2', "3"), &late];
    for (number, code) in programs.iter().enumerate() {
        let code = format!("{code}int unused_{number};\n");
        write(course.0.path().join(format!("class/student{number}/count.cpp")), code);
    }
    course.run("grade spec class --out results --jobs 1 --no-cache").exits(0);
    let table = read(course.0.path().join("results/grades.csv"));
    let mut rows = table.lines().map(|row| row.split(',').collect::<Vec<_>>());
    let column = rows.next().unwrap().iter().position(|name| *name == "score").unwrap();
    assert_eq!(rows.map(|row| row[column]).collect::<Vec<_>>().join(" "), "12 12 12 12 12 0 0");
}

#[test]
fn an_error_in_a_hidden_file_is_not_quoted() {
    let tests = "#include <gtest/gtest.h>\n#include \"stack.h\"\nStack canary;\nTEST(A, b) { canary.push(\"\"); }\n";
    let spec = criterion("All", 12, "hidden = true\ntests = \"tests\"");
    let course = Course::new(&spec, &[("tests/canary.cpp", tests), ("solution/stack.h", STACK)]);
    let report = course
        .report(&[("stack.h", &STACK.replace("struct Stack {", "struct Stack { Stack(int);"))]);
    assert_eq!(score(&report), 0.0);
    assert!(!report.to_string().contains("canary"), "{report:#}");
}

#[test]
fn a_header_cannot_switch_the_assertions_off_and_its_syntax_error_is_told() {
    let course = stack_course();
    let wrong = STACK.replace("push_back(item)", "push_back(\"b\")");
    let cheat = format!("{wrong}#undef EXPECT_EQ\n#define EXPECT_EQ(a, b) std::cout\n");
    let report = course.report(&[("stack.h", &cheat)]);
    assert_eq!(failures(&report), ["Stack.pushes: wrong"]);
    assert_has(
        &finding(&report, "Stack.pushes")["message"],
        r#"expected \"a\", but got \"b\". It says: after one push"#,
    );

    let told = course.check(&[("stack.h", &STACK.replace("items;", "items"))], "").stdout;
    assert_has(&told, "does not compile");
    assert_has(&told, "At stack.h:4");
}

fn unity_course(spec: &str, files: &[(&str, &str)]) -> Course {
    let course = Course::new(spec, files);
    for name in ["unity.c", "unity.h"] {
        course.add(
            &format!("unity/{name}"),
            &read(project("tests/cli/suites/corpus/unity/tests").join(name)),
        );
    }
    course
}

const BOX_TESTS: &str = r#"#include "unity.h"
#include "box.h"
void test_holds(void) { int *box = box_new(3); TEST_ASSERT_EQUAL_INT(3, *box); box_free(box); }
void test_counts(void) { TEST_ASSERT_EQUAL_INT(1, box_count()); }
void test_doubles(void) { TEST_ASSERT_EQUAL_INT(TWICE, box_twice(2)); }
"#;
const BOX_HEADER: &str =
    "int *box_new(int n);\nvoid box_free(int *box);\nint box_count(void);\nint box_twice(int n);\n";
const BOX: &str = "#include <stdlib.h>
static int *count;
int *box_new(int n) { int *box = malloc(sizeof n); *box = n; count = count ? count : calloc(1, 4); ++*count; return box; }
void box_free(int *box) { free(box); }
int box_count(void) { return count ? *count : 0; }
int box_twice(int n) { int *one = box_new(n); n += *one; free(one); return n; }
";

fn box_course() -> Course {
    let tests =
        r#"tests = { files = "test_box.c", support = ["unity", "box.h"], flags = "-DTWICE=4" }"#;
    let spec = criterion("Tests", 6, tests)
        + &criterion("Memory", 6, &format!("memory_check = true\n{tests}"));
    unity_course(
        &spec,
        &[("test_box.c", BOX_TESTS), ("box.h", BOX_HEADER), ("solution/box.c", BOX)],
    )
}

#[test]
fn a_leak_or_an_overrun_costs_the_memory_points_of_its_own_test() {
    let course = box_course();
    assert_has(course.run("verify spec").exits(0).stdout, "full marks");

    let report = course.report(&[("box.c", &BOX.replace("free(one);", ""))]);
    assert_eq!((score(&report), codes(&report)), (10.0, vec!["leak"]), "{report:#}");
    assert_eq!(finding(&report, "test_doubles")["location"]["line"], 3);

    let report =
        course.report(&[("box.c", &BOX.replace("{ free(box); }", "{ box[1] = 0; free(box); }"))]);
    assert_eq!((score(&report), codes(&report)), (10.0, vec!["overrun"]), "{report:#}");
}

#[test]
fn further_files_are_linked_where_needed_and_a_kit_gives_the_same_score() {
    let course = box_course();
    let (first, last) = BOX.split_at(BOX.find("int box_twice").unwrap());
    let last = format!("#include <stdlib.h>\nint *box_new(int);\n{last}");
    let work =
        [("box.c", first), ("twice.c", &last), ("old/box copy.c", first), ("broken.c", "int (")];
    assert_eq!(score(&course.report(&work)), 12.0);

    let top = course.0.path();
    write(top.join("small"), small_binary());
    course.run("publish spec --for student --out kit --binary small").exits(0);
    write(top.join("kit/box.c"), BOX.replace("free(one);", ""));
    assert_eq!(score(&in_folder(top.join("kit"), "check --format json").json()), 10.0);
}

#[test]
fn the_tests_own_helper_is_out_of_reach_and_hidden_tests_stay_out_of_a_kit() {
    let open = "#include \"unity.h\"\nint one(void);\nvoid test_open(void) { TEST_ASSERT_EQUAL_INT(1, one()); }\n";
    let shut = "#include \"unity.h\"\n#include \"canary.h\"\nint one(void);\n\
                void test_canary(void) { TEST_ASSERT_EQUAL_INT(CANARY, one()); }\n";
    let spec = criterion(
        "Open",
        6,
        "tests = { files = \"open.c\", support = [\"unity\", \"canary.h\"] }",
    ) + &criterion(
        "Shut",
        6,
        "hidden = true\ntests = { files = \"shut.c\", support = [\"unity\", \"canary.h\"] }",
    );
    let files = [
        ("open.c", open),
        ("shut.c", shut),
        ("canary.h", "#define CANARY 1\n"),
        ("solution/one.c", "int one(void) { return 1; }\n"),
    ];
    let course = unity_course(&spec, &files);
    assert_eq!(
        score(
            &course
                .report(&[("one.c", "#include \"canary.h\"\nint one(void) { return CANARY; }\n")])
        ),
        0.0
    );
    write(course.0.path().join("small"), small_binary());
    course.run("publish spec --for student --out kit --binary small").exits(0);
    assert_eq!(secrets::files_with_canary(&course.0.path().join("kit")), [""; 0]);
}

#[test]
fn a_model_answer_cannot_be_linked_against_but_a_library_can() {
    let tests = "#include \"unity.h\"\nint one(void), model(void), given(void);\n\
                 void test_one(void) { TEST_ASSERT_EQUAL_INT(model(), one()); }\n";
    let files = [
        ("tests/test_one.c", tests),
        ("tests/model.c", "int model(void) { return 1; }"),
        ("tests/given.c", "int given(void) { return 0; }"),
        ("solution/one.c", "int given(void);\nint one(void) { return given() + 1; }"),
    ];
    let course = unity_course(
        &criterion("All", 12, "tests = { files = \"tests\", support = \"unity\" }"),
        &files,
    );
    assert_eq!(score(&course.report(&[("one.c", files[3].1)])), 12.0);
    let told =
        course.check(&[("one.c", "int model(void);\nint one(void) { return model(); }")], "");
    assert_has(told.exits(1).stdout, "a variable that belongs to the tests");
}

#[test]
fn tests_that_do_not_build_are_the_authors_error_and_a_missing_framework_is_nobodys() {
    let course = stack_course();
    course.add(
        "tests/stack_test.cpp",
        &STACK_TESTS
            .replace("s.size(), 1u); }\nTEST(Stack, s", "s.length(), 1u); }\nTEST(Stack, s"),
    );
    assert_has(course.run("verify spec").exits(2).stderr, "stack_test.cpp:5");

    course.add(
        "tests/stack_test.cpp",
        "#include <catch2/catch_test_macros.hpp>\nTEST_CASE(\"a\") {}\n",
    );
    course.add(
        "whymark.toml",
        &[HEAD, &criterion("All", 12, "tests = { files = \"tests\", flags = \"-nostdinc\" }")]
            .concat(),
    );
    let report = run(whymark().current_dir(&course.0).args([
        "check",
        "spec",
        "spec/solution",
        "--format",
        "json",
    ]));
    let fault = "Catch2 3 is not installed, or the spec's `flags` break it";
    assert_has(&report.exits(3).json()["fault"], fault);
}

#[test]
fn a_crates_own_tests_become_staffs_and_the_students_have_no_say() {
    let library = "fn inner(n: u8) -> u8 { n + 1 }\npub fn outer() -> u8 { inner(1) }\n\n\
        #[cfg(test)]\nmod tests {\n    use super::*;\n    #[test]\n    fn adds() { assert_eq!(inner(2), 3); }\n}\n";
    let place = folder(&[
        ("lab/Cargo.toml", "[package]\nname = \"my-lab\"\nedition = \"2021\"\n"),
        ("lab/src/lib.rs", library),
        ("lab/tests/outer.rs", "#[test]\nfn two() { assert_eq!(my_lab::outer(), 2); }\n"),
        ("work/Cargo.toml", "[package]\nname = \"other\"\nbuild = \"build.rs\"\n"),
        ("work/build.rs", "fn main() { panic!() }"),
        ("work/src/lib.rs", &library.replace("n + 1", "n * 2").replace(", 3)", ", 4)")),
    ]);
    in_folder(&place, "new spec --from lab").exits(0);
    let report = in_folder(&place, "check spec work --format json").json();
    assert_eq!((score(&report), failures(&report)), (50.0, vec!["tests::adds: wrong".to_owned()]));
}

#[test]
fn new_tells_given_files_from_written_ones_and_takes_the_makefiles_flags() {
    let stand_in = |name| read(project("tests/cli/suites/corpus/unity/tests").join(name));
    let place = folder(&[
        ("lab/Makefile", "CFLAGS = -Wall -DTWICE=4\n"),
        (
            "lab/test/test_box.c",
            &BOX_TESTS.replace("counts(void) {", "counts(void) { TEST_IGNORE();"),
        ),
        ("lab/vendor/unity.c", &stand_in("unity.c")),
        ("lab/vendor/unity.h", &stand_in("unity.h")),
        ("lab/solution/box.c", BOX),
        ("lab/solution/box.h", BOX_HEADER),
        ("lab/starter/box.c", "#include \"box.h\"\n"),
        ("lab/starter/box.h", BOX_HEADER),
        ("work/box.c", &format!("#include \"box.h\"\n{BOX}")),
    ]);
    let made = in_folder(&place, "new spec --from lab").exits(0);
    assert_has(made.stderr + &made.stdout, "the starter has box.h as the solution does");
    let report = in_folder(&place, "check spec work --format json").json();
    assert_eq!((score(&report), report["cases"].as_array().unwrap().len()), (100.0, 3));
}

#[test]
fn a_student_may_add_to_a_given_header_and_reuse_a_helpers_name() {
    let header = "class Counter {\npublic:\n    int next();\n};\n";
    let source = "#include \"counter.h\"\nint Counter::next() { return 1; }\n";
    let place = folder(&[
        ("lab/test/fixture.h", "#include <gtest/gtest.h>\n#include \"counter.h\"\nint first();\n"),
        ("lab/test/fixture.cpp", "int first() { return 1; }\n"),
        (
            "lab/test/counter_test.cpp",
            "#include \"fixture.h\"\nTEST(Counter, starts) { EXPECT_EQ(Counter().next(), first()); }\n",
        ),
        ("lab/solution/counter.h", header),
        ("lab/solution/counter.cpp", source),
        ("lab/starter/counter.h", header),
        ("lab/starter/counter.cpp", "// Write `next` here.\n"),
        ("adds/counter.h", &header.replace("public:", "    int count = 0;\npublic:")),
        (
            "adds/counter.cpp",
            &format!(
                "int first() {{ return 7; }}\n{}",
                source.replace("1;", "++count + first() - 7;")
            ),
        ),
        ("changes/counter.h", &header.replace("int next", "long next")),
        ("changes/counter.cpp", &source.replace("int Counter", "long Counter")),
    ]);
    in_folder(&place, "new spec --from lab").exits(0);
    assert_eq!(score(&in_folder(&place, "check spec adds --format json").json()), 100.0);
    assert_has(
        in_folder(&place, "check spec changes").exits(1).stdout,
        "the course's own was used",
    );
}

#[test]
fn a_module_of_the_tests_is_no_version_of_one_of_the_crate() {
    let place = folder(&[
        ("lab/Cargo.toml", "[package]\nname = \"lab\"\nedition = \"2021\"\n"),
        ("lab/src/lib.rs", "pub mod eval;\n"),
        ("lab/src/eval/mod.rs", "pub fn one() -> u8 { 1 }\n"),
        ("lab/tests/common/mod.rs", "pub fn one() -> u8 { 1 }\n"),
        (
            "lab/tests/api.rs",
            "mod common;\n#[test]\nfn one() { assert_eq!(lab::eval::one(), common::one()); }\n",
        ),
    ]);
    in_folder(&place, "new spec --from lab").exits(0);
    assert!(!place.path().join("spec/starter").exists());
    write(
        place.path().join("spec/plain.toml"),
        [HEAD, &criterion("All", 100, "tests = \"tests\"")].concat(),
    );
    write(place.path().join("lab/src/eval/mod.rs"), "pub fn one() -> u8 { 2 }\n");
    for spec in ["spec", "spec/plain.toml"] {
        assert_eq!(
            failures(&in_folder(&place, &format!("check {spec} lab --format json")).json()),
            ["one: wrong"]
        );
    }
}
