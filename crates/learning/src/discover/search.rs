//! The search: test sets until no pair is open, and narrow each failure down to a conflict.
//!
//! A *lead* is a choice that failed and holds no known conflict. Each job follows one lead, or looks
//! for a new one among the open pairs that no other job has reserved.

use std::collections::VecDeque;
use std::f64::consts::LN_2;

use rand::RngExt;
use vsets_graph_core::random::{self, Random};
use vsets_graph_core::{Control, VertexSet};

use super::choose::{Chooser, Masses};
use super::conflicts::Conflicts;
use super::ledger::Ledger;
use super::pairs::OpenPairs;
use super::space::Space;
use super::{Doubt, Goal, Options};
use crate::oracle::MembershipOracle;

const MAX_DENSITY: f64 = 0.95;

pub struct Learner<'a> {
    pub space: &'a Space,
    pub options: &'a Options,
    pub control: &'a Control,
    pub ledger: Ledger<'a>,
    pub conflicts: Conflicts,
    pub random: Random,
    pub leads: VecDeque<VertexSet>,
    pub unexplained: usize,
    /// Whether the last open pair of a lead is blamed without a test of its own.
    pub infers_pairs: bool,
    /// Empty until [`begin`](Self::begin).
    open: OpenPairs,
    jitter: Vec<f32>,
    /// The tests that the search has chosen. Repeats and checks are not among them.
    probes: usize,
    /// How many conflicts came from the suspects, and so say nothing about the other pairs.
    inherited: usize,
}

/// What to do about a lead.
enum Step {
    Test(VertexSet),
    Blame(VertexSet),
    /// No open pair or single can explain it.
    Shrink,
}

impl<'a> Learner<'a> {
    pub fn new(
        oracle: &'a mut dyn MembershipOracle,
        space: &'a Space,
        options: &'a Options,
        control: &'a Control,
    ) -> Self {
        let items = space.free.universe();
        let mut random = random::stream(options.seed, &[]);
        Self {
            space,
            options,
            control,
            ledger: Ledger::new(oracle, space, options.jobs.get(), control),
            conflicts: Conflicts::none(items),
            jitter: jitter(items, &mut random),
            random,
            leads: VecDeque::new(),
            unexplained: 0,
            infers_pairs: false,
            open: OpenPairs::default(),
            probes: 0,
            inherited: 0,
        }
    }

    /// Tests all items, then the fewest, then the suspects.
    pub fn begin(&mut self) -> Result<(), Doubt> {
        let space = self.space;
        self.open = OpenPairs::among(&space.free, self.control)?;
        self.ledger.adopt(&self.options.known)?;
        self.rebuild();
        let mut failures: Vec<_> = self.ledger.failing().map(|entry| entry.set.clone()).collect();
        failures.sort_by_key(VertexSet::len);
        self.leads = failures.into();

        let (nothing, everything) = (space.set_of(&[]), space.free.clone());
        let ends = match self.options.goal {
            Goal::Conflicts => [everything, nothing],
            Goal::Needs => [nothing, everything],
        };
        for choice in ends.iter().filter(|choice| space.can_test(choice)) {
            if self.ledger.get(choice).is_none() {
                self.probes += 1;
                self.works(choice)?;
            }
            if choice.is_empty() {
                self.ledger.require_baseline(choice)?;
                self.absorb_revisions();
            }
        }

        let suspects = self.options.suspects.iter().map(|items| space.set_of(items));
        let is_valid = |set: &VertexSet| !set.is_empty() && set.is_subset(&space.free);
        let suspects: Vec<_> =
            suspects.filter(|set| is_valid(set) && space.can_test(set)).collect();
        let is_new = |suspect: &&VertexSet| self.ledger.get(suspect).is_none();
        self.ask(&suspects.iter().filter(is_new).cloned().collect::<Vec<_>>())?;
        suspects.iter().for_each(|suspect| self.blame(suspect));
        self.inherited = self.conflicts.list().len();
        Ok(())
    }

    /// Runs until every pair and single is decided and every lead is followed.
    pub fn search(&mut self) -> Result<(), Doubt> {
        loop {
            let (tests, followed) = self.plan_round()?;
            if tests.is_empty() && self.leads.is_empty() {
                return Ok(());
            }
            self.probes += tests.len();
            let verdicts = self.ask(&tests)?;
            let mut followed = followed.into_iter();
            for (test, works) in tests.into_iter().zip(verdicts) {
                let lead = followed.next();
                if let Some(lead) = if works { lead } else { Some(test) } {
                    self.leads.push_front(lead);
                }
            }
        }
    }

