//! Mistakes in the search, inferred from which caves it solves and which it does not.

use super::collector::DiagnosisCollector;
use super::endless;
use super::progress::{Observation, Observations, SearchResult, is_nontermination};
use crate::assignments::cave::checks::{
    CHECKS, EXACT_STRING, FINAL_LAYOUT, FINDS_POOL, PATH, SOLVED,
};
use crate::assignments::cave::engine::{Cave, Move};
use crate::assignments::cave::info::CaveInfo;
use crate::assignments::cave::mistakes::Mistake;
use crate::assignments::cave::searches::{
    self, Avoids, GreedyWalker, WalkResult, solvable_without,
};
use crate::text;

/// A search that solves exactly the caves that the program solves.
#[derive(Default)]
struct SearchModel {
    never: Vec<Move>,
    gives_up: bool,
    unmarked: bool,
}

/// The caves that a mix-up of rows and columns affects.
#[derive(Clone, Copy)]
enum Shape {
    Wide,
    Tall,
    Oblong,
}

impl Shape {
    fn includes(self, info: &CaveInfo) -> bool {
        let (height, width) = (info.cave.rock.height(), info.cave.rock.width());
        match self {
            Shape::Wide => width > height,
            Shape::Tall => height > width,
            Shape::Oblong => height != width,
        }
    }
}

pub fn name(collector: &mut DiagnosisCollector<'_>, observed: &[Observation<'_>], corridor: bool) {
    // The built-in cave is made by other code than the files are, so it is no evidence.
    let (built_in, all): (Observations<'_, '_>, Observations<'_, '_>) =
        observed.iter().partition(|obs| obs.is_built_in);
    let fit = |cases: &Observations<'_, '_>| {
        let edge: Vec<usize> = off_the_edge(cases).iter().map(|obs| obs.index).collect();
        let rest: Observations<'_, '_> =
            cases.iter().filter(|obs| !edge.contains(&obs.index)).copied().collect();
        model(&rest, corridor)
    };
    let shows_layouts = all.iter().any(|obs| has_layout(obs));
    let is_affected = |obs: &Observation<'_>| {
        (shows_layouts && !has_layout(obs))
            || obs.progress == SearchResult::Failed
            || (obs.info().path.is_some() && !obs.progress.found())
    };

    let mut cases = all.clone();
    let mut fitted = fit(&cases);
    if fitted.is_none()
        || all
            .iter()
            .any(|obs| shows_layouts && obs.progress != SearchResult::Failed && !has_layout(obs))
    {
        for shape in [Shape::Wide, Shape::Tall, Shape::Oblong] {
            let (shaped, others): (Observations<'_, '_>, Observations<'_, '_>) =
                all.iter().partition(|obs| shape.includes(obs.info()));
            let beyond: Observations<'_, '_> =
                shaped.iter().filter(|obs| leaves_square(obs.info())).copied().collect();
            let others_show = others.iter().all(|obs| {
                !shows_layouts || obs.progress == SearchResult::Failed || has_layout(obs)
            });
            let works = others.iter().filter(|obs| obs.progress.found()).count() > 1 && others_show;
            if works
                && beyond.len() > 1
                && beyond.iter().all(|obs| is_affected(obs))
                && let Some(model) = fit(&others)
            {
                let affected = shaped.iter().chain(&built_in).filter(|obs| is_affected(obs));
                collector.name(
                    Mistake::RowsColumnsSwapped,
                    &affected.copied().collect::<Vec<_>>(),
                    CHECKS,
                );
                (cases, fitted) = (others, Some(model));
                break;
            }
        }
    }
    let edge = off_the_edge(&cases);
    collector.name(Mistake::EdgeUnchecked, &edge, CHECKS);
    cases.retain(|obs| edge.iter().all(|other| other.index != obs.index));
    cases.extend(built_in);
    if let Some(model) = fitted {
        name_model(collector, &cases, &model);
    }
}

fn name_model(
    collector: &mut DiagnosisCollector<'_>,
    cases: &Observations<'_, '_>,
    model: &SearchModel,
) {
    if model.unmarked {
        let endless: Observations<'_, '_> =
            cases.iter().filter(|obs| obs.progress == SearchResult::Failed).copied().collect();
        collector.name(Mistake::NoVisitedMarks, &endless, CHECKS);
        return;
    }
    let lost =
        cases.iter().filter(|obs| obs.info().path.is_some() && !obs.progress.found()).copied();
    let (needs_omitted, stuck): (Observations<'_, '_>, Observations<'_, '_>) =
        lost.partition(|obs| !solvable_without(&obs.info().cave, &model.never));
    let checks: Vec<&str> =
        match needs_omitted.iter().chain(&stuck).any(|obs| obs.progress == SearchResult::Failed) {
            true => CHECKS.iter().copied().filter(|check| *check != EXACT_STRING).collect(),
            false => vec![PATH, FINDS_POOL, SOLVED, FINAL_LAYOUT],
        };
    if let Some(diagnosis) = collector.name(Mistake::DirectionNeverTried, &needs_omitted, &checks) {
        diagnosis.message = format!(
            "Your explorer never moves {}",
            text::list(model.never.iter().map(|step| step.name()), "or")
        );
    }
    if model.gives_up {
        collector.name(Mistake::NoBacktracking, &stuck, &checks);
    }
}

