//! The calls between a program's functions, and the cycles among them.

use std::collections::{BTreeSet, HashMap, HashSet};

use itertools::Itertools;

use crate::model::Location;
use crate::syntax::file::ParsedFile;
use crate::syntax::program::{CONSTRUCTOR, Program};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// The call may mean another object's method, or an overload.
    Possible,
    Certain,
}

struct Edge {
    callee: usize,
    certainty: Certainty,
    location: Location,
}

pub struct CallGraph {
    /// For each function, its class and its name.
    names: Vec<(Option<String>, String)>,
    edges: Vec<Vec<Edge>>,
    /// For each name, where it is called or otherwise named: in a function, or outside all.
    uses: HashMap<String, Vec<(Option<usize>, Certainty)>>,
    /// The files that have no syntax tree.
    pub unread: Vec<String>,
}

/// Functions of which each calls the next, and the last the first.
#[derive(Debug)]
pub struct Cycle {
    pub functions: Vec<String>,
    /// Of the first call.
    pub location: Location,
}

impl CallGraph {
    pub fn new<'t>(files: impl IntoIterator<Item = (&'t str, &'t ParsedFile)>) -> CallGraph {
        let mut program = Program::default();
        let (read, unread): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|(path, parsed)| program.read(path, parsed));
        let unread = unread.into_iter().map(|(path, _)| path.to_owned()).collect();
        let uses = uses(&program, &read);
        let counts = program.calls.iter().map(|call| (call.scope.function, &call.name)).counts();
        let mut edges: Vec<Vec<Edge>> = program.functions.iter().map(|_| Vec::new()).collect();
        for call in &program.calls {
            let Some(caller) = call.scope.function else { continue };
            let callees = program.resolve(call);
            let is_certain =
                callees.functions.len() == 1 && !callees.is_guess && !call.is_handed_over;
            // A method that only passes a call on has no base case, and makes the call once.
            let is_repeated = counts[&(call.scope.function, &call.name)] > 1;
            let has_namesake =
                program.named(&call.scope, &call.name).count() > callees.functions.len();
            let is_plausible = is_repeated
                || (program.functions[caller].has_branch && !(callees.is_guess && has_namesake));
            let certainty = if is_certain { Certainty::Certain } else { Certainty::Possible };
            for callee in callees.functions.into_iter().filter(|_| is_certain || is_plausible) {
                let file = program.files[call.scope.file].path.to_owned();
                let location = Location::new(file, call.line);
                edges[caller].push(Edge { callee, certainty, location });
            }
        }
        let names = program.functions.into_iter().map(|f| (f.owner, f.name)).collect();
        CallGraph { names, edges, uses, unread }
    }

    /// Whether some recursion is reached from the functions with these names. What stands outside all
    /// functions, and `main`, are reached with the certainty `top`.
    pub fn reaches_cycle(&self, entries: &BTreeSet<String>, top: Certainty) -> Option<Certainty> {
        let reaches = |at_least: Certainty| {
            let is_entry = |(owner, name): &(Option<String>, String)| {
                // The language or a library calls a constructor, an operator and an overriding method.
                let is_implicit = owner.is_some()
                    && (name == CONSTRUCTOR
                        || name.starts_with(['_', '~']) && name.ends_with('_')
                        || at_least == Certainty::Possible);
                entries.contains(name.trim_start_matches('$'))
                    || is_implicit
                    || name.starts_with("operator")
                    || name == "main" && top >= at_least
            };
            let uses = self.names.iter().enumerate().flat_map(|(index, (_, name))| {
                let uses = self
                    .uses
                    .get(name)
                    .into_iter()
                    .flatten()
                    .filter(|(_, certainty)| *certainty >= at_least);
                uses.map(move |(user, _)| (*user, index))
            });
            let used_by = uses.into_group_map();
            let of_top =
                used_by.get(&None).into_iter().flatten().filter(|_| top >= at_least).copied();
            let mut waiting = self.names.iter().positions(is_entry).chain(of_top).collect_vec();
            let mut reached = HashSet::new();
            while let Some(function) = waiting.pop() {
                if reached.insert(function) {
                    waiting.extend(used_by.get(&Some(function)).into_iter().flatten());
                    waiting.extend(self.edges[function].iter().map(|edge| edge.callee));
                }
            }
            let onward = self.calls_towards_cycles(Certainty::Possible);
            reached.into_iter().any(|function| onward[function] > 0)
        };
        [Certainty::Certain, Certainty::Possible].into_iter().find(|at_least| reaches(*at_least))
    }

    /// `name` may be `f`, `Class.f` or `Class::f`, in any letter case.
    fn named(&self, name: &str) -> impl Iterator<Item = usize> {
        let parts: Vec<&str> = name.rsplit(['.', ':']).filter(|part| !part.is_empty()).collect();
        self.names.iter().positions(move |(owner, name)| {
            let own = [Some(name.trim_start_matches('$')), owner.as_deref()];
            parts
                .iter()
                .zip(own)
                .all(|(part, own)| own.is_some_and(|own| own.eq_ignore_ascii_case(part)))
        })
    }

    pub fn defines(&self, name: &str) -> bool {
        self.named(name).next().is_some()
    }

    fn edges_of(&self, caller: usize, at_least: Certainty) -> impl Iterator<Item = &Edge> {
        self.edges[caller].iter().filter(move |edge| edge.certainty >= at_least)
    }

    /// For each function, how many of its calls lead to a cycle.
    fn calls_towards_cycles(&self, at_least: Certainty) -> Vec<usize> {
        let edges = |caller| self.edges_of(caller, at_least);
        // Functions that call nothing are taken away, until only those that lead to a cycle are left.
        let mut calls: Vec<usize> = (0..self.edges.len()).map(|at| edges(at).count()).collect();
        let all =
            (0..calls.len()).flat_map(|caller| edges(caller).map(move |e| (e.callee, caller)));
        let callers = all.into_group_map();
        let mut leaves: Vec<usize> = calls.iter().positions(|&count| count == 0).collect();
        while let Some(leaf) = leaves.pop() {
            for &caller in callers.get(&leaf).into_iter().flatten() {
                calls[caller] -= 1;
                leaves.extend((calls[caller] == 0).then_some(caller));
            }
        }
        calls
    }

    /// A cycle that a function of this name leads to, or any cycle without a name.
    pub fn cycle(&self, name: Option<&str>, at_least: Certainty) -> Option<Cycle> {
        let edges = |caller| self.edges_of(caller, at_least);
        let calls = self.calls_towards_cycles(at_least);
        let mut function = match name {
            Some(name) => self.named(name).find(|&index| calls[index] > 0)?,
            None => calls.iter().position(|&count| count > 0)?,
        };
        let (mut path, mut steps) = (Vec::new(), HashMap::new());
        while !steps.contains_key(&function) {
            steps.insert(function, path.len());
            let onward = edges(function).filter(|edge| calls[edge.callee] > 0);
            let edge = onward.min_by_key(|edge| !steps.contains_key(&edge.callee))?;
            path.push((function, edge));
            function = edge.callee;
        }
        let cycle = &path[steps[&function]..];
        let functions = cycle.iter().map(|(index, _)| match &self.names[*index] {
            (Some(class), name) if name == CONSTRUCTOR => format!("{name}{class}"),
            (_, name) => name.clone(),
        });
        Some(Cycle { functions: functions.collect(), location: cycle[0].1.location.clone() })
    }
}

/// A call is a certain use. A name that stands without brackets, as in a table of functions, is a possible one.
fn uses(
    program: &Program<'_>,
    files: &[(&str, &ParsedFile)],
) -> HashMap<String, Vec<(Option<usize>, Certainty)>> {
    let called = program
        .calls
        .iter()
        .map(|call| (call.name.clone(), (call.scope.function, Certainty::Certain)));
    let named = files.iter().flat_map(|(path, parsed)| {
        let bare = parsed
            .words()
            .tuple_windows()
            .filter(|((_, word), (_, next))| *next != "(" && program.by_name.contains_key(*word));
        bare.map(|((token, word), _)| {
            let user = program.scope_at(path, token.span.start).and_then(|scope| scope.function);
            (word.to_owned(), (user, Certainty::Possible))
        })
    });
    called.chain(named).into_group_map()
}
