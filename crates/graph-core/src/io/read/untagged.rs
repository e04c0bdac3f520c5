//! Files of bare names and numbers, where only the shape tells the format.
//!
//! Every reading that the shape allows is tried. If those that fit give different graphs, the
//! file is ambiguous.

use super::adjacency::{self, Likeness};
use super::edge_list::{self, sized};
use super::{adjacency_list, foreign, metis, parse};
use crate::io::draft::Draft;
use crate::io::error::ErrorKind::Ambiguous;
use crate::io::error::{ReadError, Result};
use crate::io::table::{self, Row, Table};
use crate::io::text::{Scanner, real};
use crate::io::{Format, ReadOptions};

pub fn read(text: &[u8], options: &ReadOptions) -> Result<Draft> {
    if options.header.is_some() || options.columns.is_some() || edge_list::announces_itself(text) {
        return edge_list::read(text, options);
    }
    let outcome = by_shape(text, options);
    let starts_with_word =
        Scanner::new(text).next_content(b"%#").is_none_or(|first| !first.is_ascii_digit());
    // Two words read as an edge, but in `road.gml` they are more likely a damaged file.
    let unconvincing = match &outcome {
        Ok(draft) => starts_with_word && draft.labels.len() == 2 * draft.pairs.len(),
        Err(_) => starts_with_word || options.hint.is_some_and(Format::holds_many),
    };
    match options.hint.filter(|&hint| unconvincing && has_keywords(hint)) {
        Some(hint) if draft_is_csv(&outcome) || hint == Format::DimacsBinary => outcome,
        Some(hint) => parse(hint, text, options),
        None => outcome,
    }
}

fn draft_is_csv(outcome: &Result<Draft>) -> bool {
    outcome.as_ref().is_ok_and(|draft| draft.format == Format::Csv)
}

fn has_keywords(format: Format) -> bool {
    use Format::{AdjacencyList, AdjacencyMatrix, Csv, EdgeList, SizedEdgeList};
    !matches!(format, EdgeList | Csv | SizedEdgeList | AdjacencyList | AdjacencyMatrix)
}

fn by_shape(text: &[u8], options: &ReadOptions) -> Result<Draft> {
    foreign::refuse(text)?;
    let sample = Table::sniff(table::sample(text), |_| true).unwrap_or_default();
    let rows: Vec<_> = sample.rows().filter(|row| !row.is_marked()).collect();
    let (matrix, list) = (adjacency::like_matrix(&rows, text), adjacency_list::like_list(&rows));
    let metis = metis::recognise(text).then(|| metis::read(text));
    if matrix == Likeness::Sure && !matches!(metis, Some(Ok(_))) {
        return adjacency::read_matrix(text);
    } else if list == Likeness::Sure || options.hint == Some(Format::AdjacencyList) {
        return adjacency_list::read(text);
    }

    let named_metis = options.hint == Some(Format::Metis);
    let mut fitting = Vec::new();
    let metis_fault = match metis {
        Some(Ok(draft)) if named_metis => return Ok(draft),
        Some(Ok(draft)) => {
            fitting.push(draft);
            None
        }
        other => other.and_then(Result::err),
    };
    match sized::attempt(text) {
        Some(Ok(draft)) => fitting.push(draft),
        Some(Err(error)) if fitting.is_empty() && !named_metis => return Err(error),
        _ => {}
    }
    if matrix != Likeness::No {
        fitting.extend(adjacency::read_matrix(text));
    }
    if list == Likeness::Possible {
        fitting.extend(adjacency_list::read(text).ok().filter(lists_both_directions));
    }
    let ragged = first_ragged(&rows, sample.separator.is_some());
    match ragged.map_or_else(
        || as_edge_list(text, &rows, sample.separator, options),
        |row| Err(ragged_error(row)),
    ) {
        Ok(draft) => match metis_fault {
            Some(fault)
                if named_metis && fitting.is_empty() && within_first_number(text, &draft) =>
            {
                return Err(as_metis(fault));
            }
            _ => fitting.push(draft),
        },
        Err(error) if fitting.is_empty() => {
            let likely = named_metis || (ragged.is_some() && list == Likeness::No);
            return Err(metis_fault.filter(|_| likely).map_or(error, as_metis));
        }
        Err(_) => {}
    }
    if let ([only], Some(row)) = (&fitting[..], too_wide(&rows))
        && matches!(only.format, Format::EdgeList | Format::Csv)
    {
        let cause = format!("has {} numbers, and an edge has two; {OTHER_READINGS}", row.width());
        return Err(Ambiguous.at(row.line(), format!("{} {cause}", row.shown())));
    }
    only_reading(fitting, rows.first().map_or(1, |row| row.line()))
}

