//! What a solution must obey, and how deciding some variables splits the solutions.

use std::borrow::Cow;

use vsets_graph_core::Graph;

use crate::algebra::{Semiring, Weight, product};

/// Variables, numbered from 0, and the conflicts between them.
#[derive(Clone, Debug)]
pub struct Rules<'a> {
    graph: Cow<'a, Graph>,
}

impl<'a> Rules<'a> {
    /// A variable for each vertex. No solution takes both ends of an edge, nor a vertex with a loop.
    pub fn new(conflicts: Cow<'a, Graph>) -> Self {
        Self { graph: conflicts }
    }

    /// The graph of the conflicts.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    pub(crate) fn len(&self) -> usize {
        self.graph.vertex_count()
    }

    pub(crate) fn borrowed(&self) -> Rules<'_> {
        Rules::new(Cow::Borrowed(&self.graph))
    }

    pub(crate) fn into_owned(self) -> Rules<'static> {
        Rules::new(Cow::Owned(self.graph.into_owned()))
    }

    /// The rules among `nodes`, renumbered in that order.
    pub(crate) fn induced(&self, nodes: &[usize]) -> Rules<'static> {
        Rules::new(Cow::Owned(self.graph.induced(nodes)))
    }

    /// Like [`induced`](Self::induced) for nodes in increasing order. All of them need no copy.
    pub(crate) fn keep(self, nodes: &[usize]) -> Self {
        if nodes.len() == self.len() { self } else { self.induced(nodes) }
    }
}

/// Solutions that are too many to state as one set of [`Rules`], as cases that share none.
///
/// The variables of a case that it neither takes nor leaves open are out.
pub trait Cases: Send + Sync {
    /// The number of cases.
    fn count(&self) -> usize;
    /// No case takes and leaves open more variables than this.
    fn largest(&self) -> usize;
    /// One of the cases. It has no loop.
    fn case(&self, index: usize) -> Case<'static>;
}

/// The solutions that hold all of `taken`, and a solution of `rules`.
pub struct Case<'a> {
    /// The variables in every solution.
    pub taken: Vec<usize>,
    /// The variable that each one of `rules` stands for.
    pub open: Vec<usize>,
    /// What the open variables must obey.
    pub rules: Rules<'a>,
}

/// The solutions that hold all of `taken` and otherwise only nodes of `open`.
///
/// Invariant: `open` is in increasing order, and none of it conflicts with `taken`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Slice {
    pub taken: Vec<usize>,
    pub open: Vec<usize>,
}

impl Slice {
    pub fn whole(rules: &Rules<'_>) -> Self {
        Self { taken: Vec::new(), open: rules.graph.vertices().collect() }
    }

    /// Those of its solutions that make these choices for open variables, unless there are none.
    pub fn deciding(
        &self,
        rules: &Rules<'_>,
        choices: impl IntoIterator<Item = (usize, bool)>,
    ) -> Option<Self> {
        let mut values = vec![None; rules.len()];
        let mut pending: Vec<_> = choices.into_iter().collect();
        let mut taken = self.taken.clone();
        while let Some((v, value)) = pending.pop() {
            match values[v].replace(value) {
                Some(earlier) if earlier != value => return None,
                None if value => {
                    taken.push(v);
                    pending.extend(rules.graph.neighbors(v).map(|u| (u, false)));
                }
                _ => {}
            }
        }
        let open = self.open.iter().copied().filter(|&v| values[v].is_none()).collect();
        Some(Self { taken, open })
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
