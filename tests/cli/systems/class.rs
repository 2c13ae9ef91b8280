//! One class through `grade`, `mark` and `regrade`. `class` has the details, which need Linux.

use super::{RIGHT, with_spec};
use crate::marker::Marker;
use crate::support::{read, run, whymark, write};

#[test]
fn a_class_is_graded_marked_and_graded_again() {
    let place = with_spec(&[("the class/Łukasz/a.py", RIGHT), ("the class/bo/a.py", "print(2)")]);
    let command = |arguments: &[&str]| {
        let mut command = whymark();
        command.args(arguments).current_dir(&place);
        command
    };
    let scores = || {
        let mut table = csv::Reader::from_path(place.path().join("out/grades.csv")).unwrap();
        let column = table.headers().unwrap().iter().position(|name| name == "score").unwrap();
        Vec::from_iter(table.records().map(|row| row.unwrap()[column].to_owned()))
    };
    run(&mut command(&["grade", "spec", "the class", "--out", "out", "--allow-unconfined"]))
        .exits(0);
    assert_eq!(scores(), ["50", "100"]);

    let marker = Marker::run(command(&["mark", "out", "--no-open"]));
    marker.give_points("Łukasz", "All", 90.0, "No comments.");
    assert_eq!(marker.flush().0, 200);
    let (status, page) = marker.address.ask("GET", "results/students/bo/report.html", "").unwrap();
    assert_eq!((status, page), (200, read(place.path().join("out/students/bo/report.html"))));
    for outside in ["..%5Cspec%5Cwhymark.toml", "../spec/whymark.toml"] {
        assert_eq!(marker.address.ask("GET", &format!("results/{outside}"), "").unwrap().0, 404);
    }
    drop(marker);

    write(place.path().join("the class/bo/a.py"), RIGHT);
    run(&mut command(&["regrade", "out", "--allow-unconfined"])).exits(0);
    assert_eq!(scores(), ["100", "90"]);
}
