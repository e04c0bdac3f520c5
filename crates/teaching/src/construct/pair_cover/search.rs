//! Shrinks a cover by local search with pair weights.
//!
//! Whenever every pair is covered, the least useful set is dropped. A step then takes an open pair,
//! forces it into the set where that costs least, evicts its neighbours and fills the set up again.
//! The pair grows heavier each time, which drives the search out of local minima.

use rand::RngExt;
use rand::seq::IndexedRandom;
use vsets_graph_core::random::Random;
use vsets_graph_core::{BitGraph, Control, VertexSet};

use super::ledger::Ledger;
use super::{Problem, non_edge_count};

/// The work that effort 1 allows, in units of roughly one operation on a word.
const WORK: f64 = 1.2e9;
/// Beyond this many vertices the work grows in proportion, as the cost of a step does.
const LARGE: f64 = 4000.0;
/// At effort 1 the search gives up after this many fruitless steps for each non-edge.
const PATIENCE: f64 = 30.0;
/// The steps for which a vertex stays in, or out of, a set that it has just joined or left.
const TENURE: std::ops::RangeInclusive<u64> = 2..=4;
/// With more sets than this, a pair is tried only in those that hold one of its ends.
const FEW_SETS: usize = 128;
/// Beyond these the tables would take over about 300 MB, and the search is skipped.
const MAX_CELLS: usize = 1 << 24;
const MAX_VERTICES: usize = 20_000;

/// A cover with no more sets than `sets`, and usually fewer. It ends early if `control` says so.
pub fn shrink(
    problem: Problem<'_>,
    mut sets: Vec<VertexSet>,
    lower_bound: usize,
    effort: f64,
    random: Random,
    control: &Control,
) -> Vec<VertexSet> {
    let (n, pairs) = (problem.graph.vertex_count(), non_edge_count(problem.graph));
    let budget = (effort * WORK * (n as f64 / LARGE).max(1.0)) as u64;
    let patience = (effort * PATIENCE * pairs as f64) as u64;
    let setup = sets.iter().map(|set| (set.len() * set.words().len()) as u64).sum::<u64>();
    let fits = n <= MAX_VERTICES && n * sets.len() <= MAX_CELLS;
    if sets.len() <= lower_bound || setup >= budget || !fits {
        return sets;
    }
    let Ok(ledger) = Ledger::new(n, sets.clone(), control) else { return sets };
    let mut search = Search {
        problem,
        rows: BitGraph::from(problem.graph),
        ledger,
        live: (0..sets.len()).collect(),
        frozen_until: vec![0; n * sets.len()],
        gains: vec![0; sets.len()],
        random,
        step: 0,
    };
    let mut last_success = 0;
    while search.ledger.work < budget && search.step - last_success <= patience {
        if search.ledger.open().is_empty() {
            sets = search.live.iter().map(|&set| search.ledger.set(set).clone()).collect();
            last_success = search.step;
            if sets.len() <= lower_bound {
                break;
            }
            search.drop_least_useful_set();
        } else {
            search.take_step();
        }
        if search.step.is_multiple_of(64) || search.step == last_success {
            control.report("shrinking the cover", Some(search.ledger.work as f64 / budget as f64));
            if control.check().is_err() {
                break;
            }
        }
    }
    sets
}

struct Search<'a> {
    problem: Problem<'a>,
    rows: BitGraph,
    ledger: Ledger,
    /// The sets that have not been dropped.
    live: Vec<usize>,
    /// Set by set and vertex by vertex, the step before which it should neither join nor leave.
    frozen_until: Vec<u64>,
    gains: Vec<u64>,
    random: Random,
    step: u64,
}

