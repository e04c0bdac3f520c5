//! Oracles that wrap oracles: counting, caching, limits and transcripts.

use rustc_hash::{FxHashMap, FxHashSet};
use vsets_graph_core::{Control, VertexSet};

use super::{
    Counterexample, EquivalenceOracle, ExtendedEquivalenceOracle, MembershipOracle, Oracle,
    ask_batch,
};
use crate::{Circuit, Error, Hypothesis};

type Verdict = Result<Option<Counterexample>, Error>;

/// Gives a wrapper its accessors, and passes both kinds of equivalence query through its method
/// `equivalence`, which is handed the query to ask and a way to describe the round.
macro_rules! wrapper {
    ($name:ident $(, $extra:ident: $bound:path)?) => {
        impl<O $(, $extra)?> $name<O $(, $extra)?> {
            /// The oracle inside.
            pub fn inner(&self) -> &O {
                &self.inner
            }

            /// Unwraps the oracle inside.
            pub fn into_inner(self) -> O {
                self.inner
            }
        }

        impl<O: Oracle $(, $extra)?> Oracle for $name<O $(, $extra)?> {
            fn vertex_count(&self) -> usize {
                self.inner.vertex_count()
            }
        }

        impl<O: EquivalenceOracle $(, $extra: $bound)?> EquivalenceOracle
            for $name<O $(, $extra)?>
        {
            fn check_graph(&mut self, graph: &Hypothesis) -> Verdict {
                self.equivalence(|inner| inner.check_graph(graph), Query::Graph(graph))
            }
        }

        impl<O: ExtendedEquivalenceOracle $(, $extra: $bound)?> ExtendedEquivalenceOracle
            for $name<O $(, $extra)?>
        {
            fn check_circuit(&mut self, circuit: &Circuit) -> Verdict {
                self.equivalence(|inner| inner.check_circuit(circuit), Query::Circuit(circuit))
            }
        }
    };
}

enum Query<'a> {
    Graph(&'a Hypothesis),
    Circuit(&'a Circuit),
}

/// How many queries were answered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Equivalence queries of both kinds, the final "finished" included.
    pub equivalence: u64,
    /// Membership queries.
    pub membership: u64,
    /// The batches that the membership queries came in.
    pub batches: u64,
}

/// Counts the queries that were answered.
#[derive(Clone, Debug)]
pub struct Counted<O> {
    inner: O,
    counts: Counts,
}

wrapper!(Counted);

impl<O> Counted<O> {
    /// Starts from zero.
    pub fn new(inner: O) -> Self {
        Self { inner, counts: Counts::default() }
    }

    /// The counts so far.
    pub fn counts(&self) -> Counts {
        self.counts
    }

    fn equivalence(&mut self, ask: impl FnOnce(&mut O) -> Verdict, _: Query) -> Verdict {
        ask(&mut self.inner).inspect(|_| self.counts.equivalence += 1)
    }
}

impl<O: MembershipOracle> MembershipOracle for Counted<O> {
    fn are_members(&mut self, sets: &[VertexSet]) -> Result<Vec<bool>, Error> {
        let answers = ask_batch(&mut self.inner, sets)?;
        self.counts.membership += sets.len() as u64;
        self.counts.batches += u64::from(!sets.is_empty());
        Ok(answers)
    }
}

/// Never asks about a set twice, nor about one that was a counterexample.
#[derive(Clone, Debug)]
pub struct Cached<O> {
    inner: O,
    known: FxHashMap<VertexSet, bool>,
}

wrapper!(Cached);

impl<O> Cached<O> {
    /// Starts with nothing known.
    pub fn new(inner: O) -> Self {
        Self { inner, known: FxHashMap::default() }
    }

    fn equivalence(&mut self, ask: impl FnOnce(&mut O) -> Verdict, _: Query) -> Verdict {
        let answer = ask(&mut self.inner)?;
        self.known.extend(answer.clone().map(|example| (example.set, example.positive)));
        Ok(answer)
    }
}

