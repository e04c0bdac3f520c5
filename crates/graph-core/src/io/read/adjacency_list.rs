//! Adjacency lists: each line is a vertex, an optional colon, and neighbours.

use rustc_hash::FxHashSet;

use super::adjacency::Likeness;
use crate::Labels;
use crate::io::Format;
use crate::io::draft::Draft;
use crate::io::error::ErrorKind::{self, Ambiguous, Malformed, ManyGraphs};
use crate::io::error::Result;
use crate::io::names::{Names, composed};
use crate::io::table::{self, Row, Table, is_digits};

/// Judges by the first `rows` of a file.
pub fn like_list(rows: &[Row]) -> Likeness {
    let numbered = |pair: &[Row]| match [pair[0], pair[1]].map(|row| row.cell(0).parse::<u32>()) {
        [Ok(above), Ok(below)] => above.checked_add(1) == Some(below),
        _ => false,
    };
    let Some(first) = rows.first() else { return Likeness::No };
    if rows.iter().all(|row| row.cell(0).ends_with(':') || row.cell(1) == ":") {
        Likeness::Sure
    } else if first.width() > 2
        && matches!(first.cell(0), "0" | "1")
        && rows.len() > 2
        && rows.windows(2).all(numbered)
    {
        Likeness::Possible
    } else {
        Likeness::No
    }
}

pub fn read(text: &[u8]) -> Result<Draft> {
    let sample = Table::parse(table::sample(text), None).unwrap_or_default();
    let colons = sample.rows().find(|row| !row.is_marked()).and_then(split_at_colon).is_some();
    let table = if colons { Table::parse(text, None) } else { Table::sniff(text, |_| true) }?;
    let listed = table.rows().flat_map(|row| row.cells().skip(1));
    let marked_names: FxHashSet<_> = listed.filter(|name| name.starts_with(['#', '%'])).collect();
    let mut names = Names::default();
    let (mut pairs, mut line_above) = (Vec::new(), 0);
    for row in table.rows() {
        let fault = |kind: ErrorKind, cause: &str| {
            Err(kind.at(row.line(), format!("{} {cause}", row.shown())))
        };
        let (own, attached) = match split_at_colon(row).filter(|_| colons) {
            Some(parts) => parts,
            None if row.is_marked() && !marked_names.contains(row.cell(0)) => {
                // networkx starts its files with the command that wrote them, after a bare `#`.
                if colons || row.line() == 1 {
                    continue;
                }
                return fault(
                    Ambiguous,
                    "may be a comment (put a space after the mark) or a vertex (put quotes around it)",
                );
            }
            None if colons && row.width() > 1 => {
                return fault(Malformed, "has no colon after its vertex");
            }
            None => (row.cell(0), ""),
        };
        if own.is_empty() {
            return fault(Malformed, "does not start with a vertex");
        }
        let from = names.vertex(composed(own));
        if from == 0 && line_above > 0 && line_above + 1 < row.line() {
            return fault(ManyGraphs, "starts a second graph, but only one can be used");
        }
        line_above = row.line();
        let cells = row.cells().skip(1).take_while(|cell| !matches!(*cell, "#" | "%" | "//"));
        let others = std::iter::once(attached)
            .chain(cells)
            .flat_map(|cell| cell.split(move |c| colons && matches!(c, ',' | ';')))
            .map(|name| name.strip_prefix(':').filter(|_| colons).unwrap_or(name));
        for other in others.filter(|name| !name.is_empty()) {
            if colons && other.contains(['[', ']', '{', '}', '(', ')']) {
                return fault(Malformed, "is no list of names: remove its brackets");
            }
            pairs.push((from, names.vertex(composed(other))));
        }
    }
    Ok(Draft::new(Format::AdjacencyList, Labels::named(names.into_vec()), pairs))
}

/// The vertex before the colon of `1: 2`, `1 : 2` or `1:2`, and the rest of its cell.
fn split_at_colon(row: Row<'_>) -> Option<(&str, &str)> {
    let first = row.cell(0);
    let spaced = first.strip_suffix(':').or(row.cell(1).starts_with(':').then_some(first));
    let is_only_colon = || !row.cells().skip(1).any(|cell| cell.contains(':'));
    let tight = || first.split_once(':').filter(|(own, _)| is_digits(own) && is_only_colon());
    spaced.map(|own| (own, "")).or_else(tight)
}
