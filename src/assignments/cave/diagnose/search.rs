//! Mistakes in the search, told from which caves it solves and which it does not.

use super::reach::{Cases, Reach, Seen, is_runaway};
use super::collector::Casebook;
use super::endless;
use crate::assignments::cave::engine::{Cave, Move};
use crate::assignments::cave::checks::{CHECKS, EXACT_STRING, FINAL_LAYOUT, FINDS_POOL, PATH, SOLVED};
use crate::assignments::cave::known::Known;
use crate::assignments::cave::mistakes::Mistake;
use crate::assignments::cave::searches::{self, Avoids, Ending, Walker, solvable_without};
use crate::text;

/// A search that solves exactly the caves that the program solves.
#[derive(Default)]
struct Model {
    never: Vec<Move>,
    gives_up: bool,
    unmarked: bool,
}

/// The caves that a mix-up of rows and columns spoils.
#[derive(Clone, Copy)]
enum Shape {
    Wide,
    Tall,
    Oblong,
}

impl Shape {
    fn includes(self, known: &Known) -> bool {
        let (height, width) = (known.cave.rock.height(), known.cave.rock.width());
        match self {
            Shape::Wide => width > height,
            Shape::Tall => height > width,
            Shape::Oblong => height != width,
        }
    }
}

pub fn name(book: &mut Casebook<'_>, seen: &[Seen<'_>], corridor: bool) {
    // The built-in cave is made by other code than the files are, so it is no evidence.
    let (built_in, all): (Cases<'_, '_>, Cases<'_, '_>) =
        seen.iter().partition(|seen| seen.is_built_in);
    let fit = |cases: &Cases<'_, '_>| {
        let edge: Vec<usize> = off_the_edge(cases).iter().map(|seen| seen.index).collect();
        let rest: Cases<'_, '_> =
            cases.iter().filter(|seen| !edge.contains(&seen.index)).copied().collect();
        model(&rest, corridor)
    };
    let shows_layouts = all.iter().any(|seen| has_layout(seen));
    let is_spoilt = |seen: &Seen<'_>| {
        (shows_layouts && !has_layout(seen))
            || seen.reach == Reach::Failed
            || (seen.known().path.is_some() && !seen.reach.found())
    };

    let mut cases = all.clone();
    let mut fitted = fit(&cases);
    if fitted.is_none()
        || all.iter().any(|seen| shows_layouts && seen.reach != Reach::Failed && !has_layout(seen))
    {
        for shape in [Shape::Wide, Shape::Tall, Shape::Oblong] {
            let (shaped, others): (Cases<'_, '_>, Cases<'_, '_>) =
                all.iter().partition(|seen| shape.includes(seen.known()));
            let beyond: Cases<'_, '_> =
                shaped.iter().filter(|seen| leaves_square(seen.known())).copied().collect();
            let others_show = others
                .iter()
                .all(|seen| !shows_layouts || seen.reach == Reach::Failed || has_layout(seen));
            let works = others.iter().filter(|seen| seen.reach.found()).count() > 1 && others_show;
            if works
                && beyond.len() > 1
                && beyond.iter().all(|seen| is_spoilt(seen))
                && let Some(model) = fit(&others)
            {
                let spoilt = shaped.iter().chain(&built_in).filter(|seen| is_spoilt(seen));
                book.name(
                    Mistake::RowsColumnsSwapped,
                    &spoilt.copied().collect::<Vec<_>>(),
                    CHECKS,
                );
                (cases, fitted) = (others, Some(model));
                break;
            }
        }
    }
    let edge = off_the_edge(&cases);
    book.name(Mistake::EdgeUnchecked, &edge, CHECKS);
    cases.retain(|seen| edge.iter().all(|other| other.index != seen.index));
    cases.extend(built_in);
    if let Some(model) = fitted {
        name_model(book, &cases, &model);
    }
}

fn name_model(book: &mut Casebook<'_>, cases: &Cases<'_, '_>, model: &Model) {
    if model.unmarked {
        let endless: Cases<'_, '_> =
            cases.iter().filter(|seen| seen.reach == Reach::Failed).copied().collect();
        book.name(Mistake::NoVisitedMarks, &endless, CHECKS);
        return;
    }
    let lost =
        cases.iter().filter(|seen| seen.known().path.is_some() && !seen.reach.found()).copied();
    let (barred, stuck): (Cases<'_, '_>, Cases<'_, '_>) =
        lost.partition(|seen| !solvable_without(&seen.known().cave, &model.never));
    let checks: Vec<&str> =
        match barred.iter().chain(&stuck).any(|seen| seen.reach == Reach::Failed) {
            true => CHECKS.iter().copied().filter(|check| *check != EXACT_STRING).collect(),
            false => vec![PATH, FINDS_POOL, SOLVED, FINAL_LAYOUT],
        };
    if let Some(diagnosis) = book.name(Mistake::DirectionNeverTried, &barred, &checks) {
        diagnosis.message = format!(
            "Your explorer never moves {}",
            text::list(model.never.iter().map(|step| step.name()), "or")
        );
    }
    if model.gives_up {
        book.name(Mistake::NoBacktracking, &stuck, &checks);
    }
}

