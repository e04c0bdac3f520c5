//! Telling the formats that announce themselves. The others are left to `untagged`.

use super::{dimacs, dot, edge_list, gml, graph6, json, planar_code, showg, sif};
use crate::io::Format;
use crate::io::error::Result;
use crate::io::source::Source;
use crate::io::text::{content_lines, starts_with_any_case};

/// The format of many graphs that the file starts in, if any. It waits for no more than one line.
pub fn stream(source: &mut Source, hint: Option<Format>) -> Result<Option<Format>> {
    let start = planar_code::START;
    while source.buffer.len() < start.len() && start.starts_with(&source.buffer) && source.fill()? {
    }
    if source.buffer.starts_with(start) || hint == Some(Format::PlanarCode) {
        return Ok(Some(Format::PlanarCode));
    }
    let is_code = |byte: &u8| graph6::is_code(&[*byte]) || b">:68<\r".contains(byte);
    let (mut start, mut end) = (0, 0);
    loop {
        for byte in &source.buffer[end..] {
            if start == end && byte.is_ascii_whitespace() {
                start += 1;
            } else if !is_code(byte) {
                break;
            }
            end += 1;
        }
        if end < source.buffer.len() || !source.fill()? {
            break;
        }
    }
    let whole_line = source.buffer.get(end).is_none_or(|&next| next == b'\n');
    // A title such as "Graphs" is also a graph of 8 vertices.
    let titled = matches!(hint, Some(Format::Csv | Format::AdjacencyList | Format::Sif));
    Ok((whole_line && !titled && graph6::fits(&source.buffer[start..end]))
        .then_some(Format::Graph6))
}

/// The format that the first lines name, if they name one.
pub fn by_keywords(text: &[u8], hint: Option<Format>) -> Option<Format> {
    let starts =
        |line: &[u8], words: &[&str]| words.iter().any(|word| starts_with_any_case(line, word));
    let first = text.trim_ascii_start();
    if starts(first, &["%%MatrixMarket", "%MatrixMarket", "%% MatrixMarket", "% MatrixMarket m"]) {
        Some(Format::MatrixMarket)
    } else if let Some(format) = dimacs::recognise(text) {
        Some(format)
    } else if starts(first, &["<?xml", "<!", "<graph", "<gexf", "<html", "<svg"]) {
        Some(Format::GraphMl)
    } else if content_lines(text, b"%#")
        .take(5)
        .any(|line| starts(line, &["*vertices", "*network"]))
    {
        Some(Format::Pajek)
    } else if dot::recognise(text) {
        Some(Format::Dot)
    } else if gml::recognise(text) {
        Some(Format::Gml)
    } else if json::recognise(text) {
        Some(Format::Json)
    } else if content_lines(text, b"").next().and_then(showg::order).is_some() {
        Some(Format::Showg)
    } else if edge_list::announces_itself(text) {
        Some(Format::EdgeList)
    } else if hint.is_none() && sif::recognise(text) {
        Some(Format::Sif)
    } else {
        // Lines of single words are no other format, so the fault is best told as graph6's.
        let is_code = |line| match graph6::payload(line) {
            [b':' | b';' | b'&', code @ ..] | code => graph6::is_code(code),
        };
        let mut lines = content_lines(text, b"").take(5);
        let damaged = hint.is_none_or(Format::holds_many);
        (damaged && lines.all(is_code)).then_some(Format::Graph6)
    }
}
