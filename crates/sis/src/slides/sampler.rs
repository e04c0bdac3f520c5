//! The sequential procedure.
//!
//! Invariant: `undecided` holds exactly the vertices of the current component that come after the
//! last decision and have no neighbour left out of the cover.

use std::ops::Range;
use std::sync::OnceLock;

use rand::Rng;
use vsets_graph_core::random::Random;
use vsets_graph_core::{Control, Graph, Stopped};

use super::guide::{Choice, Fork, Guide};
use super::layout::{Layout, Positions, WORD, bit};
use super::{RelaxationGuide, order};

/// Each choice is a lottery with this many tickets, and each branch holds at least one. So no
/// guide makes a cover impossible, and the weight uses the very probability that was drawn with.
pub(super) const TICKETS: u64 = 1 << f64::MANTISSA_DIGITS;
/// A probability below this moves into the logarithm, long before it could underflow.
const SMALL_PROBABILITY: f64 = 1e-200;

/// Draws covers one vertex at a time, each with a weight whose mean is the number of covers.
///
/// Takes O(n + m) memory. With the [`RelaxationGuide`], a draw takes O(n (m + n k)) time, where k
/// is the size of a typical independent set.
#[derive(Clone, Debug)]
pub struct Sampler<G = RelaxationGuide> {
    layout: Layout,
    guide: G,
    /// The odds at each position while nothing is left out. All draws share those forks, and in
    /// a dense graph they are most of the work.
    opening_odds: Vec<OnceLock<f64>>,
}

/// The working space of one thread, which also remembers its last draw.
pub struct Scratch<G: Guide = RelaxationGuide> {
    undecided: Vec<u64>,
    if_left_out: Vec<u64>,
    left_out: Vec<usize>,
    memory: G::Memory,
}

impl Sampler {
    /// The sampler of the slides, in the [`order::default`] order.
    pub fn new(graph: &Graph) -> Self {
        Self::custom(graph, None, &order::default(graph), RelaxationGuide)
    }

    /// The same for the total weight of the independent sets, where a set weighs the product of
    /// the weights of its vertices.
    ///
    /// # Panics
    /// As [`custom`](Self::custom) does.
    pub fn weighted(graph: &Graph, ln_weights: &[f64]) -> Self {
        Self::custom(graph, Some(ln_weights), &order::default(graph), RelaxationGuide)
    }
}

impl<G: Guide> Sampler<G> {
    /// A sampler with any guide, which takes the vertices of each component in the given order.
    ///
    /// # Panics
    /// Unless `order` lists each vertex once, and `ln_weights` has one number below infinity for
    /// each vertex.
    pub fn custom(graph: &Graph, ln_weights: Option<&[f64]>, order: &[usize], guide: G) -> Self {
        let mut sorted = order.to_vec();
        sorted.sort_unstable();
        assert!(sorted.into_iter().eq(graph.vertices()), "the order must list each vertex once");
        assert!(
            ln_weights.is_none_or(|ln_weights| ln_weights.len() == graph.vertex_count()
                && ln_weights.iter().all(|&ln| ln < f64::INFINITY)),
            "each vertex needs one finite weight"
        );
        let layout = Layout::new(graph, ln_weights, order);
        Self { opening_odds: vec![OnceLock::new(); layout.vertices.len()], layout, guide }
    }

    /// Working space for [`draw`](Self::draw).
    pub fn scratch(&self) -> Scratch<G> {
        let (undecided, if_left_out, left_out, memory) = Default::default();
        Scratch { undecided, if_left_out, left_out, memory }
    }

    /// Draws one cover, and returns the natural logarithm of its importance weight.
    pub fn draw(
        &self,
        scratch: &mut Scratch<G>,
        random: &mut Random,
        control: &Control,
    ) -> Result<f64, Stopped> {
        self.walk(scratch, control, |tickets| random.next_u64() % TICKETS < tickets)
    }