fn has_layout(obs: &Observation<'_>) -> bool {
    obs.answer.start.as_ref().is_ok_and(|layout| layout.fits)
}

/// Whether every path leaves the square that the smaller of the two sizes allows.
fn leaves_square(info: &CaveInfo) -> bool {
    let side = info.cave.rock.height().min(info.cave.rock.width());
    let within = info.cave.search_where(|_, at| at.row < side && at.column < side);
    info.path.is_some() && info.cave.pool.is_some_and(|pool| !within.reaches(pool))
}

/// The open caves that go wrong in a way that no walled cave does.
fn off_the_edge<'s, 'a>(cases: &Observations<'s, 'a>) -> Observations<'s, 'a> {
    let walled = || cases.iter().filter(|obs| !obs.info().open_border);
    let solvable = || walled().filter(|obs| obs.info().path.is_some());
    let works = walled().any(|obs| obs.progress.found());
    let paths_are_valid = solvable().all(|obs| obs.progress != SearchResult::Other);
    let shows_it = |obs: &&&Observation<'_>| match (&obs.progress, obs.cause()) {
        _ if obs.answer.failed_before_search => false,
        (SearchResult::SteppedOff, _) => works && paths_are_valid,
        // An index out of range, or JavaScript's undefined row, may have other causes without a path.
        (SearchResult::Failed, Some(cause)) if !is_nontermination(cause) => {
            works && solvable().all(|other| other.cause() != Some(cause))
        }
        (SearchResult::Failed, cause) => works && walled().all(|other| other.cause() != cause),
        _ => false,
    };
    let open = cases.iter().filter(|obs| obs.info().open_border);
    let shown: Observations<'s, 'a> = open.clone().filter(shows_it).copied().collect();
    // What an explorer finds beyond the edge is arbitrary, so its other wrong paths count too.
    let is_stray = |obs: &&&Observation<'_>| {
        !shown.is_empty() && paths_are_valid && obs.progress == SearchResult::Other
    };
    open.filter(is_stray).copied().chain(shown.iter().copied()).collect()
}

fn model(cases: &Observations<'_, '_>, corridor: bool) -> Option<SearchModel> {
    let solvable: Observations<'_, '_> =
        cases.iter().filter(|obs| obs.info().path.is_some()).copied().collect();
    if endless::is_unmarked(cases) {
        return Some(SearchModel { unmarked: true, ..SearchModel::default() });
    }
    let lost: Observations<'_, '_> =
        solvable.iter().filter(|obs| !obs.progress.found()).copied().collect();
    if lost.is_empty() {
        return Some(SearchModel::default());
    }
    let gave_up = |obs: &&Observation<'_>| {
        matches!(obs.progress, SearchResult::GaveUp(_) | SearchResult::Failed)
            && !obs.answer.failed_before_search
    };
    if lost.len() == solvable.len() || !lost.iter().all(gave_up) {
        return None;
    }
    let predicts = |solves: &dyn Fn(&Cave) -> bool| {
        solvable.iter().all(|obs| solves(&obs.info().cave) == obs.progress.found())
    };
    let only = |sets: Vec<Vec<Move>>| {
        <[Vec<Move>; 1]>::try_from(sets).ok().map(|[never]| never).filter(|_| lost.len() > 1)
    };
    let fits_omitting = |never: &Vec<Move>| predicts(&|cave| solvable_without(cave, never));
    if let Some(never) = only(searches::omitted_directions().filter(fits_omitting).collect()) {
        return Some(SearchModel { never, ..SearchModel::default() });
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
                        GreedyWalker { order: &order, sees_pool, avoids: Avoids::Visited }
                            .walk(cave),
                        WalkResult::Found(_)
                    )
                })
            },
        )
    };
    if gives_up(&Vec::new()) || lost.iter().all(|obs| stops_at_dead_end(obs)) {
        return Some(SearchModel { gives_up: true, ..SearchModel::default() });
    }
    only(searches::omitted_directions().filter(|never| never.len() == 1).filter(gives_up).collect())
        .map(|never| SearchModel { never, gives_up: true, unmarked: false })
}

fn stops_at_dead_end(obs: &Observation<'_>) -> bool {
    let (SearchResult::GaveUp(moves), cave) = (&obs.progress, &obs.info().cave) else {
        return false;
    };
    let cells = cave.walk(moves).cells;
    cells.last().is_some_and(|&last| cave.exits(last).all(|(_, next)| cells.contains(&next)))
}
