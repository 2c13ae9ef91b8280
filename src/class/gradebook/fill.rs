//! Reading a gradebook export, and entering the class's scores in it.

use std::collections::BTreeMap;
use std::path::Path;

use super::columns;
use super::rows::{StudentRows, Submitter, submitter};
use crate::class::feedback::{FeedbackComments, with_comment};
use crate::class::identity::rate_header;
use crate::class::matching::Match;
use crate::class::timing::SUBMITTED_TITLES;
use crate::model::{
    AuthorError, Class, GradebookSummary, Person, Points, Question, Student, Topic,
};
use crate::submission::SubmissionRef;
use crate::submission::platform::{AboveMaximum, Export, ScoreColumn};
use crate::submission::table::{Row, normalize, parse_number};
use crate::{disk, text};

const OWN_TABLE_ADVICE: &str =
    "No platform's export was recognised in it, so import it wherever your table came from.";

/// A stable code, and the reason in words.
type LeftAlone = (&'static str, String);

pub struct Gradebook {
    pub export: Export,
    /// That of the export's file, which the filled-in copy keeps. A workbook's copy is CSV, which every
    /// platform imports.
    pub extension: String,
    /// The file as it was read.
    pub original: Vec<u8>,
    column: ScoreColumn,
    students: StudentRows,
    /// Set when the export says when each student submitted.
    submitted_column: Option<usize>,
}

impl Gradebook {
    /// Without `wanted`, the column is the only one there is, or the one named as the assignment.
    pub fn read(path: &Path, wanted: Option<&str>, assignment: &str) -> Result<Self, AuthorError> {
        Gradebook::parse(path, disk::read(path)?, wanted, assignment)
    }

    pub fn parse(
        path: &Path,
        original: Vec<u8>,
        wanted: Option<&str>,
        assignment: &str,
    ) -> Result<Self, AuthorError> {
        let export = Export::parse(path, &original, "student,score", rate_header)?;
        let extension = path.extension().filter(|_| !export.table.is_workbook());
        let has_times = export.layout.deadlines.is_some();
        Ok(Gradebook {
            extension: extension.map_or("csv".into(), |e| e.to_string_lossy().into_owned()),
            column: columns::choose(&export, wanted, assignment)?,
            students: StudentRows::new(&export),
            submitted_column: export.table.column(&SUBMITTED_TITLES).filter(|_| has_times),
            export,
            original,
        })
    }

    pub fn warning(&self) -> Option<&String> {
        self.column.warning.as_ref()
    }

    pub fn maximum(&self) -> Option<Points> {
        self.column.maximum
    }

    /// Whether the export says when any of `students` submitted.
    pub fn has_time_of(&self, students: &[&Student], platform: &str) -> bool {
        let submitters: Vec<Submitter> = students.iter().copied().map(submitter).collect();
        let is_timed = |found: &Match| {
            matches!(found, Match::One(index)
                if self.row(*index).filled(self.submitted_column).is_some())
        };
        self.students.find(&submitters, platform).iter().any(is_timed)
    }

    /// Gives the owners their names and other ids, and returns the students with no submission. It
    /// forms no groups, because a gradebook lists groups for individual assignments too.
    pub fn enroll(&self, submissions: &mut [SubmissionRef], platform: &str) -> Vec<Person> {
        let owners = submissions.iter_mut().flat_map(|submission| {
            let is_in_group = submission.group.is_some();
            submission.owners.iter_mut().map(move |owner| (owner, is_in_group))
        });
        self.students.identify(owners.collect(), platform)
    }

    /// The same, for students who were graded without this gradebook.
    pub fn add_names(&self, class: &mut Class) {
        let students = class.students.iter_mut().map(|s| (&mut s.person, s.group.is_some()));
        self.students.identify(students.collect(), &class.info.platform);
    }

    /// For each student, the id that the platform's downloads use for them alone. `None` if this
    /// export does not have those.
    pub fn download_ids(&self, class: &Class) -> Option<Vec<Option<&str>>> {
        let is_same_platform = self.export.platform.id == class.info.platform;
        let column = self.export.layout.download_id_column.filter(|_| is_same_platform)?;
        let submitters: Vec<Submitter> = class.students.iter().map(submitter).collect();
        let id = |(student, found): (&Student, Match)| match found {
            Match::One(index) if !self.students.is_group(&student.person) => {
                Some(self.row(index).get(column))
            }
            _ => None,
        };
        Some(
            class
                .students
                .iter()
                .zip(self.students.find(&submitters, &class.info.platform))
                .map(id)
                .collect(),
        )
    }

    /// The filled-in file, and a summary of what was entered.
    pub fn fill(
        &self,
        class: &Class,
        out_of: Option<Points>,
        comments: &FeedbackComments,
    ) -> (Vec<u8>, GradebookSummary) {
        let people = &self.students.people;
        let mut summary = GradebookSummary {
            column: self.export.table.header.get(self.column.index).to_owned(),
            out_of: out_of.or(self.column.maximum),
            advice: Some(self.export.layout.upload_advice.unwrap_or(OWN_TABLE_ADVICE).to_owned()),
            ..GradebookSummary::default()
        };
        let mut questions = Vec::new();
        let mut matched: Vec<Vec<&Student>> = vec![Vec::new(); people.len()];
        let mut is_ambiguous = vec![false; people.len()];
        let submitters: Vec<Submitter> = class.students.iter().map(submitter).collect();
        let matches = self.students.find(&submitters, &class.info.platform);
        for (student, found) in class.students.iter().zip(matches) {
            match found {
                _ if self.students.is_group(&student.person) => {
                    let why = "a group; give the worksheet as --roster too, to name its members";
                    questions
                        .push(left_alone(&student.person, ("gradebook-group", why.to_owned())));
                }
                Match::One(index) => matched[index].push(student),
                Match::Nobody => questions.push(unmatched(
                    Topic::NotInGradebook,
                    "not-in-gradebook",
                    &student.person,
                )),
                Match::Several(indices) => {
                    indices.iter().for_each(|&index| is_ambiguous[index] = true);
                    let rows = text::list(indices.iter().map(|&index| &people[index]), "or");
                    let why = format!("cannot be told from a namesake; might be {rows}");
                    questions.push(left_alone(&student.person, ("gradebook-namesake", why)));
                }
            }
        }
        let decimal_mark = if self.uses_decimal_comma() { "," } else { "." };
        let mut values = Vec::new();
        for (index, students) in matched.iter().enumerate() {
            let (row, person) = (self.row(index), &people[index]);
            let mut cells = BTreeMap::new();
            match self.score(row, students, summary.out_of) {
                _ if students.is_empty() && is_ambiguous[index] => {}
                _ if students.is_empty() => {
                    questions.push(unmatched(Topic::OnlyInGradebook, "only-in-gradebook", person))
                }
                Ok(score) => {
                    let (score, warning) = self.as_platform_takes(score, person);
                    questions.extend(warning);
                    cells.insert(self.column.index, score.to_string().replace('.', decimal_mark));
                    summary.filled += 1;
                }
                Err(why) => questions.push(left_alone(person, why)),
            }
            // Any other row keeps its comment, since Moodle takes a blank cell as an order to erase it.
            if let ([student], Some(columns)) = (students.as_slice(), self.export.layout.comments)
                && let Some(comment) = comments.get(&student.person.id)
                && !(student.has_conflict || self.is_excused(row))
            {
                let cell = with_comment(row.get(columns.text), &class.info.assignment, comment);
                cells.insert(columns.text, cell);
                cells.extend(columns.format.map(|(column, format)| (column, format.to_owned())));
                *summary.comments.get_or_insert(0) += 1;
            }
            values.push((row, cells));
        }
        (self.export.table.with_cells(&values), GradebookSummary { questions, ..summary })
    }

    fn is_excused(&self, row: &Row) -> bool {
        ["ex", "excused", "exempt"].contains(&&*normalize(row.get(self.column.index)))
    }

    /// The row of the student at `index` among `self.students`.
    fn row(&self, index: usize) -> &Row {
        &self.export.table.rows[self.students.row_indices[index]]
    }

    /// The score to enter in a row that these students match, or why to leave it.
    fn score(
        &self,
        row: &Row,
        students: &[&Student],
        out_of: Option<Points>,
    ) -> Result<Points, LeftAlone> {
        let leave = |code, why: &str| Err((code, why.to_owned()));
        let [student] = students else {
            let ids = text::list(students.iter().map(|student| &student.person.id), "and");
            return leave("several-submissions", &format!("matches several submissions, {ids}"));
        };
        if self.is_excused(row) {
            return leave("excused", "excused");
        }
        let Some(score) = student.score else { return leave("ungraded", "ungraded") };
        if student.outdated || student.has_note(Student::RESUBMISSION_WAITS) {
            return leave("outdated", "its only grade is of an earlier submission, spec or policy");
        }
        if student.has_conflict {
            return leave("conflict", "markers disagree");
        }
        if student
            .notes
            .iter()
            .any(|note| note.review && note.code == Student::POINTS_WITHOUT_REASON)
        {
            return leave(
                "points-in-doubt",
                "the adjustments file and the cases give different points",
            );
        }
        if student.unassessed_points > Points::ZERO {
            let why = format!("{} points are not assessed yet", student.unassessed_points);
            return leave(Question::UNMARKED, &why);
        }
        if student.awaits_marking() {
            return leave(Question::UNMARKED, "has comments, but is not marked yet");
        }
        let score = out_of.map_or(score, |out_of| scaled(score, student.max_score, out_of));
        match self.column.maximum {
            // This is no bonus, so the maximum must not be entered in its place.
            Some(maximum)
                if self.export.layout.above_maximum == AboveMaximum::Skipped
                    && score > maximum
                    && out_of > Some(maximum) =>
            {
                leave("out-of-too-large", &format!("{score} is above {maximum}; check --out-of"))
            }
            _ => Ok(score),
        }
    }

    /// The score to enter, and a warning if the platform will not keep all of it.
    fn as_platform_takes(&self, score: Points, person: &Person) -> (Points, Option<Question>) {
        let Some(maximum) = self.column.maximum.filter(|maximum| score > *maximum) else {
            return (score, None);
        };
        let (entered, outcome) = match self.export.layout.above_maximum {
            AboveMaximum::Taken => return (score, None),
            AboveMaximum::Capped => {
                (score, "keeps the rest only if the item can exceed its maximum")
            }
            AboveMaximum::Skipped => (maximum, "takes no more, so the maximum was entered"),
        };
        let message = format!("{person} has {score} of {maximum}; the platform {outcome}");
        (entered, Some(Question::warning("above-maximum", &person.id, message)))
    }

    /// Follows the file's own numbers. If it has none, semicolons imply decimal commas.
    fn uses_decimal_comma(&self) -> bool {
        let mut values = self.export.table.rows.iter().flat_map(Row::values);
        let decimal = values.find(|v| v.contains(['.', ',']) && parse_number(v).is_ok());
        decimal.map_or(self.export.table.separator == ';', |value| value.contains(','))
    }
}

fn unmatched(topic: Topic, code: &str, person: &Person) -> Question {
    Question::new(topic, code, &person.id, person.to_string())
}

fn left_alone(person: &Person, (code, why): LeftAlone) -> Question {
    Question::new(Topic::LeftInGradebook, code, &person.id, format!("{person}: {why}"))
}

pub fn scaled(score: Points, maximum: Points, out_of: Points) -> Points {
    out_of.share(&score.fraction_of(maximum))
}
