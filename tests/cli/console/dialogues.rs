//! What a student is told of a dialogue that went wrong, and of prompts that are not ignored.

use tempfile::TempDir;

use super::prompts::{CASES, SCANNERS};
use super::{grade, spec};
use crate::support::{codes, folder, read, run, score, whymark};

const ASKS: &str = "n = 0\nwhile not 1 <= n <= 8:\n    n = int(input('Height: '))\nprint('#' * n)";

fn heights() -> TempDir {
    let text = "io.prompts = 'ignore'\nlimits.time = '0.3s'\n[[criteria]]\nname = 'Row'\npoints = 100\ncases = [\n\
        { name = 'one', input = '1', output = '#' }, { name = 'eight', input = '8', output = '########' },\n\
        { name = 'again', input = \"-1\\n2\", output = '##' }]";
    spec(text, &[])
}

#[test]
fn each_way_of_going_wrong_is_named() {
    #[cfg(unix)]
    let in_c = |prompt: &str| {
        format!(
            "#include <stdio.h>\nint main(void) {{ int n = 0; do {{ {prompt} scanf(\"%d\", &n); }} while (n < 1 || n > 7);\n\
             while (n--) putchar('#'); }}"
        )
    };
    for (name, source, code, words) in [
        ("a.py", ASKS.replace("<= 8", "< 8"), "asks-again", "the last is \"8\""),
        #[cfg(unix)]
        ("a.c", in_c("printf(\"Height: \");"), "asks-again", "then asked for more"),
        #[cfg(unix)]
        ("a.c", in_c(""), "asks-again", "then asked for more"),
        ("a.py", ASKS.replace("while", "if"), "stops-asking", "After \"-1\" the program ended"),
        ("a.py", "print('#')".into(), "reads-nothing", "without reading"),
        (
            "a.py",
            format!("import os\nprint('Process', os.urandom(4).hex())\n{ASKS}"),
            "extra-lines",
            "\"Process ",
        ),
    ] {
        let report = grade(&heights(), name, &source);
        assert_eq!(codes(&report), [code], "{source}: {report:#}");
        let message = report["mistakes"][0]["finding"]["message"].as_str().unwrap();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn other_mistakes_get_none_of_those_names() {
    for source in [
        ASKS.replace("* n", "* (n + 1)"),
        "import sys\nprint('#' * int(sys.stdin.read()))".into(),
        "import sys\nprint('#' * int(sys.stdin.read().split()[0]))".into(),
    ] {
        let report = grade(&heights(), "a.py", &source);
        assert!(score(&report) < 100.0 && codes(&report).is_empty(), "{source}: {report:#}");
    }
}

#[test]
fn without_the_key_prompts_fail_and_the_student_is_told_so() {
    let strict = spec(CASES, &[]);
    let prompts = "print(int(input('a: ')) + int(input('and b\\n')))";
    let silent =
        SCANNERS.replace("print(\"a: \")", "flush()").replace("println(\"and b\")", "flush()");
    for (name, source, told) in [
        ("a.py", prompts, &["prompts"][..]),
        ("a.py", &prompts.replace('+', "*"), &[]),
        ("a.py", "print('Sum:', int(input()) + int(input()))", &[]),
        ("Main.java", &silent, &["keyboard-only"]),
    ] {
        let report = grade(&strict, name, source);
        assert_eq!((score(&report), &codes(&report)[..]), (0.0, told), "{source}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_class_page_tells_staff_which_key_would_accept_the_prompts() {
    let class = folder(&[("work/ada/a.py", "print(int(input('a: ')) + int(input('b: ')))")]);
    let page = |spec: TempDir, out: &str| {
        run(whymark()
            .current_dir(&class)
            .arg("grade")
            .arg(spec.path())
            .args(["work", "--out", out]))
        .exits(0);
        read(class.path().join(out).join("index.html")).replace("&#34;", "\"")
    };
    let advice = "put prompts = \"ignore\" in the spec";
    assert!(page(spec(CASES, &[]), "strict").contains(advice));
    assert!(
        !page(spec(&format!("io.prompts = 'ignore'\n{CASES}"), &[]), "lenient").contains(advice)
    );
}

#[test]
fn an_answer_that_has_prompts_of_its_own_asks_for_their_wording() {
    let worded = spec(&CASES.replace("output = '", "output = 'Enter a: Enter b: "), &[]);
    let program = "print(int(input('a? ')) + int(input()))";
    assert_eq!(codes(&grade(&worded, "a.py", program)), ["prompt-wording"]);
    assert!(codes(&grade(&worded, "a.py", &program.replace('+', "*"))).is_empty());
}
