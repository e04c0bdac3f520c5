//! Typical sets without annealing, for graphs so large that its weights scatter too much.
//!
//! Two chains that share their random bits stay together once they meet. If those from the empty
//! set meet those from the greedy sets in every lane, the start no longer matters. A phase that
//! is frozen, however small a part of the graph it takes up, keeps them apart.

use vsets_graph_core::random::Random;
use vsets_graph_core::{Control, Stopped};

use super::chains::Chains;
use super::lanes::Lanes;
use super::layout::Layout;

/// The sweeps between two comparisons.
const STEP: usize = 8;

/// How to run chains at the full weights until they are typical.
#[derive(Clone, Copy, Debug)]
pub struct Mixing {
    pub sweeps: usize,
    /// The largest weight that was seen. Only the rounding of the classes is left to correct.
    pub ln_largest: f64,
}

/// None if the chains are still apart after `longest` sweeps.
pub fn couple(
    layout: &Layout,
    probes: &[Lanes],
    longest: usize,
    random: &mut Random,
    control: &Control,
) -> Result<Option<Mixing>, Stopped> {
    let (mut plain, mut greedy) = (Chains::new(layout), Chains::at(layout, probes));
    for sweeps in (STEP..=longest).step_by(STEP) {
        let mut same = random.clone();
        let (first, second) = rayon::join(
            || plain.roam(STEP, random, control),
            || greedy.roam(STEP, &mut same, control),
        );
        first.and(second)?;
        if plain.states() == greedy.states() {
            let ln_largest = plain.ln_corrections().into_iter().fold(f64::NEG_INFINITY, f64::max);
            return Ok(Some(Mixing { sweeps, ln_largest }));
        }
    }
    Ok(None)
}
