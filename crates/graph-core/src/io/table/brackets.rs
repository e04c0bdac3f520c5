//! The tuples, lists and dictionaries that Python prints.

use crate::io::text::content_lines;

/// The cell that `text` starts with, and what follows its separator. Python's tuples and
/// dictionaries are not quoted, so brackets keep a cell together.
pub fn split_cell(text: &str, is_separator: impl Fn(char) -> bool) -> (&str, &str) {
    // Most cells are plain up to their separator, and bytes are quicker to test than characters.
    let is_plain = |byte: u8| matches!(byte, b'-'..=b':' | b'A'..=b'z');
    let mut rest = &text[text.bytes().position(|byte| !is_plain(byte)).unwrap_or(text.len())..];
    while let Some((at, found)) =
        rest.char_indices().find(|&(_, c)| is_separator(c) || matches!(c, '(' | '{'))
    {
        let end = text.len() - rest.len() + at;
        if is_separator(found) {
            return (&text[..end], &text[end + found.len_utf8()..]);
        }
        rest = &rest[at + bracketed(&rest.as_bytes()[at..]).unwrap_or(1)..];
    }
    (text, "")
}

/// The length of the brackets that `text` starts with, if they close soon enough.
pub fn bracketed(text: &[u8]) -> Option<usize> {
    const LONGEST: usize = 1 << 12;
    let (open, close) = [(b'(', b')'), (b'{', b'}'), (b'[', b']')]
        .into_iter()
        .find(|(open, _)| text.first() == Some(open))?;
    let mut depth = 0;
    let last = memchr::memchr2_iter(open, close, &text[..text.len().min(LONGEST)]).find(|&at| {
        depth += if text[at] == open { 1 } else { -1 };
        depth == 0
    });
    last.map(|at| at + 1)
}

/// The text without the brackets around each of its lines, if each is a tuple or a list.
pub fn unwrapped(text: &[u8]) -> Option<Vec<u8>> {
    fn inside(line: &[u8]) -> Option<&[u8]> {
        let line = line.strip_suffix(b",").unwrap_or(line);
        (bracketed(line) == Some(line.len())).then(|| &line[1..line.len() - 1])
    }
    let lines = || content_lines(text, b"#%");
    lines().try_for_each(|line| inside(line).map(drop))?;
    let is_flat = lines().all(|line| !line[1..].iter().any(|byte| b"([{\"\\".contains(byte)));
    // One line of pairs may be an edge between two tuples, or two edges.
    lines().nth(usize::from(!is_flat))?;
    let requoted = |&byte: &u8| if is_flat && byte == b'\'' { b'"' } else { byte };
    let mut bare = Vec::with_capacity(text.len());
    for line in text.split(|&byte| byte == b'\n') {
        bare.extend(inside(line.trim_ascii()).unwrap_or(line).iter().map(requoted));
        bare.push(b'\n');
    }
    Some(bare)
}
