//! How each algebra has an engine run: in the shortest numbers that are proven to hold its result.

use std::f64::consts::LN_2;

use num_bigint::BigInt;
use vsets_graph_core::log_space::ln_sum;

use crate::algebra::circuit::Wire;
use crate::algebra::{Polynomial, Semiring, Weight, Wrapping, ln_magnitude};
use crate::branching::{self, Style};
use crate::meter::{Halt, Meter};
use crate::plan::{Plan, Profile, Route};
use crate::rules::Rules;
use crate::tuning::{HEAP_VALUE_BYTES, MAX_UNPLANNED_NODES, MIN_THREADED_TICKS};
use crate::{pivoting, sweep};

/// A [`Semiring`] in which answers are wanted. An empty `impl` will do for one of your own.
pub trait Algebra: Semiring {
    #[doc(hidden)]
    const MAX_UNPLANNED: usize = MAX_UNPLANNED_NODES;
    /// Whether slices need less memory than the whole.
    #[doc(hidden)]
    const SLICES: bool = true;

    /// What the planner must know of these weights.
    #[doc(hidden)]
    fn profile(rules: &Rules<'_>, weights: &[Weight<Self>]) -> Profile {
        Profile::new(Style::of(rules, weights), size_of::<Self>())
    }

    /// Runs an engine, in whatever numbers are quickest.
    #[doc(hidden)]
    fn run(job: Job<'_>, weights: &[Weight<Self>]) -> Result<Self, Halt> {
        job.run(weights)
    }

    /// Calls `count`, and frees whatever it leaves behind but its result.
    #[doc(hidden)]
    fn enclose(
        weights: &[Weight<Self>],
        count: impl FnOnce(&[Weight<Self>]) -> Result<Self, Halt>,
    ) -> Result<Self, Halt> {
        count(weights)
    }
}

/// A plan, ready to run in any number type.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub(crate) rules: &'a Rules<'a>,
    pub(crate) plan: &'a Plan,
    pub(crate) meter: &'a Meter<'a>,
}

impl Job<'_> {
    pub(crate) fn run<R: Semiring>(self, weights: &[Weight<R>]) -> Result<R, Halt> {
        self.in_pool(R::THREADED, |threaded| match &self.plan.route {
            Route::Branching if self.rules.has_groups() => {
                pivoting::count(self.rules, weights, threaded, self.meter)
            }
            Route::Branching => branching::count(self.rules.graph(), weights, threaded, self.meter),
            Route::Sweep(tree) => sweep::count(tree, weights, self.meter),
        })
    }

    /// Calls `run`, and tells it whether threads are both `allowed` and worth their cost.
    pub(crate) fn in_pool<T: Send>(self, allowed: bool, run: impl FnOnce(bool) -> T + Send) -> T {
        let threaded = allowed && self.plan.ticks > MIN_THREADED_TICKS;
        // Moving into the pool once spares each parallel step the waking of a thread.
        if threaded { rayon::scope(|_| run(true)) } else { run(false) }
    }

    pub(crate) fn run_as<R, S: Semiring>(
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

/// The logarithm of a bound on the count, given that of each weight's magnitude.
pub(crate) fn ln_bound<R>(
    rules: &Rules<'_>,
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
    ln_outside.sum::<f64>() + rules.ln_upper_bound(&ln_ratios)
}

/// One bit is for the sign, and half of one is far more than rounding can have lost.
fn words_for(ln_bound: f64) -> usize {
    ((ln_bound / LN_2 + 1.5) / 64.0).ceil() as usize
}

/// About the memory of a `BigInt` that grows to this many words, with the cost of allocating it.
fn heap_integer_bytes(words: usize) -> usize {
    HEAP_VALUE_BYTES + 4 * words.min(1000)
}

impl Algebra for Wire {
    const SLICES: bool = false;

    fn profile(rules: &Rules<'_>, weights: &[Weight<Self>]) -> Profile {
        Profile::recorded(Style::of(rules, weights))
    }
}

impl Algebra for BigInt {
    fn profile(rules: &Rules<'_>, weights: &[Weight<Self>]) -> Profile {
        let needed = words_for(ln_bound(rules, weights, ln_magnitude));
        let fixed = [1, 2, 3, 4, 6, 8, 16].into_iter().find(|&fixed| fixed >= needed);
        let value_bytes = fixed.map_or(heap_integer_bytes(needed), |words| 8 * words);
        Profile { words: fixed, ..Profile::new(Style::of(rules, weights), value_bytes) }
    }

    fn run(job: Job<'_>, weights: &[Weight<Self>]) -> Result<Self, Halt> {
        match job.plan.profile.words {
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

impl Algebra for Polynomial<BigInt> {
    fn profile(rules: &Rules<'_>, weights: &[Weight<Self>]) -> Profile {
        let ln_norm = |weight: &Self| ln_sum(weight.coefficients.iter().map(ln_magnitude));
        let ln_bound = ln_bound(rules, weights, ln_norm);
        let needed = words_for(ln_bound);
        let fixed = [2, 4, 6].into_iter().find(|&fixed| fixed >= needed);
        // A set of k vertices has 2^k subsets, and the average state is half way.
        let max_degree = weights.iter().map(|weight| weight.inside.max_degree()).min().unwrap_or(0);
        let terms = (ln_bound / LN_2 / 3.0).min(rules.len() as f64 / 4.0) as usize;
        let term_bytes = fixed.map_or(heap_integer_bytes(needed), |words| 8 * words);
        let value_bytes = HEAP_VALUE_BYTES + terms.min(max_degree) * term_bytes;
        Profile { words: fixed, ..Profile::new(Style::of(rules, weights), value_bytes) }
    }

    fn run(job: Job<'_>, weights: &[Weight<Self>]) -> Result<Self, Halt> {
        match job.plan.profile.words {
            Some(2) => job.run_polynomials::<2>(weights),
            Some(4) => job.run_polynomials::<4>(weights),
            Some(6) => job.run_polynomials::<6>(weights),
            _ => job.run(weights),
        }
    }
}
