//! Parsers for the values that several commands take.

use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use vsets_graph_core::Concept;

/// Accepts the names of the `allowed` concepts.
pub fn concept(allowed: &[Concept]) -> impl TypedValueParser<Value = Concept> + use<> {
    PossibleValuesParser::new(allowed.iter().map(|concept| concept.name()))
        .map(|name| Concept::from_name(&name).expect("only names of concepts are allowed"))
}

/// Accepts `90s`, `1.5m`, `2h 30m`, or a bare number of seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).map_err(|error| error.to_string()),
        Err(_) => humantime::parse_duration(text).map_err(|error| error.to_string()),
    }
}
