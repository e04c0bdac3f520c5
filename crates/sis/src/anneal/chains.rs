//! 256 Markov chains on the sets, and their importance weights.

use multiversion::multiversion;
use rand::Rng;
use vsets_graph_core::random::Random;
use vsets_graph_core::{Control, Stopped};

use super::blocking::{AtMostOne, Blocking, Conflicts, NotAll};
use super::lanes::{Counter, LANES, Lanes, PerLane, count_by_lane};
use super::layout::Layout;
use super::masks::{Chance, POOL, Pool};
use super::schedule::{Stage, Step};
use super::walls::Gauge;
use crate::family::Rule;

/// Vertices are redrawn and counted in runs of this many, which stay in the first-level cache.
const RUN: usize = 64;
/// The work between two looks at the control, in about nanoseconds.
const CHECK_EVERY: f64 = 1e6;

/// Invariant: `states` has one entry for each vertex of `layout`, in its order.
pub struct Chains<'a> {
    layout: &'a Layout,
    states: Vec<Lanes>,
    /// For each class, its free events and its members.
    counters: Vec<[Counter; 2]>,
    /// The weight so far, towards the rounded weights of the classes.
    pub ln_weights: PerLane,
}

impl<'a> Chains<'a> {
    /// Chains at the empty set.
    pub fn new(layout: &'a Layout) -> Self {
        Self {
            layout,
            states: vec![Lanes::NONE; layout.original.len()],
            counters: vec![Default::default(); layout.classes.len()],
            ln_weights: [0.0; LANES],
        }
    }

    /// Chains at given sets, in the problem's numbering.
    pub fn at(layout: &'a Layout, states: &[Lanes]) -> Self {
        let states = layout.original.iter().map(|&v| states[v as usize]).collect();
        Self { states, ..Self::new(layout) }
    }

    /// The sets, in the problem's numbering.
    pub fn states(&self) -> Vec<Lanes> {
        let mut states = vec![Lanes::NONE; self.states.len()];
        for (&v, &state) in self.layout.original.iter().zip(&self.states) {
            states[v as usize] = state;
        }
        states
    }

    /// The size of each set.
    pub fn sizes(&self) -> PerLane {
        count_by_lane(&self.states)
    }

    /// What the weights gain by passing from the classes' weights to the vertices' own.
    pub fn ln_corrections(&self) -> PerLane {
        ln_corrections(&self.states, &self.layout.shortfalls)
    }

    /// The finished weights, once the chains have risen all the way.
    pub fn corrected_ln_weights(&self) -> PerLane {
        let corrections = self.ln_corrections();
        std::array::from_fn(|lane| self.ln_weights[lane] + corrections[lane])
    }

    pub fn run(
        &mut self,
        stages: &[Stage],
        random: &mut Random,
        control: &Control,
    ) -> Result<(), Stopped> {
        stages.iter().try_for_each(|stage| self.observe(stage, random, control, &mut |_, _, _| ()))
    }

    /// Runs at the full weights, which leaves the importance weights as they are.
    pub fn hold(
        &mut self,
        sweeps: usize,
        random: &mut Random,
        control: &Control,
    ) -> Result<(), Stopped> {
        self.run(&[Stage::level(self.layout, sweeps)], random, control)
    }

    /// As [`hold`](Self::hold), but through the walls. A weighted sample of all cells stays one.
    pub fn roam(
        &mut self,
        sweeps: usize,
        random: &mut Random,
        control: &Control,
    ) -> Result<(), Stopped> {
        self.run(&[Stage { walls: 0, ..Stage::level(self.layout, sweeps) }], random, control)
    }

    /// Runs one stage, and shows `observer` each class's number, free events and members.
    pub fn observe(
        &mut self,
        stage: &Stage,
        random: &mut Random,
        control: &Control,
        observer: &mut dyn FnMut(usize, &PerLane, &PerLane),
    ) -> Result<(), Stopped> {
        match &self.layout.limits {
            None => self.sweep(Conflicts, stage, random, control, observer),
            Some(groups) if groups.rule == Rule::AtMostOne => {
                self.sweep(AtMostOne::new(groups, &self.states), stage, random, control, observer)
            }
            Some(groups) => self.sweep(NotAll::new(groups), stage, random, control, observer),
        }
    }

