//! Which printed lines are prompts, in any wording.

use super::{TWICE, decisions, grade, spec};
use crate::support::{run, score, whymark};

#[test]
fn greetings_prompts_and_pauses_cost_nothing_in_any_human_language() {
    let spec = spec(&format!("io.prompts = 'ignore'\n{TWICE}"), &[]);
    for program in [
        "print('Witaj!')\nprint('Podaj liczbę')\nprint(2 * int(input()))",
        "print(2 * int(input('数字')))\ninput('終了')",
        "print('=' * 9)\nprint(2 * int(input('-> ')))\nprint('bye')\ninput()",
        "print(2 * int(input()))\ninput()",
    ] {
        assert_eq!(score(&grade(&spec, &[("a.py", program)])), 100.0, "{program}");
    }
}

#[test]
fn a_reading_that_changed_the_score_is_recorded() {
    let spec = spec(&format!("io.prompts = 'ignore'\n{TWICE}"), &[]);
    let report = grade(&spec, &[("a.py", "print('Welcome')\nprint(2 * int(input('n: ')))")]);
    assert_eq!((score(&report), decisions(&report)[0].0), (100.0, "prompts"));
    assert_eq!(report["decisions"][0]["others"][0]["score"], 0);
}

#[test]
fn a_line_of_the_references_answer_is_never_cut_for_its_wording() {
    let cases = "reference = 'right.py'\nio.prompts = 'ignore'\n[[criteria]]\nname = 'All'\npoints = 100\n\
        cases = [{ input = \"3\\n4\\n0\" }, { input = \"8\\n5\\n7\\n0\" }]";
    for words in ["Input is", "Please note, it is", "Die Zahl ist"] {
        let right = format!(
            "while n := int(input()):\n    print('{words}', 'odd' if n % 2 else 'even')\nprint('Done')"
        );
        let spec = spec(cases, &[("right.py", &right)]);
        assert_eq!(
            score(&grade(&spec, &[("a.py", &right.replace("input()", "input('n: ')"))])),
            100.0,
            "{words}"
        );
        assert_eq!(
            score(&grade(&spec, &[("a.py", &right.replace("% 2", "% 2 == 0"))])),
            0.0,
            "{words}"
        );
    }
}

#[test]
fn verify_shows_each_line_that_is_cut_from_the_references_answers() {
    let cases = "reference = 'right.py'\nio.prompts = 'ignore'\n[[criteria]]\nname = 'All'\npoints = 100\n\
        cases = [{ input = '3' }, { input = '8' }]";
    let spec = spec(
        cases,
        &[("right.py", "print('Verdoppler')\nprint('Zahl bitte')\nprint(2 * int(input()))")],
    );
    let said = run(whymark().arg("verify").arg(spec.path())).exits(0).stdout;
    assert!(said.contains("Verdoppler") && said.contains("Zahl bitte"), "{said}");
    assert_eq!(score(&grade(&spec, &[("a.py", super::RIGHT)])), 100.0);
}

#[cfg(unix)]
#[test]
fn a_prompt_for_a_value_that_was_typed_ahead_is_one_too() {
    let cases = "io.prompts = 'ignore'\n[[criteria]]\nname = 'All'\npoints = 100\n\
        cases = [{ input = '3 4', output = 'Area 12' }, { input = '5 6', output = 'Area 30' }]";
    let program = "#include <stdio.h>\nint main(void) { int w, h; printf(\"Breite \"); scanf(\"%d\", &w);\n\
        puts(\"Höhe\"); scanf(\"%d\", &h); printf(\"Area %d\\n\", w * h); }";
    let spec = spec(cases, &[]);
    assert_eq!(score(&grade(&spec, &[("a.c", program)])), 100.0);
    assert_eq!(score(&grade(&spec, &[("a.c", &program.replace("w * h", "w + h"))])), 0.0);
}
