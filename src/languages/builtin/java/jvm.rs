//! One JVM in a sandbox of its own, running the server or the compile server.

use std::collections::BTreeSet;

use crate::languages::build::{BuildContext, Feed, Flushing, build_budget, command};
use crate::languages::records;
use crate::languages::toolchain::Tool;
use crate::model::{Fault, Files};
use crate::sandbox::{
    Budget, Collect, End, Launch, Outcome, Place, Sandbox, Stage, tool_path, tool_text,
};
use crate::text;

/// The same on every machine, quick to start, and silent on standard output.
pub const COMMON_OPTIONS: &str = "-XX:+IgnoreUnrecognizedVMOptions -XX:+UnlockDiagnosticVMOptions \
    -XX:-UsePerfData -XX:+DisableAttachMechanism -XX:-UseContainerSupport \
    -XX:ActiveProcessorCount=2 -XX:ArchiveRelocationMode=0 -XX:+DisplayVMOutputToStderr \
    -Xlog:disable -XX:-PrintWarnings -XX:-BytecodeVerificationRemote \
    -Dfile.encoding=UTF-8 -Duser.language=en -Duser.country=US -Djava.awt.headless=true";

/// Identity hash codes are counted up, where they would be random. See `FixedHashes.java`.
const FIXED_HASH_OPTIONS: [&str; 2] = ["-XX:+UnlockExperimentalVMOptions", "-XX:hashCode=3"];

/// These give the order of `Set.of` and `Map.of`. Compiled while the JVM starts, they would keep
/// the random salt that `FixedHashes.java` replaces.
const SALTED_ITERATORS: [&str; 3] = ["SetN$SetNIterator", "MapN$MapNIterator", "Set12$1"];

/// A program must read and print the same bytes on every system.
const WINDOWS_OPTIONS: [&str; 4] = [
    "-Dline.separator=\n",
    "-Dstdin.encoding=UTF-8",
    "-Dstdout.encoding=UTF-8",
    "-Dstderr.encoding=UTF-8",
];

/// How a JVM is started. Two with equal configurations are interchangeable.
#[derive(Clone, PartialEq, Eq)]
pub struct JvmConfig {
    pub class: &'static str,
    pub options: String,
    /// Nothing that it formats is judged, so it can use the older locale data, which loads faster.
    pub allows_old_locale_data: bool,
    pub budget: Budget,
}

pub struct Jvm {
    pub sandbox: Sandbox,
    pub config: JvmConfig,
    launch: Launch,
    state: State,
    installed: BTreeSet<String>,
}

#[derive(PartialEq, Eq)]
enum State {
    Stopped,
    Starting,
    Ready,
}

impl Jvm {
    /// Installs our own `classes` in the sandbox. `option` is one more option for the JVM.
    pub fn new(
        context: &BuildContext,
        mut sandbox: Sandbox,
        classes: &Files,
        config: JvmConfig,
        option: Option<String>,
    ) -> Jvm {
        sandbox.put(Place::Program, classes);
        let launch = launch(context, &sandbox, &config, option);
        Jvm { sandbox, config, launch, state: State::Stopped, installed: BTreeSet::new() }
    }

    /// Starts the JVM, unless it is running, without waiting for it.
    pub fn start(&mut self) {
        if self.state == State::Stopped {
            self.sandbox
                .start(Launch { resident: true, ..self.launch.clone() }, &self.config.budget);
            self.state = State::Starting;
        }
    }

    /// Makes the next request start a new JVM.
    pub fn discard(&mut self) {
        self.state = State::Stopped;
    }

    /// Serves one request in the resident JVM.
    pub fn serve(
        &mut self,
        stage: &Stage,
        request: Vec<u8>,
        budget: &Budget,
        collect: Collect,
    ) -> Result<Outcome, Fault> {
        self.start();
        if self.state == State::Starting {
            // Start-up is not charged to the student, so it has its own turn and budget.
            let started = self.sandbox.watch(&build_budget(), Collect::Nothing)?;
            expect_ready(&started)?;
            if started.end != (End::Answered { alive: true }) {
                return Err(could_not_start(&started));
            }
        }
        self.put_request(stage, request);
        let outcome = self.sandbox.watch(budget, collect)?;
        self.state = if outcome.end == (End::Answered { alive: true }) {
            State::Ready
        } else {
            State::Stopped
        };
        Ok(outcome)
    }

