//! Choosing what to build from folders like those that students hand in.

use super::inspect;
use crate::languages::{BuildOptions, Project};
use crate::model::{Files, Finding};

const CLASS: &str = "public class CaveExplorer { boolean solve() { return true; } }";
const C_MAIN: &str = "int main(void) { return getchar(); }";

fn inspected(files: &[(&str, &str)], options: BuildOptions) -> Result<Project, Finding> {
    let files = files.iter().map(|&(name, text)| (name.to_owned(), text.into())).collect();
    inspect(&files, &BuildOptions { assignment: "cave".into(), ..options })
}

fn for_class() -> BuildOptions {
    BuildOptions { class: Some("CaveExplorer"), ..BuildOptions::default() }
}

/// The build of the class if there is one, and else of the program.
fn project(files: &[(&str, &str)]) -> Project {
    inspected(files, for_class()).or_else(|_| inspected(files, BuildOptions::default())).unwrap()
}

fn rivals(project: &Project) -> Vec<&str> {
    let lists = project.rivalries.iter().flat_map(|rivalry| [&rivalry.others, &rivalry.unlikely]);
    lists.flatten().map(String::as_str).collect()
}

fn error(files: &[(&str, &str)], options: BuildOptions) -> String {
    inspected(files, options).unwrap_err().message
}

fn with_main(class: &str, body: &str) -> String {
    format!("class {class} {{ public static void main(String[] args) {{ {body} }} }}")
}

#[test]
fn the_file_of_the_exact_name_declares_the_class() {
    let found = project(&[
        ("CaveExplorer (1).java", CLASS),
        ("old/CaveExplorer.java", CLASS),
        ("src/CaveExplorer.java", CLASS),
    ]);
    assert_eq!(found.entry, "src/CaveExplorer.java");
    assert_eq!(found.plans[0].sources, ["src/CaveExplorer.java"]);
}

#[test]
fn another_file_that_declares_the_class_is_a_rival() {
    let found = project(&[
        ("a/CaveExplorer.java", CLASS),
        ("b/CaveExplorer.java", "class CaveExplorer {}"),
    ]);
    assert_eq!(rivals(&found), ["b/CaveExplorer.java"]);
}

#[test]
fn a_class_named_in_a_comment_or_a_string_is_not_declared() {
    let main = with_main("Main", "// class CaveExplorer\n String s = \"class CaveExplorer\";");
    assert!(inspected(&[("Main.java", &main)], for_class()).is_err());
}

#[test]
fn the_main_that_uses_the_class_is_taken() {
    let (other, user) = (with_main("Main", ""), with_main("Demo", "new CaveExplorer();"));
    let plan =
        project(&[("CaveExplorer.java", CLASS), ("Main.java", &other), ("Demo.java", &user)])
            .plans
            .remove(0);
    assert_eq!(plan.main_class.as_deref(), Some("Demo"));
    assert_eq!(plan.sources, ["CaveExplorer.java", "Demo.java"]);
}

#[test]
fn packages_and_nesting_give_the_full_name() {
    let source = "package a.b; class Outer { static class CaveExplorer { } static void main(String[] a) { } }";
    let plan = project(&[("Outer.java", source)]).plans.remove(0);
    assert_eq!(plan.class.as_deref(), Some("a.b.Outer$CaveExplorer"));
    assert_eq!(plan.main_class.as_deref(), Some("a.b.Outer"));
}

#[test]
fn only_the_java_files_that_are_reached_are_compiled() {
    let class = "import java.util.Stack; class CaveExplorer { Stack<Cell> cells; }";
    let files = [
        ("CaveExplorer.java", class),
        ("Cell.java", "record Cell(Way way) {}"),
        ("CellOld.java", "class Cell { oops"),
        ("Stack.java", "class Stack { oops"),
        ("Way.java", "enum Way { UP }"),
        ("hw1/Way.java", "package hw1; class Way { oops"),
    ];
    assert_eq!(project(&files).plans[0].sources, ["CaveExplorer.java", "Cell.java", "Way.java"]);
}

