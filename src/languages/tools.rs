//! Finding a toolchain wherever the user keeps it, and what it must be allowed to read.
//!
//! A command on `PATH` is often a shim (pyenv, rustup, asdf) that needs the home folder, so it is
//! asked once, outside the sandbox, where the real program is.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::disk;
use crate::model::Fault;

/// Variables and files in the home folder by which version managers choose a version.
const CHOOSING_VARIABLES: [&str; 8] = [
    "PATH",
    "PYENV_VERSION",
    "PYENV_ROOT",
    "RUSTUP_TOOLCHAIN",
    "RUSTUP_HOME",
    "JENV_VERSION",
    "ASDF_DATA_DIR",
    "DEVELOPER_DIR",
];
const CHOOSING_FILES: [&str; 3] =
    [".rustup/settings.toml", ".tool-versions", ".config/mise/config.toml"];
/// These would make the answer, or whether there is one, depend on the user's shell.
const NOISY_VARIABLES: [&str; 4] =
    ["JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS", "NODE_OPTIONS"];
/// What is read of an installation that shares its folder with other things.
const TOOL_FOLDERS: [&str; 6] = ["bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg"];

/// How to find a language's compiler or interpreter.
pub struct Probe {
    /// Tried in order.
    pub commands: &'static [&'static str],
    /// Names an installation to try before `PATH`.
    pub home_variable: Option<&'static str>,
    pub arguments: &'static [&'static str],
    /// Reads the command's answer.
    pub read: fn(&Path, &str) -> Option<Answer>,
    /// The names of its files in /etc, without any version.
    pub settings: &'static [&'static str],
    /// Completes "install ...".
    pub install: &'static str,
}

pub struct Answer {
    version: String,
    program: PathBuf,
    homes: Vec<PathBuf>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tool {
    pub program: PathBuf,
    pub version: String,
    pub readable: Vec<PathBuf>,
    /// Changes when the program is replaced.
    pub stamp: String,
}

impl Tool {
    fn new(Answer { version, program, homes }: Answer, settings: &[&str]) -> Tool {
        let real = program.canonicalize().unwrap_or_else(|_| program.clone());
        let mut homes: Vec<PathBuf> = installation(&real).into_iter().chain(homes).collect();
        // Conda spreads one toolchain over its whole environment.
        homes.extend(real.ancestors().find(|up| up.join("conda-meta").is_dir()).map(PathBuf::from));
        let mut readable: Vec<PathBuf> =
            homes.iter().flat_map(|home| readable_parts(home)).collect();
        readable.push(program.clone());
        // /etc/php and /etc/java-17-openjdk, but not /etc/phpmyadmin.
        let is_setting = |entry: &fs::DirEntry| {
            let name = entry.file_name().to_string_lossy().into_owned();
            let mut rests = settings.iter().filter_map(|setting| name.strip_prefix(setting));
            rests.any(|rest| !rest.starts_with(char::is_alphabetic))
        };
        let in_etc = fs::read_dir("/etc").into_iter().flatten().flatten();
        readable.extend(in_etc.filter(is_setting).map(|entry| entry.path()));
        readable.sort();
        readable.dedup();
        Tool { stamp: stamp(&program), program, version, readable }
    }

