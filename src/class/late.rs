//! The late policy: a due date, a grace period, and a penalty for each day or hour begun.

use std::fmt;
use std::str::FromStr;

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span, Timestamp};

use crate::model::Points;
use crate::results::{LatePenalty, PenaltyAmount, Timing};
use crate::submission::table::parse_number;
use crate::submission::{ParsedTime, Zone};
use crate::text;

const HOUR_SECONDS: i64 = 60 * 60;
const DAY_SECONDS: i64 = 24 * HOUR_SECONDS;

#[derive(Clone, Debug)]
pub struct LatePolicy {
    pub due: DueDate,
    pub grace: GracePeriod,
    pub penalty: Option<LateRate>,
    pub cap: Option<PenaltyAmount>,
}

#[derive(Clone, Debug)]
pub struct DueDate {
    /// The last second that is on time.
    pub last: Timestamp,
    /// The course's zone, in which times without one are read and days are counted.
    pub zone: TimeZone,
}

impl FromStr for DueDate {
    type Err = String;

    fn from_str(written: &str) -> Result<DueDate, String> {
        let time = ParsedTime::parse(written, None)?;
        const EXAMPLES: &str =
            "as in \"2026-03-02 23:59 America/Chicago\" or \"2026-03-02 23:59 -06:00\"";
        match &time.zone {
            Zone::Known(zone) => Ok(DueDate { last: time.end(zone)?, zone: zone.clone() }),
            Zone::Abbreviation(given) => Err(format!(
                "`{given}` is ambiguous, since countries use the same abbreviations for different \
                 time zones; give a name or an offset, {EXAMPLES}"
            )),
            Zone::Unstated => Err(format!("add a time zone by name or offset, {EXAMPLES}")),
        }
    }
}

impl DueDate {
    /// The same time of day, `days` after `from`, across any change of daylight saving time.
    pub fn days_after(&self, from: Timestamp, days: i64) -> Option<Timestamp> {
        let span = Span::new().try_days(days).ok()?;
        self.zone.to_timestamp(self.zone.to_datetime(from).checked_add(span).ok()?).ok()
    }

