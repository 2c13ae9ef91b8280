//! Dates and times as platforms write them and as people type them.

use std::sync::LazyLock;

use jiff::civil::DateTime;
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};
use regex::Regex;

use super::months::month_number;
use crate::text;

/// Each may follow a weekday. With `first` and `second`, the order of day and month is open.
const DATES: [&str; 6] = [
    r"(?<year>[0-9]{4}) ?[-/.年년] ?(?<month>[0-9]{1,2}) ?[-/.月월] ?(?<day>[0-9]{1,2}) ?[.日일]?",
    r"(?<day>[0-9]{1,2})\. ?(?<month>[0-9]{1,2})\. ?(?<year>[0-9]{4}|[0-9]{2})",
    r"(?<first>[0-9]{1,2})[-/](?<second>[0-9]{1,2})[-/](?<year>[0-9]{4}|[0-9]{2})",
    r"(?<day>[0-9]{1,2})(?:st|nd|rd|th|er|\.)?[ -](?:de |d['’])?(?<month>[^0-9 .,-]+)\.?,?[ -](?:del? )?(?<year>[0-9]{4}|[0-9]{2})(?:\.| ?[гр]\.)?",
    r"(?<month>[^0-9 .,]+)\.? (?<day>[0-9]{1,2})(?:st|nd|rd|th)?,? (?<year>[0-9]{4})",
    r"(?<year>[0-9]{4})\.? (?<month>[^0-9 .,]+)\.? (?<day>[0-9]{1,2})\.?",
];
/// Weekdays in the languages that put them after the date: Chinese, Japanese, Korean, Hungarian and
/// Turkish. An unknown word there is refused, because it could mean "in the afternoon".
const WEEKDAY: &str = r"(?:[ ,]*\(?(?:(?:星期|周|週).|.曜日|.요일|[月火水木金土日]\)|hétfő|kedd|szerda|csütörtök|péntek|szombat|vasárnap|Pazar(?:tesi)?|Salı|Çarşamba|Perşembe|Cuma(?:rtesi)?)\)?)?";
const TIME: &str = r"(?:[ T,]+(?:(?:at|um|à|às|a las?|a les|alle|ore|om|kl\.?|klo|в|о|v|o) )?(?:(?<am>上午|午前|오전)|(?<pm>下午|午後|오후))? ?(?<hour>[0-9]{1,2})(?:(?:[:_.h]| h )?(?<minute>[0-9]{2})(?:[:_.](?<seconds>[0-9]{2})(?:[.,][0-9]+)?)?)? ?(?:(?<half>[apAP])\.? ?[mM]\.?(?: |$)|Uhr)?)? ?(?<zone>[^0-9 :.,][^ ]*)?";

static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let form = |date| Regex::new(&format!("^(?:[^0-9]*? )??{date}{WEEKDAY}{TIME}$")).ok();
    DATES.into_iter().filter_map(form).collect()
});

#[derive(Clone, Debug)]
pub struct ParsedTime {
    pub datetime: DateTime,
    pub zone: Zone,
    /// From the first second that the text covers to its last: "23:59" lasts until 23:59:59.
    pub span: SignedDuration,
    /// With a year of two digits, `26-03-02` could be meant in another order.
    pub has_short_year: bool,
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

        let named_month = |word| month_number(word, &trimmed);

        let (day, month) = match (number("first").zip(number("second")), order) {
            (None, _) => (number("day"), number("month").or(part("month").and_then(named_month))),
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
        let half = part("half").or(part("am").map(|_| "a")).or(part("pm").map(|_| "p"));
        let hour = match (number("hour").unwrap_or(0), half) {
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
            has_short_year: part("year").is_some_and(|year| year.len() == 2),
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

/// Whether the text has a year and two more numbers, as a date and time do in any language.
pub fn looks_like_a_time(text: &str) -> bool {
    let numbers = || text.split(|c: char| !c.is_ascii_digit()).filter(|n| !n.is_empty());
    numbers().count() >= 3 && numbers().any(|n| n.len() == 4 && n.starts_with("20"))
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
            "14 mars 2026 20 h 15",
            "sabato, 14 marzo 2026, 20:15",
            "sábado, 14 de março de 2026 às 20:15",
            "dissabte, 14 de març de 2026, 20:15",
            "lauantaina 14. maaliskuuta 2026, 20.15",
            "lördag, 14 mars 2026 kl. 20:15",
            "sobota, 14 marca 2026, 20:15",
            "суббота, 14 марта 2026 г., 20:15",
            "2026. március 14., szombat, 20:15",
            "14 Mart 2026, Cumartesi, 20:15",
            "2026年03月14日 星期六 20:15",
            "2026年3月14日 下午8:15",
            "2026年 03月 14日(土曜日) 20:15",
            "2026년 3월 14일 토요일, 오후 8:15",
        ] {
            assert_eq!(utc(written).as_deref(), Ok("2026-03-15T00:15:00Z"), "{written}");
        }
    }

    #[test]
    fn a_month_is_never_guessed_from_how_its_name_begins() {
        let month = |written| ParsedTime::parse(written, None).ok().map(|t| t.datetime.month());
        for (written, expected) in [
            ("9. marraskuuta 2026", Some(11)),
            ("9 mar 2026", Some(3)),
            ("9 Sept. 2026", Some(9)),
            ("9 juil. 2026", Some(7)),
            ("9. června 2026", Some(6)),
            ("9. července 2026", Some(7)),
            ("poniedziałek, 9 listopada 2026", Some(11)),
            ("petak, 9. listopada 2026.", Some(10)),
            ("9 listopada 2026", None),
            ("9 lip 2026", None),
            ("9 jui 2026", None),
            ("9 maijs 2026", None),
            ("9 marathon 2026", None),
            ("2026年3月14日 晚上 8:15", None),
        ] {
            assert_eq!(month(written), expected, "{written}");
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
        #![proptest_config(crate::model::properties::seeded(256))]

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
