//! Adjacency lists: each line is a vertex, an optional colon, and neighbours.
//!
//! Any ragged text has that shape. So unless the user names the format, each vertex has one line.

use rustc_hash::FxHashSet;

use super::ids::labelled;
use super::name_checks::{expect_names, expect_no_placeholder};
use crate::io::draft::Draft;
use crate::io::error::ErrorKind::{Ambiguous, Malformed, ManyGraphs, Truncated};
use crate::io::error::{ErrorKind, ReadError, Result};
use crate::io::names::{Names, composed};
use crate::io::table::{self, Row, Table, is_digits};
use crate::io::text::shown;
use crate::io::{Format, ReadOptions};

#[derive(Default)]
struct List<'a> {
    names: Names<'a>,
    pairs: Vec<(u32, u32)>,
    /// Each line that starts a vertex's neighbours, with that vertex.
    heads: Vec<(u32, Row<'a>)>,
    /// Whether colons or counts, and not just the shape, show what the file is.
    is_marked: bool,
}

fn fault(kind: ErrorKind, row: Row, cause: &str) -> ReadError {
    kind.at(row.line(), format!("{} {cause}", row.shown()))
}

/// `None` if the text is nothing like such a list. `edges` is its reading as edges, if it has one.
pub fn attempt(text: &[u8], options: &ReadOptions, edges: Option<&Draft>) -> Option<Result<Draft>> {
    // Such a list would have a line for each vertex, and more than one neighbour on it.
    if edges.is_some_and(|edges| !edges.dropped.weights || edges.pairs.len() != edges.labels.len())
    {
        return None;
    }
    let sample = Table::sniff(table::sample(text), |_| true).ok()?;
    let rows: Vec<_> = sample.rows().filter(|row| !row.is_marked()).collect();
    let outcome = read(text, options);
    (outcome.is_ok() || has_colons(text) || is_multiline(&rows)).then_some(outcome)
}

pub fn read(text: &[u8], options: &ReadOptions) -> Result<Draft> {
    let colons = has_colons(text);
    let used = |&separator: &u8| !colons && table::has_separator(text, separator);
    let mut first_fault = None;
    for separator in b"\t;,|".iter().copied().filter(used).map(Some).chain([None]) {
        let outcome = Table::parse(text, separator).and_then(|table| {
            let rows = without_comments(&table, colons)?;
            let list = if is_multiline(&rows) { multiline(&rows) } else { lines(&rows, colons) };
            list?.into_draft(options)
        });
        match outcome {
            Ok(draft) => return Ok(draft),
            Err(fault) => first_fault = first_fault.or(Some(fault)),
        }
    }
    Err(first_fault.expect("white space is always tried"))
}

fn has_colons(text: &[u8]) -> bool {
    let sample = Table::parse(table::sample(text), None).unwrap_or_default();
    let is_size = |row: &Row| row.width() == 1 && is_digits(row.cell(0));
    sample.rows().find(|row| !row.is_marked() && !is_size(row)).and_then(split_at_colon).is_some()
}

fn without_comments(table: &Table, colons: bool) -> Result<Vec<Row<'_>>> {
    let listed = table.rows().flat_map(|row| row.cells().skip(1));
    let marked_names: FxHashSet<_> = listed.filter(|name| name.starts_with(['#', '%'])).collect();
    let is_vertex = |row: &Row| {
        !row.is_marked()
            || marked_names.contains(row.cell(0))
            || (colons && split_at_colon(*row).is_some())
    };
    // networkx starts its files with the command that wrote them, after a bare `#`.
    match table.rows().find(|row| !is_vertex(row) && !colons && row.line() > 1) {
        Some(row) => {
            let cause =
                "may be a comment (put a space after the mark) or a vertex (put quotes around it)";
            Err(fault(Ambiguous, row, cause))
        }
        None => Ok(table.rows().filter(is_vertex).collect()),
    }
}

