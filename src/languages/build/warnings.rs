//! Reading the warnings of a build that succeeded.

use itertools::Itertools;

use crate::languages::crash::location_in;
use crate::model::{Files, Warning};
use crate::text;

const MAX_WARNINGS: usize = 50;

/// Reads lines such as `a.c:6:3: warning: message [-Wflag]`, which gcc and clang both write.
pub fn parse_warnings(log: &str, files: &Files) -> Vec<Warning> {
    let warning = |line: &str| {
        let (place, rest) = line.split_once(": warning: ")?;
        let (message, flag) = rest.strip_suffix(']')?.rsplit_once(" [-W")?;
        Some(Warning {
            flag: flag.split('=').next()?.to_owned(),
            message: text::excerpt(&message.replace(['‘', '’'], "'"), 200),
            location: location_in(place, files)?,
        })
    };
    log.lines().filter_map(warning).dedup().take(MAX_WARNINGS).collect()
}
