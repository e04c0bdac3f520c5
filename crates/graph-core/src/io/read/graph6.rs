//! graph6 and sparse6, as defined in McKay's "Description of graph6, sparse6 and digraph6
//! encodings". Each byte holds six bits, highest first, plus 63.

use crate::io::Format;
use crate::io::draft::{Draft, within_edge_limit};
use crate::io::error::ErrorKind::{Malformed, Truncated};
use crate::io::error::Result;
use crate::io::text::shown;

pub const BIAS: u8 = 63;

/// A line without its header and white space.
#[inline]
pub fn payload(line: &[u8]) -> &[u8] {
    let line = line.trim_ascii();
    line.strip_prefix(b">>graph6<<").or_else(|| line.strip_prefix(b">>sparse6<<")).unwrap_or(line)
}

/// Whether a line is graph6 of the right length, or sparse6, rather than some other word.
pub fn fits(line: &[u8]) -> bool {
    match line.trim_ascii() {
        line if payload(line) != line => true,
        [b':', code @ ..] => !code.is_empty() && is_code(code),
        code => {
            let has_length = |(n, bits): (u64, &[u8])| dense_length(n) == bits.len() as u128;
            is_code(code) && split_size(code).is_some_and(has_length)
        }
    }
}

pub fn is_code(text: &[u8]) -> bool {
    text.iter().fold(true, |valid, byte| valid & (BIAS..=126).contains(byte))
}

/// Reads one line, in whichever of the two formats it is.
pub fn read(text: &[u8], line: u64) -> Result<Draft> {
    let (format, code) = match payload(text) {
        [b':', code @ ..] => (Format::Sparse6, code),
        [b';', ..] => return Err(Malformed.at(line, "incremental sparse6 is not supported")),
        [b'&', ..] => return Err(Malformed.at(line, "digraph6 is not supported")),
        code => (Format::Graph6, code),
    };
    if !is_code(code) {
        let stray = code.iter().find(|&&byte| !is_code(&[byte])).map(|&byte| shown([byte]));
        let cause = format!("{format} has no character {}", stray.unwrap_or_default());
        return Err(Malformed.at(line, cause));
    }
    let (n, bits) = split_size(code)
        .ok_or_else(|| Truncated.at(line, "the line ends inside the number of vertices"))?;
    let mut draft = Draft::declared(format, 0, n, line)?;
    draft.pairs = match format {
        Format::Sparse6 => sparse_pairs(n, bits, line)?,
        _ => dense_pairs(n, bits, line)?,
    };
    Ok(draft)
}

fn split_size(code: &[u8]) -> Option<(u64, &[u8])> {
    let (size, rest) = match code {
        [126, 126, rest @ ..] => rest.split_at_checked(6),
        [126, rest @ ..] => rest.split_at_checked(3),
        _ => code.split_at_checked(1),
    }?;
    Some((size.iter().fold(0, |n, byte| n << 6 | u64::from(byte - BIAS)), rest))
}

fn dense_length(n: u64) -> u128 {
    (u128::from(n) * u128::from(n.saturating_sub(1)) / 2).div_ceil(6)
}

/// The bits are the upper triangle, column by column.
fn dense_pairs(n: u64, bits: &[u8], line: u64) -> Result<Vec<(u32, u32)>> {
    let (needed, found) = (dense_length(n), bits.len() as u128);
    if found != needed {
        let kind = if found < needed { Truncated } else { Malformed };
        let rule = format!("graph6 needs {needed} characters for the edges of {n} vertices");
        return Err(kind.at(line, format!("{rule}, but this line has {found}")));
    }
    let edges = bits.iter().map(|byte| u64::from((byte - BIAS).count_ones())).sum();
    let mut pairs = Vec::with_capacity(within_edge_limit(edges, line)?);
    let (mut column, mut column_start) = (1, 0);
    for (chunk, chunk_start) in bits.chunks(10).zip((0u64..).step_by(60)) {
        let word = chunk.iter().fold(0, |word, byte| word << 6 | u64::from(byte - BIAS));
        for bit in crate::bits::ones((word << (64 - 6 * chunk.len())).reverse_bits()) {
            let position = chunk_start + bit as u64;
            while position >= column_start + column {
                column_start += column;
                column += 1;
            }
            pairs.push(((position - column_start) as u32, column as u32));
        }
    }
    if !pairs.is_empty() && column >= n {
        return Err(Malformed.at(line, "the bits that pad the graph6 line are not zero"));
    }
    Ok(pairs)
}

/// The number of bits in which sparse6 writes a vertex.
pub fn vertex_width(n: u64) -> u32 {
    u64::BITS - n.saturating_sub(1).leading_zeros()
}

/// Each field is a bit that advances the current vertex, then a vertex to join it to or jump to.
fn sparse_pairs(n: u64, bits: &[u8], line: u64) -> Result<Vec<(u32, u32)>> {
    let width = vertex_width(n);
    let mut pairs = Vec::with_capacity((6 * bits.len() / (width as usize + 1)).min(1 << 20));
    let (mut window, mut held, mut current) = (0u64, 0, 0);
    for (index, byte) in bits.iter().enumerate() {
        window = window << 6 | u64::from(byte - BIAS);
        held += 6;
        while held > width {
            held -= width + 1;
            let other = window >> held & ((1 << width) - 1);
            current += window >> (held + width) & 1;
            if current.max(other) >= n {
                // Only padding may point past the last vertex. Some programs add whole bytes of it.
                return match bits[index + 1..].iter().all(|&byte| byte == b'~') {
                    true => Ok(pairs),
                    false => {
                        Err(Malformed.at(line, format!("an edge lies outside the {n} vertices")))
                    }
                };
            } else if other > current {
                current = other;
            } else {
                pairs.push((other as u32, current as u32));
            }
        }
        within_edge_limit(pairs.len() as u64, line)?;
    }
    if held >= 6 && !window & ((1 << held) - 1) != 0 {
        return Err(Truncated.at(line, "the sparse6 line ends inside an edge"));
    }
    Ok(pairs)
}
