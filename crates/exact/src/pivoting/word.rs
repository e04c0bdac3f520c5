//! The search on at most 64 variables, where a set of them is one machine word.
//!
//! The clauses that a node has still to meet lie on a stack, right above those of its parent.

use std::ops::Range;

use multiversion::multiversion;
use vsets_graph_core::bits::ones;

use crate::meter::{Halt, Meter};
use crate::rules::{Propagation, Rules};

/// The ticks of a node, beside those of its parent's clauses.
pub(super) const NODE_TICKS: usize = 14;
/// The meter is shared between threads, so it hears of work only in pieces this large.
const UNREPORTED_TICKS: usize = 1 << 14;

/// A subproblem.
pub(crate) struct Word {
    /// The node of the rules that each variable is.
    pub variables: Vec<u32>,
    /// What taking each variable rules out, but for itself.
    pub rivals: [u64; 64],
    pub clauses: Vec<u64>,
}

/// What becomes of the solutions.
pub(super) trait Tally {
    /// What is known of the decisions so far.
    type Path;

    fn root(&self) -> Self::Path;
    /// The path that goes on to take `v`.
    fn take(&self, path: &Self::Path, v: usize) -> Self::Path;
    /// Adds the solutions that take what `path` has, and any of `free`.
    fn add(&mut self, path: &Self::Path, free: u64);
    /// Tells the meter of some work.
    fn spend(ticks: u64, meter: &Meter<'_>) -> Result<(), Halt> {
        meter.spend::<f64>(ticks)
    }
}

impl Word {
    pub(super) fn new(variables: Vec<u32>, rows: &[u64], clauses: Vec<u64>) -> Self {
        let mut rivals = [0; 64];
        rivals[..rows.len()].copy_from_slice(rows);
        Self { variables, rivals, clauses }
    }

    pub(super) fn of_rules(rules: &Rules<'_>) -> Option<Self> {
        Self::of_nodes(rules, |_| true)
    }

    /// What is open of `rules`, if one word holds it.
    pub fn of_open(rules: &Rules<'_>, state: &Propagation) -> Option<Self> {
        (state.open_variables <= 64).then(|| Self::of_nodes(rules, |node| state.is_open(node)))?
    }

    fn of_nodes(rules: &Rules<'_>, is_open: impl Fn(usize) -> bool) -> Option<Self> {
        let variables = rules.variables().filter(|&v| is_open(v)).take(65);
        let variables =
            Some(Vec::from_iter(variables.map(|v| v as u32))).filter(|it| it.len() <= 64)?;
        let mut bits = vec![0; rules.len()];
        variables.iter().enumerate().for_each(|(bit, &v)| bits[v as usize] = 1 << bit);
        let row = |node: usize| rules.graph().neighbors(node).fold(0, |row, v| row | bits[v]);
        let mut word = Self { variables, rivals: [0; 64], clauses: Vec::new() };
        word.rivals
            .iter_mut()
            .zip(&word.variables)
            .for_each(|(rivals, &v)| *rivals = row(v as usize));
        for (group, takes) in rules.groups().filter(|&(group, _)| is_open(group)) {
            let members = row(group);
            word.clauses.extend(takes.needs_one().then_some(members));
            for v in ones(members).take_while(|_| takes.allows_one()) {
                word.rivals[v] |= members & !(1 << v);
            }
        }
        Some(word)
    }

    /// The set of all its variables.
    pub fn all(&self) -> u64 {
        u64::MAX.unbounded_shr(64 - self.variables.len() as u32)
    }

    /// Hands all solutions to `tally`.
    pub(super) fn walk<T: Tally>(&self, tally: T, meter: &Meter<'_>) -> Result<T, Halt> {
        let mut walk = Walk { word: self, stack: self.clauses.clone(), tally, ticks: 0, meter };
        let root = walk.tally.root();
        walk.visit(&root, 0, self.all(), 0..self.clauses.len())?;
        T::spend(walk.ticks as u64, meter).map(|()| walk.tally)
    }
}

struct Walk<'a, T> {
    word: &'a Word,
    stack: Vec<u64>,
    tally: T,
    ticks: usize,
    meter: &'a Meter<'a>,
}

impl<T: Tally> Walk<'_, T> {
    /// Goes on from `path`, whose last step took the variable of the bit `taken`.
    fn visit(
        &mut self,
        path: &T::Path,
        taken: u64,
        mut live: u64,
        clauses: Range<usize>,
    ) -> Result<(), Halt> {
        self.ticks += NODE_TICKS + clauses.len();
        let (clauses, smallest) = narrow(&mut self.stack, clauses, taken, live);
        let choices = smallest.unwrap_or_else(|| {
            let bound = ones(live).fold(0, |bound, v| bound | self.word.rivals[v]) & live;
            self.tally.add(path, live & !bound);
            bound
        });
        if choices == 0 {
            return Ok(());
        } else if self.ticks > UNREPORTED_TICKS {
            T::spend(std::mem::take(&mut self.ticks) as u64, self.meter)?;
        }
        // The variables that meet every clause.
        let enough = self.stack[clauses.clone()].iter().fold(choices, |all, clause| all & clause);
        for v in ones(choices) {
            live &= !(1 << v);
            let (path, live) = (self.tally.take(path, v), live & !self.word.rivals[v]);
            if live != 0 {
                self.visit(&path, 1 << v, live, clauses.clone())?;
                continue;
            }
            // Most nodes are leaves, which need no stack of their own.
            self.ticks += NODE_TICKS;
            if enough >> v & 1 == 1 {
                self.tally.add(&path, 0);
            }
        }
        Ok(())
    }
}

/// Stacks the `clauses` that lack the bit `taken`. Returns their place, and the live members of the
/// one that has the fewest.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt", "x86_64+popcnt"))]
pub(crate) fn narrow(
    stack: &mut Vec<u64>,
    clauses: Range<usize>,
    taken: u64,
    live: u64,
) -> (Range<usize>, Option<u64>) {
    let start = clauses.end;
    if stack.len() < start + clauses.len() {
        stack.resize(start + 2 * clauses.len(), 0);
    }
    let (below, above) = stack.split_at_mut(start);
    // The size and the place of a clause in one number, so that the loop has no jump.
    let (mut kept, mut best) = (0, u64::MAX);
    for &clause in &below[clauses] {
        let is_unmet = clause & taken == 0;
        above[kept] = clause & live;
        let rank = u64::from((clause & live).count_ones()) << 32 | kept as u64;
        best = best.min(rank | u64::from(!is_unmet).wrapping_neg());
        kept += usize::from(is_unmet);
    }
    (start..start + kept, (kept > 0).then(|| above[best as u32 as usize]))
}
