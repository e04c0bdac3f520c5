//! What an exact answer may take, and when a call gives it up for an estimate.

use vsets_graph_core::Control;

use crate::instance::Instance;
use crate::meter::{Halt, Meter, TICKS_PER_SECOND};
use crate::solver::{Engines, Solver};
use crate::{Error, Method, Options, Rational};

/// Multiplying up a number of this length takes a few seconds.
const MAX_BUDGETED_BITS: u64 = 3_000_000;
/// Tables get this part of the memory limit. The rest is for their copies and for the allocator.
const TABLE_SHARE: f64 = 0.4;
/// What the graph, its reductions and its plan take, for each vertex and each edge.
const BYTES_PER_ELEMENT: usize = 100;
const MIN_TABLE_BYTES: usize = 1 << 20;

impl Instance<'_> {
    /// A solver with the budget that `options` give to an exact answer.
    pub fn solver<'b>(&self, options: &Options, control: &'b Control) -> Result<Solver<'b>, Error> {
        options.estimate.validate()?;
        let budget = match options.method {
            Method::Auto if !self.has_negative_weight() => options.exact_seconds * TICKS_PER_SECOND,
            Method::Auto | Method::Exact => f64::INFINITY,
            _ if self.has_negative_weight() => return Err(Error::NegativeWeight),
            Method::Estimate | Method::Sequential => 0.0,
        };
        let fixed = BYTES_PER_ELEMENT * (self.graph.vertex_count() + self.graph.edge_count() / 4);
        let spare = options.memory_limit.saturating_sub(fixed);
        let tables = (spare as f64 * TABLE_SHARE) as usize;
        Ok(Solver::new(Meter::new(control, budget, tables.max(MIN_TABLE_BYTES).max(fixed))))
    }

    /// The result of `compute` if it fits the budget, which is `allowance` times a count's.
    pub fn try_exactly<T>(
        &self,
        allowance: f64,
        options: &Options,
        control: &Control,
        compute: impl FnOnce(&Solver<'_>) -> Result<T, Halt>,
    ) -> Result<Option<(T, Engines)>, Error> {
        if options.method == Method::Sequential {
            return Err(Error::TotalsOnly);
        }
        let mut solver = self.solver(options, control)?;
        solver.meter.budget *= allowance;
        Ok(solver.attempt(|| compute(&solver))?.map(|result| (result, solver.engines())))
    }

    /// Whether the total has too many digits to work out within a `budget`.
    pub fn is_too_long_for(&self, budget: f64) -> bool {
        let bits = |weight: &Rational| weight.numer().bits().max(weight.denom().bits());
        let all_bits = match &self.weights {
            None => self.vertices.len() as u64,
            Some(weights) => weights.iter().map(bits).sum(),
        };
        budget.is_finite() && all_bits > MAX_BUDGETED_BITS
    }
}

impl Solver<'_> {
    /// The result of `compute`, or nothing if an estimate is to take its place.
    pub fn attempt<T>(
        &self,
        compute: impl FnOnce() -> Result<T, Halt>,
    ) -> Result<Option<T>, Error> {
        if self.meter.budget == 0.0 {
            return Ok(None);
        }
        match compute() {
            Ok(result) => Ok(Some(result)),
            Err(Halt::Work | Halt::Memory) if self.meter.budget.is_finite() => Ok(None),
            Err(halt) => Err(halt.into()),
        }
    }
}
