//! Weights from the command line, from a file of their own, or from the graph's file.

use std::io::Read;
use std::path::Path;

use vsets_counting::{Rational, Sets, Weights, parse_weight};
use vsets_graph_core::io::{VertexWeights, read_weights};

use crate::failure::{Failure, Outcome};
use crate::input::{self, Input};
use crate::session::Session;

/// Weights that do not yet belong to a graph.
pub enum Source {
    Fixed(Weights),
    File { name: String, bytes: Vec<u8> },
    Graph,
}

impl Source {
    pub fn read(path: &Path) -> Outcome<Self> {
        let (name, mut bytes) = (input::file_name(path), Vec::new());
        let read = input::open(path)?.read_to_end(&mut bytes);
        read.map_err(|error| Failure::input(format!("{name}: {error}")))?;
        Ok(Self::File { name, bytes })
    }

    /// The weights of this graph's sets. A vertex that is not listed weighs one.
    pub fn of(&self, input: &Input, sets: Sets, session: &Session) -> Outcome<Weights> {
        let parse = |text: &str| parse_weight(text).map_err(Failure::input);
        let (n, one) = (input.labels.len(), || Rational::from_integer(1.into()));
        match (self, &input.weights) {
            (Self::Fixed(Weights::Unit) | Self::Graph, Some(VertexWeights::Literals(literals)))
                if matches!(sets, Sets::Covers | Sets::IndependentSets) =>
            {
                let mut weights = vec![[one(), one()]; n];
                for it in literals {
                    weights[it.vertex] = [parse(&it.in_cover)?, parse(&it.out_of_cover)?];
                    weights[it.vertex].rotate_left(usize::from(sets != Sets::Covers));
                }
                Ok(Weights::InAndOut(weights))
            }
            (_, Some(VertexWeights::Literals(_))) => Err(Failure::input(
                "this formula has weights of its own, which go with its covers or independent sets \
                 and with no other weights; remove its `c p weight` lines to ask something else",
            )),
            (Self::Graph, Some(VertexWeights::Optional(listed))) => {
                let mut weights = vec![one(); n];
                for (v, weight) in listed {
                    weights[*v] = parse(weight)?;
                }
                Ok(Weights::PerVertex(weights))
            }
            (Self::Graph, None) => {
                Err(Failure::input("--file-weights: the graph's file has no vertex weights"))
            }
            (Self::Fixed(weights), dropped) => {
                if dropped.is_some() {
                    session.note("the vertex weights in the graph's file are ignored; --file-weights uses them");
                }
                Ok(weights.clone())
            }
            (Self::File { name, bytes }, _) => {
                let listed = listed(name, bytes, input)?.into_iter();
                Ok(Weights::PerVertex(listed.map(|it| it.map_or_else(one, |it| it.0)).collect()))
            }
        }
    }
}

/// The weight and the line of each vertex that a file lists.
fn listed(name: &str, bytes: &[u8], input: &Input) -> Outcome<Vec<Option<(Rational, u64)>>> {
    let index = input.labels.index();
    let rows = read_weights(bytes, |label| index.contains_key(label));
    let mut listed: Vec<Option<(Rational, u64)>> = vec![None; input.labels.len()];
    for row in rows.map_err(|error| Failure::Input(error.in_file(name)))? {
        let fault = |cause: String| Failure::input(format!("{name}:{}: {cause}", row.line));
        let unknown = || fault(format!("the graph has no vertex {:?}", row.label));
        let entry = &mut listed[*index.get(row.label.as_str()).ok_or_else(unknown)?];
        let weight = parse_weight(&row.weight).map_err(|error| fault(error.to_string()))?;
        if let Some((earlier, line)) = entry.as_ref().filter(|(earlier, _)| *earlier != weight) {
            let label = &row.label;
            return Err(fault(format!(
                "vertex {label:?} already has the weight {earlier}, on line {line}"
            )));
        }
        *entry = Some((weight, row.line));
    }
    Ok(listed)
}
