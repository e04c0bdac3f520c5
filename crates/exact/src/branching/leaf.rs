//! Finishes small subproblems whose vertices all weigh the same, by meeting in the middle.
//!
//! The vertices are split into a head and a tail. A table holds the count of every subset of
//! the tail, and each independent set of the head looks up the subset that it leaves free. The
//! sets of the head come from a queue with no unpredictable jump, at a few cycles each.

use std::cell::RefCell;

use vsets_graph_core::bits::ones;

use super::bits;
use super::word::{Kernel, Rows, Tuning};
use crate::algebra::{Polynomial, Semiring, Wrapping};

pub(super) const QUEUE_LENGTH: usize = 1 << 14;
const COUNT_TAIL: u32 = 13;
const SIZE_TAIL: u32 = 9;

pub(super) type Queue<T> = [T; QUEUE_LENGTH];

/// The number of sets of each size in a subset of the tail.
type SizeCounts = [u8; 16];

/// The buffers of one thread.
pub(super) struct Scratch {
    queue: Box<Queue<u64>>,
    sizes: Box<Queue<u8>>,
    counts: Box<[u16; 1 << COUNT_TAIL]>,
    size_counts: Box<[SizeCounts; 1 << SIZE_TAIL]>,
}

impl Scratch {
    pub fn with<T>(act: impl FnOnce(&mut Self) -> T) -> T {
        thread_local! {
            static SCRATCH: RefCell<Scratch> = RefCell::new(Scratch {
                queue: bytemuck::zeroed_box(),
                sizes: bytemuck::zeroed_box(),
                counts: bytemuck::zeroed_box(),
                size_counts: bytemuck::zeroed_box(),
            });
        }
        SCRATCH.with_borrow_mut(act)
    }
}

/// A subproblem renumbered so that the tail comes first.
pub(super) struct Leaf {
    /// The vertices that are not neighbours of each vertex.
    pub allowed: Rows,
    pub tail_size: usize,
    size: usize,
}

impl Leaf {
    pub fn new(rows: &Rows, live: u64, tail: u64) -> Self {
        let mut allowed = [0; 64];
        let mut size = 0;
        for part in [tail, live & !tail] {
            for v in ones(part) {
                allowed[size % 64] = !rows[v];
                size += 1;
            }
        }
        bits::pack(&mut allowed[..size], tail, live & !tail);
        Self { allowed, tail_size: tail.count_ones() as usize, size }
    }

    /// The lowest of the `candidates` in the head, and the candidates without and with it.
    #[inline(always)]
    pub fn step(&self, candidates: u64) -> (usize, u64, u64) {
        let head = candidates & u64::MAX << self.tail_size;
        let (v, without) =
            (head.trailing_zeros() as usize % 64, candidates ^ (head & head.wrapping_neg()));
        (v, without, without & self.allowed[v])
    }

    /// Calls `visit` for each independent set of the head, with the subset of the tail that it
    /// leaves free and its mark: that of the `empty` set, put through `extend` for each member.
    /// Returns the number of sets but the empty one, unless the queue overflows.
    ///
    /// A queue entry is the vertices that may still join some set, at least one of them in the head.
    #[inline(always)]
    pub fn enumerate<Mark: Copy>(
        &self,
        queue: &mut Queue<u64>,
        marks: &mut Queue<Mark>,
        empty: Mark,
        extend: impl Fn(Mark, usize) -> Mark,
        mut visit: impl FnMut(usize, Mark),
    ) -> Option<usize> {
        let tail = !(u64::MAX << self.tail_size);
        let all = u64::MAX >> (64 - self.size);
        visit(tail as usize, empty);
        (queue[0], marks[0]) = (all, empty);
        let (mut next, mut end) = (0, usize::from(all > tail));
        while next < end && end < QUEUE_LENGTH - 2 {
            let (v, without, with) = self.step(queue[next]);
            let (mark, extended) = (marks[next], extend(marks[next], v));
            visit((with & tail) as usize, extended);
            for (candidates, mark) in [(without, mark), (with, extended)] {
                (queue[end % QUEUE_LENGTH], marks[end % QUEUE_LENGTH]) = (candidates, mark);
                end += usize::from(candidates > tail);
            }
            next += 1;
        }
        (next == end).then_some(end)
    }
}

