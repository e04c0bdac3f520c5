//! Every question as one about the independent sets of a graph with no zero weight.
//!
//! A cover is the complement of an independent set, and a clique is an independent set of the
//! complement. A vertex of weight zero is never a member, which decides it from the start.

use std::borrow::Cow;
use std::collections::BTreeSet;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};
use vsets_graph_core::{Control, Graph, VertexSet};

use crate::algebra::{Weight, ln_magnitude, lowest_terms, product};
use crate::meter::{Halt, Meter, TICKS_PER_SECOND};
use crate::slice::Slice;
use crate::solver::{Engines, Solver, induced};
use crate::{Error, Method, Options, Question, Rational, Sets, Weights, cliques};

/// The complement is built if the graph has this share of all edges, or this few vertices.
const DENSE_SHARE: usize = 10;
const MAX_COMPLEMENTED_VERTICES: usize = 64;
/// Neighbourhoods of this size take microseconds.
const MAX_PERIPHERAL_DEGREE: usize = 40;
/// Multiplying up a number of this length takes a few seconds.
const MAX_BUDGETED_BITS: u64 = 3_000_000;
/// Tables get this part of the memory limit. The rest is for their copies and for the allocator.
const TABLE_SHARE: f64 = 0.5;
/// What the graph, its reductions and its plan take, for each vertex and each edge.
const BYTES_PER_ELEMENT: usize = 100;
const MIN_TABLE_BYTES: usize = 1 << 20;

pub(crate) struct Instance<'a> {
    pub graph: Cow<'a, Graph>,
    /// Whether the sets are the cliques of `graph`, which is too sparse to complement.
    pub cliques: bool,
    /// Whether the question is about the complements of the sets.
    pub mirrored: bool,
    /// The number of the question's vertices.
    pub universe: usize,
    /// The question's vertex for each vertex here.
    pub vertices: Vec<usize>,
    /// The question's vertices that are in every independent set.
    pub forced: Vec<usize>,
    /// The question's weight of each vertex here, unless they are all one.
    weights: Option<Vec<Rational>>,
    /// What the decided vertices contribute.
    pub constant: Rational,
}

/// Integer weights whose count, over `denominator`, is the count of the instance's own vertices.
pub(crate) struct Scaled {
    pub weights: Vec<Weight<BigInt>>,
    pub denominator: BigInt,
}

impl<'a> Instance<'a> {
    pub fn new(question: &Question<'a>) -> Result<Self, Error> {
        let Question { graph, of, weights } = *question;
        let n = graph.vertex_count();
        let mut weights = match weights {
            Weights::Unit => None,
            Weights::Fugacity(weight) => Some(vec![weight.clone(); n]),
            Weights::PerVertex(weights) if weights.len() == n => Some(weights.clone()),
            Weights::PerVertex(weights) => {
                return Err(
                    vsets_sis::Error::WeightCount { weights: weights.len(), vertices: n }.into()
                );
            }
        };
        let mirrored = of == Sets::Covers;
        let (mut forced, mut constant) = (Vec::new(), Rational::one());
        let mut vertices: Vec<usize> = graph.vertices().collect();
        if let Some(weights) = &mut weights {
            let mut open: Vec<bool> = weights.iter().map(|weight| !weight.is_zero()).collect();
            if mirrored {
                forced.extend(graph.vertices().filter(|&v| !open[v]));
                let looped = forced.iter().copied().filter(|&v| graph.has_loop(v));
                let mut members: Vec<usize> =
                    forced.iter().flat_map(|&v| graph.neighbors(v)).chain(looped).collect();
                members.sort_unstable();
                members.dedup();
                members.iter().for_each(|&v| open[v] = false);
                let of_members = |part: fn(&Rational) -> &BigInt| {
                    product(members.iter().map(|&v| part(&weights[v]).clone()))
                };
                constant = Rational::new(of_members(Rational::numer), of_members(Rational::denom));
            }
            vertices.retain(|&v| open[v]);
            *weights = vertices.iter().map(|&v| std::mem::take(&mut weights[v])).collect();
        }
        let graph = induced(graph, &vertices);
        let cliques = of == Sets::Cliques;
        let mut instance =
            Self { graph, cliques, mirrored, universe: n, vertices, forced, weights, constant };
        if n <= MAX_COMPLEMENTED_VERTICES || instance.graph.edge_count() * DENSE_SHARE >= n * n / 2
        {
            instance.complement();
        }
        Ok(instance)
    }

