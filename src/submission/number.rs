//! Numbers as people type them and as spreadsheets compute them.

use unicode_normalization::UnicodeNormalization;

use crate::model::Points;

/// A number with a decimal point or a decimal comma, and at most two decimals.
pub fn parse_number(written: &str) -> Result<Points, String> {
    plain(written)?.parse()
}

/// The same with any number of decimals, as in a computed 8.333333. It is rounded half up in size.
pub fn parse_points(written: &str) -> Result<Points, String> {
    let plain = plain(written)?;
    let split = plain.find('.').and_then(|point| plain.split_at_checked(point + 3));
    let Some((kept, rest)) = split.filter(|(_, rest)| rest.bytes().all(|b| b.is_ascii_digit()))
    else {
        return plain.parse();
    };
    let carry = i64::from(rest >= "5") * if kept.starts_with('-') { -1 } else { 1 };
    Ok(kept.parse::<Points>()? + Points::from_hundredths(carry))
}

fn plain(written: &str) -> Result<String, String> {
    if written.split_once(',').is_some_and(|(_, decimals)| decimals.len() == 3) {
        return Err(format!("`{written}` could be thousands or decimals; leave out the comma"));
    }
    let unified: String = written.trim_start_matches('\'').nfkc().collect();
    let plain = unified.replace(',', ".").replace(['−', '–'], "-");
    Ok(scientific(&plain).map_or(plain, |value| value.to_string()))
}

/// The value of `8.5E+00`, as a spreadsheet writes a number that is very large or very small.
pub fn scientific(written: &str) -> Option<f64> {
    let has_exponent = ["E+", "E-", "e+", "e-"].iter().any(|mark| written.contains(mark));
    written.replace(',', ".").parse().ok().filter(|value: &f64| has_exponent && value.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_with_either_decimal_mark() {
        for written in ["-2.5", "-2,5", "−2,50", "'-2.5"] {
            assert_eq!(parse_number(written), Ok(Points::from_hundredths(-250)));
        }
        assert!(parse_number("1,000").is_err() && parse_points("1,000").is_err());
    }

    #[test]
    fn a_computed_number_is_rounded_to_hundredths() {
        for (written, hundredths) in [
            ("8.333333", 833),
            ("6,666667", 667),
            ("0.125", 13),
            ("-0.005", -1),
            ("9.999", 1000),
            ("7.5", 750),
            ("8.5E+00", 850),
            ("1.11022E-16", 0),
        ] {
            assert_eq!(parse_points(written), Ok(Points::from_hundredths(hundredths)), "{written}");
        }
        assert!(parse_points("8.333x").is_err() && parse_points("1.234.5").is_err());
    }
}
