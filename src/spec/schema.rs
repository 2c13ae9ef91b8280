//! Checks the published JSON Schemas and the reference of keys against the types they describe.

use std::path::{Path, PathBuf};
use std::{env, fs};

use schemars::schema_for;
use serde_json::Value;

use super::document::Document;
use crate::model::Report;

fn docs(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(path)
}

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

fn of_specs() -> Value {
    let mut schema = schema_for!(Document).to_value();
    without_null(&mut schema);
    schema
}

#[test]
fn the_published_schemas_are_current() {
    let of_reports = schema_for!(Report).to_value();
    for (name, schema) in
        [("schemas/spec.schema.json", of_specs()), ("schemas/report.schema.json", of_reports)]
    {
        let generated = format!("{schema:#}\n");
        if env::var_os("UPDATE_SCHEMAS").is_some() {
            fs::write(docs(name), &generated).unwrap();
        }
        let is_current = fs::read_to_string(docs(name)).unwrap() == generated;
        assert!(is_current, "docs/{name} is stale; run `UPDATE_SCHEMAS=1 cargo test --lib schema`");
    }
}

fn keys(schema: &Value) -> Vec<&str> {
    match schema {
        Value::Array(items) => items.iter().flat_map(keys).collect(),
        Value::Object(fields) => {
            let own = fields
                .get("properties")
                .and_then(Value::as_object)
                .into_iter()
                .flat_map(|own| own.keys());
            own.map(String::as_str).chain(fields.values().flat_map(keys)).collect()
        }
        _ => Vec::new(),
    }
}

#[test]
fn the_reference_describes_every_key() {
    let (schema, page) = (of_specs(), fs::read_to_string(docs("spec.md")).unwrap());
    let is_described = |key: &&str| {
        [format!("`{key}`"), format!("[{key}]"), format!("[{key}.")]
            .iter()
            .any(|form| page.contains(form))
    };
    let keys = keys(&schema);
    assert!(keys.len() > 60);
    assert_eq!(keys.into_iter().filter(|key| !is_described(key)).collect::<Vec<_>>(), [""; 0]);
}
