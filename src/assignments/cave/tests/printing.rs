use proptest::prelude::*;

use super::*;
use crate::assignments::cave::engine::{Cave, layout, to_letters};
use crate::assignments::cave::fixture::EXAMPLE;
use crate::assignments::cave::shrink::parse;
use crate::model::Reply;

/// The checks that fail when every cave is printed by `print`, given its two layouts and its path.
fn failing(print: impl Fn(&str, &str, &str) -> String) -> Vec<&'static str> {
    let cases = fixtures(&["cave", "cave-maze"]);
    let run = |case: &Case| {
        let cave = parse(case.input_text()).unwrap();
        let path = cave.path().unwrap_or_default();
        Run::printing(print(
            &layout(&cave.rows()),
            &layout(&cave.rows_marked(&path)),
            &to_letters(&path),
        ))
    };
    let runs: Vec<Run> = cases.iter().map(run).collect();
    failed_checks(&examine(&maze(), Contract::Program, &cases, &runs).0)
}

fn ending(found: &str, none: &str) -> Vec<&'static str> {
    failing(|start, last, path| {
        let listed = path.chars().map(String::from).collect::<Vec<_>>().join(", ");
        let line = found
            .replace("PATH", path)
            .replace("LIST", &listed)
            .replace("COUNT", &path.len().to_string());
        format!("{start}\n{last}\n{}\n", if path.is_empty() { none } else { &line })
    })
}

#[test]
fn the_path_may_be_put_in_any_words() {
    let endings = [
        ("PATH", ""),
        ("Path: PATH", "Path:"),
        ("Path is \"PATH\" (COUNT moves)", "No path seen"),
        ("[LIST]", "[]"),
        ("Path: PATH\nDone!", "Done!"),
        ("The path we found is PATH, all right", "We give up: no moves left"),
        ("Es gibt einen Weg: PATH", "Es gibt keinen Weg, wenn du willst"),
        ("El camino es PATH", "No se ve un camino en esta cueva"),
        ("路径是PATH。", "没有路径"),
        ("Path：PATH", "Path：None"),
        ("Path: PATH\nTime: 0.1 s\nLet's see a new one", "Time: 0.1 s\nLet's see a new one"),
        ("Path: PATH\nMoves are n, e, s, w", "No path\nMoves are n, e, s, w"),
        ("From S to M: PATH", "No way from S to M"),
        ("trying n\ntrying e\nPATH", "No path"),
        ("Path: PATH, same as LIST", "-"),
        ("Path: PATH\nLast move: w", "Path:"),
        ("First move: e\nPath: PATH\nLast move: w\nbye", "First move: e\nPath:\nLast move: s\nbye"),
        ("Ścieżka: PATH (pierwszy: n, ostatni: w)", "Brak ścieżki (pierwszy: n)"),
        ("Путь:\nPATH\nПоследний ход:\nw", "Путь:\n\nПоследний ход:\ne"),
        ("PATH\nwest west", ""),
        ("Gevonden: ja\nPad: PATH", "Gevonden: nee"),
        ("The path is PATH\nThe last move is: e", "No path\nThe last move is: ss"),
        ("Chemin : PATH\nRetour : nnee", "Impasse après : ssww"),
    ];
    for (found, none) in endings {
        assert_eq!(ending(found, none), [""; 0], "{found} / {none}");
    }
}

#[test]
fn what_is_not_the_path_is_wrong() {
    assert_eq!(ending("Path: PATH", "Path: null"), ["no-path"]);
    assert_eq!(ending("Path: PATHn", "Path:"), ["path"]);
    assert_eq!(ending("Path: nullPATH", "Path:"), ["finds-pool", "path"]);
    assert_eq!(ending("Solved: yes, path: PATH", "Solved: no, path: ssww"), ["no-path"]);
    assert_eq!(ending("Found!\nPATH", "Not found\nnull"), ["no-path"]);
    assert_eq!(ending("Path: west west", ""), ["finds-pool", "path"]);
    assert_eq!(ending("Path: PATH\nLast move: w", "Path: ssww"), ["no-path"]);
}

#[test]
fn a_list_of_guesses_earns_nothing() {
    let cases = [Case::new("example", EXAMPLE)];
    for guesses in ["wwsse essww eenn", "Maybe: nnee, wwsse"] {
        let run = Run::printing(format!("{0}{0}{guesses}\n", &EXAMPLE[4..]));
        let (judgements, _) = examine(&corridor(), Contract::Program, &cases, &[run]);
        assert!(judgements[0].result("path").unwrap().credit.is_none(), "{guesses}");
    }
}

#[test]
fn guesses_in_several_places_earn_what_one_of_them_would() {
    let cases = fixtures(&["cave"]);
    let caves: Vec<_> = cases.iter().map(|case| parse(case.input_text()).unwrap()).collect();
    let guesses: Vec<String> =
        caves.iter().filter_map(|cave| Some(to_letters(&cave.path()?))).take(6).collect();
    let right = |ending: &str| {
        let run = |cave: &Cave| Run::printing(format!("{0}\n{0}\n{ending}", layout(&cave.rows())));
        let runs: Vec<Run> = caves.iter().map(run).collect();
        let (judgements, _) = examine(&corridor(), Contract::Program, &cases, &runs);
        judgements
            .iter()
            .filter(|case| case.result("path").is_some_and(|result| result.passed()))
            .count()
    };
    let best_alone = guesses.iter().map(|guess| right(guess)).max().unwrap();
    assert!((1..guesses.len()).contains(&best_alone));
    let labelled = ('a'..).zip(&guesses).map(|(label, guess)| format!("Try {label}x: {guess}\n"));
    for ending in [guesses.join("\n"), guesses.join(" or "), labelled.collect()] {
        assert!(right(&ending) <= best_alone, "{ending}");
    }
}

