//! Predicts how many states the sweep will meet on a tree.
//!
//! A state is the set of vertices of a subtree that the chosen ancestors block. Each is the
//! neighbourhood of an independent set in which every member blocks something of its own. Such
//! sets are closed under subsets, so they can be counted by growing random ones.

use std::collections::BTreeSet;

use rand::RngExt;
use vsets_graph_core::random::Random;

use super::tree::Tree;
use super::{Allowance, forks, unions};
use crate::tuning::*;

/// The predicted size of a sweep.
#[derive(Clone, Debug)]
pub(crate) struct Load {
    /// The states of all steps.
    pub states: f64,
    /// Those of them in long stretches of the main chain that have no side branch.
    pub unbranched: f64,
    /// The states of the largest step.
    pub peak: f64,
    /// The states of the largest side branch, which are all held at once.
    pub stored: f64,
    /// The largest step's separator, earliest first, and then the step's own vertex. Deciding
    /// them beforehand shrinks that step.
    pub pivots: Vec<usize>,
    /// The mean degree of an end of an edge, in the graph that was ordered.
    pub degree_of_neighbor: f64,
}

impl Load {
    /// Whether the sweep stays at its peak for many steps, as on a lattice.
    pub fn is_flat(&self) -> bool {
        self.states > 80.0 * self.peak
    }
}

/// Measures about `samples` steps, or gives up once the states are surely above `ceiling`. It also
/// settles which side branches that share groups are counted apart.
pub(super) fn predict(
    tree: &mut Tree,
    samples: usize,
    ceiling: f64,
    random: &mut Random,
    allowance: &mut Allowance<'_>,
) -> Option<Load> {
    let chains = tree.rules.has_groups().then(|| forks::settle(tree));
    let (tree, n) = (&*tree, tree.vertices.len());
    let mut states = tree.guesses.clone();
    let mut large: Vec<usize> = (0..n).filter(|&t| states[t] > TRUSTED_GUESS).collect();
    large.sort_by(|&a, &b| states[b].total_cmp(&states[a]));
    // Steps with like guesses share one measurement. The largest matter most and share least.
    let mut cuts = Cuts { tree, index: vec![0; n] };
    let mut rest = &large[..];
    let growth = (large.len() as f64 / samples as f64).max(1.0).powf(2.0 / samples as f64);
    let mut share = 1.0;
    while !rest.is_empty() {
        let (group, later) = rest.split_at((share as usize).min(rest.len()));
        let measured = group[group.len() / 2];
        let count = match &chains {
            Some(chains) => unions::count(tree, measured, &chains[measured], random, allowance)?,
            None => cuts.at(measured, allowance)?.count(random, allowance)?,
        };
        if count > ceiling {
            return None;
        }
        for &t in group {
            states[t] = count * (tree.guesses[t] / tree.guesses[measured]).clamp(0.5, 2.0);
        }
        (rest, share) = (later, share * growth);
    }

    let (mut below, mut stored) = (vec![0.0; n], 0.0);
    for t in (0..n).rev() {
        let sides = tree.children(t).filter(|&child| tree.ends[child] < tree.ends[t]);
        // With groups, the states of an inline side are measured with those of its chain.
        let apart = sides.filter(|&side| tree.forks[side] || chains.is_none());
        stored = apart.clone().fold(stored, |most: f64, side| most.max(below[side]));
        let passes = apart.map(|side| forks::passes(tree, side)).sum::<f64>()
            + f64::from(tree.rules.is_variable(t));
        below[t] = states[t] * passes + tree.children(t).map(|child| below[child]).sum::<f64>();
    }
    let peak = (0..n).max_by(|&a, &b| states[a].total_cmp(&states[b]))?;
    // A group is decided by way of its members.
    let variable = |u: usize| match tree.rules.is_variable(u) {
        true => u,
        false => tree.rules.graph().neighbors(u).next_back().unwrap_or(u),
    };
    let separator: BTreeSet<usize> =
        tree.cut(peak).map(|(u, _)| u).chain([peak]).map(variable).collect();
    let pivots = separator
        .into_iter()
        .filter(|&t| tree.rules.is_variable(t))
        .map(|t| tree.vertices[t])
        .collect();
    let chain: Vec<_> = std::iter::successors(Some(0), |&t| tree.children(t).last()).collect();
    let stretches = chain.chunk_by(|&t, &next| !tree.forks[t + 1..next].contains(&true));
    let long = stretches.filter(|stretch| stretch.len() >= MIN_STRETCH);
    let own = |&t: &usize| match tree.rules.has_groups() {
        true => below[t] - tree.children(t).last().map_or(0.0, |next| below[next]),
        false => states[t],
    };
    let (unbranched, degree_of_neighbor) = (long.flatten().map(own).sum(), 0.0);
    Some(Load {
        states: below[0],
        unbranched,
        peak: states[peak],
        stored,
        pivots,
        degree_of_neighbor,
    })
}

