//! Picks the estimator and its settings, by variance for each unit of counted work, and checks
//! that it misses no phase. Only a time limit too short for the plan brings in the clock.

use std::sync::Arc;

use rand::seq::SliceRandom;
use vsets_graph_core::random::Random;
use vsets_graph_core::{Control, Stopped, VertexSet};

use crate::anneal::annealer::{Annealer, total_ln_weights};
use crate::anneal::lanes::{LANES, members};
use crate::anneal::pilot::Pilot;
use crate::batches::{Job, Streams};
use crate::driver::{Plan, Source};
use crate::pace::Pace;
use crate::population::Rows;
use crate::survey::Survey;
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
/// The annealer takes about this many sweeps of a batch in all, however easy the graph.
const FEWEST_SWEEPS: f64 = 400.0;
/// Each attempt after a doubt anneals this many times as slowly.
const ESCALATION: f64 = 4.0;
/// Droplets of a rival phase form late and slowly, and give ln W a long tail that its variance does
/// not show. So a cell that starts from a ground state anneals this many times as slowly.
const ORDERED_SLOWNESS: f64 = 8.0;
/// The most sweeps of a schedule, however badly the chains mix.
const LONGEST: usize = 1 << 24;
/// Chains that keep a group as it is for more sweeps than this can all miss the same sets.
const STIFFEST: f64 = 1001.0;
/// The most sweeps that are spent on showing a cell to be idle.
const LONGEST_IDLE_TEST: usize = 50_000;
/// Up to this work, in about nanoseconds, the check for hidden phases uses the full schedule.
const CHEAP_CHECK: f64 = 2e8;
/// Beyond it, the check's schedule is shorter by up to this factor.
const CHECK_SHORTENING: f64 = 4.0;
/// Weights up to this many times the usual highest call for more samples, not for a new cell.
const MILD_SURPRISE: f64 = 8.0;
/// If chains still come to new phases after this many searches for them all, the doubt stands.
const MOST_REVISIONS: u64 = 8;
/// On graphs this large, ln W is a sum of enough local parts to be normal.
const LOG_NORMAL_VERTICES: usize = 2000;
/// The shares of the time left that a pilot, the check and a batch may take.
const PILOT_TIME: f64 = 0.06;
const CHECK_TIME: f64 = 0.15;
const BATCH_TIME: f64 = 0.75;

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
    first_survey: &'a Survey,
    /// What takes its place once the chains have come to sets that it lacks.
    revised: Option<Arc<Survey>>,
    /// How often they have come to a new phase.
    pub revisions: u64,
    pub options: &'a Options,
    /// None if populations are out of the question.
    rows: Option<&'a Rows>,
    pub annealer: Annealer,
    /// Whether the survey's seeds have been offered cells.
    sown: bool,
    /// Whether those cells have once been taken back.
    uprooted: bool,
    /// No plan has more sweeps than this.
    longest: usize,
    /// The size of a population, if that is the estimator of the last plan.
    members: Option<usize>,
    pace: Pace,
    shortened: bool,
}

impl<'a> Planner<'a> {
    /// A planner that may pick any estimator.
    pub fn new(survey: &'a Survey, options: &'a Options) -> Self {
        Self {
            first_survey: survey,
            revised: None,
            revisions: 0,
            options,
            rows: survey.rows.as_ref(),
            annealer: Annealer::new(&survey.problem),
            sown: false,
            uprooted: false,
            longest: LONGEST,
            members: None,
            pace: Pace::default(),
            shortened: false,
        }
    }

    /// The survey, with all that the chains have added to it.
    pub fn survey(&self) -> &Survey {
        self.revised.as_deref().unwrap_or(self.first_survey)
    }

    /// Hands sets that chains came to back to the search. If they show a new phase, the cells are
    /// made anew for it and its siblings. Tells whether that happened.
    fn revise(&mut self, witnesses: &[VertexSet], streams: &Streams) -> Result<bool, Setback> {
        let streams = streams.child(self.revisions);
        let Some((survey, is_new)) = self.survey().revised(witnesses, &streams) else {
            return Ok(false);
        };
        self.revised = Some(Arc::new(survey));
        if is_new {
            self.revisions += 1;
            self.ensure_siblings_sought()?;
            self.annealer = Annealer::new(&self.first_survey.problem);
            (self.sown, self.uprooted) = (false, false);
            self.tune_once(0, &streams)?;
            self.sow(&streams)?;
        }
        Ok(is_new)
    }

    fn ensure_siblings_sought(&self) -> Result<(), Setback> {
        match self.survey().findings.lopsided || self.revisions > MOST_REVISIONS {
            true => Err(Setback::Doubt(Doubt::HiddenPhase)),
            false => Ok(()),
        }
    }

    /// Rules out populations, which end in no sets to look at.
    pub fn only_anneal(&mut self) {
        self.rows = None;
    }

