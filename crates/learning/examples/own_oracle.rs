//! Learns a monotone property that has no graph behind it, through an oracle of our own.
//!
//! A committee can act when its members hold at least 10 votes. The learner finds the smallest
//! groups whose absence blocks it.

use vsets_graph_core::VertexSet;
use vsets_learning::oracle::{
    Counted, Counterexample, ExtendedEquivalenceOracle, MembershipOracle, Oracle,
};
use vsets_learning::{Circuit, Error, learners};

struct Committee {
    votes: Vec<u32>,
    quorum: u32,
}

impl Committee {
    fn can_act(&self, present: &VertexSet) -> bool {
        present.iter().map(|member| self.votes[member]).sum::<u32>() >= self.quorum
    }
}

impl Oracle for Committee {
    fn vertex_count(&self) -> usize {
        self.votes.len()
    }
}

impl MembershipOracle for Committee {
    fn are_members(&mut self, sets: &[VertexSet]) -> Result<Vec<bool>, Error> {
        Ok(sets.iter().map(|set| self.can_act(set)).collect())
    }
}

impl ExtendedEquivalenceOracle for Committee {
    fn check_circuit(&mut self, hypothesis: &Circuit) -> Result<Option<Counterexample>, Error> {
        let mut sets = VertexSet::all_subsets(self.votes.len());
        let wrong = sets.find(|set| hypothesis.accepts(set) != self.can_act(set));
        Ok(wrong.map(|set| Counterexample { positive: self.can_act(&set), set }))
    }
}

fn main() -> Result<(), Error> {
    let mut oracle = Counted::new(Committee { votes: vec![6, 4, 3, 2, 1], quorum: 10 });
    let circuit = learners::splitting(&mut oracle)?;
    for clause in circuit.clauses().unwrap_or_default() {
        println!("one of {clause:?} must attend");
    }
    println!("{:?}", oracle.counts());
    Ok(())
}
