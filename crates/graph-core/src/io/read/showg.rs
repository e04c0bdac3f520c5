//! What nauty's `showg` and `listg` print: a title, then lists of neighbours, a matrix or edges.

use super::{adjacency_list, matrix, sized};
use crate::io::draft::Draft;
use crate::io::error::ErrorKind::{Malformed, ManyGraphs, Truncated};
use crate::io::error::Result;
use crate::io::text::{Scanner, content_lines, line_at};
use crate::io::{Format, ReadOptions};

/// The number of vertices, if `line` is a title such as `Graph 1, order 5.`
pub fn order(line: &[u8]) -> Option<usize> {
    let (_, order) = str::from_utf8(line.strip_prefix(b"Graph ")?).ok()?.split_once(", order ")?;
    order.strip_suffix('.')?.parse().ok()
}

pub fn read(text: &[u8]) -> Result<Draft> {
    let mut scanner = Scanner::new(text);
    scanner.next_content(b"");
    let untitled = || scanner.malformed("expected a title such as \"Graph 1, order 5.\"");
    let n = order(scanner.rest_of_line()).ok_or_else(untitled)?;
    let title_line = scanner.line;
    while scanner.next_content(b"").is_some() {
        if order(scanner.rest_of_line()).is_some() {
            let cause = "a second graph starts here: give the graphs in graph6, without showg";
            return Err(ManyGraphs.at(scanner.line, cause));
        }
    }
    let title = text.len() - text.trim_ascii_start().len();
    let body = [&text[..title], b"# ", &text[title..]].concat();
    let mut options = ReadOptions { format: Some(Format::Showg), ..ReadOptions::default() };
    options.header = Some(false);
    let first = content_lines(&body, b"#").next().unwrap_or_default();
    let draft = match Scanner::new(first).word() {
        _ if first.contains(&b':') && !body.trim_ascii_end().ends_with(b";") => {
            return Err(Truncated.at(scanner.line, "the file ends inside a list of neighbours"));
        }
        _ if first.contains(&b':') => {
            let lists = content_lines(&body, b"#").filter(|line| line.contains(&b':')).count();
            if lists < n {
                let cause = format!("the file ends after {lists} of the {n} vertices it promises");
                return Err(Truncated.at(line_at(text, text.len()), cause));
            }
            adjacency_list::read(&body, &options)
        }
        Some(size) if size == n.to_string().as_bytes() && size != first => sized::read(&body),
        _ => matrix::read(&body, &options),
    }?;
    match draft.labels.len() {
        found if found == n => Ok(Draft { format: Format::Showg, ..draft }),
        found => {
            Err(Malformed.at(title_line, format!("the order is {n}, but {found} vertices follow")))
        }
    }
}
