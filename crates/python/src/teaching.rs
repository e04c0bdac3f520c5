//! Example sets: building, verifying, learning from and storing them.

use std::path::PathBuf;
use std::time::Instant;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use vsets::example_file::{self, Header};
use vsets_graph_core::Labels;
use vsets_teaching::report::{RebuiltReport, VerdictReport};
use vsets_teaching::{CONCEPTS, Error, Examples, Options, PaperExamples, SetList, limits};

use crate::counting::{Fields, fields};
use crate::errors::{self, choose, exception, guarded};
use crate::options::{Running, family};
use crate::runner::Runner;
use crate::structure::Structure;

/// Examples as the Python half keeps them.
#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
pub struct Listed {
    of: String,
    size: Option<usize>,
    vertices: usize,
    complemented: bool,
    positive: Vec<Vec<u32>>,
    negative: Vec<Vec<u32>>,
}

impl From<&Examples> for Listed {
    fn from(examples: &Examples) -> Self {
        let lists = |sets: &SetList| sets.iter().map(<[u32]>::to_vec).collect();
        Self {
            of: examples.family.concept.name().into(),
            size: examples.family.size,
            vertices: examples.vertices,
            complemented: examples.complemented,
            positive: lists(&examples.positive),
            negative: lists(&examples.negative),
        }
    }
}

impl Listed {
    fn into_examples(self) -> PyResult<Examples> {
        let Self { of, size, vertices, complemented, positive, negative } = self;
        let [positive, negative] = [positive, negative]
            .map(|sets| sets.into_iter().map(|set| set.into_iter().map(|v| v as usize)).collect());
        let family = family(&of, size, &CONCEPTS)?;
        Ok(Examples { family, vertices, complemented, positive, negative })
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Choices {
    of: String,
    size: Option<usize>,
    construction: String,
    minimum: bool,
    effort: Option<f64>,
    max_listed: Option<u64>,
    seed: Option<u64>,
}

/// The examples, their construction and lower bound, and what ended the search early.
type Taught = (Listed, &'static str, Option<usize>, Option<String>);

#[pyfunction]
pub fn teach<'py>(
    py: Python<'py>,
    structure: Structure,
    choices: Choices,
    running: Running<'py>,
) -> PyResult<Taught> {
    let Choices { of, size, construction, minimum, effort, max_listed, seed } = choices;
    let (family, defaults) = (family(&of, size, &CONCEPTS)?, Options::default());
    let wants_paper =
        choose("construction", &construction, &["small", "paper"], |it| it)? == "paper";
    if wants_paper && minimum {
        return Err(errors::input("minimum cannot be used with construction='paper'"));
    }
    let options = Options {
        seed: seed.unwrap_or(defaults.seed),
        effort: effort.unwrap_or(defaults.effort),
        minimum,
        max_volume: max_listed.unwrap_or(defaults.max_volume),
    };
    if !(0.0..f64::INFINITY).contains(&options.effort) {
        return Err(errors::input("effort is a number, 0 or more"));
    }
    let is_paper = wants_paper && PaperExamples::exist_for(family);
    let runner = running.runner(limits::time(family, minimum).filter(|_| !is_paper))?;
    let taught = runner.run(py, move |caller| -> Result<Taught, Error> {
        let (graph, control) = (structure.graph(), &caller.control);
        if is_paper {
            let paper =
                PaperExamples::new(graph, family, max_listed.unwrap_or(limits::PAPER_VOLUME))?;
            return Ok(((&paper.collect(control)?).into(), "paper", None, None));
        }
        let taught = vsets_teaching::teach(graph, family, &options, control)?;
        let cut_short = taught.cut_short.map(|cause| cause.to_string());
        Ok(((&taught.examples).into(), "small", taught.lower_bound, cut_short))
    })?;
    taught.map_err(exception)
}

#[pyfunction]
pub fn verify<'py>(
    py: Python<'py>,
    structure: Structure,
    examples: Listed,
    running: Running<'py>,
) -> PyResult<Fields<'py>> {
    let (started, examples) = (Instant::now(), guarded(|| examples.into_examples())?);
    let report = running.runner(limits::time(examples.family, false))?.run(py, move |caller| {
        let verdict = vsets_teaching::verify(structure.graph(), &examples, &caller.control);
        verdict.map(|verdict| VerdictReport::new(&verdict, structure.graph(), &examples, |v| v))
    })?;
    let mut report = report.map_err(exception)?;
    report.seconds = started.elapsed().as_secs_f64();
    fields(py, &report)
}

/// A graph that gives every example its label.
#[pyfunction]
pub fn rebuild<'py>(
    py: Python<'py>,
    examples: Listed,
    running: Running<'py>,
) -> PyResult<(Fields<'py>, Structure)> {
    let (started, examples) = (Instant::now(), guarded(|| examples.into_examples())?);
    let rebuilt = running.runner(Some(limits::HARD_SEARCH))?.run(py, move |caller| {
        let graph = vsets_teaching::learn(&examples, &caller.control);
        graph.map(|graph| (RebuiltReport::new(&graph, &examples, &caller.control), graph))
    })?;
    let (mut report, graph) = rebuilt.map_err(exception)?;
    report.seconds = started.elapsed().as_secs_f64();
    Ok((fields(py, &report)?, graph.into()))
}

/// The examples of a file, and the labels of their vertices.
#[pyfunction]
pub fn load_examples(py: Python<'_>, path: PathBuf) -> PyResult<(Listed, Vec<String>)> {
    let loaded = Runner::new(None, None).run(py, move |caller| {
        example_file::read_alone(&path, &caller.control).map(|(examples, labels)| {
            ((&examples).into(), labels.iter().map(String::from).collect())
        })
    })?;
    loaded.map_err(exception)
}

/// The content of an example file.
#[pyfunction]
pub fn save_examples<'py>(
    py: Python<'py>,
    examples: Listed,
    labels: Vec<String>,
    is_paper: bool,
    lower_bound: Option<usize>,
) -> PyResult<Bound<'py, PyBytes>> {
    let examples = guarded(|| examples.into_examples())?;
    let text = Runner::new(None, None).run(py, move |_| {
        let construction = if is_paper { "paper" } else { "small" };
        let (header, mut text) = (Header::new(examples.family, construction, lower_bound), vec![]);
        example_file::write(&mut text, &header, &Labels::named(labels), |label, sink| {
            examples.listed(label).iter().try_for_each(sink)
        })
        .map(|_| text)
    })?;
    Ok(PyBytes::new(py, &text?))
}
