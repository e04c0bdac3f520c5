//! The result of `count` and `merge`.

mod json;
mod text;

use std::f64::consts::LN_10;

use num_bigint::Sign;
use serde::Serialize;
use vsets_counting::{Answer, Rational, Sets, ln_of, sum_of};
use vsets_sis::{Bounds, BySize, Report, SizeEstimate};

use crate::failure::Outcome;
use crate::plot::SizePoint;
use crate::session::Session;
use crate::subject::Subject;
use crate::{estimate_report, output, watchdog};

/// Far more than the relative error of the logarithm of an exact count.
const LN_ROUNDING: f64 = 1e-9;

/// What is known of the count.
pub enum Finding {
    Exact {
        total: Rational,
        method: &'static str,
        by_size: Option<Vec<Rational>>,
    },
    Estimated {
        report: Box<Report>,
        by_size: Option<Vec<SizeEstimate>>,
    },
    /// An exact count did not finish.
    Unfinished(Option<Bounds>),
}

impl From<Answer<Rational, Report>> for Finding {
    fn from(answer: Answer<Rational, Report>) -> Self {
        match answer {
            Answer::Exact(total, engines) => {
                Self::Exact { total, method: engines.name(), by_size: None }
            }
            Answer::Estimated(report) => {
                Self::Estimated { report: Box::new(report), by_size: None }
            }
        }
    }
}

impl From<Answer<Vec<Rational>, BySize>> for Finding {
    fn from(answer: Answer<Vec<Rational>, BySize>) -> Self {
        match answer {
            Answer::Exact(counts, engines) => {
                let total = sum_of(&counts);
                Self::Exact { total, method: engines.name(), by_size: Some(counts) }
            }
            Answer::Estimated(BySize { report, sizes }) => {
                Self::Estimated { report: Box::new(report), by_size: Some(sizes) }
            }
        }
    }
}

pub struct CountReport {
    pub sets: Sets,
    pub subject: Subject,
    pub finding: Finding,
    pub seed: u64,
    pub seconds: f64,
}

#[derive(Serialize)]
struct Minimum {
    minimum_cover_size: usize,
    minimum_covers: String,
}

/// All the digits. The general way is slow enough to show in a stream of tiny graphs.
fn digits(value: &Rational) -> String {
    match u64::try_from(value.numer()) {
        Ok(short) if value.is_integer() => short.to_string(),
        _ => value.to_string(),
    }
}

fn log10(value: &Rational) -> Option<f64> {
    (value.numer().sign() == Sign::Plus).then(|| ln_of(value) / LN_10)
}

/// The sizes from the first to the last that some set has.
fn occupied(counts: &[Rational]) -> impl Iterator<Item = (usize, &Rational)> {
    counts.iter().enumerate().skip_while(|(_, count)| count.numer().sign() == Sign::NoSign)
}

impl CountReport {
    /// How the command ends, once this is printed.
    pub fn outcome(&self) -> Outcome {
        match &self.finding {
            Finding::Estimated { report, .. } => estimate_report::outcome(report),
            _ => Ok(()),
        }
    }

    /// Such as `vertex covers of size 7, by weight`.
    pub fn noun(&self) -> String {
        let size = self.subject.size.map_or_else(String::new, |size| format!(" of size {size}"));
        let weighted = if self.subject.weighted { ", by weight" } else { "" };
        format!("{}{size}{weighted}", self.sets.concept().plural())
    }

    pub fn size_points(&self) -> Vec<SizePoint> {
        let exact =
            |(size, count)| Some(SizePoint { size, log10: log10(count)?, log10_interval: None });
        let estimated = |estimate: &SizeEstimate| SizePoint {
            size: estimate.size,
            log10: estimate.ln_value / LN_10,
            log10_interval: Some(estimate.ln_interval.map(|end| end / LN_10)),
        };
        match &self.finding {
            Finding::Exact { by_size: Some(counts), .. } => {
                occupied(counts).filter_map(exact).collect()
            }
            Finding::Estimated { by_size: Some(sizes), .. } => {
                sizes.iter().map(estimated).collect()
            }
            _ => Vec::new(),
        }
    }

    fn minimum(&self) -> Option<Minimum> {
        let Finding::Exact { by_size: Some(counts), .. } = &self.finding else { return None };
        let (minimum_cover_size, count) = match self.sets {
            _ if self.subject.weighted => return None,
            Sets::Covers => occupied(counts).next()?,
            Sets::IndependentSets => (self.subject.vertices + 1 - counts.len(), counts.last()?),
            Sets::Cliques => return None,
        };
        Some(Minimum { minimum_cover_size, minimum_covers: count.to_string() })
    }

    /// The report on one graph.
    pub fn render(&self, session: &Session) -> Vec<u8> {
        let mut text = Vec::new();
        let written =
            if session.json { self.write_json(&mut text) } else { self.write_text(&mut text) };
        written.expect("writing to memory cannot fail");
        text
    }

    /// Prints the report on one graph. Millions of digits take seconds to work out, so an
    /// interruption meanwhile prints the first few.
    pub fn print(&self, session: &Session) -> Outcome {
        let in_short = || {
            let finding = Finding::Unfinished(self.bounds());
            Self { finding, subject: self.subject.clone(), ..*self }.render(session)
        };
        let text = watchdog::guard(session, &session.control, || self.render(session), in_short);
        session.pause_progress(|| output::to_stdout(|out| out.write_all(&text)))
    }

    fn bounds(&self) -> Option<Bounds> {
        match &self.finding {
            Finding::Exact { total, .. } => {
                let ln = log10(total)? * LN_10;
                let rounding = LN_ROUNDING * ln.abs().max(1000.0);
                Some(Bounds { ln_lower: ln - rounding, ln_upper: ln + rounding })
            }
            Finding::Estimated { report, .. } => Some(report.bounds),
            Finding::Unfinished(bounds) => *bounds,
        }
    }
}
