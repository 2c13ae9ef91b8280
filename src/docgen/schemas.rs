//! The published JSON Schemas of specs and reports.

use schemars::schema_for;
use serde_json::Value;

use super::files::assert_current;
use crate::model::Report;
use crate::spec::document::Document;

/// TOML has no null: a key is left out instead.
fn without_null(schema: &mut Value) {
    match schema {
        Value::Array(items) => {
            items.retain(|item| {
                item != "null" && item.get("type").is_none_or(|kind| kind != "null")
            });
            items.iter_mut().for_each(without_null);
        }
        Value::Object(fields) => {
            fields.retain(|_, value| !value.is_null());
            fields.values_mut().for_each(without_null);
        }
        _ => {}
    }
}

pub fn of_specs() -> Value {
    let mut schema = schema_for!(Document).to_value();
    without_null(&mut schema);
    schema
}

pub fn of_reports() -> Value {
    schema_for!(Report).to_value()
}

/// The values of an enum whose variants have doc comments, each with its comment.
pub fn described_values(schema: &Value) -> Vec<(&str, &str)> {
    let variants = schema["oneOf"].as_array().into_iter().flatten();
    variants
        .map(|variant| {
            let described = variant["const"].as_str().zip(variant["description"].as_str());
            described.unwrap_or_else(|| panic!("give a doc comment to {variant}"))
        })
        .collect()
}

#[test]
fn the_published_schemas_are_current() {
    assert_current("schemas/spec.schema.json", &format!("{:#}\n", of_specs()));
    assert_current("schemas/report.schema.json", &format!("{:#}\n", of_reports()));
}
