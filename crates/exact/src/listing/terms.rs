//! Goes through the terms of a recorded count. No gate is zero, so there are no dead ends.

use vsets_graph_core::{Control, Stopped};

use crate::algebra::Semiring;
use crate::algebra::circuit::{Circuit, Source, Wire};

/// A wire that is still to be expanded, and one more than the index of the next such.
type Cell = (Wire, usize);

pub(super) struct Terms {
    circuit: Circuit,
    /// Lists that share their tails.
    cells: Vec<Cell>,
    /// The addends that are still to be tried, with the cells and the variables that they keep.
    choices: Vec<(Cell, usize, usize)>,
    taken: Vec<usize>,
}

impl Terms {
    pub fn new(circuit: Circuit, output: Wire) -> Self {
        let choices = Vec::from_iter((!output.is_zero()).then_some(((output, 0), 0, 0)));
        Self { circuit, cells: Vec::new(), choices, taken: Vec::new() }
    }

    /// Puts the variables of the next term in `solution`, if there is one.
    pub fn next(&mut self, solution: &mut Vec<usize>, control: &Control) -> Result<bool, Stopped> {
        control.check()?;
        let Some(((mut wire, mut rest), cells, taken)) = self.choices.pop() else {
            return Ok(false);
        };
        self.cells.truncate(cells);
        self.taken.truncate(taken);
        loop {
            match self.circuit.source(wire) {
                Source::Gate(gate) => {
                    if !gate.addend.is_zero() {
                        self.choices.push((
                            (gate.addend, rest),
                            self.cells.len(),
                            self.taken.len(),
                        ));
                    }
                    self.cells.push((gate.factors[0], rest));
                    (wire, rest) = (gate.factors[1], self.cells.len());
                    continue;
                }
                Source::Vertex(v) => self.taken.push(v),
                Source::Constant => {}
            }
            let Some(next) = rest.checked_sub(1) else { break };
            (wire, rest) = self.cells[next];
        }
        solution.extend(&self.taken);
        Ok(true)
    }
}
