//! What the comments of SNAP and KONECT promise.

use crate::Labels;
use crate::io::draft::{Draft, within_edge_limit, within_vertex_limit};
use crate::io::error::ErrorKind::Malformed;
use crate::io::error::Result;
use crate::io::read::ids::Ids;
use crate::io::text::{Scanner, starts_with_any_case};

#[derive(Default)]
pub struct Declared {
    pub edges: Option<u64>,
    vertices: Option<u64>,
    /// In KONECT's bipartite files each column has ids of its own, from 1.
    bipartite: bool,
    left_vertices: Option<u64>,
    directed: bool,
    line: u64,
}

impl Declared {
    /// Reads `# Nodes: n Edges: m`, or `% sym ...` with an optional `% m n n` below it.
    pub fn find(text: &[u8]) -> Option<Self> {
        let mut scanner = Scanner::new(text);
        let mut directed = false;
        while matches!(scanner.next_content(b"")?, b'#' | b'%') {
            let comment = scanner.rest_of_line();
            let mut words = Scanner::new(&comment[1..]);
            let line = scanner.line;
            match words.word().unwrap_or_default() {
                kind @ (b"sym" | b"asym" | b"bip") if comment[0] == b'%' => {
                    let (bipartite, directed) = (kind == b"bip", kind == b"asym");
                    let mut declared = Self { bipartite, directed, line, ..Self::default() };
                    if scanner.next_content(b"") == Some(b'%') {
                        let mut sizes = Scanner::new(&scanner.rest_of_line()[1..]);
                        declared.edges = sizes.try_number();
                        let (left, right) = (sizes.try_number(), sizes.try_number());
                        declared.left_vertices = left;
                        declared.vertices = match bipartite {
                            true => left.zip(right).map(|(left, right)| left.saturating_add(right)),
                            false => left.max(right),
                        };
                        declared.line = scanner.line;
                    }
                    return Some(declared);
                }
                word if word.eq_ignore_ascii_case(b"nodes:") => {
                    let vertices = words.try_number();
                    let counts_edges =
                        words.word().is_some_and(|word| word.eq_ignore_ascii_case(b"edges:"));
                    if let Some(edges) = words.try_number().filter(|_| counts_edges) {
                        return Some(Self {
                            vertices,
                            edges: Some(edges),
                            directed,
                            line,
                            ..Self::default()
                        });
                    }
                }
                word => directed |= starts_with_any_case(word, "directed"),
            }
        }
        None
    }

    /// Holds a list that ends on `last_line` to the promise.
    pub fn apply(&self, mut draft: Draft, last_line: u64) -> Result<Draft> {
        let vertices = within_vertex_limit(self.vertices.unwrap_or(0), self.line)?;
        draft.dropped.direction = self.directed;
        if self.bipartite {
            self.separate_sides(&mut draft)?;
        }
        if let Some(edges) = self.edges {
            within_edge_limit(edges, self.line)?;
            draft.expect_edges_or_arcs(edges, last_line)?;
        }
        let seen = draft.labels.len();
        if seen < vertices {
            let ids = ids(&draft.labels).unwrap_or_else(|| vec![u64::MAX]);
            let first = u64::from(!ids.contains(&0));
            if ids.iter().any(|&id| id - first >= vertices as u64) {
                return Err(Malformed.at(self.line, format!(
                    "this line declares {vertices} vertices, but the edges name only {seen} and the others have no ids: correct it or delete it"
                )));
            }
            let vertex = |v: u32| (ids[v as usize] - first) as u32;
            draft.pairs.iter_mut().for_each(|(u, v)| (*u, *v) = (vertex(*u), vertex(*v)));
            draft.labels = Labels::consecutive(first as usize, vertices);
            draft.notes.push(format!(
                "{} of the {vertices} vertices that line {} declares are on no edge",
                vertices - seen,
                self.line
            ));
        } else if self.vertices.is_some() && seen > vertices {
            draft.notes.push(format!(
                "line {} declares {vertices} vertices, but the edges name {seen}",
                self.line
            ));
        }
        Ok(draft)
    }

    fn separate_sides(&self, draft: &mut Draft) -> Result<()> {
        let ids = ids(&draft.labels).filter(|ids| ids.iter().all(|id| (1..1 << 62).contains(id)));
        let ids = ids.ok_or_else(|| {
            Malformed.at(self.line, "the ids of a bipartite KONECT file are numbers from 1")
        })?;
        let largest_left = draft.pairs.iter().map(|&(u, _)| ids[u as usize]).max();
        let shift = largest_left.max(self.left_vertices).unwrap_or(0);
        let mut separated = Ids::new(4 * draft.pairs.len());
        for &(u, v) in &draft.pairs {
            separated.push(ids[u as usize], ids[v as usize] + shift);
        }
        (draft.labels, draft.pairs) = separated.finish();
        draft.notes.push(format!(
            "the graph is bipartite, so {shift} is added to the ids of its second column"
        ));
        Ok(())
    }
}

fn ids(labels: &Labels) -> Option<Vec<u64>> {
    labels
        .iter()
        .map(|label| label.parse().ok().filter(|id: &u64| id.to_string() == label))
        .collect()
}
