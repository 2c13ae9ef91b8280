//! Games in which the program draws its own colours: what only several of them together can show.

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use super::audit::Audit;
use super::board::{Board, Cells};
use super::checks::VARIETY;
use super::options::Options;
use super::pictures::{picture, pointing_at};
use crate::model::{Case, CaseKind, Evidence, Finding, Role};
use crate::text::{count, list};

pub const NOTICE: &str = "This assignment is for practice: your program draws its own colours, so \
    luck decides which rules come up, and the score may change from one run to the next.";

const GAMES: usize = 20;
const DIFFERENT_GAMES: usize = 3;
const MAX_REPLAY_TIME: Duration = Duration::from_secs(20);
/// Long enough for a clock that counts seconds to move on.
const PAUSE: Duration = Duration::from_secs(1);

pub fn games() -> Vec<Case> {
    let game = |number: usize| Case {
        kind: CaseKind::BuiltIn("games"),
        args: vec![number.to_string()],
        ..Case::new(format!("game-{number:02}"), "")
    };
    (1..=GAMES).map(game).collect()
}

/// A game that repeats an earlier one, while too few different ones have cascaded.
pub fn replay(audits: &[Option<Audit>], elapsed: Duration) -> Option<(usize, Duration)> {
    let (mut seen, mut cascades, mut repeat) = (HashSet::new(), 0, None);
    for (index, audit) in audits.iter().enumerate() {
        let Some(game) = audit.as_ref().map(|audit| &audit.game) else { continue };
        match game.first_board() {
            Some(first) if seen.insert(first) => cascades += usize::from(game.steps.len() > 1),
            Some(_) => repeat = Some(index),
            None => {}
        }
    }
    repeat
        .filter(|_| cascades < DIFFERENT_GAMES && elapsed < MAX_REPLAY_TIME)
        .map(|index| (index, PAUSE))
}

/// What all of a program's games show together.
pub struct GameSummary<'a> {
    options: &'a Options,
    games: usize,
    different: usize,
    colours: BTreeSet<u8>,
    shows_a_step: bool,
}

impl<'a> GameSummary<'a> {
    pub fn new(audits: &[Option<Audit>], options: &'a Options) -> GameSummary<'a> {
        let played = || audits.iter().flatten();
        let firsts: HashSet<&Board> = played().filter_map(|a| a.game.first_board()).collect();
        let tiles = firsts.iter().flat_map(|board| board.rows().flatten());
        GameSummary {
            options,
            games: audits.len(),
            different: firsts.len(),
            colours: tiles.filter_map(|tile| tile.colour()).collect(),
            shows_a_step: played().any(|audit| !audit.is_fatal() && !audit.game.steps.is_empty()),
        }
    }

    /// Why a game whose own stages are right still loses this check.
    pub fn failure(&self, check: &str, audit: &Audit) -> Option<Finding> {
        if check == VARIETY {
            return self.invalid_colour(audit).or_else(|| self.lack_of_variety());
        }
        // A game or two picked out of the rest may well have no run.
        (!self.shows_a_step && self.games >= DIFFERENT_GAMES).then(|| {
            Finding::new(
                "None of your games removes anything, so this stage is never shown. \
                 Fill the board at random, and leave in the runs that come up.",
            )
        })
    }

    fn invalid_colour(&self, audit: &Audit) -> Option<Finding> {
        let most = self.options.colours;
        audit.fillings().iter().find_map(|filling| {
            let board = filling.filled;
            let is_new = |&at: &_| filling.before[at].is_gap();
            let is_stray = |&at: &_| board[at].colour().is_some_and(|colour| colour > most);
            let cells: Cells = board.positions().filter(is_new).filter(is_stray).collect();
            let &at = cells.first()?;
            let message =
                format!("You put colour {} at {at}. Draw from 1 to {most}.", board[at].symbol());
            let board = pointing_at(picture("Yours", board), Role::Actual, &cells);
            Some(Finding::new(message).with(Evidence::pictures([board])))
        })
    }

    fn lack_of_variety(&self) -> Option<Finding> {
        let most = self.options.colours;
        let unused: Vec<u8> = (1..=most).filter(|colour| !self.colours.contains(colour)).collect();
        if !unused.is_empty() {
            let unused = list(unused, "or");
            return Some(Finding::new(format!(
                "None of your games starts with any cell of colour {unused}. Draw from 1 to {most}."
            )));
        }
        (self.different < DIFFERENT_GAMES.min(self.games)).then(|| {
            Finding::new(format!(
                "Your {} began with only {}. \
                 Seed your random numbers from the game's number or from the clock.",
                count(self.games, "game"),
                count(self.different, "different board"),
            ))
        })
    }
}
