//! The formats with a `p` line: DIMACS in text and binary, and PACE.

use bitvec::prelude::{BitSlice, Msb0};

use crate::io::Format;
use crate::io::draft::{Draft, within_edge_limit};
use crate::io::error::ErrorKind::{Malformed, Truncated};
use crate::io::error::Result;
use crate::io::text::{Scanner, leading_number, real, shown};
use crate::io::vertex_weights::exact;

const COMMENTS: &[u8] = b"cC%#";

/// `p problem vertices entries`.
pub struct Header<'a> {
    problem: &'a [u8],
    pub entries: u64,
    pub draft: Draft,
}

pub fn header<'a>(scanner: &mut Scanner<'a>, format: Format) -> Result<Header<'a>> {
    const EXPECTED: &str = "a header such as \"p edge VERTICES EDGES\"";
    if scanner.next_content(COMMENTS).is_none() {
        return Err(Truncated.at(scanner.line.max(1), format!("the file ends before {EXPECTED}")));
    }
    if !matches!(scanner.clone().word(), Some(b"p" | b"P")) {
        return Err(scanner.expected(EXPECTED));
    }
    scanner.word();
    let problem = match scanner.peek() {
        Some(b'0'..=b'9') => b"edge",
        _ => scanner.word().unwrap_or_default(),
    };
    if matches!(problem, b"hs" | b"wcnf") {
        return Err(scanner.malformed(format!("the problem {} is not a graph", shown(problem))));
    }
    let vertices = scanner.number("the number of vertices")?;
    let draft = Draft::declared(format, 1, vertices, scanner.line)?;
    let entries = scanner.number("the number of edges")?;
    within_edge_limit(entries, scanner.line)?;
    if scanner.peek().is_some() {
        let cause = "the header has more than two numbers, so this dialect of DIMACS is unknown";
        return Err(scanner.malformed(cause));
    }
    Ok(Header { problem, entries, draft })
}

/// The format of a text that starts as one of this family does.
pub fn recognise(text: &[u8]) -> Option<Format> {
    const PROBLEMS: [&[u8]; 7] = [b"edge", b"edges", b"col", b"band", b"tw", b"td", b"ds"];
    let mut scanner = Scanner::new(text);
    // A line "c d" may be an edge, but a longer one that ends in a word is a comment.
    let mut prose = false;
    while let Some(first) = scanner.next_content(b"%#") {
        if !matches!(first, b'c' | b'C') {
            let (letter, second) = (scanner.word()?, scanner.word().unwrap_or_default());
            let numbers = std::iter::from_fn(|| scanner.try_number()).take(2).count();
            let numbered = second.first().is_some_and(u8::is_ascii_digit) && numbers > 0;
            return match letter {
                b"p" | b"P" if second == b"cnf" => Some(Format::Cnf),
                b"p" | b"P" if numbered || numbers == 2 || PROBLEMS.contains(&second) => {
                    Some(Format::Dimacs)
                }
                b"e" if numbered => Some(Format::Dimacs),
                _ => None,
            };
        }
        prose |= scanner.word() == Some(b"c")
            && scanner.word().and(scanner.word()).is_some_and(|third| real(third).is_none());
    }
    prose.then_some(Format::Dimacs)
}

