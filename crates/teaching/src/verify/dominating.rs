//! Dominating sets, by searching for the rival and the witness together with a SAT solver.
//!
//! Each direction first asks for a witness alone that the examples do not already settle: a
//! superset of a positive dominates, and a subset of a negative does not. If there is none, the
//! n² variables of the rival are never made.

use vsets_graph_core::{Control, Graph};

use super::{Rival, require_not_within, require_other_than};
use crate::consistent::domination::UnknownGraph;
use crate::sat::{Formula, Lit};
use crate::set_list::members;
use crate::{Error, Examples, Label};

pub fn find_rival(
    graph: &Graph,
    examples: &Examples,
    control: &Control,
) -> Result<Option<Rival>, Error> {
    for in_graph in [Label::Negative, Label::Positive] {
        let mut formula = Formula::new(control);
        let subset = formula.subset(graph.vertex_count(), examples.lesson.size)?;
        require_unsettled(&mut formula, &subset, graph, examples, in_graph)?;
        if !formula.solve()? {
            continue;
        }
        let mut unknown = UnknownGraph::new(&mut formula, examples, Some(graph))?;
        match in_graph {
            Label::Positive => require_not_dominating(&mut formula, &subset, &unknown)?,
            Label::Negative => require_dominating(&mut formula, &subset, &unknown)?,
        }
        if let Some(graph) = unknown.solve(&mut formula)? {
            return Ok(Some(Rival { graph, witness: formula.chosen(&subset) }));
        }
    }
    Ok(None)
}

/// Requires that the subset has `label` in `graph`, and that no single example says so.
fn require_unsettled(
    formula: &mut Formula,
    subset: &[Lit],
    graph: &Graph,
    examples: &Examples,
    label: Label,
) -> Result<(), Error> {
    let around = |v| graph.neighbors(v).chain([v]).map(|u| subset[u]);
    if label == Label::Positive {
        graph.vertices().try_for_each(|v| formula.require(around(v)))?;
    } else {
        let is_alone = formula.variables(subset.len());
        for v in graph.vertices() {
            around(v).try_for_each(|member| formula.require([!is_alone[v], !member]))?;
        }
        formula.require(is_alone)?;
    }
    examples.informative(label).try_for_each(|set| match (examples.lesson.size, label) {
        (Some(_), _) => require_other_than(formula, subset, set),
        (None, Label::Positive) => formula.require(members(set).map(|v| !subset[v])),
        (None, Label::Negative) => require_not_within(formula, subset, set),
    })
}

fn require_dominating(
    formula: &mut Formula,
    subset: &[Lit],
    rival: &UnknownGraph<'_>,
) -> Result<(), Error> {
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
) -> Result<(), Error> {
    let is_alone = formula.variables(subset.len());
    for (v, &alone) in is_alone.iter().enumerate() {
        formula.require([!alone, !subset[v]])?;
        for u in (0..subset.len()).filter(|&u| u != v) {
            formula.require([!alone, !subset[u], !rival.edge(u, v)])?;
        }
    }
    formula.require(is_alone)
}
