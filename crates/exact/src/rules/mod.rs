//! What a solution must obey.
//!
//! Variables and groups are the *nodes* of one graph. An edge between two variables is a conflict,
//! and one between a variable and a group makes it a member. So a part of the rules is a subgraph.

mod bounds;
mod propagation;
mod slice;

use std::borrow::Cow;

use vsets_graph_core::Graph;

pub(crate) use self::propagation::Propagation;
pub(crate) use self::slice::Slice;

/// How many members of a group a solution takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    /// One or more: the group is a clause.
    AtLeastOne,
    /// One or none. It stands for all the conflicts between its members.
    AtMostOne,
    /// Both.
    ExactlyOne,
}

impl Takes {
    pub(crate) fn needs_one(self) -> bool {
        self != Self::AtMostOne
    }

    pub(crate) fn allows_one(self) -> bool {
        self != Self::AtLeastOne
    }
}

/// A rule about several variables.
pub struct Group<Members> {
    /// How many of them a solution takes.
    pub takes: Takes,
    /// The variables.
    pub members: Members,
    /// A member that has much the same neighbours as the group. Plans keep the two together.
    pub home: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    /// Absent for a variable.
    takes: Option<Takes>,
    /// Shared by a group and its home.
    site: u32,
}

/// Variables, numbered from 0, the conflicts between them, and groups of them.
#[derive(Clone, Debug)]
pub struct Rules<'a> {
    graph: Cow<'a, Graph>,
    /// Empty if there is no group.
    nodes: Vec<Node>,
}

impl<'a> Rules<'a> {
    /// A variable for each vertex. No solution takes both ends of an edge, nor a vertex with a loop.
    pub fn new(conflicts: Cow<'a, Graph>) -> Self {
        Self { graph: conflicts, nodes: Vec::new() }
    }

    /// Rules with `conflicts` as in [`new`](Self::new), and with `groups`.
    ///
    /// # Panics
    /// If a conflict or a group names a variable that does not exist.
    pub fn with_groups<Members: IntoIterator<Item = usize>>(
        variables: usize,
        conflicts: impl IntoIterator<Item = (usize, usize)>,
        groups: impl IntoIterator<Item = Group<Members>>,
    ) -> Self {
        let mut nodes: Vec<_> =
            (0..variables as u32).map(|site| Node { takes: None, site }).collect();
        let checked = |v: usize| if v < variables { v } else { panic!("there is no variable {v}") };
        let mut edges: Vec<_> =
            conflicts.into_iter().map(|(u, v)| (checked(u), checked(v))).collect();
        for Group { takes, members, home } in groups {
            edges.extend(members.into_iter().map(|v| (checked(v), nodes.len())));
            nodes.push(Node { takes: Some(takes), site: home.unwrap_or(nodes.len()) as u32 });
        }
        Self::of_nodes(Graph::from_edges(nodes.len(), edges), nodes)
    }

    fn of_nodes(graph: Graph, nodes: Vec<Node>) -> Self {
        let has_groups = nodes.iter().any(|node| node.takes.is_some());
        Self { graph: Cow::Owned(graph), nodes: if has_groups { nodes } else { Vec::new() } }
    }

    /// The graph of the variables and the groups. With no group, that of the conflicts.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// Whether there is any group.
    pub fn has_groups(&self) -> bool {
        !self.nodes.is_empty()
    }

    /// The rule of a node of the [`graph`](Self::graph), if it is a group.
    #[inline]
    pub fn takes(&self, node: usize) -> Option<Takes> {
        self.nodes.get(node)?.takes
    }

    #[inline]
    pub(crate) fn is_variable(&self, node: usize) -> bool {
        self.takes(node).is_none()
    }

    pub(crate) fn variables(&self) -> impl Iterator<Item = usize> + Clone {
        self.graph.vertices().filter(|&v| self.is_variable(v))
    }

    pub(crate) fn groups(&self) -> impl Iterator<Item = (usize, Takes)> + Clone {
        self.nodes.iter().enumerate().filter_map(|(group, node)| Some((group, node.takes?)))
    }

    /// The variables that taking `v` rules out, some perhaps twice.
    pub(crate) fn rivals(&self, v: usize) -> impl Iterator<Item = usize> {
        let through = move |&node: &u32| match self.takes(node as usize) {
            None => (Some(node), &[][..]),
            Some(Takes::AtLeastOne) => (None, &[][..]),
            Some(_) => (None, self.graph.neighbor_slice(node as usize)),
        };
        let lists = self.graph.neighbor_slice(v).iter().map(through);
        let all = lists.flat_map(|(one, many)| one.into_iter().chain(many.iter().copied()));
        all.map(|u| u as usize).filter(move |&u| u != v)
    }

    /// Whether all variables have the same one of `weights`.
    pub(crate) fn are_alike<W: PartialEq>(&self, weights: &[W]) -> bool {
        let mut all = self.variables().map(|v| &weights[v]);
        all.next().is_some_and(|first| all.all(|weight| weight == first))
    }

    /// A number that only a group and its home share.
    pub(crate) fn site(&self, node: usize) -> u32 {
        self.nodes.get(node).map_or(node as u32, |node| node.site)
    }

    pub(crate) fn len(&self) -> usize {
        self.graph.vertex_count()
    }

    pub(crate) fn borrowed(&self) -> Rules<'_> {
        Rules { graph: Cow::Borrowed(&self.graph), nodes: self.nodes.clone() }
    }

    pub(crate) fn into_owned(self) -> Rules<'static> {
        Rules { graph: Cow::Owned(self.graph.into_owned()), nodes: self.nodes }
    }

    /// The rules among `nodes`, renumbered in that order.
    pub(crate) fn induced(&self, nodes: &[usize]) -> Rules<'static> {
        let kept = nodes.iter().map_while(|&v| self.nodes.get(v).copied());
        Rules::of_nodes(self.graph.induced(nodes), kept.collect())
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
    /// The variable that each of the first ones of `rules` stands for.
    pub open: Vec<usize>,
    /// What the open variables must obey.
    pub rules: Rules<'a>,
}
