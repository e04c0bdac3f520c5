//! The fast path, for lists in which every line starts with two plain numbers.
//!
//! It refuses nothing: at anything unusual it gives up, and `named` reads the file.

use super::header::Layout;
use super::ids::Ids;
use crate::io::draft::Draft;
use crate::io::table::{SAMPLE_LINES, Table};
use crate::io::text::{first_lines, leading_number};
use crate::io::{Format, ReadOptions};

pub fn read(text: &[u8], options: &ReadOptions) -> Option<Draft> {
    let (mut rest, mut lines_above, mut has_headings) = (text, 0, false);
    let separator = loop {
        if let Some(separator) = b" ,;".iter().find(|&&separator| edge(rest, separator).is_some()) {
            break *separator;
        }
        has_headings |= !is_skipped(rest);
        lines_above += 1;
        rest = next_line(rest);
        if rest.is_empty() || (has_headings && lines_above > 10 * SAMPLE_LINES) {
            return None;
        }
    };
    let (mut heading_rows, mut notes) = (0, Vec::new());
    if has_headings || options.header == Some(true) || options.columns.is_some() {
        let table = Table::sniff(first_lines(text, lines_above + SAMPLE_LINES), |_| true).ok()?;
        let rows: Vec<_> = table.rows().filter(|row| !row.is_marked()).collect();
        let layout = Layout::find(&rows, table.separator.is_some(), options).ok()?;
        if layout.ends != [0, 1] || rows.get(layout.headings)?.line() != lines_above as u64 + 1 {
            return None;
        }
        (heading_rows, notes) = (layout.headings, layout.notes);
    }

    let mut ids = Ids::new(text.len());
    let mut weights = false;
    while !rest.is_empty() {
        match edge(rest, separator) {
            Some((u, v, [b'\n', after @ ..] | [b'\r', b'\n', after @ ..])) => {
                ids.push(u, v);
                rest = after;
            }
            Some((u, v, after)) => {
                ids.push(u, v);
                weights = weights || has_more_cells(after);
                rest = next_line(after);
                // A quoted cell may hold a line break.
                let quotes = memchr::memchr_iter(b'"', &after[..after.len() - rest.len()]);
                if separator != b' ' && quotes.count() % 2 == 1 {
                    return None;
                }
            }
            None if is_skipped(rest) => rest = next_line(rest),
            None => return None,
        }
    }
    let (labels, pairs) = ids.finish();
    let format = if separator == b' ' { Format::EdgeList } else { Format::Csv };
    let mut draft = Draft { notes, ..Draft::new(format, labels, pairs) };
    (draft.dropped.weights, draft.dropped.heading_rows) = (weights, heading_rows);
    Some(draft)
}

/// The two ids that `text` starts with, and what follows. A space stands for any white space.
#[inline(always)]
fn edge(text: &[u8], separator: u8) -> Option<(u64, u64, &[u8])> {
    let (u, rest) = id(skip_blanks(text))?;
    let rest = match rest {
        // Two tabs leave a cell empty.
        [b'\t', b'\t', ..] => return None,
        [first, rest @ ..] if *first == separator || (*first == b'\t' && separator == b' ') => rest,
        _ => return None,
    };
    let (v, rest) = id(skip_blanks(rest))?;
    let ends_cell = match rest {
        [] | [b'\n' | b'\r', ..] => true,
        [b' ' | b'\t', ..] if separator == b' ' => true,
        _ => skip_blanks(rest).first().is_none_or(|next| [separator, b'\r', b'\n'].contains(next)),
    };
    ends_cell.then_some((u, v, rest))
}

/// `007` is a name, not the number 7.
#[inline(always)]
fn id(text: &[u8]) -> Option<(u64, &[u8])> {
    let (value, digits) = leading_number(text)?;
    (digits == 1 || text[0] != b'0').then(|| (value, &text[digits..]))
}

#[inline(always)]
fn skip_blanks(mut text: &[u8]) -> &[u8] {
    while let [b' ' | b'\t', rest @ ..] = text {
        text = rest;
    }
    text
}

fn next_line(text: &[u8]) -> &[u8] {
    &text[first_lines(text, 1).len()..]
}

/// The first byte of this line that is not a separator.
fn first_filled(text: &[u8]) -> Option<u8> {
    text.iter().copied().find(|byte| !b" \t\r,;".contains(byte)).filter(|&byte| byte != b'\n')
}

fn is_skipped(line: &[u8]) -> bool {
    first_filled(line).is_none() || matches!(skip_blanks(line), [b'#' | b'%', ..])
}

fn has_more_cells(after_ids: &[u8]) -> bool {
    first_filled(after_ids).is_some_and(|first| !matches!(first, b'#' | b'%'))
}
