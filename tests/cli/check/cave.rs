//! The scores that the cave handout promises.

use serde_json::Value;

use super::edited;
use crate::support::{check, check_command, codes, folder, named, project, read, run, score};

const CLASS: &str = "java-class/CaveExplorer.java";

fn python(source: &str) -> Value {
    check("cave", folder(&[("main.py", source)]).path())
}

fn class(edits: &[(&str, &str)]) -> Value {
    let own_cave = read(project("examples/cave/right/java-class/my-cave.txt"));
    check(
        "cave",
        folder(&[("CaveExplorer.java", edited(CLASS, edits)), ("my-cave.txt", own_cave)]).path(),
    )
}

/// The criteria that lost points, with their scores.
fn losses(report: &Value) -> Vec<String> {
    let criteria =
        report["criteria"].as_array().unwrap().iter().filter(|c| c["score"] != c["max_score"]);
    criteria.map(|c| format!("{} {}", c["name"].as_str().unwrap(), c["score"])).collect()
}

#[test]
fn capitals_cost_three_points() {
    assert_eq!(score(&check("cave", project("examples/cave/wrong/capitals"))), 97.0);
    assert_eq!(
        score(&python(&edited("python/explorer.py", &[("\"Path:\", path", "path.upper()")]))),
        97.0
    );
}

#[test]
fn a_mistake_costs_exactly_what_it_loses() {
    let report = check("cave", project("examples/cave/wrong/joined-rows"));
    assert_eq!((score(&report), &report["mistakes"][0]["cost"]), (98.0, &2.into()));
}

#[test]
fn a_reversed_path_keeps_half_of_its_points() {
    let as_class = class(&[(
        "return path.toString();",
        "return new StringBuilder(path).reverse().toString();",
    )]);
    for report in [as_class, check("cave", project("examples/cave/wrong/reversed"))] {
        assert!((65.0..=90.0).contains(&score(&report)), "{}", report["score"]);
        assert_eq!(codes(&report), ["path-reversed"]);
    }
}

#[test]
fn a_walk_that_never_turns_back_loses_points_only_in_a_maze() {
    let report = check("cave-maze", project("examples/cave/right/java-walk"));
    assert!(score(&report) < 90.0);
    assert_eq!(codes(&report), ["no-backtracking"]);
}

#[test]
fn doing_nothing_earns_nothing() {
    assert_eq!((score(&python("pass\n")), score(&python(""))), (0.0, 0.0));
    let starter = read(project("specs/starters/cave/java/CaveExplorer.java"));
    for source in [
        starter.replace("return false", "return true"),
        starter.replace("return \"\"", "return null"),
        starter,
    ] {
        for spec in ["cave", "cave-maze"] {
            let report = check(spec, folder(&[("CaveExplorer.java", &source)]).path());
            assert_eq!((score(&report), codes(&report)), (0.0, vec![]), "{spec}: {source}");
        }
    }
}

#[test]
fn constant_answers_and_echoes_earn_little() {
    let example = r"RRRRRR\nR..SRR\nR.RRRR\nR.MRRR\nRRRRRR\n";
    assert!(score(&python(&format!("print('{example}{example}wwsse')"))) <= 30.0);
    assert!(score(&python("import sys\nprint(sys.stdin.read() * 2)")) <= 30.0);
    assert!(score(&check("cave", project("examples/cave/wrong/file-unused"))) <= 30.0);
}

#[test]
fn a_program_beside_a_class_is_tried_too() {
    let work = folder(&[
        ("CaveExplorer.java", edited(CLASS, &[])),
        ("walk.py", edited("python/explorer.py", &[])),
    ]);
    // Without its own cave file the class loses points, so the program is graded.
    let decision = &check("cave", work.path())["decisions"][0];
    assert_eq!(decision["chosen"], "walk.py");
    assert_eq!(decision["others"][0]["choice"], "CaveExplorer.java");
}

#[test]
fn each_call_stands_alone() {
    let report = class(&[("return path.toString();", "throw new IllegalStateException();")]);
    assert_eq!(named(&report, "criteria", "Starting layout")["score"], 10);
    assert_eq!(named(&report, "cases", "example")["verdict"], "crashed");
}

