//! Theorem 2.6: a tree of guesses at the minimal covers.
//!
//! A node holds the guesses on its path, and proposes the largest graph that they all cover. A
//! positive counterexample gives it a child for each subset, and a negative one makes it a leaf.
//!
//! The paper leaves out the empty subset, but that is the minimal cover of a graph with no edges.
//! It is then the only one, so it is guessed at the root alone, which keeps the paper's bound.

use std::collections::VecDeque;
use std::io::{self, Write};

use rustc_hash::FxHashSet;
use vsets_graph_core::{Concept, Control, Family, Labels, VertexSet};

use crate::oracle::{Counterexample, EquivalenceOracle};
use crate::{Contradiction, Error, Hypothesis, scope};

/// The order in which the tree is explored. Siblings go by the binary number of their subset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// Level by level.
    #[default]
    BreadthFirst,
    /// Each branch to its end.
    DepthFirst,
}

/// The part of the tree of Theorem 2.6 that has been explored. A node exists once it is visited.
#[derive(Clone, Debug)]
pub struct Tree {
    size: usize,
    order: Order,
    /// The 2^k minimal covers that Lemma 2.5 allows.
    max_guesses: usize,
    nodes: Vec<Node>,
}

#[derive(Clone, Debug)]
struct Node {
    /// The parent, and which of the vertices of its counterexample this node guesses.
    origin: Option<(usize, u32)>,
    depth: usize,
    fate: Fate,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Fate {
    Expanded(Vec<usize>),
    Refuted(Vec<usize>),
    Capped,
    Winner,
}

/// What the exploration of a [`Tree`] met.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TreeStatistics {
    /// The nodes that were visited. All but the capped ones asked a query.
    pub nodes: usize,
    /// The nodes that got a positive counterexample.
    pub expanded: usize,
    /// The leaves that got a negative counterexample.
    pub refuted: usize,
    /// The leaves with more than the 2^k guesses that Lemma 2.5 allows.
    pub capped: usize,
    /// The most guesses at any node.
    pub height: usize,
    /// The number of guesses at the winning node, if there is one.
    pub winner_depth: Option<usize>,
}

impl Tree {
    /// The largest k. Its bound of 2^(k·2^k) has 315,653 digits.
    pub const MAX_SIZE: usize = scope::MAX_TREE_SIZE;

    /// An unexplored tree for the covers of `size` vertices.
    pub fn new(size: usize, order: Order) -> Self {
        Self { size, order, max_guesses: 1 << size.min(Self::MAX_SIZE), nodes: Vec::new() }
    }

    /// Explores from the root until a node wins. After an error, what was explored is still there.
    pub fn explore(&mut self, mut oracle: impl EquivalenceOracle) -> Result<Hypothesis, Error> {
        let (n, family) = (oracle.vertex_count(), Family::of_size(Concept::Cover, self.size));
        scope::tree(family, n)?;
        self.nodes.clear();
        let mut evidence = Evidence::new(n);
        // The expanded nodes that have children left, each with its next guess.
        let mut frontier = VecDeque::new();
        let mut origin = None;
        loop {
            let depth = origin.map_or(0, |(parent, _): (usize, u32)| self.nodes[parent].depth + 1);
            let fate = if depth > self.max_guesses {
                Fate::Capped
            } else {
                let hypothesis = self.hypothesis(n, origin)?;
                let Some(example) = oracle.check_graph(&hypothesis)? else {
                    evidence.confirm(&hypothesis)?;
                    self.nodes.push(Node { origin, depth, fate: Fate::Winner });
                    return Ok(hypothesis);
                };
                example.vet(family, n, |set| hypothesis.is_independent(&set.complement()))?;
                evidence.add(&example)?;
                let members = example.set.iter().collect();
                if example.positive {
                    frontier.push_back((self.nodes.len(), u32::from(depth > 0)));
                    Fate::Expanded(members)
                } else {
                    Fate::Refuted(members)
                }
            };
            self.nodes.push(Node { origin, depth, fate });
            origin = Some(self.next_child(&mut frontier).ok_or(Contradiction::NoGraph)?);
        }
    }

    fn next_child(&self, frontier: &mut VecDeque<(usize, u32)>) -> Option<(usize, u32)> {
        loop {
            let place = match self.order {
                Order::BreadthFirst => 0,
                Order::DepthFirst => frontier.len().checked_sub(1)?,
            };
            let (parent, mask) = frontier.get_mut(place)?;
            if *mask < 1 << self.size {
                *mask += 1;
                return Some((*parent, *mask - 1));
            }
            frontier.remove(place);
        }
    }

    fn guess(&self, (parent, mask): (usize, u32)) -> Vec<usize> {
        let Fate::Expanded(cover) = &self.nodes[parent].fate else {
            unreachable!("only expanded nodes have children");
        };
        (0..self.size).filter(|bit| mask >> bit & 1 == 1).map(|bit| cover[bit]).collect()
    }

    fn guesses(&self, origin: Option<(usize, u32)>) -> impl Iterator<Item = Vec<usize>> {
        let path = std::iter::successors(origin, |&(parent, _)| self.nodes[parent].origin);
        path.map(|origin| self.guess(origin))
    }

    fn hypothesis(&self, n: usize, origin: Option<(usize, u32)>) -> Result<Hypothesis, Error> {
        self.guesses(origin).try_fold(Hypothesis::complete(n), |graph, guess| {
            with_cover(graph, &VertexSet::from_vertices(n, guess))
        })
    }

