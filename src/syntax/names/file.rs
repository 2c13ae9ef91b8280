//! One file's tokens, declarations and imports, indexed for looking names up.

use std::borrow::Cow;
use std::collections::HashMap;

use tree_sitter::Node;

use crate::syntax::bindings::{Binding, Bindings};
use crate::syntax::dialect::Dialect;
use crate::syntax::file::ParsedFile;
use crate::syntax::imports::{Import, ImportKind, imports};
use crate::syntax::nodes::{children, field, member};
use crate::syntax::tables::{NameKind, ScopeKind};
use crate::syntax::token::Token;

pub struct IndexedFile<'t> {
    pub path: &'t str,
    pub text: &'t str,
    pub dialect: Option<Dialect>,
    pub tokens: Vec<Token>,
    pub bindings: Bindings<'t>,
    /// Java's package, or PHP's namespace.
    pub package: String,
    pub imports: Vec<Import>,
    /// The indexes of the imports that are wildcards.
    pub wildcards: Vec<usize>,
    /// By local name: the index of each import, and of the name in it.
    pub imported: HashMap<String, Vec<(usize, usize)>>,
    /// The indexes of the bindings that a bare name can mean, by scope and name.
    pub declared: HashMap<(usize, Cow<'t, str>), Vec<usize>>,
    /// The index of the binding whose name ends at each byte.
    pub sites: HashMap<usize, usize>,
    /// Each node without children, by the byte where it ends.
    pub leaves: HashMap<usize, Node<'t>>,
    /// `a` of each `a.b`, by the byte where `b` ends.
    pub receivers: HashMap<usize, Node<'t>>,
}

/// What joins a word to the one before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// What stands before it is surely a value, as with `->`.
    OfValue,
    /// `::`, or a `.` that may follow a module or a class.
    OfPath,
}

