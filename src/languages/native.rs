//! C, C++ and Rust: their recipes, and finding the line at which a native program crashed.
//!
//! A crash leaves only a signal. To find its line, the program is built once more with debugging
//! information and a signal handler, and the case is repeated. That run never affects the verdict.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, OnceLock};

use super::crash::Frame;
use super::project::{Plan, folder, stem};
use super::recipe::{OUTPUT, Recipe, argument, command};
use super::{build, records};
use crate::model::{Bytes, Files};
use crate::sandbox::{Budget, Collect, Launch, Place, Sandbox, Stage, lock};
use crate::text;

const HANDLER: &str = ".whymark/crash.c";
/// A program built without PIE lies below this address, and its libraries above.
const PROGRAM_END: u64 = 1 << 32;

pub fn c(_: &Plan, project: &Files) -> Recipe {
    // Newer compilers reject old habits that a course's own compiler may allow.
    let flags = "-std=gnu17 -fcommon -Wno-implicit-function-declaration -Wno-implicit-int \
                 -Wno-int-conversion -Wno-incompatible-pointer-types";
    c_family(project, flags)
}

pub fn cpp(_: &Plan, project: &Files) -> Recipe {
    c_family(project, "-std=gnu++2a")
}

fn c_family(project: &Files, flags: &str) -> Recipe {
    let is_header = |path: &&String| path.rsplit('.').next().is_some_and(|e| e.starts_with('h'));
    let folders: BTreeSet<&str> = project.keys().filter(is_header).map(|p| folder(p)).collect();
    // A header of the student's must not take the place of a system header of the same name.
    let includes = folders.iter().flat_map(|folder| ["-idirafter".into(), format!("./{folder}")]);
    let includes: Vec<String> = includes.collect();
    let compile = |options: &str| {
        let line =
            format!("{{tool}} {flags} -w -pipe -pthread {options} {{sources}} -o {{output}} -lm");
        [command(&line), includes.clone()].concat()
    };
    let debug = compile(&format!("-O0 -g -no-pie {HANDLER}"));
    compiled(vec![compile("-O2")], vec![debug])
}

pub fn rust(plan: &Plan, project: &Files) -> Recipe {
    let sources = folder(&plan.entry).trim_end_matches("bin/");
    let manifest =
        sources.strip_suffix("src/").and_then(|top| project.get(&format!("{top}Cargo.toml")));
    let manifest = manifest.and_then(|bytes| text::decode(bytes).parse::<toml::Table>().ok());
    let setting = |table: &str, key: &str| {
        Some(manifest.as_ref()?.get(table)?.get(key)?.as_str()?.replace('-', "_"))
            .filter(|value| value.chars().all(|c| c.is_alphanumeric() || c == '_'))
    };
    let edition = setting("package", "edition").unwrap_or("2021".into());
    let library = format!("{sources}lib.rs");
    let library_name = setting("lib", "name").or_else(|| setting("package", "name"));
    let library_name = library_name.filter(|_| project.contains_key(&library));
    let steps = |options: &str, linking: &str| {
        let rustc = format!("{{tool}} --edition {edition} --cap-lints allow {options}");
        let mut program = format!("{rustc} {linking} --crate-name program {{entry}} -o {{output}}");
        let mut steps = Vec::new();
        if let Some(name) = &library_name {
            let line = format!("{rustc} --crate-type lib --crate-name {name}");
            steps.push([command(&line), vec![argument(&library)]].concat());
            program += &format!(" --extern {name}=lib{name}.rlib");
        }
        [steps, vec![command(&program)]].concat()
    };
    let handler = vec![command(&format!("cc -c {HANDLER} -o crash.o"))];
    let debug = "-g -C panic=abort -C relocation-model=static -C overflow-checks=off";
    compiled(
        steps("-C opt-level=2", "-C strip=debuginfo"),
        [handler, steps(debug, "-C link-arg=crash.o")].concat(),
    )
}

