//! Weighted averages over the sets that trusted chains end in.

use vsets_graph_core::random::Random;
use vsets_graph_core::{Control, Stopped};

use crate::anneal::annealer::Annealer;
use crate::anneal::chains::Chains;
use crate::anneal::coupling::{Mixing, couple};
use crate::anneal::lanes::{LANES, Lanes, PerLane};
use crate::batches::{Job, Streams, share_of_time};
use crate::planner::Planner;
use crate::survey::Survey;
use crate::tally::Tally;
use crate::{Doubt, Estimator, Options, Report};

/// Errors come from the scatter between groups of eight lanes.
pub const GROUPS: usize = LANES / 8;
pub type PerGroup = [f64; GROUPS];

/// Coupled chains get this many times the sweeps of the annealer to meet.
const COUPLING_PATIENCE: usize = 4;

/// An annealer, and its report on the total.
pub struct Trial {
    pub annealer: Annealer,
    pub report: Report,
    /// If it is known, chains are run at the full weights and not annealed.
    pub mixing: Option<Mixing>,
    probes: Vec<Lanes>,
}

impl Trial {
    /// Leaves over half of the time for watching. Gives up if it needs more than `longest` sweeps.
    pub fn new(survey: &Survey, options: &Options, longest: usize, streams: &Streams) -> Self {
        let control = share_of_time(streams.control, 0.4);
        let mut planner = Planner::new(survey, options);
        planner.only_anneal();
        planner.limit_sweeps(longest);
        let report = survey.solve(&mut planner, true, &streams.under(&control));
        let probes = planner.survey().probes.clone();
        Self { annealer: planner.annealer, report, mixing: None, probes }
    }

    /// Weights too scattered for a mean would leave a single chain. Then this shows that chains are
    /// typical without them, or else withdraws the estimate.
    pub fn ensure_typical(&mut self, streams: &Streams) {
        if !self
            .report
            .estimate
            .as_ref()
            .is_ok_and(|it| it.estimator == Estimator::AnnealedLogNormal)
        {
            return;
        }
        let (layout, random) =
            (&self.annealer.pilots[0].layout, &mut streams.job(Job::Coupling).random(0));
        let longest = COUPLING_PATIENCE * self.annealer.sweeps();
        self.mixing = couple(layout, &self.probes, longest, random, streams.control).ok().flatten();
        if self.mixing.is_none() {
            self.report.estimate = Err(Doubt::OutOfReach);
            self.report.stopped = streams.control.check().err().or(self.report.stopped);
        }
    }

    /// One batch of chains for each cell, with the lanes that count.
    pub fn draw(
        &self,
        random: &mut Random,
        control: &Control,
    ) -> Result<Vec<(Chains<'_>, Lanes)>, Stopped> {
        let Some(Mixing { sweeps, .. }) = self.mixing else {
            return self.annealer.rise(random, control);
        };
        let mut chains = Chains::new(&self.annealer.pilots[0].layout);
        chains.roam(sweeps, random, control)?;
        Ok(vec![(chains, Lanes::ALL)])
    }

    /// Draws one batch, and shows it to `see` before each of `looks` further sweeps. The weights
    /// are in units of e^`ln_unit`, and shared out among the looks.
    pub fn watch(
        &self,
        looks: usize,
        ln_unit: f64,
        random: &mut Random,
        control: &Control,
        mut see: impl FnMut(&Chains<'_>, PerLane),
    ) -> Result<(), Stopped> {
        for (mut chains, within) in self.draw(random, control)? {
            for _ in 0..looks {
                let ln_weights = within.keep(chains.corrected_ln_weights());
                see(&chains, ln_weights.map(|ln| (ln - ln_unit).exp() / looks as f64));
                chains.roam(1, random, control)?;
            }
        }
        Ok(())
    }

    /// Adds up batches until there are `options.samples` chains, or else until `worst_error` is
    /// within `options.relative_error`.
    pub fn gather(
        &self,
        options: &Options,
        streams: &Streams,
        batch: impl Fn(&mut Random) -> Result<Sums, Stopped> + Sync,
        worst_error: impl Fn(&Sums) -> f64,
    ) -> (Sums, Option<Stopped>) {
        let streams = streams.job(Job::Observation);
        let mut sums = Sums::default();
        let (mut done, mut goal) = (0, options.samples.map_or(4, |n| n.div_ceil(LANES as u64)));
        while done < goal {
            let work = self.annealer.batch_work();
            let outcome =
                streams.each(done..goal, work, |_, random| batch(random), |it| sums.merge(it));
            if let Err(stopped) = outcome {
                return (sums, Some(stopped));
            }
            done = goal;
            if options.samples.is_none() {
                let growth = (worst_error(&sums) / options.relative_error).powi(2).min(4.0);
                goal = ((done as f64 * growth).ceil() as u64).next_multiple_of(2);
            }
        }
        (sums, None)
    }
}

/// Sums over groups of lanes, of their weight w and of a vector y of parts of it.
#[derive(Default)]
pub struct Sums {
    pub groups: f64,
    weight: f64,
    weight_squares: f64,
    /// For each entry: y, y² and y w.
    entries: Vec<[f64; 3]>,
    /// The weights of the single chains, if they are to be judged.
    pub tally: Tally,
}

impl Sums {
    /// The sums of one batch.
    pub fn new(weights: &PerGroup, entries: impl Iterator<Item = PerGroup>) -> Self {
        let dot = |a: &PerGroup, b: &PerGroup| a.iter().zip(b).map(|(a, b)| a * b).sum();
        Self {
            groups: GROUPS as f64,
            weight: weights.iter().sum(),
            weight_squares: dot(weights, weights),
            entries: entries.map(|y| [y.iter().sum(), dot(&y, &y), dot(&y, weights)]).collect(),
            tally: Tally::default(),
        }
    }

