//! Programs that talk to an interactor.

use tempfile::TempDir;

use super::{finding, grade, spec, verdict};
use crate::support::{check, check_command, folder, run, score, whymark};

/// It never flushes, which must not matter.
const DOUBLER: &str = "import sys
number = int(open(sys.argv[1]).read())
for _ in range(3):
    print(number)
    number *= 2
    if sys.stdin.readline().strip() != str(number):
        print('no')
        open(sys.argv[3] + 'teammessage.txt', 'w').write('That is not double.')
        open(sys.argv[3] + 'judgemessage.txt', 'w').write('a staff secret')
        sys.exit(43)
print(0)
sys.exit(42)
";
const PYTHON: &str = "while n := int(input()):\n    print(2 * n, flush=True)\n";
const C: &str = "#include <stdio.h>\nint main(void) { int n; while (scanf(\"%d\", &n) == 1 && n) \
                 { printf(\"%d\\n\", 2 * n); fflush(stdout); } return 0; }";

fn doubling(interactor: &str) -> TempDir {
    let text = "io.interactor = 'talk.py'\nlimits.time = '0.4s'\n[[criteria]]\nname = 'Doubles'\n\
                points = 100\ncases = [{ name = 'three', input = '3' }]";
    spec(text, &[("talk.py", interactor)])
}

#[test]
fn right_programs_pass() {
    let java = "public class Main { public static void main(String[] args) { var in = new java.util.Scanner(System.in);\n\
                for (int n; (n = in.nextInt()) != 0;) System.out.println(2 * n); } }";
    let node = "require('readline').createInterface({ input: process.stdin }).on('line', n => +n && console.log(2 * n));";
    for (name, source) in [
        ("a.py", PYTHON),
        #[cfg(unix)]
        ("a.c", C),
        ("Main.java", java),
        ("a.js", node),
    ] {
        let report = grade(&doubling(DOUBLER), name, source);
        assert_eq!(score(&report), 100.0, "{name}: {report:#}");
    }
}

#[test]
fn an_interactor_may_print_from_a_thread_and_close_its_output() {
    let python = "import os, sys, threading, time\ndef say():\n    time.sleep(0.05)\n    print(3, '0 ' * 500_000, 4, flush=True)\n    os.close(1)\n\
                  threading.Thread(target=say).start()\nos._exit(42 if input() == '7' else 43)";
    #[cfg(unix)]
    let c = "#include <stdio.h>\nint main(void) { int n = 0; puts(\"3 4\"); fclose(stdout); scanf(\"%d\", &n); return n == 7 ? 42 : 43; }";
    for (name, interactor) in [
        ("talk.py", python),
        #[cfg(unix)]
        ("talk.c", c),
    ] {
        let text = format!("io.interactor = '{name}'\n{}", super::prompts::CASES);
        let program = "import sys\nprint(sum(map(int, sys.stdin.read().split())))";
        assert_eq!(
            score(&grade(&spec(&text, &[(name, interactor)]), "a.py", program)),
            100.0,
            "{name}"
        );
    }
}

#[test]
fn a_rejection_shows_the_exchange_and_nothing_that_is_for_staff() {
    let report = grade(&doubling(DOUBLER), "a.py", &PYTHON.replace("2 * n", "n + 3"));
    let finding = finding(&report, "three");
    assert_eq!(finding["message"], "The interactor rejects your output: That is not double.");
    let exchange = "interactor: 3\n       you: 6\ninteractor: 6\n       you: 9\ninteractor: no\n";
    assert_eq!(finding["evidence"][0]["text"], exchange);
    assert!(!report.to_string().contains("secret"));
}

