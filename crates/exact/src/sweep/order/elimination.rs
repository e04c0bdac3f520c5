//! Orders from greedy elimination, which suit graphs that branch like trees.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rand::Rng;
use rustc_hash::FxHashSet;
use vsets_graph_core::random::Random;
use vsets_graph_core::{BitGraph, Graph};

use super::Allowance;
use crate::tuning::{MAX_COUNTED_DEGREE, MAX_SEPARATOR};

/// Which vertex goes next.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rule {
    FewestNeighbors,
    /// The one whose neighbours lack the fewest edges among them.
    LeastFill,
}

const MAX_MATRIX_VERTICES: usize = 8192;

enum Edges {
    Matrix(BitGraph),
    /// The edges that elimination has added.
    Added(FxHashSet<(u32, u32)>),
}

impl Edges {
    #[inline]
    fn contains(&self, graph: &Graph, u: u32, v: u32) -> bool {
        match self {
            Self::Matrix(matrix) => matrix.has_edge(u as usize, v as usize),
            Self::Added(added) => {
                graph.has_edge(u as usize, v as usize) || added.contains(&(u.min(v), u.max(v)))
            }
        }
    }

    fn insert(&mut self, u: u32, v: u32) {
        match self {
            Self::Matrix(matrix) => matrix.add_edge(u as usize, v as usize),
            Self::Added(added) => drop(added.insert((u.min(v), u.max(v)))),
        }
    }

    fn lookup_ticks(&self) -> usize {
        if matches!(self, Self::Matrix(_)) { 3 } else { 25 }
    }
}

fn pairs(vertices: &[u32]) -> impl Iterator<Item = (u32, u32)> {
    (0..vertices.len()).flat_map(move |i| vertices[..i].iter().map(move |&u| (vertices[i], u)))
}

/// An order of decisions: the reverse of the order of elimination. Ties fall at random.
pub(super) fn order(
    graph: &Graph,
    rule: Rule,
    random: &mut Random,
    allowance: &mut Allowance<'_>,
) -> Option<Vec<usize>> {
    let n = graph.vertex_count();
    let mut edges = match n {
        ..=MAX_MATRIX_VERTICES => Edges::Matrix(graph.into()),
        _ => Edges::Added(FxHashSet::default()),
    };
    // The lists keep eliminated vertices until they are next read, which spares the hubs.
    let mut lists: Vec<_> = graph.vertices().map(|v| graph.neighbor_slice(v).to_vec()).collect();
    let mut degrees: Vec<_> = lists.iter().map(Vec::len).collect();
    // In a large graph few kinds of tie suffice. Each kind is then eliminated in the order of the
    // vertices, which spares the cache.
    let tie = |bits: u32| if n > MAX_MATRIX_VERTICES { bits.trailing_zeros() } else { bits };
    let ties: Vec<u32> = graph.vertices().map(|_| tie(random.next_u32())).collect();
    let mut eliminated = vec![false; n];
    let mut scores = vec![u32::MAX; n];
    let mut heap = BinaryHeap::new();
    let mut order = Vec::with_capacity(n);
    let mut changed: Vec<u32> = (0..n as u32).collect();
    loop {
        for &u in &changed {
            let (list, degree) = (&mut lists[u as usize], degrees[u as usize]);
            let mut score = degree * (degree + 1) / 2;
            if rule == Rule::LeastFill && degree <= MAX_COUNTED_DEGREE {
                allowance.spend(list.len() + score * edges.lookup_ticks())?;
                list.retain(|&w| !eliminated[w as usize]);
                score = pairs(list).filter(|&(a, b)| !edges.contains(graph, a, b)).count();
            }
            let score = score.min(u32::MAX as usize - 1) as u32;
            if std::mem::replace(&mut scores[u as usize], score) != score {
                heap.push(Reverse((score, ties[u as usize], u)));
            }
        }
        let is_current = |&Reverse((score, _, v)): &Reverse<(u32, u32, u32)>| {
            !eliminated[v as usize] && scores[v as usize] == score
        };
        let Some(Reverse((.., v))) = std::iter::from_fn(|| heap.pop()).find(is_current) else {
            order.reverse();
            return Some(order);
        };
        eliminated[v as usize] = true;
        order.push(v as usize);
        changed = std::mem::take(&mut lists[v as usize]);
        changed.retain(|&u| !eliminated[u as usize]);
        if changed.len() > MAX_SEPARATOR {
            return None;
        }
        allowance.spend(100 + changed.len() * (40 + changed.len() * edges.lookup_ticks() / 2))?;
        changed.iter().for_each(|&u| degrees[u as usize] -= 1);
        for (a, b) in pairs(&changed) {
            if !edges.contains(graph, a, b) {
                edges.insert(a, b);
                for (from, to) in [(a, b), (b, a)] {
                    lists[from as usize].push(to);
                    degrees[from as usize] += 1;
                }
            }
        }
    }
}
