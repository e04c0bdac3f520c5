//! Formats that are not read, and would pass for edge lists.

use rustc_hash::FxHashSet;

use crate::io::error::ErrorKind::Malformed;
use crate::io::error::Result;
use crate::io::text::{Scanner, starts_with_any_case};

pub fn refuse(text: &[u8]) -> Result<()> {
    let name = match text.trim_ascii_start() {
        [b'{', b'"' | b'\r' | b'\n' | b' ' | b'}', ..]
        | [b'[', b'[' | b'{' | b'(' | b'\r' | b'\n' | b' ' | b']', ..] => "JSON",
        start if starts_with_any_case(start, "nodedef>") => "GDF",
        start if is_dl(start) => "UCINET's DL",
        _ if is_tgf(text) => "the Trivial Graph Format",
        _ => return Ok(()),
    };
    Err(Malformed.at(1, format!("this looks like {name}, which is not read: write an edge a line")))
}

fn is_dl(start: &[u8]) -> bool {
    let is_filled = |byte: &u8| !byte.is_ascii_whitespace() && *byte != b',';
    let packed: Vec<_> = start.iter().copied().take(40).filter(is_filled).collect();
    ["dln=", "dlnr="].iter().any(|header| starts_with_any_case(&packed, header))
}

/// Whether there are distinct ids with labels, a line `#`, and edges between those ids.
fn is_tgf(text: &[u8]) -> bool {
    let is_divider = |at: usize| matches!(text[at + 2..], [b'\r' | b'\n', ..]);
    let Some(end) = memchr::memmem::find_iter(text, b"\n#").find(|&at| is_divider(at)) else {
        return false;
    };
    let (mut nodes, mut edges) = (Scanner::new(&text[..end]), Scanner::new(&text[end..]));
    let (mut ids, mut labels) = (FxHashSet::default(), Vec::new());
    while nodes.next_content(b"#%").is_some() {
        if !ids.insert(nodes.word()) {
            return false;
        }
        labels.push(nodes.word());
    }
    let has_edges = edges.clone().next_content(b"#%").is_some();
    while edges.next_content(b"#%").is_some() {
        if !ids.contains(&edges.word()) || !ids.contains(&edges.word()) {
            return false;
        }
    }
    has_edges && !labels.iter().any(|label| ids.contains(label))
}
