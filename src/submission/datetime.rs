//! Dates and times as platforms write them and as people type them.

use std::sync::LazyLock;

use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};
use regex::Regex;

use crate::text;

/// How each month's name begins in English, Dutch, French, German, Italian, Portuguese and Spanish.
const MONTHS: [&[&str]; 12] = [
    &["jan", "jän", "ene", "gen"],
    &["feb", "fév", "fev"],
    &["mar", "mär", "maa", "mrt", "mrz"],
    &["apr", "avr", "abr"],
    &["may", "mai", "mei", "mag"],
    &["jun", "juin", "giu"],
    &["jul", "juil", "lug"],
    &["aug", "aoû", "ago"],
    &["sep", "set"],
    &["oct", "okt", "ott", "out"],
    &["nov"],
    &["dec", "déc", "dez", "dic"],
];

/// Each may follow a weekday. With `first` and `second`, the order of day and month is open.
const DATES: [&str; 5] = [
    r"(?<year>[0-9]{4})[-/.年] ?(?<month>[0-9]{1,2})[-/.月] ?(?<day>[0-9]{1,2})日?",
    r"(?<day>[0-9]{1,2})\. ?(?<month>[0-9]{1,2})\. ?(?<year>[0-9]{4}|[0-9]{2})",
    r"(?<first>[0-9]{1,2})[-/](?<second>[0-9]{1,2})[-/](?<year>[0-9]{4}|[0-9]{2})",
    r"(?<day>[0-9]{1,2})(?:st|nd|rd|th|er|\.)?[ -](?:de )?(?<month>[^0-9 .,-]+)\.?,?[ -](?:de )?(?<year>[0-9]{4}|[0-9]{2})",
    r"(?<month>[^0-9 .,]+)\.? (?<day>[0-9]{1,2})(?:st|nd|rd|th)?,? (?<year>[0-9]{4})",
];
const TIME: &str = r"(?:[ T,]+(?:at |um |à )?(?<hour>[0-9]{1,2})(?:[:_.h]?(?<minute>[0-9]{2})(?:[:_.](?<seconds>[0-9]{2})(?:[.,][0-9]+)?)?)? ?(?:(?<half>[apAP])\.? ?[mM]\.?(?: |$)|Uhr)?)? ?(?<zone>[^0-9 :.,][^ ]*)?";

static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let form = |date| Regex::new(&format!("^(?:[^0-9]*? )??{date}{TIME}$")).ok();
    DATES.into_iter().filter_map(form).collect()
});

#[derive(Clone, Debug)]
pub struct ParsedTime {
    pub datetime: DateTime,
    pub zone: Zone,
    /// From the first second that the text covers to its last: "23:59" lasts until 23:59:59.
    pub span: SignedDuration,
}

#[derive(Clone, Debug)]
pub enum Zone {
    Known(TimeZone),
    /// Such as `CST`, which means different things in different countries.
    Abbreviation(String),
    Unstated,
}

/// How to read `3/2/2026`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DayOrder {
    DayFirst,
    MonthFirst,
}

impl DayOrder {
    /// The order that these dates, from one file, show. `None` when they show none, or both.
    pub fn infer<'a>(dates: impl IntoIterator<Item = &'a str>) -> Option<DayOrder> {
        let mut orders = dates.into_iter().filter_map(|date| {
            let reads = |order| ParsedTime::parse(date, Some(order)).ok().map(|time| time.datetime);
            match (reads(DayOrder::DayFirst), reads(DayOrder::MonthFirst)) {
                (Some(_), None) => Some(DayOrder::DayFirst),
                (None, Some(_)) => Some(DayOrder::MonthFirst),
                _ => None,
            }
        });
        orders.next().filter(|first| orders.all(|order| order == *first))
    }
}

