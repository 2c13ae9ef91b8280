//! Counting only so many Gradescope submissions in a length of time. Beyond that, the earlier result
//! stands. Times come from the metadata and never from the clock, so a regrade decides the same.

use std::fmt;
use std::str::FromStr;

use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use jiff::{RoundMode, SignedDuration, Span, SpanRelativeTo, Timestamp, TimestampRound, Unit};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::text;

/// The key in a result's `extra_data` for its output without our notice.
const OWN_OUTPUT: &str = "output_without_limit";
const MAX_WINDOW: SignedDuration = SignedDuration::from_hours(24 * 366);

#[derive(Clone, Copy, Debug)]
pub struct SubmissionLimit {
    count: usize,
    window: SignedDuration,
}

/// What is needed of `submission_metadata.json`.
#[derive(Deserialize)]
pub struct Metadata {
    created_at: Time,
    #[serde(default)]
    previous_submissions: Vec<Previous>,
}

#[derive(Deserialize)]
struct Previous {
    submission_time: Time,
    /// A number or a string. Null while it has none.
    #[serde(default)]
    score: Value,
    autograder_error: Option<bool>,
    /// Only the latest has these.
    results: Option<Map<String, Value>>,
}

/// An instant, and the offset that it was written with.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
struct Time(Timestamp, Offset);

impl TryFrom<String> for Time {
    type Error = jiff::Error;

    fn try_from(written: String) -> Result<Time, jiff::Error> {
        let offset = Pieces::parse(&written)?.to_numeric_offset();
        Ok(Time(written.parse()?, offset.unwrap_or(Offset::UTC)))
    }
}

impl Previous {
    /// `None` if the autograder failed on it or has not finished, which uses up no submission.
    fn score(&self) -> Option<f64> {
        let score = self.score.as_f64().or_else(|| self.score.as_str()?.parse().ok());
        score.filter(|_| self.autograder_error != Some(true))
    }

    /// Its results. If Gradescope left them out, the score alone, which may include hidden cases.
    fn results(&self) -> Map<String, Value> {
        let given = self.results.clone().filter(|results| results.contains_key("score"));
        given.unwrap_or_else(|| {
            let test = json!({"name": "Earlier result", "score": self.score(), "visibility": "after_published"});
            Map::from_iter([("score".into(), json!(self.score())), ("tests".into(), json!([test]))])
        })
    }
}

impl FromStr for SubmissionLimit {
    type Err = String;

    fn from_str(written: &str) -> Result<SubmissionLimit, String> {
        let read = || {
            let (count, length) = written.split_once('/')?;
            // `4/day` is `4/1day`.
            let one = if length.trim().starts_with(char::is_alphabetic) { "1" } else { "" };
            let span: Span = format!("{one}{}", length.trim().to_lowercase()).parse().ok()?;
            let window = span.to_duration(SpanRelativeTo::days_are_24_hours()).ok()?;
            let count = count.trim().parse().ok().filter(|count| *count > 0)?;
            let is_sensible = (SignedDuration::from_secs(1)..=MAX_WINDOW).contains(&window);
            is_sensible.then_some(SubmissionLimit { count, window })
        };
        read().ok_or_else(|| {
            "give a number of submissions and a length of time up to a year, such as 4/24h"
                .to_owned()
        })
    }
}

impl fmt::Display for SubmissionLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{:#}", self.count, self.window)
    }
}

impl SubmissionLimit {
    /// The results to give Gradescope, where `graded` are those of the present submission.
    pub fn apply(&self, metadata: &Metadata, graded: Map<String, Value>) -> Map<String, Value> {
        let Time(now, offset) = metadata.created_at;
        let is_earlier = |one: &&Previous| one.submission_time.0 < now && one.score().is_some();
        let mut earlier: Vec<_> = metadata.previous_submissions.iter().filter(is_earlier).collect();
        earlier.sort_by_key(|one| one.submission_time.0);
        let mut recent = self.counted(earlier.iter().map(|one| one.submission_time.0), now);
        let is_over = recent.len() >= self.count;
        recent.extend((!is_over).then_some(now));

        let rule =
            format!("The limit is {} in {:#}.", text::count(self.count, "submission"), self.window);
        let outlook = match recent.first().filter(|_| recent.len() >= self.count) {
            Some(oldest) => format!("The next one counts from {}.", self.expiry(*oldest, offset)),
            None => format!("You have {} left.", self.count - recent.len()),
        };
        let standing = earlier.last().filter(|_| is_over).map(|latest| latest.results());
        match standing {
            None => with_notice(graded, &format!("This submission counts. {rule} {outlook}")),
            // Gradescope regrades only the latest submission, so a mended spec must reach it.
            Some(standing) if is_of_other_spec(&standing, &graded) => {
                let why = "This submission is over the limit, but the tests have changed, so it was graded.";
                with_notice(graded, &format!("{why} {rule} {outlook}"))
            }
            Some(standing) => {
                let why = "This submission does not count, and your earlier result stands.";
                with_notice(standing, &format!("{why} {rule} {outlook}"))
            }
        }
    }

