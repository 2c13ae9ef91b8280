//! Reading every file of a problem package, which is a folder or an archive.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use super::archive::ArchiveError;
use super::entry::{Content, Entry};
use super::error::LoadError;
use super::limits::Quota;
use super::load::resolve_link;
use super::names;
use crate::model::Files;
use crate::syntax;

const LIMIT: Quota = Quota { bytes: 1 << 30, entries: 50_000 };
const MAX_LINK_HOPS: usize = 16;
/// Besides source code, a link may bring in files of these kinds from outside the package. Any
/// other could be one of the user's private files.
const SHARED_KINDS: [&str; 4] = ["in", "ans", "tex", "md"];

#[derive(Default)]
pub struct PackageFiles {
    pub files: Files,
    /// Those of the files that lie outside the package.
    pub from_outside: Vec<String>,
    /// Links that lead nowhere, or out of the package to what may not be read.
    pub broken_links: Vec<String>,
}

/// Nothing is left out for its size.
pub fn load_whole(path: &Path) -> Result<PackageFiles, LoadError> {
    let (top, mut package) = (Entry::on_disk(path)?, PackageFiles::default());
    let over_quota = |left| LoadError::about(&top.path, ArchiveError::over_quota(left, LIMIT));
    let entries = match &top.content {
        Content::Folder(root) => list_folder(root, &mut package)?,
        _ => follow_archived_links(&top.list_archive(LIMIT)?, &mut package),
    };
    let mut remaining = LIMIT;
    for entry in entries {
        if !remaining.try_take(entry.size) {
            return Err(over_quota(remaining));
        }
        package.files.insert(entry.path.clone(), entry.read()?.into());
    }
    Ok(package)
}

fn is_ignored(path: &str) -> bool {
    names::is_ignored(path.strip_suffix(".timelimit").unwrap_or(path))
}

/// At most one entry more than the limit allows.
fn list_folder(root: &Path, package: &mut PackageFiles) -> Result<Vec<Entry>, LoadError> {
    let relative = |path: &Path| {
        let inner = path.strip_prefix(root).unwrap_or(path).to_string_lossy();
        names::nfc(&inner.replace(std::path::MAIN_SEPARATOR, "/"))
    };
    let walk = WalkDir::new(root).min_depth(1).follow_links(true).sort_by_file_name();
    let mut walk = walk.into_iter().filter_entry(|item| !is_ignored(&relative(item.path())));
    let (mut entries, mut visited) = (Vec::new(), 0);
    while let Some(item) = walk.next().filter(|_| entries.len() <= LIMIT.entries) {
        visited += 1;
        if visited > 2 * LIMIT.entries {
            return Err(LoadError::new(format!(
                "the package holds over {} files and folders",
                LIMIT.entries
            )));
        }
        let item = match item {
            Ok(item) => item,
            Err(error) => {
                let path = error.path().unwrap_or(root);
                if !path.is_symlink() {
                    return Err(LoadError::unreadable(&relative(path), &error));
                }
                package.broken_links.extend(Some(relative(path)).filter(|p| !is_ignored(p)));
                continue;
            }
        };
        let path = relative(item.path());
        let unreadable = |error| LoadError::unreadable(&path, &error);
        let real = fs::canonicalize(item.path()).map_err(unreadable)?;
        if !real.starts_with(root) {
            let kind = real.extension().filter(|kind| Some(*kind) == item.path().extension());
            let is_shared = kind.is_some_and(|kind| {
                syntax::is_source(&path) || SHARED_KINDS.iter().any(|shared| kind == *shared)
            });
            if !(is_shared && real.is_file()) {
                if item.file_type().is_dir() {
                    walk.skip_current_dir();
                }
                package.broken_links.push(path);
                continue;
            }
            package.from_outside.push(path.clone());
        }
        // Pipes and devices are skipped: reading one might never end.
        let metadata = fs::metadata(&real).map_err(unreadable)?;
        if metadata.is_file() {
            entries.push(Entry { path, size: metadata.len(), content: Content::File(real) });
        }
    }
    Ok(entries)
}

/// The files, with each link replaced by the file or by the folder's files that it leads to.
fn follow_archived_links(members: &[Entry], package: &mut PackageFiles) -> Vec<Entry> {
    let files = members.iter().filter(|entry| !entry.is_folder() && !is_ignored(&entry.path));
    let listing: BTreeMap<&str, &Entry> = files.map(|entry| (entry.path.as_str(), entry)).collect();
    // Each has the path that it is to get, and the number of links that led to it.
    let mut waiting: Vec<_> =
        listing.values().map(|entry| (entry.path.clone(), *entry, 0)).collect();
    let (mut entries, mut followed) = (Vec::new(), 0);
    while let Some((path, entry, hops)) = waiting.pop() {
        let target = match &entry.content {
            Content::Archived(..) => {
                entries.push(Entry { path, ..entry.clone() });
                continue;
            }
            Content::ArchivedLink(target) if hops < MAX_LINK_HOPS && followed <= LIMIT.entries => {
                resolve_link(&entry.path, target).ok()
            }
            _ => None,
        };
        let beneath = target.iter().flat_map(|target| {
            let rest = |name: &'_ str| name.strip_prefix(target.as_str()).map(str::to_owned);
            let from_target = listing.range(target.as_str()..);
            from_target.map_while(move |(name, entry)| Some((rest(name)?, *entry)))
        });
        let beneath = beneath.filter(|(rest, _)| rest.is_empty() || rest.starts_with('/'));
        let before = waiting.len();
        waiting.extend(beneath.map(|(rest, entry)| (format!("{path}{rest}"), entry, hops + 1)));
        followed += waiting.len() - before;
        if waiting.len() == before {
            package.broken_links.push(path);
        }
    }
    entries
}
