//! Graphs from Python's containers and from the bytes of arrays.

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList, PyString, PyTuple};
use vsets_graph_core::Graph;
use vsets_graph_core::io::limits;

use crate::errors::{self, guarded};
use crate::structure::Structure;

/// A loop over a container runs no Python code, so it has to look for Ctrl-C itself.
const ITEMS_BETWEEN_SIGNALS: usize = 1 << 12;

/// Numbers the caller's nodes in the order in which they first appear.
struct Numbering<'py> {
    index: Bound<'py, PyDict>,
    /// The nodes below this are the integers from zero up, which need no look-up.
    identity: usize,
    looked_up: usize,
}

impl<'py> Numbering<'py> {
    fn of(nodes: &Bound<'py, PyAny>) -> PyResult<Self> {
        let mut numbering = Self { index: PyDict::new(nodes.py()), identity: 0, looked_up: 0 };
        for node in nodes.try_iter()? {
            numbering.number(&node?)?;
        }
        Ok(numbering)
    }

    fn number(&mut self, node: &Bound<'py, PyAny>) -> PyResult<usize> {
        self.looked_up += 1;
        if self.looked_up.is_multiple_of(ITEMS_BETWEEN_SIGNALS) {
            node.py().check_signals()?;
        }
        let is_int = node.is_exact_instance_of::<pyo3::types::PyInt>();
        let integer = is_int.then(|| node.extract::<usize>().ok()).flatten();
        if let Some(number) = integer.filter(|&number| number < self.identity) {
            return Ok(number);
        } else if let Some(number) = self.index.get_item(node)? {
            return number.extract();
        } else if !is_int && (node.is_none() || node.ne(node)?) {
            return Err(errors::input(format!("{node} is a missing value, and no vertex")));
        }
        let number = self.index.len();
        self.identity += usize::from(number == self.identity && integer == Some(number));
        self.index.set_item(node, number).map(|()| number)
    }

    fn finish(self, pairs: Vec<(usize, usize)>) -> PyResult<Taken<'py>> {
        let (py, n) = (self.index.py(), self.index.len());
        let graph = py.detach(|| Graph::try_from_edges(n, pairs)).map_err(errors::input)?;
        Ok((graph.into(), self.index.keys().to_tuple()))
    }
}

type Taken<'py> = (Structure, Bound<'py, PyTuple>);

/// The graph of rows of a node and its neighbours. If it is `symmetric`, half of them suffice.
#[pyfunction]
pub fn from_adjacency<'py>(
    nodes: &Bound<'py, PyAny>,
    rows: &Bound<'py, PyAny>,
    symmetric: bool,
) -> PyResult<Taken<'py>> {
    guarded(|| {
        let (mut numbering, mut pairs) = (Numbering::of(nodes)?, Vec::new());
        for row in rows.try_iter()? {
            let (node, neighbors): (Bound<'py, PyAny>, Bound<'py, PyAny>) = row?.extract()?;
            let u = numbering.number(&node)?;
            for neighbor in neighbors.try_iter()? {
                let v = numbering.number(&neighbor?)?;
                if u <= v || !symmetric {
                    pairs.push((u, v));
                }
            }
        }
        numbering.finish(pairs)
    })
}

/// The graph of `nodes` and of the ends of `edges`.
#[pyfunction]
pub fn from_edges<'py>(
    nodes: &Bound<'py, PyAny>,
    edges: &Bound<'py, PyAny>,
) -> PyResult<Taken<'py>> {
    guarded(|| {
        let (mut numbering, mut pairs) = (Numbering::of(nodes)?, Vec::new());
        for edge in edges.try_iter()? {
            let edge = edge?;
            let Some((u, v)) = ends(&edge) else {
                let (place, edge) = (pairs.len(), edge.repr()?);
                return Err(errors::input(format!("edge {place} is no pair of vertices: {edge}")));
            };
            pairs.push((numbering.number(&u)?, numbering.number(&v)?));
        }
        numbering.finish(pairs)
    })
}

fn ends<'py>(edge: &Bound<'py, PyAny>) -> Option<(Bound<'py, PyAny>, Bound<'py, PyAny>)> {
    if let Ok(tuple) = edge.cast::<PyTuple>() {
        return tuple.extract().ok();
    } else if edge.is_instance_of::<PyString>()
        || edge.is_instance_of::<PyBytes>()
        || edge.is_instance_of::<PyDict>()
    {
        return None;
    }
    let ends = edge.try_iter().ok()?.take(3).collect::<PyResult<Vec<_>>>().ok()?;
    PyList::new(edge.py(), ends).ok()?.to_tuple().extract().ok()
}

/// The graph of a matrix with a byte for each entry, and whether that is symmetric.
#[pyfunction]
pub fn from_dense(py: Python<'_>, n: usize, entries: &[u8]) -> PyResult<(Structure, bool)> {
    let row = |u: usize| (0..n).zip(&entries[u * n..]).filter(|(_, it)| **it != 0).map(|(v, _)| v);
    guarded(|| py.detach(|| from_rows(n, row)))
}

/// The same for compressed rows: 64-bit `starts`, and 32-bit `columns` with no repeats in a row.
#[pyfunction]
pub fn from_sparse(py: Python<'_>, starts: &[u8], columns: &[u8]) -> PyResult<(Structure, bool)> {
    let (starts, columns) = (starts.as_chunks().0, columns.as_chunks().0);
    let start = |u: usize| u64::from_ne_bytes(starts[u]) as usize;
    let row = |u| columns[start(u)..start(u + 1)].iter().map(|&v| u32::from_ne_bytes(v) as usize);
    guarded(|| py.detach(|| from_rows(starts.len() - 1, row)))
}

/// Builds from the upper triangle alone unless the lower one adds to it, which halves the sorting.
fn from_rows<Row: Iterator<Item = usize>>(
    n: usize,
    row: impl Fn(usize) -> Row,
) -> PyResult<(Structure, bool)> {
    if n > limits::VERTICES {
        return Err(errors::input(format!("{n} vertices are more than {}", limits::VERTICES)));
    }
    let entries = || (0..n).flat_map(|u| row(u).map(move |v| (u, v)));
    let upper = Graph::try_from_edges(n, entries().filter(|(u, v)| u <= v));
    let upper = upper.map_err(errors::input)?;
    let mirrors = |u| row(u).filter(|&v| v < u).eq(upper.neighbors(u).take_while(|&v| v < u));
    if (0..n).all(mirrors) {
        return Ok((upper.into(), true));
    }
    Ok((Graph::try_from_edges(n, entries()).map_err(errors::input)?.into(), false))
}
