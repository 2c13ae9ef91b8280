//! Which packages a course needs. Its tool's own environment has many that it never lists.

use itertools::Itertools;

use crate::languages::paths::file_name;
use crate::model::Files;
use crate::syntax::{self, ParsedFile, notebook};
use crate::text;

/// A module, and its package. An unknown module is not installed by its name, which may be anybody's.
const KNOWN: [(&str, &str); 19] = [
    ("numpy", "numpy"),
    ("pandas", "pandas"),
    // It draws with this.
    ("pandas", "matplotlib"),
    ("matplotlib", "matplotlib"),
    ("scipy", "scipy"),
    ("seaborn", "seaborn"),
    ("sklearn", "scikit-learn"),
    ("statsmodels", "statsmodels"),
    ("sympy", "sympy"),
    ("networkx", "networkx"),
    ("PIL", "pillow"),
    ("datascience", "datascience"),
    ("plotly", "plotly"),
    ("ipywidgets", "ipywidgets"),
    ("tqdm", "tqdm"),
    ("bs4", "beautifulsoup4"),
    ("nose", "nose"),
    ("pytest", "pytest"),
    ("cs50", "cs50"),
];
/// whymark stands in for these.
const TOOLS: [&str; 3] = ["otter-grader", "nbgrader", "okpy"];

fn name_of(requirement: &str) -> String {
    let is_gap = |c: char| !c.is_alphanumeric() && !"-_.".contains(c);
    requirement.split(is_gap).next().unwrap_or_default().to_lowercase().replace('_', "-")
}

pub fn requirements(files: &Files) -> Vec<String> {
    let lists = files.iter().filter(|(path, _)| file_name(path) == "requirements.txt");
    let text: String = lists.map(|(_, saved)| text::decode(saved) + "\n").collect();
    let lines = text.lines().map(|line| line.split(" #").next().unwrap_or(line).trim());
    lines.filter(|line| line.starts_with(char::is_alphanumeric)).map(String::from).collect()
}

/// The requirements, and the known packages that the files import.
pub fn packages(requirements: &[String], files: &Files) -> Vec<String> {
    let code = notebook::with_scripts(files.clone());
    let code = code.iter().filter(|(path, _)| path.ends_with(".py"));
    let imports =
        code.flat_map(|(path, saved)| syntax::imports(&ParsedFile::new(path, text::decode(saved))));
    let modules =
        imports.filter_map(|it| it.path.split('.').next().map(String::from)).collect_vec();
    let known = KNOWN.iter().filter(|(module, _)| modules.iter().any(|own| own == module));
    let all = requirements.iter().cloned().chain(known.map(|(_, package)| (*package).to_owned()));
    all.filter(|line| !TOOLS.contains(&&*name_of(line))).unique_by(|line| name_of(line)).collect()
}
