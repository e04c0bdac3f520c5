//! Learns the sets of one size k by fitting clauses to examples.
//!
//! A teacher of size k says nothing about larger sets, so a non-solution cannot be grown to find
//! the clause that it misses. The clause is guessed instead: a small set of vertices outside the
//! non-solution that meets every known solution. A true clause is such a set, and the more
//! solutions are known, the fewer others there are.
//!
//! Invariant: the clauses accept every known solution, and each known non-solution is on the list
//! of a clause that rejects it.

use std::cmp::Reverse;

use vsets_graph_core::{Control, VertexSet};

use crate::oracle::{ExtendedEquivalenceOracle, MembershipOracle, ask_batch};
use crate::{Algorithm, Circuit, Contradiction, Error, Task};

const BATCH: usize = 256;

/// Learns dominating or feedback vertex sets of one size from extended equivalence queries alone.
///
/// No set is a counterexample twice, so it asks at most C(n, k) + 1, and in practice far fewer.
pub fn fitting(
    task: Task,
    mut oracle: impl ExtendedEquivalenceOracle,
    control: &Control,
) -> Result<Circuit, Error> {
    let n = oracle.vertex_count();
    Algorithm::Fitting.check(task, n)?;
    let mut fit = Fit::new(n);
    loop {
        let hypothesis = fit.circuit();
        let Some(example) = oracle.check_circuit(&hypothesis)? else { return Ok(hypothesis) };
        task.vet(n, &example, |set| hypothesis.accepts(set))?;
        let unexplained =
            if example.positive { fit.add_solution(&example.set) } else { vec![example.set] };
        for set in unexplained {
            control.check()?;
            fit.rejecter(&set)?.rejected.push(set);
        }
    }
}

/// The baseline: asks about each of the C(n, k) sets, and has the result confirmed.
pub fn brute_force(
    task: Task,
    mut oracle: impl MembershipOracle + ExtendedEquivalenceOracle,
    control: &Control,
) -> Result<Circuit, Error> {
    let n = oracle.vertex_count();
    Algorithm::BruteForce.check(task, n)?;
    let all_sets = || subsets(n, task.size.unwrap_or_default());
    let mut fit = Fit::new(n);
    let mut answers = Vec::new();
    let mut unasked = all_sets().peekable();
    while unasked.peek().is_some() {
        let batch: Vec<_> = unasked.by_ref().take(BATCH).collect();
        for (set, solves) in batch.iter().zip(ask_batch(&mut oracle, &batch)?) {
            answers.push(solves);
            if solves {
                fit.add_solution(set);
            }
        }
    }
    for (set, _) in all_sets().zip(answers).filter(|&(_, solves)| !solves) {
        control.check()?;
        fit.rejecter(&set)?;
    }
    let hypothesis = fit.circuit();
    let Some(example) = oracle.check_circuit(&hypothesis)? else { return Ok(hypothesis) };
    task.vet(n, &example, |set| hypothesis.accepts(set))?;
    Err(Contradiction::Inconsistent(example.set).into())
}

/// The sets of `size` out of `n` vertices, in lexicographic order.
fn subsets(n: usize, size: usize) -> impl Iterator<Item = VertexSet> {
    let members = std::iter::successors(Some((0..size).collect::<Vec<_>>()), move |last| {
        let moved = (0..size).rfind(|&place| last[place] < n - size + place)?;
        Some(last[..moved].iter().copied().chain(last[moved] + 1..).take(size).collect())
    });
    members.map(move |members| VertexSet::from_vertices(n, members))
}

struct Fit {
    vertices: usize,
    solutions: Vec<Vec<u32>>,
    clauses: Vec<Clause>,
}

struct Clause {
    members: VertexSet,
    rejected: Vec<VertexSet>,
}

impl Fit {
    fn new(vertices: usize) -> Self {
        Self { vertices, solutions: Vec::new(), clauses: Vec::new() }
    }

    fn circuit(&self) -> Circuit {
        let clauses = self.clauses.iter().map(|clause| clause.members.iter().collect());
        Circuit::from_clauses(self.vertices, clauses)
    }

    /// Drops the clauses that `set` refutes, and returns the non-solutions that they rejected.
    fn add_solution(&mut self, set: &VertexSet) -> Vec<VertexSet> {
        self.solutions.push(set.iter().map(|v| v as u32).collect());
        let refuted = self.clauses.extract_if(.., |clause| clause.members.is_disjoint(set));
        refuted.flat_map(|clause| clause.rejected).collect()
    }

    /// A clause that rejects `set`, which is a new one if need be.
    fn rejecter(&mut self, set: &VertexSet) -> Result<&mut Clause, Contradiction> {
        let known = self.clauses.iter().position(|clause| clause.members.is_disjoint(set));
        if let Some(position) = known {
            return Ok(&mut self.clauses[position]);
        }
        let members = self.guess(set).ok_or_else(|| Contradiction::Inconsistent(set.clone()))?;
        Ok(self.clauses.push_mut(Clause { members, rejected: Vec::new() }))
    }

    /// A minimal set outside `set` that meets every solution, by the greedy rule for set cover.
    fn guess(&self, set: &VertexSet) -> Option<VertexSet> {
        let mut chosen = Vec::new();
        let mut unmet: Vec<_> = self.solutions.iter().collect();
        let mut gains = vec![0_usize; self.vertices];
        unmet.iter().copied().flatten().for_each(|&v| gains[v as usize] += 1);
        while !unmet.is_empty() {
            let best =
                set.missing().filter(|&v| gains[v] > 0).min_by_key(|&v| Reverse(gains[v]))?;
            let met = unmet.extract_if(.., |solution| solution.contains(&(best as u32)));
            met.flatten().for_each(|&v| gains[v as usize] -= 1);
            chosen.push(best);
        }
        // An early choice may have been made needless by later ones.
        let mut members = VertexSet::from_vertices(self.vertices, chosen.iter().copied());
        for v in chosen {
            members.remove(v);
            let is_met =
                |solution: &Vec<u32>| solution.iter().any(|&u| members.contains(u as usize));
            if !self.solutions.iter().all(is_met) {
                members.insert(v);
            }
        }
        Some(members)
    }
}
