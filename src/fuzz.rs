//! Entry points for the targets in `fuzz/`. Each must return on any bytes, and never panic.

use std::io::{Cursor, Write};
use std::sync::LazyLock;

use crate::analysis::{repair, values};
use crate::class::MarkBook;
use crate::graders::lint::LintFormat;
use crate::graders::{Context, Outcome, Solution};
use crate::languages::sanitizer::SanitizerReport;
use crate::languages::{self, CompileError};
use crate::model::{
    Bytes, Case, CaseReport, Files, Finding, Location, Points, Reply, Report, Run, Verdict,
};
use crate::spec::{Spec, SpecSource};
use crate::submission::Download;
use crate::submission::table::Table;
use crate::syntax::counters::Counters;
use crate::syntax::edits::{self, Clues};
use crate::syntax::probes::Probes;
use crate::syntax::{SourceTree, notebook};
use crate::{authoring, report, syntax, text};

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
        let names = String::from_utf8_lossy(data);
        file.write_all(&zipped(names.lines().take(8).map(|name| (name, data)))?).ok()?;
        Download::open(file.path(), &[])
            .ok()?
            .submissions
            .iter()
            .for_each(|submission| drop(submission.load()));
        Some(())
    };
    case_run();
}

/// What a test command or a linter reports, and what a call returns.
pub fn results(data: &[u8]) {
    let written = crate::text::output(data);
    for results in
        [crate::languages::read_tap(&written), crate::languages::read_junit_xml(&written)]
    {
        assert!(results.len() <= written.len());
    }
    drop(crate::graders::calls::parse_literal(&written));
    for format in [LintFormat::Sarif, LintFormat::Checkstyle, LintFormat::Lines] {
        format.read(&written);
    }
}

/// What a compiler, a harness, the sanitizers or the probes write, and stored marks, one on each line.
pub fn logs(data: &[u8]) {
    const CODE: &str = "def f(g, i):\n    for x in g[i]:\n        if g[i][x] < i:\n            return x\ny = f(1, 2)\n";
    static PROBES: LazyLock<Probes> = LazyLock::new(|| {
        let mut probes = Probes::default();
        SourceTree::parse("a.py", CODE).and_then(|tree| probes.add("a.py", &tree));
        probes
    });
    let log = text::output(data);
    let files = Files::from(["a.py", "a.c", "A.java"].map(|path| (path.to_owned(), CODE.into())));
    languages::parse_warnings(&log, &files);
    CompileError::parse(log.clone(), &files).finding();
    languages::read_records(data).iter().for_each(|record| drop(record.frames()));
    SanitizerReport::read(data).map(|report| report.addresses().count());

    let run = Run { stderr: data.into(), ..Run::default() };
    let outcome = Outcome { run, judgement: Default::default(), is_cut: false };
    let locations = vec![Location::new("a.py".to_owned(), 1); PROBES.sites.len()];
    values::steps_in_words(&values::read_trace(&PROBES, &locations, outcome, true));

    let mut book = MarkBook::default();
    for (number, change) in
        log.lines().filter_map(|line| serde_json::from_str(line).ok()).enumerate()
    {
        book.add(&format!("a/{number}"), change);
    }
    book.settled();
}

/// A part of a workbook, a notebook, or a course's settings for another grader.
pub fn documents(data: &[u8]) {
    let xlsx = |sheet, styles| {
        let relation = "<Relationships><Relationship Id='a' Target='worksheets/a.xml' \
            Type='http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet'/></Relationships>";
        let top = "<Relationships><Relationship Id='a' Target='xl/workbook.xml' \
            Type='http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument'/></Relationships>";
        let book = "<workbook><sheets><sheet name='a' sheetId='1' r:id='a'/></sheets></workbook>";
        zipped([
            ("_rels/.rels", top.as_bytes()),
            ("xl/_rels/workbook.xml.rels", relation.as_bytes()),
            ("xl/workbook.xml", book.as_bytes()),
            ("xl/worksheets/a.xml", sheet),
            ("xl/styles.xml", styles),
        ])
    };
    let (sheet, styles) =
        data.split_at(data.iter().position(|byte| *byte == 0).unwrap_or(data.len()));
    let books = [
        zipped([("content.xml", data)]),
        xlsx(sheet, styles.get(1..).unwrap_or(b"<styleSheet></styleSheet>")),
    ];
    for book in books.iter().flatten() {
        let _ = Table::parse(String::new(), book, "", |table| table.width());
    }
    let named = |path: &str| Files::from([(path.to_owned(), Bytes::from(data))]);
    for (path, script) in notebook::with_scripts(named("a.ipynb")) {
        let script = text::decode(&script);
        notebook::Layout::of(&script).and_then(|layout| layout.cell_line(&path, 3));
    }
    let _ = notebook::for_students(data);
    let _ = notebook::Notebook::read(data)
        .and_then(|read| notebook::nbgrader::tests_script("a", &read));
    for path in [".github/classroom/autograding.json", ".github/workflows/a.yml"] {
        let _ = authoring::read_classroom(&named(path));
    }
}

/// Source code, in the language that the first byte picks: its edits, probes, counters and repairs.
pub fn sources(data: &[u8]) {
    const PATHS: [&str; 7] = ["A.java", "a.py", "a.c", "a.cpp", "a.js", "a.rs", "a.php"];
    let [language, line, code @ ..] = data else { return };
    let (path, code) = (PATHS[usize::from(*language) % PATHS.len()], text::decode(code));
    if let Some(tree) = SourceTree::parse(path, &code) {
        for edit in edits::own_edits(&tree, &Clues::default()) {
            edits::apply(&code, &edit.changes);
        }
        Probes::default().add(path, &tree);
        Counters::default().add(path, &tree, &[]);
        syntax::with_failing_exits(&tree);
    }
    let location = Some(Location::new(path.to_owned(), u32::from(*line % 32) + 1));
    let error = Finding { location, ..Finding::new(code.lines().last().unwrap_or_default()) };
    repair::search(&[(path.to_owned(), code)].into(), &error, &mut |_| None);
}

fn zipped<'a>(entries: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Option<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, contents) in entries {
        zip.start_file(name, options).ok()?;
        zip.write_all(contents).ok()?;
    }
    Some(zip.finish().ok()?.into_inner())
}
