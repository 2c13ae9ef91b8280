//! Linking one test program, also where the submission lacks a function.

use std::collections::HashSet;

use itertools::Itertools;
use object::{Object, ObjectSymbol, Symbol};

use super::compiler::{Compiler, string_literal};
use crate::languages::build::{BuildResult, Compilation, CompileError, OUTPUT, Recipe, command};
use crate::languages::suite::Subject;
use crate::languages::toolchain::on_path;
use crate::model::{Bytes, Files};

const STUBS: &str = ".whymark/missing.c";
/// How GNU ld and gold, and lld, begin the name of a symbol that nothing defines.
const UNDEFINED: [&str; 3] =
    ["undefined reference to `", "undefined reference to '", "undefined symbol: "];

impl Compiler<'_> {
    pub fn link(&self, objects: &[Bytes]) -> BuildResult<Bytes> {
        self.link_with(objects, Files::new(), "")
    }

    /// Each function that `error` misses becomes one that fails the test which calls it.
    pub fn link_with_stubs(&self, objects: &[Bytes], error: CompileError) -> BuildResult<Bytes> {
        let (names, subjects) = (undefined(&error), &self.context.suite.subjects);
        let is_function = |name: &String| {
            name.contains('(')
                || subjects.iter().any(|subject| subject.signatures.contains_key(name))
        };
        if names.is_empty() || !names.iter().all(is_function) {
            return Ok(Err(error));
        }
        let mangled = self.link_with(objects, Files::new(), "-Wl,--no-demangle")?.err();
        let symbols = mangled.as_ref().map(undefined).unwrap_or_default();
        let stub = |(number, symbol): (usize, &String)| {
            // A constructor has several symbols with one name.
            let name = if symbols.len() == names.len() {
                names[number].clone()
            } else {
                names.join(" or ")
            };
            let name = name.replace(STRING_TYPE, "std::string").replace("[abi:cxx11]", "");
            let wanted = subjects.iter().find_map(|subject| subject.signatures.get(&name)?.first());
            let why = format!(
                "This test needs `{}`, which your code does not define.",
                wanted.unwrap_or(&name)
            );
            let (function, why) =
                (format!("void whymark_missing_{number}(void)"), string_literal(&why));
            format!(
                "{function} __asm__({});\n{function} {{ whymark_unfit({why}); }}\n",
                string_literal(symbol)
            )
        };
        let stubs = format!(
            "void whymark_unfit(const char *);\n{}",
            symbols.iter().enumerate().map(stub).join("")
        );
        let files = Files::from([(STUBS.to_owned(), stubs.into())]);
        Ok(self.link_with(objects, files, &format!("-x c {STUBS} -x none"))?.map_err(|_| error))
    }

    fn link_with(&self, objects: &[Bytes], mut files: Files, options: &str) -> BuildResult<Bytes> {
        let names = (0..objects.len()).map(|number| format!("{number}.o")).collect_vec();
        files.extend(names.iter().cloned().zip(objects.iter().cloned()));
        let mut step =
            command(&format!("{{tool}} -pthread {} {options} -o {OUTPUT}", names.join(" ")));
        for folder in self.prefix.iter().map(|prefix| prefix.join("lib")) {
            step.extend([
                format!("-L{}", folder.display()),
                format!("-Wl,-rpath,{}", folder.display()),
            ]);
        }
        step.extend(command(self.library.link_flags));
        step.extend(self.context.suite.flags.clone());
        step.extend(command(if cfg!(target_os = "linux") { "-lm -ldl -no-pie" } else { "-lm" }));
        // It takes a third as long. The sanitizers' script chooses by itself.
        let has_gold =
            cfg!(target_os = "linux") && !self.context.is_sanitized && on_path("ld.gold").is_some();
        step.extend(has_gold.then(|| "-fuse-ld=gold".to_owned()));
        let recipe = self.checked(Recipe {
            files,
            steps: vec![step],
            next_sandboxes: 1,
            ..Recipe::default()
        });
        match (Compilation { context: self.context, recipe }).run()? {
            Err(error) if self.lacks_library(&error) => Err(self.unusable(&error)),
            linked => Ok(linked),
        }
    }

    fn lacks_library(&self, error: &CompileError) -> bool {
        let mut libraries = self.library.link_flags.split_whitespace();
        libraries.any(|flag| error.log.contains(&format!("cannot find {flag}")))
    }
}

const STRING_TYPE: &str =
    "std::__cxx11::basic_string<char, std::char_traits<char>, std::allocator<char> >";

/// In the order of the log.
pub fn undefined(error: &CompileError) -> Vec<String> {
    let name = |line: &str| {
        let rest = UNDEFINED.iter().find_map(|start| Some(line.split_once(start)?.1))?;
        Some(rest.trim_end_matches('\'').to_owned())
    };
    error.log.lines().filter_map(name).unique().collect()
}

/// Whether an object of the student's needs a symbol that this one alone defines. Only ELF is read.
pub fn is_needed_by(helper: &[u8], students: &[Bytes]) -> bool {
    let names = |bytes: &[u8], is_wanted: fn(&Symbol<'_, '_>) -> bool| -> HashSet<Vec<u8>> {
        let Ok(file) = object::File::parse(bytes) else { return HashSet::new() };
        file.symbols()
            .filter(is_wanted)
            .filter_map(|it| Some(it.name_bytes().ok()?.to_vec()))
            .collect()
    };
    // An inline function or a template is weak, and is in every object that uses it.
    let defined = names(helper, |it| it.is_global() && !it.is_weak() && !it.is_undefined());
    students.iter().any(|own| !names(own, |it| it.is_undefined()).is_disjoint(&defined))
}

/// The plain functions and variables that are defined twice, but for those that the tests are about.
pub fn duplicated(error: &CompileError, subjects: &[Subject]) -> Vec<String> {
    let name = |line: &str| {
        let rest = line.split_once("multiple definition of ")?.1.get(1..)?;
        Some(rest.split(['(', '[', '\'']).next()?.to_owned())
    };
    let is_own = |name: &String| {
        name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            && !subjects.iter().any(|subject| subject.names.contains(name))
    };
    error.log.lines().filter_map(name).filter(is_own).unique().collect()
}
