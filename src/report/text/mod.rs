//! The report for a terminal: the likely cause first, one picture, the rest in brief.

mod evidence;
mod explanation;
mod page;
mod picture;

use std::collections::{BTreeMap, BTreeSet};

use page::{BAD, BOLD, FAINT, GOOD, Line, PLAIN, Page, WARNING};

use crate::model::{
    CaseReport, CriterionReport, Evidence, Explanation, Finding, Points, Reason, Report, Verdict,
};
use crate::text;

/// Mistakes and failures beyond these get no picture.
const MAX_PICTURES: usize = 3;
const MAX_NAMES: usize = 6;
/// With more cases than this, `open` is ignored, since the output would be too long.
const MAX_EXPANDED: usize = 5;
pub const HIDDEN_ADVICE: &str = "Only hidden cases fail. They try what the task describes and the \
    visible cases do not, so read it again, and try the smallest, the largest and the most unusual input that it allows.";
const NOT_ASSESSED: &str = "--";
/// Extra credit that was not earned is no failure.
const EXTRA: &str = "extra";
/// For part of the points that staff give, which is no failure.
const MARKED: &str = "mark";

/// With colour codes, which the stream that prints it may strip. `open` shows the cases in full.
pub fn render(report: &Report, open: bool) -> String {
    let mut page = Page::default();
    heading(&mut page, report);
    if let Some(fault) = &report.fault {
        page.line(0, &Line::of(WARNING.bold(), "Not graded. This is not a zero."));
        page.paragraph(2, PLAIN, fault);
    } else {
        rubric(&mut page, report);
    }
    build_error(&mut page, report);
    let assessed: Vec<&CaseReport> =
        report.cases.iter().filter(|case| !case.findings.is_empty()).collect();
    if open && assessed.len() <= MAX_EXPANDED {
        for mistake in &report.mistakes {
            explanation::heading(&mut page, &mistake.message, mistake.cases.len());
            page.paragraph(2, PLAIN, &format!("Hint: {}", mistake.hint));
        }
        report.explanations.iter().for_each(|one| explanation::draw(&mut page, one));
        for case in assessed {
            expand_case(&mut page, case);
        }
        report
            .cases
            .iter()
            .filter(|it| !it.trace.is_empty())
            .for_each(|it| explanation::trace(&mut page, it));
    } else {
        summarize_failures(&mut page, report);
    }
    notes(&mut page, report);
    page.finish()
}

/// Only what went wrong, without the score.
pub fn render_failures(report: &Report) -> String {
    let mut page = Page::default();
    build_error(&mut page, report);
    summarize_failures(&mut page, report);
    notes(&mut page, report);
    page.finish()
}

/// One finding without colour, for a format that holds plain text.
pub fn render_finding(lead: &str, item: &Finding) -> String {
    let mut page = Page::default();
    finding(&mut page, lead, item, false);
    unstyled(&page.finish())
}

/// An explanation without its heading and without colour.
pub fn render_explanation(shown: &Explanation) -> String {
    let mut page = Page::default();
    explanation::details(&mut page, shown);
    unstyled(&page.finish())
}

pub fn unstyled(styled: &str) -> String {
    anstream::adapter::strip_str(styled).to_string()
}

/// The failed cases that have something to show, and that no named mistake accounts for.
pub fn unexplained(report: &Report) -> impl Iterator<Item = &CaseReport> {
    report
        .cases
        .iter()
        .filter(|case| case.verdict.is_failure() && !case.explained && !case.findings.is_empty())
}

/// The text cut to `max_bytes`, with the cut marked.
pub fn truncate(text: &str, max_bytes: usize) -> String {
    const MARK: &str = "\n[... cut ...]";
    if text.len() <= max_bytes {
        return text.to_owned();
    }
    format!("{}{MARK}", &text[..text.floor_char_boundary(max_bytes.saturating_sub(MARK.len()))])
}

/// One piece of evidence on its own, such as an input.
pub fn render_evidence(shown: &Evidence) -> String {
    let mut page = Page::default();
    evidence::draw(&mut page, shown, true);
    page.finish()
}

