//! Gradescope: a folder for each active submission, and a YAML file that says whose it is.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader, Seek};
use std::sync::LazyLock;

use regex::bytes::Regex;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use super::feedback::BY_FOLDER;
use super::interface::{DownloadListing, DownloadResult, Platform};
use crate::model::{Note, Person};
use crate::submission::datetime::ParsedTime;
use crate::submission::entry::Entry;
use crate::submission::error::LoadError;
use crate::submission::item::DownloadItem;
use crate::submission::names;
use crate::submission::reference::SubmissionRef;

pub const GRADESCOPE: Platform = Platform {
    id: "gradescope",
    description: "a Gradescope export",
    read_download,
    read_gradebook: None,
    feedback: BY_FOLDER,
};

const METADATA: &str = "submission_metadata.yml";
/// The file holds every attempt's results, so it is read as a stream.
const MAX_METADATA_BYTES: u64 = 2 << 30;

#[derive(Default)]
struct Metadata {
    submitters: Vec<BTreeMap<String, String>>,
    created: Option<Result<ParsedTime, String>>,
}

fn read_download(items: &[DownloadItem]) -> DownloadResult {
    let Some(file) = items.iter().find(|item| item.name == METADATA).and_then(DownloadItem::file)
    else {
        return Ok(None);
    };
    let metadata = read_metadata(file)?;
    let mut listing = DownloadListing::default();
    let mut folders = BTreeMap::new();
    for item in items.iter().filter(|item| item.name != METADATA) {
        let key = names::archive_stem(&item.name).unwrap_or(&item.name);
        if metadata.contains_key(key) && !folders.contains_key(key) {
            folders.insert(key, item);
        } else {
            listing.unrecognised.push(item.name.clone());
        }
    }
    let shared = shared_student_numbers(&metadata);
    let mut newest_first: Vec<_> = metadata.iter().collect();
    newest_first
        .sort_by_key(|(_, m)| Reverse(m.created.iter().flatten().next().map(|t| t.datetime)));
    let mut index_of_owner: BTreeMap<String, usize> = BTreeMap::new();
    for (key, metadata) in newest_first {
        let mut owners: Vec<Person> =
            metadata.submitters.iter().filter_map(|fields| person(fields, &shared)).collect();
        if owners.is_empty() {
            owners.push(Person::new(key));
        }
        let mut submission =
            SubmissionRef { submitted: metadata.created.clone(), ..SubmissionRef::default() };
        for owner in owners {
            let index =
                *index_of_owner.entry(owner.id.clone()).or_insert(listing.submissions.len());
            if let Some(newer) = listing.submissions.get_mut(index) {
                let message =
                    format!("{} also has the earlier {key}, which was not used.", owner.id);
                newer.notes.push(Note::for_review("earlier-submission", message).about(&owner.id));
            } else if submission.owners.iter().all(|other| other.id != owner.id) {
                submission.owners.push(owner);
            }
        }
        submission.entries = folders.get(key.as_str()).map_or(Vec::new(), |f| f.contents(&f.name));
        submission.group = (submission.owners.len() > 1).then(|| key.clone());
        if !submission.owners.is_empty() {
            listing.submissions.push(submission);
        }
    }
    Ok(Some(listing))
}

/// Students type their own numbers, so two can have the same.
fn shared_student_numbers(metadata: &BTreeMap<String, Metadata>) -> BTreeSet<&String> {
    let mut emails = BTreeMap::new();
    let submitters = metadata.values().flat_map(|metadata| &metadata.submitters);
    let numbered = submitters.filter_map(|fields| Some((fields.get("sid")?, fields.get("email"))));
    let clashes = numbered.filter(|(sid, email)| *emails.entry(*sid).or_insert(*email) != *email);
    clashes.map(|(sid, _)| sid).collect()
}

fn person(fields: &BTreeMap<String, String>, shared: &BTreeSet<&String>) -> Option<Person> {
    let sid = fields.get("sid").filter(|sid| !shared.contains(sid));
    let mut ids = sid.into_iter().chain(fields.get("email")).cloned();
    let name = fields.get("name");
    Some(Person { id: ids.next().or(name.cloned())?, name: name.cloned(), aliases: ids.collect() })
}

