//! Results with the fields that every front end shows. A `Name` is the caller's form of a vertex.

use serde::Serialize;
use vsets_graph_core::Concept;

use crate::discover::{self, Answers, Doubt, Goal};
use crate::learners::Tree;
use crate::{Bound, Learned, Played};

/// The fields of `vsets learn --json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GameReport<Name> {
    /// The kind of set.
    pub of: &'static str,
    /// Their size, if it is fixed.
    pub size: Option<usize>,
    /// The number of vertices.
    pub vertices: usize,
    /// The learner.
    pub algorithm: &'static str,
    /// Who answered.
    pub teacher: &'static str,
    /// The seed of a built-in teacher, for the caller to fill in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// Whether the teacher accepted a hypothesis.
    pub equivalent: bool,
    /// The equivalence queries asked.
    pub equivalence_queries: u64,
    /// The membership queries asked.
    pub membership_queries: u64,
    /// The most equivalence queries that the learner asks, in digits.
    pub equivalence_bound: Option<String>,
    /// The same for membership queries.
    pub membership_bound: Option<String>,
    /// The formulas of those two bounds.
    #[serde(skip)]
    pub formulas: [&'static str; 2],
    /// The size of a learned graph.
    pub learned_edges: Option<u64>,
    /// The size of a learned circuit.
    pub learned_clauses: Option<usize>,
    /// The explored tree.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tree: Option<TreeReport<Name>>,
    /// The minimal covers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub minimal_covers: Option<Vec<Vec<Name>>>,
    /// The wall time, for the caller to fill in.
    pub seconds: f64,
}

/// The statistics of a [`Tree`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TreeReport<Name> {
    /// The nodes that were visited.
    pub nodes: usize,
    /// Those that got a positive counterexample.
    pub expanded: usize,
    /// Those that got a negative one.
    pub refuted: usize,
    /// Those with more guesses than Lemma 2.5 allows.
    pub capped: usize,
    /// The most guesses at any node.
    pub height: usize,
    /// See [`Tree::winning_guesses`].
    pub winning_guesses: Option<Vec<Vec<Name>>>,
}

fn named<Name>(sets: &[Vec<usize>], name: &impl Fn(usize) -> Name) -> Vec<Vec<Name>> {
    sets.iter().map(|set| set.iter().copied().map(name).collect()).collect()
}

impl<Name> GameReport<Name> {
    /// The report on a game against the `teacher` of this name.
    pub fn new(played: &Played, teacher: &'static str, name: impl Fn(usize) -> Name) -> Self {
        let Played { game, vertices, counts, .. } = *played;
        let describe_tree = |tree: &Tree| {
            let found = tree.statistics();
            TreeReport {
                nodes: found.nodes,
                expanded: found.expanded,
                refuted: found.refuted,
                capped: found.capped,
                height: found.height,
                winning_guesses: tree.winning_guesses().map(|sets| named(&sets, &name)),
            }
        };
        let learned = played.result.as_ref().ok();
        let (equivalence, membership) = match game.algorithm.bounds(game.family, vertices, learned)
        {
            Some(bounds) => (Some(bounds.equivalence), bounds.membership),
            None => (None, None),
        };
        let (learned_edges, learned_clauses) = match learned {
            Some(Learned::Graph(graph)) => (Some(graph.edge_count()), None),
            Some(Learned::Circuit(circuit)) => (None, circuit.clauses().map(|all| all.len())),
            None => (None, None),
        };
        let digits = |bound: &Option<Bound>| bound.as_ref().map(|bound| bound.value.to_string());
        let covers = played.minimal_covers.as_ref().and_then(|covers| covers.as_deref().ok());
        Self {
            of: game.family.concept.name(),
            size: game.family.size,
            vertices,
            algorithm: game.algorithm.name(),
            teacher,
            seed: None,
            equivalent: learned.is_some(),
            equivalence_queries: counts.equivalence,
            membership_queries: counts.membership,
            equivalence_bound: digits(&equivalence),
            membership_bound: digits(&membership),
            formulas: [equivalence, membership].map(|bound| bound.map_or("", |it| it.formula)),
            learned_edges,
            learned_clauses,
            tree: played.tree.as_ref().map(describe_tree),
            minimal_covers: covers.map(|sets| named(sets, &name)),
            seconds: 0.0,
        }
    }
}

/// The fields of `vsets discover --json` that do not concern commands or files. They are those of
/// [`discover::Report`].
#[derive(Clone, Debug, Serialize)]
pub struct DiscoveryReport<Name> {
    find: &'static str,
    of: &'static str,
    items: usize,
    pinned: Vec<Name>,
    conflicts: Vec<Vec<Name>>,
    unconfirmed: Vec<Vec<Name>>,
    complete_for_pairs: bool,
    contradictions: Vec<NamedAnswers<Name>>,
    tests: u64,
    rounds: u64,
    outvoted: u64,
    unexplained: usize,
}

#[derive(Clone, Debug, Serialize)]
struct NamedAnswers<Name> {
    set: Vec<Name>,
    passes: u32,
    failures: u32,
}

impl<Name> DiscoveryReport<Name> {
    /// The report on a search among so many `items`.
    pub fn new(
        report: &discover::Report,
        goal: Goal,
        items: usize,
        name: impl Fn(usize) -> Name,
    ) -> Self {
        let contradictions = match &report.doubt {
            Some(Doubt::NotMonotone { fails, works }) => vec![fails, works],
            Some(Doubt::Flaky(answers)) => vec![answers],
            _ => Vec::new(),
        };
        let answers = |&Answers { ref set, passes, failures }| NamedAnswers {
            set: set.iter().map(&name).collect(),
            passes,
            failures,
        };
        let working = if goal == Goal::Needs { Concept::Cover } else { Concept::IndependentSet };
        Self {
            find: goal.name(),
            of: working.name(),
            items,
            pinned: report.pinned.iter().copied().map(&name).collect(),
            conflicts: named(&report.conflicts, &name),
            unconfirmed: named(&report.unconfirmed, &name),
            complete_for_pairs: report.doubt.is_none(),
            contradictions: contradictions.into_iter().map(answers).collect(),
            tests: report.tests,
            rounds: report.rounds,
            outvoted: report.outvoted,
            unexplained: report.unexplained,
        }
    }
}
