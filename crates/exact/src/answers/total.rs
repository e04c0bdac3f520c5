//! The total weight of all sets.

use num_traits::{One, Zero};

use crate::algebra::fraction::Rational;
use crate::branching;
use crate::driver::{Solver, Used};
use crate::meter::Halt;
use crate::model::Model;
use crate::rules::Rules;
use crate::tuning::MAX_BUDGETED_BITS;
use crate::weights::Weights;

impl Solver<'_> {
    /// The sum, over the sets, of the product of their weights.
    pub fn total(&self, model: &Model<'_>) -> Result<Rational, Halt> {
        if model.is_void() {
            return Ok(Rational::zero());
        } else if model.is_maximising() {
            return Ok(self.optimum(model)?.map(|(_, count)| count).unwrap_or_default().into());
        } else if let Some(count) = self.at_once(model, |rules| {
            branching::tiny(rules)
                .or_else(|| Some(self.tiny_by_size(rules, model.items.len())?.iter().sum()))
        }) {
            return Ok(Rational::from_integer(count.into()));
        }
        self.check_length(model)?;
        let (weights, scale) = model.scaled(false);
        Ok(scale.apply(self.solve(model, weights)?, 0))
    }

    /// What `tiny` makes of an unweighted model that is answered sooner than it can be planned.
    pub(super) fn at_once<T>(
        &self,
        model: &Model<'_>,
        tiny: impl FnOnce(&Rules<'_>) -> Option<T>,
    ) -> Option<T> {
        let is_plain = *model.weights == Weights::Unit && model.constant.is_one();
        let rules = model.rules().filter(|_| is_plain && self.takes_shortcuts())?;
        tiny(rules).inspect(|_| self.note(Used::Branching))
    }

    /// Refuses a total that has too many digits to work out within a budget.
    pub(super) fn check_length(&self, model: &Model<'_>) -> Result<(), Halt> {
        let bits = |weight: &Rational| weight.numer().bits().max(weight.denom().bits());
        let of_item = |&item: &usize| model.weights.of(item).map(bits).into_iter().max();
        let all = || model.items.iter().filter_map(of_item).sum::<u64>();
        let is_limited = self.meter.budget.is_finite() && model.rules().is_some();
        if is_limited && all() > MAX_BUDGETED_BITS { Err(Halt::Work) } else { Ok(()) }
    }
}
