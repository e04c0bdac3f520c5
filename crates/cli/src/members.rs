//! The members of sets as text: vertices by their labels, and edges by pairs of them.

use std::io::{self, Write};

use vsets_counting::Sets;

use crate::input::Input;
use crate::output::shown;
use crate::wording;

/// Each possible member as one word.
pub fn words(input: &Input, sets: Sets) -> Vec<String> {
    match sets.concept().is_of_edges() {
        true => input.graph.edges().map(|edge| wording::edge(edge, &input.labels)).collect(),
        false => input.labels.iter().map(|label| shown(&label).into_owned()).collect(),
    }
}

/// Writes sets, one on each line. Millions may come each second, so all text is prepared.
pub struct SetWriter {
    /// Each member, followed by a separator.
    members: Vec<String>,
    ends: [String; 2],
}

impl SetWriter {
    /// Lines of words or, given the `json` of any fields after the set, objects.
    pub fn new(input: &Input, sets: Sets, json: Option<&str>) -> Self {
        let Some(fields) = json else {
            let members = words(input, sets).into_iter().map(|word| word + " ").collect();
            return Self { members, ends: [String::new(), "\n".into()] };
        };
        let label = |v| serde_json::Value::from(input.labels.get(v));
        let members = match sets.concept().is_of_edges() {
            true => {
                input.graph.edges().map(|(u, v)| format!("[{},{}],", label(u), label(v))).collect()
            }
            false => input.graph.vertices().map(|v| format!("{},", label(v))).collect(),
        };
        let start = format!(r#"{{"of":"{}","set":["#, sets.concept().name());
        Self { members, ends: [start, format!("]{fields}}}\n")] }
    }

    pub fn append(&self, text: &mut Vec<u8>, set: impl IntoIterator<Item = usize>) {
        text.extend_from_slice(self.ends[0].as_bytes());
        let start = text.len();
        set.into_iter().for_each(|member| text.extend_from_slice(self.members[member].as_bytes()));
        text.truncate(text.len().saturating_sub(1).max(start));
        text.extend_from_slice(self.ends[1].as_bytes());
    }

    pub fn write(
        &self,
        out: &mut dyn Write,
        set: impl IntoIterator<Item = usize>,
    ) -> io::Result<()> {
        let mut line = Vec::new();
        self.append(&mut line, set);
        out.write_all(&line)
    }
}
