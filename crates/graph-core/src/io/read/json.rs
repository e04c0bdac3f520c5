//! Graphs in JSON: the node-link and adjacency forms of networkx and D3, and Cytoscape's elements.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::Labels;
use crate::io::Format;
use crate::io::draft::Draft;
use crate::io::error::ErrorKind::{Malformed, Truncated};
use crate::io::error::Result;
use crate::io::names::{Nodes, distinct_labels};
use crate::io::text::{line_at, shown, utf8};
use crate::io::vertex_weights::exact;

#[derive(Default, Deserialize)]
struct Document<'a> {
    #[serde(borrow)]
    nodes: Option<Vec<Element<'a>>>,
    #[serde(alias = "links")]
    edges: Option<Vec<Element<'a>>>,
    adjacency: Option<Vec<Vec<Element<'a>>>>,
    elements: Option<&'a RawValue>,
    directed: Option<Value>,
}

/// A node or an edge. Cytoscape keeps its fields in `data`.
#[derive(Deserialize)]
struct Element<'a> {
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    name: Option<&'a RawValue>,
    source: Option<&'a RawValue>,
    target: Option<&'a RawValue>,
    weight: Option<&'a RawValue>,
    data: Option<&'a RawValue>,
}

pub fn recognise(text: &[u8]) -> bool {
    let mut marks = text.iter().filter(|byte| !byte.is_ascii_whitespace());
    matches!(
        [marks.next(), marks.next()],
        [Some(b'{'), Some(b'"' | b'}')] | [Some(b'['), Some(b'{')]
    )
}

pub fn read(bytes: &[u8]) -> Result<Draft> {
    let file = File(utf8(bytes, 1)?);
    let mut document = file.document(file.0)?;
    let directed = document.directed == Some(Value::Bool(true));
    let is_cytoscape = document.elements.is_some();
    if let Some(elements) = document.elements {
        document = file.document(elements.get())?;
    }
    let (Some(listed), true) =
        (document.nodes, is_cytoscape || document.edges.is_some() || document.adjacency.is_some())
    else {
        return Err(
            Malformed.at(1, "this JSON has no lists \"nodes\" and \"edges\" (or \"links\")")
        );
    };

    let listed = listed.into_iter().map(|node| file.fields(node)).collect::<Result<Vec<_>>>()?;
    let edges = document.edges.into_iter().flatten().map(|edge| file.fields(edge));
    let edges = edges.collect::<Result<Vec<_>>>()?;
    // D3's nodes may have no ids. Its links then hold their names, or else their places.
    let is_number =
        |value: Option<&RawValue>| value.is_some_and(|it| it.get().parse::<u64>().is_ok());
    let by_place = listed.iter().all(|node| node.id.is_none() && !is_number(node.name))
        && edges.iter().all(|edge| is_number(edge.source));
    let (mut nodes, mut named, mut weights) = (Nodes::default(), Vec::new(), Vec::new());
    for (place, node) in listed.iter().enumerate() {
        let id = match node.id.or(node.name) {
            _ if by_place => place.to_string().into(),
            Some(id) => file.name(id)?,
            None => return Err(Malformed.because(format!("node number {} has no id", place + 1))),
        };
        let line = || node.id.or(node.name).map_or(1, |id| file.line(id.get()));
        let twice = || Malformed.at(line(), format!("node {} is declared twice", shown(&*id)));
        let v = nodes.declare(id.clone()).ok_or_else(twice)?;
        if let Some(name) = node.name.filter(|_| by_place || is_cytoscape) {
            named.push((v, file.name(name)?.into_owned()));
        }
        weights
            .extend(node.weight.and_then(|it| exact(it.get().trim_matches('"'))).map(|it| (v, it)));
    }

    let mut draft = Draft::new(Format::Json, Labels::consecutive(0, 0), Vec::new());
    let mut end = |id: Option<&'_ RawValue>| {
        let id = id.ok_or_else(|| Malformed.because("an edge lacks its source or target"))?;
        Ok::<_, crate::io::ReadError>(
            nodes.mention(file.name(id)?.into_owned().into(), file.offset(id.get())),
        )
    };
    let adjacency = document.adjacency.unwrap_or_default();
    if !adjacency.is_empty() && adjacency.len() != listed.len() {
        return Err(Malformed.because("\"adjacency\" needs one list for each node"));
    }
    for edge in &edges {
        draft.pairs.push((end(edge.source)?, end(edge.target)?));
    }
    for (neighbors, u) in adjacency.iter().zip(0..) {
        for neighbor in neighbors {
            draft.pairs.push((u, end(neighbor.id)?));
        }
    }
    for weight in edges.iter().chain(adjacency.iter().flatten()).filter_map(|edge| edge.weight) {
        draft.dropped.weights = true;
        draft.zeros.add_stated(weight.get().as_bytes());
    }
    let ids = nodes.into_ids(|offset| line_at(bytes, offset))?;
    draft.labels = distinct_labels(named, ids.len()).unwrap_or_else(|| Labels::named(ids));
    draft.dropped.direction = directed;
    draft.weigh(weights);
    Ok(draft)
}

