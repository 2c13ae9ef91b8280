//! The `[limits]` table, and a criterion's own.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::document::{Document, LimitsTable};
use super::kind::CollectedCases;
use super::source::SpecSource;
use crate::model::{AuthorError, Limits};
use crate::text;

const TIME: RangeInclusive<Duration> = Duration::from_millis(10)..=Duration::from_secs(3600);
const MEMORY: RangeInclusive<u64> = 16 << 20..=1 << 40;
const OUTPUT: RangeInclusive<u64> = 1..=256 << 20;
const DISK: RangeInclusive<u64> = 1 << 10..=1 << 40;
const PROCESSES: RangeInclusive<u32> = 1..=4096;

/// The limits of a spec, and of each criterion that has its own.
pub struct SpecLimits {
    pub usual: Limits,
    by_criterion: Vec<Option<Limits>>,
}

impl SpecLimits {
    pub fn read(document: &Document, source: &SpecSource) -> Result<SpecLimits, AuthorError> {
        let usual = read(&document.limits, "limits", Limits::default(), source)?;
        let own = document.criteria.iter().enumerate().map(|(number, criterion)| {
            let at = format!("criteria.{number}.limits");
            criterion.limits.as_ref().map(|table| read(table, &at, usual, source)).transpose()
        });
        Ok(SpecLimits { usual, by_criterion: own.collect::<Result<_, _>>()? })
    }

    /// Enough for any case.
    pub fn widest(&self) -> Limits {
        self.by_criterion.iter().flatten().copied().fold(self.usual, Limits::max)
    }

    /// Gives each case the limits of its criteria, which must agree.
    pub fn apply(
        &self,
        found: &mut CollectedCases,
        source: &SpecSource,
    ) -> Result<(), AuthorError> {
        let mut is_set = vec![false; found.cases.len()];
        for (number, (own, indexes)) in
            self.by_criterion.iter().zip(&found.by_criterion).enumerate()
        {
            let own = own.filter(|own| *own != self.usual);
            for &index in indexes {
                let case = &mut found.cases[index];
                if std::mem::replace(&mut is_set[index], true) && case.limits != own {
                    let message =
                        format!("an earlier criterion has `{}` under other limits", case.name);
                    let help = "a case runs once; give both the same `limits`, or this one cases of its own";
                    return Err(source.error(&format!("criteria.{number}.name"), message, help));
                }
                case.limits = own;
            }
        }
        Ok(())
    }
}

fn read(
    table: &LimitsTable,
    at: &str,
    default: Limits,
    source: &SpecSource,
) -> Result<Limits, AuthorError> {
    let size = |key: &str, value: &Option<String>, allowed: RangeInclusive<u64>, default: u64| {
        let Some(value) = value else { return Ok(default) };
        bytes(value).filter(|size| allowed.contains(size)).ok_or_else(|| {
            let (least, most) = (text::size(*allowed.start()), text::size(*allowed.end()));
            source.error(
                &format!("{at}.{key}"),
                format!("`{value}` is not a size from {least} to {most}"),
                "write a number and a unit, such as \"64MiB\"",
            )
        })
    };
    let time = match &table.time {
        None => default.time,
        Some(value) => {
            text::duration(value).filter(|time| TIME.contains(time)).ok_or_else(|| {
                let message = format!("`{value}` is not a time from 10 ms to an hour");
                source.error(
                    &format!("{at}.time"),
                    message,
                    "write a number and a unit, such as \"2s\"",
                )
            })?
        }
    };
    let processes = table.processes.unwrap_or(default.processes);
    if !PROCESSES.contains(&processes) {
        let help = format!("give a number from 1 to {}", PROCESSES.end());
        return Err(source.error(&format!("{at}.processes"), "this limit is out of range", help));
    }
    Ok(Limits {
        time,
        memory: size("memory", &table.memory, MEMORY, default.memory)?,
        output: size("output", &table.output, OUTPUT, default.output)?,
        processes,
        disk: size("disk", &table.disk, DISK, default.disk)?,
    })
}

fn bytes(written: &str) -> Option<u64> {
    let (number, unit) = written.trim().split_at(written.trim().find(char::is_alphabetic)?);
    let unit: u64 = match unit.to_ascii_lowercase().as_str() {
        "b" | "bytes" => 1,
        "k" | "kib" => 1 << 10,
        "m" | "mib" => 1 << 20,
        "g" | "gib" => 1 << 30,
        "kb" => 1_000,
        "mb" => 1_000_000,
        "gb" => 1_000_000_000,
        _ => return None,
    };
    let number: f64 = number.trim().replace(',', ".").parse().ok()?;
    Some((number * unit as f64) as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_need_a_known_unit() {
        assert_eq!(bytes("256MiB"), Some(256 << 20));
        assert_eq!(bytes(" 1,5 kib "), Some(1536));
        assert_eq!(bytes("2 MB"), Some(2_000_000));
        for written in ["256", "MiB", "1 furlong", ""] {
            assert_eq!(bytes(written), None, "{written}");
        }
    }
}