fn heading(page: &mut Page, report: &Report) {
    let mut title = Line::of(BOLD, &report.assignment).add(PLAIN, "  ");
    title = title.add(PLAIN, report.graded_file().unwrap_or(&report.submission));
    if let Some(language) = &report.language {
        title = title.add(PLAIN, &format!(" ({language})"));
    }
    let score = match report.score {
        Some(score) => Line::of(
            if report.nothing_lost() { GOOD.bold() } else { BOLD },
            &format!(
                "{score} / {}",
                out_of(report, report.max_score, report.unassessed_of_maximum())
            ),
        ),
        None => Line::of(WARNING.bold(), "ungraded"),
    };
    page.line(0, &title.align_right(&score));
    let layers = report.confinement.join(", ");
    let layers = if layers.is_empty() { "none" } else { &layers };
    page.line(0, &Line::of(FAINT, &format!("confinement: {layers}")));
    page.gap();
}

fn is_partial(report: &Report) -> bool {
    report.cases.iter().any(|case| case.verdict == Verdict::Skipped)
}

/// A few chosen cases are scored out of their own points, or passing them would look like failing.
fn out_of(report: &Report, max_score: Points, unassessed: Points) -> Points {
    if is_partial(report) { max_score - unassessed } else { max_score }
}

fn rubric(page: &mut Page, report: &Report) {
    let widest = |of: &dyn Fn(&CriterionReport) -> Line| {
        report.criteria.iter().map(|c| of(c).width()).max().unwrap_or(0)
    };
    let names = widest(&|criterion| Line::of(PLAIN, &criterion.name));
    let scores = widest(&|criterion| Line::of(PLAIN, &criterion.score.to_string()));
    let maximum = |criterion: &CriterionReport| match status_label(criterion) {
        NOT_ASSESSED => criterion.max_score,
        _ => out_of(report, criterion.max_score, criterion.unassessed_points),
    };
    let maximums = widest(&|criterion| Line::of(PLAIN, &maximum(criterion).to_string()));
    for criterion in &report.criteria {
        let word = status_label(criterion);
        let (style, score) = match word {
            NOT_ASSESSED => (FAINT, "-".to_owned()),
            EXTRA | MARKED => (FAINT, criterion.score.to_string()),
            _ => (if criterion.nothing_lost() { GOOD } else { BAD }, criterion.score.to_string()),
        };
        let line = Line::of(style, word).pad_to(6).add(PLAIN, &criterion.name).pad_to(names + 9);
        let line =
            line.add(PLAIN, &format!("{score:>scores$} / {:<maximums$}   ", maximum(criterion)));
        let remark = if report.build_error.is_some() { String::new() } else { remark(criterion) };
        page.line(2, &line.add(FAINT, &remark));
    }
    for adjustment in &report.adjustments {
        let sign = if adjustment.points > Points::ZERO { "+" } else { "" };
        page.paragraph(2, WARNING, &format!("{sign}{}: {}", adjustment.points, adjustment.reason));
    }
    if report.unassessed_of_maximum() > Points::ZERO {
        page.gap();
        page.paragraph(2, WARNING, &unassessed(report));
    }
}

pub fn unassessed(report: &Report) -> String {
    let (all, maximum) = (report.unassessed_of_maximum(), report.max_score);
    let manual = report.criteria.iter().filter(|c| c.manual && !c.extra_credit);
    let manual: Points = manual.map(|c| c.unassessed_points).sum();
    if is_partial(report) {
        format!("{all} of the {maximum} points were not assessed in this run.")
    } else if manual == all {
        format!("{all} of the {maximum} points are given by staff.")
    } else if manual == Points::ZERO {
        format!("{all} of the {maximum} points are still hidden: your instructor assesses them.")
    } else {
        format!(
            "{} of the {maximum} points are still hidden, and staff give {manual} more.",
            all - manual
        )
    }
}

/// The label printed before a criterion.
pub fn status_label(criterion: &CriterionReport) -> &'static str {
    if criterion.assessed_cases == 0 && criterion.unassessed_points > Points::ZERO {
        NOT_ASSESSED
    } else if criterion.nothing_lost() {
        "ok"
    } else if criterion.extra_credit {
        EXTRA
    } else if criterion.manual {
        MARKED
    } else {
        "FAIL"
    }
}

