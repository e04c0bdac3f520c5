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
use super::layout::{Guidance, Layout};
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
const RELAXATION: usize = 24;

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
        let pilots = vec![Pilot::new(Layout::new(problem, &Guidance::default()))];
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
        self.schedules.get(cell).into_iter().flatten().map(|stage| stage.sweeps).sum()
    }

    /// The sweeps of one batch, over all cells.
    pub fn sweeps(&self) -> usize {
        (0..self.schedules.len()).map(|cell| self.length(cell)).sum()
    }

    /// The sweeps of the longer half of [`inspect`](Self::inspect).
    pub fn inspection_sweeps(&self) -> f64 {
        (0..self.pilots.len()).map(|cell| self.length(cell) + self.relaxation(cell)).sum::<usize>()
            as f64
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
            let within = self.cells.sort(&chains)[cell];
            let corrections = chains.ln_corrections();
            chains.run(&tuning.falling(layout, self.length(cell)), random, control)?;
            for lane in (0..LANES).filter(|&lane| within.has(lane)) {
                (cells[lane], ln_weights[lane]) =
                    (cell, corrections[lane] - chains.ln_weights[lane]);
            }
        }
        Ok(Fall { starts, cells, ln_weights })
    }

    /// Runs chains at the full weights, each from its given set and within that set's cell.
    pub fn relax(
        &self,
        states: &[Lanes],
        random: &mut Random,
        control: &Control,
    ) -> Result<Vec<Lanes>, Stopped> {
        let mut relaxed = vec![Lanes::NONE; states.len()];
        for (cell, Pilot { layout, .. }) in self.pilots.iter().enumerate() {
            let mut chains = Chains::at(layout, states);
            let within = self.cells.sort(&chains)[cell];
            chains.hold(self.relaxation(cell), random, control)?;
            for (relaxed, state) in relaxed.iter_mut().zip(chains.states()) {
                *relaxed = *relaxed | (state & within);
            }
        }
        Ok(relaxed)
    }

    /// Anneals one batch forwards, and others backwards from `probes`.
    pub fn inspect(&self, probes: &[Lanes], streams: &Streams) -> Result<Inspection, Stopped> {
        let control = streams.control;
        let backward = || {
            let random = &mut streams.random(1);
            let mut fall = self.fall(self.relax(probes, random, control)?, random, control)?;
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
        if !self.cells.split(cell, &phase?, &[usual?, hasty?]) {
            return Ok(false);
        }
        let pilot = |cell| Pilot::new(Layout::new(problem, &self.cells.guidance(cell)));
        self.pilots[cell] = pilot(cell);
        self.pilots.push(pilot(self.pilots.len()));
        // The planner may be stopped before it sets lengths, and no cell may go without chains.
        let lengths: Vec<_> =
            (0..self.schedules.len()).chain([cell]).map(|it| self.length(it)).collect();
        self.set_lengths(&lengths);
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

#[cfg(test)]
mod tests {
    use vsets_graph_core::generators::gnp;
    use vsets_graph_core::random::stream;

    use super::*;

    #[test]
    fn each_cell_gets_its_own_weight_wherever_its_walls_stand() {
        let graph = gnp(14, 0.15, 2);
        let ln_weights: Vec<_> = graph.vertices().map(|v| (v % 3) as f64 / 2.0).collect();
        let problem = Problem::new(&graph, &ln_weights).unwrap();
        let mut cells = Cells::default();
        for (parent, core) in [(0, 0..8), (0, 5..13), (1, 7..14)] {
            let phase: Vec<_> = graph.vertices().map(|v| f64::from(core.contains(&v))).collect();
            assert!(cells.split(parent, &phase, &[vec![0.0; 14]]));
        }
        let pilots = (0..4).map(|cell| Pilot::new(Layout::new(&problem, &cells.guidance(cell))));
        let mut annealer = Annealer { pilots: pilots.collect(), cells, ..Annealer::new(&problem) };
        let control = Control::default();
        (0..4).for_each(|cell| annealer.tune(cell, 64, &Streams::new(1, &control)).unwrap());
        annealer.set_lengths(&[40; 4]);

        let mut truths = [f64::NEG_INFINITY; 4];
        for set in
            (0..1 << 14).filter(|set| graph.edges().all(|(u, v)| set >> u & set >> v & 1 == 0))
        {
            let held = |v: &usize| set >> v & 1 == 1;
            let states: Vec<_> =
                graph.vertices().map(|v| held(&v).then_some(0).into_iter().collect()).collect();
            let sorted = annealer.cells.sort(&Chains::at(&annealer.pilots[0].layout, &states));
            let truth = &mut truths[sorted.iter().position(|lanes| lanes.has(0)).unwrap()];
            *truth = ln_add(*truth, graph.vertices().filter(held).map(|v| ln_weights[v]).sum());
        }
        let mut tallies: [Tally; 4] = Default::default();
        for batch in 0..400 {
            let risen = annealer.rise(&mut stream(batch, &[]), &control).unwrap();
            for (tally, (chains, within)) in tallies.iter_mut().zip(risen) {
                tally.add(&within.keep(chains.corrected_ln_weights()));
            }
        }
        for (tally, truth) in tallies.iter().zip(truths) {
            assert!(tally.relative_error() < 0.02, "{}", tally.relative_error());
            assert!((tally.ln_mean() - truth).abs() < 4.0 * tally.relative_error());
        }
    }
}
