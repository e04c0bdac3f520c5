//! Non-negative floats that never overflow, and that know how far rounding may have moved them.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::Semiring;
use super::fraction::Rational;

const STEP_BITS: i64 = 256;
/// 2^256.
const STEP: f64 = f64::from_bits((1023 + STEP_BITS as u64) << 52);

/// `mantissa` times 2^(256 `steps`). The mantissa is in [1, 2^256), or zero with very few steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Float {
    mantissa: f64,
    steps: i32,
    /// The relative error is at most this many times the machine epsilon.
    roundings: u32,
}

impl Float {
    const ZERO_STEPS: i32 = i32::MIN / 4;

    /// Takes a mantissa of zero or in [1, 2^512).
    #[inline]
    fn normalised(mantissa: f64, steps: i32, roundings: u32) -> Self {
        match mantissa {
            ..1.0 => Self::zero(),
            ..STEP => Self { mantissa, steps, roundings },
            _ => Self { mantissa: mantissa / STEP, steps: steps + 1, roundings },
        }
    }

    /// The quotient by a value above zero.
    pub fn over(&self, divisor: &Self) -> Self {
        if divisor.is_one() {
            return *self;
        }
        let roundings = self.roundings.saturating_add(divisor.roundings).saturating_add(1);
        let quotient = Self::from(self.mantissa / divisor.mantissa);
        Self::normalised(quotient.mantissa, quotient.steps + self.steps - divisor.steps, roundings)
    }

    /// The quotient as a plain float, and a bound on its error given that it is at most one.
    #[inline]
    pub fn share_of(&self, whole: &Self) -> (f64, f64) {
        let scale = match self.steps - whole.steps {
            0 => 1.0,
            steps => STEP.powi(steps.max(-5)),
        };
        let roundings = f64::from(self.roundings) + f64::from(whole.roundings) + 2.0;
        (self.mantissa / whole.mantissa * scale, 2.0 * roundings * f64::EPSILON)
    }
}

/// Takes a finite float that is not negative.
impl From<f64> for Float {
    fn from(value: f64) -> Self {
        let (mut mantissa, mut steps) = (value, 0);
        while mantissa > 0.0 && !(1.0..STEP).contains(&mantissa) {
            (mantissa, steps) = if mantissa < 1.0 {
                (mantissa * STEP, steps - 1)
            } else {
                (mantissa / STEP, steps + 1)
            };
        }
        Self::normalised(mantissa, steps, 0)
    }
}

impl From<Float> for f64 {
    fn from(value: Float) -> Self {
        value.share_of(&Float::one()).0
    }
}

/// Plain floats take half the memory, where their range suffices.
impl Semiring for f64 {
    by_operators!();
}

impl From<&Rational> for Float {
    fn from(value: &Rational) -> Self {
        // An exact one spares the engines their multiplications.
        if value.is_one() {
            return Self::one();
        }
        let leading = |value: &BigInt| {
            let shift = value.bits() as i64 - 64;
            let bits = if shift > 0 { value >> shift } else { value << -shift };
            (bits.to_f64().unwrap_or(0.0), shift)
        };
        let ((top, top_shift), (bottom, bottom_shift)) =
            (leading(value.numer()), leading(value.denom()));
        let shift = top_shift - bottom_shift - 1;
        let mantissa = 2.0 * top / bottom * 2f64.powi(shift.rem_euclid(STEP_BITS) as i32);
        Self::normalised(mantissa, shift.div_euclid(STEP_BITS) as i32, 4)
    }
}

impl Semiring for Float {
    #[inline]
    fn zero() -> Self {
        Self { mantissa: 0.0, steps: Self::ZERO_STEPS, roundings: 0 }
    }

    #[inline]
    fn one() -> Self {
        Self { mantissa: 1.0, steps: 0, roundings: 0 }
    }

    fn is_zero(&self) -> bool {
        self.mantissa == 0.0
    }

    fn is_one(&self) -> bool {
        *self == Self::one()
    }

    #[inline]
    fn add(&mut self, other: &Self) {
        let (large, small) =
            if self.steps >= other.steps { (*self, *other) } else { (*other, *self) };
        let scale = [1.0, 1.0 / STEP, 0.0][(large.steps - small.steps).min(2) as usize];
        let roundings = large.roundings.max(small.roundings).saturating_add(1);
        *self = Self::normalised(large.mantissa + small.mantissa * scale, large.steps, roundings);
    }

    #[inline]
    fn add_product(&mut self, value: &Self, factor: &Self) {
        self.add(&value.mul(factor));
    }

    #[inline]
    fn mul(&self, other: &Self) -> Self {
        let roundings = self.roundings.saturating_add(other.roundings).saturating_add(1);
        Self::normalised(self.mantissa * other.mantissa, self.steps + other.steps, roundings)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shares_stay_within_their_bound_far_past_the_range_of_a_float() {
        for weight in [Rational::new(7.into(), 3.into()), Rational::new(1.into(), 1000.into())] {
            let power = (0..5000).fold(Float::one(), |power, _| power.mul(&(&weight).into()));
            let mut whole = Float::from(&(weight.pow(5000) * BigInt::from(3)));
            whole.add(&Float::zero());
            whole.add(&power);
            let (share, error) = power.share_of(&whole);
            assert!((share - 0.25).abs() <= error && error < 1e-10);
        }
    }
}
