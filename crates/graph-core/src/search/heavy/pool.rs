//! The distinct sets that a search has found.

use crate::VertexSet;

/// The most sets that are kept. At most half of them are landmarks.
const CAPACITY: usize = 512;
/// Two cores that share this much of the smaller one mark the same place.
const SAME_CORE: f64 = 0.9;

/// A maximal independent set.
#[derive(Clone, Debug, PartialEq)]
pub struct HeavySet {
    /// Its vertices.
    pub members: VertexSet,
    /// The sum of their weights.
    pub weight: f64,
    /// The part of it that stands out, if it is a landmark.
    core: Option<VertexSet>,
}

impl HeavySet {
    /// Whether it owes its weight to structure and not to luck, as a planted set, a colour class or
    /// the ground state of a lattice does. Of sets that are nearly alike, only one is a landmark.
    pub fn is_landmark(&self) -> bool {
        self.core.is_some()
    }

    pub(super) fn core(&self) -> Option<&VertexSet> {
        self.core.as_ref()
    }
}

/// Invariant: the sets are distinct, and in falling order of weight.
#[derive(Clone, Default)]
pub struct Pool(Vec<HeavySet>);

impl Pool {
    pub fn sets(&self) -> &[HeavySet] {
        &self.0
    }

    pub fn landmarks(&self) -> impl Iterator<Item = &HeavySet> + Clone {
        self.0.iter().filter(|set| set.is_landmark())
    }

    /// Keeps a set if there is room. Tells whether it is a landmark in a new place.
    pub fn add(&mut self, members: VertexSet, weight: f64, mut core: Option<VertexSet>) -> bool {
        let alike = |a: &VertexSet, b: &VertexSet| {
            a.intersection_len(b) as f64 >= SAME_CORE * a.len().min(b.len()) as f64
        };
        let twin = self.0.iter().position(|set| set.members == members);
        let rival = self.0.iter().position(|set| {
            set.core.as_ref().zip(core.as_ref()).is_some_and(|(old, new)| alike(old, new))
        });
        match rival {
            _ if twin.is_some_and(|twin| self.0[twin].is_landmark()) => return false,
            Some(rival) if weight > self.0[rival].weight => self.0[rival].core = None,
            Some(_) => core = None,
            None if core.is_some() && 2 * self.landmarks().count() == CAPACITY => core = None,
            None => {}
        }
        let new = core.is_some() && rival.is_none();
        if let Some(twin) = twin {
            self.0[twin].core = core;
            return new;
        }
        let place = self.0.partition_point(|set| set.weight >= weight);
        self.0.insert(place, HeavySet { members, weight, core });
        if self.0.len() > CAPACITY {
            let lightest = self.0.iter().rposition(|set| !set.is_landmark());
            self.0.remove(lightest.expect("at most half are landmarks"));
        }
        new
    }
}
