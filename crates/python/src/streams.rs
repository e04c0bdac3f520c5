//! Random sets and listed sets, fetched in batches.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFrozenSet, PyTuple};
use vsets_counting::{Error, Lister, Sampler};

use crate::errors::{self, exception, guarded};
use crate::options::{Settings, Weighed};
use crate::runner::Runner;
use crate::structure::frozen_set;

/// A batch has about this many members, so that it soon becomes Python's sets.
const BATCH_MEMBERS: usize = 1 << 22;
/// A listing hands over what it has after this long.
const BATCH_TIME: Duration = Duration::from_millis(20);

/// Gives up to so many sets, and what kept it from giving more.
type Supply = Box<dyn FnMut(usize) -> (Vec<Vec<usize>>, Option<Error>) + Send>;

/// The sets of a question.
#[pyclass(frozen, module = "vsets._native")]
pub struct SetStream {
    /// Whether their law is exact.
    #[pyo3(get)]
    exact: bool,
    items: Py<PyTuple>,
    runner: Runner,
    /// Absent while a batch is fetched, and after an exception.
    supply: Mutex<Option<Supply>>,
}

#[pymethods]
impl SetStream {
    /// Up to `most` sets, and the exception that follows them. No sets means the end.
    fn fetch<'py>(
        &self,
        py: Python<'py>,
        most: usize,
    ) -> PyResult<(Vec<Bound<'py, PyFrozenSet>>, Option<PyErr>)> {
        let place = || self.supply.lock().unwrap_or_else(PoisonError::into_inner);
        let taken = place().take();
        let mut supply =
            taken.ok_or_else(|| errors::input("this iterator was interrupted, or is in use"))?;
        let items = self.items.bind(py);
        let most = most.min(BATCH_MEMBERS.div_ceil(items.len() + 64));
        let ((sets, failure), supply) = self.runner.run(py, move |_| (supply(most), supply))?;
        let convert = |set| py.check_signals().and_then(|()| frozen_set(items, set));
        let sets = sets.into_iter().map(convert).collect::<PyResult<_>>()?;
        *place() = failure.is_none().then_some(supply);
        Ok((sets, failure.map(exception)))
    }
}

impl SetStream {
    fn new(exact: bool, items: Py<PyTuple>, runner: Runner, supply: Supply) -> Self {
        Self { exact, items, runner, supply: Mutex::new(Some(supply)) }
    }
}

#[pyfunction]
pub fn sample<'py>(
    graph: Weighed<'py>,
    items: Py<PyTuple>,
    of: &str,
    size: Option<usize>,
    keywords: &Bound<'py, PyDict>,
) -> PyResult<SetStream> {
    guarded(|| {
        let (py, settings) = (keywords.py(), Settings::new(of, keywords)?);
        let asked = settings.ask(py, graph)?;
        let Settings { options, runner, .. } = settings;
        let sampler = runner.run(py, move |caller| {
            let sampler = Sampler::new(&asked.question(), size, &options, &caller.control)?;
            let failure = sampler.approximation().and_then(Error::of_report);
            failure.map_or_else(|| Ok(sampler.into_owned()), Err)
        })?;
        let mut sampler = sampler.map_err(exception)?;
        let exact = sampler.approximation().is_none();
        // Approximate sets come slowly, and a batch that fails is lost.
        let supply = move |most| match sampler.draw(if exact { most } else { 1 }) {
            Ok(sets) => (sets.iter().map(|set| set.iter().collect()).collect(), None),
            Err(error) => (Vec::new(), Some(error)),
        };
        Ok(SetStream::new(exact, items, runner, Box::new(supply)))
    })
}

#[pyfunction]
pub fn list_sets<'py>(
    graph: Weighed<'py>,
    items: Py<PyTuple>,
    of: &str,
    size: Option<usize>,
    keywords: &Bound<'py, PyDict>,
) -> PyResult<SetStream> {
    guarded(|| {
        let (py, settings) = (keywords.py(), Settings::new(of, keywords)?);
        let asked = settings.ask(py, graph)?;
        let Settings { options, runner, .. } = settings;
        let lister = runner.run(py, move |caller| {
            Lister::new(&asked.question(), size, &options, &caller.control).map(Lister::into_owned)
        })?;
        let mut lister = lister.map_err(exception)?.fuse();
        let supply = move |most| {
            let (started, mut sets) = (Instant::now(), Vec::new());
            for set in lister.by_ref().take(most) {
                match set {
                    Ok(set) => sets.push(set),
                    Err(error) => return (sets, Some(error)),
                }
                if started.elapsed() > BATCH_TIME {
                    break;
                }
            }
            (sets, None)
        };
        Ok(SetStream::new(true, items, runner, Box::new(supply)))
    })
}
