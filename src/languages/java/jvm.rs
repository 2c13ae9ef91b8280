//! One JVM in a sandbox of its own, running the driver or the compile server.

use super::kit::{ARCHIVE, Kit};
use crate::languages::build::{self, Site};
use crate::languages::records;
use crate::languages::tools::Tool;
use crate::model::{Fault, Files};
use crate::sandbox::{Access, Budget, Collect, End, Launch, Outcome, Place, Sandbox, Stage};
use crate::text;

/// The same on every machine, quick to start, and silent on standard output.
pub const COMMON_OPTIONS: &str = "-XX:+IgnoreUnrecognizedVMOptions -XX:+UnlockDiagnosticVMOptions \
    -XX:-UsePerfData -XX:+DisableAttachMechanism -XX:-UseContainerSupport \
    -XX:ActiveProcessorCount=2 -XX:ArchiveRelocationMode=0 -XX:+DisplayVMOutputToStderr \
    -Xlog:disable -XX:-PrintWarnings -XX:-BytecodeVerificationRemote \
    -Dfile.encoding=UTF-8 -Duser.language=en -Duser.country=US -Djava.awt.headless=true";

/// How a JVM is started. Two with equal settings can stand in for each other.
#[derive(Clone, PartialEq, Eq)]
pub struct Setting {
    pub class: &'static str,
    pub options: String,
    /// Nothing that it formats is judged, so it can use the older locale data, which loads faster.
    pub any_locale_data: bool,
    pub budget: Budget,
}

pub struct Jvm {
    pub sandbox: Sandbox,
    pub setting: Setting,
    launch: Launch,
    state: State,
}

#[derive(PartialEq, Eq)]
enum State {
    Stopped,
    Starting,
    Ready,
}

impl Jvm {
    pub fn open(site: &Site, kit: &Kit, setting: Setting) -> Result<Jvm, Fault> {
        let access =
            Access { lent: kit.archive.iter().cloned().collect(), ..site.toolchain.access.clone() };
        let mut sandbox = site.pool.confinement.open(&access)?;
        sandbox.put(Place::Program, &kit.classes);
        let options = kit
            .archive
            .as_ref()
            .map(|_| format!("-XX:SharedArchiveFile={}", sandbox.path(Place::Lent, ARCHIVE)));
        let launch = launch(site, &sandbox, &setting, options);
        Ok(Jvm { sandbox, setting, launch, state: State::Stopped })
    }

    /// Starts the JVM, unless it is running, without waiting for it.
    pub fn warm_up(&mut self) {
        if self.state == State::Stopped {
            self.sandbox
                .start(Launch { resident: true, ..self.launch.clone() }, &self.setting.budget);
            self.state = State::Starting;
        }
    }

    /// Has the next turn start a new JVM.
    pub fn retire(&mut self) {
        self.state = State::Stopped;
    }

    /// Has the resident JVM serve one request.
    pub fn turn(
        &mut self,
        stage: &Stage,
        request: Vec<u8>,
        budget: &Budget,
        collect: Collect,
    ) -> Result<Outcome, Fault> {
        self.warm_up();
        if self.state == State::Starting {
            // Starting is not the student's doing, so it has a turn and a budget of its own.
            expect_ready(&self.sandbox.watch(&build::budget(), Collect::Nothing)?)?;
        }
        self.post(stage, request);
        let outcome = self.sandbox.watch(budget, collect)?;
        self.state = if outcome.end == (End::Answered { alive: true }) {
            State::Ready
        } else {
            State::Stopped
        };
        Ok(outcome)
    }

    /// Has a JVM of its own serve one request and end.
    pub fn once(
        &mut self,
        stage: &Stage,
        request: Vec<u8>,
        budget: &Budget,
        collect: Collect,
    ) -> Result<Outcome, Fault> {
        self.retire();
        self.post(stage, request);
        let mut launch = self.launch.clone();
        launch.command.push("once".into());
        let outcome = self.sandbox.run(launch, budget, collect)?;
        expect_ready(&outcome).map(|()| outcome)
    }

    fn post(&mut self, stage: &Stage, request: Vec<u8>) {
        self.sandbox.stage(stage);
        self.sandbox.put(Place::Post, &Files::from([("request".to_owned(), request.into())]));
    }

    /// A JVM that is only used to learn which classes it loads.
    pub fn for_training(
        site: &Site,
        mut sandbox: Sandbox,
        classes: &Files,
        setting: Setting,
    ) -> Jvm {
        sandbox.put(Place::Program, classes);
        let list = format!("-XX:DumpLoadedClassList={}", sandbox.path(Place::Lent, setting.class));
        let launch = launch(site, &sandbox, &setting, Some(list));
        Jvm { sandbox, setting, launch, state: State::Stopped }
    }
}

fn launch(site: &Site, sandbox: &Sandbox, setting: &Setting, option: Option<String>) -> Launch {
    let words = crate::languages::recipe::command(&format!(
        "{{tool}} {COMMON_OPTIONS} {}",
        setting.options
    ));
    let mut launch = site.launch(&words, sandbox, 0);
    let path = |place, name| sandbox.path(place, name);
    launch.command.extend(option);
    let has_old_data = |tool: &Tool| tool.version.parse().is_ok_and(|v: u32| (9..=20).contains(&v));
    if setting.any_locale_data && site.toolchain.tools.values().all(has_old_data) {
        launch.command.push("-Djava.locale.providers=COMPAT".into());
    }
    launch.command.extend([
        format!("-Djava.io.tmpdir={}", path(Place::Temp, "")),
        format!("-Duser.home={}", path(Place::Temp, "")),
        "-cp".into(),
        path(Place::Program, "driver"),
        format!("whymark.{}", setting.class),
        path(Place::Program, ""),
        path(Place::Post, ""),
    ]);
    launch
}

fn expect_ready(outcome: &Outcome) -> Result<(), Fault> {
    if records::read(&outcome.reports).first().is_some_and(|record| record.kind() == "ready") {
        return Ok(());
    }
    let said = text::output(&[&outcome.stderr[..], &outcome.stdout[..]].concat());
    let said = if said.trim().is_empty() {
        format!("{:?}", outcome.end)
    } else {
        text::excerpt(said.trim(), 300)
    };
    Err(Fault(format!(
        "Java could not start ({said}); check the spec's limits, and run `whymark doctor`"
    )))
}
