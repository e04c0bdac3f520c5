//! Learns the sets of one size k by fitting clauses to examples.
//!
//! A teacher of size k says nothing about larger sets, so a non-solution cannot be grown by queries
//! until only its clause is left. It is grown on the evidence instead. A vertex that would complete
//! a known solution goes to the clause. Of the others, the next to be added is the one that the
//! nearby examples most often show in non-solutions. A wrong guess is refuted by a later solution.
//!
//! The non-solutions are what matters: on a dense graph almost any long clause meets every solution.

use vsets_graph_core::search::Subsets;
use vsets_graph_core::{Control, Family, VertexSet};

use crate::oracle::{ExtendedEquivalenceOracle, MembershipOracle, ask_batch};
use crate::{Circuit, Contradiction, Error, scope};

const BATCH: usize = 256;
/// An example's weight halves with each of its vertices outside the growing set, down to 1 from this.
/// Factors from 0.15 to 0.5 were within 10% of each other.
const FULL_WEIGHT: u64 = 1 << 36;
/// Added to the weight of both labels, so that faint evidence counts for little.
const PRIOR_WEIGHT: u64 = FULL_WEIGHT >> 7;

/// Learns dominating or feedback vertex sets of one size from extended equivalence queries alone.
///
/// No set is a counterexample twice, so it asks at most C(n, k) + 1. For the dominating sets of
/// random graphs it asks the random teacher a small multiple of n², as measured.
pub fn fitting(
    family: Family,
    mut oracle: impl ExtendedEquivalenceOracle,
    control: &Control,
) -> Result<Circuit, Error> {
    let n = oracle.vertex_count();
    scope::fitting(family, n)?;
    let mut fit = Fit::new(n, family);
    // The first guess is that there is no solution.
    fit.clauses.push(Clause { members: VertexSet::empty(n), rejected: Vec::new() });
    loop {
        let hypothesis = fit.circuit();
        let Some(example) = oracle.check_circuit(&hypothesis)? else { return Ok(hypothesis) };
        example.vet(family, n, |set| hypothesis.accepts(set))?;
        fit.add(&example.set, example.positive);
        fit.repair(control)?;
    }
}

/// The baseline: asks about each of the C(n, k) sets, and has the result confirmed.
pub fn brute_force(
    family: Family,
    mut oracle: impl MembershipOracle + ExtendedEquivalenceOracle,
    control: &Control,
) -> Result<Circuit, Error> {
    let n = oracle.vertex_count();
    scope::brute_force(family, n)?;
    let mut fit = Fit::new(n, family);
    let mut subsets = Subsets::new(n, fit.examples.size);
    let to_set = |members: &[u32]| VertexSet::from_vertices(n, members.iter().map(|&v| v as usize));
    let mut unasked = std::iter::from_fn(|| subsets.advance().map(to_set)).peekable();
    while unasked.peek().is_some() {
        let batch: Vec<_> = unasked.by_ref().take(BATCH).collect();
        let answers = ask_batch(&mut oracle, &batch)?;
        batch.iter().zip(answers).for_each(|(set, solves)| fit.add(set, solves));
    }
    fit.repair(control)?;
    let hypothesis = fit.circuit();
    let Some(example) = oracle.check_circuit(&hypothesis)? else { return Ok(hypothesis) };
    example.vet(family, n, |set| hypothesis.accepts(set))?;
    Err(Contradiction::Inconsistent(example.set).into())
}

/// Labelled sets of one size, numbered as they came.
struct Examples {
    size: usize,
    labels: Vec<bool>,
    members: Vec<u32>,
    /// The examples that each vertex is in.
    occurrences: Vec<Vec<u32>>,
}

impl Examples {
    fn members(&self, example: usize) -> impl Iterator<Item = usize> {
        self.members[example * self.size..][..self.size].iter().map(|&v| v as usize)
    }
}

/// Invariant: the clauses accept every known solution, and each known non-solution is either
/// `unexplained` or on the list of a clause that rejects it.
struct Fit {
    examples: Examples,
    clauses: Vec<Clause>,
    unexplained: Vec<usize>,
}

struct Clause {
    members: VertexSet,
    rejected: Vec<usize>,
}

impl Fit {
    fn new(vertices: usize, family: Family) -> Self {
        let examples = Examples {
            size: family.size.unwrap_or_default(),
            labels: Vec::new(),
            members: Vec::new(),
            occurrences: vec![Vec::new(); vertices],
        };
        Self { examples, clauses: Vec::new(), unexplained: Vec::new() }
    }

