//! Graphviz's DOT. Attributes and ports are skipped.
//!
//! The parser is our own because graphviz-rust 0.9 refuses `a -- {b c}`, anonymous subgraphs and
//! names outside ASCII, and dot-parser is under the GPL.

mod lexer;

use std::borrow::Cow;
use std::ops::Range;

use lexer::{Lexer, Token};
use rustc_hash::FxHashMap;

use crate::Labels;
use crate::io::draft::Draft;
use crate::io::error::ErrorKind::{Malformed, ManyGraphs, TooLarge, Truncated};
use crate::io::error::{ReadError, Result};
use crate::io::names::Names;
use crate::io::text::not_utf8;
use crate::io::{Format, limits};

pub fn recognise(text: &[u8]) -> bool {
    Parser::new(text).and_then(|mut parser| parser.opening()).is_ok()
}

pub fn read(text: &[u8]) -> Result<Draft> {
    let mut parser = Parser::new(text)?;
    let directed = parser.opening()?;
    parser.statements(0)?;
    parser.accept(b';')?;
    match parser.next {
        Token::End => {}
        Token::Keyword("strict" | "graph" | "digraph") => {
            return Err(parser
                .lexer
                .error(ManyGraphs, "a second graph starts here, but only one can be used"));
        }
        _ => return Err(parser.expected("the end of the file")),
    }
    let mut draft = Draft::new(Format::Dot, Labels::named(parser.names.into_vec()), parser.pairs);
    (draft.dropped.direction, draft.dropped.weights) = (directed, parser.weights);
    Ok(draft)
}

/// One side of an edge: some nodes, or a subgraph.
enum Operand {
    /// A stretch of [`Parser::mentions`].
    Mentions(Range<usize>),
    /// A subgraph has the nodes of every block with its name and its parent.
    Subgraph(usize),
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    next: Token<'a>,
    names: Names<'a>,
    pairs: Vec<(u32, u32)>,
    /// The nodes in the order of their mentions, so that a subgraph is a range.
    mentions: Vec<u32>,
    /// The number of each named subgraph, by the number of its parent and its name.
    scopes: FxHashMap<(usize, Cow<'a, [u8]>), usize>,
    /// The subgraph that is being read. The graph itself is 0.
    scope: usize,
    scope_count: usize,
    subgraphs: FxHashMap<usize, Vec<Range<usize>>>,
    /// The pairs that edges between subgraphs have stood for, repeats included.
    expanded: usize,
    weights: bool,
}

impl<'a> Parser<'a> {
    fn new(text: &'a [u8]) -> Result<Self> {
        let mut lexer = Lexer::new(text);
        Ok(Self {
            next: lexer.token()?,
            lexer,
            names: Names::default(),
            pairs: Vec::new(),
            mentions: Vec::new(),
            scopes: FxHashMap::default(),
            scope: 0,
            scope_count: 0,
            subgraphs: FxHashMap::default(),
            expanded: 0,
            weights: false,
        })
    }

    /// Reads up to the first brace, and says whether the graph is directed.
    fn opening(&mut self) -> Result<bool> {
        if self.next == Token::Keyword("strict") {
            self.advance()?;
        }
        let Token::Keyword(kind @ ("graph" | "digraph")) = self.next else {
            return Err(self.expected("\"graph\" or \"digraph\""));
        };
        self.advance()?;
        self.optional_id()?;
        if self.next == Token::Mark(b'{') {
            Ok(kind == "digraph")
        } else {
            Err(self.expected("\"{\""))
        }
    }

    /// Reads a block, braces included.
    fn statements(&mut self, depth: usize) -> Result<()> {
        if depth > limits::NESTING {
            let cause = format!("subgraphs nest deeper than the limit of {}", limits::NESTING);
            return Err(self.lexer.error(TooLarge, cause));
        } else if !self.accept(b'{')? {
            return Err(self.expected("\"{\""));
        }
        while !self.accept(b'}')? {
            match self.next {
                Token::Mark(b';' | b',') => self.advance()?,
                Token::Keyword("graph" | "node" | "edge") => {
                    self.advance()?;
                    if self.next != Token::Mark(b'[') {
                        return Err(
                            self.expected("attributes (a node with a keyword's name needs quotes)")
                        );
                    }
                }
                _ => self.chain(depth)?,
            }
            self.attributes()?;
        }
        Ok(())
    }

