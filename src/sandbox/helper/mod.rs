//! The helper process: it enters the sandbox, then carries out the grader's orders.

mod capture;
mod folders;
mod meter;

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use super::protocol::{
    self, Budget, CHANNEL_VARIABLE, Collect, End, INPUT_FILE, Launch, Layout, Order, Outcome, Place,
};
use super::system::{self, Jail, Process};
use crate::model::{Cause, Files};
use capture::Capture;
use folders::Folders;
use meter::Meter;

/// How often a running program is measured. Its output and its end wake the helper at once.
const TICK: Duration = Duration::from_millis(10);
/// A resident is a JVM, which bounds its own heap and has many threads to measure.
const RESIDENT_TICK: Duration = Duration::from_millis(50);
/// What a program that is out of time may use to say where it was.
const LAST_WORDS: Duration = Duration::from_millis(700);

pub fn serve() -> ExitCode {
    let mut answers = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let Err(error) = obey(&mut io::stdin().lock(), &mut answers);
    if error.kind() == io::ErrorKind::UnexpectedEof {
        return ExitCode::SUCCESS;
    }
    let reason = Err::<(), _>(error.to_string());
    let _ = protocol::send(&mut answers, &reason, &Files::new()).and_then(|()| answers.flush());
    ExitCode::FAILURE
}

fn obey(orders: &mut impl Read, answers: &mut impl Write) -> io::Result<std::convert::Infallible> {
    let (layout, _): (Layout, _) = protocol::receive(orders)?;
    let jail = Jail::enter(&layout)?;
    let folders = Folders::new(&layout.base);
    let mut running: Option<Running> = None;
    loop {
        match protocol::receive(orders)? {
            (Order::Reset { copy_program, folders: empty }, _) => {
                if copy_program {
                    jail.lift_disk_cap()?;
                }
                folders.reset(copy_program, &empty).map_err(because("clear the scratch folder"))?;
            }
            (Order::Put(place), files) => {
                if !folders::are_few(&files) {
                    jail.lift_disk_cap()?;
                }
                folders.put(place, &files).map_err(because("fill the scratch folder"))?;
            }
            (Order::Start(launch, budget), _) => {
                drop(running.take());
                running = Some(Running::start(&jail, &folders, &launch, &budget)?);
            }
            (Order::Watch(budget, collect), _) => {
                let mut program = running.take().ok_or(io::Error::other("nothing is running"))?;
                let outcome = program.watch(&budget, &collect)?;
                running = (outcome.end == End::Answered { alive: true }).then_some(program);
                outcome.send(answers)?;
                answers.flush()?;
            }
        }
    }
}

/// Adds what was being attempted to an error.
pub fn because(attempt: impl std::fmt::Display) -> impl FnOnce(io::Error) -> io::Error {
    move |error| io::Error::other(format!("could not {attempt}: {error}"))
}

struct Running<'a> {
    jail: &'a Jail,
    folders: &'a Folders,
    process: Process,
    token: String,
    resident: bool,
    /// What the grader itself put on the disk.
    disk_before: u64,
}

