//! Writes an example file one example at a time.

use std::io::{self, Write};

use serde::Serialize;
use vsets_graph_core::{Family, Labels};
use vsets_teaching::Label;

use super::VERSION;

/// The fields that come before the vertices and the examples.
#[derive(Serialize)]
pub struct Header {
    version: u64,
    of: &'static str,
    size: Option<usize>,
    construction: &'static str,
    lower_bound: Option<usize>,
    complemented: bool,
}

impl Header {
    pub fn new(family: Family, construction: &'static str, lower_bound: Option<usize>) -> Self {
        Self {
            version: VERSION,
            of: family.concept.name(),
            size: family.size,
            construction,
            lower_bound,
            complemented: family.is_mirrored(),
        }
    }
}

/// Takes one example.
type Sink<'a> = dyn FnMut(&[u32]) -> io::Result<()> + 'a;

/// Writes the examples that `supply` gives for each label, and returns how many of each it gave.
pub fn write(
    out: &mut dyn Write,
    header: &Header,
    labels: &Labels,
    supply: impl Fn(Label, &mut Sink<'_>) -> io::Result<()>,
) -> io::Result<[u64; 2]> {
    let quoted = labels.iter().map(|label| serde_json::to_string(&label));
    let quoted = quoted.collect::<Result<Vec<_>, _>>()?;
    let mut fields = serde_json::to_string(header)?;
    // The object stays open for the lists.
    fields.pop();
    write!(out, r#"{fields},"vertices":[{}]"#, quoted.join(","))?;
    let mut counts = [0; 2];
    let mut text = String::new();
    for (label, count) in Label::BOTH.into_iter().zip(&mut counts) {
        write!(out, r#","{}":["#, label.name())?;
        supply(label, &mut |set| {
            text.clear();
            text.push_str(if *count == 0 { "[" } else { ",[" });
            for (at, &v) in set.iter().enumerate() {
                text.extend([if at == 0 { "" } else { "," }, &quoted[v as usize]]);
            }
            text.push(']');
            *count += 1;
            out.write_all(text.as_bytes())
        })?;
        out.write_all(b"]")?;
    }
    out.write_all(b"}\n")?;
    Ok(counts)
}
