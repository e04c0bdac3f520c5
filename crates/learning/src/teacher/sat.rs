//! Equivalence with a circuit that is not a list of clauses, which is a question for a SAT solver.
//!
//! Each gate becomes a variable (Tseitin's encoding), and the solver looks for a set of the right
//! size on which the two outputs differ. The strategy sets only the first guess for each vertex.

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};
use rand::RngExt;
use vsets_graph_core::search::{Budget, SearchError};
use vsets_graph_core::{Concept, Graph, VertexSet};

use super::clauses::clauses_of;
use super::{Chooser, Strategy};
use crate::oracle::Counterexample;
use crate::{Circuit, Error, Gate, Task};

/// What a clause costs, given or learned, in the steps of the other searches.
const STEPS_PER_CLAUSE: usize = 1000;

pub(super) fn counterexample(
    graph: &Graph,
    task: Task,
    hypothesis: &Circuit,
    chooser: &mut Chooser,
    mut budget: Budget,
) -> Result<Option<Counterexample>, Error> {
    let n = graph.vertex_count();
    let target = Circuit::from_clauses(n, clauses_of(graph, task.concept, &mut budget)?);
    let mut formula = Formula(Solver::new(SolverOpts::default(), Meter { budget, failure: None }));
    let input = |_| {
        let guess = match chooser.strategy {
            Strategy::Helpful => true,
            Strategy::Random => chooser.random.random(),
            Strategy::Adversarial => false,
        };
        Lit::new(formula.0.new_var(lbool::new(guess), true), true)
    };
    let inputs: Vec<_> = (0..n).map(input).collect();
    let mirrored = task.concept == Concept::IndependentSet;
    let target_inputs: Vec<_> = inputs.iter().map(|&x| if mirrored { !x } else { x }).collect();

    let truth = formula.output(&target, &target_inputs)?;
    let claim = formula.output(hypothesis, &inputs)?;
    formula.add(vec![truth, claim])?;
    formula.add(vec![!truth, !claim])?;
    if let Some(size) = task.size {
        formula.require_exactly(size, &inputs)?;
    }
    let verdict = formula.0.solve_limited(&[]);
    formula.check()?;
    let is_on = |literal| formula.0.value_lit(literal) == lbool::TRUE;
    Ok((verdict == lbool::TRUE).then(|| Counterexample {
        set: VertexSet::from_vertices(n, (0..n).filter(|&v| is_on(inputs[v]))),
        positive: is_on(truth),
    }))
}

/// Stops the solver when the budget does.
struct Meter {
    budget: Budget,
    failure: Option<SearchError>,
}

impl Meter {
    fn charge(&mut self) {
        self.failure = self.failure.or(self.budget.spend(STEPS_PER_CLAUSE).err());
    }
}

impl Callbacks for Meter {
    fn on_new_clause(&mut self, _: &[Lit], _: ClauseKind) {
        self.charge();
    }

    fn stop(&self) -> bool {
        self.failure.is_some()
    }
}

struct Formula(Solver<Meter>);

impl Formula {
    fn check(&self) -> Result<(), SearchError> {
        self.0.cb().failure.map_or(Ok(()), Err)
    }

    fn add(&mut self, mut clause: Vec<Lit>) -> Result<(), SearchError> {
        self.0.add_clause_reuse(&mut clause);
        self.0.cb_mut().charge();
        self.check()
    }

    fn or(&mut self, mut literals: Vec<Lit>) -> Result<Lit, SearchError> {
        let result = Lit::new(self.0.new_var_default(), true);
        literals.iter().try_for_each(|&literal| self.add(vec![!literal, result]))?;
        literals.push(!result);
        self.add(literals).map(|()| result)
    }

    fn and(&mut self, literals: Vec<Lit>) -> Result<Lit, SearchError> {
        Ok(!self.or(literals.into_iter().map(|literal| !literal).collect())?)
    }

    fn output(&mut self, circuit: &Circuit, inputs: &[Lit]) -> Result<Lit, SearchError> {
        let mut wires = inputs.to_vec();
        for gate in circuit.gates() {
            let read: Vec<_> = gate.wires().iter().map(|&wire| wires[wire]).collect();
            wires.push(match gate {
                Gate::Not(_) => !read[0],
                Gate::And(_) => self.and(read)?,
                Gate::Or(_) => self.or(read)?,
            });
        }
        self.and(circuit.required().iter().map(|&wire| wires[wire]).collect())
    }

    /// A counter in unary: `at_least[j]` says that j of the inputs so far are on.
    fn require_exactly(&mut self, size: usize, inputs: &[Lit]) -> Result<(), SearchError> {
        let never = self.or(Vec::new())?;
        let mut at_least = vec![never; size + 2];
        at_least[0] = !never;
        for &input in inputs {
            for j in (1..at_least.len()).rev() {
                let carried = self.and(vec![at_least[j - 1], input])?;
                at_least[j] = self.or(vec![at_least[j], carried])?;
            }
        }
        self.add(vec![at_least[size]])?;
        self.add(vec![!at_least[size + 1]])
    }
}
