//! One run's share of a count, for runs that have no contact.
//!
//! The count is a product over components. Each hard component is a sum of slices, which are
//! dealt out to the runs; the easy ones are dealt out whole.

use std::collections::BinaryHeap;

use num_bigint::BigInt;
use num_traits::One;

use super::polynomial::{check_products, mark};
use crate::algebra::fraction::Rational;
use crate::algebra::{Polynomial, Semiring, Weight, product};
use crate::branching;
use crate::driver::{Solver, sum};
use crate::job::Algebra;
use crate::meter::Halt;
use crate::model::{Members, Model, Structure};
use crate::parts::split as split_rules;
use crate::plan::{Plan, Route};
use crate::rules::{Rules, Slice};
use crate::scale::{Scale, Sizing};
use crate::tuning::{BRANCHING_SLICES_PER_SHARE, MIN_SHARED_TICKS, SLICE_SHARES, SLICES_PER_SHARE};

/// One of several equal parts of a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Share {
    index: usize,
    count: usize,
}

impl Share {
    /// The most parts that a job can have.
    pub const MAX_COUNT: usize = 1 << 16;

    /// Part `number` of `count`, counted from 1, if there is such a part.
    pub fn new(number: usize, count: usize) -> Option<Self> {
        ((1..=count).contains(&number) && count <= Self::MAX_COUNT)
            .then(|| Self { index: number - 1, count })
    }

    /// Which part this is, counted from 1.
    pub fn number(self) -> usize {
        self.index + 1
    }

    /// The number of parts.
    pub fn count(self) -> usize {
        self.count
    }

    /// Items are dealt back and forth, which evens out a sorted list.
    fn holds(self, position: usize) -> bool {
        [self.index, 2 * self.count - 1 - self.index].contains(&(position % (2 * self.count)))
    }

    fn of<T>(self, items: Vec<T>) -> impl Iterator<Item = T> {
        items.into_iter().enumerate().filter(move |it| self.holds(it.0)).map(|(_, item)| item)
    }
}

/// What one share found. Polynomials are lists of coefficients, and for a total are constants.
///
/// The count is the product of each share's `factor` and `alone`, and of the sums of their `sums`.
#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    /// What scales the integers back.
    pub factor: Rational,
    /// The polynomial of what this share did alone.
    pub alone: Vec<BigInt>,
    /// Its part of the polynomial of each component that was shared.
    pub sums: Vec<Vec<BigInt>>,
    /// What the degrees stand for.
    pub sizing: Sizing,
}

impl Piece {
    /// The count of each size from all the pieces of one job. For a total it is that of size 0.
    pub fn merge(pieces: &[Self]) -> Vec<Rational> {
        let Some(first) = pieces.first() else { return Vec::new() };
        let mut sums = vec![Polynomial::zero(); first.sums.len()];
        for (sum, terms) in pieces.iter().flat_map(|it| it.sums.iter().enumerate()) {
            sums[sum].add_shifted(terms, 0);
        }
        let alone = pieces.iter().map(|piece| Polynomial::new(piece.alone.clone()));
        let [top, bottom] = [Rational::numer, Rational::denom]
            .map(|part| product(pieces.iter().map(|piece| part(&piece.factor).clone())));
        let (factor, sizing) = (Rational::new_raw(top, bottom), first.sizing.clone());
        Scale { factor, primes: None, sizing }.by_size(product(alone.chain(sums)).coefficients)
    }
}

