//! Reading YAML, within limits.

use serde_json::Value;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::{ScanError, Yaml, YamlLoader};

const MAX_DEPTH: usize = 32;

pub struct YamlError {
    pub why: String,
    pub line: usize,
}

impl From<ScanError> for YamlError {
    fn from(error: ScanError) -> YamlError {
        YamlError { why: error.info().to_owned(), line: error.marker().line() }
    }
}

/// The first document.
pub fn read_yaml(text: &str) -> Result<Option<Yaml>, YamlError> {
    // A few aliases or brackets can stand for more than memory holds.
    let (mut events, mut depth) = (Parser::new_from_str(text), 0);
    loop {
        let (event, place) = events.next_token()?;
        let refuse = |why: &str| Err(YamlError { why: why.to_owned(), line: place.line() });
        match event {
            Event::StreamEnd => break,
            Event::Alias(_) => return refuse("aliases are not supported"),
            Event::MappingStart(..) | Event::SequenceStart(..) if depth == MAX_DEPTH => {
                return refuse("it is nested too deeply");
            }
            Event::MappingStart(..) | Event::SequenceStart(..) => depth += 1,
            Event::MappingEnd | Event::SequenceEnd => depth -= 1,
            _ => {}
        }
    }
    Ok(YamlLoader::load_from_str(text)?.into_iter().next())
}

pub fn yaml_as_json(text: &str) -> Result<Value, YamlError> {
    Ok(read_yaml(text)?.as_ref().map(json).unwrap_or_default())
}

fn json(yaml: &Yaml) -> Value {
    match yaml {
        Yaml::Real(_) => yaml.as_f64().into(),
        Yaml::Integer(number) => (*number).into(),
        Yaml::String(text) => text.as_str().into(),
        Yaml::Boolean(value) => (*value).into(),
        Yaml::Array(items) => items.iter().map(json).collect(),
        Yaml::Hash(pairs) => {
            pairs.iter().filter_map(|(key, value)| Some((key.as_str()?, json(value)))).collect()
        }
        _ => Value::Null,
    }
}
