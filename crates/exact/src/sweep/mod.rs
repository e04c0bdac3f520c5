//! The engine for graphs with a good decomposition: dynamic programming over a tree of decisions.
//!
//! All that the decided variables mean to a subtree is which of its variables they block, and which
//! of its groups they meet. That is the state, and partial solutions with the same state are merged. Only states that occur
//! are stored, so the cost is their number and not the width of the tree.
//!
//! The main chain runs forwards, holding one layer of states at a time. A side branch is asked
//! for its count under many states at once, so it finds its layers and then runs backwards.
//! Marginals need both directions on every chain.

mod backward;
mod compiler;
mod cost;
mod forward;
mod keys;
mod layer;
mod marginals;
mod order;
mod program;
mod recipe;
mod record;
mod rows;
mod schedule;
#[cfg(test)]
mod tests;
mod trail;

pub(crate) use self::cost::{cost, cost_with_marginals};
pub(crate) use self::marginals::count_with_marginals;
#[cfg(test)]
pub(crate) use self::order::{Attempt, Skeleton, Strategy};
pub(crate) use self::order::{Found, Search, Tree};
use self::program::Program;
#[cfg(test)]
pub(crate) use self::tests::count_for_each_hub_degree;
use crate::algebra::{Semiring, Weight};
use crate::meter::{Halt, Meter};

/// The memory of a bucket's states, chosen to keep a step within the second-level cache.
const BUCKET_BYTES: usize = 96 << 10;
/// The operations of one stride.
const STRIDE: usize = 4096;

/// The weighted count of the solutions of the tree's rules.
pub(crate) fn count<R: Semiring>(
    tree: &Tree,
    weights: &[Weight<R>],
    meter: &Meter<'_>,
) -> Result<R, Halt> {
    let program = compiler::compile(tree).ok_or(Halt::Memory)?;
    let sweep = Sweep { program: &program, weights, meter, keeps_trails: false };
    sweep.count_forward(0..program.ops.len(), &vec![0; program.words])
}

struct Sweep<'a, R> {
    program: &'a Program,
    weights: &'a [Weight<R>],
    meter: &'a Meter<'a>,
    /// Whether what goes backwards is kept, to be run forwards as well.
    keeps_trails: bool,
}

/// The memory of a typical one of these values.
fn value_bytes<R: Semiring>(values: &[R]) -> usize {
    size_of::<R>() + values.get(values.len() / 2).map_or(0, R::heap_bytes)
}

impl<R: Semiring> Sweep<'_, R> {
    fn spend(&self, successors: usize, value_bytes: usize) -> Result<(), Halt> {
        self.meter.spend::<R>(cost::of_decision(successors, value_bytes))
    }

    fn bucket_size(&self, value_bytes: usize) -> usize {
        (BUCKET_BYTES / (value_bytes + 32 * self.program.words)).max(128)
    }
}
