//! Entry points for the targets in `fuzz/`. Each must return on any bytes, and never panic.

use std::sync::LazyLock;

use crate::graders::{Context, Solution};
use crate::model::{Bytes, Case, CaseReport, Points, Reply, Report, Run, Verdict};
use crate::spec::{Spec, SpecSource};
use crate::submission::Download;
use crate::{report, syntax, text};

static SPECS: LazyLock<Vec<Spec>> = LazyLock::new(|| {
    crate::spec::bundled().into_keys().filter_map(|name| Spec::load(name).ok()).collect()
});

/// Cave files, match-3 inputs, spec files, literals and source code.
pub fn fixtures(saved: &[u8]) {
    for spec in SPECS.iter() {
        let (oracle, runner) = (&spec.inputs.oracle, Context::empty().runner);
        if let Err(error) = oracle.solve(runner, "", saved) {
            let _ = error.to_string();
        }
        if let Ok(case) = oracle.case(runner, "", saved) {
            assert_eq!(oracle.case(runner, "", &case.input).as_ref(), Ok(&case));
        }
    }
    let text = text::decode(saved);
    for name in ["a.java", "a.py", "a.rs", "a.js", "a.php", "a.cpp"] {
        syntax::code_only(name, &text);
    }
    let _ = crate::graders::calls::parse_literal(&text);
    let _ = SpecSource { name: String::new(), text }.parse();
}

/// What a program prints or returns. The first bytes pick the spec and the case, and the rest is
/// spliced into the right answer so that the judges get past its first line.
pub fn output(data: &[u8]) {
    let [spec, case, from, length, inserted @ ..] = data else { return };
    let spec = &SPECS[usize::from(*spec) % SPECS.len()];
    let case: &Case = &spec.cases[usize::from(*case) % spec.cases.len()];
    for grader in spec.rubrics().map(|rubric| &rubric.grader) {
        let Some(Solution::Simulation(reference)) = &grader.reference else { continue };
        let mut run: Run = reference(case);
        let spliced = |right: &[u8]| {
            let from = right.len() * usize::from(*from) / 256;
            let to = from + (right.len() - from) * usize::from(*length) / 255;
            [&right[..from], inserted, &right[to..]].concat()
        };
        run.stdout = Bytes::from(spliced(&run.stdout));
        for reply in &mut run.replies {
            if let Reply::Text(returned) = reply {
                *returned = text::output(&spliced(returned.as_bytes()));
            }
        }
        let Ok((outcomes, _)) = grader.judge(Context::empty(), &[case], vec![run]) else {
            continue;
        };
        let diagnoses = grader.diagnose(Context::empty(), &[(case, &outcomes[0])]);
        let diagnosed = diagnoses.into_iter().map(|diagnosis| diagnosis.finding);
        let findings = outcomes[0].judgement.results.iter().filter_map(|mark| mark.finding.clone());
        let told = CaseReport {
            name: case.name.clone(),
            verdict: Verdict::Wrong,
            hidden: false,
            score: Points::ZERO,
            max_score: Points::ZERO,
            findings: findings.chain(diagnosed).collect(),
            explained: false,
            behaviour: None,
            trace: Vec::new(),
            grid: None,
            lint: None,
            beyond_framework: false,
        };
        let report = Report { cases: vec![told], ..Report::default() };
        let shown = report::text::unstyled(&report::text::render(&report, true))
            + &report::markdown::render(&report);
        assert!(!shown.contains(|c: char| c.is_control() && c != '\n'));
        report::html::student(&report, &|_| None);
    }
}

/// The names in an LMS download, one on each line.
pub fn download_names(data: &[u8]) {
    let case_run = || -> Option<()> {
        let mut file = tempfile::Builder::new().suffix(".zip").tempfile().ok()?;
        let mut zip = zip::ZipWriter::new(&mut file);
        for name in String::from_utf8_lossy(data).lines().take(8) {
            let options = zip::write::SimpleFileOptions::default()
                .compression_method(zip::CompressionMethod::Stored);
            zip.start_file(name, options).ok()?;
            std::io::Write::write_all(&mut zip, data).ok()?;
        }
        zip.finish().ok()?;
        Download::open(file.path(), &[])
            .ok()?
            .submissions
            .iter()
            .for_each(|submission| drop(submission.load()));
        Some(())
    };
    case_run();
}

/// What a test command reports, and what a call returns.
pub fn results(data: &[u8]) {
    let written = crate::text::output(data);
    for results in
        [crate::languages::read_tap(&written), crate::languages::read_junit_xml(&written)]
    {
        assert!(results.len() <= written.len());
    }
    drop(crate::graders::calls::parse_literal(&written));
}
