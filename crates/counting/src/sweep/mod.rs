//! The engine for graphs with a good decomposition: dynamic programming over a tree of decisions.
//!
//! All that the decided vertices mean to a subtree is which of its vertices they block. That set
//! is the state, and partial solutions with the same state are merged. Only states that occur
//! are stored, so the cost is their number and not the width of the tree.
//!
//! The main chain runs forwards, holding one layer of states at a time. A side branch is asked
//! for its count under many states at once, so it finds its layers and then runs backwards.

mod backward;
mod forward;
mod keys;
mod layer;
mod program;

pub(crate) use self::program::MAX_INLINE_SUBTREE;
use self::program::Program;
use crate::algebra::{Semiring, Weight};
use crate::meter::{Halt, Meter};
use crate::order::{Load, Tree};

/// The ticks of an operation, however few its states.
const OP_TICKS: usize = 400;
/// No state takes less, with its successors.
pub(crate) const MIN_TICKS_PER_STATE: f64 = 12.0;
/// The memory of a bucket's states, chosen to keep a step within the second-level cache.
const BUCKET_BYTES: usize = 96 << 10;

/// The ticks of one successor of a state.
fn successor_ticks(value_bytes: usize) -> usize {
    8 + value_bytes / 10
}

/// The predicted ticks and bytes of a sweep whose values take `value_bytes` each.
pub(crate) fn cost(load: &Load, vertices: usize, value_bytes: usize) -> (f64, f64) {
    let ticks =
        1.6 * load.states * successor_ticks(value_bytes) as f64 + (vertices * OP_TICKS) as f64;
    (ticks, 1.5 * load.peak * (value_bytes + 8) as f64 + 12.0 * load.stored)
}

/// The weighted count of the independent sets of the tree's graph.
pub(crate) fn count<R: Semiring>(
    tree: &Tree,
    weights: &[Weight<R>],
    meter: &Meter<'_>,
) -> Result<R, Halt> {
    let program = Program::new(tree);
    let sweep = Sweep { program: &program, weights, meter };
    sweep.count_forward(0..program.ops.len(), &vec![0; program.words])
}

struct Sweep<'a, R> {
    program: &'a Program,
    weights: &'a [Weight<R>],
    meter: &'a Meter<'a>,
}

/// The memory of a typical one of these values.
fn value_bytes<R: Semiring>(values: &[R]) -> usize {
    size_of::<R>() + values.get(values.len() / 2).map_or(0, R::heap_bytes)
}

impl<R: Semiring> Sweep<'_, R> {
    fn spend(&self, successors: usize, value_bytes: usize) -> Result<(), Halt> {
        self.meter.spend::<R>((OP_TICKS + successors * successor_ticks(value_bytes)) as u64)
    }

    fn bucket_size(&self, value_bytes: usize) -> usize {
        (BUCKET_BYTES / (value_bytes + 32 * self.program.words)).max(128)
    }
}
