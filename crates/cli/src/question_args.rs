//! The flags that `count`, `marginals` and `sample` share: which sets, and by what method.

use std::collections::BTreeMap;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use bytesize::ByteSize;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use vsets_counting::{
    Engine, Error, Method, Options, Precision, Question, Rational, Sets, Weights, parse_weight,
};

use crate::arguments;
use crate::failure::{Failure, Outcome};
use crate::input::{Input, Stream};
use crate::session::Session;
use crate::weights::{Source, WeightArgs};

#[derive(clap::Args)]
pub struct QuestionArgs {
    /// The kind of set. A maximal or minimal one can gain or lose no member, and may be of any size
    #[arg(long, value_name = "KIND", value_parser = sets())]
    of: Option<Sets>,
    /// Weigh a set of k members by X^k; X is an integer, a decimal or p/q
    #[arg(long, value_name = "X", value_parser = parse_weight, allow_hyphen_values = true)]
    #[arg(group = "weighting", conflicts_with = "optimal")]
    fugacity: Option<Rational>,
    /// Only the optimal sets: the smallest covers or dominating sets, or the largest of other kinds
    #[arg(long, conflicts_with = "size")]
    optimal: bool,
    #[command(flatten)]
    weights: WeightArgs,
    /// How to answer
    #[arg(long, default_value = Method::default().name(), value_parser = method())]
    method: Method,
    /// Force one way to an exact answer, to check it by another
    #[arg(long, default_value = "best", value_parser = engine(), hide_short_help = true)]
    engine: Engine,
    /// Stop an estimate when its standard error is this share of it, as 0.01 or 1%
    #[arg(long, value_name = "E", default_value_t = Precision::default().relative_error, value_parser = share, help_heading = LIMITS)]
    relative_error: f64,
    /// Draw this many samples for an estimate, whatever its error then is
    #[arg(long, value_name = "N", conflicts_with = "relative_error", help_heading = LIMITS)]
    samples: Option<u64>,
    /// The confidence of an estimate's interval and lower bound
    #[arg(long, value_name = "C", default_value_t = Precision::default().confidence, value_parser = share, help_heading = LIMITS)]
    confidence: f64,
    /// Stop after this long on a graph, as 90s or 2h [default: 60s for an estimate, else none]
    #[arg(long, value_name = "TIME", value_parser = arguments::duration, help_heading = LIMITS)]
    time_limit: Option<Duration>,
    /// The memory of an exact answer, as 4GiB; less costs time, and each thread needs 64MB
    /// [default: half of what is free]
    #[arg(long, value_name = "SIZE", value_parser = memory_size, help_heading = LIMITS)]
    memory_limit: Option<ByteSize>,
    #[arg(skip)]
    options: OnceLock<Options>,
}

const LIMITS: &str = "Precision and limits";

fn method() -> impl TypedValueParser<Value = Method> {
    let help = [
        "Exact where that takes up to about 5 seconds, and otherwise estimated",
        "Exact, however long it takes",
        "Estimated, with checked error bars",
        "Estimated by the sampler of Vaisman's slides (totals only)",
    ];
    let value = |(method, help): (Method, _)| PossibleValue::new(method.name()).help(help);
    PossibleValuesParser::new(Method::ALL.into_iter().zip(help).map(value))
        .map(|name| Method::ALL.into_iter().find(|it| it.name() == name).unwrap_or_default())
}

fn engine() -> impl TypedValueParser<Value = Engine> {
    PossibleValuesParser::new(["best", "branching", "sweep", "slices"]).map(|name| match &*name {
        "branching" => Engine::Branching,
        "sweep" => Engine::Sweep,
        "slices" => Engine::Slices,
        _ => Engine::Best,
    })
}

pub fn sets() -> impl TypedValueParser<Value = Sets> {
    arguments::concept(&Sets::ALL.map(Sets::concept))
        .map(|concept| Sets::from_name(concept.name()).expect("only these are allowed"))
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
    /// The kind of set. It is covers unless said otherwise, but a `task` whose answer would be
    /// the mirror image for independent sets has to be told.
    pub fn sets(&self, task: Option<&str>) -> Outcome<Sets> {
        let is_weighted = self.fugacity.is_some() || self.weights.are_given();
        let task = task.or(self.optimal.then_some("--optimal"));
        match (self.of, task.or(is_weighted.then_some("a weighted count"))) {
            (Some(sets), _) => Ok(sets),
            (None, None) => Ok(Sets::Covers),
            (None, Some(task)) => Err(Failure::input(format!(
                "{task} needs --of covers, --of independent-sets or another kind, since the answer differs"
            ))),
        }
    }

    /// The weights, with the file read but its labels not yet looked up.
    pub fn weights(&self) -> Outcome<Source> {
        match self.fugacity.clone() {
            Some(fugacity) => Ok(Source::Fixed(Weights::Fugacity(fugacity))),
            None => self.weights.source(self.optimal),
        }
    }

    pub fn question<'a>(&self, input: &'a Input, sets: Sets, weights: &'a Weights) -> Question<'a> {
        let question = Question::new(&input.graph, sets).weighted(weights);
        if self.optimal { question.optimal() } else { question }
    }

    /// The options, but for the seed.
    pub fn limits(&self) -> &Options {
        self.options.get_or_init(|| {
            let Self { method, engine, time_limit, relative_error, samples, confidence, .. } =
                *self;
            let defaults = Options::for_program(self.memory_limit.map(|size| size.as_u64()));
            let estimate = Precision { relative_error, samples, confidence, ..defaults.estimate };
            Options { method, engine, time_limit, estimate, ..defaults }
        })
    }

    pub fn options(&self, session: &Session) -> Outcome<Options> {
        let mut options = self.limits().clone();
        options.estimate.seed = session.seed;
        options.validate().map(|()| options).map_err(Failure::input)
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

/// How a command ends once it has printed a report with this `failure`.
pub fn outcome(failure: Option<Error>) -> Outcome {
    failure.map_or(Ok(()), |error| Err(error.into()))
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Stopped(stopped) => stopped.into(),
            Error::OutOfMemory | Error::ComplementTooLarge => {
                Self::no_answer(format!("{error}; a higher --memory-limit may help"))
            }
            Error::DoubtedInTime(_) => {
                Self::no_answer(format!("{error}; a longer --time-limit may help"))
            }
            Error::OverBudget(_) => {
                Self::no_answer(format!("{error}; --method exact goes on regardless"))
            }
            _ if error.is_out_of_reach() => Self::no_answer(error),
            _ => Self::input(error),
        }
    }
}
