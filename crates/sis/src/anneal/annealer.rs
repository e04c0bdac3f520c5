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
/// A variance of ln W this far above the planned one hints at chains that change phase too late.
const SCATTERED: f64 = 1.0;
/// Sweeps that turn a greedy set into a typical set of its phase, at the least.
pub const RELAXATION: usize = 24;
/// Up to this work, in about nanoseconds, the check uses the full schedule.
const CHEAP_CHECK: f64 = 2e8;
/// Beyond it, the check's schedule is shorter by up to this factor.
const CHECK_SHORTENING: f64 = 4.0;

pub struct Annealer {
    cells: Cells,
    /// One for each cell.
    pub pilots: Vec<Pilot>,
    schedules: Vec<Vec<Stage>>,
}

/// What a check found.
pub struct Inspection {
    /// A forward batch, on the check's schedule.
    pub forward: Tally,
    /// How many times as long the real schedule is.
    pub shortening: f64,
    /// Whether the two directions differ by what a normal ln W implies.
    pub normal: bool,
    /// The cell and the set of a backward weight that stands out, if one does.
    pub suspect: Option<(usize, Vec<Lanes>)>,
    /// Whether it is high enough to spoil the estimate.
    pub harmful: bool,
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
        self.schedules = self.schedules_of(lengths);
    }

    fn schedules_of(&self, lengths: &[usize]) -> Vec<Vec<Stage>> {
        let rising = |(pilot, &sweeps): (&Pilot, _)| pilot.tuning.rising(&pilot.layout, sweeps);
        self.pilots.iter().zip(lengths).map(rising).collect()
    }

    fn lengths(&self) -> impl Iterator<Item = usize> {
        self.schedules.iter().map(|stages| stages.iter().map(|stage| stage.sweeps).sum())
    }

    /// The sweeps of one batch, over all cells.
    pub fn sweeps(&self) -> usize {
        self.lengths().sum()
    }

    /// The work of one batch, in about nanoseconds.
    pub fn batch_work(&self) -> f64 {
        self.sweeps() as f64 * self.pilots[0].layout.sweep_work()
    }

    /// Anneals one batch in each cell. Returns the chains, with the lanes that ended in the cell.
    pub fn rise(
        &self,
        random: &mut Random,
        control: &Control,
    ) -> Result<Vec<(Chains<'_>, Lanes)>, Stopped> {
        self.rise_along(&self.schedules, random, control)
    }

    fn rise_along(
        &self,
        schedules: &[Vec<Stage>],
        random: &mut Random,
        control: &Control,
    ) -> Result<Vec<(Chains<'_>, Lanes)>, Stopped> {
        let rise = |(cell, stages): (usize, &Vec<Stage>)| {
            let mut chains = Chains::new(&self.pilots[cell].layout);
            chains.run(stages, random, control)?;
            let within = self.cells.sort(&chains)[cell];
            Ok((chains, within))
        };
        schedules.iter().enumerate().map(rise).collect()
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
        let shortening = (self.batch_work() / CHEAP_CHECK).clamp(1.0, CHECK_SHORTENING);
        let lengths: Vec<_> =
            self.lengths().map(|sweeps| (sweeps as f64 / shortening) as usize).collect();
        let forward = || {
            let risen =
                self.rise_along(&self.schedules_of(&lengths), &mut streams.random(0), control)?;
            Ok(total_ln_weights(&risen))
        };
        let backward = || {
            let random = &mut streams.random(1);
            let starts = self.relax(probes, RELAXATION.max(lengths[0] / 8), random, control)?;
            let mut ln_weights = [(0, 0.0); LANES];
            for (cell, (pilot, &sweeps)) in self.pilots.iter().zip(&lengths).enumerate() {
                let mut chains = Chains::at(&pilot.layout, &starts);
                let mut within = self.cells.sort(&chains)[cell];
                let corrections = chains.ln_corrections();
                for stage in pilot.tuning.falling(&pilot.layout, sweeps) {
                    chains.run(&[stage], random, control)?;
                    // A chain that strays into a phase found since tells nothing new.
                    within = self.cells.sort(&chains)[cell + 1..]
                        .iter()
                        .fold(within, |rest, &strays| rest & !strays);
                }
                for lane in (0..LANES).filter(|&lane| within.has(lane)) {
                    ln_weights[lane] = (cell, corrections[lane] - chains.ln_weights[lane]);
                }
            }
            Ok((starts, ln_weights))
        };
        let (forward, backward) = rayon::join(forward, backward);
        let (ups, (starts, downs)) = (forward?, backward?);
        let mut forward = Tally::default();
        forward.add(&ups);

        let worst = (0..LANES).max_by(|&a, &b| downs[a].1.total_cmp(&downs[b].1)).unwrap_or(0);
        let (cell, highest) = downs[worst];
        // The bulk of the forward weights says how high a backward one gets within the same phase.
        let mut sorted = ups;
        sorted.sort_by(f64::total_cmp);
        let [low, median, high] = [1, 2, 3].map(|quarter| sorted[quarter * LANES / 4]);
        let deviation = ((median - low).min(high - median) / 0.6745).max(0.0);
        let unusual = highest > median + (deviation * (deviation + 5.5)).max(SUSPECT.ln());
        let spread = forward.spread();
        let scattered = spread > SCATTERED * shortening;
        let ln_count = forward.ln_mean().max(forward.mean_of_logs() + spread / 2.0);
        let harmful = highest > ln_count + harmless.ln().max(spread / 2.0 + 4.5 * spread.sqrt());
        let copy = |state: &Lanes| if state.has(worst) { Lanes::ALL } else { Lanes::NONE };
        let suspect =
            (unusual || scattered || harmful).then(|| (cell, starts.iter().map(copy).collect()));

        let downs = downs.map(|(_, ln_weight)| ln_weight);
        let variance = (covariance(&ups, &ups) + covariance(&downs, &downs)) / 2.0;
        let excess = mean(&downs) - mean(&ups) - variance;
        let normal = excess.powi(2) < 16.0 * (2.0 + variance) * variance / LANES as f64;
        Ok(Inspection { forward, shortening, normal, suspect, harmful })
    }

    /// Gives a cell of its own to the phase around `states`, which the chains of `cell` miss.
    /// Tells whether that was possible.
    pub fn split(
        &mut self,
        problem: &Problem,
        (cell, states): &(usize, Vec<Lanes>),
        streams: &Streams,
    ) -> Result<bool, Stopped> {
        if self.pilots.len() == MOST_CELLS {
            return Ok(false);
        }
        let (random, control) = (&mut streams.random(2), streams.control);
        let Pilot { layout, tuning, sweeps, .. } = &self.pilots[*cell];
        let mut phase = Chains::at(layout, states);
        phase.hold(RELAXATION.max(sweeps / 8), random, control)?;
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
