//! Splits the solutions by deciding some variables.

use super::propagation::Propagation;
use super::{Rules, Takes};
use crate::algebra::{Semiring, Weight, product};

/// The solutions that hold all of `taken` and otherwise only variables of `open`.
///
/// Invariant: `open` is in increasing order. None of its variables is ruled out by `taken`, and
/// its groups are those that still matter.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Slice {
    pub taken: Vec<usize>,
    pub open: Vec<usize>,
}

impl Slice {
    pub fn whole(rules: &Rules<'_>) -> Self {
        Self { taken: Vec::new(), open: rules.graph().vertices().collect() }
    }

    /// Those of its solutions that make these choices for open variables, with all that follows
    /// from them decided too, unless there are plainly none.
    pub fn deciding(
        &self,
        rules: &Rules<'_>,
        choices: impl IntoIterator<Item = (usize, bool)>,
    ) -> Option<Self> {
        let state = Propagation::new(rules, &self.open, choices)?;
        let taken = self.taken.iter().chain(&state.taken).copied().collect();
        Some(Self { taken, open: state.open_nodes(rules).collect() })
    }

    /// The same solutions, without the clauses that hold all the members of another.
    pub fn without_implied(mut self, rules: &Rules<'_>) -> Self {
        let (graph, mut is_open) = (rules.graph(), vec![false; rules.len()]);
        self.open.iter().for_each(|&v| is_open[v] = true);
        let mut members = Vec::new();
        for (clause, _) in rules.groups().filter(|(_, takes)| takes.needs_one()) {
            members.clear();
            members.extend(graph.neighbors(clause).filter(|&v| is_open[clause] && is_open[v]));
            let rarest = members.iter().copied().min_by_key(|&v| graph.degree(v));
            for other in rarest.into_iter().flat_map(|v| graph.neighbors(v)) {
                let may_go = other != clause && rules.takes(other) == Some(Takes::AtLeastOne);
                if may_go && is_open[other] && graph.degree(other) >= members.len() {
                    is_open[other] = !members.iter().all(|&v| graph.has_edge(other, v));
                }
            }
        }
        self.open.retain(|&v| is_open[v]);
        self
    }

    /// Its solutions without the open variable `v`, and those with it.
    pub fn split(&self, rules: &Rules<'_>, v: usize) -> [Option<Self>; 2] {
        [false, true].map(|value| self.deciding(rules, [(v, value)]))
    }

    /// The weights of the open nodes.
    pub fn weights<W: Clone>(&self, all: &[W]) -> Vec<W> {
        self.open.iter().map(|&v| all[v].clone()).collect()
    }

    /// The product of the weights of the decided nodes.
    pub fn factor<R: Semiring>(&self, all: &[Weight<R>]) -> R {
        let mut factors: Vec<_> = all.iter().map(|weight| Some(&weight.outside)).collect();
        self.open.iter().for_each(|&v| factors[v] = None);
        self.taken.iter().for_each(|&v| factors[v] = Some(&all[v].inside));
        product(factors.into_iter().flatten().cloned())
    }
}
