//! Branching on at most 64 vertices, where a set of vertices is one machine word.
//!
//! Invariant: `live` holds exactly the undecided vertices with no chosen neighbour.

use multiversion::multiversion;
use vsets_graph_core::bits::ones;

use crate::algebra::Semiring;

/// The neighbours of each vertex.
pub(super) type Rows = [u64; 64];

const LEAF_SETUP_TICKS: u64 = 100;

/// How a kind of leaf trades a table for enumeration. See [`super::leaf`].
#[derive(Clone, Copy)]
pub(super) struct Tuning {
    pub max_tail: u32,
    /// Table entries that cost as much as one enumerated set.
    pub entries_per_set: f32,
    /// A subproblem is a leaf if its head is expected to have no more independent sets.
    pub max_head_sets: f32,
    pub ticks_per_set: f32,
}

impl Tuning {
    /// The work of a leaf, with its setting up.
    pub fn ticks(&self, head_sets: f32, tail: u64) -> u64 {
        let entries = (1u32 << tail.count_ones()) as f32;
        ((head_sets + entries / self.entries_per_set) * self.ticks_per_set) as u64
            + LEAF_SETUP_TICKS
    }
}

/// The ticks of one call to [`analyse`].
pub(super) fn analysis_ticks(live: u64) -> u64 {
    30 + 2 * u64::from(live.count_ones())
}

/// What to do with a subproblem.
pub(super) enum Move {
    /// These vertices have no neighbours.
    Isolated(u64),
    /// These vertices have no neighbours among the others.
    Component(u64),
    /// Small enough to finish at once. If that fails, branch on the pivot.
    Leaf {
        tail: u64,
        head_sets: f32,
        pivot: usize,
    },
    Branch(usize),
}

/// The expected number of independent sets among `vertices`, if each pair is free of an edge
/// with probability `sparsity`. Stops adding once past `enough`.
#[inline(always)]
pub(super) fn expected_sets(vertices: u32, sparsity: f32, enough: f32) -> f32 {
    let (mut total, mut term, mut power) = (1.0, 1.0, 1.0);
    for size in 0..vertices {
        term *= power * (vertices - size) as f32 / (size + 1) as f32;
        total += term;
        power *= sparsity;
        if term < 0.05 * total || total > enough {
            break;
        }
    }
    total
}

/// The share of the pairs of `vertices` that are not edges, given the sum of their degrees.
#[inline(always)]
pub(super) fn sparsity(vertices: u32, degree_sum: usize) -> f32 {
    1.0 - degree_sum as f32 / (vertices as f32 * (vertices as f32 - 1.0)).max(1.0)
}

/// Chooses the next move. `live` is not empty.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt", "x86_64+popcnt"))]
pub(super) fn analyse(rows: &Rows, live: u64, tuning: &Tuning) -> Move {
    let mut with_degree = [0u64; 64];
    let (mut degrees_seen, mut degree_sum) = (0u64, 0);
    for v in ones(live) {
        let degree = (rows[v] & live).count_ones() as usize % 64;
        with_degree[degree] |= 1 << v;
        degrees_seen |= 1 << degree;
        degree_sum += degree;
    }
    if with_degree[0] != 0 {
        return Move::Isolated(with_degree[0]);
    }
    let size = live.count_ones();
    let pivot = with_degree[degrees_seen.ilog2() as usize].trailing_zeros() as usize;

    let sparsity = sparsity(size, degree_sum);
    let mut tail_size = tuning.max_tail.min(size / 2 + 2).min(size);
    let mut head_sets = expected_sets(size - tail_size, sparsity, tuning.max_head_sets);
    if head_sets <= tuning.max_head_sets {
        // Halving the table is worth it while that saves more than a third more sets cost.
        while tail_size > 2 && (1 << tail_size) as f32 > 0.6 * head_sets * tuning.entries_per_set {
            tail_size -= 1;
            head_sets *= 1.0 + 0.4 * sparsity;
        }
        // The table takes the vertices of least degree, which would branch the most.
        let by_degree = ones(degrees_seen).flat_map(|degree| ones(with_degree[degree]));
        let tail = by_degree.take(tail_size as usize).fold(0, |tail, v| tail | 1 << v);
        return Move::Leaf { tail, head_sets, pivot };
    }
    if degree_sum < 5 * size as usize {
        let (mut reached, mut frontier) = (1 << pivot, 1 << pivot);
        while frontier != 0 {
            frontier = ones(frontier).fold(0, |next, v| next | rows[v]) & live & !reached;
            reached |= frontier;
        }
        if reached != live {
            return Move::Component(reached);
        }
    }
    Move::Branch(pivot)
}

/// The arithmetic of one kind of weights.
pub(super) trait Kernel {
    type Value: Semiring;
    const TUNING: Tuning;

    /// Multiplies by the weights of vertices that are free to be in or out.
    fn free(&self, value: Self::Value, vertices: u64) -> Self::Value;
    /// Multiplies by the weights of vertices that are out.
    fn outside(&self, value: Self::Value, _vertices: u64) -> Self::Value {
        value
    }
    /// Adds `value` times the weight of `v` inside.
    fn add_inside(&self, sum: &mut Self::Value, value: &Self::Value, v: usize);
    /// The count of `live`, unless its head has too many sets after all.
    fn leaf(&mut self, rows: &Rows, live: u64, tail: u64, ticks: &mut u64) -> Option<Self::Value>;
    /// The count of `live`, if this kernel has a better way to it.
    fn shortcut(&mut self, _rows: &Rows, _live: u64, _ticks: &mut u64) -> Option<Self::Value> {
        None
    }
}

/// The weighted count of the independent sets of `live`. Adds its work to `ticks`.
pub(super) fn count<K: Kernel>(
    kernel: &mut K,
    rows: &Rows,
    live: u64,
    ticks: &mut u64,
) -> K::Value {
    if live == 0 {
        return K::Value::one();
    }
    if let Some(value) = kernel.shortcut(rows, live, ticks) {
        return value;
    }
    *ticks += analysis_ticks(live);
    match analyse(rows, live, &K::TUNING) {
        Move::Isolated(isolated) => {
            let rest = count(kernel, rows, live & !isolated, ticks);
            kernel.free(rest, isolated)
        }
        Move::Component(part) => {
            count(kernel, rows, part, ticks).mul(&count(kernel, rows, live & !part, ticks))
        }
        Move::Leaf { tail, pivot, .. } => (kernel.leaf(rows, live, tail, ticks))
            .unwrap_or_else(|| branch(kernel, rows, live, pivot, ticks, count)),
        Move::Branch(pivot) => branch(kernel, rows, live, pivot, ticks, count),
    }
}

/// i(G) = i(G - v) + i(G - N\[v\]), with `solve` for the two terms.
#[inline]
pub(super) fn branch<K: Kernel>(
    kernel: &mut K,
    rows: &Rows,
    live: u64,
    v: usize,
    ticks: &mut u64,
    solve: impl Fn(&mut K, &Rows, u64, &mut u64) -> K::Value,
) -> K::Value {
    let others = live & !(1 << v);
    let without = solve(kernel, rows, others, ticks);
    let with = solve(kernel, rows, others & !rows[v], ticks);
    let mut sum = kernel.outside(without, 1 << v);
    kernel.add_inside(&mut sum, &kernel.outside(with, others & rows[v]), v);
    sum
}