/// Where the parser is, within one mapping or sequence.
enum Position {
    AtKey,
    InValue(String),
    InSequence,
}

fn read_metadata(file: &Entry) -> Result<BTreeMap<String, Metadata>, LoadError> {
    let unreadable = |error: &dyn std::fmt::Display| LoadError::unreadable(METADATA, error);
    if file.size > MAX_METADATA_BYTES {
        return Err(unreadable(&"it is too large"));
    }
    let mut spool = tempfile::spooled_tempfile(1 << 20);
    file.copy_to(&mut spool)?;
    spool.rewind().map_err(|error| LoadError::io(METADATA, &error))?;
    let lines = BufReader::new(spool).split(b'\n').map_while(Result::ok);
    let mut is_skipping = false;
    let lines = lines.filter(|line| {
        is_skipping = starts_unused_field(line).unwrap_or(is_skipping);
        !is_skipping
    });
    let characters = lines.flat_map(|line| {
        let line = String::from_utf8_lossy(&line);
        line.trim_start_matches('\u{FEFF}').chars().chain(['\n']).collect::<Vec<_>>()
    });
    let mut parser = Parser::new(characters);
    let mut metadata: BTreeMap<String, Metadata> = BTreeMap::new();
    let mut path: Vec<Position> = Vec::new();
    loop {
        let value = match parser.next_token().map_err(|error| unreadable(&error))?.0 {
            Event::StreamEnd => return Ok(metadata),
            Event::MappingStart(..) => {
                match path.as_slice() {
                    [Position::InValue(key)] => drop(metadata.entry(key.clone()).or_default()),
                    [Position::InValue(key), Position::InValue(list), _]
                        if list == "submitters" =>
                    {
                        metadata.entry(key.clone()).or_default().submitters.push(BTreeMap::new());
                    }
                    _ => {}
                }
                path.push(Position::AtKey);
                continue;
            }
            Event::SequenceStart(..) => {
                path.push(Position::InSequence);
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => {
                path.pop();
                String::new()
            }
            Event::Scalar(word, TScalarStyle::Plain, ..) if word == "~" || word == "null" => {
                String::new()
            }
            Event::Scalar(value, ..) => value.trim().to_owned(),
            Event::Alias(_) => String::new(),
            _ => continue,
        };
        if !value.is_empty() {
            store_value(&mut metadata, &path, &value);
        }
        match path.last_mut() {
            // Ruby writes most keys with a colon in front.
            Some(place @ Position::AtKey) => *place = Position::InValue(value.replace(':', "")),
            Some(place @ Position::InValue(_)) => *place = Position::AtKey,
            _ => {}
        }
    }
}

/// For a line that starts a submission or one of its fields: whether that can be skipped. Results
/// hold what students' programs printed, which older exporters did not write as valid YAML.
fn starts_unused_field(line: &[u8]) -> Option<bool> {
    static KEY: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r#"^(  )?["']?:?(\w+)["']?:(?:\s|$)"#).ok());
    let parts = KEY.as_ref()?.captures(line)?;
    Some(parts.get(1).is_some() && !matches!(&parts[2], b"submitters" | b"created_at"))
}

fn store_value(metadata: &mut BTreeMap<String, Metadata>, path: &[Position], value: &str) {
    let [Position::InValue(key), Position::InValue(field), rest @ ..] = path else { return };
    let Some(metadata) = metadata.get_mut(key) else { return };
    match (field.as_str(), rest, metadata.submitters.last_mut()) {
        ("created_at", [], _) => metadata.created = Some(ParsedTime::parse(value, None)),
        // Rails writes a time with a zone as an object.
        ("created_at", [Position::InValue(part)], _) if part == "utc" => {
            metadata.created = Some(ParsedTime::parse(value, None));
        }
        ("submitters", [_, Position::InValue(name)], Some(submitter)) => {
            submitter.insert(name.clone(), value.to_owned());
        }
        _ => {}
    }
}
