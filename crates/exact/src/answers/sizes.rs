//! Counts by size.

use num_bigint::BigInt;
use num_traits::Zero;

use super::pendants;
use super::polynomial::polynomial;
use crate::algebra::fraction::Rational;
use crate::branching::small;
use crate::driver::{Solver, Used};
use crate::listing::search::Search;
use crate::meter::Halt;
use crate::model::{Members, Model};
use crate::rules::Rules;
use crate::tuning::{MAX_ENUMERATION_TICKS, SEARCH_TICKS_PER_LINK};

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
        // The cost of a search is known only where all the variables are items.
        let items = weights.len();
        let is_searchable = |rules: &&Rules<'_>| items == rules.len() || !rules.is_variable(items);
        let Some(rules) = model.rules().filter(|rules| is_plain && is_searchable(rules)) else {
            return Ok(scale.apply(by_polynomial(self)?, taken));
        };
        let (ticks, hubs) = match rules.has_groups() {
            true => (search_ticks(rules, items, taken), None),
            false => (
                small::predict(rules.graph(), taken, self.meter.memory_limit),
                pendants::hubs(rules.graph(), taken.min(left)),
            ),
        };
        let count = match hubs {
            Some(hubs) => pendants::count(rules, &hubs, taken, self),
            None if ticks > self.meter.ticks_left().min(MAX_ENUMERATION_TICKS) => {
                by_polynomial(self)
            }
            None => match (ticks > 0.0).then(|| self.within(ticks, by_polynomial)) {
                None | Some(Err(Halt::Work | Halt::Memory)) => {
                    self.note(Used::Branching);
                    if rules.has_groups() {
                        let search = Search::new(rules.clone().into_owned(), items, Some(taken));
                        Ok(search.count(self.meter.control)?.into())
                    } else {
                        small::count(rules.graph(), taken, &self.meter).map(BigInt::from)
                    }
                }
                Some(done) => done,
            },
        };
        Ok(scale.apply(count?, taken))
    }
}

/// The ticks of a search that tries every subset of up to `taken` items.
fn search_ticks(rules: &Rules<'_>, items: usize, taken: usize) -> f64 {
    let subsets: f64 =
        (0..taken.min(items / 2)).map(|i| (items - i) as f64 / (i + 1) as f64).product();
    let links = 1.0 + rules.graph().edge_count() as f64 / items.max(1) as f64;
    subsets * links * SEARCH_TICKS_PER_LINK
}
