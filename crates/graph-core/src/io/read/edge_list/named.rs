//! Edge lists as tables of names.

use rustc_hash::FxHashSet;

use super::doubts::{self, AS_WRITTEN};
use super::header::{Layout, named_ends, share_a_name};
use super::ids::Ids;
use crate::Labels;
use crate::io::draft::Draft;
use crate::io::error::ErrorKind::{Ambiguous, Malformed, Truncated};
use crate::io::error::Result;
use crate::io::names::{Names, composed};
use crate::io::table::{Row, SAMPLE_LINES, Table, is_total};
use crate::io::text::{line_at, real};
use crate::io::{Format, ReadOptions};

/// `promised` is the number of edges that a comment declares.
pub fn read(text: &[u8], options: &ReadOptions, promised: Option<u64>) -> Result<Draft> {
    let table = Table::sniff(text, makes_sense)?;
    let separated = table.separator.is_some();
    let mut options = options.clone();
    // A list that counts its own rows comes from a program, and needs no second-guessing.
    if promised == Some(table.rows().len() as u64) {
        options.header.get_or_insert(false);
        options.exact_names = true;
    }
    let mut rows = without_comments(&table, &options)?;
    let layout = Layout::find(&rows, separated, &options)?;
    let headings: Vec<_> = rows.drain(..layout.headings).collect();
    let header = headings.last().filter(|_| layout.width.is_some() && options.header.is_none());
    // Files that were joined repeat their header.
    rows.retain(|row| header.is_none_or(|header| !header.cells().eq(row.cells())));
    if !options.exact_names && rows.first().is_some_and(|&row| is_rule(row)) {
        rows.remove(0);
    }
    let data = &rows[..];
    if data.is_empty() && promised != Some(0) {
        return Err(Truncated.at(line_at(text, text.len()), "the file lists no edges"));
    }
    if !options.exact_names {
        doubts::expect_only_edges(data, &layout, &options)?;
    }

    let mut names = Names::default();
    let mut pairs = Vec::with_capacity(data.len());
    for &row in data {
        let ends = layout.ends.map(|column| row.cell(column));
        if ends.contains(&"") {
            let what = if is_total(row.cell(0)) {
                "is a row of totals, not an edge"
            } else {
                "does not name both ends of an edge"
            };
            return Err(Malformed.at(row.line(), format!("{} {what}", row.shown())));
        }
        pairs.push(
            ends.map(|name| {
                names.vertex(if options.exact_names { name.into() } else { composed(name) })
            })
            .into(),
        );
    }
    if options.columns.is_none() {
        data.iter()
            .try_for_each(|&row| doubts::expect_no_stray_names(row, &layout, separated, &names))?;
        if layout.width.is_none() && layout.ends == [0, 1] {
            doubts::expect_no_verb(data)?;
        }
    }

    let names = names.into_vec();
    let (labels, pairs) = match whole_numbers(&names, options.exact_names) {
        Some(numbers) => {
            let mut ids = Ids::new(text.len());
            pairs
                .into_iter()
                .for_each(|(u, v): (u32, u32)| ids.push(numbers[u as usize], numbers[v as usize]));
            ids.finish()
        }
        None => {
            if !options.exact_names {
                doubts::expect_clean_names(&names, data, layout.ends, separated)?;
                doubts::expect_no_remarks(data, layout.ends)?;
            }
            (Labels::named(names), pairs)
        }
    };
    let format = if separated { Format::Csv } else { Format::EdgeList };
    let mut draft = Draft { notes: layout.notes, ..Draft::new(format, labels, pairs) };
    draft.dropped.heading_rows = headings.len();
    draft.dropped.weights = data.iter().any(|row| row.filled() > 2);
    Ok(draft)
}

/// Whether `row` is the line that Markdown and databases draw below a header.
fn is_rule(row: Row) -> bool {
    let is_line = |cell: &str| cell.len() >= 3 && cell.chars().all(|c| "-=:+".contains(c));
    row.cells().all(|cell| cell.is_empty() || is_line(cell))
}

/// Whether the first rows look like edges under the separator that they were split by.
fn makes_sense(sample: &Table) -> bool {
    let rows: Vec<_> = sample.rows().collect();
    let words_left_over =
        |row: &Row| sample.separator.is_none() && row.cell(2).starts_with(char::is_alphabetic);
    let is_pair = |row: &Row| row.width() >= 2 && !words_left_over(row);
    let has_header =
        sample.separator.is_some() && rows.iter().take(5).any(|&row| named_ends(row).is_some());
    has_header || (rows.iter().skip(1).all(is_pair) && share_a_name(&rows, [0, 1]))
}

/// The rows that are not comments. One that starts with `#` and no space may be either.
fn without_comments<'a>(table: &'a Table, options: &ReadOptions) -> Result<Vec<Row<'a>>> {
    let plain = table.rows().filter(|row| !row.is_marked());
    if !table.rows().any(Row::is_marked) {
        return Ok(plain.collect());
    }
    let width = plain.clone().next_back().map(Row::width);
    let numeric = width.is_some()
        && plain
            .clone()
            .rev()
            .take(SAMPLE_LINES)
            .all(|row| real(row.cell(0)).is_some() && real(row.cell(1)).is_some());
    let targets = table.rows().map(|row| row.cell(1));
    let names: FxHashSet<_> = plain.clone().map(|row| row.cell(0)).chain(targets).collect();
    let known: FxHashSet<_> = plain.clone().flat_map(|row| [row.cell(0), row.cell(1)]).collect();
    let has_marked_names = names.iter().any(|name| name.starts_with(['#', '%']));
    let first_plain = plain.clone().next().map_or(u64::MAX, Row::line);
    let mut rows = Vec::new();
    for row in table.rows() {
        let name = row.cell(0);
        let is_header = || rows.is_empty() && named_ends(row).is_some();
        let in_spreadsheet = table.separator.is_some() && row.line() > first_plain;
        if !row.is_marked() || is_header() || (names.contains(name) && row.filled() >= 2) {
            rows.push(row);
        } else if numeric
            || row.filled() < 2
            || (!in_spreadsheet
                && width.is_some_and(|width| width != row.width())
                && !known.contains(row.cell(1)))
        {
            continue;
        } else if options.exact_names
            || (!known.contains(&name[1..])
                && (in_spreadsheet || has_marked_names || known.contains(row.cell(1))))
        {
            rows.push(row);
        } else {
            let cause = format!(
                "may be a comment (put a space after the {}) or an edge ({AS_WRITTEN})",
                &name[..1]
            );
            return Err(Ambiguous.at(row.line(), format!("{} {cause}", row.shown())));
        }
    }
    Ok(rows)
}

/// The ids, if all names are whole numbers. pandas writes 2 as `2.0`, and numpy as `2.0e+00`.
fn whole_numbers(names: &[String], exact: bool) -> Option<Vec<u64>> {
    let number = |name: &String| match name.parse::<u64>() {
        Ok(id) => (id.to_string() == *name && id < u64::MAX).then_some(id),
        Err(_) if exact || !name.contains(['.', '+']) => None,
        Err(_) => real(name)
            .filter(|id| id.fract() == 0.0 && (0.0..1e15).contains(id))
            .map(|id| id as u64),
    };
    names.iter().map(number).collect()
}
