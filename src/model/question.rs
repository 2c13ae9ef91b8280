//! What a person should look at that is about the class as a whole, and not one graded student.

use std::collections::BTreeMap;

use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Question {
    pub topic: Topic,
    /// Stable across releases. Empty in results that were stored without one.
    pub code: String,
    /// Tells questions with one code apart: a student's id, or a file and a column.
    pub about: String,
    pub message: String,
}

/// In the order in which the lists are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    Warning,
    StrayEntry,
    OnlyOnRoster,
    OnlyInGradebook,
    NotInGradebook,
    LeftInGradebook,
    LeftOutOfFeedback,
}

impl Topic {
    pub fn heading(self) -> &'static str {
        match self {
            Topic::Warning => "Warnings",
            Topic::StrayEntry => "Entries that belong to no student",
            Topic::OnlyOnRoster => "On the roster, with no submission",
            Topic::OnlyInGradebook => "In the gradebook, with no submission",
            Topic::NotInGradebook => "Submitted, but not in the gradebook",
            Topic::LeftInGradebook => "Left as they were in the gradebook",
            Topic::LeftOutOfFeedback => "Left out of the feedback",
        }
    }

    /// The field of `class.json` that lists the messages, for scripts.
    fn field(self) -> &'static str {
        match self {
            Topic::Warning => "warnings",
            Topic::StrayEntry => "not_understood",
            Topic::OnlyOnRoster | Topic::OnlyInGradebook => "no_submission",
            Topic::NotInGradebook => "no_student",
            Topic::LeftInGradebook => "left_alone",
            Topic::LeftOutOfFeedback => "left_out",
        }
    }
}

impl Question {
    /// The code for a gradebook's cell that waits for marking.
    pub const UNMARKED: &str = "unmarked";

    pub fn new(topic: Topic, code: &str, about: impl Into<String>, message: String) -> Question {
        Question { topic, code: code.to_owned(), about: about.into(), message }
    }

    pub fn warning(code: &str, about: impl Into<String>, message: impl Into<String>) -> Question {
        Question::new(Topic::Warning, code, about, message.into())
    }

    /// What a decision that settles this is stored under.
    pub fn key(&self) -> String {
        if self.code.is_empty() { self.sentence() } else { format!("{} {}", self.code, self.about) }
    }

    /// The one of the stored decisions that settles this. Marks of format 1 have its sentence.
    pub fn settled_by<'a>(&self, settled: &'a [String]) -> Option<&'a str> {
        let keys = [self.key(), self.sentence()];
        settled.iter().find(|stored| keys.contains(stored)).map(String::as_str)
    }

    fn sentence(&self) -> String {
        format!("{}: {}", self.topic.heading(), self.message)
    }
}

/// The questions on one topic, as the marking page shows them.
#[derive(Serialize)]
pub struct QuestionList<'a> {
    pub heading: &'static str,
    pub items: Vec<QuestionItem<'a>>,
}

#[derive(Serialize)]
pub struct QuestionItem<'a> {
    pub key: String,
    pub message: &'a str,
    pub settled_by: Option<&'a str>,
}

/// Declares a module for `#[serde(flatten, with)]`. It stores questions under `questions`, beside a
/// list of the messages on each of these topics.
macro_rules! stored_with_lists {
    ($module:ident: $($topic:ident),+) => {
        pub(super) mod $module {
            use $crate::model::question::*;

            const TOPICS: &[Topic] = &[$(Topic::$topic),+];

            pub fn serialize<S: Serializer>(all: &[Question], to: S) -> Result<S::Ok, S::Error> {
                write_lists(TOPICS, all, to)
            }

            pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Question>, D::Error> {
                read_lists(TOPICS, from)
            }
        }
    };
}

stored_with_lists!(of_class: StrayEntry, OnlyOnRoster, Warning);
stored_with_lists!(of_gradebook: OnlyInGradebook, NotInGradebook, LeftInGradebook);
stored_with_lists!(of_feedback: LeftOutOfFeedback);

fn write_lists<S: Serializer>(
    topics: &[Topic],
    questions: &[Question],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut fields = serializer.serialize_map(None)?;
    for topic in topics {
        let own = questions.iter().filter(|question| question.topic == *topic);
        let messages: Vec<&String> = own.map(|question| &question.message).collect();
        fields.serialize_entry(topic.field(), &messages)?;
    }
    fields.serialize_entry("questions", questions)?;
    fields.end()
}

/// Results that have only the lists give questions without codes.
fn read_lists<'de, D: Deserializer<'de>>(
    topics: &[Topic],
    deserializer: D,
) -> Result<Vec<Question>, D::Error> {
    /// How those results ended the reason for a cell that waited for marking.
    const STORED_UNMARKED: &str = "points are not assessed yet";
    #[derive(Deserialize)]
    struct Stored {
        questions: Option<Vec<Question>>,
        #[serde(flatten)]
        others: BTreeMap<String, serde_json::Value>,
    }
    let Stored { questions, others } = Stored::deserialize(deserializer)?;
    let listed = topics.iter().flat_map(|&topic| {
        let list = others.get(topic.field()).and_then(|list| list.as_array());
        list.into_iter().flatten().filter_map(|message| message.as_str()).map(move |message| {
            let is_unmarked = topic == Topic::LeftInGradebook && message.ends_with(STORED_UNMARKED);
            let code = if is_unmarked { Question::UNMARKED } else { "" };
            Question::new(topic, code, "", message.to_owned())
        })
    });
    Ok(questions.unwrap_or_else(|| listed.collect()))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::{Class, GradebookSummary};

    fn class(message: &str, settled: &str) -> Class {
        let mut class = Class { settled: vec![settled.to_owned()], ..Class::default() };
        class.info.questions.push(Question::warning("not-on-roster", "jo", message));
        class
    }

    #[test]
    fn a_decision_outlives_the_wording_and_a_stored_sentence_still_holds() {
        assert_eq!(class("new words", "not-on-roster jo").open_questions(), []);
        assert_eq!(class("old words", "Warnings: old words").open_questions(), []);
        let other = class("words", "not-on-roster al");
        assert_eq!(other.open_questions(), [("Warnings", vec!["words".to_owned()])]);
    }

    #[test]
    fn scripts_get_plain_lists() {
        let class = class("words", "");
        let stored = serde_json::to_value(&class).unwrap();
        assert_eq!(
            [&stored["warnings"], &stored["no_submission"]],
            [&json!(["words"]), &json!([])]
        );
        assert_eq!(serde_json::from_value::<Class>(stored).unwrap(), class);
    }

    #[test]
    fn lists_that_were_stored_without_codes_are_asked_as_they_were() {
        let stored = json!({
            "file": "gradebook.csv", "column": "Lab", "out_of": null, "filled": 0,
            "no_submission": ["al"], "no_student": [],
            "left_alone": ["jo: 10 points are not assessed yet", "ed: excused"],
        });
        let gradebook: GradebookSummary = serde_json::from_value(stored).unwrap();
        let settled = vec!["In the gradebook, with no submission: al".to_owned()];
        let class = Class { gradebook: Some(gradebook), settled, ..Class::default() };
        let open = [("Left as they were in the gradebook", vec!["ed: excused".to_owned()])];
        assert_eq!(class.open_questions(), open);
    }
}
