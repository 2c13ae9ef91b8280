//! What students and staff are shown: in a real browser, and with hostile text.

use std::path::Path;
use std::process::Command;

use super::{Course, PRODUCT, RIGHT, SPEC, UNSIGNED, assert_says, tree, zip};
use crate::support::{project, run};

const MARKUP: &str = "<img src=x onerror=alert(1)>";

/// Opens a copy of the page in Chromium, runs `probe` in it, and gives what that returns.
fn in_browser(page: &Path, width: u32, probe: &str) -> String {
    let scratch = tempfile::tempdir().unwrap();
    // The copy lets the probe run. It also lets any script run that a student slipped in.
    let opened =
        std::fs::read_to_string(page).unwrap().replace("Content-Security-Policy", "Probed");
    let script =
        format!("<script>document.body.textContent = `[[${{(() => {{ {probe} }})()}}]]`</script>");
    let copy = scratch.path().join("page.html");
    let narrowed = format!("<style>html {{ width: {width}px }}</style>");
    std::fs::write(&copy, opened.replace("</body>", &format!("{narrowed}{script}</body>")))
        .unwrap();
    let mut chromium = Command::new("chromium");
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
    ]);
    chromium.args(["--disable-background-networking", "--disable-component-update", "--dump-dom"]);
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&copy.metadata().unwrap()) == 0 {
        chromium.arg("--no-sandbox");
    }
    chromium.arg(format!("--window-size={width},800"));
    chromium.arg(format!("--user-data-dir={}", scratch.path().join("profile").display()));
    let shown = run(chromium.arg(format!("file://{}", copy.display()))).exits(0).stdout;
    let answer = shown.split_once("<body>[[").and_then(|(_, rest)| rest.split_once("]]"));
    answer.unwrap_or_else(|| panic!("the probe failed: {shown}")).0.to_owned()
}

#[test]
fn the_class_table_sorts_and_searches_and_fits_a_phone() {
    let course = Course::with(&[
        ("ann/a.sh", UNSIGNED),
        ("bo/a.sh", RIGHT),
        ("zoë/a.sh", PRODUCT),
        ("di.zip", "x"),
    ]);
    course.grade("").exits(0);
    let probe = "
        const ids = () => [...document.querySelectorAll('#students tbody tr:not([hidden]) td:first-child')]
            .map((cell) => cell.textContent.trim()).join(' ');
        const byScore = document.querySelectorAll('#students th button')[1];
        const seen = [document.body.scrollWidth, ids()];
        byScore.click(); seen.push(ids());
        byScore.click(); seen.push(ids());
        search.value = 'ZOE'; search.dispatchEvent(new Event('input')); seen.push(ids());
        return seen.join(', ');";
    let seen = in_browser(&course.path("results/index.html"), 375, probe);
    assert_eq!(seen, "375, ann bo di zoë, di zoë ann bo, bo ann zoë di, zoë");
}

#[test]
fn a_students_page_draws_both_paths_and_is_the_one_that_check_gives() {
    let course = Course::new();
    for (path, code) in tree(&project("examples/cave/wrong/reversed")) {
        course.write(&format!("class/jo/{}", path.display()), code);
    }
    course.whymark("grade cave class --out results").exits(0);
    let probe = "
        const drawn = (role) => document.querySelector(`svg .trail.${role}`).getTotalLength() > 0;
        return [document.body.scrollWidth, drawn('actual'), drawn('expected'), !!document.querySelector('.hint')];";
    let page = course.path("results/students/jo/report.html");
    assert_eq!(in_browser(&page, 375, probe), "375,true,true,true");

    let checked = course.whymark("check cave class/jo --format html").exits(1).stdout;
    let without_commands = |page: &str| {
        let lines = page.lines().map(str::trim).filter(|l| !l.is_empty() && !l.contains("Try it:"));
        lines.collect::<Vec<_>>().join("\n")
    };
    assert_eq!(
        without_commands(&checked),
        without_commands(&course.read("results/students/jo/report.html"))
    );
}

