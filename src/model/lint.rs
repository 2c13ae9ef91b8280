//! What a linter found, and what that costs.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Credit, Evidence, Finding, Location, Points};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Lint {
    pub tool: String,
    /// The criterion's points, and so the most that the findings can cost.
    pub points: Points,
    /// What one finding costs.
    pub each: Points,
    /// How many findings of one rule cost points.
    pub per_rule: usize,
    /// How many findings each rule has.
    pub counts: BTreeMap<String, usize>,
    /// In the order of their lines. Of very many, only the first of each rule are here.
    pub findings: Vec<LintFinding>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct LintFinding {
    /// The same for as long as the rule and the text of the line are.
    pub id: String,
    pub rule: String,
    pub message: String,
    pub location: Location,
}

impl LintFinding {
    pub fn in_words(&self) -> String {
        match self.rule == self.message {
            true => self.message.clone(),
            false => format!("{} ({})", self.message, self.rule),
        }
    }
}

impl Lint {
    /// What this many findings of one rule cost.
    pub fn cost_of(&self, count: usize) -> Points {
        self.each.share(&Credit::ratio(count.min(self.per_rule) as u64, 1)).min(self.points)
    }

    pub fn score(&self) -> Points {
        let cost: Points = self.counts.values().map(|count| self.cost_of(*count)).sum();
        self.points - cost.min(self.points)
    }

    /// Without the findings that have these ids.
    pub fn without(&self, dismissed: &[String]) -> Lint {
        let mut rest = self.clone();
        for gone in rest.findings.extract_if(.., |finding| dismissed.contains(&finding.id)) {
            rest.counts.entry(gone.rule).and_modify(|count| *count = count.saturating_sub(1));
        }
        rest.counts.retain(|_, count| *count > 0);
        rest
    }

    /// All the findings as one. `None` if there are none.
    pub fn summary(&self) -> Option<Finding> {
        let Lint { tool, each, per_rule, .. } = self;
        let count = Some(self.counts.values().sum::<usize>()).filter(|count| *count > 0)?;
        let things = if count == 1 { "1 thing".to_owned() } else { format!("{count} things") };
        let cost = self.points - self.score();
        let message = format!(
            "{tool} found {things} to tidy, for a cost of {cost}. Each costs {each}, and at most {per_rule} of one rule count."
        );
        let lines = self.findings.iter().map(|it| format!("{}: {}\n", it.location, it.in_words()));
        let unlisted = Some(count - self.findings.len().min(count)).filter(|more| *more > 0);
        let listed: String =
            lines.chain(unlisted.map(|more| format!("[... and {more} more ...]\n"))).collect();
        Some(Finding::new(message).with(Evidence::log("What it found", &listed)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lint(rules: &str) -> Lint {
        let finding = |(at, rule): (usize, char)| LintFinding {
            id: at.to_string(),
            rule: rule.into(),
            message: String::new(),
            location: Location::new("a.py".into(), 1),
        };
        let counts = rules.chars().map(|rule| (rule.into(), rules.matches(rule).count())).collect();
        let (points, each) = (Points::whole(3), Points::from_hundredths(50));
        let findings = rules.char_indices().map(finding).collect();
        Lint { tool: "t".into(), points, each, per_rule: 3, counts, findings }
    }

    #[test]
    fn a_rule_costs_up_to_its_limit_and_the_score_stops_at_zero() {
        let scores = ["", "a", "aaaaab", "aaabbbccc"].map(|rules| lint(rules).score().to_string());
        assert_eq!(scores, ["3", "2.5", "1", "0"]);
    }

    #[test]
    fn a_dismissed_finding_makes_way_for_the_next_of_its_rule() {
        let after =
            |ids: &str| lint("aaaab").without(&Vec::from_iter(ids.chars().map(String::from)));
        assert_eq!(
            ["0", "01", "4", "9"].map(|ids| after(ids).score().to_string()),
            ["1", "1.5", "1.5", "1"]
        );
        assert_eq!(after("01234").summary(), None);
    }
}
