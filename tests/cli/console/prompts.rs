//! `prompts = "ignore"`: typing each line when the program waits for it.

use tempfile::TempDir;

use super::{finding, grade, spec, verdict};
use crate::support::{check, check_command, folder, run, score, whymark};

pub const CASES: &str = "[[criteria]]\nname = 'Sum'\npoints = 100\ncases = [\n\
    { name = 'small', input = \"1\\n2\", output = '3' },\n\
    { name = 'large', input = \"40\\n2\", output = '42' }]\n";

pub const SCANNERS: &str = r#"import java.util.Scanner;
public class Main { public static void main(String[] args) {
    System.out.print("a: "); int a = new Scanner(System.in).nextInt();
    System.out.println("and b"); int b = new Scanner(System.in).nextInt();
    System.out.println(a + b); /* more */ } }"#;

const UNFLUSHED_C: &str = r#"#include <stdio.h>
int main(void) { int a, b; printf("a: "); scanf("%d", &a); puts("and b"); scanf("%d", &b); printf("%d\n", a + b); }"#;

const PYTHON: (&str, &str) = (
    "a.py",
    "import sys\na = input('a: ')\nprint('and b')\nprint(int(a) + int(sys.stdin.readline()))",
);

const SHELL: (&str, &str) = (
    "a.dash",
    "printf 'a: '; read a; echo 'and b' > /dev/stdout; b=$(head -n 1 /dev/stdin); echo $((a + b))",
);

const PROGRAMS: &[(&str, &str)] = &[
    #[cfg(unix)]
    ("a.c", UNFLUSHED_C),
    #[cfg(unix)]
    (
        "a.cpp",
        "#include <iostream>\nint main() { int a, b; std::cout << \"a: \"; std::cin >> a;\n\
         std::cout << \"and b\\n\"; std::cin >> b; std::cout << a + b; }",
    ),
    ("Main.java", SCANNERS),
    PYTHON,
    #[cfg(unix)]
    ("all.py", "print('Two numbers')\nprint(sum(map(int, open('/dev/stdin').read().split())))"),
    (
        "a.js",
        "const rl = require('readline').createInterface({ input: process.stdin, output: process.stdout });\n\
         rl.question('a: ', a => setTimeout(() => rl.question('and b\\n', b => { console.log(+a + +b); rl.close(); }), 80));",
    ),
    (
        "all.js",
        "console.log('Two numbers');\n\
         const [a, b] = require('fs').readFileSync('/dev/stdin', 'utf8').split('\\n'); console.log(+a + +b);",
    ),
    #[cfg(unix)]
    ("a.php", "<?php echo 'a: '; $a = fgets(STDIN); echo \"and b\\n\"; echo $a + fgets(STDIN);"),
    #[cfg(unix)]
    (
        "a.rs",
        "use std::io::Write;\nfn ask(text: &str) -> i32 { print!(\"{text}\"); std::io::stdout().flush().unwrap();\n\
         std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap() }\n\
         fn main() { println!(\"{}\", ask(\"a: \") + ask(\"and b\\n\")); }",
    ),
    #[cfg(unix)]
    (
        "unflushed.rs",
        "//! Sums.\nfn ask(text: &str) -> i32 { print!(\"{text}\");\n\
         std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap() }\n\
         fn main() { println!(\"{}\", ask(\"a: \") + ask(\"b: \")); }",
    ),
    #[cfg(unix)]
    (
        "untied.cpp",
        "#include <iostream>\nusing namespace std;\nint main() { ios::sync_with_stdio(false); cin.tie(0);\n\
         int a, b; cout << \"a: \"; cin >> a; cout << \"b: \"; cin >> b; cout << a + b << '\\n'; }",
    ),
    #[cfg(unix)]
    SHELL,
];

fn sum() -> TempDir {
    let shell = "language.shell = { extensions = ['dash'], run = 'sh {entry}' }";
    spec(&format!("io.prompts = 'ignore'\n{shell}\n{CASES}"), &[])
}

