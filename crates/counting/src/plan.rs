//! Chooses the engine for one connected graph, and predicts what it will take.
//!
//! The search goes on while it has cost only a small share of the best plan so far, so a quick
//! count gets a quick plan and a long one a thorough search.

use vsets_graph_core::{Control, Graph};

use crate::branching::{self, Style};
use crate::order::{Attempt, Found, Strategy, Tree};
use crate::sweep;

/// The share of a plan's predicted work that may go into looking for a better one.
const SEARCH_SHARE: f64 = 0.15;
/// A flat sweep has no bottleneck to widen, so the search winds down once it has taken this many
/// times as long as its last real gain.
const STAGNATION: f64 = 2.0;
/// The most ticks of search, whatever the plan costs.
const MAX_SEARCH: f64 = 2e10;
/// Search seldom gains more than this factor after its first rounds.
const MAX_GAIN: f64 = 300.0;
/// The share of the budget that may go into bringing a plan within it.
const RESCUE_SHARE: f64 = 0.02;
/// No search for a tree costs less, for each vertex.
const MIN_SEARCH_PER_VERTEX: f64 = 4000.0;
/// A round that is allowed less, for each vertex, gives up before it has a tree.
const MIN_ROUND_PER_VERTEX: f64 = 700.0;
/// Quicker work is not worth waking another thread for.
pub(crate) const MIN_THREADED_TICKS: f64 = 1e6;

pub(crate) enum Method {
    Branching,
    Sweep(Box<Tree>),
}

pub(crate) struct Plan {
    pub method: Method,
    /// Infinite if the graph is plainly out of reach.
    pub ticks: f64,
    pub bytes: f64,
    /// The vertices to slice by, the best first. There is at least one.
    pub pivots: Vec<usize>,
    /// The ticks that went into this plan.
    pub search_ticks: f64,
}

/// What a plan has to suit.
pub(crate) struct Setting<'a> {
    pub style: Style,
    /// The memory of one value.
    pub value_bytes: usize,
    /// The memory that each tick leaves behind, if the work is recorded.
    pub bytes_per_tick: f64,
    /// A plan of more ticks is of no use.
    pub budget: f64,
    pub memory_limit: f64,
    /// The number of runs that each search for this plan on their own.
    pub searchers: usize,
    pub control: &'a Control,
}

impl Setting<'_> {
    /// The ticks of a plan, with those that slicing adds when it is too large.
    fn effective_ticks(&self, ticks: f64, bytes: f64) -> f64 {
        ticks * (bytes / self.memory_limit).max(1.0).powf(0.4)
    }

    fn recorded_bytes(&self, ticks: f64) -> f64 {
        ticks.min(f64::MAX) * self.bytes_per_tick
    }

    fn branching(&self, graph: &Graph, probes: usize) -> Plan {
        let (ticks, search_ticks) = branching::predict(graph, self.style, probes);
        let slowdown = if self.style == Style::Weighted { 1 + self.value_bytes / 24 } else { 1 };
        let pivots = graph.vertices().max_by_key(|&v| graph.degree(v)).into_iter().collect();
        let ticks = ticks * slowdown as f64;
        Plan {
            method: Method::Branching,
            ticks,
            bytes: self.recorded_bytes(ticks),
            pivots,
            search_ticks,
        }
    }

    /// The ticks and bytes of a sweep.
    fn sweep(&self, Found { tree, load, .. }: &Found) -> (f64, f64) {
        let (ticks, bytes) = match self.style {
            Style::Marginals => sweep::cost_with_marginals(tree, load, self.value_bytes),
            _ => sweep::cost(tree, load, self.value_bytes, self.bytes_per_tick > 0.0),
        };
        let bytes = bytes + self.recorded_bytes(ticks);
        (self.effective_ticks(ticks, bytes), bytes)
    }

    /// The ticks that the whole search may take, given the best plan so far.
    fn search_limit(&self, best: &Plan) -> f64 {
        // Each slice is planned again, which calls for less search now. But a better plan may need
        // no slices, which calls for more than one slice's worth.
        let worth = best.ticks * (self.memory_limit / best.bytes).min(1.0).sqrt();
        let limit = (SEARCH_SHARE * worth / self.searchers as f64).min(MAX_SEARCH);
        match best.ticks / self.budget {
            ..=1.0 => limit,
            ..=MAX_GAIN => limit.min(RESCUE_SHARE * self.budget),
            _ if self.budget.is_infinite() => 0.01 * MAX_SEARCH,
            _ => 0.0,
        }
    }
}

