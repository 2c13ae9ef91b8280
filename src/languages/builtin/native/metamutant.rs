//! A metamutant for C and C++: one program that holds every version, and picks one as it starts.
//!
//! Each edit is written beside the smallest statement or expression that it changes, so a version
//! costs the compiler only that much. `metamutant.c` forks once for each version.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;

use crate::languages::build::{BuildContext, Compilation, Recipe, command};
use crate::languages::metamutant_support::{
    LINES_PER_FILE, MetamutantSupport, VERSION_PREFIX, Version,
};
use crate::languages::plan::BuildPlan;
use crate::model::Files;
use crate::syntax::edits::{Change, apply};
use crate::syntax::{NodeRef, SourceTree};
use crate::text;

pub const METAMUTANT: MetamutantSupport =
    MetamutantSupport { write, copies: None, cost: 1, max_steps: 5_000_000 };

const SERVER: &str = "whymark-metamutant.c";
const SERVER_OBJECT: &str = "whymark-metamutant.o";
/// Optimising would take longer than all the runs. An unset variable gets a value that shows.
const OPTIONS: &str = "#pragma GCC optimize (\"O0\")\n\
                       #pragma GCC optimize (\"trivial-auto-var-init=pattern\")\n";
const DECLARATIONS: &str = "
extern int whymark_version;
void whymark_step(int);
#define while(...) while (whymark_step(0), __VA_ARGS__)
#define for(...) for (__VA_ARGS__) if (whymark_step(0), 0) {} else
";

/// Where a version's code can be switched in.
#[derive(Clone, Copy, PartialEq)]
enum Site<'t> {
    Statement(NodeRef<'t>),
    /// With what makes the versions' types alike.
    Expression(NodeRef<'t>, &'static str),
    /// Between two statements.
    Gap(usize),
}

impl Site<'_> {
    fn range(self) -> Range<usize> {
        match self {
            Site::Statement(node) | Site::Expression(node, _) => node.range(),
            Site::Gap(at) => at..at,
        }
    }

    fn holds(self, other: Site<'_>) -> bool {
        let (outer, inner, margin) =
            (self.range(), other.range(), usize::from(other.range().is_empty()));
        self == other || (outer.start + margin <= inner.start && inner.end + margin <= outer.end)
    }
}

fn write(files: &mut Files, plan: &mut BuildPlan, versions: &[Version<'_>]) -> Option<Vec<usize>> {
    let mut built = Vec::new();
    for (index, path) in plan.sources.iter().enumerate() {
        let Some(tree) = SourceTree::parse(path, &text::decode(files.get(path)?)) else { continue };
        let mut switches = Switches::new();
        for version in versions.iter().filter(|version| version.path == path) {
            for (site, text) in switched(&tree, &version.changes).unwrap_or_default() {
                let key =
                    (site.range().start, site.range().end, matches!(site, Site::Statement(_)));
                switches.entry(key).or_insert((site, Vec::new())).1.push((version.number, text));
                built.push(version.number);
            }
        }
        files.insert(path.clone(), render(&tree, switches, index * LINES_PER_FILE).into());
    }
    files.insert(SERVER.to_owned(), include_str!("metamutant.c").into());
    plan.sources.push(SERVER.to_owned());
    Some(built)
}

/// In a metamutant's build by `step`, puts the server's object from the cache in place of its source.
pub fn use_stored_server(context: &mut BuildContext, step: &[String]) -> Option<()> {
    let at = context.plan.sources.iter().position(|path| path == SERVER)?;
    let options = step.iter().take_while(|word| *word != "{sources}").cloned();
    let steps = vec![options.chain(command(&format!("-c {SERVER} -o {{output}}"))).collect()];
    let files = Files::from([(SERVER.to_owned(), context.files.get(SERVER)?.clone())]);
    let recipe = Recipe { files, steps, ..Recipe::default() };
    let object = Compilation { context, recipe }.stored().ok()?.ok()?;
    context.files.insert(SERVER_OBJECT.to_owned(), object);
    context.plan.sources[at] = SERVER_OBJECT.to_owned();
    Some(())
}

type Switches<'t> = BTreeMap<(usize, usize, bool), (Site<'t>, Vec<(usize, String)>)>;

fn is_switchable(node: NodeRef<'_>) -> bool {
    let is_statement =
        node.is_statement() && !node.is_declaration() && node.kind() != "labeled_statement";
    (is_statement || node.kind() == "compound_statement")
        && node.function().is_function()
        && node.parent_kind() != "switch_statement"
        && node.field_name() != "initializer"
}

