//! Weights from the command line, from a file of their own, or from the graph's file.

use std::io::Read;
use std::path::{Path, PathBuf};

use vsets_counting::{Rational, Sets, Weights, parse_weight};
use vsets_graph_core::io::{VertexWeights, read_pair_weights, read_weights};

use crate::failure::{Failure, Outcome};
use crate::input::{self, Input};

/// The flags that give each member a weight of its own.
#[derive(clap::Args)]
pub struct WeightArgs {
    /// Weigh the members, from rows of label and weight; for matchings, of two labels and a weight.
    /// Weights add in an optimal set, and otherwise multiply
    #[arg(long, value_name = "FILE", group = "weighting")]
    weights: Option<PathBuf>,
    /// Take the vertex weights from the graph's own file
    #[arg(long, group = "weighting")]
    file_weights: bool,
    /// Optimise the number of members, although the graph's file has weights
    #[arg(long, group = "weighting")]
    unweighted: bool,
}

impl WeightArgs {
    pub fn are_given(&self) -> bool {
        self.weights.is_some() || self.file_weights
    }

    /// The weights, with their file read but its labels not yet looked up.
    pub fn source(&self, optimal: bool) -> Outcome<Source> {
        match &self.weights {
            Some(path) => Source::read(path),
            None if self.file_weights => Ok(Source::Graph),
            None if optimal && !self.unweighted => Ok(Source::Unchosen),
            None => Ok(Source::Fixed(Weights::Unit)),
        }
    }
}

/// Weights that do not yet belong to a graph.
pub enum Source {
    Fixed(Weights),
    File {
        name: String,
        bytes: Vec<u8>,
    },
    Graph,
    /// None, for an optimum. A graph with weights of its own then needs a choice.
    Unchosen,
}

impl Source {
    pub fn read(path: &Path) -> Outcome<Self> {
        let (name, mut bytes) = (input::file_name(path), Vec::new());
        let read = input::open(path)?.read_to_end(&mut bytes);
        read.map_err(|error| Failure::input(format!("{name}: {error}")))?;
        Ok(Self::File { name, bytes })
    }

    /// The weights of this graph's sets. A member that is not listed weighs one.
    pub fn of(&self, input: &Input, sets: Sets, note: &dyn Fn(&str)) -> Outcome<Weights> {
        let parse = |text: &str| parse_weight(text).map_err(Failure::input);
        let (n, one) = (sets.concept().universe(&input.graph), || Rational::from_integer(1.into()));
        match (self, &input.weights) {
            (Self::Unchosen, Some(VertexWeights::Optional(_))) if !sets.concept().is_of_edges() => {
                Err(Failure::input(
                    "the graph's file has vertex weights; say --file-weights to optimise their sum, or --unweighted for the number of vertices",
                ))
            }
            (Self::Unchosen, _) if sets.concept().is_of_edges() && input.dropped.weights => {
                Err(Failure::input(
                    "the graph's file has edge weights or further columns; say --weights FILE to optimise their sum, or --unweighted for the number of edges",
                ))
            }
            (Self::Unchosen, _) => Self::Fixed(Weights::Unit).of(input, sets, note),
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
            (Self::Graph, _) if sets.concept().is_of_edges() => Err(Failure::input(
                "--file-weights takes the weights of vertices, and a matching needs those of edges; use --weights",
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
                if dropped.is_some() && !sets.concept().is_of_edges() {
                    note(
                        "the vertex weights in the graph's file are ignored; --file-weights uses them",
                    );
                }
                Ok(weights.clone())
            }
            (Self::File { name, bytes }, _) => {
                let listed = listed(name, bytes, input, sets)?.into_iter();
                Ok(Weights::PerVertex(listed.map(|it| it.map_or_else(one, |it| it.0)).collect()))
            }
        }
    }
}

/// The weight and the line of each member that a file lists.
fn listed(
    name: &str,
    bytes: &[u8],
    input: &Input,
    sets: Sets,
) -> Outcome<Vec<Option<(Rational, u64)>>> {
    let (index, is_of_edges) = (input.labels.index(), sets.concept().is_of_edges());
    let is_label = |label: &str| index.contains_key(label);
    let rows: Result<Vec<_>, _> = match is_of_edges {
        true => read_pair_weights(bytes, is_label).map(|rows| {
            rows.into_iter().map(|it| (it.labels.into(), it.weight, it.line)).collect()
        }),
        false => read_weights(bytes, is_label)
            .map(|rows| rows.into_iter().map(|it| (vec![it.label], it.weight, it.line)).collect()),
    };
    let edges = Vec::from_iter(input.graph.edges().take_while(|_| is_of_edges));
    let mut listed: Vec<Option<(Rational, u64)>> =
        vec![None; sets.concept().universe(&input.graph)];
    for (labels, weight, line) in rows.map_err(|error| Failure::Input(error.in_file(name)))? {
        let fault = |cause: String| Failure::input(format!("{name}:{line}: {cause}"));
        let vertex = |label: &String| {
            index
                .get(label.as_str())
                .copied()
                .ok_or_else(|| fault(format!("the graph has no vertex {label:?}")))
        };
        let (member, named) = match &labels[..] {
            [first, second] => {
                let (u, v, named) = (
                    vertex(first)?,
                    vertex(second)?,
                    format!("edge between {first:?} and {second:?}"),
                );
                let edge = edges.binary_search(&(u.min(v), u.max(v)));
                (
                    edge.map_err(|_| fault(format!("the graph has no {named}")))?,
                    format!("the {named}"),
                )
            }
            _ => (vertex(&labels[0])?, format!("vertex {:?}", labels[0])),
        };
        let weight = parse_weight(&weight).map_err(|error| fault(error.to_string()))?;
        if let Some((earlier, line)) =
            listed[member].as_ref().filter(|(earlier, _)| *earlier != weight)
        {
            return Err(fault(format!("{named} already has the weight {earlier}, on line {line}")));
        }
        listed[member] = Some((weight, line));
    }
    Ok(listed)
}
