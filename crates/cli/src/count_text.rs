//! A count as text: in full for one graph, and as one line for each of many.

use std::f64::consts::LN_10;
use std::io::{self, Write};

use vsets_counting::report::{CountReport, Finding, Minimum, earned_digits, in_full};
use vsets_counting::{BigInt, SizeEstimate, Subject, ln_of};

use crate::estimate_text::{self, interval};
use crate::failure::Outcome;
use crate::numbers::readable;
use crate::session::Session;
use crate::{output, watchdog};

/// A count with more digits is also given in short.
const MAX_GLANCE_DIGITS: usize = 12;

/// Such as `vertex covers of size 7, by weight`.
pub fn noun(subject: &Subject) -> String {
    let size = subject.size.map_or_else(String::new, |size| format!(" of size {size}"));
    let weighted = if subject.weighted && !subject.optimal { ", by weight" } else { "" };
    format!("{}{size}{weighted}", plural(subject))
}

/// Such as `vertex covers`, or `smallest vertex covers`.
pub fn plural(subject: &Subject) -> String {
    let best = match (subject.optimal, subject.weighted, subject.of.is_minimised()) {
        (false, ..) => "",
        (_, false, true) => "smallest ",
        (_, false, false) => "largest ",
        (_, true, true) => "lightest ",
        (_, true, false) => "heaviest ",
    };
    format!("{best}{}", subject.of.concept().plural())
}

/// The report on one graph.
pub fn render(report: &CountReport, session: &Session) -> Vec<u8> {
    let mut text = Vec::new();
    let written =
        if session.json { output::json_line(&mut text, report) } else { write(&mut text, report) };
    written.expect("writing to memory cannot fail");
    text
}

/// Prints the report on one graph. Millions of digits take seconds to work out, so an
/// interruption meanwhile prints the first few.
pub fn print(report: &CountReport, session: &Session) -> Outcome {
    let in_short = || {
        let mut short =
            CountReport::of(report.subject, Finding::Unfinished(report.bounds()), report.seed);
        short.seconds = report.seconds;
        render(&short, session)
    };
    let text = watchdog::guard(session, &session.control, || render(report, session), in_short);
    session.pause_progress(|| output::to_stdout(|out| out.write_all(&text)))
}

fn write(out: &mut dyn Write, report: &CountReport) -> io::Result<()> {
    let noun = noun(&report.subject);
    match &report.finding {
        Finding::Exact(total, method, _) => {
            let digits = total.to_string();
            writeln!(out, "{digits} {noun} (exact)")?;
            if (digits.len() > MAX_GLANCE_DIGITS || !total.is_integer())
                && *total.numer() > BigInt::ZERO
            {
                writeln!(out, "about        {}", readable(ln_of(total) / LN_10, 7))?;
            }
            if let Some(optimum) = &report.optimum {
                let measure = if report.subject.weighted { "weight" } else { "size" };
                writeln!(out, "optimum      {measure} {optimum}")?;
            }
            writeln!(out, "method       {method}")?;
            if let Some(Minimum { minimum_cover_size: size, minimum_covers }) = report.minimum() {
                writeln!(out, "minimum      {minimum_covers} vertex covers of size {size}")?;
            }
            let Some(rows) = report.sizes() else { return Ok(()) };
            writeln!(out, "\n  size  count")?;
            rows.iter().try_for_each(|row| writeln!(out, "{:>6}  {}", row.size, row.count))
        }
        Finding::Estimated(found, sizes) => {
            estimate_text::write(out, found, &noun)?;
            let Some(sizes) = sizes.as_ref().filter(|sizes| !sizes.is_empty()) else {
                return Ok(());
            };
            writeln!(
                out,
                "\n  size  interval (sizes not listed were not reached, and are unknown)"
            )?;
            sizes.iter().try_for_each(|it| writeln!(out, "{:>6}  {}", it.size, size_cell(it)))
        }
        Finding::Unfinished(None) => Ok(()),
        Finding::Unfinished(Some(bounds)) => {
            let bounds = interval([bounds.ln_lower, bounds.ln_upper], 3);
            writeln!(out, "{bounds} {noun} (certain bounds; the exact count did not finish)")
        }
    }
}

fn size_cell(estimate: &SizeEstimate) -> String {
    match estimate.relative_error {
        0.0 => format!("{} (known)", estimate_text::known(estimate.ln_interval)),
        error => interval(estimate.ln_interval, earned_digits(error).clamp(2, 6)),
    }
}

/// The report on one of many graphs: the count, with any optimum after it, or the count of each size from zero up.
/// An estimate starts with `~`, and what is unknown is `?`.
pub fn write_line(out: &mut dyn Write, report: &CountReport) -> io::Result<()> {
    if let Finding::Exact(.., Some(counts)) = &report.finding {
        let cells = Vec::from_iter(counts.iter().map(in_full));
        return writeln!(out, "{}", if cells.is_empty() { "0".into() } else { cells.join(" ") });
    } else if let Some(rows) = report.sizes() {
        let mut cells = vec![String::from("?"); rows.last().map_or(0, |last| last.size) + 2];
        rows.iter().for_each(|row| cells[row.size] = format!("~{}", row.count));
        return writeln!(out, "{}", cells.join(" "));
    }
    match (&report.finding, report.count()) {
        (Finding::Estimated(found, _), Some(count)) if let Ok(it) = &found.estimate => {
            writeln!(
                out,
                "~{count} ({})",
                interval(it.ln_interval, earned_digits(it.relative_error).max(2))
            )
        }
        (_, Some(count)) if let Some(optimum) = &report.optimum => {
            writeln!(out, "{count} {optimum}")
        }
        (_, count) => writeln!(out, "{}", count.as_deref().unwrap_or("?")),
    }
}
