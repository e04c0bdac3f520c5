//! The flags that `count`, `marginals` and `sample` share: which sets, and by what method.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use bytesize::ByteSize;
use clap::builder::TypedValueParser;
use vsets_counting::{Error, Method, Options, Rational, Sets};
use vsets_graph_core::Control;

use crate::failure::{Failure, Outcome};
use crate::input::{Input, Stream};
use crate::session::Session;
use crate::{arguments, memory, weights};

const ESTIMATE_TIME_LIMIT: Duration = Duration::from_secs(59);
/// The default memory limit is the available memory over this.
const MEMORY_DIVISOR: u64 = 2;
/// What the program and its allocator take before there is any table.
const PROGRAM_MEMORY: ByteSize = ByteSize::mb(40);
/// A thread's buffers and allocator pages take about 15 MB, beside the tables that the limit bounds.
const LIMIT_PER_THREAD: ByteSize = ByteSize::mb(64);
/// Under a time limit, `auto` tries an exact answer predicted to take this share of it.
const EXACT_SHARE_OF_TIME_LIMIT: f64 = 0.4;

#[derive(clap::Args)]
pub struct QuestionArgs {
    /// The kind of set
    #[arg(long, value_name = "KIND", value_parser = sets())]
    of: Option<Sets>,
    /// Weigh a set of k vertices by X^k; X is an integer, a decimal or p/q
    #[arg(long, value_name = "X", value_parser = weights::parse, allow_hyphen_values = true)]
    fugacity: Option<Rational>,
    /// Weigh a set by the product of its vertices' weights, from rows of label and weight
    #[arg(long, value_name = "FILE", conflicts_with = "fugacity")]
    weights: Option<PathBuf>,
    /// How to answer
    #[arg(long, value_enum, default_value = "auto")]
    method: MethodName,
    /// Stop an estimate when its standard error is this share of it, as 0.01 or 1%
    #[arg(long, value_name = "E", default_value = "0.01", value_parser = share, help_heading = LIMITS)]
    relative_error: f64,
    /// Draw this many samples for an estimate, whatever its error then is
    #[arg(long, value_name = "N", conflicts_with = "relative_error", help_heading = LIMITS)]
    samples: Option<u64>,
    /// The confidence of an estimate's interval and lower bound
    #[arg(long, value_name = "C", default_value = "0.99", value_parser = share, help_heading = LIMITS)]
    confidence: f64,
    /// Stop after this long on a graph, as 90s or 2h [default: 60s for an estimate, else none]
    #[arg(long, value_name = "TIME", value_parser = arguments::duration, help_heading = LIMITS)]
    time_limit: Option<Duration>,
    /// The memory of an exact answer, as 4GiB; less costs time, and each thread needs 64MB
    /// [default: half of what is free]
    #[arg(long, value_name = "SIZE", value_parser = memory_size, help_heading = LIMITS)]
    memory_limit: Option<ByteSize>,
}

const LIMITS: &str = "Precision and limits";

#[derive(Clone, Copy, clap::ValueEnum)]
enum MethodName {
    /// Exact where that takes up to about 5 seconds, and otherwise estimated
    Auto,
    /// Exact, however long it takes
    Exact,
    /// Estimated, with checked error bars
    Estimate,
    /// Estimated by the sampler of Vaisman's slides (totals only)
    Sequential,
}

fn sets() -> impl TypedValueParser<Value = Sets> {
    arguments::concept(&Sets::ALL.map(Sets::concept)).map(|concept| {
        Sets::ALL
            .into_iter()
            .find(|sets| sets.concept() == concept)
            .expect("only these are allowed")
    })
}

fn share(text: &str) -> Result<f64, std::num::ParseFloatError> {
    match text.strip_suffix('%') {
        Some(percent) => percent.trim().parse::<f64>().map(|percent| percent / 100.0),
        None => text.parse(),
    }
}

fn memory_size(text: &str) -> Result<ByteSize, String> {
    match text.parse::<ByteSize>()? {
        size if size < ByteSize::mb(1) => Err("that is under 1 MB; give a unit, as in 4GiB".into()),
        size => Ok(size),
    }
}

impl QuestionArgs {
    pub fn is_weighted(&self) -> bool {
        self.fugacity.is_some() || self.weights.is_some()
    }