/// Reads an edge list whose first `rows` are alike. If they are pairs, so must all others be.
fn as_edge_list(
    text: &[u8],
    rows: &[Row],
    separator: Option<u8>,
    options: &ReadOptions,
) -> Result<Draft> {
    let draft = edge_list::read(text, options)?;
    if draft.dropped.weights && rows.iter().all(|row| row.width() <= 2) {
        let table = Table::parse(text, separator).unwrap_or_default();
        let rows: Vec<_> = table.rows().filter(|row| !row.is_marked()).collect();
        if let Some(row) = first_ragged(&rows, separator.is_some()) {
            return Err(ragged_error(row));
        }
    }
    Ok(draft)
}

/// A first row with more numbers than two ends, a weight and a time. It is more likely part of a
/// matrix that is not square, or all the first ends of a list that was saved on its side.
fn too_wide<'a>(rows: &[Row<'a>]) -> Option<Row<'a>> {
    rows.first()
        .copied()
        .filter(|row| row.width() > 4 && row.cells().all(|cell| real(cell).is_some()))
}

/// The first row of whole numbers with another length than the first row has. Further columns of
/// an edge list are the same on each line, and lists of neighbours are not.
fn first_ragged<'a>(rows: &[Row<'a>], has_empty_cells: bool) -> Option<Row<'a>> {
    let whole = |row: &&Row| {
        row.cells().all(|cell| real(cell).is_some() && !cell.contains(['.', ',', 'e', 'E']))
    };
    let first = rows.first().filter(whole)?;
    // A spreadsheet's row may lack its weight.
    let width = |row: &Row| if has_empty_cells { row.width().max(3) } else { row.width() };
    rows.iter()
        .filter(whole)
        .find(|row| width(row) != width(first) && row.width().max(first.width()) > 2)
        .copied()
}

const OTHER_READINGS: &str = "--format adjacency-list reads each line as a vertex and its \
                              neighbours, and --format edge-list reads its first two numbers";

fn ragged_error(row: Row) -> ReadError {
    Ambiguous.at(
        row.line(),
        format!("{} is not as long as the first line; {OTHER_READINGS}", row.shown()),
    )
}

fn as_metis(fault: ReadError) -> ReadError {
    fault.with_advice(format_args!("it was read as METIS; {OTHER_READINGS}"))
}

/// Whether the first number of `text` could be the number of vertices of its edge list.
fn within_first_number(text: &[u8], edge_list: &Draft) -> bool {
    let mut scanner = Scanner::new(text);
    let first = scanner.next_content(b"%").and_then(|_| scanner.try_number());
    first.is_some_and(|n| n + 1 >= edge_list.labels.len() as u64)
}

fn lists_both_directions(draft: &Draft) -> bool {
    draft.clone().finish().is_ok_and(|loaded| loaded.dropped.repeats == loaded.graph.edge_count())
}

/// The first of the readings, if they all give the same graph.
fn only_reading(mut readings: Vec<Draft>, line: u64) -> Result<Draft> {
    if readings.len() > 1 {
        let loaded: Vec<_> = readings.iter().cloned().map(Draft::finish).collect::<Result<_>>()?;
        if loaded.iter().any(|other| other.graph != loaded[0].graph) {
            let choices = loaded.iter().map(|reading| {
                let graph = &reading.graph;
                let size = match graph.loops().len() {
                    0 => format!("{} edges", graph.edge_count()),
                    loops => format!("{} edges, {loops} loops", graph.edge_count()),
                };
                let first_line = match reading.format {
                    Format::Metis | Format::SizedEdgeList => "the numbers of vertices and edges",
                    Format::AdjacencyMatrix => "a row of a matrix",
                    Format::AdjacencyList => "a vertex and its neighbours",
                    _ => "an edge",
                };
                format!(
                    "{first_line} (--format {}: {} vertices, {size})",
                    reading.format,
                    graph.vertex_count()
                )
            });
            let choices = choices.collect::<Vec<_>>().join(" or ");
            return Err(
                Ambiguous.at(line, format!("the file is ambiguous: this line may be {choices}"))
            );
        }
    }
    Ok(readings.swap_remove(0))
}
