//! The kinds of set, and the test for each.

use crate::{Graph, VertexSet};

/// A kind of set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Concept {
    /// Holds an end of every edge, and every vertex with a loop.
    Cover,
    /// Holds no edge and no vertex with a loop: the complement of a cover.
    IndependentSet,
    /// Every two members are adjacent. Loops do not matter.
    Clique,
    /// Every vertex is a member or has one as a neighbour. Loops do not matter.
    DominatingSet,
    /// Meets every cycle, loops included.
    FeedbackSet,
    /// Every vertex has a member as a neighbour. Loops do not matter.
    TotalDominatingSet,
    /// A cover that can lose no vertex.
    MinimalCover,
    /// An independent set that can gain no vertex.
    MaximalIndependentSet,
    /// A clique that can gain no vertex.
    MaximalClique,
    /// A set of [edges](Self::is_of_edges) that share no end. Loops do not matter.
    Matching,
    /// A matching that meets every vertex.
    PerfectMatching,
    /// A matching that can gain no edge.
    MaximalMatching,
}

impl Concept {
    /// Every concept.
    pub const ALL: [Self; 12] = [
        Self::Cover,
        Self::IndependentSet,
        Self::Clique,
        Self::DominatingSet,
        Self::FeedbackSet,
        Self::TotalDominatingSet,
        Self::MinimalCover,
        Self::MaximalIndependentSet,
        Self::MaximalClique,
        Self::Matching,
        Self::PerfectMatching,
        Self::MaximalMatching,
    ];

    /// The plural name that the command line and JSON use, such as `independent-sets`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cover => "covers",
            Self::IndependentSet => "independent-sets",
            Self::Clique => "cliques",
            Self::DominatingSet => "dominating-sets",
            Self::FeedbackSet => "feedback-sets",
            Self::TotalDominatingSet => "total-dominating-sets",
            Self::MinimalCover => "minimal-covers",
            Self::MaximalIndependentSet => "maximal-independent-sets",
            Self::MaximalClique => "maximal-cliques",
            Self::Matching => "matchings",
            Self::PerfectMatching => "perfect-matchings",
            Self::MaximalMatching => "maximal-matchings",
        }
    }

    /// The concept with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|concept| concept.name() == name)
    }

    /// The plural name in prose, such as `vertex covers`.
    pub fn plural(self) -> &'static str {
        match self {
            Self::Cover => "vertex covers",
            Self::IndependentSet => "independent sets",
            Self::Clique => "cliques",
            Self::DominatingSet => "dominating sets",
            Self::FeedbackSet => "feedback vertex sets",
            Self::TotalDominatingSet => "total dominating sets",
            Self::MinimalCover => "minimal vertex covers",
            Self::MaximalIndependentSet => "maximal independent sets",
            Self::MaximalClique => "maximal cliques",
            Self::Matching => "matchings",
            Self::PerfectMatching => "perfect matchings",
            Self::MaximalMatching => "maximal matchings",
        }
    }

    /// Whether the members are edges, numbered as in [`Graph::edges`], and not vertices.
    pub fn is_of_edges(self) -> bool {
        matches!(self, Self::Matching | Self::PerfectMatching | Self::MaximalMatching)
    }

    /// The number of things in `graph` that could be members.
    pub fn universe(self, graph: &Graph) -> usize {
        if self.is_of_edges() { graph.edge_count() } else { graph.vertex_count() }
    }

    /// Whether `set` is of this kind in `graph`. Takes O(n + m) at most.
    pub fn holds(self, graph: &Graph, set: &VertexSet) -> bool {
        debug_assert_eq!(set.universe(), self.universe(graph));
        let members_beside = |v| graph.neighbors(v).filter(|&u| set.contains(u));
        match self {
            Self::Cover => Self::IndependentSet.holds(graph, &set.complement()),
            Self::IndependentSet => {
                set.iter().all(|v| !graph.has_loop(v) && members_beside(v).next().is_none())
            }
            Self::Clique => {
                let size = set.len();
                set.iter().all(|v| members_beside(v).count() + 1 == size)
            }
            Self::DominatingSet => set.missing().all(|v| members_beside(v).next().is_some()),
            Self::FeedbackSet => {
                let rest = graph.induced(&set.missing().collect::<Vec<_>>());
                let is_forest =
                    rest.edge_count() + rest.components().count() == rest.vertex_count();
                is_forest && rest.loops().len() == 0
            }
            Self::TotalDominatingSet => {
                graph.vertices().all(|v| members_beside(v).next().is_some())
            }
            Self::MinimalCover => Self::MaximalIndependentSet.holds(graph, &set.complement()),
            Self::MaximalIndependentSet => {
                let is_barred = |v| graph.has_loop(v) || members_beside(v).next().is_some();
                Self::IndependentSet.holds(graph, set) && set.missing().all(is_barred)
            }
            Self::MaximalClique => {
                let size = set.len();
                Self::Clique.holds(graph, set)
                    && set.missing().all(|v| members_beside(v).count() < size)
            }
            Self::Matching | Self::PerfectMatching | Self::MaximalMatching => {
                let mut met = VertexSet::empty(graph.vertex_count());
                let members = graph.edges().enumerate().filter(|&(edge, _)| set.contains(edge));
                met.extend(members.flat_map(|(_, (u, v))| [u, v]));
                met.len() == 2 * set.len()
                    && match self {
                        Self::PerfectMatching => met.len() == graph.vertex_count(),
                        Self::MaximalMatching => {
                            graph.edges().all(|(u, v)| met.contains(u) || met.contains(v))
                        }
                        _ => true,
                    }
            }
        }
    }
}
