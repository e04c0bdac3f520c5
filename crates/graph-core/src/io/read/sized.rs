//! Edge lists below a bare line of sizes: `n m`, `n`, `n n m`, OR-Library's `n m p` or hMETIS's `m n`.

use std::borrow::Cow;

use crate::Labels;
use crate::io::Format;
use crate::io::draft::{Draft, within_edge_limit, within_vertex_limit};
use crate::io::error::ErrorKind::Ambiguous;
use crate::io::error::Result;
use crate::io::table::sample;
use crate::io::text::{Scanner, content_lines};

const COMMENTS: &[u8] = b"#%";
/// Two ends, a weight and a time.
const MOST_CELLS: usize = 4;
/// With fewer edges, a first edge would too often pass for one of the rare lines of sizes.
const FEWEST_FOR_RARE_SIZES: u64 = 3;

struct List {
    draft: Draft,
    promised: Option<u64>,
    /// Whether all lines have one width, which an edge can have.
    is_regular: bool,
    first_line: u64,
    last_line: u64,
}

pub fn read(text: &[u8]) -> Result<Draft> {
    let List { mut draft, promised, last_line, .. } = parse(&respaced(text))?;
    if let Some(promised) = promised {
        draft.expect_edges_or_arcs(promised, last_line)?;
    }
    draft.drop_zeros_of_a_full_table();
    Ok(draft)
}

/// `None` if the first line is not sizes. An error if it seems to be, but they are wrong.
pub fn attempt(text: &[u8]) -> Option<Result<Draft>> {
    let mut scanner = Scanner::new(text);
    scanner.next_content(COMMENTS);
    let is_lone_number = scanner.try_number().is_some() && scanner.peek().is_none();
    // Most lists fail in their first lines, before all are copied.
    let list = parse(&respaced(sample(text))).and_then(|_| parse(&respaced(text)));
    let List { mut draft, promised, first_line, .. } = match list {
        Ok(list) => Some(list).filter(|list| list.is_regular)?,
        Err(error) => return is_lone_number.then_some(Err(error)),
    };
    let (n, found) = (draft.labels.len() as u64, draft.pairs.len() as u64);
    let repeats = || draft.clone().finish().map(|loaded| loaded.dropped.repeats as u64);
    let doubt = match promised {
        None if found == 0 => return None,
        None if found == n && draft.pairs.iter().all(|&(u, v)| u64::from(u.max(v)) + 1 < n) => {
            format!(
                "{n} may count the edges (delete it) or the vertices (--format {})",
                draft.format
            )
        }
        Some(m) if found != m && (found != 2 * m || repeats() != Ok(m)) => {
            // As an edge, the line would have the largest id of the file, far above all others.
            let starts_at_first_vertex = draft.pairs.iter().any(|&(u, v)| u.min(v) == 0);
            (n + 1 < m && m <= n * n && found >= 2 && starts_at_first_vertex).then(|| {
                format!("this line seems to promise {n} vertices and {m} edges, but {found} follow: correct it, or if it is an edge, move it down")
            })?
        }
        _ => {
            draft.drop_zeros_of_a_full_table();
            return Some(Ok(draft));
        }
    };
    Some(Err(Ambiguous.at(first_line, doubt)))
}

/// The text with spaces between its cells, and an edge on each line where nauty puts several.
fn respaced(text: &[u8]) -> Cow<'_, [u8]> {
    let second = content_lines(text, COMMENTS).nth(1).unwrap_or_default();
    let mut parts = str::from_utf8(second).unwrap_or_default().split("  ");
    let is_pair = |part: &str| part.split(' ').map(|id| id.parse::<u64>().is_ok()).eq([true; 2]);
    if parts.clone().count() > 1 && parts.all(is_pair) {
        return String::from_utf8_lossy(text).replace("  ", "\n").into_bytes().into();
    }
    match second.iter().find(|byte| !byte.is_ascii_digit()) {
        Some(&mark @ (b',' | b';')) => {
            text.iter().map(|&byte| if byte == mark { b' ' } else { byte }).collect()
        }
        _ => text.into(),
    }
}

fn parse(text: &[u8]) -> Result<List> {
    let mut scanner = Scanner::new(text);
    scanner.next_content(COMMENTS);
    let first_line = scanner.line;
    let first = scanner.number("the number of vertices")?;
    let (mut second, third) = (scanner.try_number(), scanner.try_number());
    if scanner.peek().is_some() {
        return Err(scanner.malformed("expected the numbers of vertices and edges"));
    } else if second.is_none() {
        let mut below = scanner.clone();
        below.next_content(COMMENTS);
        second = below.try_number().filter(|_| below.peek().is_none()).inspect(|_| scanner = below);
    }

    let mut draft = Draft::declared(Format::SizedEdgeList, 1, first, first_line)?;
    let may_swap = first >= FEWEST_FOR_RARE_SIZES && third.is_none();
    let bound = second.filter(|_| may_swap).map_or(first, |second| second.max(first));
    let (mut has_zero, mut largest, mut widths) = (false, 0, (usize::MAX, 0));
    let misfit = |scanner: &Scanner, n: u64| {
        scanner.malformed(format!(
            "the ids do not fit the {n} vertices of line {first_line}, from 0 or from 1"
        ))
    };
    while scanner.next_content(COMMENTS).is_some() {
        let (u, v) = (scanner.number("a vertex number")?, scanner.number("a vertex number")?);
        (has_zero, largest) = (has_zero || u.min(v) == 0, largest.max(u.max(v)));
        if largest + u64::from(has_zero) > bound
            || (largest > first && draft.pairs.len() as u64 >= first)
        {
            return Err(misfit(&scanner, first));
        }
        let mut width = 2;
        while let Some(word) = scanner.word().filter(|word| !COMMENTS.contains(&word[0])) {
            if width == 2 {
                draft.zeros.add_cell(draft.pairs.len(), word);
            }
            width += 1;
        }
        widths = (widths.0.min(width), widths.1.max(width));
        draft.pairs.push((u as u32, v as u32));
    }

    let (found, needed) = (draft.pairs.len() as u64, largest + u64::from(has_zero));
    let counts = |m: u64| m == found && m >= FEWEST_FOR_RARE_SIZES;
    let (n, promised) = match (second, third) {
        (Some(n), None)
            if counts(first) && !counts(n) && widths.1 == 2 && needed == n && !has_zero =>
        {
            (n, Some(first))
        }
        (Some(m), Some(third)) if counts(m) && third != found => (first, Some(m)),
        (Some(columns), Some(m)) if columns == first => (first, Some(m)),
        (m, None) => (first, m),
        _ => {
            return Err(
                scanner.malformed(format!("line {first_line} does not give the number of edges"))
            );
        }
    };
    if needed > n {
        return Err(misfit(&scanner, n));
    }
    within_edge_limit(promised.unwrap_or(0), first_line)?;
    draft.labels = Labels::consecutive(usize::from(!has_zero), within_vertex_limit(n, first_line)?);
    if !has_zero {
        draft.pairs.iter_mut().for_each(|(u, v)| (*u, *v) = (*u - 1, *v - 1));
    }
    draft.dropped.weights = widths.1 > 2;
    let is_regular = widths.0 >= widths.1 && widths.1 <= MOST_CELLS;
    Ok(List { draft, promised, is_regular, first_line, last_line: scanner.line })
}
