//! The two ways in which a phase gets a cell, and chains that fill its core before all else.
//!
//! Those whose ground states the survey knows get theirs all at once, and so are never reached
//! through a transition. Any other gets one when an inspection finds that the chains miss it.

use rayon::prelude::*;
use vsets_graph_core::random::Random;
use vsets_graph_core::search::HeavySet;
use vsets_graph_core::{Control, Stopped};

use super::annealer::{Annealer, RELAXATION};
use super::chains::Chains;
use super::inspection::Inspection;
use super::lanes::{LANES, Lanes};
use super::layout::Layout;
use super::pilot::Pilot;
use super::seeds::everywhere;
use crate::batches::Streams;
use crate::problem::Problem;

/// The most cells for phases that only the check shows. Each costs a new plan.
const MOST_SPLITS: usize = 7;
/// The most seeds that get cells, and the most edges that their layouts may hold: 512 MB.
const MOST_SEEDS: usize = 128;
const MOST_SEEDED_EDGES: usize = 1 << 26;

impl Annealer {
    /// Gives a cell to each phase that grows from one of the `seeds`, and that hasty chains do not
    /// reach anyway. There must be one cell so far. Tells whether there are more now.
    pub fn sow(
        &mut self,
        problem: &Problem,
        seeds: &[&HeavySet],
        streams: &Streams,
    ) -> Result<bool, Stopped> {
        let most = MOST_SEEDS.min(MOST_SEEDED_EDGES / (1 + problem.links().edge_count()));
        if !(1..=most).contains(&seeds.len()) {
            return Ok(false);
        }
        let (pilot, control) = (&self.pilots[0], streams.control);
        let settle = |(index, seed): (usize, &&HeavySet)| {
            let random = &mut streams.child(1).random(index as u64);
            let mut chains = Chains::at(&pilot.layout, &everywhere(&seed.members));
            chains.hold(RELAXATION, random, control)?;
            frequencies(|| chains.hold(1, random, control).map(|()| chains.states()))
        };
        let (phases, usual) = rayon::join(
            || seeds.par_iter().enumerate().map(settle).collect::<Result<Vec<_>, _>>(),
            || hasty_frequencies(pilot, &mut streams.random(0), control),
        );
        let sown = self.cells.sow(&phases?, &usual?);
        self.seeds = sown.into_iter().map(|index| seeds[index].clone()).collect();
        if self.is_sown() {
            let pilot = |cell| Pilot::new(Layout::new(problem, &self.cells.guidance(cell)));
            self.pilots = (0..=self.seeds.len()).into_par_iter().map(pilot).collect();
            self.set_lengths(&vec![0; self.pilots.len()]);
        }
        Ok(self.is_sown())
    }

    /// Gives a cell of its own to the phase with the highest backward weight. Tells whether that
    /// was possible.
    pub fn split(
        &mut self,
        problem: &Problem,
        Inspection { fall, .. }: &Inspection,
        streams: &Streams,
    ) -> Result<bool, Stopped> {
        if self.pilots.len() > self.seeds.len() + MOST_SPLITS {
            return Ok(false);
        }
        let (random, control) = (&mut streams.random(2), streams.control);
        let (lane, _) = fall.highest();
        let cell = fall.cells[lane];
        let copy = |state: &Lanes| if state.has(lane) { Lanes::ALL } else { Lanes::NONE };
        let layout = &self.pilots[cell].layout;
        let mut phase = Chains::at(layout, &fall.starts.iter().map(copy).collect::<Vec<_>>());
        phase.hold(self.relaxation(cell), random, control)?;
        let mut usual = Chains::new(layout);
        usual.run(&self.schedules[cell], random, control)?;
        let ends = usual.states();
        let [phase, usual] = [phase, usual].map(|mut chains| {
            frequencies(|| chains.hold(4, random, control).map(|()| chains.states()))
        });
        // If many chains do reach the phase in the end, hasty ones still show what came before it.
        let hasty = hasty_frequencies(&self.pilots[cell], random, control);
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

/// How often each vertex is in the sets that the shortest schedule ends in.
fn hasty_frequencies(
    Pilot { layout, tuning, .. }: &Pilot,
    random: &mut Random,
    control: &Control,
) -> Result<Vec<f64>, Stopped> {
    let haste = tuning.rising(layout, 0);
    frequencies(|| {
        let mut chains = Chains::new(layout);
        chains.run(&haste, random, control).map(|()| chains.states())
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
