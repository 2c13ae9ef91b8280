//! Counts at several sizes, as lines on logarithmic axes, where a steeper line is a higher power.

use askama::Template;
use itertools::Itertools;

use crate::model::{Role, Series};

/// The plot's edges within the drawing of `chart.html`.
const LEFT: f64 = 44.0;
const RIGHT: f64 = 300.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = 170.0;

#[derive(Template)]
#[template(path = "chart.html")]
pub struct ChartView<'a> {
    title: &'a str,
    series: &'a [Series],
    sizes: Vec<u64>,
    /// The vertical axis ends at 10 to this power.
    powers: u32,
}

impl<'a> ChartView<'a> {
    pub fn new(title: &'a str, series: &'a [Series]) -> ChartView<'a> {
        let points = || series.iter().flat_map(|one| &one.points);
        let sizes = points().map(|point| point[0].max(1)).sorted().dedup().collect();
        let powers = points().map(|point| point[1].max(1).ilog10()).max().unwrap_or(0) + 1;
        ChartView { title, series, sizes, powers }
    }

    fn x(&self, size: &u64) -> String {
        let [first, last] =
            [self.sizes.first(), self.sizes.last()].map(|it| it.map_or(1.0, |it| *it as f64));
        let share = ((*size).max(1) as f64 / first).ln() / (last / first).ln().max(f64::EPSILON);
        format!("{:.1}", LEFT + share * (RIGHT - LEFT))
    }

    fn y(&self, count: &u64) -> String {
        let share = ((*count).max(1) as f64).log10() / f64::from(self.powers);
        format!("{:.1}", BOTTOM - share * (BOTTOM - TOP))
    }

    fn path(&self, one: &Series) -> String {
        one.points
            .iter()
            .map(|[size, count]| format!("{},{}", self.x(size), self.y(count)))
            .join(" ")
    }

    /// Each count that has a rule, with its label.
    fn rules(&self) -> Vec<(u64, String)> {
        let label = |power: u32| {
            let suffix = ["", "k", "M", "G", "T"].get(power as usize / 3).unwrap_or(&"");
            (10_u64.saturating_pow(power), format!("{}{suffix}", 10_u64.pow(power % 3)))
        };
        (0..=self.powers).map(label).collect()
    }
}

fn class(one: &Series) -> &'static str {
    if one.role == Role::Actual { "actual" } else { "expected" }
}
