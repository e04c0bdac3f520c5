//! Matrix Market: the graph of a square matrix's entries off the diagonal.

use crate::io::Format;
use crate::io::draft::{Draft, within_edge_limit};
use crate::io::error::ErrorKind::Truncated;
use crate::io::error::Result;
use crate::io::text::{Scanner, first_lines, real};

pub fn read(text: &[u8]) -> Result<Draft> {
    let banner = String::from_utf8_lossy(first_lines(text.trim_ascii_start(), 1)).to_lowercase();
    let says = |word| banner.split_whitespace().any(|found| found == word);
    let mut scanner = Scanner::new(text);
    if scanner.next_content(b"%").is_none() {
        return Err(Truncated.at(scanner.line, "the file ends before the size line"));
    }
    let size: Vec<_> = std::iter::from_fn(|| scanner.try_number()).take(4).collect();
    let (rows, columns, entries) = match size[..] {
        [rows, columns] if says("array") => (rows, columns, None),
        [rows, columns, entries] if !says("array") => (rows, columns, Some(entries)),
        _ => {
            let cause = "expected the size line \"rows columns entries\": is it commented out?";
            return Err(scanner.malformed(cause));
        }
    };
    if rows != columns {
        let cause = format!("the matrix is {rows} by {columns}, but that of a graph is square");
        return Err(scanner.malformed(cause));
    }
    let mut draft = Draft::declared(Format::MatrixMarket, 1, rows, scanner.line)?;
    draft.dropped.direction = says("general");
    draft.dropped.weights = !says("pattern");
    match entries {
        Some(entries) => {
            let valued = says("real") || says("integer") || says("complex");
            read_coordinates(&mut scanner, entries, valued, &mut draft)?;
        }
        None => {
            let below_diagonal = (!says("general")).then_some(says("skew-symmetric").into());
            read_array(&mut scanner, below_diagonal, &mut draft)?;
        }
    }
    draft.drop_diagonal();
    Ok(draft)
}

fn read_coordinates(
    scanner: &mut Scanner,
    entries: u64,
    valued: bool,
    draft: &mut Draft,
) -> Result<()> {
    within_edge_limit(entries, scanner.line)?;
    let n = draft.labels.len();
    while scanner.next_content(b"%").is_some() {
        let pair = (scanner.vertex(n)?, scanner.vertex(n)?);
        if valued {
            // A complex value is zero if both of its parts are.
            let first = scanner.word().unwrap_or_default();
            let second = scanner.word().filter(|part| real(part) != Some(0.0));
            draft.zeros.add_cell(draft.pairs.len(), second.unwrap_or(first));
        }
        draft.pairs.push(pair);
    }
    draft.expect_entries(entries, draft.pairs.len(), scanner.line)?;
    draft.drop_zeros_of_a_full_table();
    Ok(())
}

/// Values come column by column. In a symmetric matrix each starts so far `below_diagonal`.
fn read_array(scanner: &mut Scanner, below_diagonal: Option<u32>, draft: &mut Draft) -> Result<()> {
    let n = draft.labels.len() as u32;
    for column in 0..n {
        for row in below_diagonal.map_or(0, |offset| column + offset)..n {
            if scanner.next_content(b"%").is_none() {
                let cause = format!("the file ends in column {} of {n}", column + 1);
                return Err(Truncated.at(scanner.line, cause));
            }
            let mut nonzero = false;
            while let Some(word) = scanner.clone().word() {
                nonzero |= real(word).ok_or_else(|| scanner.expected("a number"))? != 0.0;
                scanner.word();
            }
            draft.pairs.extend(nonzero.then_some((row, column)));
        }
    }
    match scanner.next_content(b"%") {
        Some(_) => Err(scanner.malformed("there are more values than the matrix holds")),
        None => Ok(()),
    }
}
