//! `hunt` and `check --watch`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use super::edited;
use crate::support::{check_command, folder, project, read, run, whymark, write};

#[test]
fn a_failure_is_found_made_small_and_repeated() {
    for (spec, example) in [
        ("cave", "never-west"),
        ("cave", "no-bounds"),
        ("cave", "columns-first"),
        ("cave-maze", "first-way-only"),
    ] {
        let (work, scratch) =
            (project("examples").join(spec).join("wrong").join(example), folder::<&str>(&[]));
        let saved = scratch.path().join("small.txt");
        run(whymark()
            .args(["hunt", spec])
            .arg(&work)
            .args(["--time", "60s", "--save"])
            .arg(&saved))
        .exits(1);
        let cave = read(&saved);
        assert!(cave.lines().skip(1).map(str::len).sum::<usize>() <= 30, "{example}: {cave}");
        run(check_command(spec, &work).arg("--input").arg(&saved)).exits(1);
        run(check_command(spec, project("examples/cave/right/python")).arg("--input").arg(&saved))
            .exits(0);
    }
}

#[cfg(unix)]
#[test]
fn a_right_program_survives() {
    let ran = run(whymark()
        .args(["hunt", "cave-maze"])
        .arg(project("examples/cave/right/c"))
        .args(["--time", "2s"]))
    .exits(0);
    assert!(ran.stdout.starts_with("No failure in"));
}

#[cfg(unix)]
#[test]
fn games_of_chance_are_not_hunted() {
    run(whymark().args(["hunt", "match3-random"]).arg(project("examples/cave/right/c"))).exits(2);
}

#[test]
fn watch_says_what_was_fixed_and_what_broke() {
    let source = |edits: &[(&str, &str)]| edited("python/explorer.py", edits);
    let work = folder(&[("main.py", source(&[("letter + rest", "rest + letter")]))]);
    let mut command = check_command("cave", work.path());
    command.args(["--watch", "--only", "example"]).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    let (sender, lines) = mpsc::channel();
    let output = BufReader::new(child.stdout.take().unwrap());
    std::thread::spawn(move || {
        output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    let sees = |wanted: &str| {
        std::iter::from_fn(|| lines.recv_timeout(Duration::from_secs(60)).ok())
            .any(|line| line.contains(wanted))
    };

    let mut seen = sees("Your moves are in reverse order");
    write(work.path().join("main.py"), source(&[]));
    seen &= sees("Fixed: example") && sees("Gone: Your moves are in reverse order");
    write(work.path().join("main.py"), source(&[("return letter\n", "return 'n'\n")]));
    seen &= sees("Broke: example");
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(seen);
}
