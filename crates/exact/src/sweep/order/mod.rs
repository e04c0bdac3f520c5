//! The search for a tree of decisions on which the sweep meets few states.

mod attempt;
mod beam;
mod elimination;
mod forks;
mod levels;
mod search;
mod skeleton;
mod states;
mod tree;
mod unions;

use std::sync::LazyLock;

use vsets_graph_core::Control;

pub(crate) use self::attempt::Found;
#[cfg(test)]
pub(crate) use self::attempt::{Attempt, Strategy};
pub(crate) use self::search::Search;
#[cfg(test)]
pub(crate) use self::skeleton::Skeleton;
pub(crate) use self::states::Load;
pub(crate) use self::tree::Tree;

/// The logarithm of the number of independent sets for each vertex, in a graph of this degree.
/// It is that of disjoint cliques, raised towards that of random graphs.
fn ln_states_per_vertex(degree: usize) -> f32 {
    fn compute(degree: usize) -> f32 {
        let size = degree as f32 + 1.0;
        size.ln_1p() / size * (1.0 + 0.05 * size.ln())
    }
    static SMALL: LazyLock<[f32; 256]> = LazyLock::new(|| std::array::from_fn(compute));
    SMALL.get(degree).copied().unwrap_or_else(|| compute(degree))
}

/// The ticks that one attempt may take.
struct Allowance<'a> {
    spent: f64,
    limit: f64,
    next_check: f64,
    control: &'a Control,
}

impl Allowance<'_> {
    #[inline]
    fn spend(&mut self, ticks: usize) -> Option<()> {
        self.spent += ticks as f64;
        if self.spent > self.next_check {
            self.next_check = (self.spent + 1e6).min(self.limit);
            self.control.check().ok().filter(|()| self.spent <= self.limit)?;
        }
        Some(())
    }
}
