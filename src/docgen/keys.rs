//! docs/reference/keys.md, from the JSON Schema of a spec.

use itertools::Itertools;
use serde_json::Value;

use super::files::assert_current;
use super::markdown::{code, page, table};
use super::schemas::{described_values, of_specs};
use crate::text;

const OPENING: &str = "\
Every key of `whymark.toml`. [Writing a rubric](../spec.md) shows them in use. Paths are relative to \
the spec file, and an unknown key is an error. Editors that know JSON Schema can complete and check \
a spec with [spec.schema.json](../schemas/spec.schema.json).";

/// Ends a doc comment whose last sentence gives the default, as in "3 when left out."
const DEFAULT_ENDING: &str = " when left out.";

/// A TOML table, under the first key that leads to it.
#[derive(Clone)]
struct Table<'a> {
    /// Such as `criteria.lint`. Empty for the top level.
    path: String,
    schema: &'a Value,
}

struct Keys<'a> {
    root: &'a Value,
    /// Those found so far, in the order in which they are shown.
    tables: Vec<Table<'a>>,
    /// The enums whose values have been listed with their meanings.
    listed_enums: Vec<&'a Value>,
}

impl<'a> Keys<'a> {
    /// The forms that a value may take, with references followed.
    fn forms(&self, schema: &'a Value) -> Vec<&'a Value> {
        if let Some(reference) = schema["$ref"].as_str() {
            return self.forms(self.root.pointer(&reference[1..]).unwrap());
        }
        match schema["anyOf"].as_array() {
            Some(forms) => forms.iter().flat_map(|form| self.forms(form)).collect(),
            None => vec![schema],
        }
    }

    fn link_to_table(&mut self, path: &str, schema: &'a Value) -> String {
        if !self.tables.iter().any(|table| table.schema == schema) {
            self.tables.push(Table { path: path.to_owned(), schema });
        }
        let table = self.tables.iter().find(|table| table.schema == schema).unwrap();
        format!("[table](#{})", table.path.replace('.', "").to_lowercase())
    }

    fn type_of(&mut self, path: &str, schema: &'a Value) -> String {
        let forms = self.forms(schema).into_iter();
        let mut names = forms.flat_map(|form| self.names_of_form(path, form)).collect_vec();
        if let [single @ .., last] = &mut names[..]
            && *last == format!("list of {}", text::list(&*single, "or"))
        {
            *last = "a list of those".to_owned();
        }
        text::list(names, "or")
    }

    fn names_of_form(&mut self, path: &str, form: &'a Value) -> Vec<String> {
        if let Some(values) = form["enum"].as_array() {
            return values.iter().map(code).collect();
        }
        if let Some(variants) = form["oneOf"].as_array() {
            return variants.iter().map(|variant| code(&variant["const"])).collect();
        }
        let name = match form["type"].as_str().or(form["type"][0].as_str()).unwrap() {
            "object" if form["properties"].is_object() => self.link_to_table(path, form),
            "object" => {
                let values = self.type_of(&format!("{path}.NAME"), &form["additionalProperties"]);
                format!("{values} for each name")
            }
            "array" => format!("list of {}", self.type_of(path, &form["items"])),
            plain => plain.to_owned(),
        };
        vec![name]
    }

    /// The key's own doc comment, or else that of its type.
    fn description(&self, path: &str, key: &'a Value) -> String {
        let found =
            [key].into_iter().chain(self.forms(key)).find_map(|it| it["description"].as_str());
        found.unwrap_or_else(|| panic!("give the key `{path}` a doc comment")).replace('\n', " ")
    }

    fn row(&mut self, table: &Table<'a>, name: &str, key: &'a Value) -> [String; 4] {
        let path = [table.path.as_str(), name].iter().filter(|part| !part.is_empty()).join(".");
        let (description, kind) = (self.description(&path, key), self.type_of(&path, key));
        let required = table.schema["required"].as_array();
        let stated = description.strip_suffix(DEFAULT_ENDING).and_then(|it| it.rsplit_once(". "));
        let default = match (stated, &key["default"]) {
            _ if required.is_some_and(|names| names.contains(&name.into())) => {
                "required".to_owned()
            }
            (Some((_, default)), _) => default[..1].to_lowercase() + &default[1..],
            _ if key["default"].is_null() && kind == "boolean" => code(false),
            (None, Value::Null | Value::Object(_)) => "none".to_owned(),
            (None, Value::Array(items)) if items.is_empty() => "none".to_owned(),
            (None, default) => code(default),
        };
        let meaning = stated.map_or(description.clone(), |(meaning, _)| format!("{meaning}."));
        [code(name), kind, default, meaning]
    }

    /// A table of what a key's values mean, the first time that its enum comes up.
    fn values(&mut self, name: &str, key: &'a Value) -> Option<String> {
        let is_new = |form: &&Value| form["oneOf"].is_array() && !self.listed_enums.contains(form);
        let form = self.forms(key).into_iter().find(is_new)?;
        self.listed_enums.push(form);
        let row = |(value, meaning): (&str, &str)| [code(format!("{value:?}")), meaning.to_owned()];
        Some(table([&code(name), "Meaning"], described_values(form).into_iter().map(row)))
    }

    fn section(&mut self, own: &Table<'a>) -> String {
        let keys = own.schema["properties"].as_object().unwrap();
        let rows = keys.iter().map(|(name, key)| self.row(own, name, key)).collect_vec();
        let mut parts = Vec::new();
        if own.path.is_empty() {
            parts.push("## Top level".to_owned());
        } else {
            parts.push(format!("## {}", code(&own.path)));
            parts.extend(own.schema["description"].as_str().map(str::to_owned));
        }
        parts.push(table(["Key", "Type", "Default", "Meaning"], rows));
        parts.extend(keys.iter().filter_map(|(name, key)| self.values(name, key)));
        parts.join("\n\n")
    }
}

/// One section for each table, sorted by their paths.
fn sections(root: &Value) -> Vec<String> {
    let top = Table { path: String::new(), schema: root };
    let mut keys = Keys { root, tables: vec![top], listed_enums: Vec::new() };
    let mut sections = Vec::new();
    while let Some(table) = keys.tables.get(sections.len()).cloned() {
        sections.push((table.path.clone(), keys.section(&table)));
    }
    sections.into_iter().sorted().map(|(_, section)| section).collect()
}

#[test]
fn the_page_of_keys_is_current() {
    let parts = [OPENING.to_owned()].into_iter().chain(sections(&of_specs()));
    assert_current(
        "reference/keys.md",
        &page("Keys", "the doc comments of the spec's types", parts),
    );
}

#[test]
#[should_panic = "give the key `limits.time` a doc comment"]
fn a_key_without_a_description_is_refused() {
    let limits = serde_json::json!({
        "type": "object",
        "description": "What one case may use.",
        "properties": { "time": { "type": "string" } },
    });
    sections(&serde_json::json!({ "properties": { "limits": limits } }));
}
