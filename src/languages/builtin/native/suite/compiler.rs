//! Compiling the sources of a suite one by one.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;

use itertools::Itertools;

use super::super::c_family::C_FLAGS;
use super::super::includes::included_by;
use super::super::opening::opening_headers;
use super::super::precompiled::{self, PRELUDE, SHARED, is_gcc};
use super::super::symbols::REPORT_SOURCE;
use super::adapter::Library;
use crate::languages::build::{
    BuildContext, BuildResult, Compilation, CompileError, OUTPUT, Recipe, argument, command,
};
use crate::languages::dependencies::library_prefixes;
use crate::languages::paths::{ancestors, extension};
use crate::languages::sanitizer;
use crate::languages::suite::{self, MAX_REPAIR_ROUNDS, mismatches};
use crate::model::{Bytes, Fault, Files};
use crate::text;

/// The first is the compilers' own default. The second is for code that it rejects.
const C_STANDARDS: [&str; 2] = ["gnu17", "gnu2x"];
const CPP_STANDARDS: [&str; 2] = ["gnu++17", "gnu++2a"];
const FLAGS: &str = "-pipe -pthread -O0 -g1";
const UNFIT: &str = "#ifdef __cplusplus\nextern \"C\"\n#endif\n\
                     __attribute__((noreturn)) void whymark_unfit(const char *);\n";
/// A framework's own code takes 10 to 30 s, and a long file of tests may too.
const FRAMEWORK_TIME: Duration = Duration::from_secs(240);
const TESTS_TIME: Duration = Duration::from_secs(90);

pub struct Compiler<'a> {
    pub context: &'a BuildContext,
    pub library: &'a Library,
    /// Where the framework is installed, if not where the compiler looks.
    pub prefix: Option<PathBuf>,
    /// Names that the student's code defines, and the instructor's too. The student's get others.
    pub renamed: &'a [String],
}

/// A source, and the files that it may include.
pub struct Unit<'a> {
    pub path: &'a str,
    pub code: Bytes,
    pub pool: &'a Files,
}

fn is_c(path: &str) -> bool {
    extension(path) == "c" && !path.ends_with('C')
}

