//! GML: nested lists of keys and values. Only the ids, labels and ends in `graph` matter.

use std::borrow::Cow;

use crate::Labels;
use crate::io::draft::Draft;
use crate::io::error::ErrorKind::{self, Malformed, ManyGraphs, TooLarge, Truncated};
use crate::io::error::{ReadError, Result};
use crate::io::names::{Nodes, distinct_labels};
use crate::io::text::{line_at, not_utf8, shown};
use crate::io::vertex_weights::exact;
use crate::io::zeros::Zeros;
use crate::io::{Format, limits};

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Open,
    Close,
    End,
    Word(&'a [u8]),
    Quoted(&'a [u8]),
}

struct Parser<'a> {
    text: &'a [u8],
    at: usize,
}

/// Whether `graph [` comes after at most a few keys, such as `Creator`.
pub fn recognise(text: &[u8]) -> bool {
    let mut parser = Parser { text, at: 0 };
    let mut entries = std::iter::from_fn(|| parser.entry(0).ok()?).take(10);
    entries.any(|(key, value)| key.eq_ignore_ascii_case(b"graph") && value == Token::Open)
}

pub fn read(text: &[u8]) -> Result<Draft> {
    let mut parser = Parser { text, at: 0 };
    let mut graph = None;
    while let Some((key, value)) = parser.entry(0)? {
        if !key.eq_ignore_ascii_case(b"graph") || value != Token::Open {
            parser.skip(value, 1)?;
        } else if graph.is_some() {
            return Err(
                parser.error(ManyGraphs, "a second graph starts here, but only one can be used")
            );
        } else {
            graph = Some(parser.graph()?);
        }
    }
    graph.ok_or_else(|| parser.error(Malformed, "GML needs a list \"graph [ ... ]\""))
}

impl<'a> Parser<'a> {
    fn graph(&mut self) -> Result<Draft> {
        let (mut nodes, mut named, mut pairs) = (Nodes::default(), Vec::new(), Vec::new());
        let (mut directed, mut weights, mut vertex_weights) = (false, false, Vec::new());
        let mut zeros = Zeros::default();
        while let Some((key, value)) = self.entry(1)? {
            let start = self.at;
            match value {
                Token::Open if key.eq_ignore_ascii_case(b"node") => {
                    let [id, label, name, weight] =
                        self.fields(["id", "label", "name", "weight"])?;
                    let id = self.id(id.or(label).or(name), "a node has no id")?;
                    let twice =
                        || self.error(Malformed, format!("node {} is declared twice", shown(id)));
                    let v = nodes.declare(id.into()).ok_or_else(twice)?;
                    vertex_weights.extend(weight.and_then(exact).map(|weight| (v, weight)));
                    let label = label.or(name).and_then(|label| str::from_utf8(label).ok());
                    named.extend(
                        label.filter(|label| !label.is_empty()).map(|label| (v, unescaped(label))),
                    );
                }
                Token::Open if key.eq_ignore_ascii_case(b"edge") => {
                    let [source, target, weight, value] =
                        self.fields(["source", "target", "weight", "value"])?;
                    let mut end = |id| {
                        Ok::<_, ReadError>(nodes.mention(
                            self.id(id, "an edge lacks its source or target")?.into(),
                            start,
                        ))
                    };
                    pairs.push((end(source)?, end(target)?));
                    weights |= weight.or(value).is_some();
                    zeros.add_stated(weight.or(value).unwrap_or_default());
                }
                Token::Word(b"1") if key == b"directed" => directed = true,
                _ => self.skip(value, 2)?,
            }
        }
        let ids = nodes.into_ids(|offset| line_at(self.text, offset))?;
        let has_names = !named.is_empty();
        let labels = distinct_labels(named, ids.len());
        let note = (has_names && labels.is_none())
            .then_some("labels are missing or repeat, so vertices go by id");
        let mut draft =
            Draft::new(Format::Gml, labels.unwrap_or_else(|| Labels::named(ids)), pairs);
        draft.notes.extend(note.map(String::from));
        (draft.dropped.direction, draft.dropped.weights) = (directed, weights);
        draft.zeros = zeros;
        draft.weigh(vertex_weights);
        Ok(draft)
    }

