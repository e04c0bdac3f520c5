//! A run of decisions on one list of keys, worked out once as additions between numbered slots.
//!
//! Invariant: between two decisions each state has a slot of its own, which holds its value. A
//! state that a decision only renames keeps its slot, and so costs nothing.

use std::mem;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::keys::{self, Transition};
use super::program::Program;
use crate::algebra::{Semiring, Weight};

/// About the memory that a recipe takes for each input, output and move.
pub(super) const BYTES_PER_ENTRY: usize = 32;
const NO_SLOT: u32 = u32::MAX;

/// The slot that is read, and the one that is written.
type Move = (u32, u32);

/// One decision, in the order in which it is carried out.
#[derive(Default)]
struct Step {
    vertex: usize,
    /// A state in which the vertex is free hands its value on to its successor with the vertex
    /// out, as a copy or as a term of a sum. Its own slot then stands for the vertex being in.
    copies: Vec<Move>,
    sums: Vec<Move>,
    /// The states that allow neither choice.
    dead: Vec<u32>,
    /// The states that meet, having made the same choice.
    merges: Vec<Move>,
    /// The slots that take each of the vertex's weights.
    outside: Vec<u32>,
    inside: Vec<u32>,
    /// The states that meet, having made different choices.
    joins: Vec<Move>,
}

pub(super) struct Recipe {
    /// The slot of each key at the start. These are the first slots.
    inputs: FxHashMap<u64, u32>,
    /// The keys at the end.
    pub outputs: Vec<u64>,
    /// The additions and copies that each row takes.
    pub moves: usize,
    output_slots: Vec<u32>,
    slot_count: u32,
    steps: Vec<Step>,
}

impl Recipe {
    /// The recipe of the decisions `ops` for distinct keys of one word.
    pub fn new(program: &Program, ops: Range<usize>, mut keys: Vec<u64>) -> Self {
        // Neighbouring slots then meet neighbouring slots, which spares the cache.
        keys.sort_unstable();
        let slot_count = keys.len() as u32;
        let mut recipe = Self {
            inputs: keys.iter().copied().zip(0..).collect(),
            outputs: keys,
            moves: 0,
            output_slots: (0..slot_count).collect(),
            slot_count,
            steps: Vec::with_capacity(ops.len()),
        };
        assert_eq!(recipe.inputs.len(), recipe.outputs.len(), "the keys are distinct");
        let mut unused = Vec::new();
        for op in ops {
            let (keys, way) = keys::decide(&recipe.outputs, 1, program.masks(op));
            recipe.outputs = keys;
            recipe.append(program.vertex(op), &way, &mut unused);
        }
        recipe
    }

    fn append(&mut self, vertex: usize, way: &Transition, unused: &mut Vec<u32>) {
        let mut step = Step { vertex, ..Step::default() };
        // Taking out the slots of the free states leaves those of the blocked ones.
        let mut blocked = mem::take(&mut self.output_slots);
        let free: Vec<u32> = (way.inside.iter())
            .map(|&(from, _)| mem::replace(&mut blocked[from as usize], NO_SLOT))
            .collect();
        let mut outside = vec![NO_SLOT; self.outputs.len()];
        let mut inside = outside.clone();
        let mut arrive = |slot: u32, target: &mut u32| match *target {
            NO_SLOT => *target = slot,
            first => step.merges.push((slot, first)),
        };
        for (&slot, &to) in blocked.iter().zip(&way.outside).filter(|&(&slot, _)| slot != NO_SLOT) {
            match outside.get_mut(to as usize) {
                Some(target) => arrive(slot, target),
                None => step.dead.push(slot),
            }
        }
        for (slot, &(from, to)) in free.into_iter().zip(&way.inside) {
            arrive(slot, &mut inside[to as usize]);
            let Some(target) = outside.get_mut(way.outside[from as usize] as usize) else {
                continue;
            };
            if *target == NO_SLOT {
                *target = unused.pop().unwrap_or(self.slot_count);
                self.slot_count = self.slot_count.max(*target + 1);
                step.copies.push((slot, *target));
            } else {
                step.sums.push((slot, *target));
            }
        }
        let in_use =
            |slots: &[u32]| slots.iter().copied().filter(|&slot| slot != NO_SLOT).collect();
        (step.outside, step.inside) = (in_use(&outside), in_use(&inside));
        for (slot, target) in inside.into_iter().zip(&mut outside) {
            match (slot, *target) {
                (NO_SLOT, _) => {}
                (_, NO_SLOT) => *target = slot,
                both => step.joins.push(both),
            }
        }
        unused.extend(step.merges.iter().chain(&step.joins).map(|&(from, _)| from));
        unused.extend(&step.dead);
        self.moves += way.inside.len() + step.merges.len() + step.joins.len();
        self.output_slots = outside;
        self.steps.push(step);
    }

