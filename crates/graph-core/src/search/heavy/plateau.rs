//! Local search for dense graphs, after Pullan and Hoos, "Dynamic local search for the maximum
//! clique problem" (2006): add a free vertex, or else swap one in, and favour those used least.
//!
//! Invariant: for each vertex, `counts` has the number of its neighbours in the set, in binary with
//! one plane of bits for each digit. So a move updates 256 vertices in a few instructions.

use multiversion::multiversion;
use rand::{Rng, RngExt};

use crate::random::Random;
use crate::{Graph, VertexSet, bits};

const PLANES: usize = 6;
/// The counts hold no more. A climb can finish a set that gets this far.
const LARGEST: usize = (1 << PLANES) - 1;
/// A move picks the best of this many candidates at most.
const CANDIDATES: usize = 6;
const WORDS: usize = 4;
type Block = [u64; WORDS];

pub struct Plateau {
    blocks: usize,
    rows: Vec<Block>,
    top_weight: f64,
    /// What a use adds to the penalty of each vertex: less for the heavy ones.
    costs: Vec<f32>,
    penalties: Vec<f32>,
}

struct Walk<'a> {
    rows: &'a [Block],
    counts: Vec<[Block; PLANES]>,
    allowed: &'a [Block],
    members: Vec<usize>,
    held: Vec<Block>,
    /// Those that have been in the set since the last restart, and so may not be swapped in.
    used: Vec<Block>,
    /// The allowed vertices with no neighbour in the set, and the unused ones with one.
    free: Vec<Block>,
    swaps: Vec<Block>,
}

impl Plateau {
    pub fn new(graph: &Graph, weights: &[f64]) -> Self {
        let n = graph.vertex_count();
        let blocks = n.div_ceil(64 * WORDS);
        let mut rows = vec![[0; WORDS]; n * blocks];
        for (v, row) in rows.chunks_mut(blocks).enumerate() {
            graph.neighbors(v).for_each(|u| flip(row, u));
        }
        let top = weights.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let costs: Vec<_> = weights.iter().map(|it| (top / it).powi(2).min(1e6) as f32).collect();
        Self { blocks, rows, top_weight: top, penalties: costs.clone(), costs }
    }

    /// The steps that one move is worth.
    pub fn move_steps(&self) -> usize {
        40 + 10 * self.blocks
    }

    /// The heaviest set within `allowed` that about that many `moves` come to. If the walk is
    /// `fair` it evens out the use of the vertices, which finds sets among those of high degree.
    pub fn walk(
        &mut self,
        weights: &[f64],
        allowed: &VertexSet,
        (moves, fair): (usize, bool),
        random: &mut Random,
    ) -> Vec<usize> {
        let mut mask = vec![[0; WORDS]; self.blocks];
        allowed.iter().for_each(|v| flip(&mut mask, v));
        walk(self, weights, &mask, moves, fair, random)
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn walk(
    plateau: &mut Plateau,
    weights: &[f64],
    allowed: &[Block],
    moves: usize,
    fair: bool,
    random: &mut Random,
) -> Vec<usize> {
    let Plateau { blocks, rows, top_weight, costs, penalties } = plateau;
    let none = vec![[0; WORDS]; *blocks];
    let mut walk = Walk {
        rows,
        counts: vec![Default::default(); *blocks],
        allowed,
        members: Vec::new(),
        held: none.clone(),
        used: none.clone(),
        free: allowed.to_vec(),
        swaps: none,
    };
    let starts: Vec<_> = bits::members(allowed.as_flattened()).collect();
    let (mut best, mut best_weight, mut swapped) = (Vec::new(), 0.0, 0);
    for _ in 0..if starts.is_empty() { 0 } else { moves } {
        let keys = if fair { &*penalties } else { &*costs };
        if walk.members.len() < LARGEST
            && let Some(v) = pick(&walk.free, keys, random)
        {
            walk.enter(v);
            swapped = 0;
            continue;
        }
        if walk.members.len() as f64 * *top_weight > best_weight {
            let weight = walk.members.iter().map(|&v| weights[v]).sum();
            if weight > best_weight {
                (best, best_weight) = (walk.members.clone(), weight);
            }
        }
        swapped += 1;
        let swap = pick(&walk.swaps, keys, random).filter(|_| swapped <= walk.members.len());
        let v = swap.unwrap_or_else(|| {
            walk.members.iter().for_each(|&v| penalties[v] += costs[v] * f32::from(fair));
            walk.used.copy_from_slice(&walk.held);
            swapped = 0;
            starts[random.random_range(0..starts.len())]
        });
        walk.enter(v);
    }
    best
}

impl Walk<'_> {
    /// Puts `v` in and its neighbours out.
    #[inline(always)]
    fn enter(&mut self, v: usize) {
        if has(&self.held, v) {
            return;
        }
        let (rows, blocks) = (self.rows, self.held.len());
        let row = |v: usize| &rows[v * blocks..][..blocks];
        let mut at = if has(&self.free, v) { 0 } else { self.members.len() };
        while let Some(found) = self.members[..at].iter().rposition(|&u| has(row(v), u)) {
            let u = self.members.swap_remove(found);
            flip(&mut self.held, u);
            self.count(row(u), !0);
            at = if has(&self.swaps, v) { 0 } else { found };
        }
        self.members.push(v);
        flip(&mut self.held, v);
        self.used.as_flattened_mut()[v / 64] |= 1 << (v % 64);
        self.count(row(v), 0);
        for (at, [ones, higher @ ..]) in self.counts.iter().enumerate() {
            let (allowed, held, used) = (self.allowed[at], self.held[at], self.used[at]);
            let mut low = allowed;
            for plane in higher {
                low = std::array::from_fn(|i| low[i] & !plane[i]);
            }
            self.free[at] = std::array::from_fn(|i| low[i] & !ones[i] & !held[i]);
            self.swaps[at] = std::array::from_fn(|i| low[i] & ones[i] & !used[i]);
        }
    }

    /// Adds one to the counts of `row`, or takes one off if `down` is all ones.
    #[inline(always)]
    fn count(&mut self, row: &[Block], down: u64) {
        for (planes, &(mut carry)) in self.counts.iter_mut().zip(row) {
            for plane in planes {
                let old = *plane;
                *plane = std::array::from_fn(|i| old[i] ^ carry[i]);
                carry = std::array::from_fn(|i| (old[i] ^ down) & carry[i]);
            }
        }
    }
}

/// The candidate with the least key, among the first few from a random place on.
#[inline(always)]
fn pick(candidates: &[Block], keys: &[f32], random: &mut Random) -> Option<usize> {
    let words = candidates.as_flattened();
    if words.iter().fold(0, |any, word| any | word) == 0 {
        return None;
    }
    let luck = random.next_u64();
    let (first, turn) = ((((luck >> 32) * words.len() as u64) >> 32) as usize, luck as u32 % 64);
    let (mut best, mut least, mut seen) = (0, f32::INFINITY, 0);
    for at in (first..words.len()).chain(0..first) {
        for bit in bits::ones(words[at].rotate_right(turn)) {
            let v = at * 64 + (bit + turn as usize) % 64;
            if keys[v] < least {
                (best, least) = (v, keys[v]);
            }
            seen += 1;
            if seen == CANDIDATES {
                return Some(best);
            }
        }
    }
    Some(best)
}

#[inline(always)]
fn has(set: &[Block], v: usize) -> bool {
    set.as_flattened()[v / 64] >> (v % 64) & 1 == 1
}

#[inline(always)]
fn flip(set: &mut [Block], v: usize) {
    set.as_flattened_mut()[v / 64] ^= 1 << (v % 64);
}
