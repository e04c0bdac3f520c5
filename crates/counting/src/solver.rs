//! The exact count of a graph: reduce, split into components, and plan and run each.

use std::borrow::Cow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use vsets_graph_core::{Control, Graph, Stopped};

use crate::algebra::circuit::{Circuit, Wire};
use crate::algebra::{Semiring, Weight, product};
use crate::branching::{self, Style};
use crate::meter::{Halt, Meter};
use crate::plan::{self, Method, Plan, Setting};
use crate::precision::{Exact, Job};
use crate::reduce::{self, Reduced};
use crate::slice::Slice;

const MAX_UNPLANNED_VERTICES: usize = 12;
/// A larger part is always renumbered breadth first, which keeps neighbours close in memory.
const MAX_CACHED_VERTICES: usize = 1 << 14;

/// Which engines an exact count used, besides the reductions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Engines {
    /// Branching on vertices, which suits dense graphs.
    pub branching: bool,
    /// Dynamic programming over a tree of decisions, which suits graphs with small separators.
    pub sweep: bool,
}

impl Engines {
    pub(crate) const BRANCHING: Self = Self { branching: true, sweep: false };

    /// A short name in lower case.
    pub fn name(self) -> &'static str {
        match (self.branching, self.sweep) {
            (false, false) => "reductions",
            (true, false) => "branching",
            (false, true) => "sweep",
            (true, true) => "branching+sweep",
        }
    }
}

/// A component of what the reductions leave.
pub(crate) struct Part<'a, R> {
    pub graph: Cow<'a, Graph>,
    pub weights: Vec<Weight<R>>,
    /// The vertex of the whole graph that each vertex stands for.
    pub vertices: Vec<usize>,
}

impl<R> Part<'_, R> {
    /// Names the vertex to slice by as one of the whole graph.
    pub fn lift(&self, halt: Halt) -> Halt {
        if let Halt::Slice(pivot) = halt { Halt::Slice(self.vertices[pivot]) } else { halt }
    }
}

/// The count of a graph is this factor times the counts of these parts. The largest comes last.
pub(crate) fn split<'a, R: Semiring>(
    graph: &'a Graph,
    weights: Vec<Weight<R>>,
    control: &Control,
) -> Result<(R, Vec<Part<'a, R>>), Stopped> {
    let Reduced { vertices, weights, factor } = reduce::exactly(graph, weights, control)?;
    let rest = induced(graph, &vertices);
    let mut components: Vec<_> = rest.components().collect();
    if components.len() == 1 && vertices.len() <= MAX_CACHED_VERTICES {
        return Ok((factor, vec![Part { graph: rest, weights, vertices }]));
    }
    components.sort_by_key(Vec::len);
    let part = |members: Vec<usize>| Part {
        graph: Cow::Owned(rest.induced(&members)),
        weights: members.iter().map(|&v| weights[v].clone()).collect(),
        vertices: members.iter().map(|&v| vertices[v]).collect(),
    };
    Ok((factor, components.into_iter().map(part).collect()))
}

/// The subgraph on `vertices`, which are in increasing order. All of them need no copy.
pub(crate) fn induced<'a>(graph: &'a Graph, vertices: &[usize]) -> Cow<'a, Graph> {
    match vertices.len() == graph.vertex_count() {
        true => Cow::Borrowed(graph),
        false => Cow::Owned(graph.induced(vertices)),
    }
}

pub(crate) struct Solver<'a> {
    pub meter: Meter<'a>,
    branched: AtomicBool,
    swept: AtomicBool,
}

impl<'a> Solver<'a> {
    pub fn new(meter: Meter<'a>) -> Self {
        Self { meter, branched: false.into(), swept: false.into() }
    }

    pub fn engines(&self) -> Engines {
        Engines { branching: self.branched.load(Relaxed), sweep: self.swept.load(Relaxed) }
    }

    /// Notes that an engine has run.
    pub fn note_use(&self, method: &Method) {
        let used = if matches!(method, Method::Branching) { &self.branched } else { &self.swept };
        if !used.load(Relaxed) {
            used.store(true, Relaxed);
        }
    }

    /// Runs `compute` with a budget of its own, which does not count against this one.
    pub fn within<T>(
        &self,
        budget: f64,
        compute: impl FnOnce(&Solver<'_>) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        if budget <= 0.0 {
            return Err(Halt::Work);
        }
        let inner = Solver::new(Meter::new(self.meter.control, budget, self.meter.memory_limit));
        let result = compute(&inner)?;
        self.branched.fetch_or(inner.engines().branching, Relaxed);
        self.swept.fetch_or(inner.engines().sweep, Relaxed);
        Ok(result)
    }

    /// Counts any graph, in slices if the memory requires.
    pub fn count<R: Exact>(&self, graph: &Graph, weights: Vec<Weight<R>>) -> Result<R, Halt> {
        if let Some(count) = self.count_small(graph, &weights) {
            return count;
        }
        let (factor, parts) = split(graph, weights, self.meter.control)?;
        let counts: Result<Vec<R>, _> = parts.iter().map(|part| self.count_part(part)).collect();
        Ok(product(counts?).times(&factor))
    }

