//! The engines count in integers. This scales fractional weights up, and the count back down.

use num_bigint::BigInt;
use num_traits::{One, Pow};

use crate::Rational;
use crate::algebra::fraction::{common_denominator, lowest_terms, numerator_over};
use crate::algebra::{Weight, ln_magnitude, product};
use crate::instance::Instance;

/// The factor from a count of scaled weights to the question's count, not in lowest terms.
#[derive(Clone)]
pub(crate) struct Scale {
    numerator: BigInt,
    denominator: BigInt,
    /// A multiple of each prime of the denominator.
    primes: BigInt,
}

impl Scale {
    /// Divided by a product of the weights' denominators.
    pub fn over(self, divisor: &BigInt) -> Self {
        Self { denominator: self.denominator * divisor, ..self }
    }

    /// Multiplied by a power of one of the weights.
    pub fn times_power(&self, weight: &Rational, exponent: usize) -> Self {
        let [top, bottom] = [weight.numer(), weight.denom()].map(|part| Pow::pow(part, exponent));
        Self {
            numerator: top * &self.numerator,
            denominator: bottom * &self.denominator,
            primes: self.primes.clone(),
        }
    }

    /// The question's count, given that of the scaled weights.
    pub fn apply(&self, count: BigInt) -> Rational {
        lowest_terms(count * &self.numerator, self.denominator.clone(), Some(&self.primes))
    }

    /// The logarithm of its magnitude.
    pub fn ln(&self) -> f64 {
        ln_magnitude(&self.numerator) - ln_magnitude(&self.denominator)
    }
}

impl Instance<'_> {
    /// Integer weights, and the way back from their count.
    ///
    /// For the cliques of a sparse graph, all vertices get the same outside weight, and the scale
    /// still lacks the [divisor](crate::cliques::Cliques::divisor).
    pub fn scaled(&self) -> (Vec<Weight<BigInt>>, Scale) {
        let Some(weights) = &self.weights else { return self.unweighted() };
        let scale = self.scale_of_constant();
        if self.cliques {
            let common = &scale.primes;
            let scaled =
                |weight| Weight { outside: common.clone(), inside: numerator_over(weight, common) };
            return (weights.iter().map(scaled).collect(), scale);
        }
        let scaled = |weight: &Rational| {
            let (member, other) = (weight.numer().clone(), weight.denom().clone());
            match self.mirrored {
                true => Weight { outside: member, inside: other },
                false => Weight { outside: other, inside: member },
            }
        };
        let denominator = product(weights.iter().map(|weight| weight.denom().clone()));
        (weights.iter().map(scaled).collect(), scale.over(&denominator))
    }

    /// Like [`scaled`](Self::scaled), with the weights of the instance's own vertices left out.
    pub fn unweighted(&self) -> (Vec<Weight<BigInt>>, Scale) {
        (vec![Weight::of_member(BigInt::one()); self.vertices.len()], self.scale_of_constant())
    }

    fn scale_of_constant(&self) -> Scale {
        let (numerator, denominator) = self.constant.clone().into_raw();
        let primes = common_denominator(self.weights.iter().flatten().chain([&self.constant]));
        Scale { numerator, denominator, primes }
    }
}
