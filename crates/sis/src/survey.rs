//! What is known of a problem before any chain runs: its heavy sets, and the bounds that they give.
//!
//! Every estimator and every question starts from this. The weight of a set is here the sum of its
//! vertices' heights, which is the logarithm of what all its subsets weigh.
//!
//! Under [`Rule::NotAll`] the search for heavy sets sees only the groups' shadow. Matchings have no
//! phase transition (Heilmann and Lieb, 1972), so under [`Rule::AtMostOne`] greedy sets must do.

use rand::Rng;
use vsets_graph_core::bounds::ln_upper_bound;
use vsets_graph_core::log_space::{ln_add, ln_sum};
use vsets_graph_core::search::{Budget, HeavySet, HeavySetSearch};
use vsets_graph_core::{Stopped, VertexSet};

use crate::anneal::lanes::{LANES, Lanes};
use crate::batches::{Job, Streams, share_of_time};
use crate::family::Rule;
use crate::greedy::greedy_sets;
use crate::population::Rows;
use crate::problem::Problem;
use crate::prospect::{self, SIBLING_PATIENCE, explore_rest, prospect};
use crate::verdict::{Sighting, Terms, rounding};
use crate::{Bounds, Estimator};

/// Exploring ends after this many steps for each vertex and edge that find nothing new. That is
/// less than one look at a dense graph, and a few at the parts of a sparse one.
const EXPLORING: u64 = 30;
/// Each of two local searches may take this many steps on a dense graph of this size, which is
/// enough for a set that is hidden as well as in DIMACS brock800_4.
const DEEPEST_DIG: f64 = 3e9;
const DEEPEST_DIG_VERTICES: f64 = 800.0;
/// It takes that long if a set of this many times the size of a greedy one would matter.
const RISKIEST: f64 = 1.95;
/// Beyond that size, the work falls with this power of it at the least.
const LEAST_POWER: f64 = 18.0;
/// On a random graph, exploring finds sets of this many times the size of a greedy one.
const EXPLORED_GAIN: f64 = 1.25;
/// The share of the time that is left which it may take.
const DIG_TIME: f64 = 0.5;
/// A set is worth a cell down to this share of the count, since there can be a hundred like it.
const NOTABLE: f64 = 1e-4;
/// A phase may also owe its weight to the sets around its heaviest. So a landmark is a seed if it
/// has this share of the weight of the best.
const SEED_WEIGHT: f64 = 0.8;
/// The probes for phases that the spectrum shows, but in which no set stands out.
const GLIMPSES: usize = 32;
/// The population that gives the rough count by which the risk is judged.
const ROUGH_MEMBERS: usize = 256;
/// Chains stumble on the subsets of a set unless it leaves out heights of more than this sum.
const STUMBLED_ON: f64 = 9.0;

/// What a hidden set could spoil, which decides how hard it is sought.
#[derive(Clone, Copy)]
pub enum Stake {
    /// Nothing: bounds hold anyway.
    Bounds,
    /// A total with this relative error.
    Total(f64),
    /// The count of any size, the largest included.
    EverySize,
}

/// What the surveys of one graph hand on to each other, whatever their weights.
#[derive(Clone, Default)]
pub struct Findings {
    sets: Vec<HeavySet>,
    /// The best sets of the first exploration that are no landmarks.
    glimpses: Vec<VertexSet>,
    /// Sets that chains came to and the search did not.
    pub witnesses: Vec<VertexSet>,
    /// The patience of the local search so far.
    dug: u64,
    /// Whether the time limit has cut the search short.
    pub hurried: bool,
    /// Whether the search for the siblings of a new landmark was stopped. No estimate is then given.
    pub lopsided: bool,
}

fn landmarks(sets: &[HeavySet]) -> usize {
    sets.iter().filter(|set| set.is_landmark()).count()
}

pub struct Survey {
    pub problem: Problem,
    pub rows: Option<Rows>,
    pub findings: Findings,
    /// One maximal set in each lane, in falling order of weight.
    pub probes: Vec<Lanes>,
    pub bounds: Bounds,
    /// Only for independent sets.
    pub sighting: Option<Sighting>,
    ln_hideable: Option<f64>,
    pub heaviest: Vec<usize>,
}

