//! IPython's own syntax, which a script keeps in comments. `whymark_notebook.py` runs it from there.

/// Stands before a line such as `%cd data`. `pass` keeps a block from being left empty.
pub const IPYTHON_LINE: &str = "pass  #@ ";
/// Stands before a line such as `%%bash`, and before each line of such a cell that is not Python.
pub const CELL_MAGIC_LINE: &str = "#@ ";

/// Line for line, with magics, shell commands and requests for help behind [`IPYTHON_LINE`].
pub fn plain_python(cell: &str) -> String {
    let (mut code, mut state) = (String::new(), LineState::default());
    for line in textwrap::dedent(cell).lines() {
        let statement = line.trim_start();
        let indent = &line[..line.len() - statement.len()];
        if state.continues() || !is_ipython(statement) {
            state.advance(line);
            code += line;
        } else if let Some(timed) = statement.strip_prefix("%time ") {
            state.advance(timed);
            code += &format!("{indent}{}", timed.trim_start());
        } else {
            // `pass` keeps a block from being left empty.
            code += &format!("{indent}{IPYTHON_LINE}{statement}");
        }
        code.push('\n');
    }
    code
}

fn is_ipython(statement: &str) -> bool {
    let is_name = |text: &str| text.chars().all(|c| c.is_alphanumeric() || "_., ".contains(c));
    let is_assigned = statement.split_once('=').is_some_and(|(target, value)| {
        is_name(target) && value.trim_start().starts_with(['!', '%'])
    });
    let is_help =
        statement.trim_end().strip_suffix('?').is_some_and(|s| is_name(s.trim_end_matches('?')));
    // IPython runs these without their `%` too.
    let is_bare_magic = ["pip install ", "conda install "].iter().any(|m| statement.starts_with(m));
    statement.starts_with(['%', '!', '?']) || is_assigned || is_help || is_bare_magic
}

/// Whether the next line continues a statement, in which a leading `%` or `!=` is Python. The
/// grammar cannot tell, since a cell with a shell command does not parse.
#[derive(Default)]
struct LineState {
    open_brackets: usize,
    open_quote: Option<&'static str>,
    ends_in_backslash: bool,
}

impl LineState {
    fn continues(&self) -> bool {
        self.open_brackets > 0 || self.open_quote.is_some() || self.ends_in_backslash
    }

    fn advance(&mut self, line: &str) {
        let mut rest = line.as_bytes();
        self.ends_in_backslash = false;
        while let Some(byte) = rest.first() {
            let starts = |quote: &&str| rest.starts_with(quote.as_bytes());
            let mut length = 1;
            match (self.open_quote, byte) {
                (_, b'\\') => (length, self.ends_in_backslash) = (2, rest.len() == 1),
                (Some(quote), _) if starts(&quote) => {
                    (length, self.open_quote) = (quote.len(), None)
                }
                (None, b'"' | b'\'') => {
                    self.open_quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(starts);
                    length = self.open_quote.map_or(1, str::len);
                }
                (None, b'#') => break,
                (None, b'(' | b'[' | b'{') => self.open_brackets += 1,
                (None, b')' | b']' | b'}') => {
                    self.open_brackets = self.open_brackets.saturating_sub(1)
                }
                _ => {}
            }
            rest = rest.get(length..).unwrap_or_default();
        }
        self.open_quote.take_if(|quote| quote.len() == 1 && !self.ends_in_backslash);
    }
}

/// The first line of a notebook's script that would install something, as the student wrote it.
pub fn install_command(script: &str) -> Option<String> {
    let mut commands = script.lines().filter_map(|line| Some(line.split_once("#@ ")?.1));
    commands.find(|line| line.split_whitespace().any(|word| word == "install")).map(String::from)
}
