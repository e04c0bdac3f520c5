//! One bit for each of 256 chains, and counters that add such bits lane by lane.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use multiversion::multiversion;

/// The number of chains that run side by side.
pub const LANES: usize = 256;

/// One number for each lane.
pub type PerLane = [f64; LANES];

/// One bit for each lane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(32))]
pub struct Lanes(pub [u64; LANES / 64]);

macro_rules! wordwise {
    ($operator:ident, $method:ident) => {
        impl $operator for Lanes {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let (Self([a, b, c, d]), Self([e, f, g, h])) = (self, other);
                Self([a.$method(e), b.$method(f), c.$method(g), d.$method(h)])
            }
        }
    };
}
wordwise!(BitAnd, bitand);
wordwise!(BitOr, bitor);
wordwise!(BitXor, bitxor);

impl Not for Lanes {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::ALL
    }
}

impl Lanes {
    pub const NONE: Self = Self([0; LANES / 64]);
    pub const ALL: Self = Self([!0; LANES / 64]);

    pub fn has(&self, lane: usize) -> bool {
        self.0[lane / 64] >> (lane % 64) & 1 == 1
    }

    pub fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// The logarithms of the weights, with the lanes that are not set made to weigh nothing.
    pub fn keep(&self, ln_weights: PerLane) -> PerLane {
        std::array::from_fn(
            |lane| if self.has(lane) { ln_weights[lane] } else { f64::NEG_INFINITY },
        )
    }

    /// Adds `amount` to the entries of the lanes that are set.
    #[inline(always)]
    pub fn add_to(self, totals: &mut PerLane, amount: f64) {
        for (word, totals) in self.0.into_iter().zip(totals.as_chunks_mut::<64>().0) {
            for (bit, total) in totals.iter_mut().enumerate() {
                *total += if word & (1 << bit) == 0 { 0.0 } else { amount };
            }
        }
    }
}

impl FromIterator<usize> for Lanes {
    fn from_iter<I: IntoIterator<Item = usize>>(lanes: I) -> Self {
        let mut words = [0; LANES / 64];
        lanes.into_iter().for_each(|lane| words[lane / 64] |= 1 << (lane % 64));
        Self(words)
    }
}

/// The vertices whose bit is set in one lane.
pub fn members(states: &[Lanes], lane: usize) -> Vec<usize> {
    (0..states.len()).filter(|&v| states[v].has(lane)).collect()
}

const BLOCK: usize = 16;
const PLANES: usize = 40;

/// A binary counter for each lane, stored as one plane for each digit.
///
/// It is a Harley-Seal adder of two levels, and takes five operations for each input.
#[derive(Clone)]
pub struct Counter {
    planes: [Lanes; PLANES],
    /// Carries out of the four lowest planes, which wait until they fill a block.
    sixteens: [Lanes; BLOCK],
    waiting: usize,
}

impl Default for Counter {
    fn default() -> Self {
        Self { planes: [Lanes::NONE; PLANES], sixteens: [Lanes::NONE; BLOCK], waiting: 0 }
    }
}

impl Counter {
    #[inline(always)]
    pub fn add(&mut self, inputs: &[Lanes]) {
        let (blocks, rest) = inputs.as_chunks::<BLOCK>();
        for block in blocks {
            let carry = add_block(&mut self.planes[..4], block);
            self.push(carry);
        }
        if !rest.is_empty() {
            let block = std::array::from_fn(|i| rest.get(i).copied().unwrap_or_default());
            let carry = add_block(&mut self.planes[..4], &block);
            self.push(carry);
        }
    }

    #[inline(always)]
    fn push(&mut self, carry: Lanes) {
        self.sixteens[self.waiting] = carry;
        self.waiting += 1;
        if self.waiting == BLOCK {
            self.settle();
        }
    }

    #[inline(always)]
    fn settle(&mut self) {
        self.waiting = 0;
        let mut carry = add_block(&mut self.planes[4..8], &self.sixteens);
        for plane in &mut self.planes[8..] {
            if carry == Lanes::NONE {
                break;
            }
            (*plane, carry) = (*plane ^ carry, *plane & carry);
        }
    }

    /// The counts, which then start again from zero.
    #[inline(always)]
    pub fn take(&mut self) -> PerLane {
        self.sixteens[self.waiting..].fill(Lanes::NONE);
        self.settle();
        let mut counts = [0.0; LANES];
        for (digit, plane) in self.planes.iter_mut().enumerate() {
            if *plane != Lanes::NONE {
                std::mem::take(plane).add_to(&mut counts, (1u64 << digit) as f64);
            }
        }
        counts
    }
}

/// Adds sixteen inputs to four planes, and returns the carry out of them.
#[inline(always)]
fn add_block(planes: &mut [Lanes], inputs: &[Lanes; BLOCK]) -> Lanes {
    #[inline(always)]
    fn add_two(plane: &mut Lanes, a: Lanes, b: Lanes) -> Lanes {
        let odd = a ^ b;
        let carry = (a & b) | (odd & *plane);
        *plane = *plane ^ odd;
        carry
    }
    #[inline(always)]
    fn add_four(planes: &mut [Lanes], inputs: &[Lanes]) -> Lanes {
        let a = add_two(&mut planes[0], inputs[0], inputs[1]);
        let b = add_two(&mut planes[0], inputs[2], inputs[3]);
        add_two(&mut planes[1], a, b)
    }
    #[inline(always)]
    fn add_eight(planes: &mut [Lanes], inputs: &[Lanes]) -> Lanes {
        let (a, b) = (add_four(planes, &inputs[..4]), add_four(planes, &inputs[4..]));
        add_two(&mut planes[2], a, b)
    }
    let (a, b) = (add_eight(planes, &inputs[..8]), add_eight(planes, &inputs[8..]));
    add_two(&mut planes[3], a, b)
}

/// For each lane, how many of `inputs` have its bit set.
#[multiversion(targets("x86_64+avx2"))]
pub fn count_by_lane(inputs: &[Lanes]) -> PerLane {
    let mut counter = Counter::default();
    counter.add(inputs);
    counter.take()
}

#[cfg(test)]
mod tests {
    use rand::Rng;
    use vsets_graph_core::random::stream;

    use super::*;

    #[test]
    fn the_counter_agrees_with_counting_each_lane() {
        let mut random = stream(1, &[]);
        let mut counter = Counter::default();
        for (length, piece) in [(0, 1), (5, 2), (256, 16), (5000, 37), (17, 17)] {
            let inputs: Vec<_> =
                (0..length).map(|_| Lanes(std::array::from_fn(|_| random.next_u64()))).collect();
            inputs.chunks(piece).for_each(|piece| counter.add(piece));
            let plain = std::array::from_fn(|lane| members(&inputs, lane).len() as f64);
            assert_eq!(counter.take(), plain);
        }
    }
}
