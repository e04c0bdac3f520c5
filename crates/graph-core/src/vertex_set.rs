//! Subsets of the vertices of one graph.

use std::fmt;

use fixedbitset::FixedBitSet;

/// A subset of the vertices `0..n`, one bit each.
///
/// Operations on two sets expect the same n, which is called the universe.
#[derive(Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct VertexSet(FixedBitSet);

impl VertexSet {
    /// No vertex out of `universe`.
    pub fn empty(universe: usize) -> Self {
        Self(FixedBitSet::with_capacity(universe))
    }

    /// Every vertex below `universe`.
    pub fn full(universe: usize) -> Self {
        Self::empty(universe).complement()
    }

    /// The given vertices.
    ///
    /// # Panics
    /// If one of them is not below `universe`.
    pub fn from_vertices(universe: usize, vertices: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self::empty(universe);
        set.extend(vertices);
        set
    }

    /// All 2^`universe` subsets, for brute force.
    ///
    /// # Panics
    /// If they are too many to number in a machine word.
    pub fn all_subsets(universe: usize) -> impl Iterator<Item = Self> + Clone {
        assert!(universe < usize::BITS as usize, "2^{universe} subsets are too many to list");
        (0..1 << universe)
            .map(move |bits| Self(FixedBitSet::with_capacity_and_blocks(universe, [bits])))
    }

    /// The number of vertices of the graph, in the set or not.
    #[inline]
    pub fn universe(&self) -> usize {
        self.0.len()
    }

    /// The number of members.
    #[inline]
    pub fn len(&self) -> usize {
        self.0.count_ones(..)
    }

    /// Whether there is no member.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_clear()
    }

    /// Whether `v` is a member.
    #[inline]
    pub fn contains(&self, v: usize) -> bool {
        self.0.contains(v)
    }

    /// Adds `v`, and tells whether it is new.
    #[inline]
    pub fn insert(&mut self, v: usize) -> bool {
        !self.0.put(v)
    }

    /// Takes `v` out.
    #[inline]
    pub fn remove(&mut self, v: usize) {
        self.0.remove(v);
    }

    /// Takes every member out.
    #[inline]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The members, in increasing order.
    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = usize> + '_ {
        self.0.ones()
    }

    /// The vertices that are not members, in increasing order.
    #[inline]
    pub fn missing(&self) -> impl Iterator<Item = usize> + '_ {
        self.0.zeroes()
    }

    /// The set of the vertices that are not members.
    #[must_use]
    pub fn complement(&self) -> Self {
        let mut bits = self.0.clone();
        bits.toggle_range(..);
        Self(bits)
    }

    /// Adds the members of `other`.
    #[inline]
    pub fn union_with(&mut self, other: &Self) {
        self.0.union_with(&other.0);
    }

    /// Keeps only the members of `other`.
    #[inline]
    pub fn intersect_with(&mut self, other: &Self) {
        self.0.intersect_with(&other.0);
    }

    /// Takes out the members of `other`.
    #[inline]
    pub fn difference_with(&mut self, other: &Self) {
        self.0.difference_with(&other.0);
    }

    /// The members of both sets, in increasing order.
    #[inline]
    pub fn intersection<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = usize> + 'a {
        let words = self.words().iter().zip(other.words()).map(|(a, b)| a & b);
        let starts = (0..).step_by(usize::BITS as usize);
        words
            .zip(starts)
            .flat_map(|(word, start)| crate::bits::ones(word as u64).map(move |bit| start + bit))
    }

    /// The number of members of both sets.
    #[inline]
    pub fn intersection_len(&self, other: &Self) -> usize {
        self.0.intersection_count(&other.0)
    }

    /// Whether every member is in `other`.
    #[inline]
    pub fn is_subset(&self, other: &Self) -> bool {
        self.0.is_subset(&other.0)
    }

    /// Whether no member is in `other`.
    #[inline]
    pub fn is_disjoint(&self, other: &Self) -> bool {
        self.0.is_disjoint(&other.0)
    }

    /// The bits, lowest vertex first. Bits past the universe are zero.
    #[inline]
    pub fn words(&self) -> &[usize] {
        self.0.as_slice()
    }
}

impl Extend<usize> for VertexSet {
    fn extend<I: IntoIterator<Item = usize>>(&mut self, vertices: I) {
        vertices.into_iter().for_each(|v| self.0.insert(v));
    }
}

impl fmt::Debug for VertexSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
