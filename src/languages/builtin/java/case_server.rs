//! How `CaseServer.java` is started, and the requests that it takes.

use std::time::Duration;

use super::jvm::JvmConfig;
use crate::languages::build::Overhead;
use crate::languages::records::{self, Record};
use crate::model::{Bytes, Dialogue, Limits, Wait};
use crate::sandbox::{Budget, Stage};

/// What a JVM needs besides the student's heap and threads.
pub const OVERHEAD: Overhead = Overhead::VIRTUAL_MACHINE;
/// The stack that `java` gives by default. Endless recursion fills it before it fills the heap.
pub const DEFAULT_STACK: u64 = 1 << 20;
/// A whole program that overflows gets a second try with this much, as on contest judges.
pub const DEEP_STACK: u64 = 64 << 20;

/// For short calls. The just-in-time compilers cost them more than they save, and before Java 19
/// only G1 starts from the archive's ready-made objects.
const CALL_TUNING: &str = "-XX:TieredStopAtLevel=1 -XX:CompileThresholdScaling=8 \
    -XX:+UseG1GC -XX:ParallelGCThreads=1 -XX:G1ConcRefinementThreads=0";
/// One array may fill most of the heap, and a loop can always be stopped to see its line.
const PROGRAM_TUNING: &str =
    "-XX:+UseSerialGC -XX:NewRatio=7 -XX:+UseCountedLoopSafepoints -XX:LoopStripMiningIter=1000";
/// The sandbox notes which threads are the JVM's own before any student's code runs, since a thread
/// can take any name. So they must all exist by then.
const FIXED_THREADS: &str =
    "-XX:-UseDynamicNumberOfCompilerThreads -XX:-UseDynamicNumberOfGCThreads";
/// The prefixes of the names of the JVM's own threads.
pub const RUNTIME_THREADS: [&str; 5] =
    ["C1 Compiler", "C2 Compiler", "VM Thread", "GC Thread", "G1 "];

pub fn config(limits: &Limits, for_calls: bool) -> JvmConfig {
    let heap = limits.memory >> 10;
    let (initial_heap, tuning) =
        if for_calls { (32 << 10, CALL_TUNING) } else { (64 << 10, PROGRAM_TUNING) };
    let initial_heap = heap.min(initial_heap);
    let mut options = format!(
        "-Xmx{heap}k -Xms{initial_heap}k -XX:-OmitStackTraceInFastThrow {FIXED_THREADS} {tuning}"
    );
    if for_calls {
        // Room for a typical submission's cases without a collection.
        options += &format!(" -XX:NewSize={}k", initial_heap / 2);
    }
    // The time limit is given with each turn, so it need not match for a JVM to be reused.
    let budget = Budget::of(&Limits { time: Duration::ZERO, output: 0, ..*limits });
    let budget = Budget {
        processes: limits.processes.saturating_add(OVERHEAD.threads),
        uncharged: RUNTIME_THREADS.map(String::from).to_vec(),
        ..budget
    };
    JvmConfig { class: "CaseServer", options, allows_old_locale_data: for_calls, budget }
}

/// For `TestServer.java`. Most of the framework's code runs too seldom to repay compiling.
pub fn test_config(limits: &Limits) -> JvmConfig {
    let config = config(limits, false);
    JvmConfig {
        class: "TestServer",
        options: config.options.clone() + " -Xss1m -XX:CompileThresholdScaling=8",
        ..config
    }
}

pub struct JvmRequest<'a> {
    pub class: &'a str,
    pub steps: Vec<Vec<String>>,
    pub stage: Stage,
    pub collect: Vec<String>,
}

impl JvmRequest<'_> {
    pub fn encode(&self, stack: u64, limits: &Limits, is_typed: bool) -> Vec<u8> {
        let mut encoded = Vec::new();
        let max_output = limits.output.min(i64::MAX as u64);
        let (stack, max_output) = (stack.to_string(), max_output.to_string());
        records::write(&mut encoded, [self.class, &stack, &max_output, &is_typed.to_string()]);
        self.steps.iter().for_each(|step| records::write(&mut encoded, step));
        encoded
    }
}

/// The dialogue that `TypedInput.java` reported.
pub fn typed_dialogue(records: &[Record], input: &[u8], stdout: &Bytes) -> Dialogue {
    let mut dialogue = Dialogue { stdout: stdout.clone(), ..Dialogue::default() };
    let mut typed = 0;
    for record in records.iter().filter(|record| record.kind() == "waited") {
        let [stdout, stderr, before, after] =
            [1, 2, 3, 4].map(|field| record.text(field).parse().unwrap_or(0));
        dialogue.waits.push(Wait { stdout, stderr, input: before });
        (dialogue.reached_end, typed) = (before == after, after);
    }
    Dialogue { input: input.get(..typed).unwrap_or(input).into(), ..dialogue }
}
