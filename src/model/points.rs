//! Exact scores: fractions while summing, hundredths once rounded.

use std::borrow::Cow;
use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Mul, Sub};
use std::str::FromStr;

use num_integer::Integer;
use num_rational::{BigRational, Ratio};
use num_traits::{One, ToPrimitive, Zero};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Keeps sums of any number of scores far from overflow, and exact as JSON numbers.
const MAX_POINTS: i64 = 1_000_000_000;

/// A score, in hundredths of a point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Points(i64);

impl Points {
    pub const ZERO: Points = Points(0);

    pub const fn whole(points: i64) -> Points {
        Points(points.saturating_mul(100))
    }

    pub const fn from_hundredths(hundredths: i64) -> Points {
        Points(hundredths)
    }

    pub const fn hundredths(self) -> i64 {
        self.0
    }

    pub fn is_zero(&self) -> bool {
        *self == Points::ZERO
    }

    /// "+2" or "-2".
    pub fn signed(self) -> String {
        format!("{}{self}", if self.0 > 0 { "+" } else { "" })
    }

    /// This many points times `credit`, rounded half up to hundredths.
    pub fn share(self, credit: &Credit) -> Points {
        // The half is added by hand, so that nothing is reduced.
        let (part, whole) = (credit.0.numer(), credit.0.denom());
        let rounded = (part * (i128::from(self.0) * 2) + whole).div_floor(&(whole + whole));
        Points(rounded.to_i64().unwrap_or(i64::MAX))
    }

    /// These points as a fraction of `whole`; nothing when `whole` is not positive.
    pub fn fraction_of(self, whole: Points) -> Credit {
        Credit::ratio(self.0.max(0).unsigned_abs(), whole.0.max(0).unsigned_abs())
    }
}

impl Add for Points {
    type Output = Points;
    fn add(self, other: Points) -> Points {
        Points(self.0.saturating_add(other.0))
    }
}

impl Sub for Points {
    type Output = Points;
    fn sub(self, other: Points) -> Points {
        Points(self.0.saturating_sub(other.0))
    }
}

impl Sum for Points {
    fn sum<I: Iterator<Item = Points>>(points: I) -> Points {
        points.fold(Points::ZERO, Add::add)
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.0 < 0 { "-" } else { "" };
        let size = self.0.unsigned_abs();
        let full = format!("{sign}{}.{:02}", size / 100, size % 100);
        f.pad(full.trim_end_matches('0').trim_end_matches('.'))
    }
}

impl FromStr for Points {
    type Err = String;

    fn from_str(text: &str) -> Result<Points, String> {
        let text = text.trim();
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (whole, decimals) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let mut digits = whole.chars().chain(decimals.chars()).peekable();
        if digits.peek().is_none() || !digits.all(|c| c.is_ascii_digit()) {
            return Err(format!("`{text}` is not a number of points, such as 10 or 2.5"));
        }
        let decimals = decimals.trim_end_matches('0');
        if decimals.len() > 2 {
            return Err(format!("`{text}` has more than two decimals; round it to hundredths"));
        }
        match format!("{whole}{decimals:0<2}").parse::<i64>() {
            Ok(size) if size <= MAX_POINTS * 100 => {
                Ok(Points(if text.starts_with('-') { -size } else { size }))
            }
            _ => Err(format!("`{text}` is too large; points go up to {MAX_POINTS}")),
        }
    }
}

impl Serialize for Points {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0 % 100 == 0 {
            serializer.serialize_i64(self.0 / 100)
        } else {
            // The nearest float prints as exactly these hundredths.
            serializer.serialize_f64(self.0 as f64 / 100.0)
        }
    }
}

impl<'de> Deserialize<'de> for Points {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Points, D::Error> {
        f64::deserialize(deserializer)?.to_string().parse().map_err(de::Error::custom)
    }
}

impl JsonSchema for Points {
    fn schema_name() -> Cow<'static, str> {
        "Points".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "number", "description": "Points, with at most two decimals."})
    }
}

/// An exact share of something's points: 0 is none and 1 is all.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Credit(BigRational);

impl Credit {
    pub fn none() -> Credit {
        Credit(BigRational::zero())
    }

    pub fn full() -> Credit {
        Credit(BigRational::one())
    }

