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

/// A cell's heavy tail is followed to weights this many times rarer than those seen.
const TAIL_REACH: f64 = 1e4;
/// It does no harm if it then still holds less than this share of the count.
const NEGLIGIBLE: f64 = 0.01;
/// Sweeps that turn a greedy set into a typical set of its phase, at the least.
pub const RELAXATION: usize = 24;

pub struct Annealer {
    cells: Cells,
    /// One for each cell.
    pub pilots: Vec<Pilot>,
    schedules: Vec<Vec<Stage>>,
    /// Where the first cell's chains ended before the first split.
    unguided_ends: Option<Vec<Lanes>>,
}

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
    fall: Fall,
}

/// One batch that was annealed backwards.
struct Fall {
    starts: Vec<Lanes>,
    cells: [usize; LANES],
    /// The weights that forward chains would have had on ending at the starts.
    ln_weights: PerLane,
}

impl Fall {
    /// The lane with the highest weight, and its logarithm.
    fn highest(&self) -> (usize, f64) {
        let lanes = self.ln_weights.into_iter().enumerate();
        lanes.max_by(|a, b| a.1.total_cmp(&b.1)).expect("there are lanes")
    }
}

impl Annealer {
    pub fn new(problem: &Problem) -> Self {
        let pilots = vec![Pilot::new(Layout::new(problem, None))];
        Self { cells: Cells::default(), pilots, schedules: Vec::new(), unguided_ends: None }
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

    /// Anneals backwards from each of `starts`, along the schedule of its cell.
    fn fall(
        &self,
        starts: Vec<Lanes>,
        random: &mut Random,
        control: &Control,
    ) -> Result<Fall, Stopped> {
        let (mut cells, mut ln_weights) = ([0; LANES], [f64::NEG_INFINITY; LANES]);
        for (cell, Pilot { layout, tuning, .. }) in self.pilots.iter().enumerate() {
            let mut chains = Chains::at(layout, &starts);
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
        Ok(Fall { starts, cells, ln_weights })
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

    /// Anneals one batch forwards, and others backwards from `probes`.
    pub fn inspect(&self, probes: &[Lanes], streams: &Streams) -> Result<Inspection, Stopped> {
        let control = streams.control;
        let backward = || {
            let random = &mut streams.random(1);
            let mut fall = self.fall(
                self.relax(probes, self.relaxation(0), random, control)?,
                random,
                control,
            )?;
            // A cell's own chains must also reach what others had found before it was split off.
            if let Some(ends) = &self.unguided_ends {
                let other = self.fall(ends.clone(), random, control)?;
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
        let tails = risen.iter().filter(|_| risen.len() > 1).filter_map(|(chains, within)| {
            let mut cell = Tally::default();
            cell.add(&within.keep(chains.corrected_ln_weights()));
            let index =
                Some(cell.tail_index()).filter(|&index| index > 1.0 && index.is_finite())?;
            let ln_beyond = cell.ln_mean() + (index - 1.0) * TAIL_REACH.ln();
            (ln_beyond > ln_count + NEGLIGIBLE.ln()).then_some(index)
        });
        let masked_tail = tails.reduce(f64::max);
        Ok(Inspection { forward, normal, surprise, masked_tail, fall })
    }

    /// Gives a cell of its own to the phase with the highest backward weight. Tells whether that
    /// was possible.
    pub fn split(
        &mut self,
        problem: &Problem,
        Inspection { fall, .. }: &Inspection,
        streams: &Streams,
    ) -> Result<bool, Stopped> {
        if self.pilots.len() == MOST_CELLS {
            return Ok(false);
        }
        let (random, control) = (&mut streams.random(2), streams.control);
        let (lane, _) = fall.highest();
        let cell = fall.cells[lane];
        let copy = |state: &Lanes| if state.has(lane) { Lanes::ALL } else { Lanes::NONE };
        let Pilot { layout, tuning, .. } = &self.pilots[cell];
        let mut phase = Chains::at(layout, &fall.starts.iter().map(copy).collect::<Vec<_>>());
        phase.hold(self.relaxation(cell), random, control)?;
        let mut usual = Chains::new(layout);
        usual.run(&self.schedules[cell], random, control)?;
        let ends = usual.states();
        let [phase, usual] = [phase, usual].map(|mut chains| {
            frequencies(|| chains.hold(4, random, control).map(|()| chains.states()))
        });
        // If many chains do reach the phase in the end, hasty ones still show what came before it.
        let haste = tuning.rising(layout, 0);
        let hasty = frequencies(|| {
            let mut chains = Chains::new(layout);
            chains.run(&haste, random, control).map(|()| chains.states())
        });
        let Some(favoured) = self.cells.split(cell, &phase?, &[usual?, hasty?]) else {
            return Ok(false);
        };
        self.pilots.push(Pilot::new(Layout::new(problem, Some(favoured))));
        self.unguided_ends.get_or_insert(ends);
        Ok(true)
    }
}

/// Lane by lane, the sum of the cells' weights.
pub fn total_ln_weights(risen: &[(Chains<'_>, Lanes)]) -> PerLane {
    risen.iter().fold([f64::NEG_INFINITY; LANES], |total, (chains, within)| {
        let ln_weights = within.keep(chains.corrected_ln_weights());
        std::array::from_fn(|lane| ln_add(total[lane], ln_weights[lane]))
    })
}

/// How often each vertex is in the sets that `look` gives, over a few looks.
fn frequencies(mut look: impl FnMut() -> Result<Vec<Lanes>, Stopped>) -> Result<Vec<f64>, Stopped> {
    const LOOKS: usize = 8;
    let mut shares = Vec::new();
    for _ in 0..LOOKS {
        let states = look()?;
        shares.resize(states.len(), 0.0);
        for (share, state) in shares.iter_mut().zip(states) {
            *share += f64::from(state.count()) / (LOOKS * LANES) as f64;
        }
    }
    Ok(shares)
}
