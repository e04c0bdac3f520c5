//! The formats that number their vertices from 1. Other labels are kept in comments.

use std::io::{self, Write};

use super::{entries, entry_count};
use crate::{Graph, Labels};

/// Writes a `p` line for `problem`, then each edge between `before` and `after`.
pub fn edges(
    out: &mut impl Write,
    graph: &Graph,
    labels: &Labels,
    [problem, before, after]: [&str; 3],
) -> io::Result<()> {
    label_comments(out, 'c', labels)?;
    writeln!(out, "p {problem} {} {}", graph.vertex_count(), entry_count(graph))?;
    entries(graph).try_for_each(|(u, v)| writeln!(out, "{before}{} {}{after}", u + 1, v + 1))
}

pub fn metis(out: &mut impl Write, graph: &Graph, labels: &Labels) -> io::Result<()> {
    label_comments(out, '%', labels)?;
    writeln!(out, "{} {}", graph.vertex_count(), graph.edge_count())?;
    for v in graph.vertices() {
        for (position, u) in graph.neighbors(v).enumerate() {
            write!(out, "{}{}", if position == 0 { "" } else { " " }, u + 1)?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn label_comments(out: &mut impl Write, marker: char, labels: &Labels) -> io::Result<()> {
    if [0, 1].iter().any(|&first| *labels == Labels::consecutive(first, labels.len())) {
        return Ok(());
    }
    labels.iter().zip(1..).try_for_each(|(label, v)| writeln!(out, "{marker} label {v} {label:?}"))
}
