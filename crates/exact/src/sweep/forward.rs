//! Runs a chain from its first operation to its last.
//!
//! Invariant: a state's value is the weighted count of the partial solutions that lead to it.

use std::ops::Range;

use super::keys::Transition;
use super::layer::Bucket;
use super::program::Op;
use super::rows::Arranged;
use super::schedule::Schedule;
use super::{STRIDE, Sweep, cost, keys, value_bytes};
use crate::algebra::Semiring;
use crate::meter::{self, Halt};

/// Strides repeat their operations for each state, so they pay only on values this much longer.
const STRIDE_BYTES_PER_STATE: usize = 1024;

type Layer<'a, R> = Vec<Bucket<'a, R>>;

impl<'a, R: Semiring> Sweep<'a, R> {
    /// The count of a whole chain, given the state in which it starts.
    pub(super) fn count_forward(&self, chain: Range<usize>, key: &[u64]) -> Result<R, Halt> {
        let mut sum = R::zero();
        for bucket in self.forward(chain, key, R::FAST_PRODUCTS)? {
            bucket.payload.into_iter().for_each(|value| sum.absorb(value));
        }
        Ok(sum)
    }

    fn forward(&self, ops: Range<usize>, key: &[u64], strides: bool) -> Result<Layer<'a, R>, Halt> {
        let mut layer =
            vec![Bucket { keys: key.to_vec(), payload: vec![R::one()], lease: self.meter.lease() }];
        let mut schedule = Schedule::new(self.program, ops);
        while !schedule.remaining.is_empty() && !layer.is_empty() {
            let bytes = value_bytes(&layer[0].payload);
            if let [bucket] = &mut layer[..]
                && strides
                && bytes > STRIDE_BYTES_PER_STATE * bucket.payload.len()
                && let Some(end) = self.stride_end(schedule.remaining.clone())
            {
                self.stride(schedule.remaining.start..end, bucket)?;
                layer.retain(|bucket| !bucket.keys.is_empty());
                schedule.remaining.start = end;
                continue;
            }
            let segment = schedule.next(&layer, self.bucket_size(bytes));
            if let Some(grouping) = &segment.grouping {
                layer = grouping.apply(
                    layer,
                    bytes + 8 * self.program.words,
                    R::THREADED,
                    self.meter,
                )?;
            }
            layer = match self.program.ops[segment.ops.start] {
                Op::Branch { .. } => self.push_branch(segment.ops.start, layer)?,
                Op::Decide(_) => self.map_by_rows(&segment, layer, |bucket, rows| match rows {
                    Some(rows) => self.push_rows(&rows, bucket),
                    None => (segment.ops.clone())
                        .try_fold(bucket, |bucket, op| self.push_decision(op, bucket)),
                })?,
            };
            layer.retain(|bucket| !bucket.keys.is_empty());
        }
        Ok(layer)
    }

    /// Gives `bucket` new keys with values of zero, and returns its old values.
    fn restock(
        &self,
        bucket: &mut Bucket<'a, R>,
        keys: Vec<u64>,
        successors: usize,
    ) -> Result<Vec<R>, Halt> {
        let (states, bytes) = (keys.len() / self.program.words, value_bytes(&bucket.payload));
        self.spend(successors, bytes)?;
        bucket.lease.resize(states * bytes + 8 * keys.len())?;
        bucket.keys = keys;
        Ok(std::mem::replace(&mut bucket.payload, vec![R::zero(); states]))
    }

    fn push_rows(&self, rows: &Arranged<'a>, bucket: Bucket<'a, R>) -> Result<Bucket<'a, R>, Halt> {
        let bytes = value_bytes(&bucket.payload);
        self.meter.spend::<R>(cost::of_rows(bucket.keys.len(), rows.moves(), bytes))?;
        let mut lease = self.meter.lease();
        lease.resize(rows.states() * (bytes + 8))?;
        let payload = rows.push(bucket.payload, self.weights);
        Ok(Bucket { keys: rows.keys(), payload, lease })
    }

    fn push_decision(&self, op: usize, mut bucket: Bucket<'a, R>) -> Result<Bucket<'a, R>, Halt> {
        let mut scratch = self.meter.lease();
        scratch
            .resize(bucket.payload.len() * size_of::<R>() + keys::scratch_bytes(&bucket.keys))?;
        let (keys, way) = keys::decide(&bucket.keys, self.program.words, self.program.masks(op));
        let values = self.restock(&mut bucket, keys, way.outside.len() + way.inside.len())?;
        self.push_values(op, &way, values, &mut bucket.payload);
        Ok(bucket)
    }

    /// Adds what `values` hand on to their successors in `next`.
    pub(super) fn push_values(&self, op: usize, way: &Transition, values: Vec<R>, next: &mut [R]) {
        let weight = &self.weights[self.program.vertex(op)];
        let inside = way.inside.iter().map(|&(from, to)| (&values[from as usize], to as usize));
        if weight.inside.is_one() {
            inside.for_each(|(value, to)| next[to].add(value));
        } else {
            inside.for_each(|(value, to)| next[to].add_product(value, &weight.inside));
        }
        let outside = values.into_iter().zip(&way.outside).filter(|&(_, &to)| to != keys::NOWHERE);
        if weight.outside.is_one() {
            outside.for_each(|(value, &to)| next[to as usize].absorb(value));
        } else {
            outside.for_each(|(value, &to)| next[to as usize].add_product(&value, &weight.outside));
        }
    }

    fn push_branch(&self, op: usize, layer: Layer<'a, R>) -> Result<Layer<'a, R>, Halt> {
        let (forks, _) = self.fork(op, &layer)?;
        meter::map_all(
            layer.into_iter().zip(forks).collect(),
            R::THREADED,
            |(mut bucket, (keys, fork))| {
                let values = self.restock(&mut bucket, keys, 3 * fork.main.len())?;
                for (value, (to, factor)) in values.iter().zip(fork.terms()) {
                    bucket.payload[to].add_product(value, factor);
                }
                Ok(bucket)
            },
        )
    }

    /// Where a stride from the start of `ops` ends, unless a long branch comes first.
    fn stride_end(&self, ops: Range<usize>) -> Option<usize> {
        let ends = self.program.chain(ops.clone()).map(|op| self.program.after(op));
        ends.take_while(|&end| end - ops.start <= STRIDE).last()
    }

    /// Runs `ops` from each state with a value of one, and only then multiplies by the real
    /// values. Adding long values at every step would take time quadratic in the chain's length.
    fn stride(&self, ops: Range<usize>, bucket: &mut Bucket<'a, R>) -> Result<(), Halt> {
        let words = self.program.words;
        let starts = bucket.keys.chunks_exact(words).zip(&bucket.payload).collect();
        let ends = meter::map_all(starts, R::THREADED, |(key, value): (&[u64], &R)| {
            let mut layer = self.forward(ops.clone(), key, false)?;
            layer.iter_mut().flat_map(|end| &mut end.payload).for_each(|end| *end = value.mul(end));
            Ok(layer)
        })?;
        let all_keys: Vec<u64> = ends.iter().flatten().flat_map(|end| &end.keys).copied().collect();
        let (keys, indices) = keys::distinct(&all_keys, words);
        self.restock(bucket, keys, indices.len())?;
        for (value, to) in ends.into_iter().flatten().flat_map(|end| end.payload).zip(indices) {
            bucket.payload[to as usize].absorb(value);
        }
        Ok(())
    }
}
