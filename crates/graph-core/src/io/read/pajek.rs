//! Pajek's `.net`, and the network of a `.paj` project.

use crate::io::Format;
use crate::io::draft::Draft;
use crate::io::error::ErrorKind::{ManyGraphs, Truncated};
use crate::io::error::Result;
use crate::io::names::distinct_labels;
use crate::io::text::{Scanner, real, shown};
use crate::io::vertex_weights::exact;

const COMMENTS: &[u8] = b"%#";

pub fn read(text: &[u8]) -> Result<Draft> {
    let mut scanner = Scanner::new(text);
    // Titles and descriptions come first.
    while next_section(&mut scanner).is_some_and(|section| section != "*vertices") {}
    let mut start = scanner.clone();
    let vertices = start.number("\"*Vertices\" and their number")?;
    let mut draft = Draft::declared(Format::Pajek, 1, vertices, scanner.line)?;
    let n = draft.labels.len();
    let first_mode = start.try_number().filter(|&rows| 0 < rows && rows < vertices);

    let (mut named, mut weights, mut listed) = (Vec::new(), Vec::new(), 0);
    while next_entry(&mut scanner) {
        let v = scanner.vertex(n)?;
        listed += 1;
        weights.extend(weight(scanner.rest_of_line()).map(|weight| (v, weight)));
        named.extend(label(scanner.rest_of_line()).map(|name| (v, name.to_owned())));
    }
    let has_names = !named.is_empty();
    match distinct_labels(named, n) {
        Some(labels) => draft.labels = labels,
        None if has_names => {
            draft.notes.push("names are missing or repeat, so vertices go by number".into())
        }
        None => {}
    }

    let mut has_edges = false;
    while let Some(section) = next_section(&mut scanner) {
        match &*section {
            "*edges" | "*arcs" | "*edgeslist" | "*arcslist" => {
                let before = draft.pairs.len();
                read_edges(&mut scanner, section.ends_with("list"), &mut draft)?;
                draft.dropped.direction |=
                    section.starts_with("*arcs") && draft.pairs.len() > before;
            }
            "*matrix" => read_matrix(&mut scanner, first_mode, &mut draft)?,
            "*partition" | "*vector" | "*permutation" | "*cluster" | "*hierarchy" | "*network"
            | "*vertices" => {
                expect_no_second_network(scanner.clone(), section.clone())?;
                if weights.is_empty() {
                    weights = first_vector(scanner.clone(), section, n).unwrap_or_default();
                }
                break;
            }
            "*description" | "*date" => continue,
            _ => {
                return Err(scanner.malformed(format!("the section {} is unknown", shown(section))));
            }
        }
        has_edges = true;
    }
    if !has_edges && listed < n {
        return Err(Truncated.at(scanner.line, "the network ends before its *Edges or *Arcs"));
    } else if !has_edges {
        draft.notes.push("there is no *Edges or *Arcs, so the graph has no edges".into());
    }
    draft.weigh(weights);
    Ok(draft)
}

/// Moves past the next keyword that starts with a star, and gives it in lower case.
fn next_section(scanner: &mut Scanner) -> Option<String> {
    while scanner.next_content(COMMENTS)? != b'*' {}
    Some(String::from_utf8_lossy(scanner.word()?).to_lowercase())
}

/// Moves to the next line if it belongs to the same section.
fn next_entry(scanner: &mut Scanner) -> bool {
    let mut ahead = scanner.clone();
    let found = ahead.next_content(COMMENTS).is_some_and(|first| first != b'*');
    if found {
        *scanner = ahead;
    }
    found
}

fn label(rest: &[u8]) -> Option<&str> {
    let name = match rest {
        [b'"', quoted @ ..] => quoted.split(|&byte| byte == b'"').next(),
        _ => Scanner::new(rest).word(),
    };
    str::from_utf8(name?).ok().filter(|name| !name.is_empty())
}

/// The number after the word `weight`, past a vertex's label.
fn weight(rest: &[u8]) -> Option<String> {
    let mut words = Scanner::new(rest.rsplit(|&byte| byte == b'"').next()?);
    if !rest.starts_with(b"\"") {
        words.word();
    }
    while words.word()? != b"weight" {}
    exact(words.word()?)
}

/// A project gives weights as a `*Vector`, with a number for each vertex.
fn first_vector(
    mut scanner: Scanner,
    mut section: String,
    vertices: usize,
) -> Option<Vec<(u32, String)>> {
    while section != "*vector" {
        section = next_section(&mut scanner)?;
    }
    next_section(&mut scanner).filter(|section| section == "*vertices")?;
    let mut weights = Vec::new();
    while next_entry(&mut scanner) {
        weights.push((weights.len() as u32, exact(scanner.rest_of_line())?));
    }
    (weights.len() == vertices).then_some(weights)
}

fn read_edges(scanner: &mut Scanner, lists: bool, draft: &mut Draft) -> Result<()> {
    let n = draft.labels.len();
    while next_entry(scanner) {
        let from = scanner.vertex(n)?;
        if lists {
            while scanner.peek().is_some() {
                draft.pairs.push((from, scanner.vertex(n)?));
            }
        } else {
            draft.pairs.push((from, scanner.vertex(n)?));
            draft.dropped.weights |= scanner.peek().is_some();
            draft.zeros.add_stated(scanner.word().unwrap_or_default());
        }
    }
    Ok(())
}

/// In a two-mode network, the rows are the `first_mode` and the columns are the other vertices.
fn read_matrix(scanner: &mut Scanner, first_mode: Option<u64>, draft: &mut Draft) -> Result<()> {
    let n = draft.labels.len() as u64;
    let (rows, first_column) = first_mode.map_or((n, 0), |rows| (rows, rows));
    let columns = n - first_column;
    let mut cells = 0;
    while next_entry(scanner) {
        while let Some(word) = scanner.word() {
            let value = real(word).ok_or_else(|| {
                scanner.malformed(format!("expected a number, found {}", shown(word)))
            })?;
            if cells == rows * columns {
                return Err(scanner.malformed("there are more values than the matrix holds"));
            } else if value != 0.0 {
                draft
                    .pairs
                    .push(((cells / columns) as u32, (first_column + cells % columns) as u32));
            }
            cells += 1;
        }
    }
    if cells < rows * columns {
        let cause = format!("the matrix ends after {cells} of its {rows} by {columns} values");
        return Err(Truncated.at(scanner.line, cause));
    }
    Ok(())
}

/// The other objects of a project have `*Vertices` too, but only a network has edges.
fn expect_no_second_network(mut scanner: Scanner, mut section: String) -> Result<()> {
    while !["*network", "*edges", "*arcs", "*matrix"].iter().any(|word| section.starts_with(word)) {
        let Some(next) = next_section(&mut scanner) else { return Ok(()) };
        section = next;
    }
    Err(ManyGraphs.at(scanner.line, "a second network is here, but only one can be used"))
}
