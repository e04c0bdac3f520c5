//! The learners by name, with what each can learn and the most that it asks.

use num_bigint::BigUint;
use vsets_graph_core::{Concept, Control, VertexSet};

use crate::learners::{self, Order, Tree};
use crate::oracle::FullOracle;
use crate::{Circuit, Error, Hypothesis, Task};

/// Brute force keeps every answer, so it refuses to go through more sets than this.
const MAX_BRUTE_FORCE_SETS: u64 = 10_000_000;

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
    /// Whether `set`, which `task` must concern, is a solution.
    pub fn accepts(&self, task: Task, set: &VertexSet) -> bool {
        match self {
            Self::Graph(graph) => graph.is_independent(&task.mirror(set)),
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
    pub fn best_for(task: Task) -> Self {
        match task.size {
            _ if task.is_pairwise() => Self::Elimination,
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

    /// Fails unless this learner can learn `task` on this many vertices.
    pub fn check(self, task: Task, vertices: usize) -> Result<(), Error> {
        task.check(vertices)?;
        let (fits, scope) = match self {
            Self::Elimination => (task.is_pairwise(), "covers and independent sets"),
            Self::Neighborhoods => {
                (task == Task::all(Concept::DominatingSet), "dominating sets with no fixed size")
            }
            Self::Tree(_) => (
                task.concept == Concept::Cover && task.size.is_some_and(|k| k <= Tree::MAX_SIZE),
                "covers of a fixed size up to 16",
            ),
            Self::Splitting => (
                task.concept != Concept::IndependentSet && task.size.is_none(),
                "covers, dominating sets and feedback vertex sets with no fixed size",
            ),
            Self::Fitting | Self::BruteForce => (
                !task.is_pairwise() && task.size.is_some(),
                "dominating sets and feedback vertex sets of a fixed size",
            ),
        };
        let (name, k) = (self.name(), task.size.unwrap_or(0));
        if !fits {
            return Err(Error::Unsupported(format!("`{name}` learns {scope}, not {task}")));
        }
        if self == Self::BruteForce && binomial(vertices, k) > MAX_BRUTE_FORCE_SETS.into() {
            return Err(Error::Unsupported(format!(
                "`{name}` would ask about C({vertices},{k}) sets, above its limit of \
                 {MAX_BRUTE_FORCE_SETS}"
            )));
        }
        Ok(())
    }

    /// Runs the learner. `control` stops its own work between queries; to stop it at a query, and
    /// to limit their number, wrap the oracle in [`Limited`](crate::oracle::Limited).
    pub fn run(
        self,
        task: Task,
        oracle: impl FullOracle,
        control: &Control,
    ) -> Result<Learned, Error> {
        self.check(task, oracle.vertex_count())?;
        Ok(match self {
            Self::Elimination => Learned::Graph(learners::elimination(task, oracle)?),
            Self::Neighborhoods => Learned::Circuit(learners::neighborhoods(oracle)?),
            Self::Tree(order) => {
                Learned::Graph(Tree::new(task.size.unwrap_or(0), order).explore(oracle)?)
            }
            Self::Splitting => Learned::Circuit(learners::splitting(oracle)?),
            Self::Fitting => Learned::Circuit(learners::fitting(task, oracle, control)?),
            Self::BruteForce => Learned::Circuit(learners::brute_force(task, oracle, control)?),
        })
    }

    /// The bounds for `task` on `n` vertices, unless [`check`](Self::check) fails. Those of
    /// splitting follow the clauses, so they are known only with what was `learned`.
    pub fn bounds(self, task: Task, n: usize, learned: Option<&Learned>) -> Option<Bounds> {
        self.check(task, n).ok()?;
        let k = task.size.unwrap_or(0);
        let bound = |value: BigUint, formula| Bound { value, formula };
        let and_finish = |value: BigUint, formula| bound(value + 1_u32, formula);
        let (equivalence, membership) = match self {
            Self::Elimination => match (task.concept, task.mirror_size(n)) {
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
            Self::Fitting => (and_finish(binomial(n, k), "C(n,k) + 1"), None),
            Self::BruteForce => (bound(1_u32.into(), "1"), Some(bound(binomial(n, k), "C(n,k)"))),
        };
        Some(Bounds { equivalence, membership })
    }
}

fn binomial(n: usize, k: usize) -> BigUint {
    let Some(rest) = n.checked_sub(k) else { return BigUint::ZERO };
    (0..k.min(rest)).fold(BigUint::from(1_u32), |product, i| product * (n - i) / (i + 1))
}
