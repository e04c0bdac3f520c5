//! The pairs and single items that no test has decided yet.

use vsets_graph_core::{Control, Stopped, VertexSet};

/// A symmetric bit matrix. Its diagonal stands for the single items.
#[derive(Default)]
pub struct OpenPairs {
    rows: Vec<VertexSet>,
    row_lengths: Vec<usize>,
}

impl OpenPairs {
    /// Every pair and single of `items`. For 100,000 items, getting the memory takes seconds.
    pub fn among(items: &VertexSet, control: &Control) -> Result<Self, Stopped> {
        let n = items.universe();
        let mut open = Self { rows: Vec::with_capacity(n), row_lengths: vec![items.len(); n] };
        for _ in 0..n {
            control.check()?;
            open.rows.push(items.clone());
        }
        open.reopen(items);
        Ok(open)
    }

    /// Starts again from every pair and single of `items`.
    pub fn reopen(&mut self, items: &VertexSet) {
        let length = items.len();
        for (v, (row, row_length)) in self.rows.iter_mut().zip(&mut self.row_lengths).enumerate() {
            if !items.contains(v) {
                row.clear();
            } else if *row_length < length {
                row.union_with(items);
            }
            *row_length = if items.contains(v) { length } else { 0 };
        }
    }

    pub fn row(&self, v: usize) -> &VertexSet {
        &self.rows[v]
    }

    pub fn has_single(&self, v: usize) -> bool {
        self.rows[v].contains(v)
    }

    /// Whether `v` is open alone or in some pair.
    pub fn involves(&self, v: usize) -> bool {
        self.row_lengths[v] > 0
    }

    pub fn partner_count(&self, v: usize) -> usize {
        self.row_lengths[v] - usize::from(self.has_single(v))
    }

    pub fn single_count(&self) -> usize {
        (0..self.rows.len()).filter(|&v| self.has_single(v)).count()
    }

    pub fn pair_count(&self) -> usize {
        (self.row_lengths.iter().sum::<usize>() - self.single_count()) / 2
    }

    /// The members of `set` that are open alone or with another member.
    pub fn core(&self, set: &VertexSet) -> VertexSet {
        let members = set.iter().filter(|&v| !self.rows[v].is_disjoint(set));
        VertexSet::from_vertices(set.universe(), members)
    }

    /// Closes every pair and single of `set`.
    pub fn close_within(&mut self, set: &VertexSet) {
        for v in set.iter() {
            self.rows[v].difference_with(set);
            self.row_lengths[v] = self.rows[v].len();
        }
    }

    pub fn close_pair(&mut self, u: usize, v: usize) {
        for (row, column) in [(u, v), (v, u)] {
            self.row_lengths[row] -= usize::from(self.rows[row].contains(column));
            self.rows[row].remove(column);
        }
    }

    /// Closes `v` alone and with every other item.
    pub fn close_item(&mut self, v: usize) {
        self.rows[v].clone().iter().for_each(|u| self.close_pair(u, v));
    }
}
