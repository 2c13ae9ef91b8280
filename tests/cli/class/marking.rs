//! The marking server: whom it answers, what it refuses, and that it loses no mark.

use std::collections::BTreeSet;
use std::fs;
use std::time::Duration;

use serde_json::{Value, json};

use super::{Course, RIGHT, SPEC, STYLE, UNSIGNED, assert_says, tree};
use crate::marker::{Marker, wording};
use crate::support::project;

fn graded() -> Course {
    let course = Course::with(&[("ann/a.sh", RIGHT), ("bo/a.sh", UNSIGNED)]);
    course.write("spec/whymark.toml", format!("{SPEC}{STYLE}"));
    course.grade("").exits(0);
    course
}

#[test]
fn only_its_own_page_is_answered_and_only_from_the_results_folder() {
    let course = graded();
    let marker = Marker::start(&course, "results");
    let (address, host, token) = (&marker.address, &marker.address.host, &marker.address.token);
    assert!(host.starts_with("127.0.0.1:"));
    let own = format!("Host: {host}");
    let status = |line: &str, headers: &str| address.send(line, headers, "{}").unwrap().0;
    for request in ["GET /TOKEN/", "GET /TOKEN/results/grades.csv", "POST /TOKEN/exchange"] {
        let line = request.replace("TOKEN", token);
        assert_eq!(status(&line, &format!("{own}\r\nOrigin: http://{host}")), 200);
        for wrong in ["", &token[1..], &"0".repeat(token.len())] {
            assert_eq!(status(&request.replace("TOKEN", wrong), &own), 403);
        }
        assert_eq!(status(&line, &own.replace("127.0.0.1", "other.example")), 403);
        for origin in ["http://other.example", "null", "http://127.0.0.1"] {
            assert_eq!(status(&line, &format!("{own}\r\nOrigin: {origin}")), 403);
        }
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink(course.path("spec/small.in"), course.path("results/link")).unwrap();
    let absolute = course.path("spec/small.in").display().to_string();
    for name in ["../spec/small.in", "%2e%2e%2fspec%2fsmall.in", &absolute, "link", "staff", "%00"]
    {
        assert_eq!(address.ask("GET", &format!("results/{name}"), "").unwrap().0, 404, "{name}");
    }
}

#[test]
fn a_bad_request_gets_a_reason_and_saves_nothing() {
    let course = graded();
    let marker = Marker::start(&course, "results");
    let style =
        |points: f64| json!({"kind": "criterion", "name": "Style", "points": points, "reason": ""});
    let lines = json!({"file": "a.sh", "first": 2, "last": 3});
    for (mark, words) in [
        (style(-1.0), "from 0 to 10"),
        (style(1.234), "more than two decimals"),
        (
            json!({"kind": "criterion", "name": "Small", "points": 1, "reason": " "}),
            "Give a reason",
        ),
        (json!({"kind": "criterion", "name": "Flair", "points": 1, "reason": ""}), "no criterion"),
        (json!({"kind": "score", "points": 111, "reason": "why"}), "from 0 to 110"),
        (json!({"kind": "comment", "wording": "other"}), "no such comment"),
        (json!({"kind": "comment", "wording": "w", "lines": lines}), "no a.sh, lines 2 to 3"),
    ] {
        let (status, said) =
            marker.address.save(&[wording("w", "Fine", None), marker.edit("ann", mark)]).unwrap();
        assert_eq!(status, 400);
        assert_says(&said, words);
    }
    assert_says(
        &marker.address.save(&[wording("w", "Much", Some(-111.0))]).unwrap().1,
        "out of range",
    );
    let huge = marker.address.save(&[wording("w", &"x".repeat(9 << 20), None)]).unwrap();
    assert_eq!(huge, (413, "This is too large to save. The most is 8 MiB.".to_owned()));
    assert!(!course.path("results/marks").exists());
    assert_says(&course.whymark("mark spec").exits(2).stderr, "no finished results");
}

#[test]
fn fifty_kills_lose_no_acknowledged_mark() {
    let course = graded();
    let mut acknowledged = BTreeSet::new();
    for round in 0..=50 {
        let mut marker = Marker::start(&course, "results");
        let opened = marker.open("ann");
        let stored: BTreeSet<String> =
            opened["wordings"].as_object().unwrap().keys().cloned().collect();
        assert!(acknowledged.is_subset(&stored), "round {round}");
        // A change is stored whole or not at all.
        assert_eq!(opened["marking"]["comments"].as_array().unwrap().len(), stored.len());
        assert_eq!(opened["problems"], json!([]));
        if round == 50 {
            marker.flush();
            let report = course.json("results/students/ann/report.json");
            assert_eq!(report["comments"].as_array().unwrap().len(), stored.len());
            assert!(!course.path("results/UNFINISHED.txt").exists());
            assert_eq!(tree(&course.path("results/students")).len(), 4);
            break;
        }
        let (address, template) =
            (marker.address.clone(), marker.edit("ann", json!({"kind": "comment"})));
        let (saved, ids) = std::sync::mpsc::channel();
        let saver = std::thread::spawn(move || {
            for id in (0..).map(|number| format!("{round}-{number}")) {
                let mut comment = template.clone();
                comment["after"]["wording"] = id.clone().into();
                let Ok((status, _)) = address.save(&[wording(&id, &id, None), comment]) else {
                    break;
                };
                assert_eq!(status, 200);
                saved.send(id).unwrap();
            }
        });
        acknowledged.insert(ids.recv().unwrap());
        std::thread::sleep(Duration::from_micros(u64::from(getrandom::u32().unwrap() % 40_000)));
        marker.server.kill().unwrap();
        saver.join().unwrap();
        acknowledged.extend(ids);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_answer_to_a_save_has_only_the_comments_that_changed() {
    let course = graded();
    let marker = Marker::start(&course, "results");
    let exchange = |request: Value| -> Value {
        let (_, answer) = marker.address.ask("POST", "exchange", &request.to_string()).unwrap();
        serde_json::from_str(&answer).unwrap()
    };
    let reusable = |id: &str| {
        let mut edit = wording(id, "Name this.", None);
        edit["after"]["reusable"] = true.into();
        edit
    };
    let ids = |answer: &Value| -> Vec<String> {
        answer["wordings"].as_object().unwrap().keys().cloned().collect()
    };
    marker.save(&(0..1500).map(|number| reusable(&format!("w{number}"))).collect::<Vec<_>>());
    let first = exchange(json!({}));
    assert_eq!(ids(&first).len(), 1500);

    marker.save(&[reusable("theirs")]);
    let second = exchange(json!({"revision": first["revision"], "edits": [reusable("ours")]}));
    assert_eq!(ids(&second), ["ours", "theirs"]);
    assert!(second.to_string().len() < 2000, "{second}");
}

#[test]
fn marks_are_kept_while_the_tables_cannot_be_written() {
    let course = graded();
    let marker = Marker::start(&course, "results");
    fs::remove_file(course.path("results/grades.csv")).unwrap();
    std::os::unix::fs::symlink("/dev/full", course.path("results/grades.csv")).unwrap();
    marker.give_points("ann", "Style", 7.0, "");
    assert_says(&marker.flush().1, "No space left");
    assert_says(&marker.open("ann")["problems"].to_string(), "Marks are saved, but");
    assert_says(&course.read("results/UNFINISHED.txt"), "hand out nothing");

    fs::remove_file(course.path("results/grades.csv")).unwrap();
    assert_eq!(marker.flush().0, 200);
    assert_eq!(course.scores(), "ann=107 bo=40");
}

#[test]
fn marking_regrading_and_merging_write_the_same_files() {
    let course = graded();
    course.write("book.csv", "student,Lab\nann,\nbo,\n");
    course.whymark("regrade results --gradebook book.csv --out-of 11").exits(0);
    for (path, contents) in tree(&course.path("results")) {
        course.write(&format!("copy/{}", path.display()), contents);
    }
    let (marker, other) = (Marker::start(&course, "results"), Marker::start(&course, "copy"));
    marker.give_points("ann", "Style", 7.0, "");
    other.comment("bo", "Mind the sign", Some(-2.0));
    assert_eq!([marker.flush().0, other.flush().0], [200; 2]);
    let marked = tree(&course.path("results"));
    course.whymark("regrade results").exits(0);
    assert!(tree(&course.path("results")) == marked);

    course.whymark("merge results copy --out results").exits(0);
    assert_eq!(course.scores(), "ann=107 bo=38");
    assert_eq!(course.read("results/gradebook.csv"), "student,Lab\nann,10.7\nbo,\n");
}

#[test]
fn marks_that_a_regrade_puts_in_doubt_are_flagged() {
    let course = graded();
    let marker = Marker::start(&course, "results");
    marker.give_points("ann", "Style", 7.0, "");
    marker.give_points("bo", "Negative", 30.0, "Half right");
    course.write("results/adjustments.csv", "student,Style\nann,9\nbo,4\n");
    course.write("spec/negative.out", "70702\n");
    let said = course.whymark("regrade results").exits(0).stdout;
    assert_eq!(course.scores(), "ann=47 bo=74");
    assert_says(&said, "Style is 9 in the adjustments file and 7 on the marking page");
    assert_says(&said, "changed from 0 to 30 by hand, but the cases now give 60");

    fs::remove_file(course.path("results/adjustments.csv")).unwrap();
    fs::remove_dir_all(course.path("class/bo")).unwrap();
    course.write("spec/whymark.toml", format!("{SPEC}{}", STYLE.replace("Style", "Design")));
    let ran = course.whymark("regrade results").exits(0);
    assert_says(&ran.stdout, "marks for Style, which is not a criterion now");
    assert_says(&ran.stderr, "the marks of bo are kept");

    let first = tree(&course.path("results/marks")).into_iter().next().unwrap();
    course.write(&format!("results/marks/{}", first.0.display()), first.1.replace(":7,", ":8,"));
    assert_says(&course.whymark("regrade results").exits(0).stderr, "1.json is damaged or missing");
}

#[test]
fn a_mark_that_is_saved_during_a_regrade_is_not_passed_over() {
    let course = graded();
    let marker = Marker::start(&course, "results");
    course.write("spec/whymark.toml", format!("{}{STYLE}", SPEC.replace("1s", "20s")));
    course.write("class/bo/a.sh", format!("sleep 4\n{RIGHT}"));
    fs::remove_file(course.path("results/students/ann/report.html")).unwrap();
    std::thread::scope(|scope| {
        let regrade = scope.spawn(|| course.whymark("regrade results --no-cache"));
        while !course.path("results/students/ann/report.html").exists() && !regrade.is_finished() {
            std::thread::sleep(Duration::from_millis(5));
        }
        marker.give_points("ann", "Style", 7.0, "");
        drop(marker);
        assert_says(&regrade.join().unwrap().exits(0).stderr, "marks were saved during this run");
    });
    assert!(course.path("results/UNFINISHED.txt").exists());
    Marker::start(&course, "results").flush();
    assert_eq!(course.scores(), "ann=107 bo=100");
}

/// Never regenerate these files.
#[test]
fn stored_marks_settings_and_resubmissions_give_the_same_results_again() {
    let course = Course::new();
    for (path, contents) in tree(&project("tests/data/format-2-marks")) {
        course.write(path.to_str().unwrap(), contents);
    }
    let opened = Marker::start(&course, "results").open("ann");
    assert_eq!(
        opened["marking"]["comments"][0][1]["lines"],
        json!({"file": "a.sh", "first": 1, "last": 2})
    );
    let said = course.whymark("regrade results").exits(0).stdout;
    assert!(!said.contains("Changed"), "{said}");
    assert_eq!(course.scores(), "ann=97.5 bo=106 cy=70");
    assert_says(&said, "bo: scores 106. The code has changed since it was marked");
    assert_eq!(course.read("results/gradebook.csv"), "student,Lab\nann,97.5\nbo,106\ncy,70\n");
}

/// Marks of format 2, laid over those of format 1. Never regenerate these files.
#[test]
fn a_stored_remark_without_points_leaves_its_student_unmarked() {
    let course = Course::new();
    for sample in ["tests/data/format-2-marks", "tests/data/format-2-remarks"] {
        for (path, contents) in tree(&project(sample)) {
            course.write(path.to_str().unwrap(), contents);
        }
    }
    course.whymark("regrade results").exits(0);
    assert_says(&course.read("results/students/ann/report.html"), "Style: See me about the names");
    assert_says(&course.read("results/gradebook.csv"), "ann,\n");
}

/// Marks of format 1 stored a decision under the note's sentence. Never regenerate these files.
#[test]
fn decisions_that_were_stored_under_a_sentence_hold_when_it_is_reworded() {
    let course = Course::new();
    for (path, contents) in tree(&project("tests/data/format-2-decisions")) {
        course.write(path.to_str().unwrap(), contents);
    }
    let marker = Marker::start(&course, "results");
    let reasons = |student: &str| -> Vec<Value> {
        let opened = marker.open(student);
        let questions = opened["marking"]["questions"].as_array().unwrap();
        questions.iter().map(|asked| asked["reason"].clone()).collect()
    };
    assert_eq!(reasons("bo"), ["Seen for bo", "Seen for bo"]);
    for student in ["ann", "cy", "di"] {
        assert_eq!(reasons(student), [format!("Seen for {student}")]);
    }
    // That one was settled, and then reopened.
    assert_eq!(reasons("fay"), [Value::Null]);
    marker.flush();

    course.write("roster.csv", course.read("roster.csv").replace("Red", "Blue"));
    let said = course.whymark("regrade results").exits(0).stdout;
    assert!(!said.contains("Changed") && !said.contains("Gus Absent"), "{said}");
    assert_eq!(course.scores(), "ann=108 bo=7 cy= di=100 ed=108 fay=0");
    let grades = course.grades();
    assert_says(&grades["ed"]["notes"], "for all of Blue. Settled: Seen for ann");
    let to_review = grades.iter().filter(|(_, row)| row["review"] == "yes");
    assert_eq!(to_review.map(|(id, _)| id).collect::<Vec<_>>(), ["fay"]);

    let marking = &marker.open("ann")["marking"];
    let asked = &marking["questions"][0];
    let stored = &marking["marks"][asked["keys"][0].as_str().unwrap()][0]["mark"];
    marker.save(&[json!({"student": "ann", "before": [stored], "after": null})]);
    assert_eq!(reasons("ed"), [Value::Null]);
    let mut decision = asked["question"].clone();
    assert_eq!(decision["code"], "sent-for-group");
    (decision["kind"], decision["reason"]) = ("decision".into(), "Again".into());
    marker.save(&[marker.edit("ann", decision)]);
    marker.flush();
    course.write("roster.csv", course.read("roster.csv").replace("Blue", "Green"));
    course.whymark("regrade results").exits(0);
    assert_says(&course.grades()["ed"]["notes"], "for all of Green. Settled: Again");
}
