//! Killing `merge` at random. `MERGE_KILLS=50` kills it that many times.

use std::fs;
use std::process::Stdio;
use std::time::Instant;

use super::give_style;
use crate::class::{Course, PRODUCT, RIGHT, SPEC, STYLE, assert_says, bytes_tree};
use crate::marker::Marker;

#[test]
fn a_killed_merge_loses_nothing_and_the_same_command_finishes_it() {
    let kills = std::env::var("MERGE_KILLS").map_or(10, |count| count.parse().unwrap());
    let course = Course::new();
    course.write("spec/whymark.toml", format!("{SPEC}{STYLE}"));
    (0..12).for_each(|n| course.write(&format!("class/s{n}/a.sh"), PRODUCT));
    course.write("right/a.sh", RIGHT);
    course.grade("--feedback").exits(0);
    course.copy("results", "one");
    let marker = Marker::start(&course, "one");
    (0..12).for_each(|n| marker.comment(&format!("s{n}"), "Add them", Some(1.0)));
    marker.flush();
    drop(marker);
    course.copy("results", "two");
    give_style(&course, "two", "s1", 7.0);
    course.whymark("regrade results --student s2 --submission right").exits(0);
    course.copy("results", "three");
    course.whymark("regrade three --student s3 --submission right").exits(0);

    // Into the folder that has results, and into a new one.
    for (copies, start) in [("one two three", Some("results")), ("one two", None)] {
        let command = format!("merge {copies} --out out");
        let reset = || {
            let _ = fs::remove_dir_all(course.path("out"));
            start.iter().for_each(|start| course.copy(start, "out"));
        };
        // The list of changed scores is in the other two, and is empty after a second whole run.
        let files = || {
            let mut files = bytes_tree(&course.path("out"));
            let is_draft = |name: &str| name.starts_with(".saving-") || name.starts_with(".draft-");
            files.retain(|path, _| !is_draft(path.file_name().unwrap().to_str().unwrap()));
            files.retain(|path, _| !path.ends_with("class.json") && !path.ends_with("index.html"));
            (files, course.json("out/class.json")["students"].take())
        };
        reset();
        let started = Instant::now();
        course.whymark(&command).exits(0);
        let (mut longest, whole, mut killed) = (started.elapsed(), files(), 0);
        while killed < kills / 2 {
            reset();
            let mut merge = course.command(&command);
            let mut merge = merge.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
            let delay = longest * (getrandom::u32().unwrap() % 1000) / 1000;
            std::thread::sleep(delay);
            merge.kill().unwrap();
            if merge.wait().unwrap().success() {
                longest = delay.max(longest * 9 / 10);
            }
            if let Ok(warning) = fs::read_to_string(course.path("out/UNFINISHED.txt")) {
                assert_says(&warning, "Run the same command again");
                killed += 1;
            }
            course.whymark(&command).exits(0);
            assert!(files() == whole, "`{command}`, killed after {delay:?}");
        }
    }
}