    fn sweep<B: Blocking>(
        &mut self,
        rule: B,
        stage: &Stage,
        random: &mut Random,
        control: &Control,
        observer: &mut dyn FnMut(usize, &PerLane, &PerLane),
    ) -> Result<(), Stopped> {
        let run = if stage.walls == 0 { run_stage::<B, false> } else { run_stage::<B, true> };
        run(self, rule, stage, random, control, observer)
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn ln_corrections(states: &[Lanes], shortfalls: &[(u32, f64)]) -> PerLane {
    let mut corrections = [0.0; LANES];
    for &(v, shortfall) in shortfalls {
        states[v as usize].add_to(&mut corrections, shortfall);
    }
    corrections
}

#[multiversion(targets("x86_64+avx2"))]
fn run_stage<B: Blocking, const WALLED: bool>(
    chains: &mut Chains<'_>,
    mut rule: B,
    stage: &Stage,
    random: &mut Random,
    control: &Control,
    observer: &mut dyn FnMut(usize, &PerLane, &PerLane),
) -> Result<(), Stopped> {
    let Chains { layout, states, counters, ln_weights } = chains;
    let pool: &Pool = &POOL;
    let mut chances: Vec<_> = stage.steps.iter().map(Step::chances).collect();
    let check_every = (CHECK_EVERY / (1.0 + layout.sweep_work())).ceil() as usize;
    let mut frees = [Lanes::NONE; RUN];
    let mut places = [0; RUN];
    let mut gauges: Vec<_> =
        layout.walls[..stage.walls].iter().map(|wall| Gauge::new(wall, states)).collect();
    for sweep in 0..stage.sweeps {
        if sweep % check_every == 0 {
            control.check()?;
        }
        rule.begin(states);
        let mut neighbors = layout.neighbors.as_slice();
        for ((class, chances), counters) in
            layout.classes.iter().zip(&mut chances).zip(&mut *counters)
        {
            let chance = Chance::new(chances.advance());
            for start in class.vertices.clone().step_by(RUN) {
                let run = start..class.vertices.end.min(start + RUN);
                for pair in &mut places.as_chunks_mut::<2>().0[..run.len().div_ceil(2)] {
                    let bits = random.next_u64();
                    *pair = [bits as u32, (bits >> 32) as u32];
                }
                places.iter_mut().for_each(|place| *place = chance.place(*place));
                let degrees = &layout.degrees[run.clone()];
                for (((v, &degree), free), &place) in
                    run.clone().zip(degrees).zip(&mut frees).zip(&places)
                {
                    let (list, rest) = neighbors.split_at(degree as usize);
                    neighbors = rest;
                    *free = !rule.blocked(v, list, states);
                    let mut kept = Lanes::NONE;
                    if WALLED {
                        let mut fixed = Lanes::NONE;
                        for gauge in &mut gauges {
                            fixed = fixed | gauge.lift(v, states[v]);
                        }
                        (*free, kept) = (*free & !fixed, states[v] & fixed);
                    }
                    let state = kept | (*free & pool.read(place));
                    rule.flip(list, states[v] ^ state);
                    states[v] = state;
                    if WALLED {
                        for gauge in &mut gauges {
                            gauge.put(v, states[v]);
                        }
                    }
                }
                counters[0].add(&frees[..run.len()]);
                counters[1].add(&states[run]);
            }
        }
    }
    for (class, (step, counters)) in stage.steps.iter().zip(counters).enumerate() {
        let (frees, members) = (counters[0].take(), counters[1].take());
        for lane in 0..LANES {
            ln_weights[lane] += step.per_free * frees[lane] + step.per_member * members[lane];
        }
        observer(class, &frees, &members);
    }
    Ok(())
}
