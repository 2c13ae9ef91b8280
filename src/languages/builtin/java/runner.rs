//! Running tasks through the server, and reading its replies.

use std::time::Duration;

use super::case_server::{self, DEEP_STACK, DEFAULT_STACK, JvmRequest, OVERHEAD, RUNTIME_THREADS};
use super::classes::Classes;
use super::jvm::Jvm;
use super::services::Services;
use crate::languages::build::{self, BuildContext, Executable, Feed, Session};
use crate::languages::call_script;
use crate::languages::crash::{self, Frame, Scrubber};
use crate::languages::language;
use crate::languages::records::{self, Record};
use crate::model::{Bytes, CallStep, Cause, Failure, Fault, Limits, Reply, Run, Task};
use crate::sandbox::{Collect, End, Peer, Place, Stage};
use crate::text;

/// How much is kept of output that passed its limit.
const FLOOD_SAMPLE_BYTES: usize = 16 << 10;
/// What the server needs to report one wait for a typed line.
const WAIT_RECORD_BYTES: u64 = 80;
const COST_OF_WAIT: Duration = Duration::from_micros(20);

impl Executable for Classes {
    fn open<'a>(
        &'a self,
        context: &'a BuildContext,
        limits: &Limits,
    ) -> Result<Box<dyn Session + 'a>, Fault> {
        let (classes, services) = (self, Services::of(context));
        let config = case_server::config(limits, context.plan.class.is_some());
        let mut jvm = services.take_server(context, &config)?;
        jvm.sandbox.put(Place::Program, &classes.installed);
        if classes.can_share_a_jvm {
            jvm.start();
            services.start_spare(context, config);
        }
        Ok(Box::new(JvmSession {
            context,
            classes,
            limits: *limits,
            jvm,
            has_class_files: false,
            package: String::new(),
        }))
    }

    fn startup_time(&self) -> Duration {
        Duration::from_millis(250)
    }
}

struct JvmSession<'a> {
    context: &'a BuildContext,
    classes: &'a Classes,
    limits: Limits,
    jvm: Jvm,
    has_class_files: bool,
    /// What goes before the name of the class that is started.
    package: String,
}