struct Cuts<'a> {
    tree: &'a Tree,
    /// One more than each vertex's number within the current cut, and zero between cuts.
    index: Vec<u32>,
}

/// The ancestors that have a neighbour in one subtree.
struct Cut {
    members: usize,
    /// For each member, the vertices of the subtree that it blocks. Far ones may share a bit.
    blocks: Vec<u64>,
    words: usize,
    adjacent: Vec<bool>,
}

impl Cuts<'_> {
    const MAX_WORDS: usize = 8;

    fn at(&mut self, t: usize, allowance: &mut Allowance<'_>) -> Option<Cut> {
        let mut sides = [Vec::new(), Vec::new()];
        let mut number = |v: usize, side: &mut Vec<usize>| {
            if self.index[v] == 0 {
                side.push(v);
                self.index[v] = side.len() as u32;
            }
            self.index[v] as usize - 1
        };
        let edges: Vec<_> = self
            .tree
            .cut(t)
            .map(|(u, r)| (number(u, &mut sides[0]), number(r, &mut sides[1])))
            .collect();
        let (members, words) = (sides[0].len(), sides[1].len().div_ceil(64).min(Self::MAX_WORDS));
        let mut cut = Cut {
            members,
            blocks: vec![0; members * words],
            words,
            adjacent: vec![false; members * members],
        };
        edges.iter().for_each(|&(u, r)| cut.blocks[u * words + r / 64 % words] |= 1 << (r % 64));
        let mut scanned = 0;
        for (member, &u) in sides[0].iter().enumerate() {
            for w in self.tree.rules.graph().neighbors(u).take_while(|&w| w < t) {
                scanned += 1;
                if let Some(other) = self.index[w].checked_sub(1) {
                    cut.adjacent[member * members + other as usize] = true;
                }
            }
        }
        sides.iter().flatten().for_each(|&v| self.index[v] = 0);
        allowance.spend(500 + 4 * (self.tree.ends[t] - t) + 6 * edges.len() + 2 * scanned)?;
        Some(cut)
    }
}

impl Cut {
    const PROBES: usize = 3;

    fn blocks(&self, member: usize) -> &[u64] {
        &self.blocks[member * self.words..][..self.words]
    }

    fn count(&self, random: &mut Random, allowance: &mut Allowance<'_>) -> Option<f64> {
        let mut total = 0.0;
        for _ in 0..Self::PROBES {
            total += self.probe(random, allowance)?;
        }
        Some(total / Self::PROBES as f64)
    }

    /// Each set of size k + 1 grows from k + 1 sets of size k.
    fn probe(&self, random: &mut Random, allowance: &mut Allowance<'_>) -> Option<f64> {
        let mut blocked = vec![0; self.words];
        // For each chosen member, what it alone blocks.
        let mut own: Vec<u64> = Vec::new();
        let mut candidates: Vec<(u64, usize)> =
            (0..self.members).map(|member| (0, member)).collect();
        let mut distinct = Vec::new();
        let (mut total, mut of_size) = (1.0, 1.0);
        for size in 1.. {
            allowance.spend(100 + candidates.len() * (20 + own.len()))?;
            candidates.retain_mut(|(news, member)| {
                let blocks = self.blocks(*member);
                let added = blocks.iter().zip(&blocked).map(|(blocks, blocked)| blocks & !blocked);
                *news = added.fold(0u64, |hash, word: u64| {
                    (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
                });
                let keeps_some =
                    |own: &[u64]| own.iter().zip(blocks).any(|(own, blocks)| own & !blocks != 0);
                *news != 0 && own.chunks_exact(self.words).all(keeps_some)
            });
            // Members that add the same vertices lead to the same state.
            distinct.clone_from(&candidates);
            distinct.sort_unstable_by_key(|&(news, _)| news);
            distinct.dedup_by_key(|&mut (news, _)| news);
            of_size *= distinct.len() as f64 / f64::from(size);
            total += of_size;
            if of_size < 0.02 * total || total > HOPELESS_STATES {
                break;
            }
            let chosen = distinct[random.random_range(0..distinct.len())].1;
            let blocks = self.blocks(chosen);
            own.iter_mut().zip(blocks.iter().cycle()).for_each(|(own, blocks)| *own &= !blocks);
            for (blocked, blocks) in blocked.iter_mut().zip(blocks) {
                own.push(blocks & !*blocked);
                *blocked |= blocks;
            }
            candidates.retain(|&(_, member)| !self.adjacent[chosen * self.members + member]);
        }
        Some(total)
    }
}
