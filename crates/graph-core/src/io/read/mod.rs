//! The parsers, and the choice among them.

mod adjacency;
mod adjacency_list;
mod cnf;
mod detect;
mod dimacs;
mod dot;
mod edge_list;
mod foreign;
mod gml;
pub(super) mod graph6;
mod graphml;
mod matrix_market;
mod metis;
mod pajek;
mod untagged;

use std::io::Cursor;

use super::draft::Draft;
use super::error::{ReadError, Result};
use super::source::Source;
use super::text::{expect_text, tidy};
use super::{Contents, Format, GraphStream, ReadOptions};

pub(super) fn contents<'a>(mut source: Source<'a>, options: &ReadOptions) -> Result<Contents<'a>> {
    let streams = match options.format {
        Some(format) => format.holds_many(),
        None => detect::is_stream(&mut source, options.hint)?,
    };
    if streams {
        // A filter that finds no graph prints nothing, which is no fault once the format is named.
        return Ok(Contents::Many(GraphStream::new(source)));
    }
    let binary = dimacs::split_binary(&source.buffer).is_some();
    if !binary {
        expect_text(&source.buffer)?;
    }
    let mut bytes = source.into_bytes()?;
    let binary = dimacs::split_binary(&bytes).is_some();
    let format = match options.format {
        None | Some(Format::Dimacs | Format::DimacsBinary) if binary => Some(Format::DimacsBinary),
        given => {
            tidy(&mut bytes);
            given.or_else(|| detect::by_keywords(&bytes, options.hint))
        }
    };
    if bytes.trim_ascii().is_empty() {
        return Err(ReadError::empty());
    }
    let draft = match format {
        Some(format) if format.holds_many() => {
            return Ok(Contents::Many(GraphStream::new(Source::new(Cursor::new(bytes))?)));
        }
        Some(format) => parse(format, &bytes, options),
        None => untagged::read(&bytes, options),
    }?;
    drop(bytes);
    draft.finish().map(Contents::One)
}

fn parse(format: Format, text: &[u8], options: &ReadOptions) -> Result<Draft> {
    match format {
        Format::Dimacs | Format::Pace => dimacs::read(text),
        Format::DimacsBinary => dimacs::read_binary(text),
        Format::Cnf => cnf::read(text),
        Format::Metis => metis::read(text),
        Format::MatrixMarket => matrix_market::read(text),
        Format::EdgeList | Format::Csv => edge_list::read(text, options),
        Format::SizedEdgeList => edge_list::sized::read(text),
        Format::AdjacencyList => adjacency_list::read(text),
        Format::AdjacencyMatrix => adjacency::read_matrix(text),
        Format::Graph6 | Format::Sparse6 => graph6::read(text, 1),
        Format::Gml => gml::read(text),
        Format::GraphMl => graphml::read(text),
        Format::Pajek => pajek::read(text),
        Format::Dot => dot::read(text),
    }
}
