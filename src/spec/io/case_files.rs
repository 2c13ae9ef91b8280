//! The names of the files that a spec's cases are about.

use std::collections::BTreeSet;

use crate::languages::paths::file_name;
use crate::model::Case;
use crate::spec::document::Document;

/// A longer input is data, and no list of files.
const MAX_INPUT_BYTES: usize = 4096;

/// Those that some case supplies or expects, and the words of the arguments and the inputs that may
/// name one. A submitted file of such a name is not laid beside a program at first.
pub fn case_files(document: &Document, cases: &[Case]) -> BTreeSet<String> {
    let of_table = document.io.iter().flat_map(|io| io.writes.iter().chain(&io.input_file));
    let mut names: BTreeSet<&str> = of_table.map(|path| file_name(path)).collect();
    for case in cases {
        let paths = case.files.keys().chain(case.expected.files.keys()).chain(&case.args);
        names.extend(paths.map(|path| file_name(path)));
        let input = (case.input.len() <= MAX_INPUT_BYTES).then(|| case.input_text());
        let code = case.call().into_iter().flat_map(|call| [&*call.setup, &call.expression]);
        let words =
            code.chain(input).flat_map(|text| text.split([' ', '\t', '\n', '"', '\'', '/']));
        names.extend(words.filter(|word| word.contains('.') && word.contains(char::is_alphabetic)));
    }
    names.into_iter().map(String::from).collect()
}