impl<'t> IndexedFile<'t> {
    pub fn new(path: &'t str, parsed: &'t ParsedFile) -> IndexedFile<'t> {
        let mut imports = imports(parsed);
        imports.retain(|import| import.kind != ImportKind::ModuleFile);
        let mut file = IndexedFile {
            path,
            text: parsed.text(),
            dialect: parsed.dialect(),
            tokens: parsed.code_tokens(),
            bindings: Bindings::of(parsed),
            package: String::new(),
            wildcards: (0..imports.len()).filter(|&at| imports[at].is_wildcard).collect(),
            imports,
            imported: HashMap::new(),
            declared: HashMap::new(),
            sites: HashMap::new(),
            leaves: HashMap::new(),
            receivers: HashMap::new(),
        };
        parsed.nodes().for_each(|node| file.index_node(node));
        // Code under `#if 0` has nodes but no tokens.
        let mut all = std::mem::take(&mut file.bindings.all);
        all.retain(|binding| file.last_token(binding.name).is_some());
        for (index, binding) in all.iter().enumerate().filter(|(_, b)| b.object.is_none()) {
            // `{a}` names a member, and is a use of `a` too.
            if binding.name.kind() != "shorthand_property_identifier" {
                file.sites.insert(binding.name.end_byte(), index);
            }
            if binding.kind != NameKind::Label {
                let key = (binding.scope, file.name_of(binding));
                file.declared.entry(key).or_default().push(index);
            }
        }
        file.bindings.all = all;
        for (index, import) in file.imports.iter().enumerate() {
            for (at, name) in import.names.iter().enumerate() {
                let local = file.folded(&name.local).into_owned();
                file.imported.entry(local).or_default().push((index, at));
            }
        }
        file
    }

    fn index_node(&mut self, node: Node<'t>) {
        if node.child_count() == 0 && !node.byte_range().is_empty() {
            self.leaves.insert(node.end_byte(), node);
        }
        let of_call = || Some((field(node, &["object", "scope"]), field(node, &["name"])?));
        if let Some((Some(receiver), name)) = member(node).or_else(of_call) {
            self.receivers.insert(name.end_byte(), receiver);
        }
        let package = match node.kind() {
            "package_declaration" => children(node).pop(),
            "namespace_definition" if self.is(Dialect::Php) => field(node, &["name"]),
            _ => None,
        };
        if let Some(name) = package {
            self.package = self.folded(self.text_of(name)).replace('\\', ".");
        }
    }

    pub fn is(&self, dialect: Dialect) -> bool {
        self.dialect == Some(dialect)
    }

    pub fn text_of(&self, node: Node) -> &'t str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    /// The text of a token, or nothing beyond either end of the file.
    pub fn word(&self, at: usize) -> &'t str {
        self.tokens.get(at).map_or("", |token| &self.text[token.span.clone()])
    }

    /// A name as the language compares it: PHP's functions and classes have no letter case.
    pub fn folded<'a>(&self, name: &'a str) -> Cow<'a, str> {
        if self.is(Dialect::Php) && !name.starts_with('$') {
            return name.to_lowercase().into();
        }
        name.into()
    }

    pub fn name_of(&self, binding: &Binding) -> Cow<'t, str> {
        self.folded(self.text_of(binding.name))
    }

    /// The index of the last token within the node.
    pub fn last_token(&self, node: Node) -> Option<usize> {
        let after = self.tokens.partition_point(|token| token.span.start < node.end_byte());
        after.checked_sub(1).filter(|&at| self.tokens[at].span.end > node.start_byte())
    }

    pub fn leaf(&self, at: usize) -> Option<Node<'t>> {
        self.leaves.get(&self.tokens[at].span.end).copied()
    }

    /// Whether arguments follow the token, or it is a method reference of Java's.
    pub fn is_called(&self, at: usize) -> bool {
        self.word(at + 1) == "(" || (self.is(Dialect::Java) && self.separator(at) == "::")
    }

    /// The one or two symbols that stand right before a token.
    fn separator(&self, at: usize) -> &'t str {
        let Some(last) = at.checked_sub(1).map(|before| &self.tokens[before].span) else {
            return "";
        };
        let pair = self.text.get(last.start.saturating_sub(1)..last.end).unwrap_or_default();
        if ["::", "->", "..", "?."].contains(&pair) { pair } else { &self.text[last.clone()] }
    }

    /// For `b` in `a.b`: how it is joined, and the index of the last token of `a`.
    pub fn access(&self, at: usize) -> Option<(Access, usize)> {
        use Dialect::{C, Java, JavaScript, Php, Python, Rust};
        let separator = self.separator(at);
        let is_return_type = || self.leaf(at).is_some_and(|leaf| leaf.kind() == "type_identifier");
        let access = match (separator, self.dialect) {
            (".", Some(C | Rust)) | ("?.", Some(Rust)) => Access::OfValue,
            ("->", Some(C | Php)) if !is_return_type() => Access::OfValue,
            (".", Some(Java | JavaScript | Python) | None) | ("?.", Some(JavaScript) | None) => {
                Access::OfPath
            }
            ("::", Some(C | Java | Php | Rust) | None) | ("\\", Some(Php)) => Access::OfPath,
            _ => return None,
        };
        Some((access, at.checked_sub(separator.len() + 1)?))
    }

    /// The package or the innermost namespace that a scope is in.
    pub fn package_of(&self, scope: usize) -> &str {
        let scopes = self.bindings.outwards(scope).map(|scope| &self.bindings.scopes[scope]);
        let mut namespaces = scopes.filter(|scope| scope.kind == ScopeKind::Namespace);
        let name = namespaces.find_map(|scope| field(scope.node, &["name"]));
        name.map_or(&self.package, |name| self.text_of(name))
    }

    /// The imports of the statement that holds this byte.
    pub fn imports_at(&self, offset: usize) -> &[Import] {
        let first = self.imports.partition_point(|import| import.span.end <= offset);
        let rest = &self.imports[first..];
        &rest[..rest.partition_point(|import| import.span.start <= offset)]
    }
}
