//! Adjacency matrices, with any separator. Any entry but 0 is an edge, and the diagonal has loops.
//!
//! A matrix may have names above it, beside it, both or neither. Each of those frames is tried.

use rustc_hash::FxHashMap;

use super::edge_list::header::{Certainty, named_ends};
use super::matrix_kinds::Entries;
use crate::io::draft::Draft;
use crate::io::error::ErrorKind::{Ambiguous, Malformed, Truncated};
use crate::io::error::{ReadError, Result};
use crate::io::names::{composed, distinct_labels};
use crate::io::table::{self, Row, Table, are_defaults, counts_up, entry, is_missing, keyword};
use crate::io::text::{content_lines, real, shown};
use crate::io::{Format, ReadOptions};

/// The most rows above a matrix: titles, its size and the names of its columns.
const MOST_HEADINGS: usize = 5;

/// A matrix that passed its test.
pub struct Fit {
    pub draft: Draft,
    /// Whether no list of edges would look like this.
    pub is_beyond_chance: bool,
    /// Whether the entries are those of a graph, and not of any table of numbers.
    is_graph: bool,
    /// What else it looks like, if it may be no adjacency matrix.
    other_kind: Option<&'static str>,
}

pub fn read(text: &[u8], options: &ReadOptions) -> Result<Draft> {
    fit(text, options, true).map(|fit| fit.draft)
}

/// `None` if the text is nothing like a matrix.
pub fn attempt(text: &[u8], options: &ReadOptions) -> Option<Result<Fit>> {
    let start = table::sample(text);
    let sample = rows_of(start).ok()?;
    let rows: Vec<_> = sample.rows().filter(|row| !row.is_marked()).collect();
    let widest = rows.iter().map(|row| row.width()).max()?;
    let heads_edges = |&row: &Row| matches!(named_ends(row), Some((_, Certainty::Sure)));
    let is_short = || content_lines(text, b"#%").nth(4 * widest + MOST_HEADINGS).is_none();
    if widest < 2 || rows.iter().take(MOST_HEADINGS).any(heads_edges) || !is_short() {
        return None;
    }
    let is_bit = |cell: &str| cell.is_empty() || matches!(entry(cell), Some(0.0 | 1.0));
    let is_bits = widest > 2 && rows[1..].iter().all(|row| row.cells().skip(1).all(is_bit));
    let is_framed =
        rows.get(1).is_some_and(|row| rows[0].cells().skip(1).any(|name| name == row.cell(0)))
            && widest > 2
            && rows[0].cell(0).is_empty();
    let outcome = fit(text, options, false);
    let is_telling =
        |fault: &ReadError| fault.kind() == Ambiguous || is_framed || (is_bits && rows.len() > 1);
    outcome.as_ref().map_or_else(is_telling, |_| true).then_some(outcome)
}

/// The table, with a cell for each digit of rows such as `0110`.
fn rows_of(text: &[u8]) -> Result<Table> {
    let unwrapped = table::unwrapped(text);
    let text = unwrapped.as_deref().unwrap_or(text);
    let lines = || content_lines(text, b"#%");
    let is_bits = |line: &[u8]| line.len() > 1 && line.iter().all(|byte| b"01".contains(byte));
    if !lines().skip(MOST_HEADINGS).chain(lines().last()).all(is_bits) {
        return Table::sniff(text, |_| true);
    }
    let size = lines().last().map_or(0, <[u8]>::len).to_string();
    let mut spaced = Vec::with_capacity(2 * text.len());
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        match is_bits(line.trim_ascii()) && line.trim_ascii() != size.as_bytes() {
            true => spaced.extend(line.iter().flat_map(|&byte| [b' ', byte])),
            false => spaced.extend(line),
        }
    }
    Table::parse(&spaced, None)
}

