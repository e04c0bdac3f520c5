//! A partition of the independent sets into cells, one for each phase that needs its own chains.
//!
//! A phase is known by its core: the vertices that it holds far more often than the chains that
//! missed it. Its cell takes over, from the cell of those chains, the sets that hold enough of
//! the core. Each cell's chains count only the sets in it, so the sum is unbiased for any partition.

use vsets_graph_core::VertexSet;

use super::chains::Chains;
use super::lanes::{LANES, Lanes, PerLane, count_by_lane};
use super::layout::Guidance;
use super::walls::Wall;

/// How many standard deviations more of its core a phase has to hold than other chains do.
const LEAST_CONTRAST: f64 = 0.7;

/// Cell 0 starts with all sets, and split i makes cell i + 1.
#[derive(Default)]
pub struct Cells(Vec<Split>);

struct Split {
    parent: usize,
    /// The new cell lies above it.
    wall: Wall,
    /// The vertices that the cell's chains fill first.
    favoured: VertexSet,
}

impl Cells {
    /// Splits `parent`, given each vertex's frequency in the phase, and in several kinds of chains
    /// that may miss it. Tells whether it did, which it cannot if all look alike.
    pub fn split(&mut self, parent: usize, phase: &[f64], others: &[Vec<f64>]) -> bool {
        let contrasts = others.iter().map(|usual| {
            let risen = (0..phase.len()).filter(|&v| phase[v] > 2.5 * usual[v] + 0.01);
            let core = VertexSet::from_vertices(phase.len(), risen);
            let [inside, outside] =
                [phase, usual].map(|shares| core.iter().map(|v| shares[v]).sum::<f64>());
            // A count's deviation grows as its root. A plain midpoint would leave the phase's own
            // small sets to chains that miss them.
            let threshold = f64::midpoint(inside.sqrt(), outside.sqrt()).powi(2);
            ((inside - outside) / inside.sqrt(), core, threshold, usual)
        });
        let clear = contrasts.filter(|&(contrast, ..)| contrast > LEAST_CONTRAST);
        let Some((_, core, threshold, usual)) = clear.max_by(|a, b| a.0.total_cmp(&b.0)) else {
            return false;
        };
        let mut favoured = core.clone();
        if let Some(split) = self.origin(parent) {
            favoured.extend(split.favoured.iter().filter(|&v| phase[v] > 0.4 * usual[v]));
        }
        self.0.push(Split { parent, wall: Wall { core, most: threshold as usize }, favoured });
        true
    }

    fn origin(&self, cell: usize) -> Option<&Split> {
        cell.checked_sub(1).map(|index| &self.0[index])
    }

    /// What leads chains into a cell and keeps them there.
    pub fn guidance(&self, cell: usize) -> Guidance<'_> {
        // A cell lies below the walls of its children, and those that its parent had at its birth.
        let mut ceilings = Vec::new();
        let mut ancestor = Some((cell, self.0.len()));
        while let Some((cell, splits)) = ancestor {
            let children = self.0[..splits].iter().filter(|split| split.parent == cell);
            ceilings.extend(children.map(|split| &split.wall));
            ancestor = self.origin(cell).map(|split| (split.parent, cell - 1));
        }
        let entrance = self.origin(cell).map(|split| (&split.favoured, &split.wall));
        Guidance { entrance, ceilings }
    }

    /// For each cell, the lanes whose set lies in it.
    pub fn sort(&self, chains: &Chains<'_>) -> Vec<Lanes> {
        if self.0.is_empty() {
            return vec![Lanes::ALL];
        }
        let states = chains.states();
        let mut cells = vec![Lanes::ALL];
        for Split { parent, wall, .. } in &self.0 {
            let held = count_by_lane(&wall.core.iter().map(|v| states[v]).collect::<Vec<_>>());
            let enough: Lanes =
                (0..LANES).filter(|&lane| held[lane] as usize > wall.most).collect();
            cells.push(cells[*parent] & enough);
            cells[*parent] = cells[*parent] & !enough;
        }
        cells
    }

    /// The finished weights of `chains`, with zero for those outside the cell `index`.
    pub fn weights_within(&self, index: usize, chains: &Chains<'_>) -> PerLane {
        self.sort(chains)[index].keep(chains.corrected_ln_weights())
    }
}
