//! The binary format of plantri, buckygen and CaGe. A graph is its number of vertices, then each
//! vertex's neighbours from 1, ended by a zero. A zero first makes every number two bytes long.

use super::metis::one_sided;
use crate::io::Format;
use crate::io::draft::Draft;
use crate::io::error::ErrorKind::{Malformed, Truncated};
use crate::io::error::Result;
use crate::io::text::vertex_index;

pub const START: &[u8] = b">>planar_code";

/// The order of the bytes in a number of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Big,
    Little,
}

/// The header that `bytes` starts with, and its length. Joined files have several.
pub fn header(bytes: &[u8]) -> Option<(Order, usize)> {
    let rest = bytes.strip_prefix(START)?;
    let endings = [("<<", Order::Big), (" be<<", Order::Big), (" le<<", Order::Little)];
    let (ending, order) = endings.iter().find(|(ending, _)| rest.starts_with(ending.as_bytes()))?;
    Some((*order, START.len() + ending.len()))
}

/// The numbers of a graph, each with the offset after it.
fn numbers(bytes: &[u8], order: Order) -> impl Iterator<Item = (u16, usize)> {
    let wide = usize::from(bytes.first() == Some(&0));
    bytes[wide..].chunks_exact(1 + wide).zip(1..).map(move |(chunk, count)| {
        let number = match (chunk, order) {
            (&[high, low], Order::Big) | (&[low, high], Order::Little) => {
                u16::from_be_bytes([high, low])
            }
            _ => chunk[0].into(),
        };
        (number, wide + count * (1 + wide))
    })
}

/// The length of the graph that `bytes` starts with, if all of it is there.
pub fn length(bytes: &[u8], order: Order) -> Option<usize> {
    let mut numbers = numbers(bytes, order);
    match numbers.next()? {
        (0, end) => Some(end),
        (n, _) => {
            numbers.filter(|&(number, _)| number == 0).nth(usize::from(n) - 1).map(|(_, end)| end)
        }
    }
}

/// Reads the graph that is the `place`-th of its file.
pub fn read(bytes: &[u8], order: Order, place: u64) -> Result<Draft> {
    if length(bytes, order) != Some(bytes.len()) {
        return Err(Truncated.at(place, "the planar_code ends inside this graph"));
    }
    let mut numbers = numbers(bytes, order).map(|(number, _)| u64::from(number));
    let n = numbers.next().filter(|&n| n > 0);
    let n = n.ok_or_else(|| Malformed.at(place, "planar_code is read for 1 to 65,535 vertices"))?;
    let mut draft = Draft::declared(Format::PlanarCode, 1, n, place)?;
    let (mut v, mut backward) = (0, Vec::new());
    for number in numbers {
        match (number > 0).then(|| vertex_index(number, n as usize, place)).transpose()? {
            None => v += 1,
            Some(u) if u < v => backward.push((u, v)),
            Some(u) => draft.pairs.push((v, u)),
        }
    }
    match one_sided(&mut draft.pairs, backward) {
        Some((from, to)) => Err(Malformed
            .at(place, format!("vertex {} lists {}, which does not list it", from + 1, to + 1))),
        None => Ok(draft),
    }
}
