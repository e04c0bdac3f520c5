//! From the learner's choices to the sets that are tested.
//!
//! The learner always looks for minimal failing *choices*. Choosing an item turns it on or, when
//! looking for needs, off. Requirements then force more choices, and pinned items are never chosen.

use vsets_graph_core::VertexSet;

use super::{Goal, Options};

pub struct Space {
    goal: Goal,
    /// The items that can be chosen: neither pinned nor required by a pinned one.
    pub free: VertexSet,
    forces: Vec<Vec<usize>>,
    forced_by: Vec<Vec<usize>>,
}

impl Space {
    pub fn new(items: usize, options: &Options) -> Self {
        let (mut requires, mut required_by) = (vec![Vec::new(); items], vec![Vec::new(); items]);
        for &(item, requirement) in &options.requirements {
            requires[item].push(requirement);
            required_by[requirement].push(item);
        }
        let free = reach(&requires, options.pinned.iter().copied()).complement();
        let (forces, forced_by) = match options.goal {
            Goal::Conflicts => (requires, required_by),
            Goal::Needs => (required_by, requires),
        };
        Self { goal: options.goal, free, forces, forced_by }
    }

    pub fn set_of(&self, items: &[usize]) -> VertexSet {
        VertexSet::from_vertices(self.free.universe(), items.iter().copied())
    }

    /// The choice with all that it forces.
    pub fn closure(&self, choice: &VertexSet) -> VertexSet {
        self.free_part(reach(&self.forces, choice.iter()))
    }

    /// The items whose closure holds `item`.
    pub fn forcing(&self, item: usize) -> VertexSet {
        self.free_part(reach(&self.forced_by, [item]))
    }

    /// The items that are on under a closed choice.
    pub fn tested(&self, closed: &VertexSet) -> VertexSet {
        let mut off = closed.clone();
        if self.goal == Goal::Conflicts {
            off = self.free_part(off.complement());
        }
        off.complement()
    }

    /// The inverse of [`tested`](Self::tested).
    pub fn choice(&self, tested: &VertexSet) -> VertexSet {
        self.free_part(match self.goal {
            Goal::Conflicts => tested.clone(),
            Goal::Needs => tested.complement(),
        })
    }

    /// Whether the choice leaves any item on. Many test runners take no names to mean all.
    pub fn can_test(&self, choice: &VertexSet) -> bool {
        !self.tested(&self.closure(choice)).is_empty()
    }

    fn free_part(&self, mut set: VertexSet) -> VertexSet {
        set.intersect_with(&self.free);
        set
    }
}

fn reach(arcs: &[Vec<usize>], from: impl IntoIterator<Item = usize>) -> VertexSet {
    let mut reached = VertexSet::empty(arcs.len());
    let mut stack: Vec<_> = from.into_iter().collect();
    while let Some(item) = stack.pop() {
        if reached.insert(item) {
            stack.extend(&arcs[item]);
        }
    }
    reached
}
