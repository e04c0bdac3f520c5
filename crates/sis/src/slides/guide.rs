//! What steers the sequential procedure.

use vsets_graph_core::{Control, Stopped};

use super::layout::{Layout, Positions};

/// Guesses how the covers divide at each fork of the sampler's tree.
///
/// Every guide gives an unbiased estimate, because the sampler leaves each branch a chance. A
/// better guess gives a smaller variance, and the true ratio gives none.
pub trait Guide: Sync {
    /// Working space, one for each thread. The guess must not depend on what it held before.
    type Memory: Default + Send;

    /// The number of covers of [`Fork::if_left_out`] over that of [`Fork::if_covered`].
    ///
    /// With vertex weights, it is the ratio of the total weights of their independent sets. The
    /// sampler accounts for the weight of the fork's own vertex.
    fn odds(
        &self,
        fork: &Fork<'_>,
        memory: &mut Self::Memory,
        control: &Control,
    ) -> Result<f64, Stopped>;
}

/// The choice for one vertex: into the cover, or left out, which forces its neighbours in.
///
/// Vertices have the numbers of the graph that the sampler was given. Only those of the same
/// connected component appear, since the others do not change the odds.
#[derive(Clone, Copy, Debug)]
pub struct Fork<'a> {
    pub(super) layout: &'a Layout,
    pub(super) position: usize,
    pub(super) if_covered: Positions<'a>,
    pub(super) if_left_out: Positions<'a>,
    /// What became of the last fork that the guide saw, if this one follows from it.
    pub(super) previous: Option<Choice>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Choice {
    Covered,
    LeftOut,
}

impl Fork<'_> {
    /// The vertex to decide.
    pub fn vertex(&self) -> usize {
        self.layout.vertices[self.position]
    }

    /// The vertices that stay undecided if it goes into the cover, in the sampler's order.
    pub fn if_covered(&self) -> Vec<usize> {
        self.vertices(self.if_covered)
    }

    /// The vertices that stay undecided if it is left out, in the sampler's order.
    pub fn if_left_out(&self) -> Vec<usize> {
        self.vertices(self.if_left_out)
    }

    fn vertices(&self, set: Positions<'_>) -> Vec<usize> {
        let mut vertices: Vec<_> = set.backwards().map(|at| self.layout.vertices[at]).collect();
        vertices.reverse();
        vertices
    }
}

/// A guide made of a function that guesses the natural logarithm of the number of covers of the
/// subgraph on the given vertices.
///
/// ```
/// use vsets_graph_core::{Control, generators, random};
/// use vsets_sis::slides::{CountGuide, Sampler};
///
/// // Any k vertices of a complete graph have k + 1 covers, so every weight is the true count.
/// let exact = CountGuide(|vertices: &[usize]| (vertices.len() as f64 + 1.0).ln());
/// let sampler = Sampler::custom(&generators::complete(4), None, &[3, 2, 1, 0], exact);
/// let mut random = random::stream(1, &[]);
/// let ln_weight = sampler.draw(&mut sampler.scratch(), &mut random, &Control::default())?;
/// assert!((ln_weight.exp() - 5.0).abs() < 1e-12);
/// # Ok::<(), vsets_graph_core::Stopped>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct CountGuide<F>(pub F);

impl<F: Fn(&[usize]) -> f64 + Sync> Guide for CountGuide<F> {
    type Memory = ();

    fn odds(&self, fork: &Fork<'_>, (): &mut (), control: &Control) -> Result<f64, Stopped> {
        control.check()?;
        Ok((self.0(&fork.if_left_out()) - self.0(&fork.if_covered())).exp())
    }
}