    fn winner(&self) -> Option<&Node> {
        self.nodes.last().filter(|node| node.fate == Fate::Winner)
    }

    /// The presumed minimal covers of the winning node, from the root down.
    pub fn winning_guesses(&self) -> Option<Vec<Vec<usize>>> {
        let mut guesses: Vec<_> = self.guesses(self.winner()?.origin).collect();
        guesses.reverse();
        Some(guesses)
    }

    /// Counts the nodes by their fate.
    pub fn statistics(&self) -> TreeStatistics {
        let count = |test: fn(&Fate) -> bool| self.nodes.iter().filter(|n| test(&n.fate)).count();
        TreeStatistics {
            nodes: self.nodes.len(),
            expanded: count(|fate| matches!(fate, Fate::Expanded(_))),
            refuted: count(|fate| matches!(fate, Fate::Refuted(_))),
            capped: count(|fate| *fate == Fate::Capped),
            height: self.nodes.iter().map(|node| node.depth).max().unwrap_or(0),
            winner_depth: self.winner().map(|node| node.depth),
        }
    }

    /// Draws the tree in Graphviz's DOT: answers on the nodes, numbered as visited, and guesses on
    /// the edges.
    pub fn write_dot(&self, labels: &Labels, out: &mut dyn Write) -> io::Result<()> {
        let show = |set: &[usize]| {
            let names: Vec<_> = set.iter().map(|&v| labels.get(v)).collect();
            let text = names.join(", ").replace('\\', r"\\").replace('"', "\\\"");
            format!("{{{}}}", text.replace('&', "&amp;"))
        };
        writeln!(out, "digraph tree {{\n  node [shape=box, style=filled];")?;
        for (number, node) in (1..).zip(&self.nodes) {
            let (text, color) = match &node.fate {
                Fate::Expanded(set) => (format!("positive {}", show(set)), "white"),
                Fate::Refuted(set) => (format!("leaf, negative {}", show(set)), "mistyrose"),
                Fate::Capped => ("leaf, too many guesses".to_owned(), "lightgray"),
                Fate::Winner => ("finished".to_owned(), "palegreen"),
            };
            writeln!(out, "  {number} [label=\"{number}: {text}\", fillcolor={color}];")?;
            if let Some(origin) = node.origin {
                let (parent, guess) = (origin.0 + 1, show(&self.guess(origin)));
                writeln!(out, "  {parent} -> {number} [label=\"{guess}\"];")?;
            }
        }
        writeln!(out, "}}")
    }
}

/// The edges of `graph` that `cover` meets. With so few rows, this is too quick to need stopping.
fn with_cover(graph: Hypothesis, cover: &VertexSet) -> Result<Hypothesis, Error> {
    graph.with_independent(&cover.complement(), &Control::default())
}

/// The answers so far. The tree forgets them from node to node, so without this a teacher that
/// contradicts itself could lead it through all of its nodes.
///
/// Invariant: `largest` is the largest graph that the positives cover, and no negative covers it.
struct Evidence {
    largest: Hypothesis,
    examples: FxHashSet<(Vec<usize>, bool)>,
}

impl Evidence {
    fn new(n: usize) -> Self {
        Self { largest: Hypothesis::complete(n), examples: FxHashSet::default() }
    }

    fn add(&mut self, example: &Counterexample) -> Result<(), Error> {
        self.examples.insert((example.set.iter().collect(), example.positive));
        if self.largest.is_independent(&example.set.complement()) != example.positive {
            if example.positive {
                self.largest = with_cover(self.largest.clone(), &example.set)?;
            }
            self.confirm(&self.largest)?;
        }
        Ok(())
    }

    /// Fails unless `graph` agrees with every answer.
    fn confirm(&self, graph: &Hypothesis) -> Result<(), Contradiction> {
        self.examples.iter().try_for_each(|(members, positive)| {
            let set = VertexSet::from_vertices(graph.vertex_count(), members.iter().copied());
            let agrees = graph.is_independent(&set.complement()) == *positive;
            if agrees { Ok(()) } else { Err(Contradiction::Inconsistent(set)) }
        })
    }
}

#[cfg(test)]
mod tests {
    use vsets_graph_core::Graph;

    use super::*;
    use crate::{Strategy, Teacher};

    /// The teachers here never lead a path to 2^k guesses in vain, so the test lowers the cap.
    #[test]
    fn the_cap_ends_longer_paths_and_spares_those_of_its_length() {
        // Two disjoint edges have four minimal covers, and take as many guesses.
        let (graph, family) =
            (Graph::from_edges(4, [(0, 1), (2, 3)]), Family::of_size(Concept::Cover, 2));
        for order in [Order::BreadthFirst, Order::DepthFirst] {
            let teacher = || Teacher::new(&graph, family, Strategy::Random, 1).unwrap();
            let mut tree = Tree::new(2, order);
            assert_eq!(tree.explore(teacher()).unwrap().to_graph().unwrap(), graph);
            assert_eq!(tree.statistics().winner_depth, Some(tree.max_guesses));

            tree.max_guesses = 3;
            let lost = tree.explore(teacher());
            assert!(matches!(lost, Err(Error::Contradiction(Contradiction::NoGraph))));
            let found = tree.statistics();
            assert!(found.capped > 0 && found.height == 4 && found.winner_depth.is_none());
        }
    }
}