    /// Counts one part, in slices if the memory requires.
    pub fn count_part<R: Exact>(&self, part: &Part<'_, R>) -> Result<R, Halt> {
        let pivot = match self.count_whole_part(part) {
            Err(Halt::Slice(pivot)) => pivot,
            done => return done,
        };
        let mut sum = R::zero();
        let halves = Slice::whole(&part.graph).split(&part.graph, false, pivot);
        Slice::refine(halves.into(), &part.graph, false, &self.meter, |slice| {
            let count =
                self.count_whole(&part.graph.induced(&slice.open), slice.weights(&part.weights))?;
            sum.absorb(count.times(&slice.factor(&part.weights)));
            Ok(())
        })?;
        Ok(sum)
    }

    /// The circuit of a graph's independent sets and its output, or a vertex to slice it by.
    pub fn record(&self, graph: &Graph) -> Result<(Circuit, Wire), Halt> {
        let (circuit, output) =
            Circuit::record(graph.vertex_count(), |wires| self.count_whole(graph, wires));
        match output {
            // Many small parts have filled the memory between them.
            Err(Halt::Memory) => Err(graph
                .vertices()
                .find(|&v| !graph.has_loop(v))
                .map_or(Halt::Memory, Halt::Slice)),
            output => Ok((circuit, output?)),
        }
    }

    /// Counts any graph, or names a vertex to slice it by.
    fn count_whole<R: Exact>(&self, graph: &Graph, weights: Vec<Weight<R>>) -> Result<R, Halt> {
        if let Some(count) = self.count_small(graph, &weights) {
            return count;
        }
        let (factor, parts) = split(graph, weights, self.meter.control)?;
        // The largest goes first, as it is the one most likely not to fit.
        let counts = (parts.iter().rev())
            .map(|part| self.count_whole_part(part).map_err(|halt| part.lift(halt)));
        Ok(product(counts.collect::<Result<Vec<R>, _>>()?).times(&factor))
    }

    /// Counts a graph that is too small for reductions and plans to pay.
    fn count_small<R: Exact>(
        &self,
        graph: &Graph,
        weights: &[Weight<R>],
    ) -> Option<Result<R, Halt>> {
        (graph.vertex_count() <= MAX_UNPLANNED_VERTICES && graph.loops().len() == 0).then(|| {
            self.note_use(&Method::Branching);
            branching::count(graph, weights, false, &self.meter)
        })
    }

    /// The plan for a part, and the words that its integers need.
    pub fn plan<R: Exact>(
        &self,
        part: &Part<'_, R>,
        searchers: usize,
    ) -> Result<(Plan, usize), Halt> {
        let precision = R::precision(&part.graph, &part.weights);
        let (style, bytes_per_tick) = (Style::of(&part.weights), R::BYTES_PER_TICK);
        let setting =
            Setting { bytes_per_tick, searchers, ..self.setting(style, precision.value_bytes) };
        Ok((self.plan_for(&part.graph, &setting)?, precision.words))
    }

    /// What a plan has to suit, if it is for this run alone and nothing is recorded.
    pub fn setting(&self, style: Style, value_bytes: usize) -> Setting<'a> {
        Setting {
            style,
            value_bytes,
            bytes_per_tick: 0.0,
            budget: self.meter.ticks_left(),
            memory_limit: self.meter.memory_limit as f64,
            searchers: 1,
            control: self.meter.control,
        }
    }

    /// The plan for a connected graph with no loop, if one is within the budget.
    pub fn plan_for(&self, graph: &Graph, setting: &Setting<'_>) -> Result<Plan, Halt> {
        let plan = plan::plan(graph, setting);
        self.meter.spend::<f64>(plan.search_ticks as u64)?;
        if plan.ticks > setting.budget { Err(Halt::Work) } else { Ok(plan) }
    }

    fn count_whole_part<R: Exact>(&self, part: &Part<'_, R>) -> Result<R, Halt> {
        if let Some(count) = self.count_small(&part.graph, &part.weights) {
            return count;
        }
        let (plan, words) = self.plan(part, 1)?;
        self.carry_out(&part.graph, &plan, |job| R::run(job, &part.weights, words))
    }

    /// Has `run` carry out a plan, or names a vertex to slice its graph by.
    pub fn carry_out<T>(
        &self,
        graph: &Graph,
        plan: &Plan,
        run: impl FnOnce(Job<'_>) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        self.meter.announce(plan.ticks, plan.bytes);
        // A prediction that is a little too high should not cost a slicing.
        if plan.ticks.is_infinite() || plan.bytes > 2.0 * self.meter.memory_limit as f64 {
            return Err(Halt::Slice(plan.pivots[0]));
        }
        self.note_use(&plan.method);
        let result = run(Job { graph, plan, meter: &self.meter });
        result.map_err(|halt| if halt == Halt::Memory { Halt::Slice(plan.pivots[0]) } else { halt })
    }
}
