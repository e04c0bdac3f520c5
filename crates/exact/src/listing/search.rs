//! A depth-first search for solutions that can be paused after each.
//!
//! It decides variables on lists, in memory linear in the rules, until one word holds those that are
//! still open. From there it takes the steps of [`crate::pivoting`].

use std::ops::Range;

use vsets_graph_core::bits::ones;
use vsets_graph_core::{Control, Stopped};

use crate::pivoting::word::{Word, narrow};
use crate::rules::{Propagation, Rules};

/// The smallest clause is sought among this many nodes from the first open one.
const WINDOW: usize = 512;
/// The steps between two looks at the control.
const CHECK_EVERY: u32 = 256;

/// No variable, and no clause, is open before these nodes.
type Cursors = [usize; 2];

/// A node within a word.
struct Frame {
    taken: u64,
    live: u64,
    /// The variables that its remaining branches take.
    choices: u64,
    clauses: Range<usize>,
}

pub(crate) struct Search {
    rules: Rules<'static>,
    items: usize,
    /// The number of items that a solution must take.
    wanted: Option<usize>,
    state: Option<Propagation>,
    /// Each variable that was taken and is yet to be left out, with the point to return to.
    decisions: Vec<(usize, usize, Cursors)>,
    cursors: Cursors,
    /// Whether the state is still to be looked at.
    is_new: bool,
    /// The word of the open variables, whose clauses serve as the stack.
    word: Option<Word>,
    frames: Vec<Frame>,
    /// The word's items, and how many of them a solution must take.
    word_items: (u64, Option<u32>),
    steps: u32,
}

impl Search {
    pub fn new(rules: Rules<'static>, items: usize, wanted: Option<usize>) -> Self {
        let state = Propagation::new(&rules, &Vec::from_iter(0..rules.len()), []);
        let (decisions, frames, word_items) = (Vec::new(), Vec::new(), (0, None));
        Self {
            rules,
            items,
            wanted,
            state,
            decisions,
            cursors: [0; 2],
            is_new: true,
            word: None,
            frames,
            word_items,
            steps: 0,
        }
    }

    /// Puts the variables of the next solution in `solution`, if there is one.
    pub fn next(&mut self, solution: &mut Vec<usize>, control: &Control) -> Result<bool, Stopped> {
        while let Some(state) = &mut self.state {
            self.steps = (self.steps + 1) % CHECK_EVERY;
            if self.steps == 0 {
                control.check()?;
            }
            let found = if !self.frames.is_empty() {
                self.step_in_word()
            } else if std::mem::take(&mut self.is_new) {
                self.descend()
            } else if let Some((v, mark, cursors)) = self.decisions.pop() {
                state.undo(&self.rules, mark);
                (self.cursors, self.is_new) = (cursors, state.decide(&self.rules, v, false));
                None
            } else {
                break;
            };
            if let (Some(taken), Some(state)) = (found, &self.state) {
                let variables = self.word.as_ref().map_or(&[][..], |word| &word.variables);
                solution.extend(&state.taken);
                solution.extend(ones(taken).map(|v| variables[v] as usize));
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The number of solutions that are still to come.
    pub fn count(mut self, control: &Control) -> Result<u128, Stopped> {
        let (mut count, mut solution) = (0, Vec::new());
        while self.next(&mut solution, control)? {
            solution.clear();
            count += 1;
        }
        Ok(count)
    }

    /// Goes one step down from the state. Returns what else a solution takes, if that finds one.
    fn descend(&mut self) -> Option<u64> {
        let (rules, state) = (&self.rules, self.state.as_mut()?);
        let taken = || state.taken.iter().filter(|&&v| v < self.items).count();
        let missing = self
            .wanted
            .map(|wanted| wanted.checked_sub(taken()).filter(|&it| it <= state.open_variables));
        let missing = missing.map_or(Some(None), |missing| missing.map(Some))?;

        let is_clause = |&node: &usize| {
            state.is_open(node) && rules.takes(node).is_some_and(|it| it.needs_one())
        };
        let first =
            (self.cursors[1]..rules.len()).take_while(|_| rules.has_groups()).find(is_clause);
        self.cursors[1] = first.unwrap_or(rules.len());
        // Variables that are no items would come right after those.
        if missing == Some(0) && (self.items == rules.len() || !rules.is_variable(self.items)) {
            return first.is_none().then_some(0);
        } else if let Some(word) = Word::of_open(rules, state) {
            let items = word
                .variables
                .iter()
                .rev()
                .fold(0, |mask, &v| mask << 1 | u64::from((v as usize) < self.items));
            let (all, clauses) = (word.all(), 0..word.clauses.len());
            (self.word, self.word_items) = (Some(word), (items, missing.map(|it| it as u32)));
            return self.enter(0, 0, all, clauses);
        }
        let window = (self.cursors[1]..rules.len()).take(WINDOW).filter(is_clause);
        let v = match window.min_by_key(|&clause| state.left(clause)) {
            Some(clause) => rules.graph().neighbors(clause).find(|&v| state.is_open(v))?,
            None => {
                self.cursors[0] =
                    (self.cursors[0]..).find(|&v| state.is_open(v) && rules.is_variable(v))?;
                self.cursors[0]
            }
        };
        self.decisions.push((v, state.mark(), self.cursors));
        self.is_new = state.decide(rules, v, true);
        None
    }

    fn step_in_word(&mut self) -> Option<u64> {
        let frame = self.frames.last_mut()?;
        let bit = frame.choices & frame.choices.wrapping_neg();
        (frame.choices, frame.live) = (frame.choices ^ bit, frame.live ^ bit);
        let live = frame.live & !self.word.as_ref()?.rivals[bit.trailing_zeros() as usize % 64];
        let (taken, clauses) = (frame.taken | bit, frame.clauses.clone());
        self.frames.pop_if(|frame| frame.choices == 0);
        self.enter(taken, bit, live, clauses)
    }

    /// Visits the node that has `taken` these variables, the `last` one just now.
    #[inline]
    fn enter(&mut self, taken: u64, last: u64, live: u64, clauses: Range<usize>) -> Option<u64> {
        let (items, wanted) = self.word_items;
        let missing = wanted.map(|wanted| wanted.wrapping_sub((taken & items).count_ones()));
        if missing.is_some_and(|missing| missing > (live & items).count_ones()) {
            return None;
        }
        let live = if missing == Some(0) { live & !items } else { live };
        let (clauses, smallest) = match clauses.is_empty() {
            true => (clauses, None),
            false => narrow(&mut self.word.as_mut()?.clauses, clauses, last, live),
        };
        let choices = smallest.unwrap_or(live);
        if choices != 0 {
            self.frames.push(Frame { taken, live, choices, clauses });
        }
        (smallest.is_none() && missing.unwrap_or(0) == 0).then_some(taken)
    }
}
