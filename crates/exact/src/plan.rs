//! Chooses the engine for one connected graph, and predicts what it will take.
//!
//! The search goes on while it has cost only a small share of the best plan so far, so a quick
//! count gets a quick plan and a long one a thorough search.

use vsets_graph_core::Control;

use crate::algebra::circuit::GATE_BYTES;
use crate::branching::{self, Style};
use crate::pivoting;
use crate::rules::Rules;
use crate::sweep::{self, Found, Search, Tree};
use crate::tuning::*;

/// The engine for each component. All but the default are for tests and cross-checks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// The one with the least predicted work.
    #[default]
    Best,
    /// Branching.
    Branching,
    /// The sweep, wherever it finds a tree.
    Sweep,
    /// The best one, on slices of the component.
    Slices,
}

pub(crate) enum Route {
    /// On variables or, if there are groups, on clauses.
    Branching,
    Sweep(Box<Tree>),
}

/// What a plan must know of the numbers that it is for.
#[derive(Clone, Copy)]
pub struct Profile {
    pub(crate) style: Style,
    /// The memory of one value.
    pub(crate) value_bytes: usize,
    /// The words of a number of fixed length that is proven to suffice.
    pub(crate) words: Option<usize>,
    /// The memory that each tick leaves behind, if the work is recorded.
    pub(crate) bytes_per_tick: f64,
    /// Whether a sweep also finds marginals, in place of being recorded.
    pub(crate) sweeps_both_ways: bool,
}

impl Profile {
    pub(crate) fn new(style: Style, value_bytes: usize) -> Self {
        Self { style, value_bytes, words: None, bytes_per_tick: 0.0, sweeps_both_ways: false }
    }

    /// That of work that leaves gates behind.
    pub(crate) fn recorded(style: Style) -> Self {
        Self { bytes_per_tick: GATE_BYTES as f64 / TICKS_PER_GATE, ..Self::new(style, GATE_BYTES) }
    }
}

pub(crate) struct Plan {
    pub route: Route,
    pub profile: Profile,
    /// Infinite if the part is plainly out of reach.
    pub ticks: f64,
    pub bytes: f64,
    /// The variables to slice by, the best first.
    pub pivots: Vec<usize>,
    /// The ticks that went into this plan.
    pub search_ticks: f64,
}

impl Plan {
    /// The plan for a few nodes.
    pub fn trivial(profile: Profile) -> Self {
        let (route, pivots) = (Route::Branching, Vec::new());
        Self { route, profile, ticks: 0.0, bytes: 0.0, pivots, search_ticks: 0.0 }
    }
}

/// What a plan has to suit.
pub(crate) struct Setting<'a> {
    pub profile: Profile,
    pub engine: Engine,
    /// A plan of more ticks is of no use.
    pub budget: f64,
    pub memory_limit: f64,
    /// The number of runs that each search for this plan on their own.
    pub searchers: usize,
    pub control: &'a Control,
}

impl Setting<'_> {
    fn branching(&self, rules: &Rules<'_>) -> Plan {
        let (graph, Profile { style, value_bytes, bytes_per_tick, .. }) =
            (rules.graph(), self.profile);
        let probes = BRANCHING_PROBES[usize::from(rules.len() > 64)];
        let (mut ticks, search_ticks) = match rules.has_groups() {
            true => pivoting::predict(rules),
            false => branching::predict(graph, style, probes),
        };
        if self.engine == Engine::Sweep {
            ticks = f64::INFINITY;
        } else if style == Style::Weighted {
            ticks *= (1 + value_bytes / BYTES_PER_SLOWDOWN) as f64;
        }
        let pivots = rules.variables().max_by_key(|&v| graph.degree(v)).into_iter().collect();
        let bytes = ticks.min(f64::MAX) * bytes_per_tick;
        Plan { ticks, bytes, pivots, search_ticks, ..Plan::trivial(self.profile) }
    }

    /// The ticks of a sweep, with those that slicing adds if it is too large, and its bytes.
    fn sweep(&self, Found { tree, load, .. }: &Found) -> (f64, f64) {
        let Profile { value_bytes, bytes_per_tick, sweeps_both_ways, .. } = self.profile;
        let (ticks, bytes) = match sweeps_both_ways {
            true => sweep::cost_with_marginals(tree, load, value_bytes),
            false => sweep::cost(tree, load, value_bytes, bytes_per_tick),
        };
        (ticks * (bytes / self.memory_limit).max(1.0).powf(SLICING_EXPONENT), bytes)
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
            _ if self.budget.is_infinite() => HOPELESS_SEARCH,
            _ => 0.0,
        }
    }
}

/// The best plan found for connected rules.
pub(crate) fn plan(rules: &Rules<'_>, setting: &Setting<'_>) -> Plan {
    let n = rules.len() as f64;
    let mut best = setting.branching(rules);
    if best.ticks < MIN_SEARCH_PER_NODE * n || setting.engine == Engine::Branching {
        return best;
    }
    let mut search = Search::new(rules, best.search_ticks);
    let (mut last_gain, mut flat) = (0.0, false);
    for round in 0.. {
        let patience =
            if flat && search.spent > STAGNATION * last_gain { STAGNANT_SHARE } else { 1.0 };
        let left = patience * setting.search_limit(&best) - search.spent;
        let max_ticks = if round == 0 || round < FIRST_ROUNDS && best.ticks >= setting.budget {
            let share = ROUND_SHARE * best.ticks / setting.searchers.pow(2) as f64;
            share.min(FIRST_ROUND_TICKS + ROUND_PER_NODE * n).min(setting.budget)
        } else if left > MIN_ROUND_PER_NODE * n && setting.control.check().is_ok() {
            left.max(ROUND_SHARE * search.spent)
        } else {
            break;
        };
        let ceiling = best.ticks.min(setting.budget * MAX_GAIN);
        for found in search.round(round, max_ticks, ceiling, setting.control) {
            let (ticks, bytes) = setting.sweep(&found);
            if ticks < REAL_GAIN * best.ticks {
                last_gain = search.spent;
            }
            if ticks < best.ticks {
                flat = found.load.is_flat();
                let route = Route::Sweep(Box::new(found.tree));
                best = Plan { route, ticks, bytes, pivots: found.load.pivots, ..best };
            }
        }
        // Trees with a state for each tick or two of branching will not catch up.
        let branches = matches!(best.route, Route::Branching) && best.ticks.is_finite();
        if round + 1 >= FIRST_ROUNDS
            && branches
            && search.fewest_states() > STATES_PER_BRANCHING_TICK * best.ticks
        {
            break;
        }
    }
    Plan { search_ticks: search.spent, ..best }
}
