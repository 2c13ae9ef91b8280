//! Reading a report in JUnit's XML format.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};

use crate::model::{Test, TestResult, TestStatus};

/// The test cases that are complete before the text ends or stops being XML.
pub fn read(report: &str) -> Vec<TestResult> {
    let mut reader = Reader::from_str(report);
    reader.config_mut().expand_empty_elements = true;
    let (mut results, mut open, mut is_in_failure) = (Vec::new(), None::<TestResult>, false);
    let mut details = String::new();
    loop {
        let text = match reader.read_event() {
            Ok(Event::Eof) | Err(_) => return results,
            Ok(Event::Start(element)) => {
                is_in_failure = start(&element, &mut open);
                continue;
            }
            Ok(Event::End(element)) => {
                if std::mem::take(&mut is_in_failure)
                    && let Some(TestResult { status: TestStatus::Failed { message, .. }, .. }) =
                        &mut open
                {
                    *message = joined(message, &std::mem::take(&mut details));
                }
                results.extend(open.take_if(|_| element.local_name().as_ref() == "testcase"));
                continue;
            }
            Ok(Event::Text(text)) => text.xml10_content().into_owned(),
            Ok(Event::CData(text)) => text.xml10_content().into_owned(),
            Ok(Event::GeneralRef(name)) => {
                let written = format!("&{};", name.xml10_content());
                escape::unescape(&written).unwrap_or_default().into_owned()
            }
            Ok(_) => continue,
        };
        details.extend(is_in_failure.then_some(text));
    }
}

/// Frameworks put the values in either, and often repeat the one in the other.
fn joined(message: &str, details: &str) -> String {
    let details = details.trim();
    if details.contains(message.trim()) {
        details.to_owned()
    } else {
        format!("{message}\n{details}").trim().to_owned()
    }
}

/// Says whether the element's text tells of a failure.
fn start(element: &BytesStart<'_>, open: &mut Option<TestResult>) -> bool {
    let attribute = |name: &str| {
        let found = element.try_get_attribute(name).ok().flatten();
        found
            .and_then(|found| {
                Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
            })
            .unwrap_or_default()
    };
    match (element.local_name().as_ref(), &mut *open) {
        ("testcase", _) => {
            let (class, name) = (attribute("classname"), attribute("name"));
            let short = class.rsplit('.').next().unwrap_or_default();
            let is_named = short.is_empty() || name.contains(short);
            let test = Test {
                id: format!("{class}::{name}"),
                name: if is_named { name } else { format!("{short}.{name}") },
                ..Test::default()
            };
            // GoogleTest marks a disabled test only so.
            let was_run = attribute("status") != "notrun";
            let status = if was_run { TestStatus::Passed } else { TestStatus::Skipped };
            *open = Some(TestResult::new(test, status));
        }
        (_, Some(TestResult { status: TestStatus::Failed { .. }, .. })) => {}
        ("failure" | "error", Some(result)) => {
            let message = attribute("message");
            result.status = TestStatus::Failed { message, values: None };
            return true;
        }
        ("skipped", Some(result)) => result.status = TestStatus::Skipped,
        _ => {}
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_wins_and_an_unfinished_case_is_left_out() {
        let report = r#"<?xml version="1.0"?><testsuites><testsuite><testsuite>
            <testcase classname="a.B" name="c &amp; d"/>
            <testcase name="e"><skipped/><error>1 &lt; <![CDATA[<2>]]></error><system-out>x</system-out></testcase>
            <testcase name="f"><failure message="m">trace</failure><skipped/></testcase>
            <testcase name="g" status="notrun"/></testsuite><testcase name="h">"#;
        let show = |one: &TestResult| format!("{}: {:?}", one.test.name, one.status);
        assert_eq!(
            read(report).iter().map(show).collect::<Vec<_>>(),
            [
                "B.c & d: Passed",
                r#"e: Failed { message: "1 < <2>", values: None }"#,
                r#"f: Failed { message: "m\ntrace", values: None }"#,
                "g: Skipped",
            ]
        );
    }
}