fn build_error(page: &mut Page, report: &Report) {
    if let Some(error) = &report.build_error {
        page.gap();
        page.line(0, &Line::of(BAD, "Nothing could be run"));
        finding(page, "", error, true);
    }
}

fn notes(page: &mut Page, report: &Report) {
    for remark in report.remarks() {
        page.gap();
        page.paragraph(0, FAINT, &remark);
    }
}

pub fn remark(criterion: &CriterionReport) -> String {
    let (failed, assessed) = (criterion.failed_cases.len(), criterion.assessed_cases);
    let remark = match &criterion.note {
        Some(note) => note.clone(),
        None if failed > 0 && assessed > 1 => format!("{failed} of {assessed} cases failed"),
        None if criterion.manual => "given by staff".to_owned(),
        None if criterion.hidden => "hidden".to_owned(),
        None if failed == 0 && assessed > 0 && criterion.is_unassessed() => {
            "passes so far; its points go by other cases".to_owned()
        }
        None => String::new(),
    };
    if !criterion.extra_credit {
        return remark;
    }
    if remark.is_empty() { "extra credit".to_owned() } else { format!("extra credit; {remark}") }
}

/// In the order of the points that they cost, named or not.
fn summarize_failures(page: &mut Page, report: &Report) {
    let (before, after) = report.reasons_around_unnamed();
    let named = |page: &mut Page, reason: &Reason<'_>| {
        let mistake = match *reason {
            Reason::Mistake(mistake) => mistake,
            Reason::Explanation(one) => {
                explanation::draw(page, one);
                let is_early = report.explanations.iter().take(MAX_PICTURES).any(|it| it == one);
                if let Some(case) = report.example_of(one).filter(|_| is_early) {
                    if !is_blamed(case) {
                        return first_finding(page, report, case);
                    }
                    page.gap();
                    let lead = format!("Case {} ({}): ", case.name, case.verdict);
                    case.findings
                        .iter()
                        .take(1)
                        .for_each(|first| finding(page, &lead, first, false));
                    rerun_command(page, report, &case.name);
                }
                return;
            }
        };
        explanation::heading(page, &mistake.message, mistake.cases.len());
        if report.mistakes.iter().take(MAX_PICTURES).any(|first| first == mistake) {
            finding(page, &format!("On {}: ", mistake.example), &mistake.finding, false);
        }
        report
            .explanations_of(mistake)
            .into_iter()
            .for_each(|fix| explanation::draw_within(page, fix));
        page.paragraph(2, PLAIN, &format!("Hint: {}", mistake.hint));
        rerun_command(page, report, &mistake.example);
    };
    before.iter().for_each(|reason| named(page, reason));

    let is_unexplained = |case: &&CaseReport| {
        case.verdict.is_failure() && !case.explained && report.build_error.is_none()
    };
    let (mut rest, hidden): (Vec<&CaseReport>, Vec<&CaseReport>) =
        report.cases.iter().filter(is_unexplained).partition(|case| !case.findings.is_empty());
    let examples = report.explanations.iter().take(MAX_PICTURES).filter(|it| it.mistake.is_none());
    let examples = Vec::from_iter(examples.filter_map(|it| report.example_of(it)));
    rest.retain(|case| !is_blamed(case) || examples.iter().all(|it| it.name != case.name));
    let untold: BTreeSet<&String> =
        report.untold_failures().into_iter().map(|it| &it.name).collect();
    let mut pictures = MAX_PICTURES.saturating_sub(report.mistakes.len()).clamp(1, 2);
    let mut criteria: Vec<&CriterionReport> = report.criteria.iter().collect();
    criteria.sort_by_key(|criterion| {
        criterion.score + criterion.unassessed_points - criterion.max_score
    });
    let mut shown: Vec<&CaseReport> = Vec::new();
    for criterion in criteria {
        let is_in_criterion = |case: &CaseReport| criterion.failed_cases.contains(&case.name);
        let is_new = |case: &CaseReport| shown.iter().all(|other| !same_first_finding(case, other));
        let smallest = (0..rest.len())
            .filter(|&i| {
                untold.contains(&rest[i].name) && is_in_criterion(rest[i]) && is_new(rest[i])
            })
            .min_by_key(|&i| finding_size(rest[i]));
        // A linter's findings are told nowhere else.
        let has_room = |index: &usize| pictures > 0 || rest[*index].lint.is_some();
        if let Some(index) = smallest
            .filter(|index| has_room(index) && !shown.iter().any(|case| is_in_criterion(case)))
        {
            let case = rest[index];
            first_finding(page, report, case);
            if is_blamed(case) {
                rest.remove(index);
            }
            shown.push(case);
            pictures = pictures.saturating_sub(1);
        }
    }
    after.iter().for_each(|reason| named(page, reason));
    page.gap();
    by_verdict(page, "Also failed", &rest);
    by_verdict(page, "Hidden cases", &hidden);
    if report.fails_only_hidden_cases() {
        page.paragraph(2, PLAIN, HIDDEN_ADVICE);
    }
}

