//! The graph as the sampler reads it.
//!
//! Vertices are renumbered to *positions*: component after component, each in the chosen order.
//! A set of positions is a slice of words. A vertex keeps only its later neighbours, as the
//! non-zero words of their bitset, so a forward degree is an AND and a popcount for each word,
//! and memory is O(n + m).

use std::ops::Range;

use vsets_graph_core::Graph;

pub(super) const WORD: usize = u64::BITS as usize;
/// Guides see weights within e^±100, which keeps their arithmetic in range. Estimates use the
/// true weights.
const LN_WEIGHT_LIMIT: f64 = 100.0;

#[derive(Clone, Debug)]
pub(super) struct Layout {
    /// The vertex at each position. Those that are in every cover have none.
    pub vertices: Vec<usize>,
    pub components: Vec<Range<usize>>,
    pub ln_weights: Vec<f64>,
    pub guide_weights: Vec<f64>,
    row_starts: Vec<usize>,
    /// The index of a word, and the later neighbours in it.
    blocks: Vec<(usize, u64)>,
}

impl Layout {
    pub fn new(graph: &Graph, ln_weights: Option<&[f64]>, order: &[usize]) -> Self {
        let ln_weight = |v: usize| ln_weights.map_or(0.0, |ln_weights| ln_weights[v]);
        let can_be_left_out = |&v: &usize| !graph.has_loop(v) && ln_weight(v) > f64::NEG_INFINITY;
        let free: Vec<usize> = order.iter().copied().filter(can_be_left_out).collect();

        let (mut vertices, mut components) = (Vec::new(), Vec::new());
        for mut members in graph.induced(&free).components() {
            members.sort_unstable();
            components.push(vertices.len()..vertices.len() + members.len());
            vertices.extend(members.iter().map(|&member| free[member]));
        }

        let ordered = graph.induced(&vertices);
        let (mut row_starts, mut blocks) = (vec![0], Vec::new());
        for position in ordered.vertices() {
            let neighbors = ordered.neighbor_slice(position);
            let later = &neighbors[neighbors.partition_point(|&u| (u as usize) < position)..];
            let word_of = |&u: &u32| u as usize / WORD;
            blocks.extend(later.chunk_by(|a, b| word_of(a) == word_of(b)).map(|run| {
                (word_of(&run[0]), run.iter().fold(0, |bits, &u| bits | bit(u as usize)))
            }));
            row_starts.push(blocks.len());
        }

        let ln_weights: Vec<f64> = vertices.iter().map(|&v| ln_weight(v)).collect();
        let limited = |ln: &f64| ln.clamp(-LN_WEIGHT_LIMIT, LN_WEIGHT_LIMIT).exp();
        let guide_weights = ln_weights.iter().map(limited).collect();
        Self { vertices, components, ln_weights, guide_weights, row_starts, blocks }
    }

    #[inline(always)]
    fn row(&self, position: usize) -> &[(usize, u64)] {
        &self.blocks[self.row_starts[position]..self.row_starts[position + 1]]
    }

    /// The number of later neighbours in `set`.
    #[inline(always)]
    pub fn forward_degree(&self, position: usize, set: &[u64]) -> u32 {
        self.row(position).iter().map(|&(word, bits)| (set[word] & bits).count_ones()).sum()
    }

    pub fn has_later_neighbor(&self, position: usize, set: &[u64]) -> bool {
        self.row(position).iter().any(|&(word, bits)| set[word] & bits != 0)
    }

    pub fn remove_later_neighbors(&self, position: usize, set: &mut [u64]) {
        self.row(position).iter().for_each(|&(word, bits)| set[word] &= !bits);
    }
}

/// The bit of a position within its word.
#[inline(always)]
pub(super) fn bit(position: usize) -> u64 {
    1 << (position % WORD)
}

/// A set of positions, whose members all lie in the words from `first_word` on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Positions<'a> {
    pub words: &'a [u64],
    pub first_word: usize,
}

impl<'a> Positions<'a> {
    pub fn len(self) -> usize {
        self.words[self.first_word..].iter().map(|bits| bits.count_ones() as usize).sum()
    }

    /// The members, last first, as the dynamic program takes them.
    #[inline(always)]
    pub fn backwards(self) -> impl Iterator<Item = usize> + 'a {
        let (mut word, mut bits) = (self.words.len(), 0u64);
        std::iter::from_fn(move || {
            while bits == 0 {
                word = word.checked_sub(1).filter(|&word| word >= self.first_word)?;
                bits = self.words[word];
            }
            let highest = bits.ilog2() as usize;
            bits ^= 1 << highest;
            Some(word * WORD + highest)
        })
    }
}
