//! Finding the line at which a native program crashed.
//!
//! A crash leaves only a signal. To find its line, the program is built once more with debugging
//! information and a signal handler, and the case is repeated. That run is never the one judged.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use parking_lot::Mutex;

use super::commands::{self, BuildOutput};
use super::context::BuildContext;
use super::error::build_budget;
use super::recipe::{OUTPUT, Recipe};
use crate::languages::crash::Frame;
use crate::languages::records;
use crate::model::Files;
use crate::sandbox::{Budget, Collect, Launch, Place, Sandbox, Stage};
use crate::text;

/// A program built without PIE lies below this address, and its libraries above.
pub const MAX_PROGRAM_ADDRESS: u64 = 1 << 32;

pub type Invocation<'a> = (&'a Stage, &'a Launch, &'a Budget);

pub struct Backtrace {
    pub is_stack_overflow: bool,
    pub frames: Vec<Frame>,
}

/// The debugging build of one program. It depends on the sources alone, so all cases share it.
#[derive(Default)]
pub struct Debugger {
    build: OnceLock<Option<BuildOutput>>,
    frames_by_address: Mutex<BTreeMap<u64, Vec<Frame>>>,
}

impl Debugger {
    /// Repeats a run that crashed, in the sandbox that it ran in.
    pub fn backtrace(
        &self,
        context: &BuildContext,
        recipe: &Recipe,
        sandbox: &mut Sandbox,
        (stage, launch, budget): Invocation,
    ) -> Option<Backtrace> {
        let steps = Some(&recipe.debug_steps).filter(|steps| !steps.is_empty())?;
        let build = || commands::run_steps(context, recipe, steps).ok()?.ok();
        let build = self.build.get_or_init(build).as_ref()?;
        let name = format!("debug-{OUTPUT}");
        let path = sandbox.path(Place::Input, &name);
        sandbox.stage(stage);
        sandbox.put(Place::Input, &Files::from([(name, build.files.get(OUTPUT)?.clone())]));
        let mut launch = launch.clone();
        *launch.command.first_mut()? = path.clone();
        let outcome = sandbox.run(launch.clone(), budget, Collect::Nothing).ok()?;
        let record = records::read(&outcome.reports).into_iter().find(|r| r.kind() == "signal")?;
        let addresses =
            (2..record.len()).filter_map(|at| u64::from_str_radix(&record.text(at), 16).ok());
        let addresses: Vec<u64> = addresses.filter(|&at| at < MAX_PROGRAM_ADDRESS).collect();

        let mut known = self.frames_by_address.lock();
        let new: BTreeSet<u64> =
            addresses.iter().copied().filter(|at| !known.contains_key(at)).collect();
        if !new.is_empty() {
            let listing = list_addresses(sandbox, launch, &path, &new)?;
            known.extend(parse_listing(&listing, &build.folder, recipe.symbol_prefix));
        }
        let frames = addresses.iter().filter_map(|address| known.get(address)).flatten();
        let frames = frames.filter(|frame| frame.is_in(&context.files)).cloned().collect();
        Some(Backtrace { is_stack_overflow: record.text(1) == "overflow", frames })
    }
}

/// What `addr2line` says of these addresses in `program`. `launch` gives only the environment.
pub fn list_addresses(
    sandbox: &mut Sandbox,
    mut launch: Launch,
    program: &str,
    addresses: &BTreeSet<u64>,
) -> Option<String> {
    // Through a shell, so that a missing addr2line costs the line and not the sandbox.
    let script = r#"exec addr2line -a -f -C -i -e "$@""#;
    launch.command = ["/bin/sh", "-c", script, "sh", program].map(String::from).to_vec();
    launch.command.extend(addresses.iter().map(|address| format!("{address:x}")));
    Some(text::output(&sandbox.run(launch, &build_budget(), Collect::Nothing).ok()?.stdout))
}

/// Parses what `addr2line -a -f -i` prints: an address, then pairs of a function and a location.
pub fn parse_listing(
    listing: &str,
    folder: &str,
    symbol_prefix: &str,
) -> impl Iterator<Item = (u64, Vec<Frame>)> + use<> {
    let (mut found, mut lines) = (Vec::<(u64, Vec<Frame>)>::new(), listing.lines());
    while let Some(function) = lines.next() {
        if let Some(Ok(next)) = function.strip_prefix("0x").map(|a| u64::from_str_radix(a, 16)) {
            found.push((next, Vec::new()));
        } else if let Some((file, line)) = lines.next().and_then(|place| place.rsplit_once(':'))
            && let Some(file) = file.strip_prefix(folder)
            && let Some(Ok(line)) = line.split(' ').next().map(str::parse)
            && let Some((_, frames)) = found.last_mut()
        {
            let name = function.split('(').next().unwrap_or_default();
            let name = name.strip_prefix(symbol_prefix).unwrap_or(name);
            frames.push(Frame::new(file, line, name));
        }
    }
    found.into_iter()
}