/// False if all the tests ended together, and it is not known in which.
fn is_blamed(case: &CaseReport) -> bool {
    !case.findings.iter().any(|first| first.of_whole_run)
}

fn first_finding(page: &mut Page, report: &Report, case: &CaseReport) {
    let title =
        if is_blamed(case) { format!("Case {}", case.name) } else { "The run of all tests".into() };
    heading_with_verdict(page, &title, case.verdict);
    case.findings.iter().take(1).for_each(|first| finding(page, "", first, false));
    if is_blamed(case) {
        rerun_command(page, report, &case.name);
    }
}

/// Whether two cases begin with the same words about the same line.
fn same_first_finding(case: &CaseReport, other: &CaseReport) -> bool {
    let first = |case: &CaseReport| {
        case.findings.first().map(|first| {
            (first.message.split(' ').take(2).collect::<String>(), first.location.clone())
        })
    };
    first(case) == first(other)
}

/// The size of a case's first finding, its input included.
fn finding_size(case: &CaseReport) -> usize {
    let size = |first: &Finding| serde_json::to_vec(first).map_or(0, |json| json.len());
    case.findings.first().map_or(0, size)
}

fn by_verdict(page: &mut Page, title: &str, cases: &[&CaseReport]) {
    let mut groups: BTreeMap<Verdict, Vec<&str>> = BTreeMap::new();
    for case in cases {
        groups.entry(case.verdict).or_default().push(&case.name);
    }
    for (verdict, names) in groups {
        let names = text::some_of(&names, MAX_NAMES);
        page.paragraph(0, PLAIN, &format!("{title} ({verdict}): {names}"));
    }
}

fn heading_with_verdict(page: &mut Page, title: &str, verdict: Verdict) {
    page.gap();
    let style = if verdict.is_failure() { BAD } else { GOOD };
    page.line(0, &Line::of(BOLD, &format!("{title}: ")).add(style, &verdict.to_string()));
}

fn expand_case(page: &mut Page, case: &CaseReport) {
    heading_with_verdict(page, &format!("Case {}", case.name), case.verdict);
    for item in &case.findings {
        finding(page, "", item, true);
    }
    for detail in case.findings.iter().flat_map(|item| &item.detail) {
        evidence::draw(page, detail, true);
    }
}

fn finding(page: &mut Page, lead: &str, finding: &Finding, whole: bool) {
    page.paragraph(2, PLAIN, &format!("{lead}{}", finding.message));
    if let Some(location) = &finding.location {
        page.line(2, &Line::of(PLAIN, "At ").add(BOLD, &location.to_string()));
    }
    for shown in &finding.evidence {
        evidence::draw(page, shown, whole);
    }
}

fn rerun_command(page: &mut Page, report: &Report, case: &str) {
    if let Some(command) = &report.command {
        let case = text::quoted(&globset::escape(case));
        page.line(2, &Line::of(PLAIN, "Try it: ").add(BOLD, &format!("{command} --only {case}")));
    }
}
