//! Rust, built by `rustc` alone. A Cargo project without dependencies works too.

mod suite;

use std::path::Path;

use super::native::{self, CRASH_HANDLER};
use crate::languages::paths::{folder, without_extension};
use crate::languages::prelude::*;
use crate::languages::{counter, toolchain};
use crate::text;

pub use suite::CARGO;

const FLUSH: &str = ".whymark/whymark_flush.rs";
/// The standard `print!` holds a prompt back until its line ends.
const FLUSHING_PRINT: &str = "#[macro_export] macro_rules! print { ($($part:tt)*) => {{
    ::std::print!($($part)*);
    let _ = ::std::io::Write::flush(&mut ::std::io::stdout());
}} }";
const USE_FLUSH: &str = "\n#[macro_use] extern crate whymark_flush;\n";

pub struct Rust;

static DEFINITION: Definition = Definition {
    name: "rust",
    title: "Rust",
    extensions: &["rs"],
    headers: &[],
    package_file: Some("mod"),
    is_compiled: true,
    needs_utf8: true,
    input_names: &["args"],
    location_names: &[],
    probe: Probe {
        commands: &["rustc"],
        arguments: &["--print", "sysroot"],
        parse: parse_sysroot,
        install_hint: for_system(
            "Rust (with rustup, or on Debian or Ubuntu: apt install rustc)",
            "Rust (from rustup.rs)",
            "Rust (from rustup.rs, or: winget install Rustlang.Rustup)",
        ),
        version_variables: &["RUSTUP_TOOLCHAIN", "RUSTUP_HOME"],
        version_files: &[".rustup/settings.toml"],
        ..Probe::DEFAULT
    },
    apt: ("rustc", "rustc"),
    sample: ("ok.rs", "fn main() { println!(\"ok\"); }"),
    crash_rules: CrashRules {
        exceptions: &[
            ("panic", "out of bounds", CrashKind::OutOfBounds),
            ("panic", "out of range for slice", CrashKind::OutOfBounds),
            ("panic", "`None` value", CrashKind::NullValue),
            ("panic", "divide by zero", CrashKind::DivisionByZero),
            ("panic", "divisor of zero", CrashKind::DivisionByZero),
            ("panic", "No such file", CrashKind::MissingFile),
            ("panic", "kind: NotFound", CrashKind::MissingFile),
            ("panic", "ParseIntError", CrashKind::NotANumber),
        ],
        from_stderr: Some(read_crash),
    },
    calls: None,
    metamutant: None,
    find_class: None,
    fit_driver: None,
};

