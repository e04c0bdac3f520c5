//! Lines, words and numbers of ASCII text, without allocation.

use quick_xml::events::Event;

use super::error::ErrorKind::{Malformed, TooLarge};
use super::error::{ReadError, Result};

/// A position in a text. It moves word by word within a line, and to the next line on request.
#[derive(Clone)]
pub(super) struct Scanner<'a> {
    rest: &'a [u8],
    /// The current line, from 1. It is 0 until the first call of `next_line`.
    pub line: u64,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { rest: text, line: 0 }
    }

    /// Moves to the start of the next line, if there is one.
    #[inline]
    pub fn next_line(&mut self) -> bool {
        if self.line > 0 {
            self.rest = match self.rest {
                [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] => rest,
                rest => memchr::memchr(b'\n', rest).map_or(&[], |end| &rest[end + 1..]),
            };
        }
        self.line += u64::from(!self.rest.is_empty());
        !self.rest.is_empty()
    }

    /// Moves to the next line that is not blank and starts with none of the `comments`.
    #[inline]
    pub fn next_content(&mut self, comments: &[u8]) -> Option<u8> {
        while self.next_line() {
            match self.peek() {
                Some(first) if first.is_ascii_digit() || !comments.contains(&first) => {
                    return Some(first);
                }
                _ => {}
            }
        }
        None
    }

    /// The first byte of the next word on this line.
    #[inline]
    pub fn peek(&mut self) -> Option<u8> {
        while let [first, rest @ ..] = self.rest {
            match first {
                b'\n' => break,
                _ if first.is_ascii_whitespace() => self.rest = rest,
                _ => return Some(*first),
            }
        }
        None
    }

    /// The next word on this line.
    #[inline]
    pub fn word(&mut self) -> Option<&'a [u8]> {
        self.peek()?;
        let end = self.rest.iter().position(u8::is_ascii_whitespace);
        self.rest.split_off(..end.unwrap_or(self.rest.len()))
    }

    /// The next word, if it is a whole number. Otherwise it stays unread.
    #[inline]
    pub fn try_number(&mut self) -> Option<u64> {
        self.peek();
        let (value, digits) = leading_number(self.rest)?;
        let rest = &self.rest[digits..];
        rest.first().is_none_or(u8::is_ascii_whitespace).then(|| {
            self.rest = rest;
            value
        })
    }

    /// The next word, which must be a whole number. `what` says what it stands for.
    #[inline]
    pub fn number(&mut self, what: &str) -> Result<u64> {
        self.try_number().ok_or_else(|| self.expected(what))
    }

    /// The next word, a vertex in `1..=vertices`, as an index from 0.
    #[inline]
    pub fn vertex(&mut self, vertices: usize) -> Result<u32> {
        let id = self.number("a vertex number")?;
        vertex_index(id, vertices, self.line)
    }

    /// What is left of this line, without the white space around it.
    pub fn rest_of_line(&self) -> &'a [u8] {
        self.rest[..memchr::memchr(b'\n', self.rest).unwrap_or(self.rest.len())].trim_ascii()
    }

    /// An error about the next word.
    #[cold]
    pub fn expected(&self, what: &str) -> ReadError {
        match self.clone().word() {
            Some(word) if word.len() > MOST_DIGITS && word.iter().all(u8::is_ascii_digit) => {
                TooLarge.at(self.line, format!("the number {} is past every limit", shown(word)))
            }
            Some(word) => self.malformed(format!("expected {what}, found {}", shown(word))),
            None => self.malformed(format!("expected {what}, but the line ends")),
        }
    }

    pub fn malformed(&self, cause: impl std::fmt::Display) -> ReadError {
        Malformed.at(self.line.max(1), cause)
    }
}

#[inline]
pub(super) fn vertex_index(id: u64, vertices: usize, line: u64) -> Result<u32> {
    #[cold]
    fn out_of_range(id: u64, vertices: usize, line: u64) -> ReadError {
        let numbering = if id == 0 { ", numbered from 1" } else { "" };
        let declared = format!("the header declares {vertices} vertices{numbering}");
        Malformed.at(line, format!("vertex {id} is out of range ({declared})"))
    }
    match id.wrapping_sub(1) {
        index if index < vertices as u64 => Ok(index as u32),
        _ => Err(out_of_range(id, vertices, line)),
    }
}

/// Any number of this many digits fits in a `u64`.
const MOST_DIGITS: usize = 19;

/// The value and length of the digits that `text` starts with.
///
/// Up to seven digits are read as one word, with no branch on their number: a loop over bytes
/// mispredicts its end wherever the lengths of ids vary.
#[inline]
pub(super) fn leading_number(text: &[u8]) -> Option<(u64, usize)> {
    const EACH_BYTE: u64 = u64::MAX / 255;
    if let Some(&bytes) = text.first_chunk() {
        let values = u64::from_le_bytes(bytes) ^ (EACH_BYTE * u64::from(b'0'));
        let above_nine = (values | values.wrapping_add(EACH_BYTE * 0x76)) & (EACH_BYTE * 0x80);
        let digits = above_nine.trailing_zeros() as usize / 8;
        if (1..8).contains(&digits) {
            let ones = values << (64 - 8 * digits);
            let twos = (ones.wrapping_mul(1 + (10 << 8)) >> 8) & 0x00ff_00ff_00ff_00ff;
            let fours = (twos.wrapping_mul(1 + (100 << 16)) >> 16) & 0x0000_ffff_0000_ffff;
            return Some((fours.wrapping_mul(1 + (10_000 << 32)) >> 32, digits));
        }
    }
    let (mut value, mut digits) = (0u64, 0);
    for byte in text.iter().take_while(|byte| byte.is_ascii_digit()) {
        value = value.wrapping_mul(10).wrapping_add(u64::from(byte - b'0'));
        digits += 1;
    }
    (1..=MOST_DIGITS).contains(&digits).then_some((value, digits))
}

