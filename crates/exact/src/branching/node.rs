//! Subproblems of more than one word, each with rows of its own.
//!
//! Renumbering every subproblem keeps its rows as short as they can be.

use multiversion::multiversion;
use vsets_graph_core::Graph;
use vsets_graph_core::bits::{members, ones};

use super::bits;
use super::word::Rows;

/// An induced subgraph.
pub(super) struct Node {
    /// The vertex of the whole graph that each vertex here stands for.
    pub vertices: Vec<u32>,
    words: usize,
    rows: Vec<u64>,
}

/// One term of a node's count. The vertices that it does not name are out.
pub(super) struct Child {
    pub taken: Option<usize>,
    pub open: Vec<u64>,
}

impl Node {
    pub fn new(graph: &Graph) -> Self {
        let words = graph.vertex_count().div_ceil(64);
        let mut rows = vec![0; words * graph.vertex_count()];
        for v in graph.vertices() {
            graph.neighbors(v).for_each(|u| rows[v * words + u / 64] |= 1 << (u % 64));
        }
        Self { vertices: (0..graph.vertex_count() as u32).collect(), words, rows }
    }

    /// The set of all its vertices.
    pub fn all(&self) -> Vec<u64> {
        (0..self.words)
            .map(|word| u64::MAX >> ((word + 1) * 64).saturating_sub(self.vertices.len()))
            .collect()
    }

    #[inline]
    pub fn row(&self, v: usize) -> &[u64] {
        &self.rows[v * self.words..][..self.words]
    }

    /// The ticks that one pass over the rows takes.
    pub fn pass_ticks(&self) -> u64 {
        (self.rows.len() + 2 * self.vertices.len()) as u64
    }

    /// The rows, if each fits a word.
    pub fn as_word(&self) -> Option<Rows> {
        let mut rows = [0; 64];
        rows.get_mut(..self.rows.len())?.copy_from_slice(&self.rows);
        Some(rows)
    }

    /// The degree of each vertex of `set` within it.
    pub fn degrees(&self, set: &[u64]) -> Vec<u32> {
        degrees_within(&self.rows, set)
    }

    /// Branches on the vertex of highest degree until a word holds all that have an edge left.
    /// The sets of the node are those of the children, each exactly once.
    pub fn children(&self) -> Vec<Child> {
        let mut open = self.all();
        let mut degrees = self.degrees(&open);
        let mut with_edges = degrees.iter().filter(|&&degree| degree > 0).count();
        let mut children = Vec::new();
        while with_edges > 64 {
            let highest = degrees.iter().copied().max().unwrap_or(0);
            let v = degrees.iter().position(|&degree| degree == highest).unwrap_or(0);
            open[v / 64] &= !(1 << (v % 64));
            degrees[v] = 0;
            with_edges -= 1;
            for (word, (&row, &open)) in self.row(v).iter().zip(&open).enumerate() {
                for bit in ones(row & open) {
                    degrees[word * 64 + bit] -= 1;
                    with_edges -= usize::from(degrees[word * 64 + bit] == 0);
                }
            }
            let beside = open.iter().zip(self.row(v)).map(|(open, row)| open & !row).collect();
            children.push(Child { taken: Some(v), open: beside });
        }
        children.push(Child { taken: None, open });
        children
    }

    /// The subgraph on `set`, and the isolated vertices that it leaves out.
    pub fn restrict(&self, set: &[u64]) -> (Self, Vec<u32>) {
        let mut kept = set.to_vec();
        let mut isolated = Vec::new();
        for v in members(set) {
            if self.row(v).iter().zip(set).fold(0, |any, (row, set)| any | row & set) == 0 {
                kept[v / 64] &= !(1 << (v % 64));
                isolated.push(self.vertices[v]);
            }
        }
        let chosen: Vec<usize> = members(&kept).collect();
        let words = chosen.len().div_ceil(64);
        let mut rows = vec![0; words * chosen.len()];
        let mut column = Vec::with_capacity(chosen.len());
        let mut filled = 0;
        for (word, &mask) in kept.iter().enumerate().filter(|&(_, &mask)| mask != 0) {
            column.clear();
            column.extend(chosen.iter().map(|&v| self.rows[v * self.words + word]));
            bits::pack(&mut column, 0, mask);
            let (at, shift) = (filled / 64, filled % 64);
            filled += mask.count_ones() as usize;
            for (row, &packed) in rows.chunks_exact_mut(words).zip(&column) {
                row[at] |= packed << shift;
                if filled > (at + 1) * 64 {
                    row[at + 1] |= packed >> (64 - shift);
                }
            }
        }
        (
            Self { vertices: chosen.iter().map(|&v| self.vertices[v]).collect(), words, rows },
            isolated,
        )
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt", "x86_64+popcnt"))]
fn degrees_within(rows: &[u64], set: &[u64]) -> Vec<u32> {
    let mut degrees = Vec::new();
    for v in members(set) {
        let mut degree = 0;
        for (row, set) in rows[v * set.len()..].iter().zip(set) {
            degree += (row & set).count_ones();
        }
        degrees.push(degree);
    }
    degrees
}
