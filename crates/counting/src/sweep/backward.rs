//! Counts a side branch under many states at once.
//!
//! A first pass records where each state leads. A second goes back along the record, with the
//! invariant that a state's value is the weighted count of the ways to finish from it.

use std::ops::Range;

use super::forward::STRIDE;
use super::keys::{self, Transition};
use super::layer::Bucket;
use super::program::Op;
use super::schedule::Schedule;
use super::{Sweep, cost, value_bytes};
use crate::algebra::Semiring;
use crate::meter::{self, Halt, Lease};

/// A side branch with a long chain of its own and no more states than this runs forwards from
/// each, in strides. One that is only bushy must not, as that would repeat at every level.
const MAX_FORWARD_STATES: usize = 64;

/// What a branch does to the states of one bucket.
pub(super) struct Fork<'a, R> {
    /// The successor of each state on the main chain.
    pub main: Vec<u32>,
    /// The index in `counts` of each state.
    side: Vec<u32>,
    counts: Vec<R>,
    _lease: Lease<'a>,
}

impl<R> Fork<'_, R> {
    /// For each state, its successor and the count of the side branch.
    pub fn terms(&self) -> impl Iterator<Item = (usize, &R)> {
        self.main
            .iter()
            .zip(&self.side)
            .map(|(&to, &side)| (to as usize, &self.counts[side as usize]))
    }
}

/// The keys of a bucket after a branch, and the way to them.
type KeysAndFork<'a, R> = (Vec<u64>, Fork<'a, R>);

/// The bucket that a state was in, and its index there.
type Origin = (u32, u32);

