//! The parsers, and the choice among them.
//!
//! In order of weight: the caller's format, the keywords that the text starts with, the file's
//! extension, and last the shape of its rows.

mod adjacency_list;
mod cnf;
mod detect;
mod dimacs;
mod dot;
pub(super) mod edge_list;
pub(super) mod foreign;
mod gml;
pub(super) mod graph6;
mod ids;
mod json;
mod matrix;
mod matrix_kinds;
mod matrix_market;
mod metis;
mod name_checks;
mod pajek;
pub(super) mod planar_code;
mod showg;
mod sif;
mod sized;
mod untagged;
mod xml;

use std::io::Cursor;

use super::draft::Draft;
use super::error::ErrorKind::Truncated;
use super::error::{ReadError, Result};
use super::source::Source;
use super::text::{decoded, expect_text, tidy};
use super::{Contents, Format, GraphStream, ReadOptions, workbook};

/// `foreign` is the refusal that the file's extension earns, if it earns one.
pub(super) fn contents<'a>(
    mut source: Source<'a>,
    options: &ReadOptions,
    foreign: Option<ReadError>,
) -> Result<Contents<'a>> {
    if workbook::recognise(&source.buffer) {
        let text = workbook::to_csv(&source.into_bytes()?, options.sheet.as_deref())?;
        let options = &ReadOptions { hint: Some(Format::Csv), ..options.clone() };
        let draft = match options.format {
            Some(format) => parse(format, &text, options),
            None => untagged::read(&text, options),
        };
        return draft?.finish().map(Contents::One);
    }
    let streamed = match options.format {
        Some(format) => format.holds_many().then_some(format),
        None if foreign.is_some() => None,
        None => detect::stream(&mut source, options.hint)?,
    };
    if let Some(format) = streamed {
        // A filter that finds no graph prints nothing, which is no fault once the format is named.
        return Ok(Contents::Many(GraphStream::new(source, format)));
    }
    let foreign = foreign.filter(|_| options.format.is_none());
    if dimacs::split_binary(&source.buffer).is_none() {
        expect_text(&source.buffer).map_err(|error| foreign.clone().unwrap_or(error))?;
    }
    let mut bytes = source.into_bytes()?;
    let binary = dimacs::split_binary(&bytes).is_some();
    let format = match options.format {
        None | Some(Format::Dimacs | Format::DimacsBinary) if binary => Some(Format::DimacsBinary),
        given => {
            bytes = decoded(bytes);
            tidy(&mut bytes);
            given.or_else(|| detect::by_keywords(&bytes, options.hint))
        }
    };
    if bytes.trim_ascii().is_empty() {
        return Err(ReadError::empty());
    }
    let draft = match format {
        Some(format) if !format.holds_many() => parse(format, &bytes, options),
        _ => {
            foreign.map_or_else(|| foreign::refuse(&bytes), Err)?;
            if let Some(format) = format {
                let source = Source::new(Cursor::new(bytes))?;
                return Ok(Contents::Many(GraphStream::new(source, format)));
            }
            by_extension(&bytes, options)
        }
    }?;
    drop(bytes);
    draft.finish().map(Contents::One)
}

fn by_extension(text: &[u8], options: &ReadOptions) -> Result<Draft> {
    let is_table = options.header.is_some() || options.columns.is_some();
    let named = options.hint.filter(|hint| !matches!(hint, Format::Csv | Format::EdgeList));
    let Some(named) = named.filter(|_| !is_table) else { return untagged::read(text, options) };
    parse(named, text, options).map_err(|fault| {
        // What is left of a file that was cut short may well pass for another format.
        let unnamed = ReadOptions { hint: None, ..options.clone() };
        let choices = (fault.kind() != Truncated).then(|| untagged::choices(text, &unnamed));
        match choices.flatten() {
            Some(choices) => fault.with_advice(format!("its name says {named}; {choices}")),
            None => fault.with_advice(format!("its name says {named}")),
        }
    })
}

fn parse(format: Format, text: &[u8], options: &ReadOptions) -> Result<Draft> {
    match format {
        Format::Dimacs | Format::Pace => dimacs::read(text),
        Format::DimacsBinary => dimacs::read_binary(text),
        Format::Cnf => cnf::read(text),
        Format::Metis => metis::read(text),
        Format::MatrixMarket => matrix_market::read(text),
        Format::EdgeList | Format::Csv => edge_list::read(text, options),
        Format::SizedEdgeList => sized::read(text),
        Format::AdjacencyList => adjacency_list::read(text, options),
        Format::AdjacencyMatrix => matrix::read(text, options),
        Format::Graph6 | Format::Sparse6 => graph6::read(text, 1),
        Format::PlanarCode => planar_code::read(text, planar_code::Order::Big, 1),
        Format::Showg => showg::read(text),
        Format::Sif => sif::read(text),
        Format::Gml => gml::read(text),
        Format::GraphMl | Format::Gexf => xml::read(text),
        Format::Json => json::read(text),
        Format::Pajek => pajek::read(text),
        Format::Dot => dot::read(text),
    }
}
