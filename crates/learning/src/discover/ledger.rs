//! Every answer so far, and the repeats that settle those that disagree.
//!
//! Invariant: whenever a query returns, the majority verdicts are monotone. No failing choice lies
//! in a working one.

use rustc_hash::FxHashMap;
use vsets_graph_core::{Control, VertexSet};

use super::space::Space;
use super::{Answers, Doubt};
use crate::oracle::{MembershipOracle, ask_batch};

/// The chance of a wrong verdict that repeats aim for.
const RISK: f64 = 1e-7;
/// The least and the most that a verdict's answers must outnumber the others by, once in doubt.
const LEADS: (u32, u32) = (4, 8);

pub struct Ledger<'a> {
    oracle: &'a mut dyn MembershipOracle,
    space: &'a Space,
    control: &'a Control,
    jobs: usize,
    entries: Vec<Entry>,
    index: FxHashMap<VertexSet, usize>,
    pub tests: u64,
    pub rounds: u64,
    pub outvoted: u64,
    /// Set when a verdict changes. Whoever drew conclusions from the verdicts clears it.
    pub revised: bool,
}

/// The answers about one closed choice.
pub struct Entry {
    pub set: VertexSet,
    passes: u32,
    failures: u32,
}

impl Entry {
    pub fn works(&self) -> bool {
        self.passes > self.failures
    }

    pub fn lead(&self) -> u32 {
        self.passes.abs_diff(self.failures)
    }

    fn dissent(&self) -> u32 {
        self.passes.min(self.failures)
    }
}

impl<'a> Ledger<'a> {
    pub fn new(
        oracle: &'a mut dyn MembershipOracle,
        space: &'a Space,
        jobs: usize,
        control: &'a Control,
    ) -> Self {
        Self {
            oracle,
            space,
            control,
            jobs,
            entries: Vec::new(),
            index: FxHashMap::default(),
            tests: 0,
            rounds: 0,
            outvoted: 0,
            revised: false,
        }
    }

    pub fn get(&self, choice: &VertexSet) -> Option<&Entry> {
        self.index.get(&self.space.closure(choice)).map(|&at| &self.entries[at])
    }

    pub fn working(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.works())
    }

    pub fn failing(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| !entry.works())
    }

    /// The lead that makes a verdict safe at the rate of wrong answers seen so far.
    pub fn safe_lead(&self) -> u32 {
        // Flaky tests mostly err one way, so only about half of the queries can show it.
        let rate = (2.0 * self.outvoted as f64 / self.tests.max(1) as f64).min(0.4);
        ((RISK.ln() / (rate / (1.0 - rate)).ln()).ceil() as u32).clamp(LEADS.0, LEADS.1)
    }

    /// Tests each choice afresh, and gives the verdicts once every disagreement is settled.
    pub fn ask(&mut self, choices: &[VertexSet]) -> Result<Vec<bool>, Doubt> {
        let closed: Vec<_> = choices.iter().map(|choice| self.space.closure(choice)).collect();
        let asked = self.test(&closed)?;
        self.settle(asked.clone())?;
        Ok(asked.into_iter().map(|at| self.entries[at].works()).collect())
    }

    /// Takes over answers that the oracle gave earlier.
    pub fn adopt(&mut self, known: &[(VertexSet, bool)]) -> Result<(), Doubt> {
        let space = self.space;
        let adopted = known.iter().map(|(set, works)| self.record(&space.choice(set), *works));
        let adopted = adopted.collect();
        self.settle(adopted)
    }

    /// Fails unless the choice, which has been asked, works now or after repeats.
    pub fn require_baseline(&mut self, choice: &VertexSet) -> Result<(), Doubt> {
        let at = self.index[choice];
        if !self.entries[at].works() && !self.repeat_until_safe(at)? {
            return Err(Doubt::BaselineFails(self.answers(at)));
        }
        self.settle(vec![at])
    }

    fn test(&mut self, closed: &[VertexSet]) -> Result<Vec<usize>, Doubt> {
        let mut asked = Vec::new();
        for batch in closed.chunks(self.jobs) {
            self.control.check()?;
            let sets: Vec<_> = batch.iter().map(|set| self.space.tested(set)).collect();
            debug_assert!(sets.iter().all(|set| !set.is_empty()));
            let answers = ask_batch(self.oracle, &sets)?;
            self.rounds += 1;
            asked.extend(batch.iter().zip(answers).map(|(set, works)| self.record(set, works)));
        }
        Ok(asked)
    }

    fn record(&mut self, closed: &VertexSet, works: bool) -> usize {
        let at = *self.index.entry(closed.clone()).or_insert_with(|| {
            self.entries.push(Entry { set: closed.clone(), passes: 0, failures: 0 });
            self.entries.len() - 1
        });
        let entry = &mut self.entries[at];
        let (is_repeat, verdict) = (entry.passes + entry.failures > 0, entry.works());
        let dissent = entry.dissent();
        *if works { &mut entry.passes } else { &mut entry.failures } += 1;
        self.revised |= is_repeat && entry.works() != verdict;
        self.outvoted += u64::from(entry.dissent() - dissent);
        self.tests += 1;
        at
    }

    fn settle(&mut self, mut unchecked: Vec<usize>) -> Result<(), Doubt> {
        while let Some(at) = unchecked.pop() {
            self.control.check()?;
            if self.entries[at].dissent() > 0 {
                self.repeat_until_safe(at)?;
            }
            let Some((fails, works)) = self.contradiction(at) else { continue };
            if !self.repeat_until_safe(fails)? && self.repeat_until_safe(works)? {
                let (fails, works) = (self.answers(fails), self.answers(works));
                return Err(Doubt::NotMonotone { fails, works });
            }
            unchecked.extend([fails, works]);
        }
        Ok(())
    }

    /// A failing choice inside a working one, of which `at` is one.
    fn contradiction(&self, at: usize) -> Option<(usize, usize)> {
        let (entry, mut others) = (&self.entries[at], self.entries.iter());
        if entry.works() {
            let inner = others.position(|other| !other.works() && other.set.is_subset(&entry.set));
            inner.map(|inner| (inner, at))
        } else {
            let outer = others.position(|other| other.works() && entry.set.is_subset(&other.set));
            outer.map(|outer| (at, outer))
        }
    }

    fn repeat_until_safe(&mut self, at: usize) -> Result<bool, Doubt> {
        loop {
            let (entry, safe) = (&self.entries[at], self.safe_lead());
            if entry.lead() >= safe {
                return Ok(entry.works());
            } else if entry.dissent() >= safe + safe / 2 {
                return Err(Doubt::Flaky(self.answers(at)));
            }
            self.test(&vec![entry.set.clone(); self.jobs.min((safe - entry.lead()) as usize)])?;
        }
    }

    fn answers(&self, at: usize) -> Answers {
        let Entry { set, passes, failures } = &self.entries[at];
        Answers { set: self.space.tested(set), passes: *passes, failures: *failures }
    }
}
