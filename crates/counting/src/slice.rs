//! Splits a count into a sum by deciding some vertices first.
//!
//! One mechanism serves a count that does not fit the memory, the shards of a cluster, and the
//! cliques of a sparse graph.

use vsets_graph_core::Graph;

use crate::algebra::{Semiring, Weight, product};
use crate::meter::{Halt, Meter};

/// A count that needs slicing more often than this will not fit any budget.
const MAX_BUDGETED_DEPTH: usize = 12;

/// One of several equal parts of a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Share {
    index: usize,
    count: usize,
}

impl Share {
    /// The most parts that a job can have.
    pub const MAX_COUNT: usize = 1 << 16;

    /// Part `number` of `count`, counted from 1, if there is such a part.
    pub fn new(number: usize, count: usize) -> Option<Self> {
        ((1..=count).contains(&number) && count <= Self::MAX_COUNT)
            .then(|| Self { index: number - 1, count })
    }

    /// Which part this is, counted from 1.
    pub fn number(self) -> usize {
        self.index + 1
    }

    /// The number of parts.
    pub fn count(self) -> usize {
        self.count
    }

    /// This part's items. They are dealt back and forth, which evens out a sorted list.
    pub(crate) fn of<T>(self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let hands = (0..self.count).chain((0..self.count).rev()).cycle();
        items
            .into_iter()
            .zip(hands)
            .filter(|&(_, hand)| hand == self.index)
            .map(|(item, _)| item)
            .collect()
    }
}

/// The sets that hold all of `taken` and otherwise only vertices of `open`.
///
/// Invariant: `open` is in increasing order, and none of it conflicts with `taken`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Slice {
    pub taken: Vec<usize>,
    pub open: Vec<usize>,
}

impl Slice {
    pub fn whole(graph: &Graph) -> Self {
        Self { taken: Vec::new(), open: graph.vertices().collect() }
    }

    /// The sets without the open vertex `v`, which may be taken, and those with it.
    pub fn split(mut self, graph: &Graph, cliques: bool, v: usize) -> [Self; 2] {
        self.open.retain(|&u| u != v);
        let open = self.open.iter().copied().filter(|&u| graph.has_edge(v, u) == cliques).collect();
        let with = Self { taken: self.taken.iter().copied().chain([v]).collect(), open };
        [self, with]
    }

    /// The graph whose independent sets are the open parts of this slice's sets.
    pub fn conflicts(&self, graph: &Graph, cliques: bool) -> Graph {
        if !cliques {
            return graph.induced(&self.open);
        }
        let open = &self.open;
        let strangers = |i: usize| {
            let mut row = graph.neighbor_slice(open[i]);
            // A hub is open in many slices, so none of them may read its whole list.
            let is_hub = row.len() > 8 * open.len();
            let is_stranger = move |&j: &usize| {
                let is_before = |&u: &u32| (u as usize) < open[j];
                let passed = match is_hub {
                    true => row.partition_point(is_before),
                    false => row.iter().take_while(|u| is_before(u)).count(),
                };
                row = &row[passed..];
                row.first() != Some(&(open[j] as u32))
            };
            (0..i).filter(is_stranger).map(move |j| (j, i))
        };
        Graph::from_edges(open.len(), (0..open.len()).flat_map(strangers))
    }

    /// The weights of the open vertices.
    pub fn weights<W: Clone>(&self, all: &[W]) -> Vec<W> {
        self.open.iter().map(|&v| all[v].clone()).collect()
    }

    /// The product of the weights of the decided vertices.
    pub fn factor<R: Semiring>(&self, all: &[Weight<R>]) -> R {
        let mut factors: Vec<_> = all.iter().map(|weight| Some(&weight.outside)).collect();
        self.open.iter().for_each(|&v| factors[v] = None);
        self.taken.iter().for_each(|&v| factors[v] = Some(&all[v].inside));
        product(factors.into_iter().flatten().cloned())
    }

    /// Hands each slice to `visit`, or its halves if that fails with [`Halt::Slice`], which
    /// names a vertex by its index in `open`.
    pub fn refine(
        mut slices: Vec<Self>,
        graph: &Graph,
        cliques: bool,
        meter: &Meter<'_>,
        mut visit: impl FnMut(&Self) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let mut waiting = meter.lease();
        let mut bytes = 0;
        let deepest = slices.len() + MAX_BUDGETED_DEPTH;
        while let Some(slice) = slices.pop() {
            bytes -= bytes.min(size_of_val(&slice.open[..]));
            match visit(&slice) {
                Err(Halt::Slice(_)) if meter.budget.is_finite() && slices.len() > deepest => {
                    return Err(Halt::Work);
                }
                Err(Halt::Slice(index)) => {
                    let v = slice.open[index];
                    let halves = slice.split(graph, cliques, v);
                    bytes += halves.iter().map(|half| size_of_val(&half.open[..])).sum::<usize>();
                    waiting.resize(bytes)?;
                    slices.extend(halves);
                }
                done => done?,
            }
        }
        Ok(())
    }

    /// Slices that hold each clique once: the empty one, and for each vertex those that have it
    /// first in an order of degeneracy. No slice has more open vertices than the degeneracy.
    pub fn of_cliques(graph: &Graph) -> Vec<Self> {
        const DONE: u32 = u32::MAX;
        let mut degrees: Vec<u32> = graph.vertices().map(|v| graph.degree(v) as u32).collect();
        // A vertex is listed under each degree that it has had, and is met under the least first.
        let mut by_degree =
            vec![Vec::new(); degrees.iter().max().map_or(0, |&max| max as usize + 1)];
        graph.vertices().for_each(|v| by_degree[graph.degree(v)].push(v as u32));
        let (mut slices, mut least) = (vec![Self::default()], 0);
        while slices.len() <= graph.vertex_count() {
            match by_degree[least].pop().map(|v| v as usize) {
                None => least += 1,
                Some(v) if degrees[v] == DONE => {}
                Some(v) => {
                    degrees[v] = DONE;
                    let mut open = Vec::with_capacity(least);
                    open.extend(graph.neighbors(v).filter(|&u| degrees[u] != DONE));
                    for &u in &open {
                        degrees[u] -= 1;
                        by_degree[degrees[u] as usize].push(u as u32);
                    }
                    slices.push(Self { taken: vec![v], open });
                    least = least.saturating_sub(1);
                }
            }
        }
        slices
    }
}