    fn merge(&mut self, other: Self) {
        self.groups += other.groups;
        self.tally.merge(&other.tally);
        self.weight += other.weight;
        self.weight_squares += other.weight_squares;
        self.entries.resize(self.entries.len().max(other.entries.len()), [0.0; 3]);
        for (own, their) in self.entries.iter_mut().zip(other.entries) {
            *own = std::array::from_fn(|i| own[i] + their[i]);
        }
    }

    /// For each entry, its mean for one lane and the relative error of that.
    pub fn means(&self) -> impl Iterator<Item = (f64, f64)> + Clone {
        self.entries.iter().map(|&[sum, squares, _]| {
            let variance = (squares / (sum * sum) - self.groups.recip()).max(0.0);
            (sum / (8.0 * self.groups), (variance * self.groups / (self.groups - 1.0)).sqrt())
        })
    }

    /// For each entry, its share of the weight and the standard error of that.
    pub fn shares(&self) -> impl Iterator<Item = (f64, f64)> {
        // What happens in less than one chain may have gone unseen.
        let unseen = self.weight_squares / (8.0 * self.weight.powi(2));
        self.entries.iter().map(move |&[sum, squares, products]| {
            let share = sum / self.weight;
            let scatter = squares - 2.0 * share * products + share * share * self.weight_squares;
            (share, (scatter.max(0.0).sqrt() / self.weight).hypot(unseen))
        })
    }
}

/// The total of each group.
pub fn by_group(values: &PerLane) -> PerGroup {
    std::array::from_fn(|group| values[8 * group..][..8].iter().sum())
}

#[cfg(test)]
mod tests {
    use vsets_graph_core::Graph;
    use vsets_graph_core::generators::{complete, disjoint_union, edgeless, join, product, torus};
    use vsets_graph_core::random::stream;

    use super::*;
    use crate::problem::Problem;
    use crate::survey::Stake;

    /// A trial as a short time limit leaves it on a huge graph.
    fn hurried(graph: &Graph) -> Trial {
        let problem = Problem::new(graph, &vec![0.0; graph.vertex_count()]).unwrap();
        let control = Control::default();
        let streams = Streams::new(1, &control);
        let survey = Survey::new(problem, Stake::Total(0.01), &streams);
        let mut trial = Trial::new(&survey, &Options::default(), usize::MAX, &streams);
        trial.report.estimate.as_mut().unwrap().estimator = Estimator::AnnealedLogNormal;
        trial.ensure_typical(&streams);
        trial
    }

    #[test]
    fn chains_that_forget_their_start_give_the_density_of_hard_squares() {
        let trial = hurried(&torus(40, 40));
        assert!(trial.mixing.is_some() && trial.report.estimate.is_ok());
        let batch = trial.draw(&mut stream(2, &[]), &Control::default()).unwrap();
        let density = batch[0].0.sizes().iter().sum::<f64>() / (1600 * LANES) as f64;
        assert!((density - 0.226_570_8).abs() < 0.002, "{density}");
    }

    #[test]
    fn a_small_frozen_part_is_not_sampled_without_weights() {
        let frozen = join(&edgeless(30), &product(&edgeless(10), &complete(7)));
        let trial = hurried(&disjoint_union(&frozen, &torus(20, 20)));
        assert_eq!(trial.report.estimate, Err(Doubt::OutOfReach));
    }
}
