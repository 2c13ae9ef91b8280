//! Results go to standard output. Progress, warnings and errors go to standard error.

use std::io::{self, ErrorKind, Write};
use std::time::Duration;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anstyle::AnsiColor;
use indicatif::ProgressBar;

use crate::model::{AuthorError, Error, Fault};
use crate::spec::Spec;
use crate::text;

/// Colour codes are dropped unless a terminal wants them.
pub fn print(text: &str) -> Result<(), Fault> {
    write(anstream::stdout().lock(), text.as_bytes())
}

pub fn print_exactly(bytes: &[u8]) -> Result<(), Fault> {
    write(io::stdout().lock(), bytes)
}

fn write(mut stream: impl Write, bytes: &[u8]) -> Result<(), Fault> {
    match stream.write_all(bytes).and_then(|()| stream.flush()) {
        // A reader such as `head` has all that it wants.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Fault::could_not("write to standard output", error))
        }
        _ => Ok(()),
    }
}

pub fn say(message: &str) {
    let _ = writeln!(anstream::stderr(), "{}", text::visible(message));
}

pub fn warn(message: &str) {
    let style = AnsiColor::Yellow.on_default().bold();
    let _ = writeln!(anstream::stderr(), "{style}warning{style:#}: {}", text::visible(message));
}

/// A line that shows only on a terminal, and goes when it is dropped.
pub fn spinner(message: &str) -> ProgressBar {
    let spinner = ProgressBar::new_spinner().with_message(message.to_owned());
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(120));
    }
    spinner
}

/// A spec's first use lists its tests on the reference, which can take many seconds.
pub fn load_spec(name: &str) -> Result<Spec, AuthorError> {
    let _spinner = spinner("Reading the assignment");
    Spec::load(name)
}

pub fn error(error: &Error) {
    let rendered = match error {
        Error::Author(error) => annotated(error),
        Error::Fault(fault) => {
            Renderer::styled().render(&[Group::with_title(Level::ERROR.primary_title(&fault.0))])
        }
    };
    let _ = writeln!(anstream::stderr(), "{rendered}");
}

fn annotated(error: &AuthorError) -> String {
    let error = &*error.0;
    let title = match (&error.file, &error.place) {
        (Some(file), None) => format!("{file}: {}", error.message),
        _ => error.message.clone(),
    };
    let mut group = Group::with_title(Level::ERROR.primary_title(title));
    if let Some((text, span)) = &error.place {
        let snippet = Snippet::source(text).path(error.file.as_deref());
        group = group.element(snippet.annotation(AnnotationKind::Primary.span(span.clone())));
    }
    if let Some(help) = &error.help {
        group = group.element(Level::HELP.message(text::visible(help)));
    }
    Renderer::styled().render(&[group])
}
