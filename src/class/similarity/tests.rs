//! Ranking on a corpus of programs with disguised copies.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use super::passages::side_by_side;
use super::*;
use crate::model::SimilarPair;
use crate::results::Sources;
use crate::syntax::is_source;

fn corpus() -> BTreeMap<String, Sources> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/similarity");
    let programs = fs::read_dir(folder).unwrap().map(|entry| {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap().to_owned();
        (name.clone(), Sources::from([(name, fs::read_to_string(path).unwrap())]))
    });
    programs.filter(|(name, _)| is_source(name)).collect()
}

fn rank(class: &BTreeMap<String, Sources>, starter: &Sources) -> Vec<SimilarPair> {
    let starter = StarterCode::new(starter);
    let fingerprints: Vec<Fingerprints> =
        class.values().map(|code| Fingerprints::new(code, &starter)).collect();
    pairs(&class.keys().map(String::as_str).zip(&fingerprints).collect::<Vec<_>>())
}

#[track_caller]
fn assert_copies_stand_clear(pairs: &[SimilarPair]) {
    let (copies, rest) = pairs.split_at(5);
    assert!(copies.iter().all(|pair| pair.a.replace("-copy", "") == pair.b), "{copies:#?}");
    assert!(copies[4].similarity > 2.0 * rest[0].similarity, "{:#?}", &pairs[..6]);
}

#[test]
fn five_disguised_copies_among_thirty_are_the_top_five() {
    let class = corpus();
    assert_eq!(class.len(), 35);
    let pairs = rank(&class, &Sources::new());
    assert_copies_stand_clear(&pairs);
}

#[test]
fn starter_code_and_what_most_share_do_not_count() {
    let given = include_str!("ranking.rs").to_owned();
    let starter = Sources::from([("given.rs".to_owned(), given)]);
    let with_starter = |count: usize| {
        let mut class = corpus();
        class.values_mut().take(count).for_each(|code| code.extend(starter.clone()));
        class
    };
    assert_copies_stand_clear(&rank(&with_starter(10), &starter));
    assert_copies_stand_clear(&rank(&with_starter(25), &Sources::new()));
}

#[test]
fn a_copy_is_found_in_a_class_too_large_to_compare_every_pair() {
    let corpus = corpus();
    let crowd =
        (0..400).map(|n| (format!("m{n}"), corpus[["10.py", "11.py", "13.py"][n % 3]].clone()));
    let mut class: BTreeMap<String, Sources> = crowd.collect();
    class.extend([("a".into(), corpus["12.py"].clone()), ("z".into(), corpus["12.py"].clone())]);
    let pairs = rank(&class, &Sources::new());
    assert_eq!((pairs[0].a.as_str(), pairs[0].b.as_str(), pairs[0].similarity), ("a", "z", 1.0));
}

#[test]
fn duplicates_come_first_even_when_they_are_most_of_the_class() {
    let corpus = corpus();
    for (count, others) in [(2, 0), (5, 1), (7, 3), (200, 20)] {
        let others = corpus.iter().filter(|(name, _)| name.ends_with(".java")).take(others);
        let mut class: BTreeMap<_, _> = others.map(|(n, c)| (n.clone(), c.clone())).collect();
        class.retain(|name, _| !name.contains("copy"));
        class.extend((0..count).map(|n| (format!("duplicate{n}"), corpus["12.py"].clone())));
        let mut edited = corpus["12.py"].clone();
        edited.values_mut().for_each(|code| code.push_str("\nprint(1 + 2, 3)\n"));
        class.insert("duplicate-edited".to_owned(), edited);
        let pairs = rank(&class, &Sources::new());
        assert_eq!(pairs[0].similarity, 1.0);
        for name in class.keys() {
            let best = pairs.iter().find(|pair| pair.a == *name || pair.b == *name);
            let is_high = best.is_some_and(|pair| pair.similarity > 0.9);
            assert_eq!(is_high, name.starts_with("duplicate"), "{name} among {count}: {best:?}");
        }
        let given = rank(&class, &corpus["12.py"]);
        assert!(given.iter().all(|pair| pair.similarity < 0.9), "{given:?}");
    }
}

/// `code` with statements added in several places, which differ with `edits`.
fn edited(code: &Sources, edits: usize) -> Sources {
    let edit = |text: &String| {
        let lines = text.lines().enumerate().map(|(number, line)| {
            let is_edited = number % 6 == edits % 6 && number < 6 * (4 + edits / 6);
            format!(
                "{line}{}\n",
                if is_edited { "; x = x - -x".repeat(1 + edits % 5) } else { String::new() }
            )
        });
        lines.collect()
    };
    code.iter().map(|(path, text)| (path.clone(), edit(text))).collect()
}

#[test]
fn edited_copies_come_first_when_most_of_the_class_has_copied() {
    let corpus = corpus();
    let honest = corpus.iter().filter(|(name, _)| name.ends_with(".py") && !name.contains("copy"));
    let mut class: BTreeMap<_, _> = honest.map(|(n, code)| (n.clone(), code.clone())).collect();
    let original = class.remove("12.py").unwrap();
    class.extend((0..18).map(|n| (format!("copy{n}"), edited(&original, n))));
    let pairs = rank(&class, &Sources::new());
    let copies = pairs.iter().take_while(|p| p.a.starts_with("copy") && p.b.starts_with("copy"));
    assert_eq!(copies.count(), 18 * 17 / 2);
}

#[test]
fn every_pair_of_identical_submissions_is_listed_in_a_class_of_any_size() {
    let corpus = corpus();
    for others in [8, 200] {
        let mut class: BTreeMap<_, _> =
            (0..20).map(|n| (format!("copy{n}"), corpus["12.py"].clone())).collect();
        let other =
            |n| Sources::from([("a.py".into(), format!("{}\nx = {n}", corpus["10.py"]["10.py"]))]);
        class.extend((0..others).map(|n| (format!("other{n}"), other(n))));
        let pairs = rank(&class, &Sources::new());
        assert_eq!(pairs.iter().filter(|pair| pair.b.starts_with("copy")).count(), 190);
        assert!(class.keys().all(|name| {
            pairs.iter().any(|p| p.similarity > 0.9 && (p.a == *name || p.b == *name))
        }));
    }
}

#[test]
fn a_source_saved_as_text_is_compared_under_its_own_name() {
    let files = ["x.py.txt", "A.java.txt", "cave.txt"];
    let files = files.map(|name| (name.to_owned(), "code".to_owned().into()));
    let sources = select_sources(&files.into_iter().collect(), Some("x.py"));
    assert_eq!(sources.keys().collect::<Vec<_>>(), ["A.java", "x.py"]);
}

#[test]
fn a_moved_method_is_shown_beside_its_original() {
    let corpus = corpus();
    let starter = StarterCode::new(&Sources::new());
    let [a, b] = side_by_side(&corpus["01.java"], &corpus["01-copy.java"], &starter);
    let passage = |side: &[crate::model::MarkedFile], code: &str| {
        side[0].lines.iter().find(|(line, _)| line.contains(code)).unwrap().1
    };
    assert!(passage(&a, "visited[r][c] = true").is_some());
    assert_eq!(passage(&a, "visited[r][c] = true"), passage(&b, "seen[y][x] = true"));
    assert_ne!(passage(&a, "visited[r][c] = true"), passage(&b, "keyboard.next()"));
    assert_eq!(passage(&a, "import"), None);
}