impl ParsedTime {
    /// A date whose day and month could be swapped is refused, unless `order` is known.
    pub fn parse(written: &str, order: Option<DayOrder>) -> Result<ParsedTime, String> {
        let trimmed = written.split_whitespace().collect::<Vec<_>>().join(" ");
        let excerpt = text::excerpt(&trimmed, 60);
        let unreadable =
            || format!("`{excerpt}` is not a date and time; write it as 2026-03-02 23:59");
        let parts =
            PATTERNS.iter().find_map(|form| form.captures(&trimmed)).ok_or_else(unreadable)?;
        let part = |name| parts.name(name).map(|part| part.as_str());
        let number = |name| part(name).and_then(|digits| digits.parse::<i8>().ok());

        let (day, month) = match (number("first").zip(number("second")), order) {
            (None, _) => (number("day"), number("month").or(part("month").and_then(parse_month))),
            (Some((a, b)), Some(DayOrder::DayFirst)) => (Some(a), Some(b)),
            (Some((a, b)), Some(DayOrder::MonthFirst)) => (Some(b), Some(a)),
            (Some((a, b)), None) if a == b || a.max(b) > 12 => (Some(a.max(b)), Some(a.min(b))),
            (Some(_), None) => {
                return Err(format!(
                    "`{excerpt}` could have the day or the month first; write it as 2026-03-02 23:59"
                ));
            }
        };
        let year = part("year").and_then(|year| year.parse::<i16>().ok());
        let year = year.map(|year| if year < 100 { year + 2000 } else { year });
        let ((year, month), day) = year.zip(month).zip(day).ok_or_else(unreadable)?;
        let hour = match (number("hour").unwrap_or(0), part("half")) {
            (hour, None) => hour,
            (hour @ 1..=12, Some(half)) => hour % 12 + 12 * i8::from(matches!(half, "p" | "P")),
            _ => return Err(unreadable()),
        };
        let (minute, second) = (number("minute").unwrap_or(0), number("seconds").unwrap_or(0));
        let span = match (part("hour"), part("seconds")) {
            (None, _) => 24 * 60 * 60 - 1,
            (_, None) => 59,
            _ => 0,
        };
        Ok(ParsedTime {
            datetime: DateTime::new(year, month, day, hour, minute, second, 0)
                .map_err(|_| unreadable())?,
            zone: part("zone").map_or(Ok(Zone::Unstated), parse_zone)?,
            span: SignedDuration::from_secs(span),
        })
    }

    /// The first instant that this names. Without a zone of its own, it is read in the course's.
    pub fn start(&self, course: &TimeZone) -> Result<Timestamp, String> {
        self.instant(self.datetime, course)
    }

    pub fn end(&self, course: &TimeZone) -> Result<Timestamp, String> {
        self.instant(self.datetime.saturating_add(self.span), course)
    }

    fn instant(&self, datetime: DateTime, course: &TimeZone) -> Result<Timestamp, String> {
        let zone = if let Zone::Known(zone) = &self.zone { zone } else { course };
        let instant = zone.to_timestamp(datetime).map_err(|error| error.to_string())?;
        match &self.zone {
            Zone::Abbreviation(given) if course.to_offset_info(instant).abbreviation() != given => {
                Err(format!("`{given}` is not the due date's zone; give an offset, such as -05:00"))
            }
            _ => Ok(instant),
        }
    }
}

fn parse_month(name: &str) -> Option<i8> {
    let name = name.to_lowercase();
    let is_it = |(_, starts): &(i8, &[&str])| starts.iter().any(|start| name.starts_with(start));
    (1..).zip(MONTHS).find(is_it).map(|(number, _)| number)
}

