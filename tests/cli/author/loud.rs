//! Output that is too much to hold at once is judged in batches.

use super::*;
use crate::support::score;

#[cfg(target_os = "linux")]
#[test]
fn a_loud_program_is_graded_rightly_in_little_memory() {
    let case = |n: usize| format!("{{ name = 'c{n}', input = '{n}', output = '{n}' }}");
    let cases: Vec<String> = (0..210).map(case).collect();
    let spec = format!("[[criteria]]\nname = 'A'\npoints = 210\ncases = [{}]", cases.join(","));
    let place = assignment(&spec, &[]);
    let program = "#include <stdio.h>\nstatic char noise[1000000];\nint main() { int n; scanf(\"%d\", &n);\n\
        fwrite(noise, 1, sizeof noise, stderr); printf(\"%d\\n\", n % 3 ? n : -1); }";
    write(place.path().join("work/main.c"), program);
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", "ulimit -Sd 150000; exec \"$0\" check spec work --format json --jobs 2"]);
    limited.arg(env!("CARGO_BIN_EXE_whymark")).env("WHYMARK_CACHE", place.path().join("cache"));
    let report = run(limited.current_dir(&place)).exits(1).json();
    assert_eq!((score(&report), verdict(&report, "c207")), (140.0, "wrong"));
}
