//! The tuned annealer, and the check that it misses no phase.
//!
//! A chain that is annealed backwards from a set gets the weight that a forward chain would have
//! had on ending there. If that is far above the count, forward chains come there far too seldom,
//! and their variance says nothing about it. The check starts from the sets that greedy search
//! finds. A phase that fails it gets a cell, and chains that fill its core before all else.

use vsets_graph_core::random::Random;
use vsets_graph_core::{Control, Stopped};

use super::cells::Cells;
use super::chains::Chains;
use super::lanes::{LANES, Lanes, PerLane};
use super::layout::Layout;
use super::pilot::Pilot;
use super::schedule::Stage;
use crate::batches::Streams;
use crate::log_space::ln_add;
use crate::problem::Problem;
use crate::tally::{Tally, covariance, mean};

const MOST_CELLS: usize = 8;
/// A backward weight below this many times the usual forward one never stands out.
const SUSPECT: f64 = 3.0;
/// Sweeps that turn a greedy set into a typical set of its phase, at the least.
pub const RELAXATION: usize = 24;

pub struct Annealer {
    cells: Cells,
    /// One for each cell.
    pub pilots: Vec<Pilot>,
    schedules: Vec<Vec<Stage>>,
}

/// What a check found.
pub struct Inspection {
    /// One forward batch.
    pub forward: Tally,
    /// Whether the two directions differ by what a normal ln W implies.
    pub normal: bool,
    /// Whether the highest backward weight stands out from the bulk of the forward ones.
    pub unusual: bool,
    /// Whether it is high enough to spoil the estimate.
    pub harmful: bool,
    /// The cell of that weight, and in every lane the set that it started from.
    cell: usize,
    start: Vec<Lanes>,
}

impl Annealer {
    pub fn new(problem: &Problem) -> Self {
        let pilots = vec![Pilot::new(Layout::new(problem, None))];
        Self { cells: Cells::default(), pilots, schedules: Vec::new() }
    }

    /// Runs one more pilot in a cell.
    pub fn tune(&mut self, cell: usize, sweeps: usize, streams: &Streams) -> Result<(), Stopped> {
        self.pilots[cell].run(sweeps, (&self.cells, cell), &streams.child(cell as u64))
    }

    /// Fixes the number of sweeps in each cell.
    pub fn set_lengths(&mut self, lengths: &[usize]) {
        let rising = |(pilot, &sweeps): (&Pilot, _)| pilot.tuning.rising(&pilot.layout, sweeps);
        self.schedules = self.pilots.iter().zip(lengths).map(rising).collect();
    }

    fn length(&self, cell: usize) -> usize {
        self.schedules[cell].iter().map(|stage| stage.sweeps).sum()
    }

    /// The sweeps of one batch, over all cells.
    pub fn sweeps(&self) -> usize {
        (0..self.schedules.len()).map(|cell| self.length(cell)).sum()
    }

    /// The sweeps of the longer half of [`inspect`](Self::inspect).
    pub fn inspection_sweeps(&self) -> f64 {
        (self.sweeps() + self.relaxation(0)) as f64
    }

    fn relaxation(&self, cell: usize) -> usize {
        RELAXATION.max(self.length(cell) / 4)
    }

    /// The work of one sweep, in about nanoseconds.
    pub fn sweep_work(&self) -> f64 {
        self.pilots[0].layout.sweep_work()
    }

    /// The work of one batch, in about nanoseconds.
    pub fn batch_work(&self) -> f64 {
        self.sweeps() as f64 * self.sweep_work()
    }

    /// Anneals one batch in each cell. Returns the chains, with the lanes that ended in the cell.
    pub fn rise(
        &self,
        random: &mut Random,
        control: &Control,
    ) -> Result<Vec<(Chains<'_>, Lanes)>, Stopped> {
        let rise = |(cell, stages): (usize, &Vec<Stage>)| {
            let mut chains = Chains::new(&self.pilots[cell].layout);
            chains.run(stages, random, control)?;
            let within = self.cells.sort(&chains)[cell];
            Ok((chains, within))
        };
        self.schedules.iter().enumerate().map(rise).collect()
    }

    /// Anneals backwards from each of `starts`. Returns its cell, and the weight that a forward
    /// chain would have had.
    fn fall(
        &self,
        starts: &[Lanes],
        random: &mut Random,
        control: &Control,
    ) -> Result<([usize; LANES], PerLane), Stopped> {
        let (mut cells, mut ln_weights) = ([0; LANES], [f64::NEG_INFINITY; LANES]);
        for (cell, Pilot { layout, tuning, .. }) in self.pilots.iter().enumerate() {
            let mut chains = Chains::at(layout, starts);
            let mut within = self.cells.sort(&chains)[cell];
            let corrections = chains.ln_corrections();
            for stage in tuning.falling(layout, self.length(cell)) {
                chains.run(&[stage], random, control)?;
                // A chain that strays into a phase found since tells nothing new.
                let later = &self.cells.sort(&chains)[cell + 1..];
                within = later.iter().fold(within, |rest, &strays| rest & !strays);
            }
            for lane in (0..LANES).filter(|&lane| within.has(lane)) {
                (cells[lane], ln_weights[lane]) =
                    (cell, corrections[lane] - chains.ln_weights[lane]);
            }
        }
        Ok((cells, ln_weights))
    }

