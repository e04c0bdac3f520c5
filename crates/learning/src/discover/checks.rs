//! What makes the search right on real tests: confirmation, the last pass and spot checks.
//!
//! No finding rests on one answer. A conflict has two failures behind it, and a cleared pair two
//! passes. Once any answer has been outvoted, both need more.

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use vsets_graph_core::VertexSet;

use super::choose::{Chooser, Masses};
use super::pairs::OpenPairs;
use super::search::{Learner, jitter};
use super::{Doubt, Report};

/// The most spot checks that one conflict gets.
const SUPERSETS_EACH: usize = 3;
/// A test that errs once in a hundred runs shows it within this many, 99 times in 100.
const TESTS_TO_PROVE_STEADY: u64 = 500;

impl Learner<'_> {
    pub fn search_and_check(&mut self) -> Result<(), Doubt> {
        self.begin()?;
        let (mut passes, mut spot_checked) = (0, None);
        loop {
            self.search()?;
            if self.ledger.working().next().is_none() {
                return Err(Doubt::NothingWorks);
            }
            if !self.confirm()? {
                continue;
            }
            if passes < self.needed_lead().saturating_sub(2).max(1) {
                self.last_pass()?;
                passes += 1;
            } else if spot_checked.as_deref() != Some(self.conflicts.list()) {
                spot_checked = Some(self.conflicts.list().to_vec());
                self.spot_check()?;
            } else {
                return Ok(());
            }
        }
    }

    fn needed_lead(&self) -> u32 {
        if self.ledger.outvoted == 0 { 1 } else { self.ledger.safe_lead() }
    }

    /// Runs the tests that the conflicts still lack, and tells whether there were none.
    fn confirm(&mut self) -> Result<bool, Doubt> {
        let (mut repeats, mut parts) = (Vec::new(), Vec::new());
        for cause in self.conflicts.causes(self.space) {
            self.control.check()?;
            parts.extend(self.uncleared_parts(&cause));
            repeats.extend((!self.surely_fails(&cause)).then_some(cause));
        }
        parts.sort();
        parts.dedup();
        self.ask(&repeats)?;
        for (part, works) in parts.iter().zip(self.ask(&parts)?) {
            if !works && self.conflicts.within(part).next().is_none() {
                self.shrink(part)?;
            }
        }
        Ok(repeats.is_empty() && parts.is_empty())
    }

    fn surely_fails(&self, conflict: &VertexSet) -> bool {
        let Some(own) = self.ledger.get(conflict).filter(|own| !own.works()) else { return false };
        if conflict.len() > 2 {
            // Any large set that fails twice by chance would look like one of these.
            return own.lead() >= self.ledger.safe_lead();
        } else if own.lead() >= self.needed_lead().max(2) {
            return true;
        }
        // On a test that has proved steady, a pair's second failure may be that of a superset
        // which nothing else explains.
        let is_steady = self.ledger.outvoted == 0 && self.ledger.tests >= TESTS_TO_PROVE_STEADY;
        let mut others = self.ledger.failing().map(|entry| &entry.set);
        is_steady
            && conflict.len() == 2
            && self.conflicts.larger_count() == 0
            && others.any(|set| {
                own.set.is_subset(set)
                    && *set != own.set
                    && self.conflicts.within(set).nth(1).is_none()
            })
    }

    /// The largest proper parts of a conflict that too few passes have cleared.
    fn uncleared_parts(&self, conflict: &VertexSet) -> Vec<VertexSet> {
        let without = |v| {
            let mut part = self.space.closure(conflict);
            part.difference_with(&self.space.forcing(v));
            part
        };
        let needed = self.needed_lead();
        let is_cleared = |part: &VertexSet| {
            let mut support = 0;
            self.ledger.working().filter(|entry| part.is_subset(&entry.set)).any(|entry| {
                support += entry.lead();
                support >= needed
            })
        };
        conflict.iter().map(without).filter(|part| !part.is_empty() && !is_cleared(part)).collect()
    }

    /// Sees every cleared pair and single work once more, in a few large sets.
    fn last_pass(&mut self) -> Result<(), Doubt> {
        self.control.report("last pass", None);
        let mut unseen = OpenPairs::among(&self.space.free, self.control)?;
        let mut positives = self.positives()?.into_iter();
        let masses = Masses::even(jitter(self.space.free.universe(), &mut self.random));
        let jobs = self.options.jobs.get();
        while self.unexplained == 0 {
            self.conflicts.close_in(&mut unseen);
            let mut tests = Vec::new();
            while tests.len() < jobs {
                let (conflicts, pool) = (&self.conflicts, &self.space.free);
                let test = match positives.next() {
                    Some(items) => conflicts.select_from(pool).fill(items),
                    None => {
                        Chooser { open: &unseen, conflicts, masses: &masses, control: self.control }
                            .grow(pool, &tests, f64::INFINITY, usize::MAX)?
                    }
                };
                if test.is_empty() && positives.len() == 0 {
                    break;
                } else if !test.is_empty() && self.admit(&test) {
                    tests.push(test);
                }
            }
            if tests.is_empty() {
                break;
            }
            for (works, test) in self.ask(&tests)?.into_iter().zip(tests) {
                if works {
                    unseen.close_within(&self.space.closure(&test));
                } else {
                    self.leads.push_back(test);
                }
            }
            self.search()?;
        }
        Ok(())
    }

    fn positives(&mut self) -> Result<Vec<Vec<usize>>, Doubt> {
        let Some(positives) = self.options.positives else { return Ok(Vec::new()) };
        let sound: Vec<_> = self.conflicts.select_from(&self.space.free).allowed.iter().collect();
        let graph = self.conflicts.graph().induced(&sound);
        let sets = positives(&graph, self.random.random(), self.control)?;
        Ok(sets.into_iter().map(|set| set.into_iter().map(|v| sound[v]).collect()).collect())
    }

    /// Tests sets whose answers follow from the assumption. The ledger notices any that differ.
    fn spot_check(&mut self) -> Result<(), Doubt> {
        self.control.report("spot checks", None);
        let mut tests = Vec::new();
        let wanted = self.options.spot_checks;
        let supersets = self.supersets_of_conflicts(wanted / 2);
        for test in supersets.into_iter().chain(self.subsets_of_passes(wanted)) {
            let test = self.space.closure(&test);
            let is_new = self.ledger.get(&test).is_none() && !tests.contains(&test);
            if tests.len() < wanted && is_new && self.space.can_test(&test) {
                tests.push(test);
            }
        }
        self.ask(&tests).map(drop)
    }

    /// Each has one conflict, and as many other items as bring in no second one.
    fn supersets_of_conflicts(&mut self, count: usize) -> Vec<VertexSet> {
        let mut causes = self.conflicts.causes(self.space);
        causes.shuffle(&mut self.random);
        let mut order: Vec<_> = self.space.free.iter().collect();
        let superset = |cause: &VertexSet| {
            let mut selection = self.conflicts.select_from(&self.space.free);
            cause.iter().for_each(|v| selection.add(v));
            order.shuffle(&mut self.random);
            selection.fill(order.iter().copied())
        };
        causes.iter().cycle().take(count.min(SUPERSETS_EACH * causes.len())).map(superset).collect()
    }

    /// One single, and then large working sets without each of their thirds in turn. A turn of
    /// three catches "a fails without b" with chance 2/3, and "a and b fail without c" with 4/9.
    fn subsets_of_passes(&mut self, count: usize) -> Vec<VertexSet> {
        let largest = self.ledger.working().map(|entry| entry.set.len()).max().unwrap_or(0);
        let passes = self.ledger.working().map(|entry| &entry.set);
        let passes: Vec<_> = passes.filter(|set| 4 * set.len() >= 3 * largest).collect();
        let mut subsets = Vec::new();
        while subsets.len() < 2 * count
            && let Some(pass) = passes.choose(&mut self.random)
        {
            let mut items: Vec<_> = pass.iter().collect();
            items.shuffle(&mut self.random);
            if subsets.is_empty() {
                subsets.push(self.space.set_of(&items[..items.len().min(1)]));
            }
            for third in 0..3 {
                let mut subset = (*pass).clone();
                items.iter().skip(third).step_by(3).for_each(|&v| subset.remove(v));
                subsets.push(subset);
            }
        }
        subsets
    }

    pub fn report(mut self, doubt: Option<Doubt>) -> Report {
        self.absorb_revisions();
        let (mut conflicts, mut unconfirmed) = (Vec::<Vec<_>>::new(), Vec::new());
        for cause in self.conflicts.causes(self.space) {
            let is_sure = match doubt {
                None => true,
                Some(Doubt::Stopped(_) | Doubt::Flaky(_)) => {
                    let own = self.ledger.get(&cause).filter(|own| !own.works());
                    own.is_some_and(|own| own.lead() >= self.needed_lead())
                        && self.uncleared_parts(&cause).is_empty()
                }
                // Nothing has passed, or a pass does not clear its subsets.
                Some(_) => false,
            };
            if is_sure { &mut conflicts } else { &mut unconfirmed }.push(cause.iter().collect());
        }
        for list in [&mut conflicts, &mut unconfirmed] {
            list.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        }
        let space = self.space;
        self.keep_conflicts(|conflict| space.can_test(conflict));
        Report {
            conflicts,
            unconfirmed,
            graph: self.conflicts.graph(),
            pinned: space.free.missing().collect(),
            tests: self.ledger.tests,
            rounds: self.ledger.rounds,
            outvoted: self.ledger.outvoted,
            unexplained: self.unexplained,
            doubt,
        }
    }
}
