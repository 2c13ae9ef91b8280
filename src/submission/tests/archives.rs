//! One submission: what is kept, what is left out, and each limit just past its edge.

use std::fs;
use std::io::Write;

use proptest::prelude::*;
use tar::EntryType;

use super::{folder, zip};
use crate::submission::{Download, LoadError, Submission, limits, load};

fn paths(submission: &Submission) -> Vec<&str> {
    submission.files.keys().map(String::as_str).collect()
}

fn load_file(name: &str, contents: &[u8]) -> Result<Submission, LoadError> {
    load(&folder(&[(name, contents)]).path().join(name))
}

#[track_caller]
fn assert_refused(loaded: Result<Submission, LoadError>, words: &str) {
    let error = loaded.map(|submission| submission.files.len()).unwrap_err().to_string();
    assert!(error.contains(words), "{error}");
}

/// Each entry is a kind, a name, and the contents or the target. Names are written unchecked.
fn tar(entries: &[(EntryType, &str, &str)]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for &(kind, name, text) in entries {
        let contents = if kind.is_file() { text } else { "" };
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        if !kind.is_file() {
            header.set_link_name_literal(text).unwrap();
        }
        header.set_entry_type(kind);
        header.set_size(contents.len() as u64);
        header.set_cksum();
        builder.append(&header, contents.as_bytes()).unwrap();
    }
    builder.into_inner().unwrap()
}