    /// Reads nodes, a subgraph, edges between those, or an assignment.
    fn chain(&mut self, depth: usize) -> Result<()> {
        let first = self.optional_id()?;
        if first.is_some() && self.accept(b'=')? {
            return self.id().map(drop);
        }
        let mut from = self.operand(first, depth)?;
        while self.next == Token::EdgeOperator {
            self.advance()?;
            let first = self.optional_id()?;
            let to = self.operand(first, depth)?;
            self.join(&from, &to)?;
            from = to;
        }
        if depth == 0 && self.subgraphs.is_empty() {
            self.mentions.clear();
        }
        Ok(())
    }

    fn operand(&mut self, mut node: Option<Cow<'a, [u8]>>, depth: usize) -> Result<Operand> {
        let start = self.mentions.len();
        if node.is_none() {
            let name = match self.next {
                Token::Keyword("subgraph") => self.advance().and_then(|()| self.optional_id())?,
                Token::Mark(b'{') => None,
                _ => return Err(self.expected("a node, a subgraph or \"}\"")),
            };
            self.scope_count += 1;
            let (parent, is_named) = (self.scope, name.is_some());
            let scope = name.map_or(self.scope_count, |name| {
                *self.scopes.entry((parent, name)).or_insert(self.scope_count)
            });
            if !is_named || self.next == Token::Mark(b'{') {
                self.scope = scope;
                self.statements(depth + 1)?;
                self.scope = parent;
            }
            if is_named {
                self.subgraphs.entry(scope).or_default().push(start..self.mentions.len());
                return Ok(Operand::Subgraph(scope));
            }
        }
        while let Some(id) = node {
            self.mention(id)?;
            while self.accept(b':')? {
                self.id()?;
            }
            node = if self.accept(b',')? { self.optional_id()? } else { None };
        }
        Ok(Operand::Mentions(start..self.mentions.len()))
    }

    fn mention(&mut self, id: Cow<'a, [u8]>) -> Result<()> {
        let name = match &id {
            Cow::Borrowed(bytes) => str::from_utf8(bytes).map(Cow::Borrowed),
            Cow::Owned(bytes) => str::from_utf8(bytes).map(|name| name.to_owned().into()),
        };
        let name = name.map_err(|_| not_utf8(&id, self.lexer.line()))?;
        self.mentions.push(self.names.vertex(name));
        Ok(())
    }

    fn join(&mut self, from: &Operand, to: &Operand) -> Result<()> {
        let [from, to] = [from, to].map(|side| match side {
            Operand::Mentions(range) => std::slice::from_ref(range),
            Operand::Subgraph(scope) => &self.subgraphs[scope],
        });
        let members = |side: &[Range<usize>]| -> Cow<[u32]> {
            match side {
                [range] if range.len() == 1 => self.mentions[range.clone()].into(),
                _ => {
                    let mut all: Vec<_> = side
                        .iter()
                        .flat_map(|range| &self.mentions[range.clone()])
                        .copied()
                        .collect();
                    all.sort_unstable();
                    all.dedup();
                    all.into()
                }
            }
        };
        let gathered: usize = from.iter().chain(to).map(|range| range.len().max(1)).sum();
        let (from, to) = (members(from), members(to));
        self.expanded += from.len().saturating_mul(to.len()).max(gathered / 2);
        if self.expanded > limits::EDGES {
            return Err(self.lexer.error(
                TooLarge,
                format!("there are more edges than the limit of {}", limits::EDGES),
            ));
        }
        self.pairs.extend(from.iter().flat_map(|&u| to.iter().map(move |&v| (u, v))));
        Ok(())
    }

    fn attributes(&mut self) -> Result<()> {
        while self.accept(b'[')? {
            while !self.accept(b']')? {
                match &self.next {
                    Token::Id(text) => self.weights |= **text == *b"weight",
                    Token::Keyword(_) | Token::Mark(b'=' | b',' | b';') => {}
                    _ => return Err(self.expected("an attribute or \"]\"")),
                }
                self.advance()?;
            }
        }
        Ok(())
    }

    fn id(&mut self) -> Result<Cow<'a, [u8]>> {
        self.optional_id()?.ok_or_else(|| self.expected("a name"))
    }

    fn optional_id(&mut self) -> Result<Option<Cow<'a, [u8]>>> {
        let Token::Id(id) = &mut self.next else { return Ok(None) };
        let id = std::mem::take(id);
        self.advance().map(|()| Some(id))
    }

    fn accept(&mut self, mark: u8) -> Result<bool> {
        let found = matches!(self.next, Token::Mark(next) if next == mark);
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    fn advance(&mut self) -> Result<()> {
        self.next = self.lexer.token()?;
        Ok(())
    }

    fn expected(&self, what: &str) -> ReadError {
        let kind = if self.next == Token::End { Truncated } else { Malformed };
        self.lexer.error(kind, format!("expected {what}, found {}", self.next.shown()))
    }
}
