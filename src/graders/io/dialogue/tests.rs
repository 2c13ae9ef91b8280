//! Which lines of a dialogue are taken for prompts.

use std::convert::Infallible;
use std::sync::Arc;

use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::lines::{Printed, shape};
use super::{DialogueExecutor, KnownPrompts};
use crate::graders::io::{OutputJudge, StdioExecutor};
use crate::graders::{Context, Executor};
use crate::model::{Case, Dialogue, Run, Wait};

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

/// Of one program's dialogues, each with its case's answer, how many pass.
fn passes(scripts: &[(&str, &str)]) -> usize {
    let case_run = |(number, (script, answer)): (usize, &(&str, &str))| {
        let dialogue = dialogue(script);
        let mut case = Case::new(number.to_string(), dialogue.input.clone());
        case.expected.output = Some(format!("{answer}\n").into());
        let (stdout, dialogue) = (dialogue.stdout.clone(), Some(dialogue.into()));
        (case, Run { stdout, dialogue, exit_code: Some(0), ..Run::default() })
    };
    let (cases, runs): (Vec<Case>, Vec<Run>) = scripts.iter().enumerate().map(case_run).unzip();
    let executor = DialogueExecutor {
        stdio: StdioExecutor { input_file: None, writes: Vec::new() },
        judge: Arc::new(OutputJudge::default()),
    };
    let (runs, _) = executor.interpret(Context::empty(), &cases.iter().collect_vec(), runs);
    let is_right = |(run, (_, answer)): &(&Run, &(&str, &str))| {
        run.stdout.trim_ascii_end() == answer.trim_end().as_bytes()
    };
    runs.iter().zip(scripts).filter(is_right).count()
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
        assert_eq!(passes(&[(script, answer)]), 1, "{script:?}");
    }
}

#[test]
fn an_answer_in_a_prompt_or_among_others_does_not_pass() {
    for (script, answer) in [
        ("Enter 8 rows: |", "8"),
        ("7\n> |8\n", "8"),
        ("7\n|8\n|", "8"),
        ("7\n|8\n", "8"),
        ("|7\n8\n$", "7"),
        ("|7\n|8$", "7"),
        ("|#\n##\n###\n$", "#\n##"),
        ("|1\n|3\n|4\n", "4"),
        ("|word\n|word\n|", ""),
        ("|Sum: 3\n|Sum: 7\n", "Sum: 7"),
    ] {
        assert_eq!(passes(&[(script, answer)]), 0, "{script:?}");
    }
}

#[test]
fn a_line_that_answers_another_case_is_no_prompt() {
    for (script, answers) in [
        ("YES\n|NO\n|", ["YES", "NO"]),
        ("YES|NO|", ["YES", "NO"]),
        ("YES\n|NO$", ["YES", "NO"]),
        ("|YES\nNO\n$", ["YES", "NO"]),
        ("It is even\n|Odd number\n|\n", ["It is even", "Odd number"]),
    ] {
        assert_eq!(passes(&answers.map(|answer| (script, answer))), 0, "{script:?}");
    }
}

#[test]
fn a_greeting_is_passed_over_and_a_line_that_varies_is_not() {
    assert_eq!(passes(&[("Hola\nn: |1\n", "1"), ("Hola\nn: |2\n", "2")]), 2);
    assert_eq!(passes(&[("n: |is 5\nm: |1\n", "1"), ("n: |is 6\nm: |2\n", "2")]), 0);
}

#[test]
fn a_reference_keeps_its_results_and_loses_its_prompts() {
    for scripts in [
        [("Height: |Height: |#\n", "#\n"), ("Height: |##\n", "##\n")],
        [("Your number\n|Your number\n|7\n", "7\n"), ("Your number\n|8\n", "8\n")],
        [("|YES\n|NO\n$", "YES\nNO\n"), ("|NO\n$", "NO\n")],
        [("n |Enter m\n|1 |2\n", "1 2\n"), ("n |Enter m\n|3 |4\n", "3 4\n")],
        [
            ("|Input is odd\n|Done\n", "Input is odd\nDone\n"),
            ("|Input is even\n|Done\n", "Input is even\nDone\n"),
        ],
    ] {
        let dialogues = scripts.map(|(script, _)| dialogue(script));
        let printed = dialogues.each_ref().map(Printed::new);
        let Ok(known) = KnownPrompts::new(&printed, &mut |_, _| Ok::<_, Infallible>(false));
        for (printed, (script, answer)) in printed.iter().zip(scripts) {
            assert_eq!(
                printed.output(&known.cuts(printed), (false, false)),
                answer.into(),
                "{script:?}"
            );
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_wording_of_prompts_passes(
        prompts in prop::collection::vec("([a-zé]{2,6}[ :?>(-]{0,2}[0-9]?){0,3}\n?", 1..5),
        answer in "(-?[0-9]{1,3}|#{1,3}|Total: [0-9])\n",
    ) {
        prop_assume!(prompts.iter().all(|prompt| !shape(prompt).starts_with("total")));
        prop_assume!(prompts.iter().all(|prompt| prompt.trim() != "word" && prompt != "\n"));
        let script = format!("{}|{answer}", prompts.join("|"));
        prop_assert_eq!(passes(&[(&script, &answer)]), 1);
    }

    #[test]
    fn no_dialogue_passes_for_two_answers(
        script in "((YES|NO|7|8|n: )\n?\\|){0,4}((YES|NO|7|8)\n?)?\\$?",
    ) {
        for pair in [["YES", "NO"], ["7", "8"], ["YES", "8"]] {
            prop_assert!(passes(&pair.map(|answer| (&*script, answer))) <= 1);
        }
    }
}
