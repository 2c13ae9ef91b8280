//! The edits that `verify` makes to the reference.

use super::*;
use crate::support::whymark;

const FILES: [(&str, &str); 2] = [
    ("right.py", "n = int(input())\nprint('big' if n >= 2 else 'small')\n"),
    ("make.py", "import sys\nprint(sys.argv[2])\n"),
];

fn verify(tables: &str, cases: &[(&str, &str)]) -> String {
    let spec = spec(&format!("reference = 'right.py'\n{tables}{}", io_cases(cases)), &FILES);
    let said = run(whymark().arg("verify").arg(spec.path())).exits(0).stdout;
    said.split_once("Edits to the reference")
        .unwrap()
        .1
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn an_edit_that_slips_through_is_shown_and_changes_no_exit_code() {
    let cases = [("0\n", "small\n"), ("9\n", "big\n")];
    let said = verify("", &cases);
    assert!(
        said.contains("right.py:2 no case catches this edit") && said.contains("n > 2"),
        "{said}"
    );
    let said = verify("[io]\ngenerator = 'make.py'\n", &cases);
    assert!(
        said.contains("add this input, which does") && said.contains("Input | 2 Answer | big"),
        "{said}"
    );
}

#[test]
fn strong_cases_catch_every_edit() {
    let said = verify("", &[("1\n", "small\n"), ("2\n", "big\n"), ("9\n", "big\n")]);
    assert!(said.starts_with("ok right.py the cases catch") && !said.contains("no case"), "{said}");
}
