//! Adjacency matrices, with any separator.

use crate::io::Format;
use crate::io::draft::Draft;
use crate::io::error::ErrorKind::{Malformed, Truncated};
use crate::io::error::{ReadError, Result};
use crate::io::names::{composed, distinct_labels};
use crate::io::table::{Row, Table};
use crate::io::text::{content_lines, real, shown};

/// How much the first rows of a file look like a format.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Likeness {
    No,
    /// It may also be an edge list.
    Possible,
    Sure,
}

/// The most rows above a matrix: titles, its size and the names of its columns.
const MOST_HEADINGS: usize = 5;

/// The rows of a matrix, and the names above and beside them.
struct Matrix<'a, 'rows> {
    column_names: Option<Vec<&'a str>>,
    has_row_names: bool,
    /// Whether each row is one word of zeros and ones.
    packed: bool,
    rows: &'rows [Row<'a>],
}

impl<'a, 'rows> Matrix<'a, 'rows> {
    fn find(rows: &'rows [Row<'a>]) -> Option<Self> {
        let is_name = |cell: &str| real(cell).is_none();
        for (at, &header) in rows.iter().enumerate().take(MOST_HEADINGS) {
            let (Some(&first), body) = (rows.get(at + 1), &rows[at + 1..]) else { break };
            // R leaves out the corner cell.
            let corner = usize::from(is_name(header.cell(0)) && header.cell(0) != first.cell(0));
            let names = header.cells().skip(corner);
            let repeated = names.clone().zip(body).all(|(name, row)| name == row.cell(0));
            let numeric = body
                .iter()
                .take(3)
                .all(|row| !row.cells().skip(1).any(|cell| !cell.is_empty() && is_name(cell)));
            let framed = header.cell(0).is_empty() || first.width() == header.width() + 1 - corner;
            if header.width() > corner + 1
                && body.len() > 1
                && repeated
                && numeric
                && framed
                && (corner == 1 || is_name(first.cell(0)))
            {
                return Some(Self {
                    column_names: Some(names.collect()),
                    has_row_names: true,
                    packed: false,
                    rows: body,
                });
            }
        }
        let last = *rows.last()?;
        let packed = is_bits(&last) && last.cell(0).len() > 1;
        let has_row_names = is_name(last.cell(0));
        let is_heading = |row: &&Row| match packed {
            true => {
                is_name(row.cell(0))
                    || (row.width() == 1 && row.cell(0) == last.cell(0).len().to_string())
            }
            false => {
                (row.width() == 1 && last.width() > 1)
                    || row.cells().skip(1).any(is_name)
                    || numbers_columns(**row, last)
            }
        };
        let headings =
            rows[..rows.len() - 1].iter().take(MOST_HEADINGS).take_while(is_heading).count();
        let header = rows[..headings].last().filter(|row| {
            row.width() > 1 && row.width() + usize::from(has_row_names) == last.width()
        });
        let column_names = header.map(|row| row.cells().collect());
        Some(Self { column_names, has_row_names, packed, rows: &rows[headings..] })
    }

    fn cells(&self, row: Row<'a>) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        let (packed, skipped) = (self.packed, usize::from(self.has_row_names));
        row.cells().skip(skipped).flat_map(move |cell| {
            cell.split_inclusive(move |_| packed).chain(cell.is_empty().then_some("0"))
        })
    }

    fn size(&self) -> usize {
        self.column_names.as_ref().map_or_else(|| self.cells(self.rows[0]).count(), Vec::len)
    }

    fn is_framed(&self) -> bool {
        self.has_row_names && self.column_names.is_some()
    }
}

/// Whether `row` is the header 0, 1, 2, ... that pandas puts above a matrix of bits.
fn numbers_columns(row: Row, last: Row) -> bool {
    let counts_from =
        |first: usize| row.cells().zip(first..).all(|(cell, at)| cell.parse() == Ok(at));
    row.width() > 2
        && (counts_from(0) || counts_from(1))
        && last.cells().all(|cell| matches!(value(cell), Some(0.0 | 1.0)))
}

fn is_bits(row: &Row) -> bool {
    row.width() == 1 && row.cell(0).bytes().all(|byte| matches!(byte, b'0' | b'1'))
}

fn value(cell: &str) -> Option<f64> {
    match cell.as_bytes() {
        b"0" => Some(0.0),
        b"1" => Some(1.0),
        // `01` is a name.
        [b'0', b'0'..=b'9', ..] => None,
        _ => real(cell),
    }
}

