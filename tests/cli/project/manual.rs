//! The README and docs/ say what is true: their commands run and print what is shown, and their
//! links lead somewhere.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use regex::Regex;
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::support::{launcher, project, read, run, whymark, with_pytest, write};

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(project(folder)).sort_by_file_name().into_iter();
    entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file())
}

fn pages() -> Vec<PathBuf> {
    let docs = files_in("docs").filter(|path| path.extension().is_some_and(|it| it == "md"));
    docs.chain(["README.md", "ARCHITECTURE.md", "examples/course/README.md"].map(project)).collect()
}

/// A fenced block of a page.
struct Block {
    /// What follows the fence, such as `sh`.
    kind: String,
    text: String,
    /// The file that the page says to "Write" it as, or to "Add to".
    file: Option<String>,
    is_added: bool,
}

fn blocks(page: &Path) -> Vec<Block> {
    let fence = r"(?ms)(?:(Write|Add to) `([^`]+)`:\n\n)?^```(\w+)\n(.*?)^```";
    let block = |found: regex::Captures<'_>| Block {
        kind: found[3].to_owned(),
        text: found[4].to_owned(),
        file: found.get(2).map(|name| name.as_str().to_owned()),
        is_added: found.get(1).is_some_and(|verb| verb.as_str() == "Add to"),
    };
    Regex::new(fence).unwrap().captures_iter(&read(page)).map(block).collect()
}

impl Block {
    /// Each command, with the output that is shown for it.
    fn commands(&self) -> Vec<(String, String)> {
        let text = self.text.replace("\\\n", "");
        match self.kind.as_str() {
            "console" => {
                let steps = format!("\n{text}");
                let steps = steps.split("\n$ ").skip(1);
                let parts = steps.map(|step| step.split_once('\n').unwrap_or((step, "")));
                parts.map(|(command, shown)| (command.to_owned(), shown.to_owned())).collect()
            }
            // Other commands there install or build something, and a script is for another machine.
            "sh" if !text.starts_with("#!") => {
                let is_run = |line: &&str| line.starts_with("whymark ") || line.starts_with("cp ");
                text.lines().filter(is_run).map(|line| (line.to_owned(), String::new())).collect()
            }
            _ => Vec::new(),
        }
    }
}

#[test]
fn the_readme_shows_a_real_report() {
    let [commands, shown, ..] = &blocks(&project("README.md"))[..] else { panic!("no report") };
    let (command, _) = &commands.commands()[0];
    let ran = run(whymark().args(command.split(' ').skip(1)).current_dir(project(""))).exits(1);
    // The first two lines name the machine's toolchain and its confinement.
    assert_eq!(
        ran.stdout.lines().skip(2).collect::<Vec<_>>(),
        shown.text.lines().skip(2).collect::<Vec<_>>()
    );
    assert_eq!(
        ran.stdout.lines().next().unwrap().rsplit("  ").next(),
        shown.text.lines().next().unwrap().rsplit("  ").next()
    );
}

