//! The checks that the annealer misses no phase, and that a cell holds next to nothing.
//!
//! A chain that is annealed backwards from a set gets the weight that a forward chain would have
//! had on ending there. If that is far above the count, forward chains come there far too seldom,
//! and their variance says nothing about it. The checks start from the survey's probes.

use std::borrow::Cow;

use vsets_graph_core::log_space::ln_sum;
use vsets_graph_core::{Graph, Stopped, VertexSet};

use super::annealer::{Annealer, Fall, total_ln_weights};
use super::chains::Chains;
use super::lanes::{LANES, Lanes, members};
use super::pilot::Pilot;
use super::seeds::{heaviest_set, patchworks, without_patchworks};
use crate::batches::Streams;
use crate::problem::Problem;
use crate::tally::{Tally, covariance, mean};

/// A cell with less than this share of the count need not be measured well.
const IDLE: f64 = 1e-3;
/// A cell's heavy tail is followed to weights this many times rarer than those seen.
const TAIL_REACH: f64 = 1e4;
/// It does no harm if it then still holds less than this share of the count.
const NEGLIGIBLE: f64 = 0.01;

/// What a check found.
pub struct Inspection {
    /// One forward batch.
    pub forward: Tally,
    /// Whether the two directions differ by what a normal ln W implies.
    pub normal: bool,
    /// How many times as high the highest backward weight is as a normal law explains; at least 1.
    pub surprise: f64,
    /// The Pareto index of a cell whose tail may hold much of the count, if there is one.
    pub masked_tail: Option<f64>,
    /// The heaviest sets that the chains came to, and the most surprising one.
    pub witnesses: Vec<VertexSet>,
    pub(super) fall: Fall,
}

impl Annealer {
    /// Anneals one batch forwards, and others backwards from `probes`.
    pub fn inspect(
        &self,
        problem: &Problem,
        probes: &[Lanes],
        streams: &Streams,
    ) -> Result<Inspection, Stopped> {
        let control = streams.control;
        let weighty: Vec<_> = (0..self.pilots.len()).filter(|&it| !self.pilots[it].idle).collect();
        let backward = || {
            let random = &mut streams.random(1);
            let mut probes = Cow::Borrowed(probes);
            if self.pilots[0].idle {
                let cells = self.cells.sort(&Chains::at(&self.pilots[0].layout, &probes));
                probes = without_patchworks(&probes, &self.seeds, &cells[1..], &problem.heights())
                    .into();
            }
            let relaxed = self.relax(&probes, &weighty, random, control)?;
            let mut fall = self.fall(relaxed, &weighty, random, control)?;
            // A cell's own chains must also reach what others had found before it was split off.
            let mut others = Vec::from_iter(self.unguided_ends.clone());
            // Where even patchworks count, so do uneven ones, which lie in the seeded cells.
            if self.seeds.len() > 1 && !self.pilots[0].idle {
                let uneven = patchworks(&problem.graph, &self.seeds, 5, random);
                others.push(self.relax(&uneven, &weighty, random, control)?);
            }
            for starts in others {
                let other = self.fall(starts, &weighty, random, control)?;
                fall =
                    std::cmp::max_by(fall, other, |a, b| a.highest().1.total_cmp(&b.highest().1));
            }
            Ok(fall)
        };
        let (risen, fall) = rayon::join(|| self.rise(&mut streams.random(0), control), backward);
        let (risen, fall) = (risen?, fall?);
        let (ups, downs) = (total_ln_weights(&risen), &fall.ln_weights);
        let mut forward = Tally::default();
        forward.add(&ups);

        // Within one phase, ln W is normal with a mean of ln Z - σ²/2 forwards and + σ²/2 backwards.
        let spread = forward.spread();
        let ln_count = forward.ln_mean().max(forward.mean_of_logs() + spread / 2.0);
        // Another σ²/2 allows for the error of the variance itself.
        let surprise = (fall.highest().1 - ln_count - spread - 3.0 * spread.sqrt()).exp().max(1.0);
        let variance = (covariance(&ups, &ups) + covariance(downs, downs)) / 2.0;
        let excess = mean(downs) - mean(&ups) - variance;
        let normal = excess.powi(2) < 16.0 * (2.0 + variance) * variance / LANES as f64;

        // Among several cells, a steady one can mask the heavy tail of another.
        let tails = weighty.iter().filter(|_| risen.len() > 1).filter_map(|&cell| {
            let (chains, within) = &risen[cell];
            let mut cell = Tally::default();
            cell.add(&within.keep(chains.corrected_ln_weights()));
            let index =
                Some(cell.tail_index()).filter(|&index| index > 1.0 && index.is_finite())?;
            let ln_beyond = cell.ln_mean() + (index - 1.0) * TAIL_REACH.ln();
            (ln_beyond > ln_count + NEGLIGIBLE.ln()).then_some(index)
        });
        let masked_tail = tails.reduce(f64::max);
        let heights = problem.heights();
        let ends = weighty.iter().map(|&cell| heaviest_set(&risen[cell].0.states(), &heights));
        let surprising = members(&fall.starts, fall.highest().0);
        let starts = [
            VertexSet::from_vertices(heights.len(), surprising),
            heaviest_set(&fall.starts, &heights),
        ];
        let witnesses = starts.into_iter().chain(ends).collect();
        Ok(Inspection { forward, normal, surprise, masked_tail, witnesses, fall })
    }

