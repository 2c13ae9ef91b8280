//! The migration of notes that were stored without a code, and of the decisions that marks of
//! format 1 stored under a note's sentence.

use std::sync::LazyLock;

use regex::Regex;

/// Every sentence that asked for a person before notes had codes: its pattern, its code, and what
/// it is about. Those that quote another message come first, since that could look like any of them.
const SENTENCES: [(&str, &str, &str); 34] = [
    (r"Ungraded: .*", "ungraded", ""),
    (r"No program to run: .*", "no-program", ""),
    (r"This grade is from an earlier run.*", "earlier-grade", ""),
    (r"An archive was left out: .*", "archive-left-out", ""),
    (r"A notebook was left out: .*", "notebook-left-out", ""),
    (r"Left out for size or number: .*", "files-left-out", ""),
    (r"Moodle's status is .*", "platform-status", ""),
    (r".+? does not compile \(.*\), so (.+) was graded instead\.", "entry", "$1"),
    (r"Several files [^:]+: (.+?) was used, and not .*", "entry", "$1"),
    (r"(.+?) was graded, not .+\. To hand in that one instead, remove .*", "entry", "$1"),
    (r"The tests need .+?, so (.+) was used under that name\.", "entry", "$1"),
    (r"(.+):\d+ .+, so staff should look at it\.", "suspicious-code", "$1"),
    (r"(.+) was left out: the files beside it were used\.", "archive-unused", "$1"),
    (r"(.+) links outside the submission and was not read\.", "link-not-read", "$1"),
    (r".+ was not run: the source files were\.", "notebook-not-run", ""),
    (r"The code cells of (.*/)?[^/]+ were graded as (.+)\.", "notebook", "$1$2"),
    (r"(.+) was graded, and not the code for it in (.*/)?[^/]+\.", "notebook", "$2$1"),
    (r"It builds but scores under 20%; .*", "low-score", ""),
    (r"The points in your adjustments count once .*", "adjustments-without-grade", ""),
    (r"A resubmission was graded, but the download has .*", "resubmission-outdated", ""),
    (r"Sent by .+, and counted for all of .*", "sent-for-group", ""),
    (r"Late, though another member of the group has .*", "group-extension", ""),
    (r"Marked late, but no time is known, .*", "late-without-time", ""),
    (r"The attempts' dates could not be read; .*", "attempt-dates", ""),
    (r"(.+?) also has the earlier .+, which was not used\.", "earlier-submission", "$1"),
    (r"The last attempt has no files, .*", "empty-attempt", ""),
    (r"Text or a link was entered on the platform; .*", "typed-text", ""),
    (r"Several entries are named .*", "several-entries", ""),
    (r"A comment's words are missing, .*", "comment-missing", ""),
    (r"There are marks for (.+), which is not a criterion now, .*", "criterion-gone", "$1"),
    (
        r"The score is (\S+) in the adjustments file and (\S+) on the marking page, .*",
        "scores-differ",
        "$1, $2",
    ),
    (
        r"(.+) is (\S+) in the adjustments file and (\S+) on the marking page, .*",
        "points-differ",
        "$1: $2, $3",
    ),
    (r"(.+) was given (\S+), but is now out of (\S+)\.", "points-above-maximum", "$1: $2, $3"),
    (
        r"(.+) was changed from \S+ to (\S+) by hand, but the cases now give (\S+)\.",
        "override-outdated",
        "$1: $2, $3",
    ),
];

/// The code of the note that had this sentence, and what it was about.
pub fn identify(sentence: &str) -> Option<(&'static str, Option<String>)> {
    static PATTERNS: LazyLock<Vec<Option<Regex>>> = LazyLock::new(|| {
        SENTENCES.iter().map(|(pattern, ..)| Regex::new(&format!("(?s)^{pattern}$")).ok()).collect()
    });
    PATTERNS.iter().zip(SENTENCES).find_map(|(pattern, (_, code, template))| {
        let mut about = String::new();
        pattern.as_ref()?.captures(sentence)?.expand(template, &mut about);
        Some((code, Some(about).filter(|about| !about.is_empty())))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A sentence on each line, after its code and what it is about.
    const WRITTEN: &str = "\
ungraded||Ungraded: a.zip was left out: the files beside it were used.
no-program||No program to run: a.c:3 has an error, so staff should look at it.
earlier-grade||This grade is from an earlier run, of another submission or spec. This run gave: Ungraded: no.
archive-left-out||An archive was left out: b.zip is a damaged archive.
notebook-left-out||A notebook was left out: a.ipynb is not JSON.
files-left-out||Left out for size or number: a.py, b.py and 3 more.
platform-status||Moodle's status is \"Draft (not submitted)\".
entry|b (1).c|a.c does not compile (expected ')', so far), so b (1).c was graded instead.
entry|src/A.java|Several files declare Main: src/A.java was used, and not B.java or 2 more.
entry|Cave.java|Cave.java was graded, not a.py. To hand in that one instead, remove Cave.java.
entry|my work.py|The tests need lab.py, so my work.py was used under that name.
suspicious-code|x/a.py|x/a.py:12 uses _pytest, which can reach the test framework, so staff should look at it.
archive-unused|old.zip|old.zip was left out: the files beside it were used.
link-not-read|a.py|a.py links outside the submission and was not read.
notebook-not-run||a.ipynb and b.ipynb was not run: the source files were.
notebook|lab/a.py|The code cells of lab/a.ipynb were graded as a.py.
notebook|a.py|a.py was graded, and not the code for it in a.ipynb.
low-score||It builds but scores under 20%; see whether one small slip costs it everything.
adjustments-without-grade||The points in your adjustments count once there is a grade; a row with `score` gives one.
resubmission-outdated||A resubmission was graded, but the download has other work since. To grade that, regrade with --student jo --forget submission.
sent-for-group||Sent by jo, and counted for all of Red.
group-extension||Late, though another member of the group has an extension; to share it, give it under the group's name.
late-without-time||Marked late, but no time is known, so no penalty was taken.
attempt-dates||The attempts' dates could not be read; remove all but the latest.
earlier-submission|jo|jo also has the earlier submission_7, which was not used.
empty-attempt||The last attempt has no files, so number 2 was graded.
typed-text||Text or a link was entered on the platform; only files are graded.
several-entries||Several entries are named jo; remove all but one.
comment-missing||A comment's words are missing, so it does not count. Copy in the whole of each marker's marks folder.
criterion-gone|Good style|There are marks for Good style, which is not a criterion now, so they do not count.
scores-differ|70, 80.5|The score is 70 in the adjustments file and 80.5 on the marking page, which counts.
points-differ|Style: 9, 7|Style is 9 in the adjustments file and 7 on the marking page, which counts.
points-above-maximum|Style: 9, 7.5|Style was given 9, but is now out of 7.5.
override-outdated|Big: 30, 60|Big was changed from 0 to 30 by hand, but the cases now give 60.";

    #[test]
    fn every_sentence_gets_its_code_and_subject() {
        assert_eq!(WRITTEN.lines().count(), SENTENCES.len());
        for line in WRITTEN.lines() {
            let sentence = line.rsplit('|').next().unwrap();
            let (code, about) = identify(sentence).expect(sentence);
            assert_eq!(format!("{code}|{}|{sentence}", about.unwrap_or_default()), line);
        }
        assert_eq!(identify("Warnings: two students have one name"), None);
    }
}
