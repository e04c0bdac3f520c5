//! graph6 and sparse6, byte for byte as nauty writes them.

use std::io::{self, Write};

use bitvec::field::BitField;
use bitvec::prelude::{BitVec, Msb0};

use crate::Graph;
use crate::io::read::graph6::{BIAS, vertex_width};

type Bits = BitVec<u64, Msb0>;

pub fn dense(out: &mut impl Write, graph: &Graph) -> io::Result<()> {
    let n = graph.vertex_count();
    let mut code = size(n);
    let start = code.len();
    code.resize(start + (n * n.saturating_sub(1) / 2).div_ceil(6), BIAS);
    for (u, v) in graph.edges() {
        let position = v * (v - 1) / 2 + u;
        code[start + position / 6] += 32 >> (position % 6);
    }
    code.push(b'\n');
    out.write_all(&code)
}

pub fn sparse(out: &mut impl Write, graph: &Graph) -> io::Result<()> {
    let n = graph.vertex_count();
    let width = vertex_width(n as u64) as usize;
    let mut bits = Bits::new();
    let mut field = |advance: bool, vertex: usize| {
        let start = bits.len();
        bits.resize(start + width + 1, false);
        bits[start..].store_be(usize::from(advance) << width | vertex);
    };
    let mut current = 0;
    for v in graph.vertices() {
        for u in graph.neighbors(v).take_while(|&u| u < v).chain(graph.has_loop(v).then_some(v)) {
            if v > current + 1 {
                field(true, v);
            }
            field(v == current + 1, u);
            current = v;
        }
    }
    let padded = bits.len().next_multiple_of(6);
    // Padding with ones alone would then read as a loop on the last vertex.
    if n == 1 << width && current + 2 == n && padded - bits.len() > width {
        bits.push(false);
    }
    bits.resize(padded, true);
    let edges = bits.chunks(6).map(|six| six.load_be::<u8>() + BIAS);
    let code: Vec<u8> = [b':'].into_iter().chain(size(n)).chain(edges).chain([b'\n']).collect();
    out.write_all(&code)
}

fn size(n: usize) -> Vec<u8> {
    let (marks, digits) = match n {
        0..=62 => (0, 1),
        63..=258_047 => (1, 3),
        _ => (2, 6),
    };
    let digits = (0..digits).rev().map(|place| (n as u64 >> (6 * place) & 63) as u8 + BIAS);
    std::iter::repeat_n(126, marks).chain(digits).collect()
}
