//! A sufficient set for dominating sets: the minimal ones, and the maximal sets that fail.
//!
//! Domination is monotone in every graph, so these settle every set. A maximal failing set is the
//! complement of a minimal closed neighbourhood, and a minimal dominating set is a minimal set that
//! meets them all. Those are listed by the MMCS algorithm of Murakami and Uno.

use vsets_graph_core::search::minimal_closed_neighborhoods;
use vsets_graph_core::{Concept, Control, Family, Graph, VertexSet};

use super::check_volume;
use super::pair_cover::induced_matching_size;
use crate::{Error, Examples};

/// How many unmet neighbourhoods are compared to find one with few candidates.
const LOOKAHEAD: usize = 64;

pub fn examples(graph: &Graph, max_volume: u64, control: &Control) -> Result<Examples, Error> {
    let n = graph.vertex_count();
    // Each choice of ends in an induced matching extends to another maximal independent set.
    let matched = induced_matching_size(graph);
    check_volume((matched as f64).exp2() * matched as f64, max_volume, || {
        format!(
            "there are at least 2^{matched} minimal dominating sets of {matched} or more vertices"
        )
    })?;
    let clauses = minimal_closed_neighborhoods(graph, control)?;
    let negative_volume: usize = clauses.iter().map(|clause| n - clause.len()).sum();
    check_volume(negative_volume as f64, max_volume, || {
        format!("the {} negative examples would list {negative_volume} vertices", clauses.len())
    })?;
    let mut examples = Examples::new(Family::all(Concept::DominatingSet), n);
    for clause in &clauses {
        examples.negative.push(VertexSet::from_vertices(n, clause.iter().copied()).missing());
    }
    control.report("listing minimal dominating sets", None);
    Transversals::new(n, &clauses).for_each(control, |set| {
        let positive = &mut examples.positive;
        positive.push(set.iter().copied());
        check_volume((positive.volume() + negative_volume) as f64, max_volume, || {
            format!("there are at least {} minimal dominating sets", positive.len())
        })
    })?;
    Ok(examples)
}

/// Invariant: for each clause, `hits` counts its chosen vertices and `mixed` is their exclusive or,
/// which names the vertex when there is one. `private` counts the clauses that a vertex alone meets.
struct Transversals<'a> {
    clauses: &'a [Vec<usize>],
    occurrences: Vec<Vec<usize>>,
    hits: Vec<usize>,
    mixed: Vec<usize>,
    private: Vec<usize>,
    chosen: Vec<usize>,
    is_candidate: Vec<bool>,
}

/// The choice of a vertex to meet one clause.
struct Branch {
    untried: Vec<usize>,
    /// Every clause before this one is met.
    first_unmet: usize,
}

impl<'a> Transversals<'a> {
    fn new(n: usize, clauses: &'a [Vec<usize>]) -> Self {
        let mut occurrences = vec![Vec::new(); n];
        for (index, clause) in clauses.iter().enumerate() {
            clause.iter().for_each(|&v| occurrences[v].push(index));
        }
        Self {
            clauses,
            occurrences,
            hits: vec![0; clauses.len()],
            mixed: vec![0; clauses.len()],
            private: vec![0; n],
            chosen: Vec::new(),
            is_candidate: vec![true; n],
        }
    }

    fn for_each(
        mut self,
        control: &Control,
        mut visit: impl FnMut(&[usize]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Some(root) = self.branch(0) else { return visit(&[]) };
        let mut branches = vec![root];
        while let Some(branch) = branches.last_mut() {
            control.check()?;
            let Some(v) = branch.untried.pop() else {
                branches.pop();
                self.undo_last();
                continue;
            };
            if self.choose(v) {
                if let Some(deeper) = self.branch(branch.first_unmet) {
                    branches.push(deeper);
                    continue;
                }
                visit(&self.chosen)?;
            }
            self.undo_last();
        }
        Ok(())
    }

    /// Sets aside the candidates of an unmet clause, if there is one. Each returns once it is tried.
    fn branch(&mut self, from: usize) -> Option<Branch> {
        let mut unmet =
            (from..self.clauses.len()).filter(|&clause| self.hits[clause] == 0).peekable();
        let first_unmet = *unmet.peek()?;
        let candidates =
            |clause: usize| self.clauses[clause].iter().filter(|&&v| self.is_candidate[v]);
        let tightest = unmet.take(LOOKAHEAD).min_by_key(|&clause| candidates(clause).count())?;
        let untried: Vec<_> = candidates(tightest).copied().collect();
        untried.iter().for_each(|&v| self.is_candidate[v] = false);
        Some(Branch { untried, first_unmet })
    }

    /// Adds `v`, and tells whether every chosen vertex still has a clause to itself.
    fn choose(&mut self, v: usize) -> bool {
        let mut is_minimal = true;
        for &clause in &self.occurrences[v] {
            match self.hits[clause] {
                0 => self.private[v] += 1,
                1 => {
                    self.private[self.mixed[clause]] -= 1;
                    is_minimal &= self.private[self.mixed[clause]] > 0;
                }
                _ => {}
            }
            self.hits[clause] += 1;
            self.mixed[clause] ^= v;
        }
        self.chosen.push(v);
        is_minimal
    }

    fn undo_last(&mut self) {
        let Some(v) = self.chosen.pop() else { return };
        for &clause in &self.occurrences[v] {
            self.hits[clause] -= 1;
            self.mixed[clause] ^= v;
            match self.hits[clause] {
                0 => self.private[v] -= 1,
                1 => self.private[self.mixed[clause]] += 1,
                _ => {}
            }
        }
        self.is_candidate[v] = true;
    }
}
