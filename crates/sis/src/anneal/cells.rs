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
/// A phase that holds this share of what another holds of its core is the same phase.
const SAME_PHASE: f64 = 0.75;
/// Chains never come to a wall that is this many deviations away, so they need not heed it.
const FAR: f64 = 6.0;

/// Cell 0 starts with all sets, and split i makes cell i + 1.
#[derive(Default)]
pub struct Cells(Vec<Split>);

struct Split {
    parent: usize,
    /// The new cell lies above it.
    wall: Wall,
    /// The vertices that the cell's chains fill first.
    favoured: VertexSet,
    /// The splits, this one included, whose walls are too far from the phase to be heeded.
    far: Vec<usize>,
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
            let most = threshold(&core, inside, outside);
            ((inside - outside) / inside.sqrt(), core, most, usual)
        });
        let clear = contrasts.filter(|&(contrast, ..)| contrast > LEAST_CONTRAST);
        let Some((_, core, most, usual)) = clear.max_by(|a, b| a.0.total_cmp(&b.0)) else {
            return false;
        };
        let mut favoured = core.clone();
        if let Some(split) = self.origin(parent) {
            favoured.extend(split.favoured.iter().filter(|&v| phase[v] > 0.4 * usual[v]));
        }
        self.0.push(Split { parent, wall: Wall { core, most }, favoured, far: Vec::new() });
        true
    }

    /// Splits the only cell for all `phases` at once, given each vertex's frequency in them and in
    /// the `usual` chains. Returns those that are distinct enough to have got a cell.
    pub fn sow(&mut self, phases: &[Vec<f64>], usual: &[f64]) -> Vec<usize> {
        let held = |shares: &[f64], core: &VertexSet| core.iter().map(|v| shares[v]).sum::<f64>();
        let mut sown = Vec::new();
        for (index, phase) in phases.iter().enumerate() {
            if self.0.iter().any(|Split { wall, .. }| held(phase, &wall.core) > wall.most as f64) {
                continue;
            }
            // Of two phases, the usual chains may show half of each.
            let risen = (0..phase.len()).filter(|&v| phase[v] > 1.4 * usual[v] + 0.02);
            let core = VertexSet::from_vertices(phase.len(), risen);
            let inside = held(phase, &core);
            let others = phases.iter().map(|other| held(other, &core));
            let outside =
                others.filter(|&it| it < SAME_PHASE * inside).fold(held(usual, &core), f64::max);
            if inside - outside <= LEAST_CONTRAST * inside.sqrt() {
                continue;
            }
            let wall = Wall { core: core.clone(), most: threshold(&core, inside, outside) };
            let is_far = |wall: &Wall| {
                let held = held(phase, &wall.core);
                (held - wall.most as f64).abs() > 1.0 + FAR * held.sqrt()
            };
            let walls = self.0.iter().map(|split| &split.wall).chain([&wall]);
            let far = walls.enumerate().filter(|it| is_far(it.1)).map(|it| it.0).collect();
            self.0.push(Split { parent: 0, wall, favoured: core, far });
            sown.push(index);
        }
        sown
    }

    fn origin(&self, cell: usize) -> Option<&Split> {
        cell.checked_sub(1).map(|index| &self.0[index])
    }

    /// What leads chains into a cell and keeps them there.
    pub fn guidance(&self, cell: usize) -> Guidance<'_> {
        // A cell lies below the walls of its children, and those that its parent had at its birth.
        let origin = self.origin(cell);
        let heeded = |index: usize| origin.is_none_or(|split| !split.far.contains(&index));
        let mut ceilings = Vec::new();
        let mut ancestor = Some((cell, self.0.len()));
        while let Some((cell, splits)) = ancestor {
            let children = (0..splits).filter(|&it| self.0[it].parent == cell && heeded(it));
            ceilings.extend(children.map(|index| &self.0[index].wall));
            ancestor = self.origin(cell).map(|split| (split.parent, cell - 1));
        }
        let floor = origin.filter(|_| heeded(cell - 1)).map(|split| &split.wall);
        Guidance { favoured: origin.map(|split| &split.favoured), floor, ceilings }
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

/// Where to put a wall between two mean counts of a core: as many binomial deviations from each. A
/// plain midpoint would leave the phase's own small sets to chains that miss them.
fn threshold(core: &VertexSet, inside: f64, outside: f64) -> usize {
    let size = core.len() as f64;
    let angle = |count: f64| (count / size).sqrt().min(1.0).asin();
    (size * f64::midpoint(angle(inside), angle(outside)).sin().powi(2)) as usize
}