    fn complement(&mut self) {
        if std::mem::take(&mut self.cliques) {
            self.graph = Cow::Owned(self.graph.complement());
        }
    }

    /// Whether the count has too many digits to work out within any budget of seconds.
    pub fn is_too_long(&self) -> bool {
        let bits = |weight: &Rational| weight.numer().bits().max(weight.denom().bits());
        self.weights
            .as_ref()
            .map_or(self.vertices.len() as u64, |weights| weights.iter().map(bits).sum())
            > MAX_BUDGETED_BITS
    }

    /// Counts the cliques outside the dense core exactly, and puts one isolated vertex of their
    /// weight in their place. Only the total is still the question's afterwards.
    pub fn fold_sparse_cliques(
        &mut self,
        options: &Options,
        control: &Control,
    ) -> Result<(), Error> {
        if !self.cliques {
            return Ok(());
        }
        let mut core = Vec::new();
        let periphery = |mut slices: Vec<Slice>| {
            let dense = slices.iter().position(|slice| slice.open.len() > MAX_PERIPHERAL_DEGREE);
            core.extend(
                slices.drain(dense.unwrap_or(slices.len())..).flat_map(|slice| slice.taken),
            );
            slices.retain(|slice| !slice.taken.is_empty());
            slices
        };
        let solver = self.solver_with_budget(f64::INFINITY, options, control);
        let (count, divisor) =
            cliques::count(&self.graph, &self.scaled().weights, periphery, &solver)?;
        if !count.is_zero() {
            let all = self.member_weights();
            let weights =
                core.iter().map(|&v| all[v].clone()).chain([Rational::new(count, divisor)]);
            self.weights = Some(weights.collect());
            self.graph =
                Cow::Owned(Graph::from_edges(core.len() + 1, self.graph.induced(&core).edges()));
            self.vertices = self.graph.vertices().collect();
        }
        Ok(())
    }

    pub fn has_negative_weight(&self) -> bool {
        self.constant.is_negative() || self.weights.iter().flatten().any(Signed::is_negative)
    }

    /// The weight that all vertices share, if there is one.
    pub fn common_weight(&self) -> Option<Rational> {
        let mut weights = self.weights.iter().flatten();
        let first = weights.next().cloned().unwrap_or_else(Rational::one);
        weights.all(|weight| *weight == first).then_some(first)
    }

    /// Turns the size of a set of the question into that of the set here, and back.
    pub fn mirror_size(&self, size: usize) -> Option<usize> {
        if self.mirrored {
            (self.universe - self.forced.len()).checked_sub(size)
        } else {
            Some(size)
        }
    }

    /// The set of the question that these `members` here stand for.
    pub fn lift(&self, members: impl IntoIterator<Item = usize>) -> VertexSet {
        let members =
            members.into_iter().map(|v| self.vertices[v]).chain(self.forced.iter().copied());
        let set = VertexSet::from_vertices(self.universe, members);
        if self.mirrored { set.complement() } else { set }
    }

    /// The weight of each vertex as a member of the sets here.
    pub fn member_weights(&self) -> Vec<Rational> {
        match &self.weights {
            None => vec![Rational::one(); self.vertices.len()],
            Some(weights) if self.mirrored => weights.iter().map(Rational::recip).collect(),
            Some(weights) => weights.clone(),
        }
    }

    /// Slices that hold each set once, and whose conflicts fit the memory.
    pub fn slices(&self) -> Vec<Slice> {
        if self.cliques { Slice::of_cliques(&self.graph) } else { vec![Slice::whole(&self.graph)] }
    }

    /// Fails unless the weights make a probability distribution.
    pub fn require_distribution(&self) -> Result<(), Error> {
        if self.has_negative_weight() {
            Err(Error::NegativeWeight)
        } else if self.constant.is_zero() {
            Err(Error::NoSets)
        } else {
            Ok(())
        }
    }