/// Counts sets. Fewer than 64 vertices, or 64 with an edge, cannot overflow.
pub(super) struct Counts<'a>(pub &'a mut Scratch);

impl Kernel for Counts<'_> {
    type Value = Wrapping<1>;
    const TUNING: Tuning = Tuning {
        max_tail: COUNT_TAIL,
        entries_per_set: 12.0,
        max_head_sets: 2800.0,
        ticks_per_set: 2.0,
    };

    fn free(&self, value: Self::Value, vertices: u64) -> Self::Value {
        Wrapping([value.0[0] << vertices.count_ones()])
    }

    fn add_inside(&self, sum: &mut Self::Value, value: &Self::Value, _: usize) {
        sum.add(value);
    }

    fn leaf(&mut self, rows: &Rows, live: u64, tail: u64, ticks: &mut u64) -> Option<Self::Value> {
        let Scratch { queue, counts, .. } = self.0;
        let leaf = Leaf::new(rows, live, tail);
        counts[0] = 1;
        for v in 0..leaf.tail_size {
            let (without, with) = counts[..2 << v].split_at_mut(1 << v);
            bits::add_masked(without, with, leaf.allowed[v] as usize);
        }
        let mut total = 0;
        let sets = leaf.enumerate(
            queue,
            &mut [(); QUEUE_LENGTH],
            (),
            |(), _| (),
            |free, ()| {
                total += u64::from(counts[free % counts.len()]);
            },
        );
        *ticks += Self::TUNING.ticks(sets.unwrap_or(QUEUE_LENGTH) as f32, tail);
        sets.map(|_| Wrapping([total]))
    }
}

/// Counts sets by size.
pub(super) struct Sizes<'a>(pub &'a mut Scratch);

impl Kernel for Sizes<'_> {
    type Value = Polynomial<Wrapping<1>>;
    const TUNING: Tuning = Tuning {
        max_tail: SIZE_TAIL,
        entries_per_set: 3.0,
        max_head_sets: 1000.0,
        ticks_per_set: 4.5,
    };

    fn free(&self, mut value: Self::Value, vertices: u64) -> Self::Value {
        for _ in ones(vertices) {
            value.coefficients.push(Wrapping::zero());
            for size in (1..value.coefficients.len()).rev() {
                let smaller = value.coefficients[size - 1];
                value.coefficients[size].add(&smaller);
            }
        }
        value
    }

    fn add_inside(&self, sum: &mut Self::Value, value: &Self::Value, _: usize) {
        sum.add_shifted(&value.coefficients, 1);
    }

    fn leaf(&mut self, rows: &Rows, live: u64, tail: u64, ticks: &mut u64) -> Option<Self::Value> {
        // A queue that does not overflow holds no set of this size, as it holds all its subsets.
        const HEAD_SIZES: usize = QUEUE_LENGTH.ilog2() as usize + 2;
        let Scratch { queue, sizes, size_counts, .. } = self.0;
        let leaf = Leaf::new(rows, live, tail);
        // No count exceeds C(9, 4), so the bytes add as one number without carries.
        size_counts[0] = 1u128.to_le_bytes();
        for v in 0..leaf.tail_size {
            for subset in 0..1 << v {
                let at = |subset: usize| u128::from_le_bytes(size_counts[subset]);
                let sum = at(subset) + (at(subset & leaf.allowed[v] as usize) << 8);
                size_counts[subset | 1 << v] = sum.to_le_bytes();
            }
        }
        let mut sums = [[0u32; 16]; HEAD_SIZES];
        let sets = leaf.enumerate(
            queue,
            sizes,
            0,
            |size, _| size + 1,
            |free, size| {
                let counts = size_counts[free % size_counts.len()];
                for (sum, count) in
                    sums[usize::from(size) % HEAD_SIZES].iter_mut().zip(counts).take(12)
                {
                    *sum += u32::from(count);
                }
            },
        );
        *ticks += Self::TUNING.ticks(sets.unwrap_or(QUEUE_LENGTH) as f32, tail);
        sets?;
        let mut total = Polynomial::zero();
        for (size, sums) in sums.iter().enumerate().take_while(|(_, sums)| sums[0] > 0) {
            let length = sums.iter().take_while(|&&sum| sum > 0).count();
            total.add_shifted(&sums.map(|sum| Wrapping([sum.into()]))[..length], size);
        }
        Some(total)
    }
}
