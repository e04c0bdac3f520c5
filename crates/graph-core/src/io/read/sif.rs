//! Cytoscape's simple interaction format: a vertex, a kind of interaction, and its partners.

use super::edge_list::header::named_ends;
use crate::Labels;
use crate::io::Format;
use crate::io::draft::Draft;
use crate::io::error::ErrorKind::Malformed;
use crate::io::error::Result;
use crate::io::names::{Names, composed};
use crate::io::table::Table;
use crate::io::text::{Scanner, content_lines};

/// Whether the first lines have only the interactions that Cytoscape's manual lists, each with
/// one partner. A fourth word could be a weight.
pub fn recognise(text: &[u8]) -> bool {
    let is_known = |word: Option<&[u8]>| {
        matches!(word, Some(b"pp" | b"pd" | b"pr" | b"rc" | b"cr" | b"gl" | b"pm" | b"mp"))
    };
    let lines = content_lines(text, b"#").take(20).map(|line| {
        let mut words = Scanner::new(line);
        [(); 4].map(|()| words.word())
    });
    let mut linked = lines.filter(|words| words[1].is_some()).peekable();
    linked.peek().is_some()
        && linked.all(|[_, kind, to, more]| is_known(kind) && to.is_some() && more.is_none())
}

pub fn read(text: &[u8]) -> Result<Draft> {
    // Names may hold spaces if there are tabs.
    let table = Table::parse(text, text.contains(&b'\t').then_some(b'\t'))?;
    let (mut names, mut pairs) = (Names::default(), Vec::new());
    let is_header = |row| named_ends(row).is_some_and(|(ends, _)| ends == [0, 2]);
    let is_used = |name| table.rows().skip(1).any(|row| row.cells().any(|cell| cell == name));
    let header = table.rows().next().filter(|&row| is_header(row) && !is_used(row.cell(1)));
    for row in table.rows().skip(usize::from(header.is_some())) {
        if row.width() == 2 || row.cell(0).is_empty() {
            let cause = "is neither a lone vertex, nor a vertex, an interaction and partners";
            return Err(Malformed.at(row.line(), format!("{} {cause}", row.shown())));
        }
        let from = names.vertex(composed(row.cell(0)));
        let partners = row.cells().skip(2).filter(|name| !name.is_empty());
        pairs.extend(partners.map(|name| (from, names.vertex(composed(name)))));
    }
    // A name with a space in it puts one of its words among the interactions, or the reverse.
    if let Some(row) = table.rows().find(|row| row.width() > 2 && names.contains(row.cell(1))) {
        let cause = "has a vertex where its interaction should be: put tabs between the cells";
        return Err(Malformed.at(row.line(), format!("{} {cause}", row.shown())));
    }
    let mut draft = Draft::new(Format::Sif, Labels::named(names.into_vec()), pairs);
    draft.dropped.heading_rows = usize::from(header.is_some());
    Ok(draft)
}
