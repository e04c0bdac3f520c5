//! Compiles a tree of decisions into a program.
//!
//! A key has a bit for each undecided variable that a decided one can block, and for each group
//! with members on both sides, which is set while none of them is taken. Where that would make keys
//! too long, a decided variable with many neighbours ahead, a hub, keeps one bit of its own in place
//! of theirs. Bits are reused once they have served.
//!
//! A side branch only reads the key. So where a group has members both in a side branch and after
//! it, one more decision first settles whether the side takes one of them.

use std::ops::Range;

use super::order::Tree;
use super::program::{Effect, Mask, Op, Program};
use crate::tuning::{HUB_DEGREES, MAX_KEY_WORDS};

/// The program of a tree, unless no key holds its states.
pub(super) fn compile(tree: &Tree) -> Option<Program> {
    HUB_DEGREES.into_iter().find_map(|max_ahead| with_hubs_above(max_ahead, tree))
}

pub(super) fn with_hubs_above(max_ahead: usize, tree: &Tree) -> Option<Program> {
    let (graph, program) = (tree.rules.graph(), Program::new(tree.rules.has_groups()));
    let ahead = |t| graph.degree(t) - first_from(graph.neighbor_slice(t), t);
    let hubs =
        graph.vertices().map(|t| tree.rules.is_variable(t) && ahead(t) > max_ahead).collect();
    let mut compiler = Compiler { tree, hubs, blocked: vec![None; tree.ends.len()], program };
    compiler.chain(graph.vertices(), Bits::default()).map(|()| compiler.program)
}

fn first_from(nodes: &[u32], start: usize) -> usize {
    nodes.partition_point(|&u| (u as usize) < start)
}

/// What a bit that is set says of its node.
#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    /// The variable is ruled out.
    Blocked,
    /// The hub was taken.
    Taken,
    /// No member of the group is taken yet. If that is `owed`, the chain must take one.
    Unmet { owed: bool },
    /// The bit is still clear, as no member has been decided.
    Unopened,
    /// The clause is to be met after this side branch, which may take none of its members.
    Reserved,
    /// The next side branch must take a member of the group.
    Lent,
}

/// The node that each bit of a key belongs to.
#[derive(Default)]
struct Bits(Vec<Option<(usize, Meaning)>>);

impl Bits {
    fn claim(&mut self, node: usize, meaning: Meaning) -> Option<usize> {
        let bit = self.0.iter().position(Option::is_none).unwrap_or(self.0.len());
        self.0.resize(self.0.len().max(bit + 1), None);
        self.0[bit] = Some((node, meaning));
        (bit < 64 * MAX_KEY_WORDS).then_some(bit)
    }

    fn iter(&self) -> impl Iterator<Item = (usize, usize, Meaning)> {
        self.0
            .iter()
            .enumerate()
            .filter_map(|(bit, &owner)| owner.map(|(node, meaning)| (bit, node, meaning)))
    }

    fn mask(&self, wanted: impl Fn(usize, Meaning) -> bool) -> Mask {
        let mut mask = Mask::default();
        self.iter()
            .filter(|&(_, node, meaning)| wanted(node, meaning))
            .for_each(|(bit, ..)| mark(&mut mask, bit));
        mask
    }

    /// The bit that tells whether a group is met, if it has one.
    fn of_group(&self, group: usize) -> Option<(usize, Meaning)> {
        let is_own = |meaning| matches!(meaning, Meaning::Unmet { .. } | Meaning::Unopened);
        self.iter().find_map(|(bit, node, meaning)| {
            (node == group && is_own(meaning)).then_some((bit, meaning))
        })
    }

    /// Frees the bits that are not `wanted`, and returns them.
    fn retain(&mut self, wanted: impl Fn(usize, Meaning) -> bool) -> Mask {
        let freed = self.mask(|node, meaning| !wanted(node, meaning));
        self.0
            .iter_mut()
            .for_each(|owner| *owner = owner.filter(|&(node, meaning)| wanted(node, meaning)));
        freed
    }
}

