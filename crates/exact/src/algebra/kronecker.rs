//! Multiplies long polynomials as two long integers (Kronecker substitution).
//!
//! The coefficients lie side by side, in slots so wide that no sum of products overflows one.

use num_bigint::{BigInt, BigUint};
use num_traits::Signed;

/// With fewer terms on either side, the padding of the slots costs more than it saves.
const MIN_TERMS: usize = 12;
/// The ticks of a product of two coefficients, however short.
const TERM_TICKS: f64 = 50.0;

/// About the ticks of multiplying two integers of these many words.
pub(crate) fn product_ticks(left: f64, right: f64) -> f64 {
    let (short, long) = (left.min(right), left.max(right));
    long * short.min(6.5 * short.sqrt())
}

/// The coefficients of the product, unless one is negative or going term by term is quicker.
pub(super) fn product(left: &[BigInt], right: &[BigInt]) -> Option<Vec<BigInt>> {
    let terms = left.len().min(right.len());
    if terms < MIN_TERMS || left.iter().chain(right).any(Signed::is_negative) {
        return None;
    }
    let longest = |side: &[BigInt]| side.iter().map(BigInt::bits).max().unwrap_or(0);
    let slot =
        (longest(left) + longest(right) + u64::from(terms.ilog2()) + 1).div_ceil(32) as usize;

    let mean_words = |side: &[BigInt]| {
        side.iter().map(BigInt::bits).sum::<u64>() as f64 / (64 * side.len()) as f64
    };
    let packed_words = |side: &[BigInt]| (side.len() * slot) as f64 / 2.0;
    let each = TERM_TICKS + product_ticks(mean_words(left), mean_words(right));
    if (left.len() * right.len()) as f64 * each
        < product_ticks(packed_words(left), packed_words(right))
    {
        return None;
    }
    let digits = (pack(left, slot) * pack(right, slot)).to_u32_digits();
    Some(digits.chunks(slot).map(|digits| BigUint::from_slice(digits).into()).collect())
}

/// The polynomial's value at 2^(32 `slot`).
fn pack(coefficients: &[BigInt], slot: usize) -> BigUint {
    let mut digits = vec![0; coefficients.len() * slot];
    for (place, coefficient) in digits.chunks_mut(slot).zip(coefficients) {
        place.iter_mut().zip(coefficient.iter_u32_digits()).for_each(|(to, digit)| *to = digit);
    }
    BigUint::new(digits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_coefficients_do_not_overflow_their_slots() {
        for (terms, bits) in [(63, 13), (64, 13), (127, 29), (255, 60), (256, 64)] {
            let largest: BigInt = (BigInt::from(1) << bits) - 1u32;
            let side = vec![largest.clone(); terms];
            let expected = (1..=terms).chain((1..terms).rev()).map(|pairs| largest.pow(2) * pairs);
            assert_eq!(product(&side, &side), Some(expected.collect()));
        }
    }
}
