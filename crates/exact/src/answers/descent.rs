//! Draws exact samples by a random descent through a recorded count.
//!
//! Each gate is a choice between its addend and its product, in proportion to their values.
//! Floats settle the choice unless the random number falls within their proven error, which is
//! all but impossible; integers settle it then. So the law is exact, not just close.

use std::sync::OnceLock;

use num_bigint::BigInt;
use num_traits::Pow;
use rand::Rng;
use vsets_graph_core::random::Random;

use crate::algebra::circuit::{Circuit, Source, Wire};
use crate::algebra::fraction::Rational;
use crate::algebra::{Float, Semiring};
use crate::meter::{Halt, Meter};

const UNIFORM_BITS: u32 = 53;
/// The tilt is 2^(t / this) for a whole number t, roughly.
const TILT_STEPS_PER_OCTAVE: i64 = 64;
/// A size is drawn by rejection if this many trials hit it at least once.
const REJECTION_TRIALS: usize = 2000;

pub(super) struct Descent {
    circuit: Circuit,
    output: Wire,
    weights: Vec<Rational>,
    values: Vec<Float>,
    exact_values: OnceLock<Vec<Rational>>,
    /// Sets of another size are rejected.
    size: Option<usize>,
}

impl Descent {
    pub fn new(circuit: Circuit, output: Wire, weights: Vec<Rational>) -> Self {
        let values = circuit.evaluate(weights.iter().map(Float::from));
        Self { circuit, output, weights, values, exact_values: OnceLock::new(), size: None }
    }

    /// Draws only sets of `size` vertices, of which there are some.
    ///
    /// Scaling all weights by one factor leaves the law within a size as it is, so a factor is
    /// sought that makes the size common. Where none does, the circuit is rebuilt by size.
    pub fn of_size(
        mut self,
        size: usize,
        meter: &Meter<'_>,
        random: &mut Random,
    ) -> Result<Self, Halt> {
        self.tilt_towards(size, meter)?;
        let mut set = Vec::new();
        let mut hit = || {
            self.draw_any(&mut set, random);
            set.len() == size
        };
        if (0..REJECTION_TRIALS).any(|_| hit()) {
            return Ok(Self { size: Some(size), ..self });
        }
        let (circuit, output) =
            self.circuit.of_size(self.output, size, meter.memory_limit).ok_or(Halt::Memory)?;
        Ok(Self::new(circuit, output, self.weights))
    }

    /// Doubles and then halves the step of the tilt until the mean size is within reach.
    fn tilt_towards(&mut self, size: usize, meter: &Meter<'_>) -> Result<(), Halt> {
        let untilted = self.weights.clone();
        let (mut tilt, mut step, mut first_direction, mut overshot) =
            (0, TILT_STEPS_PER_OCTAVE / 4, None, false);
        while step > 0 && step < 1 << 22 {
            meter.control.check()?;
            let mean = self.mean_size();
            let spread = mean.min(untilted.len() as f64 - mean).max(0.0);
            if (mean - size as f64).abs() < 0.4 + 0.1 * spread.sqrt() {
                break;
            }
            let direction = if mean < size as f64 { 1 } else { -1 };
            overshot |= *first_direction.get_or_insert(direction) != direction;
            step = if overshot { step / 2 } else { step * 2 };
            tilt += direction * step;
            let (octaves, rest) =
                (tilt.div_euclid(TILT_STEPS_PER_OCTAVE), tilt.rem_euclid(TILT_STEPS_PER_OCTAVE));
            let factor = Pow::pow(Rational::from_count(2), octaves)
                * Rational::new(
                    (TILT_STEPS_PER_OCTAVE + rest).into(),
                    TILT_STEPS_PER_OCTAVE.into(),
                );
            self.weights = untilted.iter().map(|weight| weight * &factor).collect();
            self.values = Vec::new();
            self.values = self.circuit.evaluate(self.weights.iter().map(Float::from));
        }
        Ok(())
    }

    /// The slope of the count in a factor on all weights, both in logarithms.
    fn mean_size(&self) -> f64 {
        let nudge = 1.0 / (self.weights.len() + 1000) as f64;
        let factor = Float::from(nudge.exp());
        let nudged = self.circuit.evaluate(self.weights.iter().map(|it| factor.mul(&it.into())));
        -self.values[self.output.index()].share_of(&nudged[self.output.index()]).0.ln() / nudge
    }

    /// The members of a random set, in no order.
    pub fn draw(&self, random: &mut Random) -> Vec<usize> {
        let mut set = Vec::new();
        self.draw_any(&mut set, random);
        while self.size.is_some_and(|size| size != set.len()) {
            self.draw_any(&mut set, random);
        }
        set
    }

    fn draw_any(&self, set: &mut Vec<usize>, random: &mut Random) {
        set.clear();
        let mut pending = vec![self.output];
        while let Some(wire) = pending.pop() {
            match self.circuit.source(wire) {
                Source::Constant => {}
                Source::Vertex(v) => set.push(v),
                Source::Gate(gate)
                    if !gate.addend.is_zero() && self.choose(gate.addend, wire, random) =>
                {
                    pending.push(gate.addend);
                }
                Source::Gate(gate) => pending.extend(gate.factors),
            }
        }
    }

    /// True with the probability `part` over `whole`.
    fn choose(&self, part: Wire, whole: Wire, random: &mut Random) -> bool {
        let (share, error) = self.values[part.index()].share_of(&self.values[whole.index()]);
        let leading = random.next_u64() >> (64 - UNIFORM_BITS);
        let uniform = leading as f64 / (1u64 << UNIFORM_BITS) as f64;
        if (uniform - share).abs() > error {
            return uniform < share;
        }
        let exact =
            self.exact_values.get_or_init(|| self.circuit.evaluate(self.weights.iter().cloned()));
        is_below(leading, &(&exact[part.index()] / &exact[whole.index()]), random)
    }
}

/// Whether a uniform number in [0, 1), whose first 53 bits are `leading`, is below `share`.
fn is_below(leading: u64, share: &Rational, random: &mut Random) -> bool {
    let rest = share * BigInt::from(1u64 << UNIFORM_BITS) - BigInt::from(leading);
    below(rest.denom(), random) < *rest.numer()
}

/// A uniform integer from zero up to, but not including, a positive `limit`.
pub(super) fn below(limit: &BigInt, random: &mut Random) -> BigInt {
    let mut bytes = vec![0; limit.bits().div_ceil(8) as usize];
    loop {
        random.fill_bytes(&mut bytes);
        let value = BigInt::from_bytes_le(num_bigint::Sign::Plus, &bytes)
            >> (8 * bytes.len() as u64 - limit.bits());
        if value < *limit {
            return value;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tie_in_the_leading_bits_is_settled_by_the_exact_fraction() {
        let mut random = vsets_graph_core::random::stream(1, &[]);
        let third = Rational::new(1.into(), 3.into());
        // 2^53 / 3 lies two thirds of the way from this integer to the next.
        let leading = (1 << UNIFORM_BITS) / 3;
        assert!(
            is_below(leading - 1, &third, &mut random)
                && !is_below(leading + 1, &third, &mut random)
        );
        let hits = (0..9000).filter(|_| is_below(leading, &third, &mut random)).count();
        assert!(hits.abs_diff(6000) < 180, "{hits}");
    }
}