#[test]
fn layouts_may_be_dressed_in_any_way() {
    let spaced = |layout: &str| {
        layout
            .chars()
            .map(|c| if c == '\n' { "\n".into() } else { format!("{c} ") })
            .collect::<String>()
    };
    type Style<'a> = &'a dyn Fn(&str, &str, &str) -> String;
    let styles: [Style<'_>; 10] = [
        &|start, last, path| format!("{start}{last}{path}"),
        &|start, last, path| format!("Enter 8 rows: {start}Final: {last}Path: {path}"),
        &|start, last, path| format!("{}{}Path: {path}", start.trim_end(), last.trim_end()),
        &|start, last, path| format!("------\n{start}======\n{last}......\n{path}\n------\n"),
        &|start, last, path| format!("{}\n{}\n{path}", spaced(start), spaced(last)),
        &|start, last, path| format!("{start}\n{last}\n{path}\n").replace('\n', "  \r\n\r\n"),
        &|start, last, path| format!("\n{start}\n{last}\n{path}\n").replace('\n', "\n    "),
        &|start, last, path| format!("{start}{last}{path}").replace('R', "\x1B[31mR\x1B[0m"),
        &|start, last, path| {
            format!("5 6\n{start}{start}{start}{}{path}", last.replace(['*', 'M'], "S"))
        },
        &|start, last, path| format!("{start}{}{path}", last.replace('*', "→")),
    ];
    for (number, style) in styles.iter().enumerate() {
        assert_eq!(failing(style), [""; 0], "style {number}");
    }
}

#[test]
fn a_wrong_layout_costs_only_its_own_points() {
    assert_eq!(
        failing(|start, last, path| format!("{start}\n{}\n{path}", last.replace('*', "R"))),
        ["final-layout"]
    );
    assert_eq!(failing(|start, _, path| format!("{start}\n{path}")), ["final-layout"]);
    assert_eq!(
        failing(|start, last, path| format!("{}\n{last}\n{path}", start.replace('S', "."))),
        ["start-layout"]
    );
}

#[test]
fn a_wrong_row_is_pointed_at() {
    let printed = corridor().solve(EXAMPLE.as_bytes()).unwrap().replacen("R.RRRR", "R..RRR", 1);
    let (judgements, _) = examine(
        &corridor(),
        Contract::Program,
        &[Case::new("example", EXAMPLE)],
        &[Run::printing(printed)],
    );
    let finding = judgements[0].result("start-layout").unwrap().finding.as_ref().unwrap();
    assert_eq!(
        finding.message,
        "At row 3, column 3 your starting layout has '.', but the cave has 'R'."
    );
}

#[test]
fn main_is_judged_on_caves_that_only_it_knows() {
    let main =
        calls::built_in_cases().into_iter().filter(|case| case.name == "main").collect::<Vec<_>>();
    let failed = |run: Run| failed_checks(&examine(&corridor(), Contract::Class, &main, &[run]).0);
    let first = corridor().solve(EXAMPLE.as_bytes()).unwrap();
    let (start, last) =
        ("RRRRR\nRS..R\nRRR.R\nRRRMR\nRRRRR\n", "RRRRR\nRVVVR\nRRRVR\nRRRSR\nRRRRR\n");
    assert_eq!(failed(Run::printing(format!("{first}{start}{last}eess\n"))), [""; 0]);
    assert_eq!(failed(Run::printing(format!("{first}{first}"))), [""; 0]);
    assert_eq!(
        failed(Run::printing(format!("{first}Start:\n{start}eess\n{last}"))),
        ["main-order"]
    );
    assert_eq!(
        failed(Run::printing(format!("{first}{start}\nPath: eess\n"))),
        ["main-final-layouts"]
    );
    assert_eq!(failed(Run::printing(format!("{first}{start}\n{last}"))), ["main-paths"]);
    assert_eq!(failed(Run::printing(first)).len(), 4);
    assert_eq!(
        failed(Run { replies: vec![Reply::Missing(String::new())], ..Run::default() }).len(),
        4
    );
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_output_is_judged_and_marks_follow_their_findings(
        pieces in prop::collection::vec("RRRRRR\n|R\\.\\.SRR\n|R\\.RRRR|R\\.MRRR\n|[RSM.nesw:é路 \n\"]{0,8}|null|\\PC{0,3}", 0..30),
    ) {
        let text = pieces.concat();
        let returned = vec![Reply::Text(text.clone()); 12];
        let run = Run { replies: returned, ..Run::printing(text) };
        let mut cases = calls::built_in_cases();
        cases.push(Case::new("example", EXAMPLE));
        for contract in [Contract::Class, Contract::Program] {
            let (judgements, _) = examine(&corridor(), contract, &cases, &vec![run.clone(); cases.len()]);
            for result in judgements.iter().flat_map(|judgement| &judgement.results) {
                prop_assert_eq!(result.credit.is_full(), result.finding.is_none());
            }
        }
    }
}
