//! Reads an example file in two passes, since the examples may come before the vertices that they
//! name. The second turns names into numbers as it goes, so that a fault is reported with its place.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;

use rustc_hash::FxHashMap;
use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use vsets_graph_core::{Concept, Control, Family, Labels, io};
use vsets_teaching::{Examples, Label, SetList};

use super::VERSION;
use crate::failure::{Failure, Outcome};
use crate::input::{self, file_name};

/// Reads examples over the file's own vertices.
pub fn read_alone(path: &Path, control: &Control) -> Outcome<(Examples, Labels)> {
    let (text, mut fields) = first_pass(path)?;
    let names: Vec<_> = fields.vertices.drain(..).map(|name| name.0).collect();
    let numbers = Labels::consecutive(1, names.len());
    let is_numbered = numbers.iter().eq(names.iter().map(String::as_str));
    let labels = if is_numbered { numbers } else { Labels::named(names) };
    let examples = second_pass(path, &text, &fields, &labels, "\"vertices\"", control)?;
    Ok((examples, labels))
}

/// Reads examples over the vertices of a graph, which the file must list in any order.
pub fn read_for_graph(path: &Path, labels: &Labels, control: &Control) -> Outcome<Examples> {
    let (text, fields) = first_pass(path)?;
    second_pass(path, &text, &fields, labels, "the graph", control)
}

#[derive(Deserialize)]
#[serde(expecting = "the JSON object of an example file")]
struct Fields {
    #[serde(rename = "version", deserialize_with = "known_version")]
    _version: (),
    #[serde(deserialize_with = "teachable_concept")]
    of: Concept,
    size: Option<usize>,
    #[serde(default)]
    complemented: bool,
    vertices: Vec<Name>,
    #[serde(rename = "positive")]
    _positive: IgnoredAny,
    #[serde(rename = "negative")]
    _negative: IgnoredAny,
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<(), D::Error> {
    match u64::deserialize(deserializer)? {
        VERSION => Ok(()),
        other => Err(Error::custom(format!(
            "the file has version {other}, and this vsets reads version {VERSION}"
        ))),
    }
}

fn teachable_concept<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Concept, D::Error> {
    let name = String::deserialize(deserializer)?;
    Concept::from_name(&name)
        .filter(|concept| vsets_teaching::CONCEPTS.contains(concept))
        .ok_or_else(|| {
            let known = vsets_teaching::CONCEPTS.map(Concept::name).join(", ");
            Error::custom(format!("\"of\" is {name:?}, but must be one of {known}"))
        })
}

fn first_pass(path: &Path) -> Outcome<(Vec<u8>, Fields)> {
    let text = io::read_bytes(input::open(path)?);
    let text = text.map_err(|error| Failure::Input(error.in_file(file_name(path))))?;
    let fields = serde_json::from_slice(&text).map_err(|error| located(path, &error))?;
    Ok((text, fields))
}

fn second_pass(
    path: &Path,
    text: &[u8],
    fields: &Fields,
    labels: &Labels,
    source: &str,
    control: &Control,
) -> Outcome<Examples> {
    let family = Family { concept: fields.of, size: fields.size };
    let examples =
        Examples { complemented: fields.complemented, ..Examples::new(family, labels.len()) };
    let resolver = Resolver { labels, index: labels.index(), source, control, set: Vec::new() };
    serde_json::Deserializer::from_slice(text)
        .deserialize_map(Lists { resolver, examples })
        .map_err(|error| control.check().err().map_or_else(|| located(path, &error), Failure::from))
}

/// Unknown fields are ignored, but a misspelt optional one would change what the examples mean.
fn check_spelling(key: &str) -> Result<(), String> {
    let meant = match key.trim().to_lowercase().as_str() {
        "size" | "sizes" | "k" => "size",
        word if word.starts_with("complement") || word.starts_with("compliment") => "complemented",
        _ => key,
    };
    if meant == key { Ok(()) } else { Err(format!("unknown field {key:?}; is {meant:?} meant?")) }
}

fn located(path: &Path, error: &serde_json::Error) -> Failure {
    let (line, column, message) = (error.line(), error.column(), error.to_string());
    let cause = message.trim_end_matches(&format!(" at line {line} column {column}"));
    let kind = if error.is_data() { "" } else { "not valid JSON: " };
    Failure::input(format!("{}:{line}:{column}: {kind}{cause}", file_name(path)))
}

/// Passes the name of a vertex to a function. A whole number stands for its digits.
struct WithName<F>(F);

impl<T, F: FnOnce(&str) -> Result<T, String>> Visitor<'_> for WithName<F> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a vertex")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<T, E> {
        self.0(name).map_err(E::custom)
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }
}

