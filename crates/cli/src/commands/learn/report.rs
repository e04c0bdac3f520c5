//! What `vsets learn` prints and saves.

use std::fmt::{self, Display};

use serde::Serialize;
use vsets_graph_core::Labels;
use vsets_learning::learners::Tree;
use vsets_learning::{Bound, Learned};

use super::game::{Game, Setup};
use super::transcript::show_clause;
use crate::failure::Outcome;
use crate::graph_output;
use crate::wording::{self, braced, counted};

/// The readable report lists what was learned if it has at most this many edges or literals.
const MAX_LISTED: u64 = 24;

#[derive(Serialize)]
pub struct Report {
    of: &'static str,
    size: Option<usize>,
    vertices: usize,
    algorithm: &'static str,
    teacher: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    equivalent: bool,
    equivalence_queries: u64,
    membership_queries: u64,
    equivalence_bound: Option<String>,
    membership_bound: Option<String>,
    #[serde(flatten)]
    result: Summary,
    #[serde(skip_serializing_if = "Option::is_none")]
    tree: Option<TreeReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    minimal_covers: Option<Vec<Vec<String>>>,
    seconds: f64,
    #[serde(skip)]
    family: String,
    #[serde(skip)]
    formulas: [&'static str; 2],
}

#[derive(Serialize)]
struct TreeReport {
    nodes: usize,
    expanded: usize,
    refuted: usize,
    capped: usize,
    height: usize,
    winning_guesses: Option<Vec<Vec<String>>>,
}

impl Game<'_> {
    /// Prints the report and writes the files.
    pub fn finish(&self) -> Outcome {
        let Setup { args, session, family, .. } = *self.setup;
        args.print(&Report::new(self), session)?;
        if let Some((tree, path)) = self.tree.as_ref().zip(args.dot.as_ref()) {
            graph_output::save_known(path, session, |out| tree.write_dot(self.labels, out))?;
        }
        if let Ok(learned) = &self.result {
            args.saving.save(learned, family, self.labels, session)?;
        }
        self.outcome()
    }
}

impl Report {
    pub(super) fn new(game: &Game) -> Self {
        let (setup, labels) = (game.setup, game.labels);
        let names = |sets: &[Vec<usize>]| {
            let names = |set: &Vec<usize>| set.iter().map(|&v| labels.get(v).into()).collect();
            sets.iter().map(names).collect()
        };
        let describe_tree = |tree: &Tree| {
            let found = tree.statistics();
            TreeReport {
                nodes: found.nodes,
                expanded: found.expanded,
                refuted: found.refuted,
                capped: found.capped,
                height: found.height,
                winning_guesses: tree.winning_guesses().as_deref().map(names),
            }
        };
        let learned = game.result.as_ref().ok();
        let (equivalence, membership) =
            match setup.algorithm.bounds(setup.family, labels.len(), learned) {
                Some(bounds) => (Some(bounds.equivalence), bounds.membership),
                None => (None, None),
            };
        let digits = |bound: &Option<Bound>| bound.as_ref().map(|bound| bound.value.to_string());
        let is_built_in = setup.args.program.is_empty();
        let covers = game.minimal_covers.as_ref().and_then(|covers| covers.as_deref().ok());
        Self {
            of: setup.family.concept.name(),
            size: setup.family.size,
            vertices: labels.len(),
            algorithm: setup.algorithm.name(),
            teacher: if is_built_in { setup.args.teacher.name() } else { "program" },
            seed: is_built_in.then_some(setup.session.seed),
            equivalent: learned.is_some(),
            equivalence_queries: game.counts.equivalence,
            membership_queries: game.counts.membership,
            equivalence_bound: digits(&equivalence),
            membership_bound: digits(&membership),
            result: learned.map(|it| Summary::of(it, labels)).unwrap_or_default(),
            tree: game.tree.as_ref().map(describe_tree),
            minimal_covers: covers.map(names),
            seconds: setup.session.seconds(),
            family: setup.family.to_string(),
            formulas: [equivalence, membership].map(|bound| bound.map_or("", |it| it.formula)),
        }
    }
}

