//! Arithmetic on natural logarithms, for counts far past the range of `f64`.
//!
//! Zero is `f64::NEG_INFINITY` throughout.

/// ln(e^a + e^b).
pub fn ln_add(a: f64, b: f64) -> f64 {
    let (low, high) = (a.min(b), a.max(b));
    if low == f64::NEG_INFINITY { high } else { high + (low - high).exp().ln_1p() }
}

/// The logarithm of the sum of the numbers whose logarithms are given.
pub fn ln_sum(ln_terms: impl IntoIterator<Item = f64, IntoIter: Clone>) -> f64 {
    let ln_terms = ln_terms.into_iter();
    let high = ln_terms.clone().fold(f64::NEG_INFINITY, f64::max);
    if high.is_infinite() {
        return high;
    }
    high + ln_terms.map(|term| (term - high).exp()).sum::<f64>().ln()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_neither_overflow_nor_trip_on_zero() {
        assert_eq!(ln_add(5000.0, 5000.0), 5000.0 + 2f64.ln());
        assert_eq!(ln_add(f64::NEG_INFINITY, f64::NEG_INFINITY), f64::NEG_INFINITY);
        assert_eq!(ln_sum([5000.0, f64::NEG_INFINITY, 5000.0]), 5000.0 + 2f64.ln());
        assert_eq!(ln_sum([]), f64::NEG_INFINITY);
    }
}
