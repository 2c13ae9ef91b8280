//! Generated inputs, and shrinking them.

use super::{Match3, Options, Trial, output, standard};
use crate::assignments::match3::mistakes::{Mistake, catalogue};
use crate::assignments::{Engine, InputGenerator};
use crate::digest::Digest;
use crate::graders::Shrinker;
use crate::model::Case;
use crate::rng::SeededRng;

fn generated(rules: &Match3, kind: &str, size: usize, number: usize) -> String {
    let input = rules.generate(kind, size, &mut SeededRng::new(&["test", &number.to_string()]));
    input.unwrap_or_else(|| panic!("no {kind} of size {size} under {:?}", rules.options))
}

#[test]
fn a_seed_gives_the_same_inputs_in_every_release() {
    let mut digest = Digest::default();
    for kind in ["shapes", "cascade", "gaps", "random", "calm"] {
        for size in [1, 10, 30, 60, 100] {
            (0..4).for_each(|number| _ = digest.add(generated(&standard(), kind, size, number)));
        }
    }
    assert_eq!(digest.hex(), "0e236c5bd0c3c2d6d0a8965f6b910ff486e722f9ad2117dbd907bf2e2970508b");
}

#[test]
fn inputs_are_valid_under_any_options_and_are_judged_right() {
    for (rows, columns, colours) in [(8, 8, 5), (3, 3, 3), (4, 12, 9), (12, 5, 4)] {
        let options = Options { rows, columns, colours, ..Options::default() };
        let rules = Match3 { options };
        let mut cases = Vec::new();
        for (kind, size) in rules.kinds().into_iter().flat_map(|k| [1, 50, 100].map(|s| (k, s))) {
            let input = generated(&rules, kind, size, 0);
            assert_eq!(*rules.clean_input(input.as_bytes()).unwrap(), *input.as_bytes());
            let steps = rules.played(&input).unwrap().1.steps.len();
            assert_eq!(steps == 0, kind == "calm");
            assert!(steps >= 2 || kind != "cascade");
            cases.push(Case::new(kind, input));
        }
        let trial = Trial::new(&cases, |case| rules.solve(&case.input).unwrap());
        assert_eq!(Trial { rules, ..trial }.messages(), [""; 0]);
    }
}

#[test]
fn every_known_mistake_is_found_and_shrinks_to_one_small_step() {
    let rules = standard();
    let kinds = rules.kinds();
    let inputs: Vec<String> =
        (0..200).map(|n| generated(&rules, kinds[n % kinds.len()], 100 - n / 4, n)).collect();
    for mistake in catalogue(&rules.options) {
        let fails = |input: &String| {
            let case = Case::new("", input.as_str());
            output(&[mistake], &case) != output(&[], &case)
        };
        let mut input = inputs
            .iter()
            .find(|input| fails(input))
            .unwrap_or_else(|| panic!("{mistake:?}"))
            .clone();
        let mut tried = 0;
        while let Some(simpler) =
            rules.simplify(&input).into_iter().inspect(|_| tried += 1).find(fails)
        {
            assert!(rules.size(&simpler) < rules.size(&input));
            input = simpler;
        }
        let steps = rules.played(&input).unwrap().1.steps;
        let needs_a_cascade =
            matches!(mistake, Mistake::NoCascade { .. } | Mistake::TotalOfOneStep(_));
        assert!(steps.len() <= 1 + usize::from(needs_a_cascade), "{mistake:?}\n{input}");
        assert!(steps.iter().all(|step| step.groups().len() <= 2), "{mistake:?}\n{input}");
        assert!(!rules.is_hard_to_read(&input) && tried <= 150, "{mistake:?}: {tried} runs");
    }
}
