//! Follows docs/tutorial.md step by step.

use regex::Regex;

use super::*;
use crate::support::{project, read};

#[test]
fn the_tutorial_does_what_it_says() {
    let (page, top) = (read(project("docs/tutorial.md")), TempDir::new().unwrap());
    let (mut here, mut commands) = (top.path().to_owned(), 0);
    let block = Regex::new(r"(?ms)(?:(Write|Add to) `([^`]+)`:\n\n)?^```\w+\n(.*?)^```").unwrap();
    for block in block.captures_iter(&page) {
        if let Some(file) = block.get(2).map(|name| here.join(name.as_str())) {
            let before = if &block[1] == "Write" { String::new() } else { read(&file) + "\n" };
            write(file, before + &block[3]);
            continue;
        }
        for step in block[3].split("$ ").skip(1) {
            let (command, output) = step.split_once('\n').unwrap();
            if let Some(folder) = command.strip_prefix("cd ") {
                here.push(folder);
                continue;
            }
            let ran = in_folder(&here, command.strip_prefix("whymark ").unwrap());
            assert!(ran.code <= 1, "{command}: {ran:#?}");
            output.split("...\n").for_each(|stretch| assert_says(&ran.stdout, stretch));
            commands += 1;
            if command == "whymark new largest" {
                fix_the_seed(&here.join("largest/whymark.toml"));
            }
        }
    }
    assert!(commands >= 10);
}

/// The page allows for the luck of a fresh seed, but a test must not.
fn fix_the_seed(spec: &Path) {
    write(
        spec,
        Regex::new("seed = \"[0-9a-f]{32}\"")
            .unwrap()
            .replace(&read(spec), "seed = \"tutorial\"")
            .as_ref(),
    );
}
