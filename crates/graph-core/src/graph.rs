//! The compact graph.
//!
//! Invariant: every neighbour list is sorted, free of repeats and of the vertex itself, and
//! `u` lists `v` exactly when `v` lists `u`. So equal graphs have equal representations.

/// An immutable undirected graph on the vertices `0..n`, in O(n + m) memory.
///
/// Self-loops are kept apart from the other edges: [`neighbors`](Self::neighbors),
/// [`degree`](Self::degree) and [`edges`](Self::edges) leave them out.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Graph {
    offsets: Vec<usize>,
    targets: Vec<u32>,
    loops: Vec<u32>,
}

/// Why a list of edges is not a graph.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GraphError {
    /// An edge names a vertex that does not exist.
    #[error("vertex {vertex} is out of range (the graph has {vertices} vertices, counted from 0)")]
    VertexOutOfRange {
        /// The offending end.
        vertex: usize,
        /// The number of vertices.
        vertices: usize,
    },
    /// There are more than [`Graph::MAX_VERTICES`] vertices.
    #[error("{0} vertices are more than the limit of {max}", max = Graph::MAX_VERTICES)]
    TooManyVertices(usize),
}

impl Graph {
    /// The most vertices that a graph can have.
    pub const MAX_VERTICES: usize = i32::MAX as usize;

    /// Builds a graph, dropping direction and repeats. A pair `(v, v)` is a loop.
    ///
    /// # Panics
    /// Where [`try_from_edges`](Self::try_from_edges) returns an error.
    pub fn from_edges(vertices: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Self {
        Self::try_from_edges(vertices, edges).unwrap_or_else(|error| panic!("{error}"))
    }

    /// Builds a graph from untrusted edges, dropping direction and repeats.
    pub fn try_from_edges(
        vertices: usize,
        edges: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self, GraphError> {
        if vertices > Self::MAX_VERTICES {
            return Err(GraphError::TooManyVertices(vertices));
        }
        let pairs = edges.into_iter().map(|(u, v)| match u.max(v) {
            vertex if vertex >= vertices => Err(GraphError::VertexOutOfRange { vertex, vertices }),
            _ => Ok((u as u32, v as u32)),
        });
        Ok(Self::from_pairs(vertices, pairs.collect::<Result<_, _>>()?))
    }

    /// Builds a graph from pairs that are all in range.
    pub(crate) fn from_pairs(vertices: usize, pairs: Vec<(u32, u32)>) -> Self {
        let mut loops = Vec::new();
        let mut offsets = vec![0; vertices + 1];
        for &(u, v) in &pairs {
            if u == v {
                loops.push(u);
            } else {
                offsets[u as usize] += 1;
                offsets[v as usize] += 1;
            }
        }
        let mut total = 0;
        for offset in &mut offsets {
            total += *offset;
            *offset = total;
        }
        let targets = fill_lists(&mut offsets, pairs);
        loops.sort_unstable();
        loops.dedup();
        let mut graph = Self { offsets, targets, loops };
        graph.sort_and_drop_repeats();
        graph
    }

    fn sort_and_drop_repeats(&mut self) {
        let vertices = self.vertex_count();
        let mut kept = 0;
        for v in 0..vertices {
            let list = self.offsets[v]..self.offsets[v + 1];
            self.targets[list.clone()].sort_unstable();
            self.offsets[v] = kept;
            for at in list {
                if kept == self.offsets[v] || self.targets[kept - 1] != self.targets[at] {
                    self.targets[kept] = self.targets[at];
                    kept += 1;
                }
            }
        }
        self.offsets[vertices] = kept;
        self.targets.truncate(kept);
        self.targets.shrink_to_fit();
    }

    /// The number of vertices, n.
    #[inline]
    pub fn vertex_count(&self) -> usize {
        self.offsets.len() - 1
    }

    /// The number of distinct edges, m, loops not included.
    #[inline]
    pub fn edge_count(&self) -> usize {
        self.targets.len() / 2
    }

    /// The vertices, `0..n`.
    #[inline]
    pub fn vertices(&self) -> std::ops::Range<usize> {
        0..self.vertex_count()
    }

    /// The neighbours of `v` as stored, in increasing order.
    #[inline]
    pub fn neighbor_slice(&self, v: usize) -> &[u32] {
        &self.targets[self.offsets[v]..self.offsets[v + 1]]
    }

    /// The neighbours of `v`, in increasing order.
    #[inline]
    pub fn neighbors(
        &self,
        v: usize,
    ) -> impl DoubleEndedIterator<Item = usize> + ExactSizeIterator + Clone + '_ {
        self.neighbor_slice(v).iter().map(|&u| u as usize)
    }

    /// The number of neighbours of `v`.
    #[inline]
    pub fn degree(&self, v: usize) -> usize {
        self.offsets[v + 1] - self.offsets[v]
    }

    /// Whether two distinct vertices are adjacent, in O(log degree).
    #[inline]
    pub fn has_edge(&self, u: usize, v: usize) -> bool {
        self.neighbor_slice(u).binary_search(&(v as u32)).is_ok()
    }

    /// Each edge once, as `(u, v)` with `u < v`, in lexicographic order.
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize)> + Clone + '_ {
        self.vertices().flat_map(|u| self.neighbors(u).filter(move |&v| u < v).map(move |v| (u, v)))
    }

    /// The vertices that have a loop, in increasing order.
    pub fn loops(&self) -> impl ExactSizeIterator<Item = usize> + Clone + '_ {
        self.loops.iter().map(|&v| v as usize)
    }

    /// Whether `v` has a loop.
    pub fn has_loop(&self, v: usize) -> bool {
        self.loops.binary_search(&(v as u32)).is_ok()
    }

    /// The same graph with its loops dropped.
    #[must_use]
    pub fn without_loops(mut self) -> Self {
        self.loops = Vec::new();
        self
    }

    /// The subgraph on distinct `vertices`, in which vertex `i` stands for `vertices[i]`.
    /// Given all the vertices, it renumbers the graph.
    ///
    /// The time follows the degrees of `vertices`, not the size of the whole graph.
    #[must_use]
    pub fn induced(&self, vertices: &[usize]) -> Self {
        let numbered = vertices.iter().zip(0u32..);
        if vertices.len() * 32 < self.vertex_count() {
            let index: rustc_hash::FxHashMap<_, _> = numbered.map(|(&v, i)| (v, i)).collect();
            self.induced_by(vertices, |v| index.get(&v).copied())
        } else {
            let mut index = vec![None; self.vertex_count()];
            numbered.for_each(|(&v, i)| index[v] = Some(i));
            self.induced_by(vertices, |v| index[v])
        }
    }

    fn induced_by(&self, vertices: &[usize], index: impl Fn(usize) -> Option<u32>) -> Self {
        let mut offsets = Vec::with_capacity(vertices.len() + 1);
        let mut targets = Vec::new();
        offsets.push(0);
        for &v in vertices {
            let start = targets.len();
            targets.extend(self.neighbors(v).filter_map(&index));
            targets[start..].sort_unstable();
            offsets.push(targets.len());
        }
        let looped = vertices.iter().zip(0u32..).filter(|&(&v, _)| self.has_loop(v));
        Self { offsets, targets, loops: looped.map(|(_, i)| i).collect() }
    }

    /// The loop-free graph of the pairs that are not edges here. Takes O(n²).
    #[must_use]
    pub fn complement(&self) -> Self {
        let n = self.vertex_count();
        let mut offsets = vec![0];
        let mut targets = Vec::with_capacity(n * n.saturating_sub(1) - self.targets.len());
        for v in self.vertices() {
            let mut present = self.neighbors(v).peekable();
            let absent = (0..n).filter(|&u| present.next_if_eq(&u).is_none() && u != v);
            targets.extend(absent.map(|u| u as u32));
            offsets.push(targets.len());
        }
        Self { offsets, targets, loops: Vec::new() }
    }

    /// The vertices of each connected component, in breadth-first order from its least vertex.
    pub fn components(&self) -> impl Iterator<Item = Vec<usize>> + '_ {
        let mut seen = vec![false; self.vertex_count()];
        let mut left = self.vertex_count();
        self.vertices().filter_map(move |root| {
            if std::mem::replace(&mut seen[root], true) {
                return None;
            }
            let mut members = vec![root];
            let mut next = 0;
            // Once every vertex is found, the remaining lists hold nothing new.
            while let Some(&v) = members.get(next).filter(|_| members.len() < left) {
                members
                    .extend(self.neighbors(v).filter(|&u| !std::mem::replace(&mut seen[u], true)));
                next += 1;
            }
            left -= members.len();
            Some(members)
        })
    }
}

