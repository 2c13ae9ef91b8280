//! Giving each word its meaning, through imports and aliases.

use std::collections::HashMap;

use super::file::Access;
use super::index::{BindingId, Index, MAX_NAMESAKES};
use super::meaning::{FileNames, Meaning, NameUse, Origin};
use super::members::origin_of;
use crate::syntax::bindings::FILE_SCOPE;
use crate::syntax::dialect::Dialect;
use crate::syntax::file::ParsedFile;
use crate::syntax::imports::{Import, ImportKind};
use crate::syntax::nodes::{bare, is_name, is_one_of, member, without_type_arguments};
use crate::syntax::program::is_this;
use crate::syntax::tables::{self, NameKind};
use crate::syntax::token::Kind;

/// The most aliases and imports that are followed for one name.
const MAX_DEPTH: usize = 24;
/// These bound the work on a long chain of members.
const MAX_PATHS: usize = 16;
const MAX_PATH_BYTES: usize = 200;

/// One for each file, in their order.
pub fn resolve_names<'t>(files: &[(&'t str, &'t ParsedFile)]) -> Vec<FileNames<'t>> {
    let index = Index::new(files);
    let mut resolver =
        Resolver { index: &index, words: HashMap::new(), exports: HashMap::new(), depth: 0 };
    (0..files.len()).map(|file| resolver.file_names(file)).collect()
}

struct Resolver<'i, 't> {
    index: &'i Index<'t>,
    /// By file and token.
    words: HashMap<(usize, usize), Meaning>,
    /// By file and name.
    exports: HashMap<(usize, String), Option<Meaning>>,
    depth: usize,
}

