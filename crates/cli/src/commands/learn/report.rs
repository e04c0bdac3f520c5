//! What `vsets learn` prints and saves.

use std::fmt::{self, Display};

use serde::Serialize;
use vsets_graph_core::{Family, Labels};
use vsets_learning::Learned;
use vsets_learning::report::{GameReport, TreeReport};

use super::game::{Game, Setup};
use super::transcript::show_clause;
use crate::failure::Outcome;
use crate::graph_output;
use crate::wording::{self, braced, counted};

/// The readable report lists what was learned if it has at most this many edges or literals.
const MAX_LISTED: u64 = 24;

#[derive(Serialize)]
pub struct Report {
    #[serde(flatten)]
    fields: GameReport<String>,
    #[serde(skip)]
    result: Summary,
    #[serde(skip)]
    family: Family,
}

impl Game<'_> {
    /// Prints the report and writes the files.
    pub fn finish(&self) -> Outcome {
        let Setup { args, session, rules, .. } = *self.setup;
        args.print(&Report::new(self), session)?;
        if let Some((tree, path)) = self.played.tree.as_ref().zip(args.dot.as_ref()) {
            graph_output::save_known(path, session, |out| tree.write_dot(self.labels, out))?;
        }
        if let Ok(learned) = &self.played.result {
            args.saving.save(learned, rules.family, self.labels, session)?;
        }
        self.outcome()
    }
}

impl Report {
    pub(super) fn new(game: &Game) -> Self {
        let Game { setup: Setup { args, session, rules, .. }, labels, played } = game;
        let is_built_in = args.program.is_empty();
        let teacher = if is_built_in { args.teacher.name() } else { "program" };
        let mut fields = GameReport::new(played, teacher, |v| labels.get(v).into());
        (fields.seed, fields.seconds) = (is_built_in.then_some(session.seed), session.seconds());
        let result = played.result.as_ref().map(|it| Summary::of(it, labels)).unwrap_or_default();
        Self { fields, result, family: rules.family }
    }
}

/// The size of what was learned, with its parts if they are few.
#[derive(Default)]
pub struct Summary {
    learned_edges: Option<u64>,
    learned_clauses: Option<usize>,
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
        let it = &self.fields;
        let verb = if it.equivalent { "Learned" } else { "Did not finish learning" };
        let vertices = counted(it.vertices as u64, "vertex", "vertices");
        writeln!(f, "{verb} the {} of a graph on {vertices}.", self.family)?;
        row(f, "learner", it.algorithm)?;
        row(f, "teacher", it.teacher)?;
        let asked = [
            ("equivalence queries", it.equivalence_queries, &it.equivalence_bound),
            ("membership queries", it.membership_queries, &it.membership_bound),
        ];
        for ((name, count, bound), formula) in asked.into_iter().zip(it.formulas) {
            row(f, name, queries(count, bound.as_deref(), formula))?;
        }
        if let Some(TreeReport {
            nodes, expanded, refuted, capped, height, winning_guesses, ..
        }) = &it.tree
        {
            let fates = format!("{expanded} expanded, {refuted} refuted, {capped} capped");
            row(f, "tree nodes", format_args!("{nodes} ({fates}), height {height}"))?;
            if let Some(guesses) = winning_guesses.as_ref().filter(|all| !all.is_empty()) {
                let guesses: Vec<_> = guesses.iter().map(braced).collect();
                row(f, "winning guesses", guesses.join(" "))?;
            }
        }
        self.result.fmt(f)?;
        if let Some(covers) = &it.minimal_covers {
            row(f, "minimal covers", covers.len())?;
            covers.iter().try_for_each(|cover| writeln!(f, "  {}", braced(cover)))?;
        }
        Ok(())
    }
}