    /// Whether the greatest surprise lies in a seeded cell, though the first cell is not idle.
    pub fn has_leaky_seed(&self, Inspection { fall, .. }: &Inspection) -> bool {
        self.is_seeded(fall.cells[fall.highest().0]) && !self.pilots[0].idle
    }

    /// What a cell may weigh and still be idle, if its pilot has met nothing heavier.
    ///
    /// Only seeded cells are sure enough of their weight to let the first cell idle.
    fn ln_idle(&self, cell: usize) -> Option<f64> {
        let rivals = if cell == 0 { &self.pilots[1..=self.seeds.len()] } else { &self.pilots };
        let ln_idle = ln_sum(rivals.iter().map(|pilot| pilot.tally.ln_mean())) + IDLE.ln();
        let Pilot { tally, sweeps, idle, .. } = &self.pilots[cell];
        (!idle && *sweeps > 0 && tally.ln_largest() < ln_idle).then_some(ln_idle)
    }

    /// Whether a cell seems to hold next to nothing, and is not yet known to.
    pub fn may_idle(&self, cell: usize) -> bool {
        self.ln_idle(cell).is_some()
    }

    /// Lets a cell idle if chains that are annealed backwards, as slowly as its last pilot, confirm
    /// that it holds next to nothing. Haste makes their weights too high, not too low.
    pub fn try_idling(
        &mut self,
        cell: usize,
        (graph, probes): (&Graph, &[Lanes]),
        streams: &Streams,
    ) -> Result<(), Stopped> {
        let Some(ln_idle) = self.ln_idle(cell) else { return Ok(()) };
        let pilot = &self.pilots[cell];
        self.schedules[cell] = pilot.tuning.rising(&pilot.layout, pilot.sweeps);
        let streams = streams.child(cell as u64).child(pilot.sweeps as u64);
        let highest = |starts: &[Lanes], number| {
            let (random, control) = (&mut streams.random(number), streams.control);
            let relaxed = self.relax(starts, &[cell], random, control)?;
            Ok(self.fall(relaxed, &[cell], random, control)?.highest().1)
        };
        let others = || match (cell, &self.unguided_ends) {
            (0, _) => highest(&patchworks(graph, &self.seeds, 2, &mut streams.random(0)), 2),
            (_, Some(ends)) => highest(ends, 2),
            (_, None) => Ok(f64::NEG_INFINITY),
        };
        let (probed, others) = rayon::join(|| highest(probes, 1), others);
        // Unless the forward chains rule it out, a domain wall may stand at any of n places.
        let places = if pilot.tally.ln_ceiling() < ln_idle { 1 } else { graph.vertex_count() };
        self.pilots[cell].idle = f64::max(probed?, others?) + (places as f64).ln() < ln_idle;
        Ok(())
    }
}