fn lines<'a>(rows: &[Row<'a>], colons: bool) -> Result<List<'a>> {
    let mut list = List { is_marked: colons, ..List::default() };
    // nauty may give the size first. It ends each list with a semicolon, and wraps long ones.
    let is_ended = |row: &Row| row.cell(row.width() - 1).ends_with(';');
    let ended = colons && rows.iter().any(is_ended);
    let size = rows.first().filter(|row| ended && split_at_colon(**row).is_none());
    let mut open = None;
    for &row in &rows[usize::from(size.is_some())..] {
        let (from, attached) = match (split_at_colon(row).filter(|_| colons), open) {
            (None, Some(from)) => (from, row.cell(0)),
            (None, None) if colons && row.width() > 1 => {
                return Err(fault(Malformed, row, "has no colon after its vertex"));
            }
            (parts, _) => {
                let (own, attached) = parts.unwrap_or((row.cell(0), ""));
                (list.head(own, row)?, attached)
            }
        };
        open = (ended && !is_ended(&row)).then_some(from);
        let cells = row.cells().skip(1).take_while(|cell| !matches!(*cell, "#" | "%" | "//"));
        let others = std::iter::once(attached).chain(cells).flat_map(|cell| {
            let cell = cell.strip_prefix(':').filter(|_| colons).unwrap_or(cell);
            let is_tuple = cell.starts_with('(');
            let cell = if colons { cell.trim_end_matches([',', ';']) } else { cell };
            cell.split(move |c| colons && !is_tuple && matches!(c, ',' | ';'))
        });
        for other in others.filter(|name| !name.is_empty()) {
            if colons && other.contains(['[', ']', '{', '}']) {
                return Err(fault(Malformed, row, "is no list of names: remove its brackets"));
            }
            list.pairs.push((from, list.names.vertex(composed(other))));
        }
    }
    match size.filter(|size| size.cell(0).parse() != Ok(list.heads.len())) {
        Some(&size) => Err(fault(Malformed, size, "is not the number of vertices below it")),
        None => Ok(list),
    }
}

fn is_multiline(rows: &[Row]) -> bool {
    let is_neighbor = |row: &Row| {
        row.width() == 2 && ["{}", "{'"].iter().any(|start| row.cell(1).starts_with(start))
    };
    rows.first().is_some_and(|row| is_digits(row.cell(1))) && rows.iter().any(is_neighbor)
}

/// networkx's other form: a vertex and its degree, then a line for each neighbour and its data.
fn multiline<'a>(mut rows: &[Row<'a>]) -> Result<List<'a>> {
    let mut list = List { is_marked: true, ..List::default() };
    while let Some(&row) = rows.split_off_first() {
        let degree = row.cell(1).parse::<usize>().ok().filter(|_| row.width() == 2);
        let degree =
            degree.ok_or_else(|| fault(Malformed, row, "is not a vertex and its degree"))?;
        let from = list.head(row.cell(0), row)?;
        let cut_short = || fault(Truncated, row, "promises more neighbours than follow");
        for &row in rows.split_off(..degree).ok_or_else(cut_short)? {
            if row.width() != 2 || row.cell(0).is_empty() || !row.cell(1).starts_with('{') {
                return Err(fault(Malformed, row, "is not a neighbour and its data"));
            }
            list.pairs.push((from, list.names.vertex(composed(row.cell(0)))));
        }
    }
    Ok(list)
}

impl<'a> List<'a> {
    fn head(&mut self, name: &'a str, row: Row<'a>) -> Result<u32> {
        let v = self.names.vertex(composed(name));
        if name.is_empty() {
            return Err(fault(Malformed, row, "does not start with a vertex"));
        } else if v == 0
            && self.heads.last().is_some_and(|(_, above)| above.line() + 1 < row.line())
        {
            return Err(fault(ManyGraphs, row, "starts a second graph, but only one can be used"));
        }
        self.heads.push((v, row));
        Ok(v)
    }

    fn into_draft(mut self, options: &ReadOptions) -> Result<Draft> {
        let names = std::mem::take(&mut self.names).into_vec();
        let &(_, first) = self.heads.first().ok_or_else(ReadError::empty)?;
        let line_of = |name: &str| {
            let row = self.heads.iter().find(|(_, row)| row.cells().any(|cell| cell == name));
            row.map_or(first, |&(_, row)| row).line()
        };
        if !options.exact_names {
            expect_names(&names, options.format.is_some(), line_of)?;
        }
        if options.format.is_none() {
            self.check(&names, options.hint == Some(Format::AdjacencyList), line_of)?;
        }
        if !options.exact_names {
            // A line of its own shows a vertex, whatever its name.
            let heads: FxHashSet<_> = self.heads.iter().map(|&(v, _)| &names[v as usize]).collect();
            expect_no_placeholder(&names, |name| !heads.contains(name), line_of)?;
        }
        let (labels, pairs) = labelled(names, self.pairs, options.exact_names);
        Ok(Draft::new(Format::AdjacencyList, labels, pairs))
    }

