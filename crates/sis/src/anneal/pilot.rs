//! Short runs that tune the schedule and find how long it has to be.
//!
//! The variance of ln W falls as one over the number of sweeps. It is least when each stage gets
//! sweeps in proportion to the square root of what it adds, and when each lag is the regression
//! coefficient of the weight on the luck of the draws. Pilots use random streams of their own, and
//! their weights never enter an estimate.

use vsets_graph_core::random::Random;
use vsets_graph_core::{Control, Stopped};

use super::cells::Cells;
use super::chains::Chains;
use super::lanes::{LANES, PerLane};
use super::layout::Layout;
use super::schedule::{Stage, Tuning};
use crate::batches::Streams;
use crate::tally::{Tally, covariance};

const FIRST_SWEEPS: usize = 48;
const BATCHES: u64 = 2;
/// One pilot predicts the variance of a schedule up to this many times as long.
const REACH: f64 = 8.0;
/// A defect in an ordered phase lasts about as many sweeps as its fugacity. Chains that start from
/// the ground state may meet none and show no variance, so they get this many lifetimes, up to a limit.
const LIFETIMES: f64 = 16.0;
const LONGEST_WAIT: f64 = 2000.0;

/// The tuning of one stratum, so far.
pub struct Pilot {
    pub layout: Layout,
    pub tuning: Tuning,
    /// The length of the last run, and its weights.
    pub sweeps: usize,
    pub tally: Tally,
    /// Whether the cell has been shown to hold next to nothing. It then gets the shortest schedule,
    /// and no further check.
    pub idle: bool,
    rounds: u64,
    /// Whether the last lengthening left the variance high, as when chains freeze in phases.
    stalled: bool,
}

/// What one batch tells about one stage.
struct Lesson {
    /// The covariance of the stage's part of ln W with the whole.
    variance: f64,
    /// For each group: the covariance of its luck with the weight, and the variances of both.
    luck: Vec<[f64; 3]>,
}

impl Pilot {
    pub fn new(layout: Layout) -> Self {
        let tuning = Tuning::new(&layout);
        Self {
            layout,
            tuning,
            sweeps: 0,
            tally: Tally::default(),
            idle: false,
            rounds: 0,
            stalled: false,
        }
    }

    /// The sweeps at which the variance of ln W should be `spread`.
    pub fn sweeps_for(&self, spread: f64) -> usize {
        if self.idle {
            return 0;
        }
        let factor = if self.stalled { 1.0 } else { self.tally.spread() / spread };
        ((self.sweeps as f64 * factor) as usize).max(2 * self.tuning.shares.len()).max(self.wait())
    }

    /// The sweeps in which the defects of an ordered phase, or of stiff groups, come and go.
    fn wait(&self) -> usize {
        let late = self.layout.classes.iter().filter(|class| class.late);
        let fugacity =
            late.map(|class| class.height.exp_m1()).fold(self.layout.stiffness, f64::max);
        (LIFETIMES * fugacity).min(LONGEST_WAIT) as usize
    }

    fn is_guided(&self) -> bool {
        self.wait() > 0 && self.layout.classes.iter().any(|class| class.late)
    }

    /// The length of the next pilot, if `sweeps_for` cannot be relied on yet.
    pub fn next_length(&self, spread: f64) -> Option<usize> {
        let needed = self.sweeps_for(spread) as f64;
        let last = self.sweeps as f64;
        match self.rounds {
            _ if self.idle => None,
            0 => Some(FIRST_SWEEPS.max(self.wait() / 2)),
            // Chains that start from a ground state are often good enough untuned.
            1 if self.tally.spread() < spread && self.is_guided() => None,
            2.. if needed <= REACH * last => None,
            // The first run was untuned, so it overstates the need.
            1 => Some((needed / (3.0 * REACH)).clamp(2.0 * last, REACH * last) as usize),
            _ => Some((1.5 * needed / REACH).clamp(2.0 * last, REACH * last) as usize),
        }
    }