/// `is_named` is whether the user or the file's name says that this is a matrix.
fn fit(text: &[u8], options: &ReadOptions, is_named: bool) -> Result<Fit> {
    let table = rows_of(text)?;
    let all: Vec<_> = table.rows().filter(|row| !row.is_marked() && !row.is_rule()).collect();
    let (&last, others) = all.split_last().ok_or_else(ReadError::empty)?;
    let widest = all.iter().map(|row| row.width()).max().unwrap_or(0);
    let is_title = |row: &&Row| {
        let is_prose = row.separator().is_none()
            && row.width() + 1 < last.width()
            && entry(row.cell(0)).is_none();
        let is_sizes =
            row.width() == 2 && last.width() > 2 && row.cell(0).parse() == Ok(last.width());
        (row.width() == 1 && widest > 1) || is_prose || is_sizes
    };
    let (titles, rows) =
        all.split_at(others.iter().take(MOST_HEADINGS).take_while(is_title).count());

    let mut fits = Vec::new();
    let mut fault = None;
    let names_above = rows[0].cells().skip(1).any(|cell| !cell.is_empty() && entry(cell).is_none());
    let has_corner = rows[0].cell(0).is_empty();
    // The likeliest frame comes first, since its fault is the one to tell.
    let likely = (names_above || has_corner, entry(last.cell(0)).is_none() || has_corner);
    let others = [(true, true), (false, false), (true, false), (false, true)].into_iter();
    let frames = std::iter::once(likely).chain(others.filter(|&it| it != likely && !has_corner));
    for (above, beside) in frames.filter(|&(above, _)| options.header.is_none_or(|it| it == above))
    {
        match framed(rows, above, beside) {
            Ok(Fit { other_kind: Some(kind), .. }) if !is_named => {
                let cause = format!("this looks like {kind}: save only the adjacency matrix");
                return Err(Ambiguous.at(rows[0].line(), cause));
            }
            Ok(fit) if fit.is_graph || is_named => fits.push(fit),
            Ok(_) => {}
            Err(error) => fault = fault.or(Some(error)),
        }
    }
    if fits.len() > 1 {
        let cause = "may be the names of the columns (--header yes) or entries (--header no)";
        return Err(Ambiguous.at(rows[0].line(), format!("{} {cause}", rows[0].shown())));
    }
    let unlike = || Malformed.at(rows[0].line(), "this table of numbers is no matrix of a graph");
    let mut fit = fits.pop().ok_or_else(|| fault.unwrap_or_else(unlike))?;
    let n = fit.draft.labels.len();
    if let Some(size) =
        titles.iter().find(|row| real(row.cell(0)).is_some_and(|size| size != n as f64))
    {
        let cause = format!("{} is not the size of the matrix below it, {n}", size.shown());
        return Err(Malformed.at(size.line(), cause));
    }
    fit.draft.dropped.heading_rows = all.len() - n;
    Ok(fit)
}

