//! Finds where the states of a chain lead, for passes that then need no keys.

use std::ops::Range;

use super::keys;
use super::layer::{Bucket, Grouping};
use super::program::Op;
use super::rows::Arranged;
use super::schedule::Schedule;
use super::trail::{Origin, Passage, Record};
use super::{Sweep, cost};
use crate::algebra::Semiring;
use crate::meter::Halt;

type Layer<'a> = Vec<Bucket<'a, Origin>>;

impl<'a, R: Semiring> Sweep<'a, R> {
    /// The record of `chain`, and the number of states that each bucket ends with.
    pub(super) fn record(
        &self,
        chain: Range<usize>,
        mut layer: Layer<'a>,
    ) -> Result<(Vec<Record<'a, R>>, Vec<usize>), Halt> {
        let mut schedule = Schedule::new(self.program, chain);
        let mut records = Vec::new();
        while !schedule.remaining.is_empty() {
            let segment = schedule.next(&layer, self.bucket_size(size_of::<R>()));
            if let Some(grouping) = &segment.grouping {
                records.push(self.record_grouping(grouping, &mut layer)?);
            }
            if let Op::Branch { .. } = self.program.ops[segment.ops.start] {
                let (forks, side) = self.fork(segment.ops.start, &layer)?;
                let (keys, forks): (Vec<_>, _) = forks.into_iter().unzip();
                layer.iter_mut().zip(keys).for_each(|(bucket, keys)| bucket.keys = keys);
                records.push(Record::Forked { forks, side });
                continue;
            }
            let passed = self.map_by_rows(&segment, layer, |mut bucket, rows| {
                let passage = match rows {
                    Some(rows) => self.record_rows(rows, &mut bucket)?,
                    None => self.record_singly(segment.ops.clone(), &mut bucket)?,
                };
                Ok((bucket, passage))
            })?;
            let passages;
            (layer, passages) = passed.into_iter().unzip();
            records.push(Record::Decided { ops: segment.ops, passages });
        }
        Ok((records, self.sizes(&layer)))
    }

    fn sizes(&self, layer: &Layer<'a>) -> Vec<usize> {
        layer.iter().map(|bucket| bucket.keys.len() / self.program.words).collect()
    }

    fn record_grouping(
        &self,
        grouping: &Grouping,
        layer: &mut Layer<'a>,
    ) -> Result<Record<'a, R>, Halt> {
        let (old_sizes, mut lease) = (self.sizes(layer), self.meter.lease());
        lease.resize(size_of::<Origin>() * old_sizes.iter().sum::<usize>())?;
        for ((bucket, &size), number) in layer.iter_mut().zip(&old_sizes).zip(0..) {
            bucket.payload = (0..size as u32).map(|index| (number, index)).collect();
        }
        let key_bytes = 8 * self.program.words;
        *layer = grouping.apply(std::mem::take(layer), key_bytes, R::THREADED, self.meter)?;
        let origins = layer.iter_mut().map(|bucket| std::mem::take(&mut bucket.payload)).collect();
        Ok(Record::Regrouped { origins, old_sizes, _lease: lease })
    }

    fn record_rows(
        &self,
        rows: Arranged<'a>,
        bucket: &mut Bucket<'a, Origin>,
    ) -> Result<Passage<'a>, Halt> {
        self.meter.spend::<R>(cost::of_rows(bucket.keys.len(), 0, 0))?;
        bucket.lease.resize(8 * rows.states())?;
        bucket.keys = rows.keys();
        Ok(Passage::ByRows(rows))
    }

    fn record_singly(
        &self,
        ops: Range<usize>,
        bucket: &mut Bucket<'a, Origin>,
    ) -> Result<Passage<'a>, Halt> {
        let (mut ways, mut lease) = (Vec::with_capacity(ops.len()), self.meter.lease());
        for op in ops {
            let (keys, mut way) =
                keys::decide(&bucket.keys, self.program.words, self.program.masks(op));
            way.inside.shrink_to_fit();
            self.spend(way.outside.len() + way.inside.len(), 0)?;
            lease.grow(way.bytes())?;
            bucket.lease.resize(8 * keys.len())?;
            bucket.keys = keys;
            ways.push(way);
        }
        Ok(Passage::Singly { ways, _lease: lease })
    }
}