impl Language for Rust {
    fn definition(&self) -> &'static Definition {
        &DEFINITION
    }

    fn outline(&self, source: &Source, parsed: &ParsedFile) -> Outline {
        let words = source.words();
        let has_main = words.windows(3).any(|three| three == ["fn", "main", "("]);
        Outline {
            is_entry_point: has_main && source.path != "build.rs",
            imports: imported_files(parsed),
        }
    }

    fn resolve<'a>(&self, module: &str, user: &Source, all: &'a SourceSet) -> Option<&'a Source> {
        // The modules of `grid.rs` are in the folder `grid`, and those of a crate's root beside it.
        let bases = [format!("{}/", without_extension(&user.path)), folder(&user.path).to_owned()];
        let locations = bases.map(|base| base + &module.replace('.', "/"));
        locations
            .iter()
            .find_map(|location| all.at(location).or_else(|| all.at(&format!("{location}/mod"))))
    }

    /// The compiler finds the modules itself.
    fn plans(&self, entry: &Source, _: &SourceSet, _: &Ranking) -> Vec<BuildPlan> {
        vec![BuildPlan::with_parts(&entry.path, [])]
    }

    fn builder(&self, plan: &BuildPlan, files: &Files) -> Builder {
        let sources = folder(&plan.entry).trim_end_matches("bin/");
        let manifest =
            sources.strip_suffix("src/").and_then(|top| files.get(&format!("{top}Cargo.toml")));
        let manifest = manifest.and_then(|bytes| text::decode(bytes).parse::<toml::Table>().ok());
        let setting = |table: &str, key: &str| {
            Some(manifest.as_ref()?.get(table)?.get(key)?.as_str()?.replace('-', "_"))
                .filter(|value| value.chars().all(|c| c.is_alphanumeric() || c == '_'))
        };
        let edition = setting("package", "edition").unwrap_or("2021".into());
        let library = format!("{sources}lib.rs");
        let library_name = setting("lib", "name").or_else(|| setting("package", "name"));
        let library_name = library_name.filter(|_| files.contains_key(&library));
        let steps = |options: &str, linking: &str, entry: &[String]| {
            let rustc = format!("{{tool}} --edition {edition} --cap-lints allow {options}");
            let mut program = format!("{rustc} {linking} --crate-name program -o {{output}}");
            let mut steps = Vec::new();
            if let Some(name) = &library_name {
                let line = format!("{rustc} --crate-type lib --crate-name {name}");
                steps.push([command(&line), vec![argument(&library)]].concat());
                program += &format!(" --extern {name}=lib{name}.rlib");
            }
            [steps, vec![[&command(&program), entry].concat()]].concat()
        };
        let handler = vec![command(&format!("cc -c {CRASH_HANDLER} -o crash.o"))];
        let debug = "-g -C panic=abort -C relocation-model=static -C overflow-checks=off";
        let (entry, optimised) = (command("{entry}"), "-C opt-level=2");
        let mut recipe = native::recipe(
            steps(optimised, "-C strip=debuginfo", &entry),
            [handler, steps(debug, "-C link-arg=crash.o", &entry)].concat(),
        );
        if let Some(saved) = files.get(&plan.entry) {
            // A copy, so that an error never quotes the added line.
            let copy = argument(&format!("{}whymark_entry.rs", folder(&plan.entry)));
            recipe.files.extend([
                (copy.clone(), [&saved[..], USE_FLUSH.as_bytes()].concat().into()),
                (FLUSH.to_owned(), FLUSHING_PRINT.into()),
            ]);
            let entry = [format!("--remap-path-prefix={copy}={}", plan.entry), copy];
            let linking = "-C strip=debuginfo --extern whymark_flush=libwhymark_flush.rlib";
            let macros = vec![command(&format!("{{tool}} --crate-type lib {FLUSH}"))];
            recipe.prompt_steps = [macros, steps(optimised, linking, &entry)].concat();
        }
        Builder::Commands(Recipe {
            symbol_prefix: "program::",
            counting_flags: counter::RUST_FLAGS,
            ..recipe
        })
    }
}

fn parse_sysroot(_: &Path, output: &str) -> Option<Installation> {
    let program =
        toolchain::executable_in(&Path::new(output.lines().next()?).join("bin"), "rustc")?;
    let full = toolchain::query(&program, &["--version"], &[]).ok()?;
    let version = full.split(' ').nth(1)?.splitn(3, '.').take(2).collect::<Vec<_>>().join(".");
    // It links with the C compiler, which may be installed elsewhere.
    let linker = toolchain::on_path("cc").and_then(|linker| toolchain::install_prefix(&linker));
    Some(Installation {
        version,
        program,
        prefixes: linker.into_iter().collect(),
        ..Installation::default()
    })
}

fn read_crash(reader: &CrashReader, end: &End, stderr: &str) -> Option<Failure> {
    match end {
        End::Signalled(_) if reader.after("has overflowed its stack", stderr).is_some() => {
            Some(stack_overflow("a stack overflow"))
        }
        End::Signalled(_) if reader.after("memory allocation of", stderr).is_some() => {
            Some(limit_failure(Cause::Memory, reader.limits))
        }
        End::Exited(101) => {
            let mut panic = reader.after(" panicked at ", stderr)?.lines();
            let location = panic.next().and_then(|place| location_in(place, reader.files));
            Some(Failure {
                location,
                ..reader.exception("panic", panic.next().unwrap_or_default())
            })
        }
        _ => None,
    }
}
