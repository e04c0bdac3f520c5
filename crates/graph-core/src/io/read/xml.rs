//! GraphML and GEXF. Nested graphs are flattened.

use std::borrow::Cow;

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};
use rustc_hash::FxHashSet;

use crate::Labels;
use crate::io::draft::Draft;
use crate::io::error::ErrorKind::{self, Malformed, ManyGraphs, TooLarge, Truncated};
use crate::io::error::Result;
use crate::io::names::{Nodes, distinct_labels};
use crate::io::text::{line_at, shown};
use crate::io::vertex_weights::exact;
use crate::io::zeros::Zeros;
use crate::io::{Format, limits};

type Fault = (ErrorKind, String);

/// What an open element may contain.
#[derive(Clone, Copy, PartialEq)]
enum Inside {
    Root,
    Graph,
    Node(u32),
    Edge,
    /// GEXF's declarations for nodes, or else for edges.
    Declarations {
        of_nodes: bool,
    },
    /// The declaration of the weights of nodes.
    WeightKey,
    /// Text that is the weight of a node, or of every node without its own.
    NodeWeight(Option<u32>),
    EdgeWeight,
    /// Data, where applications put elements of their own.
    Other,
}

#[derive(Default)]
struct Document {
    nodes: Nodes<'static>,
    pairs: Vec<(u32, u32)>,
    is_gexf: bool,
    /// GEXF's labels. GraphML's vertices go by their ids.
    named: Vec<(u32, String)>,
    /// The ids under which nodes, and edges, have their weights.
    weight_keys: [Option<String>; 2],
    vertex_weights: Vec<(u32, String)>,
    default_weight: Option<String>,
    zeros: Zeros,
    has_graph: bool,
    nested: bool,
    directed: bool,
    weights: bool,
    /// Whether bytes that are not UTF-8 were replaced, which could make two ids one.
    lossy: bool,
}

pub fn read(bytes: &[u8]) -> Result<Draft> {
    let text = String::from_utf8_lossy(bytes);
    let line = |offset: usize| line_at(text.as_bytes(), offset);
    let mut reader = quick_xml::Reader::from_str(&text);
    let mut document = Document { lossy: matches!(text, Cow::Owned(_)), ..Document::default() };
    let mut open = Vec::new();
    loop {
        let offset = reader.buffer_position() as usize;
        let event = reader.read_event().map_err(|error| {
            Malformed
                .at(line(reader.error_position() as usize), format!("the XML is broken: {error}"))
        })?;
        match &event {
            Event::Start(element) | Event::Empty(element) => {
                let inside = document.enter(open.last().copied(), element, offset);
                let inside = inside.map_err(|(kind, cause)| kind.at(line(offset), cause))?;
                open.extend(matches!(event, Event::Start(_)).then_some(inside));
                if open.len() > limits::NESTING {
                    let cause =
                        format!("elements nest deeper than the limit of {}", limits::NESTING);
                    return Err(TooLarge.at(line(offset), cause));
                }
            }
            Event::Text(content) => document.weigh(open.last().copied(), content),
            Event::End(_) => drop(open.pop()),
            Event::Eof if !open.is_empty() => {
                return Err(
                    Truncated.at(line(offset), "the file ends before its elements are closed")
                );
            }
            Event::Eof if !document.has_graph => {
                return Err(Malformed.at(line(offset), "there is no <graph> element"));
            }
            Event::Eof => break,
            _ => {}
        }
    }
    let ids = document.nodes.into_ids(line)?;
    let labels = distinct_labels(document.named, ids.len()).unwrap_or_else(|| Labels::named(ids));
    let format = if document.is_gexf { Format::Gexf } else { Format::GraphMl };
    let mut draft = Draft { zeros: document.zeros, ..Draft::new(format, labels, document.pairs) };
    let mut weights = document.vertex_weights;
    if let Some(default) = document.default_weight {
        let own: FxHashSet<_> = weights.iter().map(|&(v, _)| v).collect();
        let others = (0..draft.labels.len() as u32).filter(|v| !own.contains(v));
        weights.extend(others.map(|v| (v, default.clone())));
    }
    draft.weigh(weights);
    (draft.dropped.direction, draft.dropped.weights) = (document.directed, document.weights);
    if document.nested {
        draft
            .notes
            .push("nested graphs are flattened, and the nodes that hold them are vertices".into());
    }
    Ok(draft)
}

impl Document {
    fn weigh(&mut self, place: Option<Inside>, text: &str) {
        match place {
            Some(Inside::NodeWeight(Some(v))) => {
                self.vertex_weights.extend(exact(text).map(|it| (v, it)))
            }
            Some(Inside::NodeWeight(None)) => self.default_weight = exact(text),
            Some(Inside::EdgeWeight) => self.zeros.add_stated(text.trim().as_bytes()),
            _ => {}
        }
    }

    /// Reads the declaration of an attribute, whose name is in the attribute `name`.
    fn declare(&mut self, element: &BytesStart, name: &str, [nodes, edges]: [bool; 2]) -> Inside {
        if !self.attribute(element, name).is_ok_and(|name| name.eq_ignore_ascii_case("weight")) {
            return Inside::Other;
        }
        self.weights |= edges;
        for (at, applies) in [nodes, edges].into_iter().enumerate() {
            if applies {
                self.weight_keys[at] = self.attribute(element, "id").ok();
            }
        }
        if nodes { Inside::WeightKey } else { Inside::Other }
    }

