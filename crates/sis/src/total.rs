//! The whole of one estimate: bounds, then plans and samples, and what to try after a doubt.

use vsets_graph_core::{Control, Graph, Stopped};

use crate::batches::{Job, Streams, share_of_time};
use crate::driver::Plan;
use crate::family::{Family, Rule};
use crate::planner::{Planner, Setback};
use crate::problem::Problem;
use crate::slides::{Guide, Sampler};
use crate::survey::{Stake, Survey};
use crate::tally::Tally;
use crate::verdict::{CONTRADICTION, Terms, product};
use crate::{Bounds, Doubt, Error, Estimator, Method, Options, Report};

/// After this many attempts, each slower than the last, a doubt stands.
pub const ATTEMPTS: u32 = 5;
/// A graph of several components is cut in two after this many.
const ATTEMPTS_WHOLE: u32 = 2;
/// The relative error of the estimate that checks the sequential sampler, at the finest.
const RIVAL_ERROR: f64 = 0.01;

/// A component is worth estimating apart from the start if it has one vertex in this many.
const LARGE_COMPONENT: usize = 16;

impl Survey {
    /// Plans and samples, again and more slowly while there is doubt. Only as a `last_resort`
    /// does it go on sampling from a plan that has turned out badly.
    pub fn solve(&self, planner: &mut Planner<'_>, last_resort: bool, streams: &Streams) -> Report {
        let options = planner.options;
        let attempts = if last_resort { ATTEMPTS } else { ATTEMPTS_WHOLE };
        let mut last = Report::of(self.bounds, Err(Doubt::TooFewSamples));
        for attempt in 0..attempts {
            let revisions = planner.revisions;
            let plan = planner.plan(attempt, streams);
            let survey = planner.survey();
            // What earlier attempts gave lacks a phase that this one has come to.
            if planner.revisions > revisions || survey.findings.lopsided {
                last = Report::of(survey.bounds, Err(Doubt::HiddenPhase));
            }
            if survey.findings.lopsided {
                let stopped = streams.control.check().err().unwrap_or(Stopped::TimeLimit);
                return Report { stopped: Some(stopped), ..last };
            }
            let report = match plan {
                Ok(plan) => {
                    let streams = streams.job(Job::Estimate).child(attempt.into());
                    plan.run(planner, options, attempt + 1 < ATTEMPTS, &streams)
                }
                Err(Setback::Doubt(doubt)) => Report::of(survey.bounds, Err(doubt)),
                Err(Setback::Stopped(stopped)) => return Report { stopped: Some(stopped), ..last },
            };
            let cut_short = report.stopped.is_some();
            match &report.estimate {
                // An earlier attempt says more than one that could not run.
                Err(Doubt::TooFewSamples) if cut_short => {
                    return Report { stopped: report.stopped, ..last };
                }
                // An attempt that had no time to be slower cannot clear the doubt of the last.
                Ok(_) if attempt > 0 && planner.is_hurried() && last.estimate.is_err() => {
                    return Report { stopped: report.stopped, ..last };
                }
                Err(Doubt::OutOfReach) if attempt > 0 => return last,
                Err(Doubt::OutOfReach | Doubt::RoomToHide) => return report,
                Err(Doubt::TooFewSamples) if options.samples.is_some() => return report,
                _ if cut_short || report.meets(options) => return report,
                _ => last = report,
            }
        }
        last
    }

    /// Estimates with whatever suits the graph.
    ///
    /// Components are annealed together, which costs no more than sharing out the error among
    /// them. But their phases multiply, so they are taken apart if there is order or a doubt.
    fn estimate(&self, options: &Options, streams: &Streams) -> Report {
        if self.bounds.meet() {
            let terms = self.terms(Estimator::Bounds);
            return Report::of(terms.bounds, terms.judge(&Tally::default(), options.confidence));
        }
        if let Err(stopped) = streams.control.check() {
            return Report {
                stopped: Some(stopped),
                ..Report::of(self.bounds, Err(Doubt::TooFewSamples))
            };
        }
        let mut components: Vec<_> = self.problem.components().collect();
        components.sort_by_key(|component| std::cmp::Reverse(component.len()));
        let connected = components.len() == 1;
        let mut planner = Planner::new(self, options);
        let apart = !connected
            && LARGE_COMPONENT * components[0].len() >= self.problem.graph.vertex_count()
            && planner.is_ordered(streams) == Ok(true);
        if !apart {
            let whole = self.solve(&mut planner, connected, streams);
            if connected || whole.meets(options) || whole.stopped.is_some() {
                return whole;
            }
        }
        let mut halves = [Vec::new(), Vec::new()];
        for component in components {
            halves[usize::from(halves[1].len() < halves[0].len())].extend(component);
        }
        halves.sort_by_key(Vec::len);
        let halved = Options {
            relative_error: options.relative_error / 2f64.sqrt(),
            confidence: (1.0 + options.confidence) / 2.0,
            keep_weights: false,
            ..*options
        };
        let parts = [(0, 0.5), (1, 1.0)].map(|(index, share)| {
            let control = share_of_time(streams.control, share);
            let streams = streams.job(Job::Half).child(index as u64).under(&control);
            let stake = Stake::Total(halved.relative_error);
            Self::new(self.problem.part(&halves[index]), stake, &streams)
                .estimate(&halved, &streams)
        });
        product(parts, options.confidence)
    }

