//! A weighted graph that loses vertices and gains edges, and remembers where it changed.

use std::collections::VecDeque;

use crate::Graph;

/// Vertices that wait for a look, each at most once.
pub struct Agenda {
    queue: VecDeque<u32>,
    waiting: Vec<bool>,
}

impl Agenda {
    pub fn full(len: usize) -> Self {
        Self { queue: (0..len as u32).collect(), waiting: vec![true; len] }
    }

    pub fn push(&mut self, v: usize) {
        if !std::mem::replace(&mut self.waiting[v], true) {
            self.queue.push_back(v as u32);
        }
    }

    pub fn pop(&mut self) -> Option<usize> {
        self.queue.pop_front().map(|v| v as usize).inspect(|&v| self.waiting[v] = false)
    }
}

#[derive(Clone, Copy)]
struct List {
    start: usize,
    len: u32,
    capacity: u32,
    degree: u32,
}

/// Invariant: about half of each list, or more, is live.
pub struct Shrinking {
    pub weights: Vec<u64>,
    /// The vertices whose surroundings changed, for the cheap rules and for the costly ones.
    pub changed: [Agenda; 2],
    live: Vec<bool>,
    lists: Vec<List>,
    entries: Vec<u32>,
}

impl Shrinking {
    /// The graph without its looped vertices.
    pub fn new(graph: &Graph, weights: &[u64]) -> Self {
        let n = graph.vertex_count();
        let mut entries = Vec::with_capacity(4 * graph.edge_count());
        let lists = Vec::from_iter(graph.vertices().map(|v| {
            let (start, len) = (entries.len(), graph.degree(v) as u32);
            entries.extend_from_slice(graph.neighbor_slice(v));
            List { start, len, capacity: len, degree: len }
        }));
        let changed = [Agenda::full(n), Agenda::full(n)];
        let mut this =
            Self { weights: weights.into(), changed, live: vec![true; n], lists, entries };
        graph.loops().for_each(|v| this.remove(v));
        this
    }

    pub fn is_live(&self, v: usize) -> bool {
        self.live[v]
    }

    pub fn vertices(&self) -> impl Iterator<Item = usize> {
        (0..self.live.len()).filter(|&v| self.live[v])
    }

    pub fn degree(&self, v: usize) -> usize {
        self.lists[v].degree as usize
    }

    #[inline]
    pub fn neighbors(&self, v: usize) -> impl Iterator<Item = usize> + Clone {
        let List { start, len, .. } = self.lists[v];
        self.entries[start..][..len as usize].iter().map(|&u| u as usize).filter(|&u| self.live[u])
    }

    /// Whether two live vertices are adjacent.
    pub fn has_edge(&self, u: usize, v: usize) -> bool {
        let (short, other) = if self.lists[u].len < self.lists[v].len { (u, v) } else { (v, u) };
        let List { start, len, .. } = self.lists[short];
        self.entries[start..][..len as usize].contains(&(other as u32))
    }

    pub fn touch(&mut self, v: usize) {
        self.changed.iter_mut().for_each(|agenda| agenda.push(v));
    }

    pub fn remove(&mut self, v: usize) {
        if !std::mem::take(&mut self.live[v]) {
            return;
        }
        let List { start, len, .. } = self.lists[v];
        for at in start..start + len as usize {
            let u = self.entries[at] as usize;
            if self.live[u] {
                self.lists[u].degree -= 1;
                self.touch(u);
                if self.lists[u].len > 2 * self.lists[u].degree {
                    self.compact(u);
                }
            }
        }
    }

    fn compact(&mut self, v: usize) {
        let list = &mut self.lists[v];
        let (entries, mut kept) = (&mut self.entries[list.start..][..list.len as usize], 0);
        for at in 0..entries.len() {
            entries[kept] = entries[at];
            kept += usize::from(self.live[entries[at] as usize]);
        }
        list.len = kept as u32;
    }

    /// Joins two distinct live vertices, unless they are adjacent.
    pub fn join(&mut self, u: usize, v: usize) {
        if self.has_edge(u, v) {
            return;
        }
        for (from, to) in [(u, v), (v, u)] {
            let list = &mut self.lists[from];
            if list.len == list.capacity {
                let old = std::mem::replace(&mut list.start, self.entries.len());
                self.entries.extend_from_within(old..old + list.len as usize);
                list.capacity = 2 * list.capacity + 2;
                self.entries.resize(list.start + list.capacity as usize, 0);
            }
            self.entries[list.start + list.len as usize] = to as u32;
            list.len += 1;
            list.degree += 1;
            self.touch(from);
        }
    }

    /// The components of what is left, smallest first.
    pub fn parts(&self) -> Vec<Part> {
        let (mut places, mut parts) = (vec![u32::MAX; self.live.len()], Vec::new());
        for first in self.vertices() {
            if places[first] != u32::MAX {
                continue;
            }
            places[first] = 0;
            let (mut names, mut pairs, mut done) = (vec![first], Vec::new(), 0);
            while let Some(&v) = names.get(done) {
                for u in self.neighbors(v) {
                    if places[u] == u32::MAX {
                        places[u] = names.len() as u32;
                        names.push(u);
                    }
                    if places[u] > places[v] {
                        pairs.push((places[v], places[u]));
                    }
                }
                done += 1;
            }
            let weights = names.iter().map(|&v| self.weights[v]).collect();
            parts.push(Part { graph: Graph::from_pairs(names.len(), pairs), weights, names });
        }
        parts.sort_by_key(|part| part.names.len());
        parts
    }
}

/// A connected piece, numbered breadth first. Its vertex `i` stands for `names[i]`.
pub struct Part {
    pub graph: Graph,
    pub weights: Vec<u64>,
    pub names: Vec<usize>,
}
