//! Which of a submission's files source rules read.

use crate::support::{check, folder, score};

const PROGRAM: (&str, &str) = ("main.py", "print(42)");

fn holds(rule: &str, files: &[(&str, &str)]) -> bool {
    let spec = format!(
        "format = 1\nname = 'answer'\nrules = 'io'\n\
         language.shell = {{ extensions = ['dash'], run = 'sh {{entry}}' }}\n\
         [[criteria]]\nname = 'Runs'\npoints = 10\ncases = [{{ name = 'one', input = '', output = '42' }}]\n\
         [[criteria]]\nname = 'Rule'\npoints = 1\nsource.{rule}"
    );
    let score = score(&check(folder(&[("whymark.toml", spec)]).path(), folder(files).path()));
    assert!(score >= 10.0, "the program must run");
    score == 11.0
}

#[test]
fn an_unused_test_can_satisfy_a_rule_but_not_break_one_and_a_draft_can_do_neither() {
    for name in ["tests/test_main.py", "latest_old.py"] {
        let (test, draft) = ([PROGRAM, (name, "import unittest")], [PROGRAM, (name, "import os")]);
        assert!(holds("require.imports = ['unittest']", &test), "{name}");
        assert!(holds("forbid.imports = ['unittest']", &test), "{name}");
        assert!(!holds("require.imports = ['os']", &draft), "{name}");
        assert!(holds("forbid.imports = ['os']", &draft), "{name}");
    }
}

#[test]
fn the_code_that_is_run_is_read_however_it_was_handed_in() {
    for file in [("main.py.txt", "print(max(1, 42))"), ("main.dash", "max=42; echo 42")] {
        assert!(holds("require.names = ['max']", &[file]), "{}", file.0);
        assert!(!holds("forbid.names = ['max']", &[file]), "{}", file.0);
    }
}
