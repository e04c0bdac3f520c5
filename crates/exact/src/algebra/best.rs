//! Pairs of the highest gain and the count of the terms that reach it, and a few gains below.

use std::cmp::Ordering;

use num_bigint::BigInt;

use super::Semiring;

/// Gains add where counts multiply. Any gain with a count of zero is zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Best<C> {
    pub gain: i128,
    pub count: C,
}

impl<C: Semiring> Best<C> {
    /// Whether terms of this `gain` count. If they beat those so far, these are forgotten.
    #[inline]
    fn admits(&mut self, gain: i128) -> bool {
        match if self.count.is_zero() { Ordering::Greater } else { gain.cmp(&self.gain) } {
            Ordering::Less => return false,
            Ordering::Equal => {}
            Ordering::Greater => *self = Self { gain, count: C::zero() },
        }
        true
    }
}

impl<C: Semiring> Semiring for Best<C> {
    const THREADED: bool = C::THREADED;
    const FAST_PRODUCTS: bool = C::FAST_PRODUCTS;

    #[inline]
    fn zero() -> Self {
        Self { gain: 0, count: C::zero() }
    }

    #[inline]
    fn one() -> Self {
        Self { gain: 0, count: C::one() }
    }

    #[inline]
    fn is_zero(&self) -> bool {
        self.count.is_zero()
    }

    #[inline]
    fn is_one(&self) -> bool {
        self.gain == 0 && self.count.is_one()
    }

    fn from_count(count: u64) -> Self {
        Self { gain: 0, count: C::from_count(count) }
    }

    #[inline]
    fn add(&mut self, other: &Self) {
        if !other.is_zero() && self.admits(other.gain) {
            self.count.add(&other.count);
        }
    }

    #[inline]
    fn add_product(&mut self, value: &Self, factor: &Self) {
        if !value.is_zero() && !factor.is_zero() && self.admits(value.gain + factor.gain) {
            self.count.add_product(&value.count, &factor.count);
        }
    }

    fn heap_bytes(&self) -> usize {
        self.count.heap_bytes()
    }

    fn shared_bytes() -> usize {
        C::shared_bytes()
    }
}

/// Counts that stick at their largest value. Any other result is exact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Saturating(pub u128);

impl Semiring for Saturating {
    #[inline]
    fn zero() -> Self {
        Self(0)
    }

    #[inline]
    fn one() -> Self {
        Self(1)
    }

    #[inline]
    fn is_zero(&self) -> bool {
        self.0 == 0
    }

    #[inline]
    fn is_one(&self) -> bool {
        self.0 == 1
    }

    fn from_count(count: u64) -> Self {
        Self(count.into())
    }

    #[inline]
    fn add(&mut self, other: &Self) {
        self.0 = self.0.saturating_add(other.0);
    }

    #[inline]
    fn add_product(&mut self, value: &Self, factor: &Self) {
        self.add(&if factor.is_one() { *value } else { Self(value.0.saturating_mul(factor.0)) });
    }
}

/// The counts of the highest gain and of the next few below it, up to `depth` in all.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Leading {
    pub gain: i128,
    pub counts: Vec<BigInt>,
    pub depth: usize,
}

impl Semiring for Leading {
    fn zero() -> Self {
        Self { gain: 0, counts: Vec::new(), depth: 1 }
    }

    fn one() -> Self {
        Self { counts: vec![1.into()], ..Self::zero() }
    }

    fn is_zero(&self) -> bool {
        self.counts.is_empty()
    }

    fn is_one(&self) -> bool {
        self.gain == 0 && matches!(&self.counts[..], [count] if count.is_one())
    }

    fn add(&mut self, other: &Self) {
        self.add_product(other, &Self::one());
    }

    fn add_product(&mut self, value: &Self, factor: &Self) {
        if value.is_zero() || factor.is_zero() {
            return;
        }
        let gain = value.gain + factor.gain;
        self.depth = self.depth.max(value.depth).max(factor.depth);
        if self.is_zero() || gain > self.gain {
            let shift = if self.is_zero() { 0 } else { (gain - self.gain).min(self.depth as i128) };
            self.counts.splice(0..0, vec![BigInt::ZERO; shift as usize]);
            self.counts.truncate(self.depth);
            self.gain = gain;
        }
        let below = (self.gain - gain).min(self.depth as i128) as usize;
        let length = (below + value.counts.len() + factor.counts.len() - 1).min(self.depth);
        self.counts.resize(self.counts.len().max(length), BigInt::ZERO);
        for (start, scale) in (below..length).zip(&factor.counts) {
            let sums = self.counts[start..].iter_mut().zip(&value.counts);
            sums.for_each(|(sum, count)| sum.add_product(count, scale));
        }
    }

    fn heap_bytes(&self) -> usize {
        self.counts.iter().map(|count| size_of::<BigInt>() + count.heap_bytes()).sum()
    }
}
