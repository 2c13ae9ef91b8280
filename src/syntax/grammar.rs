//! Which grammar reads a file, by its extension.

use tree_sitter::Language;

use super::dialect::Dialect;

#[derive(Clone)]
pub struct Grammar {
    pub dialect: Option<Dialect>,
    pub tree_sitter: Option<Language>,
    /// The opening of its one kind of literal that only a tree can delimit, if it has just one.
    /// Without that, a file is split into tokens unparsed, which is several times faster.
    pub only_hard_literal: Option<&'static str>,
    /// This and the rest are for text that no tree describes: macro bodies, errors and other languages.
    pub line_comment: &'static str,
    pub block_comment: Option<[&'static str; 2]>,
    pub quotes: &'static [char],
}

impl Grammar {
    /// Also the guess for a file of an unknown language.
    pub const C_LIKE: Grammar = Grammar {
        dialect: None,
        tree_sitter: None,
        only_hard_literal: None,
        line_comment: "//",
        block_comment: Some(["/*", "*/"]),
        quotes: &['"', '\''],
    };
    const SHELL_LIKE: Grammar = Grammar { line_comment: "#", block_comment: None, ..Self::C_LIKE };

    pub fn of(path: &str) -> Option<Grammar> {
        let (_, extension) = path.rsplit_once('.')?;
        Some(match extension.to_ascii_lowercase().as_str() {
            "c" => Self::C_LIKE.with(Dialect::C, tree_sitter_c::LANGUAGE),
            "h" | "cc" | "cpp" | "cxx" | "c++" | "hh" | "hpp" | "hxx" => {
                Self::C_LIKE.with(Dialect::C, tree_sitter_cpp::LANGUAGE)
            }
            "java" => Grammar { only_hard_literal: Some("\"\"\""), ..Self::C_LIKE }
                .with(Dialect::Java, tree_sitter_java::LANGUAGE),
            "js" | "mjs" | "cjs" | "ts" => {
                Self::C_LIKE.with(Dialect::JavaScript, tree_sitter_javascript::LANGUAGE)
            }
            "php" => Self::C_LIKE.with(Dialect::Php, tree_sitter_php::LANGUAGE_PHP),
            "py" | "py3" => Self::SHELL_LIKE.with(Dialect::Python, tree_sitter_python::LANGUAGE),
            "rs" => Self::double_quoted("//", ["/*", "*/"])
                .with(Dialect::Rust, tree_sitter_rust::LANGUAGE),
            "cs" | "go" | "kt" | "scala" | "swift" => Self::C_LIKE,
            "rb" | "pl" | "r" | "sh" => Self::SHELL_LIKE,
            "lua" => {
                Grammar { line_comment: "--", block_comment: Some(["--[[", "]]"]), ..Self::C_LIKE }
            }
            "hs" => Self::double_quoted("--", ["{-", "-}"]),
            "rkt" | "scm" | "lisp" | "clj" => Self::double_quoted(";", ["#|", "|#"]),
            _ => return None,
        })
    }

    /// For a language where a single quote can be part of a name, or begin a lifetime or a symbol.
    fn double_quoted(line_comment: &'static str, block: [&'static str; 2]) -> Grammar {
        Grammar { line_comment, block_comment: Some(block), quotes: &['"'], ..Self::C_LIKE }
    }

    fn with(self, dialect: Dialect, language: impl Into<Language>) -> Grammar {
        Grammar { dialect: Some(dialect), tree_sitter: Some(language.into()), ..self }
    }
}

/// Whether the name is that of a source file in a language known here.
pub fn is_source(path: &str) -> bool {
    Grammar::of(path).is_some()
}

/// The name of a source file to which an editor or an upload form added `.txt`.
pub fn without_txt(path: &str) -> Option<&str> {
    path.strip_suffix(".txt").filter(|path| is_source(path))
}
