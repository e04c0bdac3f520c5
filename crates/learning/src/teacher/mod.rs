//! Teachers that hold a graph and decide equivalence exactly.
//!
//! Two hypotheses differ exactly when there is a witness: a pair that is an edge of one graph only,
//! or a clause of one side only, that some solution of the other side violates. A teacher tries the
//! candidates in the order of its strategy, and extends the first that works to a counterexample.

mod adversary;
mod clauses;
mod pairs;
mod sat;

pub use adversary::Adversary;
use rand::RngExt;
use vsets_graph_core::random::{Random, stream};
use vsets_graph_core::search::{self, Budget};
use vsets_graph_core::{Concept, Control, Family, Graph, VertexSet};

use self::clauses::ClauseTarget;
use self::pairs::PairTarget;
use crate::oracle::{
    Counterexample, EquivalenceOracle, ExtendedEquivalenceOracle, MembershipOracle, Oracle,
};
use crate::{Circuit, Error, Hypothesis, scope};

/// How a teacher chooses among the counterexamples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strategy {
    /// Greedily shows as much of the difference as it can.
    Helpful,
    /// Extends a random witness of the difference at random.
    Random,
    /// Greedily shows as little of the difference as it can.
    Adversarial,
}

impl Strategy {
    /// Every strategy.
    pub const ALL: [Self; 3] = [Self::Helpful, Self::Random, Self::Adversarial];

    /// The name that the command line and JSON use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Helpful => "helpful",
            Self::Random => "random",
            Self::Adversarial => "adversarial",
        }
    }
}

/// A strategy with its source of chance.
#[derive(Debug)]
struct Chooser {
    strategy: Strategy,
    random: Random,
}

impl Chooser {
    /// The item to try at `turn`, counted from 0. The random teacher shuffles as it goes, so that
    /// it pays only for the items that it tries.
    fn pick<T: Copy>(&mut self, items: &mut [T], turn: usize) -> T {
        if self.strategy == Strategy::Random {
            items.swap(turn, self.random.random_range(turn..items.len()));
        }
        items[turn]
    }
}

/// Answers all three kinds of query about one graph, which it never shows.
#[derive(Debug)]
pub struct Teacher<'g> {
    graph: &'g Graph,
    family: Family,
    chooser: Chooser,
    steps: u64,
    control: Control,
    pairs: Option<PairTarget<'g>>,
    clauses: Option<ClauseTarget>,
}

impl<'g> Teacher<'g> {
    /// The steps that one equivalence query may take unless [`with_budget`](Self::with_budget) says
    /// otherwise: up to a few seconds' worth.
    pub const DEFAULT_BUDGET: u64 = 1_000_000_000;

    /// Teaches `family` on a graph without loops.
    pub fn new(
        graph: &'g Graph,
        family: Family,
        strategy: Strategy,
        seed: u64,
    ) -> Result<Self, Error> {
        if graph.loops().len() > 0 {
            return Err(Error::Unsupported("a graph with loops cannot be taught".to_owned()));
        }
        scope::check(family, graph.vertex_count())?;
        Ok(Self {
            graph,
            family,
            chooser: Chooser { strategy, random: stream(seed, &[]) },
            steps: Self::DEFAULT_BUDGET,
            control: Control::default(),
            pairs: None,
            clauses: None,
        })
    }

    /// Gives up on an equivalence query after `steps` steps of search, or when `control` says so.
    #[must_use]
    pub fn with_budget(self, steps: u64, control: &Control) -> Self {
        Self { steps, control: control.clone(), ..self }
    }

    /// Starts an equivalence query about a hypothesis on this many vertices.
    fn begin(&self, vertices: usize) -> Result<Budget, Error> {
        let n = self.vertex_count();
        if vertices != n {
            let message = format!("the hypothesis has {vertices} vertices instead of {n}");
            return Err(Error::Unsupported(message));
        }
        self.control.check()?;
        Ok(Budget::new(self.steps, &self.control))
    }

    fn check_clauses(
        &mut self,
        hypothesis: &[&[usize]],
        budget: &mut Budget,
    ) -> Result<Option<Counterexample>, Error> {
        let target = match &mut self.clauses {
            Some(target) => target,
            none => none.insert(ClauseTarget::new(self.graph, self.family, budget)?),
        };
        target.counterexample(hypothesis, &mut self.chooser, budget)
    }
}

impl Oracle for Teacher<'_> {
    fn vertex_count(&self) -> usize {
        self.graph.vertex_count()
    }
}

impl MembershipOracle for Teacher<'_> {
    fn are_members(&mut self, sets: &[VertexSet]) -> Result<Vec<bool>, Error> {
        let (n, family) = (self.vertex_count(), self.family);
        let answer = |set| {
            self.control.check()?;
            if !family.concerns(n, set) {
                let message = format!("the teacher answers only about {family} on {n} vertices");
                return Err(Error::Unsupported(message));
            }
            let quick = self.clauses.as_mut().and_then(|clauses| clauses.accepts_superset(set));
            Ok(quick.unwrap_or_else(|| family.concept.holds(self.graph, set)))
        };
        sets.iter().map(answer).collect()
    }
}

impl EquivalenceOracle for Teacher<'_> {
    fn check_graph(&mut self, hypothesis: &Hypothesis) -> Result<Option<Counterexample>, Error> {
        let mut budget = self.begin(hypothesis.vertex_count())?;
        if self.family.is_pairwise() {
            let target = self.pairs.get_or_insert_with(|| PairTarget::new(self.graph, self.family));
            return target.counterexample(hypothesis, &mut self.chooser, &mut budget);
        }
        let clauses = search::clauses(&hypothesis.to_graph()?, self.family.concept, &mut budget)?;
        self.check_clauses(&clauses.iter().map(Vec::as_slice).collect::<Vec<_>>(), &mut budget)
    }
}

impl ExtendedEquivalenceOracle for Teacher<'_> {
    fn check_circuit(&mut self, hypothesis: &Circuit) -> Result<Option<Counterexample>, Error> {
        let mut budget = self.begin(hypothesis.vertex_count())?;
        match hypothesis.clauses().filter(|_| self.family.concept != Concept::IndependentSet) {
            Some(clauses) => self.check_clauses(&clauses, &mut budget),
            None => {
                sat::counterexample(self.graph, self.family, hypothesis, &mut self.chooser, budget)
            }
        }
    }
}
