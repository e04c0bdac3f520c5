//! Formulas whose clauses are edges: a unit clause is a loop.
//!
//! If all literals are positive the models are the covers, and if all are negative they are the
//! independent sets. Model counters put part of the question in comments, so those are read too.

use std::collections::{BTreeMap, BTreeSet};

use super::dimacs::{Header, header};
use crate::io::draft::Draft;
use crate::io::error::ErrorKind::{Ambiguous, Malformed, Truncated};
use crate::io::error::Result;
use crate::io::text::{Scanner, vertex_index};
use crate::io::vertex_weights::exact;
use crate::io::{Format, LiteralWeights, VertexWeights};

const NO_GRAPH: &str = "so the formula is not a graph (monotone 2-CNF)";

pub fn read(text: &[u8]) -> Result<Draft> {
    let mut scanner = Scanner::new(text);
    let Header { entries, mut draft, .. } = header(&mut scanner, Format::Cnf)?;
    let n = draft.labels.len();
    let mut clause = Vec::new();
    let mut negative = None;
    // SATLIB's files end with a line "%".
    while scanner.next_content(b"cC#").is_some_and(|first| first != b'%') {
        while scanner.peek().is_some() {
            match literal(&mut scanner, n)? {
                None => {
                    let empty = || scanner.malformed(format!("a clause is empty, {NO_GRAPH}"));
                    draft.pairs.push(take_edge(&mut clause).ok_or_else(empty)?);
                }
                Some((_, sign)) if *negative.get_or_insert(sign) != sign => {
                    let cause = format!("there are positive and negative literals, {NO_GRAPH}");
                    return Err(scanner.malformed(cause));
                }
                _ if clause.len() == 2 => {
                    let cause = format!("a clause has more than two literals, {NO_GRAPH}");
                    return Err(scanner.malformed(cause));
                }
                Some((v, _)) => clause.push(v),
            }
        }
    }
    if clause.len() == 1 {
        return Err(Truncated.at(scanner.line, "the file ends inside a clause"));
    }
    draft.pairs.extend(take_edge(&mut clause));
    draft.expect_entries(entries, draft.pairs.len(), scanner.line)?;
    if negative == Some(true) {
        draft.notes.push("all literals are negative: the models are the independent sets".into());
    }
    if ["weight", "show", "ind"]
        .iter()
        .any(|word| memchr::memmem::find(text, word.as_bytes()).is_some())
    {
        draft.weights = Question::read(text, n)?.into_weights(n, negative == Some(true))?;
    }
    Ok(draft)
}

/// A vertex and whether it is negated, or `None` for the 0 that ends a list.
#[inline]
fn literal(scanner: &mut Scanner, vertices: usize) -> Result<Option<(u32, bool)>> {
    let start = scanner.clone();
    let word = scanner.word().unwrap_or_default();
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    match Scanner::new(digits).try_number().ok_or_else(|| start.expected("a literal"))? {
        0 => Ok(None),
        id => Ok(Some((vertex_index(id, vertices, scanner.line)?, digits.len() < word.len()))),
    }
}

fn take_edge(clause: &mut Vec<u32>) -> Option<(u32, u32)> {
    let edge = (*clause.first()?, *clause.last()?);
    clause.clear();
    Some(edge)
}

/// What the comments ask of a model counter.
#[derive(Default)]
struct Question {
    /// For each variable, the first line that weighs it, and the weights of true and of false.
    weights: BTreeMap<u32, (u64, [Option<String>; 2])>,
    /// The first line of a projection, and the variables that it keeps.
    projection: Option<(u64, BTreeSet<u32>)>,
}

impl Question {
    fn read(text: &[u8], vertices: usize) -> Result<Self> {
        let (mut question, mut scanner) = (Self::default(), Scanner::new(text));
        while scanner.next_content(b"0123456789-").is_some() {
            if scanner.peek() != Some(b'c') || scanner.word() != Some(b"c") {
                continue;
            }
            let mut word = scanner.word().unwrap_or_default();
            let is_directive = word == b"p";
            if is_directive {
                word = scanner.word().unwrap_or_default();
            }
            let numbered = scanner.clone().word().and_then(exact).is_some();
            match word {
                b"weight" if is_directive => {
                    let zero = scanner.malformed("0 is no literal, and has no weight");
                    let literal = literal(&mut scanner, vertices)?.ok_or(zero)?;
                    question.weigh(literal, &mut scanner)?;
                }
                // miniC2D lists the two weights of each variable in turn.
                b"weights" if numbered => {
                    for v in 0..vertices as u32 {
                        question.weigh((v, false), &mut scanner)?;
                        question.weigh((v, true), &mut scanner)?;
                    }
                }
                b"show" | b"ind" if numbered => {
                    let start = (scanner.line, BTreeSet::new());
                    let (_, kept) = question.projection.get_or_insert(start);
                    while scanner.peek().is_some() {
                        kept.extend(literal(&mut scanner, vertices)?.map(|(v, _)| v));
                    }
                }
                _ => {}
            }
        }
        Ok(question)
    }

    fn weigh(&mut self, (v, negated): (u32, bool), scanner: &mut Scanner) -> Result<()> {
        let start = scanner.clone();
        let weight = scanner.word().and_then(exact).ok_or_else(|| start.expected("a weight"))?;
        let (_, both) = self.weights.entry(v).or_insert((scanner.line, [None, None]));
        match both[usize::from(negated)].replace(weight.clone()) {
            Some(earlier) if earlier != weight => {
                Err(scanner.malformed(format!("this literal already has the weight {earlier}")))
            }
            _ => Ok(()),
        }
    }

    fn into_weights(self, vertices: usize, negative: bool) -> Result<Option<VertexWeights>> {
        if let Some((line, kept)) = self.projection.filter(|(_, kept)| kept.len() < vertices) {
            return Err(Malformed.at(line, format!(
                "this projects the models on {} of the {vertices} variables, and only whole models can be counted",
                kept.len()
            )));
        }
        let of_variable = |(v, (line, both)): (u32, (u64, [Option<String>; 2]))| {
            match both {
            [Some(mut in_cover), Some(mut out_of_cover)] => {
                if negative {
                    std::mem::swap(&mut in_cover, &mut out_of_cover);
                }
                Ok(LiteralWeights { vertex: v as usize, in_cover, out_of_cover })
            }
            _ => Err(Ambiguous.at(line, format!(
                "only one literal of variable {} has a weight w, and counters give the other 1 or 1 - w: weigh both",
                v + 1
            ))),
        }
        };
        let weights = self.weights.into_iter().map(of_variable).collect::<Result<Vec<_>>>()?;
        Ok((!weights.is_empty()).then_some(VertexWeights::Literals(weights)))
    }
}
