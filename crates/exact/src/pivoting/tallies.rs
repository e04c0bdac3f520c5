//! The arithmetic of a word's solutions, for each kind of weights.

use vsets_graph_core::bits::ones;

use super::word::{Tally, Word};
use crate::algebra::{Gradient, Semiring, Weight};
use crate::meter::{Halt, Meter};

/// For variables that all weigh the same: the leaves with each number of free and of taken ones.
#[derive(Default)]
pub(super) struct Sizes(Vec<[u64; 65]>);

impl Tally for Sizes {
    type Path = usize;

    fn root(&self) -> usize {
        0
    }

    fn take(&self, taken: &usize, _: usize) -> usize {
        taken + 1
    }

    #[inline]
    fn add(&mut self, &taken: &usize, free: u64) {
        let free = if free == 0 { 0 } else { free.count_ones() as usize };
        if self.0.len() <= free {
            self.0.resize(free + 1, [0; 65]);
        }
        self.0[free][taken] += 1;
    }
}

impl Sizes {
    /// The count of this many `variables` of one weight.
    pub fn weigh<R: Semiring>(&self, weight: &Weight<R>, variables: usize) -> R {
        let power =
            |value: R, base: &R, exponent| (0..exponent).fold(value, |it: R, _| it.times(base));
        let mut sum = R::zero();
        for (free, counts) in self.0.iter().enumerate().rev() {
            sum = if sum.is_zero() { sum } else { sum.mul(&weight.free()) };
            for (taken, &count) in counts.iter().enumerate().filter(|&(_, &count)| count > 0) {
                let term = power(R::from_count(count), &weight.inside, taken);
                let left = if weight.outside.is_one() { 0 } else { variables - taken - free };
                sum.absorb(power(term, &weight.outside, left));
            }
        }
        sum
    }

    /// The number of solutions of each size, unless a few hundred such sums could overflow.
    pub fn by_size(&self) -> Option<Vec<u64>> {
        let mut sums = [0u64; 65];
        for counts in self.0.iter().rev() {
            (1..65).rev().for_each(|size| sums[size] += sums[size - 1]);
            sums.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
        }
        sums.iter()
            .try_fold(0u64, |total, &sum| total.checked_add(sum))
            .filter(|&it| it < 1 << 56)?;
        Some(sums[..sums.iter().rposition(|&sum| sum > 0).map_or(0, |last| last + 1)].to_vec())
    }
}

/// For any weights.
pub(super) struct Products<'a, R> {
    weights: Vec<&'a Weight<R>>,
    /// The variables that weigh other than one when they are out.
    outside_matters: u64,
    pub sum: R,
}

impl<'a, R: Semiring> Products<'a, R> {
    pub fn new(word: &Word, all: &'a [Weight<R>]) -> Self {
        let weights: Vec<_> = word.variables.iter().map(|&v| &all[v as usize]).collect();
        let outside_matters =
            weights.iter().rev().fold(0, |mask, it| mask << 1 | u64::from(!it.outside.is_one()));
        Self { weights, outside_matters, sum: R::zero() }
    }
}

impl<R: Semiring> Tally for Products<'_, R> {
    /// The variables taken. Most paths end in nothing, so they are multiplied only at a leaf.
    type Path = u64;

    fn root(&self) -> u64 {
        0
    }

    fn take(&self, taken: &u64, v: usize) -> u64 {
        taken | 1 << v
    }

    fn add(&mut self, &taken: &u64, free: u64) {
        let term = ones(taken).fold(R::one(), |term, v| term.times(&self.weights[v].inside));
        let term = ones(free).fold(term, |term, v| term.mul(&self.weights[v].free()));
        let left = ones(self.outside_matters & !taken & !free);
        self.sum.absorb(left.fold(term, |term, v| term.mul(&self.weights[v].outside)));
    }

    fn spend(ticks: u64, meter: &Meter<'_>) -> Result<(), Halt> {
        meter.spend::<R>(ticks)
    }
}

/// For the part of the count that holds each variable.
pub(super) struct Chances {
    weights: [f64; 64],
    total: f64,
    with_variable: [f64; 64],
}

impl Chances {
    pub fn new(word: &Word, all: &[f64]) -> Self {
        let weights =
            std::array::from_fn(|v| word.variables.get(v).map_or(0.0, |&v| all[v as usize]));
        Self { weights, total: 0.0, with_variable: [0.0; 64] }
    }

    pub fn gradient(&self, word: &Word) -> Gradient {
        let with_vertex = word.variables.iter().copied().zip(self.with_variable).collect();
        Gradient { total: self.total, with_vertex }
    }
}

impl Tally for Chances {
    /// The variables taken, and their weight.
    type Path = (u64, f64);

    fn root(&self) -> Self::Path {
        (0, 1.0)
    }

    fn take(&self, (taken, weight): &Self::Path, v: usize) -> Self::Path {
        (taken | 1 << v, weight * self.weights[v])
    }

    fn add(&mut self, &(taken, weight): &Self::Path, free: u64) {
        let weight = ones(free).fold(weight, |weight, v| weight * (1.0 + self.weights[v]));
        self.total += weight;
        ones(taken).for_each(|v| self.with_variable[v] += weight);
        ones(free).for_each(|v| {
            self.with_variable[v] += weight * self.weights[v] / (1.0 + self.weights[v])
        });
    }
}
