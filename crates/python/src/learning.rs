//! A learner against a built-in teacher, or against the caller's functions.

use std::sync::Arc;
use std::time::Instant;

use pyo3::prelude::*;
use vsets::failure::Failure;
use vsets_graph_core::{Concept, Family, VertexSet};
use vsets_learning::learners::Order;
use vsets_learning::oracle::{
    Counterexample, EquivalenceOracle, ExtendedEquivalenceOracle, MembershipOracle, Oracle,
};
use vsets_learning::report::GameReport;
use vsets_learning::{
    Algorithm, CONCEPTS, Circuit, Error, Game, Hypothesis, Learned, Strategy, Teacher,
};

use crate::counting::{Fields, fields};
use crate::errors::{self, choose, guarded, shortfall};
use crate::numbers;
use crate::options::{Running, family};
use crate::runner::Caller;
use crate::structure::Structure;

const ORDERS: [(Order, &str); 2] =
    [(Order::BreadthFirst, "breadth-first"), (Order::DepthFirst, "depth-first")];

/// A graph, or else the clauses of a circuit.
type Parts = (Option<Structure>, Option<Vec<Vec<usize>>>);

enum Proposal {
    /// As a learner keeps it: a dense graph may have far more edges than bytes.
    Learned(Learned),
    Graph(Structure),
}

/// A hypothesis.
#[pyclass(frozen, module = "vsets._native")]
pub struct Guess {
    family: Family,
    vertices: usize,
    proposal: Proposal,
}

impl Guess {
    fn of(family: Family, vertices: usize, learned: Learned) -> Self {
        Self { family, vertices, proposal: Proposal::Learned(learned) }
    }

    fn holds(&self, set: &VertexSet) -> bool {
        self.family.concerns(self.vertices, set)
            && match &self.proposal {
                Proposal::Learned(learned) => learned.accepts(self.family, set),
                Proposal::Graph(structure) => self.family.holds(structure.graph(), set),
            }
    }
}

#[pymethods]
impl Guess {
    #[new]
    fn new(of: &str, size: Option<usize>, vertices: usize, parts: Parts) -> PyResult<Self> {
        let family = family(of, size, &CONCEPTS)?;
        guarded(|| match parts {
            (Some(graph), _) => Ok(Self { family, vertices, proposal: Proposal::Graph(graph) }),
            (None, clauses) => {
                let circuit = Circuit::from_clauses(vertices, clauses.unwrap_or_default());
                Ok(Self::of(family, vertices, Learned::Circuit(circuit)))
            }
        })
    }

    fn __getnewargs__(&self) -> PyResult<(&str, Option<usize>, usize, Parts)> {
        Ok((self.family.concept.name(), self.family.size, self.vertices, self.parts()?))
    }

    fn accepts(&self, members: Vec<usize>) -> PyResult<bool> {
        guarded(|| Ok(self.holds(&VertexSet::from_vertices(self.vertices, members))))
    }

    fn parts(&self) -> PyResult<Parts> {
        Ok(match &self.proposal {
            Proposal::Graph(structure) => (Some(structure.clone()), None),
            Proposal::Learned(Learned::Graph(graph)) => {
                let graph = graph.to_graph().map_err(|error| errors::exception(failure(&error)))?;
                (Some(graph.into()), None)
            }
            Proposal::Learned(Learned::Circuit(circuit)) => {
                (None, circuit.clauses().map(|all| all.into_iter().map(<[_]>::to_vec).collect()))
            }
        })
    }
}

/// Answers by asking an object of the Python half, on the calling thread.
pub struct Asking<'a> {
    pub caller: &'a Caller,
    pub oracle: Arc<Py<PyAny>>,
    pub vertices: usize,
}

impl Oracle for Asking<'_> {
    fn vertex_count(&self) -> usize {
        self.vertices
    }
}

impl MembershipOracle for Asking<'_> {
    fn are_members(&mut self, sets: &[VertexSet]) -> Result<Vec<bool>, Error> {
        let sets: Vec<Vec<usize>> = sets.iter().map(|set| set.iter().collect()).collect();
        let oracle = Arc::clone(&self.oracle);
        Ok(self
            .caller
            .ask(move |py| oracle.call_method1(py, "are_members", (sets,))?.extract(py))?)
    }
}

/// Adds equivalence queries.
struct AskingAll<'a>(Asking<'a>, Family);

impl AskingAll<'_> {
    /// A counterexample needs no label: it has the one that the hypothesis does not give it.
    fn check(&self, learned: Learned) -> Result<Option<Counterexample>, Error> {
        let (&Self(Asking { vertices, .. }, family), oracle) = (self, Arc::clone(&self.0.oracle));
        Ok(self.0.caller.ask(move |py| {
            let guess = Bound::new(py, Guess::of(family, vertices, learned))?;
            let members = oracle.bind(py).call_method1("counterexample", (&guess,))?;
            Ok(members.extract::<Option<Vec<usize>>>()?.map(|members| {
                let set = VertexSet::from_vertices(vertices, members);
                Counterexample { positive: !guess.get().holds(&set), set }
            }))
        })?)
    }
}

