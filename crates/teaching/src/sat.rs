//! A thin layer over the SAT solver: cancellation, a memory guard and cardinality constraints.

pub(crate) use batsat::Lit;
use batsat::{Callbacks, Solver, SolverInterface, SolverOpts, lbool};
use vsets_graph_core::{Control, VertexSet};

use crate::Error;

/// The most memory that a formula may take before it is solved, by the estimates below.
const MAX_BYTES: usize = 1 << 30;
const VARIABLE_BYTES: usize = 100;
const CLAUSE_BYTES: usize = 30;

struct StopOn(Control);

impl Callbacks for StopOn {
    fn stop(&self) -> bool {
        self.0.check().is_err()
    }
}

/// A formula in conjunctive normal form that can grow between calls of the solver.
pub(crate) struct Formula {
    solver: Solver<StopOn>,
    control: Control,
    truth: Lit,
    bytes: usize,
    buffer: Vec<Lit>,
    assumptions: Vec<Lit>,
}

impl Formula {
    pub fn new(control: &Control) -> Self {
        let mut solver = Solver::new(SolverOpts::default(), StopOn(control.clone()));
        let truth = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![truth]);
        Self {
            solver,
            control: control.clone(),
            truth,
            bytes: 0,
            buffer: Vec::new(),
            assumptions: Vec::new(),
        }
    }

    /// The literal that always has this value.
    pub fn constant(&self, value: bool) -> Lit {
        if value { self.truth } else { !self.truth }
    }

    pub fn variable(&mut self) -> Lit {
        self.bytes += VARIABLE_BYTES;
        Lit::new(self.solver.new_var_default(), true)
    }

    pub fn variables(&mut self, count: usize) -> Vec<Lit> {
        (0..count).map(|_| self.variable()).collect()
    }

    /// A variable for which the solver tries `value` first.
    pub fn variable_preferring(&mut self, value: bool) -> Lit {
        self.bytes += VARIABLE_BYTES;
        Lit::new(self.solver.new_var(lbool::new(value), true), true)
    }

    /// Requires one of the `literals` to hold.
    pub fn require(&mut self, literals: impl IntoIterator<Item = Lit>) -> Result<(), Error> {
        self.control.check()?;
        self.buffer.clear();
        self.buffer.extend(literals);
        self.bytes += CLAUSE_BYTES + size_of_val(self.buffer.as_slice());
        if self.bytes > MAX_BYTES {
            return Err(Error::TooLarge("the SAT formula would take more than 1 GiB"));
        }
        self.solver.add_clause_reuse(&mut self.buffer);
        Ok(())
    }

    /// A variable for each of `n` vertices, of which exactly `size` hold, if a size is given.
    pub fn subset(&mut self, n: usize, size: Option<usize>) -> Result<Vec<Lit>, Error> {
        let chosen = self.variables(n);
        match size {
            None => {}
            Some(size) if size > n => self.require([])?,
            Some(size) if size <= n - size => self.require_exactly(size, chosen.iter().copied())?,
            Some(size) => self.require_exactly(n - size, chosen.iter().map(|&v| !v))?,
        }
        Ok(chosen)
    }

    /// A sequential counter: `reached[j]` holds exactly when j or more of the literals so far do.
    fn require_exactly(
        &mut self,
        count: usize,
        literals: impl Iterator<Item = Lit>,
    ) -> Result<(), Error> {
        let mut reached = vec![self.constant(false); count + 2];
        reached[0] = self.constant(true);
        for literal in literals {
            for j in (1..reached.len()).rev() {
                let (already, almost, now) = (reached[j], reached[j - 1], self.variable());
                self.require([!already, now])?;
                self.require([!almost, !literal, now])?;
                self.require([!now, almost])?;
                self.require([!now, already, literal])?;
                reached[j] = now;
            }
            self.require([!reached[count + 1]])?;
        }
        self.require([reached[count]])
    }

    /// Requires that at most one of the `literals` holds, if `condition` does.
    pub fn require_at_most_one(
        &mut self,
        condition: Lit,
        literals: impl Iterator<Item = Lit>,
    ) -> Result<(), Error> {
        let mut any_before = self.constant(false);
        for literal in literals {
            let any = self.variable();
            self.require([!condition, !any_before, !literal])?;
            self.require([!any_before, any])?;
            self.require([!literal, any])?;
            any_before = any;
        }
        Ok(())
    }

    /// Makes the `literals` hold in every solution, until the next call of this.
    pub fn assume(&mut self, literals: &[Lit]) {
        self.assumptions = literals.to_vec();
    }

    /// Whether the last proof that there is no solution rests on this assumption.
    pub fn blames(&self, assumption: Lit) -> bool {
        self.solver.unsat_core_contains_var(assumption.var())
    }

    /// Whether the clauses can all hold.
    pub fn solve(&mut self) -> Result<bool, Error> {
        loop {
            self.control.check()?;
            let answer = self.solver.solve_limited(&self.assumptions);
            if answer != lbool::UNDEF {
                return Ok(answer == lbool::TRUE);
            }
        }
    }

    /// The value of `literal` in the last solution.
    pub fn holds(&self, literal: Lit) -> bool {
        self.solver.value_lit(literal) == lbool::TRUE
    }

    /// The vertices whose variable holds in the last solution.
    pub fn chosen(&self, subset: &[Lit]) -> VertexSet {
        VertexSet::from_vertices(subset.len(), (0..subset.len()).filter(|&v| self.holds(subset[v])))
    }
}
