//! The union as a property. Folders are copied, marked, regraded and merged at random, and after
//! each step some are merged into one in two ways. `MERGE_HISTORIES=1000` tries that many.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use base64::prelude::{BASE64_STANDARD, Engine};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde_json::{Value, json};

use crate::class::{Course, PRODUCT, RIGHT, SPEC, STYLE, UNSIGNED, bytes_tree};
use crate::marker::{Marker, wording};

const STUDENTS: [&str; 2] = ["ann", "bo"];
const WORK: [&str; 3] = [RIGHT, UNSIGNED, "echo -70700\n"];
/// After this many steps, the folders are dropped and the class is graded anew.
const STEPS: usize = 25;

/// What a folder should have.
#[derive(Clone, Default)]
struct Model {
    /// Each with its student.
    comments: BTreeSet<(&'static str, String)>,
    /// A student, and an index of `WORK`.
    resubmissions: BTreeSet<(&'static str, usize)>,
    withdrawn: BTreeSet<(&'static str, usize)>,
}

struct Family {
    course: Course,
    random: ChaCha8Rng,
    /// That of the folder with its index for a name.
    models: Vec<Model>,
}

impl Family {
    fn new(seed: u64) -> Family {
        let course = Course::with(&[("ann/a.sh", RIGHT), ("bo/a.sh", PRODUCT)]);
        course.write("spec/whymark.toml", format!("{SPEC}{STYLE}"));
        course.write("spec/mended.toml", format!("{}{STYLE}", SPEC.replace("40", "45")));
        course.write("book.csv", "student,Lab\nann,\nbo,\n");
        WORK.iter().enumerate().for_each(|(n, work)| course.write(&format!("work{n}/a.sh"), work));
        course.whymark("grade ./spec class --out 0").exits(0);
        Family { course, random: ChaCha8Rng::seed_from_u64(seed), models: vec![Model::default()] }
    }

    fn below(&mut self, bound: usize) -> usize {
        self.random.next_u32() as usize % bound
    }

    /// Copies a folder, and does one thing to the copy.
    fn grow(&mut self) {
        let (parent, name) = (self.below(self.models.len()), self.models.len().to_string());
        self.course.copy(parent.to_string(), &name);
        let (mut model, student) = (self.models[parent].clone(), STUDENTS[self.below(2)]);
        let (action, choice) = (self.below(10), self.below(3));
        let regrade =
            |flags: &str| self.course.whymark(&format!("regrade {name} {flags}")).exits(0);
        match action {
            0..4 => {
                // The server is killed, perhaps before it has written the tables.
                let (marker, text) = (Marker::start(&self.course, &name), format!("Remark {name}"));
                let comment = marker.edit(student, json!({"kind": "comment", "wording": name}));
                marker.save(&[wording(&name, &text, Some(-1.0)), comment]);
                // This is refused if the student has points, and may conflict with another copy's.
                let style =
                    json!({"kind": "criterion", "name": "Style", "points": choice, "reason": ""});
                marker.address.save(&[marker.edit(student, style)]).unwrap();
                model.comments.insert((student, text));
            }
            4..8 => {
                let theirs = model.resubmissions.extract_if(.., |(id, _)| *id == student);
                model.withdrawn.extend(theirs);
                if action == 4 {
                    regrade(&format!("--student {student} --forget submission"));
                } else {
                    regrade(&format!("--student {student} --submission work{choice}"));
                    model.resubmissions.insert((student, choice));
                    model.withdrawn.remove(&(student, choice));
                }
            }
            _ => {
                regrade(["--spec spec/mended.toml", "--feedback", "--gradebook book.csv"][choice]);
            }
        }
        self.models.push(model);
    }

    /// Merges the newest folder and some others in two ways, and checks the outcome.
    fn merge(&mut self) {
        let count = self.models.len();
        let mut copies = vec![count - 1];
        copies.extend((0..1 + self.below(3)).map(|_| self.below(count)).collect::<Vec<_>>());
        let chosen = self.below(copies.len());
        let target = copies.swap_remove(chosen);
        let mut model = self.models[target].clone();
        for copy in copies.iter().map(|copy| &self.models[*copy]) {
            model.comments.extend(copy.comments.iter().cloned());
            model.resubmissions.extend(copy.resubmissions.difference(&model.withdrawn));
        }
        let names: Vec<String> = copies.iter().map(usize::to_string).collect();
        let (has_bad_sync, is_kept) = (self.below(3) == 0, self.below(2) == 0);
        let course = &self.course;
        let merge =
            |from: &str, out| drop(course.whymark(&format!("merge {from} --out {out}")).exits(0));
        ["together", "apart"].iter().for_each(|out| course.copy(target.to_string(), out));
        merge(&names.join(" "), "together");
        if has_bad_sync {
            self.copy_badly(&names[0]);
            merge("bad", "apart");
        }
        // The other way round, one at a time, and the last of them twice.
        names.iter().rev().chain(&names[..1]).for_each(|name| merge(name, "apart"));

        let context = format!("{names:?} into {target}");
        assert!(self.files("together") == self.files("apart"), "{context}");
        assert_eq!(self.own_part("together"), self.own_part(&target.to_string()), "{context}");
        assert_eq!(self.comments("together"), model.comments, "{context}");
        assert_eq!(self.resubmissions("together"), model.resubmissions, "{context}");
        let merged = self.files("together");
        for folder in names.iter().chain([&target.to_string()]) {
            let mut marks = self.files(folder).into_iter().filter(|f| f.0.starts_with("marks"));
            assert!(marks.all(|(name, bytes)| merged.get(&name) == Some(&bytes)), "{context}");
        }
        if is_kept {
            course.copy("together", count.to_string());
            self.models.push(model);
        }
        for folder in ["together", "apart", "bad"] {
            let _ = fs::remove_dir_all(course.path(folder));
        }
    }

    /// Into `bad`, with every other file but the records cut short.
    fn copy_badly(&self, folder: &str) {
        for (index, (path, bytes)) in bytes_tree(&self.course.path(folder)).into_iter().enumerate()
        {
            let is_cut = index % 2 == 0 && !path.starts_with("staff/records");
            let kept = if is_cut { bytes.len() / 2 } else { bytes.len() };
            self.course.write(&format!("bad/{}", path.display()), &bytes[..kept]);
        }
    }

    /// Without what tells of the scores before the last run.
    fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let mut class = self.course.json(&format!("{folder}/class.json"));
        (class["changes"], class["checksum"]) = (Value::Null, Value::Null);
        let files = bytes_tree(&self.course.path(folder)).into_iter();
        let mut files: BTreeMap<_, _> =
            files.map(|(p, bytes)| (p.display().to_string(), bytes)).collect();
        files.insert("class.json".into(), class.to_string().into());
        files.retain(|name, _| {
            name != "index.html" && !name.contains(".saving-") && !name.contains(".draft-")
        });
        files
    }

    /// What a merge must leave as it is.
    fn own_part(&self, folder: &str) -> Value {
        let class = self.course.json(&format!("{folder}/class.json"));
        let automatic = STUDENTS.map(|id| {
            self.course.json(&format!("{folder}/staff/records/{id}.json"))["inputs"]["automatic"].take()
        });
        let uploads = ["feedback", "gradebook"].map(|key| class[key].is_null());
        let settings = self.course.read(&format!("{folder}/staff/settings.json"));
        json!([class["spec_digest"], automatic, uploads, settings])
    }

    fn comments(&self, folder: &str) -> BTreeSet<(&'static str, String)> {
        let of_student = |id: &'static str| {
            let report = self.course.json(&format!("{folder}/students/{id}/report.json"));
            let comments = report["comments"].as_array().cloned().unwrap_or_default();
            comments.into_iter().map(move |one| (id, one["text"].as_str().unwrap().to_owned()))
        };
        STUDENTS.into_iter().flat_map(of_student).collect()
    }

    fn resubmissions(&self, folder: &str) -> BTreeSet<(&'static str, usize)> {
        let name = format!("{folder}/staff/resubmissions.json");
        let stored =
            if self.course.path(&name).exists() { self.course.json(&name) } else { json!({}) };
        let identify = |one: &Value| {
            let student = STUDENTS.into_iter().find(|id| one["student"]["id"] == *id);
            (
                student.unwrap(),
                WORK.iter()
                    .position(|work| one["files"]["a.sh"] == BASE64_STANDARD.encode(work))
                    .unwrap(),
            )
        };
        stored["resubmissions"].as_array().into_iter().flatten().map(identify).collect()
    }
}

#[test]
fn a_merge_only_adds_whatever_the_history_and_the_order() {
    let histories = std::env::var("MERGE_HISTORIES").map_or(STEPS, |count| count.parse().unwrap());
    for seed in 0..histories.div_ceil(STEPS) {
        let mut family = Family::new(seed as u64);
        for step in 0..STEPS {
            println!("seed {seed}, step {step}");
            family.grow();
            family.merge();
        }
    }
}
