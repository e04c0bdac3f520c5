//! A dense graph as a row of bits for each vertex of a cover.

use vsets_graph_core::{Control, Stopped, VertexSet};

use super::check_room;
use crate::Error;

/// Invariant: `hubs` is a cover, and `rows[v]` is the neighbourhood of `v` if `v` is a hub.
#[derive(Clone, Debug)]
pub struct Table {
    hubs: VertexSet,
    hub_list: Vec<usize>,
    rows: Vec<VertexSet>,
}

impl Table {
    /// The graph of all the pairs that have a hub.
    pub fn around(hubs: VertexSet, control: &Control) -> Result<Self, Error> {
        let n = hubs.universe();
        check_room(hubs.len() as u64 * n as u64)?;
        let (mut rows, everything) = (vec![VertexSet::default(); n], VertexSet::full(n));
        for hub in hubs.iter() {
            control.check()?;
            rows[hub] = everything.clone();
            rows[hub].remove(hub);
        }
        Ok(Self { rows, hub_list: hubs.iter().collect(), hubs })
    }

    pub fn bits(&self) -> u64 {
        self.hub_list.len() as u64 * self.rows.len() as u64
    }

    /// Removes the edges within `set`, lowers the `degrees`, and returns by how much in all.
    pub fn make_independent(
        &mut self,
        set: &VertexSet,
        degrees: &mut [usize],
        control: &Control,
    ) -> Result<u64, Stopped> {
        let mut others = set.clone();
        others.difference_with(&self.hubs);
        let mut ends = 0;
        for hub in self.hubs.intersection(set) {
            control.check()?;
            let row = &mut self.rows[hub];
            let lost = row.intersection_len(set);
            degrees[hub] -= lost;
            ends += lost as u64;
            row.intersection(&others).for_each(|v| {
                degrees[v] -= 1;
                ends += 1;
            });
            row.difference_with(set);
        }
        Ok(ends)
    }

    pub fn has_edge(&self, u: usize, v: usize) -> bool {
        if self.hubs.contains(u) { self.rows[u].contains(v) } else { self.rows[v].contains(u) }
    }

    pub fn neighbors(&self, v: usize) -> Box<dyn Iterator<Item = usize> + '_> {
        match self.hubs.contains(v) {
            true => Box::new(self.rows[v].iter()),
            false => {
                Box::new(self.hub_list.iter().copied().filter(move |&u| self.rows[u].contains(v)))
            }
        }
    }

    pub fn degree_within(&self, v: usize, set: &VertexSet) -> usize {
        let is_beside = |hub: &usize| self.rows[*hub].contains(v);
        if self.hubs.contains(v) {
            self.rows[v].intersection_len(set)
        } else if self.hub_list.len() < set.words().len() {
            self.hub_list.iter().copied().filter(|&hub| set.contains(hub)).filter(is_beside).count()
        } else {
            self.hubs.intersection(set).filter(is_beside).count()
        }
    }

    pub fn is_independent(&self, set: &VertexSet) -> bool {
        self.hubs.intersection(set).all(|hub| self.rows[hub].is_disjoint(set))
    }

    /// The neighbours of each vertex in increasing order. Each row is freed once it is listed.
    pub fn drain(
        &mut self,
        degrees: &[usize],
        control: &Control,
    ) -> Result<Vec<Vec<u32>>, Stopped> {
        let mut lists = vec![Vec::new(); degrees.len()];
        for &hub in &self.hub_list {
            control.check()?;
            let row = std::mem::take(&mut self.rows[hub]);
            lists[hub].reserve_exact(degrees[hub]);
            lists[hub].extend(row.iter().map(|v| v as u32));
        }
        let others = self.hubs.missing();
        others.for_each(|v| lists[v].reserve_exact(degrees[v]));
        for &hub in &self.hub_list {
            control.check()?;
            let list = std::mem::take(&mut lists[hub]);
            let others = list.iter().map(|&v| v as usize).filter(|&v| !self.hubs.contains(v));
            others.for_each(|v| lists[v].push(hub as u32));
            lists[hub] = list;
        }
        Ok(lists)
    }
}
