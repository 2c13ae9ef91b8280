//! Running tasks through the driver, and reading what it relays.

use std::time::Duration;

use super::jvm::{Jvm, Setting};
use super::kit::Kit;
use super::{Classes, OVERHEAD};
use crate::languages::build::Site;
use crate::languages::crash::{self, Frame, Scrubber};
use crate::languages::process;
use crate::languages::program::Session;
use crate::languages::records::{self, Record};
use crate::model::{Bytes, Call, Cause, Failure, Fault, Files, Limits, Reply, Run, Task};
use crate::sandbox::{Budget, Collect, End, Outcome, Place, Stage, lock};
use crate::text;

/// The stack that `java` gives by default. Endless recursion fills it before it fills the heap.
const USUAL_STACK: u64 = 1 << 20;
/// A whole program that overflows gets a second try with this much, as on contest judges.
const DEEP_STACK: u64 = 64 << 20;
const FLOOD_SAMPLE_BYTES: usize = 16 << 10;

/// For short calls. The just-in-time compilers cost them more than they save, and before Java 19
/// only G1 starts from the archive's ready-made objects.
const QUICK_TUNING: &str = "-XX:TieredStopAtLevel=1 -XX:CompileThresholdScaling=8 \
    -XX:+UseG1GC -XX:ParallelGCThreads=1 -XX:G1ConcRefinementThreads=0";
/// One array may fill most of the heap, and a loop can always be stopped to see its line.
const PROGRAM_TUNING: &str =
    "-XX:+UseSerialGC -XX:NewRatio=7 -XX:+UseCountedLoopSafepoints -XX:LoopStripMiningIter=1000";
/// How the names of the JVM's own threads begin.
const HOUSEKEEPERS: [&str; 5] = ["C1 Compiler", "C2 Compiler", "VM Thread", "GC Thread", "G1 "];

pub fn setting(limits: &Limits, quick: bool) -> Setting {
    let heap = limits.memory >> 10;
    let (first_heap, tuning) =
        if quick { (32 << 10, QUICK_TUNING) } else { (64 << 10, PROGRAM_TUNING) };
    let first_heap = heap.min(first_heap);
    let mut options =
        format!("-Xmx{heap}k -Xms{first_heap}k -XX:-OmitStackTraceInFastThrow {tuning}");
    if quick {
        // Room for a typical submission's cases without a collection.
        options += &format!(" -XX:NewSize={}k", first_heap / 2);
    }
    // The time limit is given with each turn, so it need not match for a JVM to be reused.
    let budget = Budget::of(&Limits { time: Duration::ZERO, output: 0, ..*limits });
    let budget = Budget { processes: limits.processes.saturating_add(OVERHEAD.threads), ..budget };
    Setting { class: "Driver", options, any_locale_data: quick, budget }
}

/// A guess for the first driver, which is started before the limits are known.
pub fn likely_setting(site: &Site) -> Setting {
    setting(&Limits::default(), site.plan.class.is_some())
}

/// Starts the JVM that the next session will need, so that it is ready by then.
pub fn start_spare(site: &Site, kit: &Kit, setting: Setting) {
    let shared = &site.pool.java;
    let mut spare = lock(&shared.spare_driver);
    if shared.starts_early && spare.as_ref().is_none_or(|spare| spare.setting != setting) {
        *spare = Jvm::open(site, kit, setting).ok();
        spare.iter_mut().for_each(Jvm::warm_up);
    }
}

/// Runs the training program's `main`.
pub fn train(jvm: &mut Jvm, classes: &Classes) -> Result<Outcome, Fault> {
    jvm.sandbox.put(Place::Program, &classes.installed);
    let request = Request {
        class: "Training",
        steps: vec![vec!["main".into()]],
        stage: Stage::default(),
        collect: Vec::new(),
    };
    let limits = Limits { time: Duration::from_secs(30), ..Limits::default() };
    jvm.turn(
        &request.stage,
        request.encode(USUAL_STACK, &limits),
        &process::budget(&limits, OVERHEAD),
        Collect::Nothing,
    )
}

struct Request<'a> {
    class: &'a str,
    steps: Vec<Vec<String>>,
    stage: Stage,
    collect: Vec<String>,
}

impl Request<'_> {
    fn encode(&self, stack: u64, limits: &Limits) -> Vec<u8> {
        let mut encoded = Vec::new();
        let most_output = limits.output.min(i64::MAX as u64);
        records::write(&mut encoded, [self.class, &stack.to_string(), &most_output.to_string()]);
        self.steps.iter().for_each(|step| records::write(&mut encoded, step));
        encoded
    }
}

