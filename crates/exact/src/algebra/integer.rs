//! Integers of any length.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::{Semiring, kronecker};

impl Semiring for BigInt {
    const FAST_PRODUCTS: bool = true;

    by_operators!();

    fn from_count(count: u64) -> Self {
        count.into()
    }

    fn convolve(left: &[Self], right: &[Self]) -> Option<Vec<Self>> {
        kronecker::product(left, right)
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