    /// A solver with the budget that `options` give to an exact answer.
    pub fn solver<'b>(&self, options: &Options, control: &'b Control) -> Result<Solver<'b>, Error> {
        options.estimate.validate()?;
        let budget = match options.method {
            Method::Auto if !self.has_negative_weight() => options.exact_seconds * TICKS_PER_SECOND,
            Method::Auto | Method::Exact => f64::INFINITY,
            _ if self.has_negative_weight() => return Err(Error::NegativeWeight),
            Method::Estimate | Method::Sequential => 0.0,
        };
        Ok(self.solver_with_budget(budget, options, control))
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
        if solver.meter.budget == 0.0 {
            return Ok(None);
        }
        match compute(&solver) {
            Ok(result) => Ok(Some((result, solver.engines()))),
            Err(Halt::Work | Halt::Memory) if solver.meter.budget.is_finite() => Ok(None),
            Err(halt) => Err(halt.into()),
        }
    }

    pub fn solver_with_budget<'b>(
        &self,
        budget: f64,
        options: &Options,
        control: &'b Control,
    ) -> Solver<'b> {
        let fixed = BYTES_PER_ELEMENT * (self.graph.vertex_count() + self.graph.edge_count() / 4);
        let tables = (options.memory_limit.saturating_sub(fixed) as f64 * TABLE_SHARE) as usize;
        Solver::new(Meter::new(control, budget, tables.max(MIN_TABLE_BYTES).max(fixed)))
    }

    /// For the cliques of a sparse graph, all vertices get the same outside weight.
    pub fn scaled(&self) -> Scaled {
        let Some(weights) = &self.weights else {
            let weights = vec![Weight::of_member(BigInt::one()); self.vertices.len()];
            return Scaled { weights, denominator: BigInt::one() };
        };
        if self.cliques {
            let common =
                weights.iter().fold(BigInt::one(), |common, weight| common.lcm(weight.denom()));
            let scale = |weight: &Rational| Weight {
                outside: common.clone(),
                inside: weight.numer() * (&common / weight.denom()),
            };
            return Scaled {
                weights: weights.iter().map(scale).collect(),
                denominator: BigInt::one(),
            };
        }
        let scale = |weight: &Rational| {
            let (member, other) = (weight.numer().clone(), weight.denom().clone());
            match self.mirrored {
                true => Weight { outside: member, inside: other },
                false => Weight { outside: other, inside: member },
            }
        };
        let denominator = product(weights.iter().map(|weight| weight.denom().clone()));
        Scaled { weights: weights.iter().map(scale).collect(), denominator }
    }

    /// The question's count, given that of the scaled weights.
    pub fn unscaled(&self, count: BigInt, denominator: &BigInt) -> Rational {
        let denominators =
            self.weights.iter().flatten().chain([&self.constant]).map(Rational::denom);
        let hints = denominators.filter(|_| !denominator.is_one()).collect::<BTreeSet<_>>();
        lowest_terms(count * self.constant.numer(), denominator * self.constant.denom(), hints)
    }

    /// The form that the estimators take: the logarithm of each vertex's weight in the
    /// independent set, and of a factor. Afterwards `graph` is the one that they run on.
    pub fn prepare_estimate(&mut self, options: &Options) -> Result<(Vec<f64>, f64), Error> {
        // The estimators hold the adjacency several times over.
        if self.cliques && self.vertices.len().pow(2) * 16 > options.memory_limit {
            return Err(Error::ComplementTooLarge);
        }
        self.complement();
        let mut ln_weights = vec![0.0; self.vertices.len()];
        let mut ln_factor = ln_of(&self.constant);
        for (ln_weight, weight) in ln_weights.iter_mut().zip(self.weights.iter().flatten()) {
            *ln_weight = ln_of(weight);
            if self.mirrored {
                ln_factor += *ln_weight;
                *ln_weight = -*ln_weight;
            }
        }
        Ok((ln_weights, ln_factor))
    }
}

/// The natural logarithm of the magnitude of a fraction, also far past the range of a float.
pub fn ln_of(value: &Rational) -> f64 {
    ln_magnitude(value.numer()) - ln_magnitude(value.denom())
}
