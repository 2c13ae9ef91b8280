//! Each platform's download, read alike from its zip, from a folder, and from within a wrapper.

use std::collections::BTreeSet;
use std::path::Path;

use proptest::prelude::*;

use super::{folder, zip};
use crate::submission::{Download, SubmissionRef};
use crate::text;

fn describe_submission(submission: &SubmissionRef) -> String {
    let owners = submission
        .owners
        .iter()
        .map(|owner| format!("{owner}{}", format!(" {:?}", owner.aliases).replace(" []", "")));
    let files = submission.load().map(|submission| {
        let files = submission
            .files
            .iter()
            .map(|(path, contents)| format!("{path}={}", text::decode(contents)));
        files.collect::<Vec<_>>().join(" ")
    });
    let mut parts =
        vec![text::list(owners, "and"), files.unwrap_or_else(|error| error.to_string())];
    parts.extend(submission.datetime().map(|time| time.to_string()));
    parts.extend(submission.marked_late.then(|| "late".to_owned()));
    parts.extend(submission.notes.iter().map(|note| note.message.clone()));
    parts.join(" | ")
}

fn describe_at(path: &Path) -> String {
    let download = Download::open(path, &[]).unwrap();
    let submissions: Vec<String> = download.submissions.iter().map(describe_submission).collect();
    format!(
        "{}\n{}\nnot understood: {:?}",
        download.platform.description,
        submissions.join("\n"),
        download.not_understood
    )
}

fn describe(files: &[(&str, impl AsRef<[u8]>)]) -> String {
    let wrapped: Vec<_> =
        files.iter().map(|(name, bytes)| (format!("lab submissions/{name}"), bytes)).collect();
    let packed = folder(&[("flat.zip", zip(files)), ("wrapped.zip", zip(&wrapped))]);
    let described = describe_at(folder(files).path());
    assert_eq!(describe_at(&packed.path().join("flat.zip")), described);
    assert_eq!(describe_at(&packed.path().join("wrapped.zip")), described);
    described
}