    /// Runs `sweeps` in the stratum `index` of `cells`, and learns from it.
    pub fn run(
        &mut self,
        sweeps: usize,
        (cells, index): (&Cells, usize),
        streams: &Streams,
    ) -> Result<(), Stopped> {
        let stages = self.tuning.rising(&self.layout, sweeps);
        let streams = streams.child(self.rounds);
        let batches = streams.collect(0..BATCHES, |random| {
            let mut chains = Chains::new(&self.layout);
            let lessons = study(&mut chains, &self.layout, &stages, random, streams.control)?;
            Ok((cells.weights_within(index, &chains), lessons))
        })?;
        let mut tally = Tally::default();
        batches.iter().for_each(|(ln_weights, _)| tally.add(ln_weights));

        for (at, stage) in stages.iter().enumerate() {
            let lessons = || batches.iter().map(|(_, lessons)| &lessons[at]);
            let variance: f64 = lessons().map(|lesson| lesson.variance).sum();
            self.tuning.shares[at] = (variance * stage.sweeps as f64).sqrt() + f64::MIN_POSITIVE;
            for (group, lag) in self.tuning.lags[at].iter_mut().enumerate() {
                let [joint, luck, weight] =
                    [0, 1, 2].map(|i| lessons().map(|lesson| lesson.luck[group][i]).sum::<f64>());
                // A coefficient within two standard errors of zero is noise.
                let t_squared = joint * joint / (luck * weight) * tally.count() as f64;
                if t_squared > 4.0 && t_squared.is_finite() {
                    *lag -= joint / luck * (1.0 - 4.0 / t_squared);
                }
            }
        }
        let total: f64 = self.tuning.shares.iter().sum();
        let even = 1.0 / stages.len() as f64;
        self.tuning.shares.iter_mut().for_each(|share| *share = 0.9 * *share / total + 0.1 * even);

        let lengthening = sweeps as f64 / self.sweeps as f64;
        self.stalled = self.rounds >= 2
            && tally.spread() > (self.tally.spread() / lengthening.powf(0.6)).max(2.0);
        (self.sweeps, self.tally) = (sweeps, tally);
        self.rounds += 1;
        Ok(())
    }
}

/// Runs the stages, and measures each.
fn study(
    chains: &mut Chains<'_>,
    layout: &Layout,
    stages: &[Stage],
    random: &mut Random,
    control: &Control,
) -> Result<Vec<Lesson>, Stopped> {
    let mut totals = vec![chains.ln_weights];
    let mut lucks = Vec::new();
    for stage in stages {
        let mut luck = vec![[0.0; LANES]; layout.groups];
        chains.observe(stage, random, control, &mut |class, frees, members| {
            let step = &stage.steps[class];
            let mut chances = step.chances();
            let chance =
                (0..stage.sweeps).map(|_| chances.advance()).sum::<f64>() / stage.sweeps as f64;
            for (lane, luck) in luck[layout.classes[class].group].iter_mut().enumerate() {
                *luck += step.rise * (members[lane] - chance * frees[lane]);
            }
        })?;
        totals.push(chains.ln_weights);
        lucks.push(luck);
    }
    let gain = |from: usize, to: usize| -> PerLane {
        std::array::from_fn(|lane| totals[to.min(stages.len())][lane] - totals[from][lane])
    };
    let lesson = |(at, luck): (usize, Vec<PerLane>)| {
        // A draw affects its own stage and the next ones; the rest would only add noise.
        let (own, near) = (gain(at, at + 1), gain(at, at + 3));
        let spread = covariance(&near, &near);
        let regress = |luck: &PerLane| [covariance(luck, &near), covariance(luck, luck), spread];
        Lesson {
            variance: covariance(&own, &chains.ln_weights).max(0.25 * covariance(&own, &own)),
            luck: luck.iter().map(regress).collect(),
        }
    };
    Ok(lucks.into_iter().enumerate().map(lesson).collect())
}
