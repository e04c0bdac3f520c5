//! Weight files: a label, or for edges two, and a weight on each row.

use std::io::Read;

use super::{column, is_weight, read_text, ungrouped};
use crate::io::error::ErrorKind::{Ambiguous, Malformed, Truncated};
use crate::io::error::ReadError;
use crate::io::names::composed;
use crate::io::read::edge_list::header::named_ends;
use crate::io::table::{Row, SAMPLE_LINES, Table, is_total, keyword};
use crate::io::text::real;

/// A row of a weight file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WeightRow {
    /// The name of the vertex.
    pub label: String,
    /// The weight as written, but with a decimal point and no marks between thousands. It is not empty.
    pub weight: String,
    /// The line of the file, from 1.
    pub line: u64,
}

/// A row of a file of weights of edges.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PairWeightRow {
    /// The names of the two ends.
    pub labels: [String; 2],
    /// The weight, as in a [`WeightRow`].
    pub weight: String,
    /// The line of the file, from 1.
    pub line: u64,
}

const LABEL_WORDS: &[&str] = &["label", "vertex", "node", "name", "id", "vertexid", "nodeid"];
const WEIGHT_WORDS: &[&str] =
    &["weight", "weights", "fugacity", "activity", "lambda", "value", "w"];

/// Reads rows of a label and a weight, with or without titles and a header.
///
/// `is_label` says whether the graph has a vertex of that name. It tells a header from a first row
/// with a bad weight. Labels that it does not know are returned too, for the caller to refuse.
///
/// ```
/// let text = "Prices\nvertex;weight\nann;1,5\nbob;2/3\n";
/// let rows = vsets_graph_core::io::read_weights(text.as_bytes(), |name| name.len() == 3)?;
/// assert_eq!((&*rows[0].label, &*rows[0].weight, rows[0].line), ("ann", "1.5", 3));
/// # Ok::<(), vsets_graph_core::io::ReadError>(())
/// ```
pub fn read_weights(
    input: impl Read + Send,
    is_label: impl Fn(&str) -> bool,
) -> Result<Vec<WeightRow>, ReadError> {
    let rows = read_rows(input, is_label, |header, data, known| {
        weight_columns(header, data, known).map(|[label, weight]| ([label], weight))
    })?;
    Ok(rows.into_iter().map(|([label], weight, line)| WeightRow { label, weight, line }).collect())
}

/// Reads rows of two labels and a weight, as [`read_weights`] reads those of one.
pub fn read_pair_weights(
    input: impl Read + Send,
    is_label: impl Fn(&str) -> bool,
) -> Result<Vec<PairWeightRow>, ReadError> {
    let rows = read_rows(input, is_label, |header, _, _| pair_columns(header))?;
    Ok(rows
        .into_iter()
        .map(|(labels, weight, line)| PairWeightRow { labels, weight, line })
        .collect())
}

/// The labels, weight and line of each row. `columns` finds the first two under a header.
fn read_rows<const N: usize>(
    input: impl Read + Send,
    is_label: impl Fn(&str) -> bool,
    columns: impl Fn(Row, &[Row], &dyn Fn(&str) -> bool) -> Result<([usize; N], usize), ReadError>,
) -> Result<Vec<([String; N], String, u64)>, ReadError> {
    let labels_are = if N == 1 { "a label" } else { "two labels" };
    let known = |cell: &str| is_label(cell) || is_label(&composed(cell));
    let table = Table::sniff(&read_text(input)?, |sample| {
        sample.rows().next_back().is_some_and(|row| row.width() > N && row.cells().any(known))
    })?;
    let rows: Vec<_> = table.rows().filter(|row| !row.is_marked() || known(row.cell(0))).collect();
    let is_data = |row: &Row| row.cells().any(known) && row.cells().any(is_weight);
    let by_name = (rows.iter().take(SAMPLE_LINES).take_while(|row| !is_data(row)))
        .position(|&row| row.filled() >= 2 && column(row, WEIGHT_WORDS).is_some());
    let is_heading =
        |row: &&Row| !known(row.cell(0)) && (row.width() != N + 1 || !is_weight(row.cell(N)));
    let headings = by_name.map_or_else(|| rows.iter().take_while(is_heading).count(), |at| at + 1);
    let (headings, data) = rows.split_at(headings);
    if data.is_empty() {
        let line = rows.last().map_or(1, |row| row.line());
        return Err(
            Truncated.at(line, format!("no row holds {labels_are} of the graph and a weight"))
        );
    }
    let header = headings.last().copied().filter(|row| row.filled() > N);
    let in_order = || Ok((std::array::from_fn(|at| at), N));
    let (labels, weight) = header.map_or_else(in_order, |header| columns(header, data, &known))?;
    let width = header.map_or(N + 1, |header| header.width());
    let decimals = Decimals::of(&table, data.iter().map(|row| row.cell(weight)));
    let read_row = |row: &Row| {
        let (names, line) = (labels.map(|at| row.cell(at)), row.line());
        let fault = |cause: &str| Err(Malformed.at(line, format!("{} {cause}", row.shown())));
        if row.width() > width && !row.cell(width).starts_with('#') {
            return fault("has too many cells: put quotes around a name or a decimal comma");
        } else if names.contains(&"") || row.cell(weight).is_empty() {
            return fault(&format!("needs both {labels_are} and a weight"));
        } else if is_total(names[0]) && !known(names[0]) {
            return fault("is a row of totals: delete it");
        }
        let label = |name| if is_label(name) { name.into() } else { composed(name).into_owned() };
        Ok((names.map(label), decimals.with_point(row.cell(weight), line)?, line))
    };
    data.iter().map(read_row).collect()
}

