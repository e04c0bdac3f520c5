//! Integers modulo 2^(64 N), in two's complement.
//!
//! Sums and products are right modulo 2^(64 N) whatever overflows on the way, so the result is
//! exact as soon as a proven bound shows that it fits. No value is ever on the heap.

use num_bigint::BigInt;

use super::Semiring;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Wrapping<const N: usize>(pub [u64; N]);

impl<const N: usize> Semiring for Wrapping<N> {
    #[inline]
    fn zero() -> Self {
        Self([0; N])
    }

    #[inline]
    fn one() -> Self {
        Self::from_count(1)
    }

    #[inline]
    fn is_zero(&self) -> bool {
        self.0.iter().all(|&limb| limb == 0)
    }

    #[inline]
    fn is_one(&self) -> bool {
        self.0[0] == 1 && self.0[1..].iter().all(|&limb| limb == 0)
    }

    #[inline]
    fn from_count(count: u64) -> Self {
        let mut limbs = [0; N];
        limbs[0] = count;
        Self(limbs)
    }

    #[inline]
    fn add(&mut self, other: &Self) {
        let mut carry = false;
        for (limb, &addend) in self.0.iter_mut().zip(&other.0) {
            (*limb, carry) = limb.carrying_add(addend, carry);
        }
    }

    #[inline]
    fn add_product(&mut self, value: &Self, factor: &Self) {
        for (shift, &digit) in factor.0.iter().enumerate().filter(|&(_, &digit)| digit != 0) {
            let mut carry = 0;
            for (limb, &other) in self.0[shift..].iter_mut().zip(&value.0) {
                (*limb, carry) = other.carrying_mul_add(digit, *limb, carry);
            }
        }
    }
}

impl<const N: usize> From<&BigInt> for Wrapping<N> {
    fn from(value: &BigInt) -> Self {
        let mut limbs = [0; N];
        limbs.iter_mut().zip(value.iter_u64_digits()).for_each(|(limb, digit)| *limb = digit);
        if *value >= BigInt::ZERO {
            return Self(limbs);
        }
        let mut negated = Self(limbs.map(|limb| !limb));
        negated.add(&Self::one());
        negated
    }
}

impl<const N: usize> From<&Wrapping<N>> for BigInt {
    fn from(value: &Wrapping<N>) -> Self {
        Self::from_signed_bytes_le(value.0.map(u64::to_le_bytes).as_flattened())
    }
}
