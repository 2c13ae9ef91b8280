//! Matching people across lists. Ids count before names, and a tie is never broken.

use std::collections::{BTreeSet, HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use crate::model::Person;
use crate::submission::table::normalize;

/// Longer names are compared in the order written.
const MAX_NAME_PARTS: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Match {
    One(usize),
    Several(Vec<usize>),
    Nobody,
}

impl Match {
    pub fn indices(&self) -> &[usize] {
        match self {
            Match::One(index) => std::slice::from_ref(index),
            Match::Several(indices) => indices,
            Match::Nobody => &[],
        }
    }
}

/// Each person's ids that nobody else has. A spreadsheet can turn a whole column into `1.23E+08`.
pub fn unique_ids(people: &[Person]) -> Vec<Vec<&String>> {
    let holders = Lookup::new(people).ids;
    let is_only = |index: usize, id: &str| {
        holders
            .get(&canonical_id(id))
            .is_some_and(|indices| indices.iter().all(|other| *other == index))
    };
    let each = people.iter().enumerate();
    each.map(|(index, person)| ids_of(person).filter(|id| is_only(index, id)).collect()).collect()
}

/// For each of `queries`, its index among `known`.
pub fn match_people(queries: &[Person], known: &[Person]) -> Vec<Match> {
    let lookup = Lookup::new(known);
    let by_id: Vec<Vec<usize>> = queries.iter().map(|person| lookup.by_id(person)).collect();
    let taken: HashSet<usize> = by_id.iter().flatten().copied().collect();
    let mut name_matches: HashMap<usize, BTreeSet<&str>> = HashMap::new();
    let mut found = Vec::new();
    for (person, by_id) in queries.iter().zip(by_id) {
        let is_by_name = by_id.is_empty();
        let indices = if is_by_name { lookup.by_name(person) } else { by_id };
        // Someone whose id matches nobody may only share a name with the person found. That doubt
        // does not arise when the name is all that was given.
        let may_be_namesake = is_by_name && person.name.as_ref().is_some_and(|n| *n != person.id);
        if let (true, [index]) = (may_be_namesake, indices.as_slice()) {
            name_matches.entry(*index).or_default().insert(&person.id);
        }
        found.push((may_be_namesake, indices));
    }
    let decide = |(may_be_namesake, indices): (bool, Vec<usize>)| match indices.as_slice() {
        [] => Match::Nobody,
        [index] if may_be_namesake && taken.contains(index) => Match::Nobody,
        [index] if may_be_namesake && name_matches.get(index).is_some_and(|ids| ids.len() > 1) => {
            Match::Several(indices)
        }
        [index] => Match::One(*index),
        _ => Match::Several(indices),
    };
    found.into_iter().map(decide).collect()
}

/// For each of `rows` whose ids and name are those of two of `known`: those two.
pub fn contradictions(rows: &[Person], known: &[Person]) -> Vec<Option<(usize, usize)>> {
    let lookup = Lookup::new(known);
    let holders = |id: &String| lookup.ids.get(&canonical_id(id)).cloned().unwrap_or_default();
    let is_named = |row: &Person| row.name.as_ref().is_some_and(|name| *name != row.id);
    let namesakes = |row: &Person| if is_named(row) { lookup.by_name(row) } else { Vec::new() };
    // A table may number its students in another way, and a few of those numbers match by chance.
    let recognised: Vec<&Person> = rows.iter().filter(|row| !namesakes(row).is_empty()).collect();
    let numbered = recognised.iter().filter(|row| !holders(&row.id).is_empty()).count();
    let has_our_numbers = 2 * numbered >= recognised.len();
    let contradiction = |row: &Person| {
        let main = Some(&row.id).filter(|id| has_our_numbers || numeric_id(id).is_none());
        let ids = main.into_iter().chain(row.aliases.iter().filter(|id| numeric_id(id).is_none()));
        let mut meant = ids.map(holders).chain([namesakes(row)]).filter(|found| !found.is_empty());
        let first = meant.next()?;
        let other = meant.find(|other| !other.iter().any(|index| first.contains(index)))?;
        Some((first[0], other[0]))
    };
    rows.iter().map(contradiction).collect()
}

#[derive(Default)]
struct Lookup<'a> {
    people: &'a [Person],
    exact: HashMap<&'a str, Vec<usize>>,
    ids: HashMap<String, Vec<usize>>,
    names: HashMap<String, Vec<usize>>,
}

