//! What the commands for a class share: what to export, and the summary printed at the end.

use std::fmt::Write;
use std::path::PathBuf;

use itertools::Itertools;

use super::{Exit, console};
use crate::class::{Gradebook, GradebookExport, uploads};
use crate::model::{AuthorError, Class, Error, Fault, Points, Student, Topic};
use crate::results::ResultsReader;
use crate::submission::platform;
use crate::text::{self, count};

/// The rest of a longer list is in index.html.
const MAX_LISTED: usize = 20;

#[derive(clap::Args)]
pub struct ExportFlags {
    /// Your gradebook export from Canvas, Moodle, Blackboard or Brightspace. The results get a filled-in copy
    #[arg(long, value_name = "FILE")]
    pub gradebook: Option<PathBuf>,
    /// The gradebook's column for this assignment
    #[arg(long, value_name = "TITLE", requires = "gradebook")]
    column: Option<String>,
    /// Scale scores to this maximum [default: that of the gradebook's column]
    #[arg(long, value_name = "N", value_parser = maximum)]
    out_of: Option<Points>,
    /// Also write feedback.zip, and the gradebook's comments, as the download's platform takes them
    #[arg(long)]
    feedback: bool,
}

fn maximum(written: &str) -> Result<Points, String> {
    let points: Points = written.parse()?;
    if points > Points::ZERO { Ok(points) } else { Err("give a number above 0".to_owned()) }
}

impl ExportFlags {
    pub fn export(&self, assignment: &str) -> Result<GradebookExport, AuthorError> {
        let read = |path| Gradebook::read(path, self.column.as_deref(), assignment);
        let gradebook = self.gradebook.as_deref().map(read).transpose()?;
        Ok(GradebookExport { gradebook, out_of: self.out_of, feedback: self.feedback })
    }
}

pub fn print_summary(class: &Class, results: &ResultsReader) -> Result<Exit, Error> {
    let warnings: Vec<_> = class.unsettled().filter(|one| one.topic == Topic::Warning).collect();
    warnings.iter().take(MAX_LISTED).for_each(|warning| console::warn(&warning.message));
    if warnings.len() > MAX_LISTED {
        console::warn(&format!("index.html has {} more", warnings.len() - MAX_LISTED));
    }
    console::print(&summary(class, results))?;
    match class.students.iter().filter(|student| student.faulted).count() {
        0 => Ok(Exit::Success),
        faulted => Err(Fault(format!(
            "the work of {} could not be graded. Earlier grades were kept, and nobody got a zero \
             for it. Mend the cause given above, and run the same command again",
            count(faulted, "student")
        ))
        .into()),
    }
}

fn summary(class: &Class, results: &ResultsReader) -> String {
    let (info, students) = (&class.info, &class.students);
    let graded = students.iter().filter(|student| student.score.is_some()).count();
    let shard = info.shard.map(|shard| format!(", shard {shard}")).unwrap_or_default();
    let mut summary = format!(
        "{}: {graded} of {} graded, from {}{shard}\n",
        text::visible(&info.assignment),
        count(students.len(), "student"),
        platform::by_id(&info.platform).description
    );
    let mut list = |heading: &str, items: &[String]| add_list(&mut summary, heading, items);
    let mut flagged: Vec<&Student> = students.iter().filter(|s| s.needs_review()).collect();
    flagged.sort_by_key(|student| (!student.faulted, student.score.is_some()));
    list("For a person to decide", &flagged.into_iter().map(review_line).collect::<Vec<_>>());
    let changes = class.changes.iter().map(|change| {
        let [before, after] = [change.before, change.after].map(or_no_grade);
        format!("{}: {before} -> {after}: {}", change.student, change.reason)
    });
    list("Changed since the last run", &changes.collect::<Vec<_>>());
    let mistakes = class.mistakes.iter().take(5);
    let mistakes = mistakes.map(|m| format!("{}: {}", count(m.students.len(), "student"), m.code));
    list("Most common mistakes", &mistakes.collect::<Vec<_>>());
    let explanations = class.explanations.iter().take(5);
    let explanations =
        explanations.map(|e| format!("{}: {}", count(e.students.len(), "student"), e.code));
    list("Most common explanations", &explanations.collect::<Vec<_>>());
    let slips = class.costly_slips.iter();
    let slips =
        slips.map(|s| format!("{}: {}, and {} with the fix", s.student, s.score, s.fixed_score));
    list("One small slip cost over half the points", &slips.collect::<Vec<_>>());
    let others = class.unsettled().filter(|question| question.topic != Topic::Warning);
    for (topic, own) in &others.chunk_by(|question| question.topic) {
        list(topic.heading(), &own.map(|question| question.message.clone()).collect::<Vec<_>>());
    }
    summary + "\n" + &next_steps(class, results)
}

pub fn next_steps(class: &Class, results: &ResultsReader) -> String {
    let mark = format!("whymark mark {}", text::quoted(&results.folder.to_string_lossy()));
    let unassessed = match class.unassessed() {
        0 => None,
        students => Some(format!(
            "Points are still unassessed for {}; give them with `{mark}`.",
            count(students, "student")
        )),
    };
    let first_verb = unassessed.as_ref().map(|_| "After that, upload");
    let mut verbs = first_verb.into_iter().chain(std::iter::repeat("Upload"));
    let uploads = uploads(class, results).into_iter().map(|upload| match upload.file {
        Some(file) => {
            format!("{} {}: {}", verbs.next().unwrap_or_default(), file.display(), upload.advice)
        }
        None => upload.advice,
    });
    let slip_days = results.settings().filter(|settings| settings.has("slip-days")).map(|_| {
        format!(
            "Give {} to the next assignment as --slip-days.",
            results.slip_days_path().display()
        )
    });
    let next = format!("Open {} to see the class.", results.index_path().display());
    unassessed
        .into_iter()
        .chain(uploads)
        .chain(slip_days)
        .chain([next])
        .map(|line| one_line(&line) + "\n")
        .collect()
}

fn review_line(student: &Student) -> String {
    let notes = student.notes.iter().filter(|note| note.review);
    let notes: Vec<&str> = notes.map(|note| note.message.as_str()).collect();
    let score = student.score.map(|score| format!("scores {score}. ")).unwrap_or_default();
    format!("{}: {score}{}", student.person, notes.join(" "))
}

fn or_no_grade(score: Option<Points>) -> String {
    score.map_or("no grade".to_owned(), |score| score.to_string())
}

fn add_list(summary: &mut String, heading: &str, items: &[String]) {
    if items.is_empty() {
        return;
    }
    let _ = writeln!(summary, "\n{heading}");
    for item in items.iter().take(MAX_LISTED) {
        // The dash keeps a student's name from starting a line, where CI would look for commands.
        let _ = writeln!(summary, "  - {}", one_line(item));
    }
    if items.len() > MAX_LISTED {
        let _ = writeln!(summary, "  and {} more in index.html", items.len() - MAX_LISTED);
    }
}

/// GitHub Actions takes `##[` for a command wherever it stands.
fn one_line(line: &str) -> String {
    text::excerpt(line, 600).replace("##[", "# #[")
}