#[test]
fn a_folder_of_submissions() {
    let archive = zip(&[("hw/main.py", "zipped")]);
    let files: [(&str, &[u8]); 9] = [
        ("ann/main.py", b"folder"),
        ("ann.zip", &archive),
        ("bo.py", b"file"),
        ("cy.tar.gz", &archive),
        ("target/main.py", b"a student's name"),
        ("王伟/main.py", b"folder"),
        ("scores.csv", b"x"),
        (".github/notes.md", b"x"),
        (".DS_Store", b"x"),
    ];
    insta::assert_snapshot!(describe(&files), @r#"
    a folder of submissions
    ann | main.py=folder | Several entries are named ann; remove all but one.
    ann.zip ["ann"] | main.py=zipped | Several entries are named ann; remove all but one.
    bo.py ["bo"] | bo.py=file
    cy | main.py=zipped
    target | main.py=a student's name
    王伟 | main.py=folder
    not understood: [".github", "scores.csv"]
    "#);
}

#[test]
fn cloned_repositories() {
    let files = [
        ("lab-2-jo-doe/main.py", "a"),
        ("lab-2-jo-doe/.git/HEAD", "x"),
        ("lab-2-alex/main.py", "b"),
    ];
    insta::assert_snapshot!(describe(&files), @r#"
    a folder of submissions
    lab-2-alex ["2-alex", "alex"] | main.py=b
    lab-2-jo-doe ["2-jo-doe", "jo-doe"] | main.py=a
    not understood: []
    "#);
}

#[test]
fn a_class_of_one_is_not_taken_for_a_wrapper() {
    for file in ["jo/main.py", "jo/src/main.py"] {
        let top = folder(&[("class.zip", zip(&[(file, "code")]))]);
        let download = Download::open(&top.path().join("class.zip"), &[]).unwrap();
        assert_eq!(download.submissions[0].owners[0].id, "jo");
    }
}

#[test]
fn a_wrapper_is_not_taken_for_a_class_of_one() {
    let top = folder(&[("lab.zip", zip(&[("lab/ann.py", "code"), ("lab/bo.py", "code")]))]);
    assert_eq!(Download::open(&top.path().join("lab.zip"), &[]).unwrap().submissions.len(), 2);
    let top = folder(&["lab/ann/a.py", "lab/bo/a.py", "lab/cy/a.py"].map(|name| (name, "code")));
    assert_eq!(Download::open(top.path(), &[]).unwrap().submissions.len(), 3);
}

#[test]
fn canvas() {
    let files = [
        ("doejo_LATE_4021_99187_Cave-1.java", "resubmitted"),
        ("doejo_LATE_4021_99188_cave-2.txt", "suffixed"),
        ("o_neilal_77_900_main.py", "old"),
        ("o_neilal_77_1000_main-1.py", "open('level-1.txt')"),
        ("o_neilal_77_901_level-1.txt", "meant"),
        ("王伟_78_902_part-1.py", "one"),
        ("王伟_78_903_part-2.py", "two"),
        ("roeed_79_text.html", "typed"),
        ("LATE_anon_Xy3Zq_904_1_2_a-0f8fad5b-d9cb-469f-a165-70867728950e.c", "anonymous"),
        ("notes.txt", "x"),
    ];
    insta::assert_snapshot!(describe(&files), @r#"
    a Canvas download
    4021 (doejo) | Cave.java=resubmitted cave.txt=suffixed | late
    77 (o_neilal) | level-1.txt=meant main.py=open('level-1.txt') | main.py was uploaded again; the newest, main-1.py, counts.
    78 (王伟) | part-1.py=one part-2.py=two
    79 (roeed) | the submission is empty; check that the right files were sent | Text or a link was entered on the platform; only files are graded.
    Xy3Zq | 1_2_a.c=anonymous | late
    not understood: ["notes.txt"]
    "#);
}

#[test]
fn names_that_only_look_like_canvas_stay_apart() {
    for names in
        [["ann_2026_03_lab.py", "bo_2026_03_lab.py"], ["lab_2026_03_ann.py", "lab_2026_03_bo.py"]]
    {
        let download =
            Download::open(folder(&names.map(|name| (name, "code"))).path(), &[]).unwrap();
        assert_eq!(download.submissions.len(), 2);
    }
}

#[test]
fn moodle() {
    let files = [
        ("Jo Doe_7731_assignsubmission_file/src/main.c", "folder"),
        ("Jo Doe_7731_assignsubmission_onlinetext/onlinetext.html", "typed"),
        ("José Núñez_7732_assignsubmission_file_/main.c", "older"),
        ("Al Roe_7733_assignsubmission_file_my_main.c", "flat"),
        ("Participant_7734_assignsubmission_file/main.c", "anonymous"),
        ("Default group_assignsubmission_file/main.c", "no id"),
        ("stray/main.c", "x"),
    ];
    insta::assert_snapshot!(describe(&files), @r#"
    a Moodle download
    7731 (Jo Doe) | src/main.c=folder | Text or a link was entered on the platform; only files are graded.
    7732 (José Núñez) | main.c=older
    7733 (Al Roe) | my_main.c=flat
    7734 | main.c=anonymous
    Default group | main.c=no id
    not understood: ["stray"]
    "#);
}

#[test]
fn blackboard() {
    let receipt = "Name: Jo (JJ) Doe (s_jdoe)\r\nAssignment: Lab_2\r\n\r\nFiles:\r\n\tOriginal filename: my main.c\r\n\
                   \tFilename: Lab_2_s_jdoe_attempt_2026-03-02-08-15-00_my20main.c\r\n";
    let files = [
        ("Lab_2_s_jdoe_attempt_2026-03-01-23-00-00_draft.c", "first"),
        ("Lab_2_s_jdoe_attempt_2026-03-02-08-15-00_my20main.c", "second"),
        ("Lab_2_s_jdoe_attempt_2026-03-02-08-15-00.txt", receipt),
        ("Lab_2_s_aroe_attempt_2026-03-01-10-00-00_main.c", "first"),
        ("Lab_2_s_aroe_attempt_2026-03-03-10-00-00.txt", "Name: Al Roe (s_aroe)\n"),
    ];
    insta::assert_snapshot!(describe(&files), @r#"
    a Blackboard download
    s_aroe (Al Roe) | main.c=first | 2026-03-01T10:00:00 | The last attempt has no files, so number 1 was graded.
    s_jdoe (Jo (JJ) Doe) | my main.c=second | 2026-03-02T08:15:00 | The latest of 2 attempts was graded.
    not understood: []
    "#);
}

#[test]
fn brightspace() {
    let files = [
        ("5512-88104 - Jo Doe - Mar 2, 2026 815 PM/main.c", "latest"),
        ("5512-88104 - Jo Doe - Mar 2, 2026 915 AM/draft.c", "earlier"),
        ("5513-88104 - Al - Roe - 2 March 2026 8_15 AM - a - b.c", "flat"),
        ("5514-88104 - A00417 - Ed Poe - Feb 28, 2026 1205 AM/main.c", "numbered"),
        ("index.html", "x"),
    ];
    insta::assert_snapshot!(describe(&files), @r#"
    a Brightspace download
    5512 (Jo Doe) | main.c=latest | 2026-03-02T20:15:00 | The latest of 2 attempts was graded.
    5513 (Al - Roe) | a - b.c=flat | 2026-03-02T08:15:00
    5514 (Ed Poe) ["A00417"] | main.c=numbered | 2026-02-28T00:05:00
    not understood: ["index.html"]
    "#);
}

#[test]
fn brightspace_with_other_dashes_and_dates() {
    let files = [
        ("5512-88104 - N01 - Jo Doe- 2 March 2026 0815 - a- b.c", "tight"),
        ("5513-88104 - Al Roe - 03-02-2026 0915- main.c", "numeric"),
        ("5514-88104 - Ed Poe - 14-02-2026 0915/main.c", "shows the order"),
    ];
    insta::assert_snapshot!(describe(&files), @r#"
    a Brightspace download
    5512 (Jo Doe) ["N01"] | a- b.c=tight | 2026-03-02T08:15:00
    5513 (Al Roe) | main.c=numeric | 2026-02-03T09:15:00
    5514 (Ed Poe) | main.c=shows the order | 2026-02-14T09:15:00
    not understood: []
    "#);
}

#[test]
fn translated_receipts_and_anonymous_names() {
    let stored = "Lab_jdoe_Versuch_2026-03-02-08-15-00_my20main.c";
    let receipt =
        format!("Name: Jo Doe (jdoe)\n\nDateien:\n\tUrsprünglich: my main.c\n\tDatei: {stored}\n");
    let files = [(stored, "code"), ("Lab_jdoe_Versuch_2026-03-02-08-15-00.txt", &receipt)];
    assert!(describe(&files).contains("jdoe (Jo Doe) | my main.c=code"));
    let files =
        ["Osallistuja_7_assignsubmission_file/a.c", "Osallistuja_8_assignsubmission_file/a.c"];
    assert!(describe(&files.map(|name| (name, "code"))).contains("\n7 | a.c=code\n8 | a.c=code\n"));
}

#[test]
fn what_gradescopes_results_hold_cannot_spoil_the_export() {
    let results =
        ["'Failed: 1 != 2\n\n'", "\"\x07\x1B\n\"", "!binary |-\n      /w==", "*undefined"];
    for output in results {
        let metadata = format!(
            "---\nsubmission_1:\n  :results:\n    output: {output}\n  :submitters:\n  - :name: Pat\n  \
             :created_at: !ruby/object:ActiveSupport::TimeWithZone\n    utc: 2026-03-02 08:15:00 Z\n  \
             :history:\n  - :results: {output}\nsubmission_2:\n  :submitters:\n  - :name: Sam\n"
        );
        let files = [
            ("submission_metadata.yml", &*metadata),
            ("submission_1/a.c", "1"),
            ("submission_2/a.c", "2"),
        ];
        let described = describe(&files);
        assert!(
            described.contains("Pat | a.c=1 | 2026-03-02T08:15:00\nSam | a.c=2"),
            "{described}"
        );
    }
}

#[test]
fn gradescope() {
    let metadata = "---
submission_1:
  :submitters:
  - :name: Pat Example
    :sid: '00417'
    :email: pat@example.edu
  - :name: Sam Sample
    :sid:
    :email: sam@example.edu
  :created_at: 2026-03-02 08:15:00.123456000 Z
  :results:
    tests: [{name: other, created_at: 1999-01-01}]
  :history:
  - :submitters: []
    :created_at: 2026-03-09 08:15:00.000000000 Z
submission_2:
  :submitters:
  - {':name': Lee Trial, ':sid': 007}
  :created_at: 2026-03-01 10:00:00.000000000 -08:00
";
    let files = [
        ("submission_metadata.yml", metadata),
        ("submission_1/main.c", "pair"),
        ("submission_9/main.c", "x"),
    ];
    insta::assert_snapshot!(describe(&files), @r#"
    a Gradescope export
    00417 (Pat Example) ["pat@example.edu"] and sam@example.edu (Sam Sample) | main.c=pair | 2026-03-02T08:15:00
    007 (Lee Trial) | the submission is empty; check that the right files were sent | 2026-03-01T10:00:00
    not understood: ["submission_9"]
    "#);
}

proptest! {
    #![proptest_config(crate::model::properties::seeded(256))]

    #[test]
    fn whatever_the_names_no_id_is_given_twice(
        names in prop::collection::btree_set(
            "(é|a|7|12|_|_|-| - |/|\\.\\.|LATE|anon_|_assignsubmission_file|_attempt_2026-03-02-08-15-00|\
             Mar 2, 2026 815 AM|\\.zip|\\.py|\\.txt|text\\.html){1,8}",
            1..6,
        ),
    ) {
        let files: Vec<_> = names.iter().map(|name| (name, "code")).collect();
        let top = folder(&[("class.zip", zip(&files))]);
        let download = Download::open(&top.path().join("class.zip"), &[]).unwrap();
        let mut ids = BTreeSet::new();
        for submission in &download.submissions {
            prop_assert!(submission.owners.iter().all(|owner| ids.insert(&owner.id)));
            for path in submission.load().unwrap_or_default().files.keys() {
                prop_assert!(path.split('/').all(|part| !matches!(part, "" | "." | "..")), "{}", path);
            }
        }
    }
}
