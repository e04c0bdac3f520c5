//! A count as text: in full for one graph, and as one line for each of many.

use std::f64::consts::LN_10;
use std::io::{self, Write};

use super::{CountReport, Finding, Minimum, digits, log10, occupied};
use crate::estimate_report::{self, earned_digits, interval};
use crate::numbers::{readable, scientific};

/// A count with more digits is also given in short.
const MAX_GLANCE_DIGITS: usize = 12;

impl CountReport {
    pub(super) fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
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
