//! The one way to a count, in any algebra: reduce, split into components, plan each, run an
//! engine, and slice what does not fit the memory.

use std::ops::Range;
use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};

use num_bigint::BigInt;
use vsets_graph_core::Control;

use crate::algebra::{Weight, product};
use crate::job::{Algebra, Job};
use crate::meter::{Halt, Meter, TICKS_PER_SECOND};
use crate::model::{Model, Structure};
use crate::parts::split;
use crate::plan::{self, Engine, Plan, Route, Setting};
use crate::rules::{Case, Cases, Rules, Slice};
use crate::tuning::*;
use crate::{branching, pivoting};

/// What an answer may take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// Seconds of one core. They are predicted and counted, not timed, so whether an answer fits
    /// does not depend on the machine. With none, only the reductions run.
    pub seconds: f64,
    /// The memory of the tables, in bytes. More work makes up for less.
    pub table_bytes: usize,
    /// The engine to use.
    pub engine: Engine,
}

impl Limits {
    /// No limits.
    pub const NONE: Self =
        Self { seconds: f64::INFINITY, table_bytes: usize::MAX, engine: Engine::Best };

    /// The limits under which all the work on `model` takes about this much `memory`.
    pub fn new(model: &Model<'_>, seconds: f64, memory: usize) -> Self {
        let edges = model.rules().map_or(0, |rules| rules.graph().edge_count());
        let fixed = BYTES_PER_ELEMENT * (model.items.len() + edges / 4);
        let tables = (memory.saturating_sub(fixed) as f64 * TABLE_SHARE) as usize;
        Self { seconds, table_bytes: tables.max(MIN_TABLE_BYTES).max(fixed), ..Self::NONE }
    }
}

/// Which engines an exact count used, besides the reductions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Engines {
    /// Branching on vertices, which suits dense graphs.
    pub branching: bool,
    /// Dynamic programming over a tree of decisions, which suits graphs with small separators.
    pub sweep: bool,
    /// Whether some component did not fit the memory, and was counted in slices.
    pub sliced: bool,
}

impl Engines {
    /// A short name in lower case.
    pub fn name(self) -> &'static str {
        match (self.branching, self.sweep) {
            (false, false) => "reductions",
            (true, false) => "branching",
            (false, true) => "sweep",
            (true, true) => "branching+sweep",
        }
    }
}

/// What a count is predicted to take.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Cost {
    /// Seconds of one core; infinite if the model is plainly out of reach.
    pub seconds: f64,
    /// The bytes of the largest tables, if nothing is sliced.
    pub bytes: f64,
}

/// What [`Engines`] tells, as bits.
#[derive(Clone, Copy)]
pub(crate) enum Used {
    Branching = 1,
    Sweep = 2,
    Slices = 4,
}

/// Answers questions about models, all from one budget.
pub struct Solver<'a> {
    pub(crate) meter: Meter<'a>,
    engine: Engine,
    used: AtomicU8,
    /// The predicted ticks of the plans that branching and the sweep have run.
    predicted: [AtomicU64; 2],
    /// The bits of the most ticks that a plan over the budget was predicted to take.
    refused: AtomicU64,
}

impl<'a> Solver<'a> {
    /// A solver that `control` can stop and watch.
    pub fn new(limits: Limits, control: &'a Control) -> Self {
        let meter = Meter::new(control, limits.seconds * TICKS_PER_SECOND, limits.table_bytes);
        Self {
            meter,
            engine: limits.engine,
            used: 0.into(),
            predicted: Default::default(),
            refused: 0.into(),
        }
    }

    /// The engines that have run so far.
    pub fn engines(&self) -> Engines {
        let has = |used: Used| self.used.load(Relaxed) & used as u8 != 0;
        Engines {
            branching: has(Used::Branching),
            sweep: has(Used::Sweep),
            sliced: has(Used::Slices),
        }
    }

