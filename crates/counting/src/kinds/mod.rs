//! The kinds of set. Each has a file that builds its model.

mod cliques;
mod covers;
mod independent_sets;

use vsets_exact::{Model, Weights};
use vsets_graph_core::{Concept, Graph};

pub(crate) use self::cliques::{complemented, with_folded_periphery};

/// The kinds of set that can be counted. The empty set is independent, and a clique.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Sets {
    /// Vertex covers.
    Covers,
    /// Independent sets.
    IndependentSets,
    /// Cliques.
    Cliques,
}

impl Sets {
    /// Every kind.
    pub const ALL: [Self; 3] = [Self::Covers, Self::IndependentSets, Self::Cliques];

    /// The concept that tests and names such sets.
    pub fn concept(self) -> Concept {
        match self {
            Self::Covers => Concept::Cover,
            Self::IndependentSets => Concept::IndependentSet,
            Self::Cliques => Concept::Clique,
        }
    }

    /// The kind whose concept has this name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|sets| sets.concept().name() == name)
    }

    pub(crate) fn model<'a>(self, graph: &'a Graph, weights: &'a Weights) -> Model<'a> {
        match self {
            Self::Covers => covers::model(graph, weights),
            Self::IndependentSets => independent_sets::model(graph, weights),
            Self::Cliques => cliques::model(graph, weights),
        }
    }
}
