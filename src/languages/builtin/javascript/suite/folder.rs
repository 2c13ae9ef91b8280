//! The folder that JavaScript's tests run in. A student's settings and packages have no say.

use std::collections::BTreeSet;

use super::super::calls::is_module;
use crate::languages::build::BuildContext;
use crate::languages::paths::{file_name, folder, normalize};
use crate::languages::ranking::Ranking;
use crate::languages::suite::{self, Arrangement, Subject, Suite};
use crate::model::{Files, Finding};
use crate::syntax::{self, imports};
use crate::text;

const MANIFEST: &str = "package.json";
pub const MODULES_FLAG: &str = "--experimental-vm-modules";
/// What Node, Jest and Babel read by themselves.
pub const SETTINGS: [&str; 12] = [
    MANIFEST,
    "jest.config.js",
    "jest.config.cjs",
    "jest.config.mjs",
    "jest.config.json",
    "babel.config.js",
    "babel.config.cjs",
    "babel.config.mjs",
    "babel.config.json",
    ".babelrc",
    ".babelrc.js",
    ".babelrc.json",
];

fn has_no_say(path: &str) -> bool {
    let name = file_name(path);
    ["jest.config.", "babel.config.", ".babelrc", "package-lock."]
        .iter()
        .any(|it| name.starts_with(it))
        || name == MANIFEST
        || path
            .split('/')
            .any(|part| ["node_modules", "__mocks__", "__snapshots__"].contains(&part))
}

pub fn subjects(reference: &Files, instructors: &Files) -> Vec<Subject> {
    let mut subjects = suite::subjects(reference, instructors);
    subjects.retain(|subject| !has_no_say(&subject.path));
    subjects
}

pub fn arrange(mut files: Files, suite: &Suite, ranking: &Ranking) -> Result<Arrangement, Finding> {
    files.retain(|path, _| !has_no_say(path));
    suite::by_path(files, suite, ranking)
}

/// Where staff have no `package.json`, the code shows whether `.js` files are modules.
pub fn working_folder(context: &BuildContext) -> Files {
    let mut folder = suite::working_folder(&context.files, &context.plan.places, &context.suite);
    if !folder.contains_key(MANIFEST) {
        let mut scripts =
            context.suite.test_files.iter().chain(
                context.plan.sources.iter().take(1).flat_map(|it| context.plan.places.get(it)),
            );
        let has_modules =
            scripts.find(|path| path.ends_with(".js")).is_some_and(|path| is_module(path, &folder));
        folder.insert(
            MANIFEST.to_owned(),
            if has_modules { r#"{"type": "module"}"# } else { "{}" }.into(),
        );
    }
    folder
}

/// Whether Jest runs the tests as Node's own modules, which it does only with a flag. Staff's script
/// says so, or else there are modules and no settings for Babel to translate them by.
pub fn has_native_modules(folder: &Files) -> bool {
    let manifest = folder.get(MANIFEST).map(|saved| serde_json::from_str(&text::decode(saved)));
    let manifest: serde_json::Value = manifest.and_then(Result::ok).unwrap_or_default();
    let has_flag = manifest["scripts"]["test"].as_str().is_some_and(|it| it.contains(MODULES_FLAG));
    let mut settings = SETTINGS.iter().filter(|name| folder.contains_key(**name));
    let has_babel = manifest["babel"].is_object() || settings.any(|name| name.contains("babel"));
    let has_modules = manifest["type"] == "module" || folder.keys().any(|it| it.ends_with(".mjs"));
    has_flag || has_modules && !has_babel
}

/// The instructor's files that the student's code imports. It is an error if one is the tests' own.
pub fn reached(context: &BuildContext) -> Result<Vec<String>, String> {
    let (suite, own) = (&context.suite, suite::placed_files(context));
    let resolve = |user: &str, written: &str| {
        let base = normalize(&[folder(user), written].concat());
        let mut places = ["", ".js", ".cjs", ".mjs", ".json", "/index.js"]
            .map(|end| format!("{base}{end}"))
            .into_iter();
        places.find(|place| {
            written.starts_with('.') && (own.contains_key(place) || suite.files.contains_key(place))
        })
    };
    let mut waiting = Vec::from_iter(suite.subjects.iter().map(|subject| subject.path.clone()));
    let (mut seen, mut reached) = (BTreeSet::from_iter(waiting.clone()), Vec::new());
    while let Some(user) = waiting.pop() {
        let Some(saved) = own.get(&user).filter(|_| syntax::is_source(&user)) else { continue };
        for used in
            imports(&suite::parse(&user, saved)).iter().filter_map(|it| resolve(&user, &it.path))
        {
            if suite.private.contains(&used) {
                return Err(format!("{user} imports {used}, which belongs to the tests"));
            } else if seen.insert(used.clone()) {
                if own.contains_key(&used) { waiting.push(used) } else { reached.push(used) }
            }
        }
    }
    Ok(reached)
}
