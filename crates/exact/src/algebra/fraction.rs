//! Fractions of any length.
//!
//! The operators of [`Rational`] reduce by the binary gcd, which takes quadratic time even if one
//! of the numbers is short or divides the other. Long fractions go through these functions.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::integer::ln_magnitude;
use super::product;

/// An exact fraction.
pub type Rational = num_rational::Ratio<BigInt>;

impl super::Semiring for Rational {
    by_operators!();
}

/// The natural logarithm of the magnitude of a fraction, also far past the range of a float.
pub fn ln_of(value: &Rational) -> f64 {
    ln_magnitude(value.numer()) - ln_magnitude(value.denom())
}

/// The sum of fractions, such as the counts of each size. It reduces once, not for each term.
pub fn sum_of(values: &[Rational]) -> Rational {
    let common = common_denominator(values);
    if common.is_one() {
        return values.iter().map(Rational::numer).sum::<BigInt>().into();
    }
    lowest_terms(values.iter().map(|value| numerator_over(value, &common)).sum(), common, None)
}

/// The product of fractions. It reduces once, not for each factor.
pub(crate) fn product_of<'a>(values: impl Iterator<Item = &'a Rational> + Clone) -> Rational {
    let [top, bottom] =
        [Rational::numer, Rational::denom].map(|part| product(values.clone().map(part).cloned()));
    lowest_terms(top, bottom, Some(&common_denominator(values)))
}

/// Euclid's way, which is quick if either number is not much longer than the result.
fn gcd(left: &BigInt, right: &BigInt) -> BigInt {
    let (mut divisor, mut rest) = (right.clone(), left % right);
    while !rest.is_zero() {
        (rest, divisor) = (divisor % &rest, rest);
    }
    divisor.abs()
}

/// The least common multiple of the denominators.
pub fn common_denominator<'a>(values: impl IntoIterator<Item = &'a Rational>) -> BigInt {
    let mut common = BigInt::one();
    for denominator in values.into_iter().map(Rational::denom).filter(|it| !it.is_one()) {
        common *= denominator / gcd(&common, denominator);
    }
    common
}

/// The numerator of `value` over a multiple of its denominator.
pub(crate) fn numerator_over(value: &Rational, common: &BigInt) -> BigInt {
    if value.denom() == common {
        value.numer().clone()
    } else {
        common / value.denom() * value.numer()
    }
}

/// A fraction with a positive denominator, in lowest terms.
///
/// The general way takes quadratic time. Given a short multiple of all `primes` of the denominator,
/// powers of its divisors are divided out instead.
pub(crate) fn lowest_terms(
    mut numerator: BigInt,
    mut denominator: BigInt,
    primes: Option<&BigInt>,
) -> Rational {
    if denominator.is_one() || numerator.is_zero() {
        return Rational::from_integer(numerator);
    }
    let is_short = |primes: &&BigInt| primes.bits() <= 64 + denominator.bits() / 4;
    let Some(mut shared) = primes.filter(is_short).cloned() else {
        return Rational::new(numerator, denominator);
    };
    loop {
        shared = gcd(&denominator, &gcd(&numerator, &shared));
        if shared.is_one() {
            return Rational::new_raw(numerator, denominator);
        }
        let mut divisor = shared.clone();
        while let [(top, top_rest), (bottom, bottom_rest)] =
            [&numerator, &denominator].map(|part| part.div_rem(&divisor))
            && top_rest.is_zero()
            && bottom_rest.is_zero()
        {
            (numerator, denominator, divisor) = (top, bottom, &divisor * &divisor);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shortcuts_agree_with_the_operators() {
        let values: Vec<_> =
            (-40..60).map(|k| Rational::new(k.into(), (k * k % 97 + 1).into())).collect();
        assert_eq!(sum_of(&values).into_raw(), values.iter().sum::<Rational>().into_raw());

        let power = |twos, fives| BigInt::from(2).pow(twos) * BigInt::from(5).pow(fives);
        let (top, bottom) = (power(300, 7) * -21i32, power(77, 90));
        let reduced = lowest_terms(top.clone(), bottom.clone(), Some(&30.into()));
        assert_eq!(reduced.into_raw(), Rational::new(top, bottom).into_raw());
    }
}