impl Oracle for AskingAll<'_> {
    fn vertex_count(&self) -> usize {
        self.0.vertices
    }
}

impl MembershipOracle for AskingAll<'_> {
    fn are_members(&mut self, sets: &[VertexSet]) -> Result<Vec<bool>, Error> {
        self.0.are_members(sets)
    }
}

impl EquivalenceOracle for AskingAll<'_> {
    fn check_graph(&mut self, hypothesis: &Hypothesis) -> Result<Option<Counterexample>, Error> {
        self.check(Learned::Graph(hypothesis.clone()))
    }
}

impl ExtendedEquivalenceOracle for AskingAll<'_> {
    fn check_circuit(&mut self, hypothesis: &Circuit) -> Result<Option<Counterexample>, Error> {
        self.check(Learned::Circuit(hypothesis.clone()))
    }
}

fn failure(error: &Error) -> Failure {
    match error {
        Error::Stopped(stopped) => (*stopped).into(),
        Error::Oracle(_) | Error::Unsupported(_) => Failure::input(error),
        _ => Failure::no_answer(error),
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Choices {
    of: Option<String>,
    size: Option<usize>,
    algorithm: Option<String>,
    order: Option<String>,
    teacher: Option<String>,
    minimal_covers: bool,
    max_queries: Option<u64>,
    budget: Option<u64>,
    seed: Option<u64>,
}

impl Choices {
    fn game(&self) -> PyResult<Game> {
        let concept = self.of.as_ref().map(|of| choose("of", of, &CONCEPTS, Concept::name));
        let learner = self.algorithm.as_deref().map(|name| {
            let unknown = || choose("algorithm", name, &Algorithm::ALL, Algorithm::name).err();
            Algorithm::from_name(name).ok_or_else(|| unknown().expect("it has no such name"))
        });
        let mut game = Game::new(concept.transpose()?, self.size, learner.transpose()?);
        if let Some(order) = &self.order {
            let ordered = game.in_order(choose("order", order, &ORDERS, |it| it.1)?.0);
            game = ordered.ok_or_else(|| errors::input("order needs algorithm='tree'"))?;
        }
        game.max_queries = self.max_queries;
        game.minimal_covers = self.minimal_covers;
        game.budget = self.budget.unwrap_or(game.budget);
        Ok(game)
    }
}

/// Who answers: the built-in teacher of a graph, or an oracle about so many vertices.
#[derive(FromPyObject)]
pub enum Hidden {
    Graph(Structure),
    Oracle(usize, Py<PyAny>),
}

#[pyfunction]
pub fn learn<'py>(
    py: Python<'py>,
    hidden: Hidden,
    choices: Choices,
    running: Running<'py>,
) -> PyResult<(Fields<'py>, Option<Guess>)> {
    guarded(|| {
        let (started, game) = (Instant::now(), choices.game()?);
        let seed = choices.seed.unwrap_or(vsets_counting::Precision::default().seed);
        let strategy = choices.teacher.as_deref().unwrap_or(Strategy::Random.name());
        let strategy = choose("teacher", strategy, &Strategy::ALL, Strategy::name)?;
        let outcome = running.runner(None)?.run(py, move |caller| -> Result<_, Error> {
            let control = &caller.control;
            let (played, teacher, seed) = match hidden {
                Hidden::Graph(structure) => {
                    game.check(structure.graph().vertex_count())?;
                    let teacher = Teacher::new(structure.graph(), game.family, strategy, seed)?;
                    let played = game.play(teacher.with_budget(game.budget, control), control);
                    (played, strategy.name(), Some(seed))
                }
                Hidden::Oracle(vertices, oracle) => {
                    game.check(vertices)?;
                    let asking = Asking { caller, oracle: Arc::new(oracle), vertices };
                    (game.play(AskingAll(asking, game.family), control), "program", None)
                }
            };
            let mut report = GameReport::new(&played, teacher, |v| v);
            (report.seed, report.seconds) = (seed, started.elapsed().as_secs_f64());
            Ok((report, played))
        })?;
        let (report, played) = outcome.map_err(errors::input)?;
        let fields = fields(py, &report)?;
        fields.set_item("failure", shortfall(played.error().map(failure))?)?;
        let bounds = [&report.equivalence_bound, &report.membership_bound];
        for (key, digits) in ["equivalence_bound", "membership_bound"].into_iter().zip(bounds) {
            fields.set_item(key, digits.as_ref().map(|it| numbers::parsed(py, it)).transpose()?)?;
        }
        let (family, vertices) = (game.family, played.vertices);
        Ok((fields, played.result.ok().map(|learned| Guess::of(family, vertices, learned))))
    })
}
