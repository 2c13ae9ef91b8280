//! Asking a command on `PATH` for its version and its real location.
//!
//! Such a command is often a shim (pyenv, rustup, asdf) that needs the home folder, so it is asked
//! once, outside the sandbox, and the answer is cached.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use super::tool::{Installation, Tool, executable_in, install_prefix, stamp};
use crate::digest::Digest;
use crate::model::Fault;
use crate::sandbox::{tool_path, tool_text};
use crate::{disk, text};

/// Variables, and files in the home folder, that can select the version of any language.
const VERSION_VARIABLES: [&str; 3] = ["PATH", "ASDF_DATA_DIR", "DEVELOPER_DIR"];
const VERSION_FILES: [&str; 2] = [".tool-versions", ".config/mise/config.toml"];

/// How to find a language's compiler or interpreter.
pub struct Probe {
    /// Tried in order.
    pub commands: &'static [&'static str],
    pub arguments: &'static [&'static str],
    /// Parses what the command at this path printed.
    pub parse: fn(&Path, &str) -> Option<Installation>,
    /// Completes "install ...".
    pub install_hint: &'static str,
    /// Names an installation to try before `PATH`.
    pub home_variable: Option<&'static str>,
    /// Programs beside the one that `parse` gives, which a spec's commands may name.
    pub siblings: &'static [&'static str],
    /// Variables, and files in the home folder, by which its version manager selects a version.
    pub version_variables: &'static [&'static str],
    pub version_files: &'static [&'static str],
    /// Variables that would make the answer depend on the user's shell.
    pub unset_variables: &'static [&'static str],
    /// The name of its settings in /etc, without any version.
    pub etc_name: Option<&'static str>,
    /// What it reads under its prefix, besides the usual folders.
    pub prefix_parts: &'static [&'static str],
}

impl Probe {
    /// The base for a language's probe, which sets the first four fields and any others it needs.
    pub const DEFAULT: Probe = Probe {
        commands: &[],
        arguments: &[],
        parse: parse_lines,
        install_hint: "",
        home_variable: None,
        siblings: &[],
        version_variables: &[],
        version_files: &[],
        unset_variables: &[],
        etc_name: None,
        prefix_parts: &[],
    };

    pub fn find(&self, title: &str, cache: Option<&Path>) -> Result<Tool, Fault> {
        let home = self.home_variable.and_then(env::var_os).map(PathBuf::from);
        let bin = home.filter(|home| home.is_absolute()).map(|home| home.join("bin"));
        let mut problem =
            format!("`{}` was not found on PATH", self.commands.first().unwrap_or(&title));
        for command in self.commands {
            let mut words = command.split(' ');
            let name = words.next().unwrap_or_default();
            let arguments: Vec<&str> = words.chain(self.arguments.iter().copied()).collect();
            let in_home = bin.as_ref().and_then(|bin| executable_in(bin, name));
            for found in in_home.into_iter().chain(all_on_path(name)) {
                match self.describe(&found, &arguments, cache) {
                    Ok(found) => return Ok(Tool::new(found, self.etc_name, self.prefix_parts)),
                    Err(output) => {
                        let output = text::excerpt(output.trim(), 200);
                        problem = format!("{} does not work ({output})", found.display());
                    }
                }
            }
        }
        let hint = self.install_hint;
        Err(Fault(format!("{title} programs cannot be run, because {problem}; install {hint}")))
    }

    fn describe(
        &self,
        found: &Path,
        arguments: &[&str],
        cache: Option<&Path>,
    ) -> Result<Installation, String> {
        let file =
            cache.map(|cache| cache.join(format!("toolchains/{:.24}.json", self.key(found))));
        let checksum =
            |it: &Installation| Digest::default().add_json(it).add(stamp(&it.program)).hex();
        let stored = file.as_ref().and_then(|file| fs::read(file).ok());
        let stored =
            stored.and_then(|json| serde_json::from_slice::<(String, Installation)>(&json).ok());
        if let Some((_, installation)) = stored.filter(|(stored, it)| *stored == checksum(it)) {
            return Ok(installation);
        }
        let output = query(found, arguments, self.unset_variables)?;
        let installation =
            (self.parse)(found, &output).filter(|it| it.program.is_file()).ok_or(output)?;
        if let (Some(file), Ok(json)) =
            (file, serde_json::to_vec(&(checksum(&installation), &installation)))
        {
            // A cache that cannot be written only costs time.
            let _ = disk::replace(&file, &json);
        }
        Ok(installation)
    }

    /// Changes with anything that could make the command give another answer.
    fn key(&self, found: &Path) -> String {
        let mut key = Digest::default();
        key.add(runner_version()).add(found.as_os_str().as_encoded_bytes()).add(stamp(found));
        for name in VERSION_VARIABLES.iter().chain(self.version_variables) {
            key.add(env::var_os(name).unwrap_or_default().as_encoded_bytes());
        }
        let home = env::home_dir().unwrap_or_default();
        let files = VERSION_FILES.iter().chain(self.version_files).map(|name| home.join(name));
        // pyenv and its kin keep `version` beside `shims`.
        let top = found.ancestors().nth(2).unwrap_or(found);
        let in_prefix = self.prefix_parts.iter().chain(&["version"]).map(|name| top.join(name));
        for file in files.chain(in_prefix) {
            key.add(stamp(&file));
        }
        key.hex()
    }
}

