//! Making a driver and a student's code fit together where the language keeps them apart.

use crate::model::{Bytes, Files};
use crate::syntax::{self, Token};
use crate::text;

const C_SOURCES: [&str; 4] = [".c", ".cc", ".cpp", ".cxx"];

/// Both changes keep every line where it was, so that messages still point at the right one.
pub fn fit(overlay: &mut Files, theirs: &[(&String, &Bytes)]) {
    join_their_package(overlay, theirs);
    set_their_main_aside(overlay, theirs);
}

struct Code {
    text: String,
    tokens: Vec<Token>,
}

impl Code {
    fn new(path: &str, saved: &[u8]) -> Code {
        let text = text::decode(saved);
        Code { tokens: syntax::tokens(path, &text), text }
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.tokens.iter().map(|token| &self.text[token.span.clone()])
    }

    fn package(&self) -> Option<String> {
        let mut words = self.words();
        (words.next()? == "package").then(|| words.take_while(|word| *word != ";").collect())
    }

    /// Where the name `main` of a C function starts.
    fn main(&self) -> Option<usize> {
        let words: Vec<&str> = self.words().collect();
        let is_main = |three: &[&str]| matches!(three, ["int" | "void", "main", "("]);
        Some(self.tokens[words.windows(3).position(is_main)? + 1].span.start)
    }
}

fn stem(path: &str) -> &str {
    path.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or(path)
}

/// An editor puts the student's class in a package, where a driver without one cannot see it.
fn join_their_package(overlay: &mut Files, theirs: &[(&String, &Bytes)]) {
    let is_java = |path: &str| path.ends_with(".java");
    let drivers: Vec<(String, Code)> = overlay
        .iter()
        .filter(|(path, _)| is_java(path))
        .map(|(path, saved)| (path.clone(), Code::new(path, saved)))
        .collect();
    let is_called =
        |path: &str| drivers.iter().any(|(_, code)| code.words().any(|word| word == stem(path)));
    let called = theirs.iter().filter(|(path, _)| is_java(path) && is_called(path));
    let packages: Option<Vec<String>> =
        called.map(|(path, saved)| Code::new(path, saved).package()).collect();
    let Some(package) = packages.and_then(|packages| packages.into_iter().next()) else { return };
    if drivers.iter().all(|(_, code)| code.package().is_none()) {
        overlay.extend(
            drivers
                .into_iter()
                .map(|(path, code)| (path, format!("package {package}; {}", code.text).into())),
        );
    }
}

/// Students leave a `main` of their own beside their functions, and a C program can have only one.
fn set_their_main_aside(overlay: &mut Files, theirs: &[(&String, &Bytes)]) {
    let is_c = |path: &str| C_SOURCES.iter().any(|end| path.ends_with(end));
    if !overlay.iter().any(|(path, saved)| is_c(path) && Code::new(path, saved).main().is_some()) {
        return;
    }
    let sources: Vec<_> = theirs.iter().filter(|(path, _)| is_c(path)).collect();
    for (number, (path, saved)) in sources.iter().enumerate() {
        let has_header = overlay
            .keys()
            .chain(theirs.iter().map(|(path, _)| *path))
            .any(|other| other.contains(".h") && stem(other) == stem(path));
        let mut code = Code::new(path, saved);
        if let Some(start) = code.main().filter(|_| has_header || sources.len() == 1) {
            code.text.insert_str(start, &format!("unused_{number}_"));
            overlay.insert((*path).clone(), code.text.into());
        }
    }
}
