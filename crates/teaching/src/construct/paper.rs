//! Section 3 of Evans, Fellows, Clark and Wallis, "Algorithms for Learning and Teaching Sets of
//! Vertices in Graphs".

use vsets_graph_core::{Concept, Control, Graph, Stopped, VertexSet};

use super::{binomial, check_volume};
use crate::set_list::members;
use crate::{Error, Examples, Label, Lesson, Rival, SetList};

/// The paper's examples, made one at a time in O(n) memory.
///
/// They are the C(n, 2) pairs for independent sets (Theorem 3.2), their complements for covers
/// (Theorem 3.1), and all C(n, k) sets for a fixed size k.
#[derive(Clone, Copy, Debug)]
pub struct PaperExamples<'a> {
    graph: &'a Graph,
    lesson: Lesson,
    listed_size: usize,
}

impl<'a> PaperExamples<'a> {
    /// Whether the paper has a construction: it has none for dominating sets of every size.
    pub fn exist_for(lesson: Lesson) -> bool {
        lesson.size.is_some() || lesson.concept != Concept::DominatingSet
    }

    /// Prepares the examples.
    ///
    /// # Errors
    /// [`Error::OverLimit`] if they would list more than `max_volume` vertices in all, and
    /// [`Error::Unsupported`] unless they [`exist_for`](Self::exist_for) the lesson.
    pub fn new(graph: &'a Graph, lesson: Lesson, max_volume: u64) -> Result<Self, Error> {
        lesson.check_on(graph)?;
        if !Self::exist_for(lesson) {
            return Err(Error::Unsupported(lesson.concept));
        }
        let n = graph.vertex_count();
        let listed_size = lesson.listed_size(n).unwrap_or(2);
        let count = binomial(n, listed_size);
        check_volume(count * listed_size as f64, max_volume, || {
            let amount = match count {
                ..1e12 => format!(" = {count}"),
                f64::INFINITY => String::new(),
                _ => format!(" ≈ {count:.2e}"),
            };
            let k = lesson.size.unwrap_or(2);
            format!("it takes C({n}, {k}){amount} examples that list {listed_size} vertices each")
        })?;
        Ok(Self { graph, lesson, listed_size })
    }

    /// Calls `visit` on each example with this label, in lexicographic order. The sets are listed
    /// as [`Lesson::lists_complements`] says.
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
        Ok(Examples { positive, negative, ..Examples::new(self.lesson, self.graph.vertex_count()) })
    }

    fn belongs(&self, listed: &[u32]) -> bool {
        let graph = self.graph;
        let set = || VertexSet::from_vertices(graph.vertex_count(), members(listed));
        match (self.lesson.concept, listed) {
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

/// The subsets of `0..n` of one size, in lexicographic order and in one buffer.
struct Subsets {
    n: usize,
    size: usize,
    current: Option<Vec<u32>>,
}

impl Subsets {
    fn new(n: usize, size: usize) -> Self {
        Self { n, size, current: None }
    }

    fn advance(&mut self) -> Option<&[u32]> {
        let slack = self.n.checked_sub(self.size)?;
        if let Some(set) = &mut self.current {
            let at = (0..self.size).rfind(|&at| (set[at] as usize) < at + slack)?;
            let first = set[at] + 1;
            set[at..].iter_mut().zip(first..).for_each(|(member, v)| *member = v);
        }
        Some(self.current.get_or_insert_with(|| (0..self.size as u32).collect()))
    }
}
