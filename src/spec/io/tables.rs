//! The tables of an `io` spec as they are written. The doc comments become the JSON Schema's.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::{Matching, Mode};
use crate::spec::forms::TextOrTable;

/// The name of a way to compare, or a table with its options.
pub type Compare = TextOrTable<Mode, Matching>;

impl From<Matching> for Compare {
    fn from(how: Matching) -> Compare {
        if how == Matching::by(how.by) {
            Compare::Text(how.by)
        } else {
            Compare::Table(Box::new(how))
        }
    }
}

/// The options of `rules = "io"`. A program is one source file, or a folder of them.
#[derive(Clone, Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct IoTable {
    /// How output is compared: a mode, or a table. With a `checker` the default is that, and any
    /// other mode leaves it unused. `"lines"` when left out.
    pub compare: Option<Compare>,
    /// The same as `reference` at the top of the spec.
    pub reference: Option<String>,
    /// A program that prints an input, given a seed below 2³¹ and a size from 1 to 100. The same
    /// two must give the same input.
    pub generator: Option<String>,
    /// A program that judges output, by the ICPC output validator protocol.
    pub checker: Option<String>,
    /// A program that talks to the student's and judges it, by the ICPC protocol, in place of
    /// `compare` and `checker`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interactor: Option<String>,
    /// What becomes of the text that a program prints to ask for input. `"compare"` when left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prompts: Option<Prompts>,
    /// A file or a folder to lay over each submission, such as a driver. Students can read it.
    pub overlay: Option<String>,
    /// The file that the program starts in, or that calls go to. Found by trial when left out.
    pub entry: Option<String>,
    /// The name that the program is started by, such as `./euchre.exe`. If there is a `[submission]
    /// build`, that must make it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program: Option<String>,
    /// The arguments of every case that gives none, and the only ones that `solve` and `check
    /// --input` pass.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<String>,
    /// A data file, or a folder of them, that every case gets. It is not a glob.
    pub files: Option<String>,
    /// The input is also laid in the program's folder under this name.
    pub input_file: Option<String>,
    /// Files that a program must write as the reference does.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub writes: Vec<String>,
    /// Use fixtures byte for byte, without mending their encoding and line ends. In `exact` mode,
    /// line ends then count.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub raw: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Prompts {
    /// They are output like any other, and the input is there from the start.
    Compare,
    /// Each line of input is typed when the program waits for it, and its prompt is passed over.
    Ignore,
}

/// One case written out, or settings for some fixtures. Other rules than `io` take only `name`,
/// `from`, `input` and `hidden`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CaseTable {
    /// What reports call it. Other criteria can use the case as `"@NAME"`.
    pub name: Option<String>,
    /// A glob of input files. The other keys apply to each of them.
    pub from: Option<String>,
    /// The text of standard input.
    pub input: Option<String>,
    /// Hides it, though the criterion's other cases are visible.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    /// The program's arguments. Those of `[io]` when left out.
    pub args: Option<Vec<String>>,
    /// Data files laid in the program's folder: each name with its text.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
    /// The answer on standard output. For a call, what it and its setup must print.
    pub output: Option<String>,
    /// The answer on standard error, which is otherwise not judged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub errors: Option<String>,
    /// The code that the program must end with. 0 when left out.
    pub exit_code: Option<u8>,
    /// Files that the program must write: each name with its text.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub written: BTreeMap<String, String>,
    /// A command for `sh`, to run in a copy of the built work in place of the program.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<String>,
    /// An expression in the submission's language, to evaluate in place of running the program.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call: Option<String>,
    /// Statements to run before the call.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub setup: Option<String>,
    /// The value that the call must return, as a literal. A string needs quotes of its own:
    /// `"'yes'"`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub returns: Option<String>,
    /// The type of exception that the call must raise, or one of its bases.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub raises: Option<String>,
    /// How its output is compared. That of `[io]` when left out.
    pub compare: Option<Compare>,
    /// Use its fixtures byte for byte. That of `[io]` when left out.
    pub raw: Option<bool>,
}

/// A wrong solution. A student whose program behaves like it is told of the mistake.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MistakeTable {
    /// A stable name for reports, such as `starts-at-zero`. Several solutions may share one.
    pub code: String,
    /// One sentence on what the student's program seems to do.
    pub message: String,
    /// A nudge that does not give the solution away.
    pub hint: String,
    /// The program: a file or a folder.
    pub solution: String,
}
