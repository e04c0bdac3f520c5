//! Whatever a teacher says, a learner ends, and its result agrees with all that was said.

use rand::RngExt;
use rand::seq::IteratorRandom;
use vsets_graph_core::random::{Random, stream};
use vsets_graph_core::{Control, Family, VertexSet, generators};
use vsets_learning::oracle::{
    Counterexample, EquivalenceOracle, ExtendedEquivalenceOracle, MembershipOracle, Oracle,
};
use vsets_learning::{Algorithm, Circuit, Error, Hypothesis, Strategy, Teacher};

use crate::{families, sets};

type Verdict = Result<Option<Counterexample>, Error>;

const N: usize = 6;

/// A teacher from outside the crate, which sometimes makes an answer up.
struct Liar<'g> {
    honest: Teacher<'g>,
    family: Family,
    rate: f64,
    random: Random,
    said: Vec<(VertexSet, bool)>,
}

impl Liar<'_> {
    fn garble(&mut self, mut answer: Option<Counterexample>) -> Verdict {
        if self.random.random_bool(self.rate) {
            let set = match self.random.random_range(0..10) {
                0 => None,
                1 => Some(VertexSet::full(N + 1)),
                _ => sets(self.family, N).choose(&mut self.random),
            };
            answer = set.map(|set| Counterexample { set, positive: self.random.random() });
        }
        self.said.extend(answer.clone().map(|example| (example.set, example.positive)));
        Ok(answer)
    }
}

impl Oracle for Liar<'_> {
    fn vertex_count(&self) -> usize {
        N
    }
}

impl MembershipOracle for Liar<'_> {
    fn are_members(&mut self, sets: &[VertexSet]) -> Result<Vec<bool>, Error> {
        let mut answers = self.honest.are_members(sets)?;
        answers.iter_mut().for_each(|answer| *answer ^= self.random.random_bool(self.rate));
        self.said.extend(sets.iter().cloned().zip(answers.iter().copied()));
        Ok(answers)
    }
}

impl EquivalenceOracle for Liar<'_> {
    fn check_graph(&mut self, hypothesis: &Hypothesis) -> Verdict {
        let answer = self.honest.check_graph(hypothesis)?;
        self.garble(answer)
    }
}

impl ExtendedEquivalenceOracle for Liar<'_> {
    fn check_circuit(&mut self, hypothesis: &Circuit) -> Verdict {
        let answer = self.honest.check_circuit(hypothesis)?;
        self.garble(answer)
    }
}

#[test]
fn a_result_agrees_with_every_answer_or_the_contradiction_is_reported() {
    for algorithm in Algorithm::ALL {
        let mut caught = 0;
        let served = families(N).filter(|&family| algorithm.check(family, N).is_ok());
        for (family, seed) in served.collect::<Vec<_>>().into_iter().cycle().zip(0..1500) {
            let graph = generators::gnp(N, 0.35, seed);
            let honest = Teacher::new(&graph, family, Strategy::Random, seed).unwrap();
            let rate = [0.03, 0.2, 1.0][seed as usize / 500];
            let mut liar =
                Liar { honest, family, rate, random: stream(seed, &[1]), said: Vec::new() };
            match algorithm.run(family, &mut liar, &Control::default()) {
                Ok(learned) => {
                    let agrees = |(set, label): &(_, bool)| learned.accepts(family, set) == *label;
                    assert!(liar.said.iter().all(agrees), "{algorithm:?}, {family}, seed {seed}");
                }
                Err(Error::Contradiction(_)) => caught += 1,
                Err(other) => panic!("{other}"),
            }
        }
        assert!(caught > 100, "{algorithm:?}");
    }
}
