//! What makes a set optimal: the sum of its members' weights, as integers.

use std::borrow::Cow::Owned;

use vsets_exact::{BigInt, Members, Model, Rational, Rules, Weights, common_denominator};
use vsets_graph_core::{Control, Graph, search};

use crate::answer::Error;
use crate::kinds::Sets;

/// The gains are small enough to add up in an `i128`.
const MAX_BITS: u64 = 90;

pub(crate) struct Objective {
    /// The weight of each possible member, times `unit`.
    gains: Vec<i128>,
    /// It is negative if the lightest sets are the best.
    unit: BigInt,
}

impl Objective {
    pub fn new(graph: &Graph, of: Sets, weights: &Weights) -> Result<Self, Error> {
        if matches!(weights, Weights::InAndOut(_)) {
            return Err(Error::NotWithOptimal("weights of literals"));
        }
        let all = (0..of.concept().universe(graph)).map(|member| weights.of(member)[0]);
        let unit: BigInt =
            common_denominator(all.clone()) * if of.is_minimised() { -1i32 } else { 1 };
        let gain = |weight: &Rational| {
            let gain =
                Some(weight.numer() * &unit / weight.denom()).filter(|it| it.bits() <= MAX_BITS);
            gain.and_then(|gain| i128::try_from(gain).ok()).ok_or(Error::WeightsTooLong)
        };
        Ok(Self { gains: all.map(gain).collect::<Result<_, _>>()?, unit })
    }

    /// The total weight of a set of this `gain`.
    pub fn value(&self, gain: i128) -> Rational {
        Rational::new(gain.into(), self.unit.clone())
    }

    /// The model of the optimal sets.
    pub fn model<'a>(
        &self,
        graph: &'a Graph,
        of: Sets,
        control: &Control,
    ) -> Result<Model<'a>, Error> {
        let sign = if of.is_minimised() { -1 } else { 1 };
        // If every member adds weight, an optimal set is maximal, or minimal, anyway.
        let of = match of {
            _ if self.gains.iter().any(|&gain| sign * gain <= 0) => of,
            Sets::MinimalCovers => Sets::Covers,
            Sets::MaximalIndependentSets => Sets::IndependentSets,
            Sets::MaximalCliques => Sets::Cliques,
            Sets::MaximalMatchings => Sets::Matchings,
            _ => of,
        };
        let weights: Result<Vec<u64>, _> =
            self.gains.iter().map(|&gain| u64::try_from(sign * gain)).collect();
        let model = match (of, weights) {
            (Sets::Covers | Sets::IndependentSets, Ok(weights)) => {
                // A loop keeps a vertex out of every independent set.
                let never = search::never_heaviest(graph, &weights, control)?;
                let loops = never.into_iter().chain(graph.loops()).map(|v| (v, v));
                let rules =
                    Rules::new(Owned(Graph::from_edges(weights.len(), graph.edges().chain(loops))));
                let members = if of == Sets::Covers { Members::Left } else { Members::Taken };
                Model::new(rules, weights.len(), members, Owned(Weights::Unit))
            }
            _ => of.model(graph, &Weights::Unit),
        };
        Ok(model.maximising(self.gains.clone()))
    }
}
