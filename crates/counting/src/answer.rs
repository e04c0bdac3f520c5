//! What a call returns.

use vsets_exact::{Engines, Halt, rough_duration};
use vsets_graph_core::Stopped;
use vsets_sis::{Doubt, Report};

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
    #[error("the graph has no such set, or none with a weight above zero")]
    NoSets,
    /// The slides' sampler has no sizes, marginals or exact samples, and no other kinds of set.
    #[error("the sequential method gives totals only, of covers, independent sets and cliques")]
    TotalsOnly,
    /// An exact answer does not fit the budget, and there is no estimator to take its place. It
    /// comes with the predicted seconds of one core, where there is a prediction.
    #[error("there is no sound estimate of this, and the exact answer {}", predicted(*.0))]
    OverBudget(Option<f64>),
    /// An estimate was asked for where there is no estimator.
    #[error("there is no sound estimate of this; only an exact answer can be had")]
    NoEstimator,
    /// The question is of optimal sets, which does not go with this.
    #[error("optimal sets cannot be asked for with {0}")]
    NotWithOptimal(&'static str),
    /// The weights cannot be added exactly.
    #[error(
        "the weights differ too much in size to be added exactly; over their common denominator, each may have 27 digits"
    )]
    WeightsTooLong,
    /// An estimate did not pass its checks.
    #[error("no estimate: {0}")]
    Doubted(Doubt),
    /// It had not passed them by its time limit.
    #[error("no estimate within the time limit: {0}")]
    DoubtedInTime(Doubt),
    /// The weights or the options are not valid.
    #[error(transparent)]
    Invalid(#[from] vsets_sis::Error),
}

fn predicted(seconds: Option<f64>) -> String {
    match seconds {
        Some(seconds) => format!("is predicted to take {} of one core", rough_duration(seconds)),
        None => "takes longer than its budget".into(),
    }
}

impl Error {
    /// Whether the question is sound, and only its answer is beyond the limits.
    pub fn is_out_of_reach(&self) -> bool {
        use Error::*;
        matches!(
            self,
            Stopped(_)
                | OverBudget(_)
                | OutOfMemory
                | ComplementTooLarge
                | Doubted(_)
                | DoubtedInTime(_)
        )
    }

    /// Why `report` does not stand as an answer, if it does not.
    pub fn of_report(report: &Report) -> Option<Self> {
        match (&report.estimate, report.stopped) {
            (_, Some(Stopped::Cancelled)) => Some(Stopped::Cancelled.into()),
            (Ok(_), _) => None,
            (Err(doubt), None) => Some(Self::Doubted(*doubt)),
            (Err(doubt), Some(Stopped::TimeLimit)) => Some(Self::DoubtedInTime(*doubt)),
        }
    }
}

impl From<Halt> for Error {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Stopped(stopped) => Self::Stopped(stopped),
            // A caller that sets a budget deals with it, so only the memory can be left.
            _ => Self::OutOfMemory,
        }
    }
}