#[test]
fn a_students_text_stays_text() {
    let program = format!(
        "# </p>{MARKUP}\nprintf '{MARKUP}\\033[2J\\377\\000'\nread a b c d e f g h i j k l\n"
    );
    let ids =
        [MARKUP, "=HYPERLINK(1)", "a;@SUM(1)", "\x1B[2J##[error]x", "Jo", "jo", "nul", "a\"b#?%41"];
    let course = Course::new();
    let mut files: Vec<_> = ids.iter().map(|id| (format!("{id}/{MARKUP}.sh"), &*program)).collect();
    files.extend((0..9).map(|n| (format!("s{n}/a.sh"), RIGHT)));
    files.push(("../escaped/a.sh".to_owned(), RIGHT));
    course.write("class.zip", zip(&files));
    let ran = course.whymark("grade ./spec class.zip --out results").exits(0);
    assert!(!ran.stdout.contains('\x1B') && !ran.stdout.contains("##["), "{}", ran.stdout);
    assert_says(&ran.stdout, "belong to no student\n  - ..");

    let results = tree(&course.path("results"));
    let reports =
        results.keys().filter(|path| path.starts_with("students") && path.ends_with("report.json"));
    let folders: std::collections::BTreeSet<_> =
        reports.map(|p| p.to_str().unwrap().to_lowercase()).collect();
    assert_eq!(folders.len(), ids.len() + 9);
    for (path, contents) in &results {
        assert!(!contents.contains(['\x1B', '\0']), "{}", path.display());
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("html") => assert!(!contents.contains("<img"), "{}", path.display()),
            Some("csv") => {
                let mut cells =
                    contents.split([',', ';', '\n']).map(|cell| cell.trim_start_matches('"'));
                assert!(!cells.any(|cell| cell.starts_with(['=', '@', '+', '-'])), "{contents}");
            }
            _ => {}
        }
    }
    assert_says(&course.read("results/staff/pairs/1.html"), "&#60;img");
    assert_says(&course.read("results/students/Jo/report.html"), "\\x1B[2J\\xFF\\x00");

    let probe = "return [document.images.length, ...[...document.querySelectorAll('#students td:first-child a')]
        .map((link) => decodeURIComponent(link.getAttribute('href')))].join('|')";
    let seen = in_browser(&course.path("results/index.html"), 1000, probe);
    let (images, links) = seen.split_once('|').unwrap();
    assert_eq!(links.split('|').count(), ids.len() + 9);
    assert_eq!(images, "0");
    links.split('|').for_each(|link| assert!(results.contains_key(Path::new(link)), "{link}"));
}

#[test]
fn a_students_folder_holds_no_hidden_input_and_nobody_else() {
    let leaking = "read a b\necho $a $b\necho $a $b >&2\nif [ $a -lt 0 ]; then $a; fi\n";
    let course = Course::with(&[("leaker/a.sh", leaking), ("neighbour/a.sh", leaking)]);
    course.grade("").exits(0);
    let own = tree(&course.path("results/students/leaker"));
    assert_eq!(own.len(), 2);
    for contents in own.values() {
        assert!(
            ["70701", "70700", "neighbour", "similar"]
                .iter()
                .all(|secret| !contents.contains(secret))
        );
    }
    assert_says(&course.read("results/staff/reports/leaker.html"), "70701");
    assert!(course.read("results/similarity.csv").starts_with("a,b,similarity\nleaker,neighbour,"));
    let together = &course.json("results/class.json")["unnamed_failures"][0]["students"];
    assert_eq!(together, &serde_json::json!(["leaker", "neighbour"]));
}

#[test]
fn two_points_over_three_cases_are_exactly_two() {
    let course = Course::with(&[("ann/a.sh", RIGHT)]);
    let (head, _) = super::SPEC.split_once("[[criteria]]").unwrap();
    course.write(
        "spec/whymark.toml",
        format!("{head}[[criteria]]\nname = \"All\"\npoints = 2\ncases = \"*.in\"\n"),
    );
    course.write("spec/third.in", "1 1\n");
    course.write("spec/third.out", "2\n");
    course.grade("").exits(0);
    assert_says(&course.read("results/grades.csv"), "\nann,2,2,graded,2,");
    assert_says(&course.read("results/students/ann/report.html"), "<strong>2</strong> / 2");
    assert_says(&course.read("results/class.json"), "\"score\": 2,");
}

#[test]
fn java_in_wrappers_and_zips_scores_as_it_does_bare() {
    let source = tree(&project("examples/cave/right/java-class"));
    let within = |prefix: &str| -> Vec<(String, Vec<u8>)> {
        source
            .iter()
            .map(|(path, code)| (format!("{prefix}{}", path.display()), code.clone().into()))
            .collect()
    };
    let mut from_a_mac = within("a/");
    from_a_mac.push(("__MACOSX/a/._CaveExplorer.java".to_owned(), b"\0\x05\x16\x07".to_vec()));
    let course = Course::new();
    course.write("class/mac.zip", zip(&from_a_mac));
    course.write("class/nested.zip", zip(&[("inner.zip", zip(&within("x-main/src/")))]));
    course.whymark("grade cave class --out results").exits(0);
    assert_eq!(course.scores(), "mac=100 nested=100");
    // The columns follow the spec, and include criteria that only some submissions have.
    assert_says(&course.read("results/grades.csv"), ",status,Built-in cave,");
}

#[test]
fn a_missing_folder_is_told_once_and_under_its_own_code() {
    let course = Course::with(&[
        ("ann/proj0/a.sh", RIGHT),
        ("ann/proj2/a.sh", RIGHT),
        ("bo/proj1/a.sh", RIGHT),
    ]);
    course.write("spec/whymark.toml", format!("submission.folder = 'proj1'\n{SPEC}"));
    course.grade("");
    assert_eq!(course.grades()["ann"]["notes"].matches("folder named proj1").count(), 1);
    let class = course.read("results/class.json");
    assert!(class.contains("\"folder-missing\"") && class.contains("\"no-program\""), "{class}");
}