fn has_layout(seen: &Seen<'_>) -> bool {
    seen.answer.start.as_ref().is_ok_and(|layout| layout.fits)
}

/// Whether every path leaves the square that the smaller of the two sizes allows.
fn leaves_square(known: &Known) -> bool {
    let side = known.cave.rock.height().min(known.cave.rock.width());
    let within = known.cave.search_where(|_, at| at.row < side && at.column < side);
    known.path.is_some() && known.cave.pool.is_some_and(|pool| !within.reaches(pool))
}

/// The open caves that go wrong in a way that no walled cave does.
fn off_the_edge<'s, 'a>(cases: &Cases<'s, 'a>) -> Cases<'s, 'a> {
    let walled = || cases.iter().filter(|seen| !seen.known().open_border);
    let solvable = || walled().filter(|seen| seen.known().path.is_some());
    let works = walled().any(|seen| seen.reach.found());
    let paths_are_sound = solvable().all(|seen| seen.reach != Reach::Strayed);
    let shows_it = |seen: &&&Seen<'_>| match (&seen.reach, seen.cause()) {
        (Reach::SteppedOff, _) => works && paths_are_sound,
        // An index out of range, or JavaScript's undefined row, may have other causes without a path.
        (Reach::Failed, Some(cause)) if !is_runaway(cause) => {
            works && solvable().all(|other| other.cause() != Some(cause))
        }
        (Reach::Failed, cause) => works && walled().all(|other| other.cause() != cause),
        _ => false,
    };
    let open = cases.iter().filter(|seen| seen.known().open_border);
    let shown: Cases<'s, 'a> = open.clone().filter(shows_it).copied().collect();
    // What an explorer finds beyond the edge is anyone's guess, so its stray paths go with the rest.
    let is_stray =
        |seen: &&&Seen<'_>| !shown.is_empty() && paths_are_sound && seen.reach == Reach::Strayed;
    open.filter(is_stray).copied().chain(shown.iter().copied()).collect()
}

fn model(cases: &Cases<'_, '_>, corridor: bool) -> Option<Model> {
    let solvable: Cases<'_, '_> =
        cases.iter().filter(|seen| seen.known().path.is_some()).copied().collect();
    if endless::is_unmarked(cases) {
        return Some(Model { unmarked: true, ..Model::default() });
    }
    let lost: Cases<'_, '_> = solvable.iter().filter(|seen| !seen.reach.found()).copied().collect();
    if lost.is_empty() {
        return Some(Model::default());
    }
    let gave_up = |seen: &&Seen<'_>| matches!(seen.reach, Reach::GaveUp(_) | Reach::Failed);
    if lost.len() == solvable.len() || !lost.iter().all(gave_up) {
        return None;
    }
    let predicts = |solves: &dyn Fn(&Cave) -> bool| {
        solvable.iter().all(|seen| solves(&seen.known().cave) == seen.reach.found())
    };
    let only = |sets: Vec<Vec<Move>>| {
        <[Vec<Move>; 1]>::try_from(sets).ok().map(|[never]| never).filter(|_| lost.len() > 1)
    };
    let barring = |never: &Vec<Move>| predicts(&|cave| solvable_without(cave, never));
    if let Some(never) = only(searches::bans().filter(barring).collect()) {
        return Some(Model { never, ..Model::default() });
    }
    if corridor || lost.len() < 2 {
        return None;
    }
    let gives_up = |never: &Vec<Move>| {
        searches::orders().flat_map(|order| [(order, false), (order, true)]).any(
            |(order, sees_pool)| {
                let order: Vec<Move> =
                    order.into_iter().filter(|step| !never.contains(step)).collect();
                predicts(&|cave| {
                    matches!(
                        Walker { order: &order, sees_pool, avoids: Avoids::Visited }.walk(cave),
                        Ending::Found(_)
                    )
                })
            },
        )
    };
    if gives_up(&Vec::new()) || lost.iter().all(|seen| stops_at_dead_end(seen)) {
        return Some(Model { gives_up: true, ..Model::default() });
    }
    only(searches::bans().filter(|never| never.len() == 1).filter(gives_up).collect())
        .map(|never| Model { never, gives_up: true, unmarked: false })
}

fn stops_at_dead_end(seen: &Seen<'_>) -> bool {
    let (Reach::GaveUp(moves), cave) = (&seen.reach, &seen.known().cave) else { return false };
    let cells = cave.walk(moves).cells;
    cells.last().is_some_and(|&last| cave.exits(last).all(|(_, next)| cells.contains(&next)))
}
