use proptest::prelude::*;

use super::*;
use crate::assignments::cave::engine::{End, Move, to_letters};
use crate::assignments::cave::fixture::EXAMPLE;
use crate::assignments::cave::searches::{ExtraMoves, depth_first};
use crate::assignments::cave::{path::moves_of, shrink::parse};
use crate::digest::Digest;

#[test]
fn the_example_is_solved_as_the_handout_shows() {
    let answer = corridor().solve(EXAMPLE.as_bytes()).unwrap();
    let start = "RRRRRR\nR..SRR\nR.RRRR\nR.MRRR\nRRRRRR\n";
    assert_eq!(answer, format!("{start}\nRRRRRR\nR**SRR\nR*RRRR\nR*MRRR\nRRRRRR\n\nPath: wwsse\n"));
}

#[test]
fn a_walk_ends_at_its_first_bad_move() {
    let end = |file: &str, path: &str| parse(file).unwrap().walk(&moves_of(path).unwrap().0).end;
    assert_eq!(end(EXAMPLE, "wwsse"), End::AtPool);
    assert_eq!(end(EXAMPLE, "wws"), End::Elsewhere);
    assert_eq!(end(EXAMPLE, "essww"), End::IntoRock(Move::East));
    assert_eq!(end(EXAMPLE, "wewwsse"), End::Revisit(Move::East));
    assert_eq!(end(EXAMPLE, "wwssee"), End::PastPool(Move::East));
    assert_eq!(end("1 3\nS.M\n", "w"), End::OffGrid(Move::West));
}

#[test]
fn a_seed_gives_the_same_caves_in_every_release() {
    assert_eq!(generated(&corridor(), 0, 1, 1), "5 5\nRRRRR\nRM.RR\nRR..R\nRRRSR\nRRRRR\n");
    let mut digest = Digest::default();
    for rules in [corridor(), maze()] {
        for (kind, size) in (0..4).flat_map(|kind| [1, 25, 100].map(|size| (kind, size))) {
            digest.add(generated(&rules, kind, size, 1));
        }
    }
    assert_eq!(digest.hex(), "84b1d0ac23f4667c093d422aaf7c85628e69574e112e21de74f091736b4bf3b5");
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn generated_caves_are_valid_and_the_reference_is_right(kind in 0..4usize, size in 1..=100usize, seed: u32) {
        for rules in [corridor(), maze()] {
            let input = generated(&rules, kind, size, seed);
            prop_assert_eq!(&rules.clean_input(input.as_bytes()).unwrap()[..], input.as_bytes());
            let run = Run::printing(rules.solve(input.as_bytes()).unwrap());
            let (judgements, _) = examine(&rules, Contract::Program, &[Case::new("one", input)], &[run]);
            prop_assert_eq!(failed_checks(&judgements), [""; 0]);
        }
    }

    #[test]
    fn no_other_search_finds_a_shorter_path(rows in prop::collection::vec("[R..]{5}", 4)) {
        let cave = parse(&format!("6 5\nS....\n{}\n....M\n", rows.join("\n"))).unwrap();
        let mut other: Vec<Move> = Vec::new();
        for step in depth_first(&cave, Move::ALL, ExtraMoves::MovesInAndOut) {
            if other.pop_if(|last| *last == step.opposite()).is_none() {
                other.push(step);
            }
        }
        match cave.path() {
            Some(path) => {
                prop_assert_eq!(cave.walk(&path).end, End::AtPool);
                prop_assert!(path.len() <= other.len());
            }
            None => prop_assert_eq!(to_letters(&other), ""),
        }
    }

    #[test]
    fn any_cave_shrinks_to_thirty_cells(kind in 0..3usize, size in 1..=40usize, seed: u32) {
        let rules = corridor();
        let mut input = generated(&rules, kind, size, seed);
        let is_smaller = |simpler: &String, than: &str| rules.clean_input(simpler.as_bytes()).is_ok() && CaveShrinker.size(simpler) < CaveShrinker.size(than);
        while let Some(simpler) = CaveShrinker.simplify(&input).into_iter().find(|simpler| is_smaller(simpler, &input)) {
            input = simpler;
        }
        prop_assert!(parse(&input).unwrap().rows().concat().len() <= 30, "{}", input);
    }
}
