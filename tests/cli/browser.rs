//! The marking page in headless Chromium. The tests themselves are in `tests/browser`.

use std::process::Command;

use crate::support::{project, run, whymark};

fn run_in_node(file: &str) {
    let mut node = Command::new("node");
    node.arg("--test").arg(project("tests/browser").join(file));
    node.envs(whymark().get_envs().filter_map(|(name, value)| Some((name, value?))));
    run(node.env("WHYMARK", whymark().get_program())).exits(0);
}

#[test]
fn commenting_and_giving_points() {
    run_in_node("marking.test.js");
}

#[test]
fn moving_through_the_class() {
    run_in_node("moving.test.js");
}

#[test]
fn keeping_every_mark() {
    run_in_node("keeping.test.js");
}
