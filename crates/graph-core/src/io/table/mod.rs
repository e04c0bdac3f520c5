//! Rows of cells, as people and spreadsheets save them.

mod brackets;
mod cells;

use std::cmp::Reverse;
use std::ops::Range;

pub(super) use brackets::unwrapped;
use brackets::{bracketed, split_cell};
pub(super) use cells::{are_defaults, counts_up, entry, is_digits, is_missing, is_total, keyword};

use super::error::ErrorKind::Malformed;
use super::error::{ReadError, Result};
use super::names::is_formula;
use super::text::{content_lines, first_lines, shown, starts_with_any_case, utf8};

/// How many lines decide the separator, and where a header is looked for.
pub(super) const SAMPLE_LINES: usize = 40;

/// The rows of a text, with cells trimmed and unquoted, and with no blank rows or comments.
#[derive(Default)]
pub(super) struct Table {
    /// `None` where white space separates the cells.
    pub separator: Option<u8>,
    text: String,
    /// Cell `i` is `text[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<u32>,
    rows: Vec<Span>,
}

struct Span {
    line: u32,
    cells: Range<u32>,
    marked: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    table: &'a Table,
    span: &'a Span,
}

impl<'a> Row<'a> {
    pub fn line(self) -> u64 {
        self.span.line.into()
    }

    /// Whether it starts with a bare `#` or `%`, and so may be a comment or a name.
    pub fn is_marked(self) -> bool {
        self.span.marked
    }

    /// The number of cells up to the last that is filled.
    pub fn width(self) -> usize {
        self.span.cells.len()
    }

    /// The cell in `column`, which is empty past the end of the row.
    pub fn cell(self, column: usize) -> &'a str {
        if column >= self.width() {
            return "";
        }
        let bounds = &self.table.bounds[self.span.cells.start as usize + column..];
        &self.table.text[bounds[0] as usize..bounds[1] as usize]
    }

    pub fn cells(self) -> impl Iterator<Item = &'a str> + Clone {
        (0..self.width()).map(move |column| self.cell(column))
    }

    pub fn filled(self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }

    pub fn separator(self) -> Option<u8> {
        self.table.separator
    }

    /// Whether it is the line that Markdown and databases draw below a header.
    pub fn is_rule(self) -> bool {
        let is_line = |cell: &str| cell.len() >= 3 && cell.chars().all(|c| "-=:+".contains(c));
        self.cells().all(|cell| cell.is_empty() || is_line(cell))
    }

    /// The row as it appears in a message.
    pub fn shown(self) -> String {
        let separator = char::from(self.table.separator.unwrap_or(b' ')).to_string();
        shown(self.cells().take(60).collect::<Vec<_>>().join(&separator))
    }
}

impl Table {
    /// Reads `text` with the separator that [`separator`] finds.
    pub fn sniff(text: &[u8], fits: impl Fn(&Self) -> bool) -> Result<Self> {
        Self::parse(text, separator(text, fits))
    }

    pub fn parse(text: &[u8], separator: Option<u8>) -> Result<Self> {
        let mut table = Self { separator, bounds: vec![0], ..Self::default() };
        let (body, first_line) = skip_preamble(text);
        match separator {
            Some(separator) => table.push_records(body, separator, first_line)?,
            None => {
                for (text, line) in body.split(|&byte| byte == b'\n').zip(first_line..) {
                    if !is_comment(text) {
                        table.push_words(utf8(text, line)?, line)?;
                    }
                }
            }
        }
        table.drop_margin();
        Ok(table)
    }

    /// Drops the columns on the left in which no row has a cell.
    fn drop_margin(&mut self) {
        let mut margin = u32::MAX;
        for row in self.rows() {
            margin = margin.min(row.cells().take_while(|cell| cell.is_empty()).count() as u32);
            if margin == 0 {
                return;
            }
        }
        self.rows.iter_mut().for_each(|row| row.cells.start += margin);
    }

