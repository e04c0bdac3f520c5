//! The chance of each vertex to be in a random independent set.
//!
//! A vertex with no neighbour in the set is in it with chance weight / (1 + weight). So it is
//! enough to see how often each vertex is free, which varies less.

use vsets_graph_core::random::Random;
use vsets_graph_core::{Control, Graph, Stopped};

use super::watch::{GROUPS, PerGroup, Sums, Trial, by_group};
use crate::anneal::blocking::{self, any_of};
use crate::anneal::lanes::{LANES, Lanes, PerLane};
use crate::batches::Streams;
use crate::family::Family;
use crate::problem::Problem;
use crate::survey::{Stake, Survey};
use crate::tally::Tally;
use crate::verdict::{CONTRADICTION, Terms};
use crate::{Doubt, Error, Estimate, Estimator, Options, Report};

const LOOKS: usize = 8;

/// Estimated probabilities of the vertices.
#[derive(Clone, Debug, PartialEq)]
pub struct Marginals {
    /// The report on the total. If it has no estimate, the two lists are empty.
    pub report: Report,
    /// For each vertex, its chance to be in an independent set drawn in proportion to its weight.
    pub probabilities: Vec<f64>,
    /// The standard error of each probability.
    pub standard_errors: Vec<f64>,
}

impl Marginals {
    /// Set if the run was cut short, so that the errors may be larger than was asked for.
    pub fn stopped(&self) -> Option<Stopped> {
        self.report.stopped
    }
}

/// Estimates each vertex's chance to be in a random independent set.
///
/// The arguments are those of [`estimate`](crate::estimate), but the annealer is always used. It
/// stops when no standard error is above half of `options.relative_error`.
pub fn estimate_marginals(
    graph: &Graph,
    ln_weights: &[f64],
    options: &Options,
    control: &Control,
) -> Result<Marginals, Error> {
    Family::independent_sets(graph, ln_weights).estimate_marginals(options, control)
}

impl Family<'_> {
    /// As [`estimate_marginals`], for any family.
    pub fn estimate_marginals(
        self,
        options: &Options,
        control: &Control,
    ) -> Result<Marginals, Error> {
        options.validate()?;
        let streams = Streams::new(options.seed, control);
        let stake = Stake::Total(options.relative_error);
        let survey = Survey::new(Problem::of(self)?, stake, &streams);
        let problem = &survey.problem;
        let mut trial = Trial::new(&survey, options, usize::MAX, &streams);
        trial.ensure_typical(&streams);
        let refusal =
            |report| Marginals { report, probabilities: Vec::new(), standard_errors: Vec::new() };
        let Ok(total) = &trial.report.estimate else { return Ok(refusal(trial.report)) };

        let chances: Vec<_> = problem.heights().iter().map(|height| -(-height).exp_m1()).collect();
        let results = |sums: &Sums| -> Vec<_> {
            sums.shares().zip(&chances).map(|((free, error), p)| (p * free, p * error)).collect()
        };
        let ln_unit = trial.mixing.map_or(total.ln_value, |mixing| mixing.ln_largest);
        let batch = |random: &mut Random| free_sums(&trial, problem, ln_unit, random, control);
        let worst_error =
            |sums: &Sums| results(sums).iter().map(|it| 2.0 * it.1).fold(0.0, f64::max);
        let (sums, stopped) = trial.gather(options, &streams, batch, worst_error);
        let verdict = match trial.mixing {
            _ if sums.groups == 0.0 => Err(Doubt::TooFewSamples),
            Some(_) => Ok(()),
            None => confirm(total, &sums.tally, &survey),
        };
        let report = Report { stopped: stopped.or(trial.report.stopped), ..trial.report };
        if let Err(doubt) = verdict {
            return Ok(refusal(Report { estimate: Err(doubt), ..report }));
        }
        let mut probabilities = vec![0.0; self.ln_weights.len()];
        let mut standard_errors = probabilities.clone();
        for (&v, result) in problem.original.iter().zip(results(&sums)) {
            (probabilities[v], standard_errors[v]) = result;
        }
        Ok(Marginals { report, probabilities, standard_errors })
    }
}

/// A count would have gone on to draw these chains too, so they have to pass its checks.
fn confirm(total: &Estimate, tally: &Tally, survey: &Survey) -> Result<(), Doubt> {
    let terms = Terms { unseen: 2.0, ..survey.terms(Estimator::Annealed) };
    let again = terms.judge(tally, total.confidence)?;
    let margin = CONTRADICTION * again.relative_error.hypot(total.relative_error);
    if (again.ln_value - total.ln_value).abs() > margin { Err(Doubt::Disagreement) } else { Ok(()) }
}

/// For one batch, the weight of the chains in which each vertex is free.
fn free_sums(
    trial: &Trial,
    Problem { graph, groups, .. }: &Problem,
    ln_unit: f64,
    random: &mut Random,
    control: &Control,
) -> Result<Sums, Stopped> {
    let mut totals = [0.0; LANES];
    let mut frees = vec![[0f32; GROUPS]; graph.vertex_count()];
    trial.watch(LOOKS, ln_unit, random, control, |chains, weights| {
        totals.iter_mut().zip(weights).for_each(|(total, weight)| *total += weight);
        let (tables, states) = (subset_sums(&weights), chains.states());
        let of_groups = groups.as_ref().map(|groups| blocking::frees(groups, &states));
        for (v, free) in frees.iter_mut().enumerate() {
            let Lanes(words) = of_groups
                .as_ref()
                .map_or_else(|| !any_of(&states, graph.neighbor_slice(v)), |it| it[v]);
            for ((free, table), byte) in
                free.iter_mut().zip(&tables).zip(words.map(u64::to_le_bytes).as_flattened())
            {
                *free += table[usize::from(*byte)];
            }
        }
    })?;
    let frees = frees.into_iter().map(|free| -> PerGroup { free.map(f64::from) });
    let mut sums = Sums::new(&by_group(&totals), frees);
    sums.tally.add(&totals.map(|total| total.ln() + ln_unit));
    Ok(sums)
}

/// For each group, the weight of each subset of its lanes.
fn subset_sums(weights: &PerLane) -> Vec<[f32; 256]> {
    let table = |weights: &[f64]| {
        let mut table = [0.0; 256];
        for subset in 1..table.len() {
            table[subset] =
                table[subset & (subset - 1)] + weights[subset.trailing_zeros() as usize] as f32;
        }
        table
    };
    weights.chunks(8).map(table).collect()
}