/// Reads DIMACS or PACE. They differ only in the letter before an edge.
pub fn read(text: &[u8]) -> Result<Draft> {
    let mut scanner = Scanner::new(text);
    let Header { problem, entries, mut draft } = header(&mut scanner, Format::Dimacs)?;
    if problem == b"cnf" {
        return Err(scanner.malformed("this is a formula: read it with --format cnf"));
    }
    let mut pace = matches!(problem, b"tw" | b"td" | b"ds" | b"vc" | b"cep");
    let n = draft.labels.len();
    draft.pairs.reserve((entries as usize).min(text.len() / 4));
    // After a line `d`, the lines `v` hold coordinates.
    let (mut weights, mut geometric) = (Vec::new(), false);
    while let Some(first) = scanner.next_content(COMMENTS) {
        pace = first.is_ascii_digit();
        if !pace {
            let start = scanner.clone();
            match scanner.word().unwrap_or_default() {
                b"e" | b"E" => {}
                b"a" => draft.dropped.direction = true,
                // Some converters put the header's letter before every edge.
                b"p" if scanner.peek().is_some_and(|next| next.is_ascii_digit()) => {}
                b"p" => return Err(scanner.malformed("a second header: a file holds one graph")),
                letter @ (b"n" | b"v" | b"d" | b"x") => {
                    geometric |= letter == b"d";
                    let weighs = letter == b"n" || (letter == b"v" && !geometric);
                    match weighs.then(|| vertex_weight(&mut scanner, n)).flatten() {
                        Some(weight) => weights.push(weight),
                        None => draft.dropped.weights = true,
                    }
                    continue;
                }
                _ => return Err(start.expected("an edge such as \"e 1 2\" or \"1 2\"")),
            }
        }
        draft.pairs.push((scanner.vertex(n)?, scanner.vertex(n)?));
        if scanner.peek().is_some_and(|next| !COMMENTS.contains(&next)) {
            if pace {
                return Err(scanner.expected("the end of the line, as an edge has two ends"));
            }
            draft.dropped.weights = true;
            draft.zeros.add_stated(scanner.word().unwrap_or_default());
        }
    }
    if pace {
        draft.format = Format::Pace;
        draft.expect_entries(entries, draft.pairs.len(), scanner.line)?;
    } else {
        draft.expect_edges_or_arcs(entries, scanner.line)?;
    }
    if problem == b"band" {
        draft.drop_diagonal();
    }
    draft.weigh(weights);
    Ok(draft)
}

/// The rest of a line, if it is a vertex and a number.
fn vertex_weight(scanner: &mut Scanner, vertices: usize) -> Option<(u32, String)> {
    let entry = (scanner.vertex(vertices).ok()?, exact(scanner.word()?)?);
    scanner.peek().is_none().then_some(entry)
}

/// The text and the bitmap, if `bytes` starts as binary DIMACS does.
pub fn split_binary(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, digits) = leading_number(bytes)?;
    let rest = bytes[digits..].strip_prefix(b"\n")?;
    let parts = bytes.split_at(digits + 1 + length.min(rest.len() as u64) as usize);
    matches!(rest, [b'c' | b'p', b' ' | b'\t' | b'\r' | b'\n', ..]).then_some(parts)
}

/// Row `i` of the bitmap holds the columns `0..=i`, padded to whole bytes.
pub fn read_binary(bytes: &[u8]) -> Result<Draft> {
    let (preamble, mut bitmap) = split_binary(bytes).ok_or_else(|| {
        Malformed.at(1, "binary DIMACS starts with the length of a preamble, and the preamble")
    })?;
    let mut scanner = Scanner::new(preamble);
    scanner.next_line();
    let Header { entries, mut draft, .. } = header(&mut scanner, Format::DimacsBinary)?;
    let n = draft.labels.len();
    for v in 0..n {
        let row = bitmap.split_off(..v / 8 + 1).ok_or_else(|| {
            Truncated.at(scanner.line, format!("the bitmap ends after {v} of its {n} rows"))
        })?;
        let neighbors = BitSlice::<u8, Msb0>::from_slice(row)[..=v].iter_ones();
        draft.pairs.extend(neighbors.map(|u| (u as u32, v as u32)));
        within_edge_limit(draft.pairs.len() as u64, scanner.line)?;
    }
    if !bitmap.trim_ascii().is_empty() {
        return Err(scanner.malformed(format!("the bitmap is longer than {n} vertices need")));
    }
    draft.expect_edges_or_arcs(entries, scanner.line)?;
    Ok(draft)
}
