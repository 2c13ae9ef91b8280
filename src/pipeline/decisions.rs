//! What the reports say of the trials: the choices that changed the score, and those left to staff.

use std::collections::BTreeMap;

use super::trial::{Standing, Trial};
use crate::languages::paths::folder;
use crate::languages::{DataFiles, SEVERAL_FILES, Supplied};
use crate::model::{Alternative, Decision, DecisionCode, Note};
use crate::runner::RunError;
use crate::text;

const TYPED: &str = "with a last line end";
const AS_SAVED: &str = "as saved";

#[derive(Default)]
pub struct Decisions {
    choices: Vec<Made>,
    pub notes: Vec<Note>,
}

struct Made {
    code: DecisionCode,
    chosen: String,
    others: Vec<(String, Standing)>,
    message: String,
}

/// The files that were tried in one place.
pub struct Rivals {
    chosen: (String, Standing),
    others: Vec<(String, Standing)>,
    unrun: Vec<(String, RunError)>,
    pub has_untried: bool,
}

impl Rivals {
    pub fn new(path: &str, first: &Trial<'_>) -> Rivals {
        let unrun = first.outcomes.as_ref().err().map(|error| (path.to_owned(), error.clone()));
        let chosen = (path.to_owned(), first.standing().clone());
        Rivals {
            chosen,
            others: Vec::new(),
            unrun: unrun.into_iter().collect(),
            has_untried: false,
        }
    }

    pub fn add(&mut self, path: &str, trial: &Trial<'_>, is_chosen: bool) {
        let mut tried = (path.to_owned(), trial.standing().clone());
        if is_chosen {
            std::mem::swap(&mut tried, &mut self.chosen);
        }
        self.others.push(tried);
        self.unrun
            .extend(trial.outcomes.as_ref().err().map(|error| (path.to_owned(), error.clone())));
    }

    pub fn add_unrun(&mut self, path: &str, error: &RunError) {
        self.others.push((path.to_owned(), Standing::default()));
        self.unrun.push((path.to_owned(), error.clone()));
    }

    /// Why staff should look at the choice, if they should.
    fn doubt(&self, is_flawless: bool) -> Option<String> {
        let (chosen, own) = &self.chosen;
        let first = |standing: &Standing| standing.rank.map(|rank| rank.0);
        let is_equal = |other: &Standing| {
            first(other) == first(own) && (other.passed != own.passed || own.rank.is_none())
        };
        let is_run = |path: &String| self.unrun.iter().all(|(unrun, _)| unrun != path);
        let equals = self.others.iter().filter(|(path, other)| is_run(path) && is_equal(other));
        let equals: Vec<&str> = equals.map(|(path, _)| path.as_str()).collect();
        if !equals.is_empty() && is_run(chosen) {
            let equals = text::some_of(&equals, 3);
            return Some(format!(
                "The visible cases do not show whether {chosen} or {equals} is the work. {chosen} was graded."
            ));
        }
        if is_flawless {
            return None;
        }
        if let Some((path, error)) =
            self.unrun.iter().find(|(path, _)| path != chosen && is_run(chosen))
        {
            let why = match error {
                RunError::BuildFailed(finding) => {
                    let place = finding
                        .location
                        .as_ref()
                        .map(|place| format!("{place}: "))
                        .unwrap_or_default();
                    format!("{place}{}", finding.message)
                }
                RunError::Fault(fault) => fault.0.clone(),
                RunError::Staff(error) => error.summary.clone(),
            };
            let why = text::excerpt(why.lines().next().unwrap_or_default(), 240);
            return Some(format!("{path} could not be run ({why}), so {chosen} was graded."));
        }
        self.has_untried.then(|| {
            format!("Too many files could be the work to try them all. {chosen} was graded.")
        })
    }
}

impl Decisions {
    pub fn extend(&mut self, more: Decisions) {
        self.choices.extend(more.choices);
        self.notes.extend(more.notes);
    }

    /// Whether a note on rival files says less than one of these does.
    pub fn tells_of(&self, note: &Note) -> bool {
        let is_about = |made: &Made| note.about.as_ref() == Some(&made.chosen);
        note.code == SEVERAL_FILES && self.choices.iter().any(is_about)
    }

    /// A student is shown no score that rests on hidden cases.
    pub fn for_report(&self, is_staff: bool) -> Vec<Decision> {
        let alternative = |(choice, standing): &(String, Standing)| Alternative {
            choice: choice.clone(),
            score: if is_staff { standing.score } else { standing.visible_score },
        };
        let decision = |Made { code, chosen, others, message }: &Made| Decision {
            code: *code,
            chosen: chosen.clone(),
            others: others.iter().map(alternative).collect(),
            message: if is_staff {
                format!("{message} {}", remedy(*code))
            } else {
                message.clone()
            },
        };
        self.choices.iter().map(decision).collect()
    }

