//! Files of bare names and numbers, where only the shape tells the format.
//!
//! Each reading has a test of its own, which it passes only by explaining the whole file. If those
//! that pass give one graph, that is the graph. If they give several, the file is ambiguous. If none
//! passes, the fault is that of the reading that got furthest.

use super::{adjacency_list, edge_list, matrix, metis, sized};
use crate::io::draft::Draft;
use crate::io::error::ErrorKind::{Ambiguous, Truncated};
use crate::io::error::{ReadError, Result};
use crate::io::text::Scanner;
use crate::io::{Format, ReadOptions};

pub fn read(text: &[u8], options: &ReadOptions) -> Result<Draft> {
    let mut readings = readings(text, options)?;
    if readings.len() > 1 {
        let graph = |draft: &Draft| Ok(draft.clone().finish()?.graph);
        let graphs = readings.iter().map(graph).collect::<Result<Vec<_>>>()?;
        if graphs.iter().any(|other| *other != graphs[0]) {
            let mut scanner = Scanner::new(text);
            scanner.next_content(b"#%");
            let cause = format!("the file is ambiguous: {}", in_words(readings));
            return Err(Ambiguous.at(scanner.line, cause));
        }
    }
    Ok(readings.swap_remove(0))
}

/// The flags that give a reading which passes its test, if any does.
pub fn choices(text: &[u8], options: &ReadOptions) -> Option<String> {
    readings(text, options).ok().map(in_words)
}

/// The readings that pass, at least one.
fn readings(text: &[u8], options: &ReadOptions) -> Result<Vec<Draft>> {
    let any_table = options.hint != Some(Format::EdgeList) && options.columns.is_none();
    let any_start = options.header.is_none() && options.columns.is_none();
    let matrix = match any_table.then(|| matrix::attempt(text, options)).flatten() {
        Some(Ok(fit)) if fit.is_beyond_chance => return Ok(vec![fit.draft]),
        Some(Err(doubt)) if doubt.kind() == Ambiguous => return Err(doubt),
        other => other.map(|outcome| outcome.map(|fit| fit.draft)),
    };
    let edges = edge_list::read(text, options);
    let any_format = any_table && any_start;
    let metis = (any_format && metis::recognise(text))
        .then(|| metis::read(text).map_err(|fault| fault.with_advice("it was read as METIS")));
    // Any two numbers pass for its header, so an early fault says nothing.
    let is_telling = |fault: &ReadError| fault.kind() == Truncated || fault.line() > Some(3);
    let metis = metis.filter(|outcome| outcome.as_ref().err().is_none_or(is_telling));
    let sized = any_start.then(|| sized::attempt(text)).flatten();
    let list =
        any_format.then(|| adjacency_list::attempt(text, options, edges.as_ref().ok())).flatten();
    let is_metis = matches!(metis, Some(Ok(_)));
    if let Some(Err(doubt)) = &sized
        && doubt.kind() == Ambiguous
        && !is_metis
    {
        return Err(doubt.clone());
    }

    // Colons or counts mark a list, so its fault is the one to tell.
    let edges = Some(edges).filter(|edges| edges.is_ok() || !matches!(list, Some(Err(_))));

    let (mut passed, mut faults) = (Vec::new(), Vec::new());
    for outcome in [metis, sized, list, edges, matrix].into_iter().flatten() {
        match outcome {
            Ok(draft) => passed.push(draft),
            Err(fault) => faults.push(fault),
        }
    }
    // A doubt is raised only once the rest of the test has passed.
    let progress =
        |fault: &ReadError| (fault.kind() == Ambiguous, fault.line(), fault.kind() == Truncated);
    match faults.into_iter().max_by_key(progress) {
        Some(fault) if passed.is_empty() => Err(fault),
        // Chance makes a matrix of three edges with weights, so that is no answer to a doubt.
        Some(doubt)
            if doubt.kind() == Ambiguous
                && passed.iter().all(|draft| draft.format == Format::AdjacencyMatrix) =>
        {
            Err(doubt.with_advice(format!("or {}", in_words(passed))))
        }
        _ => {
            // Where readings agree, the plainest name of the format is the one to report.
            passed.sort_by_key(|draft| draft.format == Format::AdjacencyList);
            Ok(passed)
        }
    }
}

fn in_words(readings: Vec<Draft>) -> String {
    let choices = readings.into_iter().flat_map(Draft::finish).map(|reading| {
        let (format, graph) = (reading.format, reading.graph);
        let first_line = match format {
            Format::Metis | Format::SizedEdgeList => "the numbers of vertices and edges",
            Format::AdjacencyMatrix => "the top of a matrix",
            Format::AdjacencyList => "a vertex and its neighbours",
            _ => "the top of a list of edges",
        };
        let (n, m, loops) = (graph.vertex_count(), graph.edge_count(), graph.loops().len());
        let loops = if loops > 0 { format!(", {loops} loops") } else { String::new() };
        format!("{first_line} (--format {format}: {n} vertices, {m} edges{loops})")
    });
    format!("the first line may be {}", choices.collect::<Vec<_>>().join(" or "))
}
