//! The three kinds of query, as traits, and wrappers that keep the books.
//!
//! A learner is handed an oracle and nothing else, so all that it knows is the number of vertices
//! and the answers. Each wrapper offers whichever queries the oracle inside it does, and their order
//! says what is measured:
//!
//! ```
//! use vsets_graph_core::VertexSet;
//! use vsets_learning::oracle::{Cached, Counted, MembershipOracle, Predicate};
//!
//! // The counter sits inside the cache, so it sees only distinct queries.
//! let mut oracle = Cached::new(Counted::new(Predicate::new(4, |set| Ok(set.contains(2)))));
//! let set = VertexSet::from_vertices(4, [1, 2]);
//! assert!(oracle.is_member(&set)? && oracle.is_member(&set)?);
//! assert_eq!(oracle.inner().counts().membership, 1);
//! # Ok::<(), vsets_learning::Error>(())
//! ```

mod wrappers;

use vsets_graph_core::{Family, VertexSet};
pub use wrappers::{Cached, Counted, Counts, Limited, Recorded, Round};

use crate::{Circuit, Contradiction, Error, Hypothesis};

/// What a learner knows before it asks anything.
pub trait Oracle {
    /// The number of vertices, n. Every set in a query or an answer has this universe.
    fn vertex_count(&self) -> usize;
}

/// Says whether sets are solutions.
pub trait MembershipOracle: Oracle {
    /// One answer for each set, in order. No set depends on another's answer, so an oracle may work
    /// on them side by side.
    fn are_members(&mut self, sets: &[VertexSet]) -> Result<Vec<bool>, Error>;

    /// A batch of one.
    fn is_member(&mut self, set: &VertexSet) -> Result<bool, Error> {
        Ok(ask_batch(self, std::slice::from_ref(set))?[0])
    }
}

/// Says whether a graph has the same solutions as the hidden one.
pub trait EquivalenceOracle: Oracle {
    /// A set on which they differ, or `None` for "finished".
    fn check_graph(&mut self, hypothesis: &Hypothesis) -> Result<Option<Counterexample>, Error>;
}

/// Says whether a circuit accepts exactly the solutions.
pub trait ExtendedEquivalenceOracle: Oracle {
    /// A set on which they differ, or `None` for "finished".
    fn check_circuit(&mut self, hypothesis: &Circuit) -> Result<Option<Counterexample>, Error>;
}

/// A set that a hypothesis gets wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counterexample {
    /// The set.
    pub set: VertexSet,
    /// True for a solution that the hypothesis rejects, false for a non-solution that it accepts.
    pub positive: bool,
}

impl Counterexample {
    /// Fails unless `family` concerns the set and a hypothesis that `accepts` gets it wrong.
    pub(crate) fn vet(
        &self,
        family: Family,
        vertices: usize,
        accepts: impl FnOnce(&VertexSet) -> bool,
    ) -> Result<(), Contradiction> {
        if !family.concerns(vertices, &self.set) {
            Err(Contradiction::OutOfScope(self.set.clone()))
        } else if accepts(&self.set) == self.positive {
            Err(Contradiction::NoCounterexample(self.set.clone()))
        } else {
            Ok(())
        }
    }
}

/// Asks a batch, and makes sure that there is one answer for each set.
pub(crate) fn ask_batch<O: MembershipOracle + ?Sized>(
    oracle: &mut O,
    sets: &[VertexSet],
) -> Result<Vec<bool>, Error> {
    let answers = oracle.are_members(sets)?;
    if answers.len() != sets.len() {
        let (given, asked) = (answers.len(), sets.len());
        return Err(Error::oracle(format!("the oracle gave {given} answers to {asked} queries")));
    }
    Ok(answers)
}

/// A membership oracle made of a function.
#[derive(Clone, Debug)]
pub struct Predicate<F> {
    vertices: usize,
    test: F,
}

impl<F: FnMut(&VertexSet) -> Result<bool, Error>> Predicate<F> {
    /// Answers with `test` about the subsets of `0..vertices`.
    pub fn new(vertices: usize, test: F) -> Self {
        Self { vertices, test }
    }
}

impl<F> Oracle for Predicate<F> {
    fn vertex_count(&self) -> usize {
        self.vertices
    }
}

impl<F: FnMut(&VertexSet) -> Result<bool, Error>> MembershipOracle for Predicate<F> {
    fn are_members(&mut self, sets: &[VertexSet]) -> Result<Vec<bool>, Error> {
        sets.iter().map(&mut self.test).collect()
    }
}

impl<O: Oracle + ?Sized> Oracle for &mut O {
    fn vertex_count(&self) -> usize {
        (**self).vertex_count()
    }
}

impl<O: MembershipOracle + ?Sized> MembershipOracle for &mut O {
    fn are_members(&mut self, sets: &[VertexSet]) -> Result<Vec<bool>, Error> {
        (**self).are_members(sets)
    }
}

impl<O: EquivalenceOracle + ?Sized> EquivalenceOracle for &mut O {
    fn check_graph(&mut self, hypothesis: &Hypothesis) -> Result<Option<Counterexample>, Error> {
        (**self).check_graph(hypothesis)
    }
}

impl<O: ExtendedEquivalenceOracle + ?Sized> ExtendedEquivalenceOracle for &mut O {
    fn check_circuit(&mut self, hypothesis: &Circuit) -> Result<Option<Counterexample>, Error> {
        (**self).check_circuit(hypothesis)
    }
}

/// An oracle for all three kinds of query, which any learner can use.
pub trait FullOracle: MembershipOracle + EquivalenceOracle + ExtendedEquivalenceOracle {}

impl<O: MembershipOracle + EquivalenceOracle + ExtendedEquivalenceOracle> FullOracle for O {}
