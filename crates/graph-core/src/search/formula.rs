//! A thin layer over the SAT solver: a budget, a memory guard, gates and cardinality constraints.

pub use batsat::Lit;
use batsat::{Callbacks, ClauseKind, Solver, SolverInterface, SolverOpts, lbool};

use super::{Budget, SearchError};
use crate::VertexSet;

/// What a given clause and a learned one cost, in the steps of the other searches.
const STEPS_PER_CLAUSE: usize = 20;
const STEPS_PER_CONFLICT: usize = 1000;
/// The most memory that a formula may take before it is solved, by the estimates below.
const MAX_BYTES: usize = 1 << 30;
const VARIABLE_BYTES: usize = 100;
const CLAUSE_BYTES: usize = 30;

/// Stops the solver when the budget does.
struct Meter {
    budget: Budget,
    failure: Option<SearchError>,
}

impl Meter {
    fn check(&self) -> Result<(), SearchError> {
        self.failure.map_or_else(|| Ok(self.budget.control().check()?), Err)
    }
}

impl Callbacks for Meter {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        if matches!(kind, ClauseKind::Learnt) {
            self.failure = self.failure.or(self.budget.spend(STEPS_PER_CONFLICT).err());
        }
    }

    fn stop(&self) -> bool {
        self.check().is_err()
    }
}

/// A formula in conjunctive normal form that can grow between calls of the solver.
pub struct Formula {
    solver: Solver<Meter>,
    truth: Lit,
    bytes: usize,
    buffer: Vec<Lit>,
}

impl Formula {
    /// The formula with no clause. Building and solving it spend from `budget`.
    pub fn new(budget: Budget) -> Self {
        let mut solver = Solver::new(SolverOpts::default(), Meter { budget, failure: None });
        let truth = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![truth]);
        Self { solver, truth, bytes: 0, buffer: Vec::new() }
    }

    /// The literal that always has this value.
    pub fn constant(&self, value: bool) -> Lit {
        if value { self.truth } else { !self.truth }
    }

    /// A new variable.
    pub fn variable(&mut self) -> Lit {
        self.bytes += VARIABLE_BYTES;
        Lit::new(self.solver.new_var_default(), true)
    }

    /// This many new variables.
    pub fn variables(&mut self, count: usize) -> Vec<Lit> {
        (0..count).map(|_| self.variable()).collect()
    }

    /// A variable for which the solver tries `value` first.
    pub fn variable_preferring(&mut self, value: bool) -> Lit {
        self.bytes += VARIABLE_BYTES;
        Lit::new(self.solver.new_var(lbool::new(value), true), true)
    }

    /// Requires one of the `literals` to hold.
    pub fn require(&mut self, literals: impl IntoIterator<Item = Lit>) -> Result<(), SearchError> {
        self.solver.cb_mut().budget.spend(STEPS_PER_CLAUSE)?;
        self.buffer.clear();
        self.buffer.extend(literals);
        self.bytes += CLAUSE_BYTES + size_of_val(self.buffer.as_slice());
        if self.bytes > MAX_BYTES {
            return Err(SearchError::FormulaTooLarge);
        }
        self.solver.add_clause_reuse(&mut self.buffer);
        Ok(())
    }

    /// A variable that holds exactly when any of the `literals` does.
    pub fn any(&mut self, literals: &[Lit]) -> Result<Lit, SearchError> {
        let result = self.variable();
        literals.iter().try_for_each(|&literal| self.require([!literal, result]))?;
        self.require(literals.iter().copied().chain([!result]))?;
        Ok(result)
    }

    /// A literal that holds exactly when all the `literals` do.
    pub fn all(&mut self, literals: &[Lit]) -> Result<Lit, SearchError> {
        Ok(!self.any(&literals.iter().map(|&literal| !literal).collect::<Vec<_>>())?)
    }

    /// A variable for each of `n` vertices, of which exactly `size` hold, if a size is given.
    pub fn subset(&mut self, n: usize, size: Option<usize>) -> Result<Vec<Lit>, SearchError> {
        let chosen = self.variables(n);
        size.map_or(Ok(()), |size| self.require_size(&chosen, size))?;
        Ok(chosen)
    }

    /// Requires exactly `size` of the literals of `subset` to hold.
    pub fn require_size(&mut self, subset: &[Lit], size: usize) -> Result<(), SearchError> {
        match subset.len().checked_sub(size) {
            None => self.require([]),
            Some(rest) if size <= rest => self.require_exactly(size, subset.iter().copied()),
            Some(rest) => self.require_exactly(rest, subset.iter().map(|&v| !v)),
        }
    }

    /// A sequential counter: `reached[j]` holds exactly when j or more of the literals so far do.
    fn require_exactly(
        &mut self,
        count: usize,
        literals: impl Iterator<Item = Lit>,
    ) -> Result<(), SearchError> {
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
    ) -> Result<(), SearchError> {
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

    /// Whether the clauses can all hold.
    pub fn solve(&mut self) -> Result<bool, SearchError> {
        loop {
            self.solver.cb().check()?;
            let answer = self.solver.solve_limited(&[]);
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