    fn enter(
        &mut self,
        parent: Option<Inside>,
        element: &BytesStart,
        offset: usize,
    ) -> std::result::Result<Inside, Fault> {
        let name = element.local_name();
        Ok(match (parent, name.as_ref()) {
            (None, root @ ("graphml" | "gexf")) => {
                self.is_gexf = root == "gexf";
                Inside::Root
            }
            (None | Some(Inside::Root), "graph") => {
                if std::mem::replace(&mut self.has_graph, true) {
                    return Err((
                        ManyGraphs,
                        "a second graph starts here, but only one can be used".into(),
                    ));
                }
                self.directed = self
                    .attribute(
                        element,
                        if self.is_gexf { "defaultedgetype" } else { "edgedefault" },
                    )
                    .is_ok_and(|way| way == "directed");
                Inside::Graph
            }
            (None, other) => {
                return Err((
                    Malformed,
                    format!("this is {} XML, not GraphML or GEXF", shown(other)),
                ));
            }
            (Some(Inside::Root), "key") => {
                let owner = self.attribute(element, "for").unwrap_or_else(|_| "all".into());
                self.declare(
                    element,
                    "attr.name",
                    ["node", "edge"].map(|it| owner == it || owner == "all"),
                )
            }
            (Some(Inside::Graph), "attributes") => Inside::Declarations {
                of_nodes: self.attribute(element, "class").is_ok_and(|class| class == "node"),
            },
            (Some(Inside::Declarations { of_nodes }), "attribute") => {
                self.declare(element, "title", [of_nodes, !of_nodes])
            }
            (Some(Inside::WeightKey), "default") => Inside::NodeWeight(None),
            (Some(owner @ Inside::Node(_)), "attvalues") => owner,
            (Some(owner @ (Inside::Node(_) | Inside::Edge)), kind @ ("data" | "attvalue")) => {
                let (key, place) = match owner {
                    Inside::Node(v) => (&self.weight_keys[0], Inside::NodeWeight(Some(v))),
                    _ => (&self.weight_keys[1], Inside::EdgeWeight),
                };
                let own_key =
                    || self.attribute(element, if kind == "data" { "key" } else { "for" }).ok();
                let place = if key.is_some() && *key == own_key() { place } else { Inside::Other };
                if kind == "attvalue"
                    && let Ok(value) = self.attribute(element, "value")
                {
                    self.weigh(Some(place), &value);
                }
                place
            }
            (Some(Inside::Graph), "nodes" | "edges") if self.is_gexf => Inside::Graph,
            (Some(Inside::Node(_) | Inside::Edge), inner @ ("graph" | "nodes" | "edges"))
                if inner == "graph" || self.is_gexf =>
            {
                self.nested = true;
                Inside::Graph
            }
            (Some(Inside::Graph), "node") => {
                let id = self.attribute(element, "id")?;
                let twice = || (Malformed, format!("node {} is declared twice", shown(&id)));
                let v = self.nodes.declare(id.clone().into()).ok_or_else(twice)?;
                if self.is_gexf {
                    let label =
                        self.attribute(element, "label").ok().filter(|label| !label.is_empty());
                    self.named.extend(label.map(|label| (v, label)));
                }
                Inside::Node(v)
            }
            (Some(Inside::Graph), "edge") => {
                let ends = [self.attribute(element, "source")?, self.attribute(element, "target")?];
                self.pairs.push(ends.map(|id| self.nodes.mention(id.into(), offset)).into());
                if self.is_gexf
                    && let Ok(weight) = self.attribute(element, "weight")
                {
                    self.weights = true;
                    self.weigh(Some(Inside::EdgeWeight), &weight);
                }
                Inside::Edge
            }
            (Some(Inside::Graph), "hyperedge") => {
                return Err((Malformed, "a hyperedge is no part of a graph".into()));
            }
            (Some(Inside::Graph | Inside::Node(_) | Inside::Edge), "locator") => {
                return Err((Malformed, "part of the graph is in another file".into()));
            }
            (Some(Inside::Root | Inside::Node(_) | Inside::Edge), name @ ("node" | "edge")) => {
                return Err((Malformed, format!("<{name}> must be directly inside a <graph>")));
            }
            _ => Inside::Other,
        })
    }

    fn attribute(&self, element: &BytesStart, name: &str) -> std::result::Result<String, Fault> {
        let broken =
            |error: &dyn std::fmt::Display| (Malformed, format!("the XML is broken: {error}"));
        let attribute = element.try_get_attribute(name).map_err(|error| broken(&error))?;
        let attribute =
            attribute.ok_or_else(|| (Malformed, format!("the attribute {name:?} is missing")))?;
        let value =
            attribute.normalized_value(XmlVersion::Implicit1_0).map_err(|error| broken(&error))?;
        if self.lossy && value.contains(char::REPLACEMENT_CHARACTER) {
            return Err((
                Malformed,
                format!("{} is not UTF-8: save the file in that encoding", shown(&*value)),
            ));
        }
        Ok(value.into_owned())
    }
}
