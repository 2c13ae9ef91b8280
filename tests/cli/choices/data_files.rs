//! Whether submitted data files lie beside the program.

use super::{TWICE, decisions, grade, spec};
use crate::support::score;

#[test]
fn a_program_gets_its_own_settings_however_it_names_them_or_misses_them() {
    let spec = spec(TWICE, &[]);
    for (name, program) in [
        (
            "a.py",
            "try:\n    n = int(open('factor.txt').read())\nexcept OSError:\n    n = 1\nprint(n * int(input()))",
        ),
        ("a.py", "print(int(open('fac' + 'tor.txt').read()) * int(input()))"),
        (
            "a.js",
            "const fs = require('fs');\nconsole.log(fs.readFileSync('factor.txt', 'utf8') * fs.readFileSync(0, 'utf8'));",
        ),
        (
            "A.java",
            "import java.util.Scanner;\nclass A { public static void main(String[] args) throws Exception {\n\
             System.out.println(new Scanner(new java.io.File(\"factor.txt\")).nextInt() * new Scanner(System.in).nextInt()); } }",
        ),
    ] {
        let report = grade(&spec, &[(name, program), ("factor.txt", "2")]);
        assert_eq!((score(&report), decisions(&report)[0].0), (100.0, "data-files"), "{program}");
    }
}

#[test]
fn a_file_that_a_case_is_about_stays_away_while_the_settings_are_there() {
    let cases = "[[criteria]]\nname = 'All'\npoints = 100\ncases = [\n\
        { args = ['data.txt'], output = 'Missing' },\n\
        { args = ['data.txt'], files = { 'data.txt' = '4' }, output = '8' }]";
    let program = "import os, sys  # __file__\nfactor = int(open('factor.txt').read())\n\
        print(factor * int(open(sys.argv[1]).read()) if os.path.exists(sys.argv[1]) else 'Missing')";
    let report =
        grade(&spec(cases, &[]), &[("a.py", program), ("factor.txt", "2"), ("data.txt", "1")]);
    assert_eq!(score(&report), 100.0);
}

#[test]
fn a_saved_state_is_left_out_if_the_program_does_better_without_it() {
    let program = "import os\nstate = os.path.join(os.path.dirname(__file__), 'total.txt')\n\
        print(2 * int(input()) + (int(open(state).read()) if os.path.exists(state) else 0))";
    assert_eq!(score(&grade(&spec(TWICE, &[]), &[("a.py", program), ("total.txt", "7")])), 100.0);
}

#[test]
fn a_submitted_file_never_counts_as_one_that_was_written() {
    let cases = "[[criteria]]\nname = 'All'\npoints = 100\ncases = [{ input = '1', written = { 'out.txt' = '2' } }]";
    for program in ["print(open('out.txt').read())", "print(__file__, 'out.txt')"] {
        assert_eq!(score(&grade(&spec(cases, &[]), &[("a.py", program), ("out.txt", "2\n")])), 0.0);
    }
}
