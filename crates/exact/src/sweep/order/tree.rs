//! Turns an order of decisions into a tree: once the undecided vertices fall apart, each part
//! becomes a subtree that is counted on its own.
//!
//! Invariant: every edge joins a vertex to one of its ancestors.

use super::{Allowance, ln_states_per_vertex};
use crate::rules::Rules;
use crate::tuning::{MAX_INLINE_SUBTREE, MAX_SEPARATOR};

/// A tree of decisions, numbered in preorder with the costliest child last.
pub(crate) struct Tree {
    /// The rules, renumbered so that node `t` is the `t`-th decision.
    pub rules: Rules<'static>,
    /// The original vertex of each decision.
    pub vertices: Vec<usize>,
    /// The subtree of `t` is `t..ends[t]`.
    pub ends: Vec<usize>,
    /// Whether the subtree of `t`, if it is a side branch, is counted apart from the main chain.
    pub forks: Vec<bool>,
    /// The groups among the ancestors that each subtree touches.
    pub(super) shared: Vec<u16>,
    /// A rough guess at the number of states before each decision.
    pub(super) guesses: Vec<f64>,
}

const NONE: usize = usize::MAX;

impl Tree {
    #[cfg(test)]
    pub fn of_order(rules: &Rules<'_>, order: &[usize]) -> Option<Self> {
        let control = &vsets_graph_core::Control::default();
        Self::new(
            rules,
            order,
            &mut Allowance { spent: 0.0, limit: 1e18, next_check: 0.0, control },
        )
    }

    /// The tree of connected rules, unless it has too large a separator.
    pub(super) fn new(
        rules: &Rules<'_>,
        order: &[usize],
        allowance: &mut Allowance<'_>,
    ) -> Option<Self> {
        let (graph, n) = (rules.graph(), order.len());
        allowance.spend(250 * n + 40 * graph.edge_count())?;
        let mut rank = vec![0; n];
        order.iter().enumerate().for_each(|(position, &v)| rank[v] = position);

        // Bottom-up. The separator of a subtree is its ancestors that have a neighbour in it;
        // the last of them to be decided is its parent.
        let mut inherited: Vec<Vec<u32>> = vec![Vec::new(); n];
        let mut parents = vec![NONE; n];
        let (mut guesses, mut totals, mut sizes) = (vec![0.0; n], vec![0.0; n], vec![1; n]);
        let (mut marks, mut shared) = (vec![NONE; n], vec![0; n]);
        for &v in order.iter().rev() {
            let mut separator = std::mem::take(&mut inherited[v]);
            separator
                .extend(graph.neighbor_slice(v).iter().filter(|&&u| rank[u as usize] < rank[v]));
            separator
                .retain(|&u| u as usize != v && std::mem::replace(&mut marks[u as usize], v) != v);
            if separator.len() > MAX_SEPARATOR {
                return None;
            }
            let mut ln_states = 0.0;
            for u in separator.iter().map(|&u| u as usize) {
                let inner = if graph.degree(u) > 8 * separator.len() {
                    separator.iter().filter(|&&w| graph.has_edge(u, w as usize)).count()
                } else {
                    graph.neighbors(u).filter(|&w| marks[w] == v).count()
                };
                allowance.spend(5 + graph.degree(u).min(8 * separator.len()))?;
                shared[v] += u16::from(!rules.is_variable(u));
                ln_states += ln_states_per_vertex(inner);
            }
            guesses[v] = f64::from(ln_states).exp();
            totals[v] += guesses[v] + 30.0;
            if let Some(parent) = separator.iter().map(|&u| u as usize).max_by_key(|&u| rank[u]) {
                parents[v] = parent;
                totals[parent] += totals[v];
                sizes[parent] += sizes[v];
                if separator.len() > inherited[parent].len() {
                    std::mem::swap(&mut separator, &mut inherited[parent]);
                }
                inherited[parent].append(&mut separator);
            }
        }

        let mut costliest = vec![NONE; n];
        for &v in &order[1..] {
            let rival = &mut costliest[parents[v]];
            if *rival == NONE || totals[v] > totals[*rival] {
                *rival = v;
            }
        }
        let (mut positions, mut next_free) = (vec![0; n], vec![1; n]);
        let mut vertices = vec![order[0]; n];
        for &v in &order[1..] {
            let parent = parents[v];
            if costliest[parent] == v {
                positions[v] = positions[parent] + sizes[parent] - sizes[v];
            } else {
                positions[v] = next_free[parent];
                next_free[parent] += sizes[v];
            }
            next_free[v] = positions[v] + 1;
            vertices[positions[v]] = v;
        }
        Some(Self {
            rules: rules.induced(&vertices),
            forks: vertices
                .iter()
                .map(|&v| {
                    sizes[v] > MAX_INLINE_SUBTREE
                        && costliest.get(parents[v]).is_some_and(|&it| it != v)
                })
                .collect(),
            shared: vertices.iter().map(|&v| shared[v]).collect(),
            ends: vertices.iter().map(|&v| positions[v] + sizes[v]).collect(),
            guesses: vertices.iter().map(|&v| guesses[v]).collect(),
            vertices,
        })
    }

    /// The edges from the ancestors of `t` into its subtree.
    pub(super) fn cut(&self, t: usize) -> impl Iterator<Item = (usize, usize)> {
        (t..self.ends[t]).flat_map(move |r| {
            self.rules.graph().neighbors(r).take_while(move |&u| u < t).map(move |u| (u, r))
        })
    }

    /// The children of `t`, the costliest last.
    pub(super) fn children(&self, t: usize) -> impl Iterator<Item = usize> + Clone {
        let within = move |child: usize| (child < self.ends[t]).then_some(child);
        std::iter::successors(within(t + 1), move |&child| within(self.ends[child]))
    }
}
