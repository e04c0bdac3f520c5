//! The rounds of a game as a dialogue.

use std::collections::HashSet;
use std::io::{self, Write};

use vsets_graph_core::{Concept, Family, Labels, VertexSet};
use vsets_learning::oracle::{Counterexample, Round};
use vsets_learning::{Circuit, Error, Hypothesis};

use crate::output::shown;
use crate::wording::{self, braced, counted};

/// Lists of edges and clauses are cut after this many. They follow from the sets, which never are.
const MAX_LISTED: usize = 45;
/// A set is named by what it lacks if that saves more than this many names.
const NAMES_WORTH_SAVING: usize = 10;

pub struct Transcript<'a> {
    out: &'a mut dyn Write,
    family: Family,
    labels: &'a Labels,
    rounds: u64,
    clauses: HashSet<Vec<usize>>,
    failure: Option<io::Error>,
}

impl<'a> Transcript<'a> {
    pub fn begin(out: &'a mut dyn Write, family: Family, labels: &'a Labels) -> io::Result<Self> {
        let vertices = counted(labels.len() as u64, "vertex", "vertices");
        writeln!(out, "The teacher hides a graph on {vertices}. The learner wants its {family}.")?;
        Ok(Self { out, family, labels, rounds: 0, clauses: HashSet::new(), failure: None })
    }

    /// Writes a round. A failure stops the learner, and [`end`](Self::end) tells its cause.
    pub fn record(&mut self, round: Round) -> Result<(), Error> {
        self.write(round).map_err(|error| {
            self.failure = Some(error);
            Error::oracle("the transcript cannot be written")
        })
    }

    pub fn end(self) -> io::Result<()> {
        self.failure.map_or_else(|| writeln!(self.out), Err)
    }

    fn write(&mut self, round: Round) -> io::Result<()> {
        match round {
            Round::Membership(set, answer) => {
                let (set, kind) = (show_set(set, self.labels), self.kind());
                let answer = if answer { "Yes" } else { "No" };
                writeln!(self.out, "  Learner: Is {set} {kind}?  Teacher: {answer}.")
            }
            Round::Graph(graph, answer) => {
                let edges = list(graph.edges().map(|edge| wording::edge(edge, self.labels)));
                let count = counted(graph.edge_count(), "edge", "edges");
                self.exchange(&format!("Is it the graph with {count}?{edges}"), answer)?;
                answer.map_or(Ok(()), |example| self.deduce(graph, example))
            }
            Round::Circuit(circuit, answer) => {
                let question = self.describe(circuit);
                self.exchange(&question, answer)
            }
        }
    }

    fn kind(&self) -> &'static str {
        match self.family.concept {
            Concept::Cover => "a vertex cover",
            Concept::IndependentSet => "an independent set",
            Concept::Clique => "a clique",
            Concept::DominatingSet => "a dominating set",
            Concept::FeedbackSet => "a feedback vertex set",
            _ => "a solution",
        }
    }

    /// The question that a circuit asks, with the clauses that the last one lacked first.
    fn describe(&mut self, circuit: &Circuit) -> String {
        let clauses = circuit.clauses().unwrap_or_default();
        let (old, new): (Vec<&[usize]>, Vec<_>) =
            clauses.iter().partition(|&&clause| self.clauses.contains(clause));
        if old.len() < self.clauses.len() {
            self.clauses = old.iter().map(|clause| clause.to_vec()).collect();
        }
        self.clauses.extend(new.iter().map(|clause| clause.to_vec()));
        let show = |clause: &&[usize]| show_clause(clause, self.labels);
        let marked = new.iter().map(|clause| format!("new:{}", show(clause)));
        let listed = list(marked.chain(old.iter().map(show)));
        match counted(clauses.len() as u64, "clause", "clauses") {
            _ if clauses.is_empty() => "Is every set one?".to_owned(),
            count => format!("Are they the sets that satisfy {count}?{listed}"),
        }
    }

    fn exchange(&mut self, question: &str, answer: Option<&Counterexample>) -> io::Result<()> {
        self.rounds += 1;
        writeln!(self.out, "\nEquivalence query {}\n  Learner: {question}", self.rounds)?;
        let Some(example) = answer else { return writeln!(self.out, "  Teacher: Finished.") };
        let (set, kind) = (show_set(&example.set, self.labels), self.kind());
        match example.positive {
            true => writeln!(self.out, "  Teacher: No. You reject {set}, which is {kind}."),
            false => writeln!(self.out, "  Teacher: No. You accept {set}, which is not {kind}."),
        }
    }

    fn deduce(&mut self, graph: &Hypothesis, example: &Counterexample) -> io::Result<()> {
        let place = if self.family.is_mirrored() { "outside" } else { "inside" };
        if !example.positive {
            return writeln!(self.out, "  So the learner's graph lacks an edge {place} that set.");
        }
        let free = &self.family.mirror(&example.set);
        let later = |u| graph.neighbors(u).filter(move |&v| u < v && free.contains(v));
        let cleared = free.iter().flat_map(|u| later(u).map(move |v| (u, v)));
        let cleared = list(cleared.map(|edge| wording::edge(edge, self.labels)));
        writeln!(self.out, "  So no edge lies {place} that set, which rules out{cleared}")
    }
}

/// Each item after a space, cut short if there are many.
fn list(mut items: impl Iterator<Item = String>) -> String {
    let shown: String = items.by_ref().take(MAX_LISTED).map(|item| format!(" {item}")).collect();
    if items.next().is_some() { shown + " ..." } else { shown }
}

pub fn show_set(set: &VertexSet, labels: &Labels) -> String {
    let name = |v| labels.get(v);
    match 2 * set.len() > set.universe() + NAMES_WORTH_SAVING {
        true => format!("all but {}", braced(set.missing().map(name))),
        false => braced(set.iter().map(name)),
    }
}

pub fn show_clause(clause: &[usize], labels: &Labels) -> String {
    let names: Vec<_> = clause.iter().map(|&v| shown(&labels.get(v)).into_owned()).collect();
    if names.is_empty() { "(false)".to_owned() } else { format!("({})", names.join(" or ")) }
}