impl Survey {
    pub fn new(problem: Problem, stake: Stake, streams: &Streams) -> Self {
        Self::knowing(problem, stake, &Findings::default(), streams)
    }

    /// A survey that goes on from those of the same graph.
    pub fn knowing(problem: Problem, stake: Stake, known: &Findings, streams: &Streams) -> Self {
        let (graph, heights) = (&problem.graph, problem.heights());
        let greedy = || {
            let (rows, random) = (Rows::new(&problem), &mut streams.job(Job::Greedy).random(0));
            let sets = greedy_sets(&problem, &heights, rows.as_ref(), random, streams.control);
            (rows, sets, first_bounds(&problem, &heights))
        };
        let searching = streams.job(Job::Search);
        let is_searched = problem.rule() != Rule::AtMostOne;
        let explore = || is_searched.then(|| explore(&problem, &heights, stake, known, &searching));
        let (search, (rows, greedy, Bounds { ln_lower, ln_upper })) = rayon::join(explore, greedy);

        let mut findings = known.clone();
        // The search has taken in the witnesses, unless they are not independent sets.
        findings.witnesses.retain(|_| problem.groups.is_some());
        let mut ln_count = ln_lower;
        if let Some(mut search) = search {
            if known.sets.is_empty() {
                let ordinary = search.sets().iter().filter(|set| !set.is_landmark());
                findings.glimpses =
                    ordinary.take(GLIMPSES).map(|set| set.members.clone()).collect();
            }
            ln_count = ln_count.max(search.sets()[0].weight);
            if search.is_dense() {
                ln_count = ln_count.max(rough_ln_count(rows.as_ref(), &searching));
                let patience = patience(&search, ln_count, stake);
                // Digging again is only worth it if it goes much deeper.
                if patience > 2 * known.dug {
                    findings.hurried |= dig(&mut search, ln_count, patience, &searching).is_err();
                    findings.dug = patience;
                }
            } else if problem.groups.is_none() {
                let patience = match stake {
                    Stake::Bounds => 0,
                    Stake::Total(error) => prospect::patience(&problem, &search, error.ln()),
                    Stake::EverySize => prospect::patience(&problem, &search, f64::NEG_INFINITY),
                };
                if patience > 2 * known.dug {
                    let control = share_of_time(streams.control, DIG_TIME);
                    let (streams, before) = (searching.under(&control), landmarks(search.sets()));
                    let stopped = prospect(&problem, &mut search, patience, &streams).is_err();
                    findings.hurried |= stopped;
                    findings.lopsided |= stopped && landmarks(search.sets()) > before;
                    findings.dug = patience;
                    ln_count = ln_count.max(search.sets()[0].weight);
                }
            }
            findings.sets = search.sets().to_vec();
        }

        // A long search also finds sets that are rare without being heavy. Chains fail to reach
        // them, which does no harm, so they are no probes.
        let notable = |set: &&HeavySet| set.is_landmark() || set.weight >= ln_count + NOTABLE.ln();
        let found = findings.sets.iter().filter(notable).take(LANES / 2).map(|set| &set.members);
        let weigh = |set: Vec<usize>| (set.iter().map(|&v| heights[v]).sum::<f64>(), set);
        let mut sets: Vec<_> = found
            .chain(&findings.glimpses)
            .chain(findings.witnesses.iter().rev().take(GLIMPSES))
            .map(|set| set.iter().collect())
            .chain(greedy)
            .take(LANES)
            .map(weigh)
            .collect();
        sets.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut probes = vec![Lanes::NONE; graph.vertex_count()];
        for (index, (_, set)) in sets.iter().enumerate() {
            let lanes: Lanes =
                (0..LANES).filter(|lane| lane * sets.len() / LANES == index).collect();
            set.iter().for_each(|&v| probes[v] = probes[v] | lanes);
        }

        let best =
            findings.sets.first().filter(|best| sets.first().is_none_or(|it| it.0 <= best.weight));
        let (weight, heaviest) = match best {
            Some(best) => weigh(best.members.iter().collect()),
            None => sets.first().cloned().unwrap_or_default(),
        };
        let singles = problem.ln_weights.iter().fold(0.0, |sum, &ln_weight| ln_add(sum, ln_weight));
        let floors = [ln_subsets(&findings.sets, &heights), weight, singles];
        let ln_lower = floors.into_iter().fold(ln_lower, f64::max).min(ln_upper);
        let sizes = findings.sets.iter().map(|set| set.members.len());
        let ln_weights = heaviest.iter().map(|&v| problem.ln_weights[v]);
        let sighting = Sighting {
            largest: sizes.chain(sets.iter().map(|(_, set)| set.len())).fold(0, usize::max),
            ln_weight: ln_weights.sum::<f64>() / heaviest.len().max(1) as f64,
            only_size: None,
        };
        let bounds = Bounds { ln_lower, ln_upper };
        let sighting = problem.groups.is_none().then_some(sighting);
        let ln_hideable =
            ln_hideable(&problem, &heights).filter(|&ln| ln > weight + rounding(weight));
        Self { problem, rows, findings, probes, bounds, sighting, ln_hideable, heaviest }
    }