impl<'a> Lookup<'a> {
    fn new(people: &'a [Person]) -> Lookup<'a> {
        let mut lookup = Lookup { people, ..Lookup::default() };
        for (index, person) in people.iter().enumerate() {
            lookup.exact.entry(&person.id).or_default().push(index);
            for id in ids_of(person) {
                lookup.ids.entry(canonical_id(id)).or_default().push(index);
            }
            for variant in name_variants(person) {
                lookup.names.entry(variant).or_default().push(index);
            }
        }
        lookup
    }

    fn by_id(&self, person: &Person) -> Vec<usize> {
        // Platforms number people each in their own way, so a bare number can match by chance.
        let confirmed = |id: &str, indices: Option<&Vec<usize>>| {
            let is_number = numeric_id(id).is_some();
            let fits = |&index: &usize| !is_number || !names_differ(person, &self.people[index]);
            indices.into_iter().flatten().copied().filter(fits).collect::<BTreeSet<usize>>()
        };
        let mut indices = confirmed(&person.id, self.exact.get(person.id.as_str()));
        if indices.is_empty() {
            indices = ids_of(person)
                .flat_map(|id| confirmed(id, self.ids.get(&canonical_id(id))))
                .collect();
        }
        indices.into_iter().collect()
    }

    fn by_name(&self, person: &Person) -> Vec<usize> {
        let indices =
            name_variants(person).into_iter().filter_map(|variant| self.names.get(&variant));
        indices.flatten().copied().collect::<BTreeSet<usize>>().into_iter().collect()
    }
}

pub fn ids_of(person: &Person) -> impl Iterator<Item = &String> {
    [&person.id].into_iter().chain(&person.aliases)
}

/// The canonical form of an id, however it is written.
pub fn canonical_id(id: &str) -> String {
    let id: String = id.nfkc().flat_map(char::to_lowercase).collect();
    numeric_id(&id).unwrap_or(id)
}

/// Spreadsheets take an id for a number, and make `07731` into `7731`, `7,731` or `7731.0`.
fn numeric_id(id: &str) -> Option<String> {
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
    words.map(normalize).filter(|word| !word.is_empty()).collect()
}

/// Each rotation of the name's words, joined, so that `Jo Doe`, `Doe, Jo` and Canvas's `doejo`
/// match. Without a name the ids are used, since a folder is often named after its student.
fn name_variants(person: &Person) -> BTreeSet<String> {
    let written: Vec<&String> = match &person.name {
        Some(name) => vec![name],
        None => ids_of(person).collect(),
    };
    let variants = written.into_iter().flat_map(|name| {
        let parts = name_parts(name);
        let has_digits = name.contains(|c: char| c.is_ascii_digit());
        let starts = if has_digits { parts.len().min(1) } else { parts.len().min(MAX_NAME_PARTS) };
        (0..starts).map(move |start| parts[start..].concat() + &parts[..start].concat())
    });
    variants.filter(|variant| variant.contains(char::is_alphabetic)).collect()
}

/// Both have a name, and they share no word. Canvas runs a name's words together.
pub fn names_differ(a: &Person, b: &Person) -> bool {
    let (Some(first), Some(second)) = (&a.name, &b.name) else { return false };
    let agree = |ours: &[String], theirs: &[String]| {
        let words = || ours.iter().filter(|word| word.len() > 1);
        words().any(|word| theirs.contains(word))
            || matches!(theirs, [whole] if words().filter(|word| whole.contains(*word)).count() > 1)
    };
    let (first, second) = (name_parts(first), name_parts(second));
    let is_same = first == second || !name_variants(a).is_disjoint(&name_variants(b));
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
        let queries = people(&[("a", "jose nunez"), ("王伟", ""), ("417", ""), ("b", "Jo Doe")]);
        let found = [Match::One(0), Match::One(1), Match::One(2), Match::Nobody];
        assert_eq!(match_people(&queries, &known), found);
    }

    #[test]
    fn an_id_survives_a_spreadsheet() {
        let queries = people(&[("7731.0", ""), ("7,731", ""), ("7\u{A0}731", ""), ("77.31", "")]);
        let found = [Match::One(0), Match::One(0), Match::One(0), Match::Nobody];
        assert_eq!(match_people(&queries, &people(&[("07731", "")])), found);
    }

    #[test]
    fn namesakes_are_never_guessed_between() {
        let namesakes = people(&[("1", "Jo Doe"), ("2", "Doe, Jo")]);
        let one = people(&[("x", "Jo Doe")]);
        assert_eq!(match_people(&one, &namesakes), [Match::Several(vec![0, 1])]);
        assert_eq!(
            match_people(&namesakes, &one),
            [Match::Several(vec![0]), Match::Several(vec![0])]
        );
        assert_eq!(match_people(&namesakes, &namesakes[..1]), [Match::One(0), Match::Nobody]);
    }

    #[test]
    fn a_number_that_matches_by_chance_is_no_match() {
        let found = match_people(&people(&[("58", "Team Red")]), &people(&[("58", "Ed Poe")]));
        assert_eq!(found, [Match::Nobody]);
        let found = match_people(&people(&[("7", "doejoanne")]), &people(&[("7", "Jo A. Doe")]));
        assert_eq!(found, [Match::One(0)]);
    }
}
