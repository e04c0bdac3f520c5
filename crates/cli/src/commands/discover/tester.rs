//! Whoever tests the sets, as the learner's oracle.

use vsets_graph_core::VertexSet;
use vsets_learning::Error;
use vsets_learning::oracle::{MembershipOracle, Oracle};

use super::answer::{Answer, Tally};
use super::journal::Journal;
use crate::failure::{Failure, Outcome};

/// Takes the position of a set and its answer.
pub type OnAnswer<'a> = dyn FnMut(usize, Answer) -> Outcome + 'a;

/// A command or a person.
pub trait Tester {
    /// Tests the sets, and hands `finished` the position and answer of each as soon as it has one.
    fn test(&mut self, sets: &[&VertexSet], finished: &mut OnAnswer) -> Outcome;

    /// Lines to append to a message, on how the last failing test ended.
    fn last_complaint(&self) -> String {
        String::new()
    }
}

/// Answers from the journal where it can, and records what the tester adds.
pub struct Recording<'a> {
    pub item_count: usize,
    pub tester: &'a mut dyn Tester,
    pub journal: Option<Journal>,
    pub tally: Tally,
    /// Why the tester or the journal stopped the learner.
    pub failure: Option<Failure>,
}

impl Oracle for Recording<'_> {
    fn vertex_count(&self) -> usize {
        self.item_count
    }
}

impl MembershipOracle for Recording<'_> {
    fn are_members(&mut self, sets: &[VertexSet]) -> Result<Vec<bool>, Error> {
        let replay = |set| self.journal.as_mut().and_then(|journal| journal.replay(set));
        let mut answers: Vec<_> = sets.iter().map(replay).collect();
        let (positions, new): (Vec<_>, Vec<_>) =
            sets.iter().enumerate().filter(|&(at, _)| answers[at].is_none()).unzip();
        let tested = self.tester.test(&new, &mut |at, answer| {
            answers[positions[at]] = Some(answer.works);
            self.tally.tests += 1;
            self.tally.timeouts += u64::from(answer.timed_out);
            self.journal.as_mut().map_or(Ok(()), |journal| journal.record(new[at], answer))
        });
        self.failure = tested.err();
        match self.failure {
            None => Ok(answers.into_iter().flatten().collect()),
            Some(_) => Err(Error::oracle("a test gave no answer")),
        }
    }
}
