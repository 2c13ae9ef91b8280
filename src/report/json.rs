//! The record, from which every other format is drawn.

pub fn render(value: &impl serde::Serialize) -> String {
    // Plain data with string keys cannot fail to serialise.
    let json = serde_json::to_string_pretty(value).unwrap_or_default();
    // GitHub Actions obeys `##[` anywhere in a log. It can only stand inside a string here.
    json.replace("##[", "#\\u0023[") + "\n"
}