    /// Gives up on schedules of more than `sweeps`.
    pub fn limit_sweeps(&mut self, sweeps: usize) {
        self.longest = sweeps.min(LONGEST);
    }

    /// Whether the time limit has shortened the schedule of the last plan.
    pub fn is_hurried(&self) -> bool {
        self.shortened
    }

    /// Never shortens a plan to fit the time limit.
    pub fn ignore_clock(&mut self) {
        self.pace.ignores_clock = true;
    }

    /// Plans the attempt of that number, counted from 0. Later ones are slower and safer.
    pub fn plan(&mut self, attempt: u32, streams: &Streams) -> Result<Plan, Setback> {
        streams.control.report("choosing an estimator", None);
        self.members = None;
        if self.annealer.pilots[0].layout.stiffness > STIFFEST {
            return Err(Setback::Doubt(Doubt::OutOfReach));
        }
        self.ensure_siblings_sought()?;
        if attempt == 0 && self.is_ordered(streams)? {
            self.sow(streams)?;
        }
        let mut plan = match (attempt, self.rows) {
            (0, Some(rows)) if !self.annealer.is_sown() => self.plan_populations(rows, streams)?,
            _ => None,
        }
        .map_or_else(|| self.plan_annealing(attempt, streams), Ok)?;
        // These shares sum to 1, so the bound holds whichever attempt is reported.
        plan.terms.risk_share = 0.5f64.powi(attempt as i32 + 1);
        plan.hurried |= self.survey().findings.hurried;
        Ok(plan)
    }

    /// Whether the subsets of a seed alone outweigh what a typical chain of the first pilot finds.
    pub fn is_ordered(&mut self, streams: &Streams) -> Result<bool, Stopped> {
        if self.annealer.pilots[0].sweeps == 0 {
            self.tune_once(0, streams)?;
        }
        let found = self.annealer.pilots[0].tally.mean_of_logs();
        Ok(self.survey().seeds().first().is_some_and(|seed| seed.weight > found))
    }

    /// Gives the seeds cells of their own, unless it is too late. Tells whether it made any.
    fn sow(&mut self, streams: &Streams) -> Result<bool, Stopped> {
        if std::mem::replace(&mut self.sown, true) || self.annealer.pilots.len() > 1 {
            return Ok(false);
        }
        let survey = self.revised.as_deref().unwrap_or(self.first_survey);
        self.annealer.sow(&survey.problem, &survey.seeds(), &streams.job(Job::Seeding))
    }

    /// The variance of ln W to aim for. More would waste work and fatten the tail; less would
    /// leave too few batches for the threads.
    fn spread(&self) -> f64 {
        match self.options.samples {
            Some(_) => 0.25,
            None => (2048.0 * self.options.relative_error.powi(2)).clamp(0.25, 0.6),
        }
    }

    fn spread_of(&self, cell: usize) -> f64 {
        self.spread() / if self.annealer.is_seeded(cell) { ORDERED_SLOWNESS } else { 1.0 }
    }

