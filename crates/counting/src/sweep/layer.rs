//! The states between two operations, in buckets that fit the cache.
//!
//! Invariant: during a stage, the bucket of a key depends only on bits that no operation of the
//! stage changes. So equal keys always meet, and each bucket goes through the stage on its own.

use std::ops::Range;

use super::keys;
use super::program::{Op, Program};
use crate::meter::{self, Halt, Lease, Meter};

const MAX_BUCKET_BITS: u32 = 12;
const SAMPLE_SIZE: usize = 256;

/// Some states: a key and a payload for each.
pub(super) struct Bucket<'a, T> {
    pub keys: Vec<u64>,
    pub payload: Vec<T>,
    pub lease: Lease<'a>,
}

/// How to deal keys into 2^`bits` buckets.
pub(super) struct Grouping {
    mask: Vec<u64>,
    bits: u32,
}

/// Operations that the buckets go through without meeting: one branch, or a run of decisions.
pub(super) struct Segment {
    /// What must be done to the buckets first.
    pub grouping: Option<Grouping>,
    pub ops: Range<usize>,
}

/// Cuts a chain into segments.
pub(super) struct Schedule<'a> {
    program: &'a Program,
    pub remaining: Range<usize>,
    stage_end: usize,
    states_at_last_stage: usize,
}

impl<'a> Schedule<'a> {
    pub fn new(program: &'a Program, chain: Range<usize>) -> Self {
        Self { program, stage_end: chain.start, remaining: chain, states_at_last_stage: 0 }
    }

    /// The next segment, for buckets that should hold about `bucket_size` states.
    pub fn next<T>(&mut self, layer: &[Bucket<'_, T>], bucket_size: usize) -> Segment {
        let start = self.remaining.start;
        let grouping =
            if start >= self.stage_end { self.begin_stage(layer, bucket_size) } else { None };
        let is_branch = |&op: &usize| matches!(self.program.ops[op], Op::Branch { .. });
        self.remaining.start = match (start..self.stage_end).find(is_branch) {
            Some(op) if op == start => self.program.after(op),
            branch => branch.unwrap_or(self.stage_end),
        };
        Segment { grouping, ops: start..self.remaining.start }
    }

    fn begin_stage<T>(&mut self, layer: &[Bucket<'_, T>], bucket_size: usize) -> Option<Grouping> {
        let (program, words, end) = (self.program, self.program.words, self.remaining.end);
        let states: usize = layer.iter().map(|bucket| bucket.keys.len() / words).sum();
        let growing = states > 2 * std::mem::replace(&mut self.states_at_last_stage, states);
        let chain = program.chain(self.remaining.clone());
        let mut mask = vec![u64::MAX; words];
        if states < 2 * bucket_size {
            self.stage_end = chain.take(3).last().map_or(end, |op| program.after(op));
            return (layer.len() > 1).then_some(Grouping { mask, bits: 0 });
        }

        // The stage goes on while the bits that it leaves alone still tell the keys apart.
        let bits = (states / bucket_size).ilog2().min(MAX_BUCKET_BITS);
        let all_keys = layer.iter().flat_map(|bucket| bucket.keys.chunks_exact(words));
        let sample: Vec<u64> =
            all_keys.step_by(states.div_ceil(SAMPLE_SIZE)).flatten().copied().collect();
        let pairs = (sample.len() / words).pow(2) / 2;
        let max_collisions = pairs >> bits.saturating_sub(1).clamp(2, 9);
        for op in chain.take(if growing { 4 } else { 24 }) {
            let masks = program.masks(op);
            let set = if matches!(program.ops[op], Op::Decide(_)) { masks.set } else { masks.drop };
            let mut narrower = mask.clone();
            for (word, (set, drop)) in narrower.iter_mut().zip(set.iter().zip(masks.drop)) {
                *word &= !(set | drop);
            }
            if op > self.remaining.start && collisions(&sample, words, &narrower) > max_collisions {
                break;
            }
            (mask, self.stage_end) = (narrower, program.after(op));
        }
        Some(Grouping { mask, bits })
    }
}

/// About the number of pairs of keys that agree under `mask`.
fn collisions(sample: &[u64], words: usize, mask: &[u64]) -> usize {
    let mut counts = [0u16; 1 << MAX_BUCKET_BITS];
    let earlier = |number: u16| {
        counts[usize::from(number)] += 1;
        usize::from(counts[usize::from(number)]) - 1
    };
    keys::spread(sample, words, mask, MAX_BUCKET_BITS).into_iter().map(earlier).sum()
}

impl Grouping {
    /// Deals the states into new buckets. Each state takes `state_bytes` of memory.
    pub fn apply<'a, T: Send>(
        &self,
        layer: Vec<Bucket<'a, T>>,
        state_bytes: usize,
        threaded: bool,
        meter: &'a Meter<'a>,
    ) -> Result<Vec<Bucket<'a, T>>, Halt> {
        let words = self.mask.len();
        let dealers = if threaded { rayon::current_num_threads().min(layer.len()) } else { 1 };
        let mut hands: Vec<Vec<_>> = (0..dealers).map(|_| Vec::new()).collect();
        layer
            .into_iter()
            .enumerate()
            .for_each(|(index, bucket)| hands[index % dealers].push(bucket));
        let dealt = meter::map_all(hands, threaded, |hand| {
            let spread =
                |bucket: &Bucket<'_, T>| keys::spread(&bucket.keys, words, &self.mask, self.bits);
            let targets: Vec<_> = hand.iter().map(spread).collect();
            let mut sizes = vec![0; 1 << self.bits];
            targets.iter().flatten().for_each(|&target| sizes[usize::from(target)] += 1);
            let mut piles: Vec<_> = sizes
                .iter()
                .map(|&size| (Vec::with_capacity(size * words), Vec::with_capacity(size)))
                .collect();
            for (bucket, targets) in hand.into_iter().zip(targets) {
                meter.control.check()?;
                for ((key, payload), target) in
                    bucket.keys.chunks_exact(words).zip(bucket.payload).zip(targets)
                {
                    let pile: &mut (Vec<u64>, Vec<T>) = &mut piles[usize::from(target)];
                    key.iter().for_each(|&word| pile.0.push(word));
                    pile.1.push(payload);
                }
            }
            Ok(piles.into_iter())
        });
        let mut dealt = dealt?;
        let piles =
            (0..1 << self.bits).map(|_| dealt.iter_mut().filter_map(Iterator::next).collect());
        let mut layer =
            meter::map_all(piles.collect(), threaded, |piles: Vec<(Vec<u64>, Vec<T>)>| {
                let joined = piles.into_iter().reduce(|mut joined, mut pile| {
                    joined.0.reserve_exact(pile.0.len());
                    joined.1.reserve_exact(pile.1.len());
                    joined.0.append(&mut pile.0);
                    joined.1.append(&mut pile.1);
                    joined
                });
                let (keys, payload) = joined.unwrap_or_default();
                let mut lease = meter.lease();
                lease.resize(payload.len() * state_bytes)?;
                Ok(Bucket { keys, payload, lease })
            })?;
        layer.retain(|bucket| !bucket.keys.is_empty());
        Ok(layer)
    }
}
