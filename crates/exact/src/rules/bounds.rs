//! Bounds on a count, from greedy passes. Weights are the logarithms of the variables' odds.

use std::cmp::Reverse;

use vsets_graph_core::bounds::ln_upper_bound;
use vsets_graph_core::log_space::{ln_add, ln_sum};

use super::Rules;
use super::propagation::Propagation;

impl Rules<'_> {
    /// A solution takes at most one variable of a clique of conflicts, or of a group that allows
    /// only one. The variables past the last weight weigh one.
    pub(crate) fn ln_upper_bound(&self, ln_odds: &[f64]) -> f64 {
        let (graph, ln_of) = (self.graph(), |v: usize| ln_odds.get(v).copied().unwrap_or(0.0));
        if !self.has_groups() && ln_odds.len() == self.len() {
            return ln_upper_bound(graph, ln_odds);
        }
        let mut groups: Vec<_> = self.groups().filter(|(_, takes)| takes.allows_one()).collect();
        groups.sort_by_key(|&(group, _)| Reverse(graph.degree(group)));
        let (mut is_placed, mut ln_bound) = (vec![false; self.len()], 0.0);
        // Whole groups go first, as their bound is the closer.
        for whole in [true, false] {
            for &(group, takes) in &groups {
                let members = graph.neighbors(group).filter(|&v| !is_placed[v]);
                let count = members.clone().count();
                if count == graph.degree(group) || !whole && count > 0 {
                    let ln_one = ln_sum(members.map(ln_of));
                    ln_bound +=
                        if whole && takes.needs_one() { ln_one } else { ln_add(0.0, ln_one) };
                    graph.neighbors(group).for_each(|v| is_placed[v] = true);
                }
            }
        }
        let rest: Vec<usize> = self.variables().filter(|&v| !is_placed[v]).collect();
        ln_bound
            + ln_upper_bound(&graph.induced(&rest), &Vec::from_iter(rest.iter().map(|&v| ln_of(v))))
    }

    /// One greedy way to meet all groups, and with it all subsets of some variables that are free.
    pub(crate) fn ln_lower_bound(&self, ln_odds: &[f64]) -> f64 {
        let (graph, ln_of) = (self.graph(), |v: usize| ln_odds.get(v).copied().unwrap_or(0.0));
        let all = Vec::from_iter(graph.vertices());
        let Some(mut state) = Propagation::new(self, &all, []) else { return f64::NEG_INFINITY };
        for (group, _) in self.groups().filter(|(_, takes)| takes.needs_one()) {
            let members =
                graph.neighbors(group).filter(|&v| state.is_open(group) && state.is_open(v));
            let meets = |v: usize| {
                graph.neighbors(v).filter(|&u| !self.is_variable(u) && state.is_open(u)).count()
            };
            if members.max_by_key(|&v| meets(v)).is_some_and(|v| !state.decide(self, v, true)) {
                return f64::NEG_INFINITY;
            }
        }
        let mut ln_bound = state.taken.iter().map(|&v| ln_of(v)).sum();
        for v in self.variables() {
            if state.is_open(v) && state.decide(self, v, true) {
                ln_bound += ln_add(0.0, ln_of(v));
            }
        }
        ln_bound
    }
}
