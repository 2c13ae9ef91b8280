//! JUnit XML, with only the elements and attributes that every reader accepts.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesEnd, BytesStart, BytesText, Event};

use super::text::{self as plain, truncate};
use crate::model::{CaseReport, Report, Verdict};
use crate::text;

/// GitLab takes files of up to 30 MB. Escaping may make text six times as long.
const MAX_TEXT_BYTES: usize = 4 << 20;
const MAX_CASE_BYTES: usize = 16 * 1024;

type Xml = Writer<Vec<u8>>;

pub fn render(report: &Report) -> String {
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    // Writing to memory cannot fail.
    let _ = write(&mut xml, report);
    String::from_utf8_lossy(&xml.into_inner()).replace("##[", "#&#35;[") + "\n"
}

fn write(xml: &mut Xml, report: &Report) -> io::Result<()> {
    let count = |counts: fn(Verdict) -> bool| {
        report.cases.iter().filter(|case| counts(verdict(report, case))).count().to_string()
    };
    let (name, tests) = (one_line(&report.assignment), report.cases.len().to_string());
    let (failures, errors) =
        (count(Verdict::is_failure), count(|verdict| verdict == Verdict::Fault));
    let totals =
        [("name", name.as_str()), ("tests", &tests), ("failures", &failures), ("errors", &errors)];

    let mut properties = vec![
        ("max_score".to_owned(), report.max_score),
        ("unassessed_points".to_owned(), report.unassessed_points),
    ];
    if let Some(score) = report.score {
        properties.insert(0, ("score".to_owned(), score));
        properties.extend(
            report.criteria.iter().map(|c| (format!("score: {}", one_line(&c.name)), c.score)),
        );
    }
    let skipped = count(|verdict| verdict == Verdict::Skipped);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    open(xml, "testsuites", &totals)?;
    open(xml, "testsuite", &[&totals[..], &[("skipped", &*skipped)]].concat())?;
    open(xml, "properties", &[])?;
    for (name, points) in properties {
        let attributes = [("name", &*name), ("value", &points.to_string())];
        xml.create_element("property").with_attributes(attributes).write_empty()?;
    }
    close(xml, "properties")?;
    report.cases.iter().try_for_each(|case| write_case(xml, report, case))?;
    close(xml, "testsuite")?;
    close(xml, "testsuites")
}

/// A reader fails the build on any failure, and extra credit is optional.
fn verdict(report: &Report, case: &CaseReport) -> Verdict {
    let is_optional = case.verdict.is_failure() && report.costs_only_extra_credit(case);
    if is_optional { Verdict::Skipped } else { case.verdict }
}

fn open(xml: &mut Xml, tag: &str, attributes: &[(&str, &str)]) -> io::Result<()> {
    xml.write_event(Event::Start(BytesStart::new(tag).with_attributes(attributes.iter().copied())))
}

fn close(xml: &mut Xml, tag: &str) -> io::Result<()> {
    xml.write_event(Event::End(BytesEnd::new(tag)))
}

fn write_case(xml: &mut Xml, report: &Report, case: &CaseReport) -> io::Result<()> {
    let (class, name) = (one_line(&report.assignment), one_line(&case.name));
    let element = xml
        .create_element("testcase")
        .with_attributes([("classname", class.as_str()), ("name", &name)]);
    let (kind, body) = match case.verdict {
        Verdict::Passed => return element.write_empty().map(drop),
        Verdict::Skipped => ("skipped", "This case was not selected.".to_owned()),
        Verdict::Fault => (
            "error",
            format!("Not graded. {}", text::visible(report.fault.as_deref().unwrap_or_default())),
        ),
        _ if verdict(report, case) == Verdict::Skipped => {
            ("skipped", format!("Extra credit that was not earned. {}", failure(report, case)))
        }
        _ => ("failure", failure(report, case)),
    };
    let body = truncate(&body, MAX_CASE_BYTES.min(MAX_TEXT_BYTES / report.cases.len()));
    element.write_inner_content(|xml| {
        let inner =
            xml.create_element(kind).with_attribute(("message", case.verdict.to_string().as_str()));
        inner.write_text_content(BytesText::new(&body)).map(drop)
    })?;
    Ok(())
}

/// GitLab shows only the text of a failure, so everything goes there.
fn failure(report: &Report, case: &CaseReport) -> String {
    let hidden = if case.hidden { " (a hidden case)" } else { "" };
    let mut body =
        format!("{}{hidden}: {} of {} points\n", case.verdict, case.score, case.max_score);
    for mistake in report.mistakes.iter().filter(|mistake| mistake.cases.contains(&case.name)) {
        body += &format!("{}. Hint: {}\n", one_line(&mistake.message), one_line(&mistake.hint));
    }
    for reason in report.explanations.iter().filter(|one| one.cases.contains(&case.name)) {
        body += &format!("{}. Hint: {}\n", one_line(&reason.message), one_line(&reason.hint));
    }
    let finding = case.findings.first().or(report.build_error.as_ref());
    body + &finding.map(|finding| plain::render_finding("", finding)).unwrap_or_default()
}

fn one_line(words: &str) -> String {
    text::excerpt(words, 500)
}
