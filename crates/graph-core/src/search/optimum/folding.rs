//! Reductions that keep one heaviest independent set, and the way back to it.
//!
//! Invariant: the heaviest set of the original weighs `value` more than that of `graph`, and any
//! set of `graph` lifts to one that weighs at least `value` more.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::confinement::Confinement;
use super::relaxation::always_zero;
use super::shrinking::{Part, Shrinking};
use crate::search::{Budget, SearchError};
use crate::{Graph, VertexSet};

/// The rules that look at all pairs of neighbours go up to this degree.
const LOW_DEGREE: usize = 8;
/// A funnel may add this many edges.
const MAX_NEW_EDGES: usize = 24;

/// The choices that reductions put off: if the set has one of some witnesses, it gains some
/// vertices, and if not, one other vertex.
#[derive(Default)]
pub struct Choices {
    /// The numbers of witnesses and of gains, which lie in `vertices`, and the other vertex.
    choices: Vec<(u32, u32, Option<u32>)>,
    vertices: Vec<u32>,
}

impl Choices {
    pub fn push(&mut self, witnesses: &[usize], gains: &[usize], otherwise: Option<usize>) {
        self.vertices.extend(witnesses.iter().chain(gains).map(|&v| v as u32));
        self.choices.push((
            witnesses.len() as u32,
            gains.len() as u32,
            otherwise.map(|v| v as u32),
        ));
    }

    pub fn lift(&self, set: &mut VertexSet) {
        let mut vertices = &self.vertices[..];
        for &(witnesses, gains, otherwise) in self.choices.iter().rev() {
            let (earlier, own) = vertices.split_at(vertices.len() - (witnesses + gains) as usize);
            let (witnesses, gains) = own.split_at(witnesses as usize);
            let seen = witnesses.iter().any(|&v| set.contains(v as usize));
            set.extend(if seen { gains } else { otherwise.as_slice() }.iter().map(|&v| v as usize));
            vertices = earlier;
        }
    }
}

pub struct Folding {
    pub graph: Shrinking,
    pub value: i128,
    pub choices: Choices,
    around: Vec<usize>,
}

impl Folding {
    pub fn new(graph: &Graph, weights: &[u64]) -> Self {
        let graph = Shrinking::new(graph, weights);
        Self { graph, value: 0, choices: Choices::default(), around: Vec::new() }
    }

    pub fn take(&mut self, v: usize) {
        let around = Vec::from_iter(self.graph.neighbors(v));
        self.retire(v, &[], &[]);
        around.into_iter().for_each(|u| self.graph.remove(u));
    }

    /// Earns the weight of `v`, which will join the set unless a witness does.
    fn retire(&mut self, v: usize, witnesses: &[usize], gains: &[usize]) {
        self.value += i128::from(self.graph.weights[v]);
        self.choices.push(witnesses, gains, Some(v));
        self.graph.remove(v);
    }

    /// Applies the local rules until none applies.
    pub fn reduce(&mut self, budget: &mut Budget) -> Result<(), SearchError> {
        let mut confinement = Confinement::new(self.graph.weights.len(), true);
        loop {
            while let Some(v) = self.graph.changed[0].pop() {
                budget.spend(20)?;
                if self.graph.is_live(v) {
                    self.simplify(v);
                }
            }
            let Some(v) = self.graph.changed[1].pop() else { return Ok(()) };
            if self.graph.is_live(v) && confinement.rules_out(&self.graph, v, budget)? {
                self.graph.remove(v);
            }
        }
    }

    /// Also applies the rules that look at the whole graph. No crown is left in the parts.
    pub fn reduce_fully(&mut self, budget: &mut Budget) -> Result<Vec<Part>, SearchError> {
        loop {
            self.reduce(budget)?;
            let (parts, before) = (self.graph.parts(), self.graph.vertices().count());
            for part in &parts {
                let zeros = always_zero(&part.graph, &part.weights, budget)?;
                if zeros.is_empty() {
                    self.merge_twins(part);
                }
                zeros.into_iter().for_each(|v| self.graph.remove(part.names[v]));
            }
            if self.graph.vertices().count() == before {
                return Ok(parts);
            }
            Vec::from_iter(self.graph.vertices()).into_iter().for_each(|v| self.graph.touch(v));
        }
    }

