//! The parsers, and the choice among them.

mod dimacs;
pub(super) mod graph6;

use super::error::Result;
use super::source::Source;
use super::{Contents, Format, GraphStream, ReadOptions};

pub(super) fn contents<'a>(source: Source<'a>, options: &ReadOptions) -> Result<Contents<'a>> {
    let first_line = source.buffer.split(|&byte| byte == b'\n').next().unwrap_or_default();
    if options.format.map_or_else(|| graph6::fits(first_line), Format::holds_many) {
        return Ok(Contents::Many(GraphStream::new(source)));
    }
    let bytes = source.into_bytes()?;
    let draft = match options.format.or(options.hint) {
        Some(Format::Cnf) => dimacs::read_cnf(&bytes),
        Some(Format::DimacsBinary) => dimacs::read_binary(&bytes),
        _ => dimacs::read(&bytes),
    }?;
    drop(bytes);
    draft.finish().map(Contents::One)
}
