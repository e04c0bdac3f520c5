//! The number types that the engines count in.
//!
//! Every engine computes the same sum: over the solutions, the product of `inside` for the
//! variables taken and `outside` for the others. It only adds and multiplies, so the number type
//! decides the question.

/// The methods of [`Semiring`] that a number type has as operators.
macro_rules! by_operators {
    () => {
        fn zero() -> Self {
            num_traits::Zero::zero()
        }

        fn one() -> Self {
            num_traits::One::one()
        }

        fn is_zero(&self) -> bool {
            num_traits::Zero::is_zero(self)
        }

        fn is_one(&self) -> bool {
            num_traits::One::is_one(self)
        }

        fn add(&mut self, other: &Self) {
            *self += other;
        }

        fn mul(&self, other: &Self) -> Self {
            self * other
        }

        fn add_product(&mut self, value: &Self, factor: &Self) {
            self.absorb(value * factor);
        }
    };
}

mod best;
pub(crate) mod circuit;
mod float;
pub(crate) mod fraction;
mod gradient;
mod integer;
pub(crate) mod kronecker;
mod polynomial;
mod traced;
mod wrapping;

pub(crate) use best::{Best, Leading, Saturating};
pub(crate) use float::Float;
pub(crate) use gradient::Gradient;
pub(crate) use integer::ln_magnitude;
pub(crate) use polynomial::Polynomial;
pub(crate) use traced::Traced;
pub(crate) use wrapping::Wrapping;

/// Addition and multiplication, both commutative.
pub trait Semiring: Clone + PartialEq + Send + Sync {
    /// Whether values may be combined on any thread.
    const THREADED: bool = true;
    /// Whether multiplying two long values costs much less than many short multiplications.
    const FAST_PRODUCTS: bool = false;

    /// The sum of nothing.
    fn zero() -> Self;
    /// The product of nothing.
    fn one() -> Self;
    /// Whether it is [`zero`](Self::zero).
    fn is_zero(&self) -> bool;
    /// Whether it is [`one`](Self::one).
    fn is_one(&self) -> bool;
    /// Adds `other`.
    fn add(&mut self, other: &Self);
    /// Adds `value * factor`. The factor is the one that tends to be short.
    fn add_product(&mut self, value: &Self, factor: &Self);

    /// The product.
    #[inline]
    fn mul(&self, other: &Self) -> Self {
        let mut product = Self::zero();
        product.add_product(self, other);
        product
    }

    /// The product of two polynomials with such coefficients, if there is a quicker way to it than
    /// term by term.
    #[inline]
    fn convolve(_left: &[Self], _right: &[Self]) -> Option<Vec<Self>> {
        None
    }

    /// The sum of `count` ones.
    fn from_count(count: u64) -> Self {
        (0..u64::BITS - count.leading_zeros()).rev().fold(Self::zero(), |mut sum, bit| {
            sum.add(&sum.clone());
            if count >> bit & 1 == 1 {
                sum.add(&Self::one());
            }
            sum
        })
    }

    /// Adds a value whose storage may be reused.
    #[inline]
    fn absorb(&mut self, other: Self) {
        self.add(&other);
    }

    /// The product, at no cost if `factor` is one.
    #[inline]
    fn times(self, factor: &Self) -> Self {
        if factor.is_one() { self } else { self.mul(factor) }
    }

    /// The memory that this value owns beyond its own size.
    fn heap_bytes(&self) -> usize {
        0
    }

    /// The memory that all values of this thread share.
    fn shared_bytes() -> usize {
        0
    }
}

/// What a variable contributes to a solution's product.
#[derive(Clone, Debug, PartialEq)]
pub struct Weight<R> {
    /// When it is left out.
    pub outside: R,
    /// When it is taken.
    pub inside: R,
}

impl<R> Weight<R> {
    pub(crate) fn map<S>(&self, convert: impl Fn(&R) -> S) -> Weight<S> {
        Weight { outside: convert(&self.outside), inside: convert(&self.inside) }
    }
}