impl<'t> Resolver<'_, 't> {
    fn file_names(&mut self, user: usize) -> FileNames<'t> {
        let file = &self.index.files[user];
        let tokens = file.tokens.iter().enumerate().map(|(at, token)| NameUse {
            token: token.clone(),
            text: file.word(at),
            meaning: (token.kind == Kind::Word).then(|| self.word(user, at)),
            is_declaration: file.sites.contains_key(&token.span.end),
        });
        let tokens = tokens.collect();
        let of_library = |import: &Import| !self.imported(user, import, None).is_own();
        let (library_imports, mut own_imports): (_, Vec<Import>) =
            file.imports.iter().cloned().partition(of_library);
        let standard = tables::of(file.dialect).standard_modules;
        own_imports.retain(|own| {
            !standard.split(' ').any(|name| own.path.split('.').next() == Some(name))
        });
        FileNames { path: file.path, dialect: file.dialect, tokens, library_imports, own_imports }
    }

    fn word(&mut self, user: usize, at: usize) -> Meaning {
        if let Some(known) = self.words.get(&(user, at)) {
            return known.clone();
        }
        // This is also what a name that is defined by itself comes to.
        let unresolved = Meaning::own(Origin::OwnVariable);
        if self.depth >= MAX_DEPTH {
            return unresolved;
        }
        self.words.insert((user, at), unresolved);
        self.depth += 1;
        let mut meaning = self.resolve(user, at);
        self.depth -= 1;
        meaning.paths.retain(|path| path.len() <= MAX_PATH_BYTES);
        meaning.paths.truncate(MAX_PATHS);
        self.words.insert((user, at), meaning.clone());
        meaning
    }

    fn resolve(&mut self, user: usize, at: usize) -> Meaning {
        let (index, file) = (self.index, &self.index.files[user]);
        let (text, span) = (file.word(at), &file.tokens[at].span);
        if is_this(text) {
            return Meaning::library(text);
        }
        if let Some(&site) = file.sites.get(&span.end) {
            let binding = index.binding((user, site));
            return match binding.kind {
                _ if binding.key == Some(binding.name) => self.declared(&[(user, site)]),
                NameKind::Prototype
                    if !index.declares(text, &[NameKind::Function])
                        && index.members(user, text).is_empty() =>
                {
                    Meaning::library(text)
                }
                kind => Meaning::own(origin_of(kind)),
            };
        }
        let statement = file.imports_at(span.start);
        if statement
            .first()
            .is_some_and(|import| import.kind != ImportKind::Quoted || !import.names.is_empty())
        {
            return self.within_import(user, statement, text);
        }
        match file.access(at) {
            Some((access, before)) => self.member(user, at, access, before),
            None => self.bare_name(user, at),
        }
    }

    fn bare_name(&mut self, user: usize, at: usize) -> Meaning {
        let (index, file) = (self.index, &self.index.files[user]);
        let name = file.folded(file.word(at));
        let in_scope = index.in_scope(user, at);
        let is_local = in_scope.first().is_some_and(|&id| index.binding(id).scope != FILE_SCOPE);
        let imported = if is_local { None } else { self.imported_as(user, &name) };
        match imported {
            // After `from math import sqrt`, a `def sqrt` replaces it, and the other way round.
            Some((start, meaning)) => {
                let is_later = |&id: &BindingId| index.binding(id).name.start_byte() > start;
                if !in_scope.iter().any(is_later) {
                    return meaning;
                }
            }
            None if in_scope.is_empty() => return self.undeclared(user, at),
            None => {}
        }
        self.declared(&in_scope)
    }

    /// A bare name that its own file neither declares nor imports by name.
    fn undeclared(&mut self, user: usize, at: usize) -> Meaning {
        let (index, file) = (self.index, &self.index.files[user]);
        let name = file.folded(file.word(at));
        let in_packages = index.in_packages(user, at);
        if !in_packages.is_empty() {
            return self.declared(&in_packages);
        }
        if let Some(meaning) = self.under_wildcards(user, &name) {
            return meaning;
        }
        if file.is(Dialect::Rust) && ["crate", "super"].contains(&&*name) {
            return Meaning::own(Origin::OwnModule(None));
        }
        let mut meaning = Meaning::library(&*name);
        let wildcards = file.wildcards.iter().take(MAX_PATHS).map(|&at| &file.imports[at].path);
        let mut packages: Vec<&str> = wildcards.map(|path| path.trim_end_matches(".*")).collect();
        if file.is(Dialect::Java) {
            packages.push("java.lang");
        }
        meaning.paths.extend(packages.iter().map(|package| format!("{package}.{name}")));
        // A macro's body may name a variable of the place where it is used.
        let is_in_macro =
            file.is(Dialect::C) && file.leaf(at).is_none_or(|leaf| leaf.kind() == "preproc_arg");
        if is_in_macro
            && !file.is_called(at)
            && index.declares(&name, &[NameKind::Variable, NameKind::Parameter])
        {
            meaning.origin = Origin::Unsure;
        }
        meaning
    }

    /// What the program's own modules give under this name, if they are imported whole.
    fn under_wildcards(&mut self, user: usize, name: &str) -> Option<Meaning> {
        let file = &self.index.files[user];
        file.wildcards.iter().take(MAX_NAMESAKES).find_map(|&at| {
            let import = &file.imports[at];
            match self.path(user, import.path.trim_end_matches(".*")).origin {
                Origin::OwnModule(Some(module)) => self.export(module, name),
                Origin::OwnModule(None) | Origin::OwnClass if !file.is(Dialect::C) => {
                    let is_in_class =
                        file.is(Dialect::Rust) || import.path.contains(char::is_uppercase);
                    self.anywhere(user, name).filter(|_| is_in_class)
                }
                _ => None,
            }
        })
    }

    /// For a member of a namespace or a class that is known to be the program's own.
    fn anywhere(&self, user: usize, name: &str) -> Option<Meaning> {
        let kinds = [NameKind::Class, NameKind::Function, NameKind::Module];
        let kind = kinds.into_iter().find(|&kind| self.index.declares(name, &[kind]));
        let field = || self.index.members(user, name).first().map(|_| NameKind::Variable);
        kind.or_else(field).map(|kind| Meaning::own(origin_of(kind)))
    }

    /// The library's thing that one of these is another name for, or else the first of them.
    fn declared(&mut self, bindings: &[BindingId]) -> Meaning {
        let index = self.index;
        let Some(&first) = bindings.first() else { return Meaning::own(Origin::OwnVariable) };
        let alias = bindings.iter().find_map(|&id| self.alias(id));
        alias.unwrap_or_else(|| match index.binding(first) {
            binding if binding.kind == NameKind::Module => {
                let name = index.files[first.0].text_of(binding.name);
                let is_inline = binding.declaration.child_by_field_name("body").is_some();
                let module = index.module(first.0, name).filter(|_| !is_inline);
                Meaning { origin: Origin::OwnModule(module), paths: vec![name.to_owned()] }
            }
            binding => Meaning::own(origin_of(binding.kind)),
        })
    }

    /// What a name stands for after `m = math`, `const {sqrt} = Math` or `#define S sort`.
    fn alias(&mut self, id: BindingId) -> Option<Meaning> {
        let (file, binding) = (&self.index.files[id.0], self.index.binding(id));
        let is_namespace_alias = binding.declaration.kind() == "namespace_alias_definition";
        let value =
            if is_namespace_alias { binding.name.next_named_sibling() } else { binding.value };
        let value = without_type_arguments(bare(value.filter(|_| !binding.is_element)?));
        let last = file.last_token(value)?;
        let is_named = is_name(value)
            || member(value).is_some()
            || is_one_of("preproc_arg nested_namespace_specifier", value);
        let is_import = file
            .imports_at(value.start_byte())
            .first()
            .is_some_and(|import| import.span.end == value.end_byte());
        let is_alias =
            is_named && binding.type_node.is_none_or(|_| binding.kind == NameKind::Class);
        if !(is_alias || is_import) || is_this(file.word(last)) {
            return None;
        }
        let mut meaning = self.ending_at(id.0, last)?;
        if let Some(key) = binding.key {
            meaning = self.member_of(id.0, &meaning, file.text_of(key))?;
        }
        let is_rooted = meaning.paths.first().is_some_and(|path| !path.starts_with('.'));
        let is_followed = match meaning.origin {
            Origin::Library => is_rooted || binding.kind == NameKind::Macro,
            Origin::OwnModule(_) => true,
            _ => false,
        };
        is_followed.then_some(meaning)
    }

    /// The meaning of the name, or of the `require(...)`, that ends with this token.
    fn ending_at(&mut self, user: usize, at: usize) -> Option<Meaning> {
        let file = &self.index.files[user];
        let token = &file.tokens[at];
        if token.kind == Kind::Word {
            return Some(self.word(user, at));
        }
        let import = file.imports_at(token.span.start).first()?;
        (import.span.end == token.span.end).then(|| self.imported(user, import, None))
    }

    /// `before` is the last token of what it is a member of.
    fn member(&mut self, user: usize, at: usize, access: Access, before: usize) -> Meaning {
        let (index, file) = (self.index, &self.index.files[user]);
        let (name, written) = (file.folded(file.word(at)), file.word(before));
        let is_adjacent = file.tokens[before].span.end == file.tokens[before + 1].span.start;
        let is_qualified = file.receivers.contains_key(&file.tokens[at].span.end)
            || (is_adjacent && (file.tokens[before].kind == Kind::Word || written == ">"));
        // `::sort` and `\sort` are those outside every namespace.
        if file.word(before + 1) != "."
            && file.word(before + 1) != "?"
            && access == Access::OfPath
            && !is_qualified
        {
            let own = index
                .globals(user, "", &name)
                .into_iter()
                .filter(|&id| index.can_mean(user, at, id));
            let own: Vec<BindingId> = own.collect();
            return if own.is_empty() { Meaning::library(name) } else { self.declared(&own) };
        }
        let is_own_object = is_this(written) || ["super", "parent", "exports"].contains(&written);
        let owner = self.ending_at(user, before);
        let of_path = owner.as_ref().filter(|_| access == Access::OfPath && !is_own_object);
        let mut meaning =
            of_path.and_then(|owner| self.member_of(user, owner, &name)).unwrap_or_else(|| {
                let is_class = of_path.is_some_and(|owner| owner.origin == Origin::OwnClass);
                let class = file.folded(written);
                let origin = index.member_origin(user, at, is_class.then_some(&*class));
                let chains = owner
                    .iter()
                    .flat_map(|owner| &owner.paths)
                    .filter(|path| path.starts_with('.'));
                let chains = chains.map(|path| format!("{path}.{name}"));
                Meaning { origin, paths: [format!(".{name}")].into_iter().chain(chains).collect() }
            });
        // A rule may also name it as it is written: `np.sort`.
        meaning.paths.push(format!(".{written}.{name}"));
        meaning
    }

    /// `None` where the owner is a value or one of the program's classes.
    fn member_of(&mut self, user: usize, owner: &Meaning, name: &str) -> Option<Meaning> {
        let index = self.index;
        let rooted = owner.paths.iter().filter(|path| !path.starts_with('.'));
        let paths: Vec<String> = rooted.clone().map(|path| format!("{path}.{name}")).collect();
        let is_python = index.files[user].is(Dialect::Python);
        match owner.origin {
            Origin::Library if paths.is_empty() => return None,
            Origin::Library | Origin::OwnModule(_) => {}
            _ => return None,
        }
        if let Origin::OwnModule(Some(module)) = owner.origin
            && let Some(meaning) = self.export(module, name)
        {
            return Some(meaning);
        }
        if is_python {
            // A name that the program's `math.py` lacks can only come from the library's.
            let module = paths.first().and_then(|path| index.module(user, path));
            let origin = module.map_or(Origin::Library, |file| Origin::OwnModule(Some(file)));
            return Some(Meaning { origin, paths });
        }
        let own: Vec<BindingId> =
            rooted.flat_map(|package| index.globals(user, package, name)).collect();
        if !own.is_empty() {
            return Some(self.declared(&own));
        }
        if owner.is_own() && !index.files[user].is(Dialect::C) {
            return Some(self.anywhere(user, name).unwrap_or(Meaning::own(Origin::OwnVariable)));
        }
        Some(Meaning { origin: Origin::Library, paths })
    }

    /// What a module declares or imports under this name.
    fn export(&mut self, module: usize, name: &str) -> Option<Meaning> {
        let key = (module, name.to_owned());
        if self.exports.contains_key(&key) || self.depth >= MAX_DEPTH {
            return self.exports.get(&key).cloned().flatten();
        }
        self.exports.insert(key.clone(), None);
        self.depth += 1;
        let file = &self.index.files[module];
        let declared = file.declared.get(&(FILE_SCOPE, name.to_owned().into())).cloned();
        let meaning = match declared {
            Some(all) => Some(self.declared(
                &all.iter().take(MAX_NAMESAKES).map(|&at| (module, at)).collect::<Vec<_>>(),
            )),
            None => (self.imported_as(module, name).map(|(_, meaning)| meaning))
                .or_else(|| self.under_wildcards(module, name)),
        };
        self.depth -= 1;
        self.exports.insert(key, meaning.clone());
        meaning
    }

    /// What the last import with this local name means, and where it starts.
    fn imported_as(&mut self, user: usize, local: &str) -> Option<(usize, Meaning)> {
        let file = &self.index.files[user];
        let all = file.imported.get(local)?.iter().rev().take(MAX_PATHS).map(|&(import, name)| {
            let import = &file.imports[import];
            (import.span.start, self.imported(user, import, Some(&import.names[name].meant)))
        });
        // Of `try: import a as m` and `except: import b as m`, either may hold.
        all.collect::<Vec<_>>().into_iter().reduce(|(start, mut first), (_, other)| {
            if other.origin == Origin::Library {
                first.origin = Origin::Library;
                first.paths.extend(other.paths);
            }
            (start, first)
        })
    }

    /// The meaning of an import, or of what one of its names is `meant` to be.
    fn imported(&mut self, user: usize, import: &Import, meant: Option<&str>) -> Meaning {
        if import.kind == ImportKind::Named {
            let meaning = self.path(user, meant.unwrap_or(import.path.trim_end_matches(".*")));
            let is_relative = import.leading_dots > 0 && !meaning.is_own();
            return if is_relative { Meaning::own(Origin::OwnModule(None)) } else { meaning };
        }
        let whole = if self.index.is_own_file(user, import) {
            let file = self.index.module(user, &import.path);
            Meaning::own(Origin::OwnModule(file))
        } else {
            Meaning::library(import.path.replace('/', "."))
        };
        let member = meant.filter(|member| !member.is_empty());
        member.and_then(|member| self.member_of(user, &whole, member)).unwrap_or(whole)
    }

    /// The meaning of a dotted path in an import.
    fn path(&mut self, user: usize, dotted: &str) -> Meaning {
        let (index, file) = (self.index, &self.index.files[user]);
        let dotted = file.folded(dotted);
        let mut parts = dotted.split('.');
        let first = parts.next().unwrap_or_default();
        let own = |file| Meaning { origin: Origin::OwnModule(file), paths: vec![first.to_owned()] };
        let mut meaning = match file.dialect {
            Some(Dialect::Python) => index.module(user, first).map(|file| own(Some(file))),
            Some(Dialect::Rust) if ["crate", "super", "self"].contains(&first) => Some(own(None)),
            Some(Dialect::Rust) => self.export(user, first).filter(|found| {
                found.origin != Origin::OwnFunction && found.origin != Origin::OwnVariable
            }),
            _ => Some(index.globals(user, "", first))
                .filter(|own| !own.is_empty())
                .map(|own| self.declared(&own)),
        }
        .unwrap_or_else(|| Meaning::library(first));
        for part in parts {
            let of_class = || Meaning::own(Origin::OwnFunction);
            meaning = self.member_of(user, &meaning, part).unwrap_or_else(of_class);
        }
        if meaning.origin == Origin::Library
            && !file.is(Dialect::Python)
            && index.has_package(&dotted)
        {
            meaning.origin = Origin::OwnModule(None);
        }
        meaning
    }

    /// A word of an import statement: part of a path, a local name or a keyword.
    fn within_import(&mut self, user: usize, statement: &[Import], word: &str) -> Meaning {
        for import in statement {
            let parts: Vec<&str> = import.path.split('.').collect();
            let part = parts.iter().position(|part| *part == word);
            let name = import.names.iter().find(|name| name.meant == word || name.local == word);
            match (import.kind, part, name) {
                (ImportKind::Named, Some(at), _) => {
                    return self.imported(user, import, Some(&parts[..=at].join(".")));
                }
                (_, _, Some(name)) => return self.imported(user, import, Some(&name.meant)),
                _ => {}
            }
        }
        Meaning::library(word)
    }
}
