//! The keywords of a question, as the libraries' options.

use std::num::NonZeroUsize;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use vsets::weights::Source;
use vsets_counting::{Engine, Method, Options, Question, Sets, Weights};
use vsets_graph_core::{Concept, Family};

use crate::errors::{self, choose};
use crate::numbers;
use crate::runner::Runner;
use crate::structure::Structure;

/// Asking the system for its free memory takes longer than counting a small graph.
const DEFAULTS_LAST: Duration = Duration::from_secs(2);
const ENGINES: [(Engine, &str); 4] = [
    (Engine::Best, "best"),
    (Engine::Branching, "branching"),
    (Engine::Sweep, "sweep"),
    (Engine::Slices, "slices"),
];

/// What holds for every graph of a call.
pub struct Settings {
    pub of: Sets,
    pub options: Options,
    pub runner: Runner,
    optimal: bool,
    weights: Source,
}

/// A question that owns its parts.
pub struct Asked {
    structure: Structure,
    of: Sets,
    optimal: bool,
    weights: Weights,
}

impl Asked {
    pub fn question(&self) -> Question<'_> {
        let question = Question::new(self.structure.graph(), self.of).weighted(&self.weights);
        if self.optimal { question.optimal() } else { question }
    }
}

/// A graph, and perhaps a weight for each of its vertices or edges.
pub type Weighed<'py> = (Structure, Option<Vec<Bound<'py, PyAny>>>);

impl Settings {
    /// A keyword that is `None` keeps its default.
    pub fn new(of: &str, keywords: &Bound<'_, PyDict>) -> PyResult<Self> {
        let py = keywords.py();
        let memory = keywords.get_item(pyo3::intern!(py, "memory_limit"))?;
        let mut options = match memory.filter(|it| !it.is_none()) {
            Some(memory) => Options::for_program(Some(memory_size(&memory)?)),
            None => defaults(py),
        };
        let (mut threads, mut progress, mut weights, mut optimal) = (None, None, None, false);
        for (key, value) in keywords {
            let (key, estimate) = (key.extract::<&str>()?, &mut options.estimate);
            let value = Keyword(key, &value);
            match key {
                "method" => {
                    value.choose(&mut options.method, &Method::ALL.map(|m| (m, m.name())))?
                }
                "engine" => value.choose(&mut options.engine, &ENGINES)?,
                "relative_error" => value.set(&mut estimate.relative_error)?,
                "samples" => value.set(&mut estimate.samples)?,
                "confidence" => value.set(&mut estimate.confidence)?,
                "seed" => value.set(&mut estimate.seed)?,
                "threads" => value.set(&mut threads)?,
                "progress" => value.set(&mut progress)?,
                "time_limit" => options.time_limit = time_limit(value.1)?,
                "fugacity" if !value.1.is_none() => {
                    weights = Some(Source::Fixed(Weights::Fugacity(numbers::weight(value.1)?)));
                }
                "file_weights" if value.1.is_truthy()? => weights = Some(Source::Graph),
                "unweighted" if value.1.is_truthy()? => {
                    weights = Some(Source::Fixed(Weights::Unit))
                }
                "optimal" => optimal = value.1.is_truthy()?,
                "memory_limit" | "fugacity" | "file_weights" | "unweighted" => {}
                _ => return Err(PyTypeError::new_err(format!("unexpected keyword '{key}'"))),
            }
        }
        options.validate().map_err(errors::input)?;
        let runner = Runner::new(threads, progress).with_thread_limit(options.thread_limit());
        let unweighted = if optimal { Source::Unchosen } else { Source::Fixed(Weights::Unit) };
        Ok(Self { of: sets(of)?, options, runner, optimal, weights: weights.unwrap_or(unweighted) })
    }

