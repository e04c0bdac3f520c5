//! The two tables that go with graphs: weights of vertices, and lists of items.

use std::io::Read;

use rustc_hash::FxHashSet;

use super::error::ErrorKind::{Ambiguous, Malformed, Truncated};
use super::error::ReadError;
use super::names::composed;
use super::source::Source;
use super::table::{self, Row, SAMPLE_LINES, Table, is_comment, is_total, keyword, trimmed};
use super::text::{expect_text, real, shown, tidy, utf8};

/// A row of a weight file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WeightRow {
    /// The name of the vertex.
    pub label: String,
    /// The weight as written, except that a decimal comma has become a point. It is not empty.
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
    let known = |cell: &str| is_label(cell) || is_label(&composed(cell));
    let table = Table::sniff(&read_text(input)?, |sample| {
        sample.rows().next_back().is_some_and(|row| row.width() >= 2 && row.cells().any(known))
    })?;
    let rows: Vec<_> = table.rows().filter(|row| !row.is_marked() || known(row.cell(0))).collect();
    let is_data = |row: &Row| row.cells().any(known) && row.cells().any(is_weight);
    let by_name = (rows.iter().take(SAMPLE_LINES).take_while(|row| !is_data(row)))
        .position(|&row| row.filled() >= 2 && column(row, WEIGHT_WORDS).is_some());
    let is_heading =
        |row: &&Row| !known(row.cell(0)) && (row.width() != 2 || !is_weight(row.cell(1)));
    let headings = by_name.map_or_else(|| rows.iter().take_while(is_heading).count(), |at| at + 1);
    let (headings, data) = rows.split_at(headings);
    if data.is_empty() {
        let line = rows.last().map_or(1, |row| row.line());
        return Err(Truncated.at(line, "no row holds the label of a vertex and a weight"));
    }
    let header = headings.last().copied().filter(|row| row.filled() >= 2);
    let [label, weight] = weight_columns(header, data, known)?;
    let width = header.map_or(2, |header| header.width());
    let decimals = Decimals::of(&table, data.iter().map(|row| row.cell(weight)));
    let read_row = |row: &Row| {
        let (name, line) = (row.cell(label), row.line());
        let fault = |cause: &str| Err(Malformed.at(line, format!("{} {cause}", row.shown())));
        if row.width() > width && !row.cell(width).starts_with('#') {
            return fault("has too many cells: put quotes around a name or a decimal comma");
        } else if name.is_empty() || row.cell(weight).is_empty() {
            return fault("needs both a label and a weight");
        } else if is_total(name) && !known(name) {
            return fault("is a row of totals: delete it");
        }
        let label = if is_label(name) { name.into() } else { composed(name).into_owned() };
        Ok(WeightRow { label, weight: decimals.with_point(row.cell(weight), line)?, line })
    };
    data.iter().map(read_row).collect()
}

fn is_weight(cell: &str) -> bool {
    cell.split('/').all(|part| real(part.trim()).is_some())
}

/// The column of `header` that has the earliest of `words`.
fn column(header: Row, words: &[&str]) -> Option<usize> {
    words.iter().find_map(|&word| header.cells().position(|cell| keyword(cell) == word))
}

