//! A student's own version of the header that they were given for one of their sources.

use crate::languages::paths::{extension, file_name, stem};
use crate::languages::ranking::Ranking;
use crate::languages::suite::{self, Arrangement, Suite, parse};
use crate::model::{Files, Finding, Note};

/// A class's private members stand in its header, so a copy that only adds to the given one is used.
pub fn arrange(files: Files, suite: &Suite, ranking: &Ranking) -> Result<Arrangement, Finding> {
    let mut arranged = suite::by_path(files.clone(), suite, ranking)?;
    for (place, given) in suite.files.iter().filter(|(path, _)| extension(path).starts_with('h')) {
        let is_its_source = |path: &&String| {
            arranged.places.get(*path).is_some_and(|own| {
                stem(own) == stem(place)
                    && suite.subjects.iter().any(|subject| subject.path == *own)
            })
        };
        let Some(source) = arranged.sources.iter().find(is_its_source) else { continue };
        let shared =
            |path: &str| path.bytes().zip(source.bytes()).take_while(|(a, b)| a == b).count();
        let copies = files.iter().filter(|(path, _)| file_name(path) == file_name(place));
        let nearest = copies.max_by_key(|(path, _)| shared(path));
        let Some((path, own)) =
            nearest.filter(|(_, own)| *own != given && !suite.private.contains(place))
        else {
            continue;
        };
        let (parsed, given) = (parse(path, own), parse(place, given));
        let mut words = parsed.words().map(|(_, word)| word);
        if given.words().all(|(_, wanted)| words.any(|word| word == wanted)) {
            arranged.files.insert(path.clone(), own.clone());
            arranged.places.insert(path.clone(), place.clone());
        } else {
            let message = format!(
                "{path} changes what it was given, so the course's own was used in its place."
            );
            arranged.notes.push(Note::new("file-replaced", message).about(path));
        }
    }
    Ok(arranged)
}
