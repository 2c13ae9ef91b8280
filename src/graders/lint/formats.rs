//! Reading a linter's report.

use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// How a linter reports on its standard output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum LintFormat {
    /// SARIF 2.1.0.
    Sarif,
    /// Checkstyle's XML.
    Checkstyle,
    /// `file:line: text`, perhaps with a column. The rule is a last word in brackets, a first word
    /// such as `E501`, or else the text.
    #[default]
    Lines,
}

/// A finding as the linter gives it.
#[derive(Debug, PartialEq)]
pub struct Reported {
    pub file: String,
    pub line: u32,
    pub rule: String,
    pub message: String,
}

impl LintFormat {
    /// `None` for text that is no whole report of this format.
    pub fn read(self, report: &str) -> Option<Vec<Reported>> {
        match self {
            LintFormat::Sarif => read_sarif(report),
            LintFormat::Checkstyle => read_checkstyle(report),
            LintFormat::Lines => Some(report.lines().filter_map(read_line).collect()),
        }
    }
}

fn read_sarif(report: &str) -> Option<Vec<Reported>> {
    let log: Value = serde_json::from_str(report).ok()?;
    let mut all = Vec::new();
    for run in log["runs"].as_array()? {
        (run["invocations"][0]["executionSuccessful"] != false).then_some(())?;
        let results = run["results"].as_array().into_iter().flatten();
        let failed =
            results.filter(|result| result["kind"].as_str().is_none_or(|kind| kind == "fail"));
        all.extend(failed.filter_map(|result| read_result(result, &run["tool"]["driver"])));
    }
    Some(all)
}

fn read_result(result: &Value, driver: &Value) -> Option<Reported> {
    let place = &result["locations"][0]["physicalLocation"];
    let address = place["artifactLocation"]["uri"].as_str()?.trim_start_matches("file:");
    let named = result["ruleId"].as_str().or(result["rule"]["id"].as_str());
    let rules = driver["rules"].as_array().map_or(&[][..], Vec::as_slice);
    let indexed = result["ruleIndex"].as_u64().and_then(|index| rules.get(index as usize));
    let rule = indexed.or_else(|| rules.iter().find(|rule| rule["id"].as_str() == named));
    let stored = |id: &str| {
        let own = rule.and_then(|rule| rule["messageStrings"][id]["text"].as_str());
        own.or(driver["globalMessageStrings"][id]["text"].as_str())
    };
    let message =
        result["message"]["text"].as_str().or_else(|| stored(result["message"]["id"].as_str()?));
    let arguments = result["message"]["arguments"].as_array().into_iter().flatten().enumerate();
    let message =
        arguments.fold(message.unwrap_or_default().to_owned(), |message, (number, value)| {
            message.replace(&format!("{{{number}}}"), value.as_str().unwrap_or_default())
        });
    Some(Reported {
        file: percent_decode_str(address).decode_utf8_lossy().into_owned(),
        line: place["region"]["startLine"]
            .as_u64()
            .and_then(|line| line.try_into().ok())
            .unwrap_or(1),
        rule: named.or_else(|| rule?["id"].as_str()).unwrap_or(&message).to_owned(),
        message,
    })
}

fn read_checkstyle(report: &str) -> Option<Vec<Reported>> {
    let (mut reader, mut file, mut all) = (Reader::from_str(report), String::new(), Vec::new());
    loop {
        match reader.read_event().ok()? {
            Event::Empty(tag) if tag.name().as_ref() == "checkstyle" => return Some(all),
            Event::End(tag) if tag.name().as_ref() == "checkstyle" => return Some(all),
            Event::Start(tag) | Event::Empty(tag) => match tag.name().as_ref() {
                "file" => file = attribute(&tag, "name")?,
                "exception" => return None,
                "error" if attribute(&tag, "severity").as_deref() != Some("ignore") => {
                    let message = attribute(&tag, "message")?;
                    let short = |class: String| {
                        class
                            .rsplit('.')
                            .next()
                            .unwrap_or_default()
                            .trim_end_matches("Check")
                            .to_owned()
                    };
                    all.push(Reported {
                        file: file.clone(),
                        line: attribute(&tag, "line")
                            .and_then(|line| line.parse().ok())
                            .unwrap_or(1),
                        rule: attribute(&tag, "source").map_or_else(|| message.clone(), short),
                        message,
                    });
                }
                _ => {}
            },
            Event::Eof => return None,
            _ => {}
        }
    }
}