    fn id(&self, value: Option<&'a [u8]>, missing: &str) -> Result<&'a str> {
        let value = value.ok_or_else(|| self.error(Malformed, missing))?;
        str::from_utf8(value).map_err(|_| not_utf8(value, line_at(self.text, self.at)))
    }

    /// Reads the rest of a node or an edge, and gives the values of `keys`.
    fn fields<const N: usize>(&mut self, keys: [&str; N]) -> Result<[Option<&'a [u8]>; N]> {
        let mut values = [None; N];
        while let Some((key, value)) = self.entry(2)? {
            let wanted = keys.iter().position(|wanted| key.eq_ignore_ascii_case(wanted.as_bytes()));
            match (wanted, value) {
                (Some(index), Token::Word(text) | Token::Quoted(text)) => {
                    values[index] = Some(text)
                }
                (_, Token::Open) if key.eq_ignore_ascii_case(b"graph") => {
                    return Err(self.error(Malformed, "a graph inside a node or edge is not read"));
                }
                _ => self.skip(value, 3)?,
            }
        }
        Ok(values)
    }

    /// Reads the rest of `value`, whose entries are at `depth` if it is a list.
    fn skip(&mut self, value: Token, depth: usize) -> Result<()> {
        if value == Token::Open {
            if depth > limits::NESTING {
                return Err(self.error(
                    TooLarge,
                    format!("lists nest deeper than the limit of {}", limits::NESTING),
                ));
            }
            while let Some((_, inner)) = self.entry(depth)? {
                self.skip(inner, depth + 1)?;
            }
        }
        Ok(())
    }

    /// The next key and value of a list, or `None` at its end.
    fn entry(&mut self, depth: usize) -> Result<Option<(&'a [u8], Token<'a>)>> {
        let cut_short =
            |parser: &Self| parser.error(Truncated, "the file ends before its lists are closed");
        let key = match self.token()? {
            Token::End if depth == 0 => return Ok(None),
            Token::Close if depth > 0 => return Ok(None),
            Token::End => return Err(cut_short(self)),
            Token::Word(key) if key[0].is_ascii_alphabetic() || key[0] == b'_' => key,
            Token::Word(found) | Token::Quoted(found) => {
                return Err(
                    self.error(Malformed, format!("expected a GML key, found {}", shown(found)))
                );
            }
            Token::Open | Token::Close => {
                return Err(self.error(Malformed, "expected a GML key, found a bracket"));
            }
        };
        match self.token()? {
            Token::End => Err(cut_short(self)),
            Token::Close => {
                Err(self.error(Malformed, format!("the key {} has no value", shown(key))))
            }
            value => Ok(Some((key, value))),
        }
    }

    fn token(&mut self) -> Result<Token<'a>> {
        loop {
            let rest = self.text[self.at..].trim_ascii_start();
            self.at = self.text.len() - rest.len();
            let (token, length) = match rest {
                [] => (Token::End, 0),
                [b'[', ..] => (Token::Open, 1),
                [b']', ..] => (Token::Close, 1),
                [b'#', ..] => {
                    self.at += memchr::memchr(b'\n', rest).unwrap_or(rest.len());
                    continue;
                }
                [b'"', inside @ ..] => {
                    let end = closing_quote(inside).ok_or_else(|| {
                        self.error(Truncated, "a quote opens here and does not close")
                    })?;
                    (Token::Quoted(&inside[..end]), end + 2)
                }
                _ => {
                    let ends_word =
                        |byte: &u8| byte.is_ascii_whitespace() || b"[]\"".contains(byte);
                    let end = rest.iter().position(ends_word).unwrap_or(rest.len());
                    (Token::Word(&rest[..end]), end)
                }
            };
            self.at += length;
            return Ok(token);
        }
    }

    fn error(&self, kind: ErrorKind, cause: impl std::fmt::Display) -> ReadError {
        kind.at(line_at(self.text, self.at), cause)
    }
}

/// GML has no backslash escapes, but some programs write `\"` and `\\`. Before a line end, it closes.
fn closing_quote(text: &[u8]) -> Option<usize> {
    memchr::memchr_iter(b'"', text).find(|&at| {
        text[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 0
            || matches!(text[at + 1..], [] | [b'\r' | b'\n', ..] | [b' ', b']', ..])
    })
}

fn unescaped(label: &str) -> String {
    quick_xml::escape::unescape(label).unwrap_or(Cow::Borrowed(label)).into_owned()
}
