//! Which vertices share a set. Two that share an independent set are adjacent in no consistent
//! graph.

use vsets_graph_core::VertexSet;

use crate::SetList;
use crate::set_list::members;

/// For each of `n` vertices, the indices of the sets that hold it.
pub fn holders(n: usize, sets: &SetList) -> Vec<Vec<usize>> {
    let mut holders = vec![Vec::new(); n];
    for (index, set) in sets.iter().enumerate() {
        members(set).for_each(|v| holders[v].push(index));
    }
    holders
}

/// Gives the rows of the relation "shares a set with" one at a time, so that n² bits are never held.
pub struct Companions<'a> {
    sets: &'a SetList,
    holders: Vec<Vec<usize>>,
    /// Only for the sets whose bits take no more room than their lists.
    bits: Vec<Option<Box<VertexSet>>>,
}

impl<'a> Companions<'a> {
    pub fn new(n: usize, sets: &'a SetList) -> Self {
        let bits = |set: &[u32]| {
            (set.len() > 8.max(n / 32)).then(|| Box::new(VertexSet::from_vertices(n, members(set))))
        };
        Self { sets, holders: holders(n, sets), bits: sets.iter().map(bits).collect() }
    }

    /// Makes `row` hold `v` and the vertices that share a set with it.
    pub fn write_row(&self, v: usize, row: &mut VertexSet) {
        row.clear();
        row.insert(v);
        for &index in &self.holders[v] {
            match &self.bits[index] {
                Some(bits) => row.union_with(bits),
                None => row.extend(members(self.sets.get(index))),
            }
        }
    }
}