    /// The next tests, and the leads that the first of them are subsets of.
    fn plan_round(&mut self) -> Result<(Vec<VertexSet>, Vec<VertexSet>), Doubt> {
        let jobs = self.options.jobs.get();
        let (mut tests, mut followed, mut reserved) = (Vec::new(), Vec::new(), Vec::new());
        let mut waiting = Vec::new();
        let mut masses = self.masses();
        while tests.len() < jobs
            && let Some(lead) = self.leads.pop_front()
        {
            if self.conflicts.within(&lead).next().is_some() || self.is_cleared(&lead) {
                continue;
            }
            let core = self.open.core(&lead);
            match self.step(&lead, &core, &masses, &tests)? {
                Step::Test(test) if tests.contains(&test) => {
                    waiting.push(lead);
                    reserved.push(core);
                }
                Step::Test(test) => {
                    tests.push(test);
                    followed.push(lead);
                    reserved.push(core);
                }
                Step::Blame(conflict) => {
                    self.blame(&conflict);
                    masses = self.masses();
                }
                Step::Shrink if self.conflicts.larger_count() < self.options.max_larger => {
                    self.shrink(&lead)?;
                    masses = self.masses();
                }
                Step::Shrink => self.unexplained += 1,
            }
        }
        self.leads.extend(waiting);
        while tests.len() < jobs {
            let (chooser, max_size) = (self.chooser(&masses), self.max_size(&tests));
            let test = chooser.grow(&self.space.free, &reserved, LN_2, max_size)?;
            if test.is_empty() {
                break;
            } else if self.admit(&test) {
                reserved.push(test.clone());
                tests.push(test);
            }
        }
        if !self.infers_pairs {
            self.use_idle_jobs(&mut tests, &followed)?;
        }
        self.report_progress();
        Ok((tests, followed))
    }

    /// Splits the leads in other ways too, once there is nothing else for a job to do.
    fn use_idle_jobs(
        &mut self,
        tests: &mut Vec<VertexSet>,
        leads: &[VertexSet],
    ) -> Result<(), Doubt> {
        let idle = self.options.jobs.get() - tests.len();
        for lead in leads.iter().cycle().take(idle) {
            let core = self.open.core(lead);
            if core.len() > 2 {
                let masses = self.masses().shaken(&mut self.random);
                let test = self.chooser(&masses).split(&core, self.max_size(tests))?;
                tests.extend((!tests.contains(&test)).then_some(test));
            }
        }
        Ok(())
    }

    fn step(
        &self,
        lead: &VertexSet,
        core: &VertexSet,
        masses: &Masses,
        planned: &[VertexSet],
    ) -> Result<Step, Doubt> {
        let single = core.iter().find(|&v| self.open.has_single(v));
        Ok(match (core.len(), single) {
            (0, _) => Step::Shrink,
            (3.., _) => Step::Test(self.chooser(masses).split(core, self.max_size(planned))?),
            (_, Some(v)) if lead.len() > 1 => Step::Test(self.space.set_of(&[v])),
            _ if self.infers_pairs || core == lead => Step::Blame(core.clone()),
            _ => Step::Test(core.clone()),
        })
    }

    /// Keeps the search within C(n, 2) + n + 2 tests. Testing a pair or a single always decides
    /// one, so a larger set is risked only while enough tests are left to go one by one.
    fn max_size(&self, planned: &[VertexSet]) -> usize {
        let n = self.space.free.len();
        let at_risk = planned.iter().filter(|test| test.len() > 2).count();
        let committed = self.probes + at_risk + self.open.pair_count() + self.open.single_count();
        if committed < pairs_of(n) + n + 2 { n } else { 2 }
    }

    fn masses(&self) -> Masses {
        let sound = self.space.free.len() - self.conflicts.broken.len();
        let known = self.conflicts.list().iter().filter(|conflict| conflict.len() > 1).count();
        let found = known.saturating_sub(self.inherited) + self.unexplained;
        let expects_none = !self.options.suspects.is_empty() && found == 0;
        // The first guess is about one conflict for each item.
        let prior = 1 + if expects_none { pairs_of(sound) } else { sound / 4 };
        let decided = pairs_of(sound) - self.open.pair_count();
        let density = ((found as f64 + 0.5) / (decided + prior) as f64).min(MAX_DENSITY);
        Masses::estimate(density, sound, &self.open, &self.conflicts, &self.jitter)
    }