/// The size of what was learned, with its parts if they are few.
#[derive(Default, Serialize)]
pub struct Summary {
    learned_edges: Option<u64>,
    learned_clauses: Option<usize>,
    #[serde(skip)]
    parts: Vec<String>,
}

impl Summary {
    fn of(learned: &Learned, labels: &Labels) -> Self {
        let clauses = match learned {
            Learned::Graph(graph) => {
                return Self::of_graph(graph.edge_count(), graph.edges(), labels);
            }
            Learned::Circuit(circuit) => circuit.clauses().unwrap_or_default(),
        };
        let literals = clauses.iter().map(|clause| clause.len() as u64).sum::<u64>();
        let listed = clauses.iter().take_while(|_| literals <= MAX_LISTED);
        let parts = listed.map(|clause| show_clause(clause, labels)).collect();
        Self { learned_edges: None, learned_clauses: Some(clauses.len()), parts }
    }

    pub fn of_graph(
        count: u64,
        edges: impl Iterator<Item = (usize, usize)>,
        labels: &Labels,
    ) -> Self {
        let listed = edges.take_while(|_| count <= MAX_LISTED);
        let parts = listed.map(|edge| wording::edge(edge, labels)).collect();
        Self { learned_edges: Some(count), learned_clauses: None, parts }
    }
}

impl Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let size = match (self.learned_edges, self.learned_clauses) {
            (Some(edges), _) => format!("a graph with {}", counted(edges, "edge", "edges")),
            (_, Some(clauses)) => counted(clauses as u64, "clause", "clauses"),
            _ => return Ok(()),
        };
        match self.parts.is_empty() {
            true => row(f, "result", size),
            false => row(f, "result", format_args!("{size}: {}", self.parts.join(" "))),
        }
    }
}

pub fn row(f: &mut fmt::Formatter, name: &str, value: impl Display) -> fmt::Result {
    writeln!(f, "{name:<21}{value}")
}

/// A number of queries beside its bound, which is rounded if it is long.
fn queries(asked: u64, bound: Option<&str>, formula: &str) -> String {
    const FIGURES: usize = 15;
    let Some(digits) = bound else { return asked.to_string() };
    if digits.len() <= FIGURES {
        return format!("{asked} of at most {digits}, which is {formula}");
    }
    let leading: f64 = digits[..FIGURES].parse().expect("a bound is written in digits");
    let rounded =
        vsets_counting::report::scientific(leading.log10() + (digits.len() - FIGURES) as f64, 3);
    format!("{asked} of at most about {rounded}, which is {formula}")
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let verb = if self.equivalent { "Learned" } else { "Did not finish learning" };
        let vertices = counted(self.vertices as u64, "vertex", "vertices");
        writeln!(f, "{verb} the {} of a graph on {vertices}.", self.family)?;
        row(f, "learner", self.algorithm)?;
        row(f, "teacher", self.teacher)?;
        let asked = [
            ("equivalence queries", self.equivalence_queries, &self.equivalence_bound),
            ("membership queries", self.membership_queries, &self.membership_bound),
        ];
        for ((name, count, bound), formula) in asked.into_iter().zip(self.formulas) {
            row(f, name, queries(count, bound.as_deref(), formula))?;
        }
        if let Some(TreeReport { nodes, expanded, refuted, capped, height, winning_guesses }) =
            &self.tree
        {
            let fates = format!("{expanded} expanded, {refuted} refuted, {capped} capped");
            row(f, "tree nodes", format_args!("{nodes} ({fates}), height {height}"))?;
            if let Some(guesses) = winning_guesses.as_ref().filter(|all| !all.is_empty()) {
                let guesses: Vec<_> = guesses.iter().map(braced).collect();
                row(f, "winning guesses", guesses.join(" "))?;
            }
        }
        self.result.fmt(f)?;
        if let Some(covers) = &self.minimal_covers {
            row(f, "minimal covers", covers.len())?;
            covers.iter().try_for_each(|cover| writeln!(f, "  {}", braced(cover)))?;
        }
        Ok(())
    }
}
