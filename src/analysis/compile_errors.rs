//! Explaining the compile errors that beginners meet, and those from other systems and editors.

use super::source_lines::line_at;
use crate::model::{Evidence, Explanation, ExplanationKind, Files, Finding, Location};
use crate::syntax::{Kind, tokens_without_parsing};

/// Texts of which the first error holds one, then a code, a message and a hint.
type Rule = (&'static [&'static str], &'static str, &'static str, &'static str);

/// Matched against the line of source, since compilers describe these poorly.
#[rustfmt::skip]
const IN_SOURCE: &[Rule] = &[
    (&["“", "”", "‘", "’"], "curly-quotes", "The code has curly quotes", "They come from a word processor or a web page. Type the quotes again in a code editor."),
    (&["\u{A0}", "\u{200B}", "\u{3000}", "–", "−", "；", "（", "）", "，"], "odd-character", "A character only looks like a space, a minus or a bracket", "It came with pasted text or from another keyboard layout. Type the line again."),
    (&["```", ">>> ", "Python 3.", "{\\rtf", "<<<<<<<", "%matplotlib", "!pip"], "not-code", "The file holds text that is not code", "Save only the program, as plain text: no shell session, notebook command, merge marker or ``` fence."),
    (&["conio.h", "windows.h", "stdafx.h", "pch.h", "process.h", "dos.h"], "windows-only", "This header exists only on Windows", "Take it out, with any getch, clrscr or system(\"pause\")."),
    (&["else (", "else("], "else-with-condition", "An else has a condition", "Write else if, or take the condition out."),
    (&["iostream.h"], "old-header", "This header is from a very old C++", "Write #include <iostream>, and use std::cout."),
];

#[rustfmt::skip]
const IN_LOG: &[Rule] = &[
    (&["scanf_s", "printf_s", "gets_s", "strcpy_s", "getch'", "getch’", "clrscr", "strrev", "strlwr", "strupr", "itoa"], "windows-only", "This function exists only on some Windows compilers", "Use the standard C library, such as scanf in place of scanf_s."),
    (&["Missing parentheses in call to"], "python-2", "This is Python 2, and the program is run with Python 3", "Write print(...), with parentheses."),
    (&["TabError"], "tabs-and-spaces", "Tabs and spaces are mixed in the indentation", "They look alike in an editor. Indent with spaces only."),
    (&["IndentationError"], "indentation", "The indentation does not fit", "Indent after each line that ends in a colon, and keep the lines of one block exactly under each other."),
    (&["expected ':'"], "missing-colon", "A colon is missing", "if, else, for, while and def lines end in a colon. Python writes elif, not else if."),
    (&["Maybe you meant '=='"], "assignment-in-condition", "= is used where a comparison is needed", "Compare with ==."),
    (&["'return' outside function"], "indentation", "A return is outside any function", "Indent it as far as the function's body."),
    (&["unterminated string", "unclosed string", "missing terminating", "EOL while"], "unclosed-string", "A string is not closed", "Close it with the quote that opened it, on the same line."),
    (&["was never closed", "unmatched", "does not match opening", "reached end of file", "at end of input", "Unexpected end of input", "unclosed delimiter", "')' expected", "expected ')'", "missing ) after", "Unclosed '"], "unbalanced-brackets", "A bracket or a brace has no partner", "Count them from the top. The one that is missing may be well before this line."),
    (&["';' expected", "expected ';'", "expected ',' or ';'", "expected `;`", "expecting \",\" or \";\""], "missing-semicolon", "A semicolon is missing", "Look at the end of this line, and of the one before."),
    (&["without a previous 'if'", "'else' without 'if'"], "else-without-if", "An else has no if", "Put braces round the if's statements, and no semicolon after its condition."),
    (&["might not have been initialized"], "uninitialized", "A variable may be used before it has a value", "Give it one where it is declared, or on every path."),
    (&["missing return statement"], "missing-return", "A path through the method returns nothing", "Add a return after the last if or loop."),
    (&["from a static context"], "static-context", "A static method uses something that belongs to an object", "Make an object first, or declare that member static too."),
    (&["possible lossy conversion", "incompatible types", "mismatched types", "cannot convert", "invalid conversion"], "wrong-type", "A value has another type than is needed here", "Check the declared types, and convert the value if that is what you mean."),
    (&["unreported exception"], "checked-exception", "An exception must be caught or declared", "Add `throws` and its name to the method, or use try and catch."),
    (&["already defined", "redeclaration", "redefinition", "already been declared"], "declared-twice", "A name is declared twice", "Leave out the type to use the first one again, or choose another name."),
    (&["does not exist", "No such file or directory"], "missing-module", "Something that the program imports or includes is not here", "Check its spelling, in which capitals count. Otherwise remove a line that your editor added, and submit every file of your own."),
    (&["cannot find symbol", "undeclared", "not declared in this scope", "cannot find value", "undefined reference"], "undefined-name", "A name is used that is not known here", "Check its spelling and capitals, that it is declared in this block or an outer one, and that it is imported."),
];

pub fn explain_build_error(error: &Finding, files: &Files) -> Option<Explanation> {
    // Only a compiler's finding has a log. Its message ends with the first error, without the place.
    error.evidence.iter().find(|evidence| matches!(evidence, Evidence::Log { .. }))?;
    let first = &error.message.replace(['‘', '’'], "'");
    let line = |at: &Location| Some(code_of(&at.file, &line_at(files, at)?));
    let code = &error.location.as_ref().and_then(line).unwrap_or_default();
    let find = |rules: &'static [Rule], text: &str| {
        rules.iter().find(|(texts, ..)| texts.iter().any(|t| text.contains(t)))
    };
    let &(_, code, message, hint) = find(IN_SOURCE, code).or(find(IN_LOG, first))?;
    Some(Explanation {
        location: error.location.clone(),
        ..Explanation::new(ExplanationKind::Warning, code, message, hint)
    })
}

/// A line without its comments, and without its strings unless it includes a header.
fn code_of(path: &str, line: &str) -> String {
    let keeps_strings = line.trim_start().starts_with("#include");
    // Odd spaces lie between the tokens.
    let spaces = |gap: &str| gap[..gap.len() - gap.trim_start().len()].to_owned();
    let (mut code, mut at) = (String::new(), 0);
    for token in tokens_without_parsing(path, line) {
        let word = &line[token.span.clone()];
        code += &spaces(&line[at..token.span.start]);
        if keeps_strings || token.kind != Kind::Literal || word.starts_with('`') {
            code += word;
        }
        at = token.span.end;
    }
    code + &spaces(&line[at..])
}
