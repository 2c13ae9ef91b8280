//! The rules that C and C++ have in common.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use super::definitions::main_position;
use super::precompiled::{self, PRELUDE, SHARED};
use super::recipe::{CRASH_HANDLER, recipe};
use super::{linking, metamutant};
use crate::languages::build::BuildContext;
use crate::languages::counter;
use crate::languages::paths::{extension, folder};
use crate::languages::prelude::*;
use crate::text;

const FLUSH: &str = ".whymark/flush.cpp";

/// Those that can point at a wrong answer. `analysis/warnings.rs` picks the ones to show.
const WARNINGS: &str = "-Wuninitialized -Wformat -Wreturn-type -Wparentheses -Wempty-body \
                        -Wmisleading-indentation -Wunused-value -Waddress -Wsequence-point \
                        -Wbool-compare -Wtautological-compare -Warray-bounds";

pub const C_EXTENSIONS: &[&str] = &["c"];
pub const CPP_EXTENSIONS: &[&str] = &["cpp", "cc", "cxx", "c++", "C"];
/// Newer compilers reject old habits of C that a course's own compiler may allow.
pub const C_FLAGS: &str = "-fcommon -Wno-implicit-function-declaration -Wno-implicit-int \
                           -Wno-int-conversion -Wno-incompatible-pointer-types -Wno-return-mismatch \
                           -Wno-return-type -Wno-declaration-missing-parameter-type";

pub struct CFamily {
    pub definition: &'static Definition,
    pub flags: &'static str,
    /// The `-std` to build with, and another for code that it rejects. Between them they cover
    /// the defaults of old and new compilers.
    pub standards: [&'static str; 2],
}

impl Language for CFamily {
    fn definition(&self) -> &'static Definition {
        self.definition
    }

    fn outline(&self, source: &Source, parsed: &ParsedFile) -> Outline {
        // From tokens, since the tree of a file that does not compile can lose its `main`.
        let defines_main = main_position(&source.words()).is_some();
        Outline { is_entry_point: defines_main, imports: imported_files(parsed) }
    }

    fn resolve<'a>(&self, path: &str, user: &Source, all: &'a SourceSet) -> Option<&'a Source> {
        all.at_written_path(path, user)
    }

    /// The files that the program refers to; failing that, all that can be linked, and then none.
    fn plans(&self, entry: &Source, all: &SourceSet, ranking: &Ranking) -> Vec<BuildPlan> {
        let included = all.iter().flat_map(|user| self.dependencies(user, all));
        let included: HashSet<&String> = included.map(|source| &source.path).collect();
        let is_part =
            |part: &&Source| !part.outline.is_entry_point && !included.contains(&part.path);
        let parts: Vec<&Source> = all.iter().filter(is_part).collect();
        let [needed, linkable] = linking::parts_of(entry, &parts, ranking);
        let instructors = parts.iter().copied().filter(|part| part.is_instructors).collect();
        let plan = |parts: Vec<&Source>| {
            BuildPlan::with_parts(&entry.path, parts.iter().map(|part| &part.path))
        };
        let mut plans = Vec::new();
        // C++ may define one name in several files, with other parameters in each.
        for plan in [needed, linkable, parts, instructors].map(plan) {
            if !plans.contains(&plan) {
                plans.push(plan);
            }
        }
        plans
    }

    fn builder(&self, _: &BuildPlan, files: &Files) -> Builder {
        let headers = files.keys().filter(|path| extension(path).starts_with('h'));
        let folders: BTreeSet<&str> = headers.map(|path| folder(path)).collect();
        // A header of the student's must not take the place of a system header of the same name.
        let includes =
            folders.iter().flat_map(|folder| ["-idirafter".into(), format!("./{folder}")]);
        let compile = |options: &str| {
            let flags = self.flags;
            let line =
                format!("{{tool}} {flags} -pipe -pthread {options} {{sources}} -o {{output}} -lm");
            vec![command(&line).into_iter().chain(includes.clone()).collect()]
        };
        let [first, second] = self.standards.map(|standard| {
            let debug = format!("-w -std={standard} -O0 -g -no-pie {CRASH_HANDLER}");
            let steps = compile(&format!("-w -std={standard} -O2"));
            Recipe { counting_flags: counter::C_FLAGS, ..recipe(steps, compile(&debug)) }
        });
        let options = format!("{WARNINGS} -std={} -O2", self.standards[0]);
        let fallback = Some(Box::new(second));
        let mut recipe = Recipe { warning_steps: compile(&options), fallback, ..first };
        // It is slow to compile, and only code that has this word can need it.
        let may_untie =
            || files.values().any(|saved| text::decode(saved).contains("sync_with_stdio"));
        if self.definition.extensions == CPP_EXTENSIONS && may_untie() {
            recipe.files.insert(FLUSH.to_owned(), include_str!("flush.cpp").into());
            recipe.prompt_steps = compile(&format!("{options} {FLUSH}"));
        }
        Builder::Commands(recipe)
    }

    /// Only the first attempt has a precompiled header, so that an error's text is the same for everyone.
    fn use_cache(&self, context: &mut BuildContext, recipe: &mut Recipe) {
        if let [step] = &recipe.steps[..] {
            metamutant::use_stored_server(context, step);
        }
        if let [step] = &mut recipe.warning_steps[..]
            && self.definition.extensions == CPP_EXTENSIONS
            && let Some(shared) = precompiled::common_opening(context, step)
        {
            *context = shared;
            step.extend(command(&format!("-include {SHARED}{PRELUDE}")));
        }
    }
}

/// Parses the answer to `-dumpversion`.
pub fn parse_version(program: &Path, output: &str) -> Option<Installation> {
    let major = output.trim().split('.').next().filter(|major| major.parse::<u32>().is_ok())?;
    let version = format!("{} {major}", program.file_stem()?.to_string_lossy());
    Some(Installation { version, program: program.to_owned(), ..Installation::default() })
}