impl Solver<'_> {
    /// One share of the total or, given the most open items to be `taken`, of the counts by size.
    /// It comes with numbers that are the same for runs that split the job alike.
    ///
    /// The budget is for the whole job, and is only compared with its plan. Neither that nor the
    /// split depends on the memory limit or the threads.
    pub fn share(
        &self,
        model: &Model<'_>,
        taken: Option<usize>,
        share: Share,
    ) -> Result<(Piece, Vec<usize>), Halt> {
        self.check_length(model)?;
        let ((weights, scale), mut split) = (model.scaled(taken.is_some()), Vec::new());
        let planner = self.with_limits(self.meter.budget, usize::MAX);
        let (mut counts, sizing): (Vec<_>, _) = match taken {
            None => {
                let counts = self.share_in(model, weights, share, &planner, &mut split)?;
                let sizing = Sizing { fixed: 0, left_of: None, ..scale.sizing };
                (counts.into_iter().map(|count| vec![count]).collect(), sizing)
            }
            Some(most) => {
                model.rules().map_or(Ok(()), |it| check_products(it, &weights, most, &planner))?;
                let weights = mark(&weights, Members::Taken, most);
                let counts = self.share_in(model, weights, share, &planner, &mut split)?;
                (counts.into_iter().map(|count| count.coefficients).collect(), scale.sizing)
            }
        };
        let factor = if share.index == 0 { scale.factor } else { One::one() };
        Ok((Piece { factor, alone: counts.remove(0), sums: counts, sizing }, split))
    }

    /// What this share counts alone, and then its part of each sum.
    fn share_in<A: Algebra>(
        &self,
        model: &Model<'_>,
        mut weights: Vec<Weight<A>>,
        share: Share,
        planner: &Solver<'_>,
        split: &mut Vec<usize>,
    ) -> Result<Vec<A>, Halt> {
        // Once the runs have agreed on an exact count, none may give it up.
        let solver = self.with_limits(f64::INFINITY, self.meter.memory_limit);
        let rules = match &model.structure {
            Structure::Rules(rules) => rules,
            Structure::Cases(_) if self.meter.budget == 0.0 => return Err(Halt::Work),
            Structure::Cases(cases) => {
                self.meter.budget.is_finite().then(|| planner.predict(model)).transpose()?;
                split.push(cases.count());
                let sum = solver.count_cases(&**cases, &weights, &|case| share.holds(case))?;
                return Ok(vec![A::one(), sum]);
            }
        };
        weights.resize(rules.len(), Weight::of_member(A::one()));
        let (factor, parts) = split_rules(rules, weights, self.meter.control)?;
        let plans = parts.iter().map(|part| planner.plan(&part.rules, &part.weights, share.count));
        let plans: Vec<Plan> = plans.collect::<Result<_, _>>()?;
        if plans.iter().map(|plan| plan.ticks).sum::<f64>() > self.meter.budget {
            return Err(Halt::Work);
        }
        let (hard, easy): (Vec<_>, _) =
            parts.iter().zip(plans).partition(|(_, plan)| plan.ticks > MIN_SHARED_TICKS);
        let easy = share.of(easy).map(|(part, _)| solver.count_part(0, &part.rules, &part.weights));
        let alone = easy.chain((share.index == 0).then_some(Ok(factor)));
        let mut counts = vec![product(alone.collect::<Result<Vec<A>, _>>()?)];
        for (part, plan) in hard {
            let branches = matches!(plan.route, Route::Branching)
                && plan.ticks.is_finite()
                && !part.rules.has_groups();
            let slices = match branches {
                true => {
                    branching::slices(part.rules.graph(), BRANCHING_SLICES_PER_SHARE * share.count)
                }
                false if matches!(plan.route, Route::Branching) => {
                    by_pivots(&part.rules, &plan, SLICES_PER_SHARE * share.count)
                }
                false => by_pivots(&part.rules, &plan, share.count),
            };
            split.extend([part.nodes[0], slices.len()]);
            split.extend(
                slices.iter().flat_map(|it| it.taken.iter().copied().chain([it.open.len()])),
            );
            solver.meter.announce(plan.ticks / share.count as f64, plan.bytes / share.count as f64);
            counts.push(sum(share.of(slices), &part.weights, |slice| {
                let (rules, weights) =
                    (part.rules.induced(&slice.open), slice.weights(&part.weights));
                if branches {
                    solver.run(&rules, &plan, &weights)
                } else {
                    solver.count(&rules, weights)
                }
            })?);
        }
        Ok(counts)
    }
}

/// About `count` slices of like cost. Slicing a sweep loses merges, so it gets one for each share.
fn by_pivots(rules: &Rules<'_>, plan: &Plan, count: usize) -> Vec<Slice> {
    // Positive floats order as their bits do.
    let mut heap = BinaryHeap::from([(1f64.to_bits(), Slice::whole(rules))]);
    while heap.len() < count
        && let Some((_, costliest)) = heap.peek()
        && let Some(&v) = (plan.pivots.iter().find(|v| costliest.open.binary_search(v).is_ok()))
            .or(costliest.open.iter().find(|&&v| rules.is_variable(v)))
        && let Some((cost, slice)) = heap.pop()
    {
        let costs = SLICE_SHARES.map(|share| (f64::from_bits(cost) * share).to_bits());
        let halves = costs.into_iter().zip(slice.split(rules, v));
        heap.extend(halves.filter_map(|(cost, half)| Some((cost, half?))));
    }
    heap.into_sorted_vec().into_iter().map(|(_, slice)| slice).collect()
}
