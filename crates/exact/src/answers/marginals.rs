//! The chance of each item to be a member.
//!
//! The driver runs on traced floats. A tape has one thread and keeps every addition, so each
//! engine has a reverse pass of its own, and leaves only its summary on the tape.

use super::polynomial::polynomial;
use crate::algebra::circuit::Circuit;
use crate::algebra::fraction::Rational;
use crate::algebra::{Float, Semiring, Traced, Weight, product};
use crate::branching::{self, Style};
use crate::driver::Solver;
use crate::job::{Algebra, Job};
use crate::meter::Halt;
use crate::model::{Members, Model};
use crate::pivoting;
use crate::plan::{Profile, Route};
use crate::rules::Rules;
use crate::sweep::{self, Tree};
use crate::tuning::{MAX_NARROW_BYTES, MAX_UNPLANNED_NODES};

/// Plain floats hold counts with logarithms up to this, with room to spare.
const MAX_PLAIN_LN: f64 = 600.0;

impl Solver<'_> {
    /// For each item, its chance to be in a set drawn in proportion to its weight, with an
    /// absolute error below about 1e-12. Gives nothing if all sets weigh zero.
    ///
    /// No weight may be negative.
    pub fn marginals(&self, model: &Model<'_>) -> Result<Option<Vec<f64>>, Halt> {
        if model.is_maximising() {
            return self.optimal_marginals(model);
        }
        let weights = model.odds().map(|odds| Weight::of_member(Float::from(&odds)));
        let (total, chances) = Traced::trace(weights, |weights| self.solve(model, weights))?;
        Ok((!total.is_zero()).then(|| model.chances_of(&chances)))
    }

    /// Like [`marginals`](Self::marginals), among the sets of one size.
    pub fn marginals_of_size(
        &self,
        model: &Model<'_>,
        size: usize,
    ) -> Result<Option<Vec<f64>>, Halt> {
        let Some(taken) = model.taken_at(size).filter(|_| !model.is_void()) else {
            return Ok(None);
        };
        let (circuit, output) =
            Circuit::record(model.items.len(), |wires| self.solve(model, wires));
        let recorded = output.and_then(|it| {
            circuit.of_size(it, taken, self.meter.memory_limit / 2).ok_or(Halt::Memory)
        });
        let chances = match recorded {
            Ok((circuit, output)) => {
                let weights = model.odds().map(|odds| Weight::of_member(Float::from(&odds)));
                let count = |all: Vec<Weight<_>>| {
                    Ok::<_, Halt>(circuit.evaluate(all.iter().map(|it| it.inside))[output.index()])
                };
                Some(Traced::trace(weights, count)?)
                    .filter(|(total, _)| !total.is_zero())
                    .map(|it| it.1)
            }
            Err(Halt::Slice(_) | Halt::Memory) => self.by_leaving_out(model, taken)?,
            Err(halt) => return Err(halt),
        };
        Ok(chances.map(|chances| model.chances_of(&chances)))
    }

    /// The same by one count for each item, which needs no more memory than a count.
    fn by_leaving_out(&self, model: &Model<'_>, taken: usize) -> Result<Option<Vec<f64>>, Halt> {
        let mut weights = model.scaled(true).0;
        let count = |weights: &[_]| {
            Ok::<_, Halt>(
                polynomial(model, weights, Members::Taken, taken, self)?.coefficient(taken),
            )
        };
        let (total, mut chances) = (count(&weights)?, Vec::new());
        if total.is_zero() || model.common_weight().is_some_and(|it| it.is_zero() && taken > 0) {
            return Ok(None);
        }
        for v in 0..weights.len() {
            let inside = std::mem::take(&mut weights[v].inside);
            let share = Rational::new_raw(&total - count(&weights)?, total.clone());
            chances.push(f64::from(Float::from(&share)).min(1.0));
            weights[v].inside = inside;
        }
        Ok(Some(chances))
    }
}