fn without_blocks(page: &Path) -> String {
    Regex::new(r"(?ms)^```.*?^```").unwrap().replace_all(&read(page), "").into_owned()
}

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|c| c.is_alphanumeric() || "-_".contains(*c)).collect()
    };
    without_blocks(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

#[test]
fn every_link_leads_somewhere() {
    let links = Regex::new(r"\]\(([^)#:]*)(?:#([^)]*))?\)").unwrap();
    let mut broken = Vec::new();
    for page in pages() {
        for link in links.captures_iter(&without_blocks(&page)) {
            let file =
                if link[1].is_empty() { page.clone() } else { page.with_file_name(&link[1]) };
            let has =
                |anchor: regex::Match<'_>| anchors(&file).iter().any(|it| it == anchor.as_str());
            if !(file.exists() && link.get(2).is_none_or(has)) {
                broken.push(format!("{}: {}", page.display(), &link[0]));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_index_lists_every_page() {
    let index = read(project("docs/README.md"));
    for page in pages().iter().filter_map(|page| page.strip_prefix(project("docs")).ok()) {
        let link = format!("]({})", page.display());
        assert!(page.ends_with("README.md") || index.contains(&link), "nothing has {link}");
    }
}

#[test]
fn every_page_that_the_code_names_exists() {
    let names = Regex::new(r"\bdocs/[\w/-]+\.md").unwrap();
    for file in files_in("src") {
        let text = String::from_utf8_lossy(&std::fs::read(&file).unwrap()).into_owned();
        for name in names.find_iter(&text).map(|name| name.as_str()) {
            assert!(project(name).exists(), "{} names {name}", file.display());
        }
    }
}

fn copy(from: &str, to: &Path) {
    for file in files_in(from) {
        write(to.join(file.strip_prefix(project(from)).unwrap()), read(&file));
    }
}

/// Lays out what a page's commands speak of, and gives the folder to run them in.
fn lay_out(page: &Path, top: &Path) -> PathBuf {
    copy("examples/course", top);
    let mut place = top.to_owned();
    if page.ends_with("students.md") {
        run(&mut shell("whymark publish lab2 --for student --out kit", top)).exits(0);
        place.push("kit");
        copy("examples/course/jo", &place);
    }
    copy("examples/cave/wrong/reversed", &place.join("my-cave"));
    copy("examples/match3/wrong/no-cascade", &place.join("my-match3"));
    place
}

fn shell(command: &str, place: &Path) -> Command {
    let whymark = with_pytest();
    let variables = || whymark.get_envs().filter_map(|(name, value)| Some((name, value?)));
    let binaries = Path::new(whymark.get_program()).parent().unwrap();
    let mut line =
        format!("PATH={binaries:?}:$PATH; exec {}", command.split(" # ").next().unwrap());
    if command.starts_with("whymark publish") {
        // Packing a debug build takes long, and it is too large for some platforms.
        line += &format!(" --binary {:?}", launcher());
    } else if command.starts_with("whymark mark") {
        line += " --no-open";
    }
    let mut shell = Command::new("bash");
    shell.args(["-c", &line]).envs(variables()).current_dir(place);
    shell
}

/// The server runs until it is stopped, so it is enough that it gives its address.
fn assert_serves(command: &mut Command) {
    let mut server = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
    let has_address = lines.any(|line| line.unwrap().contains("http://127.0.0.1:"));
    server.kill().unwrap();
    server.wait().unwrap();
    assert!(has_address, "{command:?}");
}

/// Whether `output` has the stretches of `shown` in order. `...` parts them, and spacing is free.
fn has_shown(output: &str, shown: &str) -> bool {
    let squeezed = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let output = squeezed(output);
    let mut stretches = shown.split("...").map(squeezed);
    stretches.try_fold(&*output, |rest, stretch| Some(rest.split_once(&stretch)?.1)).is_some()
}

/// Does what a page says, and counts its commands.
fn follow(page: &Path) -> usize {
    let top = TempDir::new().unwrap();
    let (place, mut count) = (lay_out(page, top.path()), 0);
    for block in blocks(page) {
        if let Some(file) = block.file.as_ref().map(|name| place.join(name)) {
            let before = if block.is_added { read(&file) + "\n" } else { String::new() };
            write(file, before + &block.text);
        }
        // The README's report has a test of its own.
        for (command, shown) in block.commands().iter().filter(|it| !it.0.contains(" examples/")) {
            count += 1;
            if command.starts_with("whymark mark") {
                assert_serves(&mut shell(command, &place));
                continue;
            }
            let ran = run(&mut shell(command, &place));
            let may_find_fault =
                ["whymark check", "whymark hunt"].iter().any(|start| command.starts_with(start));
            let has_run = ran.code == 0 || (ran.code == 1 && may_find_fault);
            assert!(
                has_run && has_shown(&ran.stdout, shown),
                "{}: {command}: exit code {}\n{}{}",
                page.display(),
                ran.code,
                ran.stdout,
                ran.stderr
            );
        }
    }
    count
}

#[test]
fn every_command_in_the_manual_runs() {
    // The tutorial has a test of its own, which fixes its seed.
    let pages = pages().into_iter().filter(|page| !page.ends_with("tutorial.md"));
    assert!(pages.map(|page| follow(&page)).sum::<usize>() > 70);
}
