//! Counted work, and the ways in which a search can give up.

use crate::{Control, Stopped};

/// The work that searches may still do, in steps of about one vertex or edge looked at.
#[derive(Clone, Debug)]
pub struct Budget {
    limit: u64,
    spent: u64,
    next_check: u64,
    control: Control,
}

/// Why a search gave no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SearchError {
    /// The budget ran out.
    #[error("an exact search needed more than its budget of {limit} steps")]
    OverBudget {
        /// The steps that were allowed.
        limit: u64,
    },
    /// A formula would not fit in memory.
    #[error("the SAT formula would take more than 1 GiB")]
    FormulaTooLarge,
    /// The caller stopped it.
    #[error(transparent)]
    Stopped(#[from] Stopped),
}

impl Budget {
    const STEPS_BETWEEN_CHECKS: u64 = 1 << 16;

    /// Allows `steps` steps, unless `control` stops the work first.
    pub fn new(steps: u64, control: &Control) -> Self {
        Self { limit: steps, spent: 0, next_check: 0, control: control.clone() }
    }

    /// Only `control` stops the work.
    pub fn unlimited(control: &Control) -> Self {
        Self::new(u64::MAX, control)
    }

    /// What can stop the work early.
    pub fn control(&self) -> &Control {
        &self.control
    }

    /// The steps that have been paid for.
    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// Pays for `steps` steps.
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<(), SearchError> {
        self.spent = self.spent.saturating_add(steps as u64);
        if self.spent > self.limit {
            return Err(SearchError::OverBudget { limit: self.limit });
        }
        if self.spent >= self.next_check {
            self.control.check()?;
            self.next_check = self.spent.saturating_add(Self::STEPS_BETWEEN_CHECKS);
        }
        Ok(())
    }
}