#[test]
fn whoever_fails_first_gives_the_verdict() {
    for (program, expected) in [
        ("print(1, flush=True)\nwhile True: pass", "wrong"),
        ("print(1, flush=True)\n1 / 0", "wrong"),
        ("input()", "wrong"),
        ("1 / 0", "crashed"),
        ("exit(3)", "crashed"),
        ("while True: pass", "timeout"),
        (&format!("{PYTHON}exit(42)"), "crashed"),
        (&format!("{PYTHON}while True: pass"), "timeout"),
    ] {
        let report = grade(&doubling(DOUBLER), "a.py", program);
        assert_eq!(verdict(&report, "three"), expected, "{program}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn both_sides_waiting_is_told_at_once_with_advice_to_flush() {
    let spec = doubling(DOUBLER);
    let path = spec.path().join("whymark.toml");
    // Waiting out this limit would outlast any test run.
    crate::support::write(&path, crate::support::read(&path).replace("0.4s", "600s"));
    let report = grade(&spec, "a.c", &C.replace("fflush(stdout);", ""));
    assert_eq!(verdict(&report, "three"), "timeout");
    assert!(finding(&report, "three")["message"].as_str().unwrap().contains("Flush your output"));
}

#[test]
fn a_broken_interactor_leaves_the_work_ungraded() {
    let work = folder(&[("a.py", PYTHON)]);
    for broken in [
        DOUBLER.replace("sys.exit(42)", ""),
        DOUBLER.replace("number *= 2", "1 / 0"),
        DOUBLER.replace("number *= 2", "print('x' * 70_000_000)"),
        "def (".to_owned(),
    ] {
        let spec = doubling(&broken);
        let ran = run(check_command(spec.path(), work.path()).args(["--format", "json"]));
        let report = ran.exits(3).json();
        assert!(
            report["fault"].as_str().unwrap().contains("the assignment's interactor"),
            "{report}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_changed_interactor_makes_stored_runs_stale_and_a_kit_has_it() {
    let work = folder(&[("a.py", PYTHON)]);
    let tripler = doubling(&DOUBLER.replace("*= 2", "*= 3"));
    for (spec, code) in [(&doubling(DOUBLER), 0), (&tripler, 1)] {
        run(whymark().arg("check").arg(spec.path()).arg(work.path())).exits(code);
    }
    let kit = work.path().join("kit");
    run(whymark().args(["publish", "--for", "student"]).arg(tripler.path()).arg("--out").arg(&kit))
        .exits(0);
    let triples = folder(&[("a.py", PYTHON.replace("2 *", "3 *"))]);
    assert_eq!(score(&check(&kit, triples.path())), 100.0);
}

#[cfg(unix)]
#[test]
fn an_interactive_package_is_imported_with_its_verdicts() {
    let unflushed = C.replace("fflush(stdout);", "");
    let place = folder(&[
        ("package/problem.yaml", "validation: custom interactive\nlimits:\n  time_limit: 1"),
        ("package/output_validators/talk/talk.py", DOUBLER),
        ("package/data/sample/1.interaction", "<3\n>6\n"),
        ("package/data/secret/1.in", "5\n"),
        ("package/submissions/accepted/a.py", PYTHON),
        ("package/submissions/wrong_answer/a.py", "print(1)"),
        ("package/submissions/run_time_error/a.py", "exit(1)"),
        ("package/submissions/time_limit_exceeded/a.c", &unflushed),
    ]);
    run(whymark().current_dir(&place).args(["new", "spec", "--from", "package"])).exits(0);
    run(whymark().current_dir(&place).args(["verify", "spec"])).exits(0);
    let submission = place.path().join("spec/submissions/time_limit_exceeded/a.c");
    assert_eq!(check(place.path().join("spec"), submission)["cases"][0]["verdict"], "timeout");
}

#[test]
fn keys_that_do_not_go_with_an_interactor_are_refused() {
    for key in ["prompts = 'ignore'", "checker = 'talk.py'", "compare = 'tokens'"] {
        let text = format!("io = {{ interactor = 'talk.py', {key} }}\n{}", super::prompts::CASES);
        let ran = run(&mut check_command(spec(&text, &[("talk.py", DOUBLER)]).path(), "."));
        assert!(ran.exits(2).stderr.contains("interactor"), "{key}");
    }
}
