//! Deciding from measurements whether a limit was passed.

use std::time::{Duration, Instant};

use crate::model::Cause;
use crate::sandbox::Budget;
use crate::sandbox::system::{FinalUsage, Usage};

/// What a runtime's own threads may use on top of the student's time.
const UNCHARGED_ALLOWANCE: Duration = Duration::from_millis(1500);
/// However busy the machine is, a run ends after this many times its limits.
const WALL_FACTOR: u32 = 30;
/// The most that the time between two samples counts for. In the rest the helper was not running,
/// and so probably nor was the program.
const MAX_INTERVAL: Duration = Duration::from_millis(100);
/// A longer time between two samples means that the job or the machine was suspended.
const SUSPENSION: Duration = Duration::from_secs(1);

pub struct LimitMonitor<'a> {
    pub budget: &'a Budget,
    pub was_suspended: bool,
    /// Processor time that the way of running the program costs, and that is not charged.
    pub excused: Duration,
    elapsed: Duration,
    last_sample: Instant,
    /// Total and uncharged time when the turn began. A resident's is taken at the first sample,
    /// so that a short turn needs no measuring at all.
    baseline: Option<(Duration, Duration)>,
    total: Duration,
    uncharged: Duration,
    idle: Duration,
}

impl<'a> LimitMonitor<'a> {
    pub fn new(budget: &'a Budget, already_running: bool) -> LimitMonitor<'a> {
        LimitMonitor {
            budget,
            was_suspended: false,
            excused: Duration::ZERO,
            elapsed: Duration::ZERO,
            last_sample: Instant::now(),
            baseline: (!already_running).then(Default::default),
            total: Duration::ZERO,
            uncharged: Duration::ZERO,
            idle: Duration::ZERO,
        }
    }

    pub fn charged(&self) -> Duration {
        self.total.saturating_sub(self.uncharged + self.excused)
    }

    pub fn time_left(&self) -> Duration {
        self.budget.cpu.saturating_sub(self.charged())
    }

    pub fn lacks_room_for(&self, usage: &Usage) -> bool {
        usage.tasks > self.budget.processes || usage.memory > self.budget.memory
    }

    /// Whether the program has spent its wall time waiting for a core, and not asleep.
    pub fn is_starved(&self) -> bool {
        self.idle <= self.budget.idle
    }

    pub fn check(&mut self, usage: &Usage) -> Option<Cause> {
        let (total_before, uncharged_before) =
            *self.baseline.get_or_insert((usage.cpu, usage.uncharged));
        let total = self.total.max(usage.cpu.saturating_sub(total_before));
        let interval = std::mem::replace(&mut self.last_sample, Instant::now()).elapsed();
        self.was_suspended |= interval > SUSPENSION || usage.is_stopped;
        let interval = interval.min(MAX_INTERVAL);
        self.elapsed += interval;
        if !usage.is_runnable {
            self.idle += interval.saturating_sub(total - self.total);
        }
        self.total = total;
        self.uncharged = self.uncharged.max(usage.uncharged.saturating_sub(uncharged_before));

        let budget = self.budget;
        let max_wall_time = budget.cpu.saturating_add(budget.idle).saturating_mul(WALL_FACTOR);
        if usage.tasks > budget.processes {
            Some(Cause::Processes)
        } else if usage.memory > budget.memory {
            Some(Cause::Memory)
        } else if self.charged() > budget.cpu {
            Some(Cause::CpuTime)
        } else if self.uncharged > budget.cpu.saturating_add(UNCHARGED_ALLOWANCE) {
            // A collector that works this hard on a large heap is failing to find room.
            Some(if usage.memory > budget.memory / 2 { Cause::Memory } else { Cause::CpuTime })
        } else if self.idle > budget.idle || self.elapsed > max_wall_time {
            Some(Cause::WallTime)
        } else {
            None
        }
    }

    /// Checks the totals of a program that has ended.
    pub fn check_final(&mut self, usage: &FinalUsage) -> Option<Cause> {
        if let Some((total_before, _)) = self.baseline {
            self.total = self.total.max(usage.cpu.saturating_sub(total_before));
        }
        if usage.processes > self.budget.processes {
            Some(Cause::Processes)
        } else if usage.peak_memory > self.budget.memory {
            Some(Cause::Memory)
        } else {
            (self.charged() > self.budget.cpu).then_some(Cause::CpuTime)
        }
    }
}
