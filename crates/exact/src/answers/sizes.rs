//! Counts by size.

use num_bigint::BigInt;
use num_traits::Zero;

use super::pendants;
use super::polynomial::polynomial;
use crate::algebra::fraction::Rational;
use crate::branching::small;
use crate::driver::{Solver, Used};
use crate::meter::Halt;
use crate::model::{Members, Model};
use crate::tuning::MAX_ENUMERATION_TICKS;

impl Solver<'_> {
    /// The weight of the sets of each size, from size 0 to the last that is not zero.
    pub fn by_size(&self, model: &Model<'_>) -> Result<Vec<Rational>, Halt> {
        if let Some(counts) =
            self.at_once(model, |rules| self.tiny_by_size(rules, model.items.len()))
        {
            return Ok(model
                .unweighted_scale(&model.constant)
                .by_size(counts.into_iter().map(BigInt::from)));
        }
        let (weights, scale) = model.scaled(true);
        Ok(scale
            .by_size(polynomial(model, &weights, Members::Taken, usize::MAX, self)?.coefficients))
    }

    /// The weight of the sets of one size.
    ///
    /// Solutions that leave out k variables take time exponential in k alone, and unweighted ones
    /// that take a few take time polynomial in the model.
    pub fn of_size(&self, model: &Model<'_>, size: usize) -> Result<Rational, Halt> {
        let Some(taken) = model.taken_at(size).filter(|_| !model.is_void()) else {
            return Ok(Rational::zero());
        };
        let (weights, scale) = model.scaled(true);
        let left = weights.len() - taken;
        let by_polynomial = |solver: &Solver<'_>| {
            let (marked, degree) = match left < taken && model.rules().is_some() {
                true => (Members::Left, left),
                false => (Members::Taken, taken),
            };
            Ok(polynomial(model, &weights, marked, degree, solver)?.coefficient(degree))
        };
        let is_plain = model.common_weight().is_some() && self.takes_shortcuts();
        let Some(rules) = model.rules().filter(|rules| is_plain && !rules.has_groups()) else {
            return Ok(scale.apply(by_polynomial(self)?, taken));
        };
        let ticks = small::predict(rules.graph(), taken, self.meter.memory_limit);
        let count = match pendants::hubs(rules.graph(), taken.min(left)) {
            Some(hubs) => pendants::count(rules, &hubs, taken, self),
            None if ticks > self.meter.ticks_left().min(MAX_ENUMERATION_TICKS) => {
                by_polynomial(self)
            }
            None => match (ticks > 0.0).then(|| self.within(ticks, by_polynomial)) {
                None | Some(Err(Halt::Work | Halt::Memory)) => {
                    self.note(Used::Branching);
                    small::count(rules.graph(), taken, &self.meter).map(BigInt::from)
                }
                Some(done) => done,
            },
        };
        Ok(scale.apply(count?, taken))
    }
}