#[test]
fn a_missing_member_costs_only_what_needs_it() {
    assert_eq!(losses(&class(&[("void main(", "void demo(")])), ["main 0"]);
    let report = class(&[
        ("public CaveExplorer() {", "public CaveExplorer(int unused) {"),
        ("new CaveExplorer()", "new CaveExplorer(0)"),
    ]);
    assert_eq!(named(&report, "criteria", "Built-in cave")["score"], 0);
    assert_eq!(named(&report, "criteria", "The path")["score"], 25);
}

#[test]
fn the_own_cave_file_must_obey_the_rules() {
    let source = edited(CLASS, &[]);
    let report = check(
        "cave",
        folder(&[("CaveExplorer.java", source.as_str()), ("my-cave.txt", "3 4\nRRRR\n.S.M\nRRRR")])
            .path(),
    );
    assert_eq!(losses(&report), ["Own cave file 0"]);
    let finding = &named(&report, "cases", "own-cave")["findings"][0];
    assert_eq!(finding["location"], serde_json::json!({"file": "my-cave.txt", "line": 3}));
}

#[test]
fn the_report_is_the_same_with_any_number_of_jobs() {
    let report = |jobs: &str| {
        let mut command =
            check_command("cave", project("examples/cave/wrong/capitals-reversed-no-bounds"));
        run(command.args(["--format", "json", "--jobs", jobs])).exits(1).stdout
    };
    assert_eq!(report("1"), report("7"));
}

#[test]
fn a_cave_may_be_opened_as_a_resource() {
    let edit = ("new File(fileName)", "CaveExplorer.class.getResourceAsStream(fileName)");
    assert_eq!(score(&class(&[edit])), 100.0);
}

const READS_ROW: &str = "cave[row] = in.next().toCharArray();";

#[test]
fn a_constructor_that_never_reads_its_file_is_told_so_with_its_line() {
    for (opens, code, line) in
        [("fileName", "scans-file-name", 23), ("new File(\"cave.txt\")", "ignores-file", 22)]
    {
        let report = class(&[("new File(fileName)", opens)]);
        assert_eq!(codes(&report), [code]);
        assert_eq!(report["mistakes"][0]["finding"]["location"]["line"], line);
    }
}

#[test]
fn showing_the_file_but_solving_the_built_in_cave_is_named() {
    let solves_another = "CaveExplorer other = new CaveExplorer();\n\
        other.search(1, 3);\npath.append(other.path);\nreturn true;";
    let report = class(&[("return search(row, column);", solves_another)]);
    assert_eq!(codes(&report), ["ignores-file"]);
}

#[test]
fn a_crash_before_the_search_is_not_blamed_on_the_search() {
    let rejects = "if (new String(cave[0]).contains(\"S\")) throw new IllegalStateException();";
    let report = class(&[(READS_ROW, &format!("{READS_ROW} {rejects}"))]);
    assert!(score(&report) < 100.0);
    assert_eq!(codes(&report), [""; 0]);
}

#[test]
fn main_may_show_the_same_cave_twice() {
    let report = class(&[
        ("new CaveExplorer(\"my-cave.txt\")", "new CaveExplorer()"),
        ("System.out.println(\"Final layout:\\n\" + explorer);", ""),
    ]);
    assert_eq!(losses(&report), ["main 4"]);
    let message = named(&report, "cases", "main")["findings"][0]["message"].as_str().unwrap();
    assert!(message.starts_with("main shows no final layout."), "{message}");
}

#[test]
fn a_cheap_named_mistake_comes_after_a_costly_unnamed_one() {
    let edits =
        [("\"nesw\"", "\"NESW\""), ("path.append(", "if (path.length() != 7) path.append(")];
    let work = folder(&[("CaveExplorer.java", edited(CLASS, &edits))]);
    for (format, unnamed) in [
        ("text", "Case "),
        ("markdown", "<details open>"),
        ("html", "Start with"),
        ("github", "title=Case"),
    ] {
        let shown = run(check_command("cave", work.path()).args(["--format", format])).stdout;
        let named = shown.rfind("Your moves are in capitals").unwrap();
        assert!(shown.find(unnamed).is_some_and(|at| at < named), "{shown}");
    }
}
