//! What a caller asks, and how it may be answered.

use std::time::Duration;

use num_bigint::BigInt;
use vsets_graph_core::{Concept, Control, Graph, Stopped};

use crate::meter::Halt;
use crate::solver::Engines;

/// An exact fraction.
pub type Rational = num_rational::Ratio<BigInt>;

/// The kinds of set that can be counted. The empty set is independent, and a clique.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
}

/// A set counts as the product of the weights of its members.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Weights {
    /// Every vertex weighs one.
    #[default]
    Unit,
    /// Every vertex has this weight.
    Fugacity(Rational),
    /// One weight for each vertex.
    PerVertex(Vec<Rational>),
}

/// A family of weighted sets.
#[derive(Clone, Copy, Debug)]
pub struct Question<'a> {
    /// The graph, which may have loops.
    pub graph: &'a Graph,
    /// The kind of set.
    pub of: Sets,
    /// The weights of the vertices. Negative ones allow exact counts only.
    pub weights: &'a Weights,
}

impl<'a> Question<'a> {
    /// The sets of this kind, unweighted.
    pub fn new(graph: &'a Graph, of: Sets) -> Self {
        Self { graph, of, weights: &Weights::Unit }
    }

    /// The same sets with these weights.
    #[must_use]
    pub fn weighted(self, weights: &'a Weights) -> Self {
        Self { weights, ..self }
    }
}

/// Whether the answer must be exact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Method {
    /// Exact where that fits [`Options::exact_seconds`], and otherwise estimated.
    #[default]
    Auto,
    /// Exact, however long it takes.
    Exact,
    /// Estimated, unless the reductions leave nothing to estimate.
    Estimate,
    /// Estimated by the sampler of Vaisman's slides, with no reductions.
    Sequential,
}

/// How to answer. The time limit is in the [`Control`].
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// Whether the answer must be exact.
    pub method: Method,
    /// What [`Method::Auto`] may spend on an exact answer, in seconds of one core. The work is
    /// predicted and counted, not timed, so the choice does not depend on the machine's speed.
    pub exact_seconds: f64,
    /// The bytes that an exact answer may take. More work makes up for less memory.
    pub memory_limit: usize,
    /// The precision of estimates, and the seed of estimates and samples.
    pub estimate: vsets_sis::Options,
    /// Ends an estimate this long after the call began, and leaves exact answers alone.
    pub estimate_time_limit: Option<Duration>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            method: Method::Auto,
            exact_seconds: 8.0,
            memory_limit: 2 << 30,
            estimate: vsets_sis::Options::default(),
            estimate_time_limit: None,
        }
    }
}

impl Options {
    /// The options of the estimators, for this method.
    pub(crate) fn for_estimators(&self) -> vsets_sis::Options {
        let mut options = self.estimate.clone();
        if self.method == Method::Sequential {
            options.method = vsets_sis::Method::Sequential;
        }
        options
    }

    /// The control of an estimate, for a call that begins now.
    pub(crate) fn estimate_control(&self, control: &Control) -> Control {
        self.estimate_time_limit.into_iter().fold(control.clone(), Control::with_time_limit)
    }

    pub(crate) fn exactly(&self) -> Self {
        Self { method: Method::Exact, ..self.clone() }
    }
}

/// An exact value or an estimate. The two never share a type, so one cannot pass for the other.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer<X, E> {
    /// The true value, and the engines that found it.
    Exact(X, Engines),
    /// An estimate with its error bars, or the doubt that stood in its way.
    Estimated(E),
}

impl<X, E> Answer<X, E> {
    /// The value, if it is exact.
    pub fn exact(self) -> Option<X> {
        match self {
            Self::Exact(value, _) => Some(value),
            Self::Estimated(_) => None,
        }
    }
}

/// Why there is no answer.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An exact answer was cancelled or ran out of time.
    #[error(transparent)]
    Stopped(#[from] Stopped),
    /// Even the result, or the list of slices to count, does not fit the memory limit.
    #[error("the graph is too hard to count exactly within the memory limit")]
    OutOfMemory,
    /// The cliques of a large graph are estimated on its complement, which does not fit.
    #[error("the complement of this graph, which an estimate needs, does not fit the memory limit")]
    ComplementTooLarge,
    /// Estimates, marginals and samples need a probability distribution.
    #[error("negative weights are for exact counts only")]
    NegativeWeight,
    /// Marginals and samples need at least one set of positive weight.
    #[error("there is no such set with a weight above zero")]
    NoSets,
    /// The slides' sampler has no sizes, marginals or exact samples.
    #[error("the sequential method gives totals only")]
    TotalsOnly,
    /// The weights or the options are not valid.
    #[error(transparent)]
    Invalid(#[from] vsets_sis::Error),
}

impl From<Halt> for Error {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Stopped(stopped) => Self::Stopped(stopped),
            // A caller that sets a budget deals with it, so only the memory can be left.
            Halt::Work | Halt::Memory | Halt::Slice(_) => Self::OutOfMemory,
        }
    }
}