    /// `is_named` is whether the file's extension names the format.
    fn check(&self, names: &[String], is_named: bool, line_of: impl Fn(&str) -> u64) -> Result<()> {
        let first = self.heads[0].1;
        let mut has_line = vec![false; names.len()];
        for &(v, row) in &self.heads {
            if std::mem::replace(&mut has_line[v as usize], true) && !self.is_marked {
                return Err(fault(Malformed, row, "is the second line of its vertex"));
            }
        }
        let is_numeric = names.iter().all(|name| is_digits(name));
        if self.is_marked {
            return if is_named { Ok(()) } else { self.check_marked(names, &has_line, is_numeric) };
        }
        // Between spaces, a word without a line of its own may be half of a name.
        let may_lack_lines = is_named && (is_numeric || first.separator().is_some());
        if let Some(v) = has_line.iter().position(|has| !has).filter(|_| !may_lack_lines) {
            let cause = "has no line of its own: give each vertex one, and put quotes around a name with a space in it";
            return Err(Malformed.at(line_of(&names[v]), format!("{} {cause}", shown(&names[v]))));
        }
        // Rows of one length may be edges with weights, unless they list each edge at both ends.
        let arcs: FxHashSet<_> = self.pairs.iter().copied().collect();
        let is_ragged = self.heads.iter().any(|(_, row)| row.width() != first.width());
        let is_mutual =
            || !arcs.is_empty() && arcs.iter().all(|&(u, v)| u != v && arcs.contains(&(v, u)));
        match is_named || (arcs.len() == self.pairs.len() && (is_ragged || is_mutual())) {
            true => Ok(()),
            false => Err(fault(Malformed, first, "does not start a list of neighbours")),
        }
    }

    /// `name: toy` and `404: Not Found` have colons too, and some lists end each line with a 0.
    fn check_marked(&self, names: &[String], has_line: &[bool], is_numeric: bool) -> Result<()> {
        let (first, lines) = (self.heads[0].1, self.heads.len());
        let lists: Vec<_> = self.pairs.chunk_by(|one, next| one.0 == next.0).collect();
        let listed: FxHashSet<_> = self.pairs.iter().map(|&(_, v)| v as usize).collect();
        let is_linked = match lists.len() == lines && self.pairs.len() == lines {
            true if is_numeric && lines < 3 => true,
            true => 3 * listed.iter().filter(|&&v| has_line[v]).count() >= listed.len(),
            false => is_numeric || names.len() < lines + self.pairs.len(),
        };
        let is_end_mark = |&v: &u32| {
            lists.len() == lines.max(3)
                && names[v as usize] == "0"
                && !has_line[v as usize]
                && lists.iter().all(|list| list[list.len() - 1].1 == v)
        };
        if !is_linked {
            Err(fault(Malformed, first, "starts what look like names and their values"))
        } else if self.pairs.last().map(|&(_, v)| v).filter(is_end_mark).is_some() {
            Err(fault(
                Malformed,
                first,
                "ends with 0, as all lines do: delete it or give it a line",
            ))
        } else {
            Ok(())
        }
    }
}

/// The vertex before the colon of `1: 2`, `1 : 2` or `1:2`, and the rest of its cell.
fn split_at_colon(row: Row<'_>) -> Option<(&str, &str)> {
    let first = row.cell(0);
    let spaced = first.strip_suffix(':').or(row.cell(1).starts_with(':').then_some(first));
    let is_only_colon = || !row.cells().skip(1).any(|cell| cell.contains(':'));
    let tight = || first.split_once(':').filter(|(own, _)| is_digits(own) && is_only_colon());
    spaced.map(|own| (own, "")).or_else(tight)
}
