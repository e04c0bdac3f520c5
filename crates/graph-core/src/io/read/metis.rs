//! METIS: `n m [fmt [ncon]]`, then a line for each vertex. A blank line is an isolated vertex.

use crate::io::Format;
use crate::io::draft::{Draft, within_edge_limit};
use crate::io::error::ErrorKind::{Malformed, Truncated};
use crate::io::error::Result;
use crate::io::text::Scanner;
use crate::io::vertex_weights::exact;

/// Whether the first line could be a header.
pub fn recognise(text: &[u8]) -> bool {
    let mut scanner = Scanner::new(text);
    scanner.next_content(b"%");
    let numbers: Vec<_> = std::iter::from_fn(|| scanner.try_number()).take(4).collect();
    numbers.len() >= 2 && scanner.peek().is_none() && numbers.get(2).is_none_or(|&fmt| is_fmt(fmt))
}

/// Its three binary digits announce sizes of vertices, their weights, and weights of edges.
fn is_fmt(fmt: u64) -> bool {
    matches!(fmt, 0 | 1 | 10 | 11 | 100 | 101 | 110 | 111)
}

pub fn read(text: &[u8]) -> Result<Draft> {
    let mut scanner = Scanner::new(text);
    scanner.next_content(b"%");
    let vertices = scanner.number("the number of vertices")?;
    let mut draft = Draft::declared(Format::Metis, 1, vertices, scanner.line)?;
    let promised = within_edge_limit(scanner.number("the number of edges")?, scanner.line)?;
    let header_line = scanner.line;
    let fmt = scanner.try_number().unwrap_or(0);
    let constraints = scanner.try_number().unwrap_or(1).max(1);
    if !is_fmt(fmt) || scanner.peek().is_some() {
        return Err(scanner.malformed("a METIS header is \"vertices edges [fmt [ncon]]\""));
    }
    let leading_words = fmt / 100 + fmt / 10 % 10 * constraints;
    let weight_at = (fmt / 10 % 10 == 1).then_some(fmt / 100);
    let mut weights = Vec::new();
    draft.dropped.weights = fmt != 0 && (fmt != 10 || constraints > 1);
    if weight_at.is_some() && constraints > 1 {
        draft.notes.push(format!("of each vertex's {constraints} weights, only the first is kept"));
    }

    let n = draft.labels.len();
    let body = scanner.clone();
    let mut backward = Vec::new();
    let mut v = 0;
    while scanner.next_line() {
        match scanner.peek() {
            Some(b'%') => continue,
            None if v as usize == n => continue,
            Some(_) if v as usize == n => {
                return Err(
                    scanner.malformed(format!("there are more lines than the {n} vertices"))
                );
            }
            _ => {}
        }
        for at in 0..leading_words {
            let start = scanner.clone();
            let weight = scanner.word().and_then(exact);
            let weight = weight.ok_or_else(|| start.expected("the weight of the vertex"))?;
            weights.extend((weight_at == Some(at)).then_some((v, weight)));
        }
        while scanner.peek().is_some() {
            let u = scanner.vertex(n)?;
            match u {
                u if u < v => backward.push((u, v)),
                u => draft.pairs.push((v, u)),
            }
            if fmt % 10 == 1 {
                let weight =
                    scanner.word().ok_or_else(|| scanner.expected("the weight of the edge"))?;
                if u >= v {
                    draft.zeros.add_stated(weight);
                }
            }
        }
        if draft.pairs.len() + backward.len() > 2 * promised {
            return Err(
                scanner.malformed(format!("there are more than the header's {promised} edges"))
            );
        }
        v += 1;
    }

    let (once, twice) = (draft.pairs.len(), draft.pairs.len() + backward.len());
    let complete = [once, twice, twice / 2].contains(&promised);
    // An isolated last vertex has no line at all in a file without a final line end.
    if (v as usize) + usize::from(complete && leading_words == 0) < n {
        let cause = format!("the file ends after {v} of the {n} vertices it promises");
        return Err(Truncated.at(scanner.line, cause));
    }
    if let Some((from, to)) = one_sided(&mut draft.pairs, backward) {
        let cause = format!("vertex {} lists {}, which does not list it", from + 1, to + 1);
        return Err(Malformed.at(line_of_vertex(body, from), cause));
    }
    if !complete {
        let cause = format!("the header promises {promised} edges, but the lines list {once}");
        return Err(if once < promised { Truncated } else { Malformed }.at(header_line, cause));
    }
    draft.weigh(weights);
    Ok(draft)
}

/// A vertex and a neighbour that does not list it back.
pub fn one_sided(forward: &mut [(u32, u32)], mut backward: Vec<(u32, u32)>) -> Option<(u32, u32)> {
    let key = |&(u, v): &(u32, u32)| u64::from(u) << 32 | u64::from(v);
    forward.sort_unstable_by_key(key);
    backward.sort_unstable_by_key(key);
    let mut backward = backward.into_iter();
    for &listed in forward.iter().filter(|(u, v)| u != v) {
        match backward.next() {
            Some(back) if back == listed => {}
            Some((u, v)) if (u, v) < listed => return Some((v, u)),
            _ => return Some(listed),
        }
    }
    backward.next().map(|(u, v)| (v, u))
}

fn line_of_vertex(mut body: Scanner, vertex: u32) -> u64 {
    let mut lines = 0;
    while lines <= vertex && body.next_line() {
        lines += u32::from(body.peek() != Some(b'%'));
    }
    body.line
}
