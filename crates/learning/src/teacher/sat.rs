//! Equivalence with a circuit that is not a list of clauses, which is a question for a SAT solver.
//!
//! Each gate becomes a variable (Tseitin's encoding), and the solver looks for a set of the right
//! size on which the two outputs differ. The strategy sets only the first guess for each vertex.

use rand::RngExt;
use vsets_graph_core::search::{self, Budget, Formula, Lit, SearchError};
use vsets_graph_core::{Concept, Family, Graph};

use super::{Chooser, Strategy};
use crate::oracle::Counterexample;
use crate::{Circuit, Error, Gate};

pub(super) fn counterexample(
    graph: &Graph,
    family: Family,
    hypothesis: &Circuit,
    chooser: &mut Chooser,
    mut budget: Budget,
) -> Result<Option<Counterexample>, Error> {
    let n = graph.vertex_count();
    let target = Circuit::from_clauses(n, search::clauses(graph, family.concept, &mut budget)?);
    let mut formula = Formula::new(budget);
    let input = |_| {
        formula.variable_preferring(match chooser.strategy {
            Strategy::Helpful => true,
            Strategy::Random => chooser.random.random(),
            Strategy::Adversarial => false,
        })
    };
    let inputs: Vec<_> = (0..n).map(input).collect();
    let negated = family.concept == Concept::IndependentSet;
    let target_inputs: Vec<_> = inputs.iter().map(|&x| if negated { !x } else { x }).collect();

    let truth = output(&mut formula, &target, &target_inputs)?;
    let claim = output(&mut formula, hypothesis, &inputs)?;
    formula.require([truth, claim])?;
    formula.require([!truth, !claim])?;
    if let Some(size) = family.size {
        formula.require_size(&inputs, size)?;
    }
    let differs = formula.solve()?;
    Ok(differs
        .then(|| Counterexample { set: formula.chosen(&inputs), positive: formula.holds(truth) }))
}

fn output(formula: &mut Formula, circuit: &Circuit, inputs: &[Lit]) -> Result<Lit, SearchError> {
    let read = |wires: &[Lit], numbers: &[usize]| -> Vec<_> {
        numbers.iter().map(|&wire| wires[wire]).collect()
    };
    let mut wires = inputs.to_vec();
    for gate in circuit.gates() {
        let driven = match gate {
            Gate::Not(wire) => !wires[*wire],
            Gate::And(numbers) => formula.all(&read(&wires, numbers))?,
            Gate::Or(numbers) => formula.any(&read(&wires, numbers))?,
        };
        wires.push(driven);
    }
    formula.all(&read(&wires, circuit.required()))
}
