//! 256 random bits of any probability, for one load and 32 fresh random bits.
//!
//! The pool has a ring of bytes for each probability j/256, in which every bit position is set in
//! exactly that share of the bytes. So each bit of a read at a uniform offset has exactly that
//! probability, and a random choice between two adjacent rings gives those in between. One lane's
//! bits are independent from read to read, which is all that unbiasedness needs. Two lanes are
//! correlated by about 1/√2048 with either sign, which widens the true error by a few percent.

use std::sync::LazyLock;

use rand::RngExt;
use rand::seq::SliceRandom;
use vsets_graph_core::random::stream;

use super::lanes::{LANES, Lanes};

const LEVELS: usize = 256;
const RING_BITS: u32 = 11;
const RING: usize = 1 << RING_BITS;
const DITHER_BITS: u32 = u32::BITS - RING_BITS;
const READ: usize = LANES / 8;
/// A ring is followed by a copy of its start, so that a read never wraps.
const STRIDE: usize = RING + READ;

/// A probability, in units of 2^-29.
#[derive(Clone, Copy)]
pub struct Chance(u32);

impl Chance {
    #[inline(always)]
    pub fn new(probability: f64) -> Self {
        Self((probability.clamp(0.0, 1.0) * (LEVELS << DITHER_BITS) as f64 + 0.5) as u32)
    }

    /// Where in the pool to read, given 32 random bits.
    #[inline(always)]
    pub fn place(self, bits: u32) -> u32 {
        let level = (self.0 + (bits >> RING_BITS)) >> DITHER_BITS;
        level * STRIDE as u32 + bits % RING as u32
    }
}

pub struct Pool(Vec<u8>);

pub static POOL: LazyLock<Pool> = LazyLock::new(|| {
    let mut random = stream(0, &[]);
    let mut pool = vec![0; (LEVELS + 1) * STRIDE];
    let mut ring = [0u8; RING];
    for level in 0..=LEVELS / 2 {
        for (at, flip) in [(level, 0), (LEVELS - level, 0xff)] {
            let (body, tail) = pool[at * STRIDE..][..STRIDE].split_at_mut(RING);
            body.iter_mut().zip(&ring).for_each(|(to, from)| *to = from ^ flip);
            tail.copy_from_slice(&body[..READ]);
        }
        for bit in (0..8).map(|position| 1 << position) {
            let mut missing = RING / LEVELS;
            while missing > 0 {
                let byte = &mut ring[random.random_range(0..RING)];
                missing -= usize::from(*byte & bit == 0);
                *byte |= bit;
            }
        }
        // Fresh neighbours keep chance correlations from lasting through the schedule.
        let _ = ring.partial_shuffle(&mut random, RING / 4);
        ring.rotate_left(RING / 4);
    }
    Pool(pool)
});

impl Pool {
    #[inline(always)]
    pub fn read(&self, place: u32) -> Lanes {
        let start = place as usize;
        Lanes(bytemuck::pod_read_unaligned(&self.0[start..start + READ]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::anneal::lanes::count_by_lane;

    fn ring(level: usize) -> Vec<Lanes> {
        let chance = Chance::new(level as f64 / LEVELS as f64);
        (0..RING as u32).map(|bits| POOL.read(chance.place(bits))).collect()
    }

    #[test]
    fn every_lane_has_exactly_the_chance_of_its_ring() {
        for level in 0..=LEVELS {
            assert_eq!(count_by_lane(&ring(level)), [(level * RING / LEVELS) as f64; LANES]);
        }
    }

    #[test]
    fn lanes_together_vary_as_independent_ones_do() {
        let inflation = |level: usize| {
            let mean = (level * LANES / LEVELS) as f64;
            let squares =
                ring(level).into_iter().map(|mask| (f64::from(mask.count()) - mean).powi(2));
            squares.sum::<f64>() / RING as f64 / (mean * (1.0 - level as f64 / LEVELS as f64))
        };
        for first in (1..LEVELS / 2).step_by(16) {
            let mean = (first..first + 16).map(inflation).sum::<f64>() / 16.0;
            assert!((0.8..1.2).contains(&mean), "levels from {first}: {mean}");
        }
    }
}
