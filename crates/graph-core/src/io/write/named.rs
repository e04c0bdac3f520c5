//! The formats that name their vertices.

use std::borrow::Cow;
use std::io::{self, Write};

use super::{entries, entry_count};
use crate::io::Format;
use crate::io::names::{composed, is_formula};
use crate::io::table::trimmed;
use crate::{Graph, Labels};

/// Whether `label` reads back from `format` as it is.
pub fn survives(label: &str, format: Format) -> bool {
    let is_cell = || !label.is_empty() && trimmed(label) == label && !label.contains('\r');
    let is_xml = |c: char| matches!(c, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..);
    match format {
        // A file full of control characters reads as binary data.
        _ if label.contains(|c: char| c.is_ascii_control() && !"\t\n\r\x1b".contains(c)) => false,
        Format::EdgeList => is_cell() && !label.contains('\n'),
        Format::Csv => is_cell() && composed(label) == label,
        Format::GraphMl => label.chars().all(is_xml),
        Format::Dot => !label.contains('\r'),
        _ => true,
    }
}

fn escaped(labels: &Labels, escape: impl Fn(Cow<str>) -> String) -> Vec<String> {
    labels.iter().map(escape).collect()
}

/// SNAP's comment on the first line lets a reader notice a file that was cut short.
pub fn edge_list(out: &mut impl Write, graph: &Graph, labels: &Labels) -> io::Result<()> {
    let names = escaped(labels, |label| {
        match label.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c)) {
            true => label.into_owned(),
            false => format!("\"{}\"", label.replace('"', "\"\"")),
        }
    });
    writeln!(out, "# Nodes: {} Edges: {}", graph.vertex_count(), entry_count(graph))?;
    entries(graph).try_for_each(|(u, v)| writeln!(out, "{} {}", names[u], names[v]))
}

pub fn csv(out: &mut impl Write, graph: &Graph, labels: &Labels) -> io::Result<()> {
    let names =
        escaped(
            labels,
            |label| if is_formula(&label) { format!("'{label}") } else { label.into_owned() },
        );
    // Quotes keep a name that starts with `#` from being a comment.
    let style = csv::QuoteStyle::NonNumeric;
    let mut writer = csv::WriterBuilder::new().quote_style(style).from_writer(out);
    let rows = entries(graph).map(|(u, v)| [&*names[u], &*names[v]]);
    for row in [["source", "target"]].into_iter().chain(rows) {
        writer.write_record(row).map_err(|error| match error.into_kind() {
            csv::ErrorKind::Io(error) => error,
            other => unreachable!("rows of equal length fail only to be written: {other:?}"),
        })?;
    }
    writer.flush()
}

pub fn graphml(out: &mut impl Write, graph: &Graph, labels: &Labels) -> io::Result<()> {
    // A parser turns raw white space in an attribute into spaces.
    let ids = escaped(labels, |label| {
        quick_xml::escape::escape(label)
            .replace('\t', "&#9;")
            .replace('\n', "&#10;")
            .replace('\r', "&#13;")
    });
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
    writeln!(out, r#"  <graph edgedefault="undirected">"#)?;
    ids.iter().try_for_each(|id| writeln!(out, r#"    <node id="{id}"/>"#))?;
    for (u, v) in entries(graph) {
        writeln!(out, r#"    <edge source="{}" target="{}"/>"#, ids[u], ids[v])?;
    }
    writeln!(out, "  </graph>\n</graphml>")
}

pub fn dot(out: &mut impl Write, graph: &Graph, labels: &Labels) -> io::Result<()> {
    let ids =
        escaped(labels, |label| match label.parse::<u64>().is_ok() && !label.starts_with('+') {
            true => label.into_owned(),
            false => format!("\"{}\"", label.replace('\\', "\\\\").replace('"', "\\\"")),
        });
    writeln!(out, "graph {{")?;
    ids.iter().try_for_each(|id| writeln!(out, "  {id};"))?;
    entries(graph).try_for_each(|(u, v)| writeln!(out, "  {} -- {};", ids[u], ids[v]))?;
    writeln!(out, "}}")
}