    pub fn ask(&self, py: Python<'_>, (structure, listed): Weighed<'_>) -> PyResult<Asked> {
        let listed = listed.map(|all| all.iter().map(numbers::weight).collect::<PyResult<_>>());
        let listed = listed.transpose()?.map(|all| Source::Fixed(Weights::PerVertex(all)));
        let weights = match (structure.file(), listed.as_ref().unwrap_or(&self.weights)) {
            (Some(file), source) => {
                let notes = std::cell::RefCell::new(Vec::new());
                let weights =
                    source.of(file, self.of, &|it: &str| notes.borrow_mut().push(it.to_owned()));
                notes.into_inner().iter().try_for_each(|note| errors::warn(py, note))?;
                weights.map_err(errors::exception)?
            }
            (None, Source::Fixed(weights)) => weights.clone(),
            (None, Source::Unchosen) => Weights::Unit,
            (None, _) => return Err(errors::input("file_weights needs a graph from a file")),
        };
        Ok(Asked { structure, of: self.of, optimal: self.optimal, weights })
    }
}

struct Keyword<'a, 'py>(&'a str, &'a Bound<'py, PyAny>);

impl<'py> Keyword<'_, 'py> {
    fn set<T: FromPyObjectOwned<'py>>(&self, place: &mut T) -> PyResult<()> {
        let Self(key, value) = self;
        if !value.is_none() {
            let fault = |cause: PyErr| errors::input(format!("{key}={value:?}: {cause}"));
            *place = value.extract::<T>().map_err(|error| fault(error.into()))?;
        }
        Ok(())
    }

    fn choose<T: Copy>(&self, place: &mut T, choices: &[(T, &'static str)]) -> PyResult<()> {
        if !self.1.is_none() {
            *place = choose(self.0, &self.1.str()?.to_cow()?, choices, |it| it.1)?.0;
        }
        Ok(())
    }
}

/// The keywords of `learn`, `teach`, `verify` and `discover` that say how they run.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Running<'py> {
    threads: Option<NonZeroUsize>,
    progress: Option<Py<PyAny>>,
    time_limit: Bound<'py, PyAny>,
}

impl Running<'_> {
    pub fn runner(self, default_limit: Option<Duration>) -> PyResult<Runner> {
        let limit = time_limit(&self.time_limit)?.or(default_limit);
        Ok(Runner::new(self.threads, self.progress).with_time_limit(limit))
    }
}

pub fn sets(of: &str) -> PyResult<Sets> {
    choose("of", of, &Sets::ALL, |it| it.concept().name())
}

pub fn family(of: &str, size: Option<usize>, allowed: &[Concept]) -> PyResult<Family> {
    Ok(Family { concept: choose("of", of, allowed, Concept::name)?, size })
}

/// The token keeps a fork from finding the lock taken.
fn defaults(_: Python<'_>) -> Options {
    static KNOWN: Mutex<Option<(Instant, Options)>> = Mutex::new(None);
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    known.take_if(|(since, _)| since.elapsed() > DEFAULTS_LAST);
    known.get_or_insert_with(|| (Instant::now(), Options::for_program(None))).1.clone()
}

/// Seconds, or a `timedelta`.
fn time_limit(value: &Bound<'_, PyAny>) -> PyResult<Option<Duration>> {
    let limit = match value.extract() {
        _ if value.is_none() => return Ok(None),
        Ok(f64::INFINITY) => Some(Duration::from_secs(u32::MAX.into())),
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => value.extract().ok(),
    };
    let fault = || errors::input(format!("time_limit={value:?}: give seconds, or a timedelta"));
    limit.map(Some).ok_or_else(fault)
}

/// Bytes, or text such as `4GiB`.
fn memory_size(value: &Bound<'_, PyAny>) -> PyResult<u64> {
    let bytes = match value.cast::<PyString>() {
        Ok(text) => text.to_cow()?.parse::<ByteSize>().ok().map(|size| size.as_u64()),
        Err(_) => value.extract::<f64>().ok().map(|bytes| bytes as u64),
    };
    bytes.filter(|&bytes| bytes >= bytesize::MB).ok_or_else(|| {
        errors::input(format!("memory_limit={value:?}: give at least 1 MB, in bytes or as '4GiB'"))
    })
}