    /// Of these times in order, those that counted and still do at `now`. One that was over the limit
    /// does not put off the next.
    fn counted(&self, times: impl Iterator<Item = Timestamp>, now: Timestamp) -> Vec<Timestamp> {
        let mut recent: Vec<Timestamp> = Vec::new();
        for time in times {
            recent.retain(|other| time.duration_since(*other) < self.window);
            recent.extend((recent.len() < self.count).then_some(time));
        }
        recent.retain(|other| now.duration_since(*other) < self.window);
        recent
    }

    /// The first whole minute at which a submission no longer counts against the limit.
    fn expiry(&self, submitted: Timestamp, offset: Offset) -> String {
        let up = TimestampRound::new().smallest(Unit::Minute).mode(RoundMode::Ceil);
        let end = submitted.checked_add(self.window).and_then(|end| end.round(up));
        let clock = offset.to_datetime(end.unwrap_or(Timestamp::MAX));
        format!("{} (UTC{offset})", clock.strftime("%Y-%m-%d %H:%M"))
    }
}

fn is_of_other_spec(earlier: &Map<String, Value>, graded: &Map<String, Value>) -> bool {
    let [old, new] = [earlier, graded].map(|results| results.get("extra_data")?.get("spec_digest"));
    old.is_some() && old != new
}

/// With the notice before the output, in place of any earlier one.
fn with_notice(mut results: Map<String, Value>, notice: &str) -> Map<String, Value> {
    let mut extra =
        results.get("extra_data").and_then(Value::as_object).cloned().unwrap_or_default();
    let own = extra.entry(OWN_OUTPUT).or_insert(results.remove("output").unwrap_or_default());
    let output = format!("{notice}\n\n{}", own.as_str().unwrap_or_default());
    results.insert("output".into(), output.trim_end().into());
    results.insert("output_format".into(), "text".into());
    results.insert("extra_data".into(), extra.into());
    results
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_limit_is_a_count_and_a_length() {
        for (written, read) in
            [("4/24h", "4/24h"), (" 4 / day", "4/24h"), ("1/90 minutes", "1/1h 30m")]
        {
            assert_eq!(written.parse::<SubmissionLimit>().unwrap().to_string(), read);
            assert_eq!(read.parse::<SubmissionLimit>().unwrap().to_string(), read);
        }
        for written in ["4", "0/1h", "4/0h", "4/-1h", "4/24", "4/1h'", "4/400d"] {
            assert!(written.parse::<SubmissionLimit>().is_err(), "{written}");
        }
    }

    proptest! {
        #![proptest_config(crate::model::properties::seeded(256))]

        /// Submission number `n` would score `n`.
        #[test]
        fn a_submission_counts_exactly_when_its_window_has_room(
            count in 1..4usize,
            steps in prop::collection::vec((1..15i64, prop::bool::weighted(0.2)), 1..25),
        ) {
            let limit: SubmissionLimit = format!("{count}/24h").parse().unwrap();
            let (mut hour, mut counted, mut previous) = (0, Vec::new(), Vec::<Value>::new());
            for (number, (gap, is_error)) in steps.into_iter().enumerate() {
                hour += gap;
                let time = Timestamp::from_second(hour * 3600).unwrap().to_string();
                let mut entry = json!({"submission_time": time, "score": 0, "autograder_error": is_error});
                if !is_error {
                    let metadata = json!({"created_at": time, "previous_submissions": previous});
                    let graded = Map::from_iter([("score".into(), json!(number as f64))]);
                    let results = limit.apply(&serde_json::from_value(metadata).unwrap(), graded);
                    if counted.iter().filter(|(at, _)| hour - at < 24).count() < count {
                        counted.push((hour, number as f64));
                    }
                    prop_assert_eq!(results["score"].as_f64(), counted.last().map(|last| last.1));
                    prop_assert_eq!(results["output"].as_str().unwrap().matches("The limit").count(), 1);
                    (entry["score"], entry["results"]) = (results["score"].to_string().into(), results.into());
                }
                previous.iter_mut().for_each(|older| older["results"] = Value::Null);
                previous.insert(0, entry);
            }
        }
    }
}
