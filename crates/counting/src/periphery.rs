//! The cliques of a sparse graph that reach outside its dense core.
//!
//! They are always counted exactly. Only the core can be hard, and only it is ever complemented.

use std::borrow::Cow;

use num_bigint::BigInt;
use num_traits::Zero;
use vsets_graph_core::Graph;

use crate::cliques::Cliques;
use crate::instance::Instance;
use crate::meter::Halt;
use crate::remainder::complement;
use crate::scale::Scale;
use crate::solver::Solver;
use crate::{Error, Options, Rational};

/// Neighbourhoods of this size take microseconds.
const MAX_PERIPHERAL_DEGREE: usize = 40;

pub(crate) struct Periphery<'a> {
    instance: &'a Instance<'a>,
    cliques: Cliques<'a, BigInt>,
    scale: Scale,
    /// The slices from this one on are the core.
    core: usize,
    /// The scaled count of those before it, without the empty clique.
    count: BigInt,
}

impl<'a> Periphery<'a> {
    /// Counts it, whatever the solver's budget.
    pub fn count(instance: &'a Instance<'a>, solver: &Solver<'_>) -> Result<Self, Halt> {
        let (weights, scale) = instance.scaled();
        let cliques = Cliques::new(&instance.graph, weights);
        let slices = &cliques.slices;
        let core =
            slices.iter().take_while(|slice| slice.open.len() <= MAX_PERIPHERAL_DEGREE).count();
        let count =
            solver.within(f64::INFINITY, |solver| cliques.count(&slices[1..core], solver))?;
        Ok(Self { instance, scale: scale.over(cliques.divisor()), cliques, core, count })
    }

    /// The question's total.
    pub fn with_core(&self, solver: &Solver<'_>) -> Result<Rational, Halt> {
        let core = self.cliques.count(&self.cliques.slices[self.core..], solver)?;
        Ok(self.scale.apply(core + &self.count + self.cliques.divisor()))
    }

    /// An instance with the same total: the core, and one vertex in place of the periphery.
    pub fn folded(self, options: &Options) -> Result<Instance<'static>, Error> {
        let core: Vec<usize> =
            self.cliques.slices[self.core..].iter().map(|slice| slice.taken[0]).collect();
        let all = self.instance.member_weights();
        let periphery = (!self.count.is_zero()).then(|| self.scale.apply(self.count));
        let weights: Vec<Rational> =
            core.iter().map(|&v| all[v].clone()).chain(periphery).collect();
        let graph = Graph::from_edges(weights.len(), self.instance.graph.induced(&core).edges());
        Ok(Instance {
            graph: Cow::Owned(complement(&graph, options)?),
            cliques: false,
            mirrored: false,
            universe: weights.len(),
            vertices: graph.vertices().collect(),
            forced: Vec::new(),
            weights: Some(weights),
            constant: self.instance.constant.clone(),
        })
    }
}
