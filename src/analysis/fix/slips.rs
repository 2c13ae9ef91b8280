//! Common slips that the tokens of a line show, before and after its fix. No new code is quoted.

use crate::syntax::edits::IN_PLACE_METHODS;

/// One line's tokens before and after.
pub struct LineChange<'c> {
    pub was: &'c [&'c str],
    pub is: &'c [&'c str],
    /// A rare edit may only work round the slip.
    pub is_common: bool,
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

    /// `return xs.sort()`, or `ys = xs.reverse()`.
    fn uses_list_method(&self) -> bool {
        let is_method = |pair: &[&str]| pair[0] == "." && IN_PLACE_METHODS.contains(&pair[1]);
        let is_used = self.was.first() == Some(&"return") || self.was.get(1) == Some(&"=");
        is_used && self.was.windows(2).any(is_method) && !self.was.contains(&";")
    }

    fn gains_character(&self) -> bool {
        let is_character = |token: &&str| token.len() == 3 && token.starts_with(['\'', '"']);
        self.is.iter().any(|token| is_character(token) && !self.was.contains(token))
    }

    /// Nothing changes but the direction of `<` and `>`.
    fn is_mirrored(&self) -> bool {
        let mut changed = self.was.iter().zip(self.is).filter(|(old, new)| old != new).peekable();
        let is_opposite =
            |old: &str, new: &str| old.starts_with('<') && old.replace('<', ">") == new;
        self.is_common
            && self.was.len() == self.is.len()
            && changed.peek().is_some()
            && changed.all(|(old, new)| is_opposite(old, new) || is_opposite(new, old))
    }

    fn hides_function(&self) -> bool {
        matches!(self.was, [name, "=", called, "(", ..] if name == called && self.is.first() != Some(name))
    }

    /// The line gains nothing but an index on each side.
    fn compares_fields(&self) -> bool {
        let gained =
            LineChange::count(self.is, &["["]).saturating_sub(LineChange::count(self.was, &["["]));
        let is_order = LineChange::count(self.was, &["<", ">", "<=", ">="]) > 0;
        is_order && gained == 2 && self.is.len() == self.was.len() + 6
    }

    fn unchains(&self) -> bool {
        let is_order = |token: &&str| ["<", ">", "<=", ">="].contains(token);
        self.gains(&["&&"]) && self.was.windows(3).any(|run| is_order(&run[0]) && is_order(&run[2]))
    }

    /// `x == 1 or 2`, or `x == (1 or 2)`.
    fn repeats_comparison(&self) -> bool {
        let joints = ["or", "||", "and", "&&"];
        let count = |tokens| LineChange::count(tokens, &joints);
        self.gains(&["==", "!="])
            && count(self.was) > 0
            && count(self.was) == count(self.is)
            && LineChange::count(self.was, &["==", "!="]) == 1
            && !self.loses(&["<", ">", "<=", ">=", "="])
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
const SLIPS: [Slip; 38] = [
    (|it| it.was.contains(&"pop") && (it.gains(&["index"]) && !it.was.contains(&"remove") || it.loses(&["pop"]) && it.gains(&["remove"])),
        "`pop` on {lines} takes a position, and is given the item itself. `remove` takes an item, and `index` finds its position."),
    (|it| it.is.split_first() == Some((&"return", it.was)) && it.was.contains(&"("),
        "The result of the call on {lines} is thrown away. It needs to be returned."),
    (|it| it.gains(&["case"]) || it.gains(&["==", "!="]) && it.gains(&["||", "or", "&&", "and"]) && it.gains_character(),
        "The characters that are tested for on {lines} lack one that the failed case has."),
    (|it| it.loses(&["<", "<="]) && it.gains_run(&["==", "1"]),
        "The test on {lines} is also true for 0, and needs to be true for exactly one."),
    (|it| it.is_mirrored(),
        "A comparison on {lines} is the wrong way round."),
    (|it| it.gains(&["else", "elif"]) && it.gains(&["<=", ">="]) && it.loses(&["<", ">"]),
        "On {lines} equal values need to count too, and the test must then be skipped once an earlier one was true."),
    (|it| it.uses_list_method() && (it.gains(&["sorted", "pop"]) || it.reverses() || it.loses(&["="]) || it.is.first() != it.was.first()),
        "The method on {lines} changes the list itself and gives back `None`, so its result is not the list. Call it on a line of its own, and then use the list."),
    (|it| it.hides_function(),
        "On {lines} a variable gets the name of the function that is called, and so hides it. The variable needs another name."),
    (|it| it.compares_fields(),
        "The test on {lines} compares whole items, which go by their first parts. It needs to compare the one part that matters."),
    (|it| it.gains(&["key"]) && LineChange::count(it.was, &["sort", "sorted"]) > 0,
        "The sort on {lines} goes by the first part of each item, smallest first. It needs a `key` for the part that matters, and the right direction."),
    (|it| it.was.windows(3).any(|run| run[0] == "." && run[2] == "[") && it.loses(&["["]) && it.gains(&["("]),
        "On {lines} a method is followed by square brackets. A call needs round ones."),
    (|it| it.unchains(),
        "On {lines} the first comparison gives true or false, and that is then compared with the last value. It needs two comparisons, joined by `&&`."),
    (|it| it.repeats_comparison(),
        "On {lines} one comparison is meant for several values, but `or` and `and` join whole tests. Each value needs a comparison of its own."),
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
    (|it| it.gains(&["%", "%="]) && (1..=6).contains(&it.is.len().saturating_sub(it.was.len())),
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
    (|it| it.is_common && it.loses(&["or", "||"]) && it.gains(&["and", "&&"]),
        "The condition on {lines} is true when either part is, and needs both to be."),
    (|it| it.is_common && it.loses(&["and", "&&"]) && it.gains(&["or", "||"]),
        "The condition on {lines} is true only when both parts are, and one should be enough."),
];
