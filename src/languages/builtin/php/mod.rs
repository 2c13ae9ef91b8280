//! PHP. `hook.php` reports crashes.

use tree_sitter::Node;

use crate::languages::prelude::*;

pub struct Php;

static DEFINITION: Definition = Definition {
    name: "php",
    title: "PHP",
    extensions: &["php"],
    headers: &[],
    package_file: None,
    is_compiled: false,
    needs_utf8: false,
    input_names: &["$argv", "fgets"],
    location_names: &["__DIR__", "__FILE__"],
    probe: Probe {
        commands: &["php"],
        arguments: &[
            "-r",
            "echo PHP_MAJOR_VERSION, '.', PHP_MINOR_VERSION, PHP_EOL, PHP_BINARY, PHP_EOL;",
        ],
        install_hint: for_system(
            "PHP (on Debian or Ubuntu: apt install php-cli)",
            "PHP (brew install php)",
            "PHP (from php.net), and put its folder on PATH",
        ),
        etc_name: Some("php"),
        prefix_parts: &["etc/php", "etc/php.ini", "etc/conf.d"],
        ..Probe::DEFAULT
    },
    apt: ("php", "php-cli"),
    sample: ("ok.php", "<?php echo \"ok\\n\";"),
    crash_rules: CrashRules {
        exceptions: &[
            ("Error", "Maximum call stack size", CrashKind::StackOverflow),
            ("fatal error", "Allowed memory size", CrashKind::OutOfMemory),
            ("OutOfBoundsException", "", CrashKind::OutOfBounds),
            ("Error", "on null", CrashKind::NullValue),
            ("DivisionByZeroError", "", CrashKind::DivisionByZero),
            ("RuntimeException", "No such file", CrashKind::MissingFile),
        ],
        from_stderr: None,
    },
    calls: None,
    metamutant: None,
    find_class: None,
    fit_driver: None,
};

const ACTIONS: [&str; 3] = ["arguments", "echo_statement", "print_intrinsic"];

impl Language for Php {
    fn definition(&self) -> &'static Definition {
        &DEFINITION
    }

    fn outline(&self, _: &Source, parsed: &ParsedFile) -> Outline {
        let is_definition = |node: Node| {
            node.kind() == "function_definition" || node.kind().ends_with("_declaration")
        };
        Outline {
            is_entry_point: has_top_level_action(parsed, &ACTIONS, is_definition),
            imports: imported_files(parsed),
        }
    }

    fn resolve<'a>(&self, path: &str, user: &Source, all: &'a SourceSet) -> Option<&'a Source> {
        all.at_written_path(path, user)
    }

    fn builder(&self, plan: &BuildPlan, _: &Files) -> Builder {
        let php = "{tool} -d display_errors=stderr -d log_errors=0";
        let checks = command_for_each(&format!("{php} -l"), &plan.sources);
        // A driver's `assert` must not depend on php.ini.
        let assertions = if plan.instructors.is_empty() { "" } else { "-d zend.assertions=1" };
        let run = format!(
            "{php} {assertions} -d memory_limit={{mebibytes}}M -d include_path=\"{{program}}\" \
             -d auto_prepend_file=\"{{program}}.whymark/hook.php\" {{program}}{{entry}}"
        );
        let files = [(".whymark/hook.php", include_str!("hook.php"))];
        let overhead = Overhead::new(30, 32, 0);
        Builder::Commands(Recipe { overhead, ..Recipe::script(&files, checks, &run) })
    }
}
