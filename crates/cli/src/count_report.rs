//! The result of `count` and `merge`, as JSON and as text.

use std::f64::consts::LN_10;
use std::io::{self, Write};

use num_bigint::Sign;
use serde::{Deserialize, Serialize};
use vsets_counting::{Answer, Question, Rational, Sets, Weights, ln_of};
use vsets_sis::{Bounds, BySize, Report};

use crate::estimate_report::{self, EstimateJson, earned_digits, interval};
use crate::failure::Outcome;
use crate::numbers::{readable, scientific};
use crate::output;
use crate::plot::SizePoint;
use crate::session::Session;

/// A count with more digits is also given in short.
const MAX_GLANCE_DIGITS: usize = 12;

/// What was counted.
#[derive(Clone, Serialize, Deserialize)]
pub struct Subject<Name = &'static str> {
    pub of: Name,
    pub vertices: usize,
    pub edges: usize,
    pub weighted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<usize>,
    /// The line of the graph in a file of many.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u64>,
}

impl<Name> Subject<Name> {
    pub fn named<Other>(&self, of: Other) -> Subject<Other> {
        let Self { vertices, edges, weighted, size, line, .. } = *self;
        Subject { of, vertices, edges, weighted, size, line }
    }
}

impl Subject {
    pub fn new(question: &Question<'_>, size: Option<usize>) -> Self {
        Self {
            of: question.of.concept().name(),
            vertices: question.graph.vertex_count(),
            edges: question.graph.edge_count(),
            weighted: *question.weights != Weights::Unit,
            size,
            line: None,
        }
    }
}

/// What is known of the count.
pub enum Finding {
    Exact {
        total: Rational,
        method: &'static str,
        by_size: Option<Vec<Rational>>,
    },
    Estimated {
        report: Box<Report>,
        by_size: Option<Vec<vsets_sis::SizeEstimate>>,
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
                let total = match counts.iter().all(Rational::is_integer) {
                    true => Rational::from_integer(counts.iter().map(Rational::numer).sum()),
                    false => counts.iter().sum(),
                };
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
struct Json<'a, Value> {
    #[serde(flatten)]
    subject: &'a Subject,
    #[serde(flatten)]
    value: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    by_size: Option<Vec<SizeJson>>,
    #[serde(flatten)]
    minimum: Option<Minimum>,
    seconds: f64,
}

#[derive(Serialize)]
struct ValueJson {
    exact: bool,
    count: Option<String>,
    log10: Option<f64>,
    method: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    log10_bounds: Option<[f64; 2]>,
}

#[derive(Serialize)]
struct SizeJson {
    size: usize,
    count: String,
    log10: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    log10_interval: Option<[f64; 2]>,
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
        let point = |SizeJson { size, log10, log10_interval, .. }| {
            Some(SizePoint { size, log10: log10?, log10_interval })
        };
        self.sizes().into_iter().flatten().filter_map(point).collect()
    }