/// The best plan found for a connected graph with no loop.
pub(crate) fn plan(graph: &Graph, setting: &Setting<'_>) -> Plan {
    let n = graph.vertex_count();
    let mut best = setting.branching(graph, if n <= 64 { 4 } else { 12 });
    if best.ticks < MIN_SEARCH_PER_VERTEX * n as f64 {
        return best;
    }
    let mut search = Search::new(best.search_ticks);
    let (mut last_gain, mut flat) = (0.0, false);
    for round in 0.. {
        let patience = if flat && search.spent > STAGNATION * last_gain { 0.2 } else { 1.0 };
        let left = patience * setting.search_limit(&best) - search.spent;
        let max_ticks =
            if round == 0 || round < Search::FIRST_ROUNDS && best.ticks >= setting.budget {
                // Enough for a narrow graph of this size.
                let share = 0.3 * best.ticks / setting.searchers.pow(2) as f64;
                share.min(2e7 + 2000.0 * n as f64).min(setting.budget)
            } else if left > MIN_ROUND_PER_VERTEX * n as f64 && setting.control.check().is_ok() {
                left.max(0.3 * search.spent)
            } else {
                break;
            };
        let ceiling = best.ticks.min(setting.budget * MAX_GAIN);
        for found in search.round(graph, round, max_ticks, ceiling, setting.control) {
            let (ticks, bytes) = setting.sweep(&found);
            if ticks < 0.8 * best.ticks {
                last_gain = search.spent;
            }
            if ticks < best.ticks {
                flat = found.load.is_flat();
                let method = Method::Sweep(Box::new(found.tree));
                best = Plan { method, ticks, bytes, pivots: found.load.pivots, search_ticks: 0.0 };
            }
        }
        // Trees with a state for each tick or two of branching will not catch up.
        let branches = matches!(best.method, Method::Branching) && best.ticks.is_finite();
        if round + 1 >= Search::FIRST_ROUNDS
            && branches
            && search.fewest_states() > 0.5 * best.ticks
        {
            break;
        }
    }
    Plan { search_ticks: search.spent, ..best }
}

/// The state of the search for a tree.
struct Search {
    spent: f64,
    /// The best order of a front, and its states.
    front: (Vec<usize>, f64),
    /// The states of the best tree from elimination.
    eliminated: f64,
    /// The ticks of a beam search for each front that it keeps.
    ticks_per_width: f64,
}

impl Search {
    /// A kind of order that is this much worse than the other gets no more tries.
    const GIVE_UP: f64 = 30.0;
    /// After these rounds every kind of order has had a try.
    const FIRST_ROUNDS: u64 = 3;
    /// On fewer vertices a beam search finds its way along a narrow graph.
    const MIN_LONG_VERTICES: usize = 1000;
    const MIN_HUB_DEGREE: usize = 64;

    fn new(spent: f64) -> Self {
        Self {
            spent,
            front: (Vec::new(), f64::INFINITY),
            eliminated: f64::INFINITY,
            ticks_per_width: f64::INFINITY,
        }
    }

    fn fewest_states(&self) -> f64 {
        self.front.1.min(self.eliminated)
    }

    /// The order without any search that has a chance on this graph.
    fn plain_order(graph: &Graph) -> Strategy {
        let may_be_long = graph.vertex_count() >= Self::MIN_LONG_VERTICES
            && graph.vertices().all(|v| graph.degree(v) < Self::MIN_HUB_DEGREE);
        if may_be_long { Strategy::Levels } else { Strategy::ByDegree }
    }

    fn strategies(&self, graph: &Graph, round: u64, max_ticks: f64) -> Vec<Strategy> {
        let width = ((0.2 * self.spent).min(0.4 * max_ticks) / self.ticks_per_width)
            .clamp(1.0, 4096.0) as usize;
        match round {
            0 => vec![Strategy::FewestNeighbors],
            1 => vec![Strategy::Front(1), Strategy::LeastFill],
            2 if self.front.0.is_empty() => vec![Self::plain_order(graph)],
            2 => vec![Self::plain_order(graph), Strategy::TurnedFront(width)],
            _ if self.front.1 > Self::GIVE_UP * self.eliminated => vec![Strategy::LeastFill; 2],
            _ if round.is_multiple_of(2) && self.eliminated < Self::GIVE_UP * self.front.1 => {
                vec![Strategy::LeastFill, Strategy::TurnedFront(width)]
            }
            _ => vec![Strategy::Front(width), Strategy::TurnedFront(width)],
        }
    }

    /// Makes one or two attempts, side by side where that pays. Their number does not depend on the
    /// threads, and so neither does the plan.
    fn round(
        &mut self,
        graph: &Graph,
        round: u64,
        max_ticks: f64,
        ceiling: f64,
        control: &Control,
    ) -> Vec<Found> {
        let strategies = self.strategies(graph, round, max_ticks);
        let to_beat = (ceiling / sweep::MIN_TICKS_PER_STATE).min(self.fewest_states());
        let attempt = |index: usize| {
            let (strategy, seed) = (strategies[index], 2 * round + index as u64);
            Attempt { strategy, seed, front: &self.front.0, ceiling, to_beat, max_ticks }
                .run(graph, control)
        };
        let expected = self.spent + 2000.0 * graph.vertex_count() as f64;
        let results: Vec<_> = if strategies.len() == 2 && expected > 0.3 * MIN_THREADED_TICKS {
            <[_; 2]>::from(rayon::join(|| attempt(0), || attempt(1))).into()
        } else {
            (0..strategies.len()).map(attempt).collect()
        };
        let mut trees = Vec::new();
        for (strategy, (found, ticks)) in strategies.into_iter().zip(results) {
            // An attempt that gives up at once must not let the search go on for ever.
            self.spent += ticks.max(100.0 * graph.vertex_count() as f64);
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