/// Text from a file as it appears in a message: quoted, escaped and short.
pub(super) fn shown(text: impl AsRef<[u8]>) -> String {
    const LONGEST: usize = 60;
    let text = text.as_ref();
    let start = String::from_utf8_lossy(&text[..text.len().min(LONGEST)]);
    format!("{start:?}{}", if text.len() > LONGEST { "..." } else { "" })
}

/// The lines that are not blank and start with none of the `comments`, trimmed.
pub(super) fn content_lines<'a>(text: &'a [u8], comments: &[u8]) -> impl Iterator<Item = &'a [u8]> {
    let mut scanner = Scanner::new(text);
    std::iter::from_fn(move || scanner.next_content(comments).map(|_| scanner.rest_of_line()))
}

/// The first `count` lines of `text`.
pub(super) fn first_lines(text: &[u8], count: usize) -> &[u8] {
    memchr::memchr_iter(b'\n', text).nth(count - 1).map_or(text, |end| &text[..=end])
}

/// The number of the line that holds the byte at `offset`.
pub(super) fn line_at(text: &[u8], offset: usize) -> u64 {
    let before = &text[..offset.min(text.len().saturating_sub(1))];
    1 + memchr::memchr_iter(b'\n', before).count() as u64
}

pub(super) fn starts_with_any_case(text: &[u8], start: &str) -> bool {
    text.get(..start.len()).is_some_and(|found| found.eq_ignore_ascii_case(start.as_bytes()))
}

pub(super) fn utf8(text: &[u8], line: u64) -> Result<&str> {
    str::from_utf8(text).map_err(|_| not_utf8(text, line))
}

pub(super) fn not_utf8(text: &[u8], line: u64) -> ReadError {
    Malformed.at(
        line,
        format!(
            "{} is not UTF-8, though other text is: save the file in one encoding",
            shown(text)
        ),
    )
}

/// The value of a number in any spelling, such as `-3`, `1.5`, `1,5` or `2E+00`.
pub(super) fn real(text: impl AsRef<[u8]>) -> Option<f64> {
    let text = str::from_utf8(text.as_ref()).ok()?;
    if !text.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    text.parse().ok().or_else(|| text.replacen(',', ".", 1).parse().ok())
}

/// The text in UTF-8, from the encoding that XML declares, or else from Windows-1252.
///
/// A text that is partly UTF-8 stays as it is: one name in two encodings would become two vertices.
pub(super) fn decoded(text: Vec<u8>) -> Vec<u8> {
    let encoding = match declared_encoding(&text) {
        Some(declared) => declared,
        None if str::from_utf8(&text).is_ok() => return text,
        None if text.utf8_chunks().any(|chunk| !chunk.valid().is_ascii()) => return text,
        None => encoding_rs::WINDOWS_1252,
    };
    encoding.decode_without_bom_handling(&text).0.into_owned().into_bytes()
}

fn declared_encoding(text: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    let start =
        str::from_utf8(&text[..memchr::memchr(b'>', text.strip_prefix(b"<?xml")?)? + 6]).ok()?;
    let Ok(Event::Decl(declaration)) = quick_xml::Reader::from_str(start).read_event() else {
        return None;
    };
    let label = declaration.encoding()?.ok()?;
    // Python writes `latin-1`. UTF-16 has been undone along with its byte-order mark.
    let known = [label.to_string(), label.replace(['-', '_'], "")];
    let encoding =
        known.iter().find_map(|label| encoding_rs::Encoding::for_label(label.as_bytes()))?;
    Some(encoding.output_encoding()).filter(|&encoding| encoding != encoding_rs::UTF_8)
}

/// Undoes what editors and chats do to a text: lone carriage returns, and a code fence around it.
/// Every line keeps its number.
pub(super) fn tidy(text: &mut [u8]) {
    let mut from = 0;
    while let Some(found) = memchr::memchr(b'\r', &text[from..]) {
        from += found + 1;
        if !matches!(text[from..], [b'\n', ..] | [b'\r', b'\n', ..]) {
            text[from - 1] = b'\n';
        }
    }
    let fenced = text.trim_ascii();
    if fenced.starts_with(b"```") && fenced.ends_with(b"\n```") {
        let (opening, end) = (first_lines(fenced, 1).len() - 1, text.trim_ascii_end().len());
        let start = end - fenced.len();
        text[start..start + opening].fill(b' ');
        text[end - 3..end].fill(b' ');
    }
}

/// Refuses the start of a file that is plainly not text.
pub(super) fn expect_text(start: &[u8]) -> Result<()> {
    let start = &start[..start.len().min(4096)];
    let is_binary =
        |byte: &&u8| byte.is_ascii_control() && !byte.is_ascii_whitespace() && **byte != 0x1b;
    match start.iter().filter(is_binary).count() {
        count if count > 3 && count * 16 > start.len() => {
            Err(Malformed.at(1, "the file is binary data, or UTF-16 without a byte-order mark"))
        }
        _ => Ok(()),
    }
}