fn stored_archive(name: &str) -> Vec<u8> {
    fs::read(format!("{}/tests/data/archives/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// A zip whose last file claims this size.
fn claiming(size: u32) -> Vec<u8> {
    let mut bytes = zip(&[("big.py", "0123456789")]);
    let listing = bytes.windows(4).rposition(|magic| magic == b"PK\x01\x02").unwrap();
    bytes[listing + 24..listing + 28].copy_from_slice(&size.to_le_bytes());
    bytes
}

#[test]
fn wrapping_folders_and_ignored_files_go_and_src_stays() {
    let inner = zip(&[
        ("x-main/src/Cave.java", "code"),
        ("x-main/.git/HEAD", "ref"),
        ("x-main/target/Cave.class", "stale"),
        ("__MACOSX/x-main/src/._Cave.java", "fork"),
        ("report.docx", "words"),
    ]);
    let submission = load_file("jo.ZIP", &zip(&[("hand in/inner.zip", inner)])).unwrap();
    assert_eq!((submission.name.as_str(), paths(&submission)), ("jo", vec!["src/Cave.java"]));
}

#[test]
fn every_kind_of_archive_is_known_by_its_contents() {
    let tarball = tar(&[(EntryType::Regular, "./hw/main.py", "code")]);
    let windows = zip(&[("hw\\main.py", "code")]);
    let bzip = stored_archive("main.tar.bz2");
    let xz = stored_archive("main.tar.xz");
    for (name, bytes) in [
        ("a.tar", &tarball),
        ("a.tar.gz", &gzip(&tarball)),
        ("a.tar.bz2", &bzip),
        ("a.tar.xz", &xz),
        ("a.tgz", &windows),
        ("a.7z", &stored_archive("main.7z")),
    ] {
        let submission = load_file(name, bytes).unwrap();
        assert_eq!(
            (submission.name.as_str(), paths(&submission)),
            ("a", vec!["main.py"]),
            "{name}"
        );
    }
    assert_refused(load_file("a.rar", b"Rar!\x1A\x07\x00"), "repack it as a zip");
}

#[test]
fn a_7z_archive_has_the_rules_and_limits_of_any_other() {
    let load_7z = |name| load_file("a.7z", &stored_archive(name));
    let submission = load_7z("several.7z").unwrap();
    assert_eq!(paths(&submission), ["__init__.py", "données.txt", "link.py", "main.py"]);
    assert_eq!(&*submission.files["données.txt"], b"more");
    assert_eq!(&*submission.files["link.py"], b"code");
    assert_refused(load_7z("password.7z"), "needs a password");
    assert_refused(load_7z("password-names.7z"), "needs a password");
    assert_refused(load_7z("outside.7z"), "links outside");
    assert_refused(load_7z("bomb.7z"), "more than 256 MiB");
    let nested = zip(&[("inner.7z", stored_archive("main.7z"))]);
    assert_eq!(paths(&load_file("a.zip", &nested).unwrap()), ["main.py"]);
}

#[test]
fn a_damaged_7z_archive_is_refused_or_reads_the_same() {
    let intact = stored_archive("main.7z");
    for at in 0..intact.len() {
        assert!(!load_file("a.7z", &intact[..at]).is_ok_and(|cut| !cut.files.is_empty()));
        let mut changed = intact.clone();
        changed[at] ^= 0x10;
        match load_file("a.7z", &changed) {
            Ok(submission) => assert_eq!(&*submission.files["main.py"], b"code", "{at}"),
            Err(error) => assert!(!error.is_fault, "{at}: {error}"),
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_not_blamed_on_the_submission() {
    let top = folder(&[("main.py", "code")]);
    let entry = crate::submission::entry::Entry::on_disk(&top.path().join("main.py")).unwrap();
    let mut full = fs::OpenOptions::new().write(true).open("/dev/full").unwrap();
    assert!(entry.copy_to(&mut full).unwrap_err().is_fault);
    assert!(!load_file("a.zip", b"PK").unwrap_err().is_fault);
}

#[test]
fn a_working_folder_with_stray_files_is_still_read() {
    let old = zip(&[("main.py", "old")]);
    let big = vec![0; limits::MAX_FILE_BYTES as usize + 1];
    let files: [(&str, &[u8]); 8] = [
        ("main.py", b"new"),
        ("backup.zip", &old),
        ("broken.zip", b"PK"),
        ("data.bin", &big),
        ("largest.bin", &big[1..]),
        ("env/pyvenv.cfg", b"home"),
        ("env/lib/six.py", b"library"),
        ("env/mine.py", b"own"),
    ];
    let submission = load(folder(&files).path()).unwrap();
    assert_eq!(paths(&submission), ["env/mine.py", "largest.bin", "main.py"]);
    assert_eq!(&*submission.files["main.py"], b"new");
    let notes = format!("{:?}", submission.notes);
    assert!(
        ["backup.zip", "broken.zip", "data.bin"].iter().all(|name| notes.contains(name)),
        "{notes}"
    );
}

#[test]
fn an_archive_joins_the_data_file_sent_with_it() {
    let files = [("cave.txt", b"cave".to_vec()), ("code.zip", zip(&[("hw/Cave.java", "code")]))];
    assert_eq!(paths(&load(folder(&files).path()).unwrap()), ["Cave.java", "cave.txt"]);
}

#[test]
fn nothing_to_grade_is_told_to_a_student_and_in_a_class_is_for_a_person_to_decide() {
    assert!(load(tempfile::tempdir().unwrap().path()).unwrap().notes[0].message.contains("empty"));
    let essay = zip(&[("essay.docx", "words")]);
    for (name, contents, words) in
        [("a.py", &[][..], "empty"), ("a.zip", &essay, "only essay.docx")]
    {
        assert!(load_file(name, contents).unwrap().notes[0].message.contains(words));
        let class = folder(&[(name, contents)]);
        assert_refused(Download::open(class.path(), &[]).unwrap().submissions[0].load(), words);
    }
    assert_refused(load_file("a.zip", &zip(&[("main.py", "code")])[..40]), "damaged");
}

#[test]
fn an_archive_that_leads_outside_is_refused() {
    let main = (EntryType::Regular, "main.py", "code");
    for (entry, words) in [
        ((EntryType::Regular, "../evil.py", "code"), "outside its archive"),
        ((EntryType::Regular, "/tmp/evil.py", "code"), "outside its archive"),
        ((EntryType::Regular, "a\\..\\..\\evil.py", "code"), "outside its archive"),
        ((EntryType::Symlink, "answers", "../answers"), "links outside"),
        ((EntryType::Symlink, "answers", "/answers"), "links outside"),
        ((EntryType::Link, "a/answers", "../answers"), "links outside"),
    ] {
        assert_refused(load_file("a.tar", &tar(&[main, entry])), words);
    }
    let links = [
        main,
        (EntryType::Symlink, "a/soft.py", "../main.py"),
        (EntryType::Link, "a/hard.py", "main.py"),
    ];
    assert_eq!(
        paths(&load_file("a.tar", &tar(&links)).unwrap()),
        ["a/hard.py", "a/soft.py", "main.py"]
    );
}

#[cfg(unix)]
#[test]
fn a_link_in_a_folder_is_followed_only_within_it() {
    let top = folder(&[("jo/main.py", "code"), ("answers.txt", "secret")]);
    for (link, target) in [("own.py", "main.py"), ("theirs.txt", "../answers.txt"), ("up", "..")] {
        std::os::unix::fs::symlink(target, top.path().join("jo").join(link)).unwrap();
    }
    let submission = load(&top.path().join("jo")).unwrap();
    assert_eq!(paths(&submission), ["main.py", "own.py"]);
    assert_eq!(submission.notes.iter().filter(|note| note.review).count(), 2);
}

#[test]
fn nesting_stops_at_its_limit() {
    let nest =
        |depth| (1..depth).fold(zip(&[("main.py", "code")]), |inner, _| zip(&[("a.zip", inner)]));
    assert_eq!(paths(&load_file("a.zip", &nest(limits::MAX_NESTING)).unwrap()), ["main.py"]);
    assert_refused(load_file("a.zip", &nest(limits::MAX_NESTING + 1)), "within 4 other archives");
}

#[test]
fn the_number_of_archives_stops_at_its_limit() {
    let many = |count| {
        let archives: Vec<_> =
            (0..count).map(|n| (format!("{n}.zip"), zip(&[("a.txt", "a")]))).collect();
        load(folder(&archives).path())
    };
    assert_eq!(many(limits::MAX_ARCHIVES).unwrap().files.len(), limits::MAX_ARCHIVES);
    assert_refused(many(limits::MAX_ARCHIVES + 1), "more than 32 archives");
}

#[test]
fn size_stops_at_its_limit_whatever_the_archive_claims() {
    assert_refused(
        load_file("a.zip", &claiming(limits::UNPACKED.bytes as u32 + 1)),
        "more than 256 MiB",
    );
    assert_refused(load_file("a.zip", &claiming(3)), "cannot be read");
    let mebibyte = gzip(&vec![0; 1 << 20]);
    let bomb = [mebibyte.repeat(limits::UNPACKED.bytes as usize >> 20), gzip(b"x")].concat();
    assert_refused(load_file("a.tar.gz", &bomb), "more than 256 MiB");
}

#[test]
fn the_number_of_files_stops_at_its_limits() {
    let many = |count, extension| {
        let files: Vec<_> = (0..count).map(|n| (format!("{n}.{extension}"), "x")).collect();
        load_file("a.zip", &zip(&files))
    };
    assert_eq!(many(limits::KEPT.entries + 1, "txt").unwrap().files.len(), limits::KEPT.entries);
    assert_refused(many(limits::KEPT.entries + 1, "py"), "2000 files or 16 MiB");
    assert_refused(many(limits::UNPACKED.entries + 1, "txt"), "more than 50000 files");
}

#[test]
fn source_code_stops_at_its_limit() {
    let top = folder(&[("one-more.py", "x")]);
    for part in 0..limits::KEPT.bytes / limits::MAX_FILE_BYTES {
        let file = fs::File::create(top.path().join(format!("{part}.py"))).unwrap();
        file.set_len(limits::MAX_FILE_BYTES).unwrap();
    }
    assert_refused(load(top.path()), "2000 files or 16 MiB");
}

#[test]
fn names_that_no_disk_takes_are_left_out() {
    let long = "n".repeat(limits::MAX_NAME_BYTES + 1);
    let files =
        [("main.py", "code"), (&long, "x"), ("a", "file"), ("a/b", "folder"), ("nul\0", "x")];
    assert_eq!(paths(&load_file("a.zip", &zip(&files)).unwrap()), ["a/b", "main.py"]);
}

#[test]
fn a_path_one_byte_past_the_limit_is_left_out() {
    let folders = format!("{}/", "d".repeat(199)).repeat(3);
    let path = |bytes: usize| folders.clone() + &"n".repeat(bytes - folders.len());
    let (longest, too_long) = (path(768), path(769));
    let files = [("main.py", "code"), (&longest, "x"), (&too_long, "x")];
    let submission = load_file("a.zip", &zip(&files)).unwrap();
    assert_eq!(paths(&submission), [&longest, "main.py"]);
    assert_eq!(submission.notes.len(), 1);
}

#[test]
fn a_folder_one_entry_past_the_limit_is_refused() {
    let top = folder(&[("main.py", "code"), ("empty", "")]);
    // Links are made faster than files, and some file systems allow few to one file.
    let name = |number: usize| top.path().join(number.to_string());
    for number in 2..50_000 {
        match number {
            _ if number == 2 || number % 500 == 0 => fs::write(name(number), "").unwrap(),
            _ => fs::hard_link(name(number - 1), name(number)).unwrap(),
        }
    }
    assert!(load(top.path()).unwrap().files.contains_key("main.py"));
    fs::write(name(50_000), "").unwrap();
    assert_refused(load(top.path()), "more than 50000 files");
}

proptest! {
    #![proptest_config(crate::model::properties::seeded(256))]

    #[test]
    fn a_damaged_archive_never_gives_an_unsafe_path(
        kind in 0..3usize,
        damage in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..4),
    ) {
        let tarball = tar(&[(EntryType::Regular, "a/b.py", "code"), (EntryType::Symlink, "a/c", "b.py")]);
        let zipped = zip(&[("a/b.py", b"code".to_vec()), ("a/c.zip", zip(&[("d/e.c", "code")]))]);
        let mut bytes = [zipped, gzip(&tarball), tarball][kind].clone();
        for (place, byte) in damage {
            *place.get_mut(&mut bytes) = byte;
        }
        for path in load_file("a.zip", &bytes).unwrap_or_default().files.keys() {
            prop_assert!(path.split('/').all(|part| !matches!(part, "" | "." | "..")), "{}", path);
        }
    }
}