fn site_of<'t>(tree: &'t SourceTree, change: &Change) -> Option<Site<'t>> {
    let old = &tree.text[change.range.clone()];
    let start = change.range.start + old.len() - old.trim_start().len();
    let range = start..start + old.trim().len();
    let inner = tree.enclosing(&range);
    if range.is_empty() && inner.is_block() {
        return Some(Site::Gap(start));
    }
    // These change which statement their neighbour belongs to.
    let reaches_out = |node: NodeRef<'_>| {
        (change.text.starts_with("else")
            && node.start() == range.start
            && node.kind() != "else_clause")
            || (old == ";" && node.end() == range.end)
    };
    inner.ancestors().filter(|node| node.function().is_function() && !reaches_out(*node)).find_map(
        |node| {
            let parent = node.parent()?;
            let is_tested = parent.field_name() == "condition"
                && parent.parent_kind() != "switch_statement"
                && parent.unwrapped() != parent;
            let cast = match (parent.kind(), node.field_name()) {
                _ if is_switchable(node) => return Some(Site::Statement(node)),
                _ if node.is_leaf() && matches!(node.kind(), "(" | ")") || node.is_statement() => {
                    return None;
                }
                _ if is_tested => "!!",
                ("for_statement", "condition") => "!!",
                ("for_statement", "initializer" | "update") => "(void)",
                ("init_declarator", "value")
                    if !node.is_string()
                        && !node.kind().ends_with("_list")
                        && !node.statement()?.text().starts_with("static") =>
                {
                    ""
                }
                _ => return None,
            };
            Some(Site::Expression(node, cast))
        },
    )
}

/// The sites that an edit touches, and the text of each after it. `None` if it is outside functions.
fn switched<'t>(tree: &'t SourceTree, changes: &[Change]) -> Option<Vec<(Site<'t>, String)>> {
    let sites: Vec<Site<'t>> = changes.iter().map(|c| site_of(tree, c)).collect::<Option<_>>()?;
    let mut switched: Vec<(Site<'t>, String)> = Vec::new();
    for &site in &sites {
        let is_inner = sites.iter().any(|other| *other != site && other.holds(site));
        if is_inner || switched.iter().any(|(known, _)| *known == site) {
            continue;
        }
        let Range { start, end } = site.range();
        let within = |at: usize| at.clamp(start, end) - start;
        let own = changes.iter().zip(&sites).filter(|(_, inner)| site.holds(**inner));
        let own: Vec<Change> = own
            .map(|(c, _)| Change::new(within(c.range.start)..within(c.range.end), &c.text))
            .collect();
        switched.push((site, apply(&tree.text[start..end], &own)));
    }
    Some(switched)
}

fn render<'t>(tree: &'t SourceTree, mut switches: Switches<'t>, first_mark: usize) -> String {
    for node in tree.nodes().filter(|node| is_switchable(*node)) {
        switches
            .entry((node.start(), node.end(), true))
            .or_insert((Site::Statement(node), Vec::new()));
    }
    // At one offset, what closes comes first and from the inside out, and what opens comes last.
    let mut insertions: Vec<(usize, (i8, isize), String)> = Vec::new();
    for (site, versions) in switches.into_values() {
        let (mut opening, closing, depth) = match site {
            Site::Statement(node) => {
                let mark = if node.is_block() {
                    0
                } else {
                    first_mark + node.line() as usize % LINES_PER_FILE
                };
                (format!("{{ whymark_step({mark}); "), " }", node.index as isize)
            }
            Site::Expression(node, _) => ("(".to_owned(), "))", node.index as isize),
            Site::Gap(_) => ("\n".to_owned(), "{}\n", 0),
        };
        for (number, text) in versions {
            let code = format!("\n#line 1 \"{VERSION_PREFIX}{number}\"\n{text}\n");
            let _ = match site {
                Site::Expression(_, cast) => write!(
                    opening,
                    "whymark_version == {number} ? {cast}({code})\n#line 1 \"whymark\"\n: "
                ),
                _ => write!(
                    opening,
                    "if (whymark_version == {number}) {{{code}}}\n#line 1 \"whymark\"\nelse "
                ),
            };
        }
        let Range { start, end } = site.range();
        match site {
            Site::Gap(_) => insertions.push((start, (1, 0), opening + closing)),
            _ => {
                if let Site::Expression(_, cast) = site {
                    opening.extend([cast, "("]);
                }
                insertions
                    .extend([(start, (2, depth), opening), (end, (0, -depth), closing.to_owned())]);
            }
        }
    }
    // The macros must not reach the system's headers.
    let includes = tree.root().children().filter(|node| node.kind() == "preproc_include");
    let first_function = tree.nodes().find(|node| node.is_function()).map_or(0, NodeRef::start);
    let after = includes.map(NodeRef::end).filter(|end| *end <= first_function).last().unwrap_or(0);
    insertions
        .extend([(0, (-2, 0), OPTIONS.to_owned()), (after, (-1, 0), DECLARATIONS.to_owned())]);
    insertions.sort_by_key(|(at, order, _)| (*at, *order));
    let changes: Vec<Change> =
        insertions.into_iter().map(|(at, _, text)| Change::new(at..at, text)).collect();
    apply(&tree.text, &changes)
}