    /// The predicted seconds of the costliest component that was refused, if one was.
    pub fn refused_seconds(&self) -> Option<f64> {
        Some(f64::from_bits(self.refused.load(Relaxed)) / TICKS_PER_SECOND).filter(|&it| it > 0.0)
    }

    /// The sum, over the solutions, of the product of one of each open item's `weights`.
    ///
    /// These stand in for the model's own weights. If it is made of cases, all outside weights
    /// must be equal, and each solution has as many of them as fill up the largest case.
    pub fn solve<A: Algebra>(&self, model: &Model<'_>, weights: Vec<Weight<A>>) -> Result<A, Halt> {
        match &model.structure {
            _ if model.is_void() => Ok(A::zero()),
            Structure::Rules(rules) => self.count(rules, weights),
            Structure::Cases(cases) => self.count_cases(&**cases, &weights, &|_| true),
        }
    }

    /// What [`total`](Self::total) would take, if that is within the budget. It plans, but does not count.
    pub fn predict(&self, model: &Model<'_>) -> Result<Cost, Halt> {
        let (mut ticks, mut bytes) = (0.0, 0.0);
        for case in (0..model.case_count()).map(|index| model.case(index)) {
            // Many cases are too small to be worth a plan.
            if model.rules().is_none() && case.rules.len() <= 64 {
                continue;
            }
            let weights = vec![Weight::of_member(BigInt::from(1)); case.rules.len()];
            for part in split(&case.rules, weights, self.meter.control)?.1 {
                let plan = self.plan(&part.rules, &part.weights, 1)?;
                (ticks, bytes) = (ticks + plan.ticks, plan.bytes.max(bytes));
            }
            if ticks > self.meter.budget {
                return Err(Halt::Work);
            }
        }
        Ok(Cost { seconds: ticks / TICKS_PER_SECOND, bytes })
    }

    pub(crate) fn note(&self, used: Used) {
        // Threads that all wrote would fight over the cache line.
        if self.used.load(Relaxed) & used as u8 == 0 {
            self.used.fetch_or(used as u8, Relaxed);
        }
    }

    /// The predicted ticks of branching so far, if it has run and has done most of the work.
    pub(crate) fn mostly_branched(&self) -> Option<f64> {
        let [branched, swept] = self.predicted.each_ref().map(|ticks| ticks.load(Relaxed));
        (self.engines().branching && branched >= swept).then_some(branched as f64)
    }

    /// Whether small things may skip the reductions and the plan.
    pub(crate) fn takes_shortcuts(&self) -> bool {
        self.meter.budget > 0.0 && self.engine == Engine::Best
    }

    /// The number of solutions that take each number of the `items`, if that is found at once.
    pub(crate) fn tiny_by_size(&self, rules: &Rules<'_>, items: usize) -> Option<Vec<u64>> {
        let counts = match rules.has_groups() {
            true if rules.variables().nth(items).is_some() => None,
            true => pivoting::tiny_by_size(
                rules,
                &Meter::new(self.meter.control, TINY_TICKS, usize::MAX),
            ),
            false => branching::tiny_by_size(rules),
        };
        counts.inspect(|_| self.note(Used::Branching))
    }

    /// A solver with the same control and engine, and with limits of its own.
    pub(crate) fn with_limits(&self, ticks: f64, table_bytes: usize) -> Self {
        let limits = Limits { seconds: ticks / TICKS_PER_SECOND, table_bytes, engine: self.engine };
        Self::new(limits, self.meter.control)
    }

