//! One running program: starting it, and waiting until it ends or passes a limit.

use std::fs::File;
use std::io;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::capture::Capture;
use super::conversation::{Conversation, Link};
use super::folders::Folders;
use super::machine;
use super::monitor::LimitMonitor;
use crate::model::{Cause, Files};
use crate::sandbox::protocol::{CHANNEL_VARIABLE, INPUT_FILE, STARTED_FILE, TAKE_OVER};
use crate::sandbox::system::{self, Isolation, Process, context};
use crate::sandbox::{Budget, Collect, End, Launch, Outcome, Place, tool_path};

/// How often a running program is measured. Its output and its end wake the helper at once.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);
/// A resident is a JVM, which bounds its own heap and has many threads to measure.
const RESIDENT_SAMPLE_INTERVAL: Duration = Duration::from_millis(50);
/// What a program that is out of time may use to report a stack trace.
const GRACE_PERIOD: Duration = Duration::from_millis(700);

pub struct RunningProgram<'a> {
    isolation: &'a Isolation,
    folders: &'a Folders,
    process: Process,
    token: String,
    resident: bool,
    has_console: bool,
    #[cfg_attr(windows, expect(dead_code))]
    builds: bool,
    /// [`Budget::uncharged`], until the threads have been looked up.
    runtime_threads: Vec<String>,
    /// What the grader itself put on the disk.
    disk_before: u64,
}

