//! Counts and marginals, as dictionaries with the fields of the command's JSON.

use std::f64::consts::LN_10;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use pythonize::pythonize;
use rayon::prelude::*;
use serde::Serialize;
use vsets::plot::{self, SizePoint};
use vsets::{count_text, estimate_text};
use vsets_counting::report::{CountReport, Finding, MarginalsReport};
use vsets_counting::{BigInt, Control, Error, Options, Scope, ln_of};

use crate::errors::{self, exception, guarded, shortfall};
use crate::numbers;
use crate::options::{self, Asked, Settings, Weighed};

pub type Fields<'py> = Bound<'py, PyDict>;

pub fn fields<'py>(py: Python<'py>, report: &impl Serialize) -> PyResult<Fields<'py>> {
    Ok(pythonize(py, report)?.cast_into()?)
}

/// Whether the members of this kind of set are edges.
#[pyfunction]
pub fn is_of_edges(of: &str) -> PyResult<bool> {
    Ok(options::sets(of)?.concept().is_of_edges())
}

fn scope(by_size: bool, size: Option<usize>) -> PyResult<Scope> {
    match (by_size, size) {
        (false, None) => Ok(Scope::Total),
        (true, None) => Ok(Scope::BySize),
        (false, Some(size)) => Ok(Scope::Size(size)),
        (true, Some(_)) => Err(errors::input("by_size cannot be used with size")),
    }
}

fn timed_count(
    asked: &Asked,
    scope: Scope,
    options: &Options,
    control: &Control,
) -> Result<CountReport, Error> {
    let started = Instant::now();
    let mut report = CountReport::new(&asked.question(), scope, options, control)?;
    report.seconds = started.elapsed().as_secs_f64();
    Ok(report)
}

#[pyfunction]
pub fn count<'py>(
    graph: Weighed<'py>,
    of: &str,
    by_size: bool,
    size: Option<usize>,
    keywords: &Bound<'py, PyDict>,
) -> PyResult<Fields<'py>> {
    guarded(|| {
        let (py, settings) = (keywords.py(), Settings::new(of, keywords)?);
        let (asked, scope) = (settings.ask(py, graph)?, scope(by_size, size)?);
        let Settings { options, runner, .. } = settings;
        let report = runner.run(py, move |it| timed_count(&asked, scope, &options, &it.control))?;
        count_fields(py, report.map_err(exception)?)
    })
}

#[pyfunction]
pub fn count_many<'py>(
    graphs: Vec<Weighed<'py>>,
    of: &str,
    by_size: bool,
    size: Option<usize>,
    keywords: &Bound<'py, PyDict>,
) -> PyResult<Vec<Fields<'py>>> {
    guarded(|| {
        let (py, settings) = (keywords.py(), Settings::new(of, keywords)?);
        let ask = |graph| py.check_signals().and_then(|()| settings.ask(py, graph));
        let asked = graphs.into_iter().map(ask).collect::<PyResult<Vec<_>>>()?;
        let (scope, Settings { options, runner, .. }) = (scope(by_size, size)?, settings);
        let reports: Vec<_> = runner.run(py, move |caller| {
            let options = options.shared_by(rayon::current_num_threads().min(asked.len()));
            let (control, done) = (&caller.control, AtomicUsize::new(0));
            let silent = control.clone().with_observer(|_| {});
            let count = |it| {
                let share = done.fetch_add(1, Ordering::Relaxed) as f64 / asked.len() as f64;
                control.report("counting graphs", Some(share));
                control.check()?;
                timed_count(it, scope, &options, &silent)
            };
            asked.par_iter().map(count).collect()
        })?;
        let convert = |(at, report): (usize, Result<_, Error>)| {
            py.check_signals()?;
            count_fields(py, report.map_err(|error| errors::input(format!("graph {at}: {error}")))?)
        };
        reports.into_iter().enumerate().map(convert).collect()
    })
}

/// Exact numbers leave the report before it is serialised, which would write all their digits.
fn count_fields(py: Python<'_>, mut report: CountReport) -> PyResult<Fields<'_>> {
    let (minimum, noun) = (report.minimum(), count_text::noun(&report.subject));
    let exact = match &mut report.finding {
        Finding::Exact(total, _, counts) => {
            Some((std::mem::replace(total, BigInt::ZERO.into()), counts.take()))
        }
        _ => None,
    };
    let fields = fields(py, &report)?;
    fields.set_item("_noun", &noun)?;
    if let Some(optimum) = &report.optimum {
        fields.set_item("optimum", numbers::number(py, optimum)?)?;
    }
    if let Some(message) = shortfall(report.failure)? {
        fields.set_item("failure", message)?;
    }
    if let Finding::Estimated(found, _) = &report.finding {
        let mut text = Vec::new();
        estimate_text::write(&mut text, found, &noun)?;
        fields.set_item("_text", String::from_utf8_lossy(&text).trim_end())?;
    }
    let Some((total, counts)) = exact else { return Ok(fields) };
    fields.set_item("count", numbers::number(py, &total)?)?;
    fields.set_item("log10", (*total.numer() > BigInt::ZERO).then(|| ln_of(&total) / LN_10))?;
    if let Some(counts) = counts {
        let by_size = PyDict::new(py);
        let sizes = counts.iter().enumerate().skip_while(|(_, it)| *it.numer() == BigInt::ZERO);
        for (size, count) in sizes {
            py.check_signals()?;
            by_size.set_item(size, numbers::number(py, count)?)?;
        }
        fields.set_item("by_size", by_size)?;
    }
    if let Some(minimum) = minimum {
        fields.set_item("minimum_cover_size", minimum.minimum_cover_size)?;
        fields.set_item("minimum_covers", numbers::parsed(py, &minimum.minimum_covers)?)?;
    }
    Ok(fields)
}

/// The lists have a value for each vertex or edge.
#[pyfunction]
pub fn marginals<'py>(
    graph: Weighed<'py>,
    of: &str,
    size: Option<usize>,
    keywords: &Bound<'py, PyDict>,
) -> PyResult<Fields<'py>> {
    guarded(|| {
        let (py, settings) = (keywords.py(), Settings::new(of, keywords)?);
        let asked = settings.ask(py, graph)?;
        let Settings { options, runner, .. } = settings;
        let report = runner.run(py, move |caller| {
            MarginalsReport::new(&asked.question(), size, &options, &caller.control, |list| list)
        })?;
        let report = report.map_err(exception)?;
        let fields = fields(py, &report)?;
        fields.set_item("failure", shortfall(report.failure)?)?;
        Ok(fields)
    })
}

/// The command's plot, as SVG, of sizes with the log10 of their count and perhaps its interval.
#[pyfunction]
pub fn size_plot(title: &str, points: Vec<(usize, f64, Option<[f64; 2]>)>) -> PyResult<String> {
    let point = |(size, log10, log10_interval)| SizePoint { size, log10, log10_interval };
    let (points, mut svg): (Vec<_>, _) = (points.into_iter().map(point).collect(), Vec::new());
    guarded(|| Ok(plot::size_plot_svg(&mut svg, title, &points)?))?;
    Ok(String::from_utf8_lossy(&svg).into_owned())
}