    /// `part` out of `whole`; nothing when `whole` is 0.
    pub fn ratio(part: u64, whole: u64) -> Credit {
        if whole == 0 {
            return Credit::none();
        }
        Credit::reduced(part.into(), whole.into())
    }

    pub fn is_full(&self) -> bool {
        self.0 >= BigRational::one()
    }

    pub fn is_none(&self) -> bool {
        self.0.is_zero()
    }

    /// What is missing from full credit.
    pub fn rest(&self) -> Credit {
        Credit((BigRational::one() - &self.0).max(BigRational::zero()))
    }

    /// This credit as a share of `whole`; nothing when `whole` is none.
    pub fn out_of(&self, whole: &Credit) -> Credit {
        if whole.is_none() { Credit::none() } else { self * &Credit(whole.0.recip()) }
    }

    /// Reducing big integers would dominate a regrade, and nearly every credit fits machine words.
    fn small(&self) -> Option<(i128, i128)> {
        Some((self.0.numer().to_i64()?.into(), self.0.denom().to_i64()?.into()))
    }

    fn reduced(part: i128, whole: i128) -> Credit {
        let (part, whole) = Ratio::new(part, whole).into_raw();
        Credit(BigRational::new_raw(part.into(), whole.into()))
    }
}

impl Add for Credit {
    type Output = Credit;
    fn add(self, other: Credit) -> Credit {
        match self.small().zip(other.small()) {
            Some(((0, _), _)) => other,
            Some(((a, b), (c, d))) => Credit::reduced(a * d + c * b, b * d),
            None => Credit(self.0 + other.0),
        }
    }
}

impl Sum for Credit {
    fn sum<I: Iterator<Item = Credit>>(credits: I) -> Credit {
        credits.fold(Credit::none(), Add::add)
    }
}

impl Mul for &Credit {
    type Output = Credit;
    fn mul(self, other: &Credit) -> Credit {
        match self.small().zip(other.small()) {
            Some((_, (1, 1))) => self.clone(),
            Some(((a, b), (c, d))) => Credit::reduced(a * c, b * d),
            None => Credit(&self.0 * &other.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn thirds_add_up_to_the_whole() {
        let thirds: Credit = (0..3).map(|_| Credit::ratio(1, 3)).sum();
        assert_eq!(Points::whole(2).share(&thirds).to_string(), "2");
    }

    #[test]
    fn a_half_hundredth_rounds_up() {
        assert_eq!(Points::whole(1).share(&Credit::ratio(1, 8)).to_string(), "0.13");
        assert_eq!(Points::whole(100).share(&Credit::none()).to_string(), "0");
    }

    #[test]
    fn text_that_is_not_points_is_refused() {
        for text in ["", ".", "1.234", "1e3", "NaN", "--1", "99999999999999999999"] {
            assert!(text.parse::<Points>().is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::model::properties::seeded(256))]

        #[test]
        fn a_share_is_the_nearest_hundredth(points in -9999i64..9999, part in 0u64..99, whole in 1u64..99) {
            let nearest = (2 * points * part as i64 + whole as i64).div_euclid(2 * whole as i64);
            prop_assert_eq!(Points(points).share(&Credit::ratio(part, whole)), Points(nearest));
        }

        #[test]
        fn credits_add_and_multiply_exactly_at_any_size(parts: [u64; 4], shift in 0u32..64) {
            let [a, b, c, d] = parts.map(|part| (part >> shift).max(1));
            let (one, other) = (Credit::ratio(a, b), Credit::ratio(c, d));
            prop_assert_eq!((&one * &other).0, &one.0 * &other.0);
            prop_assert_eq!(one.out_of(&other).0, &one.0 / &other.0);
            prop_assert_eq!((one.clone() + other.clone()).0, one.0 + other.0);
        }

        #[test]
        fn points_survive_text_and_json(hundredths in -MAX_POINTS * 100..MAX_POINTS * 100) {
            let points = Points(hundredths);
            prop_assert_eq!(points.to_string().parse(), Ok(points));
            let json = serde_json::to_string(&points).unwrap();
            prop_assert_eq!(&json, &points.to_string());
            prop_assert_eq!(serde_json::from_str::<Points>(&json).unwrap(), points);
        }
    }
}
