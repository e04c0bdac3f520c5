//! Item files: one name a line, or a table with a column of names.

use std::io::Read;

use rustc_hash::FxHashSet;

use super::{column, is_weight, read_text};
use crate::io::error::ErrorKind::{Ambiguous, Malformed, Truncated};
use crate::io::error::ReadError;
use crate::io::table::{self, Row, Table, is_comment, is_total, trimmed};
use crate::io::text::{content_lines, shown, utf8};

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
    let mut lines = content_lines(sample, b"#");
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
