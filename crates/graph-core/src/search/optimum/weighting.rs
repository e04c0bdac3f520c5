//! Local search for light hitting sets, by row weighting (Gao, Yao, Weise and Li 2015).
//!
//! The set is kept lighter than the best one known. Clauses that stay unmet gain urgency until
//! a swap meets them.

use std::collections::BinaryHeap;

use rand::RngExt;

use super::family::Family;
use super::shrinking::Agenda;
use crate::VertexSet;
use crate::random::stream;
use crate::search::Budget;

/// A vertex to drop is the best of this many.
const SAMPLE: usize = 48;

/// A set with random access to its members.
struct Bag {
    items: Vec<usize>,
    places: Vec<usize>,
}

impl Bag {
    fn contains(&self, item: usize) -> bool {
        self.items.get(self.places[item]) == Some(&item)
    }

    fn toggle(&mut self, item: usize) {
        if self.contains(item) {
            let place = self.places[item];
            self.places[self.items[self.items.len() - 1]] = place;
            self.items.swap_remove(place);
        } else {
            self.places[item] = self.items.len();
            self.items.push(item);
        }
    }
}

pub struct Weighting<'a> {
    family: &'a Family,
    held: Bag,
    weight: i128,
    unmet: Bag,
    /// For each clause, the number of its held vertices, and their exclusive or.
    hits: Vec<(u32, usize)>,
    urgencies: Vec<u64>,
    /// The urgency of the clauses that would change if a vertex did.
    scores: Vec<u64>,
    work: usize,
}

impl<'a> Weighting<'a> {
    pub fn new(family: &'a Family) -> Self {
        let (n, m) = (family.weights.len(), family.clauses.len());
        Self {
            family,
            held: Bag { items: Vec::new(), places: vec![0; n] },
            weight: 0,
            unmet: Bag { items: (0..m).collect(), places: (0..m).collect() },
            hits: vec![(0, 0); m],
            urgencies: vec![1; m],
            scores: (0..n).map(|v| family.occurrences.row(v).len() as u64).collect(),
            work: 0,
        }
    }

    /// Positive floats are in the order of their bits.
    fn merit(&self, v: usize) -> u64 {
        (self.scores[v] as f64 / (self.family.weights[v] as f64).max(0.5)).to_bits()
    }

    fn toggle(&mut self, v: usize) {
        let joins = !self.held.contains(v);
        self.held.toggle(v);
        self.weight += i128::from(self.family.weights[v]) * if joins { 1 } else { -1 };
        for clause in self.family.occurrences.row(v) {
            let (count, holders) = &mut self.hits[clause];
            let (others, other) =
                if joins { (*count, *holders) } else { (*count - 1, *holders ^ v) };
            (*count, *holders) = (others + u32::from(joins), *holders ^ v);
            let change = self.urgencies[clause] as i64 * if joins { -1 } else { 1 };
            let mut shift = |u: usize| self.scores[u] = self.scores[u].wrapping_add_signed(change);
            self.work += 3;
            if others == 0 {
                self.family.clauses.row(clause).filter(|&u| u != v).for_each(shift);
                self.unmet.toggle(clause);
                self.work += self.family.clauses.row(clause).len();
            } else if others == 1 {
                shift(other);
            }
        }
    }

    /// Takes the vertex that meets the most for its weight until all is met, and drops the needless.
    pub fn greedy(mut self) -> Vec<usize> {
        let mut queue: BinaryHeap<_> = (0..self.scores.len()).map(|v| (self.merit(v), v)).collect();
        while let Some((merit, v)) = queue.pop().filter(|_| !self.unmet.items.is_empty()) {
            if merit == self.merit(v) {
                self.toggle(v);
            } else if self.scores[v] > 0 {
                queue.push((self.merit(v), v));
            }
        }
        for v in self.held.items.clone() {
            if self.scores[v] == 0 {
                self.toggle(v);
            }
        }
        self.held.items
    }

    /// A hitting set that is no heavier than `start`. It ends with the budget, or at weight `goal`.
    pub fn improve(
        mut self,
        start: &[usize],
        goal: i128,
        seed: u64,
        mut budget: Budget,
    ) -> Vec<usize> {
        let (family, n, mut random) = (self.family, self.scores.len(), stream(seed, &[]));
        start.iter().for_each(|&v| self.toggle(v));
        let (mut best, mut record) =
            (VertexSet::from_vertices(n, start.iter().copied()), self.weight);
        let (mut moved, mut stamps, mut time) = (Agenda::full(n), vec![0u64; n], 1);
        while record > goal && budget.spend(std::mem::take(&mut self.work)).is_ok() {
            time += 1;
            if !self.unmet.items.is_empty() {
                let clause = self.unmet.items[random.random_range(0..self.unmet.items.len())];
                let rank = |&v: &usize| (stamps[v] + 1 < time, self.merit(v), !stamps[v]);
                let v = family.clauses.row(clause).max_by_key(rank).expect("no clause is empty");
                self.toggle(v);
                moved.push(v);
                stamps[v] = time;
            }
            loop {
                if self.unmet.items.is_empty() && self.weight < record {
                    record = self.weight;
                    while let Some(v) = moved.pop() {
                        if self.held.contains(v) { _ = best.insert(v) } else { best.remove(v) }
                    }
                }
                let held = &self.held.items;
                if self.weight < record || held.is_empty() {
                    break;
                }
                let draws = held.len().min(SAMPLE);
                let sample = (0..draws).map(|draw| match draws < SAMPLE {
                    true => held[draw],
                    false => held[random.random_range(0..held.len())],
                });
                let rank = |&v: &usize| (stamps[v] == time, self.merit(v), stamps[v]);
                let v = sample.min_by_key(rank).expect("a vertex is held");
                self.work += 4 * draws;
                self.toggle(v);
                moved.push(v);
                stamps[v] = time;
            }
            for &clause in &self.unmet.items {
                self.urgencies[clause] += 1;
                family.clauses.row(clause).for_each(|v| self.scores[v] += 1);
                self.work += family.clauses.row(clause).len();
            }
            self.work += 10;
        }
        best.iter().collect()
    }
}
