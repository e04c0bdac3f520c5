//! Tries the kinds of order in rounds, and gives more time to those that do well.

use vsets_graph_core::{Control, Graph};

use super::attempt::{Attempt, Found, Strategy};
use super::skeleton::Skeleton;
use crate::rules::Rules;
use crate::tuning::*;

/// The state of the search for a tree.
pub(crate) struct Search<'a> {
    rules: &'a Rules<'a>,
    skeleton: Option<Skeleton>,
    pub spent: f64,
    /// The best order of a front, and its states.
    front: (Vec<usize>, f64),
    /// The states of the best tree from elimination.
    eliminated: f64,
    /// The ticks of a beam search for each front that it keeps.
    ticks_per_width: f64,
}

impl<'a> Search<'a> {
    pub fn new(rules: &'a Rules<'a>, spent: f64) -> Self {
        Self {
            rules,
            skeleton: rules.has_groups().then(|| Skeleton::new(rules)),
            spent,
            front: (Vec::new(), f64::INFINITY),
            eliminated: f64::INFINITY,
            ticks_per_width: f64::INFINITY,
        }
    }

    pub fn fewest_states(&self) -> f64 {
        self.front.1.min(self.eliminated)
    }

    /// The order without any search that has a chance on this graph.
    fn plain_order(graph: &Graph) -> Strategy {
        let may_be_long = graph.vertex_count() >= MIN_LONG_NODES
            && graph.vertices().all(|v| graph.degree(v) < MIN_HUB_DEGREE);
        if may_be_long { Strategy::Levels } else { Strategy::ByDegree }
    }

    fn strategies(&self, graph: &Graph, round: u64, max_ticks: f64) -> Vec<Strategy> {
        let ticks = (BEAM_SHARES[0] * self.spent).min(BEAM_SHARES[1] * max_ticks);
        let width = (ticks / self.ticks_per_width).clamp(1.0, MAX_BEAM) as usize;
        match round {
            0 => vec![Strategy::FewestNeighbors],
            1 => vec![Strategy::Front(1), Strategy::LeastFill],
            2 if self.front.0.is_empty() => vec![Self::plain_order(graph)],
            2 => vec![Self::plain_order(graph), Strategy::TurnedFront(width)],
            _ if self.front.1 > GIVE_UP * self.eliminated => vec![Strategy::LeastFill; 2],
            _ if round.is_multiple_of(2) && self.eliminated < GIVE_UP * self.front.1 => {
                vec![Strategy::LeastFill, Strategy::TurnedFront(width)]
            }
            _ => vec![Strategy::Front(width), Strategy::TurnedFront(width)],
        }
    }

    /// Makes one or two attempts, side by side where that pays. Their number does not depend on the
    /// threads, and so neither does the plan.
    pub fn round(
        &mut self,
        round: u64,
        max_ticks: f64,
        ceiling: f64,
        control: &Control,
    ) -> Vec<Found> {
        let (rules, skeleton) = (self.rules, self.skeleton.as_ref());
        let graph = skeleton.map_or(rules.graph(), |skeleton| &skeleton.graph);
        let strategies = self.strategies(graph, round, max_ticks);
        let to_beat = (ceiling / MIN_TICKS_PER_STATE).min(self.fewest_states());
        let attempt = |index: usize| {
            let (strategy, seed) = (strategies[index], 2 * round + index as u64);
            Attempt {
                rules,
                skeleton,
                strategy,
                seed,
                front: &self.front.0,
                ceiling,
                to_beat,
                max_ticks,
            }
            .run(control)
        };
        let expected = self.spent + ROUND_PER_NODE * graph.vertex_count() as f64;
        let results: Vec<_> =
            if strategies.len() == 2 && expected > ROUND_SHARE * MIN_THREADED_TICKS {
                <[_; 2]>::from(rayon::join(|| attempt(0), || attempt(1))).into()
            } else {
                (0..strategies.len()).map(attempt).collect()
            };
        let mut trees = Vec::new();
        for (strategy, (found, ticks)) in strategies.into_iter().zip(results) {
            self.spent += ticks.max(MIN_ATTEMPT_PER_NODE * graph.vertex_count() as f64);
            let Some(mut found) = found else { continue };
            if let Strategy::Front(width) | Strategy::TurnedFront(width) = strategy {
                self.ticks_per_width = self.ticks_per_width.min(ticks / width as f64);
            }
            if !matches!(strategy, Strategy::Levels | Strategy::Front(_) | Strategy::TurnedFront(_))
            {
                self.eliminated = self.eliminated.min(found.load.states);
            } else if found.load.states < self.front.1 {
                self.front = (std::mem::take(&mut found.order), found.load.states);
            }
            trees.push(found);
        }
        trees
    }
}