/// What happened to each bucket in one segment.
enum Record<'a, R> {
    Regrouped { origins: Vec<Vec<Origin>>, old_sizes: Vec<usize>, _lease: Lease<'a> },
    Decided { ops: Range<usize>, ways: Vec<(Vec<Transition>, Lease<'a>)> },
    Forked(Vec<Fork<'a, R>>),
}

impl<'a, R: Semiring> Sweep<'a, R> {
    /// What the branch `op` does to each bucket.
    pub(super) fn fork<T: Sync>(
        &self,
        op: usize,
        layer: &[Bucket<'a, T>],
    ) -> Result<Vec<KeysAndFork<'a, R>>, Halt> {
        let (words, masks) = (self.program.words, self.program.masks(op));
        let projected =
            meter::map_all(layer.iter().collect(), R::THREADED, |bucket: &Bucket<'a, T>| {
                let (side_keys, side) = keys::project(&bucket.keys, words, masks.set, true);
                let (main_keys, main) = keys::project(&bucket.keys, words, masks.drop, false);
                let (mut lease, mut side_lease) = (self.meter.lease(), self.meter.lease());
                lease.resize(
                    8 * (main.len() + main_keys.len()) + side_keys.len() / words * size_of::<R>(),
                )?;
                side_lease.resize(8 * side_keys.len())?;
                let start = Bucket { keys: side_keys, payload: Vec::new(), lease: side_lease };
                Ok((start, (main_keys, Fork { main, side, counts: Vec::new(), _lease: lease })))
            })?;
        let (starts, mut forks): (Vec<_>, Vec<_>) = projected.into_iter().unzip();
        let side = op + 1..self.program.after(op);
        let counts = match &starts[..] {
            [start]
                if R::FAST_PRODUCTS
                    && self.program.chain(side.clone()).nth(STRIDE).is_some()
                    && start.keys.len() <= MAX_FORWARD_STATES * words =>
            {
                let count = |key| self.count_forward(side.clone(), key);
                vec![meter::map_all(start.keys.chunks_exact(words).collect(), R::THREADED, count)?]
            }
            _ => self.backward(side, starts)?,
        };
        forks.iter_mut().zip(counts).for_each(|((_, fork), counts)| fork.counts = counts);
        Ok(forks)
    }

    /// The count of `chain` under each key of each bucket.
    fn backward(
        &self,
        chain: Range<usize>,
        layer: Vec<Bucket<'a, Origin>>,
    ) -> Result<Vec<Vec<R>>, Halt> {
        let (records, sizes) = self.record(chain, layer)?;
        let mut values: Vec<Vec<R>> = sizes.into_iter().map(|size| vec![R::one(); size]).collect();
        let mut lease = self.meter.lease();
        for record in records.into_iter().rev() {
            lease
                .resize(values.iter().map(|values| 2 * values.len() * value_bytes(values)).sum())?;
            values = match record {
                Record::Regrouped { origins, old_sizes, .. } => {
                    let mut old: Vec<_> =
                        old_sizes.into_iter().map(|size| vec![R::zero(); size]).collect();
                    for (values, origins) in values.into_iter().zip(origins) {
                        for (value, (bucket, index)) in values.into_iter().zip(origins) {
                            old[bucket as usize][index as usize] = value;
                        }
                    }
                    old
                }
                Record::Decided { ops, ways } => meter::map_all(
                    values.into_iter().zip(ways).collect(),
                    R::THREADED,
                    |(values, (ways, _))| {
                        let mut steps = ops.clone().zip(ways).rev();
                        steps.try_fold(values, |values, (op, way)| {
                            self.pull_decision(op, &way, &values)
                        })
                    },
                )?,
                Record::Forked(forks) => meter::map_all(
                    values.into_iter().zip(forks).collect(),
                    R::THREADED,
                    |(values, fork)| {
                        self.spend(3 * fork.main.len(), value_bytes(&values))?;
                        Ok(fork.terms().map(|(to, factor)| values[to].mul(factor)).collect())
                    },
                )?,
            };
        }
        Ok(values)
    }

    /// The record of `chain`, and the number of states that each bucket ends with.
    fn record(
        &self,
        chain: Range<usize>,
        mut layer: Vec<Bucket<'a, Origin>>,
    ) -> Result<(Vec<Record<'a, R>>, Vec<usize>), Halt> {
        let words = self.program.words;
        let sizes = |layer: &[Bucket<'a, Origin>]| -> Vec<usize> {
            layer.iter().map(|bucket| bucket.keys.len() / words).collect()
        };
        let mut schedule = Schedule::new(self.program, chain);
        let mut records = Vec::new();
        while !schedule.remaining.is_empty() {
            let segment = schedule.next(&layer, self.bucket_size(size_of::<R>()));
            if let Some(grouping) = segment.grouping {
                let old_sizes = sizes(&layer);
                let mut lease = self.meter.lease();
                lease.resize(size_of::<Origin>() * old_sizes.iter().sum::<usize>())?;
                for ((bucket, &size), number) in layer.iter_mut().zip(&old_sizes).zip(0..) {
                    bucket.payload = (0..size as u32).map(|index| (number, index)).collect();
                }
                layer = grouping.apply(layer, 8 * words, R::THREADED, self.meter)?;
                let origins =
                    layer.iter_mut().map(|bucket| std::mem::take(&mut bucket.payload)).collect();
                records.push(Record::Regrouped { origins, old_sizes, _lease: lease });
            }
            if let Op::Branch { .. } = self.program.ops[segment.ops.start] {
                let (keys, forks): (Vec<_>, _) =
                    self.fork(segment.ops.start, &layer)?.into_iter().unzip();
                layer.iter_mut().zip(keys).for_each(|(bucket, keys)| bucket.keys = keys);
                records.push(Record::Forked(forks));
                continue;
            }
            let ways = meter::map_all(
                layer.iter_mut().collect(),
                R::THREADED,
                |bucket: &mut Bucket<'a, Origin>| {
                    let (mut ways, mut lease) =
                        (Vec::with_capacity(segment.ops.len()), self.meter.lease());
                    for op in segment.ops.clone() {
                        let (keys, mut way) =
                            keys::decide(&bucket.keys, words, self.program.masks(op));
                        way.inside.shrink_to_fit();
                        self.spend(way.outside.len() + way.inside.len(), 0)?;
                        lease.grow(way.bytes())?;
                        bucket.lease.resize(8 * keys.len())?;
                        bucket.keys = keys;
                        ways.push(way);
                    }
                    Ok((ways, lease))
                },
            )?;
            records.push(Record::Decided { ops: segment.ops, ways });
        }
        Ok((records, sizes(&layer)))
    }

    fn pull_decision(&self, op: usize, way: &Transition, next: &[R]) -> Result<Vec<R>, Halt> {
        let weight = &self.weights[self.program.vertex(op)];
        self.meter.spend::<R>(cost::of_return(way.outside.len(), value_bytes(next)))?;
        let outside = way.outside.iter().map(|&to| &next[to as usize]);
        let mut values: Vec<R> = if weight.outside.is_one() {
            outside.cloned().collect()
        } else {
            outside.map(|value| value.mul(&weight.outside)).collect()
        };
        let inside = way.inside.iter().map(|&(from, to)| (from as usize, &next[to as usize]));
        if weight.inside.is_one() {
            inside.for_each(|(from, value)| values[from].add(value));
        } else {
            inside.for_each(|(from, value)| values[from].add_product(value, &weight.inside));
        }
        Ok(values)
    }
}
