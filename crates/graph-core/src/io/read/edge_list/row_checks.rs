//! The test of an edge list: its rows have one shape, each cell has a role, and the ends are of one kind.

use super::columns::Layout;
use super::evidence::{is_key, recurs, share_a_name};
use super::header::is_above_numbers;
use crate::io::error::ErrorKind::{Ambiguous, Malformed};
use crate::io::error::{ReadError, Result};
use crate::io::names::Names;
use crate::io::read::name_checks::AS_WRITTEN;
use crate::io::table::{Row, entry, is_missing, is_total};
use crate::io::text::{real, shown};

/// A weight and a time.
const MOST_FURTHER_NUMBERS: usize = 2;

fn fault<T>(row: Row, cause: &str) -> Result<T> {
    Err(Malformed.at(row.line(), format!("{} {cause}", row.shown())))
}

/// The number of cells before any comment.
pub fn used_width(row: Row) -> usize {
    let is_comment = |&column: &usize| row.cell(column).starts_with(['#', '%']);
    (2..row.width()).find(is_comment).unwrap_or(row.width())
}

pub fn ends<'a>(row: Row<'a>, layout: &Layout) -> Result<[&'a str; 2]> {
    match layout.ends.map(|column| row.cell(column)) {
        ends if !ends.contains(&"") => Ok(ends),
        _ if is_total(row.cell(0)) => fault(row, "is a row of totals, not an edge"),
        _ => fault(row, "does not name both ends of an edge"),
    }
}

/// Refuses further words that may be neighbours, or parts of a name with a separator in it.
pub fn expect_no_stray_names(data: &[Row], layout: &Layout, names: &Names) -> Result<()> {
    let first_further = layout.width.unwrap_or(layout.ends[1] + 1);
    for &row in data.iter().filter(|row| row.width() > first_further) {
        let mut words = (first_further..used_width(row))
            .map(|column| row.cell(column))
            .filter(|cell| !cell.starts_with('{') && !is_missing(cell) && entry(cell).is_none());
        if let Some(cell) = words.clone().find(|cell| cell.ends_with([',', ';'])) {
            return fault(
                row,
                &format!("has the punctuation of another format in {}", shown(cell)),
            );
        }
        let numbered = || layout.ends.iter().all(|&end| real(row.cell(end)).is_some());
        let stray = match row.separator().is_some() && layout.width.is_none() {
            true => words.any(|word| names.contains(word)),
            false => words.next().is_some() && !numbered(),
        };
        if stray {
            let advice = "put quotes around a name with a space or comma in it";
            return fault(row, &format!("has more than two names: {advice}"));
        }
    }
    Ok(())
}

/// Refuses what looks like lists of neighbours, or part of a matrix.
pub fn expect_one_shape(data: &[Row], layout: &Layout) -> Result<()> {
    let (first, width) = (data[0], used_width(data[0]));
    let (from, to) = (layout.ends[0].min(layout.ends[1]), layout.ends[0].max(layout.ends[1]));
    let is_bit = |cell: &str| matches!(entry(cell), Some(-1.0 | 0.0 | 1.0));
    // Three rows that join the same two vertices are no list, whatever follows them.
    let checked = if data.len() > 2 { to + 1 } else { width };
    let is_bits = |row: &Row| (from..checked).all(|column| is_bit(row.cell(column)));
    if !layout.vouched
        && data.len() > 1
        && (width > from + 2 || data.len() > 4)
        && data.iter().all(is_bits)
    {
        return fault(
            first,
            "starts a table of zeros and ones that is no square matrix; an incidence matrix is not read",
        );
    }
    let numbered = real(first.cell(from)).is_some() && real(first.cell(to)).is_some();
    let within_header =
        layout.width.is_some_and(|named| data.iter().all(|&row| used_width(row) <= named));
    if within_header && (numbered || first.separator().is_some()) {
        return Ok(());
    }
    if let Some(&row) = data.iter().find(|&&row| used_width(row) != width) {
        // A fraction is no neighbour, so it shows a weight that some rows lack.
        let is_fraction =
            |row: &Row| real(row.cell(to + 1)).is_some() && row.cell(to + 1).contains(['.', ',']);
        if !data.iter().any(is_fraction) || data.iter().any(|&row| used_width(row) > to + 2) {
            return fault(
                row,
                &format!(
                    "has {} cells and line {} has {width}, so this is no list of edges; a list of neighbours needs one line for each vertex",
                    used_width(row),
                    first.line()
                ),
            );
        }
    }
    let numbers = (to + 1..width).filter(|&column| entry(first.cell(column)).is_some()).count();
    if !within_header && numbers > MOST_FURTHER_NUMBERS && entry(first.cell(to)).is_some() {
        let like = "it looks like a matrix that is not square, or a list on its side";
        return fault(first, &format!("has {width} cells, and an edge has two ends: {like}"));
    }
    Ok(())
}