fn compiled(steps: Vec<Vec<String>>, debug_steps: Vec<Vec<String>>) -> Recipe {
    Recipe {
        files: Files::from([(HANDLER.to_owned(), include_str!("hooks/crash.c").into())]),
        steps,
        debug_steps: if cfg!(target_os = "linux") { debug_steps } else { Vec::new() },
        run: command("{program}{output}"),
        ..Recipe::default()
    }
}

/// What the debugging build showed.
pub struct Scene {
    pub overflowed: bool,
    pub frames: Vec<Frame>,
}

/// The debugging build of one program. It is made from the sources alone, so every case may share it.
#[derive(Default)]
pub struct Debugger {
    /// The program, and the folder that it was built in.
    built: OnceLock<Option<(Bytes, String)>>,
    lines: Mutex<BTreeMap<u64, Vec<Frame>>>,
}

impl Debugger {
    /// Repeats a run that crashed, in the sandbox that it ran in.
    pub fn replay(
        &self,
        site: &build::Site,
        sandbox: &mut Sandbox,
        (stage, launch, budget): (&Stage, &Launch, &Budget),
    ) -> Option<Scene> {
        let (binary, built_in) = self.built.get_or_init(|| site.build_for_debugging()).as_ref()?;
        let name = format!("debug-{}", stem(OUTPUT));
        let path = sandbox.path(Place::Post, &name);
        sandbox.stage(stage);
        sandbox.put(Place::Post, &Files::from([(name, binary.clone())]));
        let mut launch = launch.clone();
        *launch.command.first_mut()? = path.clone();
        let outcome = sandbox.run(launch.clone(), budget, Collect::Nothing).ok()?;
        let record = records::read(&outcome.reports).into_iter().find(|r| r.kind() == "signal")?;
        let addresses =
            (2..record.len()).filter_map(|at| u64::from_str_radix(&record.text(at), 16).ok());
        let addresses: Vec<u64> = addresses.filter(|&address| address < PROGRAM_END).collect();

        let known = lock(&self.lines).clone();
        let new: BTreeSet<u64> =
            addresses.iter().copied().filter(|a| !known.contains_key(a)).collect();
        if !new.is_empty() {
            launch.command = [command("addr2line -a -f -C -i -e"), vec![path]].concat();
            launch.command.extend(new.iter().map(|address| format!("{address:x}")));
            // Through a shell, so that a missing addr2line costs the line and not the sandbox.
            launch.command.splice(0..0, ["/bin/sh", "-c", "exec \"$@\"", "sh"].map(String::from));
            let listing = sandbox.run(launch, &build::budget(), Collect::Nothing).ok()?;
            lock(&self.lines).extend(read_listing(&text::output(&listing.stdout), built_in));
        }
        let lines = lock(&self.lines);
        let frames = addresses.iter().filter_map(|address| lines.get(address)).flatten().cloned();
        Some(Scene { overflowed: record.text(1) == "overflow", frames: frames.collect() })
    }
}

/// Reads what `addr2line -a -f -i` prints: an address, then pairs of a function and a place.
fn read_listing(listing: &str, built_in: &str) -> BTreeMap<u64, Vec<Frame>> {
    let mut found: BTreeMap<u64, Vec<Frame>> = BTreeMap::new();
    let (mut lines, mut address) = (listing.lines(), 0);
    while let Some(function) = lines.next() {
        if let Some(next) =
            function.strip_prefix("0x").and_then(|a| u64::from_str_radix(a, 16).ok())
        {
            address = next;
            found.insert(address, Vec::new());
        } else if let Some((file, line)) = lines.next().and_then(|place| place.rsplit_once(':'))
            && let Some(file) = file.strip_prefix(built_in)
            && let Some(Ok(line)) = line.split(' ').next().map(str::parse)
        {
            let name =
                function.split('(').next().unwrap_or_default().trim_start_matches("program::");
            found.entry(address).or_default().push(Frame::new(file, line, name));
        }
    }
    found
}