impl<O: MembershipOracle> MembershipOracle for Cached<O> {
    fn are_members(&mut self, sets: &[VertexSet]) -> Result<Vec<bool>, Error> {
        let mut seen = FxHashSet::default();
        let new = sets.iter().filter(|&set| !self.known.contains_key(set) && seen.insert(set));
        let new: Vec<_> = new.cloned().collect();
        if !new.is_empty() {
            let answers = ask_batch(&mut self.inner, &new)?;
            self.known.extend(new.into_iter().zip(answers));
        }
        Ok(sets.iter().map(|set| self.known[set]).collect())
    }
}

/// Ends the learning after a number of queries, or when a [`Control`] says so, and reports progress.
#[derive(Clone, Debug)]
pub struct Limited<O> {
    inner: O,
    limit: u64,
    asked: u64,
    control: Control,
}

wrapper!(Limited);

impl<O> Limited<O> {
    const QUERIES_BETWEEN_REPORTS: u64 = 64;

    /// Allows `limit` queries of all kinds together. A batch that does not fit is refused whole.
    pub fn new(inner: O, limit: u64, control: &Control) -> Self {
        Self { inner, limit, asked: 0, control: control.clone() }
    }

    fn admit(&mut self, queries: u64) -> Result<(), Error> {
        self.control.check()?;
        if queries > self.limit - self.asked {
            return Err(Error::QueryLimit(self.limit));
        }
        self.asked += queries;
        if self.asked % Self::QUERIES_BETWEEN_REPORTS < queries {
            self.control.report(&format!("{} queries", self.asked), None);
        }
        Ok(())
    }

    fn equivalence(&mut self, ask: impl FnOnce(&mut O) -> Verdict, _: Query) -> Verdict {
        self.admit(1)?;
        ask(&mut self.inner)
    }
}

impl<O: MembershipOracle> MembershipOracle for Limited<O> {
    fn are_members(&mut self, sets: &[VertexSet]) -> Result<Vec<bool>, Error> {
        self.admit(sets.len() as u64)?;
        self.inner.are_members(sets)
    }
}

/// A query and its answer.
#[derive(Clone, Copy, Debug)]
pub enum Round<'a> {
    /// A membership query.
    Membership(&'a VertexSet, bool),
    /// An equivalence query.
    Graph(&'a Hypothesis, Option<&'a Counterexample>),
    /// An extended equivalence query.
    Circuit(&'a Circuit, Option<&'a Counterexample>),
}

/// Shows each round to a function, which can write a transcript. Its error ends the learning.
#[derive(Clone, Debug)]
pub struct Recorded<O, F> {
    inner: O,
    record: F,
}

wrapper!(Recorded, F: FnMut(Round<'_>) -> Result<(), Error>);

impl<O, F: FnMut(Round<'_>) -> Result<(), Error>> Recorded<O, F> {
    /// Calls `record` after each answer.
    pub fn new(inner: O, record: F) -> Self {
        Self { inner, record }
    }

    fn equivalence(&mut self, ask: impl FnOnce(&mut O) -> Verdict, query: Query) -> Verdict {
        let answer = ask(&mut self.inner)?;
        (self.record)(match query {
            Query::Graph(graph) => Round::Graph(graph, answer.as_ref()),
            Query::Circuit(circuit) => Round::Circuit(circuit, answer.as_ref()),
        })?;
        Ok(answer)
    }
}

impl<O: MembershipOracle, F: FnMut(Round<'_>) -> Result<(), Error>> MembershipOracle
    for Recorded<O, F>
{
    fn are_members(&mut self, sets: &[VertexSet]) -> Result<Vec<bool>, Error> {
        let answers = ask_batch(&mut self.inner, sets)?;
        for (set, &answer) in sets.iter().zip(&answers) {
            (self.record)(Round::Membership(set, answer))?;
        }
        Ok(answers)
    }
}
