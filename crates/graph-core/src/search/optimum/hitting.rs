//! The lightest hitting set, by branch and reduce with Lagrangian bounds. Values are negated weights.

use super::dual::Dual;
use super::family::{Family, Reduction};
use super::folding::Choices;
use super::rounds::{Optimum, settle};
use super::rows::Rows;
use super::tree::{Found, Problem, Reduced, Step};
use super::weighting::Weighting;
use crate::search::{Budget, SearchError};
use crate::{Control, VertexSet};

/// The patience of an ascent at a node. At 10, searches took two to four times as long.
const NODE_PATIENCE: usize = 20;

/// A lightest set that meets every clause or, if `control` stops the search, the best one found
/// and a bound. There is none if a clause is empty.
///
/// It need not be minimal. The memory is linear in the size of the clauses.
///
/// # Panics
/// Unless each vertex of a clause has a weight.
pub fn lightest_hitting_set(
    clauses: impl IntoIterator<Item = impl IntoIterator<Item = usize>>,
    weights: &[u64],
    seed: u64,
    control: &Control,
) -> Option<Optimum> {
    let mut rows = Rows::new();
    for clause in clauses {
        let mut clause = Vec::from_iter(clause);
        clause.sort_unstable();
        clause.dedup();
        assert!(*clause.last()? < weights.len(), "each vertex needs a weight");
        rows.push(clause);
    }
    let prices = vec![0.0; rows.len()];
    let family = Family::new(rows, weights.into(), prices, Vec::new());
    let mut reduction = Reduction::new(&family);
    // If it is stopped, what it has done holds.
    let _ = reduction.reduce(&mut Budget::unlimited(control));
    let mut parts = reduction.parts();
    parts.iter_mut().for_each(share_out_weights);
    Some(settle(reduced(reduction, parts, weights.len()), seed, control))
}

/// First prices: no vertex pays more than its weight.
fn share_out_weights(family: &mut Family) {
    let share = |v: usize| family.weights[v] as f64 / family.occurrences.row(v).len() as f64;
    let price = |clause| family.clauses.row(clause).map(share).fold(f64::INFINITY, f64::min);
    family.prices = (0..family.clauses.len()).map(price).collect();
}

fn reduced(reduction: Reduction<'_>, parts: Vec<Family>, vertices: usize) -> Reduced<Piece> {
    let piece = |family| {
        let least = dual(&family).bound();
        Piece { family, least, stage: Stage::Fresh }
    };
    let (set, parts) = (VertexSet::empty(vertices), parts.into_iter().map(piece).collect());
    Reduced { value: -reduction.paid, set, lift: reduction.choices, parts }
}

fn dual(family: &Family) -> Dual<'_, impl Fn(usize) -> f64> {
    Dual::new(&family.clauses, &family.weights, |_| 1.0, family.prices.clone())
}

struct Piece {
    family: Family,
    /// No hitting set is lighter.
    least: i128,
    stage: Stage,
}

enum Stage {
    Fresh,
    ToRefuse(usize),
    Done,
}

impl Piece {
    fn found(&self, set: Vec<usize>) -> Found {
        Found { value: -set.iter().map(|&v| i128::from(self.family.weights[v])).sum::<i128>(), set }
    }

    /// Raises `least` towards `goal`, and returns the relaxation's share of each vertex.
    fn tighten(
        &mut self,
        goal: i128,
        patience: usize,
        budget: &mut Budget,
    ) -> Result<Vec<f64>, SearchError> {
        let mut dual = dual(&self.family);
        let outcome = dual.ascend(goal, patience, budget);
        self.least = self.least.max(dual.bound());
        let Dual { prices, shares, .. } = { dual };
        self.family.prices = prices;
        outcome.map(|()| shares)
    }

    /// The vertex whose clauses are many, dear and short, and that the relaxation favours.
    fn pivot(&self, shares: &[f64]) -> usize {
        let Family { clauses, occurrences, prices, .. } = &self.family;
        let mean = self.family.weights.iter().map(|&weight| weight as f64).sum::<f64>()
            / shares.len() as f64;
        let urgency = |clause: usize| {
            (prices[clause] + mean) / (clauses.row(clause).len() as f64 - 1.0).max(0.5)
        };
        let score = |v: usize| occurrences.row(v).map(urgency).sum::<f64>() * (0.5 + shares[v]);
        (0..shares.len()).max_by_key(|&v| score(v).to_bits()).expect("a part has a vertex")
    }
}

impl Problem for Piece {
    type Lift = Choices;

    fn names(&self) -> &[usize] {
        &self.family.names
    }

    fn size(&self) -> usize {
        2 * self.family.clauses.size() + 4 * self.family.names.len()
    }

    fn bound(&self) -> i128 {
        -self.least
    }

    fn next(&mut self, floor: i128, budget: &mut Budget) -> Result<Step<Self>, SearchError> {
        loop {
            let (pivot, takes) = match self.stage {
                Stage::Done => return Ok(Step::Exhausted),
                Stage::ToRefuse(v) => (v, false),
                Stage::Fresh => {
                    // A floor far below would make the ascent overshoot.
                    let goal = (-floor).min(self.least + self.least / 2 + 2);
                    let shares = self.tighten(goal, NODE_PATIENCE, budget)?;
                    if self.bound() <= floor {
                        return Ok(Step::Exhausted);
                    }
                    (self.pivot(&shares), true)
                }
            };
            budget.spend(4 * self.size())?;
            let (dual, n) = (dual(&self.family), self.family.weights.len());
            // Reduced costs decide the vertices that no better set could have the other way.
            let forced = (0..n).filter(|&v| dual.bound_against(v) >= -floor);
            let mut decisions = Vec::from_iter(forced.map(|v| (v, dual.costs[v] < 0.0)));
            let mut feasible = !decisions.contains(&(pivot, !takes));
            decisions.retain(|&(v, _)| v != pivot);
            decisions.push((pivot, takes));
            let mut reduction = Reduction::new(&self.family);
            for (v, takes) in decisions {
                if takes { reduction.take(v) } else { feasible &= reduction.refuse(v) }
            }
            if feasible {
                reduction.reduce(budget)?;
            }
            self.stage = if takes { Stage::ToRefuse(pivot) } else { Stage::Done };
            if feasible {
                let parts = reduction.parts();
                return Ok(Step::Branch(reduced(reduction, parts, n)));
            }
        }
    }

    fn lift(choices: &Choices, set: &mut VertexSet) {
        choices.lift(set);
    }

    fn greedy(&self) -> Found {
        self.found(Weighting::new(&self.family).greedy())
    }

    fn improve(&mut self, best: &mut Found, steps: u64, seed: u64, budget: &Budget) {
        if steps < 10 * self.size() as u64 {
            return;
        }
        let allowance = |steps| Budget::new(steps, budget.control());
        // Whatever ends the ascent, its bound holds.
        let _ = self.tighten(-best.value, 300, &mut allowance(steps / 2));
        let search = Weighting::new(&self.family);
        *best = self.found(search.improve(&best.set, self.least, seed, allowance(steps)));
    }
}
