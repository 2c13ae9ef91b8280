//! Python. `check.py` checks the syntax, and `start.py` runs the program and reports its crashes.

mod calls;
mod metamutant;
mod notebook;
mod suite;

use std::collections::BTreeSet;

use tree_sitter::Node;

use crate::languages::paths::folder;
use crate::languages::prelude::*;
use crate::syntax;

pub use suite::{CHECK50, DOCTEST, NBGRADER, OK, OTTER, PYTEST, UNITTEST};

pub struct Python;

static DEFINITION: Definition = Definition {
    name: "python",
    title: "Python",
    extensions: &["py", "py3"],
    headers: &[],
    package_file: Some("__init__"),
    is_compiled: false,
    needs_utf8: true,
    input_names: &["argparse", "fileinput"],
    location_names: &["__file__"],
    probe: Probe {
        // `py -3` would pass over an environment that is activated.
        commands: if cfg!(windows) { &["python", "py -3"] } else { &["python3", "python"] },
        arguments: &[
            "-E",
            "-Xutf8",
            "-c",
            "import site, sys; print('%d.%d' % sys.version_info[:2], sys.executable, sys.prefix, \
             sys.base_prefix, '', *site.getsitepackages(), sep='\\n')",
        ],
        install_hint: for_system(
            "Python 3 (on Debian or Ubuntu: apt install python3)",
            "Python 3 (from python.org, or: brew install python)",
            "Python 3 (from python.org, or: winget install Python.Python.3.13)",
        ),
        version_variables: &["PYENV_VERSION", "PYENV_ROOT"],
        etc_name: Some("python"),
        prefix_parts: &["pyvenv.cfg"],
        ..Probe::DEFAULT
    },
    apt: ("python3", "python3"),
    sample: ("ok.py", "print('ok')"),
    crash_rules: CrashRules {
        exceptions: &[
            ("RecursionError", "", CrashKind::StackOverflow),
            ("RuntimeError", "can't start new thread", CrashKind::TooManyThreads),
            ("MemoryError", "", CrashKind::OutOfMemory),
            ("CellTimeout", "", CrashKind::OutOfTime),
            ("IndexError", "", CrashKind::OutOfBounds),
            ("AttributeError", "'NoneType'", CrashKind::NullValue),
            ("TypeError", "'NoneType'", CrashKind::NullValue),
            ("ZeroDivisionError", "", CrashKind::DivisionByZero),
            ("FileNotFoundError", "", CrashKind::MissingFile),
            ("ValueError", "invalid literal for int", CrashKind::NotANumber),
            ("ValueError", "could not convert string", CrashKind::NotANumber),
            ("EOFError", "", CrashKind::EndOfInput),
            ("KeyError", "", CrashKind::MissingKey),
            ("NameError", "", CrashKind::UndefinedName),
            ("UnboundLocalError", "", CrashKind::UndefinedName),
            ("ModuleNotFoundError", "", CrashKind::MissingModule),
        ],
        from_stderr: Some(read_traceback),
    },
    calls: Some(calls::SUPPORT),
    // It needs a timer that Windows lacks.
    metamutant: if cfg!(unix) { Some(metamutant::SUPPORT) } else { None },
    find_class: None,
    fit_driver: None,
};

const ACTIONS: [&str; 7] = [
    "assert_statement",
    "call",
    "if_statement",
    "for_statement",
    "while_statement",
    "try_statement",
    "print_statement",
];

impl Language for Python {
    fn definition(&self) -> &'static Definition {
        &DEFINITION
    }

    fn outline(&self, source: &Source, parsed: &ParsedFile) -> Outline {
        let is_constant = |name: Node| !source.text[name.byte_range()].contains(char::is_lowercase);
        let is_definition = |node: Node| match node.kind() {
            "assignment" => node.child_by_field_name("left").is_some_and(is_constant),
            kind => kind.ends_with("_definition"),
        };
        // `import a.b` loads `a` too.
        let mut modules = BTreeSet::new();
        for import in syntax::imports(parsed) {
            let ends = import.path.match_indices('.').map(|(at, _)| at).chain([import.path.len()]);
            modules.extend(ends.map(|end| import.path[..end].replace('.', "/")));
        }
        Outline {
            is_entry_point: has_top_level_action(parsed, &ACTIONS, is_definition),
            imports: modules.into_iter().collect(),
        }
    }

    /// Looks in the user's folder, then in each folder above it.
    fn resolve<'a>(&self, module: &str, user: &Source, all: &'a SourceSet) -> Option<&'a Source> {
        let parent = |base: &&str| base.strip_suffix('/').map(|base| folder(base).len());
        let mut bases = std::iter::successors(Some(folder(&user.path)), |base| {
            parent(base).map(|end| &user.path[..end])
        });
        bases.find_map(|base| {
            all.at(&format!("{base}{module}/__init__")).or_else(|| all.at(&[base, module].concat()))
        })
    }

    fn builder(&self, plan: &BuildPlan, sources: &Files) -> Builder {
        let starts_processes =
            ["multiprocessing", "concurrent"].iter().any(|module| plan.imports.contains(*module));
        // Python compiles this file for every case, so it holds only what the program needs.
        let pools = if starts_processes { include_str!("pools.py") } else { "" };
        let has_notebook = notebook::is_among(sources);
        let cells = if has_notebook { "import whymark_notebook\n" } else { "" };
        let start = [pools, cells, include_str!("start.py")].concat();
        let mut files =
            vec![(".whymark/start.py", &*start), (".whymark/check.py", include_str!("check.py"))];
        let modules = notebook::MODULES.map(|(name, code)| (format!(".whymark/{name}"), code));
        files.extend(modules.iter().filter(|_| has_notebook).map(|(path, code)| (&**path, *code)));
        let check = command("{tool} -S -s -B .whymark/check.py {sources}");
        let option = if has_notebook { notebook::LIMIT_OPTION } else { "" };
        let run = &format!(
            "{{tool}} -S -s -B {option} {{program}}.whymark/start.py {{program}} {{entry}}"
        );
        let environment = [
            ("PYTHONUTF8", "1"),
            // Otherwise NumPy starts a thread for each core, and may pass the limit on threads.
            ("OMP_NUM_THREADS", "1"),
        ];
        let recipe = Recipe::script(&files, vec![check], run);
        let recipe = if starts_processes {
            recipe
        } else {
            calls::with_server(recipe, plan, sources, option)
        };
        Builder::Commands(Recipe {
            environment: environment.map(|(name, value)| (name.into(), value.into())).into(),
            needs_unix_sockets: starts_processes,
            traces_timeouts: true,
            flushing: Flushing::With(&[("PYTHONUNBUFFERED", "1")]),
            // A pool's workers and helpers are each a whole interpreter.
            overhead: if has_notebook {
                notebook::OVERHEAD
            } else if starts_processes {
                Overhead::new(300, 96, 8)
            } else {
                Overhead::new(30, 16, 0)
            },
            ..recipe
        })
    }
}

/// For a program that a spec's own command started, without `start.py`.
fn read_traceback(reader: &CrashReader, end: &End, stderr: &str) -> Option<Failure> {
    let trace = reader.after("Traceback (most recent call", stderr);
    let trace = trace.filter(|_| *end == End::Exited(1) && !reader.quotes("print_exc"))?;
    let exception = trace.lines().skip(1).find(|line| !line.starts_with(' '))?;
    let location = trace.lines().rev().find_map(|line| location_in(line, reader.files));
    Some(Failure { location, ..reader.printed_exception(exception) })
}
