//! What an estimate returns.

use vsets_graph_core::Stopped;

use crate::Options;

/// All that is known about a count.
#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// These hold for sure.
    pub bounds: Bounds,
    /// An estimate that passed its checks, or the reason why there is none.
    pub estimate: Result<Estimate, Doubt>,
    /// Set if the run was cut short. An estimate is then sound, but wider than was asked for.
    pub stopped: Option<Stopped>,
    /// The logarithms of the first million importance weights, if the options ask for them.
    pub ln_weights: Vec<f64>,
}

/// Natural logarithms between which that of the count lies for sure.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Bounds {
    /// From the subsets of a set, or from groups taken as independent.
    pub ln_lower: f64,
    /// From a partition into cliques, or from groups that share no variable.
    pub ln_upper: f64,
}

impl Bounds {
    /// Whether they leave nothing to estimate.
    pub(crate) fn meet(self) -> bool {
        self.ln_upper - self.ln_lower <= 1e-10 * self.ln_upper.abs()
    }
}

/// An estimate that passed its checks. Logarithms are natural.
#[derive(Clone, Debug, PartialEq)]
pub struct Estimate {
    /// The logarithm of the estimate.
    pub ln_value: f64,
    /// The standard error over the estimate, which is also the standard error of `ln_value`.
    pub relative_error: f64,
    /// The confidence of `ln_interval` and of `ln_lower_bound`.
    pub confidence: f64,
    /// The confidence interval. Its coverage is measured, not proved.
    pub ln_interval: [f64; 2],
    /// The slides' probabilistic lower bound, or the sure one if that is higher. It is proved.
    pub ln_lower_bound: f64,
    /// The number of importance weights behind the estimate; those of pilots do not count.
    pub samples: u64,
    /// Where the weights came from.
    pub estimator: Estimator,
    /// The checks that ran.
    pub checks: Vec<Check>,
    /// What the upper end of `ln_interval` rests on.
    pub upper_end: UpperEnd,
}

/// What the upper end of an interval rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UpperEnd {
    /// It needs no assumption.
    Proved,
    /// It assumes that no heavy family of sets has escaped both the search and the sampler. The
    /// sizes are those of independent sets. They are absent under other rules, and for shards that
    /// did not store them.
    Assumed(Option<SetSizes>),
}

/// How large an independent set would have to be for its absence to spoil an estimate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SetSizes {
    /// The size of the largest set that the search found.
    pub largest_found: usize,
    /// The subsets of an unseen set of this size would add a standard error to the estimate. Its
    /// vertices are taken to weigh what those of the heaviest known set do.
    pub matters_from: usize,
}

impl UpperEnd {
    /// A short name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Assumed(_) => "assumed",
        }
    }
}

/// A source of estimates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Estimator {
    /// The sure bounds meet, so nothing was sampled.
    Bounds,
    /// The sampler of the slides. A sample is one cover.
    Sequential,
    /// Sets that grow a vertex at a time. A sample is a whole population of them.
    Population,
    /// Annealed importance sampling. A sample is one chain.
    Annealed,
    /// The same, cut short by the time limit, and read through the normal law of ln W.
    AnnealedLogNormal,
}

impl Estimator {
    /// A short name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bounds => "bounds",
            Self::Sequential => "sequential",
            Self::Population => "population",
            Self::Annealed => "annealed",
            Self::AnnealedLogNormal => "annealed-log-normal",
        }
    }

    /// The checks that its estimates have to pass.
    pub(crate) fn checks(self) -> Vec<Check> {
        match self {
            Self::Bounds => vec![Check::Bounds],
            Self::Sequential => vec![Check::Bounds, Check::Tail, Check::Rival],
            Self::Population => vec![Check::Bounds, Check::Tail, Check::Phases, Check::Rival],
            Self::Annealed => vec![Check::Bounds, Check::Tail, Check::Phases],
            Self::AnnealedLogNormal => vec![Check::Bounds, Check::Normality, Check::Phases],
        }
    }
}

/// A test that an estimate has passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Check {
    /// It agrees with the sure bounds.
    Bounds,
    /// No few weights carry it.
    Tail,
    /// The logarithms of the weights look normal, forwards and backwards.
    Normality,
    /// Runs forced through the sets that the search finds met nothing that it misses.
    Phases,
    /// An estimator of another kind found no more.
    Rival,
}

impl Check {
    /// A short name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bounds => "bounds",
            Self::Tail => "tail",
            Self::Normality => "normality",
            Self::Phases => "phases",
            Self::Rival => "rival",
        }
    }
}

/// Why no estimate is given.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Doubt {
    /// There are too few samples for an error bar.
    #[error("there are too few samples for an error bar")]
    TooFewSamples,
    /// The upper tail of the weights has this Pareto index, which is above 0.7.
    #[error("a few samples carry most of the weight (Pareto index {0:.2})")]
    HeavyTail(f64),
    /// The estimate contradicts the sure bounds.
    #[error("the samples contradict the bounds that hold for sure")]
    OutOfBounds,
    /// An estimator of another kind found more.
    #[error("two estimators disagree")]
    Disagreement,
    /// The search found sets that the sampler fails to reach.
    #[error("the sampler fails to reach a family of sets that may hold much of the count")]
    HiddenPhase,
    /// The chains mix too slowly, or never come to the size that was asked for.
    #[error("the sets are out of the sampler's reach")]
    OutOfReach,
    /// A set that is heavier than any found cannot be ruled out, and would spoil the estimate.
    #[error("one set that the search may have missed could hold much of the count")]
    RoomToHide,
}

impl Report {
    pub(crate) fn of(bounds: Bounds, estimate: Result<Estimate, Doubt>) -> Self {
        Self { bounds, estimate, stopped: None, ln_weights: Vec::new() }
    }

    /// Whether it has an estimate as precise as `options` ask for.
    pub(crate) fn meets(&self, options: &Options) -> bool {
        let precise = |it: &Estimate| {
            options.samples.is_some() || it.relative_error <= options.relative_error
        };
        self.estimate.as_ref().is_ok_and(precise)
    }

    /// The report on the count times e^`ln_factor`, which must be finite and known exactly.
    #[must_use]
    pub fn scaled(mut self, ln_factor: f64) -> Self {
        self.bounds.ln_lower += ln_factor;
        self.bounds.ln_upper += ln_factor;
        self.ln_weights.iter_mut().for_each(|ln_weight| *ln_weight += ln_factor);
        if let Ok(estimate) = &mut self.estimate {
            estimate.ln_value += ln_factor;
            estimate.ln_lower_bound += ln_factor;
            estimate.ln_interval = estimate.ln_interval.map(|end| end + ln_factor);
        }
        self
    }
}
