//! One try at a tree: an order, its tree, and the prediction of its states.

use std::cmp::Reverse;

use rand::RngExt;
use vsets_graph_core::random::Random;
use vsets_graph_core::{Control, random};

use super::elimination::{self, Rule};
use super::skeleton::Skeleton;
use super::states::{self, Load};
use super::tree::Tree;
use super::{Allowance, beam, levels};
use crate::rules::Rules;
use crate::tuning::STATES_PER_SAMPLE;

/// One way to come by an order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Strategy {
    FewestNeighbors,
    LeastFill,
    /// Hubs first, for graphs that fall apart without them.
    ByDegree,
    /// Breadth first, for long and narrow graphs.
    Levels,
    /// A beam search of this width.
    Front(usize),
    /// Turns the best front around, keeps what was its end, and searches on from there. A front
    /// grows greedily into a bad shape but shrinks well, so the end is the better part.
    TurnedFront(usize),
}

/// A tree and its predicted load.
pub(crate) struct Found {
    pub tree: Tree,
    pub load: Load,
    /// The order that the tree came from.
    pub order: Vec<usize>,
}

/// One try at a tree.
pub(crate) struct Attempt<'a> {
    pub rules: &'a Rules<'a>,
    /// Their skeleton, if they have groups.
    pub skeleton: Option<&'a Skeleton>,
    pub strategy: Strategy,
    pub seed: u64,
    /// The order of the best front so far.
    pub front: &'a [usize],
    /// A tree with a step of more states is of no interest.
    pub ceiling: f64,
    /// A tree with fewer states in all is measured again, more closely.
    pub to_beat: f64,
    pub max_ticks: f64,
}

impl Attempt<'_> {
    /// What it found for connected rules, and the ticks that it took.
    pub fn run(&self, control: &Control) -> (Option<Found>, f64) {
        let mut allowance =
            Allowance { spent: 0.0, limit: self.max_ticks, next_check: 0.0, control };
        (self.find(&mut allowance), allowance.spent)
    }

    fn find(&self, allowance: &mut Allowance<'_>) -> Option<Found> {
        let graph = self.skeleton.map_or(self.rules.graph(), |skeleton| &skeleton.graph);
        let random = &mut random::stream(self.seed, &[]);
        let order = match self.strategy {
            Strategy::FewestNeighbors => {
                elimination::order(graph, Rule::FewestNeighbors, random, allowance)?
            }
            Strategy::LeastFill => elimination::order(graph, Rule::LeastFill, random, allowance)?,
            Strategy::ByDegree => {
                let mut order: Vec<usize> = graph.vertices().collect();
                order.sort_by_key(|&v| Reverse(graph.degree(v)));
                order
            }
            Strategy::Levels => {
                allowance.spend(30 * (graph.vertex_count() + graph.edge_count()))?;
                levels::order(graph)
            }
            Strategy::Front(width) => beam::order(graph, &[], width, random, allowance)?,
            Strategy::TurnedFront(width) => {
                let kept = (self.front.len() as f64 * random.random_range(0.15..0.55)) as usize;
                let prefix: Vec<usize> = self.front.iter().rev().take(kept).copied().collect();
                beam::order(graph, &prefix, width, random, allowance)?
            }
        };
        let (tree, mut load) = match self.skeleton {
            None => self.measure(&order, random, allowance)?,
            Some(skeleton) => {
                let early = [false, true].into_iter().filter(|&early| !early || skeleton.has_links);
                let orders = early.map(|early| skeleton.expand(&order, early, self.rules));
                let trees = orders.filter_map(|order| self.measure(&order, random, allowance));
                trees.min_by(|left, right| left.1.states.total_cmp(&right.1.states))?
            }
        };
        let squares: usize = graph.vertices().map(|v| graph.degree(v).pow(2)).sum();
        load.degree_of_neighbor = squares as f64 / (2 * graph.edge_count()).max(1) as f64;
        Some(Found { tree, load, order })
    }

    fn measure(
        &self,
        order: &[usize],
        random: &mut Random,
        allowance: &mut Allowance<'_>,
    ) -> Option<(Tree, Load)> {
        let mut tree = Tree::new(self.rules, order, allowance)?;
        // Measuring takes about as long as the search that it judges.
        let samples = (allowance.spent / 4e4).clamp(6.0, 64.0) as usize;
        let mut load = states::predict(&mut tree, samples, self.ceiling, random, allowance)?;
        // Few samples can flatter a tree, and the search would pick just those.
        let affordable =
            (load.states / STATES_PER_SAMPLE).min(order.len().min(256) as f64) as usize;
        if load.states < self.to_beat && affordable > 2 * samples {
            allowance.limit = f64::INFINITY;
            load = states::predict(&mut tree, affordable, self.ceiling, random, allowance)?;
        }
        Some((tree, load))
    }
}