pub struct Runner<'a> {
    site: &'a Site,
    classes: &'a Classes,
    limits: Limits,
    jvm: Jvm,
}

impl<'a> Runner<'a> {
    pub fn open(
        site: &'a Site,
        classes: &'a Classes,
        limits: &Limits,
    ) -> Result<Runner<'a>, Fault> {
        let (kit, setting) = (super::kit(site)?, setting(limits, site.plan.class.is_some()));
        let spare = lock(&site.pool.java.spare_driver).take_if(|spare| spare.setting == setting);
        let mut jvm = spare.map_or_else(|| Jvm::open(site, kit, setting.clone()), Ok)?;
        jvm.sandbox.put(Place::Program, &classes.installed);
        if classes.can_share_a_jvm {
            jvm.warm_up();
            start_spare(site, kit, setting);
        }
        Ok(Runner { site, classes, limits: *limits, jvm })
    }

    /// Runs the steps, and gives a reply for each.
    fn perform(&mut self, request: &Request, stack: u64) -> Result<Run, Fault> {
        let is_shared = self.classes.can_share_a_jvm;
        let mut budget = process::budget(&self.limits, OVERHEAD);
        budget.cpu = if is_shared { self.limits.time } else { budget.cpu };
        budget.reports = budget.reports.saturating_mul(request.steps.len() as u64 * 3);
        budget.uncharged = HOUSEKEEPERS.map(String::from).to_vec();
        budget.last_words = true;
        let serve = if is_shared { Jvm::turn } else { Jvm::once };
        let (encoded, collect) =
            (request.encode(stack, &self.limits), Collect::Named(request.collect.clone()));
        let outcome = serve(&mut self.jvm, &request.stage, encoded, &budget, collect)?;

        let scrubber = Scrubber::new(&self.jvm.sandbox);
        let records = records::read(&outcome.reports);
        let in_time = || records.iter().filter(|record| record.end <= outcome.in_time);
        let find = |kind| in_time().find(|record| record.kind() == kind);
        if find("finished").is_none_or(|finished| finished.text(1) != "true") {
            self.jvm.retire();
        }
        let mut run = process::plain_run(&outcome, &scrubber);
        run.replies = in_time()
            .filter_map(|record| self.reply(record, &scrubber))
            .take(request.steps.len())
            .collect();
        run.failure = match (&outcome.end, find("flood"), find("thread-threw")) {
            (_, Some(flood), _) => {
                Some(crash::limit(Cause::Output, &self.limits, self.frames(flood)))
            }
            (End::Limit(cause), ..) => {
                let stopped = records.iter().find(|record| record.kind() == "stopped");
                Some(crash::limit(
                    *cause,
                    &self.limits,
                    stopped.map(|r| self.frames(r)).unwrap_or_default(),
                ))
            }
            (End::Signalled(name), ..) => {
                Some(crash::signal(name, "", &Files::new(), &self.limits))
            }
            (End::Exited(code), _, None) if run.replies.len() < request.steps.len() => {
                let message = format!(
                    "The program ended itself with System.exit({code}). Return to the caller instead."
                );
                let mut failure = Failure::new(Cause::Exit, message);
                crash::locate(
                    &mut failure,
                    find("exit").map(|exit| self.frames(exit)).unwrap_or_default(),
                );
                Some(failure)
            }
            (_, _, thrown) => thrown.map(|thrown| self.exception(thrown, &scrubber)),
        };
        if find("flood").is_some() {
            let sample = |bytes: &Bytes| Bytes::from(&bytes[..bytes.len().min(FLOOD_SAMPLE_BYTES)]);
            (run.stdout, run.stderr, run.exit_code) =
                (sample(&run.stdout), sample(&run.stderr), None);
        }
        if let End::Answered { .. } = outcome.end {
            run.exit_code = Some(matches!(run.replies[..], [Reply::Failed(_)]).into());
        }
        Ok(run)
    }

    fn reply(&self, record: &Record, scrubber: &Scrubber) -> Option<Reply> {
        Some(match record.kind() {
            "done" => Reply::Done,
            "null" => Reply::Null,
            "bool" => Reply::Bool(record.text(1) == "true"),
            "text" => Reply::Text(record.text(1).into_owned()),
            "other" => Reply::Other {
                type_name: record.text(2).into_owned(),
                text: without_address(&record.text(1)),
            },
            "missing" => Reply::Missing,
            "unreached" => Reply::NotReached,
            "threw" => Reply::Failed(self.exception(record, scrubber)),
            "too-long" => {
                let message = format!(
                    "The methods returned more than {} of text.",
                    text::size(self.limits.output)
                );
                Reply::Failed(Failure::new(Cause::Output, message))
            }
            _ => return None,
        })
    }

    fn exception(&self, record: &Record, scrubber: &Scrubber) -> Failure {
        crash::exception(
            &record.text(1),
            &scrubber.text(&record.text(2)),
            self.frames(record),
            &self.limits,
        )
    }

    /// The driver names each frame's class in place of its file.
    fn frames(&self, record: &Record) -> Vec<Frame> {
        let in_file = |frame: Frame| {
            let class = frame.file.rsplit(['.', '$']).next().unwrap_or_default();
            let function = match frame.function.as_str() {
                "<init>" => format!("new {class}"),
                "<clinit>" => format!("the static fields of {class}"),
                method => method.to_owned(),
            };
            Some(Frame::new(self.classes.sources.get(&frame.file)?, frame.line, &function))
        };
        record.frames().into_iter().filter_map(in_file).collect()
    }

    fn run_calls(&mut self, calls: &[Call], files: &Files) -> Result<Run, Fault> {
        let step = |call: &Call| match call {
            Call::New { object, argument } => {
                ["new".into(), object.to_string()].into_iter().chain(argument.clone()).collect()
            }
            Call::Method { object, name } => {
                vec!["call".into(), object.to_string(), name.to_string()]
            }
        };
        let mut data = self.classes.data.clone();
        data.extend(files.clone());
        let class = self.site.plan.class.as_deref().unwrap_or_default();
        let stage = Stage { files: data, ..Stage::default() };
        let request =
            Request { class, steps: calls.iter().map(step).collect(), stage, collect: Vec::new() };
        let mut run = self.perform(&request, USUAL_STACK)?;
        // What ended the case belongs to the call that was under way, or else to the last one.
        if let Some(failure) = run.failure.take() {
            let is_over = run.replies.len() == calls.len();
            if !(is_over && failure.cause.verdict() == Cause::OtherCrash.verdict()) {
                run.replies.truncate(calls.len().saturating_sub(1));
                run.replies.push(Reply::Failed(failure));
            }
        }
        run.replies.resize(calls.len(), Reply::NotReached);
        Ok(run)
    }

    fn run_main(
        &mut self,
        args: &[String],
        stage: Stage,
        collect: &[String],
    ) -> Result<Run, Fault> {
        let Some(class) = &self.site.plan.main_class else {
            return Ok(Run { replies: vec![Reply::Missing], ..Run::default() });
        };
        let steps = vec![[&["main".to_owned()], args].concat()];
        let request = Request { class, steps, stage, collect: collect.to_vec() };
        let mut attempt = |stack| {
            let mut run = self.perform(&request, stack)?;
            run.failure.take_if(|failure| failure.cause == Cause::Exit);
            match run.replies.pop() {
                Some(Reply::Failed(failure)) => run.failure = Some(failure),
                Some(Reply::Missing) => run.replies.push(Reply::Missing),
                _ => {}
            }
            Ok(run)
        };
        let run: Run = attempt(USUAL_STACK)?;
        if run.failures().any(|failure| failure.cause == Cause::StackOverflow) {
            return attempt(DEEP_STACK)
                .map(|deeper| if deeper.failure.is_none() { deeper } else { run });
        }
        Ok(run)
    }
}

impl Session for Runner<'_> {
    fn run(&mut self, task: &Task) -> Result<Run, Fault> {
        match task {
            Task::Nothing => Ok(Run::default()),
            Task::Calls { calls, files } => self.run_calls(calls, files),
            Task::Main => self.run_main(
                &[],
                Stage { files: self.classes.project.clone(), ..Stage::default() },
                &[],
            ),
            Task::Program { args, stdin, files, collect } => {
                let mut run =
                    self.run_main(args, process::stage(stdin, files, collect), collect)?;
                if run.replies.pop().is_some() {
                    let message = "The program has no main that Java can start. Declare it as public static void main(String[] args).";
                    run.failure = Some(Failure::new(Cause::OtherCrash, message));
                }
                Ok(run)
            }
        }
    }
}

/// `Object.toString` ends in a number that changes from run to run.
fn without_address(text: &str) -> String {
    match text.rsplit_once('@') {
        Some((name, address)) if u32::from_str_radix(address, 16).is_ok() => format!("{name}@..."),
        _ => text.to_owned(),
    }
}
