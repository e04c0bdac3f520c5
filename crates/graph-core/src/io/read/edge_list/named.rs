//! Edge lists as tables of names.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use super::columns::{self, Layout};
use super::evidence::{is_key, is_property_of_each_vertex, share_a_name};
use super::header::{self, Top, named_ends};
use super::row_checks;
use crate::Labels;
use crate::io::draft::Draft;
use crate::io::error::ErrorKind::{Ambiguous, Malformed, Truncated};
use crate::io::error::Result;
use crate::io::names::{Names, composed};
use crate::io::read::ids::{labelled, whole_numbers};
use crate::io::read::name_checks::{self, AS_WRITTEN};
use crate::io::table::{Row, SAMPLE_LINES, Table};
use crate::io::text::{line_at, real};
use crate::io::{Format, ReadError, ReadOptions};

/// How a list was read.
pub struct Shape {
    pub layout: Layout,
    pub separator: Option<u8>,
    pub first_line: u64,
    /// The number of cells in that line.
    pub width: usize,
}

/// `promised` is the number of edges that a comment declares.
pub fn read(
    text: &[u8],
    options: &ReadOptions,
    promised: Option<u64>,
) -> Result<(Draft, Option<Shape>)> {
    let table = Table::sniff(text, makes_sense)?;
    let mut options = options.clone();
    // A list that counts its own rows comes from a program, and needs no second-guessing.
    if promised == Some(table.rows().len() as u64) {
        options.header.get_or_insert(false);
        options.exact_names = true;
    }
    let rows = without_comments(&table, &options)?;
    let outcome = match header::find(&rows, table.separator.is_some(), &options) {
        Top::Headings(count) => below(count, &rows, &options)?,
        Top::Doubtful(at) => return Err(header_or_edge(at, &rows, &options)),
    };
    match outcome {
        Some((draft, shape)) => Ok((draft, Some(shape))),
        None if promised == Some(0) => {
            Ok((Draft::new(Format::EdgeList, Labels::named(Vec::new()), Vec::new()), None))
        }
        None => Err(Truncated.at(line_at(text, text.len()), "the file lists no edges")),
    }
}

/// Whether a reading passes its test, but for a doubt that a flag can settle.
fn passes<T>(outcome: &Result<T>) -> bool {
    outcome.as_ref().err().is_none_or(|fault| fault.kind() == Ambiguous)
}

fn header_or_edge(at: usize, rows: &[Row], options: &ReadOptions) -> ReadError {
    let (row, data) = (rows[at], &rows[at + 1..]);
    let [yes, no] = [(true, at + 1), (false, 0)].map(|(header, headings)| {
        below(headings, rows, &ReadOptions { header: Some(header), ..options.clone() })
    });
    let is_records = real(row.cell(0)).is_none()
        && is_key(data, 0)
        && is_key(data, 1)
        && !share_a_name(data, [0, 1]);
    let cause = match (passes(&yes), passes(&no), yes) {
        (false, _, Err(fault)) => return fault,
        _ if is_records => {
            let cause = "starts a table in which no name comes twice: if its rows are edges, give it the header \"source,target\"";
            return Malformed.at(row.line(), format!("{} {cause}", row.shown()));
        }
        (_, true, _) => "may be a header (--header yes) or an edge (--header no)",
        (_, false, _) => "is no edge, and may be a header (--header yes)",
    };
    let doubt = Ambiguous.at(row.line(), format!("{} {cause}", row.shown()));
    match no {
        Err(next) if next.kind() == Ambiguous => {
            doubt.with_advice(format!("without a header, {next}"))
        }
        _ => doubt,
    }
}