pub fn attribute(tag: &BytesStart<'_>, name: &str) -> Option<String> {
    let found = tag.try_get_attribute(name).ok()??;
    Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

/// Without a rule in brackets, a first word such as `E501` is the rule, or else the whole message is.
fn read_line(line: &str) -> Option<Reported> {
    static PATTERNS: LazyLock<Option<[Regex; 2]>> = LazyLock::new(|| {
        let finding = r"^(\S.*?):([0-9]+):(?:[0-9]+:)? *(?:(warning|error|note|style): )?(.+)$";
        let rule = r"^(?<message>.*?) +\[(?<rule>\S+)\](?: \[[0-9]\])?$|^(?<code>[A-Z]+[0-9]+):? (?<rest>.*)$";
        Some([Regex::new(finding).ok()?, Regex::new(rule).ok()?])
    });
    let [finding, rule] = PATTERNS.as_ref()?;
    let parts = finding.captures(line.trim_end())?;
    // It only adds to the finding before it.
    parts.get(3).is_none_or(|level| level.as_str() != "note").then_some(())?;
    let named = rule.captures(&parts[4]);
    let part = |names: [&str; 2]| {
        let found = names.iter().find_map(|name| named.as_ref()?.name(name));
        found.map_or(&parts[4], |part| part.as_str()).to_owned()
    };
    Some(Reported {
        file: parts[1].to_owned(),
        line: parts[2].parse().ok()?,
        rule: part(["rule", "code"]),
        message: part(["message", "rest"]),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(format: LintFormat, report: &str) -> Option<Vec<String>> {
        let show = |it: Reported| format!("{}|{}|{}|{}", it.file, it.line, it.rule, it.message);
        Some(format.read(report)?.into_iter().map(show).collect())
    }

    #[test]
    fn lines_give_their_rule_in_any_of_the_usual_ways() {
        let report = "Checking\na b.c:3:7: warning: too long [size]\na b.c:3:1: note: here\n  x:1: y\n\
                      a.py:2:80: E501 line too long\r\nC:\\a.js:4: no semicolon\n";
        let found = [
            "a b.c|3|size|too long",
            "a.py|2|E501|line too long",
            "C:\\a.js|4|no semicolon|no semicolon",
        ];
        assert_eq!(read(LintFormat::Lines, report).unwrap(), found);
    }

    #[test]
    fn sarif_may_give_its_rule_and_its_words_by_reference() {
        let report = r#"{"runs": [{"tool": {"driver": {"rules": [{"id": "R", "messageStrings": {"m": {"text": "bad {0}"}}}]}},
            "results": [{"ruleIndex": 0, "message": {"id": "m", "arguments": ["x"]},
            "locations": [{"physicalLocation": {"artifactLocation": {"uri": "a%20b.py"}}}]}]}, {}]}"#;
        assert_eq!(read(LintFormat::Sarif, report).unwrap(), ["a b.py|1|R|bad x"]);
    }

    #[test]
    fn a_report_that_is_cut_short_is_not_a_clean_one() {
        let xml = r#"<checkstyle><file name="A.java"><error line="2" message="&apos;a&apos;" source="x.NameCheck"/></file></checkstyle>"#;
        assert_eq!(read(LintFormat::Checkstyle, xml).unwrap(), ["A.java|2|Name|'a'"]);
        for end in 0..xml.len() - 1 {
            assert_eq!(read(LintFormat::Checkstyle, &xml[..end]), None, "{end}");
        }
        assert_eq!(read(LintFormat::Sarif, r#"{"runs": ["#), None);
        assert_eq!(read(LintFormat::Sarif, "{}"), None);
    }
}
