//! A sweep as operations on bit masks. All the rules are in the masks.

use std::ops::Range;

use crate::tuning::MAX_KEY_WORDS;

pub(super) type Mask = [u64; MAX_KEY_WORDS];

#[derive(Clone, Copy)]
pub(super) enum Op {
    /// Puts this node out and in, each where the key allows it.
    Decide(usize),
    /// Multiplies by the count of a side branch, whose operations run from the next one to `end`.
    Branch { end: usize },
}

/// What one operation does to a key.
#[derive(Clone, Copy, Default)]
pub(super) struct Effect<M = Mask> {
    /// The node may be taken if these bits are as in `expect`.
    pub test: M,
    /// The bits that taking it sets; for a branch, the bits that the side reads.
    pub set: M,
    /// The bits that nothing later in the chain reads.
    pub drop: M,
    pub expect: M,
    /// The bits that taking it clears.
    pub clear: M,
    /// It may be left out if none of these bits is set.
    pub owed: M,
    /// The bits that leaving it out sets.
    pub raise: M,
}

/// An effect as it is stored. Words past the length of a mask are zero.
pub(super) type Masks<'a> = Effect<&'a [u64]>;

impl Effect {
    /// Allows taking the node only where `bit` is set.
    pub fn require(&mut self, bit: usize) {
        self.test[bit / 64] |= 1 << (bit % 64);
        self.expect[bit / 64] |= 1 << (bit % 64);
    }
}

impl Masks<'_> {
    /// The bits of one word that a decision may change.
    pub fn changed(&self, word: usize) -> u64 {
        either([self.set, self.drop, self.clear, self.raise], word)
    }

    /// Those that may rule out one of its choices.
    pub fn tested(&self, word: usize) -> u64 {
        either([self.test, self.owed], word)
    }
}

fn either<const N: usize>(masks: [&[u64]; N], word: usize) -> u64 {
    masks.iter().filter_map(|mask| mask.get(word)).fold(0, |all, bits| all | bits)
}

pub(super) struct Program {
    /// The length of a key: 1, 2, 4 or 8.
    pub words: usize,
    pub ops: Vec<Op>,
    /// How many masks of each effect are stored. Conflicts alone need only the first three.
    stored: usize,
    mask_ranges: Vec<Range<u32>>,
    mask_words: Vec<u64>,
}

impl Program {
    pub fn new(has_groups: bool) -> Self {
        let stored = if has_groups { 7 } else { 3 };
        Self { words: 1, ops: Vec::new(), stored, mask_ranges: Vec::new(), mask_words: Vec::new() }
    }

    pub fn masks(&self, op: usize) -> Masks<'_> {
        let Range { start, end } = self.mask_ranges[op];
        let words = &self.mask_words[start as usize..end as usize];
        let mut masks = words.chunks((words.len() / self.stored).max(1));
        let [test, set, drop, expect, clear, owed, raise] =
            [(); 7].map(|()| masks.next().unwrap_or(&[]));
        Effect { test, set, drop, expect, clear, owed, raise }
    }

    /// The vertex of an operation that is a decision.
    pub fn vertex(&self, op: usize) -> usize {
        let Op::Decide(vertex) = self.ops[op] else { unreachable!("a run has no branch") };
        vertex
    }

    /// The operation of the same chain after `op`.
    pub fn after(&self, op: usize) -> usize {
        match self.ops[op] {
            Op::Decide(_) => op + 1,
            Op::Branch { end } => end,
        }
    }

    /// The operations of the chain that spans `ops`, without those of its side branches.
    pub fn chain(&self, ops: Range<usize>) -> impl Iterator<Item = usize> {
        let within = move |op: usize| (op < ops.end).then_some(op);
        std::iter::successors(within(ops.start), move |&op| within(self.after(op)))
    }

    pub fn push(
        &mut self,
        op: Op,
        Effect { test, set, drop, expect, clear, owed, raise }: &Effect,
    ) {
        let masks = &[test, set, drop, expect, clear, owed, raise][..self.stored];
        let used = (0..MAX_KEY_WORDS).rfind(|&word| masks.iter().any(|mask| mask[word] != 0));
        let length = used.map_or(0, |word| word + 1);
        let start = self.mask_words.len() as u32;
        masks.iter().for_each(|mask| self.mask_words.extend(&mask[..length]));
        self.mask_ranges.push(start..self.mask_words.len() as u32);
        self.words = self.words.max(length.next_power_of_two());
        self.ops.push(op);
    }
}
