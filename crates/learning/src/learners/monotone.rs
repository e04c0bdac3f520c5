//! Learns a monotone property as its clauses: the minimal sets that every solution meets.
//!
//! Invariant: every clause of the hypothesis is a true one, so every counterexample is negative.
//! Membership queries grow it to a maximal negative set, whose complement is a new clause. The two
//! learners differ only in how they grow it, and both decide the vertices in increasing order.

use vsets_graph_core::{Concept, Family, VertexSet};

use crate::oracle::{ExtendedEquivalenceOracle, MembershipOracle};
use crate::{Circuit, Contradiction, Error};

/// Groups that fit in a row before their size starts to double. This keeps the worst case
/// logarithmic when the guess of a clause's size is far too high.
const PATIENCE: u32 = 2;
/// How many clauses' worth of evidence the mean size of the past clauses counts as.
const PRIOR_WEIGHT: f64 = 4.0;

/// Theorem 2.3: learns dominating sets by trying to add each vertex in turn.
///
/// It asks at most n + 1 extended equivalence queries and n² membership queries.
pub fn neighborhoods(
    oracle: impl MembershipOracle + ExtendedEquivalenceOracle,
) -> Result<Circuit, Error> {
    let n = oracle.vertex_count();
    // The one closed neighbourhood of the complete graph.
    let first = Circuit::from_clauses(n, (n > 0).then(|| (0..n).collect()));
    learn_clauses(oracle, first, n, |_| 1)
}

/// Learns any property that supersets keep, by adding vertices in groups and halving the groups
/// that make the set a solution. The clauses of dominating sets are the minimal closed
/// neighbourhoods, and those of feedback vertex sets are the chordless cycles.
///
/// It asks one extended equivalence query for each clause, and a last one. A clause of c vertices
/// takes at most (c + 1)(2⌈log₂ n⌉ + 3) membership queries, and typically about log₂ C(n, c).
pub fn splitting(
    oracle: impl MembershipOracle + ExtendedEquivalenceOracle,
) -> Result<Circuit, Error> {
    let first = Circuit::new(oracle.vertex_count());
    learn_clauses(oracle, first, usize::MAX, |state| {
        // A group that is as likely as not to hold a vertex of the clause asks for a whole bit.
        let density = (PRIOR_WEIGHT * state.usual_size + state.found as f64)
            / (PRIOR_WEIGHT * state.candidates as f64 + state.decided as f64);
        let fair = (0.5_f64.ln() / (1.0 - density.min(0.5)).ln()).round() as usize;
        fair.saturating_mul(2_usize.saturating_pow(state.streak.saturating_sub(PATIENCE)))
    })
}

/// How far the search for one clause has come.
struct Growing {
    usual_size: f64,
    candidates: usize,
    decided: usize,
    found: usize,
    /// The groups that were added since the last vertex of the clause was found.
    streak: u32,
}

fn learn_clauses(
    mut oracle: impl MembershipOracle + ExtendedEquivalenceOracle,
    mut hypothesis: Circuit,
    max_clauses: usize,
    group_size: impl Fn(&Growing) -> usize,
) -> Result<Circuit, Error> {
    let n = oracle.vertex_count();
    let any_size = Family::all(Concept::DominatingSet);
    let mut findings: Vec<Finding> = Vec::new();
    let mut total_size = 0;
    while let Some(example) = oracle.check_circuit(&hypothesis)? {
        example.vet(any_size, n, |set| hypothesis.accepts(set))?;
        if example.positive {
            return Err(Contradiction::Inconsistent(example.set).into());
        }
        let usual_size = (total_size + 1) as f64 / findings.len().max(1) as f64;
        let clause = find_clause(&mut oracle, example.set.clone(), usual_size, &group_size)?;
        if let Some(set) = findings.iter().find_map(|finding| finding.solution_avoiding(&clause)) {
            return Err(Contradiction::Inconsistent(set).into());
        }
        if findings.len() == max_clauses {
            return Err(Contradiction::NoGraph.into());
        }
        if findings.is_empty() {
            hypothesis = Circuit::new(n);
        }
        total_size += clause.len();
        hypothesis.add_clause(clause.clone());
        findings.push(Finding { start: example.set, clause });
    }
    Ok(hypothesis)
}

/// Grows the non-solution `set` until it is maximal, and returns the vertices that it then lacks.
fn find_clause(
    oracle: &mut impl MembershipOracle,
    mut set: VertexSet,
    usual_size: f64,
    group_size: impl Fn(&Growing) -> usize,
) -> Result<Vec<usize>, Error> {
    let candidates: Vec<_> = set.missing().collect();
    // Adds the group, unless that makes the set a solution.
    let mut absorb = |group: &[usize]| {
        set.extend(group.iter().copied());
        let solves = oracle.is_member(&set)?;
        if solves {
            group.iter().for_each(|&v| set.remove(v));
        }
        Ok::<_, Error>(!solves)
    };
    let mut clause = Vec::new();
    let mut state =
        Growing { usual_size, candidates: candidates.len(), decided: 0, found: 0, streak: 0 };
    while state.decided < candidates.len() {
        let mut start = state.decided;
        let mut end = start + group_size(&state).clamp(1, candidates.len() - start);
        if absorb(&candidates[start..end])? {
            state.streak += 1;
        } else {
            while end - start > 1 {
                let middle = start.midpoint(end);
                if absorb(&candidates[start..middle])? { start = middle } else { end = middle }
            }
            clause.push(candidates[start]);
            (state.found, state.streak) = (clause.len(), 0);
        }
        state.decided = end;
    }
    Ok(clause)
}

/// A counterexample and its clause, which together stand for all the "yes" answers of one round.
///
/// For each vertex e of the clause, the teacher accepted `start` with e and with the vertices below
/// e that are not in the clause. Every other set that it accepted holds one of those.
struct Finding {
    start: VertexSet,
    clause: Vec<usize>,
}

impl Finding {
    /// A set that the teacher accepted and that has no vertex of `other`.
    fn solution_avoiding(&self, other: &[usize]) -> Option<VertexSet> {
        let &own = self.clause.iter().find(|v| !other.contains(v))?;
        let is_added = |v: usize| v < own && self.clause.binary_search(&v).is_err();
        if other.iter().any(|&v| is_added(v) || self.start.contains(v)) {
            return None;
        }
        let mut solution = self.start.clone();
        solution.extend((0..own).filter(|&v| is_added(v)).chain([own]));
        Some(solution)
    }
}
