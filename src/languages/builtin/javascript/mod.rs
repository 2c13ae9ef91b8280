//! JavaScript, on Node.js. `hook.cjs` reports crashes.

mod calls;
mod metamutant;
mod suite;

use tree_sitter::Node;

use crate::languages::paths::is_harness;
use crate::languages::prelude::*;

pub use suite::{JEST, NODE_TEST};

pub struct JavaScript;

static DEFINITION: Definition = Definition {
    name: "javascript",
    title: "JavaScript",
    extensions: &["js", "mjs", "cjs"],
    headers: &[],
    package_file: Some("index"),
    is_compiled: false,
    needs_utf8: true,
    input_names: &["readFileSync", "readline"],
    location_names: &["__dirname", "__filename"],
    probe: Probe {
        commands: &["node", "nodejs"],
        arguments: &["-p", "'Node ' + parseInt(process.versions.node) + '\\n' + process.execPath"],
        install_hint: for_system(
            "Node.js (on Debian or Ubuntu: apt install nodejs)",
            "Node.js (from nodejs.org, or: brew install node)",
            "Node.js (from nodejs.org, or: winget install OpenJS.NodeJS.LTS)",
        ),
        unset_variables: &["NODE_OPTIONS"],
        ..Probe::DEFAULT
    },
    apt: ("node", "nodejs"),
    sample: ("ok.js", "console.log('ok');"),
    crash_rules: CrashRules {
        exceptions: &[
            ("RangeError", "Maximum call stack size", CrashKind::StackOverflow),
            ("RangeError", "Invalid string length", CrashKind::OutOfMemory),
            ("RangeError", "Array buffer allocation failed", CrashKind::OutOfMemory),
            ("RangeError", "Division by zero", CrashKind::DivisionByZero),
            ("TypeError", "of undefined", CrashKind::NullValue),
            ("TypeError", "of null", CrashKind::NullValue),
            ("Error", "ENOENT", CrashKind::MissingFile),
            ("ReferenceError", "", CrashKind::UndefinedName),
            ("Error", "Cannot find module", CrashKind::MissingModule),
        ],
        from_stderr: Some(read_full_heap),
    },
    calls: Some(calls::SUPPORT),
    metamutant: Some(metamutant::SUPPORT),
    find_class: None,
    fit_driver: None,
};

impl Language for JavaScript {
    fn definition(&self) -> &'static Definition {
        &DEFINITION
    }

    fn outline(&self, source: &Source, parsed: &ParsedFile) -> Outline {
        let is_definition = |node: Node| match node.kind() {
            "class_declaration" | "export_statement" => true,
            "expression_statement" => {
                let code = &source.text[node.byte_range()];
                code.starts_with("module.") || code.starts_with("exports.")
            }
            kind => kind.contains("function"),
        };
        Outline {
            is_entry_point: has_top_level_action(parsed, &["arguments"], is_definition),
            imports: imported_files(parsed),
        }
    }

    fn resolve<'a>(&self, path: &str, user: &Source, all: &'a SourceSet) -> Option<&'a Source> {
        all.at_written_path(path, user)
    }

    fn builder(&self, plan: &BuildPlan, project: &Files) -> Builder {
        let mut files = vec![(".whymark/hook.cjs", include_str!("hook.cjs"))];
        let is_module = calls::is_module(&plan.entry, project);
        if !project.contains_key("package.json") {
            files.push(("package.json", if is_module { r#"{"type": "module"}"# } else { "{}" }));
        }
        if cfg!(windows) {
            files.push((".whymark/typed.cjs", include_str!("typed.cjs")));
        }
        let run = "{tool} --max-old-space-size={mebibytes} --require {program}.whymark/hook.cjs \
                   {program}{entry}";
        let mut call_server = Vec::new();
        if cfg!(target_os = "linux") && is_harness(&plan.entry) {
            files.push((".whymark/call_server.cjs", include_str!("call_server.cjs")));
            call_server = command(
                "{tool} --max-old-space-size={mebibytes} {program}.whymark/call_server.cjs {program} {entry}",
            );
        }
        Builder::Commands(Recipe {
            call_server,
            flushing: Flushing::With(if cfg!(windows) { &[("WHYMARK_TYPED", "1")] } else { &[] }),
            overhead: Overhead::new(100, 128, 16),
            // Node adds its own frames and version to a syntax error.
            log_noise: &["node:internal", "Node.js v"],
            ..Recipe::script(&files, command_for_each("{tool} --check", &plan.sources), run)
        })
    }
}

/// V8 aborts when its heap is full, so the hook cannot report that.
fn read_full_heap(reader: &CrashReader, end: &End, stderr: &str) -> Option<Failure> {
    let signs = ["heap out of memory", "invalid size error"];
    let is_full = signs.iter().any(|sign| reader.after(sign, stderr).is_some());
    (is_full && matches!(end, End::Signalled(_)))
        .then(|| limit_failure(Cause::Memory, reader.limits))
}
