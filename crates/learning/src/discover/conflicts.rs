//! The failing choices found so far, and sets that avoid them all.

use vsets_graph_core::{Graph, VertexSet};

use super::pairs::OpenPairs;
use super::space::Space;

pub struct Conflicts {
    /// Each is in increasing order. One may turn out to hold another.
    list: Vec<Vec<usize>>,
    /// The positions in `list` of the conflicts that start with each item.
    starting_at: Vec<Vec<usize>>,
    /// The positions of the conflicts of three or more that hold each item.
    larger_at: Vec<Vec<usize>>,
    larger_count: usize,
    /// The items that fail alone. Like `rivals`, it includes what follows from requirements.
    pub broken: VertexSet,
    /// The items that each item conflicts with.
    rivals: Vec<Vec<usize>>,
}

impl Conflicts {
    pub fn none(items: usize) -> Self {
        Self {
            list: Vec::new(),
            starting_at: vec![Vec::new(); items],
            larger_at: vec![Vec::new(); items],
            larger_count: 0,
            broken: VertexSet::empty(items),
            rivals: vec![Vec::new(); items],
        }
    }

    pub fn list(&self) -> &[Vec<usize>] {
        &self.list
    }

    pub fn larger_count(&self) -> usize {
        self.larger_count
    }

    pub fn rival_count(&self, v: usize) -> usize {
        self.rivals[v].len()
    }

    /// Adds a conflict, unless it holds a known one, and closes in `open` what it decides.
    pub fn add(&mut self, conflict: &VertexSet, space: &Space, open: &mut OpenPairs) {
        if self.within(conflict).next().is_some() {
            return;
        }
        let items: Vec<_> = conflict.iter().collect();
        match items[..] {
            [v] => space.forcing(v).iter().for_each(|v| self.add_pair(v, v, open)),
            [u, v] => {
                let others = space.forcing(v);
                for u in space.forcing(u).iter() {
                    others.iter().for_each(|v| self.add_pair(u, v, open));
                }
            }
            _ => {
                items.iter().for_each(|&v| self.larger_at[v].push(self.list.len()));
                self.larger_count += 1;
            }
        }
        self.starting_at[items[0]].push(self.list.len());
        self.list.push(items);
    }

    fn add_pair(&mut self, u: usize, v: usize, open: &mut OpenPairs) {
        if u == v {
            self.broken.insert(v);
            open.close_item(v);
        } else if !self.rivals[u].contains(&v) {
            self.rivals[u].push(v);
            self.rivals[v].push(u);
            open.close_pair(u, v);
        }
    }

    /// Closes the items that fail alone and the pairs that conflict.
    pub fn close_in(&self, open: &mut OpenPairs) {
        self.broken.iter().for_each(|v| open.close_item(v));
        self.pairs().for_each(|(u, v)| open.close_pair(u, v));
    }

    /// The positions of the conflicts that lie in `set`.
    pub fn within<'a>(&'a self, set: &'a VertexSet) -> impl Iterator<Item = usize> + 'a {
        let candidates = set.iter().flat_map(|v| &self.starting_at[v]).copied();
        candidates.filter(|&at| self.list[at].iter().all(|&v| set.contains(v)))
    }

    /// The conflicts that can be tested and that follow from no other.
    pub fn causes(&self, space: &Space) -> Vec<VertexSet> {
        let closure = |at: usize| space.closure(&space.set_of(&self.list[at]));
        let is_cause = |&at: &usize| {
            let closed = closure(at);
            // Items that require each other give equal closures, of which the first stands.
            self.within(&closed).all(|other| other >= at && closure(other) == closed)
        };
        let causes = (0..self.list.len()).filter(is_cause).map(|at| space.set_of(&self.list[at]));
        causes.filter(|cause| space.can_test(cause)).collect()
    }

    pub fn graph(&self) -> Graph {
        let is_sound = |v| !self.broken.contains(v);
        let edges = self.pairs().filter(|&(u, v)| is_sound(u) && is_sound(v));
        Graph::from_edges(self.rivals.len(), edges.chain(self.broken.iter().map(|v| (v, v))))
    }

    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        let rows = self.rivals.iter().enumerate();
        rows.flat_map(|(u, row)| row.iter().filter(move |&&v| u < v).map(move |&v| (u, v)))
    }

    /// An empty selection from `pool`.
    pub fn select_from(&self, pool: &VertexSet) -> Selection<'_> {
        let mut allowed = pool.clone();
        allowed.difference_with(&self.broken);
        Selection { conflicts: self, set: VertexSet::empty(pool.universe()), allowed }
    }
}

/// A growing set, and the items that can join it without completing a known conflict.
pub struct Selection<'a> {
    conflicts: &'a Conflicts,
    pub set: VertexSet,
    pub allowed: VertexSet,
}

impl Selection<'_> {
    pub fn add(&mut self, v: usize) {
        self.set.insert(v);
        self.allowed.remove(v);
        self.conflicts.rivals[v].iter().for_each(|&rival| self.allowed.remove(rival));
        for &at in &self.conflicts.larger_at[v] {
            let mut missing = self.conflicts.list[at].iter().filter(|&&u| !self.set.contains(u));
            if let (Some(&last), None) = (missing.next(), missing.next()) {
                self.allowed.remove(last);
            }
        }
    }

    /// Adds each of `items` that is allowed when its turn comes.
    pub fn fill(mut self, items: impl IntoIterator<Item = usize>) -> VertexSet {
        for v in items {
            if self.allowed.contains(v) {
                self.add(v);
            }
        }
        self.set
    }
}
