//! Integers and fractions of any length.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

use super::Semiring;
use crate::Rational;

impl Semiring for BigInt {
    const FAST_PRODUCTS: bool = true;

    fn zero() -> Self {
        Self::ZERO
    }

    fn one() -> Self {
        One::one()
    }

    fn is_zero(&self) -> bool {
        Zero::is_zero(self)
    }

    fn is_one(&self) -> bool {
        One::is_one(self)
    }

    fn from_count(count: u64) -> Self {
        count.into()
    }

    fn add(&mut self, other: &Self) {
        *self += other;
    }

    fn mul(&self, other: &Self) -> Self {
        self * other
    }

    fn absorb(&mut self, other: Self) {
        *self = std::mem::take(self) + other;
    }

    fn heap_bytes(&self) -> usize {
        self.bits() as usize / 8 + 16
    }
}

/// The natural logarithm of the magnitude, also far past the range of a float.
pub(crate) fn ln_magnitude(value: &BigInt) -> f64 {
    if let Some(short) = value.magnitude().to_u64() {
        return (short as f64).ln();
    }
    let shift = value.bits().saturating_sub(64);
    let leading = (value.magnitude() >> shift).to_u64().expect("at most 64 bits are left");
    (leading as f64).ln() + shift as f64 * std::f64::consts::LN_2
}

/// A fraction in lowest terms. If any `hints` are given, each prime of the denominator divides one.
///
/// The general way takes quadratic time. With hints, powers of small divisors are divided out.
pub(crate) fn lowest_terms<'a>(
    mut numerator: BigInt,
    mut denominator: BigInt,
    hints: impl IntoIterator<Item = &'a BigInt, IntoIter: ExactSizeIterator>,
) -> Rational {
    let hints = hints.into_iter();
    if One::is_one(&denominator) {
        return Rational::from_integer(numerator);
    } else if !(1..=64).contains(&hints.len()) || Zero::is_zero(&numerator) {
        return Rational::new(numerator, denominator);
    }
    for hint in hints {
        loop {
            let mut divisor = hint.gcd(&(&numerator % hint)).gcd(&(&denominator % hint));
            if One::is_one(&divisor) {
                break;
            }
            while let [(top, top_rest), (bottom, bottom_rest)] =
                [&numerator, &denominator].map(|part| part.div_rem(&divisor))
                && Zero::is_zero(&top_rest)
                && Zero::is_zero(&bottom_rest)
            {
                (numerator, denominator, divisor) = (top, bottom, &divisor * &divisor);
            }
        }
    }
    Rational::new_raw(numerator, denominator)
}

impl Semiring for Rational {
    fn zero() -> Self {
        Zero::zero()
    }

    fn one() -> Self {
        One::one()
    }

    fn is_zero(&self) -> bool {
        Zero::is_zero(self)
    }

    fn is_one(&self) -> bool {
        One::is_one(self)
    }

    fn add(&mut self, other: &Self) {
        *self += other;
    }

    fn mul(&self, other: &Self) -> Self {
        self * other
    }
}