/// The whole text, of which every raw value is a part.
#[derive(Clone, Copy)]
struct File<'a>(&'a str);

impl<'a> File<'a> {
    fn offset(self, part: &str) -> usize {
        part.as_ptr().addr() - self.0.as_ptr().addr()
    }

    fn line(self, part: &str) -> u64 {
        line_at(self.0.as_bytes(), self.offset(part))
    }

    fn parse<T: Deserialize<'a>>(self, part: &'a str) -> Result<T> {
        serde_json::from_str(part).map_err(|error| {
            let kind = if error.is_eof() { Truncated } else { Malformed };
            let line = self.line(part) + error.line().saturating_sub(1) as u64;
            let cause = error.to_string();
            let cause = cause.split(" at line ").next().unwrap_or_default();
            kind.at(line, format!("this JSON is not a graph of nodes and edges: {cause}"))
        })
    }

    /// An object with lists of nodes and edges, or Cytoscape's one list of both.
    fn document(self, part: &'a str) -> Result<Document<'a>> {
        if !part.trim_start().starts_with('[') {
            return self.parse(part);
        }
        let elements: Vec<Element> = self.parse(part)?;
        if elements.iter().any(|element| element.data.is_none()) {
            return Ok(Document::default());
        }
        let elements = elements.into_iter().map(|element| self.fields(element));
        let elements = elements.collect::<Result<Vec<_>>>()?;
        let is_edge = |element: &Element| element.source.is_some() && element.target.is_some();
        let (edges, nodes) = elements.into_iter().partition(is_edge);
        Ok(Document { nodes: Some(nodes), edges: Some(edges), ..Document::default() })
    }

    fn fields(self, element: Element<'a>) -> Result<Element<'a>> {
        match element {
            Element { id: None, source: None, data: Some(data), .. } => self.parse(data.get()),
            _ => Ok(element),
        }
    }

    fn name(self, id: &'a RawValue) -> Result<Cow<'a, str>> {
        match id.get().as_bytes() {
            [b'"' | b'[' | b'{', ..] => Ok(spelling(&self.parse(id.get())?).into()),
            _ => Ok(id.get().into()),
        }
    }
}

/// A list is spelt as the tuple that it was in Python. D3 puts a whole node at each end of a link.
fn spelling(id: &Value) -> String {
    match id {
        Value::String(name) => name.clone(),
        Value::Array(parts) => {
            let part = |part: &Value| {
                part.as_str().map_or_else(|| spelling(part), |name| format!("'{name}'"))
            };
            format!("({})", parts.iter().map(part).collect::<Vec<_>>().join(", "))
        }
        _ => id.get("id").map_or_else(|| id.to_string(), spelling),
    }
}
