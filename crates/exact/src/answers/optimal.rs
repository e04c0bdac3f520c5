//! The sets of the highest gain: their gain, their number, and the items that they share.

use num_bigint::BigInt;

use super::recordings::{Explored, Recordings};
use crate::algebra::circuit::Wire;
use crate::algebra::fraction::Rational;
use crate::algebra::{Best, Float, Leading, Saturating, Semiring, Traced, Weight};
use crate::branching::Style;
use crate::driver::Solver;
use crate::job::{Algebra, Job};
use crate::meter::{self, Halt};
use crate::model::{Members, Model};
use crate::plan::Profile;
use crate::rules::{Rules, Slice};
use crate::tuning::{
    HEAP_VALUE_BYTES, MAX_LEADING_SIZES, MIN_EXTREME_ITEMS, QUICK_POLYNOMIAL_TICKS,
};

impl Algebra for Best<BigInt> {
    /// Optimal sets are seldom many, so short counts are tried first.
    fn run(job: Job<'_>, weights: &[Weight<Self>]) -> Result<Self, Halt> {
        let narrow = |it: &Self| Best {
            gain: it.gain,
            count: Saturating(u128::try_from(&it.count).unwrap_or(u128::MAX)),
        };
        match job.run_as(weights, narrow)? {
            Best { count: Saturating(u128::MAX), .. } => job.run(weights),
            Best { gain, count } => Ok(Best { gain, count: count.0.into() }),
        }
    }

    fn profile(rules: &Rules<'_>, weights: &[Weight<Self>]) -> Profile {
        Profile::new(Style::of(rules, weights), size_of::<Best<Saturating>>())
    }
}

impl Algebra for Best<Wire> {
    const SLICES: bool = false;

    fn profile(rules: &Rules<'_>, weights: &[Weight<Self>]) -> Profile {
        // Only ties and taken variables leave a gate, and it gets no value unless it is kept.
        let recorded = Profile::recorded(Style::of(rules, weights));
        Profile { bytes_per_tick: recorded.bytes_per_tick / 4.0, ..recorded }
    }
}

impl Algebra for Leading {
    fn profile(rules: &Rules<'_>, weights: &[Weight<Self>]) -> Profile {
        let depth = weights.iter().map(|weight| weight.inside.depth).max().unwrap_or(1);
        Profile::new(Style::of(rules, weights), HEAP_VALUE_BYTES * (1 + depth))
    }
}