    /// Vertices with the same neighbours are taken together or not at all.
    fn merge_twins(&mut self, Part { graph, names, .. }: &Part) {
        let mut firsts = FxHashMap::default();
        for v in graph.vertices() {
            let first = *firsts.entry(FxBuildHasher.hash_one(graph.neighbor_slice(v))).or_insert(v);
            let (kept, twin) = (names[first], names[v]);
            if first != v
                && graph.neighbor_slice(first) == graph.neighbor_slice(v)
                && let Some(sum) = self.graph.weights[kept].checked_add(self.graph.weights[twin])
            {
                self.graph.weights[kept] = sum;
                self.choices.push(&[kept], &[twin], None);
                self.graph.remove(twin);
            }
        }
    }

    fn simplify(&mut self, v: usize) {
        if self.graph.weights[v] == 0 {
            self.graph.remove(v);
        } else if self.graph.degree(v) <= LOW_DEGREE {
            let mut around = std::mem::take(&mut self.around);
            around.clear();
            around.extend(self.graph.neighbors(v));
            self.simplify_among(v, &mut around);
            self.around = around;
        }
    }

    fn simplify_among(&mut self, v: usize, around: &mut [usize]) {
        let weight = self.graph.weights[v];
        let weights = around.iter().map(|&u| self.graph.weights[u]);
        let total: u128 = weights.clone().map(u128::from).sum();
        let (least, most) = (weights.clone().min().unwrap_or(0), weights.max().unwrap_or(0));
        let Some(excess) = total.checked_sub(weight.into()).filter(|&excess| excess > 0) else {
            return self.take(v);
        };
        // The pairs of neighbours that are not adjacent, and the neighbours that are in them all.
        let (mut gaps, mut in_all) = (0, u32::MAX);
        for (i, &a) in around.iter().enumerate() {
            for (j, _) in around[..i].iter().enumerate().filter(|it| !self.graph.has_edge(a, *it.1))
            {
                gaps += 1;
                in_all &= 1 << i | 1 << j;
            }
            if in_all == 0 && excess > least.into() {
                return;
            }
        }
        if gaps == 0 {
            // At most one neighbour is taken, and it pays for displacing `v`.
            self.retire(v, around, &[]);
            around.iter().for_each(|&u| self.lighten(u, weight));
        } else if 2 * gaps == around.len() * (around.len() - 1) && excess <= least.into() {
            // Only all the neighbours together can beat `v`, so they become one vertex.
            around.sort_unstable_by_key(|&u| std::cmp::Reverse(self.graph.degree(u)));
            let (kept, others) = (around[0], &around[1..]);
            self.retire(v, &[kept], others);
            self.graph.weights[kept] = excess as u64;
            self.graph.touch(kept);
            for &u in others {
                self.share_neighbors(u, kept);
                self.graph.remove(u);
            }
        } else if around.len() == 2 && least <= weight {
            // The light neighbour is worth taking only with the heavy one.
            around.sort_unstable_by_key(|&u| self.graph.weights[u]);
            if self.graph.degree(around[1]) <= MAX_NEW_EDGES {
                self.retire(v, around, &around[1..]);
                self.share_neighbors(around[1], around[0]);
                self.lighten(around[1], weight);
            }
        } else if most == weight {
            let is_spout =
                |&i: &usize| in_all >> i & 1 == 1 && self.graph.weights[around[i]] == weight;
            if let Some(spout) = (0..around.len()).find(is_spout) {
                around.swap(0, spout);
                self.fold_funnel(v, around[0], &around[1..]);
            }
        }
    }

    /// The neighbours of `v` are `spout` and a clique, so some heaviest set has `v` or `spout`.
    fn fold_funnel(&mut self, v: usize, spout: usize, clique: &[usize]) {
        if clique.len() * (self.graph.degree(spout) - 1) > MAX_NEW_EDGES {
            return;
        }
        let (shared, own): (Vec<_>, Vec<_>) =
            clique.iter().partition(|&&u| self.graph.has_edge(u, spout));
        self.retire(v, &own, &[spout]);
        shared.into_iter().for_each(|u| self.graph.remove(u));
        own.into_iter().for_each(|u| self.share_neighbors(spout, u));
        self.graph.remove(spout);
    }

    fn share_neighbors(&mut self, from: usize, to: usize) {
        Vec::from_iter(self.graph.neighbors(from)).into_iter().for_each(|u| self.graph.join(to, u));
    }

    fn lighten(&mut self, v: usize, amount: u64) {
        self.graph.weights[v] = self.graph.weights[v].saturating_sub(amount);
        if self.graph.weights[v] == 0 { self.graph.remove(v) } else { self.graph.touch(v) }
    }
}
