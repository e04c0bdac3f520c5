//! Branching on one word with any weights.
//!
//! Most vertices usually share one weight. Once only those are left, the sets are counted by the
//! far quicker [`super::leaf`] kernels, and the weight is put back afterwards.

use vsets_graph_core::bits::ones;

use super::leaf::{Counts, Scratch, Sizes};
use super::word::{self, Kernel, Rows, Tuning};
use crate::algebra::{Semiring, Weight};
use crate::rules::Rules;

/// Up to this many unusual vertices are branched on first, to reach the quick kernels.
const MAX_UNUSUAL: u32 = 4;

/// Which kernel does most of the work.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Style {
    Counts,
    Sizes,
    Weighted,
    Marginals,
}

impl Style {
    pub fn of<R: Semiring>(rules: &Rules<'_>, weights: &[Weight<R>]) -> Self {
        if rules.has_groups() {
            return if rules.are_alike(weights) { Self::Counts } else { Self::Weighted };
        }
        let usual = usual_weight(weights);
        let unusual = weights.iter().filter(|&weight| Some(weight) != usual).count();
        match usual {
            // A subproblem of one word has about 40 vertices.
            _ if unusual * 40 > weights.len().max(40) * MAX_UNUSUAL as usize => Self::Weighted,
            Some(usual) if !usual.is_unit() => Self::Sizes,
            _ => Self::Counts,
        }
    }

    pub(super) fn tuning(self) -> Tuning {
        match self {
            Self::Counts => Counts::TUNING,
            Self::Sizes => Sizes::TUNING,
            Self::Weighted => TUNING,
            Self::Marginals => super::marginals::TUNING,
        }
    }
}

const TUNING: Tuning =
    Tuning { max_tail: 0, entries_per_set: 1.0, max_head_sets: 24.0, ticks_per_set: 8.0 };

/// The weight of the majority, if there is one (the vote of Boyer and Moore).
fn usual_weight<R: Semiring>(weights: &[Weight<R>]) -> Option<&Weight<R>> {
    let vote = weights.iter().fold((None, 0), |(leader, lead), weight| match lead {
        0 => (Some(weight), 1),
        _ if leader == Some(weight) => (leader, lead + 1),
        _ => (leader, lead - 1),
    });
    vote.0
}

/// The weights of a whole graph.
pub(super) struct Weights<'a, R> {
    all: &'a [Weight<R>],
    is_usual: Vec<bool>,
    /// The powers of the usual weight from 0 up, or none if it is one in and out.
    powers: Vec<Weight<R>>,
    /// Whether some vertex weighs other than one when it is out.
    outside_matters: bool,
}

impl<'a, R: Semiring> Weights<'a, R> {
    pub fn new(all: &'a [Weight<R>]) -> Self {
        let usual = usual_weight(all);
        let is_usual: Vec<_> = all.iter().map(|weight| Some(weight) == usual).collect();
        let mut powers = Vec::new();
        if let Some(usual) = usual.filter(|usual| !usual.is_unit()) {
            let next = |power: &Weight<R>| Weight {
                outside: power.outside.mul(&usual.outside),
                inside: power.inside.mul(&usual.inside),
            };
            powers.push(Weight::of_member(R::one()));
            for exponent in 0..is_usual.iter().filter(|&&usual| usual).count().min(64) {
                powers.push(next(&powers[exponent]));
            }
        }
        let outside_matters = all.iter().any(|weight| !weight.outside.is_one());
        Self { all, is_usual, powers, outside_matters }
    }

    /// Counts a subproblem of at most 64 `vertices`, none of them isolated.
    pub fn count(&self, rows: &Rows, vertices: &[u32], ticks: &mut u64) -> R {
        let mask = |test: &dyn Fn(usize) -> bool| {
            vertices.iter().rev().fold(0, |mask, &v| mask << 1 | u64::from(test(v as usize)))
        };
        let (live, unusual) = (mask(&|_| true), mask(&|v| !self.is_usual[v]));
        Scratch::with(|scratch| {
            word::count(
                &mut Weighted { weights: self, vertices, unusual, scratch },
                rows,
                live,
                ticks,
            )
        })
    }
}

struct Weighted<'a, R> {
    weights: &'a Weights<'a, R>,
    vertices: &'a [u32],
    unusual: u64,
    scratch: &'a mut Scratch,
}

impl<R: Semiring> Weighted<'_, R> {
    fn weight(&self, v: usize) -> &Weight<R> {
        &self.weights.all[self.vertices[v] as usize]
    }

    /// Branches without looking at degrees, which pays on a handful of vertices.
    fn count_blindly(&mut self, rows: &Rows, live: u64, ticks: &mut u64) -> R {
        *ticks += TUNING.ticks_per_set as u64 / 2;
        match live.trailing_zeros() as usize {
            64 => R::one(),
            v if rows[v] & live == 0 => {
                let rest = self.count_blindly(rows, live & !(1 << v), ticks);
                self.free(rest, 1 << v)
            }
            v => word::branch(self, rows, live, v, ticks, Self::count_blindly),
        }
    }

    fn count_usual(&mut self, rows: &Rows, live: u64, ticks: &mut u64) -> R {
        let powers = &self.weights.powers;
        if powers.is_empty() {
            return R::from_count(word::count(&mut Counts(self.scratch), rows, live, ticks).0[0]);
        }
        let by_size = word::count(&mut Sizes(self.scratch), rows, live, ticks);
        let mut sum = R::zero();
        for (size, count) in by_size.coefficients.iter().enumerate() {
            let outside = &powers[live.count_ones() as usize - size].outside;
            sum.add_product(&powers[size].inside, &R::from_count(count.0[0]).times(outside));
        }
        sum
    }
}

impl<R: Semiring> Kernel for Weighted<'_, R> {
    type Value = R;
    const TUNING: Tuning = TUNING;

    fn free(&self, value: R, vertices: u64) -> R {
        ones(vertices).fold(value, |value, v| value.mul(&self.weight(v).free()))
    }

    fn outside(&self, value: R, vertices: u64) -> R {
        let vertices = if self.weights.outside_matters { vertices } else { 0 };
        ones(vertices).fold(value, |value, v| value.times(&self.weight(v).outside))
    }

    fn add_inside(&self, sum: &mut R, value: &R, v: usize) {
        sum.add_product(value, &self.weight(v).inside);
    }

    fn leaf(&mut self, rows: &Rows, live: u64, _: u64, ticks: &mut u64) -> Option<R> {
        Some(self.count_blindly(rows, live, ticks))
    }

    fn shortcut(&mut self, rows: &Rows, live: u64, ticks: &mut u64) -> Option<R> {
        let unusual = live & self.unusual;
        let (few, others) = (unusual.count_ones(), (live & !unusual).count_ones());
        if few == 0 && others > 1 {
            Some(self.count_usual(rows, live, ticks))
        } else if (1..=MAX_UNUSUAL).contains(&few) && others > 4 * few {
            let pivot = unusual.trailing_zeros() as usize;
            Some(word::branch(self, rows, live, pivot, ticks, word::count))
        } else {
            None
        }
    }
}