fn weight_columns(
    header: Option<Row>,
    data: &[Row],
    known: impl Fn(&str) -> bool,
) -> Result<[usize; 2], ReadError> {
    let Some(header) = header else { return Ok([0, 1]) };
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

/// What a column of numbers shows about its decimal mark.
struct Decimals {
    comma: bool,
    point: bool,
}

impl Decimals {
    fn of<'a>(table: &Table, mut cells: impl Iterator<Item = &'a str> + Clone) -> Self {
        let proves = |mark| move |cell: &str| cell.contains(mark) && !groups_thousands(cell, mark);
        let point = cells.clone().any(proves('.'));
        // Spreadsheets separate cells with semicolons where the decimal mark is a comma.
        let local = table.separator == Some(b';') && cells.clone().any(|cell| cell.contains(','));
        Self { comma: cells.any(proves(',')) || (local && !point), point }
    }

    fn with_point(&self, cell: &str, line: u64) -> Result<String, ReadError> {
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

/// The names in an item file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Items {
    /// The distinct names, in the file's order and spelling. There is at least one.
    pub names: Vec<String>,
    /// What was skipped, which the file's owner should hear of.
    pub notes: Vec<String>,
}

const ITEM_WORDS: &[&str] = &[
    "item",
    "items",
    "name",
    "names",
    "plugin",
    "plugins",
    "flag",
    "flags",
    "test",
    "tests",
    "option",
    "options",
    "feature",
    "features",
    "package",
    "packages",
    "module",
    "modules",
    "extension",
    "extensions",
    "mod",
    "mods",
    "file",
    "files",
    "label",
];

/// Reads one name a line, or the column of names in a table.
///
/// A name may hold spaces and commas, so lines are split into cells only if they plainly form a
/// table, or if `spreadsheet` says so, as the extension `.csv` does.
pub fn read_items(input: impl Read + Send, spreadsheet: bool) -> Result<Items, ReadError> {
    let text = read_text(input)?;
    let separator = table::separator(&text, |_| true)
        .filter(|&separator| spreadsheet || separator == b'\t' || is_table(&text, separator));
    let mut items = Items::default();
    let names = match separator.or(spreadsheet.then_some(b',')) {
        Some(separator) => {
            column_of_names(&Table::parse(&text, Some(separator))?, &mut items.notes)?
        }
        None => lines_of_names(&text, &mut items.notes)?,
    };
    let mut seen = FxHashSet::default();
    for (line, name) in names {
        if seen.insert(name.clone()) {
            items.names.push(name);
        } else {
            items.notes.push(format!("line {line} repeats {}, which counts once", shown(&name)));
        }
    }
    if items.names.is_empty() { Err(Truncated.at(1, "the file names no items")) } else { Ok(items) }
}

/// Whether there is a header of several cells, or an empty column at the end of every line.
fn is_table(text: &[u8], separator: u8) -> bool {
    let sample = table::sample(text);
    let mut lines = super::text::content_lines(sample, b"#");
    let is_header = |row: Row| row.filled() > 1 && item_column(row).is_some();
    lines.all(|line| line.ends_with(&[separator]))
        || Table::parse(sample, Some(separator))
            .is_ok_and(|rows| rows.rows().take(5).any(is_header))
}

fn item_column(row: Row) -> Option<usize> {
    // A flag such as `--test` is an item, not the word "test".
    column(row, ITEM_WORDS)
        .filter(|&at| row.cell(at).trim_end_matches(':').chars().all(char::is_alphabetic))
}

fn column_of_names(
    table: &Table,
    notes: &mut Vec<String>,
) -> Result<Vec<(u64, String)>, ReadError> {
    let rows: Vec<_> = table.rows().collect();
    let wide = rows.iter().find(|row| row.filled() > 1);
    // In a single column, a header below the first row must be set apart from the title.
    let can_head = |at: usize| match at.checked_sub(1) {
        Some(above) if rows[at].filled() == 1 => {
            at == 1 && rows[above].line() + 1 < rows[at].line()
        }
        _ => true,
    };
    let header = (0..rows.len().min(5))
        .find_map(|at| Some((at, item_column(rows[at])?)).filter(|_| can_head(at)));
    let (first, names) = match (header, wide) {
        (Some((at, names)), _) => {
            notes.push(header_note(rows[at].line(), rows[at].cell(names)));
            (at + 1, names)
        }
        (None, Some(row)) => {
            let cause = "has several cells: give the column of items the header \"name\"";
            return Err(Ambiguous.at(row.line(), format!("{} {cause}", row.shown())));
        }
        (None, None) => (0, rows.first().map_or(0, |row| row.width() - 1)),
    };
    let width = first.checked_sub(1).map_or(usize::MAX, |header| rows[header].width());
    let read_row = |row: &Row| {
        let fault = |cause: &str| Err(Malformed.at(row.line(), format!("{} {cause}", row.shown())));
        match row.cell(names) {
            "" => fault("has no name in the column of items"),
            _ if row.width() > width => fault("has too many cells: put quotes around the name"),
            name if is_total(name) && row.cells().any(is_weight) => {
                fault("is a row of totals: delete it")
            }
            name => Ok((row.line(), name.to_owned())),
        }
    };
    rows[first..].iter().map(read_row).collect()
}

fn lines_of_names(text: &[u8], notes: &mut Vec<String>) -> Result<Vec<(u64, String)>, ReadError> {
    let mut names = Vec::new();
    for (raw, line) in text.split(|&byte| byte == b'\n').zip(1..) {
        if is_comment(raw) {
            continue;
        }
        match trimmed(utf8(raw, line)?) {
            "" => {}
            name => match table::split_quoted(name) {
                Some((inside, "")) if inside.is_empty() => {}
                Some((inside, "")) => names.push((line, inside)),
                _ => names.push((line, name.to_owned())),
            },
        }
    }
    // "test" may well be an item, but "Tests:" and "name" head a list.
    if let Some((line, first)) = names.first() {
        let word = first.trim_end_matches(':').to_lowercase();
        if ITEM_WORDS[..4].contains(&&*word) || (ITEM_WORDS.contains(&&*word) && word != *first) {
            notes.push(header_note(*line, first));
            names.remove(0);
        }
    }
    Ok(names)
}

fn header_note(line: u64, header: &str) -> String {
    format!("{} on line {line} is taken as a header, not an item", shown(header))
}

fn read_text(input: impl Read + Send) -> Result<Vec<u8>, ReadError> {
    let source = Source::new(input)?;
    expect_text(&source.buffer)?;
    let mut text = source.into_bytes()?;
    tidy(&mut text);
    if text.trim_ascii().is_empty() { Err(ReadError::empty()) } else { Ok(text) }
}