    /// The plan for the sequential sampler, which has to agree with a rough automatic estimate.
    pub fn plan_sequential(&self, options: &Options, streams: &Streams) -> Plan {
        let relative_error = options.relative_error.max(RIVAL_ERROR);
        let control = share_of_time(streams.control, 0.5);
        let rival = self.estimate(
            &Options { relative_error, ..Options::default() },
            &streams.job(Job::Rival).under(&control),
        );
        let ln_rival =
            rival.estimate.ok().map(|it| it.ln_value - CONTRADICTION * it.relative_error);
        // Up to a hundred samples, the lower bound is taken over single weights, as in the slides.
        let size = self.problem.graph.vertex_count().max(1) as u64;
        let most = (32_768 / size).clamp(1, 32);
        let batch_size = options.samples.map_or(most, |samples| (samples / 100).clamp(1, most));
        Plan {
            terms: Terms { ln_rival, ..self.terms(Estimator::Sequential) },
            batch_size,
            batch_work: batch_size as f64 * (size as f64).powi(2),
            fewest_samples: 256,
            relative_variance: 0.0,
            hurried: self.findings.hurried,
            reserve: Tally::default(),
        }
    }
}

/// Estimates the sum, over the independent sets, of the product of their vertices' weights.
///
/// `ln_weights` has the natural logarithm of each vertex's weight; with zeros the sum is the
/// number of independent sets, and so of vertex covers. A vertex with a loop is in no set.
///
/// Runs on rayon's current pool, in O(n + m) memory for each thread. A time limit or cancellation
/// is no error: the report then holds what is known. Without a time limit, a graph whose chains
/// hardly mix can take very long.
pub fn estimate(
    graph: &Graph,
    ln_weights: &[f64],
    options: &Options,
    control: &Control,
) -> Result<Report, Error> {
    Family::independent_sets(graph, ln_weights).estimate(options, control)
}

impl Family<'_> {
    /// As [`estimate`], for any family. Only independent sets have [`Method::Sequential`].
    pub fn estimate(self, options: &Options, control: &Control) -> Result<Report, Error> {
        if options.method == Method::Sequential {
            let Self { graph, ln_weights, rule: Rule::Conflicts } = self else {
                return Err(Error::SequentialGroups);
            };
            Problem::of(self)?;
            return estimate_with(
                &Sampler::weighted(graph, ln_weights),
                graph,
                ln_weights,
                options,
                control,
            );
        }
        options.validate()?;
        let streams = Streams::new(options.seed, control);
        let survey =
            Survey::new(Problem::of(self)?, Stake::Total(options.relative_error), &streams);
        Ok(survey.estimate(options, &streams))
    }
}

/// As [`estimate`] with [`Method::Sequential`], but with the caller's own guide or vertex order.
///
/// The `sampler` must be one for the same `graph` and `ln_weights`, which give the bounds.
pub fn estimate_with<G: Guide + Sync>(
    sampler: &Sampler<G>,
    graph: &Graph,
    ln_weights: &[f64],
    options: &Options,
    control: &Control,
) -> Result<Report, Error> {
    options.validate()?;
    let streams = Streams::new(options.seed, control);
    let survey = Survey::new(
        Problem::new(graph, ln_weights)?,
        Stake::Total(options.relative_error),
        &streams,
    );
    let plan = survey.plan_sequential(options, &streams);
    Ok(plan.run(sampler, options, false, &streams.job(Job::Estimate)))
}

/// The sure bounds on what [`estimate`] estimates, from a few greedy passes.
pub fn bounds(graph: &Graph, ln_weights: &[f64]) -> Result<Bounds, Error> {
    let problem = Problem::new(graph, ln_weights)?;
    Ok(Survey::new(problem, Stake::Bounds, &Streams::new(0, &Control::default())).bounds)
}

#[cfg(test)]
mod tests {
    use vsets_graph_core::generators::gnm;

    use super::*;

    /// Eight classes of 60 vertices at fugacity 8, and a survey that has not searched.
    fn blind_survey(streams: &Streams) -> Survey {
        let random = gnm(480, 16_000, 1);
        let graph = Graph::from_edges(480, random.edges().filter(|(u, v)| (v - u) % 8 != 0));
        Survey::new(Problem::new(&graph, &[8f64.ln(); 480]).unwrap(), Stake::Bounds, streams)
    }

    #[test]
    fn a_class_that_only_chains_come_to_brings_in_its_siblings() {
        let control = Control::default();
        let streams = Streams::new(1, &control);
        let survey = blind_survey(&streams);
        let ln_floor = 8f64.ln() + 60.0 * 9f64.ln();
        assert!(survey.bounds.ln_lower < ln_floor - 1.0);
        let report = survey.estimate(&Options::default(), &streams);
        assert!(report.bounds.ln_lower > ln_floor - 1e-6, "{report:?}");
        assert!(report.estimate.unwrap().ln_value > ln_floor);
    }

    #[test]
    fn a_phase_whose_siblings_were_not_sought_is_refused() {
        let control = Control::default();
        let streams = Streams::new(1, &control);
        let mut survey = blind_survey(&streams);
        survey.findings.lopsided = true;
        let report = survey.estimate(&Options::default(), &streams);
        assert_eq!(report.estimate, Err(Doubt::HiddenPhase));
        assert_eq!(report.stopped, Some(Stopped::TimeLimit));
    }
}
