//! Relations between output and answer.

use super::*;

/// The symptoms of a program that prints the second text of each pair where the first is wanted.
fn symptoms(pairs: &[(&str, &str)]) -> Vec<String> {
    let inputs: Vec<String> = (0..pairs.len()).map(|number| format!("{}\n", number + 1)).collect();
    let cases: Vec<_> =
        inputs.iter().zip(pairs).map(|(input, pair)| (input.as_str(), pair.0)).collect();
    let outputs: Vec<&str> = pairs.iter().map(|pair| pair.1).collect();
    let source = format!("print({outputs:?}[int(input()) - 1])");
    let report = report(&spec(&io_cases(&cases), &[]), "a.py", source, &[]);
    of_kind(&report, "symptom").iter().map(|one| one["code"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn each_relation_is_named() {
    type Row = (&'static str, [(&'static str, &'static str); 2]);
    let rows: [Row; 19] = [
        ("spacing", [("1 2", "12"), ("3 4", "34")]),
        ("capitals", [("Leap Year", "Leap year"), ("Common Year", "Common year")]),
        ("spelling", [("3 is odd", "3 is odd"), ("4 is even", "4 is evan")]),
        ("punctuation", [("It is 3.", "It is 3"), ("It is 4.", "It is 4")]),
        ("wording", [("The sum is 3", "3"), ("The sum is 4", "4")]),
        ("decimals", [("2.50", "2.5"), ("0.33", "0.333333")]),
        ("leading-zeros", [("01:05", "1:5"), ("10:00", "10:0")]),
        ("fraction-cut", [("2.5", "2.0"), ("7.5", "7.0")]),
        ("off-by-one", [("5", "4"), ("12", "11")]),
        ("sign", [("5", "-5"), ("-12", "12")]),
        ("overflow", [("4294967297", "1"), ("2147483648", "-2147483648")]),
        ("factor", [("5", "10"), ("12", "24")]),
        ("reversed", [("1 2 3", "3 2 1"), ("4 7 9", "9 7 4")]),
        ("first-missing", [("1 2 3", "2 3"), ("4 7 9", "7 9")]),
        ("last-missing", [("a\nb\nc", "a\nb"), ("d\ne", "d")]),
        ("repeated", [("7\n8", "7\n8\n8"), ("9", "9\n9")]),
        ("extra-output", [("7", "debug: i = 3\n7"), ("9", "debug: i = 4\n9")]),
        ("none-printed", [("7", "7\nNone"), ("9", "9\nNone")]),
        ("no-output", [("7", ""), ("9", "9")]),
    ];
    for (code, pairs) in rows {
        assert!(symptoms(&pairs).contains(&code.to_owned()), "{code}: {:?}", symptoms(&pairs));
    }
}

#[test]
fn a_relation_that_one_wrong_answer_contradicts_is_not_told() {
    assert_eq!(symptoms(&[("5", "4"), ("12", "11"), ("30", "17")]), [""; 0]);
    assert_eq!(symptoms(&[("5", "4"), ("12", "12")]), [""; 0]);
    let asked = [
        ("Give 3 numbers > 5 is the median", "Give 3 numbers > "),
        ("Give 3 numbers > 7 is the median", "Give 3 numbers > 7 is the median"),
    ];
    assert_eq!(symptoms(&asked), ["no-output"]);
    assert_eq!(symptoms(&[("one two", "7\none two"), ("six", "3\nsix")]), [""; 0]);
    // The other branch's words are no misspelling.
    assert_eq!(
        symptoms(&[("3 is valid", "3 is invalid"), ("4 is invalid", "4 is invalid")]),
        [""; 0]
    );
}

#[test]
fn one_cause_is_told_once_with_its_cases_and_its_line() {
    let cases = io_cases(&[("1\n", "Total: 2\n"), ("2\n", "Total: 4\n"), ("3\n", "Total: 6\n")]);
    let report =
        report(&spec(&cases, &[]), "a.py", "n = int(input())\nprint('Totl:', 2 * n)\n", &[]);
    assert_eq!(told(&report, "symptom"), ["spelling:2"]);
    assert_eq!(report["explanations"][0]["cases"], serde_json::json!(["c0", "c1", "c2"]));
    assert_eq!((&report["explanations"][0]["cost"], &report["score"]), (&100.into(), &0.into()));
}

#[test]
fn returned_values_and_kinds_of_input_have_symptoms_too() {
    let cases = [
        ("top([1, 5])", "5"),
        ("top([7])", "7"),
        ("top([2, 9, 4])", "9"),
        ("top([3, 1])", "3"),
        ("top([-4, -2])", "-2"),
        ("top([-3])", "-3"),
    ];
    let spec = spec(&call_cases(&cases), &[]);
    for (body, expected) in [
        ("print(max(a))", &["printed-not-returned"][..]),
        ("return str(max(a))", &["wrong-type"]),
        ("return max(a + [0])", &["negative-input"]),
        ("return 100", &["same-answer"]),
        ("return max(a)", &[]),
    ] {
        let report = report(&spec, "a.py", format!("def top(a):\n    {body}\n"), &[]);
        assert_eq!(told(&report, "symptom"), expected, "{body}");
    }
}
