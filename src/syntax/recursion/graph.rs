//! The calls between a program's functions, and the cycles among them.

use std::collections::HashMap;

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
        let unread = files.into_iter().filter(|(path, parsed)| !program.read(path, parsed));
        let unread = unread.map(|(path, _)| path.to_owned()).collect();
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
                let location = Location { file, line: call.line };
                edges[caller].push(Edge { callee, certainty, location });
            }
        }
        let names = program.functions.into_iter().map(|f| (f.owner, f.name)).collect();
        CallGraph { names, edges, unread }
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

    /// A cycle that a function of this name leads to, or any cycle without a name.
    pub fn cycle(&self, name: Option<&str>, at_least: Certainty) -> Option<Cycle> {
        let edges =
            |caller: usize| self.edges[caller].iter().filter(move |e| e.certainty >= at_least);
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
