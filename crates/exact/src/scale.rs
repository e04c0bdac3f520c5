//! The engines count in integers. This scales fractional weights up, and the count back down.

use num_bigint::BigInt;
use num_traits::{One, Pow, Zero};

use crate::algebra::fraction::{Rational, common_denominator, lowest_terms, numerator_over};
use crate::algebra::{Weight, product};
use crate::model::{Members, Model, Structure};

/// How the number of open items that a solution takes gives the size and weight of its set.
#[derive(Clone, Debug, PartialEq)]
pub struct Sizing {
    /// The members that are not open.
    pub fixed: usize,
    /// The number of open items, if the members are those that are left out.
    pub left_of: Option<usize>,
    /// The weight of each open member that the integers lack.
    pub weight: Rational,
}

impl Sizing {
    /// The size of the set of a solution that takes this many open items.
    pub fn size(&self, taken: usize) -> usize {
        self.fixed + self.left_of.map_or(taken, |open| open.saturating_sub(taken))
    }
}

/// The way from a count of scaled weights to the model's count.
pub(crate) struct Scale {
    /// Not in lowest terms.
    pub factor: Rational,
    /// A multiple of each prime of the denominators, if a short one is known.
    pub primes: Option<BigInt>,
    pub sizing: Sizing,
}

impl Scale {
    /// The model's count, given that of the solutions that take this many open items.
    pub fn apply(&self, count: BigInt, taken: usize) -> Rational {
        if [&self.factor, &self.sizing.weight]
            .iter()
            .all(|it| it.numer().is_one() && it.denom().is_one())
        {
            return count.into();
        }
        let (mut top, mut bottom) = (count * self.factor.numer(), self.factor.denom().clone());
        if !self.sizing.weight.is_one() {
            let members = self.sizing.size(taken) - self.sizing.fixed;
            top *= Pow::pow(self.sizing.weight.numer(), members);
            bottom *= Pow::pow(self.sizing.weight.denom(), members);
        }
        lowest_terms(top, bottom, self.primes.as_ref())
    }

    /// The model's count of each size, up to the last that is not zero.
    pub fn by_size(&self, coefficients: impl IntoIterator<Item = BigInt>) -> Vec<Rational> {
        let mut counts = Vec::with_capacity(16);
        for (taken, count) in coefficients.into_iter().enumerate() {
            let (size, count) = (self.sizing.size(taken), self.apply(count, taken));
            if !count.is_zero() {
                counts.resize_with(counts.len().max(size), Rational::zero);
                match counts.get_mut(size) {
                    Some(place) => *place = count,
                    None => counts.push(count),
                }
            }
        }
        counts
    }
}

impl Model<'_> {
    /// How sizes follow from what is taken.
    pub fn sizing(&self) -> Sizing {
        let left_of = (self.members == Members::Left).then_some(self.items.len());
        Sizing { fixed: self.fixed.len(), left_of, weight: Rational::one() }
    }

    /// Integer weights of the open items, and the way back from their count. A count `by_size`
    /// leaves out a weight that they all share, as that would only make every number longer.
    pub(crate) fn scaled(&self, by_size: bool) -> (Vec<Weight<BigInt>>, Scale) {
        let open = 0..self.items.len();
        if let Some(common) = self.common_weight().filter(|weight| by_size || weight.is_one()) {
            let weights = vec![Weight::of_member(BigInt::one()); open.len()];
            return (weights, self.unweighted_scale(common));
        }
        let all = open.map(|v| self.weight(v));
        let parts = all.clone().flat_map(|weight| [weight.outside, weight.inside]);
        let primes = common_denominator(parts.clone().chain([&self.constant]));
        let (weights, divisor) = match &self.structure {
            // The driver fills each case up to one size, which needs one outside weight.
            Structure::Cases(cases) => {
                let scaled = |it: Weight<&Rational>| it.map(|part| numerator_over(part, &primes));
                (all.map(scaled).collect(), Pow::pow(&primes, cases.largest()))
            }
            Structure::Rules(_) => {
                let scaled = |Weight { outside, inside }: Weight<&Rational>| Weight {
                    outside: outside.numer() * inside.denom(),
                    inside: inside.numer() * outside.denom(),
                };
                (all.map(scaled).collect(), product(parts.map(|part| part.denom().clone())))
            }
        };
        let factor =
            Rational::new_raw(self.constant.numer().clone(), self.constant.denom() * divisor);
        (weights, Scale { factor, primes: Some(primes), sizing: self.sizing() })
    }

    /// The scale of counts by size that lack the `common` weight.
    pub(crate) fn unweighted_scale(&self, common: &Rational) -> Scale {
        let primes = Some(common_denominator([common, &self.constant]));
        let sizing = Sizing { weight: common.clone(), ..self.sizing() };
        Scale { factor: self.constant.clone(), primes, sizing }
    }
}
