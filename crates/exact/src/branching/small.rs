//! Counts the independent sets of one small size without meeting any larger one.

use std::sync::Mutex;

use multiversion::multiversion;
use vsets_graph_core::Graph;
use vsets_graph_core::bits::members;

use super::node::Node;
use crate::algebra::Wrapping;
use crate::meter::{self, Halt, Meter};

/// The ticks that [`count`] would take on a random graph of this density.
pub(crate) fn predict(graph: &Graph, size: usize, memory_limit: usize) -> f64 {
    let (n, m) = (graph.vertex_count() as f64, graph.edge_count() as f64);
    if size <= 3 {
        return 0.0;
    } else if n * n / 8.0 > memory_limit as f64 {
        return f64::INFINITY;
    }
    let sparsity = 1.0 - 2.0 * m / (n * (n - 1.0));
    let of_size = (0..size as i32 - 1).scan(1.0, |sets, smaller| {
        *sets *= (n - f64::from(smaller)) / f64::from(smaller + 1) * sparsity.powi(smaller);
        Some(*sets)
    });
    of_size.sum::<f64>() * (5.0 + n / 128.0)
}

/// The number of independent sets of `size` vertices in a graph with no loop.
pub(crate) fn count(graph: &Graph, size: usize, meter: &Meter<'_>) -> Result<u128, Halt> {
    let (n, m) = (graph.vertex_count() as u128, graph.edge_count() as u128);
    let pairs = |n: u128| n * n.saturating_sub(1) / 2;
    match size {
        _ if size > graph.vertex_count() => Ok(0),
        0 => Ok(1),
        1 => Ok(n),
        2 => Ok(pairs(n) - m),
        // By inclusion and exclusion over the edges that a triple can hold.
        3 => {
            let paths: u128 = graph.vertices().map(|v| pairs(graph.degree(v) as u128)).sum();
            let triangles_on = |(u, v)| {
                let (few, many) = if graph.degree(u) < graph.degree(v) { (u, v) } else { (v, u) };
                graph.neighbors(few).filter(|&w| w > v && graph.has_edge(many, w)).count() as u128
            };
            Ok(pairs(n) * (n - 2) / 3 + paths
                - m * (n - 2)
                - graph.edges().map(triangles_on).sum::<u128>())
        }
        _ => {
            let (node, total) = (Node::new(graph), Mutex::new(0));
            meter::for_each(graph.vertex_count(), true, &|v| {
                let free = earlier_non_neighbors(&node, v, &node.all());
                let count = extend(&node, &free, size - 1, meter)?;
                *total.lock().expect("adding does not panic") += count;
                Ok(())
            })?;
            Ok(total.into_inner().expect("adding does not panic"))
        }
    }
}

fn earlier_non_neighbors(node: &Node, v: usize, free: &[u64]) -> Vec<u64> {
    let mut earlier: Vec<u64> =
        free[..=v / 64].iter().zip(node.row(v)).map(|(free, row)| free & !row).collect();
    earlier[v / 64] &= (1 << (v % 64)) - 1;
    earlier
}

/// The independent sets of `size` vertices, at least three, within `free`.
fn extend(node: &Node, free: &[u64], size: usize, meter: &Meter<'_>) -> Result<u128, Halt> {
    let (mut total, mut ticks) = (0, 0);
    for v in members(free).skip(size - 1) {
        let rest = earlier_non_neighbors(node, v, free);
        ticks += 30;
        total += if size == 3 {
            pairs_within(node, &rest, &mut ticks)
        } else {
            extend(node, &rest, size - 1, meter)?
        };
    }
    meter.spend::<Wrapping<1>>(ticks).map(|()| total)
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt+lzcnt", "x86_64+popcnt"))]
fn pairs_within(node: &Node, free: &[u64], ticks: &mut u64) -> u128 {
    let mut pairs = 0u64;
    for v in members(free) {
        let row = node.row(v);
        for (free, row) in free[..v / 64].iter().zip(row) {
            pairs += u64::from((free & !row).count_ones());
        }
        pairs += u64::from((free[v / 64] & !row[v / 64] & ((1 << (v % 64)) - 1)).count_ones());
        *ticks += 5 + v as u64 / 128;
    }
    pairs.into()
}
