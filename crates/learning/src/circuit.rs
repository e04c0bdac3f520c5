//! The hypothesis of an extended equivalence query.

use vsets_graph_core::VertexSet;

/// A Boolean circuit with one input for each vertex, which accepts or rejects a set.
///
/// Wires are numbered: `0..n` are the inputs, and each gate drives the next number. The output is
/// the AND of the [`required`](Self::required) wires, so a new circuit accepts every set.
///
/// ```
/// use vsets_graph_core::VertexSet;
/// use vsets_learning::{Circuit, Gate};
///
/// let mut circuit = Circuit::new(3);
/// circuit.add_clause(vec![0, 1]);
/// let without_2 = circuit.add_gate(Gate::Not(2));
/// circuit.require(without_2);
/// assert!(circuit.accepts(&VertexSet::from_vertices(3, [1])));
/// assert!(!circuit.accepts(&VertexSet::from_vertices(3, [1, 2])));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Circuit {
    inputs: usize,
    gates: Vec<Gate>,
    required: Vec<usize>,
    /// Whether every gate is an OR of inputs.
    flat: bool,
}

/// A gate, with the wires that it reads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Gate {
    /// On when the wire is off.
    Not(usize),
    /// On when all the wires are.
    And(Vec<usize>),
    /// On when any of the wires is.
    Or(Vec<usize>),
}

impl Gate {
    /// The wires that it reads.
    pub fn wires(&self) -> &[usize] {
        match self {
            Self::Not(wire) => std::slice::from_ref(wire),
            Self::And(wires) | Self::Or(wires) => wires,
        }
    }
}

impl Circuit {
    /// The circuit that accepts every set of `inputs` vertices.
    pub fn new(inputs: usize) -> Self {
        Self { inputs, gates: Vec::new(), required: Vec::new(), flat: true }
    }

    /// The circuit that accepts the sets that meet every clause.
    pub fn from_clauses(inputs: usize, clauses: impl IntoIterator<Item = Vec<usize>>) -> Self {
        let mut circuit = Self::new(inputs);
        clauses.into_iter().for_each(|clause| circuit.add_clause(clause));
        circuit
    }

    /// Adds a gate, and returns the wire that it drives.
    ///
    /// # Panics
    /// If it reads a wire that does not exist yet.
    pub fn add_gate(&mut self, gate: Gate) -> usize {
        let driven = self.inputs + self.gates.len();
        assert!(gate.wires().iter().all(|&wire| wire < driven), "a gate reads a later wire");
        self.flat &= matches!(&gate, Gate::Or(wires) if wires.iter().all(|&w| w < self.inputs));
        self.gates.push(gate);
        driven
    }

    /// Rejects the sets that leave `wire` off.
    ///
    /// # Panics
    /// If there is no such wire.
    pub fn require(&mut self, wire: usize) {
        assert!(wire < self.inputs + self.gates.len(), "there is no wire {wire}");
        self.required.push(wire);
    }

    /// Rejects the sets that have none of `vertices`.
    pub fn add_clause(&mut self, vertices: Vec<usize>) {
        let wire = self.add_gate(Gate::Or(vertices));
        self.require(wire);
    }

    /// The number of inputs, n.
    pub fn vertex_count(&self) -> usize {
        self.inputs
    }

    /// The gates. Gate `i` drives wire `n + i`.
    pub fn gates(&self) -> &[Gate] {
        &self.gates
    }

    /// The wires that the final AND reads.
    pub fn required(&self) -> &[usize] {
        &self.required
    }

    /// The clauses, if the circuit is an AND of ORs of inputs. Those of every learner here are.
    pub fn clauses(&self) -> Option<Vec<&[usize]>> {
        let clauses = self.required.iter().map(|wire| match wire.checked_sub(self.inputs) {
            Some(gate) => self.gates[gate].wires(),
            None => std::slice::from_ref(wire),
        });
        self.flat.then(|| clauses.collect())
    }

    /// The output for `set`.
    pub fn accepts(&self, set: &VertexSet) -> bool {
        let read = |driven: &[bool], wire: usize| match wire.checked_sub(self.inputs) {
            Some(gate) => driven[gate],
            None => set.contains(wire),
        };
        let mut driven = Vec::with_capacity(self.gates.len());
        for gate in &self.gates {
            driven.push(match gate {
                Gate::Not(wire) => !read(&driven, *wire),
                Gate::And(wires) => wires.iter().all(|&wire| read(&driven, wire)),
                Gate::Or(wires) => wires.iter().any(|&wire| read(&driven, wire)),
            });
        }
        self.required.iter().all(|&wire| read(&driven, wire))
    }
}