    pub fn format(&self, instant: Timestamp) -> String {
        let clock = self.zone.to_datetime(instant).strftime("%Y-%m-%d %H:%M");
        format!("{clock} {}", self.zone.to_offset_info(instant).abbreviation())
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct GracePeriod(SignedDuration);

impl FromStr for GracePeriod {
    type Err = String;

    fn from_str(written: &str) -> Result<GracePeriod, String> {
        let span = written.parse::<Span>().ok();
        let length =
            span.and_then(|s| s.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok());
        let length = length.or((written == "0").then_some(SignedDuration::ZERO));
        let length = length.filter(|length| !length.is_negative());
        length
            .map(GracePeriod)
            .ok_or_else(|| "give a length of time, such as 15m, 2h or 1d".to_owned())
    }
}

/// Points, or a percentage such as `10%`.
pub fn parse_penalty(written: &str) -> Result<PenaltyAmount, String> {
    let percent = written.trim().strip_suffix('%');
    let size = parse_number(percent.unwrap_or(written)).ok().filter(|size| *size >= Points::ZERO);
    size.map(|size| PenaltyAmount { size, is_percent: percent.is_some() })
        .ok_or_else(|| "give points, such as 5, or a share of the maximum, such as 10%".to_owned())
}

/// What lateness costs: `10%`, `5/day` or `1%/hour`.
#[derive(Clone, Copy, Debug, Default)]
pub struct LateRate {
    amount: PenaltyAmount,
    is_hourly: bool,
}

impl FromStr for LateRate {
    type Err = String;

    fn from_str(written: &str) -> Result<LateRate, String> {
        let (amount, period) = written.split_once('/').unwrap_or((written, "day"));
        let is_hourly = match &*period.trim().to_lowercase() {
            "hour" | "hr" | "h" => true,
            "day" | "d" => false,
            _ => return Err("end it with /day or /hour, as in 1%/hour".to_owned()),
        };
        Ok(LateRate { amount: parse_penalty(amount)?, is_hourly })
    }
}

impl LatePolicy {
    /// The days begun since the deadline. Past the grace period, they count from the deadline itself.
    pub fn days_late(&self, deadline: Timestamp, submitted: Timestamp) -> u32 {
        let over = submitted.duration_since(deadline);
        if over <= self.grace.0 {
            return 0;
        }
        let is_within =
            |&days: &i64| self.due.days_after(deadline, days).is_none_or(|end| submitted <= end);
        let days = ((over.as_secs() / DAY_SECONDS).max(1)..).find(is_within);
        days.and_then(|days| days.try_into().ok()).unwrap_or(u32::MAX)
    }

    /// The days or hours that cost points, once `paid` days are taken off.
    fn periods_charged(&self, deadline: Timestamp, submitted: Timestamp, paid: u32) -> u32 {
        let days = self.days_late(deadline, submitted).saturating_sub(paid);
        if days == 0 || !self.penalty.is_some_and(|rate| rate.is_hourly) {
            return days;
        }
        // Going by the clock would move a deadline that lies in the hour that autumn repeats.
        let moved = self.due.days_after(deadline, paid.into()).filter(|_| paid > 0);
        let seconds = submitted.duration_since(moved.unwrap_or(deadline)).as_secs();
        ((seconds + HOUR_SECONDS - 1) / HOUR_SECONDS).try_into().unwrap_or(u32::MAX)
    }

    /// The instant that `time` names, if that is certain enough to count lateness by.
    pub fn submission_time(
        &self,
        time: &ParsedTime,
        deadline: Timestamp,
    ) -> Result<Timestamp, String> {
        const YEAR: SignedDuration = SignedDuration::from_secs(366 * DAY_SECONDS);
        let (start, end) = (time.start(&self.due.zone)?, time.end(&self.due.zone)?);
        let date = time.datetime.date();
        if time.has_short_year && start.duration_since(deadline).abs() > YEAR {
            return Err(format!(
                "this reads as {date}, far from the due date; write the year in full"
            ));
        }
        let is_whole_day = time.span > SignedDuration::from_mins(1);
        let charged = |instant| self.periods_charged(deadline, instant, 0);
        if is_whole_day && charged(start) != charged(end) {
            return Err(format!("lateness depends on the time of day on {date}; add it"));
        }
        Ok(start)
    }

    /// `slip_days` are those that the student had left.
    pub fn timing(&self, deadline: Timestamp, submitted: Timestamp, slip_days: u32) -> Timing {
        let days_late = self.days_late(deadline, submitted);
        let paid = slip_days.min(days_late);
        if days_late == 0 || (self.penalty.is_none() && paid == 0) {
            return Timing { days_late, penalty: None };
        }
        let LateRate { amount, is_hourly } = self.penalty.unwrap_or_default();
        let periods = self.periods_charged(deadline, submitted, paid);
        let charged = text::count(periods as usize, if is_hourly { "hour" } else { "day" });
        let times =
            format!("submitted {}, due {}", self.due.format(submitted), self.due.format(deadline));
        let reason = if paid == 0 {
            format!("Late by {charged}: {times}")
        } else {
            let (late, used) =
                (text::count(days_late as usize, "day"), text::count(paid as usize, "slip day"));
            let rest =
                if periods > 0 { format!("; late by {charged} after that") } else { String::new() };
            format!(
                "Late by {late}: {times}. You used {used}, and have {} left{rest}",
                slip_days - paid
            )
        };
        let periods = Some(periods).filter(|periods| *periods != days_late);
        Timing {
            days_late,
            penalty: Some(LatePenalty { rate: amount, periods, cap: self.cap, reason }),
        }
    }
}

impl fmt::Display for LatePolicy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Due {}", self.due.format(self.due.last))?;
        if !self.grace.0.is_zero() {
            write!(f, ", with {:#} of grace", self.grace.0)?;
        }
        let unit = |amount: &PenaltyAmount| if amount.is_percent { "%" } else { " points" };
        if let Some(LateRate { amount, is_hourly }) = &self.penalty {
            let period = if *is_hourly { "an hour" } else { "a day" };
            write!(f, "; {}{} {period}", amount.size, unit(amount))?;
        }
        self.cap.iter().try_for_each(|cap| write!(f, ", at most {}{}", cap.size, unit(cap)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn policy(due: &str, grace: &str) -> LatePolicy {
        let (penalty, cap) = (None, None);
        LatePolicy { due: due.parse().unwrap(), grace: grace.parse().unwrap(), penalty, cap }
    }

    fn days(policy: &LatePolicy, submitted: &str) -> u32 {
        let submitted =
            ParsedTime::parse(submitted, None).unwrap().start(&policy.due.zone).unwrap();
        policy.days_late(policy.due.last, submitted)
    }

    #[test]
    fn a_deadline_lasts_through_its_minute_and_its_grace() {
        let strict = policy("2026-03-02 23:59 America/Chicago", "0");
        assert_eq!(days(&strict, "2026-03-02 23:59:59"), 0);
        assert_eq!(days(&strict, "2026-03-03 00:00:00"), 1);
        let kind = policy("2026-03-02 America/Chicago", "15m");
        assert_eq!(days(&kind, "2026-03-03 00:14:59"), 0);
        assert_eq!(days(&kind, "2026-03-03 00:15:00"), 1);
        assert_eq!(days(&kind, "2026-03-04 00:00:00"), 2);
    }

    #[test]
    fn a_day_of_23_or_25_hours_is_one_day() {
        let autumn = policy("2026-10-31 23:59 America/Chicago", "0");
        assert_eq!(days(&autumn, "2026-11-01 23:30"), 1);
        let spring = policy("2026-03-07 23:59 America/Chicago", "0");
        assert_eq!(days(&spring, "2026-03-09 00:30"), 2);
    }

    #[test]
    fn hours_are_counted_as_they_pass_and_from_the_last_slip_day() {
        let hourly = LatePolicy {
            penalty: "1%/hour".parse().ok(),
            ..policy("2026-03-07 23:59 America/Chicago", "5m")
        };
        for (submitted, paid, hours) in [
            ("2026-03-08 00:04", 0, 0),
            ("2026-03-08 00:59:59", 0, 1),
            ("2026-03-08 01:00", 0, 2),
            // The clocks skip from 2 to 3.
            ("2026-03-08 03:30", 0, 3),
            ("2026-03-08 23:59", 1, 0),
            ("2026-03-09 01:30", 1, 2),
        ] {
            let at = ParsedTime::parse(submitted, None).unwrap().start(&hourly.due.zone).unwrap();
            assert_eq!(hourly.periods_charged(hourly.due.last, at, paid), hours, "{submitted}");
        }
    }

    #[test]
    fn a_due_date_needs_a_zone_that_means_one_thing() {
        for (zone, words) in [("", "add a time zone"), ("CST", "`CST` is ambiguous")] {
            let said = format!("2026-03-02 23:59 {zone}").parse::<DueDate>().unwrap_err();
            assert!(said.contains(words) && said.contains("America/Chicago"), "{said}");
        }
    }
}