    /// Whether a set weighs more than any that the survey knows.
    pub fn is_beaten_by(&self, sets: &[VertexSet]) -> bool {
        let heights = self.problem.heights();
        let best: f64 = self.heaviest.iter().map(|&v| heights[v]).sum();
        sets.iter().any(|set| set.iter().map(|v| heights[v]).sum::<f64>() > best + rounding(best))
    }

    /// The survey with what `witnesses`, the sets that chains came to, add to it, if anything. It
    /// comes with whether they show a new phase, whose siblings have then been sought.
    pub fn revised(&self, witnesses: &[VertexSet], streams: &Streams) -> Option<(Self, bool)> {
        let Self { problem, findings, .. } = self;
        if problem.groups.is_some() {
            return None;
        }
        let (heights, searching) = (problem.heights(), streams.job(Job::Search));
        let mut search =
            HeavySetSearch::new(&problem.graph, &heights, searching.random(0).next_u64());
        search.absorb(&findings.sets);
        let is_new = witnesses.iter().fold(false, |is_new, set| is_new | search.offer(set));
        let mut findings = findings.clone();
        if is_new {
            streams.control.report("searching for large sets", None);
            let patience = findings.dug.max(SIBLING_PATIENCE);
            findings.lopsided = explore_rest(&mut search, streams.control)
                .and_then(|()| prospect(problem, &mut search, patience, &searching))
                .is_err();
        } else if !self.is_beaten_by(witnesses) {
            return None;
        }
        findings.sets = search.sets().to_vec();
        Some((Self::knowing(problem.clone(), Stake::Bounds, &findings, streams), is_new))
    }

    /// The terms on which an estimate of the total is judged.
    pub fn terms(&self, estimator: Estimator) -> Terms {
        let Self { sighting, ln_hideable, .. } = *self;
        Terms { sighting, ln_hideable, ..Terms::new(estimator, self.bounds) }
    }

    /// The landmarks that may be the ground states of phases, heaviest first.
    pub fn seeds(&self) -> Vec<&HeavySet> {
        let best = self.findings.sets.first().map_or(0.0, |set| set.weight);
        let least = (SEED_WEIGHT * best).min(best + NOTABLE.ln());
        self.findings.sets.iter().filter(|set| set.is_landmark() && set.weight >= least).collect()
    }
}

/// The bounds that need no search.
fn first_bounds(problem: &Problem, heights: &[f64]) -> Bounds {
    match &problem.groups {
        Some(groups) => groups.bounds(&problem.ln_weights, heights),
        None => {
            Bounds { ln_lower: 0.0, ln_upper: ln_upper_bound(&problem.graph, &problem.ln_weights) }
        }
    }
}

