//! The guide of the slides, tuned. Its plain twin is in the tests.
//!
//! The slides run two dynamic programs of O(n²) at each fork. This runs one, of O(n k):
//!
//! - Putting the first vertex into the cover leaves a suffix with the same Q. The program goes
//!   backwards, so it has passed every suffix, and it notes their totals on the way.
//! - B(j, k) dies off fast in k, so a row grows only while its end matters. That changes the
//!   guess a little, and never the support: every total is at least B(j, 0) = 1.
//! - Rows are plain floats, four entries to a vector. Only a total that outgrows them goes to
//!   the slower [`RatioRow`].

use std::array::from_fn;

use multiversion::multiversion;
use vsets_graph_core::{Control, Stopped};

use super::guide::{Choice, Fork, Guide};
use super::layout::{Layout, Positions};
use super::ratios::RatioRow;

/// The share of the total below which a row does not grow.
const NEGLIGIBLE: f64 = 1e-7;
/// A guess is at least this over the number of undecided vertices. The relaxation can overrate a
/// branch by any factor, and would then hide the other behind a small variance. Without the
/// floor, 60 triangles joined to 121 isolated vertices came out at a third of their count.
pub(super) const LEAST_ODDS: f64 = 0.1;
/// Leaves room for one more vertex of the greatest weight.
const LARGEST_TOTAL: f64 = 1e260;
/// The vertices to go through between two looks at the clock.
const CHECK_INTERVAL: usize = 1 << 14;

/// Four consecutive entries of a row.
type Quad = [f64; 4];

/// Guesses each subtree by the expected number of covers of its [`Relaxation`](super::Relaxation).
///
/// Unless that is known to be exact, the odds are at least 0.1 over the number of undecided
/// vertices, so that a branch which the relaxation underrates still gets visits.
#[derive(Clone, Copy, Debug, Default)]
pub struct RelaxationGuide;

/// The last runs of the dynamic program.
#[derive(Debug, Default)]
pub struct Memory {
    covered: Totals,
    left_out: Totals,
    row: Vec<Quad>,
    unchecked_work: usize,
}

/// What a run notes about the suffixes of its set.
#[derive(Debug, Default)]
struct Totals {
    /// For each member, the total of the later members, as four partial sums.
    after: Vec<Quad>,
    /// The position at which floats gave out; nothing is noted before it.
    overflow_at: Option<usize>,
}

impl Totals {
    fn after(&self, position: usize) -> Option<f64> {
        let in_range = self.overflow_at.is_none_or(|overflow| overflow <= position);
        in_range.then(|| self.after[position].iter().sum())
    }
}

impl Guide for RelaxationGuide {
    type Memory = Memory;

    fn odds(
        &self,
        fork: &Fork<'_>,
        memory: &mut Memory,
        control: &Control,
    ) -> Result<f64, Stopped> {
        let Fork { layout, position, if_covered, if_left_out, previous } = *fork;
        let Memory { covered, left_out, row, unchecked_work } = memory;
        match previous {
            None => *unchecked_work += run(layout, if_covered, position, row, covered),
            Some(Choice::LeftOut) => std::mem::swap(covered, left_out),
            Some(Choice::Covered) => {}
        }
        *unchecked_work += run(layout, if_left_out, position, row, left_out);
        if *unchecked_work > CHECK_INTERVAL {
            *unchecked_work = 0;
            control.check()?;
        }

        let (left_out, covered) = (left_out.after(position), covered.after(position));
        let ln_total = |total: Option<f64>, set| match total {
            Some(total) => Ok(total.ln()),
            None => ln_large_total(layout, set, control),
        };
        let odds = match (left_out, covered) {
            (Some(left_out), Some(covered)) => left_out / covered,
            _ => (ln_total(left_out, if_left_out)? - ln_total(covered, if_covered)?).exp(),
        };
        let least = LEAST_ODDS / if_covered.len() as f64;
        Ok(if odds < least && !is_exact(layout, if_covered) { least } else { odds })
    }
}

/// The chance q that a member of `set` with `later` members after it misses any one of them.
#[inline(always)]
fn miss_chance(layout: &Layout, position: usize, set: Positions<'_>, later: u32) -> f64 {
    let later = later.max(1);
    f64::from(later - layout.forward_degree(position, set.words)) / f64::from(later)
}

/// Whether the lemma applies to `set`, and so to its subsets: every q is 0 or 1.
fn is_exact(layout: &Layout, set: Positions<'_>) -> bool {
    let mut members = set.backwards().zip(0..);
    members
        .all(|(position, later)| [0, later].contains(&layout.forward_degree(position, set.words)))
}

/// Notes the totals of the suffixes of `set`, and that of all of it under `front`, a position
/// before its members. Returns the number of members that it went through.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn run(
    layout: &Layout,
    set: Positions<'_>,
    front: usize,
    row: &mut Vec<Quad>,
    totals: &mut Totals,
) -> usize {
    totals.after.resize(layout.vertices.len(), [0.0; 4]);
    totals.overflow_at = None;
    let mut total = [1.0, 0.0, 0.0, 0.0];
    row.clear();
    row.push(total);
    let mut later = 0;
    for position in set.backwards() {
        totals.after[position] = total;
        let q = miss_chance(layout, position, set, later);
        later += 1;
        let overhang = prepend(row, &mut total, q, layout.guide_weights[position]);
        if overhang > NEGLIGIBLE * total[0] {
            row.push([overhang, 0.0, 0.0, 0.0]);
        }
        if total.iter().fold(false, |large, &part| large | (part > LARGEST_TOTAL)) {
            totals.overflow_at = Some(position);
            break;
        }
    }
    totals.after[front] = total;
    later as usize
}

/// Adds `weight` q^k B(k) to B(k + 1) and to the total. Returns the term that has no entry.
#[inline(always)]
fn prepend(row: &mut [Quad], total: &mut Quad, q: f64, weight: f64) -> f64 {
    let square = q * q;
    let stride = square * square;
    let mut powers = [1.0, q, square, square * q].map(|power| weight * power);
    let mut below = [0.0; 4];
    let mut gain = [0.0; 4];
    for quad in row {
        let terms: Quad = from_fn(|lane| quad[lane] * powers[lane]);
        let shifted = [below[3], terms[0], terms[1], terms[2]];
        *quad = from_fn(|lane| quad[lane] + shifted[lane]);
        gain = from_fn(|lane| gain[lane] + terms[lane]);
        powers = powers.map(|power| power * stride);
        below = terms;
    }
    *total = from_fn(|lane| total[lane] + gain[lane]);
    below[3]
}

fn ln_large_total(layout: &Layout, set: Positions<'_>, control: &Control) -> Result<f64, Stopped> {
    let mut row = RatioRow::default();
    for (position, later) in set.backwards().zip(0..) {
        if later % 64 == 0 {
            control.check()?;
        }
        row.prepend(miss_chance(layout, position, set, later), layout.guide_weights[position]);
    }
    Ok(row.ln_total())
}