impl<R: Semiring> Weight<R> {
    /// The weight of a variable that contributes only when it is taken.
    pub fn of_member(inside: R) -> Self {
        Self { outside: R::one(), inside }
    }

    /// The contribution of a vertex that is free to be in or out.
    pub(crate) fn free(&self) -> R {
        let mut sum = self.outside.clone();
        sum.add(&self.inside);
        sum
    }

    pub(crate) fn is_unit(&self) -> bool {
        self.outside.is_one() && self.inside.is_one()
    }
}

/// Multiplies factors of like length first, so that a million do not take quadratic time.
pub(crate) fn product<R: Semiring>(factors: impl IntoIterator<Item = R>) -> R {
    // Each is more than twice as long as the next.
    let mut partial: Vec<R> = Vec::new();
    for mut factor in factors.into_iter().filter(|factor| !factor.is_one()) {
        while let Some(last) = partial.pop_if(|last| last.heap_bytes() <= 2 * factor.heap_bytes()) {
            factor = last.mul(&factor);
        }
        partial.push(factor);
    }
    partial.into_iter().rev().reduce(|short, long| long.mul(&short)).unwrap_or_else(R::one)
}

#[cfg(test)]
mod tests {
    use num_bigint::BigInt;

    use super::*;

    fn assert_laws<R: Semiring + std::fmt::Debug>(values: &[R]) {
        let sum = |a: &R, b: &R| {
            let mut sum = a.clone();
            sum.absorb(b.clone());
            sum
        };
        for a in values {
            assert_eq!(&sum(a, &R::zero()), a);
            assert_eq!(&a.mul(&R::one()), a);
            assert!(a.mul(&R::zero()).is_zero());
            assert_eq!(a.mul(&R::from_count(3)), sum(a, &sum(a, a)));
            for (b, c) in values.iter().flat_map(|b| values.iter().map(move |c| (b, c))) {
                assert_eq!(a.mul(b), b.mul(a));
                assert_eq!(a.clone().times(b), a.mul(b));
                assert_eq!(a.mul(b).mul(c), a.mul(&b.mul(c)));
                let mut distributed = a.mul(b);
                distributed.add_product(a, c);
                assert_eq!(distributed, a.mul(&sum(b, c)));
            }
        }
    }

    fn integers() -> Vec<BigInt> {
        let long = BigInt::from(u64::MAX).pow(2);
        vec![0.into(), 1.into(), (-7).into(), u64::MAX.into(), -&long, long]
    }

    #[test]
    fn every_number_type_is_a_semiring() {
        assert_laws(&integers());
        assert_laws(&integers().iter().map(Wrapping::<3>::from).collect::<Vec<_>>());
        let polynomials: Vec<_> = (integers().into_iter().zip(0..))
            .map(|(coefficient, degree)| {
                let mut polynomial = Polynomial::monomial(coefficient, degree % 3, usize::MAX);
                polynomial.add(&Polynomial::one());
                polynomial
            })
            .collect();
        for max_degree in [0, 1, 2, usize::MAX] {
            let variable = Polynomial::monomial(BigInt::from(1), 1, max_degree);
            polynomials
                .iter()
                .for_each(|a| assert_eq!(a.clone().times(&variable), a.mul(&variable)));
        }
        assert_laws(&polynomials);
    }

    #[test]
    fn wrapping_products_are_exact_while_they_fit() {
        for a in integers() {
            for b in integers() {
                let product = Wrapping::<5>::from(&a).mul(&Wrapping::from(&b));
                assert_eq!(BigInt::from(&product), &a * &b);
            }
        }
    }

    #[test]
    fn a_balanced_product_misses_no_factor() {
        assert_eq!(product((1..=20).map(BigInt::from)), 2_432_902_008_176_640_000u64.into());
    }
}
