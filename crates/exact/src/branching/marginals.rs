//! The leaf for marginals. It runs the table and the queue of [`super::leaf`] backwards as well,
//! which credits every set to each of its members at a fixed cost for each set.

use std::cell::RefCell;

use vsets_graph_core::bits::ones;

use super::leaf::{Leaf, QUEUE_LENGTH, Queue};
use super::word::{self, Kernel, Rows, Tuning};
use crate::algebra::{Gradient, Semiring, Weight};

const TAIL: u32 = 10;
const TABLE: usize = 1 << TAIL;

pub(super) const TUNING: Tuning =
    Tuning { max_tail: TAIL, entries_per_set: 1.2, max_head_sets: 1200.0, ticks_per_set: 5.0 };

struct Scratch {
    queue: Box<Queue<u64>>,
    /// The weight of each queue entry's set and, later, that of the ways to extend it.
    weights: Box<Queue<f64>>,
    /// For each subset of the tail, its count and the weight of the sets that leave it free.
    table: Box<[[f64; TABLE]; 2]>,
}

/// Counts a subproblem of at most 64 `vertices`, all of which weigh one outside.
pub(super) fn count(
    all: &[Weight<Gradient>],
    rows: &Rows,
    vertices: &[u32],
    ticks: &mut u64,
) -> Gradient {
    thread_local! {
        static SCRATCH: RefCell<Scratch> = RefCell::new(Scratch {
            queue: bytemuck::zeroed_box(),
            weights: bytemuck::zeroed_box(),
            table: bytemuck::zeroed_box(),
        });
    }
    let live = vertices.iter().fold(0, |live, _| live << 1 | 1);
    SCRATCH.with_borrow_mut(|scratch| {
        word::count(&mut Marginals { all, vertices, scratch }, rows, live, ticks)
    })
}

struct Marginals<'a> {
    all: &'a [Weight<Gradient>],
    vertices: &'a [u32],
    scratch: &'a mut Scratch,
}

impl Marginals<'_> {
    fn weight(&self, v: usize) -> &Weight<Gradient> {
        &self.all[self.vertices[v] as usize]
    }
}

impl Kernel for Marginals<'_> {
    type Value = Gradient;
    const TUNING: Tuning = TUNING;

    fn free(&self, value: Gradient, vertices: u64) -> Gradient {
        ones(vertices).fold(value, |value, v| value.times(&self.weight(v).free()))
    }

    fn add_inside(&self, sum: &mut Gradient, value: &Gradient, v: usize) {
        sum.add_product(value, &self.weight(v).inside);
    }

    fn leaf(&mut self, rows: &Rows, live: u64, tail: u64, ticks: &mut u64) -> Option<Gradient> {
        let leaf = Leaf::new(rows, live, tail);
        let members = || ones(tail).chain(ones(live & !tail));
        let (mut weight, mut with_vertex) = ([0.0; 64], [0.0; 64]);
        weight
            .iter_mut()
            .zip(members())
            .for_each(|(weight, v)| *weight = self.weight(v).inside.total);
        let Scratch { queue, weights, table } = self.scratch;
        let [counts, uses] = &mut **table;

        counts[0] = 1.0;
        for (v, &weight) in weight.iter().enumerate().take(leaf.tail_size) {
            for subset in 0..1 << v {
                counts[(subset | 1 << v) % TABLE] = counts[subset % TABLE]
                    + weight * counts[(subset & leaf.allowed[v] as usize) % TABLE];
            }
        }
        uses[..1 << leaf.tail_size].fill(0.0);
        let sets = leaf.enumerate(
            queue,
            weights,
            1.0,
            |set, v| set * weight[v],
            |free, set| uses[free % TABLE] += set,
        );
        *ticks += TUNING.ticks(sets.unwrap_or(QUEUE_LENGTH) as f32, tail);

        // Entries were queued in order, so those that an entry gave rise to are the last not yet read.
        let whole_tail = (1u64 << leaf.tail_size) - 1;
        let mut unread = sets?;
        for entry in (0..unread).rev() {
            let (v, without, with) = leaf.step(queue[entry % QUEUE_LENGTH]);
            let mut extensions = |candidates: u64| {
                let queued = candidates > whole_tail;
                unread -= usize::from(queued);
                f64::from_bits(
                    weights[unread % QUEUE_LENGTH].to_bits() & u64::from(queued).wrapping_neg(),
                )
            };
            let from_v =
                weight[v] * (extensions(with) + counts[(with & whole_tail) as usize % TABLE]);
            let from_later = extensions(without);
            with_vertex[v] += weights[entry % QUEUE_LENGTH] * from_v;
            weights[entry % QUEUE_LENGTH] = from_v + from_later;
        }
        for v in (0..leaf.tail_size).rev() {
            let mut sum = 0.0;
            for subset in 0..1 << v {
                let (used, beside) =
                    (uses[(subset | 1 << v) % TABLE], (subset & leaf.allowed[v] as usize) % TABLE);
                sum += used * counts[beside];
                uses[subset % TABLE] += used;
                uses[beside] += used * weight[v];
            }
            with_vertex[v] = sum * weight[v];
        }
        let mut gradient = Gradient { total: uses[0], ..Gradient::zero() };
        gradient.with_vertex.reserve(self.vertices.len());
        gradient.with_vertex.extend(members().map(|v| self.vertices[v]).zip(with_vertex));
        Some(gradient)
    }
}