    /// Runs `compute` with a budget of its own, which does not count against this one.
    pub(crate) fn within<T>(
        &self,
        ticks: f64,
        compute: impl FnOnce(&Solver<'_>) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        let inner = self.with_limits(ticks, self.meter.memory_limit);
        let result = compute(&inner)?;
        self.used.fetch_or(inner.used.into_inner(), Relaxed);
        for (own, more) in self.predicted.iter().zip(inner.predicted) {
            own.fetch_add(more.into_inner(), Relaxed);
        }
        Ok(result)
    }

    /// The count of `rules`, whose nodes past the last weight weigh one.
    pub(crate) fn count<A: Algebra>(
        &self,
        rules: &Rules<'_>,
        weights: Vec<Weight<A>>,
    ) -> Result<A, Halt> {
        self.count_at(0, rules, weights)
    }

    /// Like [`count`](Self::count), within this many levels of slices.
    fn count_at<A: Algebra>(
        &self,
        depth: usize,
        rules: &Rules<'_>,
        mut weights: Vec<Weight<A>>,
    ) -> Result<A, Halt> {
        weights.resize(rules.len(), Weight::of_member(A::one()));
        if rules.len() <= A::MAX_UNPLANNED && self.takes_shortcuts() {
            return self.count_part(depth, rules, &weights);
        }
        let (factor, parts) = split(rules, weights, self.meter.control)?;
        // The largest goes first, as it is the one most likely to be refused.
        let counts = parts.iter().rev().map(|part| {
            self.count_part(depth, &part.rules, &part.weights).map_err(|halt| match halt {
                Halt::Slice(pivot) => Halt::Slice(part.nodes[pivot]),
                other => other,
            })
        });
        Ok(product(counts.collect::<Result<Vec<A>, _>>()?).times(&factor))
    }

    /// The plan for a part, if one is within the budget. This many `searchers` each look for it.
    pub(crate) fn plan<A: Algebra>(
        &self,
        rules: &Rules<'_>,
        weights: &[Weight<A>],
        searchers: usize,
    ) -> Result<Plan, Halt> {
        let (budget, profile) = (self.meter.ticks_left(), A::profile(rules, weights));
        if self.meter.budget == 0.0 {
            return Err(Halt::Work);
        } else if rules.len() <= A::MAX_UNPLANNED && self.takes_shortcuts() {
            return Ok(Plan::trivial(profile));
        }
        let (memory_limit, control) = (self.meter.memory_limit as f64, self.meter.control);
        let setting =
            Setting { profile, engine: self.engine, budget, memory_limit, searchers, control };
        let plan = plan::plan(rules, &setting);
        self.meter.spend::<f64>(plan.search_ticks as u64)?;
        if plan.ticks > budget {
            // Positive floats order as their bits do.
            self.refused.fetch_max(plan.ticks.to_bits(), Relaxed);
            return Err(Halt::Work);
        }
        Ok(plan)
    }

    /// Counts a part. If that needs slices and the algebra gains nothing by them, it names a pivot.
    pub(crate) fn count_part<A: Algebra>(
        &self,
        depth: usize,
        rules: &Rules<'_>,
        weights: &[Weight<A>],
    ) -> Result<A, Halt> {
        let plan = self.plan(rules, weights, 1)?;
        self.meter.announce(plan.ticks, plan.bytes);
        let is_forced = self.engine == Engine::Slices && A::SLICES && depth < FORCED_SLICE_DEPTH;
        let may_fit = plan.bytes <= MEMORY_OPTIMISM * self.meter.memory_limit as f64;
        if plan.ticks.is_finite() && may_fit && !is_forced {
            match self.run(rules, &plan, weights) {
                Err(Halt::Memory) => {}
                done => return done,
            }
        }
        let pivot =
            plan.pivots.first().copied().or(rules.variables().next()).ok_or(Halt::Memory)?;
        drop(plan);
        if !A::SLICES {
            return Err(Halt::Slice(pivot));
        } else if depth >= MAX_BUDGETED_DEPTH && self.meter.budget.is_finite() {
            return Err(Halt::Work);
        } else if depth >= MAX_DEPTH {
            return Err(Halt::Memory);
        }
        self.note(Used::Slices);
        let mut held = self.meter.lease();
        held.resize(if depth < MAX_BUDGETED_DEPTH { 0 } else { BYTES_PER_ELEMENT * rules.len() })?;
        let halves = Slice::whole(rules).split(rules, pivot).into_iter().flatten();
        A::enclose(weights, |weights| {
            sum(halves.rev(), weights, |slice| {
                self.count_at(depth + 1, &rules.induced(&slice.open), slice.weights(weights))
            })
        })
    }

    /// Runs the engine of a plan.
    pub(crate) fn run<A: Algebra>(
        &self,
        rules: &Rules<'_>,
        plan: &Plan,
        weights: &[Weight<A>],
    ) -> Result<A, Halt> {
        self.note(if matches!(plan.route, Route::Branching) {
            Used::Branching
        } else {
            Used::Sweep
        });
        if plan.ticks > 0.0 {
            self.predicted[usize::from(!matches!(plan.route, Route::Branching))]
                .fetch_add(plan.ticks as u64, Relaxed);
        }
        A::run(Job { rules, plan, meter: &self.meter }, weights)
    }

    /// The count of the cases that are `wanted`.
    pub(crate) fn count_cases<A: Algebra>(
        &self,
        cases: &dyn Cases,
        weights: &[Weight<A>],
        wanted: &(dyn Fn(usize) -> bool + Sync),
    ) -> Result<A, Halt> {
        let first = weights.first().cloned().unwrap_or_else(|| Weight::of_member(A::one()));
        let powers =
            |base: A| std::iter::successors(Some(A::one()), move |power| Some(power.mul(&base)));
        let mut fillers: Vec<A> = powers(first.outside.clone()).take(cases.largest() + 1).collect();
        fillers.reverse();
        // If all items weigh the same, a tiny case needs only its number of solutions of each size.
        let are_alike = self.takes_shortcuts() && weights.iter().all(|weight| *weight == first);
        let sizes = powers(first.inside.clone()).zip(&fillers).take_while(|_| are_alike);
        let weight_of_size: Vec<A> = sizes.map(|(members, filler)| members.times(filler)).collect();

        sum_in_halves(0..cases.count(), &|indices| {
            let (mut sum, mut of_size) = (A::zero(), vec![0; weight_of_size.len()]);
            for Case { taken, open, rules } in
                indices.filter(|&it| wanted(it)).map(|it| cases.case(it))
            {
                if are_alike && let Some(counts) = self.tiny_by_size(&rules, open.len()) {
                    of_size[taken.len()..].iter_mut().zip(counts).for_each(|(sum, it)| *sum += it);
                } else {
                    let count =
                        self.count(&rules, open.iter().map(|&v| weights[v].clone()).collect())?;
                    let count =
                        taken.iter().fold(count, |count, &v| count.times(&weights[v].inside));
                    sum.absorb(count.times(&fillers[taken.len() + open.len()]));
                }
            }
            for (weight, count) in weight_of_size.iter().zip(of_size).filter(|it| it.1 > 0) {
                sum.add_product(weight, &A::from_count(count));
            }
            self.meter.spend::<f64>(0).map(|()| sum)
        })
    }
}

/// The count of some slices, given a way to `count` the open nodes of each.
pub(crate) fn sum<A: Algebra>(
    slices: impl IntoIterator<Item = Slice>,
    weights: &[Weight<A>],
    count: impl Fn(&Slice) -> Result<A, Halt>,
) -> Result<A, Halt> {
    slices.into_iter().try_fold(A::zero(), |mut sum, slice| {
        sum.absorb(count(&slice)?.times(&slice.factor(weights)));
        Ok(sum)
    })
}

/// Halving keeps the rounding of floats small, and the same on any threads.
fn sum_in_halves<A: Algebra>(
    range: Range<usize>,
    batch: &(dyn Fn(Range<usize>) -> Result<A, Halt> + Sync),
) -> Result<A, Halt> {
    if range.len() <= CASES_PER_BATCH {
        return batch(range);
    }
    let middle = range.start.midpoint(range.end);
    let [left, right] =
        [range.start..middle, middle..range.end].map(|half| move || sum_in_halves(half, batch));
    let (left, right) = if A::THREADED { rayon::join(left, right) } else { (Ok(left()?), right()) };
    let mut sum = left?;
    sum.absorb(right?);
    Ok(sum)
}