    /// The vertices that the last draw with this `scratch` left out of its cover.
    pub fn independent_set<'a>(
        &'a self,
        scratch: &'a Scratch<G>,
    ) -> impl ExactSizeIterator<Item = usize> + 'a {
        scratch.left_out.iter().map(|&position| self.layout.vertices[position])
    }

    /// Goes from the root to a leaf. `leaves_out` makes each choice, given the tickets for it.
    pub(super) fn walk(
        &self,
        scratch: &mut Scratch<G>,
        control: &Control,
        mut leaves_out: impl FnMut(u64) -> bool,
    ) -> Result<f64, Stopped> {
        control.check()?;
        let words = self.layout.vertices.len().div_ceil(WORD);
        scratch.undecided.clear();
        scratch.undecided.resize(words, 0);
        scratch.if_left_out.resize(words, 0);
        scratch.left_out.clear();
        let mut weight = Weight { ln_factor: 0.0, probability: 1.0 };
        for component in &self.layout.components {
            self.walk_component(component, scratch, &mut weight, control, &mut leaves_out)?;
        }
        Ok(weight.ln())
    }

    fn walk_component(
        &self,
        component: &Range<usize>,
        scratch: &mut Scratch<G>,
        weight: &mut Weight,
        control: &Control,
        leaves_out: &mut impl FnMut(u64) -> bool,
    ) -> Result<(), Stopped> {
        let layout = &self.layout;
        component.clone().for_each(|at| scratch.undecided[at / WORD] |= bit(at));
        let end_word = component.end.div_ceil(WORD);
        let mut word = component.start / WORD;
        let mut opening = true;
        let mut previous = None;
        while word < end_word {
            if scratch.undecided[word] == 0 {
                word += 1;
                continue;
            }
            let position = word * WORD + scratch.undecided[word].trailing_zeros() as usize;
            scratch.undecided[word] ^= bit(position);

            // With no undecided neighbour, both branches lead to the same subgraph.
            let is_fork = layout.has_later_neighbor(position, &scratch.undecided);
            let odds = if !is_fork {
                1.0
            } else if !opening {
                self.ask_guide(position, end_word, previous, scratch, control)?
            } else if let Some(&odds) = self.opening_odds[position].get() {
                odds
            } else {
                let odds = self.ask_guide(position, end_word, None, scratch, control)?;
                *self.opening_odds[position].get_or_init(|| odds)
            };

            let tickets = tickets_for(odds * layout.guide_weights[position]);
            let choice = if leaves_out(tickets) {
                weight.divide(tickets);
                weight.ln_factor += layout.ln_weights[position];
                layout.remove_later_neighbors(position, &mut scratch.undecided);
                scratch.left_out.push(position);
                Choice::LeftOut
            } else {
                weight.divide(TICKETS - tickets);
                Choice::Covered
            };
            if is_fork {
                previous = (!opening).then_some(choice);
                opening &= choice == Choice::Covered;
            }
        }
        Ok(())
    }

    fn ask_guide(
        &self,
        position: usize,
        end_word: usize,
        previous: Option<Choice>,
        Scratch { undecided, if_left_out, memory, .. }: &mut Scratch<G>,
        control: &Control,
    ) -> Result<f64, Stopped> {
        let first_word = position / WORD;
        if_left_out[first_word..end_word].copy_from_slice(&undecided[first_word..end_word]);
        self.layout.remove_later_neighbors(position, if_left_out);
        let fork = Fork {
            layout: &self.layout,
            position,
            if_covered: Positions { words: &undecided[..end_word], first_word },
            if_left_out: Positions { words: &if_left_out[..end_word], first_word },
            previous,
        };
        // Leaving the vertex out gives a subgraph of the other branch, so the true odds are at most
        // 1. Without this cap, the relaxation all but hides three quarters of K(30, 30).
        Ok(self.guide.odds(&fork, memory, control)?.min(1.0))
    }
}

/// The tickets of the branch with these odds.
fn tickets_for(odds: f64) -> u64 {
    ((odds / (1.0 + odds) * TICKETS as f64) as u64).clamp(1, TICKETS - 1)
}

/// The number e^`ln_factor` / `probability`, which takes a logarithm only now and then.
struct Weight {
    ln_factor: f64,
    probability: f64,
}

impl Weight {
    fn divide(&mut self, tickets: u64) {
        self.probability *= tickets as f64 / TICKETS as f64;
        if self.probability < SMALL_PROBABILITY {
            *self = Self { ln_factor: self.ln(), probability: 1.0 };
        }
    }

    fn ln(&self) -> f64 {
        self.ln_factor - self.probability.ln()
    }
}
