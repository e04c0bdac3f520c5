//! A partition of the independent sets into cells, one for each phase that needs its own chains.
//!
//! A phase is known by its core: the vertices that it holds far more often than the chains that
//! missed it. A set lies in the cell of the last core of which it holds enough, and otherwise in
//! cell 0. Each cell's chains count only the sets in it, so the sum is unbiased for any partition.

use vsets_graph_core::VertexSet;

use super::chains::Chains;
use super::lanes::{LANES, Lanes, PerLane, count_by_lane};

#[derive(Default)]
pub struct Cells {
    /// Each core, with the number of its vertices that a set has to exceed.
    cores: Vec<(VertexSet, f64)>,
}

impl Cells {
    /// Adds a cell, given each vertex's frequency in the phase and in the chains that missed it.
    /// Returns its core, unless the two look alike.
    pub fn add(&mut self, phase: &[f64], usual: &[f64]) -> Option<&VertexSet> {
        let favoured = (0..phase.len()).filter(|&v| phase[v] > 2.5 * usual[v] + 0.01);
        let core = VertexSet::from_vertices(phase.len(), favoured);
        let [inside, outside] =
            [phase, usual].map(|shares| core.iter().map(|v| shares[v]).sum::<f64>());
        if inside - outside < 0.5 {
            return None;
        }
        self.cores.push((core, (inside + outside) / 2.0));
        self.cores.last().map(|(core, _)| core)
    }

    /// The lanes whose set lies in the cell `index`.
    pub fn lanes_within(&self, index: usize, chains: &Chains<'_>) -> Lanes {
        if self.cores.is_empty() {
            return Lanes::ALL;
        }
        let states = chains.states();
        let mut cells = [0; LANES];
        for ((core, threshold), cell) in self.cores.iter().zip(1..) {
            let held = count_by_lane(&core.iter().map(|v| states[v]).collect::<Vec<_>>());
            (0..LANES).filter(|&lane| held[lane] > *threshold).for_each(|lane| cells[lane] = cell);
        }
        let mut within = Lanes::NONE;
        (0..LANES).filter(|&lane| cells[lane] == index).for_each(|lane| within.set(lane));
        within
    }

    /// The finished weights of `chains`, with zero for those outside the cell `index`.
    pub fn weights_within(&self, index: usize, chains: &Chains<'_>) -> PerLane {
        self.lanes_within(index, chains).keep(chains.corrected_ln_weights())
    }
}
