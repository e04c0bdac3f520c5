//! GraphML. Vertices are named by their ids, and nested graphs are flattened.

use std::borrow::Cow;

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use crate::Labels;
use crate::io::draft::Draft;
use crate::io::error::ErrorKind::{self, Malformed, ManyGraphs, TooLarge, Truncated};
use crate::io::error::Result;
use crate::io::names::Nodes;
use crate::io::text::{line_at, shown};
use crate::io::{Format, limits};

type Fault = (ErrorKind, String);

/// What an open element may contain.
#[derive(Clone, Copy, PartialEq)]
enum Inside {
    Root,
    Graph,
    NodeOrEdge,
    /// Data, where applications put elements of their own.
    Other,
}

#[derive(Default)]
struct Document {
    nodes: Nodes<'static>,
    pairs: Vec<(u32, u32)>,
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
            Event::End(_) => drop(open.pop()),
            Event::Eof if !open.is_empty() => {
                return Err(
                    Truncated.at(line(offset), "the file ends before its elements are closed")
                );
            }
            Event::Eof if !document.has_graph => {
                return Err(Malformed.at(line(offset), "GraphML needs a <graph> element"));
            }
            Event::Eof => break,
            _ => {}
        }
    }
    let labels = Labels::named(document.nodes.into_ids(line)?);
    let mut draft = Draft::new(Format::GraphMl, labels, document.pairs);
    (draft.dropped.direction, draft.dropped.weights) = (document.directed, document.weights);
    if document.nested {
        draft
            .notes
            .push("nested graphs are flattened, and the nodes that hold them are vertices".into());
    }
    Ok(draft)
}

impl Document {
    fn enter(
        &mut self,
        parent: Option<Inside>,
        element: &BytesStart,
        offset: usize,
    ) -> std::result::Result<Inside, Fault> {
        let name = element.local_name();
        Ok(match (parent, name.as_ref()) {
            (None, "graphml") => Inside::Root,
            (None | Some(Inside::Root), "graph") => {
                if std::mem::replace(&mut self.has_graph, true) {
                    return Err((
                        ManyGraphs,
                        "a second graph starts here, but only one can be used".into(),
                    ));
                }
                self.directed =
                    self.attribute(element, "edgedefault").is_ok_and(|way| way == "directed");
                Inside::Graph
            }
            (None, other) => {
                return Err((Malformed, format!("this is {} XML, not GraphML", shown(other))));
            }
            (Some(Inside::Root), "key") => {
                let name = self.attribute(element, "attr.name");
                self.weights |= name.is_ok_and(|name| name.eq_ignore_ascii_case("weight"));
                Inside::Other
            }
            (Some(Inside::NodeOrEdge), "graph") => {
                self.nested = true;
                Inside::Graph
            }
            (Some(Inside::Graph), "node") => {
                let id = self.attribute(element, "id")?;
                if self.nodes.declare(id.clone().into()).is_none() {
                    return Err((Malformed, format!("node {} is declared twice", shown(id))));
                }
                Inside::NodeOrEdge
            }
            (Some(Inside::Graph), "edge") => {
                let ends = [self.attribute(element, "source")?, self.attribute(element, "target")?];
                self.pairs.push(ends.map(|id| self.nodes.mention(id.into(), offset)).into());
                Inside::NodeOrEdge
            }
            (Some(Inside::Graph), "hyperedge") => {
                return Err((Malformed, "a hyperedge is no part of a graph".into()));
            }
            (Some(Inside::Graph | Inside::NodeOrEdge), "locator") => {
                return Err((Malformed, "part of the graph is in another file".into()));
            }
            (Some(Inside::Root | Inside::NodeOrEdge), name @ ("node" | "edge")) => {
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
