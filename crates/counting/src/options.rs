//! How a question may be answered, and the defaults.

use std::borrow::Cow;
use std::time::Duration;

use vsets_exact::Engine;
use vsets_graph_core::Control;

/// What a program and its allocator take before there is any table.
const PROGRAM_BYTES: usize = 40_000_000;
/// A thread's buffers and allocator pages take about 15 MB, beside the tables that the limit bounds.
const BYTES_PER_THREAD: usize = 64_000_000;

/// Whether the answer must be exact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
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

impl Method {
    /// Every method.
    pub const ALL: [Self; 4] = [Self::Auto, Self::Exact, Self::Estimate, Self::Sequential];

    /// A short name in lower case.
    pub fn name(self) -> &'static str {
        ["auto", "exact", "estimate", "sequential"][self as usize]
    }
}

/// The precision of estimates, and the seed of estimates and samples.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Precision {
    /// Sampling stops when the standard error is at most this share of the estimate.
    pub relative_error: f64,
    /// Draws this many samples, at least 2, in place of stopping at `relative_error`.
    pub samples: Option<u64>,
    /// The confidence of the interval and of the probabilistic lower bound.
    pub confidence: f64,
    /// The seed of every random choice.
    pub seed: u64,
    /// Whether to fill [`Report::ln_weights`](vsets_sis::Report::ln_weights).
    pub keep_weights: bool,
}

impl Default for Precision {
    fn default() -> Self {
        let vsets_sis::Options { relative_error, samples, confidence, seed, keep_weights, .. } =
            Default::default();
        Self { relative_error, samples, confidence, seed, keep_weights }
    }
}

/// How to answer. Fields will be added, so end a literal with `..Options::default()`.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// Whether the answer must be exact.
    pub method: Method,
    /// What [`Method::Auto`] may spend on an exact answer, in seconds of one core. The work is
    /// predicted and counted, not timed, so the choice does not depend on the machine's speed.
    pub exact_seconds: f64,
    /// The bytes that an exact answer may take. More work makes up for less memory.
    pub memory_limit: usize,
    /// The engine of exact answers.
    pub engine: Engine,
    /// The precision of estimates, and the seed of estimates and samples.
    pub estimate: Precision,
    /// Ends the call this long after it began. [`Method::Auto`] leaves most of it to the estimate.
    pub time_limit: Option<Duration>,
    /// Without a `time_limit`, ends an estimate this long after the call began.
    pub estimate_time_limit: Option<Duration>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            method: Method::Auto,
            exact_seconds: 8.0,
            memory_limit: 2 << 30,
            engine: Engine::Best,
            estimate: Precision::default(),
            time_limit: None,
            estimate_time_limit: None,
        }
    }
}

impl Options {
    /// The defaults of the command: an estimate ends within a minute, and the whole program stays
    /// within `memory`, or else half of what is available.
    #[cfg(feature = "machine")]
    pub fn for_program(memory: Option<u64>) -> Self {
        let defaults = Self::default();
        let memory = memory.or_else(|| Some(crate::machine::available_memory()? / 2));
        let memory = memory.map_or(defaults.memory_limit, |it| it.try_into().unwrap_or(usize::MAX));
        let memory_limit = memory.saturating_sub(PROGRAM_BYTES);
        Self { memory_limit, estimate_time_limit: Some(Duration::from_secs(59)), ..defaults }
    }

    /// The most threads that fit the memory limit, if the answer may be exact.
    pub fn thread_limit(&self) -> Option<usize> {
        let threads = self.memory_limit.saturating_add(PROGRAM_BYTES) / BYTES_PER_THREAD;
        matches!(self.method, Method::Auto | Method::Exact).then_some(threads.max(1))
    }

    /// The options for one of `jobs` answers that are worked out side by side.
    #[must_use]
    pub fn shared_by(&self, jobs: usize) -> Self {
        Self { memory_limit: self.memory_limit / jobs.max(1), ..self.clone() }
    }

    /// `control` with the time limit of a call that begins now.
    pub fn control<'a>(&self, control: &'a Control) -> Cow<'a, Control> {
        // Threads that cloned the control for each tiny graph would fight over its counter.
        let limited = |limit| Cow::Owned(control.clone().with_time_limit(limit));
        self.time_limit.map_or(Cow::Borrowed(control), limited)
    }

    /// Fails if a field is out of its range.
    pub fn validate(&self) -> Result<(), vsets_sis::Error> {
        self.for_estimators().validate()
    }

    pub(crate) fn for_estimators(&self) -> vsets_sis::Options {
        let Precision { relative_error, samples, confidence, seed, keep_weights } = self.estimate;
        let method = match self.method {
            Method::Sequential => vsets_sis::Method::Sequential,
            _ => vsets_sis::Method::Automatic,
        };
        vsets_sis::Options { method, relative_error, samples, confidence, seed, keep_weights }
    }
}