    pub fn folder(&self) -> PathBuf {
        self.program.parent().map(PathBuf::from).unwrap_or_default()
    }
}

/// `/opt/x` for `/opt/x/bin/tool`.
fn installation(program: &Path) -> Option<PathBuf> {
    let folder = program.parent()?;
    folder.parent().filter(|_| folder.ends_with("bin")).map(PathBuf::from)
}

fn readable_parts(home: &Path) -> Vec<PathBuf> {
    // A JDK has a file `release`.
    let is_one_toolchain = ["conda-meta", "release"].iter().any(|mark| home.join(mark).exists());
    if is_one_toolchain && !env::home_dir().is_some_and(|user| user.starts_with(home)) {
        return vec![home.to_owned()];
    }
    let languages = ["etc/php", "etc/php.ini", "etc/conf.d", "share/perl5"];
    let parts = TOOL_FOLDERS.iter().chain(&languages).map(|part| home.join(part));
    parts.filter(|part| part.exists()).collect()
}

/// A file's real path, size and time.
pub fn stamp(path: &Path) -> String {
    let about = fs::metadata(path).ok().map(|about| (about.len(), about.modified().ok()));
    format!("{:?} {about:?}", path.canonicalize().ok())
}

fn executable(folder: &Path, name: &str) -> Option<PathBuf> {
    let path = folder.join(format!("{name}{}", env::consts::EXE_SUFFIX));
    // What Windows keeps there under Python's name only opens its Store.
    let is_stub = folder.ends_with("WindowsApps") && name.starts_with("python");
    (path.is_file() && !is_stub).then_some(path)
}

/// A relative folder on `PATH` could be the student's, so it is passed over.
fn on_path(name: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH")?;
    env::split_paths(&path).filter(|f| f.is_absolute()).find_map(|folder| executable(&folder, name))
}

/// Asks from the top of the disk, where no student's `.python-version` can have a say.
fn ask(program: &Path, arguments: &[&str]) -> Result<String, String> {
    let mut command = Command::new(program);
    command
        .args(arguments)
        .stdin(Stdio::null())
        .current_dir(program.ancestors().last().unwrap_or(program));
    for name in NOISY_VARIABLES {
        command.env_remove(name);
    }
    let output = command.output().map_err(|error| error.to_string())?;
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if output.status.success() { Ok(said) } else { Err(said) }
}

pub fn find(title: &str, probe: &Probe, cache: Option<&Path>) -> Result<Tool, Fault> {
    let home = probe.home_variable.and_then(env::var_os).map(|home| Path::new(&home).join("bin"));
    let mut problem =
        format!("`{}` was not found on PATH", probe.commands.first().unwrap_or(&title));
    for command in probe.commands {
        let mut words = command.split(' ');
        let name = words.next().unwrap_or_default();
        let arguments: Vec<&str> = words.chain(probe.arguments.iter().copied()).collect();
        let in_home = home.as_ref().filter(|h| h.is_absolute()).and_then(|h| executable(h, name));
        for found in in_home.into_iter().chain(on_path(name)) {
            match interview(&found, &arguments, probe, cache) {
                Ok(tool) => return Ok(tool),
                Err(said) => {
                    let said = crate::text::excerpt(said.trim(), 200);
                    problem = format!("{} does not work ({said})", found.display());
                }
            }
        }
    }
    Err(Fault(format!(
        "{title} programs cannot be run, because {problem}; install {}",
        probe.install
    )))
}

fn interview(
    found: &Path,
    arguments: &[&str],
    probe: &Probe,
    cache: Option<&Path>,
) -> Result<Tool, String> {
    let mut key = Digest::default();
    key.add(runner_version()).add(found.as_os_str().as_encoded_bytes()).add(stamp(found));
    for name in CHOOSING_VARIABLES {
        key.add(env::var_os(name).unwrap_or_default().as_encoded_bytes());
    }
    let home = env::home_dir().unwrap_or_default();
    for file in CHOOSING_FILES
        .map(|name| home.join(name))
        .into_iter()
        .chain(found.ancestors().nth(2).map(|top| top.join("version")))
    {
        key.add(stamp(&file));
    }
    let file = cache.map(|cache| cache.join("toolchains").join(format!("{:.24}.json", key.hex())));
    let stored =
        file.as_ref().and_then(|file| serde_json::from_slice::<Tool>(&fs::read(file).ok()?).ok());
    if let Some(tool) = stored.filter(|tool| tool.stamp == stamp(&tool.program)) {
        return Ok(tool);
    }
    let said = ask(found, arguments)?;
    let answer =
        (probe.read)(found, &said).filter(|answer| answer.program.is_file()).ok_or(said)?;
    let tool = Tool::new(answer, probe.settings);
    if let (Some(file), Ok(json)) = (file, serde_json::to_vec(&tool)) {
        // A cache that cannot be written only costs time.
        let _ = disk::replace(&file, &json);
    }
    Ok(tool)
}

/// Differs between any two builds of whymark.
pub fn runner_version() -> String {
    let binary = env::current_exe().map(|path| stamp(&path)).unwrap_or_default();
    format!("{} {binary}", env!("CARGO_PKG_VERSION"))
}

/// A program that a spec's command names.
pub fn find_other(name: &str) -> Option<Tool> {
    let found = if Path::new(name).is_absolute() { Some(name.into()) } else { on_path(name) };
    let found: PathBuf = found.filter(|path| path.is_file())?;
    // `.rbenv/shims/ruby` belongs to `rbenv`, and so on for asdf, mise and their like.
    let behind_shim = || {
        let top = found.parent().filter(|folder| folder.ends_with("shims"))?.parent()?;
        let manager = top.file_name()?.to_str()?.trim_start_matches('.');
        let manager = executable(&top.join("bin"), manager).or_else(|| on_path(manager))?;
        Some(PathBuf::from(ask(&manager, &["which", name]).ok()?.lines().next()?))
    };
    let program = behind_shim().unwrap_or_else(|| found.clone());
    // Nothing is known of its layout, so where it is plainly an installation, all of it is read:
    // /opt/x or ~/.rbenv/versions/3.3, but neither ~/.local nor a course's folder.
    let is_installation = |home: &PathBuf| {
        let is_managed = |above: &Path| {
            above.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'))
        };
        let user = env::home_dir().unwrap_or_default();
        home.parent() == Some(Path::new("/opt"))
            || home.starts_with(user) && home.ancestors().skip(1).any(is_managed)
    };
    let own =
        program.canonicalize().ok().and_then(|real| installation(&real)).filter(is_installation);
    let mut tool = Tool::new(Answer { version: String::new(), program, homes: Vec::new() }, &[]);
    tool.readable.extend(own);
    Some(tool)
}

/// The version, the real program and any further installations, one on each line.
pub fn read_lines(_: &Path, said: &str) -> Option<Answer> {
    let lines: Vec<&str> = said.lines().collect();
    // A warning may come first.
    let at = lines.iter().position(|line| Path::new(line).is_absolute())?;
    let homes =
        lines[at + 1..].iter().map(PathBuf::from).filter(|home| home.is_absolute()).collect();
    Some(Answer { version: lines[..at].last()?.to_string(), program: lines[at].into(), homes })
}

pub fn read_java(_: &Path, said: &str) -> Option<Answer> {
    let property = |name: &str| {
        said.lines().find_map(|line| line.trim().strip_prefix(name)?.strip_prefix(" = "))
    };
    let home = Path::new(property("java.home")?);
    // Java 8 names the runtime inside the JDK.
    let home = home.parent().filter(|_| home.ends_with("jre")).unwrap_or(home);
    let version = property("java.specification.version")?.trim_start_matches("1.").to_owned();
    Some(Answer { version, program: executable(&home.join("bin"), "java")?, homes: Vec::new() })
}

pub fn read_c_compiler(found: &Path, said: &str) -> Option<Answer> {
    let major = said.trim().split('.').next().filter(|major| major.parse::<u32>().is_ok())?;
    let version = format!("{} {major}", found.file_stem()?.to_string_lossy());
    Some(Answer { version, program: found.to_owned(), homes: Vec::new() })
}

pub fn read_rust(_: &Path, said: &str) -> Option<Answer> {
    let program = executable(&Path::new(said.lines().next()?).join("bin"), "rustc")?;
    let full = ask(&program, &["--version"]).ok()?;
    let version = full.split(' ').nth(1)?.splitn(3, '.').take(2).collect::<Vec<_>>().join(".");
    // It links with the C compiler, which may live elsewhere.
    let homes = on_path("cc").and_then(|linker| installation(&linker)).into_iter().collect();
    Some(Answer { version, program, homes })
}