#[test]
fn prompts_cost_nothing_in_any_language() {
    let own_jvm = SCANNERS.replace("/* more */", "Runtime.getRuntime();");
    for (name, source) in PROGRAMS.iter().copied().chain([("Main.java", own_jvm.as_str())]) {
        let report = grade(&sum(), name, source);
        assert_eq!(score(&report), 100.0, "{name}: {report:#}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_wait_is_known_under_each_layer_alone_and_under_none() {
    let (spec, work) = (sum(), folder(&[SHELL]));
    for off in ["all", "namespaces", "namespaces,spare-uid", "landlock,spare-uid"] {
        let mut command = check_command(spec.path(), work.path());
        run(command.env("WHYMARK_DISABLE_LAYERS", off)).exits(0);
    }
}

#[test]
fn a_sleep_is_not_taken_for_a_wait() {
    let program = "import time\nprint('a', end='')\ntime.sleep(0.3)\na = int(input(': '))\n\
                   time.sleep(0.3)\nprint(a + int(input('b: ')))";
    assert_eq!(score(&grade(&sum(), "a.py", program)), 100.0);
}

#[test]
fn answers_in_prompts_earn_nothing() {
    for program in [
        "input('3'); input('42')",
        "input('3\\n'); input('42\\n')",
        "input('Is it 3 or 42? '); input()",
        "input(); print(3); input(); print(42)",
    ] {
        assert_eq!(score(&grade(&sum(), "a.py", program)), 0.0, "{program}");
    }
}

#[test]
fn the_report_shows_the_dialogue_with_the_typed_input_marked() {
    let wrong = [
        #[cfg(unix)]
        ("a.c", UNFLUSHED_C),
        ("Main.java", SCANNERS),
    ];
    for (name, source) in wrong {
        let report = grade(&sum(), name, &source.replace("a + b", "a * b"));
        let shown = &finding(&report, "large")["evidence"][0]["text"];
        assert_eq!(shown, "a: «40»\nand b\n«2»\n80\n", "{name}");
    }
}

#[test]
fn a_wrong_answer_before_the_end_of_the_input_is_shown_as_one() {
    let program = "import sys\nprint('Sum', int(input()) + int(input()))\nsys.stdin.read()";
    let report = grade(&sum(), "a.py", program);
    assert_eq!(finding(&report, "small")["evidence"][1]["actual"], "Sum 3\n");
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_passes_long_lines_control_characters_and_the_end_of_input() {
    let input = [
        &b"a\x04\x16\x7f\x15\x03\r\0\xff\n"[..],
        &[b'x'; 9000],
        b"\n",
        &b"7\n".repeat(30_000),
        b"no end",
    ];
    let input = input.concat();
    let text = "io = { prompts = 'ignore', raw = true }\n[[criteria]]\nname = 'All'\npoints = 100\ncases = 'a.in'";
    let sum: u64 = input.iter().map(|&byte| u64::from(byte)).sum();
    let spec = spec(text, &[("a.out", &format!("{} {sum}", input.len()))]);
    crate::support::write(spec.path().join("a.in"), input);
    let program = "#include <stdio.h>\nint main(void) { long n = 0, sum = 0; for (int c; (c = getchar()) != EOF; n++) sum += c;\n\
                   clearerr(stdin); if (getchar() == EOF) printf(\"%ld %ld\", n, sum); }";
    let report = grade(&spec, "a.c", program);
    assert_eq!(score(&report), 100.0, "{report:#}");
}

#[test]
fn a_reference_may_prompt_and_so_may_the_answers_saved_from_it() {
    let text = "reference = 'right.py'\nio.prompts = 'ignore'\n[[criteria]]\nname = 'Sum'\npoints = 100\n\
        cases = [{ input = \"1\\n2\" }, { input = \"2\\n2\", output = \"First: Enter another\\nSum: 4\" }]";
    let reference = "print('Sum:', int(input('First: ')) + int(input('Enter another\\n')))";
    let spec = spec(text, &[("right.py", reference)]);
    assert_eq!(
        score(&grade(&spec, "a.py", "print('Sum:', int(input()) + int(input('b? ')))")),
        100.0
    );
    assert_eq!(score(&grade(&spec, "a.py", reference)), 100.0);
    assert_eq!(score(&grade(&spec, "a.py", "print(int(input()) + int(input()))")), 0.0);
}

#[test]
fn a_checker_sees_no_prompts() {
    let checker =
        "import sys\nsys.exit(42 if sys.stdin.read() == open(sys.argv[2]).read() + '\\n' else 43)";
    let spec = spec(
        &format!("io = {{ prompts = 'ignore', checker = 'check.py' }}\n{CASES}"),
        &[("check.py", checker)],
    );
    let (name, source) = PYTHON;
    assert_eq!(score(&grade(&spec, name, source)), 100.0);
    assert_eq!(verdict(&grade(&spec, name, &source.replace('+', "*")), "small"), "wrong");
}

#[test]
fn a_new_assignment_ignores_prompts() {
    let program = "input('How many? ')\nprint(max(map(int, input('Numbers: ').split())))";
    let place = folder(&[("work/a.py", program)]);
    run(whymark().current_dir(&place).args(["new", "largest"])).exits(0);
    assert_eq!(score(&check(place.path().join("largest"), place.path().join("work"))), 100.0);
}

#[test]
fn a_pause_after_the_answer_costs_nothing() {
    let spec = spec(&format!("io.prompts = 'ignore'\n{CASES}"), &[]);
    for last in ["Press Enter to exit", "One more: "] {
        let program =
            format!("print(int(input('a?\\n> ')) + int(input('b?\\n> ')))\ninput('{last}')");
        assert_eq!(score(&grade(&spec, "a.py", &program)), 100.0, "{last}");
    }
}

#[test]
fn a_closing_pause_is_passed_over_in_a_program_that_has_no_prompts() {
    let program = "total = sum(int(input()) for _ in range(int(input())))\nprint('Sum', total)\ninput('bye')\n";
    let spec = "format = 1\nname = \"sum\"\nio.prompts = \"ignore\"\n[[criteria]]\nname = \"All\"\npoints = 10\n\
                cases = [{ input = \"1\\n4\", output = \"Sum 4\" }, { input = \"2\\n4\\n5\", output = \"Sum 9\" }]\n";
    let place = crate::support::folder(&[("whymark.toml", spec), ("work/a.py", program)]);
    let report = crate::support::check(place.path(), place.path().join("work"));
    assert_eq!(report["score"], 10, "{report:#}");
}