    /// Serves one request in a JVM of its own, with `class_path` added as for plain `java`.
    pub fn serve_once(
        &mut self,
        stage: &Stage,
        request: Vec<u8>,
        class_path: &BTreeSet<String>,
        feed: &mut Feed,
        budget: &Budget,
        collect: Collect,
    ) -> Result<Outcome, Fault> {
        self.discard();
        self.put_request(stage, request);
        // A case's files come before submitted ones of the same name.
        let mut launch = self.launch_with([&".".to_owned()].into_iter().chain(class_path));
        launch.command.push("once".into());
        let outcome = feed.run(&mut self.sandbox, launch, Flushing::With(&[]), budget, collect)?;
        expect_ready(&outcome).map(|()| outcome)
    }

    /// The command with more on its class path: `.` or `./a`, absolute paths, or paths in `Place::Program`.
    pub fn launch_with<'c>(&self, class_path: impl IntoIterator<Item = &'c String>) -> Launch {
        let mut launch = self.launch.clone();
        let separator = if cfg!(windows) { ";" } else { ":" };
        if let Some(option) = launch.command.iter_mut().skip_while(|word| *word != "-cp").nth(1) {
            class_path
                .into_iter()
                .for_each(|entry| option.extend([separator, &self.resolve(entry)]));
        }
        launch
    }

    pub fn resolve(&self, entry: &str) -> String {
        if entry == "." || entry.starts_with("./") || entry.starts_with('/') {
            return entry.to_owned();
        }
        self.sandbox.path(Place::Program, entry)
    }

    /// Puts in those of the files that this sandbox has not had yet.
    pub fn install_once(&mut self, files: &Files) {
        let mut new = files.clone();
        new.retain(|path, _| self.installed.insert(path.clone()));
        self.sandbox.put(Place::Program, &new);
    }

    fn put_request(&mut self, stage: &Stage, request: Vec<u8>) {
        self.sandbox.stage(stage);
        self.sandbox.put(Place::Input, &Files::from([("request".to_owned(), request.into())]));
    }
}

fn launch(
    context: &BuildContext,
    sandbox: &Sandbox,
    config: &JvmConfig,
    option: Option<String>,
) -> Launch {
    let words = command(&format!("{{tool}} {COMMON_OPTIONS} {}", config.options));
    let mut launch = context.launch(&words, sandbox, &[]);
    let path = |place, name| sandbox.path(place, name);
    launch.command.extend(option);
    launch.command.extend(FIXED_HASH_OPTIONS.map(String::from));
    launch.command.push("-XX:CompileCommand=quiet".into());
    for class in SALTED_ITERATORS {
        let methods = format!("java.util.ImmutableCollections${class}::*");
        launch.command.extend([
            format!("-XX:CompileCommand=dontinline,{methods}"),
            format!("-XX:CompileCommand=option,{methods},double,CompileThresholdScaling,50.0"),
        ]);
    }
    let warns_of_unsafe = |tool: &Tool| tool.version.parse().is_ok_and(|v: u32| v >= 24);
    if context.toolchain.tools.values().any(warns_of_unsafe) {
        launch.command.push("--sun-misc-unsafe-memory-access=allow".into());
    }
    launch.command.extend(WINDOWS_OPTIONS.iter().filter(|_| cfg!(windows)).map(|&it| it.into()));
    let has_old_data = |tool: &Tool| tool.version.parse().is_ok_and(|v: u32| (9..=20).contains(&v));
    if config.allows_old_locale_data && context.toolchain.tools.values().all(has_old_data) {
        launch.command.push("-Djava.locale.providers=COMPAT".into());
    }
    launch.command.extend([
        format!("-Djava.io.tmpdir={}", path(Place::Temp, "")),
        format!("-Duser.home={}", path(Place::Temp, "")),
        "-cp".into(),
        path(Place::Program, "server"),
        format!("whymark.{}", config.class),
        path(Place::Program, ""),
        path(Place::Input, ""),
    ]);
    launch
}

fn expect_ready(outcome: &Outcome) -> Result<(), Fault> {
    if records::read(&outcome.reports).first().is_some_and(|record| record.kind() == "ready") {
        return Ok(());
    }
    Err(could_not_start(outcome))
}

fn could_not_start(outcome: &Outcome) -> Fault {
    let why = describe_failure(outcome);
    Fault(format!(
        "Java could not start ({why}); check the spec's limits, and run `whymark doctor`"
    ))
}

/// What a JVM printed, or else how it ended.
pub fn describe_failure(outcome: &Outcome) -> String {
    let output = tool_text(&[&outcome.stderr[..], &outcome.stdout[..]].concat());
    let temp = tool_path(&std::env::temp_dir());
    match output.trim() {
        "" => format!("{:?}", outcome.end),
        _ if cfg!(windows) && !temp.as_os_str().is_ascii() => {
            format!(
                "it may be unable to read the name {}, so set TMP to a plainer folder",
                temp.display()
            )
        }
        printed => text::excerpt(printed, 300),
    }
}
