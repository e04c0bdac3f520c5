//! What an operation does to a list of keys. Nothing here knows of numbers.
//!
//! Keys lie end to end in one vector. They are compared whole; the hash only finds them.

use std::cell::RefCell;

use super::program::Masks;

/// Stands for the successor by a choice that is not allowed. It is past the end of any list.
pub(super) const NOWHERE: u32 = u32::MAX;

/// Where the states of one list go in the next.
#[derive(Default)]
pub(super) struct Transition {
    /// For each state, its successor with the vertex out, or [`NOWHERE`].
    pub outside: Vec<u32>,
    /// Each state in which the vertex may be taken, and its successor with the vertex in.
    pub inside: Vec<(u32, u32)>,
}

impl Transition {
    pub fn bytes(&self) -> usize {
        4 * self.outside.capacity() + 8 * self.inside.capacity() + 80
    }
}

/// Calls the version of a function for the length of the keys.
macro_rules! by_length {
    ($words:expr, $function:ident($($argument:expr),*)) => {
        match $words {
            1 => $function::<1>($($argument),*),
            2 => $function::<2>($($argument),*),
            4 => $function::<4>($($argument),*),
            _ => $function::<8>($($argument),*),
        }
    };
}

/// The distinct keys after deciding a vertex, and the way to them.
pub(super) fn decide(keys: &[u64], words: usize, masks: Masks<'_>) -> (Vec<u64>, Transition) {
    by_length!(words, decide_fixed(keys, masks))
}

/// About the memory that [`decide`] needs for a while.
pub(super) fn scratch_bytes(keys: &[u64]) -> usize {
    6 * size_of_val(keys)
}

/// The distinct keys after keeping only the bits of `mask`, or dropping them, and the index of
/// each old key among them.
pub(super) fn project(
    keys: &[u64],
    words: usize,
    mask: &[u64],
    keep: bool,
) -> (Vec<u64>, Vec<u32>) {
    by_length!(words, project_fixed(keys, mask, keep))
}

/// The distinct keys, and the index of each old key among them.
pub(super) fn distinct(keys: &[u64], words: usize) -> (Vec<u64>, Vec<u32>) {
    project(keys, words, &[], false)
}

/// A number below 2^`bits` for each key, which depends only on the key's bits under `mask`.
pub(super) fn spread(keys: &[u64], words: usize, mask: &[u64], bits: u32) -> Vec<u16> {
    by_length!(words, spread_fixed(keys, mask, bits))
}

fn padded<const W: usize>(mask: &[u64]) -> [u64; W] {
    std::array::from_fn(|word| mask.get(word).copied().unwrap_or(0))
}

#[inline(always)]
fn and<const W: usize>(a: &[u64; W], b: &[u64; W]) -> [u64; W] {
    std::array::from_fn(|word| a[word] & b[word])
}

#[inline(always)]
fn or<const W: usize>(a: &[u64; W], b: &[u64; W]) -> [u64; W] {
    std::array::from_fn(|word| a[word] | b[word])
}

#[inline(always)]
fn hash<const W: usize>(key: &[u64; W], multiplier: u64) -> u64 {
    let folded = key.iter().fold(0, |hash, word| {
        let product = u128::from(hash ^ word) * u128::from(multiplier);
        product as u64 ^ (product >> 64) as u64
    });
    folded.wrapping_mul(multiplier)
}

fn decide_fixed<const W: usize>(keys: &[u64], masks: Masks<'_>) -> (Vec<u64>, Transition) {
    let keys = keys.as_chunks::<W>().0;
    let [test, expect, set, owed, raise] =
        [masks.test, masks.expect, masks.set, masks.owed, masks.raise].map(padded::<W>);
    let keep = padded(masks.drop).map(|word| !word);
    let keep_inside = and(&keep, &padded(masks.clear).map(|word| !word));
    let mut inside = vec![(0, 0); keys.len()];
    let mut free = 0;
    for (index, key) in keys.iter().enumerate() {
        inside[free].0 = index as u32;
        free += usize::from(and(key, &test) == expect);
    }
    inside.truncate(free);
    let (next, outside) = Distinct::collect(keys.len() + free, |distinct| {
        let leave = |key| match and(key, &owed) == [0; W] {
            true => distinct.index(or(&and(key, &keep), &raise)),
            false => NOWHERE,
        };
        let outside = keys.iter().map(leave).collect();
        for (from, to) in &mut inside {
            *to = distinct.index(or(&and(&keys[*from as usize], &keep_inside), &set));
        }
        outside
    });
    (next, Transition { outside, inside })
}

fn project_fixed<const W: usize>(keys: &[u64], mask: &[u64], keep: bool) -> (Vec<u64>, Vec<u32>) {
    let keys = keys.as_chunks::<W>().0;
    let mask = padded(mask).map(|word| if keep { word } else { !word });
    Distinct::collect(keys.len(), |distinct| {
        keys.iter().map(|key| distinct.index(and(key, &mask))).collect()
    })
}

fn spread_fixed<const W: usize>(keys: &[u64], mask: &[u64], bits: u32) -> Vec<u16> {
    let mask = padded::<W>(mask);
    // Not the multiplier of `Distinct`, whose tables would else be crowded at one end.
    let number = |key| (hash(&and(key, &mask), 0xd6e8_feb8_6659_fd93) >> 48 >> (16 - bits)) as u16;
    keys.as_chunks().0.iter().map(number).collect()
}

/// Numbers keys in the order in which they first come, by open addressing.
struct Distinct<'a, const W: usize> {
    table: &'a mut [u32],
    shift: u32,
    keys: &'a mut [[u64; W]],
    count: u32,
}

impl<const W: usize> Distinct<'_, W> {
    const EMPTY: u32 = u32::MAX;

    /// Runs `fill`, which may ask for up to `capacity` indices. Returns the distinct keys too.
    #[inline(always)]
    fn collect(
        capacity: usize,
        fill: impl FnOnce(&mut Distinct<'_, W>) -> Vec<u32>,
    ) -> (Vec<u64>, Vec<u32>) {
        thread_local! {
            static BUFFERS: RefCell<(Vec<u32>, Vec<u64>)> = RefCell::default();
        }
        // Collisions are the only unpredictable jumps, so tables that fit the cache are roomy.
        let room = if capacity < 1 << 14 { 4 } else { 2 };
        let slots = (capacity * room).next_power_of_two().max(2);
        let (mut table, mut keys) = BUFFERS.take();
        table.clear();
        table.resize(slots, Self::EMPTY);
        keys.resize(keys.len().max(capacity * W), 0);
        let shift = 64 - slots.ilog2();
        let mut distinct =
            Distinct { table: &mut table, shift, keys: keys.as_chunks_mut().0, count: 0 };
        let indices = fill(&mut distinct);
        let length = distinct.count as usize * W;
        let found = keys[..length].to_vec();
        if slots <= 1 << 20 {
            BUFFERS.set((table, keys));
        }
        (found, indices)
    }

    /// The key is written as the next one in any case, so that new and known keys take one path.
    #[inline(always)]
    fn index(&mut self, key: [u64; W]) -> u32 {
        self.keys[self.count as usize] = key;
        let mut slot = (hash(&key, 0x9e37_79b9_7f4a_7c15) >> self.shift) as usize;
        loop {
            let index = self.table[slot].min(self.count);
            if self.keys[index as usize] == key {
                self.table[slot] = index;
                self.count += u32::from(index == self.count);
                return index;
            }
            slot = (slot + 1) & (self.table.len() - 1);
        }
    }
}