#[test]
fn the_program_is_tried_before_helpers_tests_and_drafts() {
    let reads = "import sys\nprint(sys.stdin.read())\n";
    let choices: [(&[(&str, &str)], &str); 9] = [
        (&[("main.py", "print('Hi, PyCharm')"), ("cave.py", reads)], "cave.py"),
        (&[("run_it.py", "import cave\ncave.go()"), ("cave.py", reads)], "run_it.py"),
        (&[("test_cave.py", "import hw\nhw.go()"), ("hw.py", reads)], "hw.py"),
        (&[("cave_old.py", reads), ("hw3.py", reads)], "hw3.py"),
        (&[("cave.py", "SIZE = max(1, 2)\ndef f():\n    input()\n"), ("go.py", reads)], "go.py"),
        (&[("plot.py", "print(1)"), ("hw.c", C_MAIN)], "hw.c"),
        (&[("hw1/main.c", C_MAIN), ("hw2-cave/main.c", C_MAIN)], "hw2-cave/main.c"),
        (
            &[("cave.js", "module.exports = function () {};"), ("z.js", "require('./cave')();")],
            "z.js",
        ),
        (
            &[("node_modules/cave/index.js", "f(process.argv);"), ("a.php", "<?php echo 1;")],
            "a.php",
        ),
    ];
    for (files, entry) in choices {
        assert_eq!(project(files).entry, entry);
    }
}

#[test]
fn a_word_of_a_name_is_weaker_evidence_than_what_the_code_does() {
    let (reads, greets) = ("print(input())", "print('Hello')");
    let converter = with_main("TempConverter", "new Scanner(System.in);");
    let (plays, demo) =
        (with_main("Main", "Game.play();"), with_main("Demo", "new Scanner(\"\");"));
    let choices: [(&[(&str, &str)], &str); 10] = [
        (
            &[
                ("Main.java", &plays),
                ("Game.java", "class Game { Scanner in; }"),
                ("Demo.java", &demo),
            ],
            "Main.java",
        ),
        (&[("table.py", greets), ("use_table.py", "import table\ntable.go()")], "use_table.py"),
        (&[("hello.py", greets), ("temp_twice.py", reads)], "temp_twice.py"),
        (&[("main.py", greets), ("test_scores.py", reads)], "test_scores.py"),
        (&[("hello.py", greets), ("temp.py", reads)], "temp.py"),
        (&[("concave.py", greets), ("hw.py", reads)], "hw.py"),
        (&[("hw.py", greets), ("hw_old.py", reads)], "hw_old.py"),
        (&[("hw.py", greets), ("backup/a.py", reads)], "backup/a.py"),
        (&[("hw.py", reads), ("scratch.py", "import hw\nhw.go()")], "hw.py"),
        (
            &[("Main.java", &with_main("Main", "")), ("TempConverter.java", &converter)],
            "TempConverter.java",
        ),
    ];
    for (files, entry) in choices {
        assert_eq!(project(files).entry, entry);
    }
}

#[test]
fn no_name_keeps_a_file_from_being_tried() {
    for name in ["hw_old.py", "backup/a.py", "test_hw.py", "hw.js.txt"] {
        let found = project(&[("hw.py", "print(input())"), (name, "print(1)")]);
        assert_eq!(rivals(&found), [name.trim_end_matches(".txt")]);
    }
}

/// Each file `N` uses the next, names a data file, and shares its name with many others.
#[test]
fn ten_times_the_files_take_about_ten_times_as_long() {
    let languages = [
        ("py", "import mN.util, mNEXT.util\nprint(open('dN.txt'))"),
        ("js", "require('../mNEXT/util'); f('dN.txt');"),
        ("php", "<?php require '../mNEXT/util.php'; f('dN.txt');"),
        ("c", "#include \"../mNEXT/util.h\"\nchar *fN(void) { return fNEXT(\"dN.txt\"); }"),
        ("java", "package mN; public class util { mNEXT.util next; String s = \"dN.txt\"; }"),
    ];
    for (extension, template) in languages {
        let time = |count: usize| {
            let mut files = Files::new();
            for n in 0..count {
                let code =
                    template.replace("NEXT", &(n + 1).to_string()).replace('N', &n.to_string());
                files.insert(format!("m{n}/util.{extension}"), code.into());
                files.insert(format!("d{n}.txt"), "".into());
            }
            let driver = match extension {
                "c" => "int main(void) { return !f0(); }".to_owned(),
                "java" => with_main("Main", "new m0.util();"),
                _ => template.replace("NEXT", "0").replace("../", "./"),
            };
            let overlay = Files::from([(format!("Main.{extension}"), driver.into())]);
            let options = BuildOptions { overlay, ..BuildOptions::default() };
            let once = || {
                let start = std::time::Instant::now();
                assert_eq!(
                    inspect(&files, &options).unwrap().plans[0].sources.len(),
                    count + 1,
                    "{extension}"
                );
                start.elapsed()
            };
            once().min(once()).min(once())
        };
        let (small, large) = (time(150), time(1500));
        assert!(large < small * 40, "{extension}: {small:?}, then {large:?}");
    }
}

