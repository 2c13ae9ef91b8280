//! A class to grade, the processes of a run, and a small disk.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, geteuid, kill_process};
use tempfile::TempDir;

use crate::support::{folder, whymark, write};

pub const DISABLE_LAYERS: &str = "WHYMARK_DISABLE_LAYERS";
pub const UNGRADED: &str = "";

/// An assignment to double a number, with one case. `settings` may add to its spec.
pub struct Course(TempDir);

impl Course {
    pub fn new(settings: &str, submissions: &[(&str, &str)]) -> Course {
        let spec = format!(
            "format = 1\nname = 'double'\nrules = 'io'\n\
             language.shell = {{ extensions = ['sh'], run = 'sh {{entry}}' }}\n{settings}\n\
             [[criteria]]\nname = 'All'\npoints = 100\n\
             cases = [{{ name = 'one', input = '21', output = '42' }}]"
        );
        let course = Course(folder(&[("spec/whymark.toml", spec)]));
        // A spare uid must be able to reach a temporary folder beneath this one.
        fs::set_permissions(course.0.path(), Permissions::from_mode(0o755)).unwrap();
        for (name, source) in submissions {
            write(course.path("class").join(name), source);
        }
        course
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// `whymark grade`, started by the words of `wrapper`, which must end by executing it.
    pub fn grade(&self, wrapper: &[&str], results: &Path) -> Command {
        let binary = whymark();
        let mut command = Command::new("env");
        command.args(wrapper).arg(binary.get_program()).arg("grade");
        command.args([self.path("spec"), self.path("class")]).arg("--out").arg(results);
        command.envs(binary.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        command
    }
}

/// Each student's score in `grades.csv`.
pub fn scores(results: &Path) -> BTreeMap<String, String> {
    let mut table = csv::Reader::from_path(results.join("grades.csv")).unwrap();
    let rows = table.deserialize::<BTreeMap<String, String>>().map(Result::unwrap);
    rows.map(|row| (row["student"].clone(), row["score"].clone())).collect()
}

/// Parents come first. `grader` has not been waited for, so its id cannot be another's.
pub fn descendants(grader: &Child) -> Vec<Pid> {
    let mut found = vec![Pid::from_child(grader)];
    let mut next = 0;
    while let Some(pid) = found.get(next) {
        for thread in fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten() {
            let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
            found.extend(
                children.split_whitespace().filter_map(|id| Pid::from_raw(id.parse().ok()?)),
            );
        }
        next += 1;
    }
    found.split_off(1)
}

/// Whether the process was still there.
pub fn send(pid: Pid, signal: Signal) -> bool {
    kill_process(pid, signal).is_ok()
}

/// A tmpfs in a mount namespace of its own, which lasts as long as a shell that waits for input.
pub struct SmallDisk {
    shell: Child,
    pid: String,
    mount_point: PathBuf,
}

impl SmallDisk {
    pub fn new(mount_point: PathBuf, options: &str) -> SmallDisk {
        fs::create_dir(&mount_point).unwrap();
        let mut command = Command::new("unshare");
        command.args((!geteuid().is_root()).then_some("--map-root-user"));
        command.args([
            "--mount",
            "sh",
            "-c",
            "mount -t tmpfs -o $0 tmpfs \"$1\" && echo ready && cat",
        ]);
        command.arg(options).arg(&mount_point).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut shell = command.spawn().unwrap();
        let line = BufReader::new(shell.stdout.take().unwrap()).lines().next();
        assert!(line.is_some(), "mounting needs root or user namespaces");
        SmallDisk { pid: shell.id().to_string(), shell, mount_point }
    }

    /// The words that start a command in the disk's namespace.
    pub fn wrapper(&self) -> Vec<&str> {
        let mut words = vec!["nsenter", "--mount", "--target", &self.pid];
        if !geteuid().is_root() {
            words.extend(["--user", "--preserve-credentials"]);
        }
        words
    }

    /// The path for a command in the namespace.
    pub fn inside(&self, name: &str) -> PathBuf {
        self.mount_point.join(name)
    }

    /// The path for the test itself.
    pub fn outside(&self, name: &str) -> PathBuf {
        format!("/proc/{}/root{}", self.pid, self.inside(name).display()).into()
    }

    pub fn fill_but_for(&self, free_bytes: u64) {
        let filler = fs::File::create(self.outside("filler")).unwrap();
        let stats = rustix::fs::fstatvfs(&filler).unwrap();
        let size = (stats.f_bavail * stats.f_frsize).saturating_sub(free_bytes);
        // It fails if the grader has just taken some of the space.
        let _ = rustix::fs::fallocate(&filler, rustix::fs::FallocateFlags::empty(), 0, size);
    }

    pub fn make_room(&self) {
        fs::write(self.outside("filler"), "").unwrap();
    }
}

impl Drop for SmallDisk {
    fn drop(&mut self) {
        // Waiting closes its input first.
        self.shell.wait().unwrap();
    }
}
