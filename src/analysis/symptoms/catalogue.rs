//! Every symptom, what a student is told of it, and how much evidence it needs.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Support {
    /// It is about the form of the output, and does not arise by chance. Other cases may fail for
    /// other reasons.
    Form,
    /// It can arise by chance, so it must hold on every wrong answer, and on this many.
    Every(usize),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Symptom {
    /// Stable across releases.
    pub code: &'static str,
    pub support: Support,
    pub message: &'static str,
    pub hint: &'static str,
}

macro_rules! symptoms {
    ($($name:ident, $code:literal, $support:expr, $message:literal, $hint:literal;)*) => {
        $(pub const $name: &Symptom =
            &Symptom { code: $code, support: $support, message: $message, hint: $hint };)*
    };
}

use Support::{Every, Form};

symptoms! {
    SPACING, "spacing", Form, "The spaces or line breaks differ", "Check where your program prints each space and each line end.";
    EXTRA_BLANK, "spacing", Form, "The output has a blank line that the answer has not", "Look for a print with nothing in it, or a line end too many.";
    MISSING_BLANK, "spacing", Form, "A blank line of the answer is missing in the output", "Print an empty line where the answer has one.";
    CAPITALS, "capitals", Form, "Capitals and small letters differ", "Copy the words exactly as the assignment gives them.";
    SPELLING, "spelling", Form, "A word is spelt differently", "Copy the words exactly as the assignment gives them.";
    PUNCTUATION, "punctuation", Form, "The punctuation differs", "Every full stop, comma and colon counts.";
    WORDING, "wording", Form, "The words are not the ones that are asked for", "Copy the words exactly as the assignment gives them.";
    EXTRA_OUTPUT, "extra-output", Form, "The program prints text that is not asked for", "Take out prompts, labels and debugging lines.";
    NONE_PRINTED, "none-printed", Form, "None, null or undefined is printed", "That is the result of a function that returns nothing. Either print in it or print its result, not both.";
    STRAY_BYTES, "stray-bytes", Form, "The output has bytes that are not text", "A number that is not the code of any letter is printed as a character.";
    DECIMALS, "decimals", Form, "A number is printed with another number of decimals", "Give the number of decimals in the format, as in %.2f.";
    PADDING, "leading-zeros", Form, "Leading zeros differ", "Check which zeros the answer has, and where yours are added or left out. A format such as %02d adds them.";
    EXIT_CODE, "exit-code", Form, "The output is right, but the exit code is not", "A program that succeeds ends with 0. In C, declare int main and return 0.";
    PRINTED, "printed-not-returned", Form, "The answer is printed, not returned", "Use return, so that the caller gets the value.";
    WRONG_TYPE, "wrong-type", Form, "The value is right, but its type is not", "Check whether a list, a tuple, a number or a string is asked for.";
    NO_RETURN, "returns-nothing", Form, "The function returns nothing", "It reaches its end with no return, or its return has no value.";
    NO_OUTPUT, "no-output", Every(1), "The answer is not printed at all", "No line that prints the answer is reached.";
    NOT_A_NUMBER, "not-a-number", Every(1), "The result is nan or infinite", "Look for a division by zero, or the root of a negative number.";
    FRACTION_CUT, "fraction-cut", Every(1), "The fraction is cut off", "Dividing two whole numbers, or storing in one, drops the fraction.";
    ROUNDING, "rounding", Every(1), "A number is slightly off", "Use double in place of float, exact constants, and round only when you print.";
    OVERFLOW, "overflow", Every(1), "A number is too large for its type", "An int holds about 2 billion. Use a long, also for the steps in between.";
    SIGN, "sign", Every(1), "A number has the wrong sign", "Check the order in a subtraction, and what happens to negative values.";
    ONE_MORE, "off-by-one", Every(2), "The result is always one too large", "Check where the count starts, and whether the last step should be counted.";
    ONE_LESS, "off-by-one", Every(2), "The result is always one too small", "Check where the count starts, and whether the last step is counted.";
    FACTOR, "factor", Every(2), "The result is always off by the same factor", "Look for a multiplication or a division that is missing, or done twice.";
    OPPOSITE, "opposite", Every(3), "The answer is always the opposite", "Check whether the condition is the wrong way round.";
    REVERSED, "reversed", Every(2), "The items are in reverse order", "Check which end the loop starts from, and where each item is added.";
    ORDER, "order", Every(2), "The right items are in the wrong order", "Compare the two orders, and find the step that puts an item where it should not be.";
    FIRST_MISSING, "first-missing", Every(2), "The first item is missing", "Check where the loop starts.";
    LAST_MISSING, "last-missing", Every(1), "The last item is missing", "Find what should give that item, and why it is not reached. If no line gives it, a branch or a last step is missing.";
    ONE_EXTRA, "extra-item", Every(2), "There is one item too many at the end", "Check where the loop stops.";
    REPEATED, "repeated", Every(1), "Something is repeated", "Check whether it is done inside a loop, or by more than one if.";
    SEVERAL_ANSWERS, "several-answers", Every(1), "More than one answer is printed", "Separate ifs can each run. Use else, so that only one does.";
    SAME_ANSWER, "same-answer", Every(2), "The answer is the same for every input", "Follow the result backwards: some step on the way from the input gives the same value, or takes the same branch, every time.";
    ON_EMPTY, "empty-input", Every(1), "The program is right except on empty input", "Follow it by hand with nothing to loop over and no first item.";
    ON_ZERO, "zero-input", Every(1), "The program is right except where the input has a zero", "Follow it by hand with 0. A loop may not run at all.";
    ON_NEGATIVE, "negative-input", Every(1), "The program is right except where the input has a negative number", "Check starting values, signs, and what / and % do below zero.";
    ON_EQUAL, "equal-input", Every(1), "The program is right except where the input has equal values", "Check each < and >: what should happen when the two are equal?";
    ON_LARGE, "large-input", Every(1), "The program is right except on very large numbers", "Check that the code provides for so many digits, and that each type can hold them, also in the steps in between.";
    ON_LONG, "long-input", Every(1), "The program is right except on the longest input", "Check the sizes of arrays and how much is read, and what else sets that input apart from the others.";
    ON_SPACES, "spaces-in-input", Every(1), "The program is right except where the input has several words", "Check that the whole line is read. %s, >> and next() stop at a space.";
    ON_CAPITALS, "capitals-in-input", Every(1), "The program is right except where the input has capitals", "Check that both cases of a letter are handled.";
}
