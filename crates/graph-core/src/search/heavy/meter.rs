//! The work that a search has done, for deciding when nothing new turns up.

use crate::search::budget::{Budget, SearchError};

pub struct Meter<'a> {
    budget: &'a mut Budget,
    /// The steps since the last find.
    pub barren: u64,
}

impl<'a> Meter<'a> {
    pub fn new(budget: &'a mut Budget) -> Self {
        Self { budget, barren: 0 }
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<(), SearchError> {
        self.barren += steps as u64;
        self.budget.spend(steps)
    }
}
