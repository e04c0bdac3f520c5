//! The fast path, for long lists in which every line starts with two plain numbers.
//!
//! It decides and refuses nothing. `named` reads the first lines, and this only checks that all
//! others are like them. At anything unusual it gives up, and `named` reads the whole file.

use super::named::{self, Shape};
use crate::io::ReadOptions;
use crate::io::draft::Draft;
use crate::io::read::ids::Ids;
use crate::io::text::{first_lines, leading_number};
use crate::io::zeros::Zeros;

const FIRST_LINES: usize = if cfg!(fuzzing) { 4 } else { 500 };

pub fn read(text: &[u8], options: &ReadOptions) -> Option<Draft> {
    let start = Some(first_lines(text, FIRST_LINES)).filter(|start| start.len() < text.len())?;
    let (draft, shape) = named::read(start, options, None).ok()?;
    let Shape { layout, separator, first_line, width } = shape?;
    let separator = match separator {
        _ if layout.ends != [0, 1] => return None,
        None | Some(b'\t') => b' ',
        Some(separator) => separator,
    };
    let any_width = options.format.is_some() || options.columns.is_some();
    let widths = match layout.width {
        _ if any_width => 2..=usize::MAX,
        Some(named) if width <= named => 2..=named,
        _ => width..=width,
    };
    let takes_bare_pairs = widths.contains(&2);
    let mut rest = (1..first_line).fold(text, |rest, _| next_line(rest));
    let (mut ids, mut zeros, mut weights) = (Ids::new(text.len()), Zeros::default(), false);
    while !rest.is_empty() {
        match edge(rest, separator) {
            Some((u, v, [b'\n', after @ ..] | [b'\r', b'\n', after @ ..])) if takes_bare_pairs => {
                ids.push(u, v);
                rest = after;
            }
            Some((u, v, after)) => {
                let (cells, weight);
                (cells, weight, rest) = further_cells(after, separator, layout.weight)?;
                if !widths.contains(&cells) {
                    return None;
                } else if layout.weight.is_some() {
                    zeros.add_cell(ids.len(), weight);
                }
                weights |= cells > 2;
                ids.push(u, v);
            }
            None if is_skipped(rest) => rest = next_line(rest),
            None => return None,
        }
    }
    let (labels, pairs) = ids.finish();
    let mut draft = Draft { labels, pairs, zeros, ..draft };
    draft.dropped.weights = weights;
    Some(draft)
}

/// Reads what follows the ends. Gives the row's number of cells, its weight and the next line.
#[inline(always)]
fn further_cells(
    mut rest: &[u8],
    separator: u8,
    weight_at: Option<usize>,
) -> Option<(usize, &[u8], &[u8])> {
    let (mut cells, mut weight) = (2, &rest[..0]);
    for column in 2.. {
        rest = skip_blanks(rest);
        if let Some(after) = rest.strip_prefix(&[separator]) {
            rest = skip_blanks(after);
        }
        let length = match rest {
            [] | [b'\r' | b'\n' | b'#' | b'%', ..] => break,
            [b'{', ..] => first_lines(rest, 1).trim_ascii_end().len(),
            // A quoted cell that holds a line break or a quote is left to the slow path.
            [b'"', inside @ ..] => {
                2 + memchr::memchr2(b'"', b'\n', inside).filter(|&at| inside[at] == b'"')?
            }
            _ => {
                let ends = |&byte: &u8| byte == separator || matches!(byte, b'\t' | b'\r' | b'\n');
                rest.iter().position(ends).unwrap_or(rest.len())
            }
        };
        let cell = rest.split_off(..length)?;
        if weight_at == Some(column) {
            weight =
                cell.strip_prefix(b"\"").and_then(|cell| cell.strip_suffix(b"\"")).unwrap_or(cell);
        }
        if rest.starts_with(b"\t\t") {
            return None;
        } else if !cell.is_empty() {
            cells = column + 1;
        }
    }
    Some((cells, weight, rest.strip_prefix(b"\n").unwrap_or_else(|| next_line(rest))))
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
