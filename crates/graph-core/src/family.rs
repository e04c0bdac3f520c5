//! What is learned or taught.

use std::fmt;

use crate::{Concept, Graph, VertexSet};

/// The sets of one kind in a graph, of every size or of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Family {
    /// The kind of set.
    pub concept: Concept,
    /// If given, only the sets of exactly this many vertices belong to the family.
    pub size: Option<usize>,
}

impl Family {
    /// The sets of every size.
    pub fn all(concept: Concept) -> Self {
        Self { concept, size: None }
    }

    /// The sets of exactly `size` vertices.
    pub fn of_size(concept: Concept, size: usize) -> Self {
        Self { concept, size: Some(size) }
    }

    /// Whether `set` could belong to the family in a graph with this many `vertices`.
    pub fn concerns(self, vertices: usize, set: &VertexSet) -> bool {
        set.universe() == vertices && self.size.is_none_or(|size| size == set.len())
    }

    /// Whether `set` belongs to the family in `graph`.
    pub fn holds(self, graph: &Graph, set: &VertexSet) -> bool {
        self.concerns(graph.vertex_count(), set) && self.concept.holds(graph, set)
    }

    /// Whether single pairs decide it: a member is an independent set or the complement of one.
    pub fn is_pairwise(self) -> bool {
        matches!(self.concept, Concept::Cover | Concept::IndependentSet)
    }

    /// Whether its sets are handled by what they leave out. That turns covers into independent
    /// sets, so that one piece of code serves both.
    pub fn is_mirrored(self) -> bool {
        self.concept == Concept::Cover
    }

    /// The complement of `set` if the family [is mirrored](Self::is_mirrored), and else a copy.
    pub fn mirror(self, set: &VertexSet) -> VertexSet {
        if self.is_mirrored() { set.complement() } else { set.clone() }
    }

    /// The fixed size of the [mirrors](Self::mirror). Above `vertices`, it says that there is none.
    pub fn mirror_size(self, vertices: usize) -> Option<usize> {
        let size = self.size?;
        Some(if self.is_mirrored() && size <= vertices { vertices - size } else { size })
    }
}

/// In prose, such as `vertex covers of size 3`.
impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.concept.plural())?;
        self.size.map_or(Ok(()), |size| write!(f, " of size {size}"))
    }
}
