//! Subproblems of more than one word.

use multiversion::multiversion;
use vsets_graph_core::bits::members;

use super::word::Word;
use crate::branching::pack;
use crate::rules::Rules;

/// The rules as rows of bits, one for each variable.
pub(super) struct Tables {
    /// The node of the rules that each variable is.
    pub variables: Vec<u32>,
    words: usize,
    /// What taking each variable rules out, but for itself.
    rivals: Vec<u64>,
    clauses: Vec<u64>,
}

/// The undecided variables that nothing rules out, and the clauses that are still to be met.
#[derive(Clone)]
pub(super) struct Node {
    pub live: Vec<u64>,
    pub clauses: Vec<u32>,
}

impl Node {
    pub fn is_live(&self, v: usize) -> bool {
        self.live[v / 64] >> (v % 64) & 1 == 1
    }

    pub fn live_count(&self) -> usize {
        self.live.iter().map(|word| word.count_ones() as usize).sum()
    }
}

impl Tables {
    pub fn new(rules: &Rules<'_>) -> Self {
        let variables: Vec<u32> = rules.variables().map(|v| v as u32).collect();
        let (words, mut index) = (variables.len().div_ceil(64).max(1), vec![0; rules.len()]);
        variables.iter().enumerate().for_each(|(i, &v)| index[v as usize] = i);
        let append = |rows: &mut Vec<u64>, nodes: &mut dyn Iterator<Item = usize>| {
            let start = rows.len();
            rows.resize(start + words, 0);
            nodes.for_each(|v| rows[start + index[v] / 64] |= 1 << (index[v] % 64));
        };
        let (mut rivals, mut clauses) = (Vec::new(), Vec::new());
        rules.variables().for_each(|v| append(&mut rivals, &mut rules.rivals(v)));
        for (group, _) in rules.groups().filter(|(_, takes)| takes.needs_one()) {
            append(&mut clauses, &mut rules.graph().neighbors(group));
        }
        Self { variables, words, rivals, clauses }
    }

    pub fn root(&self) -> Node {
        let mut live = vec![0; self.words];
        (0..self.variables.len()).for_each(|v| live[v / 64] |= 1 << (v % 64));
        Node { live, clauses: (0..(self.clauses.len() / self.words) as u32).collect() }
    }

    fn rivals(&self, v: usize) -> &[u64] {
        &self.rivals[v * self.words..][..self.words]
    }

    fn clause(&self, clause: u32) -> &[u64] {
        &self.clauses[clause as usize * self.words..][..self.words]
    }

    /// The ticks of making a node, and of finding its choices or its word.
    pub fn ticks(&self, node: &Node) -> u64 {
        (200 + 4 * self.words * (node.clauses.len() + node.live_count().min(64))) as u64
    }

    /// What each branch takes, or nothing if all live variables are free.
    pub fn choices(&self, node: &Node) -> Option<Vec<Option<usize>>> {
        if let Some(clause) = smallest(&self.clauses, &node.clauses, &node.live) {
            let live = self.clause(clause).iter().zip(&node.live).map(|(row, live)| row & live);
            return Some(members(&live.collect::<Vec<_>>()).map(Some).collect());
        }
        let has_rival =
            |&v: &usize| self.rivals(v).iter().zip(&node.live).any(|(row, live)| row & live != 0);
        members(&node.live).find(has_rival).map(|v| vec![Some(v), None])
    }

    /// The branch that makes the last of these choices, and leaves the others out.
    pub fn child(&self, node: &Node, choices: &[Option<usize>]) -> Node {
        let mut live = node.live.clone();
        choices.iter().flatten().for_each(|v| live[v / 64] &= !(1 << (v % 64)));
        let Some(&Some(v)) = choices.last() else { return Node { live, clauses: Vec::new() } };
        live.iter_mut().zip(self.rivals(v)).for_each(|(live, rivals)| *live &= !rivals);
        let is_unmet = |&clause: &u32| self.clause(clause)[v / 64] >> (v % 64) & 1 == 0;
        Node { live, clauses: node.clauses.iter().copied().filter(is_unmet).collect() }
    }

    /// The node, renumbered, if one word holds its live variables.
    pub fn word(&self, node: &Node) -> Option<Word> {
        let live: Vec<usize> = (node.live_count() <= 64).then(|| members(&node.live).collect())?;
        let rows = live.iter().map(|&v| self.rivals(v));
        let rows = rows.chain(node.clauses.iter().map(|&clause| self.clause(clause)));
        let (mut packed, mut column) = (vec![0; live.len() + node.clauses.len()], Vec::new());
        let mut shift = 0;
        for (word, &mask) in node.live.iter().enumerate().filter(|&(_, &mask)| mask != 0) {
            column.clear();
            column.extend(rows.clone().map(|row| row[word]));
            pack(&mut column, 0, mask);
            packed.iter_mut().zip(&column).for_each(|(row, bits)| *row |= bits << shift);
            shift += mask.count_ones();
        }
        let clauses = packed.split_off(live.len());
        Some(Word::new(live.iter().map(|&v| self.variables[v]).collect(), &packed, clauses))
    }
}

/// The one of `clauses` with the fewest live members.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt", "x86_64+popcnt"))]
fn smallest(rows: &[u64], clauses: &[u32], live: &[u64]) -> Option<u32> {
    let mut best = (u32::MAX, None);
    for &clause in clauses {
        let mut size = 0;
        for (row, live) in rows[clause as usize * live.len()..].iter().zip(live) {
            size += (row & live).count_ones();
        }
        if size < best.0 {
            best = (size, Some(clause));
        }
    }
    best.1
}
