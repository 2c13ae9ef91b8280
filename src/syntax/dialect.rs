//! The languages that have a grammar, and how each spells the things that edits write.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Also C++.
    C,
    Java,
    JavaScript,
    Php,
    Python,
    Rust,
}

impl Dialect {
    /// It also calls a method by its bare name.
    pub fn has_overloads(self) -> bool {
        matches!(self, Dialect::C | Dialect::Java)
    }

    /// A variable has one type, and must be declared.
    pub fn is_typed(self) -> bool {
        matches!(self, Dialect::C | Dialect::Java | Dialect::Rust)
    }

    pub fn and(self) -> &'static str {
        if self == Dialect::Python { "and" } else { "&&" }
    }

    pub fn or(self) -> &'static str {
        if self == Dialect::Python { "or" } else { "||" }
    }

    pub fn negated(self, condition: &str) -> String {
        format!("{}({condition})", if self == Dialect::Python { "not " } else { "!" })
    }

    pub fn statement(self, code: &str) -> String {
        format!("{code}{}", if self == Dialect::Python { "" } else { ";" })
    }

    /// An `if` on one line.
    pub fn guarded(self, condition: &str, statement: &str) -> String {
        match self {
            Dialect::Python => format!("if {condition}: {statement}"),
            Dialect::Rust => format!("if {condition} {{ {statement} }}"),
            _ => format!("if ({condition}) {statement}"),
        }
    }

    /// The ways to write the length of a string, an array or a list.
    pub fn lengths(self, name: &str) -> Vec<String> {
        let forms: &[&str] = match self {
            Dialect::C => &[],
            Dialect::Java => &["@.length", "@.length()", "@.size()"],
            Dialect::JavaScript => &["@.length"],
            Dialect::Php => &["count(@)"],
            Dialect::Python => &["len(@)"],
            Dialect::Rust => &["@.len()"],
        };
        forms.iter().map(|form| form.replace('@', name)).collect()
    }

    /// A statement that prints exactly this text.
    pub fn print(self, text: &str) -> String {
        let (whole, line) = (escape(text), text.strip_suffix('\n').map(escape));
        self.statement(&match (self, line) {
            (Dialect::C, _) => format!("printf(\"{}\")", whole.replace('%', "%%")),
            (Dialect::Java, _) => format!("System.out.print(\"{whole}\")"),
            (Dialect::JavaScript, _) => format!("process.stdout.write(\"{whole}\")"),
            (Dialect::Php, _) => format!("echo \"{whole}\""),
            (Dialect::Python, Some(line)) => format!("print(\"{line}\")"),
            (Dialect::Python, None) => format!("print(\"{whole}\", end=\"\")"),
            (Dialect::Rust, _) => format!("print!(\"{whole}\")"),
        })
    }
}

/// The text as it stands between double quotes.
pub fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('\n', "\\n").replace('\t', "\\t").replace('"', "\\\"")
}

/// The text that the inside of a string stands for.
pub fn unescape(written: &str) -> String {
    let (mut text, mut characters) = (String::new(), written.chars());
    while let Some(c) = characters.next() {
        text.push(match (c == '\\').then(|| characters.next()).flatten() {
            Some('n') => '\n',
            Some('t') => '\t',
            other => other.unwrap_or(c),
        });
    }
    text
}
