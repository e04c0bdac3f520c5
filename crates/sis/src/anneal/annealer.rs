//! The tuned annealer: chains that rise from the empty set or fall from given ones, cell by cell.

use vsets_graph_core::log_space::ln_add;
use vsets_graph_core::random::Random;
use vsets_graph_core::search::HeavySet;
use vsets_graph_core::{Control, Stopped};

use super::cells::Cells;
use super::chains::Chains;
use super::lanes::{LANES, Lanes, PerLane};
use super::layout::{Guidance, Layout};
use super::pilot::Pilot;
use super::schedule::Stage;
use crate::batches::Streams;
use crate::problem::Problem;

/// Sweeps that turn a maximal set into a typical set of its phase, at the least.
pub(super) const RELAXATION: usize = 24;

pub struct Annealer {
    pub(super) cells: Cells,
    /// One for each cell.
    pub pilots: Vec<Pilot>,
    pub(super) schedules: Vec<Vec<Stage>>,
    /// Where the first cell's chains ended before the first split.
    pub(super) unguided_ends: Option<Vec<Lanes>>,
    /// The ground states of the cells from 1 on that were made for one.
    pub(super) seeds: Vec<HeavySet>,
}

/// One batch that was annealed backwards.
pub(super) struct Fall {
    pub(super) starts: Vec<Lanes>,
    pub(super) cells: [usize; LANES],
    /// The weights that forward chains would have had on ending at the starts.
    pub(super) ln_weights: PerLane,
}

impl Fall {
    /// The lane with the highest weight, and its logarithm.
    pub(super) fn highest(&self) -> (usize, f64) {
        let lanes = self.ln_weights.into_iter().enumerate();
        lanes.max_by(|a, b| a.1.total_cmp(&b.1)).expect("there are lanes")
    }
}

impl Annealer {
    pub fn new(problem: &Problem) -> Self {
        let pilots = vec![Pilot::new(Layout::new(problem, &Guidance::default()))];
        Self {
            cells: Cells::default(),
            pilots,
            schedules: Vec::new(),
            unguided_ends: None,
            seeds: Vec::new(),
        }
    }

    pub fn is_sown(&self) -> bool {
        !self.seeds.is_empty()
    }

    /// Whether a cell was made for a ground state.
    pub fn is_seeded(&self, cell: usize) -> bool {
        (1..=self.seeds.len()).contains(&cell)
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

    pub(super) fn length(&self, cell: usize) -> usize {
        self.schedules.get(cell).into_iter().flatten().map(|stage| stage.sweeps).sum()
    }

    /// The sweeps of one batch, over all cells.
    pub fn sweeps(&self) -> usize {
        (0..self.schedules.len()).map(|cell| self.length(cell)).sum()
    }

    /// The sweeps of the longer half of an inspection.
    pub fn inspection_sweeps(&self) -> f64 {
        (0..self.pilots.len()).map(|cell| self.length(cell) + self.relaxation(cell)).sum::<usize>()
            as f64
    }

    pub(super) fn relaxation(&self, cell: usize) -> usize {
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

    /// Anneals backwards from each of `starts` that lies `among` those cells, along the schedule of its cell.
    pub(super) fn fall(
        &self,
        starts: Vec<Lanes>,
        among: &[usize],
        random: &mut Random,
        control: &Control,
    ) -> Result<Fall, Stopped> {
        let (mut cells, mut ln_weights) = ([0; LANES], [f64::NEG_INFINITY; LANES]);
        for &cell in among {
            let Pilot { layout, tuning, .. } = &self.pilots[cell];
            let mut chains = Chains::at(layout, &starts);
            let within = self.cells.sort(&chains)[cell];
            if within == Lanes::NONE {
                continue;
            }
            let corrections = chains.ln_corrections();
            chains.run(&tuning.falling(layout, self.length(cell)), random, control)?;
            for lane in (0..LANES).filter(|&lane| within.has(lane)) {
                (cells[lane], ln_weights[lane]) =
                    (cell, corrections[lane] - chains.ln_weights[lane]);
            }
        }
        Ok(Fall { starts, cells, ln_weights })
    }

    /// Runs chains at the full weights, each from its given set and within that set's cell. Those
    /// that are not `among` these cells are emptied.
    pub fn relax(
        &self,
        states: &[Lanes],
        among: &[usize],
        random: &mut Random,
        control: &Control,
    ) -> Result<Vec<Lanes>, Stopped> {
        let mut relaxed = vec![Lanes::NONE; states.len()];
        for &cell in among {
            let mut chains = Chains::at(&self.pilots[cell].layout, states);
            let within = self.cells.sort(&chains)[cell];
            if within == Lanes::NONE {
                continue;
            }
            chains.hold(self.relaxation(cell), random, control)?;
            for (relaxed, state) in relaxed.iter_mut().zip(chains.states()) {
                *relaxed = *relaxed | (state & within);
            }
        }
        Ok(relaxed)
    }
}

/// Lane by lane, the sum of the cells' weights.
pub fn total_ln_weights(risen: &[(Chains<'_>, Lanes)]) -> PerLane {
    risen.iter().fold([f64::NEG_INFINITY; LANES], |total, (chains, within)| {
        let ln_weights = within.keep(chains.corrected_ln_weights());
        std::array::from_fn(|lane| ln_add(total[lane], ln_weights[lane]))
    })
}

#[cfg(test)]
mod tests {
    use vsets_graph_core::generators::gnp;
    use vsets_graph_core::random::stream;

    use super::*;
    use crate::tally::Tally;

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
