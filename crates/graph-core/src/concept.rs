//! The kinds of vertex set, and the test for each.

use crate::{Graph, VertexSet};

/// A kind of vertex set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
}

impl Concept {
    /// Every concept.
    pub const ALL: [Self; 5] =
        [Self::Cover, Self::IndependentSet, Self::Clique, Self::DominatingSet, Self::FeedbackSet];

    /// The plural name that the command line and JSON use, such as `independent-sets`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cover => "covers",
            Self::IndependentSet => "independent-sets",
            Self::Clique => "cliques",
            Self::DominatingSet => "dominating-sets",
            Self::FeedbackSet => "feedback-sets",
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
        }
    }

    /// Whether `set` is of this kind in `graph`. Takes O(n + m) at most.
    pub fn holds(self, graph: &Graph, set: &VertexSet) -> bool {
        debug_assert_eq!(set.universe(), graph.vertex_count());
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
        }
    }
}
