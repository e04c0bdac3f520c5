//! Counts a chain under many first states at once, as a side branch needs.
//!
//! It goes back along the record of where each state leads, with the invariant that a state's
//! value is the weighted count of the ways to finish from it.

use std::ops::Range;

use super::keys::{self, Transition};
use super::layer::Bucket;
use super::trail::{Fork, Leg, Origin, Passage, Record, Trail};
use super::{STRIDE, Sweep, cost, value_bytes};
use crate::algebra::Semiring;
use crate::meter::{self, Halt};

/// A side branch with a long chain of its own and no more states than this runs forwards from
/// each, in strides. One that is only bushy must not, as that would repeat at every level.
const MAX_FORWARD_STATES: usize = 64;

/// The keys of each bucket after a branch, and the way to them.
type Forks<'a, R> = Vec<(Vec<u64>, Fork<'a, R>)>;

impl<'a, R: Semiring> Sweep<'a, R> {
    /// What the branch `op` does to each bucket, and the trail of its side.
    pub(super) fn fork<T: Sync>(
        &self,
        op: usize,
        layer: &[Bucket<'a, T>],
    ) -> Result<(Forks<'a, R>, Trail<'a, R>), Halt> {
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
        let (counts, trail) = match &starts[..] {
            [start]
                if R::FAST_PRODUCTS
                    && !self.keeps_trails
                    && self.program.chain(side.clone()).nth(STRIDE).is_some()
                    && start.keys.len() <= MAX_FORWARD_STATES * words =>
            {
                let count = |key| self.count_forward(side.clone(), key);
                let keys = start.keys.chunks_exact(words).collect();
                (vec![meter::map_all(keys, R::THREADED, count)?], Trail::new())
            }
            _ => self.backward(side, starts)?,
        };
        forks.iter_mut().zip(counts).for_each(|((_, fork), counts)| fork.counts = counts);
        Ok((forks, trail))
    }

    /// The count of `chain` under each key of each bucket.
    pub(super) fn backward(
        &self,
        chain: Range<usize>,
        layer: Vec<Bucket<'a, Origin>>,
    ) -> Result<(Vec<Vec<R>>, Trail<'a, R>), Halt> {
        let (records, sizes) = self.record(chain, layer)?;
        let mut values: Vec<Vec<R>> = sizes.into_iter().map(|size| vec![R::one(); size]).collect();
        let (mut lease, mut trail) = (self.meter.lease(), Trail::new());
        for record in records.into_iter().rev() {
            let bytes: usize = values.iter().map(|values| values.len() * value_bytes(values)).sum();
            lease.resize(2 * bytes)?;
            let (mut after, mut kept) = (Vec::new(), self.meter.lease());
            if self.keeps_trails && !matches!(record, Record::Regrouped { .. }) {
                kept.resize(bytes + size_of::<Leg<'a, R>>())?;
                after = values.clone();
            }
            values = self.pull(&record, values)?;
            if self.keeps_trails {
                trail.push(Leg { record, after, _lease: kept });
            }
        }
        Ok((values, trail))
    }

    /// The values before a segment, given those after it.
    fn pull(&self, record: &Record<'a, R>, values: Vec<Vec<R>>) -> Result<Vec<Vec<R>>, Halt> {
        match record {
            Record::Regrouped { origins, old_sizes, .. } => {
                let mut old: Vec<_> = old_sizes.iter().map(|&size| vec![R::zero(); size]).collect();
                for (values, origins) in values.into_iter().zip(origins) {
                    for (value, &(bucket, index)) in values.into_iter().zip(origins) {
                        old[bucket as usize][index as usize] = value;
                    }
                }
                Ok(old)
            }
            Record::Decided { ops, passages } => meter::map_all(
                values.into_iter().zip(passages).collect(),
                R::THREADED,
                |(values, passage)| self.pull_passage(ops.clone(), passage, values),
            ),
            Record::Forked { forks, .. } => meter::map_all(
                values.into_iter().zip(forks).collect(),
                R::THREADED,
                |(values, fork)| {
                    self.spend(3 * fork.main.len(), value_bytes(&values))?;
                    Ok(fork.terms().map(|(to, factor)| values[to].mul(factor)).collect())
                },
            ),
        }
    }

    fn pull_passage(
        &self,
        ops: Range<usize>,
        passage: &Passage<'a>,
        values: Vec<R>,
    ) -> Result<Vec<R>, Halt> {
        match passage {
            Passage::Singly { ways, .. } => (ops.zip(ways).rev())
                .try_fold(values, |values, (op, way)| self.pull_decision(op, way, &values)),
            Passage::ByRows(rows) => {
                self.meter.spend::<R>(cost::of_moves(rows.moves(), value_bytes(&values)))?;
                Ok(rows.pull(values, self.weights))
            }
        }
    }

    pub(super) fn pull_decision(
        &self,
        op: usize,
        way: &Transition,
        next: &[R],
    ) -> Result<Vec<R>, Halt> {
        let weight = &self.weights[self.program.vertex(op)];
        self.meter.spend::<R>(cost::of_return(way.outside.len(), value_bytes(next)))?;
        let zero = R::zero();
        let outside = way.outside.iter().map(|&to| next.get(to as usize).unwrap_or(&zero));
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
