//! Common slips that the tokens of a line show, before and after its fix. No new code is quoted.

/// One line's tokens before and after.
pub struct LineChange<'c> {
    pub was: &'c [&'c str],
    pub is: &'c [&'c str],
}

impl LineChange<'_> {
    fn count(tokens: &[&str], wanted: &[&str]) -> usize {
        tokens.iter().filter(|token| wanted.contains(token)).count()
    }

    fn gains(&self, wanted: &[&str]) -> bool {
        LineChange::count(self.is, wanted) > LineChange::count(self.was, wanted)
    }

    fn loses(&self, wanted: &[&str]) -> bool {
        LineChange::count(self.is, wanted) < LineChange::count(self.was, wanted)
    }

    fn gains_run(&self, run: &[&str]) -> bool {
        let has = |tokens: &[&str]| tokens.windows(run.len()).any(|part| part == run);
        has(self.is) && !has(self.was)
    }

    fn loses_text(&self, part: &str) -> bool {
        let has = |tokens: &[&str]| {
            tokens.iter().any(|token| token.starts_with('"') && token.contains(part))
        };
        has(self.was) && !has(self.is)
    }

    fn has_equal_halves(&self) -> bool {
        let is_plain =
            |token: &&&str| !["if", "elif", "else", "(", ")", "{", "}", ":"].contains(token);
        let halves = self.was.split(|token| ["or", "||"].contains(token));
        let halves =
            Vec::from_iter(halves.map(|half| Vec::from_iter(half.iter().filter(is_plain))));
        matches!(&halves[..], [first, second] if first == second)
    }

    fn quotes_digit(&self) -> bool {
        let is_quoted =
            |(old, new): (&&str, &&str)| old.parse::<u8>().is_ok() && *new == format!("'{old}'");
        self.was.iter().zip(self.is).any(is_quoted)
    }

    fn reverses(&self) -> bool {
        self.gains(&["reverse", "reversed"]) || self.gains_run(&[":", ":", "-", "1"])
    }

    fn is_scan(&self) -> bool {
        self.was.contains(&"scanf")
    }

    /// The first that fits, as a sentence in which `{lines}` stands for the place.
    pub fn slip(&self) -> Option<&'static str> {
        SLIPS.iter().find(|(fits, _)| fits(self)).map(|(_, sentence)| *sentence)
    }
}

type Slip = (fn(&LineChange<'_>) -> bool, &'static str);

#[rustfmt::skip]
const SLIPS: [Slip; 25] = [
    (|it| it.is_scan() && it.loses_text("%s"),
        "`%s` on {lines} stops at the first space, so the rest of the input's line is never read. It needs to read the whole line."),
    (|it| it.quotes_digit(),
        "On {lines} a number stands where a character is meant. A digit's character is written in single quotes."),
    (|it| it.loses(&["int", "short"]) && it.gains(&["long"]),
        "The type on {lines} is too small for the numbers that it has to hold."),
    (|it| it.loses(&["int", "long"]) && it.gains(&["double", "float"]),
        "The type on {lines} holds only whole numbers, so the fraction is lost."),
    (|it| it.loses(&["extend"]) && it.gains(&["append"]),
        "`extend` on {lines} adds each item of a sequence, and here a single item needs to be added."),
    (|it| it.loses(&["next"]) && it.gains(&["nextLine"]),
        "`next` on {lines} stops at the first space, and needs to read the whole line."),
    (|it| it.is_scan() && it.loses_text("&"),
        "On {lines} the format has `&` where it needs `%`. The `&` belongs before the variable."),
    (|it| it.is_scan() && it.gains(&["&"]),
        "`scanf` on {lines} needs the address of its variable, with `&`."),
    (|it| it.loses(&["while", "for"]) && it.gains(&["do"]),
        "The loop on {lines} does not run at all when its condition is false at the start, and needs to run at least once."),
    (|it| it.loses(&["/", "//", "/="]) && it.gains(&["%", "%="]),
        "The division on {lines} gives the quotient, and the remainder is what is needed."),
    (|it| it.loses(&["%", "%="]) && it.gains(&["/", "//", "/="]),
        "`%` on {lines} gives the remainder, and the quotient is what is needed."),
    (|it| it.loses(&["--", "-="]) && it.gains(&["/", "//", "/="]),
        "On {lines} the value is counted down, and needs to be divided."),
    (|it| it.gains(&["%", "%="]) && (1..=4).contains(&it.is.len().saturating_sub(it.was.len())),
        "The value on {lines} can grow past its range. It needs to wrap round, by taking a remainder."),
    (|it| it.gains(&["atoi"]) || it.gains_run(&["-", "'0'"]) || it.gains_run(&["-", "48"]),
        "On {lines} a digit's character is used as its value, but the character '7' has the code 55. It needs to be turned into the number."),
    (|it| it.loses(&["==", "!="]) && it.gains(&["in"]),
        "The test on {lines} compares one item with a whole collection, and needs to ask whether the item is in it."),
    (|it| it.was.windows(3).any(|run| run == ["==", "[", "]"] || run == ["==", "(", ")"]) && it.gains(&["len", "not", "or"]),
        "The test on {lines} fits only one kind of empty sequence, since `[]` and `()` are not equal. It needs to go by the length."),
    (|it| it.gains_run(&["==", "0"]) && it.gains(&["len", "length", "size"]) || it.gains(&["isEmpty"]),
        "The code on {lines} does not allow for an empty sequence, which needs to be tested for first."),
    (|it| it.was.contains(&"for") && it.loses(&["range"]) && it.loses(&["len"]),
        "The loop on {lines} goes over the positions, and needs to go over the items themselves."),
    (|it| it.was.contains(&"+=") && it.gains_run(&["+=", "["]),
        "`+=` on {lines} joins two lists, so one item needs to be put in a list first, or appended."),
    (|it| it.reverses() && LineChange::count(it.was, &["sort", "sorted"]) > 0,
        "The order on {lines} is the wrong way round: a sort puts the smallest first."),
    (|it| it.reverses(),
        "By {lines} the items are in the opposite order to the one that is wanted."),
    (|it| it.was.first() == Some(&"return") && it.was.len() <= 3 && it.loses(&["True", "False", "true", "false"]) && it.is.len() > 3,
        "On {lines} the same answer is returned for all that get there. It needs to be the result of a test."),
    (|it| it.has_equal_halves(),
        "Both halves of the condition on {lines} are the same. The second needs to test the other order."),
    (|it| it.loses(&["or", "||"]) && it.gains(&["and", "&&"]),
        "The condition on {lines} is true when either part is, and needs both to be."),
    (|it| it.loses(&["and", "&&"]) && it.gains(&["or", "||"]),
        "The condition on {lines} is true only when both parts are, and one should be enough."),
];
