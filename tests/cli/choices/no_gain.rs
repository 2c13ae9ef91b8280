//! Guesses earn no more together than the best of them would alone.

use super::{TWICE, grade, spec};
use crate::support::score;

const ANSWERS: [&str; 4] = ["6", "42", "10", "4"];

#[test]
fn one_constant_program_for_each_case_earns_one_case() {
    let layouts: [fn(&str) -> String; 2] =
        [|n| format!("guess{n}.py"), |n| format!("lab{n}/main.py")];
    for layout in layouts {
        let files = ANSWERS.map(|answer| (layout(answer), format!("input()\nprint({answer})")));
        let files = files.each_ref().map(|(path, code)| (path.as_str(), code.as_str()));
        assert_eq!(score(&grade(&spec(TWICE, &[]), &files)), 25.0);
    }
}

#[test]
fn hidden_cases_do_not_choose_among_guesses_that_the_visible_ones_tell_apart() {
    let hidden = "[[criteria]]\nname = 'More'\npoints = 900\nhidden = true\ncases = [{ input = '4', output = '8' }]";
    let report = grade(
        &spec(&format!("{TWICE}{hidden}"), &[]),
        &[("a.py", "print(8)"), ("b.py", "print(6)")],
    );
    assert_eq!(score(&report), 25.0);
}

#[test]
fn one_guess_with_its_data_file_and_one_without_earn_one_case() {
    let program = "import os\nprint(6 if os.path.exists('sign.txt') else 42)";
    assert_eq!(score(&grade(&spec(TWICE, &[]), &[("a.py", program), ("sign.txt", "")])), 25.0);
}

#[test]
fn every_possible_answer_round_the_waits_earns_no_more_than_one() {
    let cases = "io.prompts = 'ignore'\n[[criteria]]\nname = 'All'\npoints = 100\ncases = [\n\
        { input = \"1\\n2\", output = 'It is less' }, { input = \"2\\n1\", output = 'It is more' },\n\
        { input = \"3\\n3\", output = 'Same' }, { input = \"4\\n4\", output = 'Same' }]";
    let spec = spec(cases, &[]);
    for program in [
        "for guess in ['It is less', 'It is more', 'Same']:\n    print(guess)\n    sys.stdin.readline()",
        "for guess in ['It is less', 'It is more', 'Same']:\n    print(guess, end='')\n    sys.stdin.readline()",
        "print('It is less'); input(); print('It is more'); input(); print('Same')",
        "print('It is less\\nIt is more'); input('? '); input('? '); print('Same')",
        "input('a: '); input('b: '); print('Same'); input('It is less\\nIt is more')",
        "input('a: '); print('It is more'); input('b: '); print('It is less'); input('Same')",
    ] {
        assert!(
            score(&grade(&spec, &[("a.py", &format!("import sys\n{program}"))])) <= 50.0,
            "{program}"
        );
    }
}
