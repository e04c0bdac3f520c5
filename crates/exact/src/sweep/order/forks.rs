//! Settles which side branches of rules with groups are counted apart.
//!
//! Apart, each group that a side shares with its chain takes a decision of its own, which multiplies
//! the chain's states. Inline, the side's own groups multiply them, for as many steps as it has.

use std::ops::Range;

use super::tree::Tree;
use crate::tuning::{FORK_STATES, MAX_INLINE_SUBTREE, STATES_PER_SHARED_GROUP};

/// The passes over a chain's states that a side branch takes if it is counted apart.
pub(super) fn passes(tree: &Tree, side: usize) -> f64 {
    (tree.ends[side] - side).min(MAX_INLINE_SUBTREE) as f64
        * STATES_PER_SHARED_GROUP.powi(tree.shared[side].into())
}

/// About the factor by which a side with this many groups raises the states, as in a planar graph.
fn swelling(groups: u32) -> f64 {
    (f64::from(groups).sqrt() * 1.5).min(0.7 * f64::from(groups)).exp2()
}

/// Sets the tree's forks, and raises the guesses of what is inline. Returns the chain of each node.
pub(super) fn settle(tree: &mut Tree) -> Vec<Range<u32>> {
    let n = tree.ends.len();
    let (mut groups, mut below, mut forks) = (vec![0; n], tree.guesses.clone(), tree.forks.clone());
    for t in (0..n).rev() {
        groups[t] = u32::from(!tree.rules.is_variable(t));
        for child in tree.children(t) {
            (groups[t], below[t]) = (groups[t] + groups[child], below[t] + below[child]);
            let variables = (tree.ends[child] - child) as f64 - f64::from(groups[child]);
            let inline = tree.guesses[t] * variables * swelling(groups[child]);
            forks[child] &=
                inline > tree.guesses[t] * passes(tree, child) + below[child] + FORK_STATES;
        }
    }
    let (mut chains, mut guesses) = (vec![0..n as u32; n], tree.guesses.clone());
    // The states that the chain has anyway, for the nodes of an inline side.
    let mut floors = vec![0.0; n];
    for t in 0..n {
        guesses[t] = guesses[t].max(floors[t]);
        for child in tree.children(t) {
            let is_inline = !forks[child] && tree.ends[child] < tree.ends[t];
            chains[child] = if forks[child] {
                child as u32..tree.ends[child] as u32
            } else {
                chains[t].clone()
            };
            floors[child] = match is_inline {
                true if floors[t] == 0.0 => guesses[t] * swelling(groups[child]),
                _ if forks[child] => 0.0,
                _ => floors[t],
            };
        }
    }
    (tree.forks, tree.guesses) = (forks, guesses);
    chains
}
