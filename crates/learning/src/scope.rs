//! What can be learned, and by which learner.

use vsets_graph_core::{Concept, Family, search};

use crate::Error;

/// The largest covers that the tree takes.
pub(crate) const MAX_TREE_SIZE: usize = 16;
/// Brute force keeps every answer, so it refuses to go through more sets than this.
const MAX_BRUTE_FORCE_SETS: u64 = 10_000_000;
const FITTED: &str = "dominating sets and feedback vertex sets of a fixed size";

/// The concepts that can be learned.
pub const CONCEPTS: [Concept; 4] =
    [Concept::Cover, Concept::IndependentSet, Concept::DominatingSet, Concept::FeedbackSet];

/// Fails unless `family` can be learned on this many vertices.
pub(crate) fn check(family: Family, vertices: usize) -> Result<(), Error> {
    let cause = match family.size {
        _ if !CONCEPTS.contains(&family.concept) => format!("{family} cannot be learned"),
        Some(size) if size > vertices => {
            format!("no set has size {size} in a graph of order {vertices}")
        }
        _ => return Ok(()),
    };
    Err(Error::Unsupported(cause))
}

/// Fails unless `family` can be learned, and `fits` the `scope` of the learner of this `name`.
fn within(
    name: &str,
    scope: &str,
    fits: bool,
    family: Family,
    vertices: usize,
) -> Result<(), Error> {
    check(family, vertices)?;
    fits.then_some(())
        .ok_or_else(|| Error::Unsupported(format!("`{name}` learns {scope}, not {family}")))
}

pub(crate) fn elimination(family: Family, vertices: usize) -> Result<(), Error> {
    within("elimination", "covers and independent sets", family.is_pairwise(), family, vertices)
}

pub(crate) fn neighborhoods(family: Family, vertices: usize) -> Result<(), Error> {
    let fits = family == Family::all(Concept::DominatingSet);
    within("neighborhoods", "dominating sets with no fixed size", fits, family, vertices)
}

pub(crate) fn tree(family: Family, vertices: usize) -> Result<(), Error> {
    let fits = family.concept == Concept::Cover && family.size.is_some_and(|k| k <= MAX_TREE_SIZE);
    within("tree", "covers of a fixed size up to 16", fits, family, vertices)
}

pub(crate) fn splitting(family: Family, vertices: usize) -> Result<(), Error> {
    let scope = "covers, dominating sets and feedback vertex sets with no fixed size";
    let fits = family.concept != Concept::IndependentSet && family.size.is_none();
    within("splitting", scope, fits, family, vertices)
}

pub(crate) fn fitting(family: Family, vertices: usize) -> Result<(), Error> {
    within("fitting", FITTED, !family.is_pairwise() && family.size.is_some(), family, vertices)
}

pub(crate) fn brute_force(family: Family, vertices: usize) -> Result<(), Error> {
    within(
        "brute-force",
        FITTED,
        !family.is_pairwise() && family.size.is_some(),
        family,
        vertices,
    )?;
    match family.size.unwrap_or(0) {
        k if search::binomial(vertices, k) <= MAX_BRUTE_FORCE_SETS as f64 => Ok(()),
        k => Err(Error::Unsupported(format!(
            "`brute-force` would ask about C({vertices},{k}) sets, above its limit of {MAX_BRUTE_FORCE_SETS}"
        ))),
    }
}