impl<'a> Running<'a> {
    fn start(
        jail: &'a Jail,
        folders: &'a Folders,
        launch: &Launch,
        budget: &Budget,
    ) -> io::Result<Running<'a>> {
        let (program, arguments) =
            launch.command.split_first().ok_or(io::Error::other("the command is empty"))?;
        let token = format!("{:016x}", getrandom::u64().map_err(io::Error::other)?);
        let temp = folders.path(Place::Temp);
        let path = launch.path.iter().cloned().chain(system::search_path());
        let mut command = Command::new(program);
        command.args(arguments).current_dir(folders.path(Place::Work));
        command.env_clear().envs(system::kept_environment()).envs(system::FIXED_ENVIRONMENT);
        command.envs(["HOME", "TMPDIR", "TEMP", "TMP"].map(|name| (name, &temp)));
        command.env("PATH", std::env::join_paths(path).map_err(io::Error::other)?);
        command.envs(&launch.environment);
        if launch.resident {
            command.stdin(Stdio::piped());
        } else {
            command.stdin(File::open(folders.path(Place::Post).join(INPUT_FILE))?);
            command.env(CHANNEL_VARIABLE, &token);
        }
        let disk_before = disk_used(jail, folders);
        jail.cap_disk(disk_before.saturating_add(budget.disk))?;
        let process =
            jail.spawn(command, launch, budget).map_err(because(format!("start {program}")))?;
        Ok(Running { jail, folders, process, token, resident: launch.resident, disk_before })
    }

    fn watch(&mut self, budget: &Budget, collect: &Collect) -> io::Result<Outcome> {
        let mut capture = Capture::new(&self.token, budget);
        let mut meter = Meter::new(budget, self.resident);
        if self.resident {
            self.disk_before = disk_used(self.jail, self.folders);
            self.jail.cap_disk(self.disk_before.saturating_add(budget.disk))?;
            self.process.tell(&self.token);
        }
        let mut end = self.follow(&mut capture, &mut meter, self.resident)?;
        let mut in_time = None;
        if let End::Limit(cause) = end {
            in_time = Some(capture.stop_keeping_output());
            if budget.last_words && matches!(cause, Cause::CpuTime | Cause::WallTime) {
                self.process.ask_to_stop();
                let grace = Budget { cpu: LAST_WORDS, idle: LAST_WORDS, ..budget.clone() };
                self.follow(&mut capture, &mut Meter::new(&grace, true), true)?;
            }
        }
        if end == (End::Answered { alive: true }) && self.process.has_offspring() {
            end = End::Answered { alive: false };
        }
        let remains = (end != End::Answered { alive: true }).then(|| self.process.end());
        self.process.drain(&mut |stream, bytes| capture.take(stream, bytes));

        // A program can pass a limit and be gone between two measurements.
        let late = remains.and_then(|remains| meter.settle(&remains));
        let full = || self.is_disk_full(budget.disk).then_some(Cause::Disk);
        if !matches!(end, End::Limit(_))
            && let Some(cause) =
                capture.is_flooded().then_some(Cause::Output).or(late).or_else(full)
        {
            self.process.end();
            end = End::Limit(cause);
        }
        let files = if matches!(end, End::Limit(_)) {
            Files::new()
        } else {
            self.folders.collect(collect).map_err(because("read what was written"))?
        };
        let (stdout, stderr, reports) = capture.finish();
        let in_time = in_time.unwrap_or(reports.len());
        Ok(Outcome { end, cpu: meter.charged(), in_time, stdout, stderr, reports, files })
    }

    fn follow(&mut self, capture: &mut Capture, meter: &mut Meter, turn: bool) -> io::Result<End> {
        let tick = if self.resident { RESIDENT_TICK } else { TICK };
        let mut next_reading = Instant::now() + tick;
        loop {
            let patience = next_reading.saturating_duration_since(Instant::now());
            self.process.pump(patience, &mut |stream, bytes| capture.take(stream, bytes))?;
            if capture.is_flooded() {
                return Ok(End::Limit(Cause::Output));
            }
            if turn && capture.take_end_of_turn() {
                return Ok(End::Answered { alive: true });
            }
            if let Some(end) = self.process.ended() {
                return Ok(end);
            }
            if Instant::now() >= next_reading {
                let usage = self.process.usage(meter.budget);
                let full = || self.is_disk_full(meter.budget.disk).then_some(Cause::Disk);
                if let Some(cause) = full().or_else(|| meter.read(&usage)) {
                    return Ok(End::Limit(cause));
                }
                next_reading = Instant::now() + tick;
            }
        }
    }

    fn is_disk_full(&self, limit: u64) -> bool {
        disk_used(self.jail, self.folders).saturating_sub(self.disk_before) > limit
    }
}

fn disk_used(jail: &Jail, folders: &Folders) -> u64 {
    jail.disk_used().unwrap_or_else(|| folders.measure())
}
