//! Reading a literal of Python, Java or JavaScript. Authors write them, and harnesses print them.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::pandas;
use super::value::{Kind, Value, entry};
use crate::text;

/// One more than a harness allows, since it writes a map's entries as pairs.
const MAX_DEPTH: usize = 202;

static TOKEN: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let string = r#""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"#;
    let number = r"[-+]?(?:[0-9][0-9_]*\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?[lLnfFdD]?";
    Regex::new(&format!(r"(?s){string}|{number}|-?[\p{{L}}_$][\p{{L}}0-9_$.]*|\S")).ok()
});

/// The error says what was found where.
pub fn parse(text: &str) -> Result<Value, String> {
    let tokens = TOKEN.iter().flat_map(|token| token.find_iter(text)).map(|found| found.as_str());
    let mut parser = Parser { tokens: tokens.collect(), at: 0 };
    let value = parser.value(0)?;
    if parser.peek().is_empty() { Ok(value) } else { Err(parser.unexpected()) }
}

struct Parser<'a> {
    tokens: Vec<&'a str>,
    at: usize,
}

impl<'a> Parser<'a> {
    /// Empty at the end.
    fn peek(&self) -> &'a str {
        self.tokens.get(self.at).copied().unwrap_or_default()
    }

    fn take(&mut self, token: &str) -> bool {
        let is_next = self.peek() == token;
        self.at += usize::from(is_next);
        is_next
    }

    fn expect(&mut self, token: &str) -> Result<(), String> {
        if self.take(token) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn unexpected(&self) -> String {
        match self.peek() {
            "" => "it ends too early".to_owned(),
            token => format!("`{}` is not expected", text::excerpt(token, 30)),
        }
    }

    fn value(&mut self, depth: usize) -> Result<Value, String> {
        if depth > MAX_DEPTH {
            return Err("it is nested too deeply".to_owned());
        }
        let token = self.peek();
        self.at += 1;
        let collection = |kind, items| Ok(Value::Collection(kind, items));
        match token {
            "[" => collection(Kind::List, self.items("]", depth)?),
            "(" => {
                let mut items = self.items(")", depth)?;
                let is_tuple = items.len() != 1 || self.tokens[self.at - 2] == ",";
                if is_tuple { collection(Kind::Tuple, items) } else { Ok(items.remove(0)) }
            }
            "{" if self.tokens.get(self.at + 1) == Some(&":") => self.map(None, depth),
            "{" if self.take("}") => collection(Kind::Braces, Vec::new()),
            "{" => {
                let first = self.value(depth + 1)?;
                if self.peek() == ":" {
                    return self.map(Some(first), depth);
                }
                let rest = if self.take(",") {
                    self.items("}", depth)?
                } else {
                    self.expect("}").map(|()| Vec::new())?
                };
                collection(Kind::Braces, [vec![first], rest].concat())
            }
            "new"
                if !matches!(self.peek(), "Set" | "Map")
                    || self.tokens.get(self.at + 1) == Some(&"[") =>
            {
                self.at += 1;
                while self.take("[") {
                    self.expect("]")?;
                }
                self.expect("{")?;
                Ok(as_array(Value::Collection(Kind::Braces, self.items("}", depth)?)))
            }
            "new" => self.value(depth),
            _ if self.take("(") => {
                let (arguments, index) = self.arguments(depth)?;
                constructed(token, arguments, index)
                    .ok_or(format!("`{token}(...)` is not a literal"))
            }
            _ => scalar(token).ok_or_else(|| {
                self.at -= 1;
                self.unexpected()
            }),
        }
    }

    /// The values up to the closing bracket, which is taken too.
    fn items(&mut self, closing: &str, depth: usize) -> Result<Vec<Value>, String> {
        let mut items = Vec::new();
        while !self.take(closing) {
            items.push(self.value(depth + 1)?);
            if self.peek() != closing {
                self.expect(",")?;
            }
        }
        Ok(items)
    }

    /// Those without a name, and `index=` of pandas. The closing bracket is taken too.
    fn arguments(&mut self, depth: usize) -> Result<(Vec<Value>, Option<Value>), String> {
        let (mut arguments, mut index) = (Vec::new(), None);
        while !self.take(")") {
            if self.take("index") {
                self.expect("=")?;
                index = Some(self.value(depth + 1)?);
            } else {
                arguments.push(self.value(depth + 1)?);
            }
            if self.peek() != ")" {
                self.expect(",")?;
            }
        }
        Ok((arguments, index))
    }

    fn map(&mut self, mut first_key: Option<Value>, depth: usize) -> Result<Value, String> {
        let mut entries = Vec::new();
        while first_key.is_some() || !self.take("}") {
            let key = match first_key.take() {
                Some(key) => key,
                // JavaScript leaves the quotes out.
                None if self.tokens.get(self.at + 1) == Some(&":") => {
                    let name = self.peek();
                    self.at += 1;
                    scalar(name).unwrap_or_else(|| Value::Text(name.to_owned()))
                }
                None => self.value(depth + 1)?,
            };
            self.expect(":")?;
            entries.push(entry(key, self.value(depth + 1)?));
            if self.peek() != "}" {
                self.expect(",")?;
            }
        }
        Ok(Value::Collection(Kind::Map, entries))
    }
}

