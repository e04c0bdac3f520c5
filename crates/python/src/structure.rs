//! A graph without its nodes, which stay in Python, and the way back to them.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::{PyFrozenSet, PyTuple};
use vsets_graph_core::Graph;
use vsets_graph_core::io::Loaded;

use crate::errors;

enum Origin {
    Built(Graph),
    Read(Box<Loaded>),
}

/// An immutable graph on the vertices `0..n`.
#[pyclass(frozen, from_py_object, module = "vsets._native")]
#[derive(Clone)]
pub struct Structure(Arc<Origin>);

impl From<Graph> for Structure {
    fn from(graph: Graph) -> Self {
        Self(Arc::new(Origin::Built(graph)))
    }
}

impl From<Loaded> for Structure {
    fn from(file: Loaded) -> Self {
        Self(Arc::new(Origin::Read(Box::new(file))))
    }
}

impl Structure {
    pub fn graph(&self) -> &Graph {
        match &*self.0 {
            Origin::Built(graph) => graph,
            Origin::Read(file) => &file.graph,
        }
    }

    pub fn file(&self) -> Option<&Loaded> {
        match &*self.0 {
            Origin::Built(_) => None,
            Origin::Read(file) => Some(file),
        }
    }
}

#[pymethods]
impl Structure {
    #[new]
    fn new(vertices: usize, edges: Vec<(usize, usize)>) -> PyResult<Self> {
        Ok(Graph::try_from_edges(vertices, edges).map_err(errors::input)?.into())
    }

    /// A pickle holds the graph alone, and nothing else of a file.
    fn __getnewargs__(&self) -> (usize, Vec<(usize, usize)>) {
        let graph = self.graph();
        (graph.vertex_count(), graph.edges().chain(graph.loops().map(|v| (v, v))).collect())
    }

    fn edge_count(&self) -> usize {
        self.graph().edge_count()
    }

    /// In the order in which weights and marginals list them.
    fn edges(&self) -> Vec<(usize, usize)> {
        self.graph().edges().collect()
    }

    fn loops(&self) -> Vec<usize> {
        self.graph().loops().collect()
    }

    fn without_loops(&self) -> Self {
        match self.file() {
            Some(file) => file.clone().without_loops().into(),
            None => self.graph().clone().without_loops().into(),
        }
    }
}

/// The set of the caller's `items` at these places.
pub fn frozen_set<'py>(
    items: &Bound<'py, PyTuple>,
    members: impl IntoIterator<Item = usize>,
) -> PyResult<Bound<'py, PyFrozenSet>> {
    let members = members.into_iter().map(|at| items.get_item(at)).collect::<PyResult<Vec<_>>>()?;
    PyFrozenSet::new(items.py(), members)
}