#[test]
fn c_files_are_linked_if_the_program_refers_to_them_and_does_not_include_them() {
    let main = "#include \"inline.c\"\nint g(void); int main(void) { return g() + i + getchar(); }";
    let files = [
        ("main.c", main),
        ("spare.c", "int s;"),
        ("grid.c", "int main(); int g(void) { return 0; }"),
        ("inline.c", "int i;"),
        ("other.c", C_MAIN),
    ];
    let plans = project(&files).plans;
    assert_eq!(plans[0].sources, ["main.c", "grid.c"]);
    assert_eq!(plans[1].sources, ["main.c", "grid.c", "spare.c"]);
}

#[test]
fn the_instructors_files_win() {
    let overlay = Files::from([("driver.c".to_owned(), C_MAIN.into())]);
    let files = [("cave.c", C_MAIN), ("driver.c", "oops")];
    let found = inspected(&files, BuildOptions { overlay, ..BuildOptions::default() }).unwrap();
    assert_eq!((found.entry.as_str(), &found.files["driver.c"]), ("driver.c", &C_MAIN.into()));
}

#[test]
fn a_source_saved_as_text_is_tried_last() {
    assert_eq!(project(&[("CaveExplorer.java.txt", CLASS)]).entry, "CaveExplorer.java");
    assert_eq!(project(&[("cave.c.txt", C_MAIN), ("a.c", C_MAIN)]).entry, "a.c");
}

#[test]
fn junk_and_machine_code_are_left_out() {
    let files = [
        ("a.c", C_MAIN),
        ("._a.c", ""),
        ("A.class", ""),
        ("whymark", "\x7FELF"),
        ("x", ""),
        ("x/y", ""),
    ];
    assert_eq!(project(&files).files.keys().collect::<Vec<_>>(), ["a.c", "x/y"]);
}

#[test]
fn each_way_of_having_nothing_to_run_says_what_to_do() {
    let usual = BuildOptions::default;
    assert!(error(&[], usual()).contains("is empty"));
    assert!(
        error(&[("Cave.class", ""), ("a.docx", "")], usual())
            .contains("only Cave.class and a.docx")
    );
    assert!(error(&[("Cave.java", "class Cave {}")], usual()).contains("has no main"));
    let java_only = BuildOptions { languages: vec!["java".into()], ..usual() };
    assert!(error(&[("a.c", C_MAIN)], java_only).contains("must be written in Java"));
    assert!(error(&[("a.c", C_MAIN)], for_class()).contains("declares the class"));
    let named = BuildOptions { entry: Some("b.c".into()), ..usual() };
    assert!(error(&[("a.c", C_MAIN)], named).contains("named b.c"));
}

#[test]
fn file_names_that_work_only_on_one_computer_are_pointed_out() {
    let warning = |name: &str| {
        let main = with_main("Main", &format!("\nopen(\"{name}\");"));
        project(&[("Main.java", &main), ("src/cave.txt", "")]).notes.pop().map(|note| note.message)
    };
    assert_eq!(warning("./src/cave.txt"), None);
    assert_eq!(warning("other.txt"), None);
    assert!(warning("src\\\\cave.txt").unwrap().starts_with("Main.java:2: "));
    assert!(warning("src/Cave.TXT").unwrap().contains("upper and lower case"));
    assert!(warning("C:\\\\Users\\\\me\\\\cave.txt").unwrap().ends_with("Write \"src/cave.txt\"."));
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn no_source_text_causes_a_panic(
        text in "(class |CaveExplorer|void |main|package |import |from |[(){};.\"\\\\/é\n]|a\\.txt){0,30}",
        name in "(é/)?[aé]\\.(java|py|c|js|php|rs)",
    ) {
        let _ = inspected(&[(&name, &text), ("b.java", &text), ("é/a.txt", "")], BuildOptions::default());
    }
}
