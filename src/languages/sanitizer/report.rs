//! Reading the report file of one sanitized run.

use super::tasks::REPORT_FILE;
use crate::languages::build::MAX_PROGRAM_ADDRESS;
use crate::model::Run;
use crate::text;

const ADDRESS_ERROR: &str = "ERROR: AddressSanitizer: ";

/// Return addresses, innermost first.
pub type Stack = Vec<u64>;

#[derive(Debug, Default, PartialEq)]
pub struct SanitizerReport {
    /// The error that ended the run. There are then no leaks.
    pub(super) error: Option<RawError>,
    pub(super) leaks: Vec<RawLeak>,
    /// The program came to its end in a way that let leaks be looked for.
    pub has_sought_leaks: bool,
}

#[derive(Debug, Default, PartialEq)]
pub struct RawError {
    /// The sanitizer's name for it, such as `heap-use-after-free`.
    pub kind: String,
    pub is_undefined_behaviour: bool,
    /// The lines that are not frames.
    pub text: String,
    pub stack: Stack,
    pub freed: Stack,
    pub allocated: Stack,
}

#[derive(Debug, Default, PartialEq)]
pub struct RawLeak {
    pub bytes: u64,
    pub blocks: u64,
    /// Something still points to it, so it counts only if the program's own line allocated it.
    pub is_reachable: bool,
    pub allocated: Stack,
}

impl SanitizerReport {
    /// `None` if the sanitizers never started.
    pub fn of(run: &Run) -> Option<SanitizerReport> {
        let mut report = SanitizerReport::read(run.files.get(REPORT_FILE)?)?;
        // The C++ library checks its containers itself, and aborts.
        let stderr = text::output(&run.stderr);
        let assertion = stderr.lines().rfind(|l| l.contains("/c++/") && l.contains("Assertion '"));
        if let (Some(error), Some(assertion)) = (&mut report.error, assertion)
            && error.kind == "ABRT"
        {
            (error.kind, error.text) = ("container-assertion".into(), assertion.into());
        }
        Some(report)
    }

    pub fn read(written: &[u8]) -> Option<SanitizerReport> {
        let mut report = SanitizerReport::default();
        for (heading, stack) in sections(text::output(written).strip_prefix("STARTED\n")?) {
            report.add(heading, stack);
        }
        Some(report)
    }

    fn add(&mut self, line: &str, stack: Stack) {
        let first_word = |text: &str| text.split([' ', ':']).next().unwrap_or_default().to_owned();
        if line == "ENDED" {
            self.has_sought_leaks = true;
        } else if let Some((kind @ ("LEAK" | "KEPT"), counts)) = line.split_once(' ') {
            let mut counts = counts.split(' ').map(|count| count.parse().unwrap_or_default());
            let (bytes, blocks) = (counts.next().unwrap_or(0), counts.next().unwrap_or(0));
            self.leaks.push(RawLeak {
                bytes,
                blocks,
                is_reachable: kind == "KEPT",
                allocated: stack,
            });
        } else if let Some(error) = &mut self.error {
            // A second error is that of another process.
            if error.text.contains("\nSUMMARY: ") || error.is_undefined_behaviour {
                return;
            }
            error.text.extend(["\n", line]);
            if let Some(summary) = line.strip_prefix("SUMMARY: AddressSanitizer: ") {
                error.kind = first_word(summary);
            } else if line.starts_with("freed by") {
                error.freed = stack;
            } else if line.contains("allocated by") {
                error.allocated = stack;
            } else if error.stack.is_empty() {
                error.stack = stack;
            }
        } else if let Some((_, text)) = line.split_once(ADDRESS_ERROR) {
            let (kind, text) = (first_word(text), text.to_owned());
            self.error = Some(RawError { kind, text, stack, ..RawError::default() });
        } else if let Some((kind, text)) =
            line.strip_prefix("UNDEFINED ").and_then(|rest| rest.split_once(' '))
        {
            let (kind, text, is_undefined_behaviour) = (kind.into(), text.into(), true);
            self.error =
                Some(RawError { kind, text, stack, is_undefined_behaviour, ..RawError::default() });
        }
    }

    /// Whether an error or an ordinary crash ended the run.
    pub fn was_stopped(&self) -> bool {
        self.error.is_some()
    }

    /// Whether a library allocated or freed a block of interest. A quick trace then loses the
    /// student's call of that library.
    pub fn needs_full_traces(&self) -> bool {
        let of_error = self.error.iter().flat_map(|error| [&error.freed, &error.allocated]);
        let mut stacks = of_error.chain(self.leaks.iter().map(|leak| &leak.allocated));
        stacks.any(|stack| stack.get(1).is_some_and(|&caller| caller >= MAX_PROGRAM_ADDRESS))
    }

    /// Those that lie in the program itself.
    pub fn addresses(&self) -> impl Iterator<Item = u64> {
        let of_error = self.error.iter().flat_map(|e| [&e.stack, &e.freed, &e.allocated]);
        let stacks = of_error.chain(self.leaks.iter().map(|leak| &leak.allocated));
        stacks.flatten().copied().filter(|&address| address < MAX_PROGRAM_ADDRESS)
    }
}

/// Each line that is not a frame, with the frames that follow it.
fn sections(report: &str) -> Vec<(&str, Stack)> {
    let address = |line: &str| {
        let word = line.trim_start().strip_prefix('#')?.split_whitespace().nth(1)?;
        u64::from_str_radix(word.strip_prefix("0x")?, 16).ok()
    };
    let mut sections: Vec<(&str, Stack)> = Vec::new();
    for line in report.lines() {
        match (address(line), sections.last_mut()) {
            (Some(address), Some((_, stack))) => stack.push(address),
            _ => sections.push((line, Stack::new())),
        }
    }
    sections
}
