//! Compiles a tree of decisions into operations on bit masks.
//!
//! A key has a bit for each undecided vertex that a decided one can block. Where that would make
//! keys too long, a decided vertex with many neighbours ahead, a hub, keeps one bit of its own
//! in place of theirs. Bits are reused once they have served.

use std::ops::Range;

use super::order::Tree;
use crate::tuning::{MAX_INLINE_SUBTREE, MAX_KEY_WORDS};

type Mask = [u64; MAX_KEY_WORDS];

#[derive(Clone, Copy)]
pub(super) enum Op {
    /// Puts this vertex out and, where it is not blocked, in.
    Decide(usize),
    /// Multiplies by the count of a side branch, whose operations run from the next one to `end`.
    Branch { end: usize },
}

/// The masks of one operation. Words past their length are zero.
#[derive(Clone, Copy)]
pub(super) struct Masks<'a> {
    /// The bits that block the vertex.
    pub test: &'a [u64],
    /// The bits that taking the vertex sets; for a branch, the bits that the side reads.
    pub set: &'a [u64],
    /// The bits that nothing later in the chain reads.
    pub drop: &'a [u64],
}

pub(super) struct Program {
    /// The length of a key: 1, 2, 4 or 8.
    pub words: usize,
    pub ops: Vec<Op>,
    mask_ranges: Vec<Range<u32>>,
    mask_words: Vec<u64>,
}

impl Program {
    /// The program of a tree, unless no key holds its states.
    pub fn new(tree: &Tree) -> Option<Self> {
        let compile = |max_ahead| {
            let program =
                Self { words: 1, ops: Vec::new(), mask_ranges: Vec::new(), mask_words: Vec::new() };
            let mut compiler =
                Compiler { tree, max_ahead, bits: vec![None; tree.ends.len()], program };
            compiler.chain(0..tree.ends.len(), Bits::default())?;
            Some(compiler.program)
        };
        [usize::MAX, 64, 16, 0].into_iter().find_map(compile)
    }

    pub fn masks(&self, op: usize) -> Masks<'_> {
        let Range { start, end } = self.mask_ranges[op];
        let words = &self.mask_words[start as usize..end as usize];
        let length = words.len() / 3;
        Masks {
            test: &words[..length],
            set: &words[length..2 * length],
            drop: &words[2 * length..],
        }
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

    fn push(&mut self, op: Op, masks: [Mask; 3]) {
        let used = (0..MAX_KEY_WORDS).rfind(|&word| masks.iter().any(|mask| mask[word] != 0));
        let length = used.map_or(0, |word| word + 1);
        let start = self.mask_words.len() as u32;
        masks.iter().for_each(|mask| self.mask_words.extend(&mask[..length]));
        self.mask_ranges.push(start..self.mask_words.len() as u32);
        self.words = self.words.max(length.next_power_of_two());
        self.ops.push(op);
    }
}

/// The vertex that each bit of a key belongs to.
#[derive(Default)]
struct Bits(Vec<Option<usize>>);

impl Bits {
    fn claim(&mut self, vertex: usize) -> Option<usize> {
        let bit = self.0.iter().position(Option::is_none).unwrap_or(self.0.len());
        self.0.resize(self.0.len().max(bit + 1), None);
        self.0[bit] = Some(vertex);
        (bit < 64 * MAX_KEY_WORDS).then_some(bit)
    }

    fn mask(&self, wanted: impl Fn(usize) -> bool) -> Mask {
        let mut mask = Mask::default();
        for (bit, _) in self.0.iter().enumerate().filter(|(_, owner)| owner.is_some_and(&wanted)) {
            mask[bit / 64] |= 1 << (bit % 64);
        }
        mask
    }

    fn only(&self, wanted: impl Fn(usize) -> bool) -> Self {
        Self(self.0.iter().map(|owner| owner.filter(|&vertex| wanted(vertex))).collect())
    }
}

struct Compiler<'a> {
    tree: &'a Tree,
    /// A vertex with more neighbours ahead is a hub.
    max_ahead: usize,
    /// The bit of each vertex that has one.
    bits: Vec<Option<u16>>,
    program: Program,
}

impl Compiler<'_> {
    fn chain(&mut self, decisions: Range<usize>, mut bits: Bits) -> Option<()> {
        let graph = &self.tree.graph;
        let mut t = decisions.start;
        while t < decisions.end {
            let first_from = |v: usize, start: usize| {
                graph.neighbor_slice(v).partition_point(|&u| (u as usize) < start)
            };
            // Whether the bit of `owner` matters to these decisions.
            let read_by = |readers: Range<usize>| {
                move |owner: usize| match owner < t {
                    true => first_from(owner, readers.start) < first_from(owner, readers.end),
                    false => readers.contains(&owner),
                }
            };
            let end = self.tree.ends[t];
            let is_side = end < decisions.end && end - t > MAX_INLINE_SUBTREE;
            let next = if is_side { end } else { t + 1 };
            let read_now = bits.mask(read_by(t..next));
            let read_later = read_by(next..decisions.end);
            let drop = bits.mask(|owner| !read_later(owner));
            let side = is_side.then(|| bits.only(read_by(t..next)));
            bits = bits.only(read_later);

            if let Some(side) = side {
                let op = self.program.ops.len();
                self.program.push(Op::Branch { end: op }, [Mask::default(), read_now, drop]);
                self.chain(t..next, side)?;
                self.program.ops[op] = Op::Branch { end: self.program.ops.len() };
            } else {
                let ahead = &graph.neighbor_slice(t)[first_from(t, t)..];
                self.bits[t] = None;
                let mut set = Mask::default();
                let itself = [t as u32];
                for &owner in if ahead.len() > self.max_ahead { &itself } else { ahead } {
                    let bit = match self.bits[owner as usize] {
                        Some(bit) => bit.into(),
                        None => bits.claim(owner as usize)?,
                    };
                    self.bits[owner as usize] = Some(bit as u16);
                    set[bit / 64] |= 1 << (bit % 64);
                }
                self.program.push(Op::Decide(self.tree.vertices[t]), [read_now, set, drop]);
            }
            t = next;
        }
        Some(())
    }
}