    fn plan_populations(
        &mut self,
        rows: &Rows,
        streams: &Streams,
    ) -> Result<Option<Plan>, Stopped> {
        let control = streams.control;
        let precision = self.options.relative_error.powi(2);
        let annealing = |annealer: &Annealer| {
            let Pilot { tally, sweeps, .. } = &annealer.pilots[0];
            tally.spread() * *sweeps as f64 * annealer.sweep_work() / LANES as f64 / precision
        };
        let member_work = rows.member_work(self.survey().heaviest.len());
        let pilot_work = member_work * (PILOT_POPULATIONS as usize * PILOT_MEMBERS) as f64;
        // Tuning cuts the variance of the first pilot to a third, or to far less.
        if annealing(&self.annealer) < 12.0 * pilot_work {
            return Ok(None);
        }

        let streams = streams.job(Job::Populations);
        let mut tally = Tally::default();
        let grow = |random: &mut Random| rows.grow(PILOT_MEMBERS, &[], random, control);
        tally.add(&streams.child(0).collect(0..PILOT_POPULATIONS, grow)?);
        let member_variance = tally.spread() * PILOT_MEMBERS as f64;
        let work = member_variance * member_work / precision;
        if work > FEWEST_SWEEPS * self.annealer.sweep_work() {
            self.tune_once(0, &streams)?;
            if work > annealing(&self.annealer) {
                return Ok(None);
            }
        }
        if tally.spread() > 0.25 {
            return Ok(None);
        }

        // Typical sets, pinned, raise the estimate about as much as they raise its variance.
        // Those of a phase that populations lose on the way raise it by far more.
        let random = &mut streams.random(1);
        let relaxed = self.annealer.relax(&self.survey().probes, &[0], random, control)?;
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
        let terms = self.survey().terms(Estimator::Population);
        Ok(Some(Plan {
            terms: Terms { ln_rival: ln_floor(&self.annealer.pilots[0].tally), ..terms },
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
        // The variance of a cell that may be idle says nothing about the length that will show it.
        let doubtful = self.annealer.may_idle(cell) && pilot.tally.spread() > self.spread();
        let longer = ESCALATION as usize * pilot.sweeps;
        let wanted = match doubtful && longer <= LONGEST_IDLE_TEST {
            true => Some(longer),
            false => pilot.next_length(self.spread_of(cell)),
        };
        let Some(wanted) = wanted else { return Ok(false) };
        let share = if doubtful { CHECK_TIME } else { PILOT_TIME };
        let sweeps =
            self.pace.fit(&[wanted.min(self.longest / 8) as f64], share, streams.control)[0];
        if sweeps < wanted && sweeps < 2 * pilot.sweeps {
            return Ok(false);
        }
        let tune = || self.annealer.tune(cell, sweeps, &streams.job(Job::Tuning));
        self.pace.measure(sweeps as f64, streams.control, tune)?;
        Ok(true)
    }

    fn plan_annealing(&mut self, attempt: u32, streams: &Streams) -> Result<Plan, Setback> {
        let control = streams.control;
        let slowness = ESCALATION.powi(attempt as i32);
        loop {
            let revised = self.revised.clone();
            let Survey { problem, probes, .. } = revised.as_deref().unwrap_or(self.first_survey);
            let cells = self.annealer.pilots.len();
            // The first cell goes last, since the others may show that it hardly counts.
            for cell in (1..cells).chain([0]) {
                while self.tune_once(cell, streams)? {
                    let sets = (&problem.graph, probes.as_slice());
                    self.annealer.try_idling(cell, sets, &streams.job(Job::Idling))?;
                }
            }
            let length = |cell: usize| self.annealer.pilots[cell].sweeps_for(self.spread_of(cell));
            let wanted: Vec<_> = (0..cells).map(|cell| length(cell) as f64 * slowness).collect();
            let total: f64 = wanted.iter().sum();
            if self.pace.fit(&[total], BATCH_TIME, control)[0] > self.longest {
                return Err(Setback::Doubt(Doubt::OutOfReach));
            }

            let shortening =
                (total * self.annealer.sweep_work() / CHEAP_CHECK).clamp(1.0, CHECK_SHORTENING);
            let short: Vec<_> = wanted.iter().map(|sweeps| sweeps / shortening).collect();
            self.annealer.set_lengths(&self.pace.fit(&short, CHECK_TIME, control));
            let checked = self.annealer.sweeps() as f64;
            let streams = streams.job(Job::Inspection).child(attempt.into()).child(cells as u64);
            control.report("looking for hidden phases", None);
            let inspect = || self.annealer.inspect(problem, probes, &streams);
            let inspection =
                self.pace.measure(self.annealer.inspection_sweeps(), control, inspect)?;
            let found_spread = inspection.forward.spread();
            // A variance far above the planned one hints at chains that change phase too late.
            let scattered = found_spread > 4.0 * self.spread() * (total / checked).max(1.0);
            let hidden = inspection.surprise > MILD_SURPRISE;
            // After a failed attempt, even a mild surprise is its likely cause.
            let suspect = attempt > 0 && inspection.surprise > 1.5;
            let has_news =
                hidden || scattered || suspect || self.survey().is_beaten_by(&inspection.witnesses);
            if has_news && self.revise(&inspection.witnesses, &streams)? {
                continue;
            }
            // Seeds that neither hold all of the count nor bound their cells may be a few of
            // countless phases, among which plain chains do well. Those get one try.
            if hidden && self.annealer.has_leaky_seed(&inspection) && !self.uprooted {
                self.annealer = Annealer::new(problem);
                (self.sown, self.uprooted) = (false, true);
                continue;
            } else if (hidden || scattered || suspect)
                && (hidden && self.sow(&streams)?
                    || self.annealer.split(problem, &inspection, &streams)?)
            {
                continue;
            } else if hidden {
                return Err(Setback::Doubt(Doubt::HiddenPhase));
            } else if let Some(index) = inspection.masked_tail {
                return Err(Setback::Doubt(Doubt::HeavyTail(index)));
            }

            let lengths = self.pace.fit(&wanted, BATCH_TIME, control);
            self.shortened = lengths.iter().zip(&wanted).any(|(&got, &all)| got < all as usize);
            self.annealer.set_lengths(&lengths);
            let large = problem.graph.vertex_count() >= LOG_NORMAL_VERTICES;
            let spread = found_spread * checked / self.annealer.sweeps() as f64;
            let terms = self.survey().terms(Estimator::Annealed);
            return Ok(Plan {
                terms: Terms {
                    log_normal: large && inspection.normal,
                    unseen: 2.0 * inspection.surprise,
                    ..terms
                },
                batch_size: LANES as u64,
                batch_work: self.annealer.batch_work(),
                fewest_samples: 2 * LANES as u64,
                relative_variance: spread.min(3.0).exp_m1(),
                hurried: self.pace.hurried,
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