fn odds(weights: &[Weight<Traced>]) -> impl Iterator<Item = Float> {
    weights.iter().map(|weight| weight.inside.value.over(&weight.outside.value))
}

impl Algebra for Traced {
    const MAX_UNPLANNED: usize = 2 * MAX_UNPLANNED_NODES;

    fn profile(rules: &Rules<'_>, weights: &[Weight<Self>]) -> Profile {
        let ln_odds: Vec<f64> = odds(weights).map(|odds| f64::from(odds).ln()).collect();
        let is_plain = ln_odds.iter().all(|&ln| ln < MAX_PLAIN_LN)
            && rules.ln_upper_bound(&ln_odds) < MAX_PLAIN_LN
            // With no group the count is at least one, so a weight that underflows changes no chance.
            && (!rules.has_groups() || ln_odds.iter().map(|ln| -ln.min(0.0)).sum::<f64>() < MAX_PLAIN_LN);
        // Branching carries only plain floats, and is otherwise traced.
        let traced =
            Profile { value_bytes: size_of::<Float>(), ..Profile::recorded(Style::Weighted) };
        let plain = Profile { words: Some(1), ..Profile::new(Style::Marginals, size_of::<f64>()) };
        Profile { sweeps_both_ways: true, ..if is_plain { plain } else { traced } }
    }

    fn run(job: Job<'_>, weights: &[Weight<Self>]) -> Result<Self, Halt> {
        let plain = job.plan.profile.words.map(|_| odds(weights).map(f64::from));
        let is_narrow = job.plan.bytes < MAX_NARROW_BYTES * weights.len() as f64;
        let (total, held) = match (&job.plan.route, plain) {
            (Route::Branching, Some(plain)) => by_branching(&plain.collect::<Vec<_>>(), job)?,
            (Route::Sweep(tree), Some(plain)) if !is_narrow => by_sweep(tree, plain, job)?,
            (Route::Sweep(tree), None) if !is_narrow => by_sweep(tree, odds(weights), job)?,
            _ => return Self::enclose(weights, |weights| job.run(weights)),
        };
        if total.is_zero() {
            return Ok(Self::zero());
        }
        let chances: Vec<f64> = held.iter().map(|held| held.share_of(&total).0.min(1.0)).collect();
        let value = product(weights.iter().map(|weight| weight.outside.value).chain([total]));
        Ok(Self::summary(value, weights, &chances))
    }

    fn enclose(
        weights: &[Weight<Self>],
        count: impl FnOnce(&[Weight<Self>]) -> Result<Self, Halt>,
    ) -> Result<Self, Halt> {
        let values = weights.iter().map(|weight| weight.map(|part| part.value));
        let (value, chances) = Self::trace(values, |weights| count(&weights))?;
        Ok(Self::summary(value, weights, &chances))
    }
}

/// A count, and the part of it that holds each variable.
type Tally = Result<(Float, Vec<Float>), Halt>;

fn by_sweep<R: Semiring + Into<Float>>(
    tree: &Tree,
    odds: impl Iterator<Item = R>,
    job: Job<'_>,
) -> Tally {
    let weights: Vec<_> = odds.map(Weight::of_member).collect();
    let (total, held) =
        job.in_pool(true, |_| sweep::count_with_marginals(tree, &weights, job.meter))?;
    Ok((total.into(), held.into_iter().map(R::into).collect()))
}

fn by_branching(odds: &[f64], job: Job<'_>) -> Tally {
    let gradient = job.in_pool(true, |threaded| match job.rules.has_groups() {
        true => pivoting::count_with_marginals(job.rules, odds, threaded, job.meter),
        false => branching::count_with_marginals(job.rules.graph(), odds, threaded, job.meter),
    })?;
    let mut held = vec![Float::zero(); odds.len()];
    gradient.with_vertex.into_iter().for_each(|(v, weight)| held[v as usize] = weight.into());
    Ok((gradient.total.into(), held))
}
