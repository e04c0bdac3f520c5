//! The two tables that go with graphs: weights of vertices, and lists of items.

mod items;
mod weights;

use std::io::Read;

pub use items::{Items, read_items};
pub use weights::{WeightRow, read_weights};

use super::error::ReadError;
use super::source::Source;
use super::table::{Row, keyword};
use super::text::{expect_text, real, tidy};

fn read_text(input: impl Read + Send) -> Result<Vec<u8>, ReadError> {
    let source = Source::new(input)?;
    expect_text(&source.buffer)?;
    let mut text = source.into_bytes()?;
    tidy(&mut text);
    if text.trim_ascii().is_empty() { Err(ReadError::empty()) } else { Ok(text) }
}

fn is_weight(cell: &str) -> bool {
    cell.split('/').all(|part| real(part.trim()).is_some())
}

/// The column of `header` that has the earliest of `words`.
fn column(header: Row, words: &[&str]) -> Option<usize> {
    words.iter().find_map(|&word| header.cells().position(|cell| keyword(cell) == word))
}