impl<'a> Compiler<'a> {
    pub fn new(
        context: &'a BuildContext,
        library: &'a Library,
        renamed: &'a [String],
    ) -> Compiler<'a> {
        let has_header = |prefix: &PathBuf| {
            library
                .installed
                .is_some_and(|(header, _)| prefix.join("include").join(header).is_file())
        };
        Compiler {
            context,
            library,
            renamed,
            prefix: library_prefixes().into_iter().find(has_header),
        }
    }

    fn can_precompile(&self, path: &str) -> bool {
        !is_c(path) && is_gcc(self.context)
    }

    pub fn is_cpp(&self) -> bool {
        !is_c(self.library.source.0)
    }

    fn standards(&self, path: &str) -> &'static [&'static str] {
        let all = if is_c(path) { &C_STANDARDS } else { &CPP_STANDARDS };
        let is_set = self.flags_for(path).any(|flag| flag.starts_with("-std="));
        &all[..if is_set { 1 } else { 2 }]
    }

    /// The spec's own, without a standard of the other language.
    fn flags_for(&self, path: &str) -> impl Iterator<Item = &String> {
        let is_c = is_c(path);
        let flags = self.context.suite.flags.iter();
        flags.filter(move |flag| !flag.starts_with("-std=") || flag.contains("++") != is_c)
    }

    fn recipe(&self, unit: &Unit<'_>, standard: &str, options: &str) -> Recipe {
        let mut files = included_by(unit.path, &unit.code, unit.pool);
        files.insert(unit.path.to_owned(), unit.code.clone());
        let language = if is_c(unit.path) { format!("-x c {C_FLAGS}") } else { "-x c++".into() };
        let mut step = command(&format!("{{tool}} {language} {FLAGS} -std={standard} {options}"));
        step.extend(cfg!(target_os = "linux").then(|| "-fno-pie".into()));
        // An error in a macro's argument is then told at the test's line, and it is faster.
        step.extend(is_gcc(self.context).then(|| "-ftrack-macro-expansion=0".into()));
        let folders: BTreeSet<&str> = files.keys().flat_map(|path| ancestors(path)).collect();
        // A header of the student's must not take the place of a system header of the same name.
        for (folder, option) in folders.iter().cartesian_product(["-iquote", "-idirafter"]) {
            step.extend([option.to_owned(), format!("./{folder}")]);
        }
        if let Some(prefix) = &self.prefix {
            step.extend(["-isystem".into(), prefix.join("include").to_string_lossy().into()]);
        }
        step.extend(self.flags_for(unit.path).cloned());
        step.extend(["-c".into(), argument(unit.path), "-o".into(), OUTPUT.into()]);
        Recipe { files, steps: vec![step], ..Recipe::default() }
    }

    /// With the sanitizers, if the build has them.
    pub fn checked(&self, recipe: Recipe) -> Recipe {
        if self.context.is_sanitized { sanitizer::instrument(recipe, self.context) } else { recipe }
    }

    /// `number` tells its `main`, which is not the program's, from another file's.
    pub fn students(&self, unit: &Unit<'_>, number: usize) -> BuildResult<Bytes> {
        let renames =
            self.renamed.iter().map(|name| format!("-D{name}={name}_whymark_own")).join(" ");
        let options = format!("-Dmain=whymark_unused_main_{number} {renames}");
        if let Some(object) = self.after_common_opening(unit, &options) {
            return Ok(Ok(object));
        }
        let mut first_error = None;
        for standard in self.standards(unit.path) {
            let recipe = self.recipe(unit, standard, &options);
            let recipe = Recipe { next_sandboxes: 1, ..self.checked(recipe) };
            match (Compilation { context: self.context, recipe }).run()? {
                Ok(object) => return Ok(Ok(object)),
                Err(error) if error.exceeded_limit => return Ok(Err(error)),
                Err(error) => drop(first_error.get_or_insert(error)),
            }
        }
        Ok(Err(first_error.unwrap_or_default()))
    }

    /// With its first system headers precompiled, if many in the class begin so. Errors are left to
    /// the ordinary way, so that their text is the same for everyone.
    fn after_common_opening(&self, unit: &Unit<'_>, options: &str) -> Option<Bytes> {
        // With these a file of the student's could come before a system header, or replace one.
        let moves_headers = |flag: &String| flag.starts_with("-I") || flag.starts_with("-i");
        if !self.can_precompile(unit.path) || self.flags_for(unit.path).any(moves_headers) {
            return None;
        }
        let (text, standard) =
            (opening_headers(unit.path, unit.pool)?, self.standards(unit.path)[0]);
        let header = Unit { path: PRELUDE, code: text.as_str().into(), pool: &Files::new() };
        let header = Some(self.precompilation(&header, standard, options));
        let context = precompiled::shared(&header.filter(precompiled::is_common)?)?;
        let recipe = self.recipe(unit, standard, &format!("{options} -include {SHARED}{PRELUDE}"));
        Compilation { context: &context, recipe: self.checked(recipe) }.run().ok()?.ok()
    }

    /// With `repairs`, a function that does not compile with the submission only fails its tests.
    pub fn instructors(&self, mut unit: Unit<'_>, repairs: bool) -> BuildResult<Bytes> {
        if let Some(shortcut) = self.library.shortcut {
            match self.with_prelude(&unit, self.standards(unit.path)[0], shortcut)? {
                Err(error) if !error.exceeded_limit => {}
                done => return Ok(done),
            }
        }
        let mut errors = Vec::new();
        for standard in self.standards(unit.path) {
            match self.with_prelude(&unit, standard, "")? {
                Err(error) if !error.exceeded_limit => errors.push((standard, error)),
                done => return Ok(done),
            }
        }
        let count = |error: &CompileError| {
            mismatches(&error.log, unit.path).map_or(usize::MAX, |all| all.len())
        };
        let best = errors.into_iter().min_by_key(|(_, error)| count(error));
        let (standard, first) = best.ok_or(Fault("there is no standard to compile with".into()))?;
        let mut log = first.log.clone();
        for _ in 0..if repairs { MAX_REPAIR_ROUNDS } else { 0 } {
            let stub = |why: &str| format!("{{ whymark_unfit({}); }}", string_literal(why));
            let code = text::decode(&unit.code);
            let found = mismatches(&log, unit.path);
            let Some(repaired) =
                found.and_then(|all| suite::without_bodies(unit.path, &code, &all, stub))
            else {
                break;
            };
            unit.code = repaired.into();
            match self.with_prelude(&unit, standard, "")? {
                Ok(object) => return Ok(Ok(object)),
                Err(error) => log = error.log,
            }
        }
        Ok(Err(first))
    }

    fn with_prelude(&self, unit: &Unit<'_>, standard: &str, shortcut: &str) -> BuildResult<Bytes> {
        let has_framework = is_c(unit.path) != self.is_cpp();
        let text = if has_framework {
            [shortcut, &self.library.prelude, UNFIT].concat()
        } else {
            UNFIT.to_owned()
        };
        let prelude = Unit { path: PRELUDE, code: text.into(), pool: unit.pool };
        let precompile = || {
            let mut own = unit.pool.clone();
            own.retain(|path, _| self.library.files.contains(path));
            let header = Unit { path: PRELUDE, code: prelude.code.clone(), pool: &own };
            precompiled::shared(&self.precompilation(&header, standard, ""))
        };
        let precompiled = self.can_precompile(unit.path).then(precompile).flatten();
        let (context, folder) = precompiled.as_ref().map_or((self.context, ""), |it| (it, SHARED));
        // The folders of the prelude's own headers are searched too.
        let code = [&prelude.code[..], &unit.code[..]].concat().into();
        let mut recipe =
            self.recipe(&Unit { code, ..*unit }, standard, &format!("-include {folder}{PRELUDE}"));
        recipe.files.extend([
            (PRELUDE.to_owned(), prelude.code),
            (unit.path.to_owned(), unit.code.clone()),
        ]);
        recipe.step_time = Some(TESTS_TIME);
        Compilation { context, recipe: self.checked(recipe) }.stored()
    }

    fn precompilation(&self, header: &Unit<'_>, standard: &str, options: &str) -> Compilation<'a> {
        let recipe = self.recipe(header, standard, &format!("-x c++-header {options}"));
        let recipe = self.checked(Recipe { step_time: Some(FRAMEWORK_TIME), ..recipe });
        Compilation { context: self.context, recipe }
    }

    /// The framework with its adapter, and `turns.c`. Neither has the sanitizers.
    pub fn harness(&self, is_adapter: bool) -> Result<Bytes, Fault> {
        let mut pool = self.context.suite.files.clone();
        pool.extend([
            (".whymark/whymark_suite.h".to_owned(), include_str!("whymark_suite.h").into()),
            (REPORT_SOURCE.0.to_owned(), REPORT_SOURCE.1.into()),
        ]);
        let (name, code) = match is_adapter {
            true => (self.library.source.0, self.library.source.1.as_str()),
            false => ("turns.c", include_str!("turns.c")),
        };
        let settings = [
            ("-DWHYMARK_SANITIZED", self.context.is_sanitized),
            ("-DWHYMARK_EXCEPTIONS", self.is_cpp()),
        ];
        let options = settings
            .iter()
            .filter(|(_, is_set)| *is_set && !is_adapter)
            .map(|(flag, _)| flag)
            .join(" ");
        let path = format!(".whymark/{name}");
        let unit = Unit { path: &path, code: code.into(), pool: &pool };
        let mut recipe = self.recipe(&unit, self.standards(&path)[0], &format!("-w -g0 {options}"));
        // The course's warnings and older standard are for its own code.
        let is_kept = |word: &String| {
            !self.context.suite.flags.contains(word)
                || !word.starts_with("-std=")
                    && !word.starts_with("-W")
                    && !word.starts_with("-ansi")
        };
        recipe.steps.iter_mut().for_each(|step| step.retain(is_kept));
        recipe.step_time = Some(FRAMEWORK_TIME);
        Compilation { context: self.context, recipe }
            .stored()?
            .map_err(|error| self.unusable(&error))
    }

    pub fn unusable(&self, error: &CompileError) -> Fault {
        let (title, why) = (self.library.title, &error.headline);
        let has_flags = !self.context.suite.flags.is_empty();
        let flags = if has_flags { ", or the spec's `flags` break it" } else { "" };
        Fault(match self.library.installed {
            Some((_, advice)) => format!("{title} is not installed{flags} ({why}); {advice}"),
            None => format!("this copy of {title} cannot be used{flags} ({why}); use a newer one"),
        })
    }
}

/// Every byte that could end the string or begin an escape is written in octal.
pub fn string_literal(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b' '..=b'~' if !br#""\?"#.contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.bytes().map(escape).join(""))
}
