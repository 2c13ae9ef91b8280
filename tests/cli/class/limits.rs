//! Input just past each stated limit is refused quickly, in little memory.

use std::fs::File;
use std::io::Write;
use std::process::Command;

use super::{Course, RIGHT, assert_says, zip};
use crate::support::{Ran, run};

/// Runs whymark with 200 MB for its data.
fn capped(course: &Course, line: &str) -> Ran {
    let inner = course.command(&format!("grade ./spec {line} --out results --jobs 1"));
    let mut shell = Command::new("sh");
    shell.args(["-c", "ulimit -d 200000 && exec \"$@\"", "sh"]);
    shell.arg(inner.get_program()).args(inner.get_args()).current_dir(course.path(""));
    run(shell.envs(inner.get_envs().filter_map(|(name, value)| Some((name, value?)))))
}

/// A zip that lists its one file so many times.
fn listing(entries: u64) -> Vec<u8> {
    let one = zip(&[("a.sh", RIGHT)]);
    let find = |magic: &[u8]| one.windows(4).rposition(|bytes| bytes == magic).unwrap();
    let (start, end) = (find(b"PK\x01\x02"), find(b"PK\x05\x06"));
    let list = one[start..end].repeat(entries as usize);
    let numbers = [entries, entries, list.len() as u64, start as u64].map(u64::to_le_bytes);
    let summary =
        [b"PK\x06\x06,\0\0\0\0\0\0\0-\0-\0\0\0\0\0\0\0\0\0", &numbers.concat()[..]].concat();
    let place = ((start + list.len()) as u64).to_le_bytes();
    let pointer = [b"PK\x06\x07\0\0\0\0", &place[..], b"\x01\0\0\0"].concat();
    [&one[..start], &list, &summary, &pointer, b"PK\x05\x06\0\0\0\0", &[0xFF; 12], b"\0\0"].concat()
}

#[test]
fn in_a_submission() {
    let course = Course::with(&[("ann/a.sh", RIGHT)]);
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&vec![0; 1 << 20]).unwrap();
    course.write("class/large.tar.gz", gzip.finish().unwrap().repeat(257));
    course.write("class/many.zip", listing(50_001));
    course.write("class/most.zip", listing(50_000));
    let nested = (0..4).fold(zip(&[("a.sh", RIGHT)]), |inner, _| zip(&[("a.zip", inner)]));
    course.write("class/deep.zip", nested);
    let said = capped(&course, "class").exits(0).stdout;
    assert_eq!(course.scores(), "ann=100 deep= large= many= most=100");
    for words in ["more than 256 MiB", "more than 50000 files", "within 4 other archives"] {
        assert_says(&said, words);
    }
}

#[test]
fn in_a_download_or_a_table() {
    let course = Course::with(&[("ann/a.sh", RIGHT)]);
    course.write("many.zip", listing(500_001));
    assert_says(&capped(&course, "many.zip").exits(2).stderr, "more than 500000 files");
    File::create(course.path("large.zip")).unwrap().set_len((64 << 30) + 1).unwrap();
    assert_says(&capped(&course, "large.zip").exits(2).stderr, "more than 64 GiB");
    File::create(course.path("large.csv")).unwrap().set_len((64 << 20) + 1).unwrap();
    assert_says(&capped(&course, "class --roster large.csv").exits(2).stderr, "64 MiB");
    course.write("wide.csv", format!("student\n{}", ",".repeat(2_000_000)));
    assert_says(&capped(&course, "class --roster wide.csv").exits(2).stderr, "2000000 cells");
}
