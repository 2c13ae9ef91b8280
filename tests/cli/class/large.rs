//! A class of 300 with trouble in it, whole and in shards.

use std::io::Write;

use super::{Course, PRODUCT, RIGHT, SPEC, UNSIGNED, assert_says, tree, zip};
use crate::support::{check, score};

const PROGRAMS: [&str; 5] = [RIGHT, UNSIGNED, PRODUCT, "read a b\nexit 3\n", "echo -70700\n"];

/// Half a megabyte that unpacks to 512 MiB: one deflated file, listed again and again.
fn zip_bomb() -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    writer.start_file("0.sh", zip::write::SimpleFileOptions::default()).unwrap();
    writer.write_all(&vec![b'#'; 1 << 20]).unwrap();
    for copy in 1..512 {
        writer.deep_copy_file("0.sh", &format!("{copy}.sh")).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn trouble_costs_only_its_own_row_and_shards_add_up_to_the_whole() {
    let course = Course::with(&[("looping/main.sh", "while :; do :; done\n")]);
    course.write("class/corrupt.zip", &zip(&[("main.sh", RIGHT)])[..50]);
    course.write("class/bomb.zip", zip_bomb());
    std::fs::create_dir(course.path("class/empty")).unwrap();
    for (number, program) in (0..296).zip(PROGRAMS.iter().cycle()) {
        let program = format!("# {number}\n{program}");
        match number % 2 {
            0 => course.write(&format!("class/s{number:03}/main.sh"), program),
            _ => course.write(&format!("class/s{number:03}.zip"), zip(&[("hw/main.sh", program)])),
        }
    }
    course.grade("").exits(0);

    let grades = course.grades();
    assert_eq!(grades.len(), 300);
    let entries = ["s000", "s001.zip", "s002", "s003.zip", "s004"];
    let checked = entries.map(|entry| check(course.path("spec"), course.path("class").join(entry)));
    assert_eq!(checked.each_ref().map(score), [100.0, 40.0, 0.0, 0.0, 60.0]);
    for (number, checked) in (0..296).zip(checked.iter().cycle()) {
        let row = &grades[&format!("s{number:03}")];
        assert_eq!(row["score"], checked["score"].to_string());
        assert_eq!(row["review"] == "yes", score(checked) < 20.0);
    }
    for (id, words) in [("corrupt", "damaged"), ("bomb", "256 MiB"), ("empty", "empty")] {
        assert_eq!((&*grades[id]["status"], &*grades[id]["score"]), ("ungraded", ""));
        assert_says(&grades[id]["notes"], words);
    }
    assert_eq!(
        course.json("results/students/looping/report.json")["cases"][0]["verdict"],
        "timeout"
    );

    for shard in 1..=3 {
        course.whymark(&format!("grade ./spec class --shard {shard}/3 --out part{shard}")).exits(0);
    }
    // `merge` scores and renders from the records, and needs none of the shards' pages.
    std::fs::remove_dir_all(course.path("part2/students")).unwrap();
    course.whymark("merge part3 part1 part2 --out merged").exits(0);
    let (whole, merged) = (tree(&course.path("results")), tree(&course.path("merged")));
    assert!(whole.keys().eq(merged.keys()));
    for (path, contents) in whole {
        let difference = contents.lines().zip(merged[&path].lines()).find(|(a, b)| a != b);
        assert!(contents == merged[&path], "{}: {difference:?}", path.display());
    }
}

#[test]
fn merge_notices_shards_that_do_not_belong_together() {
    let course = Course::with(&[("ann/main.sh", RIGHT), ("bo/main.sh", UNSIGNED)]);
    let shard = |shard: &str, out: &str| {
        course.whymark(&format!("grade ./spec class --shard {shard} --out {out}")).exits(0);
    };
    let refusal =
        |folders: &str| course.whymark(&format!("merge {folders} --out all")).exits(2).stderr;
    shard("1/2", "one");
    shard("2/2", "two");
    assert_says(&refusal("one"), "shard 2/2");
    assert_says(&refusal("one one two"), "give each shard once");
    assert_says(&refusal("one spec"), "no finished results");
    assert_says(
        &course.whymark("grade ./spec class --shard 2/2 --out one").exits(2).stderr,
        "shard 1/2",
    );

    course.write("class/cy/main.sh", RIGHT);
    shard("2/2", "more");
    assert_says(&refusal("one more"), "different students");
    course.write("spec/whymark.toml", SPEC.replace("40", "45"));
    shard("2/2", "reweighted");
    assert_says(&refusal("one reweighted"), "a different spec");
    assert!(!course.path("all").exists());
}
