//! The low end of the spectrum, where a large independent set shows.
//!
//! The matrix is S A S, for the adjacency matrix A and S(v)² = weight(v) / (load(v) + mean load).
//! The load of a vertex is the weight of its neighbours, and adding the mean keeps vertices of low
//! degree from taking over. Several Lanczos iterations run side by side, from random vectors. Each
//! ends at some mixture of the lowest eigenvectors.

use std::array::from_fn;

use multiversion::multiversion;
use rand::RngExt;

use super::meter::Meter;
use crate::Graph;
use crate::random::Random;
use crate::search::budget::SearchError;

/// The number of vectors: as many as one AVX2 register holds.
pub const VECTORS: usize = 8;
/// The entries of one vertex in all the vectors.
pub type Entries = [f32; VECTORS];

/// The iteration is restarted before its basis has more entries than this, which take 64 MB.
const BASIS_ENTRIES: usize = 1 << 21;
const SHORTEST_BASIS: usize = 4;
/// A shorter residual means that the basis spans all that it can reach.
const BREAKDOWN: f32 = 1e-4;

/// For each vertex, the weight of its neighbours.
pub fn loads(graph: &Graph, weights: &[f64]) -> Vec<f64> {
    graph.vertices().map(|v| graph.neighbors(v).map(|u| weights[u]).sum()).collect()
}

/// Unit vectors after about `steps` products with the matrix. The graph must have an edge.
pub fn lowest_vectors(
    graph: &Graph,
    (weights, loads): (&[f64], &[f64]),
    steps: usize,
    random: &mut Random,
    meter: &mut Meter<'_>,
) -> Result<Vec<Entries>, SearchError> {
    let n = graph.vertex_count();
    let mean_load = loads.iter().sum::<f64>() / n as f64;
    let scale = |(weight, load): (&f64, &f64)| (weight / (load + mean_load)).sqrt() as f32;
    let scales: Vec<_> = weights.iter().zip(loads).map(scale).collect();
    let mut vectors: Vec<Entries> =
        (0..n).map(|_| from_fn(|_| random.random_range(-1.0..1.0))).collect();
    normalize(&mut vectors);
    let length = (BASIS_ENTRIES / n).max(SHORTEST_BASIS).min(steps);
    for _ in 0..steps / length {
        vectors = lanczos(graph, &scales, vectors, length, meter)?;
    }
    Ok(vectors)
}

#[multiversion(targets("x86_64+avx2"))]
fn lanczos(
    graph: &Graph,
    scales: &[f32],
    start: Vec<Entries>,
    length: usize,
    meter: &mut Meter<'_>,
) -> Result<Vec<Entries>, SearchError> {
    let mut scaled = start.clone();
    let mut basis = vec![start];
    let (mut diagonal, mut beside) = (Vec::new(), Vec::<Entries>::new());
    for step in 0..length {
        meter.spend(graph.edge_count() + 16 * graph.vertex_count())?;
        let current = &basis[step];
        for ((scaled, entries), scale) in scaled.iter_mut().zip(current).zip(scales) {
            *scaled = times(*entries, [*scale; VECTORS]);
        }
        let mut next = Vec::with_capacity(scales.len());
        for (v, &scale) in scales.iter().enumerate() {
            next.push(times(sum_at(&scaled, graph.neighbor_slice(v)), [scale; VECTORS]));
        }
        let overlap = dot(&next, current);
        add_multiple(&mut next, current, overlap.map(|it| -it));
        if let Some(previous) = beside.last() {
            add_multiple(&mut next, &basis[step - 1], previous.map(|it| -it));
        }
        diagonal.push(overlap);
        beside.push(normalize(&mut next));
        basis.push(next);
    }
    let mixtures: [_; VECTORS] = from_fn(|i| {
        let column = |rows: &[Entries]| rows.iter().map(|row| row[i].into()).collect::<Vec<_>>();
        lowest_eigenvector(&column(&diagonal), &column(&beside))
    });
    scaled.fill([0.0; VECTORS]);
    for (step, vectors) in basis[..length].iter().enumerate() {
        add_multiple(&mut scaled, vectors, from_fn(|i| mixtures[i][step] as f32));
    }
    normalize(&mut scaled);
    Ok(scaled)
}

