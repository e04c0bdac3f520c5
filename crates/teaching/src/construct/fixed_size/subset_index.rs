//! A trie of vertex sets that finds a stored subset of a given set.

use vsets_graph_core::VertexSet;

pub struct SubsetIndex {
    /// The root comes first. A path down from it spells a set in increasing order.
    nodes: Vec<Node>,
}

#[derive(Default)]
struct Node {
    /// The next vertex and its node.
    children: Vec<(u32, u32)>,
    ends_a_set: bool,
}

impl Default for SubsetIndex {
    fn default() -> Self {
        Self { nodes: vec![Node::default()] }
    }
}

impl SubsetIndex {
    pub fn insert(&mut self, set: &VertexSet) {
        let mut node = 0;
        for v in set.iter().map(|v| v as u32) {
            let known = self.nodes[node].children.iter().find(|child| child.0 == v);
            node = known.map(|child| child.1 as usize).unwrap_or_else(|| {
                let child = self.nodes.len();
                self.nodes.push(Node::default());
                self.nodes[node].children.push((v, child as u32));
                child
            });
        }
        self.nodes[node].ends_a_set = true;
    }

    /// A stored set that lies inside `set` and is smaller, if there is one.
    pub fn find_proper_subset(&self, set: &VertexSet) -> Option<VertexSet> {
        let size = set.len();
        let mut path = Vec::new();
        let mut untried = vec![self.nodes[0].children.iter()];
        while let Some(children) = untried.last_mut() {
            let Some(&(v, child)) = children.find(|child| set.contains(child.0 as usize)) else {
                untried.pop();
                path.pop();
                continue;
            };
            path.push(v as usize);
            let child = &self.nodes[child as usize];
            if child.ends_a_set && path.len() < size {
                return Some(VertexSet::from_vertices(set.universe(), path));
            }
            untried.push(child.children.iter());
        }
        None
    }
}
