//! Runs an engine in the shortest integers that are proven to hold its result.

use std::f64::consts::LN_2;

use num_bigint::BigInt;
use vsets_graph_core::Graph;
use vsets_sis::log_space::ln_sum;

use crate::algebra::circuit::{GATE_BYTES, Wire};
use crate::algebra::{Polynomial, Semiring, Weight, Wrapping, ln_magnitude};
use crate::meter::{Halt, Meter};
use crate::plan::{MIN_THREADED_TICKS, Method, Plan};
use crate::{branching, sweep};

/// A plan, ready to run in any number type.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub graph: &'a Graph,
    pub plan: &'a Plan,
    pub meter: &'a Meter<'a>,
}

impl Job<'_> {
    pub fn run<R: Semiring>(self, weights: &[Weight<R>]) -> Result<R, Halt> {
        self.in_pool(R::THREADED, |threaded| match &self.plan.method {
            Method::Branching => branching::count(self.graph, weights, threaded, self.meter),
            Method::Sweep(tree) => sweep::count(tree, weights, self.meter),
        })
    }

    /// Calls `run`, and tells it whether threads are both `allowed` and worth their cost.
    pub fn in_pool<T: Send>(self, allowed: bool, run: impl FnOnce(bool) -> T + Send) -> T {
        let threaded = allowed && self.plan.ticks > MIN_THREADED_TICKS;
        // Moving into the pool once spares each parallel step the waking of a thread.
        if threaded { rayon::scope(|_| run(true)) } else { run(false) }
    }

    fn run_as<R, S: Semiring>(
        self,
        weights: &[Weight<R>],
        narrow: impl Fn(&R) -> S,
    ) -> Result<S, Halt> {
        self.run(&weights.iter().map(|weight| weight.map(&narrow)).collect::<Vec<_>>())
    }

    fn run_integers<const N: usize>(self, weights: &[Weight<BigInt>]) -> Result<BigInt, Halt> {
        Ok(BigInt::from(&self.run_as(weights, |weight| Wrapping::<N>::from(weight))?))
    }

    fn run_polynomials<const N: usize>(
        self,
        weights: &[Weight<Polynomial<BigInt>>],
    ) -> Result<Polynomial<BigInt>, Halt> {
        let narrow = |weight: &Polynomial<BigInt>| weight.map(|term| Wrapping::<N>::from(term));
        Ok(self.run_as(weights, narrow)?.map(|term| term.into()))
    }
}

/// How long the numbers of one count can get.
#[derive(Clone, Copy)]
pub(crate) struct Precision {
    /// The words that hold any integer of the result, with its sign.
    pub words: usize,
    /// About the memory of one value.
    pub value_bytes: usize,
}

/// A number type in which results are wanted.
pub(crate) trait Exact: Semiring {
    /// The memory that a tick of work leaves behind.
    const BYTES_PER_TICK: f64 = 0.0;

    fn precision(graph: &Graph, weights: &[Weight<Self>]) -> Precision;

    fn run(job: Job<'_>, weights: &[Weight<Self>], _words: usize) -> Result<Self, Halt> {
        job.run(weights)
    }
}

/// The logarithm of a bound on the count, given that of each weight's magnitude.
pub(crate) fn ln_bound<R>(
    graph: &Graph,
    weights: &[Weight<R>],
    ln_magnitude: impl Fn(&R) -> f64,
) -> f64 {
    // Raising an outside weight from zero to one keeps the bound true and the ratio finite.
    let ln_outside = weights.iter().map(|weight| ln_magnitude(&weight.outside).max(0.0));
    let ln_ratios: Vec<f64> = weights
        .iter()
        .zip(ln_outside.clone())
        .map(|(weight, outside)| ln_magnitude(&weight.inside).max(0.0) - outside)
        .collect();
    ln_outside.sum::<f64>() + vsets_sis::ln_upper_bound(graph, &ln_ratios)
}

/// One bit is for the sign, and half of one is far more than rounding can have lost.
fn words_for(ln_bound: f64) -> usize {
    ((ln_bound / LN_2 + 1.5) / 64.0).ceil() as usize
}

/// The shortest of the fixed lengths that the engines are compiled for, if one is long enough.
fn fixed_words(words: usize) -> Option<usize> {
    [1, 2, 3, 4, 6, 8, 16].into_iter().find(|&fixed| fixed >= words)
}

/// About the memory of a `BigInt` that grows to this many words, with the cost of allocating it.
fn heap_integer_bytes(words: usize) -> usize {
    200 + 4 * words.min(1000)
}

impl Exact for Wire {
    const BYTES_PER_TICK: f64 = GATE_BYTES as f64 / 22.0;

    fn precision(_: &Graph, _: &[Weight<Self>]) -> Precision {
        Precision { words: 0, value_bytes: GATE_BYTES }
    }
}

impl Exact for BigInt {
    fn precision(graph: &Graph, weights: &[Weight<Self>]) -> Precision {
        let words = words_for(ln_bound(graph, weights, ln_magnitude));
        let value_bytes = fixed_words(words).map_or(heap_integer_bytes(words), |words| 8 * words);
        Precision { words, value_bytes }
    }

    fn run(job: Job<'_>, weights: &[Weight<Self>], words: usize) -> Result<Self, Halt> {
        match fixed_words(words) {
            Some(1) => job.run_integers::<1>(weights),
            Some(2) => job.run_integers::<2>(weights),
            Some(3) => job.run_integers::<3>(weights),
            Some(4) => job.run_integers::<4>(weights),
            Some(6) => job.run_integers::<6>(weights),
            Some(8) => job.run_integers::<8>(weights),
            Some(16) => job.run_integers::<16>(weights),
            _ => job.run(weights),
        }
    }
}

impl Exact for Polynomial<BigInt> {
    fn precision(graph: &Graph, weights: &[Weight<Self>]) -> Precision {
        let ln_norm = |weight: &Self| ln_sum(weight.coefficients.iter().map(ln_magnitude));
        let ln_bound = ln_bound(graph, weights, ln_norm);
        let words = words_for(ln_bound);
        // A set of k vertices has 2^k subsets, and the average state is half way.
        let max_degree = weights.iter().map(|weight| weight.inside.max_degree()).min().unwrap_or(0);
        let terms = (ln_bound / LN_2 / 3.0).min(graph.vertex_count() as f64 / 4.0) as usize;
        let term_bytes =
            if words <= 6 { 8 * words.next_multiple_of(2) } else { heap_integer_bytes(words) };
        Precision { words, value_bytes: 200 + terms.min(max_degree) * term_bytes }
    }

    fn run(job: Job<'_>, weights: &[Weight<Self>], words: usize) -> Result<Self, Halt> {
        match words {
            ..=2 => job.run_polynomials::<2>(weights),
            3..=4 => job.run_polynomials::<4>(weights),
            5..=6 => job.run_polynomials::<6>(weights),
            _ => job.run(weights),
        }
    }
}
