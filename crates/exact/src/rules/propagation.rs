//! Decides variables, with all that plainly follows, and takes decisions back.

use super::Rules;

/// A partial solution.
///
/// Invariant: after a decision that succeeds, no open variable is ruled out by a taken one, no open
/// group has a member taken, and each that needs one has two open members or more.
#[derive(Clone)]
pub(crate) struct Propagation {
    is_open: Vec<bool>,
    is_taken: Vec<bool>,
    /// The open members of each group.
    left: Vec<u32>,
    /// The nodes that were closed, in order.
    trail: Vec<u32>,
    pending: Vec<(usize, bool)>,
    pub taken: Vec<usize>,
    pub open_variables: usize,
}

impl Propagation {
    /// The state in which just these nodes are `open` before the `choices`, unless it is plain
    /// that no solution makes them.
    pub fn new(
        rules: &Rules<'_>,
        open: &[usize],
        choices: impl IntoIterator<Item = (usize, bool)>,
    ) -> Option<Self> {
        let mut state = Self {
            is_open: vec![false; rules.len()],
            is_taken: vec![false; rules.len()],
            left: vec![0; rules.nodes.len()],
            trail: Vec::new(),
            pending: choices.into_iter().collect(),
            taken: Vec::new(),
            open_variables: open.iter().filter(|&&v| rules.is_variable(v)).count(),
        };
        open.iter().for_each(|&v| state.is_open[v] = true);
        for (group, _) in rules.groups() {
            let members = rules.graph().neighbors(group).filter(|&v| state.is_open[v]);
            state.left[group] = members.count() as u32;
            state.review(rules, group).then_some(())?;
        }
        state.settle(rules).then_some(state)
    }

    #[inline]
    pub fn is_open(&self, node: usize) -> bool {
        self.is_open[node]
    }

    /// The open members of a group.
    pub fn left(&self, group: usize) -> u32 {
        self.left[group]
    }

    /// The open variables, and the groups that still restrict them.
    pub fn open_nodes(&self, rules: &Rules<'_>) -> impl Iterator<Item = usize> {
        let matters = |&v: &usize| self.is_open[v] && (rules.is_variable(v) || self.left[v] > 1);
        rules.graph().vertices().filter(matters)
    }

    /// Decides an open variable. If that fails, the state is of no use until it is undone.
    pub fn decide(&mut self, rules: &Rules<'_>, v: usize, take: bool) -> bool {
        self.pending.push((v, take));
        self.settle(rules)
    }

    /// A point to [`undo`](Self::undo) to.
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn undo(&mut self, rules: &Rules<'_>, mark: usize) {
        self.pending.clear();
        for node in self.trail.drain(mark..).rev().map(|node| node as usize) {
            self.is_open[node] = true;
            if rules.is_variable(node) {
                self.open_variables += 1;
                if std::mem::take(&mut self.is_taken[node]) {
                    self.taken.pop();
                }
                groups_of(rules, node).for_each(|group| self.left[group] += 1);
            }
        }
    }

    fn close(&mut self, node: usize) {
        self.is_open[node] = false;
        self.trail.push(node as u32);
    }

    fn settle(&mut self, rules: &Rules<'_>) -> bool {
        let graph = rules.graph();
        while let Some((v, take)) = self.pending.pop() {
            if !self.is_open[v] {
                match self.is_taken[v] == take {
                    true => continue,
                    false => return false,
                }
            }
            self.close(v);
            self.open_variables -= 1;
            groups_of(rules, v).for_each(|group| self.left[group] -= 1);
            if take {
                self.is_taken[v] = true;
                self.taken.push(v);
                for node in graph.neighbors(v) {
                    let Some(takes) = rules.takes(node).filter(|_| self.is_open[node]) else {
                        self.pending.extend(self.is_open[node].then_some((node, false)));
                        continue;
                    };
                    self.close(node);
                    let rivals = graph.neighbors(node).take_while(|_| takes.allows_one());
                    self.pending.extend(rivals.filter(|&u| self.is_open[u]).map(|u| (u, false)));
                }
            } else if !groups_of(rules, v).all(|group| self.review(rules, group)) {
                return false;
            }
        }
        true
    }

    /// Whether a group can still be met. Its last open member is queued if it must be taken.
    #[inline]
    fn review(&mut self, rules: &Rules<'_>, group: usize) -> bool {
        if self.left[group] > 1
            || !self.is_open[group]
            || !rules.takes(group).is_some_and(|it| it.needs_one())
        {
            return true;
        }
        let last = rules.graph().neighbors(group).find(|&v| self.is_open[v]);
        self.pending.extend(last.map(|v| (v, true)));
        last.is_some()
    }
}

fn groups_of(rules: &Rules<'_>, v: usize) -> impl Iterator<Item = usize> {
    let neighbors = rules.graph().neighbors(v).take_while(|_| rules.has_groups());
    neighbors.filter(|&node| !rules.is_variable(node))
}