/// Judges by the first `rows` of `text`.
pub fn like_matrix(rows: &[Row], text: &[u8]) -> Likeness {
    let Some(matrix) = Matrix::find(rows) else { return Likeness::No };
    if matrix.is_framed() {
        return Likeness::Sure;
    } else if matrix.packed {
        let all_bits = matrix.rows.len() > 1 && matrix.rows.iter().all(is_bits);
        return if all_bits { Likeness::Sure } else { Likeness::No };
    }
    let n = matrix.size();
    let values = matrix.rows.iter().map(|&row| matrix.cells(row).map(value).collect());
    let Some(values) = values.collect::<Option<Vec<Vec<f64>>>>() else { return Likeness::No };
    // The last row of a file that was cut short may be short too.
    let (_, whole) = values.split_last().expect("a matrix has a row");
    if whole.is_empty() || whole.iter().any(|row| row.len() != n) {
        return Likeness::No;
    }
    let at = |row: usize, column: usize| values[row].get(column).copied().unwrap_or(0.0);
    let corner = n.min(values.len());
    let bits = values.iter().flatten().all(|&cell| cell == 0.0 || cell == 1.0);
    let hollow = (0..corner).all(|v| at(v, v) == 0.0);
    let symmetric = (0..corner).all(|v| (0..v).all(|u| at(u, v) == at(v, u)));
    let square = || content_lines(text, b"#%").nth(n + MOST_HEADINGS).is_none();
    match n {
        3.. if bits => Likeness::Sure,
        4.. if hollow && corner >= 3 && (symmetric || n >= 5) => Likeness::Sure,
        3.. if (hollow || symmetric || n >= 5) && square() => Likeness::Possible,
        2 if bits && values.len() == 2 => Likeness::Possible,
        _ => Likeness::No,
    }
}

/// Any entry but 0 is an edge, and one on the diagonal is a loop.
pub fn read_matrix(text: &[u8]) -> Result<Draft> {
    let table = Table::sniff(text, |_| true)?;
    let rows: Vec<_> = table.rows().filter(|row| !row.is_marked()).collect();
    let matrix = Matrix::find(&rows).ok_or_else(ReadError::empty)?;
    let n = matrix.size();
    let last_line = rows[rows.len() - 1].line();
    if matrix.rows.len() != n {
        let kind = if matrix.rows.len() < n { Truncated } else { Malformed };
        let cause = format!("the matrix has {n} columns but {} rows", matrix.rows.len());
        return Err(kind.at(last_line, cause).with_advice("if this is no matrix, give --format"));
    }
    let mut draft = Draft::declared(Format::AdjacencyMatrix, 1, n as u64, last_line)?;
    draft.dropped.heading_rows = rows.len() - n;
    // A spreadsheet with names on both sides may leave its zeros blank.
    let blanks = matrix.is_framed() && table.separator.is_some();
    for (&row, u) in matrix.rows.iter().zip(0..) {
        let mut width = 0;
        for cell in matrix.cells(row) {
            match value(cell) {
                None => {
                    return Err(Malformed
                        .at(row.line(), format!("expected a number, found {}", shown(cell))));
                }
                Some(0.0) => {}
                Some(weight) => {
                    draft.pairs.push((u, width));
                    draft.dropped.weights |= weight != 1.0;
                }
            }
            width += 1;
        }
        if width as usize > n || ((width as usize) < n && !blanks) {
            return Err(Malformed.at(
                row.line(),
                format!("this row has {width} values, but the matrix has {n} columns"),
            ));
        }
    }
    let row_names =
        matrix.has_row_names.then(|| matrix.rows.iter().map(|row| row.cell(0)).collect());
    if row_names
        .as_ref()
        .zip(matrix.column_names.as_ref())
        .is_some_and(|(rows, columns)| rows != columns)
    {
        return Err(
            Malformed.at(matrix.rows[0].line(), "the rows and the columns have different names")
        );
    }
    if let Some(names) = row_names.or(matrix.column_names) {
        let named = (0..).zip(names).map(|(v, name)| (v, composed(name).into_owned())).collect();
        draft.labels = distinct_labels(named, n).ok_or_else(|| {
            Malformed.at(rows[0].line(), "two vertices of the matrix have the same name")
        })?;
    }
    Ok(draft)
}
