//! Turning numeric ids, with any gaps, into vertices in the same order.

use rustc_hash::FxHashMap;

use crate::Labels;
use crate::io::text::real;

/// Edges between ids, in 8 bytes each however large the ids are.
///
/// An id below `small` is its own code, and its vertex is its rank in a bitmap, which is far more
/// likely to be in cache than a hash table. The others get codes from `small` on.
pub struct Ids {
    small: u32,
    large: FxHashMap<u64, u32>,
    codes: Vec<(u32, u32)>,
}

impl Ids {
    /// The bitmap will be no larger than the file of `file_bytes`.
    pub fn new(file_bytes: usize) -> Self {
        let small = file_bytes.saturating_mul(4).clamp(1 << 12, 1 << 30) as u32;
        Self { small, large: FxHashMap::default(), codes: Vec::new() }
    }

    #[inline]
    pub fn push(&mut self, u: u64, v: u64) {
        let codes = (self.code(u), self.code(v));
        self.codes.push(codes);
    }

    /// The number of edges so far.
    pub fn len(&self) -> usize {
        self.codes.len()
    }

    #[inline]
    fn code(&mut self, id: u64) -> u32 {
        if id < u64::from(self.small) {
            return id as u32;
        }
        let next = self.small + self.large.len() as u32;
        *self.large.entry(id).or_insert(next)
    }

    pub fn finish(self) -> (Labels, Vec<(u32, u32)>) {
        let Self { small, large, mut codes } = self;
        // Pages of the bitmap past the largest id are never touched.
        let mut seen = vec![0u64; (small as usize).div_ceil(64)];
        let mut words = 0;
        for code in codes.iter().flat_map(|&(u, v)| [u, v]).filter(|&code| code < small) {
            seen[code as usize / 64] |= 1 << (code % 64);
            words = words.max(code as usize / 64 + 1);
        }
        let mut ids = Vec::new();
        let mut below = Vec::with_capacity(words);
        for (&word, first) in seen[..words].iter().zip((0u64..).step_by(64)) {
            below.push(ids.len() as u32);
            ids.extend(crate::bits::ones(word).map(|bit| first + bit as u64));
        }
        let mut large: Vec<_> = large.into_iter().collect();
        large.sort_unstable();
        let mut large_vertices = vec![0; large.len()];
        for (id, code) in large {
            large_vertices[(code - small) as usize] = ids.len() as u32;
            ids.push(id);
        }

        let first = ids.first().copied().unwrap_or(0);
        let gapless = ids.last().is_none_or(|last| last - first + 1 == ids.len() as u64);
        if gapless && large_vertices.is_empty() {
            codes.iter_mut().for_each(|(u, v)| (*u, *v) = (*u - first as u32, *v - first as u32));
            return (Labels::consecutive(first as usize, ids.len()), codes);
        }
        let vertex = |code: u32| match code.checked_sub(small) {
            Some(index) => large_vertices[index as usize],
            None => {
                let word = code as usize / 64;
                below[word] + (seen[word] & ((1 << (code % 64)) - 1)).count_ones()
            }
        };
        codes.iter_mut().for_each(|(u, v)| (*u, *v) = (vertex(*u), vertex(*v)));
        (Labels::numbered(ids), codes)
    }
}

/// Labels for `names`. If all are whole numbers, the vertices are put in their order.
pub fn labelled(
    names: Vec<String>,
    pairs: Vec<(u32, u32)>,
    exact: bool,
) -> (Labels, Vec<(u32, u32)>) {
    let Some(numbers) = whole_numbers(&names, exact) else { return (Labels::named(names), pairs) };
    let mut ids = Ids::new(4 * names.len());
    pairs.iter().for_each(|&(u, v)| ids.push(numbers[u as usize], numbers[v as usize]));
    // A loop at each vertex, taken off again, keeps those that are on no edge.
    numbers.iter().for_each(|&id| ids.push(id, id));
    let (labels, mut numbered) = ids.finish();
    numbered.truncate(pairs.len());
    (labels, numbered)
}

/// The ids, if all names are whole numbers. pandas writes 2 as `2.0`, and numpy as `2.0e+00`.
pub fn whole_numbers(names: &[String], exact: bool) -> Option<Vec<u64>> {
    let number = |name: &String| match name.parse::<u64>() {
        Ok(id) => (id.to_string() == *name && id < u64::MAX).then_some(id),
        Err(_) if exact || !name.contains(['.', '+']) => None,
        Err(_) => real(name)
            .filter(|id| id.fract() == 0.0 && (0.0..1e15).contains(id))
            .map(|id| id as u64),
    };
    names.iter().map(number).collect()
}
