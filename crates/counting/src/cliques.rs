//! Counts the cliques of a sparse graph without building its complement.
//!
//! All outside weights are equal, and each clique gets as many of them as fill it up to one size,
//! not up to the whole graph.

use std::sync::Mutex;

use vsets_graph_core::Graph;

use crate::algebra::Weight;
use crate::branching::{self, MAX_TINY_VERTICES};
use crate::meter::{self, Halt};
use crate::plan::Method;
use crate::precision::Exact;
use crate::slice::Slice;
use crate::solver::Solver;

/// Neighbourhoods are quick, so a thread takes many at a time.
const BATCH: usize = 64;

pub(crate) struct Cliques<'a, R> {
    graph: &'a Graph,
    weights: Vec<Weight<R>>,
    /// The result of [`Slice::of_cliques`].
    pub slices: Vec<Slice>,
    /// The outside weights that fill up a slice of each number of vertices.
    fillers: Vec<R>,
    /// If all vertices weigh the same, the weight of a clique of each small size.
    weight_of_size: Option<Vec<R>>,
}

fn size(slice: &Slice) -> usize {
    slice.taken.len() + slice.open.len()
}

impl<'a, R: Exact> Cliques<'a, R> {
    pub fn new(graph: &'a Graph, weights: Vec<Weight<R>>) -> Self {
        let slices = Slice::of_cliques(graph);
        let first = weights.first().cloned().unwrap_or_else(|| Weight::of_member(R::one()));
        let powers =
            |base: R| std::iter::successors(Some(R::one()), move |power| Some(power.mul(&base)));
        let largest = slices.iter().map(size).max().unwrap_or(0);
        let mut fillers: Vec<R> = powers(first.outside.clone()).take(largest + 1).collect();
        fillers.reverse();
        let weight_of_size = weights.iter().all(|weight| *weight == first).then(|| {
            let sizes = powers(first.inside.clone()).zip(&fillers).take(MAX_TINY_VERTICES + 2);
            sizes.map(|(members, filler)| members.times(filler)).collect()
        });
        Self { graph, weights, slices, fillers, weight_of_size }
    }

    /// What every count must still be divided by. It is also the weight of the empty clique.
    pub fn divisor(&self) -> &R {
        &self.fillers[0]
    }

    /// The weighted count of some of the slices.
    pub fn count(&self, slices: &[Slice], solver: &Solver<'_>) -> Result<R, Halt> {
        let total = Mutex::new(R::zero());
        meter::for_each(slices.len().div_ceil(BATCH), R::THREADED, &|batch| {
            let rest = &slices[batch * BATCH..];
            let sum = self.count_batch(&rest[..rest.len().min(BATCH)], solver)?;
            total.lock().expect("adding does not panic").absorb(sum);
            solver.meter.spend::<R>(0)
        })?;
        Ok(total.into_inner().expect("adding does not panic"))
    }

    fn count_batch(&self, slices: &[Slice], solver: &Solver<'_>) -> Result<R, Halt> {
        let (mut sum, mut of_size) = (R::zero(), [0; MAX_TINY_VERTICES + 2]);
        for slice in slices {
            let conflicts = slice.conflicts(self.graph, true);
            if self.weight_of_size.is_some() && slice.open.len() <= MAX_TINY_VERTICES {
                solver.note_use(&Method::Branching);
                let counts = branching::count_tiny_by_size(&conflicts, false);
                of_size[slice.taken.len()..]
                    .iter_mut()
                    .zip(counts)
                    .for_each(|(sum, count)| *sum += count);
            } else {
                let count = solver.count(&conflicts, slice.weights(&self.weights))?;
                let count = slice
                    .taken
                    .iter()
                    .fold(count, |count, &v| count.times(&self.weights[v].inside));
                sum.absorb(count.times(&self.fillers[size(slice)]));
            }
        }
        for (weight, count) in
            self.weight_of_size.iter().flatten().zip(of_size).filter(|&(_, count)| count > 0)
        {
            sum.add_product(weight, &R::from_count(count));
        }
        Ok(sum)
    }
}
