//! The two tables that go with graphs: weights of vertices, and lists of items.

mod items;
mod weights;

use std::io::Read;

pub use items::{Items, read_items};
pub use weights::{PairWeightRow, WeightRow, read_pair_weights, read_weights};

use super::error::ReadError;
use super::source::Source;
use super::table::{Row, is_digits, keyword};
use super::text::{decoded, expect_text, real, tidy};
use super::workbook;

fn read_text(input: impl Read + Send) -> Result<Vec<u8>, ReadError> {
    let source = Source::new(input)?;
    if workbook::recognise(&source.buffer) {
        return workbook::to_csv(&source.into_bytes()?, None);
    }
    expect_text(&source.buffer)?;
    let mut text = decoded(source.into_bytes()?);
    tidy(&mut text);
    if text.trim_ascii().is_empty() { Err(ReadError::empty()) } else { Ok(text) }
}

fn is_weight(cell: &str) -> bool {
    cell.split('/').all(|part| real(part.trim()).is_some()) || ungrouped(cell).is_some()
}

/// A number whose spelling shows that it groups thousands, as `1,200.5` and `1.200.000` do: its
/// plain spelling, and the mark between its groups.
fn ungrouped(cell: &str) -> Option<(String, char)> {
    let unsigned = cell.strip_prefix(['-', '+']).unwrap_or(cell);
    let mark = unsigned
        .chars()
        .find(|c| !c.is_ascii_digit())
        .filter(|&c| ",.' \u{a0}\u{202f}\u{2019}".contains(c))?;
    let parts = unsigned.split_once(|c| matches!(c, ',' | '.') && c != mark);
    let (whole, fraction) = parts.unwrap_or((unsigned, "0"));
    let groups: Vec<_> = whole.split(mark).collect();
    let is_grouped = groups.iter().chain([&fraction]).all(|digits| is_digits(digits))
        && groups[0].len() <= 3
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    let is_clear = parts.is_some() || groups.len() > 2 || !matches!(mark, ',' | '.');
    (is_grouped && is_clear).then(|| (cell.replace(mark, "").replace(',', "."), mark))
}

/// The column of `header` that has the earliest of `words`.
fn column(header: Row, words: &[&str]) -> Option<usize> {
    words.iter().find_map(|&word| header.cells().position(|cell| keyword(cell) == word))
}
