//! Reading the `[dependencies]` table.

use std::collections::BTreeSet;

use super::files::{TestFiles, find};
use super::tables::items;
use crate::languages::paths::folder;
use crate::languages::{Dependencies, LOCK_FILE, MavenProject, NpmProject};
use crate::model::{AuthorError, Files};
use crate::runner::cache_folder;
use crate::spec::dir::SpecDir;
use crate::spec::document::Document;
use crate::spec::source::SpecSource;
use crate::text;

/// Adds what the frameworks of `tests` and the kinds of criterion need.
pub fn read_dependencies(
    document: &Document,
    tests: &[TestFiles],
    source: &SpecSource,
    dir: &mut SpecDir,
) -> Result<Dependencies, AuthorError> {
    let (table, mut jars) = (document.dependencies.clone().unwrap_or_default(), Files::new());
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
    let maven =
        read_maven(items(&table.maven), dir).map_err(|e| source.point(e, "dependencies.maven"))?;
    jars.extend(maven.iter().flat_map(|project| project.jars.clone()).flatten());
    let (mut pip, mut apt, mut npm) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
    let of_kinds = document.criteria.iter().filter_map(|table| Some(table.kind()?.1.packages()));
    let of_tests = tests.iter().map(|tests| (tests.framework.packages)(&tests.files, &jars));
    for packages in of_tests.chain(of_kinds) {
        pip.extend(packages.pip.into_iter().map(String::from));
        npm.extend(packages.npm);
        apt.extend(packages.apt.into_iter().map(String::from));
    }
    Ok(Dependencies {
        jars: Dependencies::jar_folder(jars),
        pip: items(&table.pip).to_vec(),
        apt: items(&table.apt).to_vec(),
        npm: read_npm(table.npm.as_deref(), &npm, dir)
            .map_err(|e| source.point(e, "dependencies.npm"))?,
        maven,
        framework_pip: pip.into_iter().collect(),
        framework_apt: apt.into_iter().collect(),
        setup_command: format!("whymark setup {}", text::quoted(&source.name)),
    })
}

fn read_maven(items: &[String], dir: &mut SpecDir) -> Result<Option<MavenProject>, AuthorError> {
    let pom = match items {
        [] => return Ok(None),
        [path] if path.ends_with(".xml") => text::decode(&dir.read(path)?),
        coordinates => MavenProject::pom_of(coordinates).map_err(|written| {
            AuthorError::new(format!("`{written}` is not a library's coordinates"))
                .help("write \"group:artifact:version\" for each, or name one pom.xml")
        })?,
    };
    Ok(Some(MavenProject::new(pom, cache_folder())))
}

fn read_npm(
    path: Option<&str>,
    frameworks: &[&str],
    dir: &mut SpecDir,
) -> Result<Option<NpmProject>, AuthorError> {
    let saved = path.map(|path| dir.read(path)).transpose()?;
    let lock = path.map(|path| [folder(path), LOCK_FILE].concat()).filter(|lock| dir.is_file(lock));
    let lock = lock.map(|lock| dir.read(&lock)).transpose()?;
    NpmProject::new(saved.as_deref(), lock, frameworks).map_err(|why| {
        AuthorError::new(format!("this is not a package.json: {why}")).help("name npm's own file")
    })
}
