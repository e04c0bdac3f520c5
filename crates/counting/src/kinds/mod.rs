//! The kinds of set. A file builds the model of each, or of a few that are alike.

mod cliques;
mod covers;
mod dominating_sets;
mod independent_sets;
mod matchings;
mod maximal_sets;

use vsets_exact::{Members, Model, Takes, Weights};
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
    /// Dominating sets.
    DominatingSets,
    /// Total dominating sets.
    TotalDominatingSets,
    /// Minimal vertex covers, which need not be minimum ones.
    MinimalCovers,
    /// Maximal independent sets, which need not be maximum ones.
    MaximalIndependentSets,
    /// Maximal cliques.
    MaximalCliques,
    /// Matchings. Their members, like those of the next two, are edges, numbered as in [`Graph::edges`].
    Matchings,
    /// Perfect matchings.
    PerfectMatchings,
    /// Maximal matchings.
    MaximalMatchings,
}

impl Sets {
    /// Every kind.
    pub const ALL: [Self; 11] = [
        Self::Covers,
        Self::IndependentSets,
        Self::Cliques,
        Self::DominatingSets,
        Self::TotalDominatingSets,
        Self::MinimalCovers,
        Self::MaximalIndependentSets,
        Self::MaximalCliques,
        Self::Matchings,
        Self::PerfectMatchings,
        Self::MaximalMatchings,
    ];

    /// The concept that tests and names such sets.
    pub fn concept(self) -> Concept {
        match self {
            Self::Covers => Concept::Cover,
            Self::IndependentSets => Concept::IndependentSet,
            Self::Cliques => Concept::Clique,
            Self::DominatingSets => Concept::DominatingSet,
            Self::TotalDominatingSets => Concept::TotalDominatingSet,
            Self::MinimalCovers => Concept::MinimalCover,
            Self::MaximalIndependentSets => Concept::MaximalIndependentSet,
            Self::MaximalCliques => Concept::MaximalClique,
            Self::Matchings => Concept::Matching,
            Self::PerfectMatchings => Concept::PerfectMatching,
            Self::MaximalMatchings => Concept::MaximalMatching,
        }
    }

    /// The kind whose concept has this name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|sets| sets.concept().name() == name)
    }

    /// Whether the optimal sets of this kind are the smallest, and not the largest.
    pub fn is_minimised(self) -> bool {
        use Sets::*;
        match self {
            Covers | MinimalCovers | DominatingSets | TotalDominatingSets => true,
            IndependentSets | MaximalIndependentSets | Cliques | MaximalCliques => false,
            Matchings | PerfectMatchings | MaximalMatchings => false,
        }
    }

    /// Whether there is a sound estimator for this kind.
    pub fn is_estimated(self) -> bool {
        matches!(
            self,
            Self::Covers
                | Self::IndependentSets
                | Self::Cliques
                | Self::DominatingSets
                | Self::TotalDominatingSets
                | Self::Matchings
        )
    }

    pub(crate) fn model<'a>(self, graph: &'a Graph, weights: &'a Weights) -> Model<'a> {
        match self {
            Self::Covers => covers::model(graph, weights),
            Self::IndependentSets => independent_sets::model(graph, weights),
            Self::Cliques => cliques::model(graph, weights, false),
            Self::DominatingSets => dominating_sets::model(graph, weights, false),
            Self::TotalDominatingSets => dominating_sets::model(graph, weights, true),
            Self::MinimalCovers => maximal_sets::model(graph, weights, Members::Left),
            Self::MaximalIndependentSets => maximal_sets::model(graph, weights, Members::Taken),
            Self::MaximalCliques => cliques::model(graph, weights, true),
            Self::Matchings => matchings::model(graph, weights, Takes::AtMostOne),
            Self::PerfectMatchings => matchings::model(graph, weights, Takes::ExactlyOne),
            Self::MaximalMatchings => matchings::maximal(graph, weights),
        }
    }
}