/// Puts each end of the `pairs`, loops aside, in the other's list. `offsets` holds the ends of the
/// lists, and is left at their starts. Filling from the end keeps sorted input sorted.
///
/// In a large graph, writing straight to the lists would miss the cache every time. So entries go
/// first to a block of consecutive vertices, with their owner in their spare low bits.
fn fill_lists(offsets: &mut [usize], pairs: Vec<(u32, u32)>) -> Vec<u32> {
    const BLOCKS: usize = 256;
    const FITS_IN_CACHE: usize = 1 << 18;
    fn push_front(targets: &mut [u32], start: &mut usize, entry: u32) {
        *start -= 1;
        targets[*start] = entry;
    }
    let vertices = offsets.len() - 1;
    let mut targets = vec![0; offsets[vertices]];
    let pairs = pairs.into_iter().rev().filter(|(u, v)| u != v);
    let arcs = pairs.flat_map(|(u, v)| [(u as usize, v), (v as usize, u)]);
    if targets.len() <= FITS_IN_CACHE {
        arcs.for_each(|(from, to)| push_front(&mut targets, &mut offsets[from], to));
        return targets;
    }
    let spare_bits = ((vertices - 1) as u32).leading_zeros();
    let shift = vertices.div_ceil(BLOCKS).ilog2().min(spare_bits);
    let owner = (1 << shift) - 1;
    let mut starts: Vec<_> = offsets.chunks(owner + 1).map(|ends| ends[ends.len() - 1]).collect();
    arcs.for_each(|(from, to)| {
        push_front(&mut targets, &mut starts[from >> shift], to << shift | (from & owner) as u32);
    });
    let mut block = Vec::new();
    for (ends, start) in offsets.chunks_mut(owner + 1).zip(starts) {
        block.extend_from_slice(&targets[start..ends[ends.len() - 1]]);
        for entry in block.drain(..).rev() {
            push_front(&mut targets, &mut ends[entry as usize & owner], entry >> shift);
        }
    }
    targets
}