    /// The kind of set. It is covers unless said otherwise, but a `task` whose answer would be
    /// the mirror image for independent sets has to be told.
    pub fn sets(&self, task: Option<&str>) -> Outcome<Sets> {
        match (self.of, task.or(self.is_weighted().then_some("a weighted count"))) {
            (Some(sets), _) => Ok(sets),
            (None, None) => Ok(Sets::Covers),
            (None, Some(task)) => Err(Failure::input(format!(
                "{task} needs --of covers, --of independent-sets or --of cliques, since the answer differs"
            ))),
        }
    }

    /// The weights, with the file read but its labels not yet looked up.
    pub fn weights(&self) -> Outcome<weights::Source> {
        weights::Source::new(self.fugacity.clone(), self.weights.as_deref())
    }

    /// The memory limit in bytes.
    fn memory(&self) -> u64 {
        let default = || memory::available().map(|bytes| bytes / MEMORY_DIVISOR);
        let bytes = self.memory_limit.map(|size| size.as_u64()).or_else(default);
        bytes.unwrap_or(Options::default().memory_limit as u64)
    }

    /// The most threads that fit the memory limit, if the answer may be exact.
    pub fn thread_limit(&self) -> Option<usize> {
        matches!(self.method, MethodName::Auto | MethodName::Exact)
            .then(|| (self.memory() / LIMIT_PER_THREAD.as_u64()).max(1) as usize)
    }

    /// The options for one of `jobs` answers that are worked out side by side.
    pub fn options(&self, session: &Session, jobs: usize) -> Outcome<Options> {
        let defaults = Options::default();
        let memory = self.memory().saturating_sub(PROGRAM_MEMORY.as_u64());
        let seconds = self.time_limit.map_or(f64::INFINITY, |limit| limit.as_secs_f64());
        let options = Options {
            method: match self.method {
                MethodName::Auto => Method::Auto,
                MethodName::Exact => Method::Exact,
                MethodName::Estimate => Method::Estimate,
                MethodName::Sequential => Method::Sequential,
            },
            exact_seconds: defaults.exact_seconds.min(EXACT_SHARE_OF_TIME_LIMIT * seconds),
            memory_limit: memory.try_into().unwrap_or(usize::MAX) / jobs,
            estimate: vsets_sis::Options {
                relative_error: self.relative_error,
                samples: self.samples,
                confidence: self.confidence,
                seed: session.seed,
                ..defaults.estimate
            },
            estimate_time_limit: self.time_limit.is_none().then_some(ESTIMATE_TIME_LIMIT),
        };
        options.estimate.validate().map_err(Failure::input)?;
        Ok(options)
    }

    /// The control for an answer that begins now.
    pub fn control<'a>(&self, session: &'a Session) -> Cow<'a, Control> {
        // Threads that clone the control for each tiny graph would fight over its counter.
        match self.time_limit {
            None => Cow::Borrowed(&session.control),
            limit => Cow::Owned(session.control_within(limit)),
        }
    }
}

/// Prints what `answer` writes for each graph. One with no trustworthy answer does not end the
/// stream, but sets the exit code.
pub fn answer_each(
    stream: Stream<'_>,
    answer: impl Fn(Input, &mut Vec<u8>) -> Outcome + Sync,
) -> Outcome {
    let unanswered = Mutex::new(BTreeMap::new());
    stream.print_each(|input, out| match (input.line.unwrap_or_default(), answer(input, out)) {
        (line, Err(Failure::NoAnswer(cause))) => {
            unanswered.lock().expect("inserting does not panic").insert(line, cause);
            Ok(())
        }
        (_, outcome) => outcome,
    })?;
    let unanswered = unanswered.into_inner().expect("inserting does not panic");
    unanswered.first_key_value().map_or(Ok(()), |(line, cause)| {
        Err(Failure::no_answer(format!(
            "no answer for {} of the graphs, first on line {line}: {cause}",
            unanswered.len()
        )))
    })
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Stopped(stopped) => stopped.into(),
            Error::OutOfMemory | Error::ComplementTooLarge => {
                Self::no_answer(format!("{error}; a higher --memory-limit may help"))
            }
            _ => Self::input(error),
        }
    }
}