impl<'de, T, F: FnOnce(&str) -> Result<T, String>> DeserializeSeed<'de> for WithName<F> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        deserializer.deserialize_any(self)
    }
}

struct Name(String);

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        WithName(|name: &str| Ok(Self(name.into()))).deserialize(deserializer)
    }
}

/// Reads an array with the visitor inside.
struct Array<V>(V);

impl<'de, V: Visitor<'de>> DeserializeSeed<'de> for Array<V> {
    type Value = V::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<V::Value, D::Error> {
        deserializer.deserialize_seq(self.0)
    }
}

struct Resolver<'a> {
    labels: &'a Labels,
    index: FxHashMap<Cow<'a, str>, usize>,
    /// What messages call the place that the labels come from.
    source: &'a str,
    control: &'a Control,
    /// The set that was read last, in increasing order.
    set: Vec<usize>,
}

/// One array of names, and what messages call it.
struct Set<'r, 'a, P>(&'r mut Resolver<'a>, P);

impl<'de, P: fmt::Display> Visitor<'de> for Set<'_, '_, P> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} to be an array of vertices", self.1)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut names: A) -> Result<(), A::Error> {
        let Self(Resolver { labels, index, source, set, .. }, place) = self;
        let resolve = |name: &str| {
            let unknown = || format!("{place} names vertex {name:?}, which is not in {source}");
            index.get(name).copied().ok_or_else(unknown)
        };
        set.clear();
        while let Some(v) = names.next_element_seed(WithName(resolve))? {
            set.push(v);
        }
        set.sort_unstable();
        match set.windows(2).find(|pair| pair[0] == pair[1]) {
            Some(pair) => {
                Err(Error::custom(format!("{place} names vertex {:?} twice", labels.get(pair[0]))))
            }
            None => Ok(()),
        }
    }
}

/// The examples with one label.
struct Sets<'r, 'a>(&'r mut Resolver<'a>, Label);

impl<'de> Visitor<'de> for Sets<'_, '_> {
    type Value = SetList;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} to be an array of examples", self.1.name())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut sets: A) -> Result<SetList, A::Error> {
        let Self(resolver, label) = self;
        let mut list = SetList::default();
        let place = |number| fmt::from_fn(move |f| write!(f, "{} example {number}", label.name()));
        while sets.next_element_seed(Array(Set(resolver, place(list.len() + 1))))?.is_some() {
            resolver.control.check().map_err(Error::custom)?;
            list.push(resolver.set.iter().copied());
        }
        Ok(list)
    }
}

/// The whole object, of which the first pass has read all but the examples.
struct Lists<'a> {
    resolver: Resolver<'a>,
    examples: Examples,
}

impl<'de> Visitor<'de> for Lists<'_> {
    type Value = Examples;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the JSON object of an example file")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Examples, A::Error> {
        let Self { mut resolver, mut examples } = self;
        while let Some(key) = fields.next_key::<String>()? {
            let mut sets = |label| fields.next_value_seed(Array(Sets(&mut resolver, label)));
            match key.as_str() {
                "positive" => examples.positive = sets(Label::Positive)?,
                "negative" => examples.negative = sets(Label::Negative)?,
                "vertices" => {
                    fields.next_value_seed(Array(Set(&mut resolver, "\"vertices\"")))?;
                    let listed = &resolver.set;
                    if let Some(v) = (0..examples.vertices).find(|&v| listed.get(v) != Some(&v)) {
                        let name = resolver.labels.get(v);
                        return Err(Error::custom(format!(
                            "\"vertices\" lacks vertex {name:?} of the graph"
                        )));
                    }
                }
                _ => {
                    check_spelling(&key).map_err(Error::custom)?;
                    fields.next_value::<IgnoredAny>()?;
                }
            }
        }
        Ok(examples)
    }
}