fn weight_columns(
    header: Row,
    data: &[Row],
    known: impl Fn(&str) -> bool,
) -> Result<[usize; 2], ReadError> {
    let weight = column(header, WEIGHT_WORDS);
    let others =
        || (0..header.width()).filter(|&at| Some(at) != weight && !header.cell(at).is_empty());
    let holds_labels = |&at: &usize| data.iter().take(SAMPLE_LINES).any(|row| known(row.cell(at)));
    let named = || {
        let has = |word| others().filter(move |&at| keyword(header.cell(at)) == word);
        LABEL_WORDS.iter().copied().flat_map(has)
    };
    let label =
        named().chain(others()).find(holds_labels).or_else(|| named().chain(others()).next());
    let rest: Vec<_> = others().filter(|&at| Some(at) != label).collect();
    match (label, weight, &rest[..]) {
        (Some(label), Some(weight), _) | (Some(label), None, &[weight]) => Ok([label, weight]),
        _ => Err(Ambiguous.at(
            header.line(),
            format!("name two of the columns {} \"label\" and \"weight\"", header.shown()),
        )),
    }
}

fn pair_columns(header: Row) -> Result<([usize; 2], usize), ReadError> {
    let (ends, weight) = (named_ends(header).map(|(ends, _)| ends), column(header, WEIGHT_WORDS));
    let is_open = |&at: &usize| {
        !header.cell(at).is_empty()
            && Some(at) != weight
            && ends.is_none_or(|ends| !ends.contains(&at))
    };
    match (ends, weight, &(0..header.width()).filter(is_open).collect::<Vec<_>>()[..]) {
        (Some(ends), Some(weight), _) | (Some(ends), None, &[weight]) => Ok((ends, weight)),
        (None, Some(weight), &[from, to]) | (None, None, &[from, to, weight]) => {
            Ok(([from, to], weight))
        }
        _ => {
            let cause =
                format!("name three of the columns {} source, target and weight", header.shown());
            Err(Ambiguous.at(header.line(), cause))
        }
    }
}

/// What a column of numbers shows about its decimal mark.
struct Decimals {
    comma: bool,
    point: bool,
    /// The mark that some number shows to be between thousands.
    thousands: Option<char>,
}

impl Decimals {
    fn of<'a>(table: &Table, mut cells: impl Iterator<Item = &'a str> + Clone) -> Self {
        let thousands = cells.clone().find_map(ungrouped).map(|(_, mark)| mark);
        let proves = |mark| {
            move |cell: &str| {
                cell.contains(mark) && !groups_thousands(cell, mark) && ungrouped(cell).is_none()
            }
        };
        let point = cells.clone().any(proves('.'));
        // Spreadsheets separate cells with semicolons where the decimal mark is a comma.
        let local = table.separator == Some(b';') && cells.clone().any(|cell| cell.contains(','));
        Self { comma: cells.any(proves(',')) || (local && !point), point, thousands }
    }

    fn with_point(&self, cell: &str, line: u64) -> Result<String, ReadError> {
        if let Some((plain, _)) = ungrouped(cell) {
            return Ok(plain);
        }
        let is_decimal = |mark| if mark == ',' { self.comma && self.point } else { self.point };
        if let Some(mark) =
            self.thousands.filter(|&mark| groups_thousands(cell, mark) && !is_decimal(mark))
        {
            return Ok(cell.replace(mark, ""));
        }
        let (comma, point) = (self.comma && !self.point, self.point || !self.comma);
        if (groups_thousands(cell, ',') && !comma) || (groups_thousands(cell, '.') && !point) {
            let (whole, decimal) = (cell.replace([',', '.'], ""), cell.replace(',', "."));
            let cause =
                format!("the weight {cell} may be {whole} or {decimal}0: write one of those");
            return Err(Ambiguous.at(line, cause));
        }
        Ok(if real(cell).is_some() { cell.replace(',', ".") } else { cell.into() })
    }
}

/// Whether `mark` may separate thousands in `cell`, as in 1,234.
fn groups_thousands(cell: &str, mark: char) -> bool {
    cell.trim_start_matches(['-', '+']).split_once(mark).is_some_and(|(high, low)| {
        let digits = high.bytes().chain(low.bytes()).all(|byte| byte.is_ascii_digit());
        digits && (1..=3).contains(&high.len()) && !high.starts_with('0') && low.len() == 3
    })
}
