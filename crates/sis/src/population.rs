//! The estimator for dense graphs: a population of independent sets that grow a vertex at a time.
//!
//! Let N(k) be the total weight of the sets of size k. Each of size k + 1 extends k + 1 smaller
//! ones, so N(k + 1) = N(k) · E[weight of the free vertices] / (k + 1). Resampling in proportion
//! to that weight keeps the population typical of its size, and the product of the means is
//! unbiased (Del Moral, 2004). A set is stored as the bitset of its free vertices.

use multiversion::multiversion;
use rand::RngExt;
use vsets_graph_core::bits;
use vsets_graph_core::log_space::ln_add;
use vsets_graph_core::random::Random;
use vsets_graph_core::{Control, Stopped};

use crate::problem::Problem;

/// Beyond these the rows take too much memory, or the sets have too many steps.
const MOST_VERTICES: usize = 16_384;
const MOST_VERTICES_PER_DEGREE: f64 = 100.0;
/// Sums of weights up to e to this power cannot overflow.
const HEAVIEST: f64 = 600.0;

/// A dense graph, as the vertices that stay free when each vertex is taken.
pub struct Rows {
    pub words: usize,
    /// The row of each vertex, and then that of all vertices.
    bits: Vec<u64>,
    /// None if all are 1.
    weights: Option<Vec<f64>>,
}

impl Rows {
    /// None unless the graph is dense enough.
    pub fn new(problem: &Problem) -> Option<Self> {
        let Problem { graph, ln_weights, .. } = problem;
        let n = graph.vertex_count();
        let degree = (2 * graph.edge_count() + n) as f64 / n as f64;
        let dense =
            (1..=MOST_VERTICES).contains(&n) && n as f64 <= MOST_VERTICES_PER_DEGREE * degree;
        if !dense || problem.groups.is_some() || ln_weights.iter().any(|&ln| ln > HEAVIEST) {
            return None;
        }
        let words = n.div_ceil(64);
        let mut all = vec![u64::MAX; words];
        all[words - 1] >>= words * 64 - n;
        let mut bits = all.repeat(n + 1);
        for (v, row) in bits.chunks_mut(words).take(n).enumerate() {
            graph.neighbors(v).chain([v]).for_each(|u| row[u / 64] &= !(1 << (u % 64)));
        }
        let weighted = ln_weights.iter().any(|&ln| ln != 0.0);
        let weights = weighted.then(|| ln_weights.iter().map(|ln| ln.exp()).collect());
        Some(Self { words, bits, weights })
    }

    #[inline(always)]
    pub fn row(&self, v: usize) -> &[u64] {
        &self.bits[v * self.words..][..self.words]
    }

    fn all(&self) -> &[u64] {
        &self.bits[self.bits.len() - self.words..]
    }

    /// The work of growing one set to `size`, in about nanoseconds.
    pub fn member_work(&self, size: usize) -> f64 {
        let per_word = if self.weights.is_some() { 20.0 } else { 1.0 };
        size as f64 * (20.0 + per_word * self.words as f64)
    }

    /// The logarithm of one estimate, from a population of `members`.
    ///
    /// It is unbiased if `pinned` is empty. Otherwise some members are made to grow into those
    /// sets, vertex by vertex; their number must be below `members`.
    pub fn grow(
        &self,
        members: usize,
        pinned: &[Vec<usize>],
        random: &mut Random,
        control: &Control,
    ) -> Result<f64, Stopped> {
        grow(self, members, pinned, random, control)
    }

    /// Writes the free vertices that `v` leaves of `parent`, and returns their weight.
    #[inline(always)]
    fn extend(&self, parent: &[u64], v: usize, child: &mut [u64]) -> f64 {
        let mut count = 0;
        for ((child, parent), row) in child.iter_mut().zip(parent).zip(self.row(v)) {
            *child = parent & row;
            count += u64::from(child.count_ones());
        }
        self.weights
            .as_ref()
            .map_or(count as f64, |weights| bits::members(child).map(|u| weights[u]).sum())
    }

    /// The free vertex at `position`, when each takes up the length of its weight.
    #[inline(always)]
    fn vertex_at(&self, free: &[u64], mut position: f64) -> usize {
        if self.weights.is_none() {
            let mut rank = position as u32;
            for (index, &word) in free.iter().enumerate() {
                match rank.checked_sub(word.count_ones()) {
                    Some(rest) => rank = rest,
                    None => return index * 64 + select(word, rank),
                }
            }
        }
        // Rounding can put the position just past the end, which then means the last vertex.
        let mut last = 0;
        for v in bits::members(free) {
            last = v;
            position -= self.weights.as_ref().map_or(1.0, |weights| weights[v]);
            if position < 0.0 {
                break;
            }
        }
        last
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn grow(
    rows: &Rows,
    members: usize,
    pinned: &[Vec<usize>],
    random: &mut Random,
    control: &Control,
) -> Result<f64, Stopped> {
    let words = rows.words;
    let mut parents = rows.all().repeat(members);
    let mut children = parents.clone();
    let all = rows.all();
    let whole =
        bits::members(all).map(|v| rows.weights.as_ref().map_or(1.0, |weights| weights[v])).sum();
    let (mut masses, mut child_masses) = (vec![whole; members], vec![0.0; members]);
    // Longest first, so that a pinned set keeps its place while it lasts.
    let mut pinned: Vec<_> = pinned.iter().collect();
    pinned.sort_by_key(|set| std::cmp::Reverse(set.len()));
    let (mut ln_term, mut ln_total) = (0.0, 0.0);
    for size in 0.. {
        control.check()?;
        let Some(last) = masses.iter().rposition(|&mass| mass > 0.0) else { break };
        let total: f64 = masses.iter().sum();
        ln_term += total.ln() - ((members * (size + 1)) as f64).ln();
        ln_total = ln_add(ln_total, ln_term);

        // Systematic resampling.
        pinned.retain(|set| set.len() > size);
        let gap = total / (members - pinned.len()) as f64;
        let (mut parent, mut position) = (0, gap * random.random::<f64>());
        for (member, (child, mass)) in
            children.chunks_exact_mut(words).zip(&mut child_masses).enumerate()
        {
            if let Some(set) = pinned.get(member) {
                *mass = rows.extend(&parents[member * words..][..words], set[size], child);
                continue;
            }
            while position >= masses[parent] && parent < last {
                position -= masses[parent];
                parent += 1;
            }
            let free = &parents[parent * words..][..words];
            *mass = rows.extend(
                free,
                rows.vertex_at(free, masses[parent] * random.random::<f64>()),
                child,
            );
            position += gap;
        }
        std::mem::swap(&mut parents, &mut children);
        std::mem::swap(&mut masses, &mut child_masses);
    }
    Ok(ln_total)
}

/// The position of the set bit that has `rank` others below it.
#[inline(always)]
fn select(word: u64, mut rank: u32) -> usize {
    let mut position = 0;
    for width in [32, 16, 8, 4, 2, 1] {
        let below = (word >> position & ((1 << width) - 1)).count_ones();
        let skip = u32::from(rank >= below);
        rank -= skip * below;
        position += skip * width;
    }
    position as usize
}
