//! Section 3 of Evans, Fellows, Clark and Wallis, "Algorithms for Learning and Teaching Sets of
//! Vertices in Graphs".

use vsets_graph_core::search::{Subsets, binomial};
use vsets_graph_core::{Concept, Control, Family, Graph, Stopped, VertexSet};

use super::check_volume;
use crate::set_list::members;
use crate::{Error, Examples, Label, Rival, SetList, scope};

/// The paper's examples, made one at a time in O(n) memory.
///
/// They are the C(n, 2) pairs for independent sets (Theorem 3.2), their complements for covers
/// (Theorem 3.1), and all C(n, k) sets for a fixed size k.
#[derive(Clone, Copy, Debug)]
pub struct PaperExamples<'a> {
    graph: &'a Graph,
    family: Family,
    listed_size: usize,
}

impl<'a> PaperExamples<'a> {
    /// Whether the paper has a construction: it has none for dominating sets of every size.
    pub fn exist_for(family: Family) -> bool {
        family.size.is_some() || family.concept != Concept::DominatingSet
    }

    /// Prepares the examples.
    ///
    /// # Errors
    /// [`Error::OverLimit`] if they would list more than `max_volume` vertices in all, and
    /// [`Error::Unsupported`] unless they [`exist_for`](Self::exist_for) the family.
    pub fn new(graph: &'a Graph, family: Family, max_volume: u64) -> Result<Self, Error> {
        scope::check_on(family, graph)?;
        if !Self::exist_for(family) {
            return Err(Error::Unsupported(family.concept));
        }
        let n = graph.vertex_count();
        let listed_size = family.mirror_size(n).unwrap_or(2);
        let count = binomial(n, listed_size);
        check_volume(count * listed_size as f64, max_volume, || {
            let amount = match count {
                ..1e12 => format!(" = {count}"),
                f64::INFINITY => String::new(),
                _ => format!(" ≈ {count:.2e}"),
            };
            let k = family.size.unwrap_or(2);
            format!("it takes C({n}, {k}){amount} examples that list {listed_size} vertices each")
        })?;
        Ok(Self { graph, family, listed_size })
    }

    /// Calls `visit` on each example with this label, in lexicographic order. The sets are listed
    /// as [`Family::is_mirrored`] says.
    pub fn for_each<E: From<Stopped>>(
        &self,
        label: Label,
        control: &Control,
        mut visit: impl FnMut(&[u32]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut subsets = Subsets::new(self.graph.vertex_count(), self.listed_size);
        let mut seen = 0u32;
        while let Some(set) = subsets.advance() {
            if seen.is_multiple_of(256) {
                control.check()?;
            }
            seen = seen.wrapping_add(1);
            if self.belongs(set) == (label == Label::Positive) {
                visit(set)?;
            }
        }
        Ok(())
    }

    /// All the examples, in memory.
    pub fn collect(&self, control: &Control) -> Result<Examples, Stopped> {
        let list = |label| {
            let mut list = SetList::default();
            let pushed = self.for_each::<Stopped>(label, control, |set| {
                list.push(members(set));
                Ok(())
            });
            pushed.map(|()| list)
        };
        let (positive, negative) = (list(Label::Positive)?, list(Label::Negative)?);
        Ok(Examples { positive, negative, ..Examples::new(self.family, self.graph.vertex_count()) })
    }

    fn belongs(&self, listed: &[u32]) -> bool {
        let graph = self.graph;
        let set = || VertexSet::from_vertices(graph.vertex_count(), members(listed));
        match (self.family.concept, listed) {
            (Concept::DominatingSet, _) => Concept::DominatingSet.holds(graph, &set()),
            (_, &[u, v]) => !graph.has_edge(u as usize, v as usize),
            _ => Concept::IndependentSet.holds(graph, &set()),
        }
    }
}

/// Theorem 3.3: the graph that `negatives` fail to exclude as they teach the independent sets of
/// size `k` of the complete graph on `n` vertices.
///
/// It takes a k-set that is not among them, and has every edge except those inside it. There is no
/// rival if all C(n, k) sets are there, or if `k` is below 2, where all graphs are equivalent.
pub fn complete_graph_rival(n: usize, k: usize, negatives: &SetList) -> Option<Rival> {
    if k < 2 {
        return None;
    }
    let given: rustc_hash::FxHashSet<_> = negatives.iter().collect();
    let mut subsets = Subsets::new(n, k);
    let witness = loop {
        let set = subsets.advance()?;
        if !given.contains(set) {
            break VertexSet::from_vertices(n, members(set));
        }
    };
    let edges =
        witness.missing().flat_map(|u| (0..n).filter(move |&v| v != u).map(move |v| (u, v)));
    Some(Rival { graph: Graph::from_edges(n, edges), witness })
}
