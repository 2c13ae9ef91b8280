//! Source rules about recursion. What counts as a call is tested in `syntax::recursion`.

use serde_json::Value;

use super::{finding, grade, spec, verdict};
use crate::support::{check, check_command, folder, project, read, run, score};

const MUTUAL: &str = "def even(n):\n    return n == 0 or odd(n - 1)\ndef odd(n):\n    return n > 0 and even(n - 1)\n\
                      def main():\n    return even(4)\ndef show():\n    print(1)\nshow()";

fn with_rule(rule: &str) -> tempfile::TempDir {
    let text = format!(
        "language.shell = {{ extensions = ['dash'], run = 'sh {{entry}}' }}\n\
         [[criteria]]\nname = 'Runs'\npoints = 1\ncases = [{{ input = '', output = '1' }}]\n\
         [[criteria]]\nname = 'Rule'\npoints = 1\nsource.{rule}"
    );
    spec(&text, &[])
}

fn report(rule: &str, program: &str) -> Value {
    grade(&with_rule(rule), "a.py", program)
}

#[test]
fn a_ban_names_the_functions_and_the_line() {
    let report = report("forbid.recursion = true", MUTUAL);
    let finding = finding(&report, "Rule");
    assert_eq!(
        finding["message"],
        "`even` calls itself through `odd`. This assignment does not allow recursion."
    );
    assert_eq!(finding["location"]["line"], 2);
}

#[test]
fn a_list_concerns_those_functions_and_their_helpers() {
    for (rule, expected) in [
        ("require.recursion = true", "passed"),
        ("require.recursion = ['odd', 'main']", "passed"),
        ("require.recursion = ['odd', 'show']", "wrong"),
        ("require.recursion = ['absent']", "wrong"),
        ("forbid.recursion = ['show', 'absent']", "passed"),
        ("forbid.recursion = ['main']", "wrong"),
    ] {
        assert_eq!(verdict(&report(rule, MUTUAL), "Rule"), expected, "{rule}");
    }
}

#[test]
fn a_doubt_goes_the_students_way_and_is_told_to_staff() {
    let work =
        folder(&[("a.py", "class N:\n    def f(self, o):\n        return o and o.f(0)\nprint(1)")]);
    for rule in ["require.recursion = true", "forbid.recursion = true"] {
        let spec = with_rule(rule);
        let ran =
            run(check_command(spec.path(), work.path()).args(["--staff", "--format", "json"]));
        assert!(ran.exits(0).stdout.contains("not certain from the code alone"), "{rule}");
    }
}

#[cfg(unix)]
#[test]
fn code_that_cannot_be_parsed_is_not_graded_and_a_rule_that_says_nothing_is_refused() {
    let report = grade(&with_rule("forbid.recursion = true"), "a.dash", "echo 1");
    assert!(report["fault"].as_str().unwrap().contains("a.dash"));
    for rule in ["forbid.recursion = false", "forbid.recursion = ['f()']", "forbid.recursion = 'f'"]
    {
        run(&mut check_command(with_rule(rule).path(), ".")).exits(2);
    }
}

#[test]
fn the_caves_manual_has_a_ban_that_works() {
    let manual = read(project("docs/cave.md"));
    let ban = manual.split("```toml").find(|block| block.contains("forbid.recursion")).unwrap();
    let paths =
        "[[criteria]]\nname = 'Paths'\npoints = 0\ngenerate.count = 3\nchecks = 'finds-pool'";
    let text = format!("rules = 'cave'\nseed = 1\n{paths}\n{}", ban.split("```").next().unwrap());
    let spec = spec(&text, &[]);
    for (example, points) in [("java-walk", 10.0), ("java-class", 0.0), ("python", 0.0)] {
        let work = project("examples/cave/right").join(example);
        assert_eq!(score(&check(spec.path(), work)), points, "{example}");
    }
}

#[test]
fn required_recursion_must_be_reached() {
    let spec = with_rule("require.recursion = true");
    let down = "def down(n):\n    return down(n - 1) if n else 1\n";
    for (rest, expected, is_asked) in [
        ("print(down(3))", 2.0, false),
        ("def main():\n    print(*map(down, [1]))\nmain()", 2.0, false),
        ("print({'a': down}['a'](1))", 2.0, true),
        ("def spare():\n    return down(3)\nprint(1)  # down(1)", 1.0, false),
    ] {
        let work = folder(&[("a.py", format!("{down}{rest}"))]);
        let report =
            run(check_command(spec.path(), work.path()).args(["--staff", "--format", "json"]))
                .json();
        let asks = report["notes"].to_string().contains("source-rule-unsure");
        assert_eq!((score(&report), asks), (expected, is_asked), "{rest}");
    }
}
