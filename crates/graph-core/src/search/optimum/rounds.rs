//! Shares the work between components, and between finding and proving, in ever longer rounds.

use rayon::prelude::*;

use super::tree::{Problem, Reduced, Tree};
use crate::search::Budget;
use crate::{Control, Stopped, VertexSet};

/// The steps of the first round. Most components need no more.
const FIRST_STEPS: u64 = 1 << 18;
/// Proofs get this many steps for each one of local search.
const PROOF_SHARE: u64 = 4;

/// The best set that a search found, and what it proved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Optimum {
    /// The set.
    pub set: VertexSet,
    /// Its weight.
    pub value: u128,
    /// No set has a better weight than this.
    pub bound: u128,
    /// Why the search ended before `bound` met `value`, if it did.
    pub stopped: Option<Stopped>,
}

impl Optimum {
    pub(super) fn new(set: VertexSet, value: u128, bound: u128, control: &Control) -> Self {
        Self { set, value, bound, stopped: control.check().err().filter(|_| value != bound) }
    }
}

/// Runs until the optimum is proved or `control` stops it. Values lose their sign.
pub fn settle<P: Problem>(mut whole: Reduced<P>, seed: u64, control: &Control) -> Optimum {
    let parts = std::mem::take(&mut whole.parts).into_par_iter();
    let mut open: Vec<_> = parts.map(|part| (Tree::new(part), false)).collect();
    let mut steps = FIRST_STEPS;
    while !open.is_empty() && control.check().is_ok() {
        control.report("searching for an optimal set", None);
        open.par_iter_mut().for_each(|(tree, proved)| {
            let mut budget = Budget::new(steps, control);
            if steps > FIRST_STEPS && control.check().is_ok() {
                tree.improve(steps / PROOF_SHARE, seed ^ steps, &budget);
            }
            *proved = tree.run(&mut budget) == Ok(true);
        });
        for (tree, _) in open.extract_if(.., |(_, proved)| *proved) {
            let (part, best) = tree.root();
            whole.add(part, best);
        }
        steps = steps.saturating_mul(2);
    }
    let mut gap = 0;
    for (part, best) in open.iter().map(|(tree, _)| tree.root()) {
        whole.add(part, best);
        gap += part.bound() - best.value;
    }
    P::lift(&whole.lift, &mut whole.set);
    Optimum::new(whole.set, whole.value.unsigned_abs(), (whole.value + gap).unsigned_abs(), control)
}
