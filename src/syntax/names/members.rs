//! Whose member `b` is in `a.b`, where `a` is a value.

use tree_sitter::Node;

use super::index::{BindingId, Index};
use super::lookup::may_hold_function;
use super::meaning::Origin;
use crate::syntax::dialect::Dialect;
use crate::syntax::program::{FOREIGN, class_of};
use crate::syntax::tables::NameKind;

pub fn origin_of(kind: NameKind) -> Origin {
    match kind {
        NameKind::Function | NameKind::Prototype | NameKind::Macro => Origin::OwnFunction,
        NameKind::Class => Origin::OwnClass,
        NameKind::Module => Origin::OwnModule(None),
        _ => Origin::OwnVariable,
    }
}

impl<'t> Index<'t> {
    /// `class` is that of the value, if the caller knows it.
    pub fn member_origin(&self, user: usize, at: usize, class: Option<&str>) -> Origin {
        let file = &self.files[user];
        let (name, is_called) = (file.folded(file.word(at)), file.is_called(at));
        let members = self.members(user, &name);
        let Some(&(_, first)) = members.first() else {
            // `Point(sum=1).sum` and `{sum}.sum` have a member that no class declares.
            let is_given = matches!(file.dialect, Some(Dialect::Python | Dialect::JavaScript))
                && self.declares(&name, &[NameKind::Label]);
            return if is_given && !is_called { Origin::Unsure } else { Origin::Library };
        };
        let receiver = file.receivers.get(&file.tokens[at].span.end);
        let written = class.map(str::to_owned).or_else(|| self.type_of(user, *receiver?));
        let class = written.as_deref().map(class_of);
        let is_own_class = class.is_some_and(|class| self.program.classes.contains_key(class));
        let origin = |id: BindingId| origin_of(self.binding(id).kind);
        let is_array =
            file.is(Dialect::Java) && written.as_ref().is_some_and(|t| t.ends_with("[]"));
        if is_array {
            return Origin::Library;
        }

        let is_usable = |id: BindingId| match file.dialect {
            Some(Dialect::Java) => self.can_mean(user, at, id),
            _ => !is_called || may_hold_function(self.binding(id)),
        };
        let lineage = class.map(|class| self.program.lineage(class)).unwrap_or_default();
        let is_held = |holder: Option<&str>| lineage.iter().any(|one| Some(one.as_str()) == holder);
        let held = members
            .iter()
            .find(|(holder, id)| is_held(*holder) && (is_usable(*id) || !file.is(Dialect::Java)));
        if let Some(&(_, id)) = held {
            return origin(id);
        }
        if !members.iter().any(|(_, id)| is_usable(*id)) {
            return Origin::Library;
        }
        if !is_called && origin(first) != Origin::OwnFunction {
            return origin(first);
        }
        let is_foreign = |class: &str| {
            class != FOREIGN
                && !self.program.classes.contains_key(class)
                && !self.declares(class, &[NameKind::Class])
        };
        // A value that is declared as a library's interface may be of one of the program's classes.
        let is_implemented = || {
            let mut holders = members.iter().filter_map(|(holder, _)| *holder);
            holders.any(|holder| {
                self.program.lineage(holder).iter().any(|c| Some(c.as_str()) == class)
            })
        };
        if is_own_class && !lineage.iter().any(|class| is_foreign(class)) {
            origin(first)
        } else if lineage.iter().any(|class| is_foreign(class)) && !is_implemented() {
            Origin::Library
        } else {
            Origin::Unsure
        }
    }

    fn type_of(&self, user: usize, value: Node<'t>) -> Option<String> {
        let scope = self.scope_at(user, value.start_byte())?;
        let text = self.files[user].text_of(value);
        if ["super", "parent"].contains(&text) || text.starts_with("super(") {
            return self.program.lineage(scope.class.as_ref()?).into_iter().nth(1);
        }
        self.program.type_of(value, scope)
    }
}