    fn add(
        &mut self,
        code: DecisionCode,
        chosen: &str,
        others: Vec<(String, Standing)>,
        message: String,
    ) {
        self.choices.push(Made { code, chosen: chosen.to_owned(), others, message });
    }

    pub fn add_rivals(&mut self, rivals: Rivals, best: &Trial<'_>) {
        let doubt = rivals.doubt(best.is_flawless());
        let Rivals { chosen: (chosen, own), others, .. } = rivals;
        if doubt.is_none() && others.iter().all(|(_, other)| other.score == own.score) {
            return;
        }
        let name = |path: &str| {
            Some(folder(path).trim_end_matches('/'))
                .filter(|name| !name.is_empty())
                .unwrap_or(".")
                .to_owned()
        };
        let mut folders: BTreeMap<String, Standing> = BTreeMap::new();
        for (path, standing) in others.iter().filter(|(path, _)| folder(path) != folder(&chosen)) {
            let known = folders.entry(name(path)).or_default();
            if standing.rank > known.rank {
                *known = standing.clone();
            }
        }
        let message = format!("Of the files that could be the work, {chosen} did best.");
        self.add(DecisionCode::Entry, &chosen, others, doubt.clone().unwrap_or(message));
        if !folders.is_empty() {
            let message = format!("Of the upload's folders, `{}` did best.", name(&chosen));
            self.add(DecisionCode::Folder, &name(&chosen), folders.into_iter().collect(), message);
        }
        self.notes.extend(doubt.map(|doubt| Note::for_review("entry", doubt).about(chosen)));
    }

    pub fn add_surroundings(&mut self, first: &Trial<'_>, best: &Trial<'_>) {
        let other = |choice: &str| vec![(choice.to_owned(), first.standing().clone())];
        if let Some(chosen) = best.candidate.options().choice.data_files {
            let mut builds =
                first.candidate.builds().iter().map(|build| &build.program.project.data);
            let before = builds
                .find(|data| !data.others.is_empty())
                .map(|data| data.chosen)
                .unwrap_or_default();
            let message = format!("The program does better {}.", describe(chosen));
            self.add(DecisionCode::DataFiles, describe(chosen), other(describe(before)), message);
        }
        if best.is_as_saved {
            let message = "Some inputs were saved without a last line end, and the program does better when none is added.";
            self.add(DecisionCode::LineEnd, AS_SAVED, other(TYPED), message.into());
        }
    }

    pub fn add_unsettled_line_end(&mut self, as_saved: &Standing) {
        let message = "Some inputs were saved without a last line end. The program earns more when none is added, but then fails a case that it passes with one, so one was added.";
        self.add(
            DecisionCode::LineEnd,
            TYPED,
            vec![(AS_SAVED.into(), as_saved.clone())],
            message.into(),
        );
        self.notes.push(Note::for_review("line-end", message));
    }

    pub fn add_prompts(&mut self, best: &Trial<'_>) {
        let (Some(change), Ok(outcomes)) =
            (&best.candidate.context().reading.change, &best.outcomes)
        else {
            return;
        };
        let first = (change.first.clone(), Standing::new(&best.plan, outcomes, &change.gained));
        let message = format!("This was taken for a prompt in every case: {}.", change.chosen);
        self.add(DecisionCode::Prompts, &change.chosen, vec![first], message);
    }
}

/// How staff can make the choice for everybody.
fn remedy(code: DecisionCode) -> &'static str {
    match code {
        DecisionCode::Entry => "`[io] entry` names one file for everybody.",
        DecisionCode::Folder => "`[submission] folder` names one for everybody.",
        DecisionCode::DataFiles => "A case's own `files` are always there.",
        DecisionCode::LineEnd => "With `raw`, none is ever added.",
        DecisionCode::Prompts => "With `prompts = \"compare\"`, every line counts.",
    }
}

fn describe(data_files: DataFiles) -> &'static str {
    match (data_files.supplied, data_files.in_copy) {
        (Supplied::None, false) => "without the submitted data files",
        (Supplied::None, true) => "in a copy of its folder, without the submitted data files",
        (Supplied::Own, false) => "with the submitted data files that no case names",
        (Supplied::Own, true) => {
            "in a copy of its folder, with the submitted data files that no case names"
        }
        (Supplied::All, _) => "with all the submitted data files",
    }
}