fn parse_zone(written: &str) -> Result<Zone, String> {
    // In `-05:00[America/New_York]`, the name says more than the offset.
    let name = written.rsplit('[').next().unwrap_or(written).trim_matches([']', '(', ')']);
    let offset = name.trim_start_matches("UTC").trim_start_matches("GMT");
    let unknown = || {
        let name = text::excerpt(name, 40);
        format!("`{name}` is no time zone known here; give one such as Europe/Paris or +01:00")
    };
    if matches!(offset, "" | "Z" | "z" | "utc") {
        Ok(Zone::Known(TimeZone::UTC))
    } else if let Some(size) = offset.strip_prefix(['+', '-']) {
        let unpunctuated = size.split_at_checked(2).filter(|_| size.len() == 4);
        let (hours, minutes) = size.split_once(':').or(unpunctuated).unwrap_or((size, "0"));
        let size = hours.parse::<u8>().ok().zip(minutes.parse::<u8>().ok().filter(|m| *m < 60));
        let (hours, minutes) = size.ok_or_else(unknown)?;
        let seconds = (i32::from(hours) * 60 + i32::from(minutes)) * 60;
        let offset = Offset::from_seconds(if offset.starts_with('-') { -seconds } else { seconds });
        offset.map(|offset| Zone::Known(TimeZone::fixed(offset))).map_err(|_| unknown())
    } else if name.len() <= 5 && name.bytes().all(|letter| letter.is_ascii_uppercase()) {
        Ok(Zone::Abbreviation(name.to_owned()))
    } else {
        TimeZone::get(name).map(Zone::Known).map_err(|_| unknown())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn utc(written: &str) -> Result<String, String> {
        let course = TimeZone::get("America/New_York").unwrap();
        Ok(ParsedTime::parse(written, None)?.start(&course)?.to_string())
    }

    #[test]
    fn every_form_names_the_same_instant() {
        assert_eq!(PATTERNS.len(), DATES.len());
        for written in [
            "2026-03-14 20:15",
            "2026-03-14T20:15:00-04:00",
            "2026-03-14T20:15:00-04:00[America/New_York]",
            "2026-03-15 00:15:00.123456000 Z",
            "2026-03-15 00:15:00 UTC",
            "2026-03-15 05:45 +0530",
            "2026-03-15 01:15 Europe/Paris",
            "2026/3/14 8:15pm",
            "3/14/26 20:15",
            "14/03/2026 20:15",
            "14.03.2026 20:15",
            "14-Mar-26 20:15",
            "Mar 14, 2026 815 PM",
            "14 March 2026 8_15 PM",
            "Saturday, 14 March 2026, 8:15\u{202F}PM",
            "Saturday, March 14, 2026 8:15:00 PM EDT",
            "Samstag, 14. März 2026, 20:15",
            "sábado, 14 de marzo de 2026, 20:15",
            "14 mars 2026 2015",
        ] {
            assert_eq!(utc(written).as_deref(), Ok("2026-03-15T00:15:00Z"), "{written}");
        }
    }

    #[test]
    fn twelve_o_clock_is_read_as_people_mean_it() {
        assert_eq!(utc("Mar 2, 2026 1205 AM").as_deref(), Ok("2026-03-02T05:05:00Z"));
        assert_eq!(utc("Mar 2, 2026 12:05 PM").as_deref(), Ok("2026-03-02T17:05:00Z"));
    }

    #[test]
    fn what_could_mean_two_things_is_refused() {
        assert!(utc("3/2/2026 8:15").unwrap_err().contains("day or the month"));
        assert!(utc("2026-03-02 08:15 CST").unwrap_err().contains("offset"));
        for written in ["", "soon", "2026-02-30", "2026-03-02 25:00", "46083.5", "2026-03-02 8 x/y"]
        {
            assert!(utc(written).is_err(), "{written}");
        }
    }

    #[test]
    fn one_plain_date_settles_the_order_of_a_file() {
        assert_eq!(DayOrder::infer(["3/2/2026", "3/14/2026"]), Some(DayOrder::MonthFirst));
        assert_eq!(DayOrder::infer(["14/3/2026", "3/14/2026"]), None);
        assert_eq!(DayOrder::infer(["3/2/2026", "2026-03-14"]), None);
    }

    proptest! {
        #![proptest_config(crate::submission::tests::seeded())]

        #[test]
        fn a_time_never_ends_before_it_starts(
            written in "(0000|2026|9999)-(01|03|11|12)-(01|08|31)( [0-2][0-9](:[0-6]9){0,2})?( ?[ap]m)?( ?[-+Zé\\[][0-9:é]{0,5})?",
        ) {
            let course = TimeZone::get("America/New_York").unwrap();
            if let Ok(time) = ParsedTime::parse(&written, None)
                && let (Ok(start), Ok(end)) = (time.start(&course), time.end(&course))
            {
                prop_assert!(start <= end);
            }
        }
    }
}
