//! Edges of weight 0. In a table that lists every pair they are no edges, as in a matrix.

use rustc_hash::FxHashSet;

use super::table::{entry, is_missing};

/// The places, in a list of pairs, of those that may be no edges.
#[derive(Clone, Default)]
pub(super) struct Zeros {
    zero: Vec<u32>,
    blank: Vec<u32>,
    /// Edges of weight 0 that are edges whatever else is listed.
    stated: usize,
}

impl Zeros {
    /// Takes the weight of the pair at `place` in a table. Places come in order.
    #[inline]
    pub fn add_cell(&mut self, place: usize, cell: &[u8]) {
        match cell {
            [b'1'..=b'9', ..] | [b'0', b'.', b'1'..=b'9', ..] | b"{}" => {}
            _ => self.add_unusual_cell(place, str::from_utf8(cell).unwrap_or("?").trim()),
        }
    }

    fn add_unusual_cell(&mut self, place: usize, cell: &str) {
        if let Some(attributes) = cell.strip_prefix('{') {
            let after = attributes.split_once("'weight': ").map_or("", |(_, after)| after);
            self.add_stated(after.split([',', '}']).next().unwrap_or_default().as_bytes());
        } else if cell.is_empty() || is_missing(cell) {
            self.blank.push(place as u32);
        } else if entry(cell) == Some(0.0) {
            self.zero.push(place as u32);
        }
    }

    /// Takes the weight of an edge in a format that lists only edges.
    #[inline]
    pub fn add_stated(&mut self, weight: &[u8]) {
        let may_be_zero = !matches!(weight, [] | [b'1'..=b'9', ..] | [b'0', b'.', b'1'..=b'9', ..]);
        self.stated += usize::from(may_be_zero && super::text::real(weight) == Some(0.0));
    }

    pub fn count(&self) -> usize {
        self.zero.len() + self.stated
    }

    /// If `pairs` has every pair of the `vertices`, or of two sides, removes those that are no
    /// edges and gives their number.
    pub fn remove_from_full_table(
        &mut self,
        pairs: &mut Vec<(u32, u32)>,
        vertices: usize,
    ) -> usize {
        let (rows, n) = (pairs.len() as u64, vertices as u64);
        // A weight may be unknown, but no list of edges has every loop and both directions.
        let is_square = rows == n * n && n > 1;
        let blank = if is_square { &self.blank[..] } else { &[] };
        let absent = self.zero.len() + blank.len();
        let is_weighted = absent < pairs.len() || (is_square && !self.zero.is_empty());
        if absent == 0 || !is_weighted || !is_full(pairs, vertices) {
            return 0;
        }
        let mut is_absent = vec![false; pairs.len()];
        self.zero.iter().chain(blank).for_each(|&place| is_absent[place as usize] = true);
        let mut is_absent = is_absent.into_iter();
        pairs.retain(|_| is_absent.next() == Some(false));
        self.zero.clear();
        absent
    }
}

fn is_full(pairs: &[(u32, u32)], vertices: usize) -> bool {
    let mut sides = [vec![false; vertices], vec![false; vertices]];
    for &(u, v) in pairs {
        (sides[0][u as usize], sides[1][v as usize]) = (true, true);
    }
    let [left, right] = sides.map(|side| side.into_iter().filter(|&is_on| is_on).count() as u64);
    let is_rectangle = left.min(right) > 1 && left * right == pairs.len() as u64;
    let unordered = vertices as u64 * (vertices as u64).saturating_sub(1) / 2;
    if !is_rectangle && (pairs.len() as u64) < unordered {
        return false;
    }
    let listed: FxHashSet<_> = pairs.iter().copied().collect();
    let is_first = |&&(u, v): &&(u32, u32)| u < v || (u > v && !listed.contains(&(v, u)));
    listed.len() == pairs.len()
        && (is_rectangle || pairs.iter().filter(is_first).count() as u64 == unordered)
}