    /// Runs chains at the full weights, from the given sets.
    pub fn relax(
        &self,
        states: &[Lanes],
        sweeps: usize,
        random: &mut Random,
        control: &Control,
    ) -> Result<Vec<Lanes>, Stopped> {
        let mut chains = Chains::at(&self.pilots[0].layout, states);
        chains.hold(sweeps, random, control)?;
        Ok(chains.states())
    }

    /// Anneals backwards from `probes`. A weight of up to `harmless` times the count is no fault.
    pub fn inspect(
        &self,
        probes: &[Lanes],
        harmless: f64,
        streams: &Streams,
    ) -> Result<Inspection, Stopped> {
        let control = streams.control;
        let forward = || Ok(total_ln_weights(&self.rise(&mut streams.random(0), control)?));
        let backward = || {
            let random = &mut streams.random(1);
            let starts = self.relax(probes, self.relaxation(0), random, control)?;
            Ok((self.fall(&starts, random, control)?, starts))
        };
        let (forward, backward) = rayon::join(forward, backward);
        let (ups, ((cells, downs), mut start)) = (forward?, backward?);
        let worst = (0..LANES).max_by(|&a, &b| downs[a].total_cmp(&downs[b])).unwrap_or(0);
        start
            .iter_mut()
            .for_each(|state| *state = if state.has(worst) { Lanes::ALL } else { Lanes::NONE });

        // Within one phase, ln W is normal with a mean of ln Z - σ²/2 forwards and + σ²/2 backwards.
        let mut sorted = ups;
        sorted.sort_by(f64::total_cmp);
        let [low, median, high] = [1, 2, 3].map(|quarter| sorted[quarter * LANES / 4]);
        let bulk = ((median - low).min(high - median) / 0.6745).max(0.0);
        let unusual = downs[worst] > median + (bulk * (2.0 * bulk + 5.5)).max(SUSPECT.ln());

        let mut forward = Tally::default();
        forward.add(&ups);
        let spread = forward.spread();
        let ln_count = forward.ln_mean().max(forward.mean_of_logs() + spread / 2.0);
        // The last term allows for the error of the variance itself.
        let usual = spread / 2.0 + 4.5 * spread.sqrt() + 0.4 * spread;
        let harmful = downs[worst] > ln_count + usual.max(harmless.ln());

        let variance = (covariance(&ups, &ups) + covariance(&downs, &downs)) / 2.0;
        let excess = mean(&downs) - mean(&ups) - variance;
        let normal = excess.powi(2) < 16.0 * (2.0 + variance) * variance / LANES as f64;
        Ok(Inspection { forward, normal, unusual, harmful, cell: cells[worst], start })
    }

    /// Gives a cell of its own to the phase with the highest backward weight. Tells whether that
    /// was possible.
    pub fn split(
        &mut self,
        problem: &Problem,
        Inspection { cell, start, .. }: &Inspection,
        streams: &Streams,
    ) -> Result<bool, Stopped> {
        if self.pilots.len() == MOST_CELLS {
            return Ok(false);
        }
        let (random, control) = (&mut streams.random(2), streams.control);
        let Pilot { layout, tuning, .. } = &self.pilots[*cell];
        let mut phase = Chains::at(layout, start);
        phase.hold(self.relaxation(*cell), random, control)?;
        let phase = frequencies(phase, random, control)?;
        // If most chains do reach the phase in the end, hasty ones still show what came before it.
        for schedule in [&self.schedules[*cell], &tuning.rising(layout, 0)] {
            let mut usual = Chains::new(layout);
            usual.run(schedule, random, control)?;
            let usual = frequencies(usual, random, control)?;
            if let Some(favoured) = self.cells.split(*cell, &phase, &usual) {
                self.pilots.push(Pilot::new(Layout::new(problem, Some(favoured))));
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Lane by lane, the sum of the cells' weights.
pub fn total_ln_weights(risen: &[(Chains<'_>, Lanes)]) -> PerLane {
    risen.iter().fold([f64::NEG_INFINITY; LANES], |total, (chains, within)| {
        let ln_weights = within.keep(chains.corrected_ln_weights());
        std::array::from_fn(|lane| ln_add(total[lane], ln_weights[lane]))
    })
}

/// How often each vertex is in the sets of `chains`, as they run on.
fn frequencies(
    mut chains: Chains<'_>,
    random: &mut Random,
    control: &Control,
) -> Result<Vec<f64>, Stopped> {
    const LOOKS: usize = 16;
    let mut shares = vec![0.0; chains.states().len()];
    for _ in 0..LOOKS {
        chains.hold(4, random, control)?;
        for (share, state) in shares.iter_mut().zip(chains.states()) {
            *share += f64::from(state.count()) / (LOOKS * LANES) as f64;
        }
    }
    Ok(shares)
}
