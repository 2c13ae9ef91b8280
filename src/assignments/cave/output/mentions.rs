//! Everything in some text that could be a path.

use std::ops::Range;

use crate::assignments::cave::path::{GivenPath, PathAnswer, moves_of};

/// Bounds the work on a flood of output. The path is at the end, so that is what is kept.
const MAX_LINES: usize = 200;
/// Only so much of a label tells it from others.
const MAX_LABEL: usize = 200;
const LONGEST_ORDINARY_WORD: usize = 6;

pub struct Mention {
    pub said: PathAnswer,
    /// Its line, counted within the text that was searched.
    pub line: usize,
    /// The words around it, which are the same wherever one print statement wrote it.
    pub slot: String,
    /// It may be an ordinary word of a sentence, as `observed` is in `No path seen`.
    pub wordlike: bool,
    /// The last word between it and the mention before it on its line. Empty if there is none.
    pub word: String,
    /// If it has no label, the letters of the line above, unless that holds a path too.
    pub heading: Option<String>,
}

pub fn mentions(text: &str) -> Vec<Mention> {
    let lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    let kept = lines.iter().enumerate().skip(lines.len().saturating_sub(MAX_LINES));
    let (mut mentions, mut heading) = (Vec::new(), None);
    for (number, line) in kept {
        let mut found = in_line(line, number);
        if let Some(first) = found.first_mut().filter(|first| first.word.is_empty()) {
            first.heading = heading;
        }
        let letters = || line.chars().filter(|c| c.is_alphabetic()).take(MAX_LABEL).collect();
        heading = found.iter().all(|mention| mention.wordlike).then(letters);
        mentions.append(&mut found);
    }
    mentions
}

fn in_line(line: &str, number: usize) -> Vec<Mention> {
    let words = words(line);
    let is_one_move = |span: &Range<usize>| {
        moves_of(&line[span.clone()]).is_some_and(|(moves, _)| moves.len() == 1)
    };
    let is_label = |span: &Range<usize>| {
        let word = &line[span.clone()];
        word.contains(char::is_alphabetic)
            && !word.starts_with(|c: char| c.is_numeric())
            && said(word, word).is_none()
    };
    let in_sentence = words.iter().any(is_label);
    // Single moves with only punctuation between them are one path: `[w, w, s]`.
    let joins = |a: &Range<usize>, b: &Range<usize>| {
        is_one_move(a) && is_one_move(b) && !line[a.end..b.start].contains([':', '：', '='])
    };
    let groups: Vec<&[Range<usize>]> = words.chunk_by(joins).collect();

    let mut mentions = Vec::new();
    let (mut before, mut word) = (String::new(), String::new());
    for (index, group) in groups.iter().enumerate() {
        let span = group[0].start..group[group.len() - 1].end;
        let letters: String = group.iter().map(|word| &line[word.clone()]).collect();
        let Some(said) = said(with_brackets(line, span.clone()), &letters) else {
            if is_label(&span) && before.len() < MAX_LABEL {
                before.push_str(&letters);
                word = letters;
            }
            continue;
        };
        let next = groups.get(index + 1).map(|next| &next[0]).filter(|next| is_label(next));
        let opener = line[..span.start].trim_end().chars().next_back();
        let set_apart = opener
            .is_some_and(|c| "\"'`“„«「[".contains(c) || (":：=>".contains(c) && next.is_none()));
        let could_be_word = match &said {
            PathAnswer::Path(given) => {
                group.len() == 1 && (given.moves.len() == 1 || is_pronounceable(&letters))
            }
            _ => next.is_some(),
        };
        let slot = format!("{before}|{}", next.map_or("", |next| &line[next.clone()]));
        mentions.push(Mention {
            said,
            line: number,
            slot,
            wordlike: in_sentence && could_be_word && !set_apart,
            word: std::mem::take(&mut word),
            heading: None,
        });
        before.push_str(if before.len() < MAX_LABEL { "|" } else { "" });
    }
    mentions
}

/// The text at `span`, or the whole list if it is the inside of one such as `['w', 's']`.
fn with_brackets(line: &str, span: Range<usize>) -> &str {
    let (before, after) = (&line[..span.start], &line[span.end..]);
    let is_list = [("['", "']"), ("[\"", "\"]"), ("('", "')")]
        .iter()
        .any(|(open, close)| before.ends_with(open) && after.starts_with(close));
    &line[if is_list { span.start - 2..span.end + 2 } else { span }]
}

fn said(text: &str, letters: &str) -> Option<PathAnswer> {
    if let Some((moves, other_letters)) = moves_of(letters) {
        return Some(PathAnswer::Path(GivenPath {
            text: text.to_owned(),
            moves,
            other_letters,
            padded: false,
        }));
    }
    let lower = letters.to_ascii_lowercase();
    let beside = |null: &str| {
        lower.strip_prefix(null).or(lower.strip_suffix(null)).and_then(moves_of).is_some()
    };
    if matches!(lower.as_str(), "null" | "undefined" | "nil") {
        Some(PathAnswer::Null(text.to_owned()))
    } else {
        (beside("null") || beside("undefined")).then(|| PathAnswer::Garbled(text.to_owned()))
    }
}

fn is_pronounceable(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let consonants = word.split(['e', 'u']).map(str::len).max().unwrap_or(0);
    word.len() <= LONGEST_ORDINARY_WORD
        && word.contains(['e', 'u'])
        && consonants <= 2
        && !word.starts_with("ww")
}

fn words(line: &str) -> Vec<Range<usize>> {
    // Scripts without spaces may touch the path, so a change of script ends a word.
    let class = |c: char| {
        c.is_alphanumeric().then_some(c >= '\u{E00}' && !('\u{1E00}'..='\u{1FFF}').contains(&c))
    };
    let mut words: Vec<Range<usize>> = Vec::new();
    let mut previous = None;
    for (at, c) in line.char_indices() {
        let end = at + c.len_utf8();
        let within_word = matches!(c, '\'' | '’')
            && previous.is_some()
            && line[end..].starts_with(char::is_alphabetic);
        let current = if within_word { previous } else { class(c) };
        match words.last_mut() {
            Some(word) if current.is_some() && current == previous => word.end = end,
            _ if current.is_some() => words.push(at..end),
            _ => {}
        }
        previous = current;
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_quoted_whole() {
        let found = mentions("Path: ['w', 'w', 's']");
        let PathAnswer::Path(given) = &found[0].said else { panic!() };
        assert_eq!(given.text, "['w', 'w', 's']");
    }
}
