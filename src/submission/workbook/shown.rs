//! Numbers and dates with the precision that a sheet shows, in a form that reads only one way.

use jiff::Unit;
use jiff::civil::{DateTime, Time};

/// Spreadsheets keep this many decimal digits, so `0.1 + 0.2` shows as `0.3`.
const DIGITS: usize = 15;

fn significant(value: f64) -> f64 {
    format!("{value:.0$e}", DIGITS - 1).parse().unwrap_or(value)
}

pub fn plain_number(value: f64) -> String {
    significant(value).to_string()
}

/// `format` is Excel's, such as `0.0`, `00000`, `0%` or `+0;-0`. Thousands are never grouped.
pub fn number(value: f64, format: &str) -> String {
    let first = format.split(';').next().unwrap_or_default();
    let symbols = symbols(first);
    if !symbols.contains(['0', '#']) || symbols.contains(['E', 'e', '/']) {
        return plain_number(value);
    }
    let (whole, decimals) = symbols.split_once('.').unwrap_or((&symbols, ""));
    let decimals = decimals.matches(['0', '#', '?']).count().min(DIGITS);
    let (value, unit) = if symbols.contains('%') { (value * 100.0, "%") } else { (value, "") };
    let scale = 10f64.powi(decimals as i32);
    let size = significant(value.abs() * scale).round() / scale;
    let sign = if value < 0.0 && size > 0.0 {
        "-"
    } else if first.trim_start_matches(['\\', '"']).starts_with('+') {
        "+"
    } else {
        ""
    };
    let width = whole.matches('0').count().min(DIGITS) + decimals + usize::from(decimals > 0);
    format!("{sign}{size:0width$.decimals$}{unit}")
}

/// Whether a format of Excel's shows the time of day.
pub fn has_clock(format: &str) -> bool {
    symbols(format).contains(['h', 'H'])
}

/// A format without its literal text, colours and conditions.
fn symbols(format: &str) -> String {
    let (mut symbols, mut rest) = (String::new(), format.chars());
    while let Some(symbol) = rest.next() {
        match symbol {
            '"' => drop(rest.find(|c| *c == '"')),
            '[' => drop(rest.find(|c| *c == ']')),
            '\\' | '_' | '*' => drop(rest.next()),
            _ => symbols.push(symbol),
        }
    }
    symbols
}

/// A date alone lasts through its day, and a time without seconds through its minute, so what is
/// zero and not shown is left out.
pub fn datetime(value: DateTime, has_clock: bool) -> String {
    let value = value.round(Unit::Second).unwrap_or(value);
    let format = if value.second() != 0 {
        "%Y-%m-%d %H:%M:%S"
    } else if has_clock || value.time() != Time::midnight() {
        "%Y-%m-%d %H:%M"
    } else {
        "%Y-%m-%d"
    };
    value.strftime(format).to_string()
}

pub fn iso_datetime(written: &str, has_clock: bool) -> String {
    written.parse().map_or_else(|_| written.to_owned(), |value| datetime(value, has_clock))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_has_the_digits_that_its_format_shows() {
        for (value, format, shown) in [
            (0.1 + 0.2, "General", "0.3"),
            (123_456_789_012.0, "General", "123456789012"),
            (123_456_789.0, "0.00E+00", "123456789"),
            (25.0 / 3.0, "0.0", "8.3"),
            (1.005, "0.00", "1.01"),
            (-2.5, "#,##0.00;[Red](#,##0.00)", "-2.50"),
            (4021.0, "#,##0", "4021"),
            (417.0, "00000", "00417"),
            (0.85, "0%", "85%"),
            (5.0, "\\+0;\\-0", "+5"),
            (8.5, "0.0\" pts. e/0\"", "8.5"),
            (8.5, "# ?/?", "8.5"),
        ] {
            assert_eq!(number(value, format), shown, "{format}");
        }
    }

    #[test]
    fn a_date_keeps_how_long_it_lasts() {
        for (value, has_clock, shown) in [
            ("2026-03-06", false, "2026-03-06"),
            ("2026-03-06T00:00:00", true, "2026-03-06 00:00"),
            ("2026-03-06T23:58:59.999", true, "2026-03-06 23:59"),
            ("2026-03-06T08:15:30", false, "2026-03-06 08:15:30"),
        ] {
            assert_eq!(iso_datetime(value, has_clock), shown);
        }
    }
}
