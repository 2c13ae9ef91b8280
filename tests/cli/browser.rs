//! The marking page and the class page in headless browsers. The tests themselves are in `tests/browser`.

use std::process::Command;

use crate::support::{project, run, whymark};

fn run_in(browser: &str, file: &str) {
    let mut node = Command::new("node");
    node.arg("--test").arg(project("tests/browser").join(file));
    node.envs(whymark().get_envs().filter_map(|(name, value)| Some((name, value?))));
    run(node.env("BROWSER", browser).env("WHYMARK", whymark().get_program())).exits(0);
}

#[test]
fn commenting_and_giving_points() {
    run_in("chromium", "marking.test.js");
}

#[test]
fn moving_through_the_class() {
    run_in("chromium", "moving.test.js");
}

#[test]
fn keeping_every_mark() {
    run_in("chromium", "keeping.test.js");
}

#[test]
fn pressing_keys_faster_than_the_link() {
    run_in("chromium", "typing.test.js");
}

#[test]
fn giving_the_points_that_were_meant() {
    run_in("chromium", "points.test.js");
}

#[test]
fn sharing_comments_and_tabs() {
    run_in("chromium", "sharing.test.js");
}

#[test]
fn hiding_names() {
    run_in("chromium", "names.test.js");
}

#[test]
fn reading_the_class_page() {
    run_in("chromium", "class-page.test.js");
}

#[test]
fn commenting_and_giving_points_in_firefox() {
    run_in("firefox", "marking.test.js");
}

#[test]
fn pressing_keys_in_firefox() {
    run_in("firefox", "typing.test.js");
}