    fn sizes(&self) -> Option<Vec<SizeJson>> {
        match &self.finding {
            Finding::Exact { by_size, .. } => {
                let entry = |(size, count): (usize, &Rational)| SizeJson {
                    size,
                    count: digits(count),
                    log10: log10(count),
                    log10_interval: None,
                };
                Some(occupied(by_size.as_ref()?).map(entry).collect())
            }
            Finding::Estimated { by_size, .. } => {
                let entry = |estimate: &vsets_sis::SizeEstimate| SizeJson {
                    size: estimate.size,
                    count: scientific(
                        estimate.ln_value / LN_10,
                        earned_digits(estimate.relative_error),
                    ),
                    log10: Some(estimate.ln_value / LN_10),
                    log10_interval: Some(estimate.ln_interval.map(|end| end / LN_10)),
                };
                Some(by_size.as_ref()?.iter().map(entry).collect())
            }
            Finding::Unfinished(_) => None,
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

    /// Prints the report on one graph.
    pub fn print(&self, session: &Session) -> Outcome {
        let write = |out: &mut dyn Write| {
            if session.json { self.write_json(out) } else { self.write_text(out) }
        };
        session.pause_progress(|| output::to_stdout(write))
    }

    pub fn write_json(&self, out: &mut (impl Write + ?Sized)) -> io::Result<()> {
        let value = match &self.finding {
            Finding::Estimated { report, .. } => {
                return self.write_json_with(out, EstimateJson::new(report, self.seed));
            }
            Finding::Exact { total, method, .. } => ValueJson {
                exact: true,
                count: Some(digits(total)),
                log10: log10(total),
                method,
                log10_bounds: None,
            },
            Finding::Unfinished(bounds) => {
                let log10_bounds =
                    bounds.map(|bounds| [bounds.ln_lower / LN_10, bounds.ln_upper / LN_10]);
                ValueJson { exact: false, count: None, log10: None, method: "bounds", log10_bounds }
            }
        };
        self.write_json_with(out, value)
    }

    fn write_json_with(
        &self,
        out: &mut (impl Write + ?Sized),
        value: impl Serialize,
    ) -> io::Result<()> {
        let (by_size, minimum) = (self.sizes(), self.minimum());
        output::json_line(
            out,
            &Json { subject: &self.subject, value, by_size, minimum, seconds: self.seconds },
        )
    }

    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let noun = self.noun();
        match &self.finding {
            Finding::Exact { total, method, .. } => {
                let digits = total.to_string();
                writeln!(out, "{digits} {noun} (exact)")?;
                if let Some(log10) =
                    log10(total).filter(|_| digits.len() > MAX_GLANCE_DIGITS || !total.is_integer())
                {
                    writeln!(out, "about        {}", readable(log10, 7))?;
                }
                writeln!(out, "method       {method}")?;
            }
            Finding::Estimated { report, .. } => estimate_report::write(out, report, &noun)?,
            Finding::Unfinished(None) => {}
            Finding::Unfinished(Some(bounds)) => {
                let bounds = interval([bounds.ln_lower, bounds.ln_upper], 3);
                writeln!(out, "{bounds} {noun} (certain bounds; the exact count did not finish)")?;
            }
        }
        if let Some(Minimum { minimum_cover_size, minimum_covers }) = self.minimum() {
            writeln!(
                out,
                "minimum      {minimum_covers} vertex covers of size {minimum_cover_size}"
            )?;
        }
        match &self.finding {
            Finding::Exact { by_size: Some(counts), .. } => {
                writeln!(out, "\n  size  count")?;
                occupied(counts).try_for_each(|(size, count)| writeln!(out, "{size:>6}  {count}"))
            }
            Finding::Estimated { by_size: Some(sizes), .. } if !sizes.is_empty() => {
                writeln!(
                    out,
                    "\n  size  interval (sizes not listed were not reached, and are unknown)"
                )?;
                sizes.iter().try_for_each(|estimate| {
                    let digits = earned_digits(estimate.relative_error).clamp(2, 6);
                    writeln!(
                        out,
                        "{:>6}  {}",
                        estimate.size,
                        interval(estimate.ln_interval, digits)
                    )
                })
            }
            _ => Ok(()),
        }
    }

    /// The report on one of many graphs: the count, or the count of each size from zero up.
    /// An estimate starts with `~`, and what is unknown is `?`.
    pub fn write_line(&self, out: &mut dyn Write) -> io::Result<()> {
        let approximate = |ln_value: f64, error: f64| {
            format!("~{}", scientific(ln_value / LN_10, earned_digits(error)))
        };
        let cells: Vec<String> = match &self.finding {
            Finding::Exact { total, by_size: None, .. } => {
                return writeln!(out, "{}", digits(total));
            }
            Finding::Exact { by_size: Some(counts), .. } if counts.is_empty() => vec!["0".into()],
            Finding::Exact { by_size: Some(counts), .. } => counts.iter().map(digits).collect(),
            Finding::Estimated { by_size: Some(sizes), .. } => {
                let mut cells = vec!["?".into(); sizes.last().map_or(0, |last| last.size) + 2];
                sizes
                    .iter()
                    .for_each(|it| cells[it.size] = approximate(it.ln_value, it.relative_error));
                cells
            }
            Finding::Estimated { report, .. } => {
                let described = report.estimate.as_ref().map(|it| {
                    let digits = earned_digits(it.relative_error).max(2);
                    format!(
                        "{} ({})",
                        approximate(it.ln_value, it.relative_error),
                        interval(it.ln_interval, digits)
                    )
                });
                vec![described.unwrap_or_else(|_| "?".into())]
            }
            Finding::Unfinished(_) => vec!["?".into()],
        };
        writeln!(out, "{}", cells.join(" "))
    }
}
