//! What a program's source says, apart from its comments.

use crate::languages::plan::BuildPlan;
use crate::model::Files;
use crate::syntax::{Kind, ParsedFile};
use crate::text;

/// Whether a string of the program holds this text, or its code has it as a word.
pub fn quotes(plan: &BuildPlan, files: &Files, text: &str) -> bool {
    sources_with(plan, files, text).any(|parsed| {
        let code = without_comments(&parsed);
        parsed.words().any(|(token, word)| match token.kind {
            Kind::Literal => code[token.span.clone()].contains(text),
            _ => word == text,
        })
    })
}

/// Whether the program declares or makes an exception with this name.
pub fn creates(plan: &BuildPlan, files: &Files, name: &str) -> bool {
    sources_with(plan, files, name).any(|parsed| {
        let words: Vec<&str> = parsed.words().map(|(_, word)| word).collect();
        words.windows(2).any(|pair| match *pair {
            [word, "("] | ["raise" | "class" | "struct", word] => word == name,
            _ => false,
        })
    })
}

/// Most files can be ruled out without parsing them.
fn sources_with(plan: &BuildPlan, files: &Files, text: &str) -> impl Iterator<Item = ParsedFile> {
    let sources =
        plan.sources.iter().filter_map(|path| Some((path, text::decode(files.get(path)?))));
    let sources = sources.filter(move |(_, code)| code.contains(text));
    sources.map(|(path, code)| ParsedFile::new(path, code))
}

/// The text with its comments turned to spaces, and also each string that is a whole statement, as
/// Python's documentation is. Every byte offset and line stays put.
pub fn without_comments(parsed: &ParsedFile) -> String {
    let blank =
        |bytes: &[u8]| Vec::from_iter(bytes.iter().map(|&b| if b == b'\n' { b } else { b' ' }));
    let text = parsed.text().as_bytes();
    let mut code = blank(text);
    for (token, _) in parsed.words() {
        code[token.span.clone()].copy_from_slice(&text[token.span.clone()]);
    }
    let strings = parsed.nodes().filter(|node| node.kind() == "expression_statement");
    let strings = strings.filter_map(|node| node.child(0)).filter(|node| node.kind() == "string");
    // An f-string may run code.
    for string in strings.filter(|string| string.named_child_count() <= 3) {
        if string.named_child(1).is_none_or(|part| part.kind() != "interpolation") {
            code[string.byte_range()].copy_from_slice(&blank(&text[string.byte_range()]));
        }
    }
    String::from_utf8_lossy(&code).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(check: fn(&BuildPlan, &Files, &str) -> bool, code: &str, text: &str) -> bool {
        let files = Files::from([("a.py".to_owned(), code.into())]);
        check(&BuildPlan::with_parts("a.py", []), &files, text)
    }

    #[test]
    fn comments_documentation_and_longer_names_have_no_say() {
        let idle =
            "'''no room: raise MemoryError'''\n# no room: MemoryError()\nMyMemoryError(go_on)";
        assert!(!of(quotes, idle, "no room") && !of(quotes, idle, "go"));
        assert!(!of(creates, idle, "MemoryError"));
        assert!(of(quotes, "print('so no room!')", "no room") && of(quotes, "a.go()", "go"));
        for code in ["raise  MemoryError", "e = MemoryError ()", "class MemoryError: pass"] {
            assert!(of(creates, code, "MemoryError"), "{code}");
        }
    }
}
