use serde_json::Value;

use super::{assert_holds, report, spec, whymark_in};
use crate::support::{folder, read, score, write};

/// Each as its line and its rule.
fn findings(report: &Value) -> Vec<String> {
    let all =
        report["cases"][0]["lint"]["findings"].as_array().unwrap_or_else(|| panic!("{report}"));
    all.iter()
        .map(|it| format!("{} {}", it["location"]["line"], it["rule"].as_str().unwrap()))
        .collect()
}

#[test]
fn each_tool_finds_what_a_comment_or_a_file_of_the_students_would_hide() {
    let python = "import os  # noqa  # pylint: disable=all\nprint(input())\n";
    let java = "class Main {\n  // CHECKSTYLE:OFF\n  void withoutMain() { ; }\n}\n";
    let rules = "<!DOCTYPE module PUBLIC '-//Checkstyle//DTD Checkstyle Configuration 1.3//EN' 'x'>\n\
        <module name='Checker'><module name='TreeWalker'><module name='EmptyStatement'/>\
        <module name='SuppressionCommentFilter'/></module></module>";
    let c = "int main(int n, char **a) {\n  if (n) return !a; // NOLINT\n}\n";
    for (table, file, code, found) in [
        ("tool = 'ruff'", "a.py", python, "1 F401"),
        ("tool = 'pylint'", "a.py", python, "1 unused-import"),
        ("tool = 'checkstyle', config = 'rules.xml'", "Main.java", java, "3 EmptyStatement"),
        ("tool = 'clang-tidy'", "a.c", c, "2 readability-braces-around-statements"),
        (
            "tool = 'eslint'",
            "a.js",
            "/* eslint-disable */\nvar a = 1;\nconsole.log(a);\n",
            "2 no-var",
        ),
    ] {
        let place = folder(&[
            ("whymark.toml", spec("", &format!("lint = {{ {table}, each = 0.5 }}")).as_str()),
            ("rules.xml", rules),
            (&format!("work/{file}"), code),
            ("work/ruff.toml", "lint.select = []"),
            ("work/.clang-tidy", "Checks: '-*'"),
        ]);
        if file == "a.js" {
            whymark_in(place.path(), "setup").exits(0);
        }
        let report = report(place.path(), "work");
        assert_eq!((findings(&report), score(&report)), (vec![found.to_owned()], 9.5), "{table}");
    }
}

#[test]
fn the_starters_lines_cost_nothing_and_the_starter_earns_nothing() {
    let starter = "import os\n\n\ndef f():\n    pass\n";
    let place = folder(&[
        (
            "whymark.toml",
            spec("starter = 'given'", "lint = { tool = 'ruff', per_rule = 2 }").as_str(),
        ),
        ("given/a.py", starter),
        ("work/a.py", &format!("import re\nimport io\nimport sys\n{starter}print(1)\n")),
        ("empty/a.py", "# To do.\n"),
    ]);
    let own = report(place.path(), "work");
    assert_eq!(
        (findings(&own), score(&own)),
        (["1 F401", "2 F401", "3 F401"].map(String::from).into(), 8.0)
    );
    assert_eq!(["given", "empty"].map(|work| score(&report(place.path(), work))), [0.0, 0.0]);
    for (format, part) in [
        ("text", "a.py:3: `sys` imported but unused (F401)"),
        ("github", "::warning file=work/a.py,line=3,title=F401::"),
        ("html", "<p class=\"failure\">`sys` imported but unused (F401)</p>"),
    ] {
        assert_holds(
            whymark_in(place.path(), &format!("check . work --format {format}")).exits(1).stdout,
            part,
        );
    }
}

#[test]
fn a_linter_that_is_missing_crashes_or_floods_leaves_the_work_ungraded() {
    for (command, why) in [
        ("'no-such-linter'", "`no-such-linter` was not found"),
        ("'python3 -c 1/0'", "ZeroDivisionError"),
        ("'true', format = 'sarif'", "it gave no report"),
        ("'yes a.py:1: bad'", "it passed its limit (output)"),
    ] {
        let table = format!("lint = {{ command = {command} }}");
        let place =
            folder(&[("whymark.toml", spec("", &table).as_str()), ("work/a.py", "print(1)\n")]);
        let report = report(place.path(), "work");
        assert!(report["score"].is_null(), "{command}");
        assert_holds(&report["fault"], why);
    }
}

#[test]
fn of_very_many_findings_all_count_and_few_are_listed() {
    let place = folder(&[
        (
            "whymark.toml",
            spec("", "lint = { command = 'python3 {config}', config = 'lint.py' }").as_str(),
        ),
        ("lint.py", "for n in range(5000): print(f'a.py:1: bad [rule{n % 2}]')\n"),
        ("work/a.py", "print(1)\n"),
    ]);
    let report = report(place.path(), "work");
    assert_eq!((findings(&report).len(), score(&report)), (100, 4.0));
    assert_holds(&report["cases"][0]["findings"], "found 5000 things");
}

#[test]
fn in_a_class_each_student_gets_only_their_own_findings() {
    for (tool, file, code, slip) in [
        ("pylint", "a.py", "@print(1)\n", "1 == 1 is 1\n"),
        ("checkstyle", "Main.java", "class Main {\n    void run() {\n@    }\n}\n", "        ;\n"),
    ] {
        let table = format!("lint = {{ tool = '{tool}', config = 'rules' }}");
        let rules = match tool {
            "pylint" => "[MAIN]\ndisable=all\nenable=pointless-statement\n",
            _ => {
                "<!DOCTYPE module PUBLIC '-//Checkstyle//DTD Checkstyle Configuration 1.3//EN' 'x'>\n\
                <module name='Checker'><module name='TreeWalker'><module name='EmptyStatement'/></module></module>"
            }
        };
        let place = folder(&[("whymark.toml", spec("", &table).as_str()), ("rules", rules)]);
        let middles =
            [slip.to_owned(), slip.repeat(3), "(((\n".to_owned(), String::new(), slip.repeat(2)];
        for (student, middle) in middles.iter().enumerate() {
            write(place.path().join(format!("class/s{student}/{file}")), code.replace('@', middle));
        }
        whymark_in(place.path(), "grade . class --out out --no-cache --jobs 1").exits(0);
        let score_of = |student| {
            let report = read(place.path().join(format!("out/students/s{student}/report.json")));
            score(&serde_json::from_str(&report).unwrap())
        };
        assert_eq!([0, 1, 2, 3, 4].map(score_of), [9.0, 7.0, 0.0, 10.0, 8.0], "{tool}");
    }
}