impl Search<'_> {
    fn drop_least_useful_set(&mut self) {
        let ledger = &mut self.ledger;
        let loss = |set| ledger.set(set).iter().map(|v| ledger.loss(set, v)).sum::<u64>();
        let least = (0..self.live.len()).min_by_key(|&at| loss(self.live[at]));
        let set = self.live.swap_remove(least.expect("more sets are live than the lower bound"));
        let members = ledger.set(set).clone();
        members.iter().for_each(|v| ledger.toggle(set, v));
        ledger.work +=
            (self.live.len() * (100 + 4 * members.words().len() + 8 * members.len())) as u64;
    }

    fn take_step(&mut self) {
        self.step += 1;
        let ends = self.ledger.raise_weight(self.random.random_range(0..self.ledger.open().len()));
        let mut blocked = self.rows.row(ends[0]).clone();
        blocked.union_with(self.rows.row(ends[1]));
        let Some(set) = self.cheapest_set(ends, &blocked) else { return };
        let members = self.ledger.set(set);
        let joining: Vec<_> = ends.into_iter().filter(|&v| !members.contains(v)).collect();
        let mut evicted: Vec<_> = members.intersection(&blocked).collect();
        if self.problem.size().is_some() {
            evicted.extend(
                self.spare_members(set, ends, &blocked).take(joining.len() - evicted.len()),
            );
        }
        let frozen_until = self.step + self.random.random_range(TENURE);
        for &v in evicted.iter().chain(&joining) {
            self.ledger.toggle(set, v);
            self.frozen_until[set * self.rows.vertex_count() + v] = frozen_until;
        }
        if self.problem.size().is_none() {
            // Only a neighbour of an evicted vertex can have become free to join.
            for v in evicted.iter().flat_map(|&v| self.problem.graph.neighbors(v)) {
                let members = self.ledger.set(set);
                if !blocked.contains(v)
                    && !members.contains(v)
                    && self.rows.row(v).is_disjoint(members)
                {
                    self.ledger.toggle(set, v);
                }
                self.ledger.work += 4;
            }
        }
    }

    /// The two members of least loss that could stay beside `ends`, the lesser first.
    fn spare_members(
        &self,
        set: usize,
        ends: [usize; 2],
        blocked: &VertexSet,
    ) -> impl Iterator<Item = usize> + use<> {
        let mut least = [(u64::MAX, None); 2];
        for v in self.ledger.set(set).iter().filter(|v| !blocked.contains(*v) && !ends.contains(v))
        {
            let entry = (self.ledger.loss(set, v), Some(v));
            least = [entry.min(least[0]), entry.max(least[0]).min(least[1])];
        }
        least.into_iter().filter_map(|(_, v)| v)
    }

    /// The set in which `ends` gain most, less the loss of the members that must go.
    fn cheapest_set(&mut self, ends: [usize; 2], blocked: &VertexSet) -> Option<usize> {
        self.add_up_gains(ends, blocked);
        let candidates: Vec<_> = if self.live.len() <= FEW_SETS {
            self.live.clone()
        } else {
            let elsewhere = self.live.choose(&mut self.random).copied();
            ends.iter().flat_map(|&v| self.ledger.holders(v)).chain(elsewhere).collect()
        };
        let work = 30 + blocked.words().len() + 4 * self.problem.size().unwrap_or(0);
        self.ledger.work += (candidates.len() * work) as u64;
        let mut best = None;
        let mut ties = 0;
        for set in candidates {
            let Some(cost) = self.cost(set, ends, blocked) else { continue };
            if best.is_none_or(|(least, _)| cost < least) {
                (best, ties) = (Some((cost, set)), 1);
            } else if best.is_some_and(|(least, _)| cost == least) {
                ties += 1;
                if self.random.random_range(0..ties) == 0 {
                    best = Some((cost, set));
                }
            }
        }
        best.map(|(_, set)| set)
    }

    /// For each set, the weight of the other open pairs that `ends` would close there.
    fn add_up_gains(&mut self, ends: [usize; 2], blocked: &VertexSet) {
        self.gains.fill(0);
        let mut work = self.gains.len() / 4 + 4 * self.ledger.open().len();
        for pair in self.ledger.open() {
            let partner = match pair.ends.map(|v| ends.contains(&v)) {
                [true, false] => pair.ends[1],
                [false, true] => pair.ends[0],
                _ => continue,
            };
            if !blocked.contains(partner) {
                self.ledger.holders(partner).for_each(|set| self.gains[set] += pair.weight);
                work += 100;
            }
        }
        self.ledger.work += work as u64;
    }

    /// Whether forcing `ends` into `set` moves a frozen vertex, and the weight that it uncovers.
    /// There is none if the set would fall below a fixed size.
    #[inline]
    fn cost(&self, set: usize, ends: [usize; 2], blocked: &VertexSet) -> Option<(bool, i64)> {
        let members = self.ledger.set(set);
        let frozen_until = &self.frozen_until[set * members.universe()..];
        let (mut thaw, mut loss, mut surplus) = (0, 0, 0isize);
        for v in ends.into_iter().filter(|&v| !members.contains(v)) {
            thaw = thaw.max(frozen_until[v]);
            surplus += 1;
        }
        let mut evict = |v| {
            thaw = thaw.max(frozen_until[v]);
            loss += self.ledger.loss(set, v);
        };
        members.intersection(blocked).for_each(|v| {
            surplus -= 1;
            evict(v);
        });
        if self.problem.size().is_some() {
            self.spare_members(set, ends, blocked).take(surplus.try_into().ok()?).for_each(evict);
        }
        Some((thaw > self.step, loss as i64 - self.gains[set] as i64))
    }
}
