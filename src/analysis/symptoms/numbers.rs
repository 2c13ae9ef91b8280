//! How the numbers in an output relate to those in its answer.

use itertools::Itertools;

use super::catalogue::*;
use crate::text;

const FACTORS: [f64; 5] = [2.0, 10.0, 60.0, 100.0, 1000.0];

/// What holds of every pair that differs, and the first such pair. There are as many of each.
pub fn relation<'t>(
    expected: &[&'t str],
    actual: &[&'t str],
) -> Option<(&'static Symptom, [&'t str; 2])> {
    let pairs =
        expected.iter().zip(actual).filter(|(e, a)| e != a).map(|(e, a)| [*e, *a]).collect_vec();
    let symptoms: Vec<_> = pairs.iter().map(|&[e, a]| of_pair(e, a)).collect::<Option<_>>()?;
    // Where a fraction is cut off, a whole number differs only in its decimals.
    let first = symptoms.iter().position(|symptom| *symptom == FRACTION_CUT).unwrap_or(0);
    let symptom = *symptoms.get(first)?;
    let agrees =
        |other: &&Symptom| *other == symptom || (symptom == FRACTION_CUT && *other == DECIMALS);
    symptoms.iter().all(agrees).then(|| (symptom, pairs[first]))
}

fn of_pair(expected: &str, actual: &str) -> Option<&'static Symptom> {
    let (e, a): (f64, f64) = (expected.parse().ok()?, actual.parse().ok()?);
    let decimals = [expected, actual].map(text::decimals);
    let last_place = 10f64.powi(-(decimals[0].min(decimals[1]) as i32));
    let is_near = |other: f64, places: f64| (a - other).abs() <= last_place * places;
    let wraps = || {
        let (e, a): (i128, i128) = (expected.parse().ok()?, actual.parse().ok()?);
        Some(
            e.unsigned_abs() >= 1 << 31
                && e != a
                && (e.wrapping_sub(a) % (1 << 32) == 0 || a == i32::MAX.into()),
        )
    };
    let is_same_digits = expected.trim_start_matches('0') == actual.trim_start_matches('0');
    Some(match () {
        _ if is_same_digits => PADDING,
        _ if e.fract() != 0.0 && a == e.trunc() => FRACTION_CUT,
        _ if decimals[0] != decimals[1] && is_near(e, 0.500_001) => DECIMALS,
        _ if wraps() == Some(true) => OVERFLOW,
        _ if a == -e => SIGN,
        _ if decimals[0] > 0 && (a - e).abs() <= e.abs() * 1e-3 => ROUNDING,
        _ if a == e + 1.0 => ONE_MORE,
        _ if a == e - 1.0 => ONE_LESS,
        _ if a != 0.0
            && FACTORS.iter().any(|f| {
                is_near(e * f, 1e-6) || (decimals[1] > 0 && is_near(e / f, 0.51)) || a * f == e
            }) =>
        {
            FACTOR
        }
        _ => return None,
    })
}
