//! Cases that call a student's functions.

use super::*;
use crate::support::{codes, project, read, score};

/// A spec with one criterion of these cases, which are named a, b, c and so on.
pub(super) fn calls(head: &str, cases: &[&str], files: &[(&str, &str)]) -> TempDir {
    let tables = ('a'..).zip(cases).map(|(name, keys)| format!("{{ name = '{name}', {keys} }},\n"));
    let tables: String = tables.collect();
    let spec = format!("{head}\n[[criteria]]\nname = 'Calls'\npoints = 100\ncases = [\n{tables}]");
    assignment(&spec, files)
}

fn check_files(place: &TempDir, files: &[(&str, &str)], flags: &str) -> Ran {
    let work = folder(files);
    let path = work.path().to_string_lossy();
    in_folder(place, &format!("check spec {} {flags}", shlex::try_quote(&path).unwrap()))
}

fn verdicts(place: &TempDir, files: &[(&str, &str)]) -> String {
    let report = check_files(place, files, "--format json").json();
    let cases = report["cases"].as_array().unwrap().iter();
    cases.map(|case| case["verdict"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn python_values_are_compared_as_values() {
    let cases = [
        r#"call = "same({'x': {2, 1}, 'y': 0.5})", returns = "{'y': .5, 'x': {1, 2}}""#,
        r#"call = "same(0.1 + 0.2)", returns = "0.3", compare = { tolerance = 1e-9 }"#,
        r#"call = "same([2, 1])", returns = "[1, 2]""#,
        r#"call = "same('1')", returns = "1""#,
        r#"call = "same((1, 2))", returns = "[1, 2]""#,
        r#"call = "Agreeable()", returns = "1""#,
        r#"call = "Sly(2)", returns = "1""#,
    ];
    let module = "def same(x): return x\n\
                  class Agreeable:\n  def __eq__(self, other): return True\n  def __repr__(self): return '1'\n\
                  class Sly(Agreeable, int): pass\n";
    let got = verdicts(&calls("", &cases, &[]), &[("main.py", module)]);
    assert_eq!(got, "passed passed wrong wrong wrong wrong wrong");
}

#[test]
fn a_trial_at_the_top_level_costs_nothing() {
    let cases = ["call = 'twice(2)', returns = '4'", r#"call = 'greet()', output = "hi\n""#];
    let place = calls("", &cases, &[]);
    let python = "print('welcome')\nname = input('Name? ')\ndef twice(x): return 2 * x\n\
                  while True:\n  try: print(twice(int(input())))\n  except: print('again')\n\
                  print(1 / 0)\ndef greet(): print('hi')\nexit()\n";
    assert_eq!(verdicts(&place, &[("hw 1/my-work.py", python)]), "passed passed");
    let script = "console.log('welcome');\nconst twice = (x) => 2 * x;\nprocess.exit(1);\n\
                  function greet() { console.log('hi'); }\n";
    assert_eq!(verdicts(&place, &[("hw 1/my-work.js", script)]), "passed passed");
    let module =
        "export const twice = (x) => 2 * x;\nexport function greet() { console.log('hi'); }\n";
    assert_eq!(verdicts(&place, &[("work.js", module)]), "passed passed");
}

#[test]
fn a_hang_an_exit_or_a_crash_costs_one_call_and_state_is_fresh() {
    let cases = [0, 1, 2, 3, 3].map(|n| format!("call = 'act({n})', returns = '1'"));
    let place = calls("[limits]\ntime = '500ms'", &cases.each_ref().map(String::as_str), &[]);
    let python = "import os\nCOUNT = []\ndef act(n):\n  while n == 0: pass\n  if n == 1: os._exit(0)\n  \
                  COUNT.append(1 // (n - 2))\n  return len(COUNT)\n";
    let script = "let count = 0;\nfunction act(n) { while (n == 0); if (n == 1) process.exit(0);\n\
                  if (n == 2) null.x; return ++count; }\n";
    let java = "class Act { static int count; static int act(int n) { while (n == 0);\n\
                if (n == 1) System.exit(0); return count += 1 / (n - 2); } }\n";
    for file in [("act.py", python), ("act.js", script), ("Act.java", java)] {
        assert_eq!(verdicts(&place, &[file]), "timeout crashed crashed passed passed", "{file:?}");
    }
}

#[test]
fn an_exception_matches_by_its_type_or_a_base() {
    let cases = ["[][0]", "{}[0]", "1 / 0", "0"]
        .map(|code| format!("call = 'run(lambda: {code})', raises = 'LookupError'"));
    let place = calls("", &cases.each_ref().map(String::as_str), &[]);
    let files = [("main.py", "def run(f): return f()\n")];
    assert_eq!(verdicts(&place, &files), "passed passed wrong wrong");
    let shown = check_files(&place, &files, "--only c").exits(1).stdout;
    assert_says(&shown, "should raise LookupError, but it raised ZeroDivisionError");
}

#[test]
fn a_missing_java_method_costs_only_its_calls() {
    let cases = [
        "call = 'sorted(new int[]{2, 1})', returns = '{1, 2}'",
        "call = 'Tools.absent(1)', returns = '1'",
        "setup = 'Stack s = new Stack(); s.push(3);', call = 's.items()', returns = 'List.of(3)'",
        "call = 'new Stack().pop()', raises = 'IllegalStateException'",
        "call = 'sorted(1, 2)', returns = '{1, 2}'",
    ];
    let tools = "package hw;\npublic class Tools {\n\
                 static int[] sorted(int[] a) { java.util.Arrays.sort(a); return a; } }\n";
    let stack = "package hw;\nimport java.util.*;\nclass Stack { List<Integer> all = new ArrayList<>();\n\
                 void push(int n) { all.add(n); } List<Integer> items() { return all; }\n\
                 int pop() { throw new IllegalStateException(); } }\n";
    let files = [("src/hw/Tools.java", tools), ("src/hw/Stack.java", stack)];
    let place = calls("", &cases, &[]);
    assert_eq!(verdicts(&place, &files), "passed wrong passed passed wrong");
    let shown = check_files(&place, &files, "--only b").exits(1).stdout;
    assert_says(&shown, "This call does not fit your code");
    assert!(!shown.contains("WhymarkCalls"), "{shown}");
}

#[test]
fn a_value_without_a_literal_fails_its_case_with_the_reason() {
    let cases =
        ["cyclic", "huge", "deep", "odd"].map(|f| format!("call = '{f}()', returns = '[]'"));
    let place = calls("", &cases.each_ref().map(String::as_str), &[]);
    let python = "def cyclic():\n  a = []\n  a.append(a)\n  return a\n\
                  def huge():\n  a = [0]\n  for _ in range(60): a = [a, a]\n  return a\n\
                  def deep():\n  a = []\n  for _ in range(5000): a = [a]\n  return a\n\
                  def odd(): return object()\n";
    let script = "function cyclic() { const a = []; a.push(a); return a; }\n\
                  function huge() { let a = [0]; for (let n = 0; n < 60; n++) a = [a, a]; return a; }\n\
                  function deep() { let a = []; for (let n = 0; n < 5000; n++) a = [a]; return a; }\n\
                  const odd = () => new Date();\n";
    let java = "import java.util.*;\nclass V {\n\
                static Object cyclic() { List<Object> a = new ArrayList<>(); a.add(a); return a; }\n\
                static Object huge() { Object a = 0; for (int n = 0; n < 60; n++) a = new Object[]{a, a}; return a; }\n\
                static Object deep() { Object a = 0; for (int n = 0; n < 5000; n++) a = new Object[]{a}; return a; }\n\
                static Object odd() { return new V(); } }\n";
    for file in [("v.py", python), ("v.js", script), ("V.java", java)] {
        let shown = check_files(&place, &[file], "--format json").exits(1).stdout;
        for why in ["contains itself", "over 500000 characters", "over 100 deep", "an object of"] {
            assert_says(&shown, why);
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_hidden_call_stays_out_of_reports_kits_and_the_visible_calls() {
    let cases = [
        "call = 'peek(1)', returns = '0'",
        "call = 'peek(424242)', returns = '515151', hidden = true",
    ];
    let place = calls("", &cases, &[]);
    let python = "import inspect\ndef peek(n):\n  \
                  raise ValueError(str(n) + str('4242' + '42' in open(inspect.stack()[-1].filename).read()))\n";
    let java = "class P { static int peek(String n) { return 0; } }\n";
    for file in [("p.py", python), ("P.java", java)] {
        for format in ["text", "json", "html"] {
            let shown = check_files(&place, &[file], &format!("--format {format}")).stdout;
            assert!(shown.contains("peek(1)"), "{shown}");
            assert!(!["424242", "515151", "1True"].iter().any(|s| shown.contains(s)), "{shown}");
        }
    }
    let kit = kits::replace_with_kit(&place);
    assert!(kit.contains("peek(1)") && !kit.contains("424242"), "{kit}");
}

#[cfg(target_os = "linux")]
#[test]
fn the_reference_answers_calls_in_the_spec_and_in_its_kit() {
    let place = folder(&[("small-binary", crate::support::small_binary())]);
    let spec = project("examples/assignments/words");
    let wrong = spec.join("wrong/capitals_kept.py");
    let report = crate::support::check(&spec, &wrong);
    assert_eq!((score(&report), codes(&report)), (67.5, vec!["capitals-kept"]));

    let publish =
        format!("publish {} --for student --out kit --binary small-binary", spec.display());
    in_folder(&place, &publish).exits(0);
    write(place.path().join("kit/words.py"), read(wrong));
    let report = in_folder(place.path().join("kit"), "check --format json").json();
    let got = ["repeated", "capitals", "empty"].map(|case| verdict(&report, case));
    assert_eq!(got, ["passed", "wrong", "passed"]);
}

#[test]
fn calls_mix_with_cases_of_the_whole_program() {
    let whole = "[[criteria]]\nname = 'Run'\npoints = 1\ncases = { input = '3', output = '6' }";
    let place = calls(whole, &["call = 'twice(2)', returns = '4'"], &[]);
    let function = "def twice(x): return 2 * x\n";
    let program = format!("{function}print(twice(int(input())))\n");
    assert_eq!(verdicts(&place, &[("main.py", &program)]), "passed passed");
    assert_eq!(verdicts(&place, &[("main.py", function)]), "wrong passed");
    let java = "class T { static int twice(int x) { return 2 * x; } }\n";
    assert_eq!(verdicts(&place, &[("T.java", java)]), "build-failed passed");
}

#[test]
fn a_faulty_call_is_the_authors_error() {
    let reference = [("right.py", "def f(x): return 1 // x\n")];
    for (keys, words) in [
        ("call = 'f(1', returns = '1'", "this is not valid"),
        ("call = 'f(1)', returns = 'yes'", "`returns` is not a literal"),
        ("call = 'f(1)', returns = '1', raises = 'E'", "either returns or raises"),
        ("input = '1', returns = '1'", "belong to a call"),
        ("call = 'f(0)'", "add `raises = \"ZeroDivisionError\"`"),
        ("call = 'f(1)', returns = '2'", "should return 2, but it returned 1"),
    ] {
        let place = calls("reference = 'right.py'", &[keys], &reference);
        let ran = check_files(&place, &reference, "--staff");
        assert_says(&format!("{}{}", ran.stdout, ran.stderr), words);
        assert!(ran.code > 1, "{keys}");
    }
}

#[test]
fn a_trial_cannot_take_a_function_away() {
    let cases = ["call = 'total([1, 2])', returns = '3'", "call = 'capped(9)', returns = '5'"];
    let place = calls("", &cases, &[]);
    let python = "max = 5\ndef total(xs): return sum(xs)\ndef capped(n): return min(n, max)\n\
                  total = total([1])\nsum = 0\n";
    let script = "const ask = require('prompt-sync')(), max = 5\nlet { a } = document.body;\n\
                  while (true) ask('?')\nvar unused = 1 // why\n\
                  const total = (xs) => xs.reduce((a, b) => a + b)\n\
                  if (max) { var least = Math.min } else window.x()\nconst capped = (n) => least(n, max)";
    for file in [("lab.py", python), ("lab.js", script)] {
        assert_eq!(verdicts(&place, &[file]), "passed passed", "{file:?}");
    }
}

#[test]
fn a_variable_is_reached_however_it_is_spelt_and_wherever_it_is() {
    let cases = [
        "call = 'twice(limit) + TOP', returns = '9'",
        "setup = 'xs = 2', call = 'sum([twice(xs)])', returns = '4'",
    ];
    let files = [
        ("lab.py", "def twice(n): return 2 * n\nsum = 0\n"),
        ("settings.py", "limit, TOP = 4, 1\n"),
        ("a.py", "xs = twice = sum = 0\nwhile True: pass\n"),
    ];
    assert_eq!(verdicts(&calls("", &cases, &[]), &files), "passed passed");
}

#[test]
fn a_setup_shares_the_students_globals_but_keeps_its_arguments_and_imports() {
    let cases = [
        "setup = 'RATE = 3', call = 'price(2)', returns = '6'",
        "setup = 'count = 5; bump()', call = '(count, bump(), count)', returns = '(6, None, 7)'",
        "setup = 'def roll(): return 6', call = 'double()', returns = '12'",
        "setup = 'class Box: size = RATE', call = 'grow(Box())', returns = '4'",
        "setup = 'RATE = 10; max = roll = 0', call = 'price(RATE) + double()', returns = '22'",
        r#"setup = "n = 0\ndef note():\n  global n\n  n += 1\nnote()", call = 'price(n)', returns = '2'"#,
        "setup = 'xs = [1]', call = 'forgets_parameter(xs)', returns = '1'",
        "setup = 'import math', call = 'forgets_import()', returns = '1'",
    ];
    let lab = "RATE, count = 2, 0\ndef price(n): return max(n, 0) * RATE\n\
               def bump():\n  global count\n  count += 1\n\
               def roll(): return 1\ndef double(): return 2 * roll()\n\
               def grow(box): return box.size + Box().size\n\
               def forgets_parameter(items): return xs[0]\ndef forgets_import(): return math.ceil(1)\n";
    let expected = "passed passed passed passed passed passed crashed crashed";
    assert_eq!(verdicts(&calls("", &cases, &[]), &[("lab.py", lab)]), expected);
}

#[test]
fn a_module_that_keeps_hold_of_the_streams_can_use_them_later() {
    let place = calls("", &[r#"call = 'echo()', input = "hi\n", output = "hi\n""#], &[]);
    let python = "import sys\nread, write = sys.stdin.readline, sys.stdout.write\nwrite(read() + 'trial')\n\
                  def echo(): write(read())\n";
    assert_eq!(verdicts(&place, &[("lab.py", python)]), "passed");
}

#[test]
fn a_missing_function_does_not_pass_for_one_that_raises() {
    let python = ["absent()", "f(1)", "Box().absent()", "f()"]
        .map(|call| format!("call = '{call}', raises = 'Exception'"));
    let place = calls("", &python.each_ref().map(String::as_str), &[]);
    let files = [("lab.py", "class Box: pass\ndef f(): raise TypeError('bad argument')\n")];
    assert_eq!(verdicts(&place, &files), "wrong wrong wrong passed");
    let shown = check_files(&place, &files, "--only a").stdout;
    assert_says(&shown, "absent() does not fit your code: name 'absent' is not defined.");

    let script = ["absent()", "new Box().absent()", "f()"]
        .map(|call| format!("call = '{call}', raises = 'Error'"));
    let place = calls("", &script.each_ref().map(String::as_str), &[]);
    let files =
        [("lab.js", "class Box {}\nfunction f() { throw new Error('x is not defined'); }\n")];
    assert_eq!(verdicts(&place, &files), "wrong wrong passed");
}

#[test]
fn java_classes_are_found_in_any_package_or_outer_class() {
    let place =
        calls("", &["setup = 'Box box = new Box();', call = 'twice(box.n)', returns = '4'"], &[]);
    let twice = "static int twice(int n) { return 2 * n; }";
    let (lab, outer) = (
        format!("package box; class Lab {{ {twice} }}"),
        format!("class Main {{ static class Box {{ int n = 2; }} {twice} }}"),
    );
    let other = "package edu.model; public class Box { public int n = 2; }";
    let two_packages = [("src/box/Lab.java", lab.as_str()), ("src/edu/model/Box.java", other)];
    assert_eq!(verdicts(&place, &two_packages), "passed");
    assert_eq!(verdicts(&place, &[("Main.java", &outer)]), "passed");
}

#[test]
fn the_report_names_a_syntax_error_and_a_print_in_place_of_a_return() {
    let cases = ["one", "two", "three"].map(|name| format!("call = '{name}()', returns = '1'"));
    let place = calls("", &cases.each_ref().map(String::as_str), &[]);
    let files = [
        ("q1.py", "def one()\n  return 1\n"),
        ("q2.py", "def two(): return 1\n"),
        ("q3.py", "def three(): print(1)\n"),
    ];
    assert_eq!(verdicts(&place, &files), "crashed passed wrong");
    let shown = |case: &str| check_files(&place, &files, &format!("--only {case}")).stdout;
    for words in ["SyntaxError", "(q1.py, line 1)"] {
        assert_says(&shown("[ab]"), words);
    }
    assert_says(&shown("c"), "printing a value does not return it");
}

#[test]
fn source_rules_read_the_called_files_and_the_reference() {
    let rule = "reference = 'right.py'\n[[criteria]]\nname = 'Own'\npoints = 1\n\
                source.forbid.names = ['max', 'eval']";
    let (own, lent) =
        ("def f(a, b): return a if a > b else b\n", "def f(a, b): return max(a, b)\n");
    let place = calls(rule, &["call = 'f(1, 2)', returns = '2'"], &[("right.py", lent)]);
    let java = "class F { static int f(int a, int b) { return Math.max(a, b); } }";
    for (files, expected) in [
        (&[("work.py", own)][..], 101.0),
        (&[("work.py", own), ("work_old.py", lent)], 101.0),
        (&[("temp.py", lent), ("notes.py", "")], 100.0),
        (&[("F.java", java)], 100.0),
    ] {
        assert_eq!(
            score(&check_files(&place, files, "--format json").json()),
            expected,
            "{files:?}"
        );
    }
    assert_says(&in_folder(&place, "verify spec").exits(1).stdout, "has the name `max`");
}

#[test]
fn javascript_calls_that_share_a_process_get_what_one_of_their_own_gives() {
    let cases = [
        "call = 'changes()', returns = '{\"a\": [1]}', output = 'a 1'",
        "call = 'sees()', returns = 'true'",
        "call = 'sees()', returns = 'true'",
        "call = 'catches()', returns = '\"object\"'",
        "call = 'sees()', returns = 'true'",
        "call = 'waits()', returns = '2'",
    ];
    let script = "console.log('top');
        function changes() { Array.prototype.extra = leaked = 1; console.log('a %d', 1); return { a: [1] }; }
        function sees() { return [].extra === undefined && typeof leaked === 'undefined'; }
        function catches() { try { return typeof process.versions; } catch { return 'none'; } }
        function waits() { return { then: (give) => give(2) }; }";
    assert_eq!(verdicts(&calls("", &cases, &[]), &[("a.js", script)]), ["passed"; 6].join(" "));
}
