//! The system headers that a source begins with, which can be precompiled.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::includes::resolve;
use crate::languages::paths::{folder, normalize};
use crate::model::Files;
use crate::text;

/// What a source may begin with: space, a comment, an include or the opening of a guard.
static PIECE: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let pieces = [
        r"[[:space:]]+|//.*\n|/\*(?s:.*?)\*/|#pragma once\n",
        r"#ifndef +(?<tested>[[:word:]]+) *\n[[:space:]]*#define +(?<defined>[[:word:]]+) *\n",
        r#"#include *(?:<(?<system>[^>\n]+)>|"(?<own>[^"\n]+)") *(?://.*)?\n"#,
    ];
    Regex::new(&format!(r"\A(?:{})", pieces.join("|"))).ok()
});

/// A header that includes just what the compiler reads before the first other line of this source
/// or of its own headers, so that the source means the same after it. `None` if that is nothing.
pub fn opening_headers(path: &str, pool: &Files) -> Option<String> {
    let mut opening = Opening::default();
    opening.read(path, pool);
    opening.start.contains("#include").then(|| opening.start + &opening.end)
}

#[derive(Default)]
struct Opening {
    start: String,
    /// Takes the include guards back.
    end: String,
    visited: BTreeSet<String>,
}

impl Opening {
    /// `None` at the first line that is no [`PIECE`].
    fn read(&mut self, path: &str, pool: &Files) -> Option<()> {
        self.visited.insert(path.to_owned()).then_some(())?;
        let code = text::decode(pool.get(path)?);
        // A backslash could join a directive to a comment, so the text is trusted only up to one.
        let lines = code.split_inclusive('\n').take_while(|line| !line.trim_end().ends_with('\\'));
        let trusted: String = lines.collect();
        let mut rest = trusted.as_str();
        while !rest.is_empty() {
            let piece = PIECE.as_ref()?.captures(rest)?;
            let part = |name| piece.name(name).map(|found| found.as_str());
            if let Some(name) = part("system") {
                resolve(name, path, pool).is_empty().then_some(())?;
                self.start += &format!("#include <{name}>\n");
            } else if let Some(name) = part("own") {
                self.read(&normalize(&[folder(path), name].concat()), pool)?;
            } else if let Some(guard) = part("defined") {
                (part("tested") == Some(guard)).then_some(())?;
                // A system header may test the same name.
                self.start += &piece[0];
                self.end.insert_str(0, &format!("#undef {guard}\n#endif\n"));
            }
            rest = &rest[piece[0].len()..];
        }
        (trusted.len() == code.len()).then_some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn opening(source: &str, header: &str) -> String {
        let files = [("src/a.cpp", source), ("src/a.h", header)];
        let pool = files.map(|(path, text)| (path.to_owned(), text.into())).into();
        opening_headers("src/a.cpp", &pool).unwrap_or_default()
    }

    #[test]
    fn own_headers_are_followed_and_their_guards_taken_back() {
        let source = "/* by\n me */\n#include <map> // why\n#include \"a.h\"\n#include <set>\n";
        assert_eq!(
            opening(source, "#pragma once\r\n#include<vector>\r\n"),
            "#include <map>\n#include <vector>\n#include <set>\n"
        );
        assert_eq!(
            opening(source, "#ifndef A\n#define A\n#include <list>\n#endif\n"),
            "#include <map>\n#ifndef A\n#define A\n#include <list>\n#undef A\n#endif\n"
        );
    }

    #[test]
    fn no_header_is_moved_above_anything_else() {
        for between in [
            "std::set<int> early;\n",
            "#define NDEBUG\n",
            "#if 0\n",
            "// #include <list>\\\n",
            "#include \"a.h\"\n",
            "#include <a.h>\n",
            "#include \"absent.h\"\n",
            "#include \"a.cpp\"\n",
        ] {
            let source = format!("#include <map>\n{between}#include <set>\n");
            assert_eq!(opening(&source, "int a;\n"), "#include <map>\n", "{between}");
        }
    }
}
