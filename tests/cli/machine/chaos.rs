//! Grading a class while processes are killed, the disk fills and stored files are damaged.
//!
//! The seed fixes what is done, but not where in a run it lands. `CHAOS_SEED=7` tries another.

use std::path::{Path, PathBuf};
use std::process::Child;
use std::time::Duration;
use std::{env, fs, thread};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rustix::process::Signal;
use walkdir::WalkDir;

use super::course::{Course, DISABLE_LAYERS, SmallDisk, UNGRADED, descendants, scores, send};
use crate::support::read;

const ROUNDS: usize = 6;
const SECOND_CRITERION: &str = "[[criteria]]\nname = 'Negative'\npoints = 50\nhidden = true\n\
    cases = [{ name = 'two', input = '-4', output = '-8' }]";

/// Each submission, with its score when nothing goes wrong.
const CLASS: [(&str, &str, &str); 7] = [
    (
        "ann/a.py",
        "150",
        "import time\nopen('f', 'wb').write(bytes(1 << 20))\ntime.sleep(0.2)\nprint(2 * int(input()))",
    ),
    ("bo/a.py", "100", "print(abs(2 * int(input())))"),
    (
        "cy/a.c",
        "150",
        "#include <stdio.h>\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", 2 * n); }",
    ),
    ("di/a.c", "0", "int main(void) { return missing; }"),
    (
        "ed/Main.java",
        "150",
        "public class Main { public static void main(String[] a) throws Exception {
        Thread.sleep(200); System.out.println(2 * new java.util.Scanner(System.in).nextInt()); } }",
    ),
    (
        "flo/a.js",
        "100",
        "const n = require('fs').readFileSync(0, 'utf8'); if (n < 0) throw Error(); console.log(2 * n)",
    ),
    ("gus/a.sh", "150", "read n\nsleep 0.2\necho $((2 * n))"),
];

struct Chaos<'a> {
    rng: ChaCha8Rng,
    disk: &'a SmallDisk,
    /// What was done, for the message of a failure.
    log: Vec<String>,
    kills: usize,
}

impl Chaos<'_> {
    fn below(&mut self, bound: usize) -> usize {
        self.rng.next_u32() as usize % bound.max(1)
    }

    fn damage_a_file(&mut self, folder: &Path) {
        let entries = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
        let files: Vec<PathBuf> = entries
            .filter(|entry| entry.file_type().is_file())
            .map(|entry| entry.into_path())
            .collect();
        // The adjustments are the instructor's own input.
        let Some(path) =
            files.get(self.below(files.len())).filter(|path| !path.ends_with("adjustments.csv"))
        else {
            return;
        };
        let Ok(mut bytes) = fs::read(path) else { return };
        let (at, kind) = (self.below(bytes.len()), self.below(5));
        self.log.push(format!("damage {kind} at {at} of {}", path.display()));
        match kind {
            0 => bytes.truncate(at),
            1 => bytes[at..].fill(0),
            // A changed digit leaves JSON valid.
            2 => bytes[at..]
                .iter_mut()
                .filter(|byte| byte.is_ascii_digit())
                .take(3)
                .for_each(|byte| *byte ^= 1),
            // So does a changed capital, which is most likely in base64.
            3 => bytes[at..]
                .iter_mut()
                .filter(|byte| (b'B'..=b'Y').contains(byte))
                .take(20)
                .for_each(|byte| *byte ^= 1),
            _ => return fs::remove_file(path).unwrap(),
        }
        fs::write(path, bytes).unwrap();
    }

    fn disturb(&mut self, grader: &Child) {
        match self.below(12) {
            0 => {
                let free = [0, 8 << 10, 512 << 10][self.below(3)];
                self.log.push(format!("fill the disk but for {free}"));
                self.disk.fill_but_for(free);
            }
            1..6 => self.disk.make_room(),
            _ => {
                let (all, signal) =
                    (descendants(grader), [Signal::KILL, Signal::TERM][self.below(2)]);
                // The last are programs and compilers; the rest are mostly idle helpers.
                let reach = [2, all.len()][self.below(2)];
                let Some(&pid) = all.iter().rev().nth(self.below(reach)) else { return };
                let name = fs::read_to_string(format!("/proc/{pid}/comm")).unwrap_or_default();
                self.log.push(format!("{signal:?} to {}", name.trim()));
                self.kills += usize::from(send(pid, signal));
            }
        }
    }
}

#[test]
fn every_student_ends_with_the_undisturbed_score_or_ungraded() {
    let seed = env::var("CHAOS_SEED").map_or(1, |seed| seed.parse().unwrap());
    let course = Course::new(SECOND_CRITERION, &CLASS.map(|(name, _, source)| (name, source)));
    let disk = SmallDisk::new(course.path("disk"), "size=192m");
    let grade = |disabled: &str| {
        let mut command = course.grade(&disk.wrapper(), &disk.inside("results"));
        command.env("WHYMARK_CACHE", disk.inside("cache")).env("TMPDIR", disk.inside(""));
        command
            .env(DISABLE_LAYERS, disabled)
            .stderr(fs::File::create(course.path("stderr")).unwrap());
        command
    };
    let (results, grades) = (disk.outside("results"), disk.outside("results/grades.csv"));
    assert!(grade("").status().unwrap().success(), "{}", read(course.path("stderr")));
    let (expected, expected_table) = (scores(&results), read(&grades));
    assert!(expected.values().eq(CLASS.map(|(_, score, _)| score)), "{expected:?}");

    let mut chaos =
        Chaos { rng: ChaCha8Rng::seed_from_u64(seed), disk: &disk, log: Vec::new(), kills: 0 };
    for round in 0..ROUNDS {
        for folder in ["cache/runs", "cache/toolchains", "results"].repeat(4) {
            chaos.damage_a_file(&disk.outside(folder));
        }
        // Any table that is there afterwards is then this run's.
        let _ = fs::remove_file(&grades);
        let mut command = grade(["", "namespaces"][round % 2]);
        let mut grader = command.args((round % 3 == 2).then_some("--no-cache")).spawn().unwrap();
        chaos.log.push(format!("round {round}"));
        while grader.try_wait().unwrap().is_none() {
            chaos.disturb(&grader);
            thread::sleep(Duration::from_millis(chaos.below(250) as u64));
        }
        disk.make_room();
        let (log, said) = (chaos.log.join("\n"), read(course.path("stderr")));
        assert!(matches!(grader.wait().unwrap().code(), Some(0 | 3)), "{log}\n{said}");
        for (student, score) in grades.exists().then(|| scores(&results)).into_iter().flatten() {
            assert!(
                score == expected[&student] || score == UNGRADED,
                "{log}\n{student} got {score}"
            );
        }
    }
    assert!(chaos.kills > 0);

    let log = chaos.log.join("\n");
    for disabled in ["namespaces", ""] {
        assert!(
            grade(disabled).status().unwrap().success(),
            "{log}\n{}",
            read(course.path("stderr"))
        );
        assert_eq!(read(&grades), expected_table, "{log}");
    }
    for (student, score) in expected {
        let report = read(results.join(format!("students/{student}/report.json")));
        let report = serde_json::from_str(&report).unwrap();
        assert_eq!(crate::support::score(&report).to_string(), score, "{log}");
    }
}
