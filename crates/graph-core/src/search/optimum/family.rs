//! Clauses over weighted vertices, and the reductions that keep one lightest hitting set.
//!
//! A clause goes if it contains another. A vertex goes if one that is no heavier is in all its
//! clauses. The last vertex of a clause is taken.

use super::folding::Choices;
use super::rows::Rows;
use super::shrinking::Agenda;
use crate::search::{Budget, SearchError};

/// Clauses, none empty. Vertex `i` stands for `names[i]` of the family that it came from.
pub struct Family {
    pub clauses: Rows,
    /// The clauses of each vertex, in increasing order.
    pub occurrences: Rows,
    pub weights: Vec<u64>,
    /// The Lagrangian price of each clause.
    pub prices: Vec<f64>,
    pub names: Vec<usize>,
}

impl Family {
    pub fn new(clauses: Rows, weights: Vec<u64>, prices: Vec<f64>, names: Vec<usize>) -> Self {
        Self { occurrences: clauses.transposed(weights.len()), clauses, weights, prices, names }
    }

    fn holds(&self, clause: usize, v: usize) -> bool {
        self.occurrences.slice(v).binary_search(&(clause as u32)).is_ok()
    }
}

/// The vertices or the clauses: how many live ones of the other side each meets, or 0 once it is gone.
struct Side {
    counts: Vec<u32>,
    changed: Agenda,
}

impl Side {
    fn new(rows: &Rows) -> Self {
        let counts = (0..rows.len()).map(|row| rows.row(row).len() as u32).collect();
        Self { counts, changed: Agenda::full(rows.len()) }
    }

    fn live(
        &self,
        items: impl Iterator<Item = usize> + Clone,
    ) -> impl Iterator<Item = usize> + Clone {
        items.filter(|&item| self.counts[item] > 0)
    }

    fn lose_one(&mut self, item: usize) {
        if self.counts[item] > 0 {
            self.counts[item] -= 1;
            self.changed.push(item);
        }
    }
}

pub struct Reduction<'a> {
    family: &'a Family,
    vertices: Side,
    clauses: Side,
    weights: Vec<u64>,
    /// The weight of what is decided.
    pub paid: i128,
    pub choices: Choices,
}

impl<'a> Reduction<'a> {
    pub fn new(family: &'a Family) -> Self {
        let (vertices, clauses) = (Side::new(&family.occurrences), Side::new(&family.clauses));
        let weights = family.weights.clone();
        Self { family, vertices, clauses, weights, paid: 0, choices: Choices::default() }
    }

    pub fn take(&mut self, v: usize) {
        self.paid += i128::from(self.weights[v]);
        self.choices.push(&[], &[], Some(v));
        self.family.occurrences.row(v).for_each(|clause| self.drop_clause(clause));
    }

    /// Leaves `v` out, and tells whether every clause can still be met.
    pub fn refuse(&mut self, v: usize) -> bool {
        let mut feasible = true;
        if std::mem::take(&mut self.vertices.counts[v]) > 0 {
            for clause in self.family.occurrences.row(v) {
                feasible &= self.clauses.counts[clause] != 1;
                self.clauses.lose_one(clause);
            }
        }
        feasible
    }

    fn drop_clause(&mut self, clause: usize) {
        if std::mem::take(&mut self.clauses.counts[clause]) > 0 {
            self.family.clauses.row(clause).for_each(|v| self.vertices.lose_one(v));
        }
    }

    pub fn reduce(&mut self, budget: &mut Budget) -> Result<(), SearchError> {
        loop {
            let mut work = 0;
            // A side at a time, so that a hub is looked at once for many changes.
            while let Some(clause) = self.clauses.changed.pop() {
                work += 1;
                budget.spend(self.examine_clause(clause))?;
            }
            while let Some(v) = self.vertices.changed.pop() {
                work += 1;
                budget.spend(self.examine_vertex(v))?;
            }
            if work == 0 {
                return Ok(());
            }
        }
    }

    /// Returns its work, as does the next.
    fn examine_clause(&mut self, clause: usize) -> usize {
        let (family, size) = (self.family, self.clauses.counts[clause]);
        let members = family.clauses.row(clause);
        if size == 0 {
            return 1;
        }
        let rarest = self.vertices.live(members.clone()).min_by_key(|&v| self.vertices.counts[v]);
        let rarest = rarest.expect("a live clause has a live vertex");
        if size == 1 {
            self.take(rarest);
            return members.len();
        }
        for other in family.occurrences.row(rarest) {
            if other != clause
                && self.clauses.counts[other] >= size
                && self
                    .vertices
                    .live(members.clone())
                    .all(|v| v == rarest || family.holds(other, v))
            {
                self.drop_clause(other);
            }
        }
        2 * members.len() + 8 * family.occurrences.row(rarest).len()
    }

    fn examine_vertex(&mut self, v: usize) -> usize {
        let (family, count, weight) = (self.family, self.vertices.counts[v], self.weights[v]);
        let own = family.occurrences.row(v);
        if count == 0 {
            return 1;
        }
        let shortest = self.clauses.live(own.clone()).min_by_key(|&it| self.clauses.counts[it]);
        let shortest = shortest.expect("a live vertex has a live clause");
        let rivals = family.clauses.row(shortest).filter(|&u| u != v);
        let replaces = |u: usize| {
            self.vertices.counts[u] >= count
                && self.weights[u] <= weight
                && self.clauses.live(own.clone()).all(|it| it == shortest || family.holds(it, u))
        };
        if weight == 0 {
            self.take(v);
        } else if rivals.clone().any(replaces) {
            self.refuse(v);
        } else if count == 1 && self.clauses.counts[shortest] == 2 {
            // Pay for `v` now, and refund it if the other vertex, which is heavier, is taken.
            let other = self.vertices.live(rivals).next().expect("the clause has two vertices");
            self.paid += i128::from(weight);
            self.weights[other] -= weight;
            self.choices.push(&[other], &[], Some(v));
            self.drop_clause(shortest);
        }
        2 * own.len() + 8 * family.clauses.row(shortest).len()
    }

    /// The components of what is left, largest first.
    pub fn parts(&self) -> Vec<Family> {
        let family = self.family;
        let mut places = vec![usize::MAX; self.weights.len()];
        let (mut seen, mut parts) = (vec![false; family.clauses.len()], Vec::new());
        for first in self.vertices.live(0..self.weights.len()) {
            if places[first] != usize::MAX {
                continue;
            }
            places[first] = 0;
            let (mut names, mut clauses, mut prices) = (vec![first], Rows::new(), Vec::new());
            let mut done = 0;
            while let Some(&v) = names.get(done) {
                for clause in self.clauses.live(family.occurrences.row(v)) {
                    if std::mem::replace(&mut seen[clause], true) {
                        continue;
                    }
                    prices.push(family.prices[clause]);
                    clauses.push(self.vertices.live(family.clauses.row(clause)).map(|u| {
                        if places[u] == usize::MAX {
                            places[u] = names.len();
                            names.push(u);
                        }
                        places[u]
                    }));
                }
                done += 1;
            }
            let weights = names.iter().map(|&v| self.weights[v]).collect();
            parts.push(Family::new(clauses, weights, prices, names));
        }
        parts.sort_by_key(|part| std::cmp::Reverse(part.names.len()));
        parts
    }
}
