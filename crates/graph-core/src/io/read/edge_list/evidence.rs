//! What the cells of some columns show, whatever stands above them.

use rustc_hash::FxHashSet;

use crate::io::table::{Row, SAMPLE_LINES, counts_up, is_digits};
use crate::io::text::real;

fn distinct<'a>(rows: &[Row<'a>], column: usize) -> FxHashSet<&'a str> {
    rows.iter().map(|row| row.cell(column)).filter(|name| !name.is_empty()).collect()
}

fn loops(rows: &[Row], [from, to]: [usize; 2]) -> usize {
    rows.iter().filter(|row| row.cell(from) == row.cell(to)).count()
}

/// Whether two columns have a name in common.
pub fn share_a_name(rows: &[Row], [first, second]: [usize; 2]) -> bool {
    // Most lists show it in their first rows.
    [&rows[..rows.len().min(1 << 11)], rows].into_iter().any(|rows| {
        let names = distinct(rows, first);
        rows.iter().any(|row| names.contains(row.cell(second)))
    })
}

/// Whether no two rows have the same cell in `column`.
pub fn is_key(rows: &[Row], column: usize) -> bool {
    let mut seen = FxHashSet::default();
    rows.iter().all(|row| seen.insert(row.cell(column)))
}

pub fn is_whole(rows: &[Row], column: usize) -> bool {
    rows.iter().all(|row| is_digits(row.cell(column)))
}

/// Judges by rows that are far enough down to be edges.
pub fn holds_numbers(rows: &[Row], column: usize) -> bool {
    let lower = rows[(rows.len() / 2).max(1).min(rows.len())..].iter().take(SAMPLE_LINES);
    let mut cells = lower.map(|row| row.cell(column)).filter(|cell| !cell.is_empty()).peekable();
    cells.peek().is_some() && cells.all(|cell| real(cell).is_some())
}

/// Whether two columns of numbers are more like ends than like measurements, which also share a
/// number by chance. Ends share many, and are seldom equal.
pub fn are_like_ends(rows: &[Row], ends: [usize; 2]) -> bool {
    let [from, to] = ends.map(|column| distinct(rows, column));
    let is_every_pair = from == to && rows.len() == from.len().pow(2) && rows[0].width() > 2;
    3 * from.intersection(&to).count() >= from.len().min(to.len())
        && (is_every_pair || 20 * loops(rows, ends) < rows.len())
}

/// Whether the rows are the vertices in order, each with one of a few values, such as its class.
/// A tree with each vertex beside its parent differs: its root has no row.
pub fn is_property_of_each_vertex(rows: &[Row], [from, to]: [usize; 2]) -> bool {
    rows.len() > 4 && counts_up(rows.iter().map(|row| row.cell(from))) && {
        let values = distinct(rows, to);
        2 * values.len() <= rows.len()
            && (loops(rows, [from, to]) > 0 || values.is_subset(&distinct(rows, from)))
    }
}

/// Whether the rows may start with row names, for which R and pandas write no header. Those of a
/// table that was sorted or filtered are out of order.
pub fn is_shifted(header: Row, data: &[Row]) -> bool {
    let may_be_reordered = || {
        is_whole(data, 0)
            && is_key(data, 0)
            && is_whole(data, 1) == is_whole(data, 2)
            && (header.width() > 2 || share_a_name(data, [1, 2]))
    };
    header.width() >= 2
        && data.iter().all(|row| row.width() == header.width() + 1)
        && (counts_up(data.iter().map(|row| row.cell(0))) || may_be_reordered())
}

/// Whether a different row has one of the names that `row` has in `columns`.
pub fn recurs(rows: &[Row], row: Row, columns: [usize; 2]) -> bool {
    let names = columns.map(|column| row.cell(column));
    let shares = |other: &Row| {
        let others = columns.map(|column| other.cell(column));
        others != names && others.iter().any(|name| !name.is_empty() && names.contains(name))
    };
    rows.iter().any(shares)
}

/// Whether `column` names a third vertex on some row, as a list of neighbours would.
pub fn names_a_third(rows: &[Row], ends: [usize; 2], column: usize) -> bool {
    let names = ends.map(|end| distinct(rows, end));
    rows.iter().any(|row| {
        let cell = row.cell(column);
        ends.iter().all(|&end| row.cell(end) != cell) && names.iter().any(|it| it.contains(cell))
    })
}