/// Parses the version, the real program and any further prefixes, one on each line. After an empty
/// line come the folders of packages.
fn parse_lines(_: &Path, output: &str) -> Option<Installation> {
    let lines: Vec<&str> = output.lines().collect();
    // A warning may come first.
    let at = lines.iter().position(|line| Path::new(line).is_absolute())?;
    let mut lists = lines[at + 1..]
        .split(|line| line.is_empty())
        .map(|list| list.iter().map(PathBuf::from).filter(|path| path.is_absolute()).collect());
    Some(Installation {
        version: lines[..at].last()?.to_string(),
        program: lines[at].into(),
        prefixes: lists.next().unwrap_or_default(),
        package_folders: lists.next().unwrap_or_default(),
    })
}

/// The advice that fits this system.
pub const fn for_system<'a>(linux: &'a str, macos: &'a str, windows: &'a str) -> &'a str {
    if cfg!(windows) {
        windows
    } else if cfg!(target_os = "macos") {
        macos
    } else {
        linux
    }
}

pub fn on_path(name: &str) -> Option<PathBuf> {
    all_on_path(name).next()
}

/// The first may not work: Windows and macOS come with stubs that only offer to install a language.
fn all_on_path(name: &str) -> impl Iterator<Item = PathBuf> {
    let folders = Vec::from_iter(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
    // A relative folder could be the student's.
    let folders = folders.into_iter().filter(|folder| folder.is_absolute());
    folders.filter_map(move |folder| executable_in(&folder, name))
}

/// A command's output. It runs at the root of the disk, away from any student's `.python-version`.
pub fn query(program: &Path, arguments: &[&str], unset: &[&str]) -> Result<String, String> {
    let mut command = Command::new(tool_path(program));
    let root = program.ancestors().last().unwrap_or(program);
    command.args(arguments).stdin(Stdio::null()).current_dir(root);
    for name in unset {
        command.env_remove(name);
    }
    let output = command.output().map_err(|error| error.to_string())?;
    let text = tool_text(&[output.stdout, output.stderr].concat());
    if output.status.success() { Ok(text) } else { Err(text) }
}

/// Differs between any two builds of whymark.
pub fn runner_version() -> String {
    let binary = env::current_exe().map(|path| stamp(&path)).unwrap_or_default();
    format!("{} {binary}", env!("CARGO_PKG_VERSION"))
}

/// A program that a spec's command names, and that no built-in language probes.
pub fn find_command(name: &str) -> Option<Tool> {
    let found = if Path::new(name).is_absolute() { Some(name.into()) } else { on_path(name) };
    let found: PathBuf = found.filter(|path| path.is_file())?;
    let program = behind_shim(&found, name).unwrap_or(found);
    // Its layout is unknown, so a prefix that is plainly its own is readable as a whole: /opt/x or
    // ~/.rbenv/versions/3.3, but neither ~/.local nor a course's folder.
    let is_dedicated = |prefix: &PathBuf| {
        let is_hidden = |folder: &Path| {
            folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'))
        };
        let home = env::home_dir().unwrap_or_default();
        prefix.parent() == Some(Path::new("/opt"))
            || prefix.starts_with(home) && prefix.ancestors().skip(1).any(is_hidden)
    };
    let prefix = program.canonicalize().ok().and_then(|real| install_prefix(&real));
    let mut tool = Tool::new(Installation { program, ..Installation::default() }, None, &[]);
    tool.readable.extend(prefix.filter(is_dedicated));
    if let Some(program) = interpreter_of(&tool.program) {
        // A virtual environment's Python is a link, which finds its packages by this file.
        let own = install_prefix(&program).map(|prefix| prefix.join("pyvenv.cfg"));
        tool.readable.extend(own.filter(|settings| settings.is_file()));
        tool.readable.extend(
            Tool::new(Installation { program, ..Installation::default() }, None, &[]).readable,
        );
    }
    Some(tool)
}

/// The program that the first line of a script names.
fn interpreter_of(script: &Path) -> Option<PathBuf> {
    let mut start = Vec::new();
    fs::File::open(script).ok()?.take(512).read_to_end(&mut start).ok()?;
    let line = String::from_utf8_lossy(start.strip_prefix(b"#!")?).into_owned();
    Some(PathBuf::from(line.split_whitespace().next()?)).filter(|path| path.is_file())
}

/// Asks `rbenv` about `.rbenv/shims/ruby`, and likewise asdf, mise and others.
fn behind_shim(shim: &Path, name: &str) -> Option<PathBuf> {
    let top = shim.parent().filter(|folder| folder.ends_with("shims"))?.parent()?;
    let manager = top.file_name()?.to_str()?.trim_start_matches('.');
    let manager = executable_in(&top.join("bin"), manager).or_else(|| on_path(manager))?;
    Some(PathBuf::from(query(&manager, &["which", name], &[]).ok()?.lines().next()?))
}
