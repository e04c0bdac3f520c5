//! Rules that are stated on groups of variables, in memory linear in the groups' sizes.

mod bounds;

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use vsets_graph_core::Graph;

use crate::family::Rule;

/// Invariant: each group has two members or more, so any one variable is a set.
#[derive(Clone)]
pub struct Groups {
    /// The variables and then the groups, each joined to its members.
    pub incidence: Graph,
    pub variables: usize,
    pub rule: Rule,
}

impl Groups {
    /// The rules of the sets within `kept`, whose variables are renumbered in that order. The
    /// groups are in the order of their first members.
    pub fn among(incidence: &Graph, rule: Rule, kept: &[usize]) -> Self {
        let mut sizes = vec![0; incidence.vertex_count()];
        let touched = kept.iter().flat_map(|&v| incidence.neighbors(v));
        touched.clone().for_each(|group| sizes[group] += 1);
        let binds = |&group: &usize| {
            let size = std::mem::take(&mut sizes[group]);
            size > 1 && (rule == Rule::AtMostOne || size == incidence.degree(group))
        };
        let nodes: Vec<_> = kept.iter().copied().chain(touched.filter(binds)).collect();
        Self { incidence: incidence.induced(&nodes), variables: kept.len(), rule }
    }

    pub fn part(&self, kept: &[usize]) -> Self {
        Self::among(&self.incidence, self.rule, kept)
    }

    /// The number of groups.
    pub fn count(&self) -> usize {
        self.incidence.vertex_count() - self.variables
    }

    /// The members of a group, in increasing order. Groups are counted from 0.
    #[inline(always)]
    pub fn members(&self, group: usize) -> &[u32] {
        self.incidence.neighbor_slice(self.variables + group)
    }

    /// The members of each group.
    pub fn all(&self) -> impl Iterator<Item = &[u32]> + Clone {
        (0..self.count()).map(|group| self.members(group))
    }

    /// The groups of a variable.
    pub fn of(&self, v: usize) -> impl Iterator<Item = usize> + Clone {
        self.incidence.neighbors(v).map(|node| node - self.variables)
    }

    /// The most members of a group that a set may hold.
    pub fn capacity(&self, group: usize) -> usize {
        if self.rule == Rule::AtMostOne { 1 } else { self.members(group).len() - 1 }
    }

    /// About how many conflicts would block `v` as often as its groups do.
    pub fn rivals(&self, v: usize) -> f64 {
        let of_group = |others: usize| match self.rule {
            Rule::AtMostOne => others as f64,
            _ => 0.5f64.powi(others as i32 - 1),
        };
        self.of(v).map(|group| of_group(self.members(group).len() - 1)).sum()
    }

    /// Takes each variable of `order` that is still free.
    pub fn fill(&self, order: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut room: Vec<_> = (0..self.count()).map(|group| self.capacity(group)).collect();
        let mut taken = vec![false; self.variables];
        for v in order {
            if !taken[v] && self.of(v).all(|group| room[group] > 0) {
                taken[v] = true;
                self.of(v).for_each(|group| room[group] -= 1);
            }
        }
        (0..self.variables).filter(|&v| taken[v]).collect()
    }

    /// Conflicts that imply [`Rule::NotAll`]: one in each group, between the two members that are
    /// in the most groups, and are no twins if that can be. Where the groups encode a graph, as in
    /// a subdivision, this is that graph.
    pub fn shadow(&self) -> Option<Graph> {
        let lists = (0..self.variables).map(|v| self.incidence.neighbor_slice(v));
        let hashes: Vec<_> = lists.map(|groups| FxBuildHasher.hash_one(groups)).collect();
        let busiest = |members: &[u32]| {
            let (members, degree) =
                (members.iter().map(|&v| v as usize), |v| self.incidence.degree(v));
            let first = members.clone().max_by_key(|&v| degree(v)).expect("a group has members");
            let others = members.filter(|&v| v != first);
            let second = others.max_by_key(|&v| (hashes[v] != hashes[first], degree(v)));
            (first, second.expect("a group has two members"))
        };
        (self.rule == Rule::NotAll)
            .then(|| Graph::from_edges(self.variables, self.all().map(busiest)))
    }

    /// About the sweeps for which the stiffest group stays as it is.
    ///
    /// A variable stays in for as many sweeps as its weight. A group has a choice to make only if
    /// two members compete for its one place, or for being the one that is left out.
    pub fn stiffness(&self, ln_weights: &[f64]) -> f64 {
        let runner_up = |members: &[u32]| {
            let mut ln_weights: Vec<_> = members.iter().map(|&v| ln_weights[v as usize]).collect();
            let rank = if self.rule == Rule::AtMostOne { members.len() - 2 } else { 1 };
            ln_weights.select_nth_unstable_by(rank, f64::total_cmp).1.exp()
        };
        self.all().map(runner_up).fold(0.0, f64::max)
    }
}
