//! What a caller can ask for.

/// Which estimators may run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Method {
    /// A pilot picks the estimator and its settings, and every check applies.
    #[default]
    Automatic,
    /// The sampler of the [`slides`](crate::slides), checked against the other estimators.
    Sequential,
}

/// The precision wanted. The time limit is in the [`Control`](vsets_graph_core::Control).
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// Which estimators may run.
    pub method: Method,
    /// Sampling stops when the standard error is at most this share of the estimate.
    pub relative_error: f64,
    /// Draws this many samples, at least 2, in place of stopping at `relative_error`.
    pub samples: Option<u64>,
    /// The confidence of the interval and of the probabilistic lower bound.
    pub confidence: f64,
    /// The same seed gives the same answer on any number of threads.
    pub seed: u64,
    /// Whether to fill [`Report::ln_weights`](crate::Report::ln_weights).
    pub keep_weights: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            method: Method::Automatic,
            relative_error: 0.01,
            samples: None,
            confidence: 0.99,
            seed: 1,
            keep_weights: false,
        }
    }
}

impl Options {
    /// Fails if a field is out of its range.
    pub fn validate(&self) -> Result<(), Error> {
        if !(self.relative_error > 0.0 && self.relative_error.is_finite()) {
            Err(Error::RelativeError(self.relative_error))
        } else if !(self.confidence > 0.0 && self.confidence < 1.0) {
            Err(Error::Confidence(self.confidence))
        } else if self.samples.is_some_and(|samples| samples < 2) {
            Err(Error::TooFewSamples)
        } else {
            Ok(())
        }
    }
}

/// Why the input of a call is not valid.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is not one weight for each vertex.
    #[error("there are {weights} weights for {vertices} vertices")]
    WeightCount {
        /// The number of weights.
        weights: usize,
        /// The number of vertices.
        vertices: usize,
    },
    /// The logarithm of a weight is NaN or positive infinity.
    #[error("the weight of vertex {vertex} is negative, infinite or not a number")]
    Weight {
        /// The first such vertex.
        vertex: usize,
    },
    /// Under a rule on groups, an edge joins two variables or two groups, or no set obeys a group.
    #[error("vertex {vertex} is joined to one of its own sort, or is a group that needs members")]
    Group {
        /// The first such vertex.
        vertex: usize,
    },
    /// The sequential sampler was asked for, under a rule on groups.
    #[error("the sequential sampler counts only independent sets")]
    SequentialGroups,
    /// The relative error is not a positive number.
    #[error("the relative error must be above 0, not {0}")]
    RelativeError(f64),
    /// The confidence is not a probability.
    #[error("the confidence must be between 0 and 1, not {0}")]
    Confidence(f64),
    /// Fewer than two samples were asked for.
    #[error("an error bar needs at least 2 samples")]
    TooFewSamples,
    /// The index of a shard is not below their number.
    #[error("there is no shard {index} among {shards}, counted from 0")]
    NoSuchShard {
        /// The index.
        index: u64,
        /// The number of shards.
        shards: u64,
    },
    /// There is nothing to merge.
    #[error("there are no shards to merge")]
    NoShards,
    /// The shards are not all of one estimate.
    #[error("the shards differ in their graph, weights, options or number")]
    ForeignShard,
    /// A shard is given twice.
    #[error("shard {index}, counted from 0, is given twice")]
    RepeatedShard {
        /// Its index.
        index: u64,
    },
}
