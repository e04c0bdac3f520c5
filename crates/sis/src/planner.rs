//! Picks the estimator and its settings, by variance for each unit of counted work, and checks
//! that it misses no phase. Only a time limit too short for the plan brings in the clock.

use std::time::Duration;

use rand::seq::SliceRandom;
use vsets_graph_core::random::Random;
use vsets_graph_core::{Control, Stopped};

use crate::anneal::annealer::{Annealer, RELAXATION, total_ln_weights};
use crate::anneal::lanes::{LANES, members};
use crate::batches::{Job, Streams};
use crate::driver::{Plan, Source};
use crate::greedy::Probes;
use crate::population::Rows;
use crate::problem::Problem;
use crate::tally::Tally;
use crate::verdict::{Terms, ln_floor};
use crate::{Doubt, Estimator, Options};

/// The pilot of the population estimator.
const PILOT_POPULATIONS: u64 = 24;
const PILOT_MEMBERS: usize = 128;
/// Enough populations for a steady error bar, each small enough for the cache.
const FEWEST_POPULATIONS: u64 = 48;
const MOST_MEMBERS: usize = 4096;
/// The check of the population estimator pins this many of this many members.
const PINS: usize = 64;
const PINNED_MEMBERS: usize = 2048;
/// Each attempt after a doubt anneals this many times as slowly.
const ESCALATION: f64 = 4.0;
/// The most sweeps of a schedule, however badly the chains mix.
const LONGEST: usize = 1 << 24;

/// Why there is no plan.
pub enum Setback {
    Stopped(Stopped),
    Doubt(Doubt),
}

impl From<Stopped> for Setback {
    fn from(stopped: Stopped) -> Self {
        Self::Stopped(stopped)
    }
}

pub struct Planner<'a> {
    problem: &'a Problem,
    options: &'a Options,
    /// None if populations are out of the question.
    rows: Option<&'a Rows>,
    probes: &'a Probes,
    pub annealer: Annealer,
    /// No plan has more sweeps than this.
    pub longest: usize,
    /// Whether a plan may be shortened to fit the time limit.
    pub hurries: bool,
    /// The size of a population, if that is the estimator of the last plan.
    members: Option<usize>,
    /// The time of one sweep on each of two threads, if there is a time limit.
    sweep_time: Option<Duration>,
}

impl<'a> Planner<'a> {
    pub fn new(
        problem: &'a Problem,
        options: &'a Options,
        rows: Option<&'a Rows>,
        probes: &'a Probes,
    ) -> Self {
        let annealer = Annealer::new(problem);
        Self {
            problem,
            options,
            rows,
            probes,
            annealer,
            longest: LONGEST,
            hurries: true,
            members: None,
            sweep_time: None,
        }
    }

    /// Plans the attempt of that number, counted from 0. Later ones are slower and safer.
    pub fn plan(&mut self, attempt: u32, streams: &Streams) -> Result<Plan, Setback> {
        streams.control.report("choosing an estimator", None);
        self.members = None;
        let mut plan = match (attempt, self.rows) {
            (0, Some(rows)) => self.plan_populations(rows, streams)?,
            _ => None,
        }
        .map_or_else(|| self.plan_annealing(attempt, streams), Ok)?;
        // These shares sum to 1, so the bound holds whichever attempt is reported.
        plan.terms.risk_share = 0.5f64.powi(attempt as i32 + 1);
        Ok(plan)
    }

    /// The variance of ln W to aim for. More would waste work and fatten the tail; less would
    /// leave too few batches for the threads.
    fn spread(&self) -> f64 {
        match self.options.samples {
            Some(_) => 0.25,
            None => (2048.0 * self.options.relative_error.powi(2)).clamp(0.25, 0.6),
        }
    }

    fn plan_populations(
        &mut self,
        rows: &Rows,
        streams: &Streams,
    ) -> Result<Option<Plan>, Stopped> {
        let control = streams.control;
        let precision = self.options.relative_error.powi(2);
        self.tune_once(0, streams)?;
        let pilot = &self.annealer.pilots[0];
        // Tuning usually cuts the variance of the first pilot to a third.
        let sweeps = pilot.tally.spread() * pilot.sweeps as f64 / 3.0;
        let annealing = sweeps * pilot.layout.sweep_work() / LANES as f64 / precision;
        let member_work = rows.member_work(self.probes.size);
        if annealing < 4.0 * member_work * (PILOT_POPULATIONS as usize * PILOT_MEMBERS) as f64 {
            return Ok(None);
        }

        let streams = streams.job(Job::Populations);
        let mut tally = Tally::default();
        let grow = |random: &mut Random| rows.grow(PILOT_MEMBERS, &[], random, control);
        tally.add(&streams.child(0).collect(0..PILOT_POPULATIONS, grow)?);
        let member_variance = tally.spread() * PILOT_MEMBERS as f64;
        if tally.spread() > 0.25 || member_variance * member_work / precision > annealing {
            return Ok(None);
        }

        // Typical sets, pinned, raise the estimate about as much as they raise its variance.
        // Those of a phase that populations lose on the way raise it by far more.
        let random = &mut streams.random(1);
        let relaxed = self.annealer.relax(&self.probes.states, RELAXATION, random, control)?;
        let lanes = (0..PINS / 4).chain((PINS / 4..LANES).step_by(LANES / PINS + 1));
        let mut pinned: Vec<_> = lanes.map(|lane| members(&relaxed, lane)).collect();
        pinned.iter_mut().for_each(|set| set.shuffle(random));
        let rise = rows.grow(PINNED_MEMBERS, &pinned, random, control)? - tally.ln_mean();
        let expected = member_variance * PINS as f64 / PINNED_MEMBERS as f64;
        if rise > 0.25 + 2.0 * expected + 4.0 * tally.relative_error() {
            return Ok(None);
        }

        let wanted = member_variance / precision / FEWEST_POPULATIONS as f64;
        let members = (wanted as usize).clamp(PILOT_MEMBERS, MOST_MEMBERS);
        self.members = Some(members);
        let terms = Terms::new(Estimator::Population, self.probes.bounds);
        Ok(Some(Plan {
            terms: Terms { ln_rival: ln_floor(&pilot.tally), ..terms },
            batch_size: 1,
            batch_work: member_work * members as f64,
            fewest_samples: FEWEST_POPULATIONS,
            relative_variance: member_variance / members as f64,
            hurried: false,
            reserve: Tally::default(),
        }))
    }