/// Reads the rows below so many `headings`, if there are any.
fn below(headings: usize, rows: &[Row], options: &ReadOptions) -> Result<Option<(Draft, Shape)>> {
    let (above, data) = rows.split_at(headings);
    let header = above.last().copied();
    // Files that were joined repeat their header. One of numbers may be an edge too.
    let repeated = header.filter(|row| options.header.is_none() && real(row.cell(0)).is_none());
    let is_data = |row: &Row| repeated.is_none_or(|header| !header.cells().eq(row.cells()));
    let ruled = !options.exact_names && data.first().is_some_and(|row| row.is_rule());
    let mut data = Cow::from(&data[usize::from(ruled)..]);
    if !data.iter().all(is_data) {
        data.to_mut().retain(is_data);
    }
    let Some(&first) = data.first() else { return Ok(None) };

    let layouts = columns::layouts(header, &data, options)?;
    let mut attempts: Vec<_> = layouts.iter().map(|it| (*it, edges(&data, it, options))).collect();
    if attempts.iter().any(|(_, outcome)| passes(outcome)) {
        attempts.retain(|(_, outcome)| passes(outcome));
        if let [(Layout { ends: [a, b], .. }, _), (Layout { ends: [c, d], .. }, _), ..] =
            attempts[..]
        {
            return Err(Ambiguous.at(first.line(), format!(
                "the ends of {} may be its first cells (--columns {},{}) or later ones (--columns {},{})",
                first.shown(), a + 1, b + 1, c + 1, d + 1
            )));
        }
    }
    let (layout, outcome) = attempts.swap_remove(0);
    let mut draft = outcome?;
    draft.dropped.heading_rows = headings;
    if options.header.is_none() && header.and_then(named_ends).is_none() && !layout.vouched {
        draft.notes.extend(above.iter().map(|row| {
            format!("{} on line {} is taken as a heading, not an edge", row.shown(), row.line())
        }));
    }
    let is_path = || data.windows(2).all(|two| two[0].cell(1) == two[1].cell(0));
    let is_open = options.header.is_none() && options.format.is_none() && options.hint.is_none();
    if is_open
        && headings == 0
        && layout.ends == [0, 1]
        && header::may_number_columns(first, &data[1..])
        && !is_path()
    {
        let pandas = "if it is the header that pandas writes, give --header yes";
        draft.notes.push(format!(
            "{} on line {} is taken as an edge; {pandas}",
            first.shown(),
            first.line()
        ));
    }
    let (separator, width) = (first.separator(), row_checks::used_width(first));
    Ok(Some((draft, Shape { layout, separator, first_line: first.line(), width })))
}

/// Reads `data` in one layout, and holds it to the test.
fn edges(data: &[Row], layout: &Layout, options: &ReadOptions) -> Result<Draft> {
    let exact = options.exact_names;
    let mut names = Names::default();
    let mut pairs = Vec::with_capacity(data.len());
    for &row in data {
        let ends = row_checks::ends(row, layout)?;
        pairs.push(
            ends.map(|name| names.vertex(if exact { name.into() } else { composed(name) })).into(),
        );
    }
    let is_given = options.format.is_some();
    if options.columns.is_none() {
        row_checks::expect_no_stray_names(data, layout, &names)?;
        if !is_given {
            row_checks::expect_one_shape(data, layout)?;
        }
    }
    let is_open = !layout.vouched && !is_given && options.hint != Some(Format::EdgeList);
    if is_open && !exact && data[0].width() == 2 && is_property_of_each_vertex(data, layout.ends) {
        return Err(row_checks::property(data[0]));
    }
    let names = names.into_vec();
    let separator = data[0].separator();
    let numbered = whole_numbers(&names, exact).is_some();
    if !exact && !numbered {
        let line_of = |name: &str| {
            let has_name =
                |row: &&Row| layout.ends.iter().any(|&end| composed(row.cell(end)) == name);
            data.iter().find(has_name).map_or(1, |row| row.line())
        };
        name_checks::expect_names(&names, layout.vouched || is_given, line_of)?;
        if is_open {
            row_checks::expect_links(data, layout.ends)?;
        }
        row_checks::expect_one_kind(data, layout, &names, &pairs)?;
        row_checks::expect_only_edges(
            data,
            layout,
            layout.width.is_some() && options.header.is_none(),
        )?;
        name_checks::expect_one_spelling(&names, separator.is_some(), line_of)?;
    }

    let is_plain = separator.is_none() || (separator == Some(b'\t') && numbered);
    let (labels, pairs) = labelled(names, pairs, exact);
    let mut draft =
        Draft::new(if is_plain { Format::EdgeList } else { Format::Csv }, labels, pairs);
    let is_further =
        |row: &Row| (2..row_checks::used_width(*row)).any(|at| !row.cell(at).is_empty());
    draft.dropped.weights = data.iter().any(is_further);
    if let Some(weight) = layout.weight.filter(|_| draft.dropped.weights) {
        data.iter()
            .enumerate()
            .for_each(|(at, row)| draft.zeros.add_cell(at, row.cell(weight).as_bytes()));
    }
    Ok(draft)
}

/// Whether the first rows look like edges under the separator that they were split by.
fn makes_sense(sample: &Table) -> bool {
    let rows: Vec<_> = sample.rows().filter(|row| !row.is_marked()).collect();
    let is_numbers = |row: &Row| {
        row.cells().take(2).filter(|cell| !cell.contains(',') && real(cell).is_some()).count() == 2
    };
    let words_left_over =
        |row: &Row| sample.separator.is_none() && row.cell(2).starts_with(char::is_alphabetic);
    let is_pair = |row: &Row| row.width() >= 2 && !words_left_over(row);
    let has_header =
        sample.separator.is_some() && sample.rows().take(5).any(|row| named_ends(row).is_some());
    let may_head = rows.len() > 1 && !rows[0].cell(0).starts_with(char::is_numeric);
    let below_top = || rows.iter().skip(usize::from(may_head));
    has_header
        || below_top().all(is_numbers)
        || (below_top().all(is_pair) && share_a_name(&rows, [0, 1]))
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