    pub fn rows(&self) -> impl DoubleEndedIterator<Item = Row<'_>> + ExactSizeIterator + Clone {
        self.rows.iter().map(|span| Row { table: self, span })
    }

    fn push_records(&mut self, text: &[u8], separator: u8, mut line: u64) -> Result<()> {
        let mut builder = csv::ReaderBuilder::new();
        let mut reader =
            builder.has_headers(false).flexible(true).delimiter(separator).from_reader(text);
        let mut record = csv::ByteRecord::new();
        let mut start = 0;
        let has_brackets = memchr::memchr2(b'(', b'{', text).is_some();
        while reader.read_byte_record(&mut record).map_err(|error| Malformed.at(line, error))? {
            let end = reader.position().byte() as usize;
            let blank = text[start..end].iter().take_while(|&&byte| matches!(byte, b'\r' | b'\n'));
            let (blank, raw) = text[start..end].split_at(blank.count());
            line += line_breaks(blank);
            // The csv crate lets an open quote swallow the lines after it.
            let opens_quote =
                raw.starts_with(b"\"") || raw.windows(2).any(|two| two == [separator, b'"']);
            if opens_quote && raw.iter().filter(|&&byte| byte == b'"').count() % 2 == 1 {
                return Err(open_quote(line));
            }
            if !is_comment(raw) {
                if has_brackets && !raw.contains(&b'"') {
                    let mut rest = utf8(raw, line)?.trim_end_matches(['\r', '\n']);
                    while !rest.is_empty() {
                        let (cell, after) = split_cell(rest, |c| c == char::from(separator));
                        self.push_cell(cell, line)?;
                        rest = after;
                    }
                } else {
                    for cell in &record {
                        self.push_cell(utf8(cell, line)?, line)?;
                    }
                }
                self.end_row(raw, line);
            }
            line += line_breaks(raw);
            start = end;
        }
        Ok(())
    }

    fn push_cell(&mut self, raw: &str, line: u64) -> Result<()> {
        let cell = trimmed(raw);
        // After a space, the csv crate takes a quote for part of the text.
        if raw.starts_with(' ') && cell.starts_with('"') {
            let (inside, _) = split_quoted(cell).ok_or_else(|| open_quote(line))?;
            self.text.push_str(trimmed(&inside));
        } else {
            self.text
                .push_str(cell.strip_prefix('\'').filter(|_| is_formula(cell)).unwrap_or(cell));
        }
        self.bounds.push(self.text.len() as u32);
        Ok(())
    }

    fn push_words(&mut self, text: &str, line: u64) -> Result<()> {
        let mut rest = trimmed(text);
        while !rest.is_empty() {
            if rest.starts_with('"') {
                let (inside, after) = split_quoted(rest).ok_or_else(|| open_quote(line))?;
                self.text.push_str(trimmed(&inside));
                rest = after;
            } else {
                let (word, after) = split_cell(rest, char::is_whitespace);
                self.text.push_str(word);
                rest = after;
            }
            self.bounds.push(self.text.len() as u32);
            rest = rest.trim_start();
        }
        self.end_row(text.as_bytes(), line);
        Ok(())
    }

    fn end_row(&mut self, raw: &[u8], line: u64) {
        let first = self.rows.last().map_or(0, |row| row.cells.end);
        while self.bounds.len() > first as usize + 1
            && self.bounds[self.bounds.len() - 2] == self.text.len() as u32
        {
            self.bounds.pop();
        }
        let cells = first..self.bounds.len() as u32 - 1;
        if !cells.is_empty() {
            // A line that starts with a tab may have its mark in a later cell.
            let first_cell = self.bounds[first as usize]..self.bounds[first as usize + 1];
            let marked =
                !first_cell.is_empty() && matches!(raw.trim_ascii_start(), [b'#' | b'%', ..]);
            self.rows.push(Span { line: line as u32, cells, marked });
        }
    }
}

