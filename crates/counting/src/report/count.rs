//! The result of a count, however far it got.

use std::f64::consts::LN_10;

use serde::Serialize;
use vsets_exact::{BigInt, Rational, ln_of, sum_of};
use vsets_graph_core::Control;
use vsets_sis::{Bounds, BySize, Report, SizeEstimate};

use super::digits::{earned_digits, in_full, scientific};
use crate::answer::{Answer, Error};
use crate::kinds::Sets;
use crate::options::Options;
use crate::question::{Question, Scope, Subject};
use crate::questions::{self, MergeError, Shard};

/// Far more than the relative error of the logarithm of an exact count.
const LN_ROUNDING: f64 = 1e-9;

/// What is known of a count.
#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    /// Its value, the name of the method, and the count of each size if that was asked for.
    Exact(Rational, &'static str, Option<Vec<Rational>>),
    /// Its estimate or the doubt about one, and the sizes reached if those were asked for.
    Estimated(Box<Report>, Option<Vec<SizeEstimate>>),
    /// An exact count did not finish.
    Unfinished(Option<Bounds>),
}

impl From<Answer<Rational, Report>> for Finding {
    fn from(answer: Answer<Rational, Report>) -> Self {
        match answer {
            Answer::Exact(total, engines) => Self::Exact(total, engines.name(), None),
            Answer::Estimated(report) => Self::Estimated(Box::new(report), None),
        }
    }
}

impl From<Answer<Vec<Rational>, BySize>> for Finding {
    fn from(answer: Answer<Vec<Rational>, BySize>) -> Self {
        match answer {
            Answer::Exact(counts, engines) => {
                Self::Exact(sum_of(&counts), engines.name(), Some(counts))
            }
            Answer::Estimated(found) => Self::Estimated(Box::new(found.report), Some(found.sizes)),
        }
    }
}

/// The result of a count. It serialises to the fields of `vsets count --json`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CountReport {
    /// What was counted.
    pub subject: Subject,
    /// What is known.
    pub finding: Finding,
    /// The size or total weight of the optimal sets, if those are counted and there is any.
    pub optimum: Option<Rational>,
    /// Why that is no trustworthy answer, if it is none.
    pub failure: Option<Error>,
    /// The seed of an estimate.
    pub seed: u64,
    /// The wall time, for the caller to fill in.
    pub seconds: f64,
}

/// One size of a count by size.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SizeRow {
    /// The number of members.
    pub size: usize,
    /// All the digits, or those that an estimate has earned.
    pub count: String,
    /// Absent unless the count is above zero.
    pub log10: Option<f64>,
    /// The interval of an estimate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log10_interval: Option<[f64; 2]>,
}

/// The smallest vertex covers.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Minimum {
    /// Their size.
    pub minimum_cover_size: usize,
    /// Their number.
    pub minimum_covers: String,
}

pub(super) fn log10(value: &Rational) -> Option<f64> {
    (*value.numer() > BigInt::ZERO).then(|| ln_of(value) / LN_10)
}

/// The sizes from the first to the last that some set has.
fn occupied(counts: &[Rational]) -> impl Iterator<Item = (usize, &Rational)> {
    counts.iter().enumerate().skip_while(|(_, count)| *count.numer() == BigInt::ZERO)
}

impl CountReport {
    /// Counts. An answer that is out of reach is no error here, but a report with a `failure`.
    pub fn new(
        question: &Question<'_>,
        scope: Scope,
        options: &Options,
        control: &Control,
    ) -> Result<Self, Error> {
        let mut optimum = None;
        let finding = match scope {
            Scope::Total if question.optimal => {
                questions::count_optimal(question, options, control).map(|found| {
                    optimum = found.optimum;
                    Finding::Exact(found.count.into(), found.engines.name(), None)
                })
            }
            Scope::Total => questions::count(question, options, control).map(Finding::from),
            Scope::BySize => {
                questions::count_by_size(question, options, control).map(Finding::from)
            }
            Scope::Size(size) => {
                questions::count_of_size(question, size, options, control).map(Finding::from)
            }
        };
        match finding {
            Ok(finding) => Ok(Self {
                optimum,
                ..Self::of(Subject::new(question, scope), finding, options.estimate.seed)
            }),
            Err(error) if error.is_out_of_reach() => {
                Ok(Self { failure: Some(error), ..Self::unfinished(question, scope, options) })
            }
            Err(error) => Err(error),
        }
    }

