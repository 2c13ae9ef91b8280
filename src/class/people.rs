//! Telling who a row of a table is about. Ids count before names, and a tie is never broken.

use std::collections::{BTreeSet, HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use super::sheet::{Row, squashed};
use crate::model::Person;

/// The titles of columns that hold an id. The first that a row fills is the student's own.
const ID_TITLES: [&str; 21] = [
    "student",
    "id",
    "identifier",
    "identifiant",
    "identificador",
    "username",
    "student id",
    "user id",
    "org defined id",
    "sis user id",
    "sis login id",
    "sid",
    "id number",
    "student number",
    "login",
    "net id",
    "roster identifier",
    "github username",
    "student repository name",
    "email",
    "email address",
];
const NAME_TITLES: [&str; 6] =
    ["full name", "name", "student name", "nom complet", "nombre completo", "vollständiger name"];
/// What Moodle's worksheet puts before an id, in the teacher's language.
const PARTICIPANT: [&str; 10] = [
    "participant",
    "participante",
    "partecipante",
    "teilnehmer",
    "teilnehmerin",
    "deelnemer",
    "deltagare",
    "uczestnik",
    "участник",
    "参加者",
];
/// Longer names are compared in the order written.
const MAX_NAME_PARTS: usize = 8;

/// The columns of a sheet that say who a row is about.
pub struct Who {
    ids: Vec<usize>,
    name: Vec<usize>,
}

impl Who {
    pub fn of(header: &Row) -> Who {
        let first = header.column(&["first name", "given name"]);
        let last = header.column(&["last name", "surname", "family name"]);
        let whole = header.column(&NAME_TITLES).map(|column| vec![column]);
        Who {
            ids: ID_TITLES.iter().filter_map(|title| header.column(&[title])).collect(),
            name: whole.unwrap_or_else(|| first.into_iter().chain(last).collect()),
        }
    }

    pub fn columns(&self) -> usize {
        self.ids.len() + self.name.len()
    }

    pub fn covers(&self, column: usize) -> bool {
        self.ids.contains(&column) || self.name.contains(&column)
    }

    /// `None` when the row names nobody.
    pub fn person(&self, row: &Row) -> Option<Person> {
        let ids = self.ids.iter().map(|&column| bare_id(row.get(column)));
        let mut ids: Vec<&str> = ids.filter(|id| !id.is_empty()).collect();
        let parts: Vec<&str> = self.name.iter().map(|&column| row.get(column)).collect();
        let mut name = parts.join(" ").trim().to_owned();
        // Canvas calls the name `Student`.
        if name.is_empty() && ids.len() > 1 && ids[0].contains([' ', ',']) {
            name = ids.remove(0).to_owned();
        }
        let id = ids.first().copied().or(Some(name.as_str()).filter(|name| !name.is_empty()))?;
        let aliases = ids.iter().skip(1).map(|alias| alias.to_string()).collect();
        Some(Person { aliases, ..Person::new(id).named(&name) })
    }
}

/// Without Brightspace's `#`, a spreadsheet's `'` or Moodle's `Participant`.
fn bare_id(written: &str) -> &str {
    participant(written).unwrap_or(written.trim_start_matches(['#', '\'']))
}

/// The number in Moodle's `Participant 7731`.
pub fn participant(written: &str) -> Option<&str> {
    let word = written.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_moodle =
        !word.starts_with(char::is_lowercase) && PARTICIPANT.contains(&&*squashed(word));
    Some(&written[word.len()..]).filter(|number| is_moodle && !number.is_empty())
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Match {
    One(usize),
    Several(Vec<usize>),
    Nobody,
}

impl Match {
    pub fn places(&self) -> &[usize] {
        match self {
            Match::One(place) => std::slice::from_ref(place),
            Match::Several(places) => places,
            Match::Nobody => &[],
        }
    }
}

/// Each person's ids that nobody else has. A spreadsheet can turn a whole column into `1.23E+08`.
pub fn distinct_ids(people: &[Person]) -> Vec<Vec<&String>> {
    let holders = Directory::of(people).ids;
    let is_only = |place: usize, id: &str| {
        holders.get(&folded(id)).is_some_and(|places| places.iter().all(|other| *other == place))
    };
    let each = people.iter().enumerate();
    each.map(|(place, person)| ids_of(person).filter(|id| is_only(place, id)).collect()).collect()
}

/// For each of `sought`, its place among `known`.
pub fn find_each(sought: &[Person], known: &[Person]) -> Vec<Match> {
    let directory = Directory::of(known);
    let by_id: Vec<Vec<usize>> = sought.iter().map(|person| directory.by_id(person)).collect();
    let taken: HashSet<usize> = by_id.iter().flatten().copied().collect();
    let mut claims: HashMap<usize, BTreeSet<&str>> = HashMap::new();
    let mut found = Vec::new();
    for (person, by_id) in sought.iter().zip(by_id) {
        let is_by_name = by_id.is_empty();
        let places = if is_by_name { directory.by_name(person) } else { by_id };
        // A name with an id of its own beside it may be a namesake's. A bare name cannot be told.
        let may_be_namesake = is_by_name && person.name.as_ref().is_some_and(|n| *n != person.id);
        if let (true, [place]) = (may_be_namesake, places.as_slice()) {
            claims.entry(*place).or_default().insert(&person.id);
        }
        found.push((may_be_namesake, places));
    }
    let judge = |(may_be_namesake, places): (bool, Vec<usize>)| match places.as_slice() {
        [] => Match::Nobody,
        [place] if may_be_namesake && taken.contains(place) => Match::Nobody,
        [place] if may_be_namesake && claims.get(place).is_some_and(|ids| ids.len() > 1) => {
            Match::Several(places)
        }
        [place] => Match::One(*place),
        _ => Match::Several(places),
    };
    found.into_iter().map(judge).collect()
}

struct Directory<'a> {
    people: &'a [Person],
    exact: HashMap<&'a str, Vec<usize>>,
    ids: HashMap<String, Vec<usize>>,
    names: HashMap<String, Vec<usize>>,
}

impl<'a> Directory<'a> {
    fn of(people: &'a [Person]) -> Directory<'a> {
        let (exact, ids, names) = Default::default();
        let mut directory = Directory { people, exact, ids, names };
        for (place, person) in people.iter().enumerate() {
            directory.exact.entry(&person.id).or_default().push(place);
            for id in ids_of(person) {
                directory.ids.entry(folded(id)).or_default().push(place);
            }
            for form in name_forms(person) {
                directory.names.entry(form).or_default().push(place);
            }
        }
        directory
    }

    fn by_id(&self, person: &Person) -> Vec<usize> {
        // Platforms number people each in their own way, so a bare number can match by chance.
        let confirmed = |id: &str, places: Option<&Vec<usize>>| {
            let is_number = digits(id).is_some();
            let fits = |&place: &usize| !is_number || !names_differ(person, &self.people[place]);
            places.into_iter().flatten().copied().filter(fits).collect::<BTreeSet<usize>>()
        };
        let mut places = confirmed(&person.id, self.exact.get(person.id.as_str()));
        if places.is_empty() {
            places =
                ids_of(person).flat_map(|id| confirmed(id, self.ids.get(&folded(id)))).collect();
        }
        places.into_iter().collect()
    }

    fn by_name(&self, person: &Person) -> Vec<usize> {
        let places = name_forms(person).into_iter().filter_map(|form| self.names.get(&form));
        places.flatten().copied().collect::<BTreeSet<usize>>().into_iter().collect()
    }
}

pub fn ids_of(person: &Person) -> impl Iterator<Item = &String> {
    [&person.id].into_iter().chain(&person.aliases)
}

/// An id in the one form that all ways of writing it share.
fn folded(id: &str) -> String {
    let id: String = id.nfkc().flat_map(char::to_lowercase).collect();
    digits(&id).unwrap_or(id)
}

/// Spreadsheets take an id for a number, and make `07731` into `7731`, `7,731` or `7731.0`.
fn digits(id: &str) -> Option<String> {
    let whole = [".0", ".00", ",0", ",00"].iter().find_map(|zeros| id.strip_suffix(zeros));
    let groups: Vec<&str> = whole.unwrap_or(id).split([',', '.', ' ']).collect();
    let digits = groups.concat();
    let is_number = !digits.is_empty()
        && digits.bytes().all(|digit| digit.is_ascii_digit())
        && groups.iter().skip(1).all(|group| group.len() == 3);
    is_number.then(|| format!("{:0>1}", digits.trim_start_matches('0')))
}

/// The words of a name, in lower case and without Latin accents.
fn name_parts(name: &str) -> Vec<String> {
    let plain: String = name.nfd().filter(|c| !('\u{300}'..='\u{36F}').contains(c)).nfc().collect();
    let words = plain.split(|c: char| c.is_whitespace() || matches!(c, ',' | '_'));
    words.map(squashed).filter(|word| !word.is_empty()).collect()
}

/// The name run together from each of its words on, so that `Jo Doe`, `Doe, Jo` and Canvas's `doejo`
/// meet. An id that is all there is may be a name too, as a folder's often is.
fn name_forms(person: &Person) -> BTreeSet<String> {
    let written: Vec<&String> = match &person.name {
        Some(name) => vec![name],
        None => ids_of(person).collect(),
    };
    let forms = written.into_iter().flat_map(|name| {
        let parts = name_parts(name);
        let has_digits = name.contains(|c: char| c.is_ascii_digit());
        let starts = if has_digits { parts.len().min(1) } else { parts.len().min(MAX_NAME_PARTS) };
        (0..starts).map(move |start| parts[start..].concat() + &parts[..start].concat())
    });
    forms.filter(|form| form.contains(char::is_alphabetic)).collect()
}

/// Both have a name, and they share no word. Canvas runs a name's words together.
fn names_differ(a: &Person, b: &Person) -> bool {
    let (Some(first), Some(second)) = (&a.name, &b.name) else { return false };
    let agree = |ours: &[String], theirs: &[String]| {
        let words = || ours.iter().filter(|word| word.len() > 1);
        words().any(|word| theirs.contains(word))
            || matches!(theirs, [whole] if words().filter(|word| whole.contains(*word)).count() > 1)
    };
    let (first, second) = (name_parts(first), name_parts(second));
    let is_same = first == second || !name_forms(a).is_disjoint(&name_forms(b));
    !is_same && !agree(&first, &second) && !agree(&second, &first)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn people(written: &[(&str, &str)]) -> Vec<Person> {
        written.iter().map(|(id, name)| Person::new(*id).named(name)).collect()
    }

    #[test]
    fn a_name_is_found_in_any_order_case_or_accent() {
        let known = people(&[("1", "Núñez, José"), ("2", "王 伟"), ("00417", "")]);
        let sought = people(&[("a", "jose nunez"), ("王伟", ""), ("417", ""), ("b", "Jo Doe")]);
        let found = [Match::One(0), Match::One(1), Match::One(2), Match::Nobody];
        assert_eq!(find_each(&sought, &known), found);
    }

    #[test]
    fn an_id_survives_a_spreadsheet() {
        let sought = people(&[("7731.0", ""), ("7,731", ""), ("7\u{A0}731", ""), ("77.31", "")]);
        let found = [Match::One(0), Match::One(0), Match::One(0), Match::Nobody];
        assert_eq!(find_each(&sought, &people(&[("07731", "")])), found);
    }

    #[test]
    fn namesakes_are_never_guessed_between() {
        let twins = people(&[("1", "Jo Doe"), ("2", "Doe, Jo")]);
        let one = people(&[("x", "Jo Doe")]);
        assert_eq!(find_each(&one, &twins), [Match::Several(vec![0, 1])]);
        assert_eq!(find_each(&twins, &one), [Match::Several(vec![0]), Match::Several(vec![0])]);
        assert_eq!(find_each(&twins, &twins[..1]), [Match::One(0), Match::Nobody]);
    }

    #[test]
    fn a_number_that_matches_by_chance_is_no_match() {
        let found = find_each(&people(&[("58", "Team Red")]), &people(&[("58", "Ed Poe")]));
        assert_eq!(found, [Match::Nobody]);
        let found = find_each(&people(&[("7", "doejoanne")]), &people(&[("7", "Jo A. Doe")]));
        assert_eq!(found, [Match::One(0)]);
    }
}
