//! The smaller graph on which the orders of rules with groups are sought.
//!
//! A group and its home are one *site*. A variable that only ties two groups is no site, but a
//! *link* between theirs. So the skeleton of the dominating sets or matchings of a graph is that graph.

use rustc_hash::FxHashMap;
use vsets_graph_core::Graph;

use crate::rules::Rules;

pub(crate) struct Skeleton {
    pub graph: Graph,
    /// The sites at the two ends of each link. For any other node, its own site twice.
    ends: Vec<[u32; 2]>,
    pub has_links: bool,
}

impl Skeleton {
    pub fn new(rules: &Rules<'_>) -> Self {
        let (nodes, mut sites) = (rules.graph(), FxHashMap::default());
        let mut ends = vec![[0; 2]; rules.len()];
        let number = |sites: &mut FxHashMap<u32, u32>, node| {
            let next = sites.len() as u32;
            *sites.entry(rules.site(node)).or_insert(next)
        };
        let is_tie = |v: usize| {
            nodes.degree(v) <= 2
                && nodes
                    .neighbors(v)
                    .all(|u| !rules.is_variable(u) && rules.site(u) != rules.site(v))
        };
        let is_link: Vec<bool> = nodes
            .vertices()
            .map(|v| rules.is_variable(v) && nodes.degree(v) > 0 && is_tie(v))
            .collect();
        for v in nodes.vertices() {
            let groups = nodes.neighbor_slice(v);
            let at = if is_link[v] {
                [groups[0] as usize, groups[groups.len() - 1] as usize]
            } else {
                [v, v]
            };
            ends[v] = at.map(|node| number(&mut sites, node));
        }
        let pairs = nodes
            .edges()
            .filter(|&(u, v)| !is_link[u] && !is_link[v])
            .map(|(u, v)| [ends[u][0], ends[v][0]]);
        let edges = pairs.chain(ends.iter().copied()).filter(|[u, v]| u != v);
        let graph = Graph::from_edges(sites.len(), edges.map(|[u, v]| (u as usize, v as usize)));
        Self { graph, has_links: ends.iter().any(|[u, v]| u != v), ends }
    }

    /// The order of the nodes, given that of the sites. Links come `early` or late.
    pub fn expand(&self, order: &[usize], early: bool, rules: &Rules<'_>) -> Vec<usize> {
        let mut rank = vec![0; order.len()];
        order.iter().enumerate().for_each(|(position, &site)| rank[site] = position as u32);
        let place = |v: usize| {
            let [u, w] = self.ends[v].map(|site| rank[site as usize]);
            let (own, other) = if early { (u.min(w), u.max(w)) } else { (u.max(w), u.min(w)) };
            (own, rules.is_variable(v), u == w, other, v as u32)
        };
        let mut places: Vec<_> = (0..self.ends.len()).map(place).collect();
        places.sort_unstable();
        places.into_iter().map(|(.., v)| v as usize).collect()
    }
}
