//! From a package's groups and graders to criteria that give the same score.

use super::data::{Group, Test};
use crate::authoring::yaml::{YamlFile, cannot_import};
use crate::model::{Amount, AuthorError};

const PASS_FAIL_POINTS: f64 = 100.0;
pub const SAMPLES: &str = "sample";

/// What becomes one criterion.
#[derive(Clone, Debug)]
pub struct ScoreGroup {
    /// The name of its group.
    pub name: String,
    pub points: f64,
    pub all_or_nothing: bool,
    pub tests: Vec<Test>,
    /// The names of groups that must pass.
    pub requires: Vec<String>,
}

impl ScoreGroup {
    fn new(group: &Group, points: f64, all_or_nothing: bool) -> ScoreGroup {
        ScoreGroup {
            name: group.name.clone(),
            points,
            all_or_nothing,
            tests: group.all_tests(),
            requires: Vec::new(),
        }
    }
}

/// `gives_scores` tells whether the checker may give a test part of its points.
pub fn parts(
    problem: &YamlFile,
    root: &Group,
    gives_scores: bool,
) -> Result<Vec<ScoreGroup>, AuthorError> {
    let Some(secret) = root.child("secret") else {
        let samples = root.child(SAMPLES).ok_or_else(|| {
            cannot_import("a package without tests", "data/").help(
                "put .in and .ans files in data/secret; if a tool generates them, run it first",
            )
        })?;
        return Ok(vec![ScoreGroup::new(samples, PASS_FAIL_POINTS, true)]);
    };
    if root.any(&|group| group.setting("grading").text("grading").as_deref() == Some("custom")) {
        return Err(cannot_import("a custom grader", "graders/"));
    }
    // Packages that claim the later version often keep the earlier one's keys.
    let has_legacy_keys = |group: &Group| {
        ["accept_score", "grader_flags"].iter().any(|key| group.setting(key).has(key))
    };
    let is_legacy = problem.is_legacy() || root.any(&has_legacy_keys);
    let mut parts = if !problem.words("type").iter().any(|word| word == "scoring") {
        vec![ScoreGroup {
            requires: vec![SAMPLES.to_owned()],
            ..ScoreGroup::new(secret, PASS_FAIL_POINTS, true)
        }]
    } else if problem.text("grading.objective").as_deref() == Some("min") {
        return Err(cannot_import("a score that is to be minimised", &problem.file));
    } else if is_legacy {
        legacy_root(root, secret, gives_scores)?
    } else {
        modern(secret, gives_scores)?
    };
    match root.child(SAMPLES) {
        Some(samples) if parts.iter().all(|part| part.name != SAMPLES) => {
            parts.insert(0, ScoreGroup::new(samples, 0.0, false))
        }
        Some(_) => {}
        None => parts.iter_mut().for_each(|part| part.requires.retain(|name| name != SAMPLES)),
    }
    Ok(parts)
}

/// How the legacy default grader treats a group.
struct LegacyGrader {
    /// `sum`, `avg`, `min` or `max`.
    rule: String,
    /// The group keeps its score although something in it is rejected.
    keeps_score: bool,
    continues: bool,
    ignores_samples: bool,
}

impl LegacyGrader {
    fn of(group: &Group) -> LegacyGrader {
        let flags = group.setting("grader_flags").words("grader_flags");
        let last_of =
            |choices: &[&str]| flags.iter().rfind(|flag| choices.contains(&flag.as_str())).cloned();
        LegacyGrader {
            rule: last_of(&["sum", "avg", "min", "max"]).unwrap_or_else(|| "sum".to_owned()),
            keeps_score: last_of(&["accept_if_any_accepted"]).is_some()
                || last_of(&["worst_error", "first_error", "always_accept"]).as_deref()
                    == Some("always_accept"),
            continues: group.setting("on_reject").text("on_reject").as_deref() == Some("continue"),
            ignores_samples: last_of(&["ignore_sample"]).is_some(),
        }
    }
}

fn legacy_root(
    root: &Group,
    secret: &Group,
    gives_scores: bool,
) -> Result<Vec<ScoreGroup>, AuthorError> {
    let grading = LegacyGrader::of(root);
    let Some(samples) = root.child(SAMPLES).filter(|_| !grading.ignores_samples) else {
        return legacy(secret, gives_scores);
    };
    if grading.rule != "sum" || legacy(samples, gives_scores)?.iter().any(|part| part.points > 0.0)
    {
        return legacy(root, gives_scores);
    }
    let mut parts = legacy(secret, gives_scores)?;
    if !(grading.keeps_score && grading.continues) {
        parts.iter_mut().for_each(|part| part.requires.push(SAMPLES.to_owned()));
    }
    Ok(parts)
}

