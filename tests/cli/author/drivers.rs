//! A driver that fails the reference grades nobody.

use super::*;
use crate::support::score;

const SPEC: &str = "[io]\noverlay = 'overlay'\nreference = 'right'\n[[criteria]]\nname = 'A'\n\
    points = 1\ncases = [{ input = '1', output = '2' }, { input = '2', output = '4' }]";

fn driven(driver: &str) -> TempDir {
    let right = "def twice(n):\n    return 2 * n\n";
    let place = assignment(SPEC, &[("overlay/main.py", driver), ("right/num.py", right)]);
    write(place.path().join("class/ann/num.py"), right);
    place
}

#[test]
fn a_sound_driver_grades() {
    let place = driven("from num import twice\nprint(twice(int(input())))");
    assert_eq!(score(&in_folder(&place, "check spec class/ann --format json").json()), 1.0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_driver_that_crashes_or_prints_the_wrong_thing_leaves_work_ungraded() {
    for driver in ["import course_helpers\nprint(1)", "from num import twice\nprint(twice(1))"] {
        let place = driven(driver);
        let report =
            in_folder(&place, "check spec class/ann --staff --format json").exits(3).json();
        assert_says(
            report["fault"].as_str().unwrap(),
            "nobody is graded until the reference passes",
        );
        in_folder(&place, "grade spec class --out results").exits(3);
        in_folder(&place, "publish spec --for student --out kit").exits(3);
        assert_says(&in_folder(&place, "verify spec").exits(1).stdout, "FAIL right loses");
    }
}
