//! Runs seeded batches on all threads. A batch's random stream depends on its number alone, and
//! results are taken in order, so the number of threads changes nothing.

use std::ops::Range;

use rayon::prelude::*;
use vsets_graph_core::random::{Random, stream};
use vsets_graph_core::{Control, Stopped};

/// The work that each thread gets between two reports of progress, in about nanoseconds.
const WAVE_WORK: f64 = 1e8;

/// The control for a step that may take only `share` of the time that is left.
pub fn share_of_time(control: &Control, share: f64) -> Control {
    let limit = control.time_left().map(|left| left.mul_f64(share));
    limit.into_iter().fold(control.clone(), Control::with_time_limit)
}

/// A family of random streams, and the control of the work that uses them.
#[derive(Clone)]
pub struct Streams<'a> {
    seed: u64,
    path: Vec<u64>,
    pub control: &'a Control,
}

/// The jobs that draw from a family. Each takes a child, so that no two share a stream.
#[derive(Clone, Copy)]
pub enum Job {
    Greedy,
    Tuning,
    Populations,
    Inspection,
    Estimate,
    Rival,
    Observation,
    Rung,
    Shard,
    Half,
    Coupling,
    Search,
    Seeding,
    Idling,
}

impl<'a> Streams<'a> {
    pub fn new(seed: u64, control: &'a Control) -> Self {
        Self { seed, path: Vec::new(), control }
    }

    pub fn child(&self, step: u64) -> Self {
        Self { path: [&self.path[..], &[step]].concat(), ..*self }
    }

    pub fn job(&self, job: Job) -> Self {
        self.child(job as u64)
    }

    /// The same streams under another control.
    pub fn under<'b>(&self, control: &'b Control) -> Streams<'b> {
        Streams { seed: self.seed, path: self.path.clone(), control }
    }

    pub fn random(&self, number: u64) -> Random {
        stream(self.seed, &self.child(number).path)
    }

    /// The results of all the batches.
    pub fn collect<T: Send>(
        &self,
        numbers: Range<u64>,
        batch: impl Fn(&mut Random) -> Result<T, Stopped> + Sync,
    ) -> Result<Vec<T>, Stopped> {
        numbers.into_par_iter().map(|number| batch(&mut self.random(number))).collect()
    }

    /// Hands each result to `absorb`, even if other batches are stopped. `work` is that of one.
    pub fn each<T: Send>(
        &self,
        numbers: Range<u64>,
        work: f64,
        batch: impl Fn(u64, &mut Random) -> Result<T, Stopped> + Sync,
        mut absorb: impl FnMut(T),
    ) -> Result<(), Stopped> {
        let wave = (WAVE_WORK / work).clamp(1.0, 1024.0) as usize * rayon::current_num_threads();
        for start in numbers.clone().step_by(wave) {
            self.control.report("sampling", Some(start as f64 / numbers.end as f64));
            let results: Vec<_> = (start..numbers.end.min(start.saturating_add(wave as u64)))
                .into_par_iter()
                .map(|number| batch(number, &mut self.random(number)))
                .collect();
            let mut outcome = Ok(());
            for result in results {
                outcome = outcome.and(result.map(&mut absorb));
            }
            outcome?;
        }
        Ok(())
    }
}
