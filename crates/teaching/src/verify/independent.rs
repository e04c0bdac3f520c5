//! Independent sets of every size, where equivalent graphs are equal.
//!
//! Correctly labelled examples teach G exactly when every non-edge lies in a positive and every
//! edge is the only edge of some negative. Otherwise G with that one pair toggled is a rival.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use vsets_graph_core::{Control, Graph, VertexSet};

use super::{Rival, with_edge};
use crate::consistent::incidence::Companions;
use crate::set_list::members;
use crate::{Error, Examples};

/// Fewer rows than this are not worth a thread.
const ROWS_PER_TASK: usize = 256;

type Pair = (usize, usize);

pub fn find_rival(
    graph: &Graph,
    examples: &Examples,
    control: &Control,
) -> Result<Option<Rival>, Error> {
    let n = graph.vertex_count();
    let rival = |graph, (u, v)| Rival { graph, witness: VertexSet::from_vertices(n, [u, v]) };
    if let Some(edge) = unproven_edge(graph, examples, control)? {
        let rest = Graph::from_edges(n, graph.edges().filter(|&other| other != edge));
        return Ok(Some(rival(rest, edge)));
    }
    Ok(unproven_non_edge(graph, examples, control)?.map(|pair| rival(with_edge(graph, pair), pair)))
}

fn unproven_edge(
    graph: &Graph,
    examples: &Examples,
    control: &Control,
) -> Result<Option<Pair>, Error> {
    let mut scratch = VertexSet::empty(graph.vertex_count());
    let mut proven = FxHashSet::default();
    for set in examples.negative.iter() {
        control.check()?;
        if let [Some(edge), None] = first_two_edges(graph, set, &mut scratch) {
            proven.insert(edge);
        }
    }
    Ok(graph.edges().find(|edge| !proven.contains(edge)))
}

fn unproven_non_edge(
    graph: &Graph,
    examples: &Examples,
    control: &Control,
) -> Result<Option<Pair>, Error> {
    let n = graph.vertex_count();
    let companions = Companions::new(n, &examples.positive);
    let check_row = |row: &mut VertexSet, u| {
        control.check()?;
        companions.write_row(u, row);
        row.extend(graph.neighbors(u));
        Ok(row.missing().next().map(|v| (u, v)))
    };
    let rows = graph.vertices().into_par_iter().with_min_len(ROWS_PER_TASK);
    rows.map_init(|| VertexSet::empty(n), check_row).find_map_first(Result::transpose).transpose()
}

/// The first two edges inside `set`, each with its lesser end first. `scratch` is empty before
/// and after.
pub fn first_two_edges(graph: &Graph, set: &[u32], scratch: &mut VertexSet) -> [Option<Pair>; 2] {
    scratch.extend(members(set));
    let mut found = [None; 2];
    let mut slots = found.iter_mut();
    members(set).enumerate().try_for_each(|(at, u)| {
        let mut record = |v| slots.next().map(|slot| *slot = Some((u, v)));
        let later = &set[at + 1..];
        // A binary search for each later member, or a look at each neighbour: whichever is less.
        if 8 * later.len() < graph.degree(u) {
            members(later).filter(|&v| graph.has_edge(u, v)).try_for_each(&mut record)
        } else {
            graph.neighbors(u).filter(|&v| scratch.contains(v) && u < v).try_for_each(&mut record)
        }
    });
    members(set).for_each(|v| scratch.remove(v));
    found
}
