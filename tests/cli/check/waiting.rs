//! What saves or shows the time that a check takes.

use std::process::Command;

use crate::support::{check_command, folder, run, score, whymark, write};

const SPEC: &str = "format = 1\nname = 'a'\n[[criteria]]\nname = 'All'\npoints = 4\ncases = [
    { name = 'one', input = '1', output = '1' }, { name = 'two', input = '2', output = '4' },
    { name = 'three', input = '3', output = '9' }, { name = 'four', input = '4', output = '16' },
]\n";

#[test]
fn a_terminal_shows_the_first_failure_while_the_other_cases_run() {
    let program =
        "import time\nn = int(input())\ntime.sleep(0.8 * (n > 2))\nprint(n if n == 2 else n * n)\n";
    let place = folder(&[("whymark.toml", SPEC), ("work/a.py", program)]);
    let mut terminal = Command::new("python3");
    terminal.envs(whymark().get_envs().filter_map(|(name, value)| Some((name, value?))));
    terminal.args([
        "-c",
        "import pty, sys; pty.spawn(sys.argv[1:])",
        env!("CARGO_BIN_EXE_whymark"),
    ]);
    terminal
        .args("check . work --no-cache --jobs 1".split(' '))
        .env("TERM", "xterm")
        .env_remove("NO_COLOR");
    let shown = run(terminal.current_dir(&place).stdin(std::process::Stdio::null())).stdout;
    assert!(shown.contains("Checked 3 of 4 cases. First to fail: two (wrong)"), "{shown:?}");
}

#[test]
fn a_precompiled_header_changes_no_report() {
    let right = "#include <cstdio>\nint main() { int n; std::scanf(\"%d\", &n); std::printf(\"%d\", n * n); }\n";
    let place = folder(&[("whymark.toml", SPEC)]);
    let report = |program: &str| {
        write(place.path().join("work/a.cpp"), program);
        let mut check = check_command(&place, place.path().join("work"));
        run(check.args(["--format", "json"]).env("WHYMARK_CACHE", place.path().join("cache")))
            .json()
    };
    let first = report(&right.replace("n * n", "n * m"));
    assert!(!place.path().join("cache/precompiled").exists());
    assert_eq!(score(&report(right)), 4.0);
    assert!(place.path().join("cache/precompiled").exists());
    assert_eq!(report(&right.replace("n * n", "n * m"))["build_error"], first["build_error"]);
    assert!(first["build_error"].is_object());
}