impl Solver<'_> {
    /// The highest gain of a [maximising](Model::maximising) model and the number of sets that
    /// reach it, unless it has no set.
    pub fn optimum(&self, model: &Model<'_>) -> Result<Option<(i128, BigInt)>, Halt> {
        let weights = (0..model.items.len())
            .map(|v| Weight::of_member(Best { gain: model.gain(v), count: 1.into() }));
        let Best { gain, count } = self.solve::<Best<BigInt>>(model, weights.collect())?;
        Ok((!count.is_zero()).then(|| (gain + model.gain_of_none(), count)))
    }

    /// Like [`of_size`](Self::of_size). Where that is slow, it first tries whether the size is at
    /// or near the `greatest` that occurs, or else the least, which needs no long polynomial.
    pub fn of_size_or_extreme(
        &self,
        model: &Model<'_>,
        size: usize,
        greatest: bool,
    ) -> Result<Rational, Halt> {
        if model.items.len() >= MIN_EXTREME_ITEMS
            && self.meter.budget > 0.0
            && !model.has_negative_weight()
        {
            let quick = self.within(QUICK_POLYNOMIAL_TICKS.min(self.meter.budget), |solver| {
                solver.of_size(model, size)
            });
            let extreme = || {
                self.within(self.meter.budget / 2.0, |solver| {
                    solver.of_extreme_size(model, size, greatest)
                })
            };
            let found = if matches!(quick, Err(Halt::Work | Halt::Memory)) {
                extreme()
            } else {
                quick.map(Some)
            };
            match found {
                Ok(Some(count)) => return Ok(count),
                Err(stopped @ Halt::Stopped(_)) => return Err(stopped),
                _ => {}
            }
        }
        self.of_size(model, size)
    }

    fn of_extreme_size(
        &self,
        model: &Model<'_>,
        size: usize,
        greatest: bool,
    ) -> Result<Option<Rational>, Halt> {
        let Some(taken) = model.taken_at(size).filter(|_| !model.is_void()) else {
            return Ok(None);
        };
        let (weights, scale) = model.scaled(true);
        let gain = if greatest == (model.members == Members::Taken) { 1 } else { -1 };
        let best = |gain, count: &BigInt| Best { gain, count: count.clone() };
        let marked = weights
            .iter()
            .map(|it| Weight { outside: best(0, &it.outside), inside: best(gain, &it.inside) });
        let top = self.solve(model, marked.collect())?;
        let count = match usize::try_from(top.gain - gain * taken as i128) {
            _ if top.is_zero() => BigInt::ZERO,
            Err(_) => BigInt::ZERO,
            Ok(0) => top.count,
            Ok(below @ ..MAX_LEADING_SIZES) => {
                let lead = |gain, count: &BigInt| Leading {
                    gain,
                    counts: Vec::from_iter((!count.is_zero()).then(|| count.clone())),
                    depth: below + 1,
                };
                let marked = weights.iter().map(|it| Weight {
                    outside: lead(0, &it.outside),
                    inside: lead(gain, &it.inside),
                });
                self.solve(model, marked.collect())?
                    .counts
                    .into_iter()
                    .nth(below)
                    .unwrap_or_default()
            }
            Ok(_) => return Ok(None),
        };
        Ok(Some(scale.apply(count, taken)))
    }

    /// The share of the optimal sets that hold each item. It is 0 or 1 only where that is exact.
    pub(super) fn optimal_marginals(&self, model: &Model<'_>) -> Result<Option<Vec<f64>>, Halt> {
        let (recordings, mut nodes) = Recordings::new(model, None, self)?;
        let total: Rational = nodes.iter().map(|node| &node.weight).sum();
        if nodes.is_empty() {
            return Ok(None);
        }
        let share = |weight: &Rational| Float::from(weight).share_of(&Float::from(&total)).0;
        // For each open item, its chance, and whether some set takes it and whether some set does not.
        let mut found = vec![(0.0, false, false); model.items.len()];
        if let Some(rules) = model.rules().filter(|_| recordings.is_dense) {
            let with = |v| {
                Slice::whole(rules)
                    .deciding(rules, [(v, true)])
                    .map(|it| recordings.weigh(model, 0, Some(it), self))
            };
            let weights =
                meter::map_all(Vec::from_iter(0..found.len()), true, |v| with(v).transpose())?;
            let weights =
                weights.into_iter().map(|node| node.map(|it| it.weight).unwrap_or_default());
            found = weights
                .map(|weight| (share(&weight), !weight.is_zero(), weight != total))
                .collect();
            nodes.clear();
        }
        // The number of recordings so far, and of those in which each item is always taken.
        let (mut all, mut always) = (0, vec![0; found.len()]);
        while let Some(node) = nodes.pop() {
            let (circuit, output) = match recordings.explore(model, &node, f64::INFINITY, self)? {
                Explored::Recorded(circuit, output) => (circuit, output),
                Explored::Split(children) => {
                    nodes.extend(children);
                    continue;
                }
            };
            let case = node.case(model);
            let ones = case.open.iter().map(|_| Weight::of_member(Float::one()));
            let count = |all: Vec<Weight<_>>| {
                Ok::<_, Halt>(circuit.evaluate(all.iter().map(|it| it.inside))[output.index()])
            };
            let (chances, (in_some, in_all)) =
                (Traced::trace(ones, count)?.1, circuit.members(output, self.meter.control)?);
            let open =
                case.open.iter().enumerate().map(|(i, &v)| (v, chances[i], in_some[i], in_all[i]));
            let part = share(&node.weight);
            for (v, chance, in_some, in_all) in
                open.chain(case.taken.iter().map(|&v| (v, 1.0, true, true)))
            {
                (found[v].0, found[v].1) = (found[v].0 + chance * part, found[v].1 || in_some);
                always[v] += usize::from(in_all);
            }
            all += 1;
        }
        found.iter_mut().zip(always).for_each(|(found, always)| found.2 |= always < all);
        let chance = |&(chance, is_taken, is_left): &(f64, _, _)| match (is_taken, is_left) {
            (true, true) if model.members == Members::Left => {
                chance.clamp(f64::EPSILON, 1.0 - f64::EPSILON)
            }
            (true, true) => chance.clamp(f64::MIN_POSITIVE, 1.0 - f64::EPSILON),
            _ => f64::from(is_taken),
        };
        Ok(Some(model.chances_of(&Vec::from_iter(found.iter().map(chance)))))
    }
}