    /// Runs the next pilot of a cell, if one is needed and there is time. Tells whether it did.
    fn tune_once(&mut self, cell: usize, streams: &Streams) -> Result<bool, Stopped> {
        let pilot = &self.annealer.pilots[cell];
        let Some(wanted) = pilot.next_length(self.spread()) else { return Ok(false) };
        let sweeps = wanted
            .min(self.affordable_sweeps(streams.control) / 16)
            .min(self.longest.min(LONGEST) / 8);
        if sweeps < wanted && sweeps < 2 * pilot.sweeps {
            return Ok(false);
        }
        let before = streams.control.time_left();
        self.annealer.tune(cell, sweeps, &streams.job(Job::Tuning))?;
        let spent = before.zip(streams.control.time_left()).map(|(before, after)| before - after);
        self.sweep_time = spent.map(|spent| spent / sweeps.max(1) as u32);
        Ok(true)
    }

    /// How many sweeps fit in the time that is left.
    fn affordable_sweeps(&self, control: &Control) -> usize {
        let times = control.time_left().zip(self.sweep_time).filter(|_| self.hurries);
        times.map_or(usize::MAX, |(left, each)| left.div_duration_f64(each) as usize)
    }

    fn plan_annealing(&mut self, attempt: u32, streams: &Streams) -> Result<Plan, Setback> {
        let Options { relative_error, samples, .. } = *self.options;
        let spread = self.spread() / ESCALATION.powi(attempt as i32);
        loop {
            let cells = self.annealer.pilots.len();
            while self.tune_once(cells - 1, streams)? {}
            let slowness = ESCALATION.powi(attempt as i32);
            let wanted = self
                .annealer
                .pilots
                .iter()
                .map(|pilot| pilot.sweeps_for(self.spread()) as f64 * slowness);
            // The check and one round of batches have to fit, with room for a slower machine.
            let room =
                0.6 * self.affordable_sweeps(streams.control) as f64 / wanted.clone().sum::<f64>();
            let lengths: Vec<_> = wanted.map(|sweeps| (sweeps * room.min(1.0)) as usize).collect();
            if lengths.iter().any(|&sweeps| sweeps > self.longest.min(LONGEST)) {
                return Err(Setback::Doubt(Doubt::OutOfReach));
            }
            self.annealer.set_lengths(&lengths);

            // One weight this many times the count moves the mean by less than its standard error.
            let planned = samples.map_or(spread / relative_error.powi(2), |samples| samples as f64);
            let harmless = (0.7 * (planned * spread).sqrt()).clamp(5.0, 50.0);
            let streams = streams.job(Job::Inspection).child(attempt.into()).child(cells as u64);
            streams.control.report("looking for hidden phases", None);
            let inspection = self.annealer.inspect(&self.probes.states, harmless, &streams)?;
            if let Some(suspect) = &inspection.suspect
                && self.annealer.split(self.problem, suspect, &streams)?
            {
                continue;
            } else if inspection.harmful {
                return Err(Setback::Doubt(Doubt::HiddenPhase));
            }
            let hurried = room < 1.0;
            let terms = Terms::new(Estimator::Annealed, self.probes.bounds);
            return Ok(Plan {
                terms: Terms { log_normal: hurried && inspection.normal, ..terms },
                batch_size: LANES as u64,
                batch_work: self.annealer.batch_work(),
                fewest_samples: (2 * LANES as u64).max(relative_error.recip().ceil() as u64),
                relative_variance: (inspection.forward.spread().min(3.0) / inspection.shortening)
                    .exp_m1(),
                hurried,
                reserve: inspection.forward,
            });
        }
    }
}

impl Source for Planner<'_> {
    fn draw(
        &self,
        count: usize,
        random: &mut Random,
        control: &Control,
    ) -> Result<Vec<f64>, Stopped> {
        match self.rows.zip(self.members) {
            Some((rows, members)) => Ok(vec![rows.grow(members, &[], random, control)?]),
            None => Ok(total_ln_weights(&self.annealer.rise(random, control)?)[..count].to_vec()),
        }
    }
}
