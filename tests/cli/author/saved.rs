//! Specs and fixtures as people really save them.

use super::*;
use crate::support::score;

const SPEC: &str = "format = 1\nname = \"café\"\nrules = \"io\"\n\n[[criteria]]\nname = \"Écho\"\npoints = 2\n\
    cases = [\"mes cas/*.in\", { input = \"\"\"\né\n\"\"\", output = \"'é\\\\n'\" }]\n";
const INPUT: &str = "  é\tb  \n\n\nlast\n";
const ANSWER: &str = "'  é\\tb  \\n\\n\\nlast\\n'\n";

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn every_way_of_saving_gives_the_program_the_same_input_and_the_same_score() {
    let ways: [fn(&str) -> Vec<u8>; 6] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{FEFF}{text}").into(),
        |text| utf16(&text.replace('\n', "\r\n")),
        |text| encoding_rs::WINDOWS_1252.encode(text).0.into(),
        |text| text.trim_end().into(),
    ];
    for save in ways {
        let place = folder(&[
            ("spec/whymark.toml", save(SPEC)),
            ("spec/mes cas/été.in", save(INPUT)),
            ("spec/mes cas/été.out", save(ANSWER)),
        ]);
        let report = report(&place, "import sys\nprint(repr(sys.stdin.buffer.read().decode()))");
        assert_eq!((score(&report), verdict(&report, "été")), (2.0, "passed"));
    }
}

#[test]
fn raw_fixtures_reach_the_program_byte_for_byte() {
    let place = assignment(
        "[io]\nraw = true\ninput_file = 'in.txt'\n[[criteria]]\nname = 'A'\npoints = 1\ncases = 'a.in'",
        &[("a.in", "a\r\nb"), ("a.out", "b'a\\r\\nb'")],
    );
    assert_eq!(score(&report(&place, "print(open('in.txt', 'rb').read())")), 1.0);
}