/// The separator that Excel's `sep=` line names, or else the commonest one outside quotes.
/// Names may hold separators too, so one under which the first rows make sense (`fits`) goes first.
pub(super) fn separator(text: &[u8], fits: impl Fn(&Table) -> bool) -> Option<u8> {
    if let Some(named) = named_separator(text) {
        return Some(named);
    }
    let sample = sample(text);
    let mut quoted = false;
    let ends_row = |&byte: &u8| {
        quoted ^= byte == b'"';
        byte == b'\n' && !quoted
    };
    let lines: Vec<_> = (skip_preamble(sample).0.split(ends_row))
        .filter(|line| !line.trim_ascii().is_empty() && !is_comment(line))
        .collect();
    let mut candidates = Vec::new();
    for separator in *b"\t;,|" {
        let count = lines.iter().filter(|line| separates(line, separator)).count();
        let below_titles =
            count >= 2 && lines.last().is_some_and(|last| separates(last, separator));
        if count > 0 && (2 * count >= lines.len() || below_titles) {
            candidates.push((Reverse(count), Some(separator)));
        }
    }
    candidates.sort_by_key(|&(count, _)| count);
    let commonest = candidates.first()?.1;
    let makes_sense =
        |&separator: &_| Table::parse(sample, separator).is_ok_and(|rows| fits(&rows));
    let mut all = candidates.into_iter().map(|(_, separator)| separator).chain([None]);
    all.find(makes_sense).unwrap_or(commonest)
}

/// The comments at the start of `text`, and the first lines after them.
pub(super) fn sample(text: &[u8]) -> &[u8] {
    let (body, _) = skip_preamble(text);
    &text[..text.len() - body.len() + first_lines(body, SAMPLE_LINES).len()]
}

fn separates(line: &[u8], separator: u8) -> bool {
    let (mut at, mut quoted) = (0, false);
    while let Some(&byte) = line.get(at) {
        quoted ^= byte == b'"';
        match byte {
            _ if quoted => at += 1,
            _ if byte == separator => return true,
            b'(' | b'{' => at += bracketed(&line[at..]).unwrap_or(1),
            _ => at += 1,
        }
    }
    false
}

/// Whether any line has `separator` between two cells.
pub(super) fn has_separator(text: &[u8], separator: u8) -> bool {
    text.contains(&separator) && content_lines(text, b"#%").any(|line| separates(line, separator))
}

fn named_separator(text: &[u8]) -> Option<u8> {
    let named = |line: &[u8]| line.len() == 5 && starts_with_any_case(line, "sep=");
    let line = text.split(|&byte| matches!(byte, b'\r' | b'\n')).next()?;
    named(line).then(|| line[4]).filter(|byte| b"\t;,|".contains(byte))
}

/// The text from the first line that holds cells, and the number of that line.
fn skip_preamble(mut text: &[u8]) -> (&[u8], u64) {
    let mut number = 1;
    loop {
        let line = first_lines(text, 1);
        let skipped =
            line.trim_ascii().is_empty() || is_comment(line) || named_separator(line).is_some();
        if line.is_empty() || !skipped {
            return (text, number);
        }
        text = &text[line.len()..];
        number += 1;
    }
}

/// Whether a line is a comment beyond doubt: `#tag` may be a name, and `# tag` is not.
pub(super) fn is_comment(line: &[u8]) -> bool {
    match line.trim_ascii() {
        [b'#' | b'%'] | [b'/', b'/'] | [b'/', b'/', b' ', ..] => true,
        [b'#' | b'%', next, ..] => b" \t#%!-=*".contains(next),
        _ => false,
    }
}

pub(super) fn trimmed(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\u{feff}' | '\u{200b}'))
}

/// The text inside the quotes that `text` starts with, where `""` is a quote, and the text after.
pub(super) fn split_quoted(text: &str) -> Option<(String, &str)> {
    let mut inside = String::new();
    let mut rest = text.strip_prefix('"')?;
    loop {
        let (part, after) = rest.split_once('"')?;
        inside.push_str(part);
        let Some(more) = after.strip_prefix('"') else { return Some((inside, after)) };
        inside.push('"');
        rest = more;
    }
}

fn line_breaks(text: &[u8]) -> u64 {
    text.iter().filter(|&&byte| byte == b'\n').count() as u64
}

fn open_quote(line: u64) -> ReadError {
    Malformed.at(line, "a quote opens here and does not close")
}