/// Within `new int[][]{...}`, braces are arrays too.
fn as_array(value: Value) -> Value {
    match value {
        Value::Collection(Kind::Braces, items) => {
            Value::Collection(Kind::Array, items.into_iter().map(as_array).collect())
        }
        other => other,
    }
}

fn constructed(name: &str, mut arguments: Vec<Value>, index: Option<Value>) -> Option<Value> {
    let pair = |items| Value::Collection(Kind::Tuple, items);
    let inner = |arguments: &mut Vec<Value>| match arguments.pop() {
        Some(Value::Collection(_, items)) if arguments.is_empty() => Some(items),
        other => other.is_none().then(Vec::new),
    };
    let (kind, items) = match name.trim_start_matches("java.util.") {
        "List.of" | "Arrays.asList" => (Kind::List, arguments),
        "Set.of" => (Kind::Set, arguments),
        "Map.of" if arguments.len().is_multiple_of(2) => {
            (Kind::Map, arguments.into_iter().tuples().map(|(k, v)| pair(vec![k, v])).collect())
        }
        "set" | "frozenset" | "Set" => (Kind::Set, inner(&mut arguments)?),
        "Map" => {
            let entry = |entry| match entry {
                Value::Collection(_, items) if items.len() == 2 => Some(pair(items)),
                _ => None,
            };
            (Kind::Map, inner(&mut arguments)?.into_iter().map(entry).collect::<Option<_>>()?)
        }
        "float" => {
            let [Value::Text(number)] = &arguments[..] else { return None };
            return number.parse().ok().map(Value::Float);
        }
        _ => {
            let data = arguments.into_iter().exactly_one().ok()?;
            return pandas::constructed(pandas::unqualified(name), data, index);
        }
    };
    Some(Value::Collection(kind, items))
}

fn scalar(token: &str) -> Option<Value> {
    Some(match token {
        "np.nan" | "np.inf" | "-np.inf" => Value::Float(token.replace("np.", "").parse().ok()?),
        "None" | "null" | "undefined" => Value::Null,
        "True" | "true" => Value::Bool(true),
        "False" | "false" => Value::Bool(false),
        "inf" | "-inf" | "nan" | "Infinity" | "-Infinity" | "NaN" => {
            Value::Float(token.parse().ok()?)
        }
        _ if token.len() > 1 && token.starts_with(['"', '\'']) => {
            Value::Text(unescape(&token[1..token.len() - 1])?)
        }
        _ if token
            .trim_start_matches(['-', '+', '.'])
            .starts_with(|c: char| c.is_ascii_digit()) =>
        {
            let number = token.trim_end_matches(['l', 'L', 'n']).replace('_', "");
            let digits = number.trim_start_matches(['-', '+']);
            if !digits.bytes().all(|digit| digit.is_ascii_digit()) {
                return number
                    .trim_end_matches(['f', 'F', 'd', 'D'])
                    .parse()
                    .ok()
                    .map(Value::Float);
            }
            match digits.trim_start_matches('0') {
                "" => Value::Integer("0".to_owned()),
                digits if number.starts_with('-') => Value::Integer(format!("-{digits}")),
                digits => Value::Integer(digits.to_owned()),
            }
        }
        _ => return None,
    })
}

