//! Exact weights from the command line and from files.

use std::io::Read;
use std::path::Path;

use num_bigint::BigInt;
use vsets_counting::{Rational, Weights};
use vsets_graph_core::Labels;
use vsets_graph_core::io::read_weights;

use crate::failure::{Failure, Outcome};
use crate::input;

/// Larger exponents would make numbers of absurd length from a few characters.
const MAX_EXPONENT: u32 = 10_000;

/// Reads `3`, `-0.25`, `1.5e-3` or `2/3` exactly.
pub fn parse(text: &str) -> Result<Rational, String> {
    let (top, bottom) = text.split_once('/').unwrap_or((text, "1"));
    let not_a_number = || format!("{text:?} is not an integer, a decimal or a fraction p/q");
    let [top, bottom] = [top, bottom].map(|part| decimal(part.trim()).ok_or_else(not_a_number));
    match (top?, bottom?) {
        (_, bottom) if bottom == Rational::default() => Err(format!("{text:?} divides by zero")),
        (top, bottom) => Ok(top / bottom),
    }
}

fn decimal(text: &str) -> Option<Rational> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let exponent =
        exponent.parse::<i32>().ok().filter(|exponent| exponent.unsigned_abs() <= MAX_EXPONENT)?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let unsigned = whole.strip_prefix(['-', '+']).unwrap_or(whole);
    if !unsigned.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let digits: BigInt = [whole, fraction].concat().parse().ok()?;
    let shift = exponent.checked_sub(fraction.len().try_into().ok()?)?;
    Some(Rational::from(BigInt::from(10)).pow(shift) * digits)
}

/// Weights that do not yet belong to a graph.
pub enum Source {
    Fixed(Weights),
    File { name: String, bytes: Vec<u8> },
}

impl Source {
    pub fn new(fugacity: Option<Rational>, path: Option<&Path>) -> Outcome<Self> {
        let Some(path) = path else {
            return Ok(Self::Fixed(fugacity.map_or(Weights::Unit, Weights::Fugacity)));
        };
        let (name, mut bytes) = (input::file_name(path), Vec::new());
        let read = input::open(path)?.read_to_end(&mut bytes);
        read.map_err(|error| Failure::input(format!("{name}: {error}")))?;
        Ok(Self::File { name, bytes })
    }

    /// The weights of a graph with these labels. A vertex that is not listed weighs one.
    pub fn for_labels(&self, labels: &Labels) -> Outcome<Weights> {
        let (name, bytes) = match self {
            Self::Fixed(weights) => return Ok(weights.clone()),
            Self::File { name, bytes } => (name, bytes),
        };
        let index = labels.index();
        let rows = read_weights(&bytes[..], |label| index.contains_key(label));
        let mut listed: Vec<Option<(Rational, u64)>> = vec![None; labels.len()];
        for row in rows.map_err(|error| Failure::Input(error.in_file(name)))? {
            let fault = |cause: String| Failure::input(format!("{name}:{}: {cause}", row.line));
            let unknown = || fault(format!("the graph has no vertex {:?}", row.label));
            let entry = &mut listed[*index.get(row.label.as_str()).ok_or_else(unknown)?];
            let weight = parse(&row.weight).map_err(fault)?;
            if let Some((earlier, line)) = entry.as_ref().filter(|(earlier, _)| *earlier != weight)
            {
                return Err(fault(format!(
                    "vertex {:?} already has the weight {earlier}, on line {line}",
                    row.label
                )));
            }
            *entry = Some((weight, row.line));
        }
        let one = || Rational::from(BigInt::from(1));
        Ok(Weights::PerVertex(
            listed.into_iter().map(|entry| entry.map_or_else(one, |(weight, _)| weight)).collect(),
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn decimals_are_exact_fractions() {
        let cases = [
            ("0.1", "1/10"),
            ("-.25", "-1/4"),
            ("+3.", "3"),
            ("1.5E-3", "3/2000"),
            ("2e3", "2000"),
            ("0.5 / 3", "1/6"),
        ];
        for (text, fraction) in cases {
            assert_eq!(parse(text).unwrap().to_string(), fraction);
        }
        for text in ["", ".", "-", "nan", "inf", "1/0", "1e99999", "1_000", "1.-5", "0x10", "1/2/3"]
        {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
