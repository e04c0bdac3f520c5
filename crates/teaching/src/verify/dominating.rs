//! Dominating sets, by searching for the rival and the witness together with a SAT solver.
//!
//! Each direction first asks for a witness alone that the examples do not already settle. If there
//! is none, the n² variables of the rival are never made. The solver slows down with every example
//! that it must avoid, so the sets are split into regions with few examples each.

use rayon::prelude::*;
use vsets_graph_core::search::{Budget, Formula, Lit, SearchError};
use vsets_graph_core::{Control, Graph};

use super::region::Region;
use super::{Rival, require_not_within, require_other_than};
use crate::consistent::domination::UnknownGraph;
use crate::set_list::members;
use crate::{Error, Examples, Label};

pub fn find_rival(
    graph: &Graph,
    examples: &Examples,
    control: &Control,
) -> Result<Option<Rival>, Error> {
    for label in [Label::Negative, Label::Positive] {
        let witnesses = Witnesses { graph, size: examples.family.size, label, control };
        let whole = Region::whole(examples.informative(label).collect());
        let regions = match (witnesses.size, label) {
            // A negative settles all its subsets, which lie in other regions too.
            (None, Label::Negative) => vec![whole],
            _ => whole.split(graph.vertex_count(), control)?,
        };
        let if_unsettled = |region| {
            let (mut formula, _) = witnesses.encode(std::slice::from_ref(&region))?;
            Ok(formula.solve()?.then_some(region))
        };
        let unsettled = regions.into_par_iter().map(if_unsettled).filter_map(Result::transpose);
        let unsettled: Vec<_> = unsettled.collect::<Result<_, Error>>()?;
        if unsettled.is_empty() {
            continue;
        }
        let (mut formula, subset) = witnesses.encode(&unsettled)?;
        let mut unknown = UnknownGraph::new(&mut formula, examples, Some(graph))?;
        match label {
            Label::Positive => require_not_dominating(&mut formula, &subset, &unknown)?,
            Label::Negative => require_dominating(&mut formula, &subset, &unknown)?,
        }
        if let Some(graph) = unknown.solve(&mut formula)? {
            return Ok(Some(Rival { graph, witness: formula.chosen(&subset) }));
        }
    }
    Ok(None)
}

/// The sets that have `label` in `graph`, and might have the other in a rival.
struct Witnesses<'a> {
    graph: &'a Graph,
    size: Option<usize>,
    label: Label,
    control: &'a Control,
}

impl Witnesses<'_> {
    /// A formula for such a set that lies in one of the `regions`, and that no example settles.
    fn encode(&self, regions: &[Region<'_>]) -> Result<(Formula, Vec<Lit>), Error> {
        let mut formula = Formula::new(Budget::unlimited(self.control));
        let subset = formula.subset(self.graph.vertex_count(), self.size)?;
        self.require_label(&mut formula, &subset)?;
        Region::require_any(&mut formula, &subset, regions)?;
        for set in regions.iter().flat_map(Region::sets) {
            match (self.size, self.label) {
                (Some(_), _) => require_other_than(&mut formula, &subset, set)?,
                (None, Label::Positive) => formula.require(members(set).map(|v| !subset[v]))?,
                (None, Label::Negative) => require_not_within(&mut formula, &subset, set)?,
            }
        }
        Ok((formula, subset))
    }

    fn require_label(&self, formula: &mut Formula, subset: &[Lit]) -> Result<(), SearchError> {
        let graph = self.graph;
        let around = |v| graph.neighbors(v).chain([v]);
        if self.label == Label::Negative {
            let is_alone = formula.variables(subset.len());
            for v in graph.vertices() {
                around(v).try_for_each(|u| formula.require([!is_alone[v], !subset[u]]))?;
            }
            return formula.require(is_alone);
        }
        graph.vertices().try_for_each(|v| formula.require(around(v).map(|u| subset[u])))?;
        if self.size.is_none() {
            // A rival that loses a dominating set loses a minimal one, in which each member is the
            // only one around some vertex. That holds a positive only by being equal to it.
            let has_one = formula.variables(subset.len());
            for v in graph.vertices() {
                formula.require_at_most_one(has_one[v], around(v).map(|u| subset[u]))?;
                formula.require(around(v).map(|u| has_one[u]).chain([!subset[v]]))?;
            }
        }
        Ok(())
    }
}

fn require_dominating(
    formula: &mut Formula,
    subset: &[Lit],
    rival: &UnknownGraph<'_>,
) -> Result<(), SearchError> {
    for v in 0..subset.len() {
        let mut dominators = vec![subset[v]];
        for u in (0..subset.len()).filter(|&u| u != v) {
            let dominates = formula.variable();
            formula.require([!dominates, subset[u]])?;
            formula.require([!dominates, rival.edge(u, v)])?;
            dominators.push(dominates);
        }
        formula.require(dominators)?;
    }
    Ok(())
}

fn require_not_dominating(
    formula: &mut Formula,
    subset: &[Lit],
    rival: &UnknownGraph<'_>,
) -> Result<(), SearchError> {
    let is_alone = formula.variables(subset.len());
    for (v, &alone) in is_alone.iter().enumerate() {
        formula.require([!alone, !subset[v]])?;
        for u in (0..subset.len()).filter(|&u| u != v) {
            formula.require([!alone, !subset[u], !rival.edge(u, v)])?;
        }
    }
    formula.require(is_alone)
}