fn legacy(group: &Group, gives_scores: bool) -> Result<Vec<ScoreGroup>, AuthorError> {
    let refuse = |what: &str| {
        Err(cannot_import(
            format_args!("the scoring of data/{}: {what}", group.name),
            &group.file(),
        ))
    };
    let number = |key| group.setting(key).number(key);
    if number("reject_score")?.is_some_and(|score| score > 0.0) {
        return refuse("`reject_score` pays for failed tests");
    }
    let (grading, count) = (LegacyGrader::of(group), group.tests.len() as f64);
    let mut tests = group.tests.clone();
    let mut each = number("accept_score")?.unwrap_or(1.0);
    if gives_scores && !tests.is_empty() {
        let most = group
            .setting("range")
            .words("range")
            .last()
            .and_then(|most| Amount::new(most.parse().ok()?));
        let Some(most) = most else {
            return refuse("the validator's score has no upper bound in `range`");
        };
        each = if grading.rule == "sum" { most.get() / count } else { most.get() };
        tests.iter_mut().for_each(|test| test.matching.out_of = Amount::new(each));
    }

    let inner: Vec<Vec<ScoreGroup>> =
        group.groups.iter().map(|inner| legacy(inner, gives_scores)).collect::<Result<_, _>>()?;
    let members = tests.len() + inner.len();
    let scale = if grading.rule == "avg" { 1.0 / members as f64 } else { 1.0 };
    let adds_up = ["sum", "avg"].contains(&grading.rule.as_str());
    if members == 1 || (grading.keeps_score && grading.continues && adds_up) {
        let own = (!tests.is_empty())
            .then(|| ScoreGroup { tests, ..ScoreGroup::new(group, each * count, false) });
        let parts = own.into_iter().chain(inner.into_iter().flatten());
        return Ok(parts.map(|part| ScoreGroup { points: part.points * scale, ..part }).collect());
    }
    if grading.keeps_score && grading.rule != "min" {
        return refuse(if adds_up {
            "it stops at the first failure, and keeps the points so far"
        } else {
            "the best result counts"
        });
    }
    let is_whole = |parts: &Vec<ScoreGroup>| matches!(&parts[..], [part] if part.all_or_nothing || part.tests.len() == 1);
    if gives_scores || !inner.iter().all(is_whole) {
        return refuse("it gives partial scores, but one failure cancels them");
    }
    let worths = tests.iter().map(|_| each).chain(inner.iter().flatten().map(|part| part.points));
    let points = match grading.rule.as_str() {
        "min" => worths.fold(f64::INFINITY, f64::min),
        "max" => worths.fold(0.0, f64::max),
        _ => worths.sum::<f64>() * scale,
    };
    Ok(vec![ScoreGroup::new(group, points, true)])
}

fn modern(secret: &Group, gives_scores: bool) -> Result<Vec<ScoreGroup>, AuthorError> {
    let whole = modern_part(secret, Some(PASS_FAIL_POINTS), "sum", gives_scores);
    let is_group = |group: &Group| group.own.is_some();
    if !secret.groups.iter().any(is_group) {
        return Ok(vec![whole?]);
    }
    let refuse = |what: &str| {
        Err(cannot_import(format_args!("the scoring of data/secret: {what}"), &secret.file()))
    };
    if !secret.tests.is_empty() || !secret.groups.iter().all(is_group) {
        return refuse("it holds both groups and tests");
    }
    let parts =
        secret.groups.iter().map(|group| modern_part(group, None, "pass-fail", gives_scores));
    let mut parts: Vec<ScoreGroup> = parts.collect::<Result<_, _>>()?;
    let own = secret.own.clone().unwrap_or_default();
    parts.iter_mut().for_each(|part| part.requires.extend(own.words("require_pass")));
    match aggregation(&own).as_deref() {
        None | Some("sum") => Ok(parts),
        _ if !parts.iter().all(|part| part.all_or_nothing) => {
            refuse("it takes the least of partial scores")
        }
        Some("min") => Ok(vec![ScoreGroup {
            points: parts.iter().map(|part| part.points).fold(f64::INFINITY, f64::min),
            ..whole?
        }]),
        Some(_) => Ok(vec![whole?]),
    }
}

/// The keys under `scoring` are those of the later version's drafts.
fn aggregation(own: &YamlFile) -> Option<String> {
    own.text("score_aggregation").or_else(|| own.text("scoring.aggregation"))
}

fn modern_part(
    group: &Group,
    usual_points: Option<f64>,
    usual_rule: &str,
    gives_scores: bool,
) -> Result<ScoreGroup, AuthorError> {
    let refuse = |what: &str| {
        cannot_import(format_args!("the scoring of data/{}: {what}", group.name), &group.file())
    };
    let own = group.own.clone().unwrap_or_default();
    let points = own.number("max_score")?.or(own.number("scoring.score")?).or(usual_points);
    let points = points.ok_or_else(|| refuse("its `max_score` is unbounded"))?;
    let mut part =
        ScoreGroup { requires: own.words("require_pass"), ..ScoreGroup::new(group, points, true) };
    match aggregation(&own).as_deref().unwrap_or(usual_rule) {
        "sum" => {
            let each = Amount::new(points / part.tests.len() as f64).filter(|_| gives_scores);
            part.tests.iter_mut().for_each(|test| test.matching.out_of = each);
            part.all_or_nothing = false;
        }
        "min" if gives_scores => return Err(refuse("it takes the least of partial scores")),
        "min" | "pass-fail" => {}
        other => return Err(refuse(&format!("`{other}` is not a known aggregation"))),
    }
    Ok(part)
}
