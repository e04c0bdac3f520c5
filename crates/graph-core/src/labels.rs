//! The names that vertices have outside the program.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

/// A distinct name for each vertex.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Labels(Storage);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Storage {
    Consecutive { first: usize, count: usize },
    Numbered(Vec<u64>),
    Named(Vec<String>),
}

impl Labels {
    /// The numbers from `first` on, stored in constant space.
    pub fn consecutive(first: usize, count: usize) -> Self {
        Self(Storage::Consecutive { first, count })
    }

    /// The given numbers, which must be distinct, in 8 bytes each.
    pub fn numbered(ids: Vec<u64>) -> Self {
        Self(Storage::Numbered(ids))
    }

    /// The given names, which must be distinct.
    pub fn named(names: Vec<String>) -> Self {
        Self(Storage::Named(names))
    }

    /// The number of vertices.
    pub fn len(&self) -> usize {
        match &self.0 {
            Storage::Consecutive { count, .. } => *count,
            Storage::Numbered(ids) => ids.len(),
            Storage::Named(names) => names.len(),
        }
    }

    /// Whether there is no vertex.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The name of vertex `v`.
    pub fn get(&self, v: usize) -> Cow<'_, str> {
        match &self.0 {
            Storage::Consecutive { first, .. } => (first + v).to_string().into(),
            Storage::Numbered(ids) => ids[v].to_string().into(),
            Storage::Named(names) => names[v].as_str().into(),
        }
    }

    /// The names, in vertex order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Cow<'_, str>> {
        (0..self.len()).map(|v| self.get(v))
    }

    /// A map from each name to its vertex.
    pub fn index(&self) -> FxHashMap<Cow<'_, str>, usize> {
        self.iter().zip(0..).collect()
    }
}
