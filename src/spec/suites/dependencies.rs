//! Reading the `[dependencies]` table.

use std::collections::BTreeSet;

use super::files::{TestFiles, find};
use super::tables::{DependenciesTable, items};
use crate::languages::Dependencies;
use crate::model::{AuthorError, Files};
use crate::spec::dir::SpecDir;
use crate::spec::source::SpecSource;
use crate::text;

/// Adds what the frameworks of `tests` need.
pub fn read_dependencies(
    table: &DependenciesTable,
    tests: &[TestFiles],
    source: &SpecSource,
    dir: &mut SpecDir,
) -> Result<Dependencies, AuthorError> {
    let mut jars = Files::new();
    for (path, saved) in
        find(items(&table.jars), dir).map_err(|e| source.point(e, "dependencies.jars"))?
    {
        match (path.ends_with(".jar"), saved.starts_with(b"PK")) {
            (true, true) => {
                drop(jars.insert(path.rsplit('/').next().unwrap_or(&path).to_owned(), saved))
            }
            (true, false) => {
                return Err(source.error(
                    "dependencies.jars",
                    format!("{} is not a jar", dir.display(&path)),
                    "download it again",
                ));
            }
            (false, _) => {}
        }
    }
    let is_requirement = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_alphanumeric()) && !name.contains(char::is_control)
    };
    let is_package = |name: &str| {
        is_requirement(name) && name.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    };
    for (key, list, is_valid) in [
        ("pip", &table.pip, &is_requirement as &dyn Fn(&str) -> bool),
        ("apt", &table.apt, &is_package),
    ] {
        if let Some((number, name)) =
            items(list).iter().enumerate().find(|(_, name)| !is_valid(name))
        {
            let help = "give each package as an item of its own, without options";
            return Err(source.error(
                &format!("dependencies.{key}.{number}"),
                format!("`{name}` is not the name of a package"),
                help,
            ));
        }
    }
    let (mut pip, mut apt) = (BTreeSet::new(), BTreeSet::new());
    for packages in tests.iter().map(|tests| (tests.framework.packages)(&tests.files, &jars)) {
        pip.extend(packages.pip.into_iter().map(String::from));
        apt.extend(packages.apt.into_iter().map(String::from));
    }
    Ok(Dependencies {
        jars: Dependencies::jar_folder(jars),
        pip: items(&table.pip).to_vec(),
        apt: items(&table.apt).to_vec(),
        framework_pip: pip.into_iter().collect(),
        framework_apt: apt.into_iter().collect(),
        setup_command: format!("whymark setup {}", text::quoted(&source.name)),
    })
}