fn mark(mask: &mut Mask, bit: usize) {
    mask[bit / 64] |= 1 << (bit % 64);
}

struct Compiler<'a> {
    tree: &'a Tree,
    hubs: Vec<bool>,
    /// The bit of each variable that has been blocked.
    blocked: Vec<Option<u16>>,
    program: Program,
}

impl Compiler<'_> {
    fn neighbors(&self, node: usize) -> &[u32] {
        self.tree.rules.graph().neighbor_slice(node)
    }

    /// Whether a bit matters to the decisions of some nodes.
    fn is_read(&self, node: usize, meaning: Meaning, readers: &Range<usize>) -> bool {
        let neighbors = self.neighbors(node);
        let within =
            || &neighbors[first_from(neighbors, readers.start)..first_from(neighbors, readers.end)];
        // A hub acts on a later group only at that group's own turn.
        let is_deferred = |&u: &u32| (u as usize) < node && self.hubs[u as usize];
        match meaning {
            Meaning::Blocked => readers.contains(&node),
            Meaning::Taken => !within().is_empty(),
            Meaning::Lent => false,
            _ => {
                !within().iter().all(is_deferred)
                    || readers.contains(&node) && neighbors.iter().any(is_deferred)
            }
        }
    }

    fn chain(&mut self, nodes: Range<usize>, mut bits: Bits) -> Option<()> {
        let mut t = nodes.start;
        while t < nodes.end {
            let end = self.tree.ends[t];
            if end < nodes.end && self.tree.forks[t] {
                self.fork(t..end, &(end..nodes.end), &mut bits)?;
                t = end;
                continue;
            }
            match self.tree.rules.is_variable(t) {
                true => self.decide(t, &(t + 1..nodes.end), &mut bits)?,
                false => self.announce(t, &(t + 1..nodes.end), &mut bits)?,
            }
            t += 1;
        }
        Some(())
    }

    fn decide(&mut self, t: usize, later: &Range<usize>, bits: &mut Bits) -> Option<()> {
        let rules = &self.tree.rules;
        let blocks = |meaning| matches!(meaning, Meaning::Blocked | Meaning::Taken);
        let test =
            bits.mask(|node, meaning| blocks(meaning) && self.is_read(node, meaning, &(t..t + 1)));
        let mut effect = Effect { test, ..Effect::default() };
        let neighbors = self.tree.rules.graph().neighbors(t);
        let groups =
            neighbors.clone().filter(|&u| !rules.is_variable(u) && (u < t || !self.hubs[t]));
        let mut unopened = Vec::new();
        for group in groups {
            let is_last = !self.is_read(group, Meaning::Unopened, later);
            unopened.extend((!self.join(group, is_last, bits, &mut effect)?).then_some(group));
        }
        effect.drop = bits.retain(|node, meaning| self.is_read(node, meaning, later));
        unopened.into_iter().try_for_each(|group| self.open(group, bits, &mut effect))?;
        if self.hubs[t] {
            mark(&mut effect.set, bits.claim(t, Meaning::Taken)?);
        }
        for u in neighbors.filter(|&u| u > t && rules.is_variable(u) && !self.hubs[t]) {
            let bit =
                self.blocked[u].map(usize::from).or_else(|| bits.claim(u, Meaning::Blocked))?;
            self.blocked[u] = Some(bit as u16);
            mark(&mut effect.set, bit);
        }
        self.program.push(Op::Decide(self.tree.vertices[t]), &effect);
        Some(())
    }

    /// Makes a decision that of a member of `group`. Returns whether the group is already open.
    fn join(&self, group: usize, is_last: bool, bits: &Bits, effect: &mut Effect) -> Option<bool> {
        let takes = self.tree.rules.takes(group)?;
        let reserved =
            bits.iter().filter(|&(_, node, meaning)| node == group && meaning == Meaning::Reserved);
        reserved.for_each(|(bit, ..)| mark(&mut effect.test, bit));
        let Some((bit, Meaning::Unmet { owed })) = bits.of_group(group) else {
            // A clause of one member was decided before there was any tree.
            return (!is_last || !takes.needs_one()).then_some(is_last);
        };
        mark(&mut effect.clear, bit);
        if takes.allows_one() {
            effect.require(bit);
        }
        if is_last && owed {
            mark(&mut effect.owed, bit);
        }
        Some(true)
    }

    /// Makes a decision that of the first member of `group`.
    fn open(&self, group: usize, bits: &mut Bits, effect: &mut Effect) -> Option<()> {
        let meaning = Meaning::Unmet { owed: self.tree.rules.takes(group)?.needs_one() };
        let bit =
            bits.of_group(group).map(|(bit, _)| bit).or_else(|| bits.claim(group, meaning))?;
        bits.0[bit] = Some((group, meaning));
        mark(&mut effect.raise, bit);
        Some(())
    }

    /// The turn of a group. Each hub among its members now decides again, as it did before.
    fn announce(&mut self, group: usize, later: &Range<usize>, bits: &mut Bits) -> Option<()> {
        let is_member = |&(_, node, meaning): &_| {
            meaning == Meaning::Taken && self.tree.rules.graph().has_edge(group, node)
        };
        let hubs: Vec<_> = bits.iter().filter(is_member).collect();
        let has_later = self.is_read(group, Meaning::Unopened, later);
        for (index, &(bit, ..)) in hubs.iter().enumerate() {
            let (mut effect, is_last_hub) = (Effect::default(), index + 1 == hubs.len());
            effect.require(bit);
            mark(&mut effect.owed, bit);
            let is_open = self.join(group, is_last_hub && !has_later, bits, &mut effect)?;
            effect.drop =
                bits.retain(|node, meaning| !is_last_hub || self.is_read(node, meaning, later));
            if !is_open {
                self.open(group, bits, &mut effect)?;
            }
            self.program.push(Op::Decide(self.tree.vertices[group]), &effect);
        }
        if has_later && bits.of_group(group).is_none() {
            bits.claim(group, Meaning::Unopened)?;
        }
        Some(())
    }

    fn fork(&mut self, side: Range<usize>, later: &Range<usize>, bits: &mut Bits) -> Option<()> {
        let is_shared = |&(_, node, meaning): &_| {
            matches!(meaning, Meaning::Unmet { .. } | Meaning::Unopened)
                && self.is_read(node, meaning, &side)
                && self.is_read(node, meaning, later)
        };
        let shared: Vec<_> = bits.iter().filter(is_shared).collect();
        let mut lent = Vec::new();
        // The side acts as one member of each. A group's node weighs one, in or out.
        for &(bit, group, meaning) in &shared {
            let mut effect = Effect::default();
            if meaning == Meaning::Unopened {
                self.open(group, bits, &mut effect)?;
            } else {
                effect.require(bit);
                mark(&mut effect.clear, bit);
            }
            lent.push(bits.claim(group, Meaning::Lent)?);
            mark(&mut effect.set, lent[lent.len() - 1]);
            self.program.push(Op::Decide(self.tree.vertices[group]), &effect);
        }
        let mut seen = Bits(bits.0.clone());
        seen.retain(|node, meaning| self.is_read(node, meaning, &side));
        for (&(bit, group, _), lent) in shared.iter().zip(lent) {
            let is_clause = !self.tree.rules.takes(group)?.allows_one();
            seen.0[bit] = is_clause.then_some((group, Meaning::Reserved));
            seen.0[lent] = Some((group, Meaning::Unmet { owed: true }));
        }
        let drop = bits.retain(|node, meaning| self.is_read(node, meaning, later));
        let op = self.program.ops.len();
        self.program.push(
            Op::Branch { end: op },
            &Effect { set: seen.mask(|_, _| true), drop, ..Effect::default() },
        );
        self.chain(side, seen)?;
        self.program.ops[op] = Op::Branch { end: self.program.ops.len() };
        Some(())
    }
}
