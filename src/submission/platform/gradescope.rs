//! Gradescope: a folder for each active submission, and a YAML file that says whose it is.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader, Seek};

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use super::{Item, Parcel, Refusal, Sorting, names};
use crate::model::{Note, Person};
use crate::submission::Moment;
use crate::submission::entry::Entry;

const METADATA: &str = "submission_metadata.yml";
/// The file holds every attempt's results, so it is read as a stream.
const MAX_METADATA_BYTES: u64 = 2 << 30;

#[derive(Default)]
struct Described {
    submitters: Vec<BTreeMap<String, String>>,
    created: Option<Moment>,
}

pub fn sort(items: &[Item]) -> Result<Option<Sorting>, Refusal> {
    let Some(metadata) = items.iter().find(|item| item.name == METADATA).and_then(Item::file)
    else {
        return Ok(None);
    };
    let described = describe(metadata)?;
    let mut sorting = Sorting::default();
    let mut folders = BTreeMap::new();
    for item in items.iter().filter(|item| item.name != METADATA) {
        let key = names::archive_stem(&item.name).unwrap_or(&item.name);
        if described.contains_key(key) && !folders.contains_key(key) {
            folders.insert(key, item);
        } else {
            sorting.strays.push(item.name.clone());
        }
    }
    let shared = shared_student_numbers(&described);
    let mut newest_first: Vec<_> = described.iter().collect();
    newest_first.sort_by_key(|(_, d)| std::cmp::Reverse(d.created.as_ref().map(|m| m.clock)));
    let mut placed: BTreeMap<String, usize> = BTreeMap::new();
    for (key, described) in newest_first {
        let mut owners: Vec<Person> =
            described.submitters.iter().filter_map(|fields| person(fields, &shared)).collect();
        if owners.is_empty() {
            owners.push(Person::new(key));
        }
        let mut parcel = Parcel { submitted: described.created.clone(), ..Parcel::default() };
        for owner in owners {
            let index = *placed.entry(owner.id.clone()).or_insert(sorting.parcels.len());
            if let Some(newer) = sorting.parcels.get_mut(index) {
                let message =
                    format!("{} also has the earlier {key}, which was not used.", owner.id);
                newer.notes.push(Note::for_review(message));
            } else if parcel.owners.iter().all(|other| other.id != owner.id) {
                parcel.owners.push(owner);
            }
        }
        parcel.entries = folders.get(key.as_str()).map_or(Vec::new(), |f| f.contents(&f.name));
        parcel.group = (parcel.owners.len() > 1).then(|| key.clone());
        if !parcel.owners.is_empty() {
            sorting.parcels.push(parcel);
        }
    }
    Ok(Some(sorting))
}

/// Students type their own numbers, so two can have the same.
fn shared_student_numbers(described: &BTreeMap<String, Described>) -> BTreeSet<&String> {
    let mut emails = BTreeMap::new();
    let submitters = described.values().flat_map(|described| &described.submitters);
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
enum Place {
    AtKey,
    InValue(String),
    InSequence,
}

fn describe(metadata: &Entry) -> Result<BTreeMap<String, Described>, Refusal> {
    let unreadable = |error: &dyn std::fmt::Display| Refusal::unreadable(METADATA, error);
    if metadata.size > MAX_METADATA_BYTES {
        return Err(unreadable(&"it is too large"));
    }
    let mut spool = tempfile::spooled_tempfile(1 << 20);
    metadata.copy_to(&mut spool)?;
    spool.rewind().map_err(|error| unreadable(&error))?;
    let lines = BufReader::new(spool).split(b'\n').map_while(Result::ok);
    let characters = lines.flat_map(|line| {
        let line = String::from_utf8_lossy(&line);
        line.trim_start_matches('\u{FEFF}').chars().chain(['\n']).collect::<Vec<_>>()
    });
    let mut parser = Parser::new(characters);
    let mut described: BTreeMap<String, Described> = BTreeMap::new();
    let mut path: Vec<Place> = Vec::new();
    loop {
        let value = match parser.next_token().map_err(|error| unreadable(&error))?.0 {
            Event::StreamEnd => return Ok(described),
            Event::MappingStart(..) => {
                match path.as_slice() {
                    [Place::InValue(key)] => drop(described.entry(key.clone()).or_default()),
                    [Place::InValue(key), Place::InValue(list), _] if list == "submitters" => {
                        described.entry(key.clone()).or_default().submitters.push(BTreeMap::new());
                    }
                    _ => {}
                }
                path.push(Place::AtKey);
                continue;
            }
            Event::SequenceStart(..) => {
                path.push(Place::InSequence);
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
            take_value(&mut described, &path, &value);
        }
        match path.last_mut() {
            // Ruby writes most keys with a colon in front.
            Some(place @ Place::AtKey) => *place = Place::InValue(value.replace(':', "")),
            Some(place @ Place::InValue(_)) => *place = Place::AtKey,
            _ => {}
        }
    }
}

fn take_value(described: &mut BTreeMap<String, Described>, path: &[Place], value: &str) {
    let [Place::InValue(key), Place::InValue(field), rest @ ..] = path else { return };
    let Some(described) = described.get_mut(key) else { return };
    match (field.as_str(), rest, described.submitters.last_mut()) {
        ("created_at", [], _) => described.created = Moment::parse(value, None).ok(),
        ("submitters", [_, Place::InValue(name)], Some(submitter)) => {
            submitter.insert(name.clone(), value.to_owned());
        }
        _ => {}
    }
}
