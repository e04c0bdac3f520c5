//! Theorems 2.1 and 2.2, and by Lemma 2.4 their versions of fixed size.
//!
//! Invariant: the hypothesis is the largest graph that fits the counterexamples so far. It has all
//! the true edges, so every counterexample is positive and removes at least one false edge.

use vsets_graph_core::{Control, Family};

use crate::oracle::EquivalenceOracle;
use crate::{Contradiction, Error, Hypothesis, scope};

/// Learns covers or independent sets, of any or one size, from equivalence queries.
///
/// It asks at most C(n, 2) + 1, and for covers of size k at most C(k+2, 2) + 1 whatever n is.
pub fn elimination(
    family: Family,
    mut oracle: impl EquivalenceOracle,
    control: &Control,
) -> Result<Hypothesis, Error> {
    let n = oracle.vertex_count();
    scope::elimination(family, n)?;
    let mut hypothesis = Hypothesis::complete(n);
    while let Some(example) = oracle.check_graph(&hypothesis)? {
        example.vet(family, n, |set| hypothesis.is_independent(&family.mirror(set)))?;
        if !example.positive {
            return Err(Contradiction::Inconsistent(example.set).into());
        }
        hypothesis = hypothesis.with_independent(&family.mirror(&example.set), control)?;
    }
    Ok(hypothesis)
}
