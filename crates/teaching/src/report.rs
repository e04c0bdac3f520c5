//! Results with the fields that every front end shows. A `Name` is the caller's form of a vertex.

use serde::Serialize;
use vsets_graph_core::{Control, Graph, Stopped};

use crate::set_list::members;
use crate::{Error, Examples, Rival, Verdict, verify};

/// The fields of `vsets verify --json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct VerdictReport<Name> {
    /// The kind of set.
    pub of: &'static str,
    /// Their size, if it is fixed.
    pub size: Option<usize>,
    /// The verdict.
    pub teaches: bool,
    /// The number of positive examples.
    pub positives: usize,
    /// The number of negative examples.
    pub negatives: usize,
    /// Why they do not teach.
    #[serde(flatten)]
    pub evidence: Option<Evidence<Name>>,
    /// The wall time, for the caller to fill in.
    pub seconds: f64,
}

/// Why examples do not teach a graph.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "reason", rename_all = "lowercase")]
pub enum Evidence<Name> {
    /// The graph gives an example the other label.
    Mislabelled {
        /// The list that it is in.
        label: &'static str,
        /// Its place there, from 0.
        index: usize,
        /// The example as it is listed.
        example: Vec<Name>,
        /// Whether that is by the vertices that it leaves out.
        complemented: bool,
    },
    /// An inequivalent graph fits them too.
    Rival {
        /// That graph.
        rival: RivalEdges<Name>,
        /// A set on which the two differ: the set itself, never its complement.
        witness: Vec<Name>,
        /// `graph` or `rival`.
        holds_in: &'static str,
    },
}

/// A rival graph.
#[derive(Clone, Debug, Serialize)]
pub struct RivalEdges<Name> {
    /// The edges that only it has.
    pub added: Vec<[Name; 2]>,
    /// Those that only it lacks.
    pub removed: Vec<[Name; 2]>,
    /// All its edges.
    pub edges: Vec<[Name; 2]>,
}

impl<Name> VerdictReport<Name> {
    /// The report on what [`verify()`] said of `graph` and `examples`.
    pub fn new(
        verdict: &Verdict,
        graph: &Graph,
        examples: &Examples,
        name: impl Fn(usize) -> Name,
    ) -> Self {
        let ends = |(u, v)| [name(u), name(v)];
        let only_in = |first: &Graph, second: &Graph| {
            first.edges().filter(|&(u, v)| !second.has_edge(u, v)).map(ends).collect()
        };
        let evidence = match verdict {
            Verdict::Teaches => None,
            &Verdict::Mislabelled { label, index } => Some(Evidence::Mislabelled {
                label: label.name(),
                index,
                example: members(examples.listed(label).get(index)).map(&name).collect(),
                complemented: examples.complemented,
            }),
            Verdict::Ambiguous(Rival { graph: rival, witness }) => Some(Evidence::Rival {
                rival: RivalEdges {
                    added: only_in(rival, graph),
                    removed: only_in(graph, rival),
                    edges: rival.edges().map(ends).collect(),
                },
                witness: witness.iter().map(&name).collect(),
                holds_in: if examples.family.holds(graph, witness) { "graph" } else { "rival" },
            }),
        };
        Self {
            of: examples.family.concept.name(),
            size: examples.family.size,
            teaches: evidence.is_none(),
            positives: examples.positive.len(),
            negatives: examples.negative.len(),
            evidence,
            seconds: 0.0,
        }
    }
}

/// The fields of `vsets learn --examples --json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RebuiltReport {
    of: &'static str,
    size: Option<usize>,
    /// The number of vertices.
    pub vertices: usize,
    algorithm: &'static str,
    /// The number of examples.
    pub examples: usize,
    /// Whether every graph that fits the examples is equivalent, unless that was not decided.
    pub teaches: Option<bool>,
    /// True if the examples teach. Otherwise nothing here can tell.
    equivalent: Option<bool>,
    equivalence_queries: u64,
    membership_queries: u64,
    learned_edges: usize,
    learned_clauses: Option<usize>,
    /// The wall time, for the caller to fill in.
    pub seconds: f64,
    /// Whether the check for other graphs was cancelled.
    #[serde(skip)]
    pub cancelled: bool,
}

impl RebuiltReport {
    /// Checks whether `examples` leave any other choice than the `graph` learned from them.
    pub fn new(graph: &Graph, examples: &Examples, control: &Control) -> Self {
        let verdict = verify(graph, examples, control);
        let teaches = verdict.as_ref().ok().map(|verdict| *verdict == Verdict::Teaches);
        Self {
            of: examples.family.concept.name(),
            size: examples.family.size,
            vertices: examples.vertices,
            algorithm: "consistent",
            examples: examples.positive.len() + examples.negative.len(),
            teaches,
            equivalent: teaches.filter(|&teaches| teaches),
            equivalence_queries: 0,
            membership_queries: 0,
            learned_edges: graph.edge_count(),
            learned_clauses: None,
            seconds: 0.0,
            cancelled: verdict == Err(Error::Stopped(Stopped::Cancelled)),
        }
    }
}
