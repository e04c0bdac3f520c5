//! The states between two operations, in buckets that fit the cache.
//!
//! Invariant: during a stage, the bucket of a key depends only on bits that no operation of the
//! stage changes. So equal keys always meet, and each bucket goes through the stage on its own.

use super::keys;
use crate::meter::{self, Halt, Lease, Meter};

pub(super) const MAX_BUCKET_BITS: u32 = 12;
/// A large layer is dealt in this many hands, so that each reuses the memory of the last.
const HANDS: usize = 8;

/// Some states: a key and a payload for each.
pub(super) struct Bucket<'a, T> {
    pub keys: Vec<u64>,
    pub payload: Vec<T>,
    pub lease: Lease<'a>,
}

/// The keys and payloads that one hand has for one new bucket.
type Pile<T> = (Vec<u64>, Vec<T>);

/// How to deal keys into 2^`bits` buckets.
pub(super) struct Grouping {
    mask: Vec<u64>,
    bits: u32,
}

impl Grouping {
    /// Up to `wanted` buckets by the bits of `mask`, unless one is wanted and one is `present`.
    pub fn new(mask: Vec<u64>, wanted: usize, present: usize) -> Option<Self> {
        let bits = wanted.max(1).ilog2().min(MAX_BUCKET_BITS);
        (bits > 0 || present > 1).then_some(Self { mask, bits })
    }

    /// Deals the states into new buckets, in an order that does not depend on the threads. Each
    /// state takes `state_bytes` of memory.
    pub fn apply<'a, T: Send>(
        &self,
        layer: Vec<Bucket<'a, T>>,
        state_bytes: usize,
        threaded: bool,
        meter: &'a Meter<'a>,
    ) -> Result<Vec<Bucket<'a, T>>, Halt> {
        let threads = if threaded { rayon::current_num_threads() } else { 1 };
        let per_hand = layer.len().div_ceil((layer.len() / HANDS).min(HANDS).max(threads));
        let mut buckets = layer.into_iter();
        let hands = std::iter::repeat_with(|| buckets.by_ref().take(per_hand).collect::<Vec<_>>());
        let hands = hands.take_while(|hand| !hand.is_empty()).collect();
        let mut dealt = meter::map_all(hands, threaded, |hand| {
            self.deal(hand, meter).map(IntoIterator::into_iter)
        })?;
        let piles =
            (0..1 << self.bits).map(|_| dealt.iter_mut().filter_map(Iterator::next).collect());
        let mut layer = meter::map_all(piles.collect(), threaded, |piles| {
            let (keys, payload) = self.join(piles);
            let mut lease = meter.lease();
            lease.resize(payload.len() * state_bytes)?;
            Ok(Bucket { keys, payload, lease })
        })?;
        layer.retain(|bucket| !bucket.keys.is_empty());
        Ok(layer)
    }

    fn deal<T>(&self, hand: Vec<Bucket<'_, T>>, meter: &Meter<'_>) -> Result<Vec<Pile<T>>, Halt> {
        let words = self.mask.len();
        let spread =
            |bucket: &Bucket<'_, T>| keys::spread(&bucket.keys, words, &self.mask, self.bits);
        let targets: Vec<_> = hand.iter().map(spread).collect();
        let mut sizes = vec![0; 1 << self.bits];
        targets.iter().flatten().for_each(|&target| sizes[usize::from(target)] += 1);
        let empty = |&size: &usize| (Vec::with_capacity(size * words), Vec::with_capacity(size));
        let mut piles: Vec<Pile<T>> = sizes.iter().map(empty).collect();
        for (bucket, targets) in hand.into_iter().zip(targets) {
            meter.control.check()?;
            let states = bucket.keys.chunks_exact(words).zip(bucket.payload);
            for ((key, payload), target) in states.zip(targets) {
                let pile = &mut piles[usize::from(target)];
                key.iter().for_each(|&word| pile.0.push(word));
                pile.1.push(payload);
            }
        }
        Ok(piles)
    }

    fn join<T>(&self, piles: Vec<Pile<T>>) -> Pile<T> {
        let states: usize = piles.iter().map(|pile| pile.1.len()).sum();
        let joined = piles.into_iter().reduce(|mut joined, mut pile| {
            joined.0.reserve_exact(states * self.mask.len() - joined.0.len());
            joined.1.reserve_exact(states - joined.1.len());
            joined.0.append(&mut pile.0);
            joined.1.append(&mut pile.1);
            joined
        });
        joined.unwrap_or_default()
    }
}