/// The most that a set can weigh and yet go unseen, where no search is fit to find a planted one.
fn ln_hideable(problem: &Problem, heights: &[f64]) -> Option<f64> {
    let groups = problem.groups.as_ref().filter(|groups| groups.rule == Rule::NotAll)?;
    Some(heights.iter().sum::<f64>() - groups.least_left_out(heights).max(STUMBLED_ON))
}

fn explore<'a>(
    problem: &'a Problem,
    heights: &'a [f64],
    stake: Stake,
    known: &Findings,
    streams: &Streams,
) -> HeavySetSearch<'a> {
    let graph = &problem.graph;
    let mut search = HeavySetSearch::new(graph, heights, streams.random(0).next_u64());
    search.absorb(&known.sets);
    if problem.groups.is_none() {
        known.witnesses.iter().for_each(|set| search.suggest(set));
    }
    // If all vertices weigh the same, another fugacity has the same heavy sets.
    let explored = !known.sets.is_empty() && heights.windows(2).all(|pair| pair[0] == pair[1]);
    if !explored && !matches!(stake, Stake::Bounds) {
        streams.control.report("searching for large sets", None);
        let patience = EXPLORING * (graph.vertex_count() + graph.edge_count()) as u64;
        // Only the control can stop it, and then it stops all that follows too.
        let _ = search.explore(patience, &mut Budget::unlimited(streams.control));
    }
    search
}

fn rough_ln_count(rows: Option<&Rows>, streams: &Streams) -> f64 {
    let grow = |rows: &Rows| rows.grow(ROUGH_MEMBERS, &[], &mut streams.random(1), streams.control);
    rows.and_then(|rows| grow(rows).ok()).unwrap_or(0.0)
}

/// The steps of local search that the risk calls for.
///
/// A walk finds a planted set once it stumbles on about as many of its vertices as a greedy set
/// has. So the work falls as that power of the size of the set, and rises with that of the graph.
fn patience(search: &HeavySetSearch<'_>, ln_count: f64, stake: Stake) -> u64 {
    let HeavySet { members, weight, .. } = &search.sets()[0];
    // Where degrees are uneven, greedy sets are close to the best, which leaves less room to hide.
    let greedy_size = (search.greedy_size() as f64).min(members.len() as f64 / EXPLORED_GAIN);
    let greedy_weight = weight * greedy_size / members.len() as f64;
    let risk = match stake {
        Stake::Bounds => return 0,
        Stake::Total(error) => RISKIEST * greedy_weight / (ln_count + error.ln()).max(0.0),
        Stake::EverySize => 1.0,
    };
    let scale = members.universe() as f64 / DEEPEST_DIG_VERTICES;
    let share = risk.min(1.0).powf(greedy_size.max(LEAST_POWER)) * scale.powi(7);
    (DEEPEST_DIG * share.min(1.0)) as u64
}

/// Two local searches side by side, however many threads there are.
fn dig(
    search: &mut HeavySetSearch<'_>,
    ln_count: f64,
    patience: u64,
    streams: &Streams,
) -> Result<(), Stopped> {
    let control = share_of_time(streams.control, DIG_TIME);
    let dig = |search: &mut HeavySetSearch<'_>| {
        let notable = Some(ln_count + NOTABLE.ln());
        search.dig(notable, patience, &mut Budget::unlimited(&control)).or_else(|_| control.check())
    };
    let mut other = search.fork(streams.random(2).next_u64());
    let (first, second) = rayon::join(|| dig(search), || dig(&mut other));
    search.absorb(other.sets());
    first.and(second)
}

/// What the subsets of some sets weigh at least. Each adds those with a vertex that is new.
fn ln_subsets(sets: &[HeavySet], heights: &[f64]) -> f64 {
    let mut seen = VertexSet::empty(heights.len());
    let fresh = |set: &HeavySet| {
        let new: f64 = set.members.iter().filter(|&v| seen.insert(v)).map(|v| heights[v]).sum();
        set.weight + (-(-new).exp_m1()).ln()
    };
    ln_sum(sets.iter().map(fresh).collect::<Vec<_>>())
}
