//! What testing a set tells.

#[derive(Clone, Copy)]
pub struct Answer {
    pub works: bool,
    pub timed_out: bool,
}

/// The answers so far.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub tests: u64,
    pub from_journal: u64,
    pub timeouts: u64,
}
