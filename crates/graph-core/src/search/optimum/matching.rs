//! A largest matching, by Edmonds' blossoms.
//!
//! Each phase grows trees from all free vertices at once, and retires two trees when they meet. So
//! one pass over the graph finds many augmenting paths, where a search from each free vertex in
//! turn takes quadratic time.

use crate::search::{Budget, SearchError};
use crate::{Control, Graph, Stopped};

const NONE: usize = usize::MAX;

/// The edges of a largest matching as in [`Graph::edges`] or, if `control` stops the search, of the
/// largest found and the reason.
pub fn largest_matching(
    graph: &Graph,
    control: &Control,
) -> (Vec<(usize, usize)>, Option<Stopped>) {
    let mut mates = vec![NONE; graph.vertex_count()];
    let mut order = Vec::from_iter(graph.vertices());
    order.sort_by_key(|&v| graph.degree(v));
    for v in order {
        let free = graph.neighbors(v).filter(|&u| mates[u] == NONE && mates[v] == NONE);
        if let Some(u) = free.min_by_key(|&u| graph.degree(u)) {
            (mates[u], mates[v]) = (v, u);
        }
    }
    let mut budget = Budget::unlimited(control);
    let stopped = loop {
        match Forest::new(&mut mates).grow(graph, &mut budget) {
            Ok(true) => {}
            Ok(false) => break None,
            Err(_) => break control.check().err(),
        }
    };
    (mates.into_iter().enumerate().filter(|&(v, u)| v < u && u != NONE).collect(), stopped)
}

struct Forest<'a> {
    mates: &'a mut [usize],
    roots: Vec<usize>,
    is_outer: Vec<bool>,
    /// The vertex before each one on an alternating path from its root that ends unmatched.
    links: Vec<usize>,
    /// Disjoint sets, each named by the base of its blossom.
    bases: Vec<usize>,
    visits: Vec<usize>,
    queue: Vec<usize>,
}

impl<'a> Forest<'a> {
    fn new(mates: &'a mut [usize]) -> Self {
        let n = mates.len();
        let is_outer = Vec::from_iter(mates.iter().map(|&mate| mate == NONE));
        let roots = (0..n).map(|v| if is_outer[v] { v } else { NONE }).collect();
        let queue = (0..n).filter(|&v| is_outer[v]).collect();
        let (links, bases, visits) = (vec![NONE; n], (0..n).collect(), vec![0; n]);
        Self { mates, roots, is_outer, links, bases, visits, queue }
    }

    /// Tells whether the matching grew.
    fn grow(mut self, graph: &Graph, budget: &mut Budget) -> Result<bool, SearchError> {
        let (mut done, mut blossoms, mut grew) = (0, 0, false);
        while let Some(&v) = self.queue.get(done) {
            done += 1;
            budget.spend(1 + graph.degree(v))?;
            for u in graph.neighbors(v) {
                let (own, other) = (self.roots[v], self.roots[u]);
                if self.mates[own] != NONE {
                    break;
                } else if other == NONE {
                    let mate = self.mates[u];
                    (self.links[u], self.roots[u], self.roots[mate]) = (v, own, own);
                    self.make_outer(mate);
                } else if !self.is_outer[u] || self.mates[other] != NONE {
                } else if other != own {
                    self.rematch(u, v);
                    self.rematch(v, u);
                    grew = true;
                } else if self.base(u) != self.base(v) {
                    blossoms += 1;
                    let base = self.common_base(u, v, blossoms);
                    self.contract(u, v, base);
                    self.contract(v, u, base);
                }
            }
        }
        Ok(grew)
    }

    fn make_outer(&mut self, v: usize) {
        if !std::mem::replace(&mut self.is_outer[v], true) {
            self.queue.push(v);
        }
    }

    fn base(&mut self, mut v: usize) -> usize {
        while self.bases[v] != v {
            self.bases[v] = self.bases[self.bases[v]];
            v = self.bases[v];
        }
        v
    }

    /// Climbs from both in turn, until one comes where the other has been.
    fn common_base(&mut self, mut u: usize, mut v: usize, visit: usize) -> usize {
        loop {
            if u != NONE {
                u = self.base(u);
                if std::mem::replace(&mut self.visits[u], visit) == visit {
                    return u;
                }
                u = self.links.get(self.mates[u]).copied().unwrap_or(NONE);
            }
            (u, v) = (v, u);
        }
    }

    /// Puts the path from `v` up to `base` into the blossom, to be entered by way of `across`.
    fn contract(&mut self, mut v: usize, mut across: usize, base: usize) {
        while self.base(v) != base {
            self.links[v] = across;
            across = self.mates[v];
            self.make_outer(across);
            for u in [v, across] {
                if self.bases[u] == u {
                    self.bases[u] = base;
                }
            }
            v = self.links[across];
        }
    }

    /// Gives `v` a new mate, and flips the path from it to its root.
    fn rematch(&mut self, mut v: usize, mut mate: usize) {
        loop {
            mate = std::mem::replace(&mut self.mates[v], mate);
            if mate == NONE {
                return;
            }
            v = self.links[mate];
            self.mates[mate] = v;
        }
    }
}