impl JvmSession<'_> {
    /// Runs the steps, and gives a reply for each.
    fn execute(&mut self, request: &JvmRequest, stack: u64, feed: &mut Feed) -> Result<Run, Fault> {
        // An interaction needs the JVM's real streams.
        let is_shared = self.classes.can_share_a_jvm && feed.is_repeatable();
        let is_typed = is_shared && matches!(feed, Feed::Typed(_));
        let mut budget = build::run_budget(&self.limits, OVERHEAD);
        budget.cpu = if is_shared { self.limits.time } else { budget.cpu };
        budget.reports = budget.reports.saturating_mul(request.steps.len() as u64 * 3);
        if is_typed {
            let lines = request.stage.input.iter().filter(|&&byte| byte == b'\n').count();
            let waits = u32::try_from(lines + 2).unwrap_or(u32::MAX);
            budget.reports = budget.reports.saturating_add(WAIT_RECORD_BYTES * u64::from(waits));
            budget.cpu = budget.cpu.saturating_add(COST_OF_WAIT * waits);
        }
        budget.uncharged = RUNTIME_THREADS.map(String::from).to_vec();
        budget.traces_timeouts = true;
        let (encoded, collect) = (
            request.encode(stack, &self.limits, is_typed),
            Collect::Named(request.collect.clone()),
        );
        let outcome = if is_shared {
            self.jvm.serve(&request.stage, encoded, &budget, collect)?
        } else {
            if !std::mem::replace(&mut self.has_class_files, true) {
                self.jvm.sandbox.put(Place::Program, &self.classes.compiled);
            }
            self.jvm.serve_once(
                &request.stage,
                encoded,
                &self.classes.class_path,
                feed,
                &budget,
                collect,
            )?
        };
        let scrubber = Scrubber::new(&self.jvm.sandbox);
        let records = records::read(&outcome.reports);
        let stopped = records.iter().find(|record| record.kind() == "stopped");
        match &outcome.end {
            // Code that may share a JVM has no means to crash it.
            End::Signalled(signal) if is_shared => {
                return Err(Fault(format!("Java itself crashed ({signal}); grade again")));
            }
            // The JVM handles SIGHUP, SIGINT and SIGTERM by running its shutdown hooks.
            End::Answered { .. } | End::Exited(129 | 130 | 143) if stopped.is_some() => {
                return Err(Fault("Java was stopped from outside; grade again".into()));
            }
            _ => {}
        }
        let in_time = || records.iter().filter(|record| record.end <= outcome.in_time);
        let find = |kind| in_time().find(|record| record.kind() == kind);
        if find("finished").is_none_or(|finished| finished.text(1) != "true") {
            self.jvm.discard();
        }
        let mut run = build::run_of(&outcome, &scrubber);
        if is_typed {
            run.dialogue = Some(
                case_server::typed_dialogue(&records, &request.stage.input, &run.stdout).into(),
            );
        }
        let replies = in_time().filter_map(|record| self.reply(record, &scrubber));
        run.replies =
            replies.take(request.steps.len() + usize::from(find("raised").is_some())).collect();
        let limit = |cause| crash::limit_failure(cause, &self.limits);
        // As with `java`, an exception in another thread does not end a program. It is reported only
        // where it explains why nothing was printed.
        let thread_threw = find("thread-threw")
            .filter(|_| self.context.plan.class.is_some() || run.stdout.is_empty());
        run.failure = match (&outcome.end, find("flood"), thread_threw) {
            (_, Some(flood), _) => Some(self.traced(limit(Cause::Output), Some(flood))),
            (End::Limit(cause), ..) => Some(self.traced(limit(*cause), stopped)),
            (End::Signalled(_), ..) => {
                self.context.crash_reader(&self.limits).unreported(&outcome.end, "")
            }
            (End::Exited(code), _, None) if run.replies.len() < request.steps.len() => {
                let message = format!(
                    "The program ended itself with System.exit({code}). Return to the caller instead."
                );
                Some(self.traced(Failure::new(Cause::Exit, message), find("exit")))
            }
            (_, _, thrown) => thrown.map(|thrown| self.exception(thrown, &scrubber)),
        };
        if find("flood").is_some() {
            let sample = |bytes: &Bytes| Bytes::from(&bytes[..bytes.len().min(FLOOD_SAMPLE_BYTES)]);
            (run.stdout, run.stderr, run.exit_code) =
                (sample(&run.stdout), sample(&run.stderr), None);
        }
        if let End::Answered { .. } = outcome.end {
            run.exit_code =
                Some(matches!(run.replies[..], [Reply::Failed(_)] | [Reply::Raised(_), _]).into());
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
            "missing" => Reply::Missing(String::new()),
            "unreached" => Reply::NotReached,
            "threw" => Reply::Failed(self.exception(record, scrubber)),
            "too-long" => {
                let message = format!(
                    "The methods returned more than {} of text.",
                    text::size(self.limits.output)
                );
                Reply::Failed(Failure::new(Cause::Output, message))
            }
            kind => return call_script::reply(kind, &record.text(1)),
        })
    }

    fn exception(&self, record: &Record, scrubber: &Scrubber) -> Failure {
        let reader = self.context.crash_reader(&self.limits);
        self.traced(
            reader.exception(&record.text(1), &scrubber.text(&record.text(2))),
            Some(record),
        )
    }

    /// Adds the record's frames, in which the server names the class in place of the file.
    fn traced(&self, failure: Failure, record: Option<&Record>) -> Failure {
        let in_file = |frame: Frame| {
            let class = frame.file.rsplit(['.', '$']).next().unwrap_or_default();
            let function = match frame.function.as_str() {
                "<init>" => format!("new {class}"),
                "<clinit>" => format!("the static fields of {class}"),
                method => method.to_owned(),
            };
            Some(Frame::new(self.classes.sources.get(&frame.file)?, frame.line, &function))
        };
        let frames = record.into_iter().flat_map(Record::frames);
        crash::attach_trace(failure, frames.filter_map(in_file).collect())
    }

    fn run_calls(
        &mut self,
        calls: &[CallStep],
        mut stage: Stage,
        collect: &[String],
    ) -> Result<Run, Fault> {
        let step = |call: &CallStep| match call {
            CallStep::Evaluate { setup, expression } => {
                vec!["evaluate".into(), language::Call { setup, expression }.id()]
            }
            CallStep::New { object, argument } => {
                ["new".into(), object.to_string()].into_iter().chain(argument.clone()).collect()
            }
            CallStep::Method { object, name } => {
                vec!["call".into(), object.to_string(), name.to_string()]
            }
        };
        let steps = calls.iter().map(step).collect();
        let Some(class) = &self.context.plan.class else {
            return self.run_step(steps, stage, Feed::File, collect);
        };
        let mut data = self.classes.data.clone();
        data.append(&mut stage.files);
        let request = JvmRequest {
            class: &format!("{}{class}", self.package),
            steps,
            stage: Stage { files: data, ..stage },
            collect: collect.to_vec(),
        };
        let mut run = self.execute(&request, DEFAULT_STACK, &mut Feed::File)?;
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

    /// Runs one step in the main class, which for a spec's calls is their harness.
    fn run_step(
        &mut self,
        steps: Vec<Vec<String>>,
        stage: Stage,
        mut feed: Feed,
        collect: &[String],
    ) -> Result<Run, Fault> {
        let Some(class) = &self.context.plan.main_class else {
            return Ok(Run { replies: vec![Reply::Missing(String::new())], ..Run::default() });
        };
        let class = &format!("{}{class}", self.package);
        let request = JvmRequest { class, steps, stage, collect: collect.to_vec() };
        let is_repeatable = feed.is_repeatable();
        let mut attempt = |stack| {
            let mut run = self.execute(&request, stack, &mut feed)?;
            run.failure.take_if(|failure| failure.cause == Cause::Exit);
            match run.replies.pop() {
                Some(Reply::Failed(failure)) => run.failure = Some(failure),
                Some(Reply::Done) => {}
                other => run.replies.extend(other),
            }
            Ok(run)
        };
        if !is_repeatable {
            return attempt(DEEP_STACK);
        }
        let run: Run = attempt(DEFAULT_STACK)?;
        if run.failures().any(|failure| failure.cause == Cause::StackOverflow) {
            return attempt(DEEP_STACK)
                .map(|deeper| if deeper.failure.is_none() { deeper } else { run });
        }
        Ok(run)
    }
}

impl Session for JvmSession<'_> {
    fn use_copy(&mut self, name: &str) {
        self.package = format!("{name}.");
    }

    fn run(&mut self, task: &Task, peer: Option<Peer>) -> Result<Run, Fault> {
        let main = |args: &[String]| vec![[&["main".to_owned()], args].concat()];
        match task {
            Task::Nothing
            | Task::Test { .. }
            | Task::TestAlone { .. }
            | Task::UntilFailure { .. }
            | Task::AllTests => Ok(Run::default()),
            Task::Calls { calls, stdin, files, collect } => self.run_calls(
                calls,
                build::stage_for(&stdin.clone().into(), files, collect),
                collect,
            ),
            Task::Main => self.run_step(
                main(&[]),
                Stage { files: self.classes.project.clone(), ..Stage::default() },
                Feed::File,
                &[],
            ),
            Task::Program { args, stdin, files, collect } => {
                let feed = Feed::new(stdin, peer.map(|peer| peer as _))?;
                let stage = build::stage_for(stdin, files, collect);
                let mut run = self.run_step(main(args), stage, feed, collect)?;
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
