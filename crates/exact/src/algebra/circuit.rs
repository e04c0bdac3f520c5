//! A number type that records what is done to it.
//!
//! Running any engine on it leaves an arithmetic circuit in which each solution is exactly
//! one term. A random descent through it is a sample.

use std::cell::RefCell;

use vsets_graph_core::{Control, Stopped};

use super::{Polynomial, Semiring, Weight};

/// A value in the circuit that this thread is recording: zero, one, the weight of a vertex, or
/// the result of a gate, numbered in that order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Wire(u32);

const FIRST_VERTEX: usize = 2;
/// The memory of a gate, with its values.
pub(crate) const GATE_BYTES: usize = 48;

/// `addend + factors[0] * factors[1]`.
#[derive(Clone, Copy)]
pub(crate) struct Gate {
    pub addend: Wire,
    pub factors: [Wire; 2],
}

#[derive(Default)]
pub(crate) struct Circuit {
    vertices: usize,
    gates: Vec<Gate>,
}

/// What a wire stands for.
pub(crate) enum Source {
    Constant,
    Vertex(usize),
    Gate(Gate),
}

thread_local! {
    static RECORDING: RefCell<Circuit> = const { RefCell::new(Circuit { vertices: 0, gates: Vec::new() }) };
}

impl Wire {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Circuit {
    /// Records what `compute` does with the weights of the vertices.
    pub fn record<T>(vertices: usize, compute: impl FnOnce(Vec<Weight<Wire>>) -> T) -> (Self, T) {
        // A thread that waits for another may take up other work, so recordings can nest.
        let outer = RECORDING.replace(Self { vertices, gates: Vec::new() });
        let weight = |v| Weight::of_member(Wire((FIRST_VERTEX + v) as u32));
        let result = compute((0..vertices).map(weight).collect());
        (RECORDING.replace(outer), result)
    }

    /// The circuit of the terms of `output` that have `size` vertices, if it fits this `memory`.
    pub fn of_size(&self, output: Wire, size: usize, memory: usize) -> Option<(Self, Wire)> {
        (self.gates.len().saturating_mul(GATE_BYTES * size) <= memory).then(|| {
            Self::record(self.vertices, |wires| {
                let marked = wires.into_iter().map(|it| Polynomial::monomial(it.inside, 1, size));
                self.evaluate(marked)[output.index()].coefficient(size)
            })
        })
    }

    #[inline]
    pub fn source(&self, wire: Wire) -> Source {
        match wire.index().checked_sub(FIRST_VERTEX) {
            None => Source::Constant,
            Some(v) if v < self.vertices => Source::Vertex(v),
            Some(index) => Source::Gate(self.gates[index - self.vertices]),
        }
    }

    /// The same terms, without the gates that `output` does not depend on.
    pub fn trimmed(&self, output: Wire) -> (Self, Wire) {
        let (is_used, first_gate) = (self.used_by(output), FIRST_VERTEX + self.vertices);
        let mut renamed: Vec<u32> = (0..first_gate as u32).collect();
        let mut gates = Vec::new();
        for (gate, &is_used) in self.gates.iter().zip(&is_used[first_gate..]) {
            renamed.push((first_gate + gates.len()) as u32);
            let rename = |wire: Wire| Wire(renamed[wire.index()]);
            gates.extend(
                is_used.then(|| Gate {
                    addend: rename(gate.addend),
                    factors: gate.factors.map(rename),
                }),
            );
        }
        (Self { vertices: self.vertices, gates }, Wire(renamed[output.index()]))
    }

    fn used_by(&self, output: Wire) -> Vec<bool> {
        let first_gate = FIRST_VERTEX + self.vertices;
        let mut is_used = vec![false; first_gate + self.gates.len()];
        is_used[output.index()] = true;
        for (index, Gate { addend, factors: [left, right] }) in self.gates.iter().enumerate().rev()
        {
            if is_used[first_gate + index] {
                [addend, left, right].into_iter().for_each(|wire| is_used[wire.index()] = true);
            }
        }
        is_used
    }

    /// For each vertex, whether it is in some term of `output`, and whether it is in all.
    pub fn members(
        &self,
        output: Wire,
        control: &Control,
    ) -> Result<(Vec<bool>, Vec<bool>), Stopped> {
        const WORDS: usize = 8;
        let in_some = self.used_by(output)[FIRST_VERTEX..][..self.vertices].to_vec();
        let mut in_all = vec![false; self.vertices];
        // For each wire, which of some vertices are in all its terms. Zero has no term.
        let mut shared = vec![[0u64; WORDS]; FIRST_VERTEX + self.vertices + self.gates.len()];
        shared[0] = [u64::MAX; WORDS];
        for chunk in Vec::from_iter((0..self.vertices).filter(|&v| in_some[v])).chunks(64 * WORDS) {
            control.check()?;
            chunk
                .iter()
                .enumerate()
                .for_each(|(bit, v)| shared[FIRST_VERTEX + v][bit / 64] = 1 << (bit % 64));
            for (gate, index) in self.gates.iter().zip(FIRST_VERTEX + self.vertices..) {
                let [addend, left, right] =
                    [gate.addend, gate.factors[0], gate.factors[1]].map(|it| shared[it.index()]);
                shared[index] =
                    std::array::from_fn(|word| addend[word] & (left[word] | right[word]));
            }
            let found = shared[output.index()];
            for (bit, &v) in chunk.iter().enumerate() {
                (in_all[v], shared[FIRST_VERTEX + v]) =
                    (found[bit / 64] >> (bit % 64) & 1 == 1, [0; WORDS]);
            }
        }
        Ok((in_some, in_all))
    }

    /// The value of every wire, by index.
    pub fn evaluate<R: Semiring>(&self, weights: impl IntoIterator<Item = R>) -> Vec<R> {
        let mut values = Vec::with_capacity(FIRST_VERTEX + self.vertices + self.gates.len());
        values.extend([R::zero(), R::one()].into_iter().chain(weights));
        for Gate { addend, factors: [left, right] } in &self.gates {
            let mut value = values[addend.index()].clone();
            value.add_product(&values[left.index()], &values[right.index()]);
            values.push(value);
        }
        values
    }
}

impl Semiring for Wire {
    const THREADED: bool = false;

    fn zero() -> Self {
        Self(0)
    }

    fn one() -> Self {
        Self(1)
    }

    fn is_zero(&self) -> bool {
        self.0 == 0
    }

    fn is_one(&self) -> bool {
        self.0 == 1
    }

    #[inline]
    fn add(&mut self, other: &Self) {
        self.add_product(other, &Self::one());
    }

    #[inline]
    fn add_product(&mut self, value: &Self, factor: &Self) {
        let (lesser, greater) = (value.0.min(factor.0), value.0.max(factor.0));
        *self = match (self.0, lesser) {
            (_, 0) => *self,
            (0, 1) => Self(greater),
            _ => RECORDING.with_borrow_mut(|circuit| {
                circuit.gates.push(Gate { addend: *self, factors: [*value, *factor] });
                Self((FIRST_VERTEX + circuit.vertices + circuit.gates.len() - 1) as u32)
            }),
        };
    }

    fn shared_bytes() -> usize {
        // Past 2^31 gates the numbers of wires would soon run out, whatever the memory.
        RECORDING.with_borrow(|circuit| match circuit.gates.len() {
            gates @ ..0x8000_0000 => gates.saturating_mul(GATE_BYTES),
            _ => usize::MAX,
        })
    }
}