    fn circuit(&self) -> Circuit {
        let clauses = self.clauses.iter().map(|clause| clause.members.iter().collect());
        Circuit::from_clauses(self.examples.occurrences.len(), clauses)
    }

    /// Records an example, and drops the clauses that it refutes.
    fn add(&mut self, set: &VertexSet, solves: bool) {
        let number = self.examples.labels.len();
        self.examples.labels.push(solves);
        for v in set.iter() {
            self.examples.members.push(v as u32);
            self.examples.occurrences[v].push(number as u32);
        }
        if solves {
            let refuted = self.clauses.extract_if(.., |clause| clause.members.is_disjoint(set));
            self.unexplained.extend(refuted.flat_map(|clause| clause.rejected));
        } else {
            self.unexplained.push(number);
        }
    }

    /// Adds clauses until every known non-solution is rejected.
    fn repair(&mut self, control: &Control) -> Result<(), Error> {
        while let Some(example) = self.unexplained.pop() {
            control.check()?;
            let rejects = |clause: &&mut Clause| {
                !self.examples.members(example).any(|v| clause.members.contains(v))
            };
            if let Some(clause) = self.clauses.iter_mut().find(rejects) {
                clause.rejected.push(example);
            } else {
                let members = Growth::new(&self.examples, example)?.finish(control)?;
                self.clauses.push(Clause { members, rejected: vec![example] });
            }
        }
        Ok(())
    }
}

/// A set that grows from a non-solution and never holds a known solution.
///
/// Invariant: an example is live while it has no vertex of `clause`, and `weights[v][label]` sums
/// the live examples with that label that hold the undecided vertex `v`.
struct Growth<'a> {
    examples: &'a Examples,
    undecided: VertexSet,
    clause: VertexSet,
    /// How many vertices of each live example are undecided, and 0 for the others.
    outside: Vec<u32>,
    weights: Vec<[u64; 2]>,
    /// Vertices that would complete a solution.
    forced: Vec<usize>,
}

impl<'a> Growth<'a> {
    fn new(examples: &'a Examples, start: usize) -> Result<Self, Contradiction> {
        let n = examples.occurrences.len();
        let set = VertexSet::from_vertices(n, examples.members(start));
        let mut growth = Self {
            examples,
            undecided: set.complement(),
            clause: VertexSet::empty(n),
            outside: vec![0; examples.labels.len()],
            weights: vec![[0; 2]; n],
            forced: Vec::new(),
        };
        for (example, &solves) in examples.labels.iter().enumerate() {
            match examples.members(example).filter(|&v| !set.contains(v)).count() {
                0 if solves => return Err(Contradiction::Inconsistent(set)),
                outside => growth.reweigh(example, outside as u32),
            }
        }
        Ok(growth)
    }

    fn reweigh(&mut self, example: usize, outside: u32) {
        let weight = |outside: u32| match outside {
            0 => 0,
            _ => FULL_WEIGHT.unbounded_shr(outside - 1).max(1),
        };
        let old = weight(std::mem::replace(&mut self.outside[example], outside));
        let (new, solves) = (weight(outside), self.examples.labels[example]);
        // The sums of decided vertices are never read, and updating them too saves a branch.
        for v in self.examples.members(example) {
            let sum = &mut self.weights[v][usize::from(solves)];
            *sum = *sum - old + new;
        }
        if solves && outside == 1 {
            self.forced
                .extend(self.examples.members(example).find(|&v| self.undecided.contains(v)));
        }
    }

    /// Decides every vertex, and returns those that the set could not take.
    fn finish(mut self, control: &Control) -> Result<VertexSet, Error> {
        loop {
            control.check()?;
            let (v, is_forced) = match self.forced.pop() {
                Some(v) if !self.clause.insert(v) => continue,
                Some(v) => (v, true),
                None => match self.most_promising() {
                    Some(v) => (v, false),
                    None => return Ok(self.clause),
                },
            };
            self.undecided.remove(v);
            for example in self.examples.occurrences[v].iter().map(|&example| example as usize) {
                if let Some(fewer) = self.outside[example].checked_sub(1) {
                    self.reweigh(example, if is_forced { 0 } else { fewer });
                }
            }
        }
    }

    fn most_promising(&self) -> Option<usize> {
        let scored = self.undecided.iter().map(|v| {
            let [against, in_favour] = self.weights[v].map(|sum| (sum + PRIOR_WEIGHT) as f64);
            (against / in_favour, v)
        });
        scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, v)| v)
    }
}
