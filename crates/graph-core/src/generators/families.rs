//! Families with one graph for each size.

use super::{join, pairs, product};
use crate::Graph;

/// `n` vertices and no edge.
pub fn edgeless(n: usize) -> Graph {
    Graph::from_edges(n, [])
}

/// The path on `n` vertices.
pub fn path(n: usize) -> Graph {
    Graph::from_edges(n, (1..n).map(|v| (v - 1, v)))
}

/// The cycle on `n` vertices; below three, the path.
pub fn cycle(n: usize) -> Graph {
    Graph::from_edges(n, (0..n).map(|v| (v, (v + 1) % n))).without_loops()
}

/// The star on `n` vertices, with centre 0.
pub fn star(n: usize) -> Graph {
    Graph::from_edges(n, (1..n).map(|v| (0, v)))
}

/// The complete graph on `n` vertices.
pub fn complete(n: usize) -> Graph {
    Graph::from_edges(n, pairs(n))
}

/// The complete bipartite graph with sides of `left` and `right` vertices.
pub fn complete_bipartite(left: usize, right: usize) -> Graph {
    join(&edgeless(left), &edgeless(right))
}

/// The words of `dimension` bits, adjacent when they differ in one.
pub fn hypercube(dimension: usize) -> Graph {
    (0..dimension).fold(edgeless(1), |cube, _| product(&path(2), &cube))
}

/// The square lattice.
pub fn grid(rows: usize, columns: usize) -> Graph {
    product(&path(rows), &path(columns))
}

/// The square lattice, wrapped around both ways.
pub fn torus(rows: usize, columns: usize) -> Graph {
    product(&cycle(rows), &cycle(columns))
}

/// The squares of a board, adjacent when a king moves between them.
pub fn king(rows: usize, columns: usize) -> Graph {
    board(rows, columns, &LINES)
}

/// The squares of a board, adjacent when a queen moves between them.
pub fn queen(rows: usize, columns: usize) -> Graph {
    let distances = 1..rows.max(columns) as isize;
    let moves = distances.flat_map(|far| LINES.map(|(down, right)| (down * far, right * far)));
    board(rows, columns, &moves.collect::<Vec<_>>())
}

/// The squares of a board, adjacent when a knight moves between them.
pub fn knight(rows: usize, columns: usize) -> Graph {
    board(rows, columns, &[(1, -2), (1, 2), (2, -1), (2, 1)])
}

const LINES: [(isize, isize); 4] = [(0, 1), (1, -1), (1, 0), (1, 1)];

fn board(rows: usize, columns: usize, moves: &[(isize, isize)]) -> Graph {
    let edges = (0..rows * columns).flat_map(|square| {
        moves.iter().filter_map(move |&(down, right)| {
            let row = (square / columns).checked_add_signed(down)?;
            let column = (square % columns).checked_add_signed(right)?;
            (row < rows && column < columns).then_some((square, row * columns + column))
        })
    });
    Graph::from_edges(rows * columns, edges)
}