/// That of a tridiagonal matrix with eigenvalues from -1 to 1, by bisection and inverse iteration.
fn lowest_eigenvector(diagonal: &[f64], beside: &[f64]) -> Vec<f64> {
    // The pivots are all positive exactly when the shift is below every eigenvalue.
    let pivots = |shift: f64| {
        (0..diagonal.len()).scan(1.0, move |pivot, at| {
            let coupling = at.checked_sub(1).map_or(0.0, |before| beside[before].powi(2));
            *pivot = diagonal[at] - shift - coupling / *pivot;
            Some(*pivot)
        })
    };
    let (mut below, mut above) = (-2.0, 2.0);
    while above - below > 1e-6 {
        let middle = f64::midpoint(below, above);
        *(if pivots(middle).all(|pivot| pivot > 0.0) { &mut below } else { &mut above }) = middle;
    }
    let pivots: Vec<_> = pivots(below - 1e-6).collect();
    let mut vector = vec![0.0; diagonal.len()];
    vector[0] = 1.0;
    for _ in 0..2 {
        for at in 1..vector.len() {
            vector[at] -= vector[at - 1] * beside[at - 1] / pivots[at - 1];
        }
        let mut after = 0.0;
        for at in (0..vector.len()).rev() {
            after = (vector[at] - beside[at] * after) / pivots[at];
            vector[at] = after;
        }
    }
    let norm = vector.iter().map(|entry| entry * entry).sum::<f64>().sqrt();
    vector.into_iter().map(|entry| entry / norm).collect()
}

#[inline(always)]
fn plus(a: Entries, b: Entries) -> Entries {
    from_fn(|i| a[i] + b[i])
}

#[inline(always)]
fn times(a: Entries, b: Entries) -> Entries {
    from_fn(|i| a[i] * b[i])
}

/// Four partial sums hide the latency of an addition.
#[inline(always)]
fn sum_at(vectors: &[Entries], vertices: &[u32]) -> Entries {
    let [mut a, mut b, mut c, mut d] = [[0.0; VECTORS]; 4];
    let (fours, rest) = vertices.as_chunks::<4>();
    for &[t, u, v, w] in fours {
        (a, b) = (plus(a, vectors[t as usize]), plus(b, vectors[u as usize]));
        (c, d) = (plus(c, vectors[v as usize]), plus(d, vectors[w as usize]));
    }
    for &v in rest {
        a = plus(a, vectors[v as usize]);
    }
    plus(plus(a, b), plus(c, d))
}

#[inline(always)]
fn dot(first: &[Entries], second: &[Entries]) -> Entries {
    let mut sum = [0.0; VECTORS];
    for (&a, &b) in first.iter().zip(second) {
        sum = plus(sum, times(a, b));
    }
    sum
}

#[inline(always)]
fn add_multiple(sums: &mut [Entries], vectors: &[Entries], factors: Entries) {
    for (sum, &entries) in sums.iter_mut().zip(vectors) {
        *sum = plus(*sum, times(entries, factors));
    }
}

/// Returns the lengths that the vectors had. One that had next to none becomes zero.
#[inline(always)]
fn normalize(vectors: &mut [Entries]) -> Entries {
    let norms =
        dot(vectors, vectors).map(f32::sqrt).map(|it| if it > BREAKDOWN { it } else { 0.0 });
    let factors = norms.map(|norm| if norm > 0.0 { norm.recip() } else { 0.0 });
    for entries in vectors {
        *entries = times(*entries, factors);
    }
    norms
}
