//! A dense graph as a row of bits for each vertex of a cover.

use vsets_graph_core::bits::ones;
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
        let members: Vec<_> = self.hubs.intersection(set).collect();
        let mut ends = 0;
        let mut lower = |v: usize, lost: usize| {
            degrees[v] -= lost;
            ends += lost as u64;
        };
        for batch in members.chunks(Columns::MAX_ROWS) {
            control.check()?;
            let mut columns = Columns::new(&others, batch.len());
            for &hub in batch {
                let row = &mut self.rows[hub];
                lower(hub, row.intersection_len(set));
                columns.add(row);
                row.difference_with(set);
            }
            columns.for_each(&mut lower);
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

/// How many rows hold each of some vertices, as one plane of bits for each binary digit. Counting
/// vertex by vertex took most of the time on 100,000 vertices.
struct Columns<'a> {
    vertices: &'a [usize],
    planes: Vec<Vec<usize>>,
    carry: Vec<usize>,
}

impl<'a> Columns<'a> {
    const MAX_ROWS: usize = 63;

    fn new(vertices: &'a VertexSet, rows: usize) -> Self {
        let zeros = vec![0; vertices.words().len()];
        let planes = vec![zeros.clone(); rows.ilog2() as usize + 1];
        Self { vertices: vertices.words(), planes, carry: zeros }
    }

    fn add(&mut self, row: &VertexSet) {
        self.carry.copy_from_slice(row.words());
        for plane in &mut self.planes {
            for (digit, carry) in plane.iter_mut().zip(&mut self.carry) {
                (*digit, *carry) = (*digit ^ *carry, *digit & *carry);
            }
        }
    }

    /// Visits each vertex with each power of two that its count is made of.
    fn for_each(self, mut visit: impl FnMut(usize, usize)) {
        for (power, plane) in self.planes.iter().enumerate() {
            for (at, (digits, wanted)) in plane.iter().zip(self.vertices).enumerate() {
                let first = at * usize::BITS as usize;
                ones((digits & wanted) as u64).for_each(|bit| visit(first + bit, 1 << power));
            }
        }
    }
}
