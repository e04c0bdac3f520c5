//! Seeded random streams.

use rand::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

/// The generator behind every random choice.
pub type Random = Xoshiro256PlusPlus;

/// The stream that `seed` gives to the piece of work at `path`, such as `[round, batch]`.
///
/// Streams belong to pieces of work and not to threads, so results do not depend on scheduling.
pub fn stream(seed: u64, path: &[u64]) -> Random {
    let scramble = |state| SplitMix64::seed_from_u64(state).next_u64();
    Random::seed_from_u64(path.iter().fold(seed, |state, &step| scramble(scramble(state) ^ step)))
}
