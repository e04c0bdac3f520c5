//! What each member of each set contributes to a cover, kept current as vertices come and go.
//!
//! Invariant: `open` lists exactly the pairs that were covered at the start and now lie in no set,
//! and the loss of a member is the weight of its pairs that lie in that set alone.
//!
//! No count is kept for each pair. A move works out, 64 vertices at a time, which pairs lie in at
//! most one other set, and touches only those.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use vsets_graph_core::bits::ones;
use vsets_graph_core::{Control, Stopped, VertexSet};

const WORD: usize = usize::BITS as usize;

pub struct OpenPair {
    pub ends: [usize; 2],
    pub weight: u64,
}

pub struct Ledger {
    sets: Vec<VertexSet>,
    /// For each vertex, the sets that hold it.
    holders: Vec<FixedBitSet>,
    /// Set by set, vertex by vertex.
    losses: Vec<u64>,
    open: Vec<OpenPair>,
    /// The weights of the covered pairs that weigh more than 1.
    weights: FxHashMap<(u32, u32), u64>,
    /// The vertices that share at least one set, and at least two, with the vertex last looked at.
    once: Vec<usize>,
    twice: Vec<usize>,
    /// The work done so far, in units of roughly one operation on a word.
    pub work: u64,
}

impl Ledger {
    pub fn new(n: usize, sets: Vec<VertexSet>, control: &Control) -> Result<Self, Stopped> {
        let mut holders = vec![FixedBitSet::with_capacity(sets.len()); n];
        for (index, set) in sets.iter().enumerate() {
            set.iter().for_each(|v| holders[v].insert(index));
        }
        let mut ledger = Self {
            holders,
            losses: vec![0; n * sets.len()],
            open: Vec::new(),
            weights: FxHashMap::default(),
            once: vec![0; n.div_ceil(WORD)],
            twice: vec![0; n.div_ceil(WORD)],
            sets,
            work: 0,
        };
        for v in 0..n {
            control.check()?;
            ledger.count_companions(v);
            ledger.twice[v / WORD] |= 1 << (v % WORD);
            for set in ledger.holders[v].ones() {
                let words = ledger.sets[set].words().iter().zip(&ledger.twice);
                let alone = words.map(|(set, twice)| u64::from((set & !twice).count_ones()));
                ledger.losses[set * n + v] = alone.sum();
            }
        }
        Ok(ledger)
    }

    #[inline]
    pub fn set(&self, set: usize) -> &VertexSet {
        &self.sets[set]
    }

    #[inline]
    pub fn holders(&self, v: usize) -> impl Iterator<Item = usize> + '_ {
        self.holders[v].ones()
    }

    /// The weight of the pairs that would open if `v` left `set`.
    #[inline]
    pub fn loss(&self, set: usize, v: usize) -> u64 {
        self.losses[set * self.holders.len() + v]
    }

    pub fn open(&self) -> &[OpenPair] {
        &self.open
    }

    /// Makes the open pair at this place heavier, and returns its ends.
    pub fn raise_weight(&mut self, at: usize) -> [usize; 2] {
        self.open[at].weight += 1;
        self.open[at].ends
    }

    /// Makes `v` join `set`, or leave it.
    pub fn toggle(&mut self, set: usize, v: usize) {
        let joins = !self.sets[set].contains(v);
        self.sets[set].remove(v);
        self.holders[v].remove(set);
        self.count_companions(v);
        if joins {
            self.close_pairs(set, v);
        }
        for at in 0..self.once.len() {
            let rare = self.sets[set].words()[at] & !self.twice[at];
            for bit in ones(rare as u64) {
                let u = at * WORD + bit;
                let weight = self.weights.get(&key(u, v)).copied().unwrap_or(1);
                let is_elsewhere = self.once[at] >> bit & 1 == 1;
                let owner = if is_elsewhere { self.first_common_set(u, v) } else { set };
                for end in [u, v] {
                    let loss = &mut self.losses[owner * self.holders.len() + end];
                    *loss = if joins == is_elsewhere { *loss - weight } else { *loss + weight };
                }
                if !joins && !is_elsewhere {
                    self.open.push(OpenPair { ends: [u, v], weight });
                }
                self.work += 40 + (owner / WORD) as u64;
            }
        }
        if joins {
            self.sets[set].insert(v);
            self.holders[v].insert(set);
        }
    }

    fn close_pairs(&mut self, set: usize, v: usize) {
        self.work += 2 * self.open.len() as u64;
        let members = &self.sets[set];
        let closes = |&mut OpenPair { ends: [a, b], .. }: &mut OpenPair| {
            (a == v && members.contains(b)) || (b == v && members.contains(a))
        };
        for OpenPair { ends: [a, b], weight } in self.open.extract_if(.., closes) {
            if weight > 1 {
                self.weights.insert(key(a, b), weight);
            }
        }
    }

    fn count_companions(&mut self, v: usize) {
        self.once.fill(0);
        self.twice.fill(0);
        for set in self.holders[v].ones() {
            let counts = self.once.iter_mut().zip(&mut self.twice);
            for ((once, twice), &members) in counts.zip(self.sets[set].words()) {
                *twice |= *once & members;
                *once |= members;
            }
            self.work += 8 + self.once.len() as u64;
        }
    }

    fn first_common_set(&self, u: usize, v: usize) -> usize {
        let words = self.holders[u].as_slice().iter().zip(self.holders[v].as_slice());
        let common = words.map(|(a, b)| a & b).enumerate().find(|&(_, word)| word != 0);
        let (at, word) = common.expect("the pair lies in a set");
        at * WORD + word.trailing_zeros() as usize
    }
}

fn key(u: usize, v: usize) -> (u32, u32) {
    (u.min(v) as u32, u.max(v) as u32)
}