/// Reads `rows` as a matrix that has names `above` it and `beside` it, or has not.
fn framed(rows: &[Row], above: bool, beside: bool) -> Result<Fit> {
    let (top, body) = (rows[0], &rows[usize::from(above)..]);
    let (n, skipped, last_line) = (body.len(), usize::from(beside), rows[rows.len() - 1].line());
    // R leaves out the corner.
    let has_corner = beside && body.iter().all(|row| row.width() <= top.width());
    let has_corner =
        has_corner && (top.width() != n || top.cell(0).is_empty() || body[0].width() == n);
    let columns = top.width() - usize::from(if above { has_corner } else { beside });
    if columns != n {
        let like = if above && beside {
            "; a two-mode matrix is read only as a list of edges"
        } else {
            ""
        };
        let kind = if n < columns { Truncated } else { Malformed };
        return Err(
            kind.at(last_line, format!("the matrix has {columns} columns but {n} rows{like}"))
        );
    }
    let row_names: Option<Vec<_>> = beside.then(|| body.iter().map(|row| row.cell(0)).collect());
    let column_names: Option<Vec<_>> = above.then(|| top.cells().skip(top.width() - n).collect());
    let has_numbers = |names: &&Vec<&str>| names.iter().all(|name| entry(name).is_some());
    let is_cornered = above && beside && (!has_corner || entry(top.cell(0)).is_none());
    let are_entries =
        |names: &Vec<&str>| has_numbers(&names) && (n < 3 || !counts_up(names.iter().copied()));
    if !is_cornered && row_names.iter().chain(&column_names).any(are_entries) {
        return Err(Malformed.at(top.line(), "the matrix has numbers where its names would be"));
    }
    let order =
        row_names.as_ref().zip(column_names.as_ref()).map(|(rows, columns)| order(rows, columns));
    let order = order.transpose().map_err(|cause| Malformed.at(top.line(), cause))?;
    let by_name = order.as_ref().and_then(Option::as_ref);

    let mut draft = Draft::declared(Format::AdjacencyMatrix, 1, n as u64, last_line)?;
    // A spreadsheet with names on both sides may leave its zeros blank.
    let blanks = above && beside && top.separator().is_some();
    let (mut values, mut marks) = (Vec::new(), 0);
    for (&row, u) in body.iter().zip(0..) {
        let width = row.width() - skipped;
        if width > n || (width < n && !blanks) {
            let cause = format!("this row has {width} values, but the matrix has {n} columns");
            return Err(Malformed.at(row.line(), cause));
        }
        for (column, cell) in row.cells().skip(skipped).enumerate() {
            let v = by_name.map_or(column as u32, |order| order[column]);
            match entry(cell) {
                Some(0.0) => {}
                Some(value) => {
                    draft.pairs.push((u, v));
                    values.push(value);
                    draft.dropped.weights |= value != 1.0;
                    marks += usize::from(cell.starts_with(char::is_alphabetic));
                }
                None if cell.is_empty() || (u == v && (cell == "-" || is_missing(cell))) => {}
                None => {
                    return Err(Malformed
                        .at(row.line(), format!("expected a number, found {}", shown(cell))));
                }
            }
        }
    }
    if 0 < marks && marks < values.len() {
        return Err(Malformed.at(last_line, "the matrix has both numbers and marks such as x"));
    }

    let entries = Entries { size: n, places: &draft.pairs, values: &values };
    let (is_hollow, is_bits) = (entries.is_hollow(), !draft.dropped.weights);
    let is_symmetric = || entries.is_symmetric();
    if let (Some(None), Some(rows), Some(columns)) = (&order, &row_names, &column_names) {
        // The two sides of a two-mode matrix have unlike names too, and may be equally many.
        let same_vertices = match [rows, columns].map(|names| are_defaults(names.iter().copied())) {
            [true, true] => is_hollow || is_symmetric(),
            [false, false] => n > 3 && is_hollow && values.len() < n * (n - 1) && is_symmetric(),
            _ => is_hollow && is_symmetric(),
        };
        if !same_vertices {
            let cause = "the rows and the columns have unlike names, as in a two-mode matrix, which is read only as a list of edges";
            return Err(Malformed.at(top.line(), cause));
        }
        draft.notes.push("the rows and columns have unlike names, and are matched in order".into());
    }
    let is_worded =
        by_name.is_some() && row_names.as_ref().is_some_and(|names| !has_numbers(&names));
    let is_beyond_chance =
        is_worded || (n > 2 && is_bits) || (n > 3 && is_hollow && is_symmetric());
    let is_graph = is_beyond_chance
        || is_bits
        || (n > 2 && (is_hollow || by_name.is_some() || is_symmetric()));
    let other_kind = entries.other_kind(is_worded || (is_graph && n > 3));
    let names = match (row_names, column_names) {
        (Some(rows), Some(columns))
            if are_defaults(rows.iter().copied())
                && !are_defaults(columns.iter().copied())
                && by_name.is_none() =>
        {
            Some(columns)
        }
        (rows, columns) => rows.or(columns),
    };
    if let Some(names) = names {
        let named = (0..).zip(names).map(|(v, name)| (v, composed(name).into_owned())).collect();
        draft.labels =
            distinct_labels(named, n).ok_or_else(|| Malformed.at(top.line(), SAME_NAME))?;
    }
    Ok(Fit { draft, is_beyond_chance, other_kind, is_graph: is_graph && n > 1 })
}

const SAME_NAME: &str = "two vertices of the matrix have the same name";

/// For each column, the row of the same name. `None` if no name is on both sides.
fn order(rows: &[&str], columns: &[&str]) -> std::result::Result<Option<Vec<u32>>, &'static str> {
    let mut is_shared = false;
    // R turns the column `Ann Lee` into `Ann.Lee`, and `1` into `X1`.
    let spellings: [fn(&str) -> String; 2] = [
        |name| composed(name).into_owned(),
        |name| {
            keyword(name.strip_prefix('X').filter(|rest| table::is_digits(rest)).unwrap_or(name))
        },
    ];
    for spelling in spellings {
        let mut places: FxHashMap<_, _> = rows.iter().map(|name| spelling(name)).zip(0..).collect();
        let order: Vec<_> =
            columns.iter().filter_map(|name| places.remove(&spelling(name))).collect();
        if order.len() == columns.len() {
            return Ok(Some(order));
        }
        is_shared |= !order.is_empty();
    }
    if is_shared {
        Err("the rows and the columns have only some names in common")
    } else {
        Ok(None)
    }
}
