//! Edge lists as tables of names.

use rustc_hash::FxHashSet;

use super::header::{self, Layout, named_ends, recurs, share_a_name};
use super::ids::Ids;
use crate::Labels;
use crate::io::draft::Draft;
use crate::io::error::ErrorKind::{Ambiguous, Malformed, Truncated};
use crate::io::error::Result;
use crate::io::names::{Names, composed, lookalikes};
use crate::io::table::{Row, SAMPLE_LINES, Table, is_total};
use crate::io::text::{line_at, real, shown};
use crate::io::{Format, ReadOptions};

const AS_WRITTEN: &str = "give --exact-names";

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
    let rows = without_comments(&table, &options)?;
    let layout = Layout::find(&rows, separated, &options)?;
    let (headings, data) = rows.split_at(layout.headings);
    if data.is_empty() && promised != Some(0) {
        return Err(Truncated.at(line_at(text, text.len()), "the file lists no edges"));
    }
    if !options.exact_names {
        expect_only_edges(data, &layout, &options)?;
    }

    let mut names = Names::default();
    let mut pairs = Vec::with_capacity(data.len());
    let header = headings.last().filter(|_| layout.width.is_some() && options.header.is_none());
    // Files that were joined repeat their header.
    for &row in
        data.iter().filter(|row| header.is_none_or(|header| !header.cells().eq(row.cells())))
    {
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
        data.iter().try_for_each(|&row| expect_no_stray_names(row, &layout, separated, &names))?;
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
                expect_clean_names(&names, data, layout.ends, separated)?;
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

/// Refuses the rows that spreadsheets have around their data: units above, and totals below.
fn expect_only_edges(data: &[Row], layout: &Layout, options: &ReadOptions) -> Result<()> {
    let (Some(&first), Some(&last)) = (data.first(), data.last()) else { return Ok(()) };
    let bracketed = layout.ends.iter().all(|&end| {
        first.cell(end).starts_with(['(', '[']) != last.cell(end).starts_with(['(', '['])
            || first.cell(end) == "-"
    });
    let units = layout.width.is_some()
        && options.header.is_none()
        && (bracketed || header::is_above_numbers(data, first));
    for (row, suspect, what) in
        [(first, units, "units"), (last, data.len() > 1 && is_total(last.cell(0)), "totals")]
    {
        if suspect && layout.ends.iter().all(|&end| !row.cell(end).is_empty()) {
            let mut others = data.iter().filter(|other| other.line() != row.line());
            let name = row.cell(layout.ends[0]);
            let is_vertex =
                others.any(|other| layout.ends.iter().any(|&end| other.cell(end) == name));
            if !is_vertex && (what == "totals" || !recurs(data, row, layout.ends)) {
                let cause = format!("may be a row of {what} (delete it) or an edge ({AS_WRITTEN})");
                return Err(Ambiguous.at(row.line(), format!("{} {cause}", row.shown())));
            }
        }
    }
    Ok(())
}

/// Refuses a row whose further cells may be neighbours, or parts of a name with a separator in it.
fn expect_no_stray_names(row: Row, layout: &Layout, separated: bool, names: &Names) -> Result<()> {
    let further = row.cells().skip(layout.width.unwrap_or(layout.ends[1] + 1));
    let mut words = further
        .take_while(|cell| !cell.starts_with(['{', '#', '%']))
        .filter(|cell| !cell.is_empty() && real(cell).is_none());
    let numbered = || layout.ends.iter().all(|&end| real(row.cell(end)).is_some());
    let stray = match separated && layout.width.is_none() {
        true => words.any(|word| names.contains(word)),
        false => words.next().is_some() && !numbered(),
    };
    if stray {
        return Err(Ambiguous.at(row.line(), format!(
            "{} has more than two names: put quotes around a name with a space or comma in it, or give --columns 1,2 or --format {}",
            row.shown(), Format::AdjacencyList,
        )));
    }
    Ok(())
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

/// Refuses names that were split in the wrong place, and in a spreadsheet those that look alike.
fn expect_clean_names(
    names: &[String],
    data: &[Row],
    ends: [usize; 2],
    separated: bool,
) -> Result<()> {
    let line_of = |name: &str| {
        let row = data.iter().find(|row| ends.iter().any(|&end| composed(row.cell(end)) == name));
        row.map_or(1, |row| row.line())
    };
    let is_cut =
        |name: &&String| name.starts_with(['(', '[', '{']) && !name.contains([')', ']', '}']);
    if let Some(name) = names.iter().find(is_cut) {
        let cause = format!(
            "the name {} opens a bracket and does not close it: put quotes around whole names, remove the brackets, or {AS_WRITTEN}",
            shown(name)
        );
        return Err(Ambiguous.at(line_of(name), cause));
    }
    let numbers = || names.iter().all(|name| name.bytes().all(|byte| byte.is_ascii_digit()));
    if let Some([first, second]) = (separated || numbers()).then(|| lookalikes(names)).flatten() {
        let (one, two) = (shown(first), shown(second));
        let cause = format!(
            "{two} and {one} (line {}) may be one vertex (spell them alike) or two ({AS_WRITTEN})",
            line_of(first)
        );
        return Err(Ambiguous.at(line_of(second), cause));
    }
    Ok(())
}