impl<'a> RunningProgram<'a> {
    pub fn start(
        isolation: &'a Isolation,
        folders: &'a Folders,
        launch: &Launch,
        budget: &Budget,
    ) -> io::Result<RunningProgram<'a>> {
        let (program, arguments) =
            launch.command.split_first().ok_or(io::Error::other("the command is empty"))?;
        let token = format!("{:016x}", getrandom::u64().map_err(io::Error::other)?);
        let temp = folders.path(Place::Temp);
        let path = launch.path.iter().map(|folder| tool_path(folder)).chain(system::search_path());
        let mut command = Command::new(tool_path(program.as_ref()));
        command.args(arguments).current_dir(folders.path(Place::Work));
        #[cfg(unix)]
        if let Some(name) = &launch.name {
            std::os::unix::process::CommandExt::arg0(&mut command, name);
        }
        command.env_clear().envs(system::inherited_environment()).envs(system::FIXED_ENVIRONMENT);
        command.envs(["HOME", "TMPDIR", "TEMP", "TMP"].map(|name| (name, &temp)));
        command.envs(cfg!(windows).then_some(("USERPROFILE", &temp)));
        command.env("PATH", std::env::join_paths(path).map_err(io::Error::other)?);
        command.envs(&launch.environment);
        if launch.resident {
            command.stdin(Stdio::piped());
        } else {
            command.stdin(File::open(folders.path(Place::Input).join(INPUT_FILE))?);
            command.envs((!launch.lacks_channel).then_some((CHANNEL_VARIABLE, &token)));
        }
        let disk_before = disk_used(isolation, folders);
        isolation.limit_disk(disk_before.saturating_add(budget.disk))?;
        let process = isolation
            .spawn(command, launch, budget)
            .map_err(context(format!("start {program}")))?;
        Ok(RunningProgram {
            isolation,
            folders,
            process,
            token,
            resident: launch.resident,
            has_console: launch.console.is_some(),
            builds: launch.builds,
            runtime_threads: budget.uncharged.clone(),
            disk_before,
        })
    }

    /// Ends the resident, and lets its standby go on. `None` if it has none.
    pub fn into_standby(mut self) -> Option<RunningProgram<'a>> {
        self.process.promote_standby().then(|| {
            self.process.send_line(TAKE_OVER);
            self
        })
    }

    pub fn watch(&mut self, budget: &Budget, collect: &Collect, link: Link) -> io::Result<Outcome> {
        let mut conversation = Conversation::new(link, self.has_console);
        let mut capture = Capture::new(&self.token, budget);
        let mut monitor = LimitMonitor::new(budget, self.resident);
        if self.resident {
            self.process.keep_standby(budget.standby);
            self.disk_before = disk_used(self.isolation, self.folders);
            self.isolation.limit_disk(self.disk_before.saturating_add(budget.disk))?;
            self.process.send_line(&self.token);
        }
        self.check_disk(budget)?;
        let mut end = self.wait(&mut capture, &mut monitor, &mut conversation, self.resident)?;
        if !std::mem::take(&mut conversation.is_stopped) {
            machine::check_end(&end, &monitor, self.process.children())?;
        }
        #[cfg(unix)]
        system::check_inherited_limits(budget, &end, self.builds)?;
        let mut in_time = None;
        if let End::Limit(cause) = end {
            in_time = Some(capture.stop_keeping_output());
            if budget.traces_timeouts
                && matches!(cause, Cause::CpuTime | Cause::WallTime)
                && conversation.close_unless_paused()
            {
                self.process.terminate();
                let grace = Budget { cpu: GRACE_PERIOD, idle: GRACE_PERIOD, ..budget.clone() };
                let mut monitor = LimitMonitor::new(&grace, true);
                self.wait(&mut capture, &mut monitor, &mut conversation, true)?;
            }
        }
        if end == (End::Answered { alive: true })
            && !budget.keeps_children
            && self.process.has_descendants()
        {
            end = End::Answered { alive: false };
        }
        let totals = (end != End::Answered { alive: true }).then(|| self.process.kill_all());
        self.process.drain(&mut |stream, bytes| capture.push(stream, bytes));
        conversation.close()?;

        // A program can pass a limit and end between two samples.
        let late = totals.and_then(|totals| monitor.check_final(&totals));
        let full = self.check_disk(budget)?;
        if !matches!(end, End::Limit(_))
            && let Some(cause) = capture.is_over_limit().then_some(Cause::Output).or(late).or(full)
        {
            self.process.kill_all();
            end = End::Limit(cause);
        }
        let read = budget.lists_reads.then(|| self.folders.accessed()).flatten();
        let files = if matches!(end, End::Limit(_)) {
            Files::new()
        } else {
            self.folders.collect(collect).map_err(context("read what was written"))?
        };
        let (stdout, stderr, reports) = capture.finish();
        let in_time = in_time.unwrap_or(reports.len());
        let cpu = monitor.charged();
        Ok(Outcome { end, cpu, in_time, stdout, stderr, reports, files, read, dialogue: None })
    }

    fn wait(
        &mut self,
        capture: &mut Capture,
        monitor: &mut LimitMonitor,
        conversation: &mut Conversation,
        turn: bool,
    ) -> io::Result<End> {
        let interval = if self.resident { RESIDENT_SAMPLE_INTERVAL } else { SAMPLE_INTERVAL };
        let mut next_sample = Instant::now() + interval;
        loop {
            let timeout = next_sample.saturating_duration_since(Instant::now());
            let timeout = timeout.min(conversation.next_look());
            let has_message =
                self.process.poll(timeout, &mut |stream, bytes| capture.push(stream, bytes))?;
            conversation.step(&mut self.process, capture, has_message)?;
            monitor.excused = conversation.overhead();
            if conversation.is_stopped {
                return Ok(End::Limit(Cause::WallTime));
            }
            if capture.is_over_limit() {
                return Ok(End::Limit(Cause::Output));
            }
            if capture.has_reports() && !self.runtime_threads.is_empty() {
                self.process.exempt_threads(&std::mem::take(&mut self.runtime_threads));
                let used = disk_used(self.isolation, self.folders);
                self.folders.put(Place::Input, &Files::from([(STARTED_FILE.into(), "".into())]))?;
                self.disk_before += disk_used(self.isolation, self.folders).saturating_sub(used);
            }
            if turn && capture.take_end_of_turn() {
                return Ok(End::Answered { alive: true });
            }
            if let Some(end) = self.process.ended() {
                return Ok(end);
            }
            if Instant::now() >= next_sample {
                let mut usage = self.process.usage(monitor.budget);
                if monitor.lacks_room_for(&usage) && self.process.end_standby() {
                    usage = self.process.usage(monitor.budget);
                }
                usage.is_runnable |= conversation.take_has_paused();
                let full = self.check_disk(monitor.budget)?;
                if let Some(cause) = full.or_else(|| monitor.check(&usage)) {
                    return Ok(End::Limit(cause));
                }
                next_sample = Instant::now() + monitor.time_left().clamp(SAMPLE_INTERVAL, interval);
            }
        }
    }

    fn check_disk(&self, budget: &Budget) -> io::Result<Option<Cause>> {
        let used = disk_used(self.isolation, self.folders).saturating_sub(self.disk_before);
        let Some(allowed) = budget.disk.checked_sub(used) else { return Ok(Some(Cause::Disk)) };
        if !self.isolation.has_own_disk() {
            machine::check_free_space(&self.folders.path(Place::Input), allowed)?;
        }
        Ok(None)
    }
}

fn disk_used(isolation: &Isolation, folders: &Folders) -> u64 {
    isolation.disk_used().unwrap_or_else(|| folders.measure())
}