/// By way of UTF-16, since Java and JavaScript write some characters as two escapes.
fn unescape(quoted: &str) -> Option<String> {
    let (mut units, mut chars) = (Vec::new(), quoted.chars());
    while let Some(c) = chars.next() {
        let escape = if c == '\\' { chars.next() } else { None };
        let mut hex = |digits| u32::from_str_radix(&chars.by_ref().take(digits).join(""), 16).ok();
        let code = match escape {
            None => c.into(),
            Some('x') => hex(2)?,
            Some('u') => hex(4)?,
            Some('U') => hex(8)?,
            Some(letter) => match "0btnvfr".find(letter) {
                Some(index) => [0, 8, 9, 10, 11, 12, 13][index],
                None => letter.into(),
            },
        };
        match char::from_u32(code) {
            Some(c) => units.extend_from_slice(c.encode_utf16(&mut [0; 2])),
            None => units.push(u16::try_from(code).ok()?),
        }
    }
    Some(String::from_utf16_lossy(&units))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::value::is_equal;
    use super::*;
    use crate::model::{Amount, Matching};

    fn are_equal(expected: &str, given: &str) -> bool {
        is_equal(&parse(expected).unwrap(), &parse(given).unwrap(), &Matching::default())
    }

    #[test]
    fn one_value_has_many_spellings() {
        for spellings in [
            &["1", "1.0", "1L", "+01", "(1)", "1n", "1e0", "1f"][..],
            &["None", "null", "undefined"],
            &[r"'é\n😀'", r#""\xe9\u000a\ud83d\ude00""#, r#""é\n\U0001F600""#],
            &["[1, 2]", "[1, 2,]", "new int[]{1, 2}", "List.of(1, 2)", "Arrays.asList(1, 2)"],
            &["[[1], []]", "new int[][]{{1}, {}}", "new int[][]{new int[]{1}, new int[]{}}"],
            &[
                "{1, 'a', (2,)}",
                "{(2,), 'a', 1.0}",
                "Set.of('a', (2,), 1)",
                "new Set([1, (2,), 'a'])",
            ],
            &["{'a': 1, 'b': {1, 2}}", "{b: {2, 1}, a: 1}", "Map.of('b', Set.of(2, 1), 'a', 1)"],
            &["{(1, 2): 3}", "new Map([[(1, 2), 3]])"],
            &["{}", "Map.of()", "new Map()"],
            &["float('nan')", "NaN"],
            &["-inf", "-Infinity", "-np.inf"],
            &[
                "[[1, 2.5], [3, nan]]",
                "np.array([[1., 2.5], [3, np.nan]])",
                "array([array([1, 2.5]), [3, nan]])",
            ],
            &["Series([5, 6])", "pd.Series({0: 5, 1: 6})", "pandas.Series([5, 6], index=[0, 1])"],
            &["DataFrame({'a': [1], 'b': [2]})", "pd.DataFrame({'b': {0: 2}, 'a': [1]})"],
            &[
                "Timestamp('2024-05-10')",
                "pd.Timestamp('2024-05-10 00:00:00')",
                "Timestamp('2024-05-10T00:00:00.000')",
            ],
            &[
                "Timestamp('2024-05-10 20:00')",
                "Timestamp('2024-05-10T20:00:00.0')",
                "Timestamp('2024-05-10T20')",
            ],
        ] {
            for (a, b) in spellings.iter().cartesian_product(spellings) {
                assert!(are_equal(a, b), "{a} and {b}");
            }
        }
        assert!(are_equal("{1, 2}", "new int[]{1, 2}"));
    }

    #[test]
    fn near_misses_are_not_equal() {
        let all = [
            "0",
            "False",
            "None",
            "''",
            "'0'",
            "[]",
            "()",
            "{}",
            "set()",
            "[0]",
            "(0,)",
            "{0}",
            "{0: 0}",
            "[1, 2]",
            "[2, 1]",
            "[[1, 2]]",
            "9007199254740993",
            "9007199254740992",
            "inf",
            "nan",
        ];
        for [a, b] in all.iter().array_combinations() {
            assert!(!are_equal(a, b) && !are_equal(b, a), "{a} and {b}");
        }
        assert!(!are_equal("{1, 2}", "new int[]{2, 1}") && !are_equal("{1, 2}", "[1, 2]"));
    }

    #[test]
    fn shapes_labels_and_the_order_of_rows_count_unless_the_answer_is_plain() {
        let all = [
            "1",
            "array([1])",
            "array([1, 1])",
            "array([[1, 1]])",
            "array([[1], [1]])",
            "Series({'a': 1, 'b': 2})",
            "Series({'b': 2, 'a': 1})",
            "Series([1, 2])",
            "DataFrame({'a': [1, 2]})",
            "DataFrame({'a': [2, 1]}, index=[1, 0])",
            "'2024-05-10'",
            "Timestamp('2024-05-10')",
            "Timestamp('2024-05-10 00:00:10')",
            "Timestamp('2024-05-10 00:10:00')",
        ];
        for [a, b] in all.iter().array_combinations() {
            assert!(!are_equal(a, b) && !are_equal(b, a), "{a} and {b}");
        }
        for (plain, table) in [
            ("[2, 1]", "Series({'b': 2, 'a': 1})"),
            ("{'a': 1, 'b': 2}", "Series({'b': 2, 'a': 1})"),
            (
                "{'a': [2, 1], 'b': {0: 4, 1: 3}}",
                "DataFrame({'b': [3, 4], 'a': [2, 1]}, index=[1, 0])",
            ),
        ] {
            assert!(are_equal(plain, table) && !are_equal(table, plain), "{plain}");
        }
        assert!(
            !are_equal("{1, 2}", "array([1, 2])") && parse("Series([1], index=[0, 1])").is_err()
        );
    }

    #[test]
    fn a_tolerance_reaches_floats_at_any_depth_but_not_integers() {
        let how = Matching { tolerance: Amount::new(0.01), ..Matching::default() };
        let within = |a, b| is_equal(&parse(a).unwrap(), &parse(b).unwrap(), &how);
        assert!(within("{'a': [0.3]}", "{'a': [0.301]}") && within("3", "3.001"));
        assert!(!within("0.3", "0.32") && !within("1000", "1001") && !within("inf", "1e308"));
    }

    #[test]
    fn what_is_no_literal_is_refused() {
        let deep = "[".repeat(100_000);
        let news = "new ".repeat(100_000);
        for text in
            ["", "abc", "1 2", "[1", "{1: }", "f(1)", "1 + 1", "'a", "Map.of(1)", &deep, &news]
        {
            assert!(parse(text).is_err(), "{text:.20}");
        }
    }

    proptest! {
        #![proptest_config(crate::model::properties::seeded(256))]

        #[test]
        fn any_text_is_refused_or_equals_itself(text in r#"([-0-2.,:(){}\[\]'"\\ aeé]|new |Set|Map.of|nan){0,12}"#) {
            if let Ok(value) = parse(&text) {
                prop_assert!(is_equal(&value, &value, &Matching::default()));
            }
        }
    }
}