    /// What is certain without counting.
    pub fn unfinished(question: &Question<'_>, scope: Scope, options: &Options) -> Self {
        let subject = Subject::new(question, scope);
        let bounds = subject.size.is_none().then(|| questions::bounds(question, options).ok());
        Self::of(subject, Finding::Unfinished(bounds.flatten()), options.estimate.seed)
    }

    /// The count from its shards.
    pub fn merged(shards: &[Shard]) -> Result<Self, MergeError> {
        let first = shards.first().ok_or(MergeError::Empty)?;
        let mut finding = match first.scope {
            Scope::BySize => questions::merge_by_size(shards)?.into(),
            _ => questions::merge(shards)?.into(),
        };
        if let Finding::Exact(_, method, _) = &mut finding {
            *method = "shards";
        }
        Ok(Self::of(first.subject, finding, first.seed))
    }

    /// The report on what was found.
    pub fn of(subject: Subject, finding: Finding, seed: u64) -> Self {
        let failure = match &finding {
            Finding::Estimated(report, _) => Error::of_report(report),
            _ => None,
        };
        Self { subject, finding, optimum: None, failure, seed, seconds: 0.0 }
    }

    /// The total as text: in full, or with the digits that an estimate has earned.
    pub fn count(&self) -> Option<String> {
        match &self.finding {
            Finding::Exact(total, ..) => Some(in_full(total)),
            Finding::Estimated(report, _) => (report.estimate.as_ref().ok())
                .map(|it| scientific(it.ln_value / LN_10, earned_digits(it.relative_error))),
            Finding::Unfinished(_) => None,
        }
    }

    /// Bounds on the total that hold for sure.
    pub fn bounds(&self) -> Option<Bounds> {
        match &self.finding {
            Finding::Exact(total, ..) => {
                let ln = log10(total)? * LN_10;
                let rounding = LN_ROUNDING * ln.abs().max(1000.0);
                Some(Bounds { ln_lower: ln - rounding, ln_upper: ln + rounding })
            }
            Finding::Estimated(report, _) => Some(report.bounds),
            Finding::Unfinished(bounds) => *bounds,
        }
    }

    /// The sizes from the least to the greatest that occurs, or that an estimate reached.
    pub fn sizes(&self) -> Option<Vec<SizeRow>> {
        let exact = |(size, count)| SizeRow {
            size,
            count: in_full(count),
            log10: log10(count),
            log10_interval: None,
        };
        let estimated = |it: &SizeEstimate| SizeRow {
            size: it.size,
            count: scientific(it.ln_value / LN_10, earned_digits(it.relative_error)),
            log10: Some(it.ln_value / LN_10),
            log10_interval: Some(it.ln_interval.map(|end| end / LN_10)),
        };
        match &self.finding {
            Finding::Exact(.., counts) => Some(occupied(counts.as_ref()?).map(exact).collect()),
            Finding::Estimated(_, sizes) => Some(sizes.as_ref()?.iter().map(estimated).collect()),
            Finding::Unfinished(_) => None,
        }
    }

    /// The smallest covers, if an exact and unweighted count by size shows them.
    pub fn minimum(&self) -> Option<Minimum> {
        let Finding::Exact(.., Some(counts)) = &self.finding else { return None };
        let (minimum_cover_size, count) = match self.subject.of {
            _ if self.subject.weighted => return None,
            Sets::Covers => occupied(counts).next()?,
            Sets::IndependentSets => {
                ((self.subject.vertices + 1).checked_sub(counts.len())?, counts.last()?)
            }
            _ => return None,
        };
        Some(Minimum { minimum_cover_size, minimum_covers: count.to_string() })
    }
}