/// Refuses records such as `ann 31`, in which nothing joins one row to another.
pub fn expect_links(data: &[Row], [from, to]: [usize; 2]) -> Result<()> {
    let letters = |name: &str| {
        let tests = [char::is_lowercase, char::is_uppercase, char::is_numeric];
        tests.map(|test| name.contains(test))
    };
    let has_third_word = |row: &Row| {
        row.cell(to + 1).starts_with(char::is_alphabetic) && entry(row.cell(to + 1)).is_none()
    };
    let is_unlike = |row: &&Row| {
        letters(row.cell(from)) != letters(row.cell(to)) || (data.len() == 1 && has_third_word(row))
    };
    let is_value = |cell: &str| real(cell).is_some() || (cell.len() > 1 && entry(cell).is_some());
    let is_mixed = |row: &&Row| is_value(row.cell(from)) != is_value(row.cell(to));
    let odd = match [from, to].map(|end| is_key(data, end)) {
        [false, false] => None,
        _ if share_a_name(data, [from, to]) => None,
        [true, true] => data.iter().find(is_unlike),
        _ => data.iter().find(is_mixed),
    };
    odd.map_or(Ok(()), |&row| Err(property(row)))
}

pub fn property(row: Row) -> ReadError {
    let cause = "looks like a thing and its property, not like an edge: if it is one, add the header \"source target\"";
    Malformed.at(row.line(), format!("{} {cause}", row.shown()))
}

/// Refuses a word among numbers, or numbers among words, that no other row uses.
pub fn expect_one_kind(
    data: &[Row],
    layout: &Layout,
    names: &[String],
    pairs: &[(u32, u32)],
) -> Result<()> {
    let slashed = |row: &Row, end: usize| row.cell(layout.ends[end]).starts_with("//");
    let mut odd = None;
    if names.iter().any(|name| name.starts_with("//")) && !data.iter().any(|row| slashed(row, 1)) {
        odd = data
            .iter()
            .find(|row| slashed(row, 0))
            .filter(|_| !data.iter().all(|row| slashed(row, 0)));
    }
    let is_number: Vec<_> =
        names.iter().map(|name| real(name).is_some() || is_missing(name)).collect();
    let numbers = |&(u, v): &(u32, u32)| [u, v].map(|end| is_number[end as usize]);
    // The two columns of a two-mode list may each have a kind of their own.
    if is_number.contains(&true) && pairs.iter().any(|pair| numbers(pair) != numbers(&pairs[0])) {
        let mut uses = vec![0u32; names.len()];
        pairs.iter().flat_map(|&(u, v)| [u, v]).for_each(|end| uses[end as usize] += 1);
        let numeric =
            2 * pairs.iter().filter(|pair| numbers(pair) == [true; 2]).count() >= pairs.len();
        let is_lone = |end: u32| {
            let name = &names[end as usize];
            uses[end as usize] == 1 && is_number[end as usize] != numeric && !is_missing(name)
        };
        let is_odd = |&(u, v): &(u32, u32)| match numeric {
            true => is_lone(u) || (is_lone(v) && !layout.vouched),
            false => is_lone(u) && is_lone(v),
        };
        odd = odd.or(pairs.iter().position(is_odd).map(|at| &data[at]));
    }
    match odd {
        Some(&row) if layout.vouched => Err(doubt(row, "a remark")),
        Some(&row) => fault(
            row,
            "has names of another kind than the other rows: if it is a remark, start it with \"# \"",
        ),
        None => Ok(()),
    }
}

/// Refuses the rows that spreadsheets have around their data: units above, and totals below.
pub fn expect_only_edges(data: &[Row], layout: &Layout, may_have_units: bool) -> Result<()> {
    let (first, last) = (data[0], data[data.len() - 1]);
    let bracketed = layout.ends.iter().all(|&end| {
        first.cell(end).starts_with(['(', '[']) != last.cell(end).starts_with(['(', '['])
            || first.cell(end) == "-"
    });
    let name = last.cell(layout.ends[0]);
    let has_name = |row: &Row| layout.ends.iter().any(|&end| row.cell(end) == name);
    if may_have_units
        && (bracketed || is_above_numbers(data, first))
        && !recurs(data, first, layout.ends)
    {
        Err(doubt(first, "a row of units"))
    } else if data.len() > 1
        && is_total(last.cell(0))
        && !data[..data.len() - 1].iter().any(has_name)
    {
        Err(doubt(last, "a row of totals"))
    } else {
        Ok(())
    }
}

fn doubt(row: Row, what: &str) -> ReadError {
    let cause = format!("{} may be {what} (delete it) or an edge ({AS_WRITTEN})", row.shown());
    Ambiguous.at(row.line(), cause)
}