    fn chooser<'b>(&'b self, masses: &'b Masses) -> Chooser<'b> {
        Chooser { open: &self.open, conflicts: &self.conflicts, masses, control: self.control }
    }

    fn report_progress(&self) {
        let (tests, found) = (self.ledger.tests, self.conflicts.list().len());
        let open = self.open.pair_count() as f64 / pairs_of(self.space.free.len()).max(1) as f64;
        self.control.report(&format!("{tests} tests, {found} found"), Some(1.0 - open));
    }

    /// Narrows a failing choice to a minimal one, by searching for the last item that it needs.
    ///
    /// It takes nothing from earlier passes, since a wrong one may be why the failure is a surprise.
    pub fn shrink(&mut self, failing: &VertexSet) -> Result<(), Doubt> {
        if self.works(failing)? {
            return Ok(());
        }
        let mut needed = self.space.set_of(&[]);
        // Invariant: `needed` fails together with `rest`.
        let mut rest: Vec<_> = failing.iter().collect();
        while !rest.is_empty() && (needed.is_empty() || self.works(&needed)?) {
            let mut harmless = 0;
            while rest.len() - harmless > 1 {
                let span = rest.len() - harmless;
                let parts = span.min(self.options.jobs.get() + 1);
                let cuts: Vec<_> = (1..parts).map(|part| harmless + span * part / parts).collect();
                let prefix = |&cut: &usize| {
                    let mut set = needed.clone();
                    set.extend(rest[..cut].iter().copied());
                    set
                };
                let verdicts = self.ask(&cuts.iter().map(prefix).collect::<Vec<_>>())?;
                let passed = verdicts.iter().take_while(|&&works| works).count();
                harmless = cuts[..passed].last().copied().unwrap_or(harmless);
                rest.truncate(cuts.get(passed).copied().unwrap_or(rest.len()));
            }
            needed.extend(rest.pop());
        }
        self.blame(&needed);
        Ok(())
    }

    /// Whether `choice` can be tested. If it leaves no item on, later choices will avoid it.
    pub fn admit(&mut self, choice: &VertexSet) -> bool {
        if self.space.can_test(choice) {
            return true;
        }
        let mut least = choice.clone();
        for v in choice.iter() {
            least.remove(v);
            if self.space.can_test(&least) {
                least.insert(v);
            }
        }
        self.blame(&least);
        false
    }

    fn blame(&mut self, conflict: &VertexSet) {
        if !self.is_cleared(conflict) {
            self.conflicts.add(conflict, self.space, &mut self.open);
        }
    }

    fn is_cleared(&self, choice: &VertexSet) -> bool {
        self.ledger.get(choice).is_some_and(|entry| entry.works())
    }

    fn works(&mut self, choice: &VertexSet) -> Result<bool, Doubt> {
        Ok(self.ask(std::slice::from_ref(choice))?[0])
    }

    /// Tests the choices, and closes the pairs of those that work.
    pub fn ask(&mut self, choices: &[VertexSet]) -> Result<Vec<bool>, Doubt> {
        let verdicts = self.ledger.ask(choices)?;
        for (choice, _) in choices.iter().zip(&verdicts).filter(|(_, works)| **works) {
            self.open.close_within(&self.space.closure(choice));
        }
        self.absorb_revisions();
        Ok(verdicts)
    }

    /// Withdraws whatever rested on a verdict that has changed.
    pub fn absorb_revisions(&mut self) {
        if self.ledger.revised {
            self.rebuild();
        }
    }

    fn rebuild(&mut self) {
        self.ledger.revised = false;
        self.open.reopen(&self.space.free);
        self.ledger.working().for_each(|entry| self.open.close_within(&entry.set));
        self.keep_conflicts(|_| true);
    }

    /// Keeps the conflicts that are `wanted` and have not since been seen to work.
    pub fn keep_conflicts(&mut self, wanted: impl Fn(&VertexSet) -> bool) {
        let none = Conflicts::none(self.space.free.universe());
        for items in std::mem::replace(&mut self.conflicts, none).list() {
            let conflict = self.space.set_of(items);
            if wanted(&conflict) {
                self.blame(&conflict);
            }
        }
    }
}

/// A factor very near 1 for each item.
pub fn jitter(items: usize, random: &mut Random) -> Vec<f32> {
    (0..items).map(|_| random.random_range(1.0..1.0001)).collect()
}

fn pairs_of(items: usize) -> usize {
    items * items.saturating_sub(1) / 2
}