    pub fn input_count(&self) -> usize {
        self.inputs.len()
    }

    #[inline]
    pub fn input_slot(&self, key: u64) -> Option<usize> {
        self.inputs.get(&key).map(|&slot| slot as usize)
    }

    pub fn bytes(&self) -> usize {
        BYTES_PER_ENTRY * (self.inputs.len() + self.outputs.len() + self.moves)
            + size_of_val(&self.steps[..])
    }

    /// Adds the values of the outputs to `results`, given those of the inputs in order.
    pub fn run<R: Semiring>(
        &self,
        inputs: impl Iterator<Item = R>,
        weights: &[Weight<R>],
        slots: &mut Vec<R>,
        results: &mut Vec<R>,
        mut watch: impl FnMut(Choice<'_, R>),
    ) {
        let slots = self.room(slots);
        slots.iter_mut().zip(inputs).for_each(|(slot, value)| *slot = value);
        for step in &self.steps {
            step.branch(slots);
            step.weigh(&weights[step.vertex], slots);
            watch(Choice { step, slots });
            merge(slots, &step.joins);
        }
        results.extend(self.output_slots.iter().map(|&slot| take(slots, slot)));
    }

    /// The transpose of [`Self::run`]: the ways to finish from each input, given those from each
    /// output.
    pub fn run_back<'s, R: Semiring>(
        &self,
        outputs: impl Iterator<Item = R>,
        weights: &[Weight<R>],
        slots: &'s mut Vec<R>,
        mut watch: impl FnMut(Choice<'_, R>),
    ) -> &'s mut [R] {
        let slots = self.room(slots);
        self.output_slots
            .iter()
            .zip(outputs)
            .for_each(|(&slot, value)| slots[slot as usize] = value);
        for step in self.steps.iter().rev() {
            copy(slots, reversed(&step.joins));
            watch(Choice { step, slots });
            step.weigh(&weights[step.vertex], slots);
            step.branch_back(slots);
        }
        &mut slots[..self.input_count()]
    }

    fn room<'s, R: Semiring>(&self, slots: &'s mut Vec<R>) -> &'s mut [R] {
        slots.resize(slots.len().max(self.slot_count as usize), R::zero());
        slots
    }
}

/// A row at the point where the states that have taken a vertex are still apart from the rest.
pub(super) struct Choice<'a, R> {
    step: &'a Step,
    slots: &'a [R],
}

impl<R> Choice<'_, R> {
    /// The values of those states, in the same order in both directions.
    pub fn inside(&self) -> impl ExactSizeIterator<Item = &R> {
        self.step.inside.iter().map(|&slot| &self.slots[slot as usize])
    }
}

impl Step {
    fn branch<R: Semiring>(&self, slots: &mut [R]) {
        copy(slots, self.copies.iter().copied());
        add(slots, self.sums.iter().copied());
        merge(slots, &self.merges);
    }

    fn branch_back<R: Semiring>(&self, slots: &mut [R]) {
        copy(slots, reversed(&self.merges));
        add(slots, reversed(&self.sums));
        add(slots, reversed(&self.copies));
        self.dead.iter().for_each(|&slot| slots[slot as usize] = R::zero());
    }

    fn weigh<R: Semiring>(&self, weight: &Weight<R>, slots: &mut [R]) {
        for (chosen, weight) in [(&self.outside, &weight.outside), (&self.inside, &weight.inside)] {
            if !weight.is_one() {
                chosen
                    .iter()
                    .for_each(|&slot| slots[slot as usize] = take(slots, slot).times(weight));
            }
        }
    }
}

/// No move of a list reads a slot that another writes, so their order does not matter.
fn reversed(moves: &[Move]) -> impl Iterator<Item = Move> {
    moves.iter().map(|&(from, to)| (to, from))
}

#[inline]
fn copy<R: Semiring>(slots: &mut [R], moves: impl Iterator<Item = Move>) {
    for (from, to) in moves {
        slots[to as usize] = slots[from as usize].clone();
    }
}

#[inline]
fn add<R: Semiring>(slots: &mut [R], moves: impl Iterator<Item = Move>) {
    for (from, to) in moves {
        let mut sum = take(slots, to);
        sum.add(&slots[from as usize]);
        slots[to as usize] = sum;
    }
}

#[inline]
fn merge<R: Semiring>(slots: &mut [R], moves: &[Move]) {
    for &(from, to) in moves {
        let value = take(slots, from);
        slots[to as usize].absorb(value);
    }
}

/// Moves a value out, and leaves anything in its place. One that owns no memory is just copied.
#[inline]
pub(super) fn take<R: Semiring>(values: &mut [R], index: u32) -> R {
    let value = &mut values[index as usize];
    if mem::needs_drop::<R>() { mem::replace(value, R::zero()) } else { value.clone() }
}
