//! The engine for dense graphs: i(G) = i(G - v) + i(G - N\[v\]) on a vertex of highest degree.
//!
//! Nothing is cached, so it needs next to no memory and its branches run side by side.

pub(crate) mod bits;
mod cost;
mod leaf;
mod node;
pub(crate) mod small;
mod weighted;
mod word;

use std::sync::Mutex;

use vsets_graph_core::Graph;

pub(crate) use self::cost::{predict, slices};
use self::node::{Child, Node};
pub(crate) use self::weighted::Style;
use self::weighted::Weights;
use crate::algebra::{Semiring, Weight};
use crate::meter::{self, Halt, Meter};

/// Smaller nodes finish too soon to be worth sharing between threads.
const MIN_THREADED_VERTICES: usize = 80;

/// The weighted count of the independent sets of a graph with no loop.
pub(crate) fn count<R: Semiring>(
    graph: &Graph,
    weights: &[Weight<R>],
    threaded: bool,
    meter: &Meter<'_>,
) -> Result<R, Halt> {
    let search =
        Search { weights: Weights::new(weights), threaded: threaded && R::THREADED, meter };
    let mut ticks = 0;
    let root = Node::new(graph);
    let count = search.term(&root, &Child { taken: None, open: root.all() }, 0, &mut ticks)?;
    meter.spend::<R>(ticks).map(|()| count)
}

/// The most vertices that [`count_tiny`] takes.
pub(crate) const MAX_TINY_VERTICES: usize = 32;

/// The number of independent sets, or of cliques, with no planning and no allocation.
pub(crate) fn count_tiny(graph: &Graph, cliques: bool) -> u64 {
    let (rows, live) = tiny_rows(graph, cliques);
    leaf::Scratch::with(|scratch| word::count(&mut leaf::Counts(scratch), &rows, live, &mut 0).0[0])
}

/// Like [`count_tiny`], for each size.
pub(crate) fn count_tiny_by_size(graph: &Graph, cliques: bool) -> impl Iterator<Item = u64> {
    let (rows, live) = tiny_rows(graph, cliques);
    let sizes =
        leaf::Scratch::with(|scratch| word::count(&mut leaf::Sizes(scratch), &rows, live, &mut 0));
    sizes.coefficients.into_iter().map(|count| count.0[0])
}

fn tiny_rows(graph: &Graph, cliques: bool) -> (word::Rows, u64) {
    let mut rows = [0; 64];
    for v in graph.vertices() {
        let neighbors = graph.neighbors(v).fold(0, |row, u| row | 1 << u);
        rows[v] = if cliques { !(neighbors | 1 << v) } else { neighbors };
    }
    let looped = graph.loops().filter(|_| !cliques).fold(0, |looped, v| looped | 1 << v);
    (rows, ((1 << graph.vertex_count()) - 1) & !looped)
}

struct Search<'a, R> {
    weights: Weights<'a, R>,
    threaded: bool,
    meter: &'a Meter<'a>,
}

impl<R: Semiring> Search<'_, R> {
    /// The meter is shared between threads, so it hears of work only in pieces this large.
    const UNREPORTED_TICKS: u64 = 1 << 17;

    /// Adds to `ticks` the work that the meter has not yet heard of.
    fn count(&self, node: &Node, depth: usize, ticks: &mut u64) -> Result<R, Halt> {
        if *ticks > Self::UNREPORTED_TICKS {
            self.meter.spend::<R>(std::mem::take(ticks))?;
        }
        if let Some(rows) = node.as_word() {
            return Ok(self.weights.count(&rows, &node.vertices, ticks));
        }
        let children = node.children();
        *ticks += cost::node_ticks(node, children.len());
        if !self.threaded || depth > 3 || depth > 1 && node.vertices.len() < MIN_THREADED_VERTICES {
            let mut sum = R::zero();
            for child in &children {
                sum.absorb(self.term(node, child, depth, ticks)?);
            }
            return Ok(sum);
        }
        let sum = Mutex::new(R::zero());
        meter::for_each(children.len(), true, &|index| {
            let mut ticks = 0;
            let term = self.term(node, &children[index], depth, &mut ticks)?;
            sum.lock().expect("adding does not panic").absorb(term);
            self.meter.spend::<R>(ticks)
        })?;
        Ok(sum.into_inner().expect("adding does not panic"))
    }

    fn term(&self, node: &Node, child: &Child, depth: usize, ticks: &mut u64) -> Result<R, Halt> {
        let weight = |v: u32| &self.weights.all[v as usize];
        let (rest, isolated) = node.restrict(&child.open);
        let mut term = self.count(&rest, depth + 1, ticks)?;
        term = isolated.iter().fold(term, |term, &v| term.mul(&weight(v).free()));
        if self.weights.outside_matters {
            let is_out =
                |&v: &usize| child.open[v / 64] >> (v % 64) & 1 == 0 && Some(v) != child.taken;
            let outside = (0..node.vertices.len()).filter(is_out);
            term = outside.fold(term, |term, v| term.times(&weight(node.vertices[v]).outside));
        }
        Ok(child
            .taken
            .into_iter()
            .fold(term, |term, v| term.times(&weight(node.vertices[v]).inside)))
    }
}
