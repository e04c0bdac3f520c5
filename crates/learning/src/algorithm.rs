//! The learners by name, with what each can learn and the most that it asks.

use num_bigint::BigUint;
use vsets_graph_core::{Concept, Control, Family, VertexSet, search};

use crate::learners::{self, Order, Tree};
use crate::oracle::FullOracle;
use crate::{Circuit, Error, Hypothesis, scope};

/// One of the [`learners`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    /// [`learners::elimination`]: Theorems 2.1 and 2.2, and Lemma 2.4.
    Elimination,
    /// [`learners::neighborhoods`]: Theorem 2.3.
    Neighborhoods,
    /// [`learners::Tree`]: Theorem 2.6.
    Tree(Order),
    /// [`learners::splitting`].
    Splitting,
    /// [`learners::fitting`].
    Fitting,
    /// [`learners::brute_force`].
    BruteForce,
}

/// The hypothesis that the teacher accepted.
#[derive(Clone, Debug)]
pub enum Learned {
    /// A graph with the same solutions. At a fixed size its edges may differ from the teacher's.
    Graph(Hypothesis),
    /// An AND of ORs: see [`Circuit::clauses`].
    Circuit(Circuit),
}

impl Learned {
    /// Whether `set`, which `family` must concern, is a solution.
    pub fn accepts(&self, family: Family, set: &VertexSet) -> bool {
        match self {
            Self::Graph(graph) => graph.is_independent(&family.mirror(set)),
            Self::Circuit(circuit) => circuit.accepts(set),
        }
    }
}

/// The most queries that a learner asks of any truthful teacher.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// Equivalence queries, the final "finished" included.
    pub equivalence: Bound,
    /// Membership queries, if it asks any.
    pub membership: Option<Bound>,
}

/// A number of queries, and where it comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bound {
    /// The number.
    pub value: BigUint,
    /// Its formula, such as `C(n,2) + 1`.
    pub formula: &'static str,
}

impl Algorithm {
    /// Every learner.
    pub const ALL: [Self; 7] = [
        Self::Elimination,
        Self::Neighborhoods,
        Self::Tree(Order::BreadthFirst),
        Self::Tree(Order::DepthFirst),
        Self::Splitting,
        Self::Fitting,
        Self::BruteForce,
    ];

    /// The learner that asks least.
    pub fn best_for(family: Family) -> Self {
        match family.size {
            _ if family.is_pairwise() => Self::Elimination,
            None => Self::Splitting,
            Some(_) => Self::Fitting,
        }
    }

    /// The name that the command line and JSON use.
    pub fn name(self) -> &'static str {
        match self {
            Self::Elimination => "elimination",
            Self::Neighborhoods => "neighborhoods",
            Self::Tree(_) => "tree",
            Self::Splitting => "splitting",
            Self::Fitting => "fitting",
            Self::BruteForce => "brute-force",
        }
    }

    /// The results of the paper that also name it, such as `theorem-2.6`.
    pub fn theorems(self) -> &'static [&'static str] {
        match self {
            Self::Elimination => &["theorem-2.1", "theorem-2.2", "lemma-2.4"],
            Self::Neighborhoods => &["theorem-2.3"],
            Self::Tree(_) => &["theorem-2.6"],
            _ => &[],
        }
    }

    /// The learner of this name or theorem, and the sets that the name suggests.
    pub fn from_name(name: &str) -> Option<(Self, Concept)> {
        let is_named = |it: &Self| it.name() == name || it.theorems().contains(&name);
        let algorithm = Self::ALL.into_iter().find(is_named)?;
        let concept = match algorithm {
            _ if name == "theorem-2.2" => Concept::IndependentSet,
            Self::Neighborhoods | Self::Fitting | Self::BruteForce => Concept::DominatingSet,
            _ => Concept::Cover,
        };
        Some((algorithm, concept))
    }

    /// Fails unless this learner can learn `family` on this many vertices.
    pub fn check(self, family: Family, vertices: usize) -> Result<(), Error> {
        match self {
            Self::Elimination => scope::elimination(family, vertices),
            Self::Neighborhoods => scope::neighborhoods(family, vertices),
            Self::Tree(_) => scope::tree(family, vertices),
            Self::Splitting => scope::splitting(family, vertices),
            Self::Fitting => scope::fitting(family, vertices),
            Self::BruteForce => scope::brute_force(family, vertices),
        }
    }

    /// Runs the learner. `control` stops its own work between queries; to stop it at a query, and
    /// to limit their number, wrap the oracle in [`Limited`](crate::oracle::Limited).
    pub fn run(
        self,
        family: Family,
        oracle: impl FullOracle,
        control: &Control,
    ) -> Result<Learned, Error> {
        self.check(family, oracle.vertex_count())?;
        Ok(match self {
            Self::Elimination => Learned::Graph(learners::elimination(family, oracle, control)?),
            Self::Neighborhoods => Learned::Circuit(learners::neighborhoods(oracle)?),
            Self::Tree(order) => {
                Learned::Graph(Tree::new(family.size.unwrap_or(0), order).explore(oracle)?)
            }
            Self::Splitting => Learned::Circuit(learners::splitting(oracle)?),
            Self::Fitting => Learned::Circuit(learners::fitting(family, oracle, control)?),
            Self::BruteForce => Learned::Circuit(learners::brute_force(family, oracle, control)?),
        })
    }

    /// The bounds for `family` on `n` vertices, unless [`check`](Self::check) fails. Those of
    /// splitting follow the clauses, so they are known only with what was `learned`. That of fitting
    /// is left out once it has about 300 digits.
    pub fn bounds(self, family: Family, n: usize, learned: Option<&Learned>) -> Option<Bounds> {
        self.check(family, n).ok()?;
        let k = family.size.unwrap_or(0);
        let binomial = |n: usize, k: usize| num_integer::binomial(BigUint::from(n), k.into());
        let bound = |value: BigUint, formula| Bound { value, formula };
        let and_finish = |value: BigUint, formula| bound(value + 1_u32, formula);
        let (equivalence, membership) = match self {
            Self::Elimination => match (family.concept, family.mirror_size(n)) {
                (_, None | Some(0..2)) => (and_finish(binomial(n, 2), "C(n,2) + 1"), None),
                (Concept::Cover, _) => (and_finish(binomial(k + 2, 2), "C(k+2,2) + 1"), None),
                _ => (and_finish(binomial(n - k + 2, 2), "C(n-k+2,2) + 1"), None),
            },
            Self::Neighborhoods => {
                (and_finish(n.into(), "n + 1"), Some(bound(BigUint::from(n).pow(2), "n^2")))
            }
            Self::Tree(_) => (and_finish(BigUint::from(1_u32) << (k << k), "2^(k 2^k) + 1"), None),
            Self::Splitting => {
                let Learned::Circuit(circuit) = learned? else { return None };
                let clauses = circuit.clauses()?;
                let length: usize = clauses.iter().map(|clause| clause.len() + 1).sum();
                let queries = BigUint::from(length) * (2 * n.next_power_of_two().ilog2() + 3);
                let membership = bound(queries, "(literals + clauses)(2 ceil(log2 n) + 3)");
                (and_finish(clauses.len().into(), "clauses + 1"), Some(membership))
            }
            Self::Fitting if search::binomial(n, k).is_infinite() => return None,
            Self::Fitting => (and_finish(binomial(n, k), "C(n,k) + 1"), None),
            Self::BruteForce => (bound(1_u32.into(), "1"), Some(bound(binomial(n, k), "C(n,k)"))),
        };
        Some(Bounds { equivalence, membership })
    }
}
