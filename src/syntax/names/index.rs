//! What a program's files declare for each other.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::file::IndexedFile;
use crate::syntax::bindings::Binding;
use crate::syntax::dialect::Dialect;
use crate::syntax::file::ParsedFile;
use crate::syntax::imports::{Import, ImportKind};
use crate::syntax::program::{Program, Scope};
use crate::syntax::tables::{NameKind, ScopeKind};

/// Bounds the work for each name.
pub const MAX_NAMESAKES: usize = 64;

/// The indexes of a file and of one of its bindings.
pub type BindingId = (usize, usize);

#[derive(Default)]
pub struct Index<'t> {
    pub files: Vec<IndexedFile<'t>>,
    pub program: Program<'t>,
    /// What is declared outside every class and function.
    globals: HashMap<String, Vec<BindingId>>,
    /// Fields and methods, each with its class where that is known.
    members: HashMap<String, Vec<(Option<String>, BindingId)>>,
    kinds: HashMap<String, Vec<NameKind>>,
    /// By path, without an extension and without `/__init__`, `/index` or `/mod`.
    modules: HashMap<&'t str, usize>,
    /// Every ending of a file's path: `lib/a.h` and `a.h`.
    endings: HashSet<&'t str>,
    packages: HashSet<String>,
}

impl<'t> Index<'t> {
    pub fn new(files: &[(&'t str, &'t ParsedFile)]) -> Index<'t> {
        let mut index = Index::default();
        for (at, &(path, parsed)) in files.iter().enumerate() {
            index.program.read(path, parsed);
            index.files.push(IndexedFile::new(path, parsed));
            let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
            let folder =
                ["/__init__", "/index", "/mod"].iter().find_map(|end| stem.strip_suffix(end));
            index.modules.extend([stem].into_iter().chain(folder).map(|module| (module, at)));
            let starts = path.match_indices('/').map(|(slash, _)| slash + 1);
            index.endings.extend([0].into_iter().chain(starts).map(|start| &path[start..]));
            index.packages.insert(index.files[at].package.clone());
            (0..index.files[at].bindings.all.len()).for_each(|binding| index.add((at, binding)));
        }
        index
    }

    fn add(&mut self, id: BindingId) {
        let (file, binding) = (&self.files[id.0], *self.binding(id));
        let name = file.name_of(&binding).into_owned();
        let is_promoted = binding.declaration.kind() == "property_promotion_parameter";
        let around = file.bindings.scopes[binding.scope].kind;
        let class = self.scope_at(id.0, binding.name.start_byte()).and_then(|s| s.class.clone());
        let kinds = self.kinds.entry(name.clone()).or_default();
        if !kinds.contains(&binding.kind) {
            kinds.push(binding.kind);
        }
        if binding.kind == NameKind::Label {
        } else if around == ScopeKind::Class || binding.object.is_some() || is_promoted {
            // The name of a class stands within it, so the one round it is the holder.
            let outer = |class: String| self.program.classes.get(&class)?.outer.clone();
            let class = if binding.kind == NameKind::Class { class.and_then(outer) } else { class };
            let name = file.folded(name.trim_start_matches('$')).into_owned();
            self.members.entry(name).or_default().push((class, id));
        } else if matches!(around, ScopeKind::File | ScopeKind::Namespace) {
            if binding.kind == NameKind::Module {
                self.packages.insert(name.clone());
            }
            self.globals.entry(name).or_default().push(id);
        }
    }

    pub fn binding(&self, (file, binding): BindingId) -> &Binding<'t> {
        &self.files[file].bindings.all[binding]
    }

    pub fn scope_at(&self, file: usize, offset: usize) -> Option<&Scope> {
        self.program.scope_at(self.files[file].path, offset)
    }

    /// Whether the program declares the name anywhere as one of these.
    pub fn declares(&self, name: &str, kinds: &[NameKind]) -> bool {
        self.kinds.get(name).is_some_and(|found| found.iter().any(|kind| kinds.contains(kind)))
    }

    /// In the language of the file `user`.
    pub fn members(&self, user: usize, name: &str) -> Vec<(Option<&str>, BindingId)> {
        let all = self.members.get(name.trim_start_matches('$')).into_iter().flatten();
        let all = all.take(MAX_NAMESAKES).map(|(class, id)| (class.as_deref(), *id));
        all.filter(|(_, id)| self.files[id.0].dialect == self.files[user].dialect).collect()
    }

    /// What a package or a namespace declares under this name, and the file `user` can see.
    pub fn globals(&self, user: usize, package: &str, name: &str) -> Vec<BindingId> {
        let is_seen = |&id: &BindingId| {
            let (file, binding) = (&self.files[id.0], self.binding(id));
            let is_source = Path::new(file.path).extension().is_some_and(|end| {
                ["c", "cc", "cpp", "cxx", "c++"]
                    .iter()
                    .any(|source| end.eq_ignore_ascii_case(source))
            });
            let is_linked = binding.kind == NameKind::Function
                && !file.text_of(binding.declaration).starts_with("static");
            file.dialect == self.files[user].dialect
                && file.package_of(binding.scope) == package
                && (id.0 == user || !is_source || is_linked)
        };
        let all = self.globals.get(name).into_iter().flatten().take(MAX_NAMESAKES);
        all.copied().filter(is_seen).collect()
    }

    pub fn has_package(&self, package: &str) -> bool {
        !package.is_empty() && self.packages.contains(package)
    }

    /// The file that a dotted path of Python's or Rust's means. It is looked for beside the user,
    /// then in each folder above. A file that imports its own name means the library's.
    pub fn module(&self, user: usize, dotted: &str) -> Option<usize> {
        let (path, wanted) = (self.files[user].path, dotted.replace('.', "/"));
        let folders = path.rmatch_indices('/').map(|(slash, _)| &path[..=slash]).chain([""]);
        let mut found =
            folders.filter_map(|folder| self.modules.get(&*format!("{folder}{wanted}")));
        let is_alike = |file: &&usize| self.files[**file].dialect == self.files[user].dialect;
        found.find(is_alike).copied().filter(|&file| file != user)
    }

    /// Whether a name in quotes means one of the program's files.
    pub fn is_own_file(&self, user: usize, import: &Import) -> bool {
        let path = import.path.trim_start_matches(['.', '/']);
        import.kind == ImportKind::Quoted
            && match self.files[user].dialect {
                // Node takes a bare name for a package, whatever lies beside the program.
                Some(Dialect::JavaScript) => {
                    let has = |end: &&str| self.endings.contains(&*format!("{path}{end}"));
                    path != import.path && ["", ".js", "/index.js"].iter().any(has)
                }
                Some(Dialect::Python) => self.module(user, path).is_some(),
                _ => self.endings.contains(path),
            }
    }
}
