//! Equivalence of two families of clauses, where a solution is a set that meets every clause.
//!
//! A clause of one side only is a witness if a solution of the other side avoids it. Without a
//! fixed size, that is so exactly when all the other vertices together are a solution.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use rand::RngExt;
use rand::seq::SliceRandom;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use vsets_graph_core::search::{self, Budget, HittingSetSearch};
use vsets_graph_core::{Family, Graph, VertexSet};

use super::{Chooser, Strategy};
use crate::Error;
use crate::oracle::Counterexample;

#[derive(Debug)]
pub(super) struct ClauseTarget {
    vertices: usize,
    clauses: Vec<Vec<usize>>,
    /// The position of each clause by its hash. One that a collision hides is merely searched for.
    positions: FxHashMap<u64, usize>,
    sized: Option<(usize, HittingSetSearch)>,
    /// Clauses of past hypotheses that every solution was found to meet.
    implied: FxHashSet<Vec<usize>>,
    /// The number of clauses that each vertex is in.
    frequencies: Vec<usize>,
    /// The last set that was said to be no solution, and the clauses that it misses.
    last_failure: Option<(VertexSet, Vec<usize>)>,
}

impl ClauseTarget {
    pub(super) fn new(graph: &Graph, family: Family, budget: &mut Budget) -> Result<Self, Error> {
        let vertices = graph.vertex_count();
        let clauses = search::clauses(graph, family.concept, budget)?;
        let (mut positions, mut frequencies) = (FxHashMap::default(), vec![0; vertices]);
        positions.reserve(clauses.len());
        for (position, clause) in clauses.iter().enumerate() {
            budget.control().check()?;
            positions.insert(FxBuildHasher.hash_one(clause.as_slice()), position);
            clause.iter().for_each(|&v| frequencies[v] += 1);
        }
        let sized = match family.size {
            Some(size) => {
                let clauses = clauses.iter().map(Vec::as_slice);
                Some((size, HittingSetSearch::new(vertices, clauses, budget.control())?))
            }
            None => None,
        };
        let implied = FxHashSet::default();
        Ok(Self { vertices, clauses, positions, sized, implied, frequencies, last_failure: None })
    }

    /// Whether `set` is a solution, if it holds the last non-solution. Learners grow that by their
    /// queries, and only the few clauses that it misses need a look.
    pub(super) fn accepts_superset(&mut self, set: &VertexSet) -> Option<bool> {
        let (last, missed) = self.last_failure.as_mut().filter(|(last, _)| last.is_subset(set))?;
        let accepts = missed.iter().all(|&at| meets(set, &self.clauses[at]));
        if !accepts {
            missed.retain(|&at| !meets(set, &self.clauses[at]));
            last.union_with(set);
        }
        Some(accepts)
    }

    pub(super) fn counterexample(
        &mut self,
        hypothesis: &[&[usize]],
        chooser: &mut Chooser,
        budget: &mut Budget,
    ) -> Result<Option<Counterexample>, Error> {
        // Each candidate comes with the label of a set that avoids it.
        let mut candidates = Vec::new();
        let mut shared = vec![false; self.clauses.len()];
        for &clause in hypothesis {
            let position = self.positions.get(&FxBuildHasher.hash_one(clause));
            match position.filter(|&&position| self.clauses[position] == clause) {
                Some(&position) => shared[position] = true,
                None if self.implied.contains(clause) => {}
                None => candidates.push((clause, true)),
            }
        }
        let unshared = self.clauses.iter().zip(&shared).filter(|&(_, &shared)| !shared);
        candidates.extend(unshared.map(|(clause, _)| (clause.as_slice(), false)));
        match chooser.strategy {
            Strategy::Helpful => candidates.sort_by_key(|(clause, _)| clause.len()),
            Strategy::Random => {}
            Strategy::Adversarial => candidates.sort_by_key(|(clause, _)| Reverse(clause.len())),
        }

        let mut rival = None;
        for turn in 0..candidates.len() {
            budget.control().check()?;
            let (witness, positive) = chooser.pick(&mut candidates, turn);
            let avoided = VertexSet::from_vertices(self.vertices, witness.iter().copied());
            let found = match &self.sized {
                None if positive => {
                    extend(self.clauses.iter().map(Vec::as_slice), &avoided, chooser)
                }
                None => extend(hypothesis.iter().copied(), &avoided, chooser),
                Some((size, search)) => {
                    let search = match &mut rival {
                        _ if positive => search,
                        Some(rival) => rival,
                        none => {
                            let clauses = hypothesis.iter().copied();
                            none.insert(HittingSetSearch::new(
                                self.vertices,
                                clauses,
                                budget.control(),
                            )?)
                        }
                    };
                    search.find(*size, &self.preference(&avoided, chooser), budget)?
                }
            };
            if let Some(set) = found {
                if !positive && self.sized.is_none() {
                    // The set meets the clauses of the hypothesis.
                    let is_missed = |&at: &usize| !shared[at] && !meets(&set, &self.clauses[at]);
                    let missed = (0..shared.len()).filter(is_missed).collect();
                    self.last_failure = Some((set.clone(), missed));
                }
                return Ok(Some(Counterexample { set, positive }));
            } else if positive {
                self.implied.insert(witness.to_vec());
            }
        }
        Ok(None)
    }

    /// The vertices outside `avoided`, in the order that a set of fixed size takes them.
    fn preference(&self, avoided: &VertexSet, chooser: &mut Chooser) -> Vec<usize> {
        let mut allowed: Vec<_> = avoided.missing().collect();
        match chooser.strategy {
            // A vertex in few clauses leaves little doubt about which one it meets.
            Strategy::Helpful => allowed.sort_by_key(|&v| self.frequencies[v]),
            Strategy::Random => allowed.shuffle(&mut chooser.random),
            Strategy::Adversarial => allowed.sort_by_key(|&v| Reverse(self.frequencies[v])),
        }
        allowed
    }
}

fn meets(set: &VertexSet, clause: &[usize]) -> bool {
    clause.iter().any(|&v| set.contains(v))
}

/// A set of any size outside `avoided` that meets every clause. The larger it is, the less a
/// learner has left to find out about what it avoids.
fn extend<'a>(
    clauses: impl Iterator<Item = &'a [usize]>,
    avoided: &VertexSet,
    chooser: &mut Chooser,
) -> Option<VertexSet> {
    let mut set = VertexSet::empty(avoided.universe());
    match chooser.strategy {
        Strategy::Helpful => set = avoided.complement(),
        Strategy::Random => set.extend(avoided.missing().filter(|_| chooser.random.random())),
        Strategy::Adversarial => {}
    }
    let mut options = Vec::new();
    for clause in clauses {
        if !meets(&set, clause) {
            options.clear();
            options.extend(clause.iter().copied().filter(|&v| !avoided.contains(v)));
            if options.is_empty() {
                return None;
            }
            set.insert(chooser.pick(&mut options, 0));
        }
    }
    Some(set)
}
