//! Many vertex sets in one allocation.

/// A list of vertex sets, each stored as its members in increasing order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SetList {
    ends: Vec<usize>,
    members: Vec<u32>,
}

impl SetList {
    /// Appends the set of `vertices`, which may come in any order and with repeats.
    ///
    /// # Panics
    /// If a vertex does not fit in 32 bits.
    pub fn push(&mut self, vertices: impl IntoIterator<Item = usize>) {
        let start = self.members.len();
        let narrow = |v| u32::try_from(v).expect("vertices fit in 32 bits");
        self.members.extend(vertices.into_iter().map(narrow));
        if !self.members[start..].is_sorted_by(|a, b| a < b) {
            let mut set = self.members.split_off(start);
            set.sort_unstable();
            set.dedup();
            self.members.append(&mut set);
        }
        self.ends.push(self.members.len());
    }

    /// The number of sets.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there is no set.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The sum of the sizes of the sets.
    pub fn volume(&self) -> usize {
        self.members.len()
    }

    /// The members of the set at `index`.
    #[inline]
    pub fn get(&self, index: usize) -> &[u32] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.members[start..self.ends[index]]
    }

    /// The sets, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }
}

impl<S: IntoIterator<Item = usize>> FromIterator<S> for SetList {
    fn from_iter<I: IntoIterator<Item = S>>(sets: I) -> Self {
        let mut list = Self::default();
        sets.into_iter().for_each(|set| list.push(set));
        list
    }
}

/// The members of a stored set, as vertices.
pub(crate) fn members(set: &[u32]) -> impl ExactSizeIterator<Item = usize> + Clone + '_ {
    set.iter().map(|&v| v as usize)
}
