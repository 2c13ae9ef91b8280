use serde_json::Value;

use super::{assert_holds, report, spec, whymark_in};
use crate::support::{folder, score};

fn message(report: &Value) -> &Value {
    &report["cases"][0]["findings"][0]["message"]
}

/// Each prints n. `@` is a library call on its second line, whose work grows with n or does not.
const PROGRAMS: [(&str, &str, [&str; 2]); 6] = [
    ("a.py", "n = int(input()); a = [0] * n\nwhile a: a.@\nprint(n)\n", ["pop()", "pop(0)"]),
    (
        "a.js",
        "const n = +require('fs').readFileSync(0, 'utf8'), a = Array(n).fill(0)\nwhile (a.length) a.@()\nconsole.log(n)\n",
        ["pop", "shift"],
    ),
    (
        "Main.java",
        "import java.util.*; class Main { public static void main(String[] w) { int n = new Scanner(System.in).nextInt();\n\
         Collection<Integer> a = new @<>(); for (int i = 0; i < n; i++) if (!a.contains(i)) a.add(i);\nSystem.out.println(a.size()); } }\n",
        ["HashSet", "ArrayList"],
    ),
    (
        "a.c",
        "int scanf(const char *, ...), printf(const char *, ...); unsigned long strlen(const char *); char s[20000];\n\
         int main(void) { int n; scanf(\"%d\", &n); for (int i = 0; @ < n; i++) s[i] = 1;\nprintf(\"%d\\n\", n); }\n",
        ["i", "strlen(s)"],
    ),
    (
        "a.cpp",
        "#include <vector>\nextern \"C\" int scanf(const char *, ...), printf(const char *, ...); \
         int main() { int n; scanf(\"%d\", &n); std::vector<int> a; while (a.size() < n) a.insert(a.@(), 1);\nprintf(\"%d\\n\", n); }\n",
        ["end", "begin"],
    ),
    (
        "main.rs",
        "fn main() { let n: usize = std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap(); let mut a = vec![0; n];\n\
         while !a.is_empty() { a.@(0); }\nprintln!(\"{n}\"); }\n",
        ["swap_remove", "remove"],
    ),
];

#[test]
fn work_inside_a_library_call_counts_in_each_language() {
    for (file, code, [fast, slow]) in PROGRAMS {
        let place = folder(&[
            (
                "whymark.toml",
                spec(
                    "reference = 'right.py'",
                    "growth = { at_most = 'n log n', generator = 'make.py' }",
                )
                .as_str(),
            ),
            ("right.py", "print(input())\n"),
            ("make.py", "import sys\nprint(sys.argv[2])\n"),
            (&format!("fast/{file}"), &code.replace('@', fast)),
            (&format!("slow/{file}"), &code.replace('@', slow)),
        ]);
        let [fast, slow] = ["fast", "slow"].map(|work| report(place.path(), work));
        assert_eq!((score(&fast), score(&slow)), (10.0, 0.0), "{file}: {}", message(&slow));
        assert!(
            fast["cases"][0]["findings"][0]["evidence"][0]["series"].is_array(),
            "{file} was not counted"
        );
        assert_holds(message(&slow), "too slow");
        assert_eq!(slow["cases"][0]["findings"][0]["location"]["line"], 2, "{file}");
    }
}

#[test]
fn a_calls_setup_is_not_counted_and_its_answers_must_be_right() {
    let growth = "growth = { at_most = '1', setup = 'xs = make({n})', call = 'last(xs)' }";
    let code = |body: &str| {
        format!("def make(n): return [i for i in range(n)]\ndef last(xs):\n    {body}\n")
    };
    let place = folder(&[
        ("whymark.toml", spec("reference = 'right'", growth)),
        ("right/a.py", code("return xs[-1]")),
        ("slow/a.py", code("return max(xs)")),
        ("wrong/a.py", code("return 15")),
        ("large/a.py", code("return xs[-1] if len(xs) < 999 else bytearray(1 << 34)")),
    ]);
    let [right, slow, wrong] = ["right", "slow", "wrong"].map(|work| report(place.path(), work));
    assert_eq!([&right, &slow, &wrong].map(score), [10.0, 0.0, 0.0]);
    assert_holds(message(&slow), "may grow like 1, but it grows like n.");
    assert_holds(message(&wrong), "With n = 64: last(xs) should return 63");
    let large = whymark_in(place.path(), "check . large --staff --format json").exits(0).json();
    assert_eq!(large["notes"][0]["code"], "growth-unsure");
    assert_holds(&large["notes"][0]["message"], "At n = 1024");
}

#[test]
fn a_table_that_cannot_work_is_refused_at_its_key() {
    for (table, why) in [
        ("at_most = 'n^4', call = 'f({n})'", "unknown value `n^4`"),
        ("at_most = 'n', call = 'f(3)'", "uses the size"),
        ("at_most = 'n'", "needs one way to make an input"),
        ("at_most = 'n', call = 'g({n})'", "The call does not fit it"),
    ] {
        let text = spec("reference = 'a.py'", &format!("growth = {{ {table} }}"));
        let place = folder(&[("whymark.toml", text.as_str()), ("a.py", "def f(n): return n\n")]);
        assert_holds(whymark_in(place.path(), "verify .").exits(2).stderr, why);
    }
}
