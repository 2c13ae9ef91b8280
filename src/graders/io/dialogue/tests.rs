//! Which lines of a dialogue are taken for prompts.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::last_lines::shape;
use super::reading::Readings;
use crate::model::{Bytes, Dialogue, Wait};

/// In the script, `|` is a wait that gets a line, and `$` one that finds the input used up.
fn dialogue(script: &str) -> Dialogue {
    let (mut stdout, mut waits) = (String::new(), Vec::new());
    for c in script.chars() {
        match c {
            '|' | '$' => {
                waits.push(Wait { stdout: stdout.len(), stderr: 0, input: 5 * waits.len() })
            }
            c => stdout.push(c),
        }
    }
    let input = "word\n".repeat(script.matches('|').count()).into();
    let reached_end = script.contains('$');
    Dialogue { stdout: stdout.into(), input, waits, reached_end, is_deadlocked: false }
}

fn passes(script: &str, answer: &str) -> bool {
    let is_right = |output: Bytes| output.trim_ascii_end() == answer.trim_end().as_bytes();
    let dialogue = dialogue(script);
    let readings = Readings::new(&dialogue);
    readings
        .against(answer.as_bytes())
        .chain([readings.when_wrong(answer.as_bytes())])
        .any(is_right)
}

#[test]
fn a_line_before_a_wait_is_kept_when_the_answer_needs_it() {
    for (script, answer) in [
        ("|1\n|4\n|9\n", "1\n4\n9"),
        ("How many\n||YES\n|NO\n|YES\n", "YES\nNO\nYES"),
        ("Count\n||YES\n|NO\n", "YES\nNO"),
        ("n: |1\nn: |4\nn: $", "1\n4"),
        ("n: |1 |4 |9 \n", "1 4 9"),
        ("n: |7$", "7"),
        ("Your number\n|It is odd\n$", "It is odd"),
        ("Number\n|odd\nHit any key$", "odd"),
        ("n: |Sum is 7\nPress Enter to go on\n$", "Sum is 7"),
        ("Welcome\n|And the width\n|Area 6\n", "Welcome\nArea 6"),
        ("Next one\n|odd\nNext one\n|even\nNext one\n|", "odd\neven"),
        ("Height: |#\n", "Height: #"),
        ("How many?\n> |Enter it\n>>> |7\n", "7"),
        ("> |Result: 7\n> |Result: 8\n> $", "Result: 7\nResult: 8"),
        ("\nn:\n\n|\n\nm: |\n7\n", "7"),
        ("Enter:\n  |  #\n ##\n", "  #\n ##"),
    ] {
        assert!(passes(script, answer), "{script:?}");
    }
}

#[test]
fn an_answer_in_a_prompt_or_among_others_does_not_pass() {
    for (script, answer) in [
        ("Enter 8 rows: |", "8"),
        ("8|", "8"),
        ("7\n> |8\n", "8"),
        ("a: |8|", "8"),
        ("7\n|8\n|", "8"),
        ("7\n|8\n", "8"),
        ("|7\n8\n$", "7"),
        ("YES\n|NO\n|", "YES"),
        ("YES\n|NO\n|", "NO"),
        ("YES|NO|", "NO"),
        ("YES\n|NO$", "YES"),
        ("|7\n|8$", "7"),
        ("It is even\n|Odd number\n|\n", "Odd number"),
        ("|YES\nNO\n$", "YES"),
        ("|#\n##\n###\n$", "#\n##"),
        ("|1\n|3\n|4\n", "4"),
        ("|word\n|word\n|", ""),
        ("|Sum: 3\n|Sum: 7\n", "Sum: 7"),
    ] {
        assert!(!passes(script, answer), "{script:?}");
    }
}

#[test]
fn a_reference_keeps_its_results_and_loses_its_prompts() {
    for (script, answer) in [
        ("Height: |Height: |#\n", "#\n"),
        ("Your number\n|Your number\n|7\n", "7\n"),
        ("|YES\n|NO\n$", "YES\nNO\n"),
        ("n |Enter m\n|1 |2\n", "1 2\n"),
    ] {
        assert_eq!(Readings::new(&dialogue(script)).as_answer(), answer.into());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_wording_of_prompts_passes(
        prompts in prop::collection::vec("([a-zé]{2,6}[ :?>(-]{0,2}[0-9]?){0,3}\n?", 1..5),
        answer in "(-?[0-9]{1,3}|#{1,3}|Total: [0-9])\n",
    ) {
        prop_assume!(prompts.iter().all(|prompt| !shape(prompt).starts_with("total")));
        prop_assume!(prompts.iter().all(|prompt| prompt.trim() != "word" && prompt != "\n"));
        let script = format!("{}|{answer}", prompts.join("|"));
        prop_assert!(passes(&script, &answer));
    }

    #[test]
    fn no_dialogue_passes_for_two_answers_of_one_kind(
        script in "((YES|NO|7|8|n: )\n?\\|){0,4}((YES|NO|7|8)\n?)?\\$?",
    ) {
        for pair in [["YES", "NO"], ["7", "8"]] {
            prop_assert!(!pair.iter().all(|answer| passes(&script, answer)));
        }
    }
}
