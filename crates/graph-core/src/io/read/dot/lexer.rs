//! The tokens of DOT.

use std::borrow::Cow;

use crate::io::error::ErrorKind::{self, Malformed, Truncated};
use crate::io::error::{ReadError, Result};
use crate::io::text::{line_at, shown};

#[derive(Clone, PartialEq)]
pub enum Token<'a> {
    Id(Cow<'a, [u8]>),
    /// In lower case.
    Keyword(&'static str),
    /// `--` or `->`.
    EdgeOperator,
    Mark(u8),
    End,
}

impl Token<'_> {
    pub fn shown(&self) -> String {
        match self {
            Self::Id(text) => shown(text),
            Self::Keyword(word) => shown(word),
            Self::EdgeOperator => "an edge".into(),
            Self::Mark(mark) => shown([*mark]),
            Self::End => "the end of the file".into(),
        }
    }
}

const KEYWORDS: [&str; 6] = ["strict", "graph", "digraph", "subgraph", "node", "edge"];

pub struct Lexer<'a> {
    text: &'a [u8],
    rest: &'a [u8],
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, rest: text }
    }

    pub fn line(&self) -> u64 {
        line_at(self.text, self.text.len() - self.rest.len())
    }

    pub fn error(&self, kind: ErrorKind, cause: impl std::fmt::Display) -> ReadError {
        kind.at(self.line(), cause)
    }

    pub fn token(&mut self) -> Result<Token<'a>> {
        self.skip_comments()?;
        let is_letter =
            |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
        let (token, length) = match self.rest {
            [] => (Token::End, 0),
            [b'-', b'-' | b'>', ..] => (Token::EdgeOperator, 2),
            [mark @ (b'{' | b'}' | b'[' | b']' | b';' | b',' | b':' | b'='), ..] => {
                (Token::Mark(*mark), 1)
            }
            [b'"', ..] => return self.joined_strings().map(Token::Id),
            [b'<', ..] => {
                let length = self.html_length()?;
                (Token::Id(self.rest[1..length - 1].into()), length)
            }
            [b'-', b'0'..=b'9' | b'.', ..] | [b'0'..=b'9' | b'.', ..] => {
                let more =
                    self.rest[1..].iter().take_while(|byte| is_letter(byte) || **byte == b'.');
                let length = 1 + more.count();
                (Token::Id(self.rest[..length].into()), length)
            }
            [first, ..] if is_letter(first) => {
                let word =
                    &self.rest[..self.rest.iter().take_while(|byte| is_letter(byte)).count()];
                let keyword =
                    KEYWORDS.into_iter().find(|known| word.eq_ignore_ascii_case(known.as_bytes()));
                (keyword.map_or(Token::Id(word.into()), Token::Keyword), word.len())
            }
            [other, ..] => {
                return Err(self.error(
                    Malformed,
                    format!("{} must be inside quotes in DOT", shown([*other])),
                ));
            }
        };
        self.rest = &self.rest[length..];
        Ok(token)
    }

    fn skip_comments(&mut self) -> Result<()> {
        loop {
            self.rest = self.rest.trim_ascii_start();
            let length = match self.rest {
                [b'#', ..] | [b'/', b'/', ..] => {
                    memchr::memchr(b'\n', self.rest).unwrap_or(self.rest.len())
                }
                [b'/', b'*', inside @ ..] => match memchr::memmem::find(inside, b"*/") {
                    Some(end) => end + 4,
                    None => return Err(self.unclosed("a comment")),
                },
                _ => return Ok(()),
            };
            self.rest = &self.rest[length..];
        }
    }

    /// Quoted strings with `+` between them.
    fn joined_strings(&mut self) -> Result<Cow<'a, [u8]>> {
        let mut text = self.string()?;
        while let [b'+', rest @ ..] = self.skip_comments().map(|()| self.rest)? {
            self.rest = rest;
            self.skip_comments()?;
            if !self.rest.starts_with(b"\"") {
                return Err(self.error(Malformed, "expected a quoted string after \"+\""));
            }
            let more = self.string()?;
            text.to_mut().extend_from_slice(&more);
        }
        Ok(text)
    }

    fn string(&mut self) -> Result<Cow<'a, [u8]>> {
        let mut unescaped = Vec::new();
        let mut rest = &self.rest[1..];
        loop {
            let stop =
                memchr::memchr2(b'"', b'\\', rest).ok_or_else(|| self.unclosed("a quote"))?;
            let (plain, special) = rest.split_at(stop);
            if special[0] == b'"' {
                self.rest = &special[1..];
                return Ok(if unescaped.is_empty() {
                    plain.into()
                } else {
                    [&unescaped, plain].concat().into()
                });
            }
            let (meaning, length): (&[u8], _) = match special {
                [_, b'"' | b'\\', ..] => (&special[1..2], 2),
                [_, b'\n', ..] => (b"", 2),
                [_, b'\r', b'\n', ..] => (b"", 3),
                _ => (b"\\", 1),
            };
            unescaped.extend(plain.iter().chain(meaning));
            rest = &special[length..];
        }
    }

    fn html_length(&self) -> Result<usize> {
        let mut depth = 0;
        let last = memchr::memchr2_iter(b'<', b'>', self.rest).find(|&at| {
            depth += if self.rest[at] == b'<' { 1i64 } else { -1 };
            depth == 0
        });
        last.map(|at| at + 1).ok_or_else(|| self.unclosed("an HTML string"))
    }

    fn unclosed(&self, what: &str) -> ReadError {
        self.error(Truncated, format!("{what} opens here and does not close"))
    }
}
