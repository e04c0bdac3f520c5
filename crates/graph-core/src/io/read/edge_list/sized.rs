//! Edge lists below a bare line of sizes: `n m`, `n`, or `n n m`.

use crate::Labels;
use crate::io::Format;
use crate::io::draft::{Draft, within_edge_limit};
use crate::io::error::ErrorKind::Ambiguous;
use crate::io::error::Result;
use crate::io::text::Scanner;

const COMMENTS: &[u8] = b"#%";

struct List {
    draft: Draft,
    promised: Option<u64>,
    first_line: u64,
    last_line: u64,
}

pub fn read(text: &[u8]) -> Result<Draft> {
    let List { mut draft, promised, last_line, .. } = parse(text)?;
    if let Some(promised) = promised {
        draft.expect_edges_or_arcs(promised, last_line)?;
    }
    Ok(draft)
}

/// `None` if the first line is not sizes. An error if it seems to be, but they are wrong.
pub fn attempt(text: &[u8]) -> Option<Result<Draft>> {
    let mut scanner = Scanner::new(text);
    scanner.next_content(COMMENTS);
    let is_lone_number = scanner.try_number().is_some() && scanner.peek().is_none();
    let List { draft, promised, first_line, .. } = match parse(text) {
        Ok(list) => list,
        Err(error) => return is_lone_number.then_some(Err(error)),
    };
    let (n, found) = (draft.labels.len() as u64, draft.pairs.len() as u64);
    let Some(m) = promised else { return (found > 0).then_some(Ok(draft)) };
    let listed_twice =
        || draft.clone().finish().is_ok_and(|loaded| loaded.dropped.repeats as u64 == m);
    if found == m || (found == 2 * m && listed_twice()) {
        return Some(Ok(draft));
    }
    // As an edge, the line would have the largest id of the file, far above all others.
    let starts_at_first_vertex = draft.pairs.iter().any(|&(u, v)| u.min(v) == 0);
    (n + 1 < m && m <= n * n && found >= 2 && starts_at_first_vertex).then(|| {
        Err(Ambiguous.at(first_line, format!(
            "this line seems to promise {n} vertices and {m} edges (--format {}), but {found} follow; if it is an edge, give --format {}",
            Format::SizedEdgeList, Format::EdgeList,
        )))
    })
}

fn parse(text: &[u8]) -> Result<List> {
    let mut scanner = Scanner::new(text);
    scanner.next_content(COMMENTS);
    let first_line = scanner.line;
    let n = scanner.number("the number of vertices")?;
    let mut draft = Draft::declared(Format::SizedEdgeList, 1, n, first_line)?;
    let promised = match (scanner.try_number(), scanner.try_number(), scanner.peek()) {
        (None, _, None) => {
            let mut below = scanner.clone();
            below.next_content(COMMENTS);
            below.try_number().filter(|_| below.peek().is_none()).inspect(|_| scanner = below)
        }
        (edges, None, None) => edges,
        (columns, edges, None) if columns == Some(n) => edges,
        _ => return Err(scanner.malformed("expected the numbers of vertices and edges")),
    };
    within_edge_limit(promised.unwrap_or(0), first_line)?;

    let (mut has_zero, mut has_n) = (false, false);
    while scanner.next_content(COMMENTS).is_some() {
        let (u, v) = (scanner.number("a vertex number")?, scanner.number("a vertex number")?);
        has_zero |= u.min(v) == 0;
        has_n |= u.max(v) == n;
        if u.max(v) > n || (has_zero && has_n) {
            let cause = format!(
                "the ids do not fit the {n} vertices of line {first_line}, from 0 or from 1"
            );
            return Err(scanner.malformed(cause));
        }
        draft.pairs.push((u as u32, v as u32));
        draft.dropped.weights |= scanner.peek().is_some_and(|next| !COMMENTS.contains(&next));
    }
    if has_zero {
        draft.labels = Labels::consecutive(0, n as usize);
    } else {
        draft.pairs.iter_mut().for_each(|(u, v)| (*u, *v) = (*u - 1, *v - 1));
    }
    Ok(List { draft, promised, first_line, last_line: scanner.line })
}
