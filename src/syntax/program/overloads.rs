//! Choosing among the functions of one name in Java and C++.

use itertools::Itertools;

use super::model::{CallSite, Function, Program};
use super::types::{FOREIGN, NUMBERS, head};
use crate::syntax::dialect::Dialect;

/// How well an argument suits a parameter, from worst to best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Impossible,
    Converted,
    Widened,
    /// Or not known.
    Exact,
}

impl<'t> Program<'t> {
    /// Those that fit the call best. Several are left where the arguments' types are not known.
    pub fn best_overloads(&self, call: &CallSite<'t>, candidates: Vec<usize>) -> Vec<usize> {
        let dialect = self.dialect(&call.scope);
        let Some(arguments) = call.arguments.as_ref().filter(|_| dialect.has_overloads()) else {
            return candidates;
        };
        let types: Vec<_> = arguments.iter().map(|&node| self.type_of(node, &call.scope)).collect();
        // Plain C has no overloads, and converts almost anything.
        let is_c = self.files[call.scope.file].path.ends_with(".c");
        let rating = |index: usize| {
            let function = &self.functions[index];
            let fits = function.parameters.iter().zip(&types).map(|pair| match pair {
                (Some(wanted), Some(given)) => self.fit(given, wanted, dialect),
                _ => Fit::Exact,
            });
            let fits: Vec<Fit> = fits.sorted().collect();
            let is_possible = self.takes(function, types.len()) && !fits.contains(&Fit::Impossible);
            (is_possible || is_c).then_some((!function.is_variadic, fits))
        };
        let rated = candidates.into_iter().filter_map(|index| Some((rating(index)?, index)));
        rated.max_set_by(|a, b| a.0.cmp(&b.0)).into_iter().map(|(_, index)| index).collect()
    }

    /// False if every function of the call's name takes another number of arguments.
    pub fn takes_arguments_of(&self, call: &CallSite<'t>) -> bool {
        let Some(arguments) = &call.arguments else { return true };
        let mut functions = self.named(&call.scope, &call.name).peekable();
        functions.peek().is_none() || functions.any(|(_, f)| self.takes(f, arguments.len()))
    }

    fn takes(&self, function: &Function, arguments: usize) -> bool {
        let most = function.parameters.len();
        let by_prototype = self.prototypes.get(&(function.name.clone(), most));
        let fewest = by_prototype.copied().unwrap_or(function.required);
        arguments >= fewest && (arguments <= most || function.is_variadic)
    }

    fn fit(&self, given: &str, wanted: &str, dialect: Dialect) -> Fit {
        let depth = |written: &str| written.matches("[]").count() + written.matches('*').count();
        let (from, to) = (plain_name(given), plain_name(wanted));
        let rank = |name: &str| NUMBERS.iter().position(|number| *number == name);
        let is_basic = |name: &str| rank(name).is_some() || ["string", "boolean"].contains(&name);
        let is_generic = |name: &str| name.len() == 1 || ["object", "auto", "void"].contains(&name);
        let is_cpp = dialect == Dialect::C;
        let is_same_depth = depth(given) == depth(wanted);
        match (rank(&from), rank(&to)) {
            _ if given == FOREIGN || given.starts_with("a ") => Fit::Exact,
            _ if from == to && is_same_depth => {
                let inner = |written: &str| written.matches('<').count();
                if inner(given) == inner(wanted) { Fit::Exact } else { Fit::Widened }
            }
            _ if is_generic(&to) || is_generic(&from) => Fit::Converted,
            // A string literal of C++ is an array of characters.
            _ if is_cpp
                && [&from, &to].iter().all(|n| ["string", "char"].contains(&n.as_str())) =>
            {
                if is_same_depth {
                    Fit::Impossible
                } else {
                    Fit::Widened
                }
            }
            _ if !is_same_depth && (!is_cpp || is_basic(&from) && is_basic(&to)) => Fit::Impossible,
            (Some(from), Some(to)) if from < to => Fit::Widened,
            (Some(_), Some(_)) if is_cpp => Fit::Converted,
            _ if is_basic(&from) && is_basic(&to) => Fit::Impossible,
            // C++ may have another name for a type, and Java has none.
            _ if is_basic(&from) != is_basic(&to) => {
                let is_own = |written| self.classes.contains_key(head(written));
                let is_container = |written: &str| written.contains('<');
                let is_distinct = [given, wanted].into_iter().any(|t| is_own(t) || is_container(t));
                if is_distinct || !is_cpp && to != "charsequence" {
                    Fit::Impossible
                } else {
                    Fit::Converted
                }
            }
            _ if self.lineage(head(given)).iter().any(|base| base == head(wanted)) => Fit::Widened,
            _ => Fit::Converted,
        }
    }
}

/// The same name for `Integer` and `int`, or `bool` and `boolean`.
fn plain_name(written: &str) -> String {
    match head(written).to_lowercase().as_str() {
        "integer" | "unsigned" => "int".into(),
        "size_t" => "long".into(),
        "character" => "char".into(),
        "bool" => "boolean".into(),
        name => name.into(),
    }
}
